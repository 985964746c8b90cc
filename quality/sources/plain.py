"""Plain text and Markdown."""

import re
from collections.abc import Sequence
from itertools import islice, pairwise

from qualitygate.errors import GateError
from qualitygate.sources.bodies import add_bodies, keep_other_fields
from qualitygate.sources.datelines import find_dateline, says_published
from qualitygate.sources.dating import date_by_tables
from qualitygate.sources.fields import ARTICLE, FieldLookup, Tree, field_text
from qualitygate.sources.file import File
from qualitygate.sources.model import Document
from qualitygate.sources.passages import add_lines, add_title, check_length, without_markdown
from qualitygate.sources.stamps import day_order, find_stamps, newest

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n([\w-]+ ?[:=].{0,20000}?)\n\1[ \t]*(?:\n|$)", re.DOTALL)
_BANNER = re.compile(
    r"(?:for immediate release|(?:press|news|media) (?:release|notice|statement|advisory)|pressemitteilung)\W*", re.I
)
_LABEL = re.compile(
    r"(title|headline|subject|url|url source|link|source|author|by)(?::\s*|(?<=by) )(.+)", re.IGNORECASE
)
_DIVIDERS = [re.compile(r"[-=*_]{3,}\s*$"), re.compile("# "), re.compile("## "), re.compile("### ")]
_DIVIDER_MARKS = tuple("-=*_#")
_POSTING = re.compile(r"\s+(?:Assets|Liabilities|Equity|Income|Expenses):\w", re.IGNORECASE)
_HEAD_LINES = 8
_LONGEST_STAMP = 40
_LONGEST_LABELLED_LINE = 300
_LONGEST_AUTHOR = 40
"""What follows "By" at greater length is a sentence."""
_LONGEST_HEADLINE = 160
_HEADLINE_WORDS = 5
"""A letterhead has fewer."""


def read_prose(file: File) -> list[Document]:
    text = file.text
    fields = None
    if (front := _FRONT_MATTER.match(text)) and (fields := _front_matter(front[1], front[2])):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    lines = text.split("\n")
    starts = [0] if fields else _story_starts(lines)
    documents = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        document = Document("text", file.source, f"line {start + 1}" if len(starts) > 1 else "")
        add_lines(document, lines[start:end], first=start + 1)
        if fields:
            _apply(document, fields)
        read_head(document, lines[start:end])
        _date_as_a_log(document, lines[start:end])
        documents.append(document)
    return [document for document in documents if document.passages or document.tables] or documents[:1]


def _date_as_a_log(document: Document, lines: Sequence[str]) -> None:
    """A log or a saved chat, most of whose lines open with a time, is as new as its newest line."""
    written = [line.lstrip("[-*• ")[:_LONGEST_STAMP] for line in lines if line.strip()]
    openings = [line for line in written if line[:1].isdigit()]
    if document.kind == "text" and len(openings) * 2 > len(written) > 1:
        ends, order = [*openings[:_HEAD_LINES], *openings[-_HEAD_LINES:]], day_order(openings)
        stamps = [found.stamp for line in ends for found in islice(find_stamps(line, order), 1) if not found.start]
        if len(stamps) * 2 > len(ends):
            document.published, document.published_day_first = newest(stamps), None
            if order is None:
                other = (found.stamp for line in ends for found in islice(find_stamps(line, True), 1))
                document.published_day_first = each if (each := newest(other)) != document.published else None


def _story_starts(lines: list[str]) -> list[int]:
    """A file of clippings holds several stories, parted by rules or headings, each with its own dateline."""
    check_length(sum(map(len, lines)) + len(lines))
    marked = [i for i, line in enumerate(lines) if line.startswith(_DIVIDER_MARKS) and i and not lines[i - 1].strip()]
    for divider in _DIVIDERS:
        starts = [i for i in marked if divider.match(lines[i])]
        heads = (
            [without_markdown(line[:400]) for line in lines[start : min(end, start + 7)]]
            for start, end in pairwise([0, *starts, len(lines)])
        )
        dated = sum(bool(find_dateline(head).published) for head in heads) if starts else 0
        if dated > 1 and dated * 2 > len(starts):
            return [0, *starts]
    return [0]


def read_head(document: Document, lines: Sequence[str]) -> None:
    """Takes title, date, address and author from the first lines, and settles what kind of document this is."""
    raw = list(islice((line for line in lines if line.strip("-=*_ \t")), _HEAD_LINES))
    head = [without_markdown(line[:400]) for line in raw]
    # A line in the middle of a wrapped sentence, a list or a table is neither dateline nor headline.
    sentences = [passage.text for passage in document.passages[: 4 * _HEAD_LINES]]
    is_journal = any(_POSTING.match(line) for line in raw)  # the day of a purchase does not date the accounts
    find_dateline(
        line
        for line, written in zip(head, raw, strict=True)
        if any(text[:20].startswith(line[:20]) or line.startswith(text) for text in sentences)
        and (not written.startswith(("- ", "* ")) or says_published(line))
        and not is_journal
    ).fill(document)
    foot = [without_markdown(line[:400]) for line in islice(filter(str.strip, reversed(lines)), 4)]
    find_dateline(filter(says_published, foot)).fill(document)
    labels = {
        match[1].lower(): match[2]
        for line in head
        if len(line) < _LONGEST_LABELLED_LINE and (match := _LABEL.fullmatch(line))
    }
    address = labels.get("url") or labels.get("url source") or labels.get("link") or labels.get("source", "")
    document.url = document.url or (address if address.startswith("http") else "")
    document.author = (
        document.author or labels.get("author") or (by if len(by := labels.get("by", "")) < _LONGEST_AUTHOR else "")
    )
    heading = next((line for line, written in zip(head[:3], raw, strict=False) if written.startswith("#")), "")
    title = (
        document.title
        or heading
        or labels.get("title")
        or labels.get("headline")
        or labels.get("subject")
        or _headline(head, sentences)
    )
    add_title(document, title)
    cells = sum(len(cell) for table in document.tables for row in table.rows for cell in row)
    if any(map(_BANNER.fullmatch, head)):
        document.kind = "article"
    elif cells > sum(len(passage.text) for passage in document.passages):
        document.kind = "data"
        date_by_tables(document)
    elif document.published:
        document.kind = "article"


def _headline(head: list[str], sentences: list[str]) -> str:
    """A letterhead's few words often stand above the headline."""
    candidates = []
    for line in head:
        if len(line) > _LONGEST_HEADLINE or line.endswith((".", ",")) or not line.endswith(tuple(sentences)):
            break
        if any(map(str.isalpha, line)) and not (
            _BANNER.fullmatch(line) or _LABEL.fullmatch(line) or find_dateline([line]).published
        ):
            candidates.append(line)
    has_letterhead = (
        any(map(_BANNER.fullmatch, head)) and len(candidates) > 1 and len(candidates[0].split()) < _HEADLINE_WORDS
    )
    return candidates[has_letterhead] if candidates else ""


def _front_matter(fence: str, text: str) -> dict[str, Tree] | None:
    from qualitygate.sources.structured import load_toml, load_yaml

    try:
        tree = load_yaml(text) if fence == "---" else load_toml(text)
    except GateError:  # it is then read as the text that it is
        return None
    return tree if isinstance(tree, dict) else None


def _apply(document: Document, front_matter: dict[str, Tree]) -> None:
    fields = FieldLookup(front_matter)
    document.title, document.author = fields.text(ARTICLE.title), fields.text(ARTICLE.author)
    document.published, document.updated = fields.stamp(ARTICLE.published), fields.stamp(ARTICLE.updated)
    source = fields.text(ARTICLE.publisher)
    document.url = fields.text(ARTICLE.url) or (source if source.startswith("http") else "")
    document.publisher = "" if source.startswith("http") else source
    summaries = fields.all(ARTICLE.summary)
    add_bodies(document, [("front matter", field_text(value)) for _, value in summaries])
    keep_other_fields(document, front_matter, summaries)
