"""The sources as numbered lines. Prose and small tables go whole; a large table goes in outline."""

import re
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property, partial

from qualitygate.checks.case import Case
from qualitygate.judges.tokens import estimate_tokens
from qualitygate.sources.model import Document, Event, Passage
from qualitygate.tables.view import View, local_time
from qualitygate.text.claims import Claim
from qualitygate.text.dates import DateMention, find_dates
from qualitygate.text.figures import Figure, find_figures, uses_decimal_comma
from qualitygate.text.outline import URL
from qualitygate.text.words import bare_words
from qualitygate.verdict import Evidence

PROVED, UNSEEN = "✓", "†"
_TAG = re.compile(r"<(?=\s*/?\s*(?:sources|report|task)\b)", re.I)
_LONGEST_LINE = 1_500
_LONGEST_ID = 24
_SMALL_TABLE = 30
"""In rows. A longer table of figures is calculated on, and need not be read."""
_SMALL_TEXT_TABLE, _WORDS_OF_TEXT = 200, 4
"""Chat, tickets and tasks have cells of several words, and have to be read."""
_MOST_NAMED_ROWS = 24
_DAYS_OF_REPEATS = range(-1, 3)
"""Of a repeating event in a long calendar, the occurrences this near to today are shown."""
_PASSAGES_PER_CLAIM = 6


def as_data(text: str) -> str:
    """On one line and without the request's own marks, so that it cannot pose as another part of the request."""
    return _TAG.sub("‹", " ".join(text.replace(PROVED, "✔").split())).encode(errors="replace").decode()


@dataclass(eq=False)
class SourceLine:
    number: int
    text: str
    read_evidence: Callable[[], list[Evidence]] = field(repr=False)
    written: date
    """The day by which its "tomorrow" is read."""
    head: "SourceLine | None" = None
    """The line that opens its document or table, without which it cannot be read."""
    document: Document | None = None
    item: object = None
    """The holding, document or event that it is about."""
    row: tuple[View, int] | None = None
    is_outline: bool = False
    """It opens a table of which only some rows are shown."""

    @cached_property
    def dates(self) -> list[DateMention]:
        return find_dates(self.text)

    @cached_property
    def figures(self) -> list[Figure]:
        return find_figures(self.text, not self.row and uses_decimal_comma(self.text), self.dates)

    @cached_property
    def tokens(self) -> int:
        return estimate_tokens(self.text) + 3

    @cached_property
    def evidence(self) -> list[Evidence]:
        writer = self.document.second_hand if self.document else ""
        note = f" (second-hand: written by {writer})" if writer else ""
        return [item.model_copy(update={"place": item.place + note}) for item in self.read_evidence()]


class SourceLines:
    def __init__(self, case: Case, wanted: Iterable[object] = ()) -> None:
        """`wanted` are items whose rows are shown even in a large table, beside those that the report names."""
        self._case, database = case, case.database
        self._wanted = {*wanted, *(item for claim in case.report.claims for item in case.portfolio.mentions(claim))}
        self.lines: list[SourceLine] = []
        self.heads_of_tables: list[SourceLine] = []
        self.of_item: dict[object, SourceLine] = {}
        self._of_passage: dict[Passage, list[SourceLine]] = {}
        self._seen: set[str] = set()
        self._facts_shown: set[tuple[str, str]] = set()
        for document in case.documents:
            self._add_document(document)
        for view in database.of_documents:
            self._add_view(view) if view.name == "events" else self._add_head(view, is_outline=False)
        for view in [*database.of_tables, *database.worked_out]:
            self._add_view(view)
        for document in case.earlier:
            self._add_document(document, "EARLIER RUN, backs only claims about the past: ")

    def __getitem__(self, number: int) -> SourceLine | None:
        return self.lines[number - 1] if 0 < number <= len(self.lines) else None

    @property
    def tokens(self) -> int:
        return sum(line.tokens for line in self.lines)

    def add(self, text: str, read_evidence: Callable[[], list[Evidence]], head: SourceLine | None = None) -> SourceLine:
        shown = as_data(URL.sub(_shortened, text))
        line = SourceLine(len(self.lines) + 1, shown, read_evidence, head.written if head else self._case.today, head)
        line.document, line.item = (head.document, head.item) if head else (None, None)
        self.lines.append(line)
        return line

    def chosen_for(
        self, claims: Iterable[Claim], first: Iterable[SourceLine], room: int, depth: int | None = None
    ) -> list[SourceLine]:
        """`first`, then each claim's best passages in turn, while there is room."""
        alignment = self._case.alignment
        ranked = [alignment.passages_for(claim, depth or _PASSAGES_PER_CLAIM) for claim in claims]
        passages = [found[rank] for rank in range(_PASSAGES_PER_CLAIM) for found in ranked if rank < len(found)]
        chosen: set[SourceLine] = set()
        for line in [*first, *(line for passage in passages for line in self._of_passage.get(passage, ()))]:
            new = {line, line.head or line} - chosen
            if (cost := sum(each.tokens for each in new)) <= room:
                chosen |= new
                room -= cost
        return sorted(chosen, key=lambda line: line.number)

    def _add_document(self, document: Document, note: str = "") -> None:
        tables = document.tables if note else []
        if not (document.passages or document.sender or tables) or (document.events and document.kind == "data"):
            return
        head = self.add(f"# {note}{self._opening(document)}", lambda: [document.evidence])
        head.document, head.item, head.written = document, document, self._case.day_of(document)
        self.of_item[document] = head
        for passage in document.passages:
            # A reply's copy of an earlier mail says nothing new.
            if not (passage.quoted and passage.text in self._seen):
                pieces = (
                    textwrap.wrap(passage.text, _LONGEST_LINE) if len(passage.text) > _LONGEST_LINE else [passage.text]
                )
                evidence = partial(_evidence_of, passage)
                self._of_passage[passage] = [self.add("> " * passage.quoted + text, evidence, head) for text in pieces]
            self._seen.add(passage.text)
        for table in tables:
            for row in range(min(len(table.rows), _SMALL_TABLE)):
                self.add(
                    table.sentence(row),
                    partial(_evidence_of, Passage(table.sentence(row), table.source, table.places[row])),
                    head,
                )

    def _opening(self, document: Document) -> str:
        previous = next((line.document for line in reversed(self.lines) if line.document), None)
        stamps = {"": document.published if document.kind != "data" else None}
        stamps["updated "] = document.updated if document.updated != document.published else None
        facts = [
            document.source if not previous or previous.source != document.source else "",
            " ".join(filter(None, [document.author, document.sender, document.publisher])),
            document.recipients and f"to {document.recipients}"
            if not previous or previous.recipients != document.recipients
            else "",
            *(f"{name}{_weekday(stamp, self._case)}" for name, stamp in stamps.items() if stamp),
            document.url,
            document.second_hand and f"written by {document.second_hand}",
            *(f"{key}: {value[:_LONGEST_LINE]}" for key, value in document.fields.items()),
        ]
        return "; ".join(filter(None, facts))

    def _add_head(self, view: View, *, is_outline: bool) -> SourceLine:
        size = f"{view.size} rows{', some shown' * is_outline}"
        categories = view.categories if is_outline else []
        name, *about = f"table {view.heading}".split("; ")
        # The tables of one file share the fields beside them.
        facts = [fact for fact in about if (view.about.partition(";")[0], fact) not in self._facts_shown]
        self._facts_shown.update((view.about.partition(";")[0], fact) for fact in about)
        text = "; ".join([name, *facts, size, *categories])
        head = self.add(
            text, lambda: [Evidence(source=view.name, quote=f"{view.about or view.name}: {view.size} rows")]
        )
        head.is_outline, head.document = (
            is_outline,
            view.documents[0] if view in self._case.database.of_tables and view.size else None,
        )
        self.heads_of_tables.append(head)
        return head

    def _add_view(self, view: View) -> None:
        rows = self._rows_to_show(view)
        head = self._add_head(view, is_outline=len(rows) < view.size)
        for row in rows:
            line = self.add(view.line(row, _LONGEST_LINE), partial(view.evidence, row, None), head)
            line.row, line.item = (view, row), view.items[row] if view.items else None
            line.document = view.documents[row] if view.documents else None
            self.of_item.setdefault(line.item, line)

    def _rows_to_show(self, view: View) -> list[int]:
        if view.size <= _SMALL_TABLE or view.name == "subtotals":
            return list(range(view.size))
        if view.size <= _SMALL_TEXT_TABLE and sum(len(view.line(row)) for row in range(view.size)) <= _LONGEST_LINE:
            return list(range(view.size))
        if view.name == "events":
            return self._events_to_show(view)
        is_text = any(len(str(value).split()) > _WORDS_OF_TEXT for row in view.samples for value in view.rows[row])
        if is_text and view.size <= _SMALL_TEXT_TABLE and not view.items:
            return list(range(view.size))
        if view.items:
            named = [row for row, item in enumerate(view.items) if item in self._wanted]
        else:
            named = [] if self._is_worked_out(view) else self._named_rows(view)
        return sorted({*named[:_MOST_NAMED_ROWS], *(view.samples if not named else view.samples[-1:])})

    def _is_worked_out(self, view: View) -> bool:
        """Whether its rows are shown as those of `holdings`."""
        portfolio = self._case.portfolio
        return not view.documents or (view.documents[0].source in portfolio.sources and bool(portfolio.holdings))

    def _events_to_show(self, view: View) -> list[int]:
        events = [event for event in view.items if isinstance(event, Event)]
        repeats = Counter(event.title for event in events)
        near = {(self._case.today + timedelta(days)).isoformat() for days in _DAYS_OF_REPEATS}
        upcoming = {
            event.title: row for row, event in reversed(list(enumerate(events))) if str(event.start) > max(near)
        }
        rows = [
            row
            for row, event in enumerate(events)
            if repeats[event.title] == 1
            or event.status
            or str(event.start)[:10] in near
            or upcoming.get(event.title) == row
        ]
        return sorted(sorted(rows, key=lambda row: str(events[row].start) < min(near))[:_SMALL_TEXT_TABLE])

    def _named_rows(self, view: View) -> list[int]:
        """Those with a name or an id that is theirs alone, and that the report uses."""
        words = f" {bare_words(' '.join(claim.text for claim in self._case.report.claims))} "
        tokens = set(words.split())
        counts = Counter(value for row in view.rows for value in row if isinstance(value, str))
        rare = (value for value, count in counts.items() if count == 1 and value[:1].isalpha() and len(value) < 80)
        keys = ((value, bare_words(value)) for value in rare)
        named = {value for value, key in keys if key.rpartition(" ")[2] in tokens and f" {key} " in words}
        return [row for row, record in enumerate(view.rows) if not named.isdisjoint(record)] if named else []


def _evidence_of(passage: Passage) -> list[Evidence]:
    return [passage.evidence]


def _weekday(stamp: datetime | date, case: Case) -> str:
    text = local_time(stamp, case.now.tzinfo) or ""
    return f"{date.fromisoformat(text[:10]):%a} {text}"


def _shortened(url: re.Match[str]) -> str:
    """Code checks the links, so the judge is shown only the site, and a last part that may be an id."""
    site, *path = url[0].partition("://")[2].partition("?")[0].rstrip("/").split("/")
    is_id = bool(path) and len(path[-1]) <= _LONGEST_ID and any(map(str.isdigit, path[-1]))
    return f"{site} {path[-1]}" if is_id else site
