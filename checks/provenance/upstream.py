"""A summarising agent must pass on what the agents upstream of it marked as urgent."""

from qualitygate.checks.case import Case
from qualitygate.checks.logic.breaches import seems_left_out
from qualitygate.checks.logic.rules import RuleResult
from qualitygate.checks.provenance.reports import Wording
from qualitygate.rules import Rule
from qualitygate.settings.checks import Upstream
from qualitygate.text.words import stems
from qualitygate.verdict import Evidence, Highlight, LogicIssue

_MARKS = frozenset(stems("alert P0 urgent warning critical today"))
_COVERED = 1 / 2  # of an item's words in one block: a summary shortens, and keeps the subject and what happened


def urgent_upstream(case: Case) -> dict[str, Upstream]:
    """The upstream reports that have a P0 or an alert, by their names as sources."""
    facts = case.settings.source_facts.items()
    return {name: each.upstream for name, each in facts if each.upstream and each.upstream.urgent}


def rule_to_pass_on(upstream: Upstream) -> Rule:
    return Rule(say=f"Pass on every P0 and alert in the report of {upstream.agent}")


def check_upstream(case: Case) -> list[RuleResult]:
    """As rules, so that a judge can find an item covered in other words."""
    reports = urgent_upstream(case)
    blocks = [Wording.of(block.text) for block in case.report.blocks] if reports else []
    return [_passed_on(case, source, upstream, blocks) for source, upstream in reports.items()]


def _passed_on(case: Case, source: str, upstream: Upstream, blocks: list[Wording]) -> RuleResult:
    """An item of which the report has no word or figure is a finding. One that it only touches is a doubt."""
    result = RuleResult(rule_to_pass_on(upstream))
    document = next((each for each in case.documents if each.source == source), None)
    for item in upstream.urgent:
        wanted = Wording.of(item.text)
        words = wanted.words - _MARKS - set(stems(upstream.agent))
        shared = [(len(words & block.words), any(wanted.values & block.values)) for block in blocks]
        if not words or any(count >= _COVERED * len(words) or (count and same) for count, same in shared):
            continue
        finding = _omission(item, upstream.agent, source)
        if any(count or same for count, same in shared):
            result.doubts.append(seems_left_out(finding))
        else:
            # A judge's finding is filed under the document, and so does not double the first.
            result.findings[item.span if result.findings else document] = finding
    return result


def _omission(item: Highlight, agent: str, source: str) -> LogicIssue:
    return LogicIssue(
        code="upstream.left_out",
        severity="CRITICAL",
        type="MISSING_ALERT",
        description=f"{'A P0' if item.level == 'P0' else 'An alert'} of {agent} is left out.",
        agent_said="nothing",
        correct_answer=item.text,
        evidence=[Evidence(source=source, quote=item.text)],
    )
