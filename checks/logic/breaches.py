"""The findings on rules, worded one way whether code or a judge saw the breach."""

from qualitygate.checks.claims.assessment import as_doubt
from qualitygate.checks.logic.matching import Item, Outcome, rule_evidence
from qualitygate.rules import Rule
from qualitygate.text.claims import Claim
from qualitygate.verdict import Doubt, Evidence, LogicIssue


def left_out(outcome: Outcome, item: Item) -> LogicIssue:
    if outcome.rule.then == "alert":
        return missing_alert(outcome, item)
    return LogicIssue(
        code="rule.left_out",
        type="MISSING_ALERT",
        severity="MAJOR" if outcome.rule.then == "P1" else "CRITICAL",
        description=f"{item.label} is left out, though a rule demands it.",
        agent_said="nothing",
        correct_answer=outcome.why_it_matches(item),
        evidence=outcome.evidence(item),
    )


def seems_left_out(omission: LogicIssue) -> Doubt:
    """Where the report may cover the item in other words."""
    why = f"This seems to be left out: {omission.correct_answer}"
    return as_doubt(omission).model_copy(update={"why": why, "said": ""})


def missing_alert(outcome: Outcome, item: Item) -> LogicIssue:
    return LogicIssue(
        code="alert.missing",
        type="MISSING_ALERT",
        severity="CRITICAL",
        description=f"No alert is raised for {item.label}, though a rule demands one.",
        agent_said="no alert",
        correct_answer=outcome.why_it_matches(item),
        evidence=outcome.evidence(item),
    )


def wrong_priority(outcome: Outcome, item: Item, level: int | None) -> LogicIssue:
    """`level` is None where the report ranks the item in words of its own."""
    rule = outcome.rule
    is_too_high = rule.then == "P2" if level is None else f"P{level}" < (rule.then or "")
    return LogicIssue(
        code="priority.too_high" if is_too_high else "priority.too_low",
        type="PRIORITY",
        severity="CRITICAL" if rule.then == "P0" else "MAJOR",
        description=f"{item.label} is ranked {'higher' if is_too_high else 'lower'} than the rules say.",
        agent_said=item.label if level is None else f"P{level}: {item.label}",
        correct_answer=f"{rule.then}, by the rule “{rule.say}”",
        evidence=outcome.evidence(item),
    )


def unfounded_alert(rule: Rule, item: Item, claim: Claim) -> LogicIssue:
    evidence = item.evidence
    return LogicIssue(
        code="alert.unfounded",
        type="THRESHOLD",
        severity="CRITICAL",
        description=f"An alert is raised for {item.label}, though no rule calls for one.",
        agent_said=claim.said,
        correct_answer=f"{item.label[:120]} does not match the rule “{rule.say}”",
        span=claim.span,
        evidence=[rule_evidence(rule), *([evidence] if isinstance(evidence, Evidence) else evidence)],
    )
