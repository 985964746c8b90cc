import pytest
from source_files import iso, one, read, table

from qualitygate.errors import GateError

PROSE = "The night shift found a leak in the second boiler and has shut it down until the fitter has been to see it."
URL = "https://example.com/a"


def test_an_article_keeps_every_field_once():
    record = {"title": "Fair", "url": URL, "text": PROSE, "date": "2026-03-10", "source": "Herald", "venue": "Hall 2"}
    record["authors"] = [{"name": "Ann Roe", "affiliation": "Leeds"}, {"name": "Bo Li", "affiliation": "York"}]
    found = one("n.json", [record])
    assert (found.author, found.publisher) == ("Ann Roe, Bo Li", "Herald")
    assert found.fields == {
        "venue": "Hall 2",
        "authors[0].name": "Ann Roe",
        "authors[0].affiliation": "Leeds",
        "authors[1].name": "Bo Li",
        "authors[1].affiliation": "York",
    }


def test_a_mail_keeps_its_flags_and_not_its_route():
    record = {"from": "pat@example.com", "subject": "Boiler", "body": PROSE, "isRead": False, "flag": {"state": "on"}}
    assert one("m.json", [record]).fields == {"isRead": "false", "flag.state": "on"}
    sent = "From: pat@example.com\nSubject: Boiler\nReceived: by x\nImportance: high\nCc: bo@example.com\n\nLeak."
    assert one("m.eml", sent).fields == {"importance": "high", "cc": "bo@example.com"}


def test_a_feed_entry_keeps_its_categories_and_extensions():
    item = "<title>Fair</title><category>Town</category><j:salary>41000</j:salary>"
    found = one("f.rss", f"<rss version='2.0' xmlns:j='urn:j'><channel><item>{item}</item></channel></rss>")
    assert found.fields == {"j_salary": "41000", "categories": "Town"}


def test_items_share_the_publication_and_keep_the_fields_of_their_file():
    items = [{"title": title, "text": PROSE} for title in ("Roads", "Parks")]
    found = read("minutes.json", {"committee": "Works", "published": "2026-03-10", "items": items})
    assert [iso(document.published) for document in found] == ["2026-03-10"] * 2
    assert found[0].fields["(file) committee"] == "Works"


@pytest.mark.parametrize(
    "record",
    [
        {"content": PROSE * 3, "is_completed": False, "due": {"date": "2026-03-12"}, "created_at": "2026-01-02"},
        {"title": "Leak", "body": PROSE * 3, "html_url": URL, "state": "open", "assignees": [{"login": "pat"}]},
        {"key": "OPS-1", "fields": {"summary": "Leak", "description": PROSE * 3, "status": "Open", "priority": "Low"}},
        {"subject": "Leak", "requester": "a@example.com", "text": PROSE * 3, "status": "open", "assignee": "pat"},
    ],
)
def test_tasks_and_tickets_are_whole_rows_and_their_dates_are_not_the_age_of_the_list(record):
    found = one("t.json", {"results": [record, record]})
    assert (found.kind, found.published, len(found.tables)) == ("data", None, 1)
    assert PROSE * 3 in found.tables[0].rows[1]


def test_a_state_and_a_priority_make_no_task_of_a_mail_or_an_advisory():
    flags = {"subject": "Leak", "text": PROSE, "status": "open", "priority": "low"}
    assert one("m.json", [flags | {"author_mail": "a@example.com", "at": "2026-03-10"}]).kind == "message"
    advisory = {"title": "Leak", "url": URL, "state": "final", "severity": "high", "published_at": "2026-03-10"}
    assert one("a.json", [advisory]).kind == "article"


def test_chat_is_a_table_with_readable_times():
    said = {"type": "message", "user": "U1", "text": PROSE * 2, "ts": "1773172800.000100"}
    found = table("c.json", [said | {"reactions": [{"name": "eyes"}, {"name": "ok"}]}, said])
    assert found.rows[0] == ["message", "U1", PROSE * 2, "2026-03-10T20:00:00+00:00", "eyes, ok"]


def test_a_forecast_gives_a_table_for_each_series_with_its_units_and_zone():
    forecast = {"utc_offset_seconds": 3600, "hourly_units": {"time": "iso8601", "rain": "mm"}}
    forecast |= {"hourly": {"time": ["2026-03-11T06:00", "2026-03-11T07:00"], "rain": [0, 1.5]}}
    forecast |= {"daily_units": {"rain": "inch"}, "daily": {"time": ["2026-03-11"], "rain": [0.2]}}
    hourly, daily = one("w.json", forecast).tables
    assert (hourly.columns, hourly.rows[1]) == (["time", "rain (mm)"], ["2026-03-11T07:00:00+01:00", "1.5"])
    assert (daily.columns, daily.rows) == (["time", "rain (inch)"], [["2026-03-11", "0.2"]])


def test_a_forecast_in_words_is_no_article():
    period = {"name": "Tonight", "time": "2026-03-11T18:00:00-04:00", "temperature": 41, "detailedForecast": PROSE}
    assert len(table("w.json", {"periods": [period, period]}).rows) == 2


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.json", {"error": "rate limit"}, "error reply, not data: rate limit"),
        ("a.json", {"error": {"code": 401, "message": "Bad key"}}, "Bad key"),
        ("a.json", {"ok": False, "error": "invalid_auth"}, "invalid_auth"),
        ("a.json", {"status": "error", "code": 429, "message": "Out of credits"}, "Out of credits"),
        ("a.json", {"data": None, "errors": [{"message": "No access"}]}, "No access"),
        ("a.json", {"chart": {"result": None, "error": {"description": "No data found"}}}, "No data found"),
        ("a.json", {"message": "Unauthorized"}, "Unauthorized"),
        ("a.csv", {"Information": "Our standard API rate limit is 25 requests a day."}, "rate limit"),
        ("a.rss", "<Error><Code>AccessDenied</Code></Error>", "AccessDenied"),
        ("a.txt", "429 Too Many Requests\n", "Too Many Requests"),
        ("a.html", "<html><h1>Welcome</h1><form><input type='password'></form></html>", "login page"),
        ("a.html", "<html><title>Sign in to your account</title><form><input name=mail></form></html>", "login page"),
        ("a.html", "<html><title>502 Bad Gateway</title><h1>502 Bad Gateway</h1></html>", "server's notice"),
    ],
)
def test_a_refusal_saved_in_place_of_the_data_is_no_source(name, content, reason):
    with pytest.raises(GateError, match=reason):
        read(name, content)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", {"error": None, "result": [{"price": 4}]}),
        ("a.json", {"status": "ok", "articles": []}),
        ("a.json", {"errors": 3, "requests": 900}),
        ("a.json", {"job": "backup", "status": "error", "error": "disk full"}),
        ("a.json", {"errors": [{"time": "2026-03-10T04:00:00Z", "message": "disk full"}]}),
        ("a.json", {"message": "The office is shut today."}),
        ("a.html", f"<html><h1>Boiler</h1><p>{PROSE * 12}</p><form><input type=password></form></html>"),
    ],
)
def test_data_that_speaks_of_errors_is_still_data(name, content):
    assert read(name, content)


def test_a_number_that_mixed_decimal_marks_leave_open_is_refused_by_its_line():
    with pytest.raises(GateError, match="line 2: 1,450 could be thousands or decimals"):
        read("h.csv", "Code;Units;Price;Fee;Cost\nAAX;1,450;455,2;1,5;6,600.40\nBBY;620;962,5;2,5;5,967.50\n")
