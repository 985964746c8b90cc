"""All that is known of one report's claims and rules. Code writes the first, and a judge returns a better one."""

from dataclasses import dataclass, field

from qualitygate.checks.claims.assessment import Assessments
from qualitygate.checks.logic.rules import RuleResult
from qualitygate.verdict import JudgeRecord


@dataclass(frozen=True)
class Review:
    claims: Assessments = field(default_factory=dict)
    rules: list[RuleResult] = field(default_factory=list)
    judge: JudgeRecord = field(default_factory=JudgeRecord)
    failures: list[str] = field(default_factory=list)
    """Why there is no report to speak of."""
    unchecked: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
