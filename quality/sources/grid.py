"""Finds the titles, headers and tables in rows of cells, whether from a CSV file, a sheet or a page."""

import re
from typing import NamedTuple

from qualitygate.errors import GateError
from qualitygate.limits import MAX_TABLE_CELLS, MAX_TABLE_ROWS
from qualitygate.sources import columns
from qualitygate.sources.dating import find_day_order
from qualitygate.sources.model import Table
from qualitygate.sources.stamps import parse_stamp

_LONGEST_UNIT_NOTE = 80


class Row(NamedTuple):
    place: str
    cells: list[str]


_AFFIX = r"(?:[-+−–(\s$£€¥₹]|[A-Z]{1,3}\$|[A-Z]{3}\s)"
_NUMBER = re.compile(
    rf"{_AFFIX}{{0,8}}(\.?\d[\d.,'’\s]{{0,40}})(?:[eE][-+]?\d+)?(?:[-)%\s$£€¥]|[kKmMbBxp]n?|bps|[A-Z]{{3}}){{0,4}}"
)
_YEAR = re.compile(r"(?:19|20)\d\d(?: ?\(\w\))?")
_NO_VALUE = re.compile(r"[-–—$\s]+|#?n/?a|n\.a\.|nan|null|none|nil|nm|\.", re.IGNORECASE)
_COMMA_DECIMAL = re.compile(r"[\d.'’\s]*,(?:\d\d?|\d{4,})|(?:0|\d{4,}|.*[.\s]\d{3}),\d{3}|\d{1,3}(?:\.\d{3}){2,}")
_POINT_DECIMAL = re.compile(r"[\d,'’\s]*\.(?:\d\d?|\d{4,})|(?:0|\d{4,}|.*[,\s]\d{3})\.\d{3}|\d{1,3}(?:,\d{3}){2,}")
_GROUPED_WITH_POINT = re.compile(r"\D{0,3}\d{1,3}(?:,\d{3})+\.\d+")
_ONE_GROUP = re.compile(r"\D{0,3}[1-9]\d{0,2},\d{3}")
_UNIT_NOTE = re.compile(r"\(.*\)|.*\b(?:thousands|millions|billions|000s?)\b.*", re.IGNORECASE)
_CHANGE = re.compile(r"\b(?:change|increase|decrease|variance)", re.IGNORECASE)
_LOOK_AHEAD = 30
_MOST_HEADER_ROWS = 5


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def split_tables(source: str, rows: list[Row], *, decimal_comma: bool = False) -> tuple[list[Table], list[Row]]:
    """The tables in the rows, and the rows of text around them. `decimal_comma` holds where the numbers do not show."""
    tables: list[Table] = []
    notes: list[Row] = []
    for section in _tagged_sections(rows) or _sections(rows):
        _drop_margin(section)
        start = _title_length(section)
        above, body = [row for row in section[:start] if row.cells], [row for row in section[start:] if row.cells]
        end = len(body)
        while end > 2 and _is_footnote(body[end - 1].cells, len(body[0].cells)):
            end -= 1
        if all(len(row.cells) == 1 and " " in row.cells[0] for row in body):  # a sheet of remarks
            end = 0
        notes += above + body[end:]
        if end:
            table = build_table(source, body[:end], "\n".join(map(row_text, above)), decimal_comma=decimal_comma)
            table.context = {row.cells[0].rstrip(":"): row.cells[1] for row in above if len(row.cells) == 2}
            tables.append(table)
    return tables, notes


def build_table(
    source: str, rows: list[Row], title: str = "", *, header_rows: int | None = None, decimal_comma: bool = False
) -> Table:
    """One table from rows that start with its header, if it has one."""
    width = max(len(row.cells) for row in rows)
    check_size(len(rows), len(rows) * width)
    grid = [row.cells if len(row.cells) == width else row.cells + [""] * (width - len(row.cells)) for row in rows]
    count = _header_length(grid[:_LOOK_AHEAD]) if header_rows is None else header_rows
    kept = [index for index in range(count, len(grid)) if not count or grid[index] != grid[0]]
    body = [grid[index] for index in kept]
    captions = [cells for cells in grid[:count] if count > 1 and _is_caption(cells, grid[count - 1])]
    names = _column_names([cells for cells in grid[:count] if cells not in captions], len(grid[0]))
    title = "\n".join(filter(None, [title, *(", ".join(filter(None, cells)) for cells in captions)]))
    table = Table(source, names, body, [rows[index].place for index in kept], title)
    table.decimal_comma = has_decimal_comma(body, decimal_comma)
    table.day_first = find_day_order(table)
    return table


def check_size(rows: int, cells: int) -> None:
    if rows > MAX_TABLE_ROWS or cells > MAX_TABLE_CELLS:
        raise GateError(f"it is over the limit of {MAX_TABLE_ROWS:,} rows or {MAX_TABLE_CELLS:,} cells")


def row_text(row: Row) -> str:
    cells = [cell for cell in row.cells if cell]
    return f"{cells[0].rstrip(':')}: {cells[1]}" if len(cells) == 2 else ", ".join(cells)


def _tagged_sections(rows: list[Row]) -> list[list[Row]]:
    """Some brokers' statements start each row with its section's name and `Header` or `Data`."""
    filled = [row for row in rows[:_LOOK_AHEAD] if any(row.cells)]
    if [row.cells[1:2] for row in filled[:2]] != [["Header"], ["Data"]]:
        return []
    sections: list[list[Row]] = []
    for place, cells in rows:
        if cells[1:2] == ["Header"]:
            sections.append([Row(place, cells[:1])])
        if sections and any(cells[2:]):
            is_total = cells[1].endswith("Total") and not cells[2]
            sections[-1].append(Row(place, _trimmed([cells[1] if is_total else cells[2], *cells[3:]])))
    return sections


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _sections(rows: list[Row]) -> list[list[Row]]:
    """Splits at each gap that a new header follows. Rows lose their trailing empty cells."""
    for row in rows:
        _trimmed(row.cells)
    cuts = [0]
    for index in range(1, len(rows)):
        if rows[index].cells and not rows[index - 1].cells:
            before = [row.cells for row in rows[max(cuts[-1], index - _LOOK_AHEAD) : index] if row.cells]
            after = [row.cells for row in rows[index : index + 8] if _filled(row.cells) > 1]
            if _starts_table(before, after):
                cuts.append(index)
    return [rows[start:end] for start, end in zip(cuts, [*cuts[1:], len(rows)], strict=True)]


def _starts_table(before: list[list[str]], after: list[list[str]]) -> bool:
    if len(after) < 2 or any(map(_is_value, after[0])) or after[0] in before:
        return False
    above = [cells for cells in before if _filled(cells) > 1]
    if len(above) < 2 or (len(after[0]) > 2 and all(len(cells) == 2 for cells in above) and _are_fields(above)):
        return False  # so far there is only a title
    numeric = {index for cells in above for index, cell in enumerate(cells) if _is_value(cell)}
    worded = any(cell and not _NO_VALUE.fullmatch(cell) for index, cell in enumerate(after[0]) if index in numeric)
    return any(map(_is_value, after[1])) and (worded or len(after[0]) != max(map(len, above)))


def _are_fields(pairs: list[list[str]]) -> bool:
    """Whether two-cell rows are labels with values, and not a header over numbers."""
    return len(pairs) < 3 or is_number(pairs[0][1]) or not all(is_number(value) for _, value in pairs[1:])


def _drop_margin(rows: list[Row]) -> None:
    """A table may start some columns in."""
    if not any(row.cells and row.cells[0] for row in rows):
        margin = min((next(i for i, cell in enumerate(row.cells) if cell) for row in rows if row.cells), default=0)
        for row in rows:
            del row.cells[:margin]


def _title_length(rows: list[Row]) -> int:
    head = [row.cells for row in rows[: 2 * _LOOK_AHEAD]]
    widths = sorted(len(cells) for cells in head if _filled(cells) > 1)
    if not widths:
        return next((index for index, cells in enumerate(head) if cells), len(head))
    width = widths[len(widths) * 3 // 4]
    full = next(index for index, cells in enumerate(head) if len(cells) >= width and _filled(cells) > 1)
    for index, cells in enumerate(head[: full + 1]):
        if not cells or len(cells) == 1 or cells[0].startswith("# "):
            continue
        later = next((row for row in head[index + 1 :] if len(row) >= width), [])
        # A short row is a title only if a whole header is still to come.
        header_follows = bool(later) and not any(map(_is_value, later)) and (later[0] or _filled(later) == width)
        is_short = len(cells) < width and (
            len(cells) <= 2 or head[index + 1 : index + 2] == [[]] or any(map(_is_value, cells))
        )
        is_field = len(cells) == 2 and (cells[0].endswith(":") or (head[index + 1 : index + 2] == [[]] and width == 2))
        if not (header_follows and cells[0] and (is_short or is_field) and not any(map(_YEAR.fullmatch, later))):
            return index
    return full + 1


def _is_footnote(cells: list[str], width: int) -> bool:
    return width > 1 and len(cells) == 1 and (" " in cells[0] or ":" in cells[0]) and not parse_stamp(cells[0])


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _is_quantity(cell: str) -> bool:
    return is_number(cell) and not _YEAR.fullmatch(cell) and not (cell.count(".") == 2 and parse_stamp(cell))


def _is_value(cell: str) -> bool:
    return _is_quantity(cell) or parse_stamp(cell) is not None


def _header_length(grid: list[list[str]]) -> int:
    first = grid[0]
    numeric = [index for index in range(1, len(first)) if any(_is_quantity(cells[index]) for cells in grid[1:] or grid)]
    if first[0] and numeric and sum(_is_quantity(first[index]) for index in numeric) * 2 > len(numeric):
        return 0
    count = 1
    while count < min(_MOST_HEADER_ROWS, len(grid) - 1) and _continues_header(grid[count - 1], grid[count], numeric):
        count += 1
    return count


def _is_caption(cells: list[str], last: list[str]) -> bool:
    """Whether a header row adds nothing to the columns' names: it gives units, or groups names that are whole."""
    if _filled(cells) == 1 and _is_unit_note("".join(cells)):
        return True
    are_whole = all(last) and len(set(last)) == len(last) and not any(map(str.isdigit, "".join(cells + last)))
    return are_whole and bool(cells[0]) and "" in cells


def _is_unit_note(cell: str) -> bool:
    return len(cell) < _LONGEST_UNIT_NOTE and bool(_UNIT_NOTE.fullmatch(cell))


def _continues_header(above: list[str], cells: list[str], numeric: list[int]) -> bool:
    labels = [cells[index] for index in numeric if cells[index]]
    if not any(cells[1:]):  # pandas names its index on a row of its own; any other lone cell opens a section
        return columns.key(cells[0]) in ("date", "datetime") or _is_unit_note(cells[0])
    if not labels or any(map(_is_quantity, cells)) or parse_stamp(cells[0]):
        return False
    if not cells[0] or _is_unit_note(cells[0]):
        return True
    if any(map(_NO_VALUE.fullmatch, labels)):
        return False
    if len({above[index] for index in numeric} - {""}) < len(numeric) or (
        "" in above[1:] and all(cells) and not any(map(is_number, labels))
    ):  # the row above spans columns
        return True
    worded = [label for label in labels if not is_number(label) and not re.match(r"\W*\d", label)]
    return bool(worded) and (not above[0] or len(worded) == len(numeric) > 1)


def _column_names(header: list[list[str]], width: int) -> list[str]:
    last = max((index for index, cells in enumerate(header) if any(cells[1:])), default=0)
    levels = [_spread(cells) if index < last else cells for index, cells in enumerate(header)]
    for level in levels[:last]:  # "Change" may stand between years, but is no part of their names
        level[:] = [
            "" if _CHANGE.search(label) and _YEAR.fullmatch(below) else label
            for label, below in zip(level, header[last], strict=True)
        ]
    names = [" ".join(dict.fromkeys(filter(None, (level[index] for level in levels)))) for index in range(width)]
    if len(header) > 1 and columns.key(header[-1][0]) in ("date", "datetime"):
        names[0] = header[-1][0]
    return names


def _spread(cells: list[str]) -> list[str]:
    """Gives an upper header's label to each column that it spans. It may stand at the left of them or in the middle."""
    labelled = [index for index in range(1, len(cells)) if cells[index]]
    if not labelled or labelled == [len(cells) - 1] != [2]:
        return list(cells)
    span, rest = divmod(len(cells) - 1, len(labelled))
    if not rest and all((index - 1) // span == group for group, index in enumerate(labelled)):
        return [cells[0], *(cells[index] for index in labelled for _ in range(span))]
    spread = cells[:2]
    for cell in cells[2:]:
        spread.append(cell or spread[-1])
    return spread


def unsettled_number(table: Table) -> str | None:
    """Names a cell like `1,450` in a table that has decimal commas and, elsewhere, commas between thousands."""
    rows = list(zip(table.places, table.rows, strict=True))[:_LOOK_AHEAD] if table.decimal_comma else []
    if not any(_GROUPED_WITH_POINT.fullmatch(cell) for _, row in rows for cell in row):
        return None
    found = ((place, cell) for place, row in rows for cell in row if _ONE_GROUP.fullmatch(cell))
    return next(
        (f"{place}: {cell} could be thousands or decimals; use one decimal mark" for place, cell in found), None
    )


def has_decimal_comma(rows: list[list[str]], default: bool) -> bool:
    balance = 0
    for cells in rows[:: len(rows) // 60 + 1]:
        for cell in cells[:60]:
            if ("," in cell or "." in cell) and (number := _NUMBER.fullmatch(cell)):
                digits = number[1].strip()
                balance += bool(_COMMA_DECIMAL.fullmatch(digits)) - bool(_POINT_DECIMAL.fullmatch(digits))
    return balance > 0 if balance else default
