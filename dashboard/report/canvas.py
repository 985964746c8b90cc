"""The only way for a report to reach the page: its text escaped, its structure rebuilt from a few harmless tags."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from html import escape

from qualitygate.limits import MAX_NESTING
from qualitygate.text.placed_html import BOX_TAGS
from qualitygate.verdict import Span

_KEPT = "p ul ol li dl dt dd blockquote pre code strong em del sub sup table thead tbody tfoot tr th td caption div a"
# The page's own headings are h1 and h2, and the report's go below them.
_TAGS = {tag: tag for tag in _KEPT.split()} | {f"h{level}": f"h{min(level + 2, 6)}" for level in range(1, 7)}
_TAGS |= {"b": "strong", "i": "em", "s": "del", "strike": "del", "tt": "code", "kbd": "code"}
_TAGS |= dict.fromkeys(BOX_TAGS, "div")
_VOID = {"br", "hr"}
# What HTML ends without an end tag. Ending it here too keeps the browser's tree the same as ours.
_ENDS = {"li": {"li"}, "dt": {"dt", "dd"}, "dd": {"dt", "dd"}, "td": {"td", "th"}, "th": {"td", "th"}, "tr": {"tr"}}
_ENDS |= {"a": {"a"}, "p": {"p"}} | {part: {"thead", "tbody", "tfoot"} for part in ("thead", "tbody", "tfoot")}
_SCOPES = {"ul", "ol", "dl", "table"}
_TABLE_PARTS = {"thead", "tbody", "tfoot", "tr", "td", "th", "caption"}
_SAFE_LINK = re.compile(r"(?:https?://|mailto:)[^\s\x00-\x1f]+", re.IGNORECASE)
_BARE_LINK = re.compile(r"""https?://[^\s<>"]{0,2000}[^\s<>".,;:!?)\]'’”]""")
_FAULTS = ("red", "yellow", "doubt", "missed")
_COUNTS = ("colspan", "rowspan", "start")


@dataclass(frozen=True)
class Mark:
    span: Span
    style: str
    proof: str
    """The id of the element that holds its evidence."""


class Canvas:
    """Later marks are drawn over earlier ones. Output stops once it has filled `room` characters."""

    def __init__(self, marks: list[Mark], room: int, places: dict[int, str] | None = None) -> None:
        """`places` are offsets in the file that a link can lead to, each with its id."""
        self._places = sorted((places or {}).items(), reverse=True)
        self.is_cut = False
        self.drawn: set[str] = set()
        self._room = room
        self._parts: list[str] = []
        self._open: list[str] = []
        self._last_drawn: tuple[Mark, int] | None = None
        self._edges = sorted({0, *(places or ()), *(edge for mark in marks for edge in mark.span)})
        self._marks: list[Mark | None] = [None] * len(self._edges)
        for mark in marks:
            first, last = (bisect_left(self._edges, edge) for edge in mark.span)
            self._marks[first:last] = [mark] * (last - first)

    def open(self, name: str, attributes: dict[str, str] | None = None, *, look: str = "") -> None:
        """`attributes` are the report's, and are sifted. `look` is a class of the page's own."""
        if name in _VOID:
            self._write(f"<{name}>")
        tag = _TAGS.get(name)
        if not tag or self.is_cut or (tag in _TABLE_PARTS and "table" not in self._open):
            return
        if tag == "table" and [each for each in self._open if each in ("table", "td", "th")][-1:] == ["table"]:
            self.close("table")
        for earlier in reversed(self._open):
            if earlier in _ENDS.get(tag, ()):
                self.close(earlier)
            if earlier in _SCOPES or earlier in _ENDS.get(tag, ()):
                break
        if len(self._open) < MAX_NESTING and self._write(f"<{tag}{_safe_attributes(tag, attributes or {}, look)}>"):
            self._open.append(name)
            self._room = max(self._room - len(f"</{tag}>"), 0)

    def close(self, name: str) -> None:
        while name in self._open:
            ended = self._open.pop()
            self._parts.append(f"</{_TAGS[ended]}>")
            if ended == name:
                break

    def text(self, text: str, start: int | None = None) -> None:
        """Text that stands in the file from `start`, character for character. Bare addresses become links."""
        if start is None:
            self._draw(text, None)
            return
        position = 0
        for address in () if "a" in self._open else _BARE_LINK.finditer(text):
            self._marked(text[position : address.start()], start + position)
            self.open("a", {"href": address[0]})
            self._marked(address[0], start + address.start())
            self.close("a")
            position = address.end()
        self._marked(text[position:], start + position)

    def symbol(self, text: str, span: Span) -> None:
        """Text that the file spells another way, as an escape or an entity."""
        self._draw(text, next(filter(None, reversed(self._marks_in(span))), None))

    def reveal(self, address: str, span: Span) -> None:
        """Shows a link's address where a fault lies in it and would otherwise have no place."""
        for mark in self._marks_in(span):
            if mark and mark.style in _FAULTS and span[0] <= mark.span[0] and mark.span[1] <= span[1]:
                self._write(" ")
                self._draw(f"({address})", mark)
                self._write(" ")
                return

    def _marks_in(self, span: Span) -> list[Mark | None]:
        return self._marks[bisect_right(self._edges, span[0]) - 1 : bisect_left(self._edges, span[1])]

    def _marked(self, text: str, start: int) -> None:
        position, end = start, start + len(text)
        while position < end and not self.is_cut:
            index = bisect_right(self._edges, position)
            stop = min(self._edges[index], end) if index < len(self._edges) else end
            piece = text[position - start : stop - start]
            while self._places and self._places[-1][0] <= position and piece.strip():
                place = self._places.pop()[1]
                if self._write(f'<span class="place" id="{place}"></span>'):
                    self.drawn.add(place)
            self._draw(piece, self._marks[index - 1])
            position = stop

    def finish(self) -> str:
        return "".join(self._parts) + "".join(f"</{_TAGS[name]}>" for name in reversed(self._open))

    def _draw(self, text: str, mark: Mark | None) -> None:
        text, is_too_long = text[: self._room], len(text) > self._room
        if not mark or (mark.proof not in self.drawn and not text.strip()):
            self._write(escape(text))
        elif self._last_drawn == (mark, len(self._parts)):
            # The same mark goes on, as it does after an entity, and must not show a seam.
            if self._write(escape(text)):
                self._parts[-2:] = reversed(self._parts[-2:])
                self._last_drawn = mark, len(self._parts)
        else:
            tag = "mark" if mark.style in _FAULTS else "span"
            stop = "" if mark.proof in self.drawn else ' tabindex="0" role="button"'
            if self._write(f'<{tag} class="m-{mark.style}" data-proof="{mark.proof}"{stop}>{escape(text)}'):
                self._parts.append(f"</{tag}>")
                self.drawn.add(mark.proof)
                self._last_drawn = mark, len(self._parts)
        self.is_cut |= is_too_long

    def _write(self, html: str) -> bool:
        self.is_cut |= self._room <= 0
        if not self.is_cut:
            self._parts.append(html)
            self._room = max(self._room - len(html), 0)
        return not self.is_cut


def _safe_attributes(tag: str, attributes: dict[str, str], look: str) -> str:
    kept = {key: value for key in _COUNTS if re.fullmatch(r"[0-9]{1,3}", value := attributes.get(key, ""))}
    if tag == "a" and _SAFE_LINK.fullmatch(address := attributes.get("href", "").strip()):
        kept |= {"href": address, "rel": "noopener noreferrer nofollow", "target": "_blank"}
    if tag in ("td", "th") and attributes.get("style") == "text-align:right":
        kept["class"] = "right"
    if look:
        kept["class"] = look
    if tag in ("table", "pre"):
        kept["tabindex"] = "0"  # It may scroll sideways, which the keyboard must be able to do.
    return "".join(f' {key}="{escape(value)}"' for key, value in kept.items())
