"""Rules with a `query`, tested on the sources alone."""

from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import NOW, write

from qualitygate.agents.digests import write_digest
from qualitygate.checks.api import load_case
from qualitygate.checks.logic.matching import MatchedRow, rule_matches
from qualitygate.errors import GateError
from qualitygate.rules import Rule
from qualitygate.settings.base import validated
from qualitygate.settings.checks import CheckSettings
from qualitygate.tables.query import Query

WINDS = "town,day,wind_kph,note\nSkerry,2026-03-11,72,gale\nSkerry,2026-03-12,65,\nHolm,2026-03-11,20,\n"
WINDY = "select town, wind_kph from winds where wind_kph > 60"
HOLDINGS = """symbol,name,shares,cost_basis,close,previous_close,date
ORVX,Orvex Mills,100,6000,46.90,50.00,2026-03-10
PLMN,Pelman Ferries,200,3000,20.40,20.00,2026-03-10
"""
MAIL = "From: {}\nDate: 11 Mar 2026 05:00 -0400\nSubject: Berth fees\n\nPlease look at the fees.\n"


def tested(folder, query, files):
    write(folder, files)
    settings = CheckSettings(agent="brief", timezone="America/New_York")
    case = load_case(None, {name: folder / name for name in files}, None, settings, datetime.fromisoformat(NOW))
    case.rules = [Rule(say="A rule", query=query, then="alert")]
    return case, rule_matches(case)[0]


tested.__test__ = False


def labels(items):
    return [item.label for item in items]


def test_rows_of_one_name_are_one_item_with_its_evidence(tmp_path):
    _, outcome = tested(tmp_path, WINDY, {"winds.csv": WINDS})
    [item] = outcome.matched
    assert (type(item), item.label, outcome.tested, outcome.undecided, outcome.error) == (
        MatchedRow,
        "Skerry",
        3,
        {},
        "",
    )
    _, working, row = outcome.evidence(item)
    assert (working.arithmetic, working.query) == ("Skerry: wind kph is 72", WINDY)
    assert (row.source, row.place) == ("winds.csv", "line 2")


@pytest.mark.parametrize(
    ("query", "matched"),
    [
        ("select town from winds group by town having avg(wind_kph) > 60", ["Skerry"]),
        ("select town from winds group by town having median(wind_kph) < 60", ["Holm"]),
        ("select 'the total', sum(wind_kph) total from winds group by 1 having total > 150", ["the total"]),
        ("with t as (select town, max(wind_kph) top from winds group by 1) select * from t where top > 70", ["Skerry"]),
        ("select town from winds where wind_kph > (select avg(wind_kph) from winds)", ["Skerry"]),
        ("select day from winds where day between date('now', '+1 day') and date('now', '+7 days')", ["2026-03-12"]),
        ("select town from winds where note = 'GALE' or note in ('storm') or note like '%hail%'", ["Skerry"]),
        ("select town from winds where note != 'gale' and wind_kph / 8 = 2.5", ["Holm"]),
        ("select distinct town from winds where wind_kph * 0.1 * 3 > 21.6", []),
        ("select town from winds order by wind_kph limit 1;", ["Holm"]),
    ],
)
def test_totals_groups_dates_and_text(tmp_path, query, matched):
    _, outcome = tested(tmp_path, query, {"winds.csv": WINDS})
    assert (labels(outcome.matched), outcome.undecided, outcome.error) == (matched, {}, "")
    assert all(outcome.evidence(item)[-1].source for item in outcome.matched)


@pytest.mark.parametrize(
    "query",
    ["select name from holdings where gain_pct < -20", "select symbol from holdings_2 where cost_basis > 5000"],
)
def test_a_row_leads_to_its_holding(tmp_path, query):
    case, outcome = tested(tmp_path, query, {"holdings.csv": HOLDINGS})
    assert outcome.matched == [case.portfolio.holdings[0]]


def test_a_row_leads_to_its_very_message_among_several_of_one_subject(tmp_path):
    files = {"1.eml": MAIL.format("tam@club.example"), "2.eml": MAIL.format("odile@marina.example")}
    case, outcome = tested(tmp_path, "select subject from messages m where m.sender like 'odile@%'", files)
    assert outcome.matched == [case.documents[1]]


@pytest.mark.parametrize(
    ("query", "files", "cause"),
    [
        (WINDY, {"gusts.csv": WINDS}, "no such table: winds"),
        (WINDY, {"winds.csv": WINDS.replace("wind_kph", "wind_mph")}, "no such column: wind_kph"),
        ("select town from winds where \"remark\" = 'gale'", {"winds.csv": WINDS}, "no such column: remark"),
        ("select 1", {"winds.csv": WINDS}, "one select from a table"),
        ("select 1 from (select 2)", {"winds.csv": WINDS}, "reads none"),
        ("select town from winds; drop table winds", {"winds.csv": WINDS}, "one select"),
        ("select town from winds where (", {"winds.csv": WINDS}, "too unusual"),
        ("select subject from messages", {"winds.csv": WINDS}, "no such table: messages"),
    ],
)
def test_a_query_that_does_not_fit_is_named(tmp_path, query, files, cause):
    _, outcome = tested(tmp_path, query, files)
    assert cause in outcome.error
    assert not outcome.matched


@pytest.mark.parametrize("cell", ["", "calm"])
@pytest.mark.parametrize("test", ["wind_kph > 60", "wind_kph * 2 > 120", "wind_kph between 61 and 99"])
def test_a_row_without_its_number_is_neither_matched_nor_passed(tmp_path, cell, test):
    files = {"winds.csv": WINDS.replace(",20,", f",{cell},")}
    _, outcome = tested(tmp_path, f"select town from winds where {test}", files)
    assert (labels(outcome.matched), labels(outcome.undecided)) == (["Skerry"], ["Holm"])
    assert list(outcome.undecided.values()) == ["the sources give no usable wind kph"]


@pytest.mark.parametrize(
    ("query", "undecided"),
    [
        ("select 'all' from winds group by 1 having sum(wind_kph) > 150", ["all"]),
        ("select 'all' from winds where wind_kph > 10 group by 1 having count(*) > 2", ["some rows of winds"]),
        ("select * from (select town from winds where wind_kph < 30)", ["some rows of winds"]),
        ("select town from winds where note > date('now') and note is not null", ["Skerry"]),
    ],
)
def test_text_among_numbers_or_dates_is_not_summed_or_ranked(tmp_path, query, undecided):
    _, outcome = tested(tmp_path, query, {"winds.csv": WINDS.replace(",20,", ",calm,")})
    assert (outcome.matched, labels(outcome.undecided)) == ([], undecided)


def test_a_query_follows_a_file_that_is_named_by_its_day(tmp_path):
    query = "select town from winds where wind_kph > 60"
    assert labels(tested(tmp_path, query, {"winds-2026-03-11.csv": WINDS})[1].matched) == ["Skerry"]


def test_an_empty_feed_is_a_quiet_day(tmp_path):
    feed = '<?xml version="1.0"?><rss version="2.0"><channel><title>Wire</title></channel></rss>'
    _, outcome = tested(tmp_path, "select title from articles", {"news.xml": feed})
    assert (outcome.error, outcome.matched) == ("", [])


@given(st.integers(1, 99_999), st.integers(1, 40))
def test_a_move_of_exactly_the_limit_is_not_over_it(tmp_path_factory, cents, percent):
    rows = f"item,old,new\nrope,{cents / 100:.2f},{cents * (100 + percent) / 10_000:.4f}\ntar,1,1\n"
    query = f"select item from costs where (new - old) / old * 100 > {percent}"
    _, outcome = tested(tmp_path_factory.mktemp("costs"), query, {"costs.csv": rows})
    assert (outcome.matched, outcome.error) == ([], "")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({}, "needs `then`"), ({"then": "P0", "each": "holding"}, "either"), ({"query": "drop table x"}, "starts with")],
)
def test_a_query_that_could_never_work_is_refused_when_loaded(fields, cause):
    with pytest.raises(GateError, match=cause):
        validated(Rule, {"say": "Wind", "query": WINDY} | fields)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        (WINDY, "each row in winds where wind kph > 60"),
        (
            "select town, sum(rain) / 7 as total from winds where note not like '%gale%' group by 1 having total > 5",
            "each row in winds where note is not text with “gale” for each town if sum of rain ÷ 7 > 5",
        ),
        (
            "select task from tasks where due is not null and due <= date('now', '+2 days') and not state in ('done')",
            "each row in tasks where due is not empty and due ≤ today +2 days and state is not one of done",
        ),
    ],
)
def test_a_query_is_read_back_from_its_own_parts(query, words):
    assert Query(query).rows_in_words() == words


def test_the_built_in_digest_calls_out_what_a_query_picked(tmp_path):
    case, _ = tested(tmp_path, WINDY, {"winds.csv": WINDS})
    assert write_digest(case).startswith("## Alerts\n\n- **Skerry**: wind kph is 72\n")
