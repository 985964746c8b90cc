"""Web pages: the main content, without the site around it."""

import re
from itertools import pairwise
from typing import Literal

from lxml import etree

from qualitygate.sources.datelines import Dateline, find_dateline
from qualitygate.sources.dating import date_by_tables
from qualitygate.sources.file import File, is_utf8
from qualitygate.sources.markup import Element, add_blocks, blocks_in, links_in, parse_html, strip_unseen, text_in
from qualitygate.sources.model import Document
from qualitygate.sources.page_dates import PageFacts, date_from_content, guess_date
from qualitygate.sources.passages import add_lines, add_paragraph, add_title

_CHARSET = re.compile(rb"""<meta[^<>]{0,200}?charset=["']?([\w-]+)""", re.IGNORECASE)
_FURNITURE_TAGS = frozenset({"nav", "aside", "footer", "header", "dialog", "noscript"})
_FURNITURE_ROLES = frozenset({"navigation", "banner", "contentinfo", "complementary", "search", "dialog"})
_FURNITURE_NAMES = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navigation|menu|breadcrumbs?|sidebar|cookies?|consent|gdpr|related|recommended|"
    r"trending|popular|most-read|read-next|share|sharing|social|subscribe|signup|promo|ads?|advert|advertisement|"
    r"comments?|commentlist|skip|modal|popup|pagination|site-footer|footer)(?:$|[\s_-])",
    re.IGNORECASE,
)
_HIDDEN = re.compile(r"display:\s*none")
_BYLINE = re.compile(r"(?:By|Von|Par) ((?:[A-ZÀ-Þ][\w.'’-]+ ?){2,4})")
_LONGEST_BYLINE = 120
_MOST_OF = 0.7
"""The entries of a list make up this share of the page, and no one entry makes up as much of them."""
_MOSTLY_DATED = 0.75
"""An article may have dated sections too, but they are not most of it."""


def read_page(file: File) -> list[Document]:
    if (declared := _CHARSET.search(file.data, 0, 32_000)) and not is_utf8(file.data):
        file.charset = declared[1].decode()
    root = parse_html(file.text)
    facts = PageFacts(root)
    strip_unseen(root)
    main = _main_content(root)
    if not facts.published and (listed := _listed_articles(main)):
        return [_listed(file, element, facts) for element in listed]

    if not facts.published and (sections := _dated_sections(file, main, facts)):
        return sections

    document = Document("text", file.source, url=facts.url, author=facts.author, publisher=facts.publisher)
    document.published, document.updated = facts.published, facts.updated
    _add_content(document, main, facts.title)
    if facts.body and len(facts.body) > len(document.text):  # the page draws its text with a script
        add_lines(document, facts.body.splitlines(), "articleBody")
    if facts.description and facts.description.rstrip(".… ") not in document.text:
        add_paragraph(document, facts.description, "description")
    if not document.passages and not document.tables:
        document.unread.append("the page: it has no text, and may need a browser to fill it")
    cells = sum(len(cell) for table in document.tables for row in table.rows for cell in row)
    if cells > len(document.text) and not facts.is_article:
        document.kind = "data"
        date_by_tables(document)
    if not document.published:
        guess_date(document, file.text)
    if document.published_day_first and root.get("lang", "en").lower() not in ("", "en", "en-us"):
        document.published, document.published_day_first = document.published_day_first, None
    if document.kind == "text" and (document.published or facts.is_article or document.author):
        document.kind = "article"
    return [document]


def _add_content(document: Document, element: Element, title: str) -> None:
    blocks = blocks_in(element)
    add_blocks(document, blocks)
    document.links = links_in(element, document.url)
    headings = [text for heading in element.iter("h1") if (text := text_in(heading))]
    fitting = [heading for heading in headings if heading in title and heading != document.publisher]
    add_title(document, max(fitting, key=len) if fitting else next(iter(headings), title))
    start = next((index for index, block in enumerate(blocks) if block.text == document.title), 0)
    # What follows the headline comes first: above it, a site may show today's date.
    above = blocks[max(0, start - 2) : start] if element.tag != "html" else []
    head = [block.text for block in blocks[start + 1 : start + 8] + above]
    document.author = document.author or next(
        (by[1].strip() for line in head if (by := _BYLINE.match(line)) and len(line) < _LONGEST_BYLINE), ""
    )
    date_from_content(document, element, head)


def _listed_articles(main: Element) -> list[Element]:
    """The entries of a newsroom or a blog's front page."""
    entries = [article for article in main.iter("article") if next(article.iterancestors("article"), None) is None]
    is_list = len(entries) > 1 and all(
        entry.find(".//time") is not None and entry.find(".//h1") is None for entry in entries
    )
    lengths = list(map(_length, entries))
    # One long entry among short ones is a story with teasers for others.
    return (
        entries
        if is_list and sum(lengths) > _MOST_OF * _length(main) and max(lengths) < _MOST_OF * sum(lengths)
        else []
    )


def _listed(file: File, element: Element, facts: PageFacts) -> Document:
    document = Document("article", file.source, f"line {element.sourceline}", url=facts.url, publisher=facts.publisher)
    heading = next(element.iter("h2", "h3", "h4"), None)
    _add_content(document, element, "" if heading is None else text_in(heading))
    document.url = next(iter([] if heading is None else links_in(heading, facts.url)), facts.url)
    return document


def _dated_sections(file: File, main: Element, facts: PageFacts) -> list[Document]:
    """A changelog or a list of notices: headings that each come with a date, and little else."""
    headings = {text_in(heading) for heading in main.iter("h2", "h3")}
    blocks = blocks_in(main) if len(headings) > 1 else []
    starts = [index for index, block in enumerate(blocks) if block.text in headings]
    intro, *parts = [blocks[start:end] for start, end in pairwise([0, *starts, len(blocks)])]
    datelines = [find_dateline(block.text for block in part[:2]) for part in parts]
    dated = [
        sum(len(block.text) for block in part) for part, line in zip(parts, datelines, strict=True) if line.published
    ]
    is_list = (
        len(dated) > 1
        and sum(dated) > _MOSTLY_DATED * sum(len(block.text) for block in blocks)
        and max(dated) < _MOST_OF * sum(dated)
    )
    if not is_list or find_dateline(block.text for block in intro[:10]).published:
        return []
    documents = []
    for part, dateline in zip([intro, *parts], [Dateline(), *datelines], strict=True):
        if part:
            kind: Literal["article", "text"] = "article" if dateline.published else "text"
            document = Document(kind, file.source, f"line {part[0].line}", url=facts.url, publisher=facts.publisher)
            add_blocks(document, part)
            add_title(document, part[0].text)
            dateline.fill(document)
            documents.append(document)
    documents[0].links = links_in(main, facts.url)
    return documents


def _main_content(root: Element) -> Element:
    _drop_furniture(root)
    whole = _prose_length(root)
    for path in (".//main", ".//*[@role='main']", ".//article"):
        found = root.findall(path)
        if len(found) == 1 and _prose_length(found[0]) * 2 >= whole and _length(found[0]):
            heading = root.find(".//h1")
            if heading is None or found[0].find(".//h1") is not None:
                return found[0]
    return root


def _drop_furniture(root: Element) -> None:
    """Sites call their content `has-sidebar` too, so what holds the headline or most of the prose stays."""
    whole = _prose_length(root)
    headings = root.findall(".//article//h1") or root.findall(".//main//h1") or root.findall(".//h1")[-1:]
    kept = {ancestor for heading in headings[:1] for ancestor in heading.iterancestors()}
    walk = etree.iterwalk(root, events=("start",))
    dropped = []
    for _, element in walk:
        if element in kept or not _is_furniture(element):
            continue
        if (headings and element.tag in ("nav", "aside", "footer")) or _prose_length(element) * 2 <= whole:
            dropped.append(element)
            walk.skip_subtree()
    for element in dropped:
        element.clear(keep_tail=True)


def _is_furniture(element: Element) -> bool:
    if element.tag in ("html", "body", "main", "table", "tr", "td", "th"):
        return False
    if element.tag in ("header", "footer") and next(element.iterancestors("article", "main"), None) is not None:
        return False
    if element.tag in _FURNITURE_TAGS:
        return True
    return bool(element.attrib) and bool(
        element.get("role") in _FURNITURE_ROLES
        or element.get("hidden") is not None
        or _HIDDEN.search(element.get("style", ""))
        or (element.tag != "article" and _FURNITURE_NAMES.search(f"{element.get('class', '')} {element.get('id', '')}"))
    )


def _length(element: Element) -> int:
    return sum(len(text.strip()) for text in element.itertext())


def _prose_length(element: Element) -> int:
    return _length(element) - sum(map(_length, element.iter("a")))
