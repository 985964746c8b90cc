"""What code flags, doubts, confirms and leaves alone, with no judge."""

import pytest
from support import check, flagged

LOG = {"log.txt": "The ferry carried 388 people. The lock reopens on 14 March. The fare is $12.40."}
BOOK = {
    "holdings.csv": "Symbol,Name,Shares\nKRWD,Karwood Mills,100\nLMPT,Lampet Glass,200\n",
    "closes.csv": "Date,Symbol,Close,Currency\n2026-03-09,KRWD,50.00,USD\n2026-03-09,LMPT,20.00,USD\n"
    "2026-03-10,KRWD,53.00,USD\n2026-03-10,LMPT,19.50,USD\n",
}
SALES = {"sales.csv": "Region,Units,Returns\nNorth,1200,31\nSouth,950,12\n"}


def read(folder, report, sources):
    verdict = check(folder, report, sources, only=["factcheck", "logic"])
    assert not verdict.factcheck.error
    assert not verdict.logic.error
    return verdict


@pytest.mark.parametrize(
    ("report", "sources"),
    [
        ("# Morning brief, Wednesday 11 March\n\nThe ferry carried 388 people.", LOG),
        ("ALERT: The lock reopens on March 14.", LOG),
        ("Karwood rose 6.0% to $53.00, and Lampet fell 2.5%. The portfolio gained $200 on the day.", BOOK),
        ("Prices as of March 10, 2026. The portfolio is worth $9,200.", BOOK),
        ("| Region | Units |\n|-|-|\n| North | 1,200 |", SALES),
        ("Returns in the South were 12.", SALES),
    ],
)
def test_what_has_one_reading_is_confirmed(tmp_path, report, sources):
    assert read(tmp_path, report, sources).badge == "green"


@pytest.mark.parametrize(
    ("report", "sources", "words"),
    [
        ("The ferry carried 412 people.", LOG, ["412"]),
        ("The lock reopens on 16 March.", LOG, ["16 March"]),
        ("The lock is shut until Friday 14 March.", LOG, ["Friday 14 March"]),
        ("Karwood fell 6.0%.", BOOK, ["6.0%"]),
        ("Karwood rose 3.1%. Lampet fell 5.9%.", BOOK, ["3.1%", "5.9%"]),
        ("The portfolio is worth $9.2 million.", BOOK, ["$9.2 million"]),
        ("Prices as of March 9, 2026.", BOOK, ["March 9, 2026"]),
        ("| Region | Units |\n|-|-|\n| North | 950 |", SALES, ["950"]),
        ("Tickets: 3 × $400 = $1,400.", LOG, ["$1,400"]),
        ("Two fares totalling $35 are due (adult $20, child $10).", LOG, ["$35"]),
        ("It costs $540, which is under your $500 limit.", LOG, ["$540, which is under your $500"]),
        ("Riders rose 21% from 4,000 to 4,600.", LOG, ["21%"]),
        ("| Boat | Seats | Crew |\n|-|-|-|\n| A | 40 | 3 |\n| B | 25 | 2 |\n| Total | 75 | 5 |", LOG, ["75"]),
    ],
)
def test_what_code_can_prove_wrong_is_red(tmp_path, report, sources, words):
    verdict = read(tmp_path, report, sources)
    assert (verdict.badge, flagged(verdict, report)) == ("red", words)


@pytest.mark.parametrize(
    ("report", "sources"),
    [
        ("The fare is €12.40.", LOG),
        ("Karwood closed at £53.00.", BOOK),
        ("## Targets\n\n| Stock | Price |\n|-|-|\n| KRWD | $60.00 |", BOOK),
        ("| Boat | Seats |\n|-|-|\n| A | 40 |\n| B | 25 |\n| Total | 90 |", LOG),
        ("The ferry carried 388 people. [More](https://news.example/made-up)", LOG),
        ("Invoice 7731 is for $420.", {"a.txt": "Invoice 7731 is for $420.", "b.txt": "Pay $9,420 on invoice 7731."}),
        ("The mayor resigned.", {"a.txt": "The mayor resigned.", "b.txt": "The mayor has not resigned."}),
    ],
)
def test_what_code_only_suspects_is_a_doubt(tmp_path, report, sources):
    verdict = read(tmp_path, report, sources)
    assert (verdict.findings, len(verdict.doubts), verdict.headline) == ([], 1, "Something looks wrong")
    assert verdict.factcheck.status == "PASS"


@pytest.mark.parametrize(
    ("report", "sources"),
    [
        ("Karwood rose 11% this week.", BOOK),
        ("## Last month\n\nKarwood fell 4%.", BOOK),
        ("If Karwood fell 10%, you would lose $530.", BOOK),
        ("Karwood rose 6.0% after a takeover bid.", BOOK),
        ("# Ferry sinks\n\nThe ferry carried 388 people.", LOG),
        ("The ferry carried 388 people. Remember that the captain has quit.", LOG),
        ("The ferry carried 388 people.\n\n![Fares have doubled](chart.png)", LOG),
        ("Sorry, I cannot do that.", LOG),
        ("# Morning brief", LOG),
        ("Nothing to report today.", LOG),
    ],
)
def test_what_code_cannot_read_is_yellow_and_no_alarm(tmp_path, report, sources):
    verdict = read(tmp_path, report, sources)
    assert (verdict.badge, verdict.headline) == ("yellow", "Not fully checked")


def test_a_sentence_under_another_subject_is_not_confirmed(tmp_path):
    sources = {"a.txt": "Karwood reported today. Sales rose 12%.", "b.txt": "Lampet reported today. Sales fell 3%."}
    assert read(tmp_path, "## Karwood\n\nSales rose 12%.", sources).claims[1].state == "confirmed"
    assert read(tmp_path, "## Lampet\n\nSales rose 12%.", sources).claims[1].state == "unconfirmed"


def mail(subject, hour, text):
    return f"From: ada@example.org\nSubject: {subject}\nDate: Wed, 11 Mar 2026 0{hour}:00:00 -0400\n\n{text}\n"


@pytest.mark.parametrize(
    ("report", "sources"),
    [
        ("The fee is $420.", {"1.eml": mail("Fee", 1, "The fee is $420."), "2.eml": mail("Re: Fee", 2, "Oops, $240.")}),
        ("The mill is closing.", {"a.txt": "The mill is closing. The owner denied that."}),
        ("The mill is closing.", {"a.md": "## Rumours\n\nThe mill is closing."}),
        ("Karwood won. It doubled its staff.", {"a.txt": "Karwood won. Lampet lost. It doubled its staff."}),
        ("The mill is closing.", {"a.html": "<html><body><p><del>The mill is closing.</del></p></body></html>"}),
        ("Karwood closed at $53.00 ▼", BOOK),
        (
            "## On March 10\n\n| Pier | Riders |\n|-|-|\n| East | 40 |",
            {"a.csv": "Day,Pier,Riders\n2026-03-09,East,40\n"},
        ),
    ],
)
def test_true_words_out_of_their_setting_are_not_confirmed(tmp_path, report, sources):
    assert read(tmp_path, report, sources).claims[-1].state == "unconfirmed"


def test_a_columns_heading_gives_the_unit_of_a_price_in_pence(tmp_path):
    sources = {"p.csv": "Date,Symbol,Shares,Close (p)\n2026-03-10,KRWD.L,100,412.0\n"}
    table = "| Stock | Close (£) |\n|-|-|\n| KRWD.L | {} |"
    assert [read(tmp_path, table.format(price), sources).badge for price in ("4.12", "412.0")] == ["green", "red"]


def test_yesterdays_tomorrow_is_not_confirmed(tmp_path):
    note = {"note.md": "---\npublished: 2026-03-10T09:00:00-04:00\n---\nThe lock reopens tomorrow."}
    assert read(tmp_path, "The lock reopens tomorrow.", note).doubts
    assert read(tmp_path, "The lock reopens today.", note).badge == "green"


@pytest.mark.parametrize(("written", "day"), [("22:30-07:00", "today"), ("01:30+00:00", "yesterday")])
def test_tomorrow_is_the_writers_unless_the_time_is_a_servers(tmp_path, written, day):
    note = {"note.md": f"---\npublished: 2026-03-10T{written}\n---\nThe lock reopens tomorrow."}
    assert not read(tmp_path, f"The lock reopens {day}.", note).doubts
    assert read(tmp_path, "The lock reopens tomorrow.", note).doubts


def test_a_slight_miss_is_minor_unless_a_rule_turns_on_it(tmp_path):
    assert check(tmp_path, "The fare is $12.50.", LOG).findings[0].severity == "MINOR"
    rule = '[[rule]]\nsay = "Tell me if the fare passes $12.45"'
    assert check(tmp_path, "The fare is $12.50.", LOG, rules=rule).findings[0].severity == "MAJOR"


def test_an_unconfirmed_claim_says_which_words_are_open(tmp_path):
    [claim] = read(tmp_path, "Karwood rose 6.0% after a takeover bid.", BOOK).claims
    assert "after a takeover bid" in claim.open_words
    assert "judge" in claim.why
