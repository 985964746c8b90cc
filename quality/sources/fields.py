"""The names that services give to the parts of an article or a mail, and a record to look them up in."""

from datetime import UTC, datetime
from types import SimpleNamespace
from typing import TypeAlias

from qualitygate.sources import columns
from qualitygate.sources.columns import names
from qualitygate.sources.model import Stamp
from qualitygate.sources.stamps import parse_stamp

Tree: TypeAlias = "str | list[Tree] | dict[str, Tree]"
"""Structured data with each scalar as written; null is the empty string."""

ARTICLE = SimpleNamespace(
    title=names("title headline webtitle storytitle articletitle heading titel titre"),
    other_title=names("name displayname tagname"),
    body=names(
        "bodytext articlebody fulltext rawcontent contenttext contenthtml content body text markdown selftext "
        "storytext article"
    ),
    summary=names(
        "description summary abstract abstracttext snippet excerpt teaser standfirst trailtext leadparagraph "
        "subtitle subheadline dek highlights extrasnippets tldr"
    ),
    url=names(
        "url link weburl articleurl htmlurl canonicalurl sourceurl storyurl externalurl permalink href canonical "
        "alternate links"
    ),
    published=names(
        "publishedat published datepublished publisheddate publishdate pubdate publicationdate webpublicationdate "
        "firstpublished firstpublishedat publishedutc publishedon publishedtime publishtime timepublished "
        "providerpublishtime publisheddatetime isodate datetimepub postedat posted releasedate datetime dategmt "
        "date createdat createdutc created timestamp time seendate pageage age datum"
    ),
    updated=names("updatedat updated modifiedgmt datemodified modified lastmodified lastupdated lastmod updateddate"),
    author=names("author authors byline creator by user"),
    publisher=names(
        "source publisher sourcename provider sitename site publication outlet newssite journal venue "
        "containertitle origin feedtitle domain"
    ),
    priced=names("price close last lastprice quantity qty shares amount"),
)
MESSAGE = SimpleNamespace(
    sender=names(
        "from fromaddress fromemail fromaddr senderemail senderaddress senderemailaddress sender von absender"
    ),
    sender_name=names("fromname sendername"),
    subject=names("subject emailsubject betreff objet asunto"),
    recipients=names("to torecipients recipients recipient toaddress toemail an cc ccrecipients"),
    body=names(
        "body text bodytext textbody plaintextbody bodyplain textplain plain content message messagetext html "
        "htmlbody bodyhtml texthtml bodyvalues snippet bodypreview preview"
    ),
    preview=names("snippet bodypreview preview blurb"),
    sent=names(
        "date sentdatetime datetimesent sentat sent datesent sentdate senton receiveddatetime receivedat received "
        "datereceived receiveddate receivedtime datetime timestamp messagetimestamp internaldate time createdat "
        "datum gesendet envoye enviado"
    ),
)
_WRAPPERS = frozenset(names("data fields attributes node content metadata meta properties source headers envelope"))
_INNER_TEXT = names("rendered main original content text value name displayname title url href login")
_INNER_TIME = names("original date iso utc timestamp epoch unix seconds raw")
_PLUMBING = frozenset(
    names("id ids uuid guid etag image images img thumbnail favicon icon url urls uri slug type kind language lang")
)
_LONGEST_MARK = 7


class FieldLookup:
    """An object whose fields are found by key, whatever their spelling or wrapper."""

    def __init__(self, fields: dict[str, Tree]) -> None:
        self._fields: dict[str, tuple[str, Tree]] = {}
        inner: dict[str, Tree] = {}
        for name, value in fields.items():
            key = columns.key(name)
            if (key in _WRAPPERS or key.endswith("headers")) and isinstance(value, dict) and _is_wrapper(name, value):
                inner |= value
            else:
                if isinstance(value, list) and value:
                    inner |= _headers(value) if key.endswith("headers") else _parties(value)
                self._fields[key] = (name, value)
        for name, value in inner.items():
            self._fields.setdefault(columns.key(name), (name, value))

    def has(self, keys: tuple[str, ...]) -> bool:
        return not self._fields.keys().isdisjoint(keys)

    def supply(self, keys: tuple[str, ...], found: list[tuple[str, str]], *, always: bool = False) -> None:
        """Lets the first of the fields that were found by their content stand for these keys, if none is filled."""
        if found and (always or not self.all(keys)):
            self._fields[keys[0]] = found[0]

    def all(self, keys: tuple[str, ...]) -> list[tuple[str, Tree]]:
        """The name and value of each of these fields that is filled."""
        return [field for key in keys if (field := self._fields.get(key)) and field[1]]

    def text(self, keys: tuple[str, ...]) -> str:
        return next(filter(None, (field_text(value) for _, value in self.all(keys))), "")

    def stamp(self, keys: tuple[str, ...], day_first: bool | None = None) -> Stamp | None:
        for name, value in self.all(keys):
            stamp = parse_stamp(field_text(value, "-"), day_first)
            if not stamp and isinstance(value, dict):  # `"date": {"created": ..., "changed": ...}`
                stamp = FieldLookup(value).stamp((*keys, *_INNER_TIME), day_first)
            if isinstance(stamp, datetime) and not stamp.tzinfo and columns.key(name).endswith(("gmt", "utc")):
                return stamp.replace(tzinfo=UTC)
            if stamp:
                return stamp
        return None

    def any_stamp(self, day_first: bool | None = None) -> Stamp | None:
        """The record's time, under a name that no list here foresees."""
        dated = [key for key, (name, _) in self._fields.items() if columns.is_date(name) and columns.date_rank(name)]
        return self.stamp(tuple(key for key in dated if key not in ARTICLE.updated), day_first)


def is_plumbing(name: str) -> bool:
    return name.startswith("_") or not _PLUMBING.isdisjoint(columns.field_words(name)) or columns.is_download_time(name)


def field_text(value: Tree, separator: str = ", ") -> str:
    """The text in a field, which services wrap in many ways: `{"rendered": ...}`, `[{"name": ...}]`."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return separator.join(filter(None, (field_text(item, separator) for item in value)))
    keys = {columns.key(name): item for name, item in value.items()}
    if "family" in keys:
        return field_text([keys.get("given", ""), keys["family"]], " ")
    if "dateparts" in keys:
        return field_text(keys["dateparts"], separator)
    inner = next((keys[key] for key in _INNER_TEXT if keys.get(key)), None)
    if inner is not None:
        return field_text(inner, separator)
    return separator.join(
        f"{name}: {item}" if isinstance(item, str) else field_text(item, separator)
        for name, item in value.items()
        if item
    )


def _headers(items: list[Tree]) -> dict[str, Tree]:
    """From `[name, value]` pairs, or objects of a name and a value."""
    pairs = (list(item.values()) if isinstance(item, dict) else item for item in items)
    return {str(pair[0]): pair[1] for pair in pairs if isinstance(pair, list) and len(pair) == 2}


def _parties(items: list[Tree]) -> dict[str, Tree]:
    """From a list of people, each marked with the header that they would stand in."""
    parties: dict[str, list[Tree]] = {}
    for item in items[:50]:
        for mark in item.values() if isinstance(item, dict) else ():
            if isinstance(mark, str) and len(mark) < _LONGEST_MARK and mark.lower() in ("from", "sender", "to", "cc"):
                parties.setdefault(mark.lower(), []).append(item)
    return dict(parties)


def _is_wrapper(name: str, value: dict[str, Tree]) -> bool:
    if name.lower() == "source":  # a publisher, unlike a search engine's `_source`
        return False
    return name.lower() != "content" or "title" in value
