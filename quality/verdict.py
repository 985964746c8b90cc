"""The verdict: what the checks found, with the evidence, and the badge that follows from it."""

import hashlib
from datetime import datetime
from typing import Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, computed_field

FORMAT_VERSION = 1

Span: TypeAlias = tuple[int, int]
Badge: TypeAlias = Literal["green", "yellow", "red"]
Severity: TypeAlias = Literal["MINOR", "WARNING", "MAJOR", "CRITICAL"]
Kind: TypeAlias = Literal["financial", "research", "email", "general"]
CheckName: TypeAlias = Literal["freshness", "factcheck", "logic"]
IssueType: TypeAlias = Literal["PRIORITY", "MATH", "THRESHOLD", "CONTRADICTION", "MISSING_ALERT"]
ClaimState: TypeAlias = Literal["confirmed", "flagged", "unconfirmed", "exempt"]
Decider: TypeAlias = Literal["code", "model"]

CHECKS: tuple[CheckName, ...] = ("freshness", "factcheck", "logic")
BADGES_WORST_FIRST: tuple[Badge, ...] = ("red", "yellow", "green")
SEVERITY_RANK: dict[Severity, int] = {"MINOR": 0, "WARNING": 1, "MAJOR": 2, "CRITICAL": 3}
_DECISIONS: dict[Badge, str] = {"green": "APPROVE", "yellow": "WARNING", "red": "BLOCK"}


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def finding_id(code: str, context: str, said: str, truth: str) -> str:
    return hashlib.sha256(f"{code}\0{context}\0{said}\0{truth}".encode()).hexdigest()[:10]


class Model(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Evidence(Model):
    """A place in a source (or a calculation) that a reader can check."""

    source: str = ""
    place: str = ""
    quote: str = ""
    arithmetic: str = ""
    query: str = ""
    """The SQL that gave `arithmetic`, where a judge or a rule wrote one."""


class Finding(Model):
    severity: Severity
    span: Span | None = None
    code: str = ""
    """The mechanism that raised it, such as `figure.other_value`. Precision is tracked by this name."""
    context: str = ""
    """What the table row, JSON object or section at fault is about."""
    evidence: list[Evidence] = []
    decided_by: Decider = "code"
    accepted: Literal["dismissed", "baseline"] | None = None
    """Set where the user has accepted the finding. It stays in the record and no longer colours the badge."""

    @property
    def said(self) -> str:
        raise NotImplementedError

    @property
    def truth(self) -> str:
        raise NotImplementedError

    @property
    def summary(self) -> str:
        return f"{self.said} → {self.truth}"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def id(self) -> str:
        """The same for the same fault in another run, and different for any other."""
        return finding_id(self.code, self.context, self.said, self.truth)

    @property
    def badge(self) -> Badge:
        if self.accepted:
            return "green"
        return "red" if self.severity in ("MAJOR", "CRITICAL") else "yellow"


class StaleItem(Finding):
    field: str
    data_date: str
    age_hours: float | None
    reason: str = ""

    @property
    def said(self) -> str:
        return self.field

    @property
    def truth(self) -> str:
        return self.reason or self.data_date


class UnsupportedClaim(Finding):
    claim: str
    source_says: str

    @property
    def said(self) -> str:
        return self.claim

    @property
    def truth(self) -> str:
        return self.source_says


class LogicIssue(Finding):
    type: IssueType
    description: str
    agent_said: str
    correct_answer: str

    @property
    def said(self) -> str:
        return self.agent_said

    @property
    def truth(self) -> str:
        return self.correct_answer

    @property
    def badge(self) -> Badge:
        is_opinion = self.decided_by == "model" and not any(item.arithmetic for item in self.evidence)
        return "yellow" if is_opinion and not self.accepted else super().badge


class AddedFinding(Finding):
    """What a check beyond the three reports."""

    subject: str
    message: str

    @property
    def said(self) -> str:
        return self.subject

    @property
    def truth(self) -> str:
        return self.message


class Result(Model):
    format_version: int = FORMAT_VERSION
    agent: str
    checked_at: datetime
    error: str | None = None
    """Why the check could not finish."""
    judge_error: str | None = None
    unchecked: list[str] = []
    """Each rule or item that was meant to take part and could not, with the reason."""
    notes: list[str] = []
    """Assumptions that the reader should know of. They do not colour the badge."""

    @property
    def findings(self) -> list[Finding]:
        raise NotImplementedError

    @computed_field  # type: ignore[prop-decorator]
    @property
    def status(self) -> Literal["PASS", "FAIL"]:
        has_faults = any(finding.severity != "MINOR" and not finding.accepted for finding in self.findings)
        return "FAIL" if self.error or self.judge_error or has_faults else "PASS"


class FreshnessResult(Result):
    items_checked: int = 0
    stale_items: list[StaleItem] = []
    newest_data: datetime | None = None

    @property
    def findings(self) -> list[Finding]:
        return list(self.stale_items)


class FactcheckResult(Result):
    claims_checked: int = 0
    unsupported_claims: list[UnsupportedClaim] = []

    @property
    def findings(self) -> list[Finding]:
        return list(self.unsupported_claims)


class LogicResult(Result):
    checks_run: int = 0
    issues: list[LogicIssue] = []

    @property
    def findings(self) -> list[Finding]:
        return list(self.issues)


class AddedResult(Result):
    name: str
    issues: list[AddedFinding] = []
    details: dict[str, Any] = {}
    """What the check records beside its findings, such as a manifest of commands."""

    @property
    def findings(self) -> list[Finding]:
        return list(self.issues)


class ClaimResult(Model):
    span: Span
    state: ClaimState
    decided_by: Decider | None = None
    """None for an unconfirmed claim that rules out green: no judge has read it, or it holds a figure or a date."""
    evidence: list[Evidence] = []
    open_words: list[str] = []
    """Of an unconfirmed claim: the words that nothing settled. Empty where that is all of it."""
    why: str = ""
    """Of an unconfirmed claim: why, in plain words."""


class Doubt(Model):
    """A place worth a look that nothing has proved wrong. It fails no check, and rules out green."""

    span: Span | None
    why: str
    said: str = ""
    """The claim that it lies in."""
    evidence: list[Evidence] = []
    """The nearest that the sources have."""
    type: IssueType | None = None
    """Set for a doubt of the logic audit. One about an omission has no span."""
    code: str = ""
    """The mechanism that raised it."""
    decided_by: Decider = "code"
    weight: float = Field(default=0, exclude=True)
    """Orders the doubts of one report, the heaviest first."""


class Coverage(Model):
    confirmed: int = 0
    flagged: int = 0
    unconfirmed: int = 0
    exempt: int = 0

    @property
    def factual(self) -> int:
        return self.confirmed + self.flagged + self.unconfirmed


class JudgeRecord(Model):
    name: str = "none"
    model: str = ""
    prompt_version: str = ""
    requests: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached: bool = False
    error: str | None = None
    note: str = ""
    """Why it is this judge, where the user might expect another."""
    skills: list[str] = []


class SourceRecord(Model):
    name: str
    format: str = ""
    error: str | None = None


class Highlight(Model):
    """An item that the report itself marks as urgent."""

    level: Literal["P0", "alert"]
    text: str
    span: Span


class Verdict(Model):
    format_version: int = FORMAT_VERSION
    agent: str
    checked_at: datetime
    report_sha256: str = ""
    failures: list[str] = []
    """What makes the run red whatever the checks say: no report, no readable source, tampering."""
    cautions: list[str] = []
    """What keeps the run from green whatever the checks say."""
    coverage: Coverage = Coverage.model_construct()
    min_confirmed: float = 0.75
    freshness: FreshnessResult | None = None
    factcheck: FactcheckResult | None = None
    logic: LogicResult | None = None
    added: list[AddedResult] = []
    judge: JudgeRecord = JudgeRecord.model_construct()
    sources: list[SourceRecord] = []
    claims: list[ClaimResult] = []
    doubts: list[Doubt] = []
    """The likeliest first."""
    highlights: list[Highlight] = []

    @property
    def results(self) -> dict[str, Result]:
        """The checks that ran, by name."""
        main = {name: result for name in CHECKS if (result := getattr(self, name))}
        return main | {result.name: result for result in self.added}

    @property
    def findings(self) -> list[Finding]:
        found = [finding for result in self.results.values() for finding in result.findings]
        return sorted(found, key=lambda finding: -SEVERITY_RANK[finding.severity])

    @computed_field  # type: ignore[prop-decorator]
    @property
    def gaps(self) -> list[str]:
        """Everything that went unchecked. Any gap rules out green."""
        gaps = [*self.cautions, *(f"source {s.name} was not read: {s.error}" for s in self.sources if s.error)]
        for name, result in self.results.items():
            gaps += [f"{name} could not finish: {result.error}"] if result.error not in (None, *self.failures) else []
            gaps += [f"the judge gave no usable answer: {result.judge_error}"] if result.judge_error else []
            gaps += result.unchecked
        if not self.results and not self.failures:
            gaps.append("no check ran")
        if self.factcheck:
            confirmed, factual = self.coverage.confirmed, self.coverage.factual - self.coverage.flagged
            if any(claim.state == "unconfirmed" and not claim.decided_by for claim in self.claims):
                gaps.append(f"{self.coverage.unconfirmed} of {self.coverage.factual} claims could not be confirmed")
            elif confirmed < self.min_confirmed * factual:
                gaps.append(f"only {confirmed} of {self.coverage.factual} factual claims are confirmed")
        return list(dict.fromkeys(gaps))

    @computed_field  # type: ignore[prop-decorator]
    @property
    def badge(self) -> Badge:
        badges = {finding.badge for finding in self.findings}
        if self.failures or "red" in badges:
            return "red"
        return "yellow" if "yellow" in badges or self.doubts or self.gaps else "green"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def headline(self) -> str:
        """The badge in plain words. A yellow one either looks wrong or was only not fully checked."""
        if self.badge != "yellow":
            return "Something is wrong" if self.badge == "red" else "Nothing wrong found"
        looks_wrong = self.doubts or any(finding.badge == "yellow" for finding in self.findings)
        return "Something looks wrong" if looks_wrong else "Not fully checked"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def decision(self) -> str:
        """The badge as reviewers and CI say it: APPROVE, WARNING or BLOCK."""
        return _DECISIONS[self.badge]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def basis(self) -> str:
        """Which checks and which judge ran, and how many claims were confirmed."""
        checks = ", ".join(self.results) or "none"
        judge = self.judge.name + (" (failed)" if self.judge.error else "")
        judge += f" ({self.judge.note})" if self.judge.note else ""
        return (
            f"checks: {checks}; judge: {judge}; {self.coverage.confirmed} of {self.coverage.factual} claims confirmed"
        )
