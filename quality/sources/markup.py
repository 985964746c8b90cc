"""HTML as blocks of text and tables: of a page, a mail or a feed entry."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias
from urllib.parse import urljoin

from lxml import etree

from qualitygate.errors import GateError
from qualitygate.limits import MAX_TAGS
from qualitygate.sources.columns import names
from qualitygate.sources.grid import Row, build_table, check_size, is_number
from qualitygate.sources.model import Document
from qualitygate.sources.passages import add_paragraph
from qualitygate.sources.tidying import tidy

Element: TypeAlias = Any

_UNSEEN = names("head title script style template svg iframe object select button textarea")
_BLOCKS = frozenset(
    names(
        "address article aside blockquote br caption center dd details div dl dt fieldset figcaption figure footer "
        "form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table tr ul"
    )
)
_CELLS = ("td", "th")
_MOST_SPAN = 30
_LONGEST_CAPTION = 160
_LONGEST_DATA_CELL = 300
"""A table with a longer cell lays out paragraphs."""


@dataclass(slots=True)
class HtmlBlock:
    """A paragraph, or the rows of a table."""

    line: int
    text: str = ""
    in_blockquote: bool = False
    rows: list[tuple[int, list[str]]] = field(default_factory=list)
    header_rows: int | None = None


def parse_html(html: str) -> Element:
    if html.count("<") > MAX_TAGS:
        raise GateError(f"it is over the limit of {MAX_TAGS:,} tags")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    # Browsers show what follows a stray closing tag; the parser would drop it. Abstracts prefix their tags.
    root = etree.fromstring(
        re.sub(r"(?i)</(?:html|body)\s*>|(?<=[</])jats:", "", html).encode(errors="replace") or b" ", parser
    )
    if any("depth" in error.message for error in parser.error_log):
        raise GateError("it is nested too deeply")
    return etree.Element("html") if root is None else root


def text_in(element: Element) -> str:
    return tidy(" ".join(element.itertext()))


def strip_unseen(root: Element) -> None:
    for struck in root.iter("del", "s", "strike"):  # it can be seen, but no longer holds
        struck.text = f"Struck out: {struck.text or ''}"
    etree.strip_elements(root, *_UNSEEN, with_tail=False)


def links_in(root: Element, base: str = "") -> list[str]:
    links = []
    for anchor in root.iter("a"):
        address = (anchor.get("href") or "").strip()
        if address.startswith("/") and base.startswith("http") and "[" not in address + base:
            address = urljoin(base, address)
        if address.startswith(("http://", "https://")):
            links.append(address)
    return list(dict.fromkeys(links))


def blocks_in(root: Element) -> list[HtmlBlock]:
    blocks: list[HtmlBlock] = []
    pieces: list[str] = []
    line, quotes, preformatted = root.sourceline or 1, 0, 0

    def flush() -> None:
        whole = "".join(pieces)
        pieces.clear()
        for text in whole.split("\n") if preformatted else [whole]:
            if text := tidy(text):
                blocks.append(HtmlBlock(line, text, quotes > 0))

    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag, starts = element.tag, event == "start"
        if tag in _BLOCKS:
            flush()
            line = (element.sourceline or line) if starts else line
        elif tag in _CELLS or (
            tag in ("sup", "time") and pieces and not (element.text or "").startswith(("th", "st", "nd", "rd"))
        ):
            pieces.append(" ")  # else a footnote's number would join the figure before it
        quotes += (tag == "blockquote") * (1 if starts else -1)
        preformatted += (tag == "pre") * (1 if starts else -1)
        if not starts:
            pieces.append((element.tail or "") if element is not root else "")
        elif tag == "table" and (table := _data_table(element)):
            table.in_blockquote = quotes > 0
            blocks.append(table)
            walk.skip_subtree()
        elif element.text:
            pieces.append(element.text)
    flush()
    return blocks


def add_blocks(document: Document, blocks: list[HtmlBlock], place: str = "", quoted: Sequence[bool] = ()) -> None:
    """Without a `place`, each passage is placed by its line. `quoted` tells which blocks are from an earlier mail."""
    for index, block in enumerate(blocks):
        if block.rows:
            rows = [
                Row(f"{place}, row {n}" if place else f"line {line}", cells)
                for n, (line, cells) in enumerate(block.rows, 1)
            ]
            above = [
                other.text
                for other in blocks[max(0, index - 2) : index]
                if len(other.text) < _LONGEST_CAPTION and not other.rows
            ]
            title = "\n".join(filter(None, [*above, block.text]))
            document.tables.append(build_table(document.source, rows, title, header_rows=block.header_rows))
        add_paragraph(document, block.text, place or f"line {block.line}", quoted=bool(quoted) and quoted[index])


def add_fragment(document: Document, html: str, place: str) -> None:
    root = parse_html(html)
    strip_unseen(root)
    document.links += links_in(root)
    add_blocks(document, blocks_in(root), place)


def _data_table(table: Element) -> HtmlBlock | None:
    """The table's rows, unless it only lays out the page."""
    if table.get("role") == "presentation" or table.find(".//table") is not None:
        return None
    block = HtmlBlock(table.sourceline or 1, " ".join(map(text_in, table.iter("caption"))))
    spanning: dict[int, tuple[int, str]] = {}
    headed = size = 0
    for row in table.iter("tr"):
        written = [cell for cell in row if cell.tag in _CELLS]
        is_header = headed == len(block.rows) and (
            row.getparent().tag == "thead" or all(cell.tag == "th" or not text_in(cell) for cell in written)
        )
        cells = _cells(written, spanning, is_header)
        size += len(cells)
        check_size(len(block.rows), size)
        if any(cells):
            block.rows.append((row.sourceline or block.line, cells))
            headed += is_header
    cells = [cell for _, row in block.rows for cell in row]
    if sum(sum(map(bool, row)) > 1 for _, row in block.rows) < 2 or max(map(len, cells)) > _LONGEST_DATA_CELL:
        return None
    block.header_rows = headed if 0 < headed < len(block.rows) else None
    return block if headed or any(map(is_number, cells)) else None


def _cells(written: list[Element], spanning: dict[int, tuple[int, str]], is_header: bool) -> list[str]:
    cells: list[str] = []
    for cell in [*written, None]:
        while len(cells) in spanning:
            rows_left, text = spanning.pop(len(cells))
            if rows_left > 1:
                spanning[len(cells)] = (rows_left - 1, text)
            cells.append(text)
        if cell is None:
            break
        text = " ".join(block.text for block in blocks_in(cell)) if len(cell) else tidy(cell.text or "")
        for offset in range(_span(cell, "colspan")):
            if _span(cell, "rowspan") > 1:
                spanning[len(cells)] = (_span(cell, "rowspan") - 1, text)
            cells.append(text if is_header or not offset else "")
    return cells


def _span(cell: Element, name: str) -> int:
    written = cell.get(name, "1").strip()[:4]
    return min(max(int(written), 1), _MOST_SPAN) if written.isdecimal() else 1
