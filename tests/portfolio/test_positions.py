from datetime import datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from source_files import read
from support import NOW

from qualitygate.portfolio.build import read_portfolio
from qualitygate.portfolio.measures import holding_measures, portfolio_measures
from qualitygate.settings.checks import CheckSettings
from qualitygate.sources.model import Source

CLOSES = {"closes.csv": "Date,AVRN,BLDK\n2026-03-09,50,30\n2026-03-10,52,29\n"}


def portfolio_of(files, timezone="America/New_York"):
    sources = [Source(name, documents=read(name, text)) for name, text in files.items()]
    options = CheckSettings(agent="test", kind="financial", timezone=timezone)
    return read_portfolio(sources, options, datetime.fromisoformat(NOW).astimezone(options.zone))


@pytest.mark.parametrize(
    ("rows", "value"),
    [
        ("Symbol,Quantity,Price,Multiplier\nAVRN C25,4,1.50,10", 60),
        ("Symbol,Quantity,Price\nAVRN260619C00025000,4,1.50", 600),
        ("Symbol,Quantity,Price,Market value\nAVRN C25,-4,1.50,-600", -600),
    ],
)
def test_an_option_is_valued_by_its_multiplier(rows, value):
    assert portfolio_of({"p.csv": rows}).total.value == value


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"p.csv": "Symbol,Quantity,Price\nAVRN,4,52\n,5,30\nBLDK,1,9"}, "no name (p.csv, line 3)"),
        ({"p.csv": "Symbol,Type,Quantity,Price\nAVRN C25,Option,4,1.50"}, "multiplier"),
        ({"p.csv": "Symbol,Type,Quantity,Price,Multiplier\nESH6,Future,1,5900,50"}, "future"),
        (CLOSES | {"t.csv": "Date,Action,Symbol,Quantity,Price\n2026-01-05,Sell,AVRN,5,45"}, "sell more than"),
        (
            CLOSES | {"t.csv": "Date,Action,Symbol,Quantity\n2026-01-05,Buy,AVRN,5\n2026-01-06,Transfer,AVRN,9"},
            "a transfer or a split",
        ),
        (CLOSES | {"x.csv": "Date,Symbol,Quantity,Price\n2026-01-05,AVRN,5,45\n2026-02-05,AVRN,9,47"}, "could list"),
        (CLOSES | {"h.csv": "Symbol,Shares\nAVRN,1", "bill.csv": "Description,Qty,Price\nInk jet,2,30"}, "bill.csv"),
        (CLOSES | {"h.csv": "Symbol,Shares\nAVRN,1", "cash.csv": "Currency,Cash\nUSD,5\nJPY,900"}, "foreign cash"),
    ],
)
def test_what_the_sources_leave_open_gives_no_total_and_is_named(files, reason):
    portfolio = portfolio_of(files)
    assert not portfolio.total
    assert reason in portfolio.unread[0]


@pytest.mark.parametrize("position", ["Short,30", "Short,-30", ",-30"])
def test_a_short_position_loses_as_the_price_rises(position):
    [holding] = portfolio_of(CLOSES | {"h.csv": f"Symbol,Side,Quantity,Avg cost\nAVRN,{position},40"}).holdings
    found = {name: amount.number for name, amount in holding_measures(holding).items()}
    assert (found["value"], found["day_gain"], found["gain"], found["gain_pct"]) == (-1560, -60, -360, -30)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.integers(-50, 50).filter(bool), min_size=1, max_size=8), st.booleans())
def test_trades_add_up_however_they_are_signed_and_ordered(later, newest_first):
    trades = [(f"2026-01-{day:02}", size) for day, size in enumerate([500, *later], 5)][:: -1 if newest_first else 1]
    forms = {
        "trades.csv": ("Quantity", lambda size: size),
        "a.csv": ("Quantity,Value", lambda size: f"{size},{-size * 40}"),
        "b.csv": ("Side,Quantity", lambda size: f"{'Buy' if size > 0 else 'Sell'},{abs(size)}"),
        "c.csv": ("Side,Quantity", lambda size: f"{'Buy' if size > 0 else 'Sell'},{size}"),
    }
    for name, (heading, cells) in forms.items():
        rows = f"Date,Symbol,Price,{heading}\n" + "".join(f"{day},AVRN,40,{cells(size)}\n" for day, size in trades)
        [holding] = portfolio_of(CLOSES | {name: rows}).holdings
        assert (holding.quantity, holding.price, holding["unit_cost"].value) == (500 + sum(later), 52, 40)


def test_the_row_of_a_price_says_whether_it_is_in_pence():
    files = {
        "h.csv": "Symbol,Shares,Currency,Avg cost (p)\nAVRN.L,1000,GBP,400\nBLDK.L,100,GBP,3000",
        "old.csv": "Date,Symbol,Close (£)\n2026-03-09,AVRN.L,4.00",
        "new.csv": "Date,Symbol,Close,Currency\n2026-03-10,AVRN.L,412,GBp\n2026-03-10,BLDK.L,31,GBP",
    }
    found = [(h.value, h["cost"].value, h.change_pct) for h in portfolio_of(files, "Europe/London").holdings]
    assert found == [(4120, 4000, 3), (3100, 3000, None)]


@pytest.mark.parametrize("close", ["412", "4.12"])
def test_a_cost_in_a_stated_unit_shows_that_of_the_price(close):
    files = {"h.csv": f"Symbol,Shares,Book cost (£),Close\nAVRN.L,1000,3500,{close}"}
    assert portfolio_of(files, "Europe/London").total.value == 4120


def test_on_the_day_of_a_dividend_both_moves_are_given():
    [holding] = portfolio_of({"AVRN.csv": "Date,Close,Adj Close\n2026-03-09,50,48\n2026-03-10,48.96,48.96"}).holdings
    assert (holding.change_pct, holding["adjusted_change_pct"].value) == (Decimal("-2.08"), 2)


def test_adjusted_closes_show_an_earlier_split():
    rows = "Date,Close,Adj Close\n2026-03-05,100,50\n2026-03-06,51,51\n2026-03-09,50,50\n2026-03-10,52,52"
    [holding] = portfolio_of({"AVRN.csv": rows}).holdings
    assert [holding.adjusted(bar).value for bar in holding.bars] == [50, 51, 50, 52]


@pytest.mark.parametrize("monday", ["", "0.5"])
def test_a_missing_or_incredible_close_leaves_the_days_move_unknown(monday):
    closes = f"Date,AVRN,BLDK\n2026-03-06,49,30\n2026-03-09,{monday},30\n2026-03-10,52,33"
    portfolio = portfolio_of({"h.csv": "Symbol,Shares\nAVRN,1\nBLDK,1", "p.csv": closes})
    assert [holding.change_pct for holding in portfolio.holdings] == [None, 10]
    assert not portfolio_measures(portfolio)["day_gain"]
    assert "the day's move of AVRN was not checked" in portfolio.unread[0]


def test_the_cash_of_each_account_counts_even_where_two_have_the_same():
    files = {"h.csv": "Symbol,Shares\nAVRN,1", "balances.csv": "Account,Cash balance\nJoint,100\nIRA,100\nTotal,200"}
    assert portfolio_of(CLOSES | files).total.value == 252


def test_a_total_names_the_holding_of_each_term_and_cell_and_counts_the_rest():
    rows = "Symbol,Shares,Close\n" + "".join(f"AV{letter},2,10\n" for letter in "ABCDEFGHIJKLMNO")
    working, *cells = portfolio_of({"p.csv": rows}).total.evidence("Total")
    assert working.arithmetic.startswith("20 (AVA) + 20 (AVB) + ")
    assert working.arithmetic.endswith("20 (AVL) + 3 more = 300")
    assert [cell.place for cell in cells] == [
        "line 2, Shares (AVA)",
        "line 2, Close (AVA)",
        "line 3, Shares (AVB)",
        "line 3, Close (AVB), and 26 more cells",
    ]


def test_a_split_may_be_named_in_a_heading_and_its_ratio_given_below():
    files = {
        "closes.csv": "date,symbol,shares,close\n2026-03-09,KRWD,30,300.00\n2026-03-10,KRWD,30,102.00\n",
        "notice.txt": "Stock split: KRWD\n\nOur reference is 03/10.\n\nThe ratio is 3-for-1.\n",
    }
    assert portfolio_of(files).holdings[0].change_pct == 2


def test_the_rate_of_a_savings_plan_is_no_price():
    plan = {"plan.csv": "As of,2026-03-11 05:00\nSymbol,Rate (USD),Interval\nAVRN,400,monthly\nBLDK,75,monthly\n"}
    assert [holding.price for holding in portfolio_of(CLOSES | plan).holdings] == [52, 29]
