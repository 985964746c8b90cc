"""From a judge's answer to a review, with only what code has verified, and a list of what it could not."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from qualitygate.checks.claims.assessment import Assessment, one_a_place
from qualitygate.checks.judge.answer import Answer
from qualitygate.checks.judge.calculations import find_name
from qualitygate.checks.judge.faults import FaultCheck, VerifiedFault
from qualitygate.checks.judge.request import JudgeRequest
from qualitygate.checks.judge.support import FailedSum, Support
from qualitygate.checks.logic.rules import RuleResult
from qualitygate.tables.sandbox import QueryError
from qualitygate.tables.view import show_value
from qualitygate.text.claims import Claim
from qualitygate.verdict import Doubt, LogicIssue

_MOST_ROWS_OF_A_RULE = 30


@dataclass
class Verification:
    claims: dict[Claim, Assessment] = field(default_factory=dict)
    rules: dict[int, RuleResult] = field(default_factory=dict)
    failures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    failed_sums: list[FailedSum] = field(default_factory=list)
    failed_faults: list[VerifiedFault] = field(default_factory=list)
    open_claims: dict[int, str] = field(default_factory=dict)
    """What is amiss with the ruling on each, where no failed sum or fault says so."""
    open_rules: dict[int, str] = field(default_factory=dict)

    @property
    def is_complete(self) -> bool:
        return not (self.failed_sums or self.failed_faults or self.open_claims or self.open_rules)


def verify(request: JudgeRequest, answer: Answer, partly_seen: set[int]) -> Verification:
    """`partly_seen` are the claims, and 0 for the rules, that were judged without all the sources in view."""
    if refusal := next((fault for fault in answer.faults if fault.kind == "no_report"), None):
        return Verification(
            failures=[f"the agent wrote no report: {' '.join(refusal.right.split())[:200]}".rstrip(": ")]
        )
    support, found = Support(request, answer), Verification()
    checks = (FaultCheck(fault, support, sees_all=fault.claim not in partly_seen) for fault in answer.faults)
    faults = [verified for check in checks if (verified := check.verify())]
    found.failed_faults = [each for each in faults if each.problem]
    breaches = [each for each in faults if each.fault.rule in request.rules and each.fault.is_breach]
    by_claim: dict[int, list[VerifiedFault]] = defaultdict(list)
    for each in faults:
        by_claim[each.fault.claim] += [each] * (each not in breaches)
    for number, claims in request.asked.items():
        assessed = dict(support.assess(number, sees_all=number not in partly_seen))
        if own := by_claim[number]:
            assessed = {claim: _faulted(request, claim, assessed[claim], own) for claim in claims}
        elif problem := _problem(
            request, support, number, assessed, is_breach=any(b.fault.claim == number for b in breaches)
        ):
            found.open_claims[number] = problem
        found.claims |= assessed
        for claim in claims:
            if (leads := request.review.claims[claim].findings) and not assessed[claim].findings:
                found.notes.append(
                    f"the judge overturned code's finding on “{claim.said[:120]}”: {leads[0].truth[:120]}"
                )
    found.failed_sums = [each for each in support.failed if not any(by_claim[n] for n in each.sum.claims)]
    for number, result in request.rules.items():
        own = [each for each in breaches if each.fault.rule == number]
        if not own and (unmet := _unmet(request, support, number)):
            found.open_rules[number] = unmet
            found.rules[number] = replace(result, unchecked=f"the judge's check did not hold: {unmet}")
        elif own or number in answer.kept:
            found.rules[number] = _ruled(request, result, own, answer.kept.get(number), 0 not in partly_seen)
        elif result.findings or result.doubts or result.unchecked:
            found.open_rules[number] = "you gave no ruling"
    return found


def _unmet(request: JudgeRequest, support: Support, number: int) -> str:
    """What the judge's own query on a rule finds, and the claims that it names for the rule do not."""
    if not (sql := support.answer.rule_queries.get(number)):
        return ""
    try:
        result = support.calculate(sql, [])
    except QueryError as error:
        return f"`{sql}` failed: {error}"
    statements = [request.shown[each] for each in support.answer.kept.get(number, []) if each in request.shown]
    firsts = [row[0] for row in result.rows[:_MOST_ROWS_OF_A_RULE]]
    # A number with decimals is a measure, and names nothing.
    names = [show_value(value) for value in firsts if not (statements and isinstance(value, float) and value % 1)]
    missing = [name for name in names if not find_name(request.case, result, name, statements)]
    return f"`{sql}` gives {', '.join(missing)}, which no claim that meets the rule names" if missing else ""


def _faulted(request: JudgeRequest, claim: Claim, read: Assessment, faults: list[VerifiedFault]) -> Assessment:
    """Where code and the judge fault the same words, code's proof is the finding."""
    marks = [each.mark for each in faults if each.claim is claim]
    if not marks:  # another cell of the row
        return replace(read, why_open="Another cell of its row is wrong.") if not read.is_settled else read
    leads = request.review.claims[claim].findings
    findings = one_a_place([*leads, *(mark for mark in marks if not isinstance(mark, Doubt))])
    doubts = [] if findings else [mark for mark in marks if isinstance(mark, Doubt)]
    return replace(read, findings=findings, doubts=doubts, is_exempt=False, is_read_by_judge=True)


def _problem(
    request: JudgeRequest, support: Support, number: int, assessed: dict[Claim, Assessment], *, is_breach: bool
) -> str:
    answer = support.answer
    if is_breach or number in answer.unsure or any(number in each.sum.claims for each in support.failed):
        return ""
    if all(assessment.is_confirmed or assessment.is_exempt or assessment.support for assessment in assessed.values()):
        return ""
    if number not in answer.claims:
        return "you gave no ruling"
    leads = [finding.truth[:200] for claim in assessed for finding in request.review.claims[claim].findings]
    words = [part.text for _, part in support.open_parts(number)]
    problem = f"nothing that you cited or summed gives {', '.join(words)}" if words else "you cited no usable line"
    return "; code finds: ".join([problem, *leads[:1]])


def _ruled(
    request: JudgeRequest, result: RuleResult, breaches: list[VerifiedFault], kept: list[int] | None, sees_all: bool
) -> RuleResult:
    """Code's findings on a rule fall only where the judge names the claims that meet it."""
    is_met = kept is not None and any(number in request.shown for number in kept)
    findings = {} if is_met and not breaches else dict(result.findings)
    for each in breaches:
        if isinstance(each.mark, LogicIssue):
            findings.setdefault(each.item or object(), each.mark)
    doubts = [each.mark for each in breaches if isinstance(each.mark, Doubt)]
    outcome = result.outcome
    if outcome and outcome.error and result.rule.query:
        unchecked = result.unchecked
    elif outcome and not outcome.error and not outcome.undecided:
        unchecked = result.unchecked if result.due and not (is_met or breaches) and result.rule.then != "P2" else ""
    else:
        unchecked = "" if sees_all or breaches else "the sources are too large for the judge to read them all"
    return replace(
        result, findings=findings, doubts=doubts or ([] if is_met or breaches else result.doubts), unchecked=unchecked
    )
