import json

import pytest
from market_mornings import case_of

from qualitygate.checks.freshness.check import check_freshness

PRICES = "Avrenna closed at $52."
STRIKE = "Dockers at Port Selvin ended their strike after accepting a wage offer from Harlow Terminals."


def freshness(report, files, **options):
    return check_freshness(case_of(report, files, **options))


def faults(report, files, **options):
    return [
        (item.code.removeprefix("freshness."), item.severity)
        for item in freshness(report, files, **options).stale_items
    ]


def quotes(*rows):
    return {"p.csv": "Date,Symbol,Name,Shares,Close\n" + "".join(f"{day},{s},{name},10,52\n" for day, s, name in rows)}


def quote(day, symbol="AVRN"):
    return quotes((day, symbol, "Avrenna"))


def feed(*items):
    entries = "".join(
        f"<item><title>{title}</title><link>https://example.com/{at}</link><description>{text}</description>"
        f"{f'<pubDate>{day}</pubDate>' if day else ''}</item>"
        for at, (title, text, day) in enumerate(items)
    )
    return {"feed.xml": f"<rss version='2.0'><channel><title>Wire</title>{entries}</channel></rss>"}


def news(day):
    other = ("Mill reopens", "The Orlan paper mill reopened with ninety staff.", "Wed, 11 Mar 2026 08:00:00 GMT")
    return feed(("Port Selvin strike ends", STRIKE, day), other)


def mail(day):
    dated = f"Date: {day}\n" if day else ""
    return f"From: Pat <pat@example.com>\nSubject: Roof estimate\n{dated}\nPlease approve the roof estimate.\n"


@pytest.mark.parametrize(
    ("day", "now", "expected"),
    [
        ("2026-03-10", "2026-03-11T06:00-04:00", []),
        ("2026-03-09", "2026-03-11T06:00-04:00", [("market", "CRITICAL")]),
        ("2026-03-06", "2026-03-09T06:00-04:00", []),
        ("2026-05-22", "2026-05-26T06:00-04:00", []),
        ("2026-03-10", "2026-03-11T17:00-04:00", [("market", "CRITICAL")]),
        ("2026-03-11 05:45", "2026-03-11T06:00-04:00", []),
        ("2026-03-10 05:45", "2026-03-11T06:00-04:00", [("market", "CRITICAL")]),
        ("2026-03-20", "2026-03-11T06:00-04:00", [("future", "CRITICAL")]),
    ],
)
def test_prices_must_have_the_last_close(day, now, expected):
    assert faults(PRICES, quote(day), now=now) == expected


def test_a_quote_from_the_middle_of_the_session_lacks_its_close():
    assert faults(PRICES, quote("2026-03-10 11:00", "AVRN.US")) == [("market", "CRITICAL")]


def test_one_stale_ticker_among_fresh_ones_is_named_with_its_age():
    files = quotes(("2026-03-10", "AVRN", "Avrenna"), ("2026-03-06", "BLDK", "Baldwick"))
    result = freshness("Avrenna and Baldwick were quiet.", files)
    [item] = result.stale_items
    assert (item.field, item.data_date, item.age_hours, item.span) == ("prices of BLDK", "2026-03-06", 101.0, (12, 20))
    assert result.items_checked == 2


def test_a_stale_share_that_is_neither_held_nor_named_does_not_matter():
    files = quote("2026-03-10") | {"CORV.csv": "Date,Close\n2025-01-02,9\n"}
    assert not faults(PRICES, files)
    assert faults(PRICES + " CORV is at $9.", files)


def test_each_share_is_judged_by_its_own_exchange():
    after_a_us_holiday = "2026-02-17T06:00-05:00"
    assert not faults(PRICES, quote("2026-02-13"), now=after_a_us_holiday)
    assert faults(PRICES, quote("2026-02-13", "AVRN.L"), now=after_a_us_holiday)
    assert faults(PRICES, quote("2026-02-13"), now=after_a_us_holiday, exchange="XLON")


def test_an_assumed_exchange_is_said():
    assert "the calendar of New York was assumed" in freshness(PRICES, quote("2026-03-10")).notes[0]
    assert not freshness(PRICES, quote("2026-03-10", "AVRN.US")).notes


@pytest.mark.parametrize(("stamp", "is_stale"), [("2026-03-08T09:00Z", False), ("2026-03-07T09:00Z", True)])
def test_crypto_is_stale_after_a_day_even_at_the_weekend(stamp, is_stale):
    assert bool(faults(PRICES, quote(stamp, "BTC-USD"), now="2026-03-08T08:00-04:00")) == is_stale


def test_prices_without_a_date_are_undated_and_a_download_time_dates_only_an_account():
    assert faults(PRICES, {"p.csv": "Symbol,Name,Close\nAVRN,Avrenna,52\n"}) == [("undated", "WARNING")]
    bare = {
        "fetched_at": "2026-03-11T09:00:00Z",
        "quotes": [{"symbol": "AVRN", "price": 52}, {"symbol": "B", "price": 3}],
    }
    assert faults("AVRN closed at $52.", {"p.json": json.dumps(bare)}) == [("undated", "WARNING")]


def test_an_old_file_downloaded_again_today_is_still_old():
    files = {"p.csv": "Downloaded 2026-03-11 05:50\n\n" + quote("2026-03-04")["p.csv"]}
    assert faults(PRICES, files) == [("market", "CRITICAL")]


def test_every_price_repeated_from_the_day_before_is_stale_but_one_unchanged_price_is_not():
    table = "Date,AVRN,BLDK,CORV\n2026-03-09,52,30,9\n2026-03-10,52,30,{}\n"
    assert faults("AVRN, BLDK and CORV.", {"p.csv": table.format(9)}) == [("repeated", "CRITICAL")]
    assert not faults("AVRN, BLDK and CORV.", {"p.csv": table.format(9.1)})


def test_a_date_in_either_order_is_settled_by_evidence_or_named_as_in_doubt():
    london = {"timezone": "Europe/London", "now": "2026-06-04T07:00+01:00"}
    assert not (settled := freshness(PRICES, quote("03/06/2026"), **london)).stale_items
    assert not settled.unchecked
    assert "could be 2026-06-03 or 2026-03-06" in freshness(PRICES, quote("06/03/2026"), **london).unchecked[0]
    assert faults(PRICES, quote("06/03/2026"), date_order="day-first", **london)


def test_role_and_max_age_override_what_is_inferred():
    old = quote("2026-03-04")
    assert not faults(PRICES, old, source_facts={"p.csv": {"role": "reference"}})
    assert not faults(PRICES, old, max_age="14d")
    assert faults(PRICES, old, role="data") == [("market", "WARNING")]
    assert faults(STRIKE, news("Tue, 10 Mar 2026 08:00:00 GMT"), kind="research", max_age="12h")


@pytest.mark.parametrize(
    ("day", "expected"),
    [
        ("Mon, 09 Mar 2026 10:30:00 GMT", []),
        ("Mon, 09 Mar 2026 09:30:00 GMT", [("news", "WARNING")]),
        ("Fri, 20 Mar 2026 09:30:00 GMT", []),
        ("", [("undated", "WARNING")]),
    ],
)
def test_news_is_fresh_for_48_hours(day, expected):
    assert faults(STRIKE, news(day), kind="research") == expected


@pytest.mark.parametrize(
    "report",
    ["The Orlan paper mill reopened with ninety staff.", f"For context: {STRIKE}", f"On 2 February: {STRIKE}"],
)
def test_old_news_that_is_unused_or_openly_old_is_not_stale(report):
    assert not faults(report, news("Mon, 02 Feb 2026 09:30:00 GMT"), kind="research")


def test_news_of_the_last_session_is_as_current_as_its_prices():
    files = quote("2026-05-22") | news("Fri, 22 May 2026 15:00:00 GMT")
    assert not faults(f"{PRICES}\n\n{STRIKE}", files, now="2026-05-26T06:00-04:00")


def test_an_about_page_is_never_stale():
    page = f"<html><head><title>About us</title></head><body><p>{STRIKE}</p></body></html>"
    assert not faults(STRIKE, {"company.html": page}, kind="research")


def test_a_mailbox_is_as_fresh_as_its_newest_message_or_its_fetch():
    old, new = {"1.eml": mail("Thu, 05 Mar 2026 09:00:00 -0500")}, {"2.eml": mail("Tue, 10 Mar 2026 09:00:00 -0400")}
    report = "Pat asks you to approve the roof estimate."
    assert faults(report, old, kind="email") == [("mail", "WARNING")]
    assert not faults(report, old | new, kind="email")
    assert not faults(report, old, kind="email", source_facts={"1.eml": {"fetched_at": "2026-03-11T09:55:00Z"}})
    assert faults(report, {"1.eml": mail("")}, kind="email") == [("undated", "WARNING")]


def test_a_message_from_the_future_does_not_freshen_an_old_mailbox():
    files = {"1.eml": mail("Thu, 05 Mar 2026 09:00:00 -0500"), "2.eml": mail("Sat, 01 May 2027 09:00:00 -0400")}
    assert ("mail", "WARNING") in faults("Nothing new.", files, kind="email")


@pytest.mark.parametrize(
    ("days", "is_stale"),
    [
        (["2026-03-09", "2026-03-10"], False),
        (["2026-03-08", "2026-03-09"], True),
        (["2025-11-01", "2025-12-01", "2026-01-01", "2026-02-01"], False),
    ],
)
def test_other_data_is_fresh_for_a_day_unless_it_comes_less_often(days, is_stale):
    files = {"visits.csv": "date,visitors\n" + "".join(f"{day},4{at}7\n" for at, day in enumerate(days))}
    assert bool(faults("Visitors reached 417.", files, kind="general")) == is_stale


@pytest.mark.parametrize(
    ("title", "is_stale"),
    [
        ("# Morning brief, March 11", False),
        ("# Morning brief, March 4", True),
        ("# Week of March 2", False),
        ("# Close of March 10", False),
    ],
)
def test_a_report_that_dates_itself_days_back_is_stale(title, is_stale):
    assert bool(faults(f"{title}\n\n{PRICES}", quote("2026-03-10"))) == is_stale


def test_a_lone_text_that_a_briefing_retells_needs_a_date():
    assert faults(STRIKE, {"story.txt": STRIKE}, kind="research") == [("undated", "WARNING")]


OLD = "Mon, 02 Mar 2026 08:00:00 GMT"


def test_citations_decide_which_items_the_report_relies_on():
    def stale(report, *entries):
        case = case_of(report, news(OLD), kind="research")
        cited = {case.report.claims[0]: [case.documents[entry] for entry in entries]}
        return [item.field for item in check_freshness(case, cited).stale_items]

    assert not faults("港口罢工结束了。", news(OLD), kind="research")
    assert stale("港口罢工结束了。", 0) == ["Port Selvin strike ends"]
    assert not stale(STRIKE, 1)
    assert not stale(STRIKE, 0, 1)
    assert not stale(f"On 2 March: {STRIKE}", 0)


@pytest.mark.parametrize(
    "report",
    [
        f"- {STRIKE}\n  - Wire, 2026-03-02",
        f"# Brief, 11 March\n\n## 2 March\n\n{STRIKE}",
        f"{STRIKE}\n\nWire, 2 March 2026",
        f"| Story | Date |\n|--|--|\n| {STRIKE} | 2 March |",
    ],
)
def test_an_item_whose_date_stands_with_it_is_not_stale(report):
    assert not faults(report, news(OLD), kind="research")
    assert faults(report.replace("2 March", "9 March").replace("03-02", "03-09"), news(OLD), kind="research")


def test_the_date_of_another_item_excuses_nothing():
    assert faults(f"- {STRIKE}\n- The mill was sold on 2 March.", news(OLD), kind="research")


def test_an_old_price_is_not_stale_under_its_own_date():
    assert not faults(f"# Brief, 11 March\n\n## As of 9 March\n\n{PRICES}", quote("2026-03-09"))
    assert not faults(f"Prices are Monday's closes.\n\n## Holdings\n\n{PRICES}", quote("2026-03-09"))
    assert faults(f"Prices are Tuesday's closes.\n\n## Holdings\n\n{PRICES}", quote("2026-03-09"))


@pytest.mark.parametrize(
    ("path", "expected"), [("a", ["undated"]), ("2026/03/10/a", []), ("2026/03/02/a", ["news"] * 3)]
)
def test_undated_items_make_one_finding_unless_their_addresses_date_them(path, expected):
    titles = ["Orlan mill reopens", "Selvin dockers settle", "Brightwell recalls heaters"]
    items = [{"title": title, "url": f"https://example.com/{path}{at}"} for at, title in enumerate(titles)]
    report = "".join(f"- [{item['title']}]({item['url']})\n" for item in items)
    assert [code for code, _ in faults(report, {"n.json": json.dumps(items)}, kind="research")] == expected


def series(days):
    return {"s.csv": "date,visitors\n" + "".join(f"2026-{day},4{at}7\n" for at, day in enumerate(days.split()))}


@pytest.mark.parametrize("kind", ["general", "financial"])
@pytest.mark.parametrize(
    ("days", "is_stale"),
    [
        ("02-13 02-20 02-27 03-06", False),
        ("01-30 02-06 02-20 02-27 03-06", False),
        ("01-23 01-30 02-06 02-13", True),
        ("03-10 03-11 03-12 03-13", False),
        ("02-21 02-22 02-23 02-24 02-25 02-26 02-27 02-28 12-01", True),
    ],
)
def test_statistics_and_forecasts_are_not_held_to_an_exchange(kind, days, is_stale):
    assert faults("Visitors reached 417.", series(days), kind=kind) == [("data", "WARNING")] * is_stale


def test_a_weekend_does_not_age_a_series_of_working_days():
    files = series("02-27 03-02 03-03 03-04 03-05 03-06")
    assert not faults("Visitors reached 417.", files, kind="general", now="2026-03-09T06:00-04:00")
    assert faults("Visitors reached 417.", files, kind="general", now="2026-03-10T06:00-04:00")


@pytest.mark.parametrize(("arrives", "is_open"), [("2026-03-20", True), ("2026-03-06", False)])
def test_a_register_with_dates_to_come_may_only_have_had_a_quiet_day(arrives, is_open):
    files = {"stays.csv": f"Date,Guest,Arrives,Total\n2026-03-02,Orla,2026-03-05,90\n2026-03-04,Bram,{arrives},417\n"}
    result = freshness("Bram owes 417.", files, kind="general")
    assert (bool(result.unchecked), bool(result.stale_items)) == (is_open, not is_open)


@pytest.mark.parametrize(("when", "is_open"), [(" overnight", True), ("", False)])
def test_an_undated_note_is_never_flagged_on_the_reports_wording_alone(when, is_open):
    result = freshness(STRIKE.replace(" after", f"{when} after"), {"log.txt": STRIKE}, kind="general")
    assert (bool(result.unchecked), result.stale_items) == (is_open, [])


def test_an_invoice_is_not_held_to_an_exchange():
    files = {"bill.csv": "Date,Description,Qty,Price\n2026-03-04,Printer paper,3,4.50\n2026-03-04,Black ink,1,30\n"}
    assert faults("Printer paper cost $4.50.", files) == [("data", "WARNING")]


def test_a_sold_position_needs_no_price_and_its_row_hides_no_repeated_day():
    log = "Date,Ticker,Shares,Price,Action\n2026-03-06,CORV,5,9,SELL\n" + "".join(
        f"2026-03-{day},AVRN,10,{close},HOLD\n2026-03-{day},BLDK,20,30,HOLD\n"
        for day, close in (("06", 50), ("09", 52), ("10", "{}"))
    )
    assert not faults("Hold AVRN.", {"log.csv": log.format(53)})
    assert faults("Hold AVRN.", {"log.csv": log.format(52)}) == [("repeated", "CRITICAL")]


def test_a_chat_is_as_fresh_as_its_newest_channel_and_a_task_list_is_not_dated_by_its_tasks():
    def channel(text, time):
        return json.dumps([{"type": "message", "user": "U1", "text": text, "ts": f"{time}.0001"}])

    old = {"port.json": channel(STRIKE, 1772800000)}
    assert faults(STRIKE, old, kind="general") == [("data", "WARNING")]
    assert not faults(STRIKE, old | {"other.json": channel("Good night.", 1773200000)}, kind="general")
    task = {"content": "Pay the rent", "checked": False, "due": "2026-03-12", "created_at": "2026-01-05"}
    assert not faults("Pay the rent.", {"todo.json": json.dumps([task])}, kind="general")


@pytest.mark.parametrize(
    ("listing", "market"),
    [("TSE:AVRN,,CAD", "XTSE"), ("TSE:AVRN,,", "XTSE"), ("AVRN,TSE,CAD", "XTSE"), ("TSE:7203,,JPY", "XJPX")],
)
def test_toronto_is_told_from_tokyo(listing, market):
    files = {"p.csv": f"Date,Symbol,Exchange,Currency,Shares,Close\n2026-03-10,{listing},10,52\n"}
    assert case_of(PRICES, files).portfolio.holdings[0].calendar.code == market
    assert bool(faults(PRICES, files)) == (market == "XJPX")
