import json
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from source_files import one

from qualitygate.sources.occurrences import with_occurrences

NOW = datetime(2026, 3, 11, 6, tzinfo=ZoneInfo("America/New_York"))
WEEKLY = "UID:1\nSUMMARY:Rota\nDTSTART;TZID=America/New_York:20260107T093000\nDURATION:PT30M\nRRULE:FREQ=WEEKLY"


def ics(*events):
    return "BEGIN:VCALENDAR\n" + "".join(f"BEGIN:VEVENT\n{event}\nEND:VEVENT\n" for event in events) + "END:VCALENDAR\n"


def calendar(content, name="c.ics", now=NOW):
    return with_occurrences(one(name, content), now)


def listed(content, name="c.ics"):
    return [(f"{event.start:%m-%d %H:%M}", event.status) for event in calendar(content, name).events]


def test_a_series_is_written_out_from_a_week_back_to_a_month_ahead_on_its_own_clock():
    days = ["03-04", "03-11", "03-18", "03-25", "04-01", "04-08"]
    assert listed(ics(WEEKLY)) == [(f"{day} 09:30", "") for day in days]
    assert calendar(ics(WEEKLY)).events[1].sentence == "Rota: Wednesday 11 March 2026, 09:30 to 10:00 EDT"


def test_a_series_set_abroad_follows_the_summer_time_of_its_own_zone():
    events = calendar(ics(WEEKLY.replace("America/New_York", "Europe/Berlin"))).events
    assert [f"{event.start:%H:%M}" for event in events] == ["03:30", "04:30", "04:30", "04:30", "03:30", "03:30"]
    assert events[0].fields["time where it was set"] == "09:30 Europe/Berlin"


def test_moved_and_cancelled_occurrences_say_so():
    found = listed(
        ics(
            WEEKLY + ";UNTIL=20260401T133000Z\nEXDATE:20260318T133000Z",
            "UID:1\nSUMMARY:Rota\nRECURRENCE-ID:20260311T133000Z\nDTSTART:20260311T180000Z",
            "UID:1\nSUMMARY:Rota\nRECURRENCE-ID:20260325T133000Z\nDTSTART:20260326T133000Z",
            "UID:1\nRECURRENCE-ID:20260401T133000Z\nSTATUS:CANCELLED",
        )
    )
    assert found[1:] == [
        ("03-11 14:00", "moved from 09:30"),
        ("03-18 09:30", "cancelled"),
        ("03-26 09:30", "moved from 2026-03-25 09:30"),
        ("04-01 09:30", "cancelled"),
    ]


def test_all_day_events_end_on_their_last_day_and_a_rare_one_shows_its_next_time():
    trip = "SUMMARY:Trip\nDTSTART;VALUE=DATE:20260310\nDTEND;VALUE=DATE:20260313"
    birthday = "SUMMARY:Birthday\nDTSTART;VALUE=DATE:19800704\nDTEND;VALUE=DATE:19800705\nRRULE:FREQ=YEARLY"
    assert [(event.start, event.end) for event in calendar(ics(birthday, trip)).events] == [
        (date(2026, 3, 10), date(2026, 3, 12)),
        (date(2026, 7, 4), date(2026, 7, 4)),
    ]


@pytest.mark.parametrize("rule", ["SECONDLY", "DAILY;INTERVAL=0", "WEEKLY;BYSETPOS=0"])
def test_a_rule_that_cannot_be_followed_is_named_and_costs_no_other_event(rule):
    found = calendar(ics(WEEKLY, WEEKLY.replace("UID:1", "UID:2").replace("WEEKLY", rule)))
    assert len(found.events) == 7
    assert found.unread[0].startswith("event 2: when 'Rota' repeats could not be worked out")


def test_dates_that_never_come_end_at_the_limit():
    found = calendar(ics(*[WEEKLY.replace("WEEKLY", "YEARLY;BYMONTH=2;BYMONTHDAY=30")] * 9))
    assert "over the limit" in found.unread[-1]


def test_a_task_in_a_calendar_is_a_row():
    tasks = ics("SUMMARY:Pay rent\nDUE;VALUE=DATE:20260312\nSTATUS:NEEDS-ACTION").replace("VEVENT", "VTODO")
    found = calendar(tasks)
    assert (found.events, found.tables[0].rows) == ([], [["Pay rent", "2026-03-12", "NEEDS-ACTION"]])


def at(text, zone="America/New_York"):
    return {"dateTime": text, "timeZone": zone}


def test_google_calendar():
    series = {"id": "a", "summary": "Rota", "start": at("2026-01-07T09:30:00-05:00")}
    series["recurrence"] = ["RRULE:FREQ=WEEKLY;UNTIL=20260319T000000Z"]
    moved = {"recurringEventId": "a", "summary": "Rota", "originalStartTime": at("2026-03-11T09:30:00-04:00")}
    moved |= {"start": at("2026-03-11T11:00:00-04:00"), "attendees": [{"self": True, "responseStatus": "declined"}]}
    dropped = {"recurringEventId": "a", "status": "cancelled", "originalStartTime": at("2026-03-18T09:30:00-04:00")}
    assert listed({"items": [series, moved, dropped]}, "c.json") == [
        ("03-04 09:30", ""),
        ("03-11 11:00", "moved from 09:30, declined"),
        ("03-18 09:30", "cancelled"),
    ]


def test_microsoft_graph():
    call = {"subject": "Call", "start": at("2026-03-11T18:00:00.0000000", "UTC"), "isCancelled": True}
    call |= {"organizer": {"emailAddress": {"name": "Pat", "address": "pat@example.com"}}, "bodyPreview": "Bring it."}
    board = {"subject": "Board", "start": at("2026-01-08T09:00:00.0000000", "Pacific Standard Time")}
    pattern = {"type": "relativeMonthly", "interval": 1, "daysOfWeek": ["thursday"], "index": "second"}
    board["recurrence"] = {"pattern": pattern, "range": {"type": "endDate", "endDate": "2026-03-31"}}
    assert listed({"value": [call, board]}, "c.json") == [("03-11 14:00", "cancelled"), ("03-12 12:00", "")]
    assert calendar({"value": [call]}, "c.json").events[0].fields["organizer.emailAddress.name"] == "Pat"


def test_a_zone_that_is_not_known_is_named_and_not_guessed():
    found = one("c.json", {"value": [{"subject": "Call", "start": at("2026-03-11T18:00:00", "Customized Time Zone")}]})
    assert (found.events, found.unread) == ([], ["value[0]: its time zone, 'Customized Time Zone', is not known"])


def test_a_calendar_saved_as_a_spreadsheet():
    rows = "Subject,Start Date,Start Time,End Date,End Time,All day event,Location\n"
    rows += "Call,3/13/2026,2:00:00 PM,3/13/2026,2:30:00 PM,False,Room 4\n"
    [event] = calendar(rows, "c.csv").events
    assert (event.sentence, event.fields) == ("Call: Friday 13 March 2026, 14:00 to 14:30 EDT", {"Location": "Room 4"})


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(1, 9), st.integers(0, 900), st.sampled_from(["Europe/London", "Australia/Sydney", "UTC"]))
def test_every_form_of_one_series_gives_the_days_that_counting_gives(interval, age, zone):
    first = datetime(2026, 1, 1, 12) - timedelta(days=age)
    rule = f"RRULE:FREQ=DAILY;INTERVAL={interval}"
    start = at(first.isoformat(), zone)
    forms = {
        "c.ics": ics(f"SUMMARY:A\nDTSTART;TZID={zone}:{first:%Y%m%dT%H%M%S}\n{rule}"),
        "g.json": json.dumps({"summary": "A", "start": start, "recurrence": [rule]}),
        "m.json": json.dumps(
            {"subject": "A", "start": start, "recurrence": {"pattern": {"type": "daily", "interval": interval}}}
        ),
    }
    now = datetime(2026, 3, 25, 6, tzinfo=ZoneInfo(zone))
    days = (first + timedelta(days=interval * step) for step in range(1100))
    expected = [day for day in days if date(2026, 3, 18) <= day.date() <= date(2026, 4, 25)]
    for name, content in forms.items():
        assert [event.start.replace(tzinfo=None) for event in calendar(content, name, now).events] == expected


def test_an_event_whose_date_could_be_either_is_named_and_not_guessed():
    found = one("c.csv", "Subject,Start,End,Location\nCall,03/04/2026 14:00,03/04/2026 15:00,Room 4\n")
    assert not found.events
    assert "could have the day or the month first" in found.unread[0]
