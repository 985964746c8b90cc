"""Dates and times as files write them: in a cell, a header field or a dateline."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from qualitygate.sources.model import Stamp
from qualitygate.text.vocabulary import MONTHS, WEEKDAYS, ZONES

# Short forms that are safe here, between a day and a year, but would be ordinary words in prose.
_SHORT_MONTHS = "janv ene gen,févr fév fev,mär mrz maerz mrt,avr abr,mag maj,giu,juil lug,ago,set,ott out,nov,déc dic"
_MONTHS = MONTHS | {name: month for month, names in enumerate(_SHORT_MONTHS.split(","), 1) for name in names.split()}
_OFFSET_HOURS = {
    **dict.fromkeys(["Z", "UT", "UTC", "GMT", "WET"], 0),
    **dict.fromkeys(["BST", "CET", "MET", "MEZ", "WEST"], 1),
    **dict.fromkeys(["CEST", "MEST", "MESZ", "EET", "SAST"], 2),
    "EEST": 3,
    "MSK": 3,
    "IST": 5.5,
    "HKT": 8,
    "SGT": 8,
    "AWST": 8,
    "JST": 9,
    "KST": 9,
    "AEST": 10,
    "AEDT": 11,
    "NZST": 12,
    "NZDT": 13,
    "BRT": -3,
    "EDT": -4,
    "EST": -5,
    "CDT": -5,
    "CST": -6,
    "MDT": -6,
    "MST": -7,
    "PDT": -7,
    "PST": -8,
}
_REGIONS = {name.upper(): ZONES[name] for name in ("et", "ct", "mt", "pt", "eastern", "central", "pacific", "uk")}

_WORD = r"[^\W\d_]{3,10}"
_DATE = re.compile(
    rf"""(?<![\w.])(?:
      (?P<y1>\d{{4}})(?:\s?[-/.年년]\s?|\ (?=[a-z]{{3}}\ ))(?P<m1>\d\d?|{_WORD})(?:\s?[-/.月월]\s?|(?<=[a-z])\ )
      (?P<d1>\d\d?)[日일]?(?![,.]\d{{3}})
    | (?P<first>\d\d?)(?P<mark>[-/.])\ ?(?P<second>\d\d?)(?P=mark)(?P<y2>\ ?\d{{4}}|\d\d)
    | (?P<d3>\d\d?)(?:st|nd|rd|th|er|\.)?[-/\ ]?(?:of\ |de\ )?(?P<m3>{_WORD})\.?,?[-/\ ]?(?:de\ )?
      (?P<y3>\d{{4}}|'?\d\d(?![:.,]\d))
    | (?P<m4>{_WORD})\.?[-/\ ](?P<d4>\d\d?)(?:st|nd|rd|th)?(?:,\ ?|[-/\ ])(?P<y4>\d{{4}})
    )(?!\d)""",
    re.VERBOSE | re.IGNORECASE,
)
_CLOCK = rf"""(?P<hour>\d\d?)(?:[:h.](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?|(?=\ ?[ap]\.?m\b))
    (?:\ ?(?P<half>[ap])\.?m\b\.?)?(?:\ Uhr)?
    (?:(?:,(?=\ [-+]\d{{4}}))?\ ?\(?
    (?P<zone>(?:UTC|GMT)\ ?[-+]\d\d?(?::?\d\d)?|[-+](?:\d\d(?::?\d\d)?|\d[03]0)(?![\d:])
    |(?-i:[A-Z][a-z]+|US)/[A-Za-z_]+
    |(?:{"|".join([*_OFFSET_HOURS, *_REGIONS])})\b)(?:(?:\ Standard|\ Daylight)?\ Time)?\)?)?"""
_CLOCK_AFTER = re.compile(rf"(?:T|[\ ,;/|@·•–—_-]{{1,4}}(?:(?:at|um|à|a\ las)\ )?){_CLOCK}", re.VERBOSE | re.IGNORECASE)
_CLOCK_BEFORE = re.compile(rf"(?<![\d.:]){_CLOCK}[\ ,]+(?:on\ )?(?:{_WORD},?\ )?$", re.VERBOSE | re.IGNORECASE)
_CLOCK_ALONE = re.compile(_CLOCK, re.VERBOSE | re.IGNORECASE)
_WEEKDAY = re.compile(rf"(?:(?:{'|'.join(WEEKDAYS)})\.?,? ?|[^\W\d]{{2,3}}(?:\.,? |, ))?", re.IGNORECASE)
_COMPACT = re.compile(r"((?:19|20)\d\d[01]\d[0-3]\d)(?:[T ;]?(\d{4}(?:\d\d)?Z?))?")
_EPOCH = re.compile(r"(?:/Date\()?([1-3]\d{9})(?:\d{3}){0,3}(?:\.\d+)?(?:(?:[-+]\d{4})?\)/)?")
_C_TIME = re.compile(r"^\w{3} (\w{3} \d\d?) (\d\d:\d\d:\d\d(?: \S+)?) (\d{4})$")
_DATE_IN_URL = re.compile(r"[/_-]((?:19|20)\d\d)(?:([/_-])(\d\d?|[a-z]{3})\2(\d\d?(?=/)|\d\d)(?!\w)|(\d\d)(\d\d)(?=/))")
_PACKED_CLOCK = re.compile(r"(\d\d?)(\d\d)(\d\d)")
_AGO = re.compile(r"(\d{1,3}|an?) (min|hour|day|week|month|year)\w* ago", re.IGNORECASE)
_MINUTES = {"min": 1, "hour": 60, "day": 1440, "week": 10_080, "month": 43_200, "year": 525_600}
_LONGEST = 80
_SHORTEST = 6
_LEAST_MONTHS = 6
"""As many firsts of a month in a row are a monthly series."""
_CENTURY_TURN = 69
"""Two-digit years from here on are in the 1900s, as POSIX has it."""


@dataclass(frozen=True, slots=True)
class Found:
    """A stamp within a line of text."""

    stamp: Stamp
    start: int
    end: int


def parse_stamp(text: str, day_first: bool | None = None) -> Stamp | None:
    """The stamp that the whole text spells, epoch times included.

    `day_first` settles only a date that could be either. Left open, `03.04.2026` is day first and `03/04/2026` is not.
    """
    if not _SHORTEST <= len(text) <= _LONGEST:
        return None
    text = " ".join(text.split())
    if text[4:5] == "-" and text[7:8] == "-":
        try:
            return _plausible(
                date.fromisoformat(text) if len(text) == 10 else datetime.fromisoformat(text).replace(microsecond=0)
            )
        except ValueError:
            pass
    if compact := _COMPACT.fullmatch(text):
        try:
            return datetime.fromisoformat("T".join(compact.groups())) if compact[2] else date.fromisoformat(text)
        except ValueError:
            return None
    if epoch := _EPOCH.fullmatch(text):
        return datetime.fromtimestamp(int(epoch[1]), UTC)
    text = _C_TIME.sub(r"\1 \3 \2", text)
    found = next(find_stamps(text, day_first), None)
    if (
        found
        and _WEEKDAY.fullmatch(text, 0, found.start)
        and re.fullmatch(r"\.?| ?\(.*\)| [A-Z]{1,5}", text[found.end :])
    ):
        return found.stamp
    return None


def parse_stamps(column: Sequence[str], day_first: bool | None = None) -> list[Stamp | None]:
    """A column's stamps, all read in one order of day and month. The column's own evidence outranks `day_first`."""
    distinct = dict.fromkeys(column)
    order = day_order(distinct)
    stamps = {text: parse_stamp(text, day_first if order is None else order) for text in distinct}
    return [stamps[text] for text in column]


def find_stamps(text: str, day_first: bool | None = None) -> Iterator[Found]:
    """Each full date in a line, with the time of day that stands next to it."""
    position = 0
    while match := _DATE.search(text, position):
        day = _day(match, day_first)
        if day is None:
            position = match.start() + 1
            continue
        start, end = match.span()
        clock = _CLOCK_AFTER.match(text, end) or _CLOCK_BEFORE.search(text, max(position, start - 40), start)
        # "12.50" beside a date is a price, unless something marks it as a time.
        stamp = _at(day, clock) if clock and re.search(r"[:a-zA-Z]", text[clock.start("hour") : clock.end()]) else None
        if clock and stamp:
            start, end = min(start, clock.start()), max(end, clock.end())
        yield Found(stamp or day, start, end)
        position = end


def day_order(texts: Iterable[str]) -> bool | None:
    """Whether these dates put the day first, where they show it."""
    either = set()
    for text in texts:
        match = _DATE.search(text, 0, 200) if text[4:5] != "-" or not text[:4].isdigit() else None
        if match and match["first"]:
            first, second = int(match["first"]), int(match["second"])
            if min(first, second) <= 12 < max(first, second) <= 31:
                return first > 12
            either.add((match["y2"], first, second))
    # A run of days within one month is far likelier than the same day of several months, but for the first.
    firsts, seconds = {(year, first) for year, first, _ in either}, {(year, second) for year, _, second in either}
    if len(firsts) == 1 < len(seconds) and (len(seconds) < _LEAST_MONTHS or min(firsts)[1] != 1):
        return False
    if len(seconds) == 1 < len(firsts) and (len(firsts) < _LEAST_MONTHS or min(seconds)[1] != 1):
        return True
    return None


def with_clock(day: Stamp, text: str) -> Stamp:
    """Joins a date to the time of day that a separate column gives."""
    if digits := _PACKED_CLOCK.fullmatch(text):
        text = ":".join(digits.groups())
    clock = _CLOCK_ALONE.fullmatch(text)
    stamp = _at(day, clock) if clock else None
    return stamp if stamp and stamp.time() != time.min else day  # daily bars fill the column with zeros


def is_time_of_day(text: str) -> bool:
    return bool(_CLOCK_ALONE.fullmatch(text) or _PACKED_CLOCK.fullmatch(text))


def date_in_address(url: str) -> Stamp | None:
    """The day under which a site files a page, as in `/2026/03/10/`."""
    found = _DATE_IN_URL.search(url)
    return parse_stamp("-".join(filter(None, found.group(1, 3, 4, 5, 6)))) if found else None


def count_back(text: str, asked: Stamp) -> Stamp | None:
    """The time that a search engine meant by "3 hours ago"."""
    ago = _AGO.fullmatch(text)
    return (
        asked - timedelta(minutes=_MINUTES[ago[2].lower()] * (int(ago[1]) if ago[1].isdigit() else 1)) if ago else None
    )


def newest(stamps: Iterable[Stamp | None]) -> Stamp | None:
    """The latest, as written. For this ordering alone, a stamp without a zone counts as UTC."""
    return max(filter(None, stamps), key=_moment, default=None)


def day_of(stamp: Stamp) -> date:
    return stamp.date() if isinstance(stamp, datetime) else stamp


def _moment(stamp: Stamp) -> datetime:
    if not isinstance(stamp, datetime):
        return datetime.combine(stamp, time.min, UTC)
    return stamp if stamp.tzinfo else stamp.replace(tzinfo=UTC)


def _plausible(stamp: Stamp) -> Stamp | None:
    """Programs write year 1 or 9999 for "no date"."""
    return stamp if 1800 <= stamp.year < 2200 else None


def _day(match: re.Match[str], day_first: bool | None) -> date | None:
    year = int((match["y1"] or match["y2"] or match["y3"] or match["y4"]).lstrip("' "))
    if year < 100:
        year += 2000 if year < _CENTURY_TURN else 1900
    if match["first"]:
        month, day = int(match["first"]), int(match["second"])
        if month > 12 or (day <= 12 and (match["mark"] == "." if day_first is None else day_first)):
            month, day = day, month
    else:
        name = match["m1"] or match["m3"] or match["m4"]
        month = int(name) if name.isdecimal() else _MONTHS.get(name.lower(), 0)
        day = int(match["d1"] or match["d3"] or match["d4"])
    try:
        return _plausible(date(year, month, day))
    except ValueError:
        return None


def _at(day: date, clock: re.Match[str]) -> datetime | None:
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"].lower() == "p")
    try:
        return datetime.combine(
            day, time(hour, int(clock["minute"] or 0), int(clock["second"] or 0)), zone(clock["zone"])
        )
    except ValueError:
        return None


def zone(name: str | None) -> tzinfo | None:
    """The zone for an abbreviation, an offset, an IANA name or a name that Windows uses."""
    if not name:
        return None
    if (hours := _OFFSET_HOURS.get(name.upper())) is not None:
        return timezone(timedelta(hours=hours))
    if name.endswith(" Time"):
        from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

        name = WINDOWS_TO_OLSON.get(name, name)
    try:
        if offset := re.search(r"([-+])(\d\d?):?(\d\d)?$", name):
            shift = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
            return timezone(-shift if offset[1] == "-" else shift)
        return ZoneInfo(_REGIONS.get(name.upper(), name))
    except (KeyError, ValueError, OSError):
        return None
