"""Draws a plain-text report character for character. Prose wraps; lines that are laid out in columns scroll."""

import re

from qualitygate.dashboard.report.canvas import Canvas

_IN_COLUMNS = r"[^\n]*?[^\s.!?](?:  |\t| \| )[^\n]*\n?"
_RULER = r"(?>[^\w\n]*?[-=─━═]{3})[^\w\n]*(?:\n|\Z)"
_TABLE = re.compile(rf"^(?:(?>{_IN_COLUMNS}|{_RULER}))+", re.MULTILINE)
_TERMINAL_COLOUR = re.compile(r"(\x1b\[[\d;]*m)")


def draw_plain_text(canvas: Canvas, text: str) -> None:
    position = 0
    for table in _TABLE.finditer(text):
        _draw_lines(canvas, "div", text[position : table.start()], position)
        _draw_lines(canvas, "pre", table[0], table.start())
        position = table.end()
    _draw_lines(canvas, "div", text[position:], position)


def _draw_lines(canvas: Canvas, tag: str, lines: str, start: int) -> None:
    if not lines:
        return
    canvas.open(tag, look="plain")
    for piece in _TERMINAL_COLOUR.split(lines):
        if not _TERMINAL_COLOUR.fullmatch(piece):
            canvas.text(piece, start)
        start += len(piece)
    canvas.close(tag)
