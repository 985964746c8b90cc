"""The sources' own tables, typed, and their messages, articles, events and lone fields as tables too."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime, tzinfo
from functools import partial
from pathlib import PurePosixPath

from qualitygate.sources import columns as column_names
from qualitygate.sources.model import Document, Event, Stamp, Table
from qualitygate.sources.stamps import parse_stamps
from qualitygate.tables.view import SqlRow, SqlValue, View, local_time, unique_names
from qualitygate.text.figures import parse_number
from qualitygate.text.vocabulary import word_set
from qualitygate.verdict import Evidence

_BLANKS = word_set("- -- – — n/a na null none nan")
_EXACT_DIGITS = 15
"""A float holds no more, so a longer whole number is an id and stays text."""
_MOST_COLUMNS = 1_000
"""SQLite allows 2,000."""
_LONGEST_ABOUT = 600
# SQLite refuses these as bare names.
_RESERVED = word_set("""
    add all alter and as autoincrement between case cast check collate commit constraint create default deferrable
    delete distinct drop else escape except exists foreign from group having in index insert intersect into is isnull
    join limit not nothing notnull null on or order primary raise references returning rowid select set table then to
    transaction union unique update using values when where
""")


def sql_name(name: str, fallback: str = "column") -> str:
    """`Cost Basis ($)` as `cost_basis`."""
    joined = "_".join(column_names.field_words(name.replace("%", " pct")))[:60] or fallback
    return f"_{joined}" if joined[0].isdigit() or joined in _RESERVED or joined.startswith("sqlite_") else joined


def table_views(documents: Sequence[Document], now: datetime) -> list[View]:
    """One view for each table. Tables with the same columns, such as a file a day, make one."""
    alike: dict[tuple[str, ...], list[tuple[Document, Table]]] = defaultdict(list)
    for document in documents:
        for table in document.tables:
            alike[tuple(table.columns)].append((document, table))
    return [_table_view(parts, now.tzinfo) for parts in alike.values()]


def _table_view(parts: list[tuple[Document, Table]], zone: tzinfo | None) -> View:
    tables = [table for _, table in parts]
    first, path = tables[0], PurePosixPath(tables[0].source)
    labels = [_about(table) for table in tables]
    shared = _shared_context(tables)
    added = ["part"] if len(tables) > 1 else []
    owners = [(document, table, row) for document, table in parts for row in range(len(table.rows))]

    def read_rows() -> list[SqlRow]:
        typed = [_typed_rows(table, zone) for table in tables]
        if not added:
            return typed[0]
        names = [_part_name(table, tables, shared) for table in tables]
        return [(name, *row) for name, rows in zip(names, typed, strict=True) for row in rows]

    def evidence(row: int, column: int | None) -> list[Evidence]:
        _, table, at = owners[row]
        return [table.evidence(at)]

    is_one_file = all(table.source == first.source for table in tables)
    name = path.stem if is_one_file else path.parent.name or path.stem
    # Without its date, a file that is exported each day keeps its name, and the rules that query it.
    name = " ".join(word for word in column_names.field_words(name) if not any(map(str.isdigit, word))) or name
    about = labels[0] if not added else "; ".join([f"{len(tables)} tables like {first.source}", *shared])
    columns = unique_names([*added, *(sql_name(column) for column in first.columns[:_MOST_COLUMNS])])
    # A heading may give a unit or a scale that its name has lost.
    lost = [
        column
        for column in first.columns[:_MOST_COLUMNS]
        if not all(letter.isalnum() or letter in " _.-%" for letter in column)
    ]
    about = "; ".join([about, *(["headed " + ", ".join(lost)] if lost else [])])[:_LONGEST_ABOUT]
    return View(
        sql_name(name, "data"), columns, len(owners), read_rows, evidence, about, documents=[o[0] for o in owners]
    )


def _about(table: Table) -> str:
    return "; ".join(filter(None, [table.source, table.title, *_context(table)]))


def _context(table: Table) -> list[str]:
    return [f"{key}: {value}" for key, value in table.context.items()]


def _shared_context(tables: list[Table]) -> list[str]:
    everywhere = set.intersection(*({table.title, *_context(table)} for table in tables))
    return [fact for fact in (tables[0].title, *_context(tables[0])) if fact and fact in everywhere]


def _part_name(table: Table, tables: list[Table], shared: list[str]) -> str:
    """What tells one of several like tables from the others."""
    file = PurePosixPath(table.source).stem if tables[0].source != tables[-1].source else ""
    own = [fact for fact in (file, table.title, *_context(table)) if fact and fact not in shared]
    return "; ".join(own)[:_LONGEST_ABOUT] or table.source


def _typed_rows(table: Table, zone: tzinfo | None) -> list[SqlRow]:
    cells = zip(table.columns[:_MOST_COLUMNS], zip(*table.rows, strict=True), strict=False)
    return list(zip(*(_typed_column(name, column, table, zone) for name, column in cells), strict=True))


def _typed_column(name: str, cells: Sequence[str], table: Table, zone: tzinfo | None) -> list[SqlValue]:
    """Times where all its cells are times; else each number as a number, and other text as it is."""
    distinct = [cell for cell in dict.fromkeys(cells) if cell and cell.lower() not in _BLANKS]
    typed: dict[str, SqlValue] = {}
    is_numeric = bool(distinct) and _number(distinct[0], table) is not None
    could_be_times = distinct and (not is_numeric or column_names.is_date(name)) and parse_stamps(distinct[:1])[0]
    if could_be_times and all(stamps := parse_stamps(distinct, table.day_first)):
        typed = {cell: local_time(stamp, zone) for cell, stamp in zip(distinct, stamps, strict=True)}
    else:
        typed = {cell: cell if (number := _number(cell, table)) is None else number for cell in distinct}
    return [typed.get(cell) for cell in cells]


def _number(cell: str, table: Table) -> float | None:
    is_id = cell.isdigit() and (len(cell) > _EXACT_DIGITS or (len(cell) > 1 and cell[0] == "0"))
    if is_id or len(cell) > 4 * _EXACT_DIGITS or (cell[:4].isalpha() and cell[:4].isascii()):
        return None
    number = parse_number(cell, table.decimal_comma)
    return None if number is None else float(number)


def document_views(documents: Sequence[Document], now: datetime) -> list[View]:
    """`messages`, `articles`, `events` and `fields`, each where the sources have any."""
    when = partial(local_time, zone=now.tzinfo)

    def of_documents(name: str, kinds: tuple[str, ...], columns: str, read: Callable[[Document], SqlRow]) -> View:
        found = [document for document in documents if document.kind in kinds]
        return View(
            name,
            columns.split(),
            len(found),
            lambda: [(*read(each), when(each.published), _age_hours(each.published, now)) for each in found],
            lambda row, _: [found[row].evidence],
            items=found,
            documents=found,
        )

    views = [
        of_documents(
            "messages",
            ("message",),
            "file sender name recipients subject text sent age_hours",
            lambda each: (each.source, each.sender, each.author, each.recipients, each.title, each.text),
        ),
        of_documents(
            "articles",
            ("article", "text"),
            "file title author url text published age_hours",
            lambda each: (each.source, each.title, each.author or each.publisher, each.url, each.text),
        ),
        _events(documents, now),
        _fields(documents),
    ]
    return [view for view in views if view.size]


def _age_hours(stamp: Stamp | None, now: datetime) -> float | None:
    if not stamp:
        return None
    moment = stamp if isinstance(stamp, datetime) else datetime.combine(stamp, datetime.max.time())
    return round(max(now.timestamp() - moment.replace(tzinfo=moment.tzinfo or now.tzinfo).timestamp(), 0) / 3600, 2)


def _events(documents: Sequence[Document], now: datetime) -> View:
    when = partial(local_time, zone=now.tzinfo)
    found = [(document, event) for document in documents for event in document.events]
    found.sort(key=lambda pair: when(pair[1].start) or "")

    def record(event: Event) -> SqlRow:
        start = when(event.start) or ""
        details = "; ".join(f"{key}: {value}" for key, value in event.fields.items())
        weekday = f"{datetime.fromisoformat(start):%a}"
        return event.title, weekday, start, when(event.end), event.status or None, details or None

    def evidence(row: int, _: int | None) -> list[Evidence]:
        document, event = found[row]
        quote = ", ".join(str(value) for value in record(event) if value)
        return [Evidence(source=document.source, place=event.place or document.place, quote=quote[:400])]

    return View(
        "events",
        ["title", "weekday", "starts", "ends", "status", "details"],
        len(found),
        lambda: [record(event) for _, event in found],
        evidence,
        items=[event for _, event in found],
        documents=[document for document, _ in found],
    )


def _fields(documents: Sequence[Document]) -> View:
    """The values that stand outside any list in a data file."""
    lone = (
        (document, passage.place, passage.text.partition(": ")[0], passage.text.partition(": ")[2])
        for document in documents
        if document.kind == "data"
        for passage in document.passages
        if ": " in passage.text
    )
    beside = ((d, key, key, value) for d in documents for table in d.tables for key, value in table.context.items())
    found: list[tuple[Document, str, str, str]] = list(dict.fromkeys([*lone, *beside]))

    def record(document: Document, _: str, name: str, text: str) -> SqlRow:
        number = parse_number(text)
        return document.source, name, text if number is None else float(number)

    def evidence(row: int, _: int | None) -> list[Evidence]:
        document, place, name, text = found[row]
        return [Evidence(source=document.source, place=place, quote=f"{name}: {text}"[:400])]

    return View(
        "fields",
        ["file", "name", "value"],
        len(found),
        lambda: [record(*field) for field in found],
        evidence,
        documents=[field[0] for field in found],
    )
