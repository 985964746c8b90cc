"""A checked report as a source for another: all of it but what was flagged."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from qualitygate.settings.checks import FlaggedClaim
from qualitygate.sources.model import Document, Passage
from qualitygate.text.claims import Claim, Report
from qualitygate.text.figures import find_figures
from qualitygate.text.words import stems
from qualitygate.verdict import LogicIssue, Span, UnsupportedClaim, Verdict, overlap


@dataclass(frozen=True)
class Wording:
    """What a text says, in no order."""

    words: frozenset[str]
    values: frozenset[Decimal]

    @classmethod
    def of(cls, text: str) -> "Wording":
        words = frozenset(stem for stem in stems(text) if not stem[0].isdigit())
        return cls(words, frozenset(figure.value for figure in find_figures(text)))


def flagged_claims(report: Report, verdict: Verdict) -> list[FlaggedClaim]:
    """Those that were found untrue. A stale or wrongly ranked item is true all the same."""
    faults = {
        finding.span: finding.truth
        for finding in verdict.findings
        if isinstance(finding, UnsupportedClaim) or (isinstance(finding, LogicIssue) and finding.type != "PRIORITY")
        if finding.span and not finding.accepted
    }
    return [
        FlaggedClaim(text=in_context(claim), truth=faults[span], span=claim.span)
        for claim in report.claims
        if (span := next((span for span in faults if overlap(claim.span, span)), None))
    ]


def report_document(report: Report, source: str, flagged: list[FlaggedClaim]) -> Document:
    document, spans = Document("data", source), [claim.span for claim in flagged]
    line, counted = 1, 0
    for claim in report.claims:
        line, counted = line + report.text.count("\n", counted, claim.span[0]), claim.span[0]
        if not overlaps(claim.span, spans):
            document.passages.append(Passage(in_context(claim, spans), source, f"line {line}"))
    return document


def in_context(claim: Claim, flagged: Iterable[Span] = ()) -> str:
    """A cell or a field says nothing without its column and the first cell of its row."""
    if not claim.label:
        return claim.text
    first = claim.block.claims[0]
    subject = "" if first is claim or overlaps(first.span, flagged) else f"{first.text}, "
    return f"{subject}{claim.label}: {claim.text}"


def overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(overlap(span, other) for other in others)
