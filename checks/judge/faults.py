"""Verifies a judge's faults. One whose quotation or calculation code cannot bear out is no finding."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from qualitygate.checks.claims.assessment import NEARLY_PROVED, STRONG, ClaimFinding, as_doubt
from qualitygate.checks.claims.evaluator import goes_the_same_way, severity_of
from qualitygate.checks.factcheck.disputes import DISPUTED
from qualitygate.checks.judge.answer import Fault, read_citations
from qualitygate.checks.judge.calculations import Agreement, compare
from qualitygate.checks.judge.grounds import numbers_in
from qualitygate.checks.judge.lines import PROVED, UNSEEN
from qualitygate.checks.judge.support import Support
from qualitygate.checks.logic.breaches import left_out, wrong_priority
from qualitygate.checks.logic.labels import read_labels
from qualitygate.checks.logic.matching import Item, rule_evidence
from qualitygate.checks.logic.rules import RuleResult
from qualitygate.tables.database import QueryResult, as_decimal
from qualitygate.tables.sandbox import QueryError
from qualitygate.text.claims import Claim
from qualitygate.text.figures import Figure, find_figures
from qualitygate.text.words import bare_words
from qualitygate.verdict import Doubt, Evidence, IssueType, LogicIssue, Severity, Span, UnsupportedClaim

_TYPES: dict[str, IssueType] = {
    "math": "MATH",
    "contradiction": "CONTRADICTION",
    "missing": "MISSING_ALERT",
    "priority": "PRIORITY",
    "threshold": "THRESHOLD",
}
_LONGEST_REMARK = 400


@dataclass(frozen=True)
class VerifiedFault:
    fault: Fault
    mark: ClaimFinding | Doubt
    claim: Claim | None
    item: object = None
    """What a breach of a rule is about."""
    problem: str = ""
    """What the judge could mend, for it to be a finding."""


class FaultCheck:
    """One fault, with the place that it names and the lines and calculation that it gives."""

    def __init__(self, fault: Fault, support: Support, *, sees_all: bool) -> None:
        self._fault, self._support, self._sees_all = fault, support, sees_all
        self._request, self._case = support.request, support.request.case
        self._statement = self._request.shown.get(fault.claim, [])
        self._claim, self._start, self._end = _locate(self._statement, fault.words)
        self._citations = read_citations(fault.cite)
        self._lines = support.cited(fault.claim, self._citations)
        self._right = " ".join(fault.right.split())[:_LONGEST_REMARK]
        self._result: QueryResult | None = None
        self._query_error = ""
        if fault.sql.strip():
            others = [figure for figure in self._figures(within=False) if figure not in self._figures(within=True)]
            try:
                self._result = support.calculate(fault.sql, self._lines, numbers_in(others))
            except QueryError as error:
                self._query_error = f"its query cannot be used: {error}"

    def verify(self) -> VerifiedFault | None:
        """None where it is about nothing in the report or the rules."""
        fault = self._fault
        if (rule := self._request.rules.get(fault.rule)) and fault.is_breach:
            return self._breach(rule)
        if not self._claim:
            return None
        if fault.kind == "unsourced":
            return self._unsourced(self._claim)
        if fault.kind == "disputed":
            why = f"The sources disagree. {self._right}"
            doubt = Doubt(span=self._span, said=self._claim.said, why=why, evidence=self._evidence, code=DISPUTED)
            return VerifiedFault(fault, doubt.model_copy(update={"decided_by": "model", "weight": STRONG}), self._claim)
        return self._verified(self._finding(self._claim), self._problem())

    def _verified(self, finding: ClaimFinding, problem: str, item: object = None) -> VerifiedFault:
        mark = as_doubt(finding, NEARLY_PROVED) if problem else finding
        return VerifiedFault(self._fault, mark, self._claim, item, problem)

    def _problem(self) -> str:
        if self._result:
            figures, comparison = self._figures(within=True), self._comparison
            is_borne_out = bool(figures) and all((self._claim, figure) in comparison.proved for figure in figures)
            is_named = not figures and bool(comparison.support) and isinstance(self._value, str)
            if not comparison.misses and (is_borne_out or is_named) and self._fault.kind in ("wrong", "math"):
                return "" if self._is_quoted else "its query gives what the report says"
            return "" if self._result.rows or self._is_quoted else "its query gives no rows"
        if self._fault.kind == "contradiction":
            return "" if self._other_claims or self._is_quoted else "it cites no other claim"
        if self._fault.kind == "math":
            return self._query_error or "it gives no sql"
        return "" if self._is_quoted else self._query_error or "its quote stands in none of the lines that it cites"

    def _finding(self, claim: Claim) -> ClaimFinding:
        fault, quotes = self._fault, [item.quote for item in self._evidence if item.quote]
        working = self._working.arithmetic if self._working else ""
        shared = {"span": self._span, "code": f"judge.{fault.kind}", "evidence": self._evidence, "decided_by": "model"}
        if fault.kind == "wrong":
            quote = " ".join(fault.quote.split()) if self._is_quoted else ""
            says = working or ": ".join(
                filter(None, [self._right.rstrip("."), quote and f"“{quote[:_LONGEST_REMARK]}”"])
            )
            return UnsupportedClaim.model_validate(
                shared
                | {"claim": claim.said, "source_says": says or " ".join(quotes[:1]), "severity": self._severity()}
            )
        description = f"“{claim.text[self._start : self._end]}” is wrong." if fault.kind == "math" else self._right
        issue = {"type": _TYPES.get(fault.kind, "CONTRADICTION"), "description": description, "agent_said": claim.said}
        severity = "CRITICAL" if fault.kind == "threshold" else self._severity()
        correct = working if fault.kind == "math" and working else self._right or working
        return LogicIssue.model_validate(shared | issue | {"correct_answer": correct, "severity": severity})

    def _unsourced(self, claim: Claim) -> VerifiedFault:
        finding = UnsupportedClaim(
            claim=claim.said,
            source_says="NOT FOUND",
            severity="CRITICAL",
            span=self._span,
            code="judge.unsourced",
            evidence=self._evidence,
            decided_by="model",
        )
        if self._sees_all:
            return VerifiedFault(self._fault, finding, claim)
        why = "The judge found no source for it, but could not see all that the agent saw."
        return VerifiedFault(self._fault, as_doubt(finding).model_copy(update={"why": why}), claim)

    def _breach(self, result: RuleResult) -> VerifiedFault:
        """Red where the rule's own test or a query bears it out; else it rests on the judge's opinion."""
        fault, rule, outcome = self._fault, result.rule, result.outcome
        named = [*(line.item for line in self._lines), *self._case.portfolio.mentions(f"{fault.right} ; {fault.quote}")]
        text = bare_words(" ".join([fault.right, *(line.text for line in self._lines)]))
        item = next((each for each in result.due if each in named), None)
        item = item or next((each for each in result.due if bare_words(each.label) in text), None)
        evidence = [rule_evidence(rule), *self._evidence]
        if outcome and item and fault.kind != "threshold":
            finding = self._tested_breach(result, item)
            evidence = [*finding.evidence, Evidence(arithmetic=outcome.why_it_matches(item))]
        else:
            is_lenient = fault.kind == "priority" and "P0" not in f"{rule.say} {rule.then}"
            finding = LogicIssue(
                type=_TYPES[fault.kind],
                severity="MAJOR" if is_lenient or rule.then == "P1" else "CRITICAL",
                description=f"The report breaks the rule “{rule.say}”.",
                agent_said=self._claim.said if self._claim else "nothing",
                correct_answer=self._right or rule.say,
                code="judge.rule",
            )
            if outcome and not outcome.error and fault.kind != "missing":
                evidence.append(Evidence(arithmetic=f"{len(outcome.matched)} of {outcome.tested} match the rule"))
        update = {"span": self._span if self._claim else None, "evidence": evidence, "decided_by": "model"}
        if outcome and not outcome.error and fault.kind == "missing" and not item and not outcome.undecided:
            problem = "the rule's test does not call for the item that it cites"
        else:
            has_grounds = item or self._lines or self._claim or (self._result and self._result.rows)
            problem = self._query_error if not item else ""
            problem = problem or ("" if has_grounds else "it cites no line")
        return self._verified(finding.model_copy(update=update), problem, item or next(iter(filter(None, named)), None))

    def _tested_breach(self, result: RuleResult, item: Item) -> LogicIssue:
        assert result.outcome
        if self._fault.kind == "priority" and (result.rule.then or "").startswith("P"):
            level = self._case.derive(read_labels)[self._claim.block].level if self._claim else None
            return wrong_priority(result.outcome, item, level)
        return left_out(result.outcome, item)

    def _severity(self) -> Severity:
        figures = self._figures(within=True)
        if len(figures) != 1 or not self._claim:
            return "MAJOR"
        figure = figures[0]
        if isinstance(value := self._value, float):
            right: Decimal | None = as_decimal(value)
        else:
            given = (
                each
                for each in find_figures(self._right)
                if (each.unit, each.currency) == (figure.unit, figure.currency)
            )
            right = next((each.value for each in given if each.value != figure.value), None)
        is_same_way = right is not None and (
            not self._result or goes_the_same_way(self._claim, figure, right) or right > 0
        )
        return severity_of(self._case, figure, right) if right is not None and is_same_way else "MAJOR"

    def _figures(self, *, within: bool) -> list[Figure]:
        """Those in the words at fault, or all the statement's."""
        if not within:
            return [figure for claim in self._statement for figure in claim.figures]
        figures = self._claim.figures if self._claim else []
        return [figure for figure in figures if self._start < figure.end and figure.start < self._end]

    @property
    def _span(self) -> Span | None:
        return self._claim.locate(self._start, self._end) if self._claim else None

    @property
    def _is_quoted(self) -> bool:
        cited = bare_words(" ".join(line.text for each in self._lines for line in (each.head, each) if line))
        pieces = [bare_words(piece) for piece in self._fault.quote.replace("...", "…").split("…")]
        return any(pieces) and all(piece in cited for piece in pieces)

    @property
    def _other_claims(self) -> list[Claim]:
        numbers = sorted(self._citations.claims - {self._fault.claim})
        return [claim for number in numbers for claim in self._request.shown.get(number, [])[:1]]

    @cached_property
    def _comparison(self) -> Agreement:
        assert self._result
        return compare(self._case, self._result, [self._statement])

    @property
    def _place_of_value(self) -> tuple[int, int]:
        """The first value of the result that the claim does not state."""
        return next(iter(self._comparison.misses), (0, 0))

    @property
    def _value(self) -> object:
        row, column = self._place_of_value if self._result else (0, 0)
        return self._result.rows[row][column] if self._result and self._result.rows else None

    @property
    def _working(self) -> Evidence | None:
        return self._result.working(*self._place_of_value) if self._result and self._result.rows else None

    @property
    def _evidence(self) -> list[Evidence]:
        working = self._working
        rows = self._result.evidence(self._place_of_value[0]) if self._result and working else []
        others = [Evidence(source="the report", quote=claim.said[:400]) for claim in self._other_claims]
        return [
            *([working] if working else []),
            *rows,
            *(item for line in self._lines[:8] for item in line.evidence),
            *others,
        ]


def _locate(statement: list[Claim], words: str) -> tuple[Claim | None, int, int]:
    """The claim that holds the words and their place in it; failing that, the whole of the longest claim."""
    wanted = " ".join(words.replace(PROVED, "").replace(UNSEEN, "").split()).lower()
    for claim in sorted(statement, key=lambda claim: claim.text.lower() != wanted) if wanted else ():
        if (start := claim.text.lower().find(wanted)) >= 0:
            return claim, start, start + len(wanted)
    inside = [claim for claim in statement if claim.figures and claim.text.lower() in wanted]
    longest = max(inside or statement, key=lambda claim: len(claim.text), default=None)
    return longest, 0, len(longest.text) if longest else 0
