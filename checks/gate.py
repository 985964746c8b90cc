"""Runs the checks over one case. One that crashes does not stop the others, and never gives green."""

from collections.abc import Callable
from functools import cached_property
from threading import RLock
from typing import Any

from qualitygate.accepted import mark_accepted
from qualitygate.checks.added.registry import added_checks
from qualitygate.checks.case import Case
from qualitygate.checks.freshness.check import check_freshness
from qualitygate.checks.judging.consult import consult
from qualitygate.checks.ledger import Ledger
from qualitygate.checks.logic.highlights import find_highlights
from qualitygate.checks.logic.provers import EARLY, LATE
from qualitygate.checks.market.prover import prove_portfolio
from qualitygate.checks.prose.provers import PROSE
from qualitygate.checks.prose.support import confirm_claims
from qualitygate.errors import GateError
from qualitygate.sources.model import Document
from qualitygate.verdict import (
    AddedResult,
    CheckName,
    ClaimResult,
    Coverage,
    FactcheckResult,
    FreshnessResult,
    JudgeRecord,
    LogicIssue,
    LogicResult,
    SourceRecord,
    UnsupportedClaim,
    Verdict,
)

Prover = Callable[[Case, Ledger], None]
_BOTH: tuple[CheckName, ...] = ("factcheck", "logic")
# From the most exact to the most general, each with the checks that are incomplete without it.
_PROVERS: list[tuple[Prover, tuple[CheckName, ...]]] = [
    (prove_portfolio, _BOTH),
    *((prover, _BOTH) for prover in EARLY),
    *((prover, _BOTH) for prover in PROSE),
    *((prover, _BOTH[1:]) for prover in LATE),
    (confirm_claims, _BOTH[:1]),
]


class Gate:
    """The fact-check and the logic audit share one ledger, and so one request to the judge."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self._errors: dict[CheckName, str] = {}
        self._judge = JudgeRecord()
        self._lock = RLock()

    def freshness(self) -> FreshnessResult:
        with self._lock:
            return self._freshness

    def factcheck(self) -> FactcheckResult:
        with self._lock:
            return FactcheckResult(
                unsupported_claims=[found for found in self._ledger.findings if isinstance(found, UnsupportedClaim)],
                claims_checked=sum(claim.decided_by is not None for claim in self._outcomes),
                unchecked=self._ledger.unchecked_claims,
                **self._common("factcheck"),
            )

    def logic(self) -> LogicResult:
        with self._lock:
            return LogicResult(
                issues=[found for found in self._ledger.findings if isinstance(found, LogicIssue)],
                checks_run=self._ledger.logic_checks_run,
                unchecked=[f"rule not checked: {say} ({why})" for say, why in self._ledger.unchecked_rules.items()],
                **self._common("logic"),
            )

    def verdict(self) -> Verdict:
        case, settings = self.case, self.case.settings
        verdict = Verdict(
            agent=settings.agent,
            checked_at=case.now,
            report_sha256=case.report_sha256,
            min_confirmed=settings.min_confirmed,
            sources=[SourceRecord(name=s.name, format=s.format, error=s.error) for s in case.sources],
            failures=self._failures(),
            cautions=[f"{d.source}: not read: {part}" for d in case.documents if self._is_used(d) for part in d.unread],
        )
        for name in settings.checks:
            setattr(verdict, name, getattr(self, name)())
        if verdict.factcheck:
            verdict.claims = case.outcomes = self._outcomes
            states = [claim.state for claim in verdict.claims]
            verdict.coverage = Coverage(**{state: states.count(state) for state in Coverage.model_fields})  # type: ignore[arg-type]
        verdict.judge = self._judge
        verdict.added = [self._added(name, check) for name, check in added_checks(settings).items()]
        try:
            verdict.highlights = find_highlights(case)
        except Exception as error:
            verdict.cautions.append(f"the report's urgent items could not be listed: {_cause(error)}")
        return mark_accepted(verdict, settings.accepted)

    def _is_used(self, document: Document) -> bool:
        return bool(document.unread) and (
            document.kind != "message" or bool(self.case.alignment.blocks_about(document))
        )

    def _failures(self) -> list[str]:
        failures = [] if self.case.report.claims else ["the report is empty"]
        needs_sources = bool(self.case.settings.checks)
        if needs_sources and all(source.error for source in self.case.sources):
            failures.append("no source could be read")
        return failures

    @cached_property
    def _freshness(self) -> FreshnessResult:
        try:
            return check_freshness(self.case)
        except Exception as error:
            return FreshnessResult(agent=self.case.settings.agent, checked_at=self.case.now, error=_cause(error))

    @cached_property
    def _ledger(self) -> Ledger:
        ledger = Ledger()
        if self._failures():
            self._errors = dict.fromkeys(_BOTH, self._failures()[0])
            return ledger
        for prover, checks in _PROVERS:
            try:
                prover(self.case, ledger)
            except Exception as error:
                self._errors |= dict.fromkeys(checks, _cause(error))
        self._judge = consult(self.case, ledger)
        _name_rows(self.case, ledger)
        _name_sections(self.case, ledger)
        return ledger

    @cached_property
    def _outcomes(self) -> list[ClaimResult]:
        return [self._ledger.result(claim) for claim in self.case.report.claims]

    def _common(self, check: CheckName) -> dict[str, Any]:
        return {
            "agent": self.case.settings.agent,
            "checked_at": self.case.now,
            "error": self._errors.get(check),
            "judge_error": self._judge.error,
        }

    def _added(self, name: str, check: Callable[[Case], AddedResult]) -> AddedResult:
        try:
            return check(self.case)
        except (Exception, SystemExit) as error:
            return AddedResult(name=name, agent=self.case.settings.agent, checked_at=self.case.now, error=_cause(error))


def _name_rows(case: Case, ledger: Ledger) -> None:
    """A cell's finding reads the same in any row, so it is told which row it is in."""
    for block in case.report.blocks:
        names = [claim for claim in block.claims if claim.label and claim.stance != "filler"][:1]
        for claim in block.claims if names else ():
            for finding in ledger.flags_at(claim.span) if claim is not names[0] else ():
                finding.context = names[0].text[:80]


def _name_sections(case: Case, ledger: Ledger) -> None:
    """Likewise a sentence that cites no source, under any heading. The report's title tells nothing apart."""
    for block in case.report.blocks:
        above = block.parent or (block.headings[-1] if block.headings else None)
        if above and (block.parent or above is not case.report.blocks[0]):
            for finding in (found for claim in block.claims for found in ledger.flags_at(claim.span)):
                if not finding.context and not any(item.source for item in finding.evidence):
                    finding.context = above.text[:80]


def _cause(error: BaseException) -> str:
    return str(error) if isinstance(error, GateError) else f"{type(error).__name__}: {str(error)[:200]}"
