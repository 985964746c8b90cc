"""Which sources a report relies on, and whether it is open about their age."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import date
from functools import cached_property

from qualitygate.checks.alignment import link_key
from qualitygate.checks.case import Case
from qualitygate.sources.model import Document
from qualitygate.text.claims import Block, Claim
from qualitygate.text.dates import DateMention, find_dates

_BACKGROUND = re.compile(
    r"\b(?:background|(?:for|as) context|for (?:reference|comparison)|by comparison|as a reminder|reminder:|recap"
    r"|previously reported|reported earlier|as reported|back in|earlier this (?:year|month)|last (?:week|month)"
    r"|(?:days|weeks?|months?) (?:ago|old)|older (?:item|story|news)|not new|in case you missed|icymi|evergreen"
    r"|from the archive|left out|skipped|ignored|excluded|too old|undated)(?!\w)",
    re.I,
)
_OF_PRICES = re.compile(r"\b(?:prices?|quotes?|closes?|as of)\b", re.I)
_LEAST_OWN_WORDS = 3
"""Fewer words that only one item has can come together in a paragraph by chance."""


def _names_past_day(mention: DateMention, day: date, today: date) -> bool:
    if mention.kind == "weekday":
        return mention.weekday == day.weekday() and 0 < (today - day).days < 7
    if mention.kind == "month":
        return mention.readings[0][0] == day.month != today.month and day < today
    return mention.kind == "date" and day in mention.days(day) and day < today


class Reliance:
    """A judge's citations decide, where there are any. Without them, links and shared words do."""

    def __init__(self, case: Case, cited: Mapping[Claim, list[Document]] | None) -> None:
        self._case, self.cited = case, cited or {}
        self._citing: dict[Document, list[Claim]] = defaultdict(list)
        for claim, documents in self.cited.items():
            for document in documents:
                self._citing[document].append(claim)

    def claims_about(self, document: Document) -> list[Claim]:
        if self.cited:
            return self._citing.get(document, [])
        return [claim for block in self._case.alignment.blocks_about(document) for claim in block.claims]

    def sole_uses(self, items: Iterable[list[Document]], current: Collection[Document]) -> list[list[Claim]]:
        """For each item, given as its copies, the claims that surely rest on it and on nothing that is current."""
        if self.cited:
            return [
                [
                    claim
                    for copy in copies
                    for claim in self.claims_about(copy)
                    if not any(other in current for other in self.cited[claim])
                ]
                for copies in items
            ]
        alignment, items = self._case.alignment, list(items)
        is_any_used = any(alignment.blocks_about(copies[0]) for copies in items)
        covered = frozenset().union(*map(alignment.stems_of, current if is_any_used else ()))
        return [self._retelling(copies, covered) for copies in items]

    def _retelling(self, copies: list[Document], covered: frozenset[str]) -> list[Claim]:
        """Of each block that links to the item or is plainly about it, the claim that has the most of its words."""
        alignment, found = self._case.alignment, []
        blocks = alignment.blocks_about(copies[0])
        own = frozenset().union(*map(alignment.stems_of, copies if blocks else ())) - covered
        for block in blocks:
            is_linked = any(link_key(url) == link_key(copies[0].url) for url, _ in block.links)
            words = len(own & frozenset().union(*(claim.stems for claim in block.claims)))
            if (is_linked and words) or (alignment.document_of(block) in copies and words >= _LEAST_OWN_WORDS):
                found.append(max(block.claims, key=lambda claim: len(claim.stems & own)))
        return found

    def is_background(self, claim: Claim) -> bool:
        """Whether the report says that this is not new."""
        block = claim.block
        framing = [claim.text, block.claims[0].text, claim.label, *(heading.text for heading in block.headings[-1:])]
        return any(_BACKGROUND.search(text.replace("_", " ")) for text in framing)

    def shows_date(self, claim: Claim, days: Collection[date]) -> bool:
        """Whether one of these days stands with the claim: in its item, in the line below it or in its heading."""
        block, today = claim.block, self._case.today
        around = [block, *block.headings[-1:], *self._attached.get(block, ())]
        if block.parent:
            around += [block.parent, *(() if block.group else self._attached.get(block.parent, ()))]
        said = [each for near in around for each in near.claims]
        mentions = [mention for each in said for mention in (*each.dates, *find_dates(each.label))]
        return any(_names_past_day(mention, day, today) for mention in mentions for day in days)

    def dates_the_prices(self, day: date) -> bool:
        """Whether a line of its own, such as "Prices as of 9 March", gives that day for all of them."""
        portfolio = self._case.portfolio
        lines = (claim for claim in self._case.report.claims if claim.dates and _OF_PRICES.search(claim.text))
        dates = (
            each for claim in lines if not portfolio.mentions(claim) for each in claim.dates if each.kind != "month"
        )
        return any(_names_past_day(mention, day, self._case.today) for mention in dates)

    @cached_property
    def _attached(self) -> dict[Block, list[Block]]:
        """What belongs to each block: the items nested in it, and a dateline beside it."""
        attached: dict[Block, list[Block]] = defaultdict(list)
        blocks = self._case.report.blocks
        for before, block in zip([None, *blocks], blocks, strict=False):
            if block.parent:
                attached[block.parent].append(block)
            elif before and block.kind == "paragraph" and before.kind == "heading":
                attached[before].append(block)
            elif before and block.kind == before.kind == "paragraph":
                attached[before] += [block] * _is_dateline(block)
                attached[block] += [before] * _is_dateline(before)
        return attached


def _is_dateline(block: Block) -> bool:
    return not block.text.endswith(".")
