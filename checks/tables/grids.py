"""A source table as two axes of labelled lines, with a number where they cross."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from pathlib import PurePath

from qualitygate.checks.tables import vocabulary as known
from qualitygate.checks.tables.terms import Terms, is_period, moment_of, terms_of, years_of
from qualitygate.portfolio.amounts import UNKNOWN, Amount, total
from qualitygate.sources.columns import words as column_words
from qualitygate.sources.model import Document, Table
from qualitygate.sources.stamps import parse_stamp
from qualitygate.text.figures import parse_number
from qualitygate.text.words import any_of, words

_DASH = re.compile(r"[$€£\s]*[-–—]+[\s%]*|nil", re.I)
_BARE_YEAR = re.compile(r"(?:19|20)\d\d(?: ?\(\w\))?")
_FOOTNOTE = re.compile(r"(?<=[\d)%]) ?(?:\(\w\)|\*+)$")
_BEFORE_SCALE = r"(?:\bin |[$€£(_‘’'] ?|\b(?:USD|EUR|GBP) ?|^(?=[a-z]{4}))"
_SCALE_NOTE = {
    power: re.compile(rf"{_BEFORE_SCALE}(?:{any_of(names)})\b", re.I) for power, names in known.SCALE_NOTES.items()
}
_LONGEST_LABEL = 300
_SAMPLE = 60
_FEW = 8
_TOTALS = terms_of(" ".join(known.TOTALS))
_DIGITS_ONLY = re.compile(r"[\d./ :-]{6,20}")


@dataclass(eq=False)
class Line:
    """A row or a column."""

    index: int
    text: str
    terms: Terms
    context: Terms = frozenset()
    """The terms of the section that it stands in."""
    section: int = 0
    is_total: bool = False
    is_derived: bool = False
    """It holds changes or shares, and not amounts."""
    names: tuple[Terms, ...] = ()
    """The terms of each of its label cells, where it has several."""

    @cached_property
    def moment(self) -> tuple[int, int, int] | None:
        return moment_of(self.terms | self.context if self.context else self.terms)

    @property
    def year(self) -> int:
        return self.moment[0] if self.moment else 0

    @property
    def undated(self) -> Terms:
        return frozenset(term for term in self.terms | self.context if not is_period(term))


@dataclass(eq=False)
class Series:
    lines: tuple[Line, ...]
    """Oldest first."""
    _runs: dict[tuple[int, int], tuple[Line, ...]] = field(default_factory=dict)

    @cached_property
    def places(self) -> dict[object, list[int]]:
        """Where each line, moment and period stands."""
        found: dict[object, list[int]] = defaultdict(list)
        for at, line in enumerate(self.lines):
            for key in (line, line.moment, *filter(is_period, line.terms | line.context)):
                found[key].append(at)
        return dict(found)

    def spanning(self, periods: Terms, years: Terms = frozenset()) -> tuple[Line, ...]:
        """From the first line in any of the periods to the last, within the years or else the latest of each."""
        by_year = [self.places[year] for year in years if year in self.places]
        low, high = min((at[0] for at in by_year), default=0), max((at[-1] for at in by_year), default=len(self.lines))
        ends = []
        for places in (self.places.get(period, []) for period in periods):
            inside = places[bisect_left(places, low) : bisect_right(places, high)]
            last_year = self.lines[inside[-1]].year if inside else 0
            ends += (
                inside[:1] + inside[-1:] if years else [at for at in inside[-400:] if self.lines[at].year == last_year]
            )
        if not ends:
            return ()
        run = min(ends), max(ends) + 1
        return self._runs.get(run) or self._runs.setdefault(run, self.lines[slice(*run)])


@dataclass(eq=False)
class Axis:
    lines: list[Line]
    _series: dict[Terms, "Series"] = field(default_factory=dict)
    _groups: dict[Terms, tuple[Line, ...]] = field(default_factory=dict)

    def having(self, terms: Terms) -> tuple[Line, ...]:
        """The lines of amounts, totals aside, that have all the terms."""
        if terms not in self._groups:
            rarest = min((self.with_term[term] for term in sorted(terms)), key=len, default=self.lines)
            plain = (line for line in rarest if not (line.is_total or line.is_derived))
            self._groups[terms] = tuple(line for line in plain if terms <= line.terms | line.context)
        return self._groups[terms]

    def series(self, line: Line) -> "Series":
        """The lines that differ from one only in period."""
        if (kind := line.undated) not in self._series:
            rarest = min((self.with_term.get(term, []) for term in sorted(kind)), key=len, default=self.lines)
            found = [other for other in rarest if other.moment and not other.is_derived and other.undated == kind]
            if len(found) < 2 and len(self.lines) <= _FEW:
                found = [other for other in self.lines if other.moment and not other.is_derived]
            self._series[kind] = Series(tuple(sorted(found, key=lambda other: other.moment or ())))
        return self._series[kind]

    @cached_property
    def with_term(self) -> dict[str, list[Line]]:
        found = defaultdict(list)
        for line in self.lines:
            for term in line.terms | line.context:
                found[term].append(line)
        return dict(found)

    @cached_property
    def shared(self) -> Terms:
        """The terms that nearly every line has, which a claim need not repeat."""
        size = len(self.lines)
        return frozenset(term for term, lines in self.with_term.items() if len(lines) == size > 1)

    @cached_property
    def is_dated(self) -> bool:
        return sum(line.moment is not None for line in self.lines[:_SAMPLE]) > 1

    @cached_property
    def size(self) -> int:
        """Totals aside."""
        return sum(not line.is_total for line in self.lines)

    @cached_property
    def has_repeats(self) -> bool:
        return self.size != len({line.text for line in self.lines if not line.is_total})

    @cached_property
    def marked(self) -> Counter[Terms]:
        """How many lines have each label cell."""
        return Counter(name for line in self.lines if not line.is_total for name in set(line.names))

    @cached_property
    def totals(self) -> list[Line]:
        return [line for line in self.lines if line.is_total][-8:]


@dataclass(eq=False)
class Grid:
    document: Document
    rows: Axis
    columns: Axis
    title: Terms = frozenset()
    """What the whole table is about."""
    scales: set[Decimal] = field(default_factory=set)
    """The multiples that its headers say its numbers are in."""
    table: Table | None = None
    """None for a series given in prose."""
    amounts: dict[tuple[int, int], Amount] = field(default_factory=dict)
    in_percent: bool = False
    row_noun: Terms = frozenset()
    """What each row is, by the first column's heading."""
    file_name: Terms = frozenset()
    """It may say what the numbers or the rows are, as in `sales.csv`."""
    _sums: dict[object, tuple[object, object, Amount]] = field(default_factory=dict)

    def amount(self, row: Line, column: Line) -> Amount:
        place = row.index, column.index
        if self.table and place not in self.amounts:
            number = read_cell(self.table.rows[row.index][column.index], self.table.decimal_comma)
            self.amounts[place] = UNKNOWN if number is None else Amount(number, (self.table, *place))
        return self.amounts.get(place, UNKNOWN)

    def sum(self, rows: tuple[Line, ...], columns: tuple[Line, ...]) -> Amount:
        """Of the cells that hold a number. A long column is added once, however many claims ask."""
        key = id(rows), id(columns) if len(columns) > _FEW else columns
        if len(rows) <= _SAMPLE or key not in self._sums:
            cells = (self.amount(row, column) for row in rows for column in columns)
            self._sums[key] = rows, columns, total(cell for cell in cells if cell)
        return self._sums[key][2]

    def is_percent(self, row: Line, column: Line) -> bool:
        return "%" in self.table.rows[row.index][column.index] if self.table else self.in_percent


def read_cell(cell: str, decimal_comma: bool) -> Decimal | None:
    """A dash is zero in accounts."""
    if not cell or len(cell) > 40:
        return None
    if (number := parse_number(cell, decimal_comma)) is not None:
        return number
    return Decimal(0) if _DASH.fullmatch(cell) else parse_number(_FOOTNOTE.sub("", cell), decimal_comma)


def read_grid(document: Document, table: Table) -> Grid | None:
    """None for a table without numbers."""
    sample = table.rows[:: len(table.rows) // _SAMPLE + 1]
    measures = [at for at in range(len(table.columns)) if _holds_amounts(table, at, sample)]
    if not measures:
        return None
    labels = [at for at in range(len(table.columns)) if at not in measures and _holds_labels(at, sample)]
    columns = [_line(at, table.columns[at]) for at in measures]
    for column in columns:
        marks = {*column_words(column.text), *("%" if "%" in column.text else "")}
        column.is_derived = not known.DERIVED_COLUMNS.isdisjoint(marks) and len(years_of(column.terms)) != 1
    rows = _read_rows(table, labels, columns)
    corner = " ".join(table.columns[at] for at in labels)
    notes = [table.title, *table.columns, *(cell for row in table.rows[:3] for cell in row if not cell[:1].isdigit())]
    scales = {Decimal(10) ** p for p, note in _SCALE_NOTE.items() if any(note.search(text[:200]) for text in notes)}
    title, noun = terms_of(f"{table.title[-200:]} {corner[:300]}"), terms_of(table.columns[0][:60])
    grid = Grid(document, Axis(rows), Axis(columns), title, scales, table)
    grid.row_noun = noun if 0 in labels else frozenset()
    if document.kind == "data" and len(document.tables) == 1:
        grid.file_name = terms_of(" ".join(filter(str.isalpha, words(PurePath(table.source).stem))))
    return grid


def _holds_amounts(table: Table, column: int, sample: list[list[str]]) -> bool:
    cells = [row[column] for row in sample if row[column]]
    numbers = [c for c in cells if read_cell(c, table.decimal_comma) is not None and not _BARE_YEAR.fullmatch(c)]
    name = column_words(table.columns[column])
    is_label = bool(name) and (name[-1] in ("id", "code", "zip") or set(name) <= known.NOT_MEASURES)
    is_first_of_many = column == 0 and len(numbers) < len(cells)
    return bool(numbers) and len(numbers) * 3 >= len(cells) and not (is_label or is_first_of_many)


def _holds_labels(column: int, sample: list[list[str]]) -> bool:
    lengths = [len(row[column]) for row in sample]
    return column == 0 or sum(lengths) <= 120 * len(lengths)


def _line(index: int, text: str) -> Line:
    text = text[:_LONGEST_LABEL]
    line = Line(index, text, terms_of(text))
    line.is_total = not known.TOTALS.isdisjoint(words(text[:40]))
    return line


def _read_rows(table: Table, labels: list[int], columns: list[Line]) -> list[Line]:
    """Rows without numbers are sections; one with only years or words across it heads the rows below anew."""
    rows: list[Line] = []
    section, period, count = frozenset[str](), frozenset[str](), 0
    first = table.rows[0]
    dated = {at for at in labels if _DIGITS_ONLY.fullmatch(first[at]) and parse_stamp(first[at])}
    for index, cells in enumerate(table.rows):
        texts = [_iso(table, cells[at]) if at in dated else cells[at][:_LONGEST_LABEL] for at in labels if cells[at]]
        names = tuple(map(terms_of, texts))
        terms = frozenset[str]().union(*names) if len(names) != 1 else names[0]
        filled = [cells[column.index] for column in columns if cells[column.index]]
        if _has_amounts(filled, table.decimal_comma, bool(texts)):
            is_total = not texts or not _TOTALS.isdisjoint(terms_of(texts[0][:40]))
            rows.append(
                Line(index, " ".join(texts), terms if texts else terms_of("total"), section | period, count, is_total)
            )
            rows[-1].names = names if len(names) > 1 else ()
            continue
        across = terms_of(" ".join(filled)[:_LONGEST_LABEL])
        count += bool(rows)
        if not rows and len(filled) > 1:
            for column in columns:
                column.terms |= terms_of(cells[column.index][:_LONGEST_LABEL])
        elif len(years_of(across)) == 1:
            period = frozenset(filter(is_period, across))
            _move_period_to_rows(columns, rows, period)
        if texts and terms and all(map(is_period, terms)):
            period, section = terms, frozenset()
            _move_period_to_rows(columns, rows, period, table.columns[0])
        elif texts:
            section = terms
    return rows


def _has_amounts(cells: list[str], decimal_comma: bool, has_label: bool) -> bool:
    """Years across a row are a header, though a lone 2019 beside a label is an amount."""
    amounts = (cell for cell in cells if cell.isdigit() or read_cell(cell, decimal_comma) is not None)
    return any(not _BARE_YEAR.fullmatch(cell) or (has_label and len(cells) == 1) for cell in amounts)


def _move_period_to_rows(columns: list[Line], rows: list[Line], period: Terms, corner: str = "") -> None:
    """Where blocks of rows stand for periods, the header's one period belongs to the first block alone."""
    stated = frozenset(
        term for text in (corner, *(c.text for c in columns)) for term in terms_of(text) if is_period(term)
    )
    if len(years_of(stated)) == 1 and stated != period and rows and not any(map(is_period, rows[0].context)):
        for column in columns:
            column.terms -= stated
        for row in rows:
            row.context |= stated


def _iso(table: Table, cell: str) -> str:
    stamp = parse_stamp(cell, table.day_first)
    return stamp.isoformat()[:10] if stamp else cell
