"""What a web page says about itself, above all when it was published."""

import json
import re
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

from lxml import etree

from qualitygate.sources import columns
from qualitygate.sources.columns import names
from qualitygate.sources.datelines import find_dateline, says_published
from qualitygate.sources.markup import Element, parse_html, text_in
from qualitygate.sources.model import Document, Stamp
from qualitygate.sources.stamps import date_in_address, find_stamps, parse_stamp
from qualitygate.sources.tidying import tidy, without_tags

_PUBLISHED = names(
    "articlepublishedtime ogarticlepublishedtime ogpublishedtime datepublished publishedtime articlepublished "
    "parselypubdate sailthrudate pubdate publishdate publisheddate publicationdate originalpublicationdate "
    "citationpublicationdate citationdate citationonlinedate prismpublicationdate dcdateissued dctermsissued "
    "articlepublicationdate articlecreated ogpubdate ogpublishdate publishtime dateposted displaydate "
    "cxenseparserecspublishtime dcdatecreated dctermscreated dcdate dctermsdate date datecreated"
)
_UPDATED = names("articlemodifiedtime datemodified ogupdatedtime dctermsmodified dcdatemodified lastmodified")
_ARTICLE_TYPE = re.compile(r"Article|Posting|Report|PressRelease|Review|Recipe")
_SAYS_UPDATED = re.compile(r"updated|modified", re.IGNORECASE)
_SAYS_PUBLISHED = re.compile(r"publish|pubdate|entry-date|post-date|posted", re.IGNORECASE)
_PUBLISHED_NAME = re.compile(
    r"(?:publish|publication|pub|post|release|creat)\w*(?:date|time|at)$|date\w*(?:publi|creat)"
)
_PUBLISHED_IN_SCRIPT = re.compile(r'"datePublished"\s*:\s*"([^"]{8,60})"')
_DATE_LIKE = re.compile(
    r"(?:19|20)\d\d[-/.]\d\d?[-/.]\d|\d[-/.]\d\d?[-/.](?:19|20)?\d\d\b"
    r"|\w{3}\.? \d\d?\w{0,2},? (?:19|20)\d\d"
    r"|\d\w{0,2}\.? (?:de |of )?\w{3,12}\.?,? (?:de |del )?(?:19|20)\d\d|\d{4} ?[年년]|\b20[0-3]\d[01]\d[0-3]\d"
)
_BYLINE_CLASS = re.compile(r"date|datum|meta|byline|posted|publish", re.IGNORECASE)
_SENTENCE_WORDS = 14
_FAR_FUTURE = "2040-01-01"
_DATELINE_WORDS = 5
"""A dateline may end in a full stop too, but is no longer than this."""


class PageFacts:
    """From JSON-LD and meta tags."""

    def __init__(self, root: Element) -> None:
        meta: dict[str, str] = {}
        for tag in root.iter("meta"):
            for name in filter(None, map(tag.get, ("property", "name", "itemprop", "http-equiv"))):
                meta.setdefault(columns.key(name), tidy(tag.get("content") or ""))
        scripts = [script.text or "" for script in root.iterfind(".//script[@type='application/ld+json']")]
        things = [thing for script in scripts for thing in _things(script)]
        articles = [thing for thing in things if _ARTICLE_TYPE.search(str(thing.get("@type")))]
        pages = [thing for thing in things if "Page" in str(thing.get("@type"))]
        about = {name: value for thing in reversed(articles[:1] + pages) for name, value in thing.items() if value}
        canonical = root.find(".//link[@rel='canonical']")

        self.is_article = bool(articles) or meta.get("ogtype") == "article"
        self.updated = _first_stamp([_name(about.get("dateModified")), *(meta.get(key, "") for key in _UPDATED)])
        self.title = _name(about.get("headline")) or meta.get("ogtitle") or tidy(root.findtext(".//title") or "")
        self.url = (
            ("" if canonical is None else canonical.get("href", "")) or meta.get("ogurl") or _name(about.get("url"))
        )
        stated = [_name(about.get("datePublished")), *(meta.get(key, "") for key in _PUBLISHED)]
        stated += [text for key, text in meta.items() if _PUBLISHED_NAME.search(key)]
        # JSON-LD is often not valid JSON. Several dates in it belong to a list of other pages.
        if len(in_scripts := set(_PUBLISHED_IN_SCRIPT.findall("".join(scripts)))) == 1:
            stated += in_scripts
        shown = root.xpath(".//time/@datetime | .//abbr/@title")[:20]
        self.published = _publication(stated, shown, f"{self.url} {meta.get('ogurl', '')}")
        self.author = _name(about.get("author")) or meta.get("author", "") * self.is_article
        self.publisher = meta.get("ogsitename") or _name(about.get("publisher"))
        self.description = meta.get("description") or meta.get("ogdescription", "")
        self.body = _name(about.get("articleBody"))


def date_from_content(document: Document, content: Element, head: list[str]) -> None:
    """Takes the times that the content marks as its own, or that stand in a line by its headline."""
    for element in content.xpath(".//time | .//*[@itemprop='datePublished' or @itemprop='dateModified']")[:20]:
        shown = text_in(element)
        stamp = _first_stamp([element.get("datetime", ""), element.get("content", ""), shown])
        marks = " ".join([*element.attrib, element.get("class", ""), element.get("itemprop", "")])
        line = next((line for line in head if shown and shown in line), None)
        if _SAYS_PUBLISHED.search(marks):
            document.published = document.published or stamp
        elif _SAYS_UPDATED.search(marks) or (line and _SAYS_UPDATED.search(line.partition(shown)[0])):
            document.updated = document.updated or stamp
        elif line and len(line.split()) - len(shown.split()) < _SENTENCE_WORDS and not line.endswith(shown + "."):
            document.published = document.published or stamp
    find_dateline(head).fill(document)


def guess_date(document: Document, html: str) -> None:
    """For a page that marks no date: whatever htmldate finds outside the prose."""
    if not _DATE_LIKE.search(html):
        return
    root = parse_html(html)
    for paragraph in list(root.iter("p", "li", "td")):  # a date that a sentence mentions is not the page's
        text = text_in(paragraph) if paragraph.tag == "p" or not len(paragraph) else ""
        is_sentence = len(text.split()) > _SENTENCE_WORDS or (
            text.endswith(".") and len(text.split()) > _DATELINE_WORDS
        )
        if is_sentence and not says_published(text) and not _BYLINE_CLASS.search(paragraph.get("class", "")):
            paragraph.clear(keep_tail=True)
    bare = etree.tostring(root, encoding="unicode", method="html")
    if not _DATE_LIKE.search(bare):
        return
    from htmldate import find_date

    # Its default limit is today's date, and a reading must not depend on the clock.
    found = find_date(bare, original_date=True, max_date=_FAR_FUTURE)
    if not found or str(document.updated).startswith(found):
        return
    # Given only "© 2024" or a picture's folder "2024/05", it answers with the first of the month.
    if not found.endswith("-01") or any(str(each.stamp).startswith(found) for each in find_stamps(bare)):
        document.published = date.fromisoformat(found)


def _publication(stated: list[str], shown: list[str], url: str) -> Stamp | None:
    """The first time that the page states, unless its address shows that it came out before."""
    stamps = [stamp for text in stated if (stamp := _first_stamp([text]))]
    filed = date_in_address(url)
    if not stamps or (filed and stamps[0].toordinal() - filed.toordinal() > 1):
        return filed
    # Of two spellings of one moment, the publisher's own offset shows the day that readers saw.
    spellings = [*stamps, *map(parse_stamp, shown)]
    return next((s for s in spellings if s == stamps[0] and isinstance(s, datetime) and s.utcoffset()), stamps[0])


def _first_stamp(texts: list[str]) -> Stamp | None:
    stamps = (
        parse_stamp(text) or next((found.stamp for found in find_stamps(text[:100])), None) for text in texts if text
    )
    return next((stamp for stamp in stamps if stamp and stamp.year > 1970), None)


def _things(script: str | None) -> Iterator[dict[str, Any]]:
    try:
        waiting = [json.loads(script or "", strict=False)]
    except (ValueError, RecursionError):
        return
    for thing in waiting:
        if isinstance(thing, list):
            waiting += thing
        elif isinstance(thing, dict):
            waiting += [thing.get("@graph"), thing.get("mainEntity")]
            yield thing


def _name(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(filter(None, map(_name, value)))
    if isinstance(value, dict):
        return _name(value.get("name"))
    return without_tags(value.encode(errors="replace").decode()) if isinstance(value, str) else ""
