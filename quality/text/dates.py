"""Dates, weekdays, relative days and clock times in running text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, time, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from qualitygate.text.vocabulary import MONTHS, RELATIVE_DAYS, WEEKDAYS, ZONES
from qualitygate.text.words import any_of, words


@dataclass(frozen=True, slots=True)
class DateMention:
    start: int
    end: int
    text: str
    kind: Literal["date", "month", "weekday", "relative", "time"]
    year: int | None = None
    readings: tuple[tuple[int, int], ...] = ()
    """(month, day); two of them where the order is open, as in 3/4. The day of a bare month is 0."""
    weekday: int | None = None
    """Monday is 0. A date has one where the text gives it."""
    offset: int = 0
    """Days from the time of writing, for `relative`."""
    clocks: tuple[time, ...] = ()
    """Two of them where it could be morning or evening."""
    zone: tzinfo | None = None

    def days(self, written: date) -> list[date]:
        """Each day that it can mean in a text written on that day, the likeliest first."""
        if self.kind == "relative":
            return [written + timedelta(self.offset)]
        if self.kind == "weekday" and self.weekday is not None:
            ahead = (self.weekday - written.weekday()) % 7
            return [written + timedelta(days) for days in (ahead, ahead - 7, ahead + 7)]
        days = []
        for month, day in self.readings if self.kind == "date" else ():
            years = [self.year] if self.year else [written.year - 1, written.year, written.year + 1]
            if valid := [found for year in years if (found := _day(year, month, day))]:
                days.append(min(valid, key=lambda found: abs(found - written)))
        return days


def _day(year: int, month: int, day: int) -> date | None:
    with suppress(ValueError):
        return date(year, month, day)
    return None


_MONTH = r"[^\W\d_]{3,10}"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_ORDINAL = r"(?:st|nd|rd|th|er|º)?"
_YEAR = r"(?:1[89]|20|21)\d\d"
_TO = r" ?(?:[-–—]|to|and|through|until|bis|&) ?"
_ALONE = r"(?<![\w.,/:$€£-])"
_NO_UNIT = r"(?!\w|[.,:/]\d| ?%)"
# "May 3 and 16 tons" is no range.
_ENDS_RANGE = r"(?! (?!(?:at|in|on|and|for|to|but|with|is|are|will|so|from)\b)[a-z])"
_FORMS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"(?<![\w./-])(?P<y>{_YEAR})(?:[-/.]|年)(?P<m>\d\d?)(?:[-/.]|月)(?P<d>\d\d?)(?:日|(?![\d/]|[-.]\d))",
        r"(?<!\d)(?P<m>\d\d?)月(?P<d>\d\d?)日",
        rf"{_ALONE}(?P<a>\d\d?)(?P<sep>[/.-])(?P<b>\d\d?)(?P=sep)(?P<y>{_YEAR}|(?<=/)\d\d){_NO_UNIT}",
        rf"{_ALONE}(?:(?P<d0>{_DAY}){_ORDINAL}\.?{_TO})?(?P<d>{_DAY}){_ORDINAL}\.?(?:(?<=[a-z]) of | de |[ -])"
        rf"(?P<name>{_MONTH})\b(?:\.?(?:,? |-| de )(?P<y>{_YEAR}){_NO_UNIT})?",
        rf"\b(?P<name>{_MONTH})\.? (?:the )?(?P<d>{_DAY}){_ORDINAL}{_NO_UNIT}"
        rf"(?:{_TO}(?P<d1>{_DAY}){_ORDINAL}{_NO_UNIT}{_ENDS_RANGE})?(?:,? ?(?P<y>{_YEAR}){_NO_UNIT})?",
        rf"{_ALONE}(?P<a>\d\d?)(?P<short>/|\.(?=\d\d\.))(?P<b>\d\d?){_NO_UNIT}",
    )
]
_CLOCK = re.compile(
    r"(?:(?<![\w.,:+$€£])|(?P<iso>(?<=\dT)))(?P<h>2[0-4]|[01]?\d)"
    r"(?::(?P<min>[0-5]\d)(?::[0-5]\d(?:\.\d+)?)?|[.h](?P<dot>[0-5]\d)(?= ?(?:[ap]\.?m\b|uhr))|h(?P<hmin>[0-5]\d)\b)?"
    r"(?: ?(?P<half>[ap])(?:m\b|\.m\b\.?)| ?(?P<word>uhr|o'clock)\b)?"
    # Outside a timestamp, 09:00-10:30 is a range.
    r"(?P<offset>Z\b|(?<=:\d\d)(?(iso)[+-]|\+)(?:0\d|1[0-4]):?[034][05])?(?!\d)"
    r"|\b(?P<named>noon|midday|midnight|meio-dia|midi)\b",
    re.I,
)
_HALF_AHEAD = re.compile(rf"{_TO}\d\d?(?::\d\d)? ?([ap])\.?m\b", re.I)
_ZONE_AFTER = re.compile(
    rf"(?:{_TO}\d\d?(?::\d\d)?(?: ?[apAP][mM])?)?,? \(?(?:here )?(?:in )?([A-Z][A-Za-z]+)(?: ([A-Z][a-z]+))?"
)
_ZONE_LATER = re.compile(
    r"(?:[^:;.]{0,25}?|[^;.]{0,4}\d\d?:\d\d[^:;.]{0,12}?)\b([A-Z][A-Za-z]+(?: [A-Z][a-z]+)?) time\b"
)
_NAMES = re.compile(rf"\b(?:{any_of([*WEEKDAYS, *RELATIVE_DAYS, *MONTHS])})\b", re.I)
_NAME_WORDS = frozenset(words(" ".join([*WEEKDAYS, *RELATIVE_DAYS, *MONTHS, "noon midday midnight midi meio"]))) - {
    "this",
    "day",
    "after",
    "before",
    "last",
}
_BEFORE_DATE = re.compile(r"\.?,? (?:\(|the |den |der |le |el )?|\. ")
_LEADS_TO_DATE = {
    "/": {*WEEKDAYS, "on", "by", "until", "due", "from", "since", "before", "after", "through"},
    ".": {*WEEKDAYS, "am", "bis", "zum"},
}
_LEADS_TO_MONTH = re.compile(r"\b(?:in|by|until|from|since|of|for|to|and|last|next|this|early|late|mid|im)\W$", re.I)
_YEAR_AFTER = re.compile(rf",? (?:of )?({_YEAR}){_NO_UNIT}")
_DIGIT = re.compile(r"\d")
_GREETING_MORNING = re.compile(r"(?:guten|heute|am|goede|la|esta) $", re.I)


def find_dates(text: str) -> list[DateMention]:
    """In order of place, and never overlapping."""
    has_digits, has_names = bool(_DIGIT.search(text)), not _NAME_WORDS.isdisjoint(words(text))
    if not has_digits and not has_names:
        return []
    found: dict[int, DateMention] = {}
    taken = bytearray(len(text))

    def keep(mention: DateMention) -> None:
        found[mention.start] = mention
        taken[mention.start : mention.end] = b"\1" * (mention.end - mention.start)

    for form in _FORMS if has_digits else ():
        for match in _matches(form, text) if has_names or "name" not in form.groupindex else ():
            if not any(taken[match.start() : match.end()]):
                for mention in _calendar_dates(match, text):
                    keep(mention)
    for match in _CLOCK.finditer(text):
        if not any(taken[match.start() : match.end()]) and (clock := _clock(match, text)):
            keep(clock)
    for match in _NAMES.finditer(text) if has_names else ():
        if not taken[match.start()] and (named := _named(match, text, found)):
            keep(named)
    return [found[start] for start in sorted(found)]


def _matches(form: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    at = 0
    while match := form.search(text, at):
        name = match.groupdict().get("name")
        if name is None or (name.lower() in MONTHS and name not in ("may", "march", "mar")):
            yield match
            at = match.end()
        else:
            at = match.start() + 1


def _calendar_dates(match: re.Match[str], text: str) -> list[DateMention]:
    parts = match.groupdict()
    year = int(parts["y"]) if parts.get("y") else None
    year = year + 2000 if year is not None and year < 100 else year
    if parts.get("a"):
        before = text[max(0, match.start() - 12) : match.start()]
        # Alone, 3/4 is as likely a fraction or a rating, and 2.08. a figure that ends its sentence.
        if parts.get("short") and _LEADS_TO_DATE[parts["short"]].isdisjoint(words(before)[-1:]):
            return []
        first, second = int(parts["a"]), int(parts["b"])
        readings = [(second, first)] if "." in match[0] else [(first, second), (second, first)]
    else:
        readings = [(MONTHS[parts["name"].lower()] if parts.get("name") else int(parts["m"]), int(parts["d"]))]
    if not (valid := tuple(reading for reading in dict.fromkeys(readings) if _day(2000, *reading))):
        return []
    pieces = [(match.start(), match.end(), valid)]
    if parts.get("d0"):
        pieces = [(*match.span("d0"), ((valid[0][0], int(parts["d0"])),)), (match.start("d"), match.end(), valid)]
    elif parts.get("d1") and int(parts["d1"]) > valid[0][1]:
        last = ((valid[0][0], int(parts["d1"])),)
        pieces = [(match.start(), match.end("d"), valid), (match.start("d1"), match.end(), last)]
    elif parts.get("d1"):
        pieces = [(match.start(), match.end("d"), valid)]
    return [DateMention(start, end, text[start:end], "date", year, days) for start, end, days in pieces]


def _clock(match: re.Match[str], text: str) -> DateMention | None:
    end = match.end()
    if match["named"]:
        clocks: tuple[time, ...] = (time(0), time(23, 59)) if match["named"].lower() == "midnight" else (time(12),)
    else:
        minutes, ahead = match["min"] or match["dot"] or match["hmin"], _HALF_AHEAD.match(text, end)
        if not (minutes or match["half"] or match["word"] or ahead):
            return None
        hour, half = int(match["h"]), (match["half"] or "").lower()
        hours = [hour % 24]
        if half and hour <= 12:
            hours = [hour % 12 + 12 * (half == "p")]
        elif 0 < hour < 12 and match["h"][0] != "0" and not match["offset"]:
            hours.append(hour + 12)
        clocks = tuple(time(hour, int(minutes or 0)) for hour in hours)
    zone: tzinfo | None = None
    if offset := match["offset"]:
        digits = offset[1:].replace(":", "") or "0000"
        shift = timedelta(hours=int(digits[:2]), minutes=int(digits[2:]))
        zone = timezone(-shift if offset[0] == "-" else shift)
    elif named := _ZONE_AFTER.match(text, end):
        zone = (zone_named(f"{named[1]} {named[2]}") if named[2] else None) or zone_named(named[1])
    if not zone and (later := _ZONE_LATER.match(text, end)):
        zone = zone_named(later[1]) or zone_named(later[1].rpartition(" ")[2])
    return DateMention(match.start(), end, text[match.start() : end], "time", clocks=clocks, zone=zone)


@lru_cache(maxsize=1024)
def zone_named(name: str) -> tzinfo | None:
    """The zone of an abbreviation or a city."""
    if name.lower() in ZONES:
        return ZoneInfo(ZONES[name.lower()])
    for area in ("Europe", "America", "Asia", "Australia", "Africa", "Pacific"):
        with suppress(ZoneInfoNotFoundError, ValueError, OSError):
            return ZoneInfo(f"{area}/{name.replace(' ', '_')}")
    return None


def _named(match: re.Match[str], text: str, found: dict[int, DateMention]) -> DateMention | None:
    (start, end), name = match.span(), match[0].lower()
    before = text[max(0, start - 10) : start]
    if name in RELATIVE_DAYS:
        if name in ("morgen", "mañana") and _GREETING_MORNING.search(before):
            return None
        return DateMention(start, end, match[0], "relative", offset=RELATIVE_DAYS[name])
    if name in WEEKDAYS:
        gap = _BEFORE_DATE.match(text, end)
        if gap and (dated := found.get(gap.end())) and dated.kind == "date":
            del found[dated.start]
            return replace(dated, start=start, text=text[start : dated.end], weekday=WEEKDAYS[name])
        is_led = not _LEADS_TO_DATE["/"].isdisjoint(words(before)[-1:])
        is_word = name in ("sat", "sun", "wed", "mon") and not (match[0].istitle() and is_led)
        return None if is_word else DateMention(start, end, match[0], "weekday", weekday=WEEKDAYS[name])
    if name not in MONTHS:
        return None
    if year := _YEAR_AFTER.match(text, end):
        return DateMention(start, year.end(), text[start : year.end()], "month", int(year[1]), ((MONTHS[name], 0),))
    is_plain = len(name) > 3 and name.endswith(("ary", "ber", "june", "july"))
    if match[0].istitle() and (is_plain or (_LEADS_TO_MONTH.search(before) and name not in ("mars", "mayo", "jan"))):
        return DateMention(start, end, match[0], "month", readings=((MONTHS[name], 0),))
    return None
