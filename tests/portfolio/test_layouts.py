import json
from datetime import date
from decimal import Decimal

import pytest
from market_mornings import case_of

from qualitygate.errors import GateError

HOLDINGS = {"holdings.csv": "Symbol,Name,Quantity\nAVRN,Avrenna Systems,10\nBLDK,Baldwick Oil,20\nCASH,Cash,500\n"}
PRICES = {"AVRN": (50, 52), "BLDK": (30, 29.4)}
TUESDAY_CLOSE, MONDAY_CLOSE = 1773172800, 1773086400


def per_ticker(name, content):
    return HOLDINGS | {name.format(s, s.lower()): content(s, *closes) for s, closes in PRICES.items()}


def as_json(name, data):
    return HOLDINGS | {name: json.dumps(data)}


def chart(symbol, before, last):
    meta = {"symbol": symbol, "currency": "USD", "exchangeName": "NMS", "chartPreviousClose": 1}
    bars = {
        "timestamp": [MONDAY_CLOSE - 23400, TUESDAY_CLOSE - 23400],
        "indicators": {"quote": [{"close": [before, last]}]},
    }
    return json.dumps({"chart": {"result": [{"meta": meta, **bars}], "error": None}})


LAYOUTS = {
    "long table": HOLDINGS
    | {
        "p.csv": "date,ticker,close\n2026-03-10,AVRN,52\n2026-03-10,BLDK,29.4\n2026-03-09,AVRN,50\n2026-03-09,BLDK,30\n"
    },
    "wide table": HOLDINGS | {"p.csv": "Date,AVRN,BLDK\n2026-03-09,50,30\n2026-03-10,52,29.4\n"},
    "wide table by name": HOLDINGS
    | {"p.csv": "Date,Avrenna Systems,Baldwick Oil\n2026-03-09,50,30\n2026-03-10,52,29.4\n"},
    "stacked headers": HOLDINGS
    | {
        "p.csv": "Price,Close,Close,Volume,Volume\nTicker,AVRN,BLDK,AVRN,BLDK\nDate,,,,\n"
        "2026-03-09,50,30,7,8\n2026-03-10,52,29.4,9,6\n"
    },
    "a column for each day": HOLDINGS | {"p.csv": "Symbol,2026-03-09,2026-03-10\nAVRN,50,52\nBLDK,30,29.4\n"},
    "dated close columns": HOLDINGS | {"p.csv": "Symbol,Close 2026-03-10,Close 2026-03-09\nAVRN,52,50\nBLDK,29.4,30\n"},
    "a file for each ticker": per_ticker(
        "prices/{1}_daily.csv", lambda s, a, b: f"Date,Close/Last,Volume\n03/10/2026,${b},900\n03/09/2026,${a},800\n"
    ),
    "short keys": per_ticker("{0}.json", lambda s, a, b: json.dumps({"c": b, "pc": a, "t": TUESDAY_CLOSE})),
    "parallel arrays": per_ticker("chart_{0}.json", chart),
    "numbered keys": per_ticker(
        "{0}.json",
        lambda s, a, b: json.dumps(
            {
                "Global Quote": {
                    "01. symbol": s,
                    "05. price": str(b),
                    "07. latest trading day": "2026-03-10",
                    "08. previous close": str(a),
                }
            }
        ),
    ),
    "bars stamped at midnight": per_ticker(
        "{0}.json",
        lambda s, a, b: json.dumps(
            {"ticker": s, "results": [{"c": a, "t": 1773028800000}, {"c": b, "t": 1773115200000}]}
        ),
    ),
    "snapshots": as_json(
        "s.json",
        {
            s: {
                "dailyBar": {"t": "2026-03-10T04:00:00Z", "c": b},
                "prevDailyBar": {"t": "2026-03-09T04:00:00Z", "c": a},
            }
            for s, (a, b) in PRICES.items()
        },
    ),
    "series under each symbol": as_json(
        "s.json",
        {
            s: {
                "meta": {"symbol": s},
                "values": [{"datetime": "2026-03-10", "close": b}, {"datetime": "2026-03-09", "close": a}],
            }
            for s, (a, b) in PRICES.items()
        },
    ),
    "a map of prices": as_json(
        "s.json",
        {"as_of": "2026-03-10", "close": {"AVRN": 52, "BLDK": 29.4}, "previous_close": {"AVRN": 50, "BLDK": 30}},
    ),
    "a file for each day": HOLDINGS
    | {
        "closes_2026-03-09.csv": "symbol,close\nAVRN,50\nBLDK,30\n",
        "closes_2026-03-10.csv": "symbol,close\nAVRN,52\nBLDK,29.4\n",
    },
    "a table in a note": HOLDINGS
    | {
        "p.md": "# Closes\n\nPrices as of 10 March 2026\n\n| Ticker | Close | Prev |\n|--|--|--|\n"
        "| AVRN | 52 | 50 |\n| BLDK | 29.40 | 30 |\n"
    },
    "broker export": {
        "p.csv": "Positions as of 04:15 PM ET 03/10/2026\n\n"
        "Symbol,Description,Qty (Quantity),Price,Day Chng $,Day Chng % (Day Change %),Mkt Val (Market Value)\n"
        "AVRN,AVRENNA SYSTEMS INC,10,$52.00,$20.00,4%,$520.00\nBLDK,BALDWICK OIL CO,20,$29.40,-$12.00,-2%,$588.00\n"
        'Cash & Cash Investments,--,--,--,--,--,$500.00\nAccount Total,--,--,--,$8.00,0.5%,"$1,608.00"\n'
    },
    "headers in another language": {
        "p.csv": "Nazwa;Symbol;Liczba;Kurs;Vortag;Wycena;Data\nAvrenna;AVRN;10;52,00;50,00;520,00;2026-03-10\n"
        "Baldwick;BLDK;20;29,40;30,00;588,00;2026-03-10\nGotówka;;;;;500,00;\nRazem;;;;;1 608,00;\n"
    },
    "settings file and lots": {
        "h.toml": "cash = 500\n[[lot]]\nsymbol='AVRN'\nshares=4\n[[lot]]\nsymbol='AVRN'\n"
        "shares=6\n[[lot]]\nsymbol='BLDK'\nshares=20\n",
        "p.csv": "Date,AVRN,BLDK\n2026-03-09,50,30\n2026-03-10,52,29.4\n",
    },
    "a map of quantities": {
        "h.yaml": "cash: 500\nholdings:\n  AVRN: 10\n  BLDK: 20\n",
        "p.csv": "Date,AVRN,BLDK\n2026-03-09,50,30\n2026-03-10,52,29.4\n",
    },
    "a bare map of quantities": {
        "holdings.yaml": "AVRN: 10\nBLDK: 20\ncash: 500\n",
        "p.csv": "Date,AVRN,BLDK\n2026-03-09,50,30\n2026-03-10,52,29.4\n",
    },
    "holdings in a note": {
        "holdings.md": "# What I own\n\n- Avrenna Systems (AVRN): 10 shares\n"
        "- 20 shares of Baldwick Oil (BLDK)\n- Cash: $500\n",
        "p.csv": "Date,AVRN,BLDK\n2026-03-09,50,30\n2026-03-10,52,29.4\n",
    },
    "trades": {
        "t.csv": "Date,Action,Symbol,Quantity,Price\n2025-01-06,Buy,AVRN,15,40\n"
        "2025-02-03,Sell,AVRN,5,45\n2025-02-04,Buy,BLDK,20,31\n",
        "account.json": '{"cash": 500, "currency": "USD"}',
        "p.csv": "Date,AVRN,BLDK\n2026-03-09,50,30\n2026-03-10,52,29.4\n",
    },
}


def portfolio_of(files, report="Morning.", **options):
    return case_of(report, files, **options).portfolio


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_portfolio(layout):
    portfolio = portfolio_of(LAYOUTS[layout])
    read = [(item.symbol, item.quantity, item.price, item.change_pct, item.day) for item in portfolio.holdings]
    day = date(2026, 3, 10)
    assert sorted(read) == [("AVRN", 10, 52, 4, day), ("BLDK", 20, Decimal("29.4"), -2, day)]
    assert portfolio.total.value == 1608


def test_a_price_in_pence_stays_in_pence_and_its_value_is_in_pounds():
    files = {"p.csv": "Date,EPIC,Units,Price (p),Prev close (p)\n2026-03-10,AVRN,100,250.0,200.0\n"}
    [item] = portfolio_of(files, timezone="Europe/London").holdings
    assert (item.price, item.change, item.value, item.currency) == (250, 50, 250, "GBP")


def test_a_london_unit_that_no_source_states_is_named_whatever_the_report_says():
    files = {"p.csv": "Date,Symbol,Units,Close\n2026-03-10,AVRN.L,100,250.0\n"}
    portfolio = portfolio_of(files, "It closed at 250p.", timezone="Europe/London")
    assert not portfolio.total
    assert "in pence or pounds" in portfolio.unread[0]


@pytest.mark.parametrize(
    "split",
    [
        {"a.csv": "Date,Symbol,Stock Splits\n2026-03-10,AVRN,2:1\n"},
        {"a.csv": "ex_date,symbol,action,ratio\n2026-03-10,AVRN,split,2\n"},
        {"a.txt": "Avrenna Systems completed a 2-for-1 split this morning."},
    ],
)
def test_a_stated_split_is_no_crash(split):
    files = HOLDINGS | split | {"p.csv": "Date,AVRN,BLDK\n2026-03-09,100,30\n2026-03-10,52,29.4\n"}
    assert portfolio_of(files).holdings[0].change_pct == 4


def test_a_split_that_the_history_already_allows_for_is_not_applied_twice():
    files = LAYOUTS["wide table"] | {"a.csv": "Date,Symbol,Stock Splits\n2026-03-10,AVRN,2:1\n"}
    assert portfolio_of(files).holdings[0].change_pct == 4


ABROAD = {"p.csv": "Date,Symbol,Shares,Close,Currency\n2026-03-10,AVRN,10,50,USD\n2026-03-10,BLDK.DE,10,60,EUR\n"}


@pytest.mark.parametrize(
    "rate",
    [
        {"fx.csv": "date,pair,rate\n2026-03-10,EUR/USD,1.25\n"},
        {"fx.csv": "Date,EURUSD=X\n2026-03-09,1.2\n2026-03-10,1.25\n"},
        {"fx.csv": "from,to,rate\nUSD,EUR,0.8\n"},
        {"fx.csv": "currency,rate to EUR\nUSD,0.8\n"},
        {"fx.csv": "currency,units per EUR\nUSD,1.25\nGBP,0.85\n"},
        {"fx.json": '{"base": "EUR", "date": "2026-03-10", "rates": {"USD": 1.25, "GBP": 0.85}}'},
        {"fx.toml": "[fx]\nusd_eur = 0.8\n"},
    ],
)
def test_foreign_positions_are_valued_at_the_stated_rate(rate):
    portfolio = portfolio_of(ABROAD | rate, timezone="Europe/Berlin")
    assert (portfolio.currency, portfolio.total.value, portfolio.holdings[0].weight_pct) == ("EUR", 1000, 40)


@pytest.mark.parametrize("rate", [{}, {"fx.csv": "currency,rate\nUSD,1.25\n"}])
def test_without_a_rate_and_its_direction_currencies_are_not_added_up(rate):
    portfolio = portfolio_of(ABROAD | rate, timezone="Europe/Berlin")
    assert portfolio.unread == ["totals were not checked: no source says what one USD is in EUR"]
    assert not portfolio.total
    assert portfolio.holdings[0].weight_pct is None


def test_an_unreadable_quantity_leaves_the_total_unknown_and_is_named():
    files = LAYOUTS["wide table"] | {"holdings.csv": "Symbol,Name,Quantity\nAVRN,Avrenna,10\nBLDK,Baldwick,#DIV/0!\n"}
    portfolio = portfolio_of(files)
    assert not portfolio.total
    assert portfolio.unread == ["totals were not checked: no quantity could be read for Baldwick"]


def test_indices_yields_and_watched_shares_are_no_holdings():
    files = HOLDINGS | {"p.csv": "Date,AVRN,BLDK,CORV,^GSPC,DGS10\n2026-03-10,52,29.4,8,5900,4.1\n"}
    portfolio = portfolio_of(files)
    assert [item.symbol for item in portfolio.holdings] == ["AVRN", "BLDK"]
    assert [item.kind for item in portfolio.instruments[2:]] == ["security", "index", "rate"]


def test_a_watchlist_without_quantities_is_tested_by_the_rules():
    portfolio = portfolio_of({"p.csv": "Date,AVRN,^GSPC\n2026-03-09,50,5800\n2026-03-10,52,5900\n"})
    assert [(item.symbol, item.change_pct) for item in portfolio.holdings] == [("AVRN", 4)]


def test_coins_are_matched_by_name_and_never_close():
    quotes = {"bitcoin": {"usd": 50000, "usd_24h_change": 25.0, "last_updated_at": TUESDAY_CLOSE}}
    quotes["ethereum"] = {"usd": 2000, "usd_24h_change": -1.5, "last_updated_at": TUESDAY_CLOSE}
    portfolio = portfolio_of({"w.csv": "coin,amount\nBTC,0.5\nETH,2\n", "q.json": json.dumps(quotes)})
    assert [(item.value, item.calendar.never_closes) for item in portfolio.holdings] == [(25000, True), (4000, True)]
    assert portfolio.holdings[0].previous_close == 40000


def test_an_invoice_is_no_portfolio():
    files = {"invoice.csv": "Description,Qty,Price\nPaper,3,4.50\nInk,1,30\n"}
    assert not portfolio_of(files, kind="general").instruments


def test_companies_are_found_by_ticker_name_and_short_name():
    portfolio = portfolio_of(LAYOUTS["wide table"])
    assert [item.symbol for item in portfolio.mentions("Baldwick's rival, AVRN, sells systems.")] == ["BLDK", "AVRN"]
    assert not portfolio.mentions("Oil and systems")


def test_an_unknown_exchange_in_the_settings_is_named():
    with pytest.raises(GateError, match="unknown exchange 'Atlantis'"):
        portfolio_of(LAYOUTS["wide table"], exchange="Atlantis")
