from datetime import datetime

import pytest
from support import NOW, write

from qualitygate.checks.api import load_case
from qualitygate.settings.checks import CheckSettings
from qualitygate.sources.reading import list_files
from qualitygate.tables.sandbox import QueryError

ORDERS = "Order,Region,Amount ($),Placed\n" + "".join(
    f'{number:04},{"North" if number % 4 else "South"},"{1000 + number:,}",2026-03-10T14:00:00Z\n'
    for number in range(200)
)


def database(folder, files):
    write(folder, files)
    settings = CheckSettings(agent="a", timezone="America/New_York")
    return load_case(None, list_files([folder]), None, settings, datetime.fromisoformat(NOW)).database


@pytest.fixture
def orders(tmp_path):
    return database(tmp_path / "in", {"orders.csv": ORDERS})


def test_cells_are_typed_and_times_are_the_readers(orders):
    assert orders.run("select * from orders limit 1").rows == [["0000", "South", 1000.0, "2026-03-10 10:00"]]


def test_a_daily_export_keeps_its_tables_name(tmp_path):
    assert "orders" in database(tmp_path / "in", {"orders_2026-03-11_0600.csv": ORDERS}).views


def test_a_result_has_its_arithmetic_and_rows(orders):
    result = orders.run("select sum(amount) from orders where region = 'south'")
    assert result.working().arithmetic == "sum of amount in orders where region is south = 54,900"
    assert [item.place for item in result.evidence()[:2]] == ["line 2", "line 6"]
    assert result.evidence()[-1].quote == "and 45 more rows"


def test_a_wide_row_shows_only_the_cells_that_the_query_names(tmp_path):
    wide = "shop," + ",".join(f"week{n}" for n in range(12)) + "\nOban," + ",".join(map(str, range(40, 52)))
    result = database(tmp_path / "in", {"takings.csv": wide}).run("select sum(week3) from takings")
    assert result.evidence()[0].quote == "shop: Oban; week3: 43"


def test_each_group_shows_its_own_rows(orders):
    result = orders.run("select region, count(*) from orders group by 1 order by 1 desc")
    assert all("North" in item.quote for item in result.evidence(1)[:-1])


def test_division_is_exact_and_now_is_the_mornings(orders):
    assert orders.run("7/2, date('now'), median(amount) from orders").rows == [[3.5, "2026-03-11", 1099.5]]


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("with a as (select 1) delete from orders", "may only select"),
        ("select 1; drop table orders", "one statement"),
        ("select * from sqlite_master", "may only select"),
        ("select * from pragma_table_info('orders')", "may only select"),
        ("select load_extension('x')", "may only select"),
        ("with recursive a(n) as (select 1 union all select n + 1 from a) select max(n) from a", "recursion"),
        ("select count(*) from orders a, orders b, orders c, orders d", "ran too long"),
        ("select a.region from orders a, orders b", "over the limit"),
        ("select group_concat(printf('%900000d', amount)) from orders", "too big"),
    ],
)
def test_a_query_that_writes_or_runs_away_is_refused(orders, sql, reason):
    with pytest.raises(QueryError, match=reason):
        orders.run(sql)
    assert orders.run("select count(*) from orders").rows == [[200.0]]


def test_wide_prices_and_the_portfolios_measures_are_tables(tmp_path):
    files = {
        "holdings.csv": "Symbol,Name,Shares\nKRWD,Karwood,10\nLMPT,Lampet,20\n",
        "closes.csv": "Date,KRWD,LMPT\n2026-03-06,9,19\n2026-03-09,10,20\n2026-03-10,11,19\n",
    }
    found = database(tmp_path / "in", files)
    assert found.run("select total, day_gain from portfolio").rows == [[490.0, -10.0]]
    assert found.run("select max(close) from prices where symbol = 'LMPT'").rows == [[20.0]]
