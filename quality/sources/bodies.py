"""The text and the remaining fields of an article, a mail or an event that came as a record."""

import html
import re
from collections.abc import Iterable, Iterator

from qualitygate.sources import columns
from qualitygate.sources.fields import ARTICLE, MESSAGE, Tree
from qualitygate.sources.file import join_places
from qualitygate.sources.model import Document
from qualitygate.sources.passages import add_lines, add_paragraph
from qualitygate.sources.stamps import parse_stamp
from qualitygate.sources.tidying import is_html, tidy, without_tags

_CUT_OFF = re.compile(r"\[\+\d+ chars\]$")
_OWN_TIME_KEYS = frozenset(ARTICLE.published + ARTICLE.updated + MESSAGE.sent)
_LONGEST_FIELD = 300
"""Longer text is prose, which is cited sentence by sentence."""


def add_bodies(document: Document, bodies: list[tuple[str, str]]) -> None:
    """Adds each (place, text or HTML). A summary often repeats the body, so no sentence is added twice."""
    seen = {passage.text for passage in document.passages}
    for place, body in bodies:
        part = Document(document.kind, document.source, links=document.links)
        if is_html(body):
            from qualitygate.sources.markup import add_fragment

            add_fragment(part, body, place)
        elif "\n" in body:
            add_lines(part, html.unescape(_CUT_OFF.sub("", body)).splitlines(), place)
        else:
            add_paragraph(part, html.unescape(_CUT_OFF.sub("", body)), place)
        document.passages += [passage for passage in part.passages if passage.text not in seen]
        document.tables += part.tables
        seen.update(passage.text for passage in part.passages)


def named_values(tree: Tree, path: str = "") -> Iterator[tuple[str, str]]:
    """Each filled value by its path: `{"a": {"b": ["x", "y"]}}` gives `("a.b", "x, y")`."""
    if isinstance(tree, dict):
        for name, item in tree.items():
            yield from named_values(item, f"{path}.{name}" if path else name)
    elif isinstance(tree, str):
        if tree:
            yield path, tree
    elif all(isinstance(item, str) for item in tree):
        yield from named_values(", ".join(str(item) for item in tree if item), path)
    else:
        for index, item in enumerate(tree):
            yield from named_values(item, f"{path}[{index}]" if len(tree) > 1 else path)


def keep_other_fields(document: Document, record: Tree, read: Iterable[tuple[str, Tree]] = ()) -> None:
    """Keeps whatever the record holds that the document does not yet show. `read` are the fields that it does."""
    known = {(_last(path), text) for name, value in read for path, text in named_values(value, name)}
    shown = {document.title, document.url, document.author, document.publisher, document.sender}
    times = {document.published, document.updated} - {None}
    paragraphs = {paragraph for _, text in known for paragraph in text.split("\n\n") if " " in paragraph}
    prose = []
    for path, text in named_values(record):
        if (_last(path), text) in known or text in shown or paragraphs.issuperset(text.split("\n\n")):
            continue
        if _last(path) in _OWN_TIME_KEYS and parse_stamp(text) in times:
            continue
        if len(text) > _LONGEST_FIELD and " " in text:
            prose.append((place_within(document.place, path), text))
        elif (value := without_tags(text) if is_html(text) else tidy(text)) not in shown:
            document.fields[tidy(path)] = value
    if prose:
        add_bodies(document, prose)


def place_within(place: str, name: str) -> str:
    return join_places(place, name) if " " in place or not place else f"{place}.{name}"


def _last(path: str) -> str:
    return columns.key(path.rpartition(".")[2].partition("[")[0])
