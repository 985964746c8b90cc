"""One agent's part of the page. Its badge is worked out when it is read, so that silence and damage turn red."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Any, Literal, TypeAlias

from qualitygate.accepted import load_accepted, verdict_today
from qualitygate.dashboard.wording import age, count
from qualitygate.errors import GateError
from qualitygate.learning.misses import Miss, misses, misses_in
from qualitygate.learning.runs import report_text
from qualitygate.likeness import likeness
from qualitygate.settings.learning import Acceptance
from qualitygate.store import Run, RunRecord, Store
from qualitygate.verdict import BADGES_WORST_FIRST, CHECKS, Badge, Finding, Span, Verdict, overlap

State: TypeAlias = Literal["checked", "missing", "overdue", "corrupt", "lost", "paused"]

_DAYS_THAT_MAKE_RECURRING = 7


@dataclass
class Shown:
    """A finding with what is known of it today."""

    finding: Finding
    check: str
    acceptance: Acceptance | None = None
    is_recurring: bool = False


@dataclass
class Day:
    day: date
    badge: Badge | None = None
    run: str = ""
    findings: int = 0
    """Those that the user has not accepted."""
    misses: int = 0


@dataclass
class Section:
    agent: str
    state: State = "checked"
    problems: list[str] = field(default_factory=list)
    """Why the state is not `checked`."""
    cautions: list[str] = field(default_factory=list)
    record: RunRecord | None = None
    verdict: Verdict | None = None
    report: str = ""
    findings: list[Shown] = field(default_factory=list)
    misses: list[Miss] = field(default_factory=list)
    history: list[Day] = field(default_factory=list)
    next_due: datetime | None = None
    is_running: bool = False
    is_configured: bool = False
    is_paused_in_prefect: bool = False
    old_by: timedelta | None = None
    """The age of a report that is not this morning's, where no schedule says when the next is owed."""

    @property
    def badge(self) -> Badge | Literal["paused"]:
        if self.state == "paused":
            return "paused"
        if self.state != "checked" or not self.verdict:
            return "red"
        badge = self.verdict.badge
        return "yellow" if badge == "green" and (self.cautions or self.misses) else badge

    @property
    def open_findings(self) -> int:
        return sum(not shown.finding.accepted for shown in self.findings)

    @property
    def looks_wrong(self) -> bool:
        """Of a yellow section: False where it was only not fully checked."""
        doubts = self.verdict.doubts if self.verdict else []
        return bool(self.open_findings or self.misses or doubts)

    @property
    def has_known_faults(self) -> bool:
        """A baseline lets a fault pass. Unlike a dismissal, it does not say that the report was right."""
        return any(shown.finding.accepted == "baseline" for shown in self.findings)

    @property
    def basis(self) -> str:
        return self.verdict.basis if self.verdict else "no checks ran"

    @property
    def label(self) -> str:
        """The badge in a word or two."""
        if self.state != "checked":
            return {"missing": "Did not run", "corrupt": "Damaged", "lost": "Failed"}.get(
                self.state, self.state.capitalize()
            )
        if self.badge == "red":
            words = "Failed" if self.verdict and self.verdict.failures else "Errors"
        elif self.badge == "yellow":
            words = "Something looks wrong" if self.looks_wrong else "Not fully checked"
        else:
            words = "No new faults" if self.has_known_faults else "Passed"
        return f"{words}, {age(self.old_by)} ago" if self.old_by else words

    @property
    def headline(self) -> str:
        """One line that holds no text of the report or its sources, so that it is safe in a notice."""
        if self.state != "checked" or not self.verdict:
            return {
                "missing": "it has not run",
                "overdue": "its run is overdue",
                "corrupt": "its results are damaged",
                "lost": "its last run stored no result",
            }.get(self.state, "paused")
        badges = [shown.finding.badge for shown in self.findings]
        parts = ["the run failed"] if self.verdict.failures else []
        for badge, noun in (("red", "error"), ("yellow", "warning"), ("green", "accepted finding")):
            parts += [count(badges.count(badge), noun)] if badge in badges else []
        doubts = len(self.verdict.doubts)
        parts += [count(doubts, "place") + " worth a look"] if doubts else []
        parts += [count(len(self.misses), "reported miss", "reported misses")] if self.misses else []
        if not self.verdict.failures and (self.verdict.gaps or self.cautions):
            parts.append("not fully checked")
        return (", ".join(parts) or "nothing wrong found") + (f", {age(self.old_by)} ago" if self.old_by else "")

    def is_flagged_at(self, span: Span) -> bool:
        faults = [shown.finding.span for shown in self.findings if shown.finding.accepted != "dismissed"]
        return any(fault and overlap(fault, span) for fault in faults + [miss.span for miss in self.misses])

    def is_doubted_at(self, span: Span) -> bool:
        return bool(self.verdict and any(doubt.span and overlap(doubt.span, span) for doubt in self.verdict.doubts))

    def fail(self, state: State, problem: str) -> None:
        self.state = state
        self.problems += [] if problem in self.problems else [problem]

    @contextmanager
    def containing_damage(self) -> Iterator[None]:
        """Stored files can be wrong in any way, and none of them may cost the other sections."""
        try:
            yield
        except GateError as error:
            self.fail("corrupt", str(error))
        except OSError as error:
            self.fail("corrupt", f"cannot use {error.filename or 'its files'}: {error.strerror}")
        except Exception as error:
            self.verdict, self.findings = None, []
            self.fail("corrupt", f"its stored results make no sense ({type(error).__name__})")

    def as_json(self) -> dict[str, Any]:
        verdict, record = self.verdict, self.record
        return {
            "agent": self.agent,
            "badge": self.badge,
            "state": self.state,
            "headline": self.headline,
            "basis": self.basis,
            "problems": self.problems + (verdict.failures if verdict else []),
            "gaps": self.cautions + (verdict.gaps if verdict else []),
            "running": self.is_running,
            "next_due": self.next_due,
            "run": record and record.id,
            "checked_at": record and record.checked_at,
            "attempt": record and record.attempt,
            "attempts": record and record.attempts,
            "checks": {name: result.status for name, result in verdict.results.items()} if verdict else {},
            "judge": verdict and verdict.judge.name,
            "coverage": verdict and verdict.coverage,
            "findings": [
                {"check": shown.check, "recurring": shown.is_recurring, **shown.finding.model_dump()}
                for shown in self.findings
            ],
            "doubts": verdict.doubts if verdict else [],
            "report": self.report,
            "history": [vars(day) for day in self.history if day.badge],
        }


def read_run(section: Section, store: Store, run: Run, earlier: list[tuple[Run, RunRecord]]) -> None:
    """Fills the section from a run. `earlier` tells new findings from recurring ones."""
    record = run.record()
    if not record.checked_at.tzinfo:
        raise GateError(f"run.json of run {run.id} is corrupt (its time has no zone)")
    section.record = record
    verdict, covered = verdict_today(run, load_accepted(store, section.agent))
    expected = section.agent, record.checked_at, record.findings
    if (verdict.agent, verdict.checked_at, len(verdict.findings)) != expected:
        raise GateError(f"verdict.json of run {run.id} is not the verdict that was stored")
    if not run.report_is_intact():
        raise GateError(f"the report of run {run.id} is no longer the one that was checked")
    # A report that could not be decoded has already failed its run.
    with suppress(*([GateError] if verdict.failures else [])):
        section.report = report_text(run)
    section.verdict = verdict
    checks = {id(finding): name for name, result in verdict.results.items() for finding in result.findings}
    seen = _seen_before(record.day, earlier) if checks else set()
    section.findings = [
        Shown(finding, checks[id(finding)], acceptance, likeness(finding) in seen) for finding, acceptance in covered
    ]
    section.findings.sort(key=lambda shown: BADGES_WORST_FIRST.index(shown.finding.badge))
    section.misses = misses_in(store, run, record, misses(store, section.agent).read())


def compare_daily_files(section: Section, store: Store, run: Run) -> None:
    """The day's three files must be views of the run on show."""
    record, verdict = run.record(), run.verdict()
    for check in CHECKS:
        if not (result := getattr(verdict, check)):
            continue
        path = store.folder / f"{check}_{record.agent}_{record.day}.json"
        try:
            view = json.loads(path.read_bytes())
            is_same = type(result).model_validate(view) == result and view["run"] == run.id
            if not is_same or view["status"] != result.status or view["report_sha256"] != verdict.report_sha256:
                section.fail("corrupt", f"{path.name} does not agree with run {run.id}")
        except FileNotFoundError:
            section.cautions.append(f"{path.name} is missing, though the stored run is whole")
        except (OSError, ValueError, KeyError, RecursionError):
            section.fail("corrupt", f"{path.name} is corrupt")


def _seen_before(today: date, earlier: list[tuple[Run, RunRecord]]) -> set[str]:
    last_of_day: dict[date, Run] = {}
    for run, record in earlier:
        if record.findings and today - timedelta(days=_DAYS_THAT_MAKE_RECURRING) <= record.day < today:
            last_of_day.setdefault(record.day, run)
    seen: set[str] = set()
    for run in last_of_day.values():
        with suppress(GateError):
            seen.update(map(likeness, run.verdict().findings))
    return seen
