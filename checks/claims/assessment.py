"""What a reader made of a claim. Readers return these, and the gate combines them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias, TypeVar

from qualitygate.sources.model import Document
from qualitygate.text.claims import Claim
from qualitygate.verdict import Decider, Doubt, Evidence, LogicIssue, Span, UnsupportedClaim, overlap

ClaimFinding: TypeAlias = UnsupportedClaim | LogicIssue
_Mark = TypeVar("_Mark", ClaimFinding, Doubt)

# How doubts are ranked. The local model's lie between the first two, by how sure it is.
WEAK, STRONG, NEARLY_PROVED = 1.0, 10.0, 20.0


@dataclass(frozen=True)
class Assessment:
    findings: list[ClaimFinding] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    proved: dict[Span, list[Evidence]] = field(default_factory=dict)
    """The figures and dates that are right, by their place in the claim's text."""
    support: list[Evidence] = field(default_factory=list)
    """The evidence for the whole claim. With any, and no finding or doubt, it is confirmed."""
    documents: list[Document] = field(default_factory=list)
    """Those that the claim was taken from."""
    is_exempt: bool = False
    decided_by: Decider = "code"
    is_read_by_judge: bool = False
    """By one that follows instructions."""
    why_open: str = ""
    open_words: list[str] = field(default_factory=list)

    @property
    def is_confirmed(self) -> bool:
        return bool(self.support) and not self.findings and not self.doubts

    @property
    def is_settled(self) -> bool:
        return self.is_confirmed or self.is_exempt or bool(self.findings)

    @property
    def evidence(self) -> list[Evidence]:
        return distinct_evidence([*(item for items in self.proved.values() for item in items), *self.support])


Assessments: TypeAlias = Mapping[Claim, Assessment]
UNREAD = Assessment()


def combine(parts: Iterable[Assessment]) -> Assessment:
    """Several readings of one claim as one. Where one confirms what another faults, that is a doubt."""
    found = [part for part in parts if part is not UNREAD]
    if len(found) < 2:
        return found[0] if found else UNREAD
    whole = Assessment(
        findings=one_a_place(finding for part in found for finding in part.findings),
        doubts=one_a_place(doubt for part in found for doubt in part.doubts),
        proved={span: evidence for part in found for span, evidence in part.proved.items()},
        support=[item for part in found for item in part.support],
        documents=list(dict.fromkeys(document for part in found for document in part.documents)),
        is_exempt=any(part.is_exempt for part in found),
        why_open=next((part.why_open for part in found if part.why_open), ""),
    )
    if whole.support and whole.findings:
        return replace(whole, findings=[], doubts=[*map(as_doubt, whole.findings), *whole.doubts])
    return replace(whole, doubts=[]) if whole.findings else whole


def as_doubt(finding: ClaimFinding, weight: float = STRONG) -> Doubt:
    """A fault that rests on a reading which may not be the writer's."""
    return Doubt(
        span=finding.span,
        said=finding.said,
        why=finding.truth if isinstance(finding, UnsupportedClaim) else f"{finding.description} {finding.truth}",
        evidence=finding.evidence,
        type=finding.type if isinstance(finding, LogicIssue) else None,
        code=finding.code,
        decided_by=finding.decided_by,
        weight=weight,
    )


def one_a_place(marks: Iterable[_Mark]) -> list[_Mark]:
    """One fault gives one finding: of those in the same words, the first stays."""
    kept: list[_Mark] = []
    for mark in marks:
        if not any(mark.span and other.span and overlap(mark.span, other.span) for other in kept):
            kept.append(mark)
    return kept


def distinct_evidence(evidence: Iterable[Evidence]) -> list[Evidence]:
    return list({(item.source, item.place, item.quote, item.arithmetic): item for item in evidence}.values())
