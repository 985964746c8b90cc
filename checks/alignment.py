"""Which source each part of the report is about."""

import heapq
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain
from urllib.parse import unquote

from qualitygate.sources.model import Document, Event, Passage, Table
from qualitygate.text.claims import Block, Claim, Report
from qualitygate.text.vocabulary import MONTHS, OWN_RATINGS, RELATIVE_DAYS, WEEKDAYS
from qualitygate.text.words import WORD, stems, words

_CALENDAR = frozenset(stems(" ".join([*MONTHS, *WEEKDAYS, *RELATIVE_DAYS, "p 0 1 2 3 week new no not alert"])))
_LONG_TABLE = 300
_MOST_ROWS = 20_000
"""In all tables. Past this, as in a trace with many pages of results, only the rows that the report names are added."""
_LONGEST_EVENT = 400
_COMMON = 400
"""A word in more passages or documents than this cannot single one out, and is not looked up."""
_TRACKING = re.compile(r"[?&](?:utm_\w+|fbclid|gclid|ref)=[^&]*")

Ranking = list[tuple[Document, float]]


def link_key(url: str) -> str:
    """The same for two spellings of one address."""
    bare = re.sub(r"^https?://(?:www\.)?", "", unquote(url.strip()).lower().replace("&amp;", "&")).partition("#")[0]
    return _TRACKING.sub("", bare).rstrip("/")


class Alignment:
    def __init__(self, report: Report, documents: list[Document]) -> None:
        self._report, self._documents = report, documents
        self._owners: dict[Passage, Document] = {}
        self._stems: dict[Passage | Document, frozenset[str]] = {}
        self._passages: dict[Document, list[Passage]] = {}
        self._positions: dict[Passage, int] = {}
        self._rows: dict[Passage, tuple[Table, int]] = {}
        self._passages_with: dict[str, list[Passage]] = defaultdict(list)
        self._documents_with: dict[str, list[Document]] = defaultdict(list)
        self._by_link = {link_key(document.url): document for document in documents if document.url}
        self._rankings: dict[Block | Claim, Ranking] = {}
        self._subjects: dict[Block, Document | None] = {}
        self._covers: dict[Claim, list[Passage]] = {}
        self._topics: dict[Claim, list[Document]] = {}
        wanted = frozenset().union(*(claim.stems for claim in report.claims))
        # No word spans a space, and a large source repeats its words, so each is stemmed once.
        self._wanted_in = cache(lambda token: tuple(wanted.intersection(stems(token))))
        for document in documents:
            self._index(document, wanted)

    def documents_for(self, claim: Claim) -> list[Document]:
        """What the claim is about, best first, judged with its block and heading. Empty where nothing fits."""
        if claim not in self._topics:
            own = self._rank(claim)
            around = [found for block in self._context(claim.block) if (found := self.document_of(block))][:1]
            clear = [found] if (found := self._clear(own, len(claim.stems))) else []
            if clear and around and not self._outweighs(claim, clear[0], around[0]):
                clear = []
            close = [document for document, score in own[:3] if score >= max(2.0, own[0][1] * 0.6)]
            only = self._documents if len(self._documents) == 1 else []
            self._topics[claim] = list(dict.fromkeys([*clear, *around, *close, *only]))
        return self._topics[claim]

    def document_of(self, block: Block) -> Document | None:
        """The one document that a block is clearly about, if there is one."""
        if block not in self._subjects:
            self._subjects[block] = self._clear(self._rank(block), len(self._block_stems(block)))
        return self._subjects[block]

    def blocks_about(self, document: Document) -> list[Block]:
        """The blocks that rely on a document, or on another copy of it. Empty where the report leaves it out."""
        return self._uses.get(_identity(document), [])

    def passages_for(self, claim: Claim, limit: int = 4) -> list[Passage]:
        """The passages that together best cover the claim, best first. Table rows come as sentences."""
        if claim not in self._covers:
            self._covers[claim] = self._cover(claim)
        return self._covers[claim][:limit]

    def owner(self, passage: Passage) -> Document:
        return self._owners[passage]

    def neighbours(self, passage: Passage) -> list[Passage]:
        """The sentences just before and after it. A table's row has none."""
        passages = self._owners[passage].passages
        at = self._positions.get(passage, len(passages))
        return passages[max(0, at - 1) : at + 2] if at < len(passages) else []

    def is_record(self, passage: Passage) -> bool:
        """Whether it is a table's row or an event, and no sentence."""
        owner = self._owners[passage]
        return passage in self._rows or (bool(owner.events) and self._positions[passage] >= len(owner.passages))

    def row_of(self, passage: Passage) -> tuple[Table, int] | None:
        return self._rows.get(passage)

    def stems_of(self, unit: Passage | Document) -> frozenset[str]:
        if unit not in self._stems:
            passages = [unit] if isinstance(unit, Passage) else self._passages[unit]
            self._stems[unit] = frozenset(stem for passage in passages for stem in stems(passage.text))
        return self._stems[unit]

    def passages_with(self, stem: str) -> list[Passage]:
        """For a stem that the report uses."""
        return self._passages_with.get(stem, [])

    def weight(self, stem: str) -> float:
        """From 1 for a word in a single passage, down towards 0."""
        return 1 / (1 + math.log(len(self._passages_with.get(stem, ())) or 1))

    def _index(self, document: Document, wanted: frozenset[str]) -> None:
        passages = list(document.passages)
        who = " ".join(filter(None, [document.author, document.sender and f"<{document.sender}>", document.publisher]))
        if who:
            passages.append(Passage(f"From: {who}", document.source, document.place))
        for event in document.events[:_LONG_TABLE]:
            passages.append(Passage(_as_it_stands(event), document.source, event.place or document.place))
        for table in document.tables:
            for row in (_rows_of_interest if len(self._rows) < _MOST_ROWS else _rows_named)(table, wanted):
                passages.append(Passage(table.sentence(row), table.source, table.places[row]))
                self._rows[passages[-1]] = table, row
        held: set[str] = set()
        for at, passage in enumerate(passages):
            self._positions[passage], self._owners[passage] = at, document
            found = set(chain.from_iterable(filter(None, map(self._wanted_in, passage.text.split()))))
            for stem in found:
                self._passages_with[stem].append(passage)
            held |= found
        self._passages[document] = passages
        for stem in held - _CALENDAR:
            self._documents_with[stem].append(document)

    @staticmethod
    def _context(block: Block) -> Iterator[Block]:
        """The block, then what holds it."""
        holder: Block | None = block
        while holder and (holder is block or holder.parent or holder.group):
            yield holder
            holder = holder.parent
        yield from block.headings[-1:]

    @staticmethod
    def _block_stems(block: Block) -> frozenset[str]:
        claims = [
            claim for claim in block.claims if claim.label.lower() not in OWN_RATINGS and "://" not in claim.text[:9]
        ]
        return frozenset().union(*(claim.stems for claim in claims))

    def _rank(self, unit: Block | Claim) -> Ranking:
        if unit not in self._rankings:
            found = unit.stems if isinstance(unit, Claim) else self._block_stems(unit)
            links = [url for url, _ in unit.links] if isinstance(unit, Block) else []
            self._rankings[unit] = self._scores(found, _distinctive(unit.text), links)
        return self._rankings[unit]

    def _scores(self, found: frozenset[str], marked: frozenset[str], links: list[str]) -> Ranking:
        scores: dict[Document, float] = defaultdict(float)
        for stem in sorted(found):
            holders = self._documents_with.get(stem, [])
            for document in holders if len(holders) <= _COMMON else ():
                scores[document] += (2 if stem in marked else 1) / len(holders) ** 0.6
        for url in links:
            if linked := self._by_link.get(link_key(url)):
                scores[linked] += 4
        return heapq.nlargest(6, scores.items(), key=lambda entry: entry[1])

    def _clear(self, ranking: Ranking, size: int) -> Document | None:
        if not ranking or ranking[0][1] < max(1.9, min(size * 0.2, 5)):
            return None
        best, score = ranking[0]
        rival = next((other for document, other in ranking[1:] if not _same_matter(best, document)), 0)
        return best if score >= rival * 1.3 else None

    def _outweighs(self, claim: Claim, own: Document, around: Document) -> bool:
        """Whether a sentence has enough that only `own` holds to be about it, and not its block's document."""
        only = (claim.stems & self.stems_of(own)) - self.stems_of(around) - _CALENDAR
        return own is around or len(only) + len(only & _distinctive(claim.text)) >= 4

    @cached_property
    def _uses(self) -> dict[object, list[Block]]:
        uses: dict[object, list[Block]] = defaultdict(list)
        for block in self._report.blocks:
            main = self.document_of(block)
            used = [main] if main else []
            used += [linked for url, _ in block.links if (linked := self._by_link.get(link_key(url)))]
            for claim in block.claims:
                ranking = self._rank(claim)
                own = self._clear(ranking, len(claim.stems))
                if own and (self._outweighs(claim, own, main) if main else ranking[0][1] >= 2.9):
                    used.append(own)
                # One sentence can round up several items.
                for other, _ in ranking[1:]:
                    only = (claim.stems & self.stems_of(other)) - _CALENDAR
                    for document in [*dict.fromkeys(used), ranking[0][0]]:
                        only -= self.stems_of(document)
                    if len(only) >= 2 and len(only) + len(only & _distinctive(claim.text)) >= 4:
                        used += [ranking[0][0], other]
            for identity in dict.fromkeys(map(_identity, used)):
                uses[identity].append(block)
        return uses

    def _cover(self, claim: Claim, most: int = 8) -> list[Passage]:
        topics = self.documents_for(claim)
        weights = {stem: self.weight(stem) for stem in claim.stems | frozenset(stems(claim.label))}
        scores: dict[Passage, float] = defaultdict(float)
        for stem in sorted(claim.stems):
            if len(holders := self.passages_with(stem)) <= _COMMON:
                for passage in holders:
                    scores[passage] += weights[stem]
        for document in topics:
            scores |= {passage: scores[passage] + 1 for passage in self._passages[document][:60]}
        candidates = heapq.nlargest(24, scores, key=scores.__getitem__)
        shared = {passage: sorted(self.stems_of(passage) & weights.keys()) for passage in candidates}
        favour = {document: 1.0 if at else 1.15 for at, document in enumerate(topics)}
        chosen: list[Passage] = []
        while candidates and len(chosen) < most:
            gains = [
                (sum(weights[stem] for stem in shared[passage]) + 0.01) * favour.get(self._owners[passage], 0.45)
                - 0.15 * passage.quoted
                for passage in candidates
            ]
            chosen.append(candidates.pop(gains.index(max(gains))))
            for stem in shared[chosen[-1]]:
                weights[stem] *= 0.25
        return chosen


def _as_it_stands(event: Event) -> str:
    """Without a time at which it does not take place."""
    if event.status == "cancelled":
        return f"{event.title} is cancelled on {event.start:%A %d %B %Y}"
    return "; ".join([replace(event, status="").sentence, *event.fields.values()])[:_LONGEST_EVENT]


def _distinctive(text: str) -> frozenset[str]:
    """Names and longer numbers: the words that tell one item from another."""
    marked = [word for word in WORD.findall(text) if word[0].isupper() or (word[0].isdigit() and len(word) > 2)]
    return frozenset(stems(" ".join(marked)))


def _identity(document: Document) -> object:
    if document.kind != "article":
        return document
    return link_key(document.url) or document


def _same_matter(one: Document, other: Document) -> bool:
    """Two copies of an article, or two mails of one sender in one thread."""
    if one.kind == other.kind == "message":
        return one.sender == other.sender and (one.title.endswith(other.title) or other.title.endswith(one.title))
    return _identity(one) == _identity(other) or (bool(one.title) and one.title == other.title)


def _rows_of_interest(table: Table, wanted: frozenset[str]) -> Iterable[int]:
    """All the rows of a short table; of a long one, its ends and the rows with a rare name that the report uses."""
    if (size := len(table.rows)) <= _LONG_TABLE:
        return range(size)
    return sorted({*range(20), *_rows_named(table, wanted), *range(size - 20, size)})


def _rows_named(table: Table, wanted: frozenset[str]) -> Iterable[int]:
    counts = Counter(cell for row in table.rows for cell in row if cell[:1].isalpha())
    named = {
        cell for cell, count in counts.items() if count <= 20 and len(words(cell)) < 200 and _is_named(cell, wanted)
    }
    return [at for at, row in enumerate(table.rows) if not named.isdisjoint(row)][:5000] if named else []


def _is_named(cell: str, wanted: frozenset[str]) -> bool:
    found = stems(cell)
    return bool(found) and sum(stem in wanted for stem in found) >= min(4, len(found))
