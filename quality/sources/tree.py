"""Finds the tables, articles, mails and lone facts in structured data."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from itertools import islice
from typing import TypeGuard

from qualitygate.errors import GateError
from qualitygate.limits import MAX_LONE_VALUES
from qualitygate.sources import columns
from qualitygate.sources.bodies import add_bodies, named_values
from qualitygate.sources.calendar_exports import is_event
from qualitygate.sources.dating import date_by_tables, field_stamp, find_day_order
from qualitygate.sources.entries import entry_kind
from qualitygate.sources.fields import ARTICLE, FieldLookup, Tree, is_plumbing
from qualitygate.sources.file import File
from qualitygate.sources.grid import Row, build_table, check_size, has_decimal_comma, is_number
from qualitygate.sources.model import Document, Passage, Stamp, Table
from qualitygate.sources.records import add_event, are_documents, is_document, is_named_document, record_document
from qualitygate.sources.stamps import parse_stamp
from qualitygate.sources.tidying import tidy, tidy_cells
from qualitygate.sources.units import with_units

_Scalars = dict[str, str]

_TICKER = re.compile(
    r"\^?[A-Z0-9]{0,5}[A-Z][A-Z0-9]{0,5}(?:[-./=:][A-Z0-9]{1,6})?|\d{4,6}\.[A-Z]{1,2}|[A-Z]{2,6}:[A-Z0-9&.-]{1,20}"
)
_HEADER_KEYS = columns.names("columns columnnames header headers fields cols")
_ACCOUNT_KEYS = columns.names("cash currency account")
_PRICE_KEYS = columns.names("price close lastprice regularmarketprice")
_MOST_HOLDINGS = 5000
_PUBLICATION_KEYS = columns.names("published publishedat datepublished publisheddate publicationdate")
_EPOCH_KEYS = columns.names("ts thread_ts start end")
_SAMPLE = 8
_LISTED = 8
_ENVELOPE_FIELDS = 4
_DETAILED_FIELDS = 10
_LONG_TEXT = 160
_MOST_CONTEXT = 80
_MOST_BLANKS = 200
_MOST_TAGS = 12
"""A longer list is data of its own."""


def tree_documents(file: File, tree: Tree, places: Sequence[str] = ()) -> list[Document]:
    """`places` names the items of a top-level list that is not written as one."""
    walk = _Walk(file)
    tree = with_units(tree) if re.search(r"units\W{0,2}:\s", file.text) or 'units":{' in file.text else tree
    if places and isinstance(tree, list):
        walk.sequence(tree, "", {}, places)
    else:
        walk.node(tree, "", {})
    data = walk.data
    if walk.documents and not walk.has_data():
        walk.keep_envelope()
        return walk.documents
    date_by_tables(data)
    data.published = None if data.is_timeless else data.published or field_stamp(walk.facts)
    return [*walk.documents, data]


class _Walk:
    def __init__(self, file: File) -> None:
        self.file = file
        self.documents: list[Document] = []
        self.data = Document("data", file.source)
        self.facts: _Scalars = {}
        self.listed: set[Table] = set()
        self.is_unfamiliar = False

    def has_data(self) -> bool:
        """Whether what stands beside the mails and articles is more than their envelope."""
        tables = self.data.tables
        fields = [*self.facts, *(name for table in tables for name in table.columns)]
        return (
            self.data.is_timeless
            or any(len(table.rows) > 1 or table in self.listed for table in tables)
            or any(columns.key(name.rpartition(".")[2]) in _PRICE_KEYS for name in fields)
            or (self.is_unfamiliar and len(fields) > _ENVELOPE_FIELDS)
        )

    def keep_envelope(self) -> None:
        """What the file says around its items, such as the query or whose minutes they are, goes with the first."""
        cells = {
            _join(table.title, name): cell
            for table in self.data.tables
            for row in table.rows
            for name, cell in zip(table.columns, row, strict=True)
        }
        told = {name: text for name, text in (self.facts | cells).items() if text and not name.startswith("@")}
        self.documents[0].fields |= {f"(file) {tidy(name)}": tidy(text) for name, text in told.items()}
        self.documents[0].passages += [p for p in self.data.passages if p.place not in self.facts]

    def event(self, fields: dict[str, Tree], place: str, context: _Scalars) -> None:
        add_event(self.data, fields, place, None, context.get("timeZone") or context.get("timezone", ""))
        self.data.is_timeless = True

    def entries(
        self, objects: dict[str, dict[str, Tree]], path: str, context: _Scalars, keys: Sequence[_Scalars]
    ) -> None:
        """Tasks, tickets or chat. Each is one row, with all its text and whatever lists it holds."""
        rows = [_folded(item) for item in objects.values()]
        rows = [key | row for key, row in zip(keys, rows, strict=True)] if keys else rows
        self.listed.add(self.table(dict(zip(objects, rows, strict=True)), path, context, keeps_prose=True))

    def document(self, fields: dict[str, Tree], place: str, asked: Stamp | None = None) -> None:
        self.documents.append(record_document(self.file, fields, place, asked=asked))
        self.is_unfamiliar = self.is_unfamiliar or (
            self.documents[-1].kind == "article" and not is_named_document(fields)
        )

    def node(self, node: Tree, path: str, context: _Scalars) -> None:
        if isinstance(node, dict):
            self.mapping(node, path, context)
        elif isinstance(node, list):
            self.sequence(node, path, context)
        else:
            self.fact(path, node)

    def fact(self, path: str, text: str, place: str = "") -> None:
        if len(text) > _LONG_TEXT or "\n" in text.strip():
            part = Document("data", self.file.source, links=self.data.links, tables=self.data.tables)
            add_bodies(part, [(place or path, text)])
            self.data.passages += part.passages
        elif text:
            if len(self.data.passages) >= MAX_LONE_VALUES:
                raise GateError(f"it is over the limit of {MAX_LONE_VALUES:,} values outside tables")
            self.facts[path] = text
            label = re.sub(r"\[\d+\]", "", path).replace(".", " ").strip()
            self.data.passages.append(
                Passage(tidy(f"{label}: {text}" if label else text), self.file.source, place or path)
            )
            if text.startswith(("http://", "https://")):
                self.data.links.append(text)
        elif path and len(self.data.blanks) < _MOST_BLANKS:
            self.data.blanks.append(path)

    def sequence(self, items: list[Tree], path: str, context: _Scalars, places: Sequence[str] = ()) -> None:
        if _are_texts(items) and all(len(item) <= _LONG_TEXT // _LISTED - 2 for item in items):
            for start in range(0, len(items), _LISTED):
                self.fact(path, ", ".join(filter(None, items[start : start + _LISTED])))
        elif _is_grid(items):
            self.grid(items, path, context)
        else:
            places = places or [f"{path}[{index}]" for index in range(len(items))]
            objects = {place: item for place, item in zip(places, items, strict=True) if isinstance(item, dict)}
            self.objects(objects, path, context)
            for place, item in zip(places, items, strict=True):
                if not isinstance(item, dict):
                    self.node(item, place, context)

    def objects(
        self, objects: dict[str, dict[str, Tree]], path: str, context: _Scalars, keys: Sequence[_Scalars] = ()
    ) -> None:
        """Like objects, by place. Each is a document, or a row with whatever lists it holds."""
        sample = list(islice(objects.values(), _SAMPLE))
        if sum(is_event(FieldLookup(item)) for item in sample) * 2 > len(sample):
            for place, item in objects.items():
                self.event(item, place, context)
            return
        entry_kinds = list(map(entry_kind, sample)) if len(context) <= _DETAILED_FIELDS else []
        for kind in ("task", "chat"):
            if entry_kinds.count(kind) * 2 > len(sample):
                self.data.is_timeless |= kind == "task"
                self.data.is_chat |= kind == "chat"
                self.entries(objects, path, context, keys)
                return
        alike: dict[tuple[str, ...], list[dict[str, Tree]]] = {}
        for item in objects.values():
            alike.setdefault(tuple(item), []).append(item)
        # Remarks within a detailed record, such as a product's reviews, are part of that record.
        is_within = len(context) > _DETAILED_FIELDS
        kinds = {
            names: is_named_document(items[0]) if is_within else are_documents(items) for names, items in alike.items()
        }
        rows: dict[str, _Scalars] = {}
        times = (
            text for name, text in context.items() if columns.is_download_time(name) or name.endswith("created_at")
        )
        asked = next(filter(None, map(parse_stamp, times)), None)
        # The minutes of a meeting or an issue of a newsletter are published with all their items.
        issued = FieldLookup(dict(context)).stamp(_PUBLICATION_KEYS) if any(kinds.values()) else None
        are_cells = cache(lambda: len(objects) > 1 and all(map(_has_only_details, objects.values())))
        for index, (place, item) in enumerate(objects.items()):
            if kinds[tuple(item)]:
                self.document(item, place, asked)
                self.documents[-1].published = self.documents[-1].published or issued
                continue
            key = keys[index] if keys else {}
            scalars, nested = _flatten(item)
            if nested and are_cells():
                scalars, nested = scalars | _folded(nested), {}
            if nested and (len(objects) == 1 or _parallel(nested)):
                self.mapping(item, place, context | key)
                continue
            if scalars and not (nested and all(map(is_plumbing, scalars))):
                rows[place] = {"key" if scalars.get(n, v) != v else n: v for n, v in key.items()} | scalars
            for name, value in nested.items():
                self.node(value, _join(place, name), _widen(context | key, scalars))
        if rows:
            self.listed.add(self.table(rows, path, context))

    def mapping(self, node: dict[str, Tree], path: str, context: _Scalars) -> None:
        check_size(len(node), 0)
        if is_document(node):
            self.document(node, path)
        elif is_event(FieldLookup(node)):
            self.event(node, path, context)
        elif tickers := _tickers_beside_cash(node):
            beside = {name: value for name, value in node.items() if name not in tickers}
            self.children(beside, path, context)
            self.mapping(tickers, path, _widen(context, _flatten(beside)[0]))
        elif not self.keyed(node, path, context):
            scalars, nested = _flatten(node)
            inner = _widen(context, scalars)
            if arrays := _parallel(nested):
                self.columnar(arrays, path, inner)
                rest: dict[str, Tree] = {name: value for name, value in nested.items() if name not in arrays}
                for name, value in (scalars | rest).items():
                    self.node(value, _join(path, name), inner)
            elif not nested and len(scalars) > 1 and any(map(is_number, scalars.values())) and len(node) > 1:
                self.table({path: scalars}, path, context)
            else:
                self.children(node, path, inner)

    def children(self, node: dict[str, Tree], path: str, context: _Scalars) -> None:
        header = next((_header(value) for name, value in node.items() if columns.key(name) in _HEADER_KEYS), [])
        index = node.get("index")
        for name, value in node.items():
            if header and isinstance(value, list) and _is_grid(value) and len(value[0]) == len(header):
                if isinstance(index, list) and _are_texts(index) and len(index) == len(value):
                    self.grid(
                        [["", *header], *([key, *row] for key, row in zip(index, value, strict=True))],
                        _join(path, name),
                        context,
                        1,
                    )
                else:
                    self.grid([header, *value], _join(path, name), context, 1)
            elif not (header and (name == "index" or columns.key(name) in _HEADER_KEYS)):
                self.node(value, _join(path, name), context | {"symbol": name} if _TICKER.fullmatch(name) else context)

    def keyed(self, node: dict[str, Tree], path: str, context: _Scalars) -> bool:
        """Reads an object whose keys are data (dates, tickers, names of like objects), if this is one."""
        key = _key_column(list(node))
        values = list(node.values())
        if _are_texts(values):
            if key == "name" or (key == "symbol" and not (len(node) > 1 and all(map(is_number, filter(None, values))))):
                return False
            column = path.rpartition(".")[2] or "value"
            self.table({_join(path, n): {key: n, column: v} for n, v in zip(node, values, strict=True)}, path, context)
            return True
        objects = {name: value for name, value in node.items() if isinstance(value, dict)}
        if len(objects) < len(node) - values.count("") or (key == "name" and not _are_alike(list(objects.values()))):
            return False
        if key != "date" and all(
            _key_column(list(inner)) == "date" and _are_texts(list(inner.values())) for inner in objects.values()
        ):
            by_date: dict[str, _Scalars] = {}
            for name, series in objects.items():
                for day, value in series.items():
                    by_date.setdefault(_join(path, day), {"date": day})[name] = str(value)
            self.table(by_date, path, context)
        else:
            self.objects(
                {_join(path, name): inner for name, inner in objects.items()},
                path,
                context,
                [{key: name} for name in objects],
            )
        return True

    def columnar(self, arrays: dict[str, list[str]], path: str, context: _Scalars) -> None:
        rows = [list(cells) for cells in zip(*arrays.values(), strict=True)]
        self.add(Table(self.file.source, list(arrays), rows, [f"{path}[{i}]" for i in range(len(rows))], path, context))

    def grid(self, cells: Sequence[list[str]], path: str, context: _Scalars, added_rows: int = 0) -> None:
        if not added_rows and parse_stamp(cells[0][0]):
            cells, added_rows = [_series_header(cells, path), *cells], 1
        rows = [Row(f"{path}[{index - added_rows}]", row) for index, row in enumerate(cells)]
        table = build_table(self.file.source, rows, path, header_rows=added_rows or None)
        table.context = context
        self.data.tables.append(tidy_cells(table))

    def table(self, rows: dict[str, _Scalars], path: str, context: _Scalars, *, keeps_prose: bool = False) -> Table:
        names = list(dict.fromkeys(name for fields in rows.values() for name in fields))
        check_size(len(rows), len(rows) * len(names))
        named_cells = () if keeps_prose else (cell for fields in rows.values() for cell in fields.items())
        prose = {name for name, text in named_cells if len(text) > _LONG_TEXT and " " in text}
        for place, fields in rows.items() if prose else ():
            for name in filter(prose.__contains__, fields):
                self.fact(name, fields[name], _join(place, name))
        names = [name for name in names if name not in prose]
        cells = [[fields.get(name, "") for name in names] for fields in rows.values()]
        return self.add(Table(self.file.source, names, cells, list(rows), path, context))

    def add(self, table: Table) -> Table:
        table.decimal_comma = has_decimal_comma(table.rows, False)
        table.day_first = find_day_order(table)
        if table.columns:
            self.data.tables.append(tidy_cells(table))
        return table


def _join(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name


def _widen(context: _Scalars, scalars: _Scalars) -> _Scalars:
    short = [(name, text) for name, text in scalars.items() if 0 < len(text) <= _LONG_TEXT]
    return dict(list(context.items())[-_MOST_CONTEXT:] + short[:_MOST_CONTEXT])


def _are_texts(items: Sequence[Tree]) -> TypeGuard[list[str]]:
    return all(isinstance(item, str) for item in items)


def _is_grid(items: list[Tree]) -> TypeGuard[list[list[str]]]:
    return bool(items) and all(isinstance(row, list) and len(row) > 1 and _are_texts(row) for row in items)


def _are_alike(objects: list[dict[str, Tree]]) -> bool:
    if len(objects) < 2:
        return False
    first = objects[0].keys()
    return all(len(first & other.keys()) * 2 >= max(len(first), len(other)) for other in objects[1:20])


def _key_column(keys: list[str]) -> str:
    sample = keys[:3] + keys[3:][-3:]
    if sample and all(key[:1].isdigit() and parse_stamp(key) for key in sample):
        return "date"
    return "symbol" if sample and all(map(_TICKER.fullmatch, keys)) else "name"


def _tickers_beside_cash(node: dict[str, Tree]) -> dict[str, Tree]:
    """People type holdings as `AAX: 10`, with the account's few other fields among them."""
    if len(node) > _MOST_HOLDINGS:
        return {}
    tickers = {name: value for name, value in node.items() if _TICKER.fullmatch(name)}
    others = [name for name in node if name not in tickers]
    is_account = all(columns.key(name) in _ACCOUNT_KEYS or columns.is_date(name) for name in others)
    return tickers if len(tickers) > 1 and others and is_account else {}


def _header(value: Tree) -> list[str]:
    items = value if isinstance(value, list) else []
    return [str(item.get("name") or item.get("label", "")) if isinstance(item, dict) else str(item) for item in items]


def _flatten(node: dict[str, Tree], prefix: str = "") -> tuple[_Scalars, dict[str, Tree]]:
    """An object's scalars by dotted name, and the collections within it."""
    scalars: _Scalars = {}
    nested: dict[str, Tree] = {}
    for name, value in node.items():
        if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict) and _holds_only_lists(value[0]):
            value = value[0]  # chart services wrap their arrays in a list of one
        if isinstance(value, str):
            scalars[prefix + name] = value
        elif isinstance(value, dict) and not _is_collection(value):
            inner = _flatten(value, f"{prefix}{name}.")
            scalars |= inner[0]
            nested |= inner[1]
        elif isinstance(value, list) and len(value) < _MOST_TAGS and _are_texts(value) and not _is_series(value, node):
            scalars[prefix + name] = ", ".join(value)
        else:
            nested[prefix + name] = value
    return scalars, nested


def _folded(node: dict[str, Tree]) -> _Scalars:
    """An object as one row. The items of a list within it share their cells: `labels.name` is `bug, urgent`."""
    cells: dict[str, list[str]] = {name: [] for name, value in node.items() if value == ""}
    for path, text in named_values(node):
        stamp = parse_stamp(text) if path.rpartition(".")[2] in _EPOCH_KEYS and text[:10].isdigit() else None
        cells.setdefault(re.sub(r"\[\d+\]", "", path), []).append(stamp.isoformat() if stamp else text)
    order = {name: at for at, name in enumerate(node)}
    return {name: ", ".join(cells[name]) for name in sorted(cells, key=lambda n: order.get(n.partition(".")[0], 0))}


def _has_only_details(node: dict[str, Tree]) -> bool:
    """Whether the lists within an object are details of it, such as tags or one period, and no data of their own."""
    if "symbol" in node or "ticker" in node:
        return False
    for value in _flatten(node)[1].values():
        if not isinstance(value, list) or len(value) > _LISTED:
            return False
        for item in value:
            if isinstance(item, list) or (isinstance(item, dict) and (_flatten(item)[1] or is_document(item))):
                return False
            for name, text in named_values(item):
                if columns.key(name) in ARTICLE.priced or (is_number(text) and (len(value) > 1 or "." in text)):
                    return False
    return True


def _is_series(values: list[str], beside: dict[str, Tree]) -> bool:
    """Whether a short list is a column of data, and not some tags."""
    lists = [
        other
        for other in islice(beside.values(), 30)
        if isinstance(other, list) and len(other) == len(values) and other
    ]
    return any(
        isinstance(other[-1], str) and (is_number(other[-1]) or not other[-1] or parse_stamp(other[-1]))
        for other in lists
    )


def _holds_only_lists(node: dict[str, Tree]) -> bool:
    return all(isinstance(value, list) and _are_texts(value) for value in node.values())


def _is_collection(node: dict[str, Tree]) -> bool:
    key = _key_column(list(node))
    objects = [value for value in node.values() if isinstance(value, dict)]
    if key == "date" or _is_time_series(node) or (len(node) > 2 and is_named_document(node)):
        return True
    return (key == "symbol" and len(node) > 1) or (len(objects) == len(node) and _are_alike(objects))


def _is_time_series(node: dict[str, Tree]) -> bool:
    """Parallel arrays with their own times, as a forecast has one set for hours and one for days."""
    return len(node) > 1 and isinstance(node.get("time"), list) and _holds_only_lists(node)


def _parallel(nested: dict[str, Tree]) -> dict[str, list[str]]:
    """The arrays that are the columns of one table."""
    by_length: dict[int, dict[str, list[str]]] = {}
    for name, value in nested.items():
        if isinstance(value, list) and _are_texts(value) and columns.key(name.rpartition(".")[2]) not in _HEADER_KEYS:
            by_length.setdefault(len(value), {})[name] = value
    arrays = max(by_length.values(), key=len, default={})
    return arrays if len(arrays) > 1 else {}


def _series_header(rows: Sequence[list[str]], path: str) -> list[str]:
    """Names for rows like `[time, price]`. Exchanges order their candles in several ways, which the values show."""
    width = len(rows[0])
    if width == 2:
        return ["time", path.rpartition(".")[2] or "value"]
    names = ["time"]
    sample = [row[1:5] for row in rows[:50]]
    if all(len(row) == 4 and all(re.fullmatch(r"\d+(?:\.\d+)?", cell) for cell in row) for row in sample):
        prices = [list(map(Decimal, row)) for row in sample]
        for order in ("open high low close", "low high open close", "open close high low"):
            high, low = order.split().index("high"), order.split().index("low")
            if all(row[high] == max(row) and row[low] == min(row) for row in prices):
                names += order.split()
                break
    return names + [""] * (width - len(names))
