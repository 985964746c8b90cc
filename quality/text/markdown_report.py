"""Reads Markdown and plain-text reports line by line: agents write loosely, and each character needs its place."""

import re
from bisect import bisect_left, bisect_right
from itertools import groupby

from qualitygate.text.claims import Block
from qualitygate.text.formats import ADDED_TERM, TIMES_SIGN, front_matter_end, is_json
from qualitygate.text.html_report import read_html
from qualitygate.text.json_report import read_json
from qualitygate.text.located import Located
from qualitygate.text.outline import BOLD_LINE, Outline
from qualitygate.text.placed_html import GAP, description_span, stands_apart

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
_FENCE = re.compile(r"\s*(?:```|~~~)[^`]*$")
_HEADING = re.compile(r" {0,3}(#{1,6})\s+")
_QUOTE = re.compile(r"(?: {0,3}> ?)+(?![\d$])")
_PLAIN_QUOTE = re.compile(r"(?: {0,3}> *+)++(?![\d$€£¥=])")
_SIGNED = re.compile(r"\s*[-+–] +[$€£¥]?\d")
_BULLET = re.compile(r"(\s*)(?:[-*+•·▪◦‣–—]\s+(?:\[[ xX]\] )?|[•▪◦‣]|\(?\d{1,3}[.)]\s+)")
_NUMBERING = re.compile(r"\s*\d{1,2}[.)]\s+")
_RULER = re.compile(r"\s*(?:[-=*_─━═~+]\s?){3,}\s*$")
_TABLE_RULER = re.compile(r"(?=.*\|)(?=.*--)[\s|:+=-]+$|(?=.*\|)(?=.*-)[\s|:-]+$")
_CELL = re.compile(r"((?:\\.|[^|\\])*)(?:\||$)")
_ALIGNED_CELL = re.compile(r"\S+(?: \S+)*")
_FIGURES = re.compile(r"\d\d|\s\s[^\w\s]*\d[\d.,%]*(?:\s\s|\s*$)")
_ALL_BOLD = re.compile(r"[^\w*]*(\*\*|__)(?:(?!\1).)+\1\W*$")
_HTML_BLOCK = re.compile(
    r"\s*<(?:!doctype|!--|/?(?:html|head|body|div|p|table|t[rdh]|thead|tbody|[uo]l|li|h[1-6]|section|details|style|script))\b",
    re.I,
)
_LINK = re.compile(
    r"!?\[((?:[^\[\]]|\[[^\[\]]{0,80}\]){0,500})\]\(\s*<?((?:[^\s()<>]|\([^\s()]{0,200}\)){0,2000})>?(?:\s+\"[^\"]{0,200}\")?\s*\)"
)
_MARKUP = re.compile(
    r"\\(?P<kept>[!-/:-@\[-`{-~])|(?P<space><br\s*/?>)|<(?P<url>https?://[^\s>]{1,2000})>|(?P<same>https?://[^\s*`]+)"
    r"|(?P<tag></?(?:a|b|i|u|em|strong|span|font|code|mark|small|sup|sub|summary)\b[^<>]{0,500}>)"
    r"""|(?P<image><img\b(?:[^<>"]|"[^"]*+"){0,500}+>)|\[\^?\d{1,2}\](?!\()"""
    rf"|(?P<times>{TIMES_SIGN.pattern})|\*{{2,3}}|(?<!\s)\*|\*(?!\s)|`+|~~|(?<!\w)_{{1,3}}|_{{1,3}}(?!\w)"
)
# People stress whole words in plain text too. Only a pair of marks around them is taken for that.
_STRESSED = re.compile(r"(?<![^\s(])(\*\*|[*`_])(?=[^\s*_])([^*`]{1,300})(?<=\S)\1(?![\w*])")
_HREF = re.compile(r"<a\s[^<>]{0,200}?href=[\"']([^\"']+)")
_WRAPPED_WIDTH = 55


def read_markdown(text: str, outline: Outline) -> None:
    _Reader(text, outline, front_matter_end(text), is_plain=False).read()


def read_plain_text(text: str, outline: Outline) -> None:
    _Reader(text, outline, 0, is_plain=True).read()


class _Reader:
    def __init__(self, text: str, outline: Outline, start: int, is_plain: bool) -> None:
        self.text, self.outline, self.is_plain = text, outline, is_plain
        self.lines = [(match.start(), match[0].rstrip("\r\n")) for match in _LINE.finditer(text, start) if match[0]]
        self.terms = _terms_of_sums(self.lines)
        self.items: list[tuple[int, Block]] = []
        self.block: Block | None = None
        self.pending: list[Located] = []

    def read(self) -> None:
        at = 0
        while at < len(self.lines):
            at = self._embedded(at) or self._table(at) or self._line(at)
        self._flush()

    def _raw(self, at: int) -> str:
        return self.lines[at][1] if at < len(self.lines) else ""

    def _offset(self, at: int) -> int:
        return self.lines[at][0] if at < len(self.lines) else len(self.text)

    def _embedded(self, at: int) -> int:
        """JSON in a fence, or a stretch of HTML. Other fences are read as if they were not there."""
        end = at + 1
        if _FENCE.match(self._raw(at)):
            self._close()
            while end < len(self.lines) and not _FENCE.match(self._raw(end)):
                end += 1
            if not is_json(body := self.text[self._offset(at + 1) : self._offset(end)]):
                return at + 1
            read_json(body, self.outline, self._offset(at + 1))
            return end + 1
        if self.is_plain or not _HTML_BLOCK.match(self._raw(at)):
            return 0
        self._close()
        while self._raw(end).strip() or self._raw(end + 1).lstrip().startswith("<"):
            end += 1
        read_html(self.text[self._offset(at) : self._offset(end)], self.outline, self._offset(at))
        return end

    def _table(self, at: int) -> int:
        header, is_piped = self._raw(at), "|" in self._raw(at) and bool(_TABLE_RULER.match(self._raw(at + 1)))
        first = at + 1 + (is_piped or bool(_RULER.match(self._raw(at + 1).replace("  ", ""))))
        width = len(_ALIGNED_CELL.findall(header))
        if not is_piped and (
            width < 3 or _FIGURES.search(header) or len(_ALIGNED_CELL.findall(self._raw(first))) != width
        ):
            return 0
        self._close()
        labels = [self._inline(cell, None).text for cell in self._cells(at, is_piped)]
        group, end = self.outline.new_group(), first
        while True:
            # A ruler may stand above a table's total.
            line = end + (not is_piped and bool(_RULER.match(self._raw(end).replace("  ", ""))))
            columns = _aligned_columns(header, self._raw(line)) if not is_piped else None
            if not (columns or (is_piped and "|" in self._raw(line))):
                return end
            row, cells = self.outline.open("row", group), self._cells(line, is_piped)
            for column, cell in zip(columns or range(len(cells)), cells, strict=True):
                self.outline.write(row, self._inline(cell, row), labels[column] if column < len(labels) else "")
            end = line + 1

    def _cells(self, at: int, is_piped: bool) -> list[Located]:
        offset, raw = self.lines[at]
        if not is_piped:
            return [Located.of(cell[0], offset + cell.start()) for cell in _ALIGNED_CELL.finditer(raw)]
        start = raw.index("|") + 1 if raw.lstrip().startswith("|") else 0
        return [Located.of(cell[1], offset + cell.start()) for cell in _CELL.finditer(raw.rstrip(), start) if cell[0]]

    def _line(self, at: int) -> int:
        offset, raw = self.lines[at]
        if quote := (_PLAIN_QUOTE if self.is_plain else _QUOTE).match(raw):
            offset, raw = offset + quote.end(), raw[quote.end() :]
        if not raw.strip() or _RULER.match(raw):
            self._flush()
            self.block = None
            if raw.strip() and not self._raw(at - 1).strip():
                self.outline.close_headings(2)
            return at + 1
        line, indent = Located.of(raw, offset), len(raw) - len(raw.lstrip())
        bullet, heading = _BULLET.match(raw), _HEADING.match(raw)
        if level := len(heading[1]) if heading else 0 if bullet else self._implied_level(at, raw):
            self._close()
            block = self.outline.open_heading(level)
            title = self._inline(line.part(heading.end() if heading else 0), block)
            self.outline.write(block, title)
        elif bullet:
            self._open_item(len(bullet[1]))
            self.pending = [line if at in self.terms else line.part(bullet.end())]
        elif self.pending and self._is_wrapped(self.pending[-1].text, raw):
            self.pending += [Located.of(" ", offset - 1), line]
        else:
            self._flush()
            if indent and self.items:
                self.block = self.items[-1][1]
            elif not (self.block and (indent or self.block.kind == "item")):
                self._close()
                self.block = self.outline.open("paragraph")
            self.pending = [line]
        return at + 1

    def _implied_level(self, at: int, raw: str) -> int:
        if self.block and (raw[0].isspace() or self._is_wrapped(self._raw(at - 1), raw)):
            return 0
        if len(raw) < 100 and not self.block and _RULER.match(below := self._raw(at + 1)):
            return 1 if "=" in below else 2
        is_capitals = raw.isupper() and len(raw) < 60 and not re.search(r"\d[\d.,%]", raw)
        is_lead_in = raw.rstrip().endswith(":") and len(raw) < 40
        return BOLD_LINE if is_capitals or is_lead_in or (len(raw) < 120 and _ALL_BOLD.match(raw)) else 0

    @staticmethod
    def _is_wrapped(previous: str, line: str) -> bool:
        if previous.endswith("  ") or previous.rstrip(' *_"”').endswith((".", "!", "?", "。")) or line.startswith("**"):
            return False
        is_labelled = bool(re.match(r"\s*[\w -]{1,20}: ", line))
        return not is_labelled and (
            line.lstrip()[0].islower()
            or (_WRAPPED_WIDTH <= len(previous) <= 120 and "  " not in previous.strip() and previous[-1] not in "%)")
        )

    def _open_item(self, indent: int) -> None:
        self._flush()
        sibling = None
        while self.items and self.items[-1][0] >= indent:
            sibling = self.items.pop()[1]
        group = sibling.group if sibling else self.outline.new_group()
        self.block = self.outline.open("item", group, self.items[-1][1] if self.items else None)
        self.items.append((indent, self.block))

    def _flush(self) -> None:
        if self.block and self.pending:
            self.outline.write(self.block, self._inline(Located.join(self.pending), self.block))
        self.pending = []

    def _close(self) -> None:
        self._flush()
        self.block, self.items = None, []

    def _inline(self, text: Located, block: Block | None) -> Located:
        if self.is_plain:
            bare = text.replace(_STRESSED, lambda stressed: text.part(*stressed.span(2))).folded().strip()
        else:
            bare = self._without_markup(text, block)
        numbering = _NUMBERING.match(bare.text) if block and block.kind != "row" else None
        return bare.part(numbering.end()) if numbering else bare

    @staticmethod
    def _without_markup(text: Located, block: Block | None) -> Located:
        for link in [*_LINK.finditer(text.text), *_HREF.finditer(text.text)] if block else ():
            target = link.lastindex or 0
            if block and link[target].startswith("http"):
                block.links.append((link[target], (text.starts[link.start(target)], text.ends[link.end(target) - 1])))
        linked = text.replace(_LINK, lambda link: text.part(*link.span(1)))

        def unmark(match: re.Match[str]) -> str | Located:
            if match["image"]:
                tag = linked.part(*match.span())
                before, after = Located.of(" ", tag.starts[0]), Located.of(" ", tag.starts[-1])
                return Located.join([before, tag.part(*description_span(tag.text)), after])
            if match["tag"] or match["space"]:
                return " " if match["space"] else GAP * stands_apart(linked.text, match.start())
            return linked.part(*match.span(match.lastgroup)) if match.lastgroup else ""

        return linked.replace(_MARKUP, unmark).unescaped().strip()


def _terms_of_sums(lines: list[tuple[int, str]]) -> set[int]:
    """The numbers of the lines whose leading plus or minus is arithmetic."""
    terms: set[int] = set()
    for _, together in groupby(range(len(lines)), key=lambda at: bool(lines[at][1].strip())):
        paragraph = {at: lines[at][1] for at in together}
        if any(map(ADDED_TERM.match, paragraph.values())):
            terms.update(at for at, raw in paragraph.items() if _SIGNED.match(raw))
    return terms


def _aligned_columns(header: str, row: str) -> list[int]:
    """The column of each cell of a row that is laid out with spaces; nothing for a line that is no such row."""
    heads, cells = ([cell.span() for cell in _ALIGNED_CELL.finditer(line)] for line in (header, row))
    if len(cells) == len(heads):
        return list(range(len(heads)))
    # In a row with blanks, each cell must stand under one heading of its own.
    columns: list[int] = []
    for start, end in cells:
        first = bisect_right(heads, start, key=lambda head: head[1])
        if bisect_left(heads, end, key=lambda head: head[0]) != first + 1 or first in columns[-1:]:
            return []
        columns.append(first)
    return columns if len(columns) > 1 else []
