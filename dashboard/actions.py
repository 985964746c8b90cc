"""What a user can tell the gate. The commands and the page's buttons both come here, and get the same words back."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import TYPE_CHECKING

from qualitygate.dashboard.collect import collect
from qualitygate.dashboard.wording import count
from qualitygate.learning import dismissals, review
from qualitygate.learning.changes import log_changes
from qualitygate.learning.editing import change_setting, save_rule, sharing_rules
from qualitygate.learning.misses import record_miss, withdraw_miss
from qualitygate.learning.proposal import Proposal
from qualitygate.settings.config import Config
from qualitygate.settings.last_good import working_config
from qualitygate.store import Run, Store
from qualitygate.verdict import Span

if TYPE_CHECKING:
    from qualitygate.learning.trial import Trial


class Desk:
    """Each action is logged and rewrites the page."""

    def __init__(self, config: Config, store: Store) -> None:
        self.config, self.store, self.now = config, store, datetime.now(config.zone)

    def dismiss(self, run: Run, finding_id: str, note: str = "") -> list[str]:
        agent = run.record().agent
        with self._changing([agent]):
            entries = dismissals.dismiss(self.store, run, finding_id, self.now, note)
            proposals = review.review_dismissals(self.store, agent, self.now)
        said = [f"Dismissed: {entries[0].summary}", "Only this very finding is covered, and it stays in the record."]
        return said + _announced(proposals)

    def undo(self, agents: list[str], entry_id: str) -> list[str]:
        with self._changing(agents):
            undone = dismissals.undo(self.store, agents, entry_id)
            for agent in dict(undone):
                review.review_dismissals(self.store, agent, self.now)
        return [f"Taken back for {agent}: {entry.summary}" for agent, entry in undone]

    def missed(self, run: Run, note: str, quote: str = "", span: Span | None = None) -> list[str]:
        agent = run.record().agent
        with self._changing([agent]):
            miss = record_miss(self.store, run, note, self.now, quote, span)
            proposals = review.review_misses(self.config, self.store, agent, self.now)
        return [
            f"Noted. The run of {agent} on {miss.day} is kept for good, to test the gate against.",
            *_announced(proposals),
        ]

    def withdraw(self, agents: list[str], miss_id: str) -> list[str]:
        with self._changing(agents):
            miss = withdraw_miss(self.store, agents, miss_id)
        return [f"Taken back: {miss.note}"]

    def baseline(self, run: Run) -> list[str]:
        agent = run.record().agent
        with self._changing([agent]):
            entries = dismissals.set_baseline(self.store, run, self.now)
        accepted = count(sum(entry.count for entry in entries), "finding")
        return [f"The baseline of {agent} holds {accepted}. From now on only new or worse ones count."]

    def clear_baseline(self, agent: str) -> list[str]:
        with self._changing([agent]):
            dismissals.clear_baseline(self.store, agent)
        return [f"The baseline of {agent} is empty; every finding counts again."]

    def decide(self, agent: str, proposal_id: str, *, adopt: bool) -> list[str]:
        with self._changing([agent]):
            proposal = review.decide(self.config, self.store, agent, proposal_id, self.now, adopt=adopt)
        return [f"{proposal.state.capitalize()} for {agent}: {proposal.title}"]

    def save(self, agent: str, trial: "Trial") -> list[str]:
        with self._changing(sharing_rules(self.config, agent)):
            if trial.setting:
                change_setting(self.config, self.store, agent, *trial.setting)
                path = self.config.path
            else:
                path = save_rule(self.config, self.store, agent, trial.rule, trial.replaces)
        return [f"{'Removed from' if trial.is_removal else 'Saved in'} {path}. This applies from the next run."]

    @contextmanager
    def _changing(self, agents: list[str]) -> Iterator[None]:
        for agent in agents:
            log_changes(self.config, self.store, agent, self.now)
        yield
        collect(working_config(self.config.path) if self.config.path.exists() else self.config, self.store)


def _announced(proposals: list[Proposal]) -> list[str]:
    return [
        f"Adopted automatically: {proposal.title}. {proposal.trial}"
        if proposal.is_automatic
        else f"New proposal {proposal.id}: {proposal.title}. {proposal.trial}"
        for proposal in proposals
    ]
