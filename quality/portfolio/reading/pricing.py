"""Works out one instrument's history, latest price and position from the rows about it."""

import re
from datetime import date, datetime
from decimal import Decimal
from itertools import pairwise

from qualitygate.calendars import CRYPTO, Exchange, exchange_called_tse, find_exchange
from qualitygate.portfolio.amounts import HUNDREDTH, UNITY, UNKNOWN, Amount, is_nearer
from qualitygate.portfolio.model import DailyClose, Holding
from qualitygate.portfolio.reading.headers import PENCE
from qualitygate.portfolio.reading.registry import Draft
from qualitygate.portfolio.reading.sheets import Sheet, cell_amount, cell_number
from qualitygate.portfolio.symbols import coin_names
from qualitygate.sources.columns import field_words
from qualitygate.sources.model import Stamp
from qualitygate.sources.stamps import day_of

_OF_THE_DAY = ("previous_close", "change", "change_pct", "day_gain", "value", "open", "high", "low", "volume")
_WILDEST = 12
"""No share moves by this factor in a day: such a previous close is a misread column."""
_RATIO = re.compile(r"(\d{1,4}(?:\.\d+)?)[ -]?(?::|/|for)[ -]?(\d{1,4}(?:\.\d+)?)")
_IN_CENTS = re.compile(r"\((?:c|cents?|ZAc|ZAC|ILA)\)")
_CLOSE = re.compile(r"clos|last|nav|kurs|cours", re.I)
_OF_A_QUOTE = ("previous_close", "change_pct", "high", "volume")
_LEAST_SPLIT = Decimal("1.2")
"""Five shares for four is the smallest that is usual, and few dividends are as large."""
_LEAST_DIVIDEND = Decimal("0.001")
"""A smaller difference may come from the rounding of adjusted closes."""
_PERCENT_ROUNDING = Decimal("0.011")
_LONGEST_LIST_OF_SPLITS = 100
_OF_COINS = re.compile(r"24 ?h|coin|crypto|circulating|token", re.I)


def read_listing(draft: Draft) -> None:
    """Its exchange, currency and groups."""
    holding = draft.holding
    currencies, venues = [], [holding.symbol.partition(":")[0]] if ":" in holding.symbol else []
    for sheet, rows in sorted((draft.rows or draft.trades).items(), key=lambda entry: "price" not in entry[0].fields):
        row, table = rows[-1], sheet.table
        groups = {table.columns[at]: table.rows[row][at] for at in sheet.groups if table.rows[row][at].strip("- ")}
        holding.groups |= groups
        venues.append(sheet.text(row, "exchange"))
        holding.exchange = holding.exchange or find_exchange(venues[-1])
        if not holding.exchange and _OF_COINS.search(" ".join([*table.columns[:60], table.source, *groups.values()])):
            holding.exchange = CRYPTO if holding.kind == "security" else None
        currencies.append(sheet.price_currency(row))
    if holding.exchange is CRYPTO:
        holding.aliases += coin_names(holding.symbol)
    holding.currency = next(filter(None, currencies), "")
    if "TSE" in map(str.upper, venues):
        holding.exchange = exchange_called_tse(holding.symbol.rpartition(":")[2], holding.currency)
    if holding.currency == PENCE:
        holding.currency, holding.unit = "GBP", HUNDREDTH


def read_prices(draft: Draft) -> None:
    """Its history, and the fields of its latest day."""
    holding, exchange = draft.holding, draft.holding.calendar
    closes: dict[date, tuple[DailyClose, Stamp, Sheet]] = {}
    undated: list[tuple[Sheet, int]] = []
    for sheet, rows in draft.rows.items():
        if "split" in sheet.fields or "side" in sheet.fields or _is_about_splits(sheet):
            _read_splits(holding, sheet, rows)
        column, table = sheet.fields.get("price", sheet.fields.get("fx") if holding.kind == "fx" else None), sheet.table
        for row in rows if column is not None and not _is_outranked(draft, sheet) else ():
            assert column is not None
            close, stamp = cell_number(table.rows[row][column], table.decimal_comma), sheet.stamps[row]
            if close is None or (not close and holding.kind != "rate"):
                continue
            if stamp is None:
                undated.append((sheet, row))
                holding.amounts.setdefault("price", Amount(close, (table, row, column)))
                continue
            day = exchange.session_of(stamp)
            if day not in closes or _is_later(stamp, closes[day][1], exchange):
                closes[day] = DailyClose(day, close, table, row, column), stamp, sheet
    holding.bars = [closes[day][0] for day in sorted(closes)]
    latest = undated[:1]
    if closes:
        bar, holding.as_of, sheet = closes[holding.bars[-1].day]
        holding.day, holding.date_doubt, holding.amounts["price"] = bar.day, sheet.date_doubt, bar.amount
        holding.is_dated_by_export = sheet.is_dated_by_export
        latest = [(sheet, bar.row)]
    if latest:
        _read_quote_unit(draft, *latest[0])
        _convert_bars(draft, [closes[bar.day][2] for bar in holding.bars])
        _read_adjusted_closes(holding, latest[0][0])
    holding.source = latest[0][0].table.source if latest else holding.source
    latest += [(sheet, row) for sheet, rows in draft.rows.items() for row in _rows_at_price(holding, sheet, rows)]
    for sheet, row in latest:
        for name in _OF_THE_DAY:
            if amount := sheet.amount(row, name):
                holding.amounts.setdefault(name, amount)


def _is_outranked(draft: Draft, sheet: Sheet) -> bool:
    """A share's "rate" may be a fee or an instalment, so it counts as its price only where no table has another."""

    def is_a_rate(each: Sheet) -> bool:
        return "rate" in field_words(each.table.columns[each.fields["price"]])

    priced = [each for each in draft.rows if "price" in each.fields]
    return draft.holding.kind == "security" and sheet in priced and is_a_rate(sheet) and not all(map(is_a_rate, priced))


def _read_quote_unit(draft: Draft, sheet: Sheet, row: int) -> None:
    """The row of a price says best what it is in: a list of holdings may call a share in pence `GBP`."""
    holding, draft.price_currency = draft.holding, sheet.price_currency(row)
    heading = sheet.table.columns[sheet.fields["price"]] if "price" in sheet.fields else ""
    if draft.price_currency:
        holding.currency = "GBP" if draft.price_currency == PENCE else draft.price_currency
        holding.unit = UNITY
    if draft.price_currency == PENCE or _IN_CENTS.search(heading):
        holding.unit = HUNDREDTH
    has_ticker = holding.symbol != holding.name and not sheet.is_named_by_file
    is_called_so = sheet.is_stated_market or any(
        "quantity" in other.fields and other is not sheet for other in draft.rows
    )
    is_a_quote = _CLOSE.search(heading) or not sheet.fields.keys().isdisjoint(_OF_A_QUOTE)
    holding.is_traded = bool(holding.exchange or has_ticker or is_a_quote or is_called_so or holding.kind != "security")


def _convert_bars(draft: Draft, sheets: list[Sheet]) -> None:
    """Brings closes in pounds and in pence to the unit of the latest."""
    factors = {("GBP", PENCE): Decimal(100), (PENCE, "GBP"): Decimal("0.01")}
    if draft.price_currency in ("GBP", PENCE) and len(set(sheets)) > 1:
        draft.holding.bars = [
            bar._replace(close=bar.close * factors.get((sheet.price_currency(bar.row), draft.price_currency), 1))
            for bar, sheet in zip(draft.holding.bars, sheets, strict=True)
        ]


def _is_later(stamp: Stamp, other: Stamp, exchange: Exchange) -> bool:
    return isinstance(stamp, datetime) and exchange.moment(stamp) > exchange.moment(other)


def _rows_at_price(holding: Holding, sheet: Sheet, rows: list[int]) -> list[int]:
    """The row of a sheet that speaks of the latest price, or of no price at all."""
    if "price" not in sheet.fields:
        return rows[-1:]
    ends = dict.fromkeys([rows[0], rows[-1]])
    same = [row for row in ends if sheet.amount(row, "price").number == holding.price]
    return [row for row in same if len(rows) == 1 or not (stamp := sheet.stamps[row]) or day_of(stamp) == holding.day]


def split_ratio(text: str) -> Decimal | None:
    """New shares for each old one: `4:1` and `4-for-1` give 4."""
    if (match := _RATIO.search(text)) and Decimal(match[1]) and Decimal(match[2]):
        return Decimal(match[1]) / Decimal(match[2])
    return None


def _is_about_splits(sheet: Sheet) -> bool:
    table = sheet.table
    return (
        len(table.rows) < _LONGEST_LIST_OF_SPLITS
        and "split" in " ".join([table.source, table.title, *table.columns]).lower()
    )


def _read_splits(holding: Holding, sheet: Sheet, rows: list[int]) -> None:
    table = sheet.table
    for row in rows:
        column, cells, stamp = sheet.fields.get("split"), table.rows[row], sheet.stamps[row]
        if column is None and "split" in sheet.text(row, "side").lower():
            column = next((at for at, cell in enumerate(cells) if _RATIO.fullmatch(cell) or " for " in cell), None)
        if column is None and _is_about_splits(sheet) and "price" not in sheet.fields:
            # Two counts, such as old and new shares. The jump in the history tells which way round they go.
            counts = [amount for at in range(len(cells)) if (amount := cell_amount(table, row, at)).value][:2]
            ratio = counts[1] / counts[0] if len(counts) == 2 else next(iter(counts), UNKNOWN)
            holding.splits |= {date.max: ratio.settled()} if ratio else {}
        if column is None or cells[column] in ("", "0", "0.0", "1.0"):
            continue
        number = split_ratio(cells[column]) or cell_number(cells[column], table.decimal_comma)
        if number and number != 1:
            holding.splits[day_of(stamp) if stamp else date.max] = Amount(number, (table, row, column))


def _read_adjusted_closes(holding: Holding, sheet: Sheet) -> None:
    """Where the adjusted close moves otherwise than the close, a split or a dividend came between."""
    if "adjusted" not in sheet.fields:
        return
    has_stated_splits = bool(holding.splits)
    for before, after in pairwise(bar for bar in holding.bars if bar.table is sheet.table):
        is_latest = after is holding.bars[-1]
        if not after.close or (_is_no_split(before.close / after.close) and not is_latest):
            continue
        earlier, later = (sheet.amount(bar.row, "adjusted") for bar in (before, after))
        ratio = before.amount / earlier / (after.amount / later)
        if ratio and not _is_no_split(ratio.value):
            holding.splits |= {} if has_stated_splits else {after.day: ratio.settled()}
        elif ratio and abs(ratio.value - 1) > _LEAST_DIVIDEND and is_latest:
            holding.amounts["adjusted_change_pct"] = (later - earlier).percent_of(earlier)


def derive_change(holding: Holding) -> None:
    """The previous close, from the best that the sources give, and the day's change from it.

    Where the history lacks the session before, the day's change is unknown: the move since an older close is not it.
    """
    amounts, price, stated_pct = holding.amounts, holding["price"], holding["change_pct"]
    _keep_unapplied_splits(holding)
    stated = holding["previous_close"]
    if holding.day in holding.splits and is_nearer(stated / holding.splits[holding.day], stated, price):
        stated = stated / holding.splits[holding.day]
    change = holding["change"] or holding["day_gain"] / holding["quantity"] / holding.unit
    # Brokers head the change of a whole position "Change" too. The percentage beside it tells.
    of_one_share = holding["change"] / holding["quantity"] / holding.unit
    change = of_one_share if is_nearer(of_one_share, change, price * stated_pct / 100) else change
    before = holding.bars[-2] if len(holding.bars) > 1 else None
    is_adjacent = before and holding.day and before.day >= holding.calendar.session_before(holding.day)
    is_rolling = holding.calendar.never_closes and bool(change or stated_pct)
    readings = [
        stated,
        holding.adjusted(before) if before and is_adjacent and not is_rolling else UNKNOWN,
        price - change,
        price / (stated_pct.rounded() / 100 + 1) if stated_pct else UNKNOWN,
    ]
    credible = (one for one in readings if one and (holding.kind == "rate" or _is_credible(one, price)))
    previous = amounts["previous_close"] = next(credible, UNKNOWN).settled()
    amounts["change"] = price - previous
    pct = amounts["change"].percent_of(previous)
    # A figure that the source states, and that agrees with ours, is the one that the report will have copied.
    agrees = stated_pct and pct and abs(stated_pct.value - pct.value) < _PERCENT_ROUNDING
    amounts["change_pct"] = stated_pct if agrees or not pct else pct
    if not is_adjacent:
        amounts.pop("adjusted_change_pct", None)


def _is_no_split(ratio: Decimal) -> bool:
    return 1 / _LEAST_SPLIT < ratio < _LEAST_SPLIT


def _is_credible(previous: Amount, price: Amount) -> bool:
    return not price or price.value / _WILDEST < previous.value < price.value * _WILDEST


def _keep_unapplied_splits(holding: Holding) -> None:
    """Drops a split that the history already allows for, and dates an undated one by the jump that it made."""
    splits, holding.splits = holding.splits, {}
    for day, ratio in splits.items():
        for before, after in pairwise(holding.bars):
            is_then = before.day < day <= after.day or day == date.max
            for way in (ratio, UNITY / ratio) if is_then else ():
                move = before.amount / way / after.amount
                if is_nearer(before.amount / way, before.amount, after.amount) and _is_no_split(move.value):
                    holding.splits[after.day] = way
        if len(holding.bars) < 2 and holding.day and day in (holding.day, date.max):
            holding.splits[holding.day] = ratio
