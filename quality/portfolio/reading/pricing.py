"""Works out one instrument's history, latest price and position from the rows about it."""

import re
from datetime import date, datetime
from decimal import Decimal

from qualitygate.calendars import CRYPTO, Exchange, find_exchange
from qualitygate.portfolio.amounts import HUNDREDTH, ONE, UNKNOWN, Amount, total
from qualitygate.portfolio.model import Bar, Holding
from qualitygate.portfolio.reading.headers import PENCE, currency_in
from qualitygate.portfolio.reading.registry import Draft
from qualitygate.portfolio.reading.sheets import Sheet, cell_amount, cell_number, day_of
from qualitygate.portfolio.reading.symbols import coin_names
from qualitygate.sources import columns
from qualitygate.sources.model import Stamp

_OF_THE_DAY = ("previous_close", "change", "change_pct", "day_gain", "value", "open", "high", "low", "volume")
_WILDEST = 12
"""No share moves by this factor in a day: such a previous close is a misread column."""
_RATIO = re.compile(r"(\d{1,4}(?:\.\d+)?)[ -]?(?::|/|for)[ -]?(\d{1,4}(?:\.\d+)?)")
_IN_CENTS = re.compile(r"\((?:c|cents?|ZAc|ZAC|ILA)\)")
_SALE = re.compile(r"sell|sold|verkauf", re.I)
_PURCHASE = re.compile(r"buy|bought|kauf|reinvest", re.I)
_OF_COINS = re.compile(r"24 ?h|coin|crypto|circulating|token", re.I)

Row = tuple[Sheet, int]


def describe(draft: Draft) -> None:
    """Its exchange, currency and groups."""
    holding = draft.holding
    currencies = []
    for sheet, rows in sorted(draft.rows.items(), key=lambda entry: "price" not in entry[0].fields):
        row, table = rows[-1], sheet.table
        groups = {table.columns[at]: table.rows[row][at] for at in sheet.groups if table.rows[row][at].strip("- ")}
        holding.groups |= groups
        holding.exchange = holding.exchange or find_exchange(sheet.text(row, "exchange"))
        if not holding.exchange and _OF_COINS.search(" ".join([*table.columns[:60], table.source, *groups.values()])):
            holding.exchange = CRYPTO if holding.kind == "security" else None
        stated = sheet.text(row, "currency")
        currencies += [sheet.currency_of(row, "price"), PENCE if stated == "p" else currency_in(stated)]
    if holding.exchange is CRYPTO:
        holding.aliases += coin_names(holding.symbol)
    holding.currency = PENCE if PENCE in currencies else next(filter(None, currencies), "")
    if any(
        "price" in sheet.fields and _IN_CENTS.search(sheet.table.columns[sheet.fields["price"]]) for sheet in draft.rows
    ):
        holding.unit = HUNDREDTH
    if holding.currency == PENCE:
        holding.currency, holding.unit = "GBP", HUNDREDTH


def read_prices(draft: Draft, exchange: Exchange) -> None:
    """Its history, and the fields of its latest day."""
    holding = draft.holding
    closes: dict[date, tuple[Bar, Stamp, Sheet]] = {}
    undated: list[Row] = []
    for sheet, rows in draft.rows.items():
        if "split" in sheet.fields or "side" in sheet.fields or _is_about_splits(sheet):
            _read_splits(holding, sheet, rows)
        column, table = sheet.fields.get("price", sheet.fields.get("fx") if holding.kind == "fx" else None), sheet.table
        for row in rows if column is not None else ():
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
                closes[day] = Bar(day, close, table, row, column), stamp, sheet
    holding.bars = [closes[day][0] for day in sorted(closes)]
    latest = undated[:1]
    if closes:
        bar, holding.as_of, sheet = closes[holding.bars[-1].day]
        holding.day, holding.date_doubt, holding.amounts["price"] = bar.day, sheet.date_doubt, bar.amount
        holding.is_dated_by_export = sheet.is_dated_by_export
        latest = [(sheet, bar.row)]
        _infer_split(holding, sheet)
    holding.source = latest[0][0].table.source if latest else holding.source
    latest += [(sheet, row) for sheet, rows in draft.rows.items() for row in _rows_at_price(holding, sheet, rows)]
    for sheet, row in latest:
        for name in _OF_THE_DAY:
            if amount := sheet.amount(row, name):
                holding.amounts.setdefault(name, amount)
        holding.extras = {
            sheet.table.columns[at]: cell_amount(sheet.table, row, at) for at in sheet.extras
        } | holding.extras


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
    return len(table.rows) < 100 and "split" in " ".join([table.source, table.title, *table.columns]).lower()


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


def _infer_split(holding: Holding, sheet: Sheet) -> None:
    """An adjusted close that is far from the day's close states a split too."""
    if len(holding.bars) > 1 and not holding.splits and (before := holding.bars[-2]).table is sheet.table:
        ratio = before.amount / sheet.amount(before.row, "adjusted")
        if ratio and not Decimal("0.8") < ratio.value < Decimal("1.2"):
            holding.splits[holding.bars[-1].day] = ratio.settled()


def is_nearer(one: Amount, other: Amount, goal: Amount) -> bool:
    """Whether `one` is nearer than `other` to the size of `goal`."""
    if not (one.value and other.value and goal.value):
        return False
    ratios = [abs(amount.value / goal.value) for amount in (one, other)]
    return max(ratios[0], 1 / ratios[0]) < max(ratios[1], 1 / ratios[1])


def derive_change(holding: Holding, exchange: Exchange) -> None:
    """The previous close, from the best that the sources give, and the day's change from it."""
    amounts, price = holding.amounts, holding["price"]
    _keep_unapplied_splits(holding)
    before = holding.bars[-2] if len(holding.bars) > 1 else None
    from_history = holding.adjusted(before) if before else UNKNOWN
    is_adjacent = before and holding.day and before.day >= exchange.session_before(holding.day)
    previous = holding["previous_close"]
    if holding.day in holding.splits and is_nearer(previous / holding.splits[holding.day], previous, price):
        previous = previous / holding.splits[holding.day]
    if (
        previous
        and price
        and holding.kind != "rate"
        and not price.value / _WILDEST < previous.value < price.value * _WILDEST
    ):
        previous = UNKNOWN
    per_share = holding["day_gain"] / holding["quantity"] / holding.unit
    change, stated_pct = holding["change"] or per_share, holding["change_pct"]
    spread = holding["change"] / holding["quantity"] / holding.unit
    if is_nearer(spread, change, price * stated_pct / 100) or (
        not stated_pct and spread and abs(change.value) > price.value
    ):
        change = spread
    is_rolling = exchange.never_closes and bool(change or stated_pct)
    previous = previous or (from_history if is_adjacent and not is_rolling else UNKNOWN) or price - change
    if not previous and stated_pct:
        previous = (price / (stated_pct.rounded() / 100 + 1)).settled()
    previous = amounts["previous_close"] = (previous or from_history).settled()
    amounts["change"] = price - previous
    pct = amounts["change"].percent_of(previous)
    # A figure that the source states, and that agrees with ours, is the one that the report will have copied.
    agrees = stated_pct and pct and abs(stated_pct.value - pct.value) < Decimal("0.011")
    amounts["change_pct"] = stated_pct if agrees or not pct else pct


def _keep_unapplied_splits(holding: Holding) -> None:
    """Drops a split that the history already allows for, and dates an undated one by the jump that it made."""
    splits, holding.splits = holding.splits, {}
    for day, ratio in splits.items():
        for before, after in zip(holding.bars, holding.bars[1:], strict=False):
            is_then = before.day < day <= after.day or day == date.max
            for way in (ratio, ONE / ratio) if is_then else ():
                if (
                    is_nearer(before.amount / way, before.amount, after.amount)
                    and abs(before.close / way.value - after.close) < after.close / 5
                ):
                    holding.splits[after.day] = way
        if len(holding.bars) < 2 and holding.day and day in (holding.day, date.max):
            holding.splits[holding.day] = ratio


def read_position(draft: Draft) -> None:
    """Its quantity and cost, summed over its lots; failing those, over its trades."""
    holding, amounts = draft.holding, draft.holding.amounts
    for sheet, rows in draft.rows.items():
        name = "quantity" if "quantity" in sheet.fields else "amount"
        if sheet.has_row_dates and "price" in sheet.fields:
            last = max((day_of(stamp) for row in rows if (stamp := sheet.stamps[row])), default=None)
            rows = [row for row in rows if (stamp := sheet.stamps[row]) and day_of(stamp) == last]
        is_payment = name == "amount" and (holding["quantity"] or any(map(columns.is_date, sheet.table.columns)))
        is_position = name in sheet.fields and not is_payment
        if is_position and rows:
            amounts["quantity"] = holding["quantity"] or total(sheet.amount(row, name) for row in rows)
            is_blank = not any(sheet.text(row, name) for row in rows) and "price" in sheet.fields
            holding.is_held |= bool(holding.quantity) or (holding.quantity is None and not is_blank)
            if len(rows) > 1:
                holding.lots = [_lot(sheet, row, name) for row in rows]
                if "value" in sheet.fields:
                    amounts["value"] = total(sheet.amount(row, "value") for row in rows)
        elif "amount" in sheet.fields and rows:
            holding.extras[f"{sheet.table.source} amount"] = sheet.amount(rows[-1], "amount")
        paid = total(sheet.amount(row, "unit_cost") * (sheet.amount(row, name) or holding["quantity"]) for row in rows)
        found = {
            "cost": total(sheet.amount(row, "cost") for row in rows),
            "unit_cost": sheet.amount(rows[0], "unit_cost") if len(rows) == 1 else paid / holding["quantity"],
            **{key: sheet.amount(rows[0], key) for key in ("target_pct", "weight_pct", "fx") if rows},
        }
        amounts.update({key: amount for key, amount in found.items() if amount and key not in amounts})
    if draft.trades and not holding["quantity"]:
        _sum_trades(draft)
    holding.is_held |= bool(holding.quantity or (holding.value and holding.quantity is None))


def _lot(sheet: Sheet, row: int, name: str) -> tuple[Amount, list[str]]:
    return sheet.amount(row, name), [sheet.table.rows[row][at] for at in sheet.groups]


def _sum_trades(draft: Draft) -> None:
    """Sales come out at the average cost."""
    quantity = cost = Amount(Decimal(0))
    for sheet, rows in draft.trades.items():
        for row in sorted(rows, key=lambda row: day_of(sheet.stamps[row] or date.min)):
            side, size = sheet.text(row, "side"), sheet.amount(row, "quantity")
            size = Amount(abs(size.value), size.origin)
            if _SALE.search(side):
                cost, quantity = cost - cost / quantity * size, quantity - size
            elif _PURCHASE.search(side):
                price = sheet.amount(row, "price") or sheet.amount(row, "unit_cost")
                cost, quantity = cost + size * price, quantity + size
            # Keeps only the numbers, so that a long list of trades builds no deep tree of workings.
            cost, quantity = Amount(cost.number, size.origin), Amount(quantity.number, size.origin)
    if quantity.value:
        draft.holding.amounts |= {"quantity": quantity, "unit_cost": (cost / quantity).settled()}


def derive_value(holding: Holding, stated_in_base: bool) -> None:
    """Its value and cost in the portfolio's currency."""
    amounts, quantity, stated = holding.amounts, holding["quantity"], holding["value"]
    local = quantity * holding["price"] * holding.unit
    if not holding.fx and stated_in_base:
        holding.fx = (stated / local).settled()
    rate = holding.fx or ONE
    value = local * rate
    is_close = stated and value and abs(stated.value - value.value) <= abs(value.value) / 2000
    amounts["value"] = stated if is_close or not value else value.settled()
    cost, each = holding["cost"], holding["unit_cost"]
    if not each and quantity.value > 3 and is_nearer(cost * quantity, cost, amounts["value"]):
        cost, each = UNKNOWN, cost
    elif not cost and quantity.value > 3 and is_nearer(each, each * quantity * holding.unit, amounts["value"]):
        cost, each = each, UNKNOWN
    if holding.unit is not ONE and is_nearer(each / holding.unit, each, holding["price"]):
        each = each / holding.unit
    amounts["cost"] = cost or (quantity * each * holding.unit * rate).settled()
    amounts["unit_cost"] = each or (cost / quantity / holding.unit / rate).settled()
