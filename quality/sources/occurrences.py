"""A calendar as it stands on one day: in the reader's time zone, with its repeating events written out."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta, tzinfo

from dateutil.rrule import rrulestr

from qualitygate.sources.model import Document, Event, Stamp
from qualitygate.sources.stamps import day_of, parse_stamp

_LOOK_BACK = timedelta(days=7)
_LOOK_AHEAD = timedelta(days=31)
_MOST_STEPS = 1_000_000
"""Occurrences counted through for one calendar: those of 250 daily events that began ten years ago."""
_MOST_OCCURRENCES = 1_000
"""Of one event within the window."""
_YEARS_ON = 7600
"""The library searches up to the year 9999 for a date that may not exist, such as 30 February. The calendar repeats
every 400 years, so rules are worked out this much later, where that search is short."""
_FRUITLESS_SEARCH = _MOST_STEPS // 4
_DAILY_OR_RARER = re.compile(r"FREQ=(?:DAILY|WEEKLY|MONTHLY|YEARLY)\b")


def with_occurrences(document: Document, now: datetime) -> Document:
    """The document with its events in order and in the zone of `now`.

    An event that repeats is listed from a week before `now` to a month after it; if it does not occur then, once, at
    its next time or else its last.
    """
    if not document.events:
        return document
    assert now.tzinfo
    changed: dict[str, set[datetime]] = defaultdict(set)
    for event in document.events:
        if event.replaces:
            changed[event.series].add(_moment(event.replaces, event.start, now.tzinfo))
    series = {event.series: event for event in document.events if event.recurrence}
    expansion, events, unread = _Expansion(now), [], list(document.unread)
    for event in document.events:
        if event.replaces:
            events.append(_changed(event, series.get(event.series), now.tzinfo))
            continue
        try:
            found = list(expansion.occurrences(event)) if event.recurrence else [event]
        except (ValueError, TypeError, IndexError, OverflowError) as error:
            unread.append(f"{event.place}: when {event.title!r} repeats could not be worked out ({error})")
            found = [event]
        events += [one for one in found if _moment(one.start, one.start, now.tzinfo) not in changed[event.series]]
    local = [_in_zone(event, now.tzinfo) for event in events]
    local.sort(key=lambda event: _moment(event.start, event.start, now.tzinfo).timestamp())
    return replace(document, events=local, unread=unread)


class _Expansion:
    def __init__(self, now: datetime) -> None:
        self._now = now
        self._steps_left = _MOST_STEPS

    def occurrences(self, event: Event) -> Iterator[Event]:
        """Rules run on the clock of the event's own zone, so 09:00 stays 09:00 there when summer time begins."""
        assert event.recurrence
        zone = getattr(event.start, "tzinfo", None) or self._now.tzinfo

        def on_its_clock(stamp: Stamp) -> datetime:
            return _moment(stamp, event.start, zone).astimezone(zone).replace(tzinfo=None)

        first, today = on_its_clock(event.start), datetime.combine(on_its_clock(self._now), time.min)
        opening, closing = today - _LOOK_BACK, today + _LOOK_AHEAD + timedelta(days=1)
        length = on_its_clock(event.end) - first if event.end else timedelta()
        starts = {first, *map(on_its_clock, event.recurrence.added)}
        for rule in event.recurrence.rules:
            until = re.search(r"UNTIL=(\w+)", rule)
            last = (until and parse_stamp(until[1])) or date.max
            end = on_its_clock(last) if isinstance(last, datetime) else datetime.combine(last, time.max)
            starts.update(self._starts(re.sub(r"UNTIL=\w+", "", rule), first, end, closing))
        within = [start for start in starts if opening - length <= start < closing]
        if len(within) > _MOST_OCCURRENCES:
            raise ValueError(f"it is over the limit of {_MOST_OCCURRENCES:,} times in five weeks")
        cancelled = set(map(on_its_clock, event.recurrence.cancelled))
        for start in within or [min((start for start in starts if start >= closing), default=max(starts))]:
            yield replace(
                event,
                start=_like(event.start, start, zone),
                end=event.end and _like(event.start, start + length, zone),
                status="cancelled" if start in cancelled else event.status,
                recurrence=None,
            )

    def _starts(self, rule: str, first: datetime, end: datetime, closing: datetime) -> Iterator[datetime]:
        """Up to the rule's end, or to the first after the window."""
        if not _DAILY_OR_RARER.search(rule) or re.search(r"INTERVAL=(?!0*[1-9])|BYSECOND=\d+,", rule):
            raise ValueError("its rule is not daily, weekly, monthly or yearly")
        self._spend(1)
        parts = ";".join(part for part in rule.split(";") if part.strip() and not part.startswith("X-"))
        start = None
        for later in rrulestr(parts, dtstart=first.replace(year=first.year + _YEARS_ON)):
            self._spend(1)
            start = later.replace(year=later.year - _YEARS_ON)
            if start > end:
                return
            yield start
            if start >= closing:
                return
        if start is None:
            self._steps_left -= _FRUITLESS_SEARCH

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise ValueError(f"the calendar is over the limit of {_MOST_STEPS:,} occurrences")


def _changed(event: Event, series: Event | None, zone: tzinfo) -> Event:
    """One occurrence that differs from its series. A cancelled one may come without even a title."""
    assert event.replaces
    was, status = _moment(event.replaces, event.start, zone).astimezone(zone), event.status
    start = _moment(event.start, event.start, zone).astimezone(zone)
    if was != start and status != "cancelled":
        clock = f"{was:%H:%M}" if isinstance(event.replaces, datetime) else ""
        day = f"{was:%Y-%m-%d}" if was.date() != start.date() or not clock else ""
        moved = " ".join(filter(None, ["moved from", day, clock]))
        status = f"{moved}, {status}" if status else moved
    return replace(event, status=status, title=event.title or (series.title if series else ""), replaces=None)


def _in_zone(event: Event, zone: tzinfo) -> Event:
    start, end = (
        _moment(stamp, stamp, zone).astimezone(zone) if isinstance(stamp, datetime) else stamp
        for stamp in (event.start, event.end)
    )
    assert start
    fields, written = event.fields, event.start
    if isinstance(written, datetime) and isinstance(start, datetime):
        is_abroad = bool(written.utcoffset()) and written.utcoffset() != start.utcoffset()
        fields = fields | {"time where it was set": f"{written:%H:%M} {written.tzinfo}"} if is_abroad else fields
    return replace(event, start=start, end=end, fields=fields, recurrence=None)


def _moment(stamp: Stamp, start: Stamp, zone: tzinfo | None) -> datetime:
    """What a stamp leaves unsaid, its time of day or its zone, is as in the event's `start`."""
    if not isinstance(start, datetime):
        return datetime.combine(day_of(stamp), time.min, zone)
    if not isinstance(stamp, datetime):
        stamp = datetime.combine(stamp, start.time())
    return stamp if stamp.tzinfo else stamp.replace(tzinfo=start.tzinfo or zone)


def _like(written: Stamp, moment: datetime, zone: tzinfo | None) -> datetime | date:
    return moment.replace(tzinfo=zone) if isinstance(written, datetime) else moment.date()
