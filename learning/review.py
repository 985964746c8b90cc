"""Keeping an agent's proposals up to date, and adopting or declining them."""

from datetime import datetime

from qualitygate.accepted import acceptances
from qualitygate.errors import GateError
from qualitygate.learning.dismissals import require_user
from qualitygate.learning.editing import change_setting, save_rule, sharing_rules
from qualitygate.learning.loosening import propose_loosening
from qualitygate.learning.misses import misses
from qualitygate.learning.proposal import LIKE_CASES, Proposal, proposals
from qualitygate.learning.runs import is_running
from qualitygate.rules import Rule
from qualitygate.settings.config import Config
from qualitygate.store import Store

ADOPT_FROM = 0.85


def review_dismissals(store: Store, agent: str, now: datetime) -> list[Proposal]:
    """The new proposals. An open one that the dismissals no longer support is withdrawn."""
    current = {proposal.id: proposal for proposal in propose_loosening(store, agent, now)}
    with proposals(store, agent).edit() as entries:
        new = [proposal for key, proposal in current.items() if all(entry.id != key for entry in entries)]
        kept = [each if each.tightens or each.state != "open" else current.get(each.id) for each in entries]
        entries[:] = [*filter(None, kept), *new]
    return new


def review_misses(config: Config, store: Store, agent: str, now: datetime) -> list[Proposal]:
    """The new proposal, if there is one. It is adopted at once where it has earned that and the user allows it."""
    with proposals(store, agent).edit() as entries:
        used = {miss for entry in entries for miss in entry.misses}
        waiting = [miss for miss in misses(store, agent).read() if miss.id not in used]
        if len(waiting) < LIKE_CASES:
            return []
        from qualitygate.learning.tightening import propose_tightening

        if not (proposal := propose_tightening(config, store, agent, waiting, now)):
            return []
        entries.append(proposal)
        is_proved = bool(proposal.flagged and proposal.right / proposal.flagged >= ADOPT_FROM)
        # A change while an agent runs would turn its section red.
        is_idle = not any(is_running(store, name) for name in sharing_rules(config, agent))
        if config.learning.auto_adopt and is_proved and agent in config.agents and is_idle:
            _adopt(config, store, agent, proposal, now)
            proposal.is_automatic = True
    return [proposal]


def decide(config: Config, store: Store, agent: str, proposal_id: str, now: datetime, *, adopt: bool) -> Proposal:
    require_user()
    with proposals(store, agent).edit() as entries:
        proposal = next((entry for entry in entries if entry.id == proposal_id and entry.state != "adopted"), None)
        if not proposal:
            raise GateError(f"{agent} has no open proposal {proposal_id!r}")
        if adopt:
            _adopt(config, store, agent, proposal, now)
        else:
            proposal.state = "declined"
    return proposal


def _adopt(config: Config, store: Store, agent: str, proposal: Proposal, now: datetime) -> None:
    if proposal.waiver:
        with acceptances(store, agent, "dismissals").edit() as dismissals:
            dismissals.append(proposal.waiver.model_copy(update={"at": now}))
    elif proposal.rule:
        save_rule(config, store, agent, Rule.model_validate(proposal.rule))
    elif proposal.setting:
        key, value = proposal.setting
        limit = config.agent(agent).verify_changes_over
        # The user may have set a lower limit since, and adopting must not raise it.
        if not (
            key == "verify_changes_over" and limit is not None and isinstance(value, float | int) and limit < value
        ):
            change_setting(config, store, agent, key, value)
    proposal.state = "adopted"
