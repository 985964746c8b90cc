"""Takes out of text what copying, pasting and exporting put in."""

import html
import json
import re
import unicodedata
from decimal import Decimal
from typing import Any

from qualitygate.sources.model import Table

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_INVISIBLE = dict.fromkeys([0xAD, 0x34F, 0x200B, 0x2060, 0xFEFF, *range(9), *range(14, 28), 127])
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_TAG = re.compile(
    r"</?(?:jats:\w+|p|br|div|a|b|i|em|strong|span|html|body|table|ul|ol|li|h\d|img|font)\b[^<>]*>", re.IGNORECASE
)
_EXPONENT = re.compile(r"-?\d(?:\.\d+)?[eE][-+]\d\d?")
_FENCED = re.compile(r"\s*```\w*[ \t]*(\n.*\n)```\s*", re.DOTALL)
# What people leave in JSON that they type, found outside its strings.
_STRING = r'("(?:[^"\\]|\\.)*+"?)'
_COMMENT = re.compile(_STRING + r"|//.*|/\*(?s:.*?)(?:\*/|\Z)")
_LAST_COMMA = re.compile(_STRING + r"|,(?=\s*+[}\]])")


def tidy(text: str) -> str:
    """On one line, with single spaces and without invisible characters."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", without_colours(text).translate(_INVISIBLE))
    return " ".join(text.split())


def without_colours(text: str) -> str:
    return _COLOUR_CODE.sub("", text) if "\x1b" in text else text


def unfenced(text: str) -> str:
    """Data that was copied from a chat, without the code fence around it."""
    fenced = _FENCED.fullmatch(text)
    return fenced[1] if fenced else text


def strict_json(text: str) -> str:
    """Without comments and trailing commas. Lines keep their numbers."""
    for pattern in (_COMMENT, _LAST_COMMA):
        text = pattern.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    return text


def load_typed_json(text: str) -> Any:
    """One value, which may have comments and trailing commas."""
    try:
        return json.loads(text, strict=False)
    except ValueError:
        return json.loads(strict_json(text), strict=False)


def is_html(text: str) -> bool:
    return "<" in text and bool(_TAG.search(text))


def without_tags(text: str) -> str:
    return tidy(html.unescape(_TAG.sub("", text)))


def in_full(number: str) -> str:
    """`1.5e-05` as `0.000015`."""
    return format(Decimal(number), "f") if re.search(r"[eE][-+]?\d\d?$", number) else number


def tidy_cells(table: Table) -> Table:
    for row in [table.columns, *table.rows]:
        joined = " ".join(row)
        if not (joined.isascii() and joined.isprintable()) or any(
            map(joined.__contains__, ("</", "**", "E+", "e+", "E-", "e-"))
        ):
            row[:] = map(_tidy_cell, row)
    return table


def _tidy_cell(cell: str) -> str:
    cell = without_tags(cell) if is_html(cell) else tidy(cell)
    if len(cell) > 4 and cell.startswith("**") and cell.endswith("**"):
        cell = cell[2:-2]
    return in_full(cell) if _EXPONENT.fullmatch(cell) else cell.translate(_FULL_WIDTH)
