"""Works out how much of one instrument is held, what it cost and what it is worth."""

import re
from datetime import date
from decimal import Decimal

from qualitygate.portfolio.amounts import HUNDREDTH, UNITY, UNKNOWN, Amount, is_nearer, total
from qualitygate.portfolio.model import Holding
from qualitygate.portfolio.reading.headers import PENCE
from qualitygate.portfolio.reading.registry import Draft
from qualitygate.portfolio.reading.sheets import PURCHASE, SALE, Sheet
from qualitygate.sources import columns

_SHORT = re.compile(r"\bshort\b|to open|^sto$", re.I)
_PAYMENT = re.compile(r"div|interest|fee|tax|distribution", re.I)
_LISTED_OPTION = re.compile(r"[A-Z]{1,6} *\d{6}[CP]\d{8}")
_SHARES_PER_OPTION = Amount(Decimal(100))
_OPTION = re.compile(r"(?:equity |stock )?options?|opt|calls?|puts?", re.I)
_FUTURE = re.compile(r"futures?|fut|cfd", re.I)
_VALUE_ROUNDING = Decimal("0.0005")
"""A stated value within this share of quantity × price is the same figure, worked out from a longer price."""
_UNIT_TOLERANCE = Decimal("0.02")
"""A stated value may rest on a slightly different price and still show the unit."""
_COST_RANGE = 5
"""A price within this factor of its cost is in the same unit, since the other unit would be 20 or more times off."""


def read_position(draft: Draft, *, uses_trades: bool) -> None:
    """Its quantity and cost, summed over its lots; failing those, over its trades. A short position is negative."""
    holding, amounts = draft.holding, draft.holding.amounts
    for sheet, all_rows in draft.rows.items():
        name = "quantity" if "quantity" in sheet.fields else "amount"
        is_payment = name == "amount" and (holding["quantity"] or any(map(columns.is_date, sheet.table.columns)))
        if not (rows := _current_rows(sheet, all_rows)):
            continue
        sizes = [_signed(sheet, row, name) for row in rows]
        if name in sheet.fields and not is_payment and not holding["quantity"]:
            _take_lots(holding, sheet, rows, sizes)
        paid = total(
            sheet.amount(row, "unit_cost") * (size or holding["quantity"])
            for row, size in zip(rows, sizes, strict=True)
        )
        found = {
            "cost": total(_signed(sheet, row, "cost") for row in rows),
            "unit_cost": sheet.amount(rows[0], "unit_cost") if len(rows) == 1 else paid / holding["quantity"],
            **{key: sheet.amount(rows[0], key) for key in ("target_pct", "weight_pct", "multiplier")},
        }
        amounts.update({key: amount for key, amount in found.items() if amount and key not in amounts})
    if draft.trades and uses_trades and not holding["quantity"]:
        _sum_trades(draft)
    is_in_a_log = any(sheet.is_log for sheet in draft.rows)
    holding.is_held |= bool(holding.quantity or (holding.value and holding.quantity is None and not is_in_a_log))


def _current_rows(sheet: Sheet, rows: list[int]) -> list[int]:
    """A log lists the account anew each day, so what its last day lacks or sells is no longer held."""
    if sheet.is_log:
        return [row for row in rows if sheet.day(row) == sheet.last_day and not SALE.search(sheet.text(row, "side"))]
    if sheet.has_row_dates and "price" in sheet.fields:
        last = max(filter(None, map(sheet.day, rows)), default=None)
        return [row for row in rows if sheet.day(row) == last]
    return rows


def _signed(sheet: Sheet, row: int, name: str) -> Amount:
    amount = sheet.amount(row, name)
    is_short = sheet.text(row, "side").lower() == "short" or sheet.amount(row, "quantity").value < 0
    return amount * -1 if is_short and amount.value > 0 else amount


def _take_lots(holding: Holding, sheet: Sheet, rows: list[int], sizes: list[Amount]) -> None:
    is_blank = not any(sheet.text(row, "quantity") or sheet.text(row, "amount") for row in rows)
    if is_blank and "price" in sheet.fields:
        return  # a share that is only watched
    holding.amounts["quantity"] = total(sizes)
    holding.is_held = holding.quantity != 0
    if "value" in sheet.fields:
        holding.amounts["value"] = total(_signed(sheet, row, "value") for row in rows)
    if len(rows) > 1:
        groups = ([sheet.table.rows[row][at] for at in sheet.groups] for row in rows)
        holding.lots = list(zip(sizes, groups, strict=True))


def _sum_trades(draft: Draft) -> None:
    """Sales come out at the average cost."""
    holding, quantity, cost = draft.holding, Decimal(0), Amount(Decimal(0))
    trades = [(sheet, row) for sheet, rows in draft.trades.items() for row in rows]
    sizes: list[Amount] = []
    # Within a day purchases go first, since exports list the newest trade at either end.
    for sheet, row in sorted(trades, key=lambda at: (at[0].day(at[1]) or date.min, _traded(*at).value < 0)):
        if not sheet.amount(row, "quantity").value or _is_payment(sheet.text(row, "side")):
            continue
        size, day = _traded(sheet, row), sheet.day(row) or date.min
        if not size or any(day < split for split in holding.splits):
            holding.gap = f"its trades hold a transfer or a split ({sheet.table.source}, {sheet.table.places[row]})"
        elif size.value < 0 and quantity + size.value < 0 and not _SHORT.search(sheet.text(row, "side")):
            holding.gap = f"its trades sell more than they buy ({sheet.table.source}, {sheet.table.places[row]})"
        if holding.gap:
            holding.is_held = True
            return
        price = sheet.amount(row, "price") or sheet.amount(row, "unit_cost")
        cost += size * (cost / quantity if quantity * size.value < 0 else price)
        cost, quantity = Amount(cost.number, size.origin), quantity + size.value  # keeps the workings shallow
        sizes.append(size)
        if multiplier := sheet.amount(row, "multiplier"):
            holding.amounts["multiplier"] = multiplier
    if quantity:
        holding.amounts |= {"quantity": total(sizes), "unit_cost": (cost / quantity).settled()}


def _is_payment(side: str) -> bool:
    return bool(_PAYMENT.search(side)) and not PURCHASE.search(side)


def _traded(sheet: Sheet, row: int) -> Amount:
    """Negative for a sale. Unknown where the row is neither a purchase nor a sale."""
    side, size = sheet.text(row, "side"), sheet.amount(row, "quantity")
    if "side" not in sheet.fields:
        return size
    sign = -1 if SALE.search(side) else 1 if PURCHASE.search(side) else 0
    return Amount(sign * abs(size.value), size.origin) if sign else UNKNOWN


def settle_unit(draft: Draft) -> None:
    """What one of its quantity is worth at a price of 1: a hundredth in pence, 100 for an option's contract."""
    holding = draft.holding
    is_in_one_currency = draft.currency_of("value") in ("", holding.currency or holding.calendar.currency)
    shown = _unit_between(holding["value"], holding["quantity"] * holding["price"])
    kinds, multiplier = list(holding.groups.values()), holding["multiplier"]
    if any(map(_FUTURE.fullmatch, kinds)):
        holding.unit, holding.gap = UNKNOWN, "it is a future, whose price does not give its worth"
        holding.amounts["value"] = UNKNOWN
    elif multiplier.value not in (0, 1):
        holding.unit = holding.unit * multiplier if holding.unit is not UNITY else multiplier
    elif shown and is_in_one_currency and holding.currency != "JPY":
        holding.unit = shown
    elif _LISTED_OPTION.fullmatch(holding.symbol) and not multiplier:
        holding.unit = _SHARES_PER_OPTION
    elif not multiplier and (draft.is_option or any(map(_OPTION.fullmatch, kinds))):
        holding.unit, holding.gap = UNKNOWN, "no source gives the multiplier of this option"
    elif holding.calendar.currency == "GBP" and holding.currency in ("", "GBP") and not draft.price_currency:
        holding.unit = _unit_by_cost(draft) if holding.unit is UNITY and holding.kind == "security" else holding.unit
        holding.gap = holding.gap or ("" if holding.unit else "no source says whether its price is in pence or pounds")


def _unit_between(value: Amount, quoted: Amount) -> Amount:
    units = (UNITY, HUNDREDTH, _SHARES_PER_OPTION)
    ratio = value / quoted
    return next((unit for unit in units if abs(ratio.value / unit.value - 1) < _UNIT_TOLERANCE), UNKNOWN)


def _unit_by_cost(draft: Draft) -> Amount:
    """London quotes come in pence or in pounds, often unsaid. A cost that states its unit shows which."""
    holding = draft.holding
    paid = {"GBP": holding["unit_cost"], PENCE: holding["unit_cost"] / 100}.get(draft.currency_of("unit_cost"), UNKNOWN)
    paid = paid or (holding["cost"] / holding["quantity"] if draft.currency_of("cost") == "GBP" else UNKNOWN)
    return next((unit for unit in (UNITY, HUNDREDTH) if _is_in_range(holding["price"] * unit, paid)), UNKNOWN)


def _is_in_range(price: Amount, paid: Amount) -> bool:
    return bool(price and paid) and paid.value / _COST_RANGE < price.value < paid.value * _COST_RANGE


def derive_value(draft: Draft, currency: str) -> None:
    """Its value and cost in the portfolio's currency."""
    holding, valued_in = draft.holding, draft.currency_of("value")
    amounts, quantity = holding.amounts, holding["quantity"]
    stated = holding["value"] / 100 if valued_in == PENCE else holding["value"]
    local = quantity * holding["price"] * holding.unit
    if not holding.fx and valued_in == currency:
        holding.fx = (stated / local).settled()
    rate = holding.fx or UNITY
    value = local * rate
    is_same = stated and value and abs(stated.value - value.value) <= abs(value.value) * _VALUE_ROUNDING
    amounts["value"] = stated if is_same or not value else value.settled()
    cost, each = holding["cost"], _unit_cost(draft)
    # "Cost" heads the price paid for one share as often as that for all, and their sizes tell which.
    if not each and abs(quantity.value) > _COST_RANGE and is_nearer(cost * quantity, cost, amounts["value"]):
        cost, each = UNKNOWN, abs(cost)
    amounts["cost"] = cost or (quantity * each * holding.unit * rate).settled()
    amounts["unit_cost"] = each or (cost / quantity / holding.unit / rate).settled()


def _unit_cost(draft: Draft) -> Amount:
    """In the unit of the price, where one of the two is in pence and the other in pounds."""
    holding = draft.holding
    each, stated = holding["unit_cost"], draft.currency_of("unit_cost")
    if holding.currency != "GBP" or holding.unit.value > 1:
        return each
    if stated in (PENCE, "GBP"):
        return each * (HUNDREDTH if stated == PENCE else UNITY) / holding.unit
    return next((one for one in (each, each * 100, each / 100) if _is_in_range(holding["price"], one)), UNKNOWN)
