"""Draws an HTML report, or a stretch of HTML inside a Markdown one."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from html import unescape

from qualitygate.dashboard.report.canvas import Canvas
from qualitygate.text.placed_html import GAP, UNSEEN_TAGS, PlacedParser, description_span, stands_apart

_ENTITY = re.compile(r"(&#?\w{1,10};)")


def draw_html(canvas: Canvas, text: str, offset: int = 0) -> None:
    _Drawer(canvas, text, offset).read()


@contextmanager
def image_label(canvas: Canvas, description: str) -> Iterator[None]:
    """No image is loaded. Its description, drawn inside, stands for it."""
    canvas.text("[image: " if description.strip() else "[image")
    yield
    canvas.text("]")


class _Drawer(PlacedParser):
    def __init__(self, canvas: Canvas, text: str, offset: int) -> None:
        super().__init__(text)
        self._canvas, self._start = canvas, offset
        self._unseen = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {key: value or "" for key, value in attrs}
        if not self._unseen and stands_apart(self.text, self.here()):
            self._canvas.text(GAP)
        if tag in UNSEEN_TAGS:
            self._unseen = tag
        elif tag == "img" and not self._unseen:
            self._image(self.get_starttag_text() or "")
        elif tag == "a":
            start = self._start + self.here()
            self._canvas.reveal(attributes.get("href", ""), (start, start + len(self.get_starttag_text() or "")))
        self._canvas.open(tag, attributes)

    def _image(self, tag: str) -> None:
        start, end = description_span(tag)
        at = self._start + self.here() + start
        with image_label(self._canvas, tag[start:end]):
            for piece in _ENTITY.split(tag[start:end]):
                if _ENTITY.fullmatch(piece):
                    self._canvas.symbol(unescape(piece), (at, at + len(piece)))
                else:
                    self._canvas.text(piece, at)
                at += len(piece)

    def handle_endtag(self, tag: str) -> None:
        self._unseen = "" if tag == self._unseen else self._unseen
        self._canvas.close(tag)

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._canvas.text(data, self._start + self.here())

    def handle_entityref(self, name: str) -> None:
        start = self.here()
        end = start + 1 + len(name)
        end += self.text[end : end + 1] == ";"
        if not self._unseen:
            self._canvas.symbol(unescape(self.text[start:end][:40]), (self._start + start, self._start + end))

    def handle_charref(self, name: str) -> None:
        self.handle_entityref(f"#{name}")
