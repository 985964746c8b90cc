"""Everything on the morning page, read from the results folder at one moment."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from typing import Any, NamedTuple

from qualitygate.dashboard.history import History
from qualitygate.dashboard.section import Day, Section, compare_daily_files, read_run
from qualitygate.dashboard.wording import moment
from qualitygate.learning.changes import Change, change_log, log_changes
from qualitygate.learning.proposal import Proposal, proposals
from qualitygate.learning.runs import is_lost, is_running, known_agents, records_since
from qualitygate.learning.stats import Stats
from qualitygate.settings.config import Config
from qualitygate.settings.pauses import paused_in_prefect
from qualitygate.store import Run, RunRecord, Store
from qualitygate.verdict import FORMAT_VERSION, Highlight

HISTORY_DAYS = 30
_CHANGES_STAY = timedelta(days=7)
_A_MORNING = timedelta(hours=24)
# Prefect may start a run a little before its time, and two machines' clocks differ.
_EARLY_START = timedelta(minutes=1)
_WORST_FIRST = ("red", "yellow", "green", "paused")


class GateWarning(NamedTuple):
    words: str
    """The gate's own, so that they are safe in a notice."""
    detail: str = ""


@dataclass
class Board:
    now: datetime
    stats: Stats
    config: Config
    sections: list[Section] = field(default_factory=list)
    """Worst first."""
    changes: list[tuple[str, Change]] = field(default_factory=list)
    proposals: list[tuple[str, Proposal]] = field(default_factory=list)
    warnings: list[GateWarning] = field(default_factory=list)
    """About the gate itself, and no one agent."""

    def sort(self) -> None:
        self.sections.sort(key=lambda section: (_WORST_FIRST.index(section.badge), -section.open_findings))

    @property
    def expires_at(self) -> datetime:
        """When a page written now stops telling the truth: once a newer run is owed, or after a day."""
        owed = [section.next_due + self.config.grace for section in self.sections if section.next_due]
        return min([self.now + _A_MORNING, *owed])

    @property
    def urgent(self) -> list[tuple[Section, Highlight]]:
        """P0 items, then alerts; of each, the flagged ones last, and those from the most trustworthy reports first."""
        items = [
            (section, highlight)
            for section in self.sections
            if section.state == "checked" and section.verdict and not section.old_by
            for highlight in section.verdict.highlights
        ]

        def rank(item: tuple[Section, Highlight]) -> tuple[bool, bool, int]:
            section, highlight = item
            return highlight.level != "P0", section.is_flagged_at(highlight.span), -_WORST_FIRST.index(section.badge)

        return sorted(items, key=rank)

    def as_json(self) -> dict[str, Any]:
        return {
            "format_version": FORMAT_VERSION,
            "generated_at": self.now,
            "expires_at": self.expires_at,
            "sections": [section.as_json() for section in self.sections],
            "warnings": [warning._asdict() for warning in self.warnings],
            "urgent": [{"agent": at.agent, "badge": at.badge, **item.model_dump()} for at, item in self.urgent],
            "changes": [{"agent": agent, **change.model_dump()} for agent, change in self.changes],
            "proposals": [{"agent": agent, **proposal.model_dump()} for agent, proposal in self.proposals],
            "stats": self.stats.as_json(),
        }


def build_board(config: Config, store: Store, now: datetime | None = None) -> Board:
    """Whatever is wrong with one agent's files makes that section red and leaves the rest."""
    now = (now or datetime.now(config.zone)).astimezone(config.zone)
    board = Board(now, Stats.ending(now.date()), config)
    for agent in known_agents(config, store):
        section = Section(agent, is_configured=agent in config.agents)
        section.is_running = is_running(store, agent)
        recent = []
        with section.containing_damage():
            recent = list(records_since(store, agent, board.stats.first_day))
            _read_latest(section, store, recent)
        with section.containing_damage():
            _read_learning(board, agent, store, recent)
        with section.containing_damage():
            _apply_schedule(section, config, now)
        if is_lost(store, agent):
            section.is_running = False
            section.fail("lost", "Its last run ended without storing a result: it was killed, or the disk is full")
        _note_age(section, now)
        section.history = _history(section, store, recent, now.date())
        if section.is_configured or section.record or section.problems:
            board.sections.append(section)
    board.sort()
    if config.fault:
        board.warnings.append(GateWarning("The configuration is broken, so the last good one is in use.", config.fault))
    if store.is_full():
        board.warnings.append(GateWarning("The disk of the results folder is full, so no run can store its results."))
    # Dismissals are many, and must not push a changed rule out of sight.
    board.changes.sort(key=lambda change: (change[1].subject != "dismissals", change[1].at), reverse=True)
    return board


def past_board(config: Config, store: Store, agent: str, run: Run) -> Board:
    """A board that holds one run, of any day."""
    now = datetime.now(config.zone)
    section = Section(agent, is_configured=agent in config.agents)
    with section.containing_damage():
        read_run(section, store, run, list(records_since(store, agent, run.record().day - timedelta(HISTORY_DAYS))))
    return Board(now, Stats.ending(now.date()), config, sections=[section])


def _read_latest(section: Section, store: Store, recent: list[tuple[Run, RunRecord]]) -> None:
    if not (store.folder / "runs" / section.agent).is_dir():
        return
    # Under the lock that a commit holds, or a run caught between its files would look damaged.
    with store.lock(section.agent):
        if run := store.latest(section.agent):
            read_run(section, store, run, recent)
            compare_daily_files(section, store, run)


def _read_learning(board: Board, agent: str, store: Store, recent: list[tuple[Run, RunRecord]]) -> None:
    # A page made for some past moment must not date a change so early that the next real one leaves it out.
    log_changes(board.config, store, agent, max(board.now, datetime.now(UTC)))
    board.changes += [(agent, each) for each in change_log(store, agent).read() if board.now - each.at < _CHANGES_STAY]
    board.proposals += [(agent, each) for each in proposals(store, agent).read() if each.state == "open"]
    board.stats.add(store, agent, [record for _, record in recent])


def _apply_schedule(section: Section, config: Config, now: datetime) -> None:
    if not section.is_configured:
        return
    section.is_paused_in_prefect = section.agent in paused_in_prefect()
    if config.paused(section.agent) or section.is_paused_in_prefect:
        section.state = "paused"
        return
    section.next_due = config.next_due(section.agent, now)
    if section.state == "corrupt":
        return
    if not section.record:
        section.fail("missing", f"There is no report: `qualitygate run {section.agent}` runs the agent now")
        return
    ran = section.record.checked_at + _EARLY_START
    if (due := config.last_due(section.agent, now - config.grace)) and ran < due:
        section.fail(
            "overdue", f"It was due {moment(due, now)}. The last report is of {moment(section.record.checked_at, now)}"
        )
    elif (due := config.last_due(section.agent, now)) and ran < due:
        section.next_due = due


def _note_age(section: Section, now: datetime) -> None:
    if section.state == "checked" and section.record and not section.next_due:
        since = now - section.record.checked_at
        section.old_by = since if since >= _A_MORNING else None


def _history(section: Section, store: Store, recent: list[tuple[Run, RunRecord]], today: date) -> list[Day]:
    days = {day: Day(day) for day in (today - timedelta(days=back) for back in reversed(range(HISTORY_DAYS)))}
    last_runs = {record.day: (run, record) for run, record in reversed(recent) if record.counts and record.day in days}
    with section.containing_damage():
        history = History(store, section.agent)
        for day, (run, record) in last_runs.items():
            standing = history.standing(run, record)
            days[day] = Day(day, standing.badge, run.id, standing.open_findings, standing.misses)
    if section.state == "checked" and section.record and section.record.day in days and section.badge != "paused":
        days[section.record.day].badge = section.badge
    if section.state not in ("checked", "paused"):
        days[today].badge = "red"
    return list(days.values())
