"""CSV, TSV and their kin."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from qualitygate.errors import GateError
from qualitygate.limits import MAX_SOURCE_BYTES
from qualitygate.sources.file import File
from qualitygate.sources.grid import Row, check_size, is_number, split_tables
from qualitygate.sources.model import Document
from qualitygate.sources.records import tabular_documents
from qualitygate.sources.tidying import unfenced

_DELIMITERS = "\t;|,"  # on a tie the comma loses, since it also occurs inside numbers and names
_SAMPLE_CHARACTERS = 16_000
_SAMPLE_ROWS = 60

csv.field_size_limit(MAX_SOURCE_BYTES)  # a mail export holds whole messages in one cell
_MOST_SPACES_IN_CELL = 4
"""More than a name or a date has."""
_LEAST_REGULAR = 0.7
"""The share of rows that have one width; titles and notes make up the rest."""
_CELLS_PER_SENTENCE = 8
"""A table may have a column of remarks; prose has sentences in most of its cells."""


def read_delimited(file: File) -> list[Document]:
    text = unfenced(file.text)
    if declared := re.match(r'"?sep=(.)"?.*', text, re.IGNORECASE):  # Excel's hint
        text, delimiter = text[declared.end() :], declared[1]
    else:
        delimiter = _delimiter(text)
    check_size(text.count("\n"), text.count(delimiter))
    try:
        rows = _rows(text, delimiter, strict=True)
    except csv.Error as error:
        if "end of data" in str(error):
            raise GateError("a quotation mark in it is never closed; the file may be cut off") from None
        rows = _rows(text, delimiter, strict=False)
    return tabular_documents(file, *split_tables(file.source, rows, decimal_comma=delimiter == ";"))


def looks_delimited(head: str) -> bool:
    """Whether a file of no telling name is a table, and not prose that happens to hold commas."""
    rows = _sample(head, _delimiter(head))
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    if width < 2 or count < 2 or count < _LEAST_REGULAR * len(rows) or head.lstrip().startswith("|"):
        return False
    cells = [cell for row in rows if len(row) == width for cell in row]
    wordy = sum(
        cell.count(" ") > _MOST_SPACES_IN_CELL or (" " in cell and cell.endswith((".", "!", "?"))) for cell in cells
    )
    return wordy * _CELLS_PER_SENTENCE < len(cells) and (
        any(is_number(cell.strip()) for cell in cells) or (width > 2 and count > 2)
    )


def _rows(text: str, delimiter: str, *, strict: bool) -> list[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)
    rows, line = [], 1
    for cells in reader:
        rows.append(Row(f"line {line}", [cell.strip() for cell in cells]))
        line = reader.line_num + 1
    if '="' in text:  # how exports keep a spreadsheet from reformatting a cell
        for row in rows:
            row.cells[:] = [cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell for cell in row.cells]
    return rows


def _sample(text: str, delimiter: str) -> list[list[str]]:
    reader = csv.reader(io.StringIO(text[:_SAMPLE_CHARACTERS]), delimiter=delimiter, skipinitialspace=True)
    return list(islice(filter(any, reader), _SAMPLE_ROWS))


def _delimiter(text: str) -> str:
    """The one that splits the most rows into the same number of cells."""

    def regularity(delimiter: str) -> float:
        if delimiter not in text[:_SAMPLE_CHARACTERS]:
            return 0
        widths = Counter(len(row) for row in _sample(text, delimiter) if len(row) > 1)
        return (max(widths.values(), default=0) + widths.total()) / 2

    best = max(_DELIMITERS, key=regularity)
    return best if regularity(best) else ","
