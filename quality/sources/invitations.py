"""Calendars and invitations (iCalendar)."""

import re
from datetime import date, datetime, timedelta
from typing import Any

from qualitygate.errors import GateError
from qualitygate.sources.file import File
from qualitygate.sources.model import Document, Event, Recurrence, Stamp, Table
from qualitygate.sources.stamps import day_of
from qualitygate.sources.tidying import is_html, tidy, without_tags

_LABELS = {"organizer": "organiser", "attendee": "attendees", "rrule": "repeats"}
_OF_THE_EVENT = frozenset({"summary", "dtstart", "dtend", "duration", "status", "recurrence-id", "exdate", "rdate"})
_BOOKKEEPING = frozenset({"uid", "dtstamp", "sequence", "created", "last-modified", "class", "x-alt-desc"})


def read_calendar(file: File) -> list[Document]:
    """A calendar has no `published`: when its events were written says nothing of its age."""
    from icalendar import Calendar

    try:
        calendars = Calendar.from_ical(re.sub(r"(?<! ) +\n(?![ \t])", "\n", file.text.strip()).encode(), multiple=True)
    except ValueError as error:
        raise GateError(f"it is not a valid calendar: {str(error)[:200]}") from None
    if not calendars:
        raise GateError("it is not a whole calendar")
    document, tasks = Document("text", file.source, is_timeless=True), {}
    entries = [
        (calendar, part) for calendar in calendars for part in calendar.walk() if part.name in ("VEVENT", "VTODO")
    ]
    for number, (calendar, entry) in enumerate(entries, 1):
        place = f"event {number}"
        for name in sorted({str(name) for name, _ in entry.errors}):
            entry.pop(name, None)
            document.unread.append(f"{place}: a line is not valid ({name})")
        if entry.name == "VEVENT" and (event := _event(entry, place)):
            event.status = "cancelled" if str(calendar.get("METHOD")).upper() == "CANCEL" else event.status
            document.events.append(event)
        else:
            tasks[place] = _fields(entry, _BOOKKEEPING)
    if names := list(dict.fromkeys(name for fields in tasks.values() for name in fields)):
        rows = [[fields.get(name, "") for name in names] for fields in tasks.values()]
        document.tables.append(Table(file.source, names, rows, list(tasks), "tasks"))
    return [document]


def read_recurrence(lines: list[str]) -> Recurrence:
    """From lines such as `RRULE:FREQ=WEEKLY` and `EXDATE:20260311T090000Z`, which services give as they are."""
    from icalendar import Event as Entry

    return _recurrence(Entry.from_ical("\n".join(["BEGIN:VEVENT", *lines, "END:VEVENT"]).encode()))


def last_day(start: Stamp, end: Stamp | None) -> Stamp | None:
    """Calendars end an all-day event on the day after its last."""
    return end if isinstance(end, datetime) or not end else max(end - timedelta(days=1), day_of(start))


def _event(entry: Any, place: str) -> Event | None:
    replaces = _stamp(entry, "RECURRENCE-ID")
    if not (start := _stamp(entry, "DTSTART") or replaces):
        return None
    length = getattr(entry.get("DURATION"), "dt", None)
    end = start + length if isinstance(length, timedelta) else _stamp(entry, "DTEND")
    status, recurrence = str(entry.get("STATUS", "")).lower(), _recurrence(entry)
    return Event(
        _text(entry.get("SUMMARY")),
        start,
        last_day(start, end),
        "" if status == "confirmed" else status,
        place,
        _fields(entry, _OF_THE_EVENT | _BOOKKEEPING),
        series=str(entry.get("UID", place)),
        recurrence=recurrence if recurrence.rules or recurrence.added else None,
        replaces=replaces,
    )


def _recurrence(entry: Any) -> Recurrence:
    def stamps(name: str) -> list[Stamp]:
        values = (value.dt for line in _listed(entry.get(name)) for value in line.dts)
        return [value[0] if isinstance(value, tuple) else value for value in values]

    return Recurrence([_text(rule).upper() for rule in _listed(entry.get("RRULE"))], stamps("RDATE"), stamps("EXDATE"))


def _fields(entry: Any, left_out: frozenset[str]) -> dict[str, str]:
    named = ((name.lower(), value) for name, value in entry.items())
    return {_LABELS.get(name, name): text for name, value in named if name not in left_out and (text := _text(value))}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _stamp(entry: Any, name: str) -> Stamp | None:
    value = getattr(entry.get(name), "dt", None)
    return value if isinstance(value, date) else None


def _text(value: Any) -> str:
    if value is None or isinstance(value, list):
        return ", ".join(map(_text, _listed(value)))
    if isinstance(stamp := getattr(value, "dt", None), date):
        return stamp.isoformat()
    if not isinstance(value, str):
        written = value.to_ical()
        return tidy(written.decode(errors="replace") if isinstance(written, bytes) else written)
    if not value.lower().startswith("mailto:"):
        return without_tags(value) if is_html(value) else tidy(value)
    details = getattr(value, "params", {})
    address, answer = value[len("mailto:") :], str(details.get("PARTSTAT", "")).lower()
    person = f"{details['CN']} <{address}>" if details.get("CN", address) != address else address
    return tidy(f"{person} ({answer})" if answer else person)
