"""When the records of a table date from."""

import re
from datetime import date, datetime, timedelta

from qualitygate.sources import columns
from qualitygate.sources.model import Document, Stamp, Table
from qualitygate.sources.stamps import (
    day_order,
    find_stamps,
    is_time_of_day,
    newest,
    parse_stamp,
    parse_stamps,
    with_clock,
)

_SAMPLE = 12
_MOST_COLUMNS = 300
_SPREADSHEET_DAY = re.compile(r"[345]\d{4}(?:[.,]\d+)?")
_CREATED = re.compile(r"\bcreated\b", re.IGNORECASE)  # of a file in its title; a `created_at` column is of a record
_AS_OF = re.compile(r"\b(?:as of|as at|as on|stand|stichtag|close of)\b", re.IGNORECASE)
_WRITES_MONTH_FIRST = re.compile(r"\b(?:[ECMP][SD]?T|[AP]M|USD|NYSE|NASDAQ|Nasdaq)\b|(?<![A-Z])\$")
_WRITES_DAY_FIRST = re.compile(
    r"[£€₹]|\b(?:GB[PXp]|EUR|CHF|AUD|NZD|INR|HKD|SGD|LSE|ASX|NSE|BST|CES?T|AE[SD]T|\w+\.(?:L|AX|NS))\b"
)
_LONGEST_NOTE = 120
"""Longer text is prose, whose "as of" may be about anything."""


def date_column(table: Table) -> int | None:
    """The column that tells each row's time: never a download time, a purchase date or a due date."""
    sample = table.rows[:_SAMPLE] + table.rows[_SAMPLE:][-_SAMPLE:]
    ranks = [_rank(table, index) for index in range(min(len(table.columns), _MOST_COLUMNS))]
    for index in sorted(filter(ranks.__getitem__, range(len(ranks))), key=lambda index: -ranks[index]):
        name = table.columns[index]
        cells = [row[index] for row in sample if any(map(str.isdigit, row[index][:30]))]
        # A volume can look like an epoch time, so bare numbers count only under a name that says "date".
        if (
            ranks[index] < 2
            and not columns.is_date(name)
            and (name or index)
            and any(cell.replace(".", "", 1).isdigit() for cell in cells)
        ):
            continue
        if cells and sum(map(bool, _stamps(cells, name, None))) * 2 > len(cells):
            return index
    return None


def _rank(table: Table, index: int) -> int:
    name = table.columns[index]
    if columns.key(name) in ("start", "starttime", "periodstart") and "close" in map(columns.key, table.columns):
        return 2  # of a price bar, not of an appointment
    rank = columns.date_rank(name)
    return 0 if rank == 1 and index > 1 and name and not columns.is_date(name) else rank


def row_stamps(table: Table, day_first: bool | None = None) -> list[Stamp | None]:
    """Each row's own time, joined to its time of day where that has a column. The file's order outranks `day_first`."""
    index = date_column(table)
    if index is None:
        return [None] * len(table.rows)
    order = day_first if table.day_first is None else table.day_first
    stamps = _stamps([row[index] for row in table.rows], table.columns[index], order)
    clocks = (
        other
        for other, name in enumerate(table.columns)
        if (columns.is_clock(name) or (not name and other == index + 1 and ":" in table.rows[0][other]))
        and columns.date_rank(name)
        and any(is_time_of_day(r[other]) for r in table.rows[:_SAMPLE])
    )
    if (clock := next(clocks, None)) is None:
        return stamps
    return [stamp and with_clock(stamp, row[clock]) for stamp, row in zip(stamps, table.rows, strict=True)]


def heading_stamp(table: Table, day_first: bool | None = None) -> Stamp | None:
    """The time that holds for the whole table: from dated column names, the fields beside it, or its title."""
    order = day_first if table.day_first is None else table.day_first
    dated = (next(find_stamps(name[:100], order), None) for name in table.columns if columns.date_rank(name))
    return (
        newest(found.stamp for found in dated if found)
        or field_stamp(table.context, order)
        or (field_stamp({row[0]: row[1] for row in table.rows[:50]}, order) if len(table.columns) == 2 else None)
        or _title_stamp(table.title, order)
    )


def field_stamp(fields: dict[str, str], day_first: bool | None = None) -> Stamp | None:
    """The time that an object's own fields give it."""
    named = sorted((name for name in fields if columns.date_rank(name) > 1), key=columns.date_rank, reverse=True)
    return next(filter(None, (parse_stamp(fields[name], day_first) for name in named)), None)


def find_day_order(table: Table) -> bool | None:
    """Whether the table puts the day first: by its dates, else by the customs that it shows."""
    index = date_column(table)
    dates = [] if index is None else [row[index] for row in table.rows]
    order = day_order(dict.fromkeys([*dates, *table.columns, *table.title.splitlines()]))
    if order is not None or table.decimal_comma:
        return order is not False
    sample = " ".join([table.title, *table.columns, *(cell[:50] for row in table.rows[:_SAMPLE] for cell in row[:50])])
    american, other = bool(_WRITES_MONTH_FIRST.search(sample)), bool(_WRITES_DAY_FIRST.search(sample))
    return other if american != other and not re.search(r"\d\.\d\d?\.\d\d", sample) else None


def date_by_tables(document: Document) -> Document:
    """Gives a data file the time of its newest record, else the time that its titles and notes give."""
    notes = [passage.text for passage in document.passages[:_SAMPLE] + document.passages[-_SAMPLE:]]
    order = next((table.day_first for table in document.tables), None)

    def read(day_first: bool | None) -> Stamp | None:
        return (
            newest(newest(set(row_stamps(table, day_first))) for table in document.tables)
            or newest(heading_stamp(table, day_first) for table in document.tables)
            or _title_stamp("\n".join(filter(_is_as_of_note, notes)), day_first if order is None else order)
        )

    if not document.is_timeless and (stamp := read(None)):
        either = stamp.day <= 12 or any(len(table.rows) > 1 for table in document.tables)
        swapped = read(True) if either and any(map(_may_swap, document.tables)) else stamp
        document.published, document.published_day_first = stamp, swapped if swapped != stamp else None
    fields = [f"{name} {value}" for table in document.tables[:1] for name, value in _fields(table)]
    document.downloaded = next(filter(None, (_download_stamp(line, order) for line in notes + fields)), None)
    return document


def _fields(table: Table) -> list[tuple[str, str]]:
    return [*table.context.items(), *zip(table.columns[:_MOST_COLUMNS], next(iter(table.rows), []), strict=False)]


def _is_as_of_note(text: str) -> bool:
    return len(text) < _LONGEST_NOTE and bool(_AS_OF.search(text)) and not columns.is_download_time(text)


def _tells_export(line: str) -> bool:
    return columns.is_download_time(line) or bool(_CREATED.search(line))


def _download_stamp(line: str, day_first: bool | None) -> Stamp | None:
    if not _tells_export(line):
        return None
    return next((found.stamp for found in find_stamps(line[:200], day_first)), None) or parse_stamp(line.split()[-1])


def _may_swap(table: Table) -> bool:
    cells = [table.title, *table.columns, *table.context.values(), *(table.rows[0] if table.rows else [])]
    return table.day_first is None and any(re.search(r"(?<![\d/-])\d\d?[-/]\d\d?[-/]\d\d", cell) for cell in cells)


def _title_stamp(title: str, day_first: bool | None) -> Stamp | None:
    stamps = []
    for line in title.splitlines():
        position = 0
        for found in find_stamps(line[:400], day_first):
            label, position = line[position : found.start], found.end
            if _AS_OF.search(label) or (columns.date_rank(" ".join(label.split()[-3:])) and not _tells_export(label)):
                stamps.append(found.stamp)
    return newest(stamps)


def _stamps(cells: list[str], name: str, day_first: bool | None) -> list[Stamp | None]:
    stamps = parse_stamps(cells, day_first)
    if any(stamps) or not {"date", "datum", "datetime", "timestamp"}.intersection(columns.field_words(name)):
        return stamps
    return [_spreadsheet_day(cell) for cell in cells]


def _spreadsheet_day(cell: str) -> Stamp | None:
    """A date that lost its cell format and shows as a count of days."""
    if not _SPREADSHEET_DAY.fullmatch(cell):
        return None
    days = float(cell.replace(",", "."))
    if days.is_integer():
        return date(1899, 12, 30) + timedelta(days)
    return datetime(1899, 12, 30) + timedelta(seconds=round(days * 86400))
