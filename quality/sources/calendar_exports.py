"""Events as services and spreadsheets export them: Google Calendar, Microsoft Graph, and plain JSON or CSV."""

from datetime import date, datetime

from qualitygate.errors import GateError
from qualitygate.sources import columns
from qualitygate.sources.bodies import named_values
from qualitygate.sources.columns import names
from qualitygate.sources.fields import MESSAGE, FieldLookup, Tree
from qualitygate.sources.invitations import last_day, read_recurrence
from qualitygate.sources.model import Event, Recurrence, Stamp
from qualitygate.sources.stamps import day_of, parse_stamp, with_clock, zone
from qualitygate.sources.tidying import is_html, tidy, without_tags

_TITLE = names("summary subject title name")
_START = names("start startdatetime dtstart startsat startat startdate starttime")
_END = names("end enddatetime dtend endsat endat enddate endtime")
_ORIGINAL_START = names("originalstarttime originalstart")
_ALL_DAY = names("isallday allday alldayevent")
_OF_A_MEETING = (*_ALL_DAY, *names("attendees organizer organiser location recurrence calendar meetingorganizer"))
_READ = frozenset((*_START, *_END, *_ORIGINAL_START, *_ALL_DAY, "recurrence", "status", "iscancelled"))
_BOOKKEEPING = frozenset(
    names(
        "id kind etag odataetag icaluid uid changekey recurringeventid seriesmasterid sequence htmllink weblink "
        "created updated createddatetime lastmodifieddatetime reminders"
    )
)
_WEEK_OF_MONTH = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": -1}


def is_event(record: FieldLookup) -> bool:
    if record.has(("recurringeventid",)):
        return True
    if not record.has(_START) or record.has(MESSAGE.sender):
        return False
    start = next((value for _, value in record.all(_START)), "")
    is_wrapped = isinstance(start, dict) and record.has(("summary", "subject", "icaluid"))
    is_meeting = record.has(_TITLE) and record.has(_END) and record.has(_OF_A_MEETING)
    return (is_wrapped or is_meeting) and bool(parse_stamp(_written(start)[0]))


def exported_event(fields: dict[str, Tree], place: str, day_first: bool | None = None, home_zone: str = "") -> Event:
    """`home_zone` is the calendar's own, for times that name none."""
    record = FieldLookup(fields)
    home_zone = record.text(("timezone", "tz")) or home_zone
    replaces = event_time(record, _ORIGINAL_START, day_first, home_zone)
    start = event_time(record, _START, day_first, home_zone) or replaces
    if not start:
        raise GateError("its start is no date")
    end = event_time(record, _END, day_first, home_zone)
    if end is None and isinstance(start, datetime):  # one date, with two times of day
        end = with_clock(start.date(), record.text(("endtime",)))
        end = end.replace(tzinfo=start.tzinfo) if isinstance(end, datetime) else None
    if record.text(_ALL_DAY).lower() in ("true", "yes", "1"):
        start, end = day_of(start), end and day_of(end)
    title, rest = record.text(_TITLE), {}
    for path, text in named_values({name: value for name, value in fields.items() if _is_told(name)}):
        if text != title:
            rest[path] = without_tags(text) if is_html(text) else tidy(text)
    recurrence = _recurrence(record)
    if recurrence:
        rest["repeats"] = "; ".join(recurrence.rules)
        # Graph gives times in UTC, and the zone on whose clock they repeat apart.
        own_zone = zone(record.text(("originalstarttimezone",)))
        start = start.astimezone(own_zone) if own_zone and isinstance(start, datetime) and start.tzinfo else start
    series = record.text(("recurringeventid", "seriesmasterid", "id")) or place
    return Event(tidy(title), start, last_day(start, end), _status(record), place, rest, series, recurrence, replaces)


def event_time(record: FieldLookup, keys: tuple[str, ...], day_first: bool | None, home_zone: str = "") -> Stamp | None:
    """A time with its zone, from `{"dateTime": ..., "timeZone": ...}`, one field, or a date beside a time of day."""
    (text, zone_name), *others = [_written(value) for _, value in record.all(keys)] or [("", "")]
    stamp = parse_stamp(text, day_first)
    if day_first is None and stamp != parse_stamp(text, True):
        raise GateError(f"its date, {text}, could have the day or the month first; write it as year-month-day")
    if stamp and others and not isinstance(stamp, datetime):
        stamp = with_clock(stamp, others[0][0])
    if not isinstance(stamp, datetime) or not (zone_name := zone_name or home_zone):
        return stamp
    if own_zone := zone(zone_name):
        return stamp.astimezone(own_zone) if stamp.tzinfo else stamp.replace(tzinfo=own_zone)
    if not stamp.tzinfo:
        raise GateError(f"its time zone, {zone_name[:60]!r}, is not known")
    return stamp


def _written(value: Tree) -> tuple[str, str]:
    if not isinstance(value, dict):
        return str(value), ""
    parts = FieldLookup(value)
    return parts.text(("datetime", "date", "local")), parts.text(("timezone",))


def _is_told(name: str) -> bool:
    return columns.key(name) not in _READ and columns.key(name) not in _BOOKKEEPING


def _status(record: FieldLookup) -> str:
    stated = record.text(("status",)).lower()
    if stated in ("cancelled", "canceled") or record.text(("iscancelled",)) == "true":
        return "cancelled"
    guests = [guest for _, value in record.all(("attendees",)) for guest in value if isinstance(guest, dict)]
    answers = [str(guest.get("responseStatus")) for guest in guests if guest.get("self") == "true"]
    answers += [text for _, value in record.all(("responsestatus",)) for _, text in named_values(value)]
    if "declined" in answers:
        return "declined"
    if not {"tentative", "tentativelyAccepted"}.isdisjoint(answers):
        return "tentative"
    return "" if stated == "confirmed" else stated


def _recurrence(record: FieldLookup) -> Recurrence | None:
    for _, value in record.all(("recurrence",)):
        try:
            if isinstance(value, dict):
                return Recurrence([_graph_rule(value)])
            lines = [str(line) for line in value] if isinstance(value, list) else [value]
            return read_recurrence([f"RRULE:{line}" if line.startswith("FREQ=") else line for line in lines])
        except (ValueError, KeyError, AttributeError):
            return Recurrence([", ".join(text for _, text in named_values(value))])  # named as unread when expanded
    return None


def _graph_rule(recurrence: dict[str, Tree]) -> str:
    given = {path.rpartition(".")[2]: text for path, text in named_values(recurrence["pattern"])}
    given |= {f"range.{path}": text for path, text in named_values(recurrence.get("range", ""))}
    is_relative = given["type"].startswith("relative")
    frequency = given["type"].removeprefix("absolute").removeprefix("relative").upper()
    parts = {"FREQ": frequency, "INTERVAL": given.get("interval", "1")}
    if frequency == "WEEKLY" or is_relative:
        parts["BYDAY"] = ",".join(day[:2].upper() for day in given["daysOfWeek"].split(", "))
        parts["WKST"] = given.get("firstDayOfWeek", "sunday")[:2].upper()
    if is_relative:
        parts["BYSETPOS"] = str(_WEEK_OF_MONTH[given.get("index", "first")])
    elif frequency in ("MONTHLY", "YEARLY"):
        parts["BYMONTHDAY"] = given["dayOfMonth"]
    if frequency == "YEARLY":
        parts["BYMONTH"] = given["month"]
    if given.get("range.type") == "endDate":
        parts["UNTIL"] = f"{date.fromisoformat(given['range.endDate']):%Y%m%d}"
    elif given.get("range.type") == "numbered":
        parts["COUNT"] = given["range.numberOfOccurrences"]
    return ";".join(f"{name}={value}" for name, value in parts.items())
