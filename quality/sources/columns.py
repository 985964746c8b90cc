"""What the names of columns and fields mean, however they are spelled."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(maxsize=4096)
def field_words(name: str) -> tuple[str, ...]:
    """`regularMarketTime`, `<Regular_Market_Time>` and `07. regular market time` give the same words."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"^\d+[a-z]?\. ", "", name[:200]))
    plain = "".join(c for c in unicodedata.normalize("NFKD", spaced) if not "\u0300" <= c <= "\u036f")
    return tuple(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain).lower()))


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A name without case, accents, spaces or punctuation."""
    return "".join(field_words(name))


def names(text: str) -> tuple[str, ...]:
    """A list of keys, most telling first."""
    return tuple(text.split())


_DATE_WORDS = frozenset(
    names(
        "date dates datetime day time times timestamp timestamps ts t dt asof updated refreshed published observed "
        "period session epoch unix datum zeitpunkt stand tag handelstag kursdatum kurszeit fecha data jour "
        "tradedate pricedate quotedate lastupdate lastupdated created modified 約定日 基準日 日付 日時 日期 年月日"
    )
)
_CLOCK_WORDS = frozenset(names("time zeit uhrzeit kurszeit heure hora ora tijd 時刻 时间"))
_OF_THE_RECORD = frozenset(
    names("regular price quote trade trading market close latest observation asof nav valuation kursdatum published")
)
_OF_THE_DOWNLOAD = frozenset(
    names(
        "fetch fetched download downloaded retrieved retrieval export exported generated scraped crawled cached "
        "synced saved accessed clipped requested request server printed extracted pulled queried ingested imported "
        "loaded collected realtime erstellt abgerufen abruf exportiert exportdatum"
    )
)
_OF_SOMETHING_ELSE = frozenset(
    names(
        "due deadline expiry expires expiration maturity next ex dividend div earnings pay payable payment settle "
        "settlement purchase purchased bought buy acquired acquisition opened entry added since inception ipo listing "
        "first birth founded start until previous prev prior pre high low ath atl split fiscal renewal target "
        "volume vol joined hired kaufdatum kauf falligkeit"
    )
)


def is_download_time(name: str) -> bool:
    """Whether a field or a title tells when the file was made, which says nothing of the age of its data."""
    return not _OF_THE_DOWNLOAD.isdisjoint(field_words(name))


def is_date(name: str) -> bool:
    """Whether the name says that the column holds a date or time."""
    parts = field_words(name)
    return (
        not _DATE_WORDS.isdisjoint(parts)
        or key(name).rstrip("12") in _DATE_WORDS
        or parts[-1:] in (("at",), ("of",), ("utc",))
    )


def is_clock(name: str) -> bool:
    """Whether the column may hold the time of day for a date in another."""
    return not _CLOCK_WORDS.isdisjoint(field_words(name))


def date_rank(name: str) -> int:
    """How surely dates under this name tell the time of their record: 0 for not at all, up to 3."""
    parts = field_words(name)
    if is_download_time(name) or not _OF_SOMETHING_ELSE.isdisjoint(parts) or "postmarket" in key(name):
        return 0
    if not is_date(name) or "created" in parts:
        return 1
    return 3 if not _OF_THE_RECORD.isdisjoint(parts) or key(name) in ("date", "datum", "asof", "asofdate") else 2
