"""Sending a red report back: what the agent is told, and whether its next attempt is better."""

from qualitygate.prompts import load_prompt
from qualitygate.verdict import Finding, LogicIssue, Verdict

_MOST_FINDINGS = 100
_LEAST_KEPT = 0.5


def can_be_sent_back(verdict: Verdict) -> bool:
    """Only a report that is red for its findings: a crash or tampering leaves nothing to correct."""
    return verdict.badge == "red" and not verdict.failures


def feedback(report: str, verdict: Verdict) -> str:
    findings = [finding for finding in verdict.findings if not finding.accepted][:_MOST_FINDINGS]
    listed = "\n".join(_describe(number, finding) for number, finding in enumerate(findings, 1))
    return load_prompt("agent_feedback").format(findings=listed, report=report)


def _describe(number: int, finding: Finding) -> str:
    lines = [f"{number}. {finding.severity}" + (f": {finding.description}" if isinstance(finding, LogicIssue) else "")]
    lines += [f"You wrote: {finding.said}", f"The check found: {finding.truth}"]
    for evidence in finding.evidence[:6]:
        parts = [evidence.source, evidence.place, evidence.quote, evidence.arithmetic]
        lines.append("Evidence: " + " | ".join(filter(None, parts)))
    return "\n   ".join(" ".join(line.split()) for line in lines)


def no_better(new: Verdict, old: Verdict) -> str | None:
    """Why the new attempt does not replace the old one, or None where it does."""
    if new.failures:
        return "it failed"
    if _omissions(new) - _omissions(old):
        return "it left out an item that a rule requires"
    is_emptied = new.factcheck and all(claim.state == "exempt" or not claim.evidence for claim in new.claims)
    if (
        new.coverage.factual < _LEAST_KEPT * old.coverage.confirmed
        or (is_emptied and not new.coverage.flagged)
        or not new.coverage.factual
    ):
        return "it dropped what the report had to say"
    if set(_unfinished(new)) - set(_unfinished(old)):
        return "it could not be checked as fully"
    return None if _faults(new) < _faults(old) else "it was no better"


def _omissions(verdict: Verdict) -> set[str]:
    issues = verdict.logic.issues if verdict.logic else []
    return {issue.id for issue in issues if issue.type == "MISSING_ALERT" and not issue.span and not issue.accepted}


def _unfinished(verdict: Verdict) -> list[str]:
    # Findings that vanish because the judge fell silent have not been fixed.
    return [name for name, result in verdict.results.items() if result.error or result.judge_error]


def _faults(verdict: Verdict) -> tuple[int, int]:
    red = [finding for finding in verdict.findings if finding.badge == "red"]
    return sum(finding.severity == "CRITICAL" for finding in red), len(red)
