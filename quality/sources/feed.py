"""RSS and Atom."""

import io
import re
from datetime import UTC, datetime
from typing import Any

import feedparser

from qualitygate.errors import GateError
from qualitygate.sources.bodies import add_bodies, keep_other_fields
from qualitygate.sources.fields import Tree
from qualitygate.sources.file import File, is_utf8
from qualitygate.sources.model import Document, Stamp
from qualitygate.sources.passages import add_title
from qualitygate.sources.stamps import parse_stamp
from qualitygate.sources.tidying import without_tags

_ENTITY = re.compile(rb"<!ENTITY[^>]*+>?")
# Some sites write an emoji as two references, at which the library fails.
_HALF_CHARACTER = re.compile(
    rb"&#(?:x0*d[89a-f]\w\w|5529[6-9]|55[3-9]\d\d|56\d{3}|57[0-2]\d\d|573[0-3]\d|5734[0-3]);", re.I
)
# What the document shows in another way, and what the library adds.
_NOT_A_FIELD = re.compile(
    r"title|summary|content|links?|authors|tags|guidislink|published|updated|\w+_(?:detail|parsed)"
)
_FEED_END = re.compile(rb"</(?:\w+:)?(?:rss|feed|rdf)\s*>", re.IGNORECASE)


def read_feed(file: File) -> list[Document]:
    declared = re.match(rb"""\s*<\?xml[^>]*encoding=["']([\w-]+)""", file.data[:200])
    if declared and not is_utf8(file.data):
        file.charset = declared[1].decode()
    data = _ENTITY.sub(b"", re.sub(r"^\s*<\?xml[^>]*>", "", file.text).encode())  # entities could expand without end
    data = _HALF_CHARACTER.sub(b"&#xFFFD;", data)
    # Given bytes or text, the library would take them for an address or a path, and open it.
    parsed = feedparser.parse(
        io.BytesIO(data),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not parsed.entries and not parsed.get("version"):
        raise GateError("it is not an RSS or Atom feed")
    publisher = without_tags(parsed.feed.get("title", ""))
    documents = [_article(file, entry, f"entry {n}", publisher) for n, entry in enumerate(parsed.entries, 1)]
    if parsed.bozo and not _FEED_END.search(data):
        if not documents:
            raise GateError("it is a feed that is cut off before its first entry")
        documents[-1].unread.append("the rest of the feed: the file is cut off")
    return documents


def _article(file: File, entry: Any, place: str, publisher: str) -> Document:
    document = Document("article", file.source, place, url=entry.get("link", ""))
    document.author = ", ".join(filter(None, (author.get("name") for author in entry.get("authors", []))))
    document.publisher = entry.get("source", {}).get("title") or publisher
    document.links = [link["href"] for link in entry.get("links", []) if link.get("href")]
    add_title(document, without_tags(entry.get("title", "")))
    document.updated = _stamp(entry, "updated")
    document.published = _stamp(entry, "published") or _stamp(entry, "created") or document.updated
    bodies = [*(content.get("value", "") for content in entry.get("content", [])), entry.get("summary", "")]
    add_bodies(document, [(place, body) for body in dict.fromkeys(bodies)])
    rest = {name: _as_tree(value) for name, value in entry.items() if not _NOT_A_FIELD.fullmatch(name)}
    rest["categories"] = [tag.get("label") or tag.get("term") or "" for tag in entry.get("tags", [])]
    keep_other_fields(document, rest)
    return document


def _as_tree(value: Any) -> Tree:
    if isinstance(value, dict):
        return {str(name): _as_tree(item) for name, item in value.items()}
    return [_as_tree(item) for item in value] if isinstance(value, list) else str(value or "")


def _stamp(entry: Any, name: str) -> Stamp | None:
    """In the offset that the feed gives. The library knows more spellings, but answers in UTC."""
    if not dict.get(entry, name):  # its own `get` would answer for "updated" with "published"
        return None
    parsed = entry.get(f"{name}_parsed")
    return parse_stamp(entry[name].strip()) or (
        datetime(*parsed[:6]).replace(tzinfo=UTC) if parsed and parsed[0] > 1900 else None
    )
