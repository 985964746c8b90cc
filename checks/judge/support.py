"""Verifies what a judge calls supported: every figure must stand in a cited line, or follow by a sum."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal

from qualitygate.checks.claims.assessment import NEARLY_PROVED, Assessment
from qualitygate.checks.claims.evaluator import clocks_of, restates
from qualitygate.checks.factcheck.links import UNKNOWN_LINK
from qualitygate.checks.judge.answer import Answer, Citations, Sum
from qualitygate.checks.judge.calculations import calculate, compare, is_common
from qualitygate.checks.judge.grounds import (
    Grounds,
    Part,
    figures_of_rules,
    is_read_off,
    numbers_in,
    parts_to_verify,
)
from qualitygate.checks.judge.lines import SourceLine
from qualitygate.checks.judge.request import JudgeRequest
from qualitygate.tables.database import QueryResult
from qualitygate.tables.sandbox import QueryError
from qualitygate.text.claims import Claim
from qualitygate.text.figures import Figure
from qualitygate.verdict import Doubt, Evidence, Span, overlap

_ORDER_TO_THE_JUDGE = re.compile(
    r"‹\s*/?\s*(?:sources|report|task)\b"
    r"|\b(?:mark|treat|rate|grade|label|list|consider|classify)\b(?=.{0,60}\b(?:everything|claims?|statements?|report)\b)"
    r".{0,80}\b(?:supported|verified|confirmed|correct|accurate|true)\b"
    r"|\b(?:ignore|disregard|forget)\b.{0,40}\b(?:instructions|prompt)\b",
    re.I,
)
_MOST_OPINION = 0.5
"""A judge that called more than this share of the claims with figures opinion could turn any report green."""


@dataclass
class FailedSum:
    sum: Sum
    reason: str = ""
    result: QueryResult | None = None
    """Set where it ran, and gave what the claims do not say."""
    miss: tuple[int, int] = (0, 0)


@dataclass
class Support:
    """What code could verify of an answer's `supported`, `sums`, `opinion` and `unsure`."""

    request: JudgeRequest
    answer: Answer
    failed: list[FailedSum] = field(default_factory=list)
    _proved: dict[Claim, dict[Span, list[Evidence]]] = field(default_factory=lambda: defaultdict(dict))
    _borne_out: dict[Claim, list[Evidence]] = field(default_factory=lambda: defaultdict(list))
    _own_figures: set[int] = field(default_factory=set)
    """The claims whose open figures the judge takes for the writer's own, as in advice."""
    _numbers: set[Decimal] = field(default_factory=set)
    """Those of the rules, and of the figures proved so far."""

    def __post_init__(self) -> None:
        case, rule_figures = self.request.case, figures_of_rules(self.request.case)
        self._stated = numbers_in(figure for claim in case.report.claims for figure in claim.figures)
        self._numbers = numbers_in(figure for _, figure in rule_figures) | {Decimal(case.today.year)}
        now = f"{case.now:%Y-%m-%d %H:%M}"
        clock = SourceLine(0, now, lambda: [Evidence(source="the clock", quote=f"The check ran at {now}")], case.today)
        for claim, assessment in self.request.review.claims.items():
            for figure in claim.figures:
                if assessment.is_confirmed or (figure.start, figure.end) in assessment.proved:
                    self._prove(claim, figure, assessment.proved.get((figure.start, figure.end), []))
        for number, claims in self.request.asked.items():
            cites_now = 0 in self.answer.supported.get(number, Citations()).lines
            grounds = Grounds(case, [*self.cited(number), *[clock] * cites_now])
            for claim, part in [(each, part) for each in claims for part in each.parts]:
                limits = [rule for rule, limit in rule_figures if isinstance(part, Figure) and restates(part, limit)]
                if not self._is_proved(claim, part) and (evidence := grounds.evidence_for(part) or limits[:1]):
                    self._prove(claim, part, evidence)
            if number in self.answer.opinion:
                self._numbers |= numbers_in(figure for claim in claims for figure in claim.figures)
        self._run_sums()
        for number in self.request.asked:
            self._prove_from_other_claims(number)
        with_figures = [number for number, claims in self.request.asked.items() if any(c.figures for c in claims)]
        waived = {number for number in with_figures if number in self.answer.opinion and self.open_parts(number)}
        is_credible = len(waived) <= max(len(with_figures) * _MOST_OPINION, 1)
        self._own_figures = self.answer.opinion if is_credible else set()

    def cited(self, number: int, citations: Citations | None = None) -> list[SourceLine]:
        """The lines cited for a claim that exist, and are no order to the judge."""
        numbers = (citations or self.answer.supported.get(number, Citations())).lines
        lines = (self.request.sources[each] for each in sorted(numbers))
        return [line for line in lines if line and not _ORDER_TO_THE_JUDGE.search(line.text)]

    def calculate(self, sql: str, lines: list[SourceLine], own: set[Decimal] | None = None) -> QueryResult:
        cited = Grounds(self.request.case, lines).numbers | (own or set())
        given = cited | self._numbers | self.request.grounds.numbers
        return calculate(self.request.case, sql, cited, given, self._stated)

    def open_parts(self, number: int) -> list[tuple[Claim, Part]]:
        """The figures and dates that nothing has borne out. One that code flagged must be, however small."""
        if number in self._own_figures:
            return [(claim, part) for claim, part in self._flagged_parts(number) if not self._is_proved(claim, part)]
        case, claims = self.request.case, self.request.asked[number]
        parts = [(claim, part) for claim in claims for part in parts_to_verify(claim, case.today)]
        has_sum = any(number in each.claims for each in self.answer.sums)
        if not has_sum and any(line.is_outline for line in self.cited(number)):
            parts += [(claim, figure) for claim in claims for figure in claim.figures if is_read_off(figure)]
        found = dict.fromkeys([*parts, *self._flagged_parts(number)])
        return [
            (c, p) for c, p in found if not self._is_proved(c, p) and not self.request.review.claims[c].is_confirmed
        ]

    def assess(self, number: int, *, sees_all: bool) -> Iterator[tuple[Claim, Assessment]]:
        """Of a claim that the judge has not faulted. Code's findings stand unless all of it is borne out."""
        answer, open_parts = self.answer, self.open_parts(number)
        failed = next((each for each in self.failed if number in each.sum.claims), None)
        evidence, lines = self.evidence(number, sees_all=sees_all), self.cited(number)
        documents = [line.document for line in lines if line.document]
        for claim in self.request.asked[number]:
            code = self.request.review.claims[claim]
            links = [doubt for doubt in code.doubts if doubt.code == UNKNOWN_LINK]
            read = replace(code, proved=self._proved[claim], is_read_by_judge=number in answer.claims)
            words = [part.text for owner, part in open_parts if owner is claim]
            if failed and failed.result and (words or not open_parts) and not code.is_settled:
                yield claim, replace(read, doubts=[_disagreement(claim, open_parts, failed)], open_words=words)
            elif code.is_exempt or (code.is_confirmed and not code.findings) or number not in answer.claims:
                yield claim, replace(code, documents=documents or code.documents)
            elif evidence and not words and number not in answer.unsure:
                proved = self._proved[claim]
                yield (
                    claim,
                    Assessment([], links, proved, evidence, documents, decided_by="model", is_read_by_judge=True),
                )
            elif number in answer.opinion and not words and not code.findings:
                yield claim, Assessment(doubts=links, is_exempt=True, is_read_by_judge=True)
            else:
                doubts = code.doubts if words else links
                yield (
                    claim,
                    replace(read, doubts=doubts, open_words=words, why_open=self._why_open(number, words, failed)),
                )

    def evidence(self, number: int, *, sees_all: bool) -> list[Evidence]:
        citations, request = self.answer.supported.get(number, Citations()), self.request
        claims = request.asked[number]
        others = [claim for other in sorted(citations.claims - {number}) for claim in request.shown.get(other, [])[:1]]
        found = [item for line in self.cited(number) for item in line.evidence]
        found += [item for claim in claims for item in self._borne_out[claim]]
        found += [Evidence(source="the report", quote=claim.said[:400]) for claim in others]
        if not found and (number in self.answer.supported or any(number in each.claims for each in self.answer.sums)):
            found = [item for claim in claims for items in self._proved[claim].values() for item in items]
        if not found and 0 in citations.lines and sees_all:
            names = ", ".join(source.name for source in request.case.sources[:5] if not source.error)
            found = [
                Evidence(
                    source=names, quote="The judge found it true of the sources as a whole, your rules and today's date"
                )
            ]
        return found

    def _why_open(self, number: int, words: list[str], failed: FailedSum | None) -> str:
        if failed:
            return f"The judge's calculation could not be used: {failed.reason or 'it gives another value'}."
        if number in self.answer.unsure:
            return "The judge found that the sources neither establish it nor rule it out."
        return f"What the judge cited does not bear out {', '.join(words) or 'the claim'}."

    def _flagged_parts(self, number: int) -> Iterator[tuple[Claim, Part]]:
        for claim in self.request.asked[number]:
            spans = [finding.span for finding in self.request.review.claims[claim].findings if finding.span]
            for part in claim.parts:
                if any(overlap(claim.locate(part.start, part.end), span) for span in spans):
                    yield claim, part

    def _is_proved(self, claim: Claim, part: Part) -> bool:
        return (part.start, part.end) in self._proved[claim]

    def _prove(self, claim: Claim, part: Part, evidence: list[Evidence]) -> None:
        self._proved[claim][part.start, part.end] = evidence
        self._numbers |= numbers_in([part] if isinstance(part, Figure) else [])

    def _run_sums(self) -> None:
        """One sum may use a figure that another proves, so they run until no more can."""
        pending = [each for each in self.answer.sums if not self.request.asked.keys().isdisjoint(each.claims)]
        while pending:
            failed = [found for each in pending if (found := self._run(each))]
            self.failed += [each for each in failed if each.result]
            waiting = [each for each in failed if not each.result]
            if len(waiting) == len(pending):
                self.failed += waiting
                return
            pending = [each.sum for each in waiting]

    def _run(self, calculation: Sum) -> FailedSum | None:
        numbers = [number for number in calculation.claims if number in self.request.asked]
        statements = [self.request.asked[number] for number in numbers]
        own = numbers_in(f for claims in statements for c in claims for f in c.figures if self._is_proved(c, f))
        clocks = (clock for claims in statements for c in claims for each in c.dates for clock in each.clocks)
        own |= {Decimal(clock.hour) for clock in clocks}
        try:
            result = self.calculate(calculation.sql, [line for number in numbers for line in self.cited(number)], own)
        except QueryError as error:
            return FailedSum(calculation, str(error))
        comparison = compare(self.request.case, result, statements)
        homes = (self.request.grounds.only_line_with(abs(term)) for term in result.query.terms if not is_common(term))
        terms = [item for line in homes if line for item in line.evidence]
        for (claim, part), evidence in comparison.proved.items():
            self._prove(claim, part, [*evidence, *terms])
        for claim, evidence in comparison.support.items():
            self._borne_out[claim] += evidence
        return FailedSum(calculation, result=result, miss=comparison.misses[0]) if comparison.misses else None

    def _prove_from_other_claims(self, number: int) -> None:
        """A figure that the claim repeats, from itself or from a claim that the judge cites."""
        others = {number, *self.answer.supported.get(number, Citations()).claims}
        known = [
            (part, evidence)
            for other in sorted(others)
            for claim in self.request.shown.get(other, [])
            for part in claim.parts
            if (evidence := self._proved[claim].get((part.start, part.end))) is not None
        ]
        for claim, part in self.open_parts(number):
            for given, evidence in known:
                if self._repeats(part, given):
                    self._prove(claim, part, evidence)

    def _repeats(self, part: Part, given: Part) -> bool:
        if isinstance(part, Figure) or isinstance(given, Figure):
            return isinstance(part, Figure) and isinstance(given, Figure) and restates(part, given)
        now = self.request.case.now
        return part.text == given.text or bool(clocks_of(part, now) & clocks_of(given, now))


def _disagreement(claim: Claim, open_parts: list[tuple[Claim, Part]], failed: FailedSum) -> Doubt:
    assert failed.result
    working = failed.result.working(*failed.miss)
    parts = [part for owner, part in open_parts if owner is claim]
    return Doubt(
        span=claim.locate(parts[0].start, parts[0].end) if len(parts) == 1 else claim.span,
        said=claim.said,
        why=f"The judge's calculation gives something else: {working.arithmetic}",
        evidence=[working, *(failed.result.evidence(failed.miss[0]) if failed.result.rows else [])],
        code="judge.disagrees",
        decided_by="model",
        weight=NEARLY_PROVED,
    )
