"""A summarising agent must pass on what the agents upstream of it marked as urgent."""

from qualitygate.checks.case import Case
from qualitygate.text.figures import find_figures
from qualitygate.text.words import stems
from qualitygate.verdict import Doubt, Evidence, Highlight, LogicIssue

_MARKS = frozenset(stems("alert P0 urgent warning critical today"))
_COVERED = 1 / 2  # of an item's words in one block: a summary shortens, and keeps the subject and what happened


def left_out_upstream(case: Case) -> list[LogicIssue | Doubt]:
    """An item of which the report has no telling word or figure is a finding. One that it only touches is a doubt."""
    found: list[LogicIssue | Doubt] = []
    urgent = [(name, facts.upstream) for name, facts in case.settings.source_facts.items() if facts.upstream]
    blocks = [
        (
            {stem for claim in block.claims for stem in claim.stems} - _MARKS,
            {figure.value for claim in block.claims for figure in claim.figures},
        )
        for block in (case.report.blocks if urgent else [])
    ]
    for source, upstream in urgent:
        for item in upstream.urgent:
            words = set(stems(item.text)) - _MARKS - set(stems(upstream.agent))
            values = {figure.value for figure in find_figures(item.text) if figure.value}
            shared = [(len(words & said), bool(values & stated)) for said, stated in blocks]
            if not words or any(count >= _COVERED * len(words) or (count and same) for count, same in shared):
                continue
            evidence = [Evidence(source=source, quote=item.text)]
            if any(count or same for count, same in shared):
                why = f"{_called(item, upstream.agent)} may be left out"
                found.append(
                    Doubt(span=None, why=why, evidence=evidence, type="MISSING_ALERT", code="upstream.touched")
                )
            else:
                found.append(_omission(item, upstream.agent, evidence))
    return found


def _called(item: Highlight, agent: str) -> str:
    return f"{'a P0' if item.level == 'P0' else 'an alert'} of {agent}"


def _omission(item: Highlight, agent: str, evidence: list[Evidence]) -> LogicIssue:
    return LogicIssue(
        code="upstream.left_out",
        severity="CRITICAL",
        type="MISSING_ALERT",
        description=f"{_called(item, agent)} is left out",
        agent_said="nothing about it",
        correct_answer=item.text,
        evidence=evidence,
    )
