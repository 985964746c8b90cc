"""What code alone can say of each claim, and the claim's state once every reader has spoken."""

from dataclasses import replace

from qualitygate.checks.case import Case
from qualitygate.checks.claims.assessment import UNREAD, Assessment, Assessments, combine
from qualitygate.checks.claims.layout import read_layout
from qualitygate.checks.factcheck.cells import read_cells
from qualitygate.checks.factcheck.disputes import find_dispute
from qualitygate.checks.factcheck.holdings import read_holdings
from qualitygate.checks.factcheck.links import read_links
from qualitygate.checks.factcheck.quiet import read_quiet_morning
from qualitygate.checks.factcheck.quotations import read_quotations
from qualitygate.text.claims import Claim
from qualitygate.verdict import ClaimResult, Evidence

_NO_JUDGE = "Code confirms only a source's own sentences and plain figures. This claim needs a judge to read it."
_MOST_EVIDENCE = 24


def check_facts(case: Case) -> Assessments:
    readings = [
        read(case) for read in (read_layout, _undisputed, read_cells, read_holdings, read_links, read_quiet_morning)
    ]
    return {claim: combine(found.get(claim, UNREAD) for found in readings) for claim in case.report.claims}


def _undisputed(case: Case) -> Assessments:
    """The quotations, with a doubt on each that another source disputes, unless it stands under its source's title."""
    quotations = read_quotations(case)

    def weighed(claim: Claim, quotation: Assessment) -> Assessment:
        above = [other for block in case.report.surroundings(claim.block)[:1] for other in block.claims[:1]]
        is_credited = any(quotations.get(other, UNREAD).documents for other in above)
        is_title = any(document.label == claim.text for document in quotation.documents)
        if not quotation.support or is_credited or is_title:
            return quotation
        return replace(quotation, doubts=find_dispute(case, claim, quotation.documents))

    return {claim: weighed(claim, quotation) for claim, quotation in quotations.items()}


def claim_result(case: Case, claim: Claim, assessment: Assessment) -> ClaimResult:
    span, evidence = claim.span, assessment.evidence[:_MOST_EVIDENCE]
    if assessment.findings:
        return ClaimResult(span=span, state="flagged", decided_by=assessment.findings[0].decided_by)
    if assessment.is_exempt and not assessment.doubts:
        return ClaimResult(span=span, state="exempt")
    if assessment.is_confirmed:
        return ClaimResult(span=span, state="confirmed", decided_by=assessment.decided_by, evidence=evidence)
    is_harmless = assessment.is_read_by_judge and not (claim.figures or claim.dates or assessment.doubts)
    return ClaimResult(
        span=span,
        state="unconfirmed",
        decided_by="model" if is_harmless else None,
        evidence=evidence or _nearest(case, claim),
        open_words=assessment.open_words or _open_words(claim, assessment),
        why=assessment.doubts[0].why if assessment.doubts else assessment.why_open or _NO_JUDGE,
    )


def is_hollow(case: Case, results: list[ClaimResult]) -> bool:
    """Whether nothing but a title is confirmed, and no flagged or open claim already keeps the report from green."""
    return not any(
        result.state == "flagged"
        or (result.state == "unconfirmed" and not result.decided_by)
        or (result.state == "confirmed" and (claim.block.kind != "heading" or claim is not case.report.claims[0]))
        for claim, result in zip(case.report.claims, results, strict=True)
    )


def _nearest(case: Case, claim: Claim) -> list[Evidence]:
    passages = case.alignment.passages_for(claim, 1) if " " in claim.text else []
    return [passage.evidence for passage in passages if case.alignment.stems_of(passage) & claim.stems]


def _open_words(claim: Claim, assessment: Assessment) -> list[str]:
    """What is left between the figures that were proved."""
    edges = [0, *(edge for span in sorted(assessment.proved) for edge in span), len(claim.text)]
    pieces = [claim.text[start:end].strip(" ,.;:()") for start, end in zip(edges[::2], edges[1::2], strict=True)]
    return [piece for piece in pieces if len(piece.split()) > 1] if assessment.proved else []
