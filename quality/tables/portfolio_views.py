"""The portfolio's worked-out measures as tables, so that no query has to derive them again."""

from collections import defaultdict
from collections.abc import Sequence

from qualitygate.portfolio.amounts import Amount
from qualitygate.portfolio.measures import holding_measures, portfolio_measures, sum_measures
from qualitygate.portfolio.model import Holding, Portfolio
from qualitygate.tables.source_views import sql_name
from qualitygate.tables.view import SqlRow, SqlValue, View
from qualitygate.text.figures import show
from qualitygate.verdict import Evidence

Fields = dict[str, Amount | str]
_MOST_GROUPS = 30
"""A column with more values than this names things, and does not group them."""


def portfolio_views(portfolio: Portfolio) -> list[View]:
    if not portfolio.instruments:
        return []
    holdings, held = portfolio.holdings, set(portfolio.holdings)
    watched = [item for item in portfolio.instruments if item not in held and item["price"]]
    is_valued = any(holding["value"] for holding in holdings)
    currency = f", values in {portfolio.currency}" if is_valued and portfolio.currency else ""
    currency += ", day_gain at today's rates" * any(holding.fx.value != 1 for holding in holdings)
    views = [
        _view("holdings", f"worked out by code{currency}", [_row(each, portfolio) for each in holdings], holdings),
        _view("watched", "priced but not held", [_row(each, portfolio) for each in watched], watched),
        _view("portfolio", "; ".join(portfolio.unread[:3]), [dict(portfolio_measures(portfolio))] * is_valued),
        _view("subtotals", "without cash", _subtotals(portfolio) if is_valued else []),
        _prices(portfolio.instruments),
    ]
    return [view for view in views if view.size]


def _row(holding: Holding, portfolio: Portfolio) -> Fields:
    in_hundredths = holding.unit.value * 100 == 1
    is_foreign = holding.currency != portfolio.currency
    return {
        "symbol": holding.symbol,
        "name": holding.name,
        **{name: value for name, value in _groups(holding).items() if name not in ("symbol", "name")},
        "quoted_in": holding.currency * (is_foreign or in_hundredths) + "/100" * in_hundredths,
        **holding_measures(holding),
    }


def _groups(holding: Holding) -> dict[str, str]:
    """Of a holding with lots in several accounts or classes, only what all its lots share."""
    shared = set.intersection(*(set(groups) for _, groups in holding.lots)) if holding.lots else None
    return {sql_name(column): value for column, value in holding.groups.items() if shared is None or value in shared}


def _subtotals(portfolio: Portfolio) -> list[Fields]:
    members: dict[str, dict[str, list[Holding]]] = defaultdict(lambda: defaultdict(list))
    for holding in portfolio.holdings:
        for column, value in _groups(holding).items():
            members[column][value].append(holding)
    return [
        {"kind": column, "name": value, **sum_measures(holdings, portfolio)}
        for column, groups in members.items()
        if 1 < len(groups) <= min(_MOST_GROUPS, len(portfolio.holdings) - 1)
        and sum(map(len, groups.values())) == len(portfolio.holdings)
        for value, holdings in groups.items()
    ]


def _view(name: str, about: str, records: list[Fields], items: Sequence[Holding] = ()) -> View:
    columns = list(dict.fromkeys(column for record in records for column in record))
    columns = [column for column in columns if any(record.get(column) for record in records)]

    def evidence(row: int, column: int | None) -> list[Evidence]:
        record = records[row]
        subject = str(record.get("name") or record.get("symbol") or "Portfolio")
        amount = record.get(columns[column]) if column is not None else None
        if column is not None and isinstance(amount, Amount):
            return amount.evidence(f"{subject}, {columns[column].replace('_pct', ' in percent').replace('_', ' ')}")
        shown = "; ".join(f"{key}: {_shown(record[key])}" for key in columns if record.get(key))
        return [Evidence(source=items[row].source if items else "", place=f"{subject}, worked out", quote=shown[:400])]

    def read_rows() -> list[SqlRow]:
        return [[_value(record.get(column)) for column in columns] for record in records]

    return View(name, columns, len(records), read_rows, evidence, about, items)


def _value(field: Amount | str | None) -> SqlValue:
    return (float(field.value) if isinstance(field, Amount) else field) if field else None


def _shown(field: Amount | str) -> str:
    return show(field.value) if isinstance(field, Amount) else field


def _prices(instruments: list[Holding]) -> View:
    """Every close, one a row, whatever the shape of the files."""
    bars = [(item, bar) for item in instruments if len(item.bars) > 2 for bar in item.bars]
    return View(
        "prices",
        ["symbol", "day", "close"],
        len(bars),
        lambda: [(item.symbol, bar.day.isoformat(), float(item.adjusted(bar).value)) for item, bar in bars],
        lambda row, _: [bars[row][1].table.evidence(bars[row][1].row, bars[row][1].column)],
        "closes, adjusted for splits",
    )
