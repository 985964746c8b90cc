"""Reads an HTML report."""

import re
from html import unescape

from qualitygate.text.claims import Block
from qualitygate.text.located import Located
from qualitygate.text.outline import BOLD_LINE, Outline
from qualitygate.text.placed_html import BOX_TAGS, GAP, UNSEEN_TAGS, PlacedParser, description_span, stands_apart
from qualitygate.text.vocabulary import word_set

_BREAKS = BOX_TAGS | word_set("p div blockquote dt dd pre hr caption body")
_NUMBERING = re.compile(r"\d{1,2}[.)]\s+")


def read_html(text: str, outline: Outline, offset: int = 0) -> None:
    reader = _Reader(text, outline, offset)
    reader.read()
    reader.flush()


class _Table:
    def __init__(self, group: int) -> None:
        self.group, self.column = group, -1
        self.labels: list[str] = []
        self.in_header = False


class _Reader(PlacedParser):
    def __init__(self, text: str, outline: Outline, offset: int) -> None:
        super().__init__(text, offset)
        self.outline, self.start = outline, offset
        self.pending: list[Located] = []
        self.links: list[tuple[str, tuple[int, int]]] = []
        self.block: Block | None = None
        self.lists: list[tuple[int, Block | None]] = []
        self.tables: list[_Table] = []
        self.unseen = ""
        self.bold_depth, self.is_all_bold = 0, True

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if stands_apart(self.text, self.here() - self.start):
            self._words(GAP, self.here())
        if tag in UNSEEN_TAGS:
            self.unseen = tag
        elif tag in ("b", "strong"):
            self.bold_depth += 1
        elif tag == "a" and (href := dict(attrs).get("href") or "").startswith("http"):
            self.links.append((href, (self.here(), self.here() + len(self.get_starttag_text() or ""))))
        elif tag == "sup":
            self._space()
        elif tag == "img":
            self._image(self.get_starttag_text() or "")
        elif tag in _BREAKS or tag == "br":
            self._break(keeps_block=tag == "br")
        elif re.fullmatch("h[1-6]", tag):
            self.flush()
            self.block = self.outline.open_heading(int(tag[1]))
        elif tag in ("ul", "ol", "li"):
            self._list_tag(tag)
        elif tag in ("table", "tr", "td", "th"):
            self._table_tag(tag, dict(attrs).get("colspan") or "1")

    def _space(self) -> None:
        self.pending.append(Located.of(" ", self.here()))

    def _image(self, tag: str) -> None:
        start, end = description_span(tag)
        self._space()
        self._words(tag[start:end], self.here() + start)
        self.pending.append(Located.of(" ", self.here() + len(tag) - 1))

    def _list_tag(self, tag: str) -> None:
        self.flush()
        if tag != "li" or not self.lists:
            self.lists.append((self.outline.new_group(), self.block if self.lists else None))
        self.block = self.outline.open("item", *self.lists[-1]) if tag == "li" else None

    def _table_tag(self, tag: str, width: str) -> None:
        self.flush()
        if tag == "table" or not self.tables:
            self.tables.append(_Table(self.outline.new_group()))
        table = self.tables[-1]
        if tag in ("table", "tr"):
            self.block, table.column, table.in_header = None, -1, False
            return
        if table.column < 0:
            table.in_header = tag == "th" and not table.labels
        elif table.in_header and tag == "td" and table.labels[:1] != [""]:
            # A row that opens with a header cell and goes on with data is a label and its value.
            table.in_header, table.labels = False, [*table.labels, table.labels[-1]]
        table.column += 1
        if table.in_header:
            table.labels += [""] * (table.column + 1 - len(table.labels))
        elif not self.block or self.block.kind != "row":
            self.block = self.outline.open("row", table.group)
        if not table.in_header and width.isdecimal() and len(width) < 3 and table.column == 0:
            table.column += max(0, int(width) - 1)

    def handle_endtag(self, tag: str) -> None:
        if tag == self.unseen:
            self.unseen = ""
        elif tag in ("b", "strong"):
            self.bold_depth = max(0, self.bold_depth - 1)
        elif tag in _BREAKS or tag in ("td", "th"):
            self._break(keeps_block=False)
        elif re.fullmatch("h[1-6]|li|[uo]l|tr|table", tag):
            self.flush()
            self.block = None
            if tag in ("ul", "ol") and self.lists:
                self.lists.pop()
            elif tag == "table" and self.tables:
                self.tables.pop()
            elif tag == "tr" and self.tables and len(set(self.tables[-1].labels)) == 1:
                self.tables[-1].labels = []

    def handle_data(self, data: str) -> None:
        self._words(data, self.here())

    def _words(self, data: str, at: int) -> None:
        if not self.unseen:
            self.pending.append(Located.of(data, at))
            self.is_all_bold &= bool(self.bold_depth) or not any(letter.isalnum() for letter in data)

    def handle_entityref(self, name: str) -> None:
        self._reference(f"&{name}")

    def handle_charref(self, name: str) -> None:
        self._reference(f"&#{name}")

    def _reference(self, text: str) -> None:
        if not self.unseen:
            is_known = unescape(text + ";") != text + ";"
            self.pending.append(Located.of(text + ";" * is_known, self.here()))

    def _break(self, keeps_block: bool) -> None:
        self.flush()
        # Paragraphs inside a table with no header are a page's layout, not one record.
        is_layout = bool(self.block and self.block.kind == "row" and self.tables and not self.tables[-1].labels)
        if (
            self.block
            and not keeps_block
            and (self.block.kind == "paragraph" or (is_layout and len(self.block.claims) > 6))
        ):
            self.block = None

    def flush(self) -> None:
        text = Located.join(self.pending).unescaped().strip()
        table = self.tables[-1] if self.tables else None
        if table and table.in_header and table.labels:
            table.labels[-1] = f"{table.labels[-1]} {text.text}".strip()
        elif text.text:
            if not self.block:
                is_heading = self.is_all_bold and len(text.text) < 120
                self.block = self.outline.open_heading(BOLD_LINE) if is_heading else self.outline.open("paragraph")
            if self.block.kind != "row" and (numbering := _NUMBERING.match(text.text)):
                text = text.part(numbering.end())
            is_labelled = table and self.block.kind == "row" and 0 <= table.column < len(table.labels)
            self.outline.write(self.block, text, table.labels[table.column] if table and is_labelled else "")
            self.block.links += self.links
            self.links = []
            if self.block.kind == "heading":
                self.block = None
        self.pending, self.is_all_bold = [], True
