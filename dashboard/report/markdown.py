"""Draws a Markdown report. The parser gives lines but no offsets, so each text is sought on its line."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from qualitygate.dashboard.report.canvas import Canvas
from qualitygate.dashboard.report.html import draw_html, image_label
from qualitygate.dashboard.report.json import draw_json
from qualitygate.text.formats import ADDED_TERM, TIMES_SIGN, front_matter_end, is_json
from qualitygate.text.placed_html import GAP, stands_apart

_LINE_END = re.compile(r"\r\n|\r|\n")
_DESTINATION = re.compile(r"\]\((?:[^()]|\([^()]*\))*+\)")
_ALIGNED_COLUMNS = re.compile(r"\S {2,}\S.* {2,}\S")
_HTML_TAG = re.compile(r"</?(?:[a-z]{1,10}|h[1-6])(?:\s[^<>]*)?/?>|<!--", re.IGNORECASE)


@cache
def _parser() -> MarkdownIt:
    # Unjoined, each text token stands in the file as it is. Agents indent prose, and cite as `[1]: address`.
    parser = MarkdownIt("js-default", {"html": True}).disable(["text_join", "code", "reference"])
    parser.inline.ruler.before("emphasis", "times_sign", _times_sign)
    return parser


def _times_sign(state: StateInline, silent: bool) -> bool:
    if sign := TIMES_SIGN.match(state.src, state.pos):
        state.pending += "" if silent else sign[0]
        state.pos = sign.end()
    return bool(sign)


def draw_markdown(canvas: Canvas, text: str, offset: int = 0) -> None:
    if start := 0 if offset else front_matter_end(text):
        canvas.open("pre", look="front-matter")
        canvas.text(text[:start].rstrip(), 0)
        canvas.close("pre")
    _Drawer(canvas, text[start:], offset + start).draw()


class _Drawer:
    def __init__(self, canvas: Canvas, text: str, offset: int) -> None:
        self._canvas, self._text, self._offset = canvas, text, offset
        self._line_starts = [0, *(match.end() for match in _LINE_END.finditer(text)), len(text)]
        self._cursor, self._end = 0, len(text)
        self._has_sums = bool(ADDED_TERM.search(text))

    def draw(self) -> None:
        tokens = _parser().parse(self._text)
        for previous, token in zip([None, *tokens], tokens, strict=False):
            if self._canvas.is_cut:
                return
            if token.map:
                self._cursor = max(self._cursor, self._line_starts[token.map[0]])
                self._end = self._line_starts[token.map[1]]
            if token.type == "fence":
                self._fence(token, is_whole_report=len(tokens) == 1)
            elif token.type == "html_block":
                draw_html(self._canvas, self._text[self._cursor : self._end], self._offset + self._cursor)
            elif token.type == "inline" and previous and previous.tag == "p" and _is_laid_out(token.content):
                self._canvas.close("p")
                self._preformatted(self._cursor, self._end)
            elif token.type == "inline":
                for child in token.children or ():
                    self._inline(child)
            elif not token.hidden:
                self._tag(token)
                if token.type == "list_item_open":
                    self._seek(token.info + token.markup)

    def _tag(self, token: Token) -> None:
        if token.nesting < 0:
            self._canvas.close(token.tag)
        elif token.type == "bullet_list_open" and self._has_sums:
            self._canvas.open("ul", look={"+": "plus", "-": "minus"}.get(token.markup, ""))
        else:
            self._canvas.open(token.tag, {key: str(value) for key, value in token.attrs.items()})

    def _fence(self, token: Token, is_whole_report: bool) -> None:
        first = (token.map or [0])[0] + 1
        last = min(first + len(token.content.removesuffix("\n").split("\n")), len(self._line_starts) - 1)
        start, end = self._line_starts[first], self._line_starts[last if token.content else first]
        if is_json(body := self._text[start:end]):
            draw_json(self._canvas, body, self._offset + start)
        elif not self._offset and (is_whole_report or token.info.strip().lower() in ("md", "markdown", "html")):
            draw_markdown(self._canvas, body, start)
        else:
            self._preformatted(start, end)

    def _preformatted(self, start: int, end: int) -> None:
        self._canvas.open("pre")
        self._canvas.text(self._text[start:end], self._offset + start)
        self._canvas.close("pre")

    def _inline(self, token: Token) -> None:
        if token.type == "text" or (token.type == "html_inline" and not _HTML_TAG.match(token.content)):
            self._words(token.content)
        elif token.type == "text_special":
            start = self._offset + (self._seek(token.markup) or 0)
            self._canvas.symbol(token.content, (start, start + len(token.markup)))
        elif token.type == "html_inline":
            found = self._seek(token.content)
            if found and stands_apart(self._text, found):
                self._canvas.text(GAP)
            draw_html(self._canvas, token.content, self._offset + (self._cursor if found is None else found))
        elif token.type == "code_inline":
            self._canvas.open("code")
            self._words(token.content)
            self._canvas.close("code")
        elif token.type == "image":
            with image_label(self._canvas, token.content):
                for child in token.children or ():
                    self._inline(child)
            self._pass_destination()
        else:
            self._tag(token)
            if token.type == "link_close" and token.markup != "autolink":
                self._pass_destination()

    def _words(self, text: str) -> None:
        # The parser drops the backslash of `\|` in a table, and joins the lines of a code span.
        for piece in filter(None, re.split(r"(\|)", text)):
            is_whole = self._text.find(piece, self._cursor, self._end) >= 0
            for part in [piece] if is_whole else re.findall(r"\S+|\s+", piece):
                start = None if not is_whole and part.isspace() else self._seek(part)
                self._canvas.text(part, None if start is None else self._offset + start)

    def _seek(self, text: str) -> int | None:
        start = self._text.find(text, self._cursor, self._end)
        if start < 0:
            return None
        self._cursor = start + len(text)
        return start

    def _pass_destination(self) -> None:
        if destination := _DESTINATION.search(self._text, self._cursor, self._end):
            start, self._cursor = destination.span()
            self._canvas.reveal(destination[0][2:-1], (self._offset + start, self._offset + self._cursor))


def _is_laid_out(paragraph: str) -> bool:
    """Columns lined up with spaces need a fixed-width face."""
    return sum(bool(_ALIGNED_COLUMNS.search(line[:300])) for line in paragraph.split("\n")) >= 2
