"""Runs the three checks over one case. One that crashes does not stop the others, and never gives green."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from threading import RLock
from typing import Any, TypeVar

from qualitygate.accepted import mark_accepted
from qualitygate.checks.added.registry import added_checks
from qualitygate.checks.case import Case
from qualitygate.checks.claims.assessment import UNREAD, Assessment, Assessments, ClaimFinding, combine
from qualitygate.checks.factcheck.check import check_facts, claim_result, is_hollow
from qualitygate.checks.freshness.check import check_freshness
from qualitygate.checks.judge.consult import consult
from qualitygate.checks.logic.arithmetic import check_arithmetic
from qualitygate.checks.logic.labels import find_highlights
from qualitygate.checks.logic.rules import RuleResult, check_rules
from qualitygate.checks.provenance.repeats import repeated_claims, repeated_report
from qualitygate.checks.provenance.tool_calls import failed_calls, hidden_from_view, nothing_behind
from qualitygate.checks.provenance.upstream import check_upstream
from qualitygate.checks.review import Review
from qualitygate.errors import GateError
from qualitygate.sources.model import Document
from qualitygate.text.claims import Claim
from qualitygate.verdict import (
    AddedResult,
    CheckName,
    ClaimResult,
    Coverage,
    Doubt,
    FactcheckResult,
    FreshnessResult,
    LogicIssue,
    LogicResult,
    SourceRecord,
    UnsupportedClaim,
    Verdict,
)

T = TypeVar("T")


class Gate:
    """The fact-check and the logic audit share one review, and so one request to the judge."""

    def __init__(self, case: Case) -> None:
        self.case = case
        self._errors: dict[CheckName, str] = {}
        self._lock = RLock()

    def freshness(self) -> FreshnessResult:
        with self._lock:
            return self._freshness

    def factcheck(self) -> FactcheckResult:
        with self._lock:
            review, factual = self._review, [claim for claim in self._outcomes if claim.state != "exempt"]
            return FactcheckResult(
                unsupported_claims=[found for found in self._findings if isinstance(found, UnsupportedClaim)],
                claims_checked=len(factual),
                unchecked=review.unchecked
                + ["no claim is confirmed"] * (bool(review.claims) and is_hollow(self.case, self._outcomes)),
                notes=review.notes,
                **self._common("factcheck"),
            )

    def logic(self) -> LogicResult:
        with self._lock:
            review = self._review
            breaches = {item: found for rule in reversed(review.rules) for item, found in rule.findings.items()}
            issues = [*(found for found in self._findings if isinstance(found, LogicIssue)), *breaches.values()]
            sums = sum(
                any(item.arithmetic for item in each)
                for found in review.claims.values()
                for each in found.proved.values()
            )
            tests = sum(rule.outcome.tested if rule.outcome else not rule.unchecked for rule in review.rules)
            return LogicResult(
                issues=issues,
                checks_run=sums + tests + len(issues),
                unchecked=[
                    f"rule not checked: {each.rule.say} ({each.unchecked})" for each in review.rules if each.unchecked
                ],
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
        verdict.cautions += failed_calls(case)
        for name in settings.checks:
            setattr(verdict, name, getattr(self, name)())
        if self._reads_claims:
            verdict.judge, verdict.doubts = self._review.judge, self._doubts()
            verdict.failures += self._review.failures
        verdict.failures = verdict.failures or nothing_behind(case, self._review.claims if self._reads_claims else {})
        if verdict.factcheck:
            verdict.claims = case.outcomes = self._outcomes
            states = [claim.state for claim in verdict.claims]
            verdict.coverage = Coverage(**{state: states.count(state) for state in Coverage.model_fields})  # type: ignore[arg-type]
            if verdict.coverage.unconfirmed and (hidden := hidden_from_view(case)):
                verdict.cautions.append(f"unconfirmed claims may rest on what the trace does not show: {hidden}")
        verdict.added = [self._added(name, check) for name, check in added_checks(settings).items()]
        try:
            verdict.highlights = find_highlights(case)
        except Exception as error:
            verdict.cautions.append(f"the report's urgent items could not be listed: {_cause(error)}")
        return mark_accepted(verdict, settings.accepted)

    @property
    def _reads_claims(self) -> bool:
        return bool({"factcheck", "logic"}.intersection(self.case.settings.checks))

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
        claims = self._review.claims if self._reads_claims else {}
        is_judged = any(assessment.is_read_by_judge for assessment in claims.values()) and not self._review.judge.error
        cited = {claim: assessment.documents for claim, assessment in claims.items()} if is_judged else None
        try:
            result = check_freshness(self.case, cited)
            result.stale_items += repeated_report(self.case)
            return result
        except Exception as error:
            return FreshnessResult(agent=self.case.settings.agent, checked_at=self.case.now, error=_cause(error))

    @cached_property
    def _review(self) -> Review:
        case = self.case
        if failures := self._failures():
            self._errors = {"factcheck": failures[0], "logic": failures[0]}
            return Review()
        facts: Assessments = self._guarded("factcheck", lambda: check_facts(case), {})
        sums: Assessments = self._guarded("logic", lambda: check_arithmetic(case), {})
        claims = {claim: combine([facts.get(claim, UNREAD), sums.get(claim, UNREAD)]) for claim in case.report.claims}
        rules: list[RuleResult] = []
        if "logic" in case.settings.checks:
            rules = self._guarded("logic", lambda: check_rules(case, claims) + check_upstream(case), rules)
        if "factcheck" in self._errors:  # the readers of the fact-check also recalculate
            self._errors.setdefault("logic", self._errors["factcheck"])
        review = consult(case, Review(claims, rules))
        return replace(
            review, claims=self._guarded("factcheck", lambda: repeated_claims(case, review.claims), review.claims)
        )

    def _guarded(self, check: CheckName, work: Callable[[], T], fallback: T) -> T:
        try:
            return work()
        except Exception as error:
            self._errors[check] = _cause(error)
            return fallback

    @cached_property
    def _findings(self) -> list[ClaimFinding]:
        return [
            found.model_copy(update={"context": _context(self.case, claim, found)})
            for claim, assessment in self._review.claims.items()
            for found in assessment.findings
        ]

    def _doubts(self) -> list[Doubt]:
        checks, review = self.case.settings.checks, self._review
        doubts = [doubt for found in review.claims.values() for doubt in found.doubts]
        doubts += [doubt for rule in review.rules for doubt in rule.doubts]
        wanted = [doubt for doubt in doubts if ("logic" if doubt.type else "factcheck") in checks]
        return sorted(wanted, key=lambda doubt: -doubt.weight)

    @cached_property
    def _outcomes(self) -> list[ClaimResult]:
        review = self._review
        breaches = [found for rule in review.rules for found in rule.findings.values() if found.span]

        def with_breaches(claim: Claim, assessment: Assessment) -> Assessment:
            within = [found for found in breaches if found.span and claim.span[0] <= found.span[0] < claim.span[1]]
            return replace(assessment, findings=[*assessment.findings, *within]) if within else assessment

        claims = self.case.report.claims
        return [
            claim_result(self.case, claim, with_breaches(claim, review.claims.get(claim, UNREAD))) for claim in claims
        ]

    def _common(self, check: CheckName) -> dict[str, Any]:
        return {
            "agent": self.case.settings.agent,
            "checked_at": self.case.now,
            "judge_error": self._review.judge.error,
            "error": self._errors.get(check),
        }

    def _added(self, name: str, check: Callable[[Case], AddedResult]) -> AddedResult:
        try:
            return check(self.case)
        except (Exception, SystemExit) as error:
            return AddedResult(name=name, agent=self.case.settings.agent, checked_at=self.case.now, error=_cause(error))


def _context(case: Case, claim: Claim, finding: ClaimFinding) -> str:
    """A cell's finding reads the same in any row, and one that cites no source under any heading: so say which."""
    block = claim.block
    if claim.label and (name := block.claims[0]) is not claim:
        return name.text[:80]
    above = block.parent or (block.headings[-1] if block.headings else None)
    is_title = above is case.report.blocks[0] and not block.parent
    return above.text[:80] if above and not is_title and not any(item.source for item in finding.evidence) else ""


def _cause(error: BaseException) -> str:
    return str(error) if isinstance(error, GateError) else f"{type(error).__name__}: {str(error)[:200]}"
