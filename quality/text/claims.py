"""A report as the checks see it: blocks of claims, each with its place in the file."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Literal

from qualitygate.text.dates import DateMention, find_dates
from qualitygate.text.figures import Figure, find_figures, scaled_by_label
from qualitygate.text.formats import ReportFormat
from qualitygate.text.words import is_english, stems
from qualitygate.verdict import Span

BlockKind = Literal["heading", "paragraph", "item", "row", "object"]
_SHORT_CELL = 40


@dataclass(eq=False)
class Claim:
    """A sentence, heading, table cell or JSON field. Offsets of figures and dates count in `text`."""

    text: str
    """Without markup or escapes."""
    starts: Sequence[int] = field(repr=False)
    ends: Sequence[int] = field(repr=False)
    """Where each character of `text` starts and ends in the file."""
    block: "Block" = field(repr=False)
    label: str = ""
    """A cell's column heading or a field's key."""
    decimal_comma: bool = False

    def locate(self, start: int = 0, end: int | None = None) -> Span:
        """The span in the report file of a part of `text`."""
        end = len(self.text) if end is None else end
        return self.starts[min(start, len(self.text) - 1)], self.ends[max(min(end, len(self.text)) - 1, 0)]

    @property
    def said(self) -> str:
        """As a reader would quote it: a short cell with its heading."""
        return f"{self.label}: {self.text}" if self.label and len(self.text) < _SHORT_CELL else self.text

    @cached_property
    def span(self) -> Span:
        return self.locate()

    @cached_property
    def dates(self) -> list[DateMention]:
        return find_dates(self.text)

    @cached_property
    def figures(self) -> list[Figure]:
        figures = find_figures(self.text, decimal_comma=self.decimal_comma, dates=self.dates)
        return [scaled_by_label(figure, self.label) if figure.text == self.text else figure for figure in figures]

    @cached_property
    def parts(self) -> list[Figure | DateMention]:
        """Its figures, dates and times, in order."""
        found: list[Figure | DateMention] = [*self.figures, *self.dates]
        return sorted(found, key=lambda part: part.start)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(stems(self.text))


@dataclass(eq=False)
class Block:
    """Claims that belong together: a paragraph, list item, table row or JSON object."""

    kind: BlockKind
    headings: tuple["Block", ...] = field(default=(), repr=False)
    """The headings above it, outermost first. JSON keys and lines that are all bold count as headings."""
    parent: "Block | None" = field(default=None, repr=False)
    """The list item or JSON object that holds it."""
    group: int = 0
    """Shared by the rows of one table, the items of one list or the objects of one array; else 0."""
    claims: list[Claim] = field(default_factory=list)
    links: list[tuple[str, Span]] = field(default_factory=list)
    key: str = ""
    """The text of a heading that is a JSON key, and so makes no claim."""

    @cached_property
    def text(self) -> str:
        return self.key or " ".join(claim.text for claim in self.claims)

    @property
    def span(self) -> Span | None:
        return (self.claims[0].span[0], self.claims[-1].span[1]) if self.claims else None


@dataclass(eq=False)
class Report:
    text: str
    """The file as decoded."""
    format: ReportFormat
    blocks: list[Block]

    @cached_property
    def claims(self) -> list[Claim]:
        return sorted((claim for block in self.blocks for claim in block.claims), key=lambda claim: claim.span)

    @cached_property
    def lead_ins(self) -> dict[Block, Block]:
        """For each item or row, the paragraph just above its list or table."""
        firsts: dict[int, Block] = {}
        for above, block in pairwise([None, *self.blocks]):
            if block and block.group and block.group not in firsts:
                firsts[block.group] = above or block
        found = ((block, firsts[block.group]) for block in self.blocks if block.group)
        return {block: above for block, above in found if above.kind == "paragraph"}

    @cached_property
    def position_in_block(self) -> dict[Claim, int]:
        return {claim: at for block in self.blocks for at, claim in enumerate(block.claims)}

    def surroundings(self, block: Block) -> list[Block]:
        """What a block stands under, innermost first: the items that hold it, its lead-in and its headings."""
        holders = [block]
        while holders[-1].parent:
            holders.append(holders[-1].parent)
        lead_in = self.lead_ins.get(holders[-1])
        return [*holders[1:], *([lead_in] if lead_in else []), *reversed(block.headings)]

    @cached_property
    def is_english(self) -> bool:
        return is_english(" ".join(claim.text for claim in self.claims))
