"""The words around a place in a report, without their markup, for showing to the reader."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from qualitygate.verdict import Span, overlap

if TYPE_CHECKING:  # the page loads the reader of reports only on a morning with doubts
    from qualitygate.text.claims import Claim, Report


@dataclass(frozen=True)
class Excerpt:
    """One or more sentences. A cell or a field says little alone, so it comes with its whole row or object."""

    span: Span
    text: str
    part: str = ""
    """The words at the place that was asked for."""


def excerpts(report: Report) -> Iterator[Excerpt]:
    return map(_excerpt, _statements(report))


def excerpt_at(report: Report, span: Span) -> Excerpt:
    claims = [claim for each in _statements(report) if overlap(_span_of(each), span) for claim in each]
    if not claims:
        return Excerpt(span, " ".join(report.text[slice(*span)].split()))
    whole = _excerpt(claims)
    parts = (
        "".join(letter for letter, at in zip(claim.text, claim.starts, strict=True) if span[0] <= at < span[1])
        for claim in claims
    )
    return Excerpt(whole.span, whole.text, " ".join(filter(None, parts)))


def _statements(report: Report) -> Iterator[list[Claim]]:
    for block in report.blocks:
        if block.kind not in ("row", "object"):
            yield from ([claim] for claim in block.claims)
        elif block.claims:
            yield block.claims


def _span_of(claims: list[Claim]) -> Span:
    return claims[0].span[0], claims[-1].span[1]


def _excerpt(claims: list[Claim]) -> Excerpt:
    between = " · " if claims[0].block.kind in ("row", "object") else " "
    return Excerpt(_span_of(claims), between.join(claim.text for claim in claims))
