"""A portfolio brief: what the rules call out, the total, and each holding."""

from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal

from qualitygate.agents.digests.layout import inert, rules_by_item, sections
from qualitygate.checks.case import Case
from qualitygate.portfolio.amounts import total
from qualitygate.portfolio.build import Holding, Portfolio

_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£"}
_MOST_ROWS = 100


def portfolio_digest(case: Case) -> list[str]:
    portfolio = case.portfolio
    holdings = sorted(portfolio.holdings, key=lambda holding: -abs(holding["change_pct"].value))
    if not any(holding.price or holding.value for holding in holdings):
        return []
    if case.settings.kind != "financial" and not any(holding.quantity for holding in holdings):
        return []
    matched = case.derive(rules_by_item)

    def describe(holding: Holding) -> str:
        fields = {field for rule in matched[holding] if rule.condition for field in rule.condition.fields}
        return _describe(holding, portfolio, fields)

    called_out = sections(case, [holding for holding in holdings if holding in matched], describe, "Of note")
    return [*called_out, "## Portfolio", *_summary(portfolio, case.now), _table(holdings[:_MOST_ROWS], portfolio)]


def _describe(holding: Holding, portfolio: Portfolio, fields: set[str]) -> str:
    name = f"**{_name(holding)}**"
    sentences = []
    if holding.price is not None:
        move = _percent(abs(holding.change_pct or Decimal(0)))
        verb = f"{'rose' if holding.change_pct > 0 else 'fell'} {move} to" if holding.change_pct else "closed at"
        sentences.append(f"{name} {verb} {_price(holding)}.")
    subject = inert(holding.symbol) if sentences else name
    if holding.value is not None and ("value" in fields or not sentences):
        sentences.append(f"{subject} is worth {_money(holding.value, _value_currency(holding, portfolio))}.")
    if holding.weight_pct is not None and "weight_pct" in fields:
        sentences.append(f"{subject} is {_percent(holding.weight_pct)} of the portfolio.")
    return " ".join(sentences) or name


def _summary(portfolio: Portfolio, now: datetime) -> list[str]:
    sentences = []
    days = {holding.day for holding in portfolio.holdings if holding.price is not None}
    # Old prices under their date are no finding, and a feed that has stopped should be one.
    is_current = all(
        each.day and each.day >= each.calendar.last_session(now) for each in portfolio.holdings if each.price
    )
    if len(days) == 1 and (day := days.pop()) and is_current:
        sentences.append(f"Prices as of {day:%A}, {day:%B} {day.day}, {day.year}.")
    if portfolio.total and portfolio.total.value:
        sentences.append(f"The portfolio is worth {_money(portfolio.total.value, portfolio.currency)}.")
        if change := _days_change(portfolio):
            amount = _money(abs(change), portfolio.currency)
            sentences.append(f"The portfolio {'gained' if change > 0 else 'lost'} {amount} on the day.")
        if portfolio.cash:
            sentences.append(f"Cash is {_money(portfolio.cash.value, portfolio.currency)}.")
    return [" ".join(sentences)] if sentences else []


def _days_change(portfolio: Portfolio) -> Decimal | None:
    """None unless every holding is priced in the portfolio's currency, for the same day."""
    holdings = portfolio.holdings
    if len({each.day for each in holdings}) > 1 or any(each.fx.value != 1 for each in holdings):
        return None
    return total(each["change"] * each["quantity"] * each.unit for each in holdings).number


def _table(holdings: list[Holding], portfolio: Portfolio) -> str:
    columns = {
        "Holding": [_name(each) for each in holdings],
        "Price": ["" if each.price is None else _price(each) for each in holdings],
        "Change": ["" if each.change_pct is None else _percent(each.change_pct, "+") for each in holdings],
        "Value": [
            "" if each.value is None else _money(each.value, _value_currency(each, portfolio)) for each in holdings
        ],
        "Weight": ["" if each.weight_pct is None else _percent(each.weight_pct) for each in holdings],
    }
    columns = {heading: cells for heading, cells in columns.items() if any(cells)}
    rows = [list(columns), ["---", *["---:"] * (len(columns) - 1)], *zip(*columns.values(), strict=True)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _name(holding: Holding) -> str:
    has_both = holding.name and holding.symbol and holding.name != holding.symbol
    return inert(f"{holding.name} ({holding.symbol})" if has_both else holding.label)


def _value_currency(holding: Holding, portfolio: Portfolio) -> str:
    return (portfolio.currency if holding.fx else "") or holding.currency


def _price(holding: Holding) -> str:
    price = holding.price or Decimal(0)
    if holding.unit.value != 1:
        return _number(price) + ("p" if holding.currency == "GBP" else "")
    return _money(price, holding.currency, 2 if abs(price) >= 1 else 3 - min(price.adjusted(), 0))


def _money(amount: Decimal, currency: str, places: int = 2) -> str:
    if currency in _SIGNS:
        return f"{'-' * (amount < 0)}{_SIGNS[currency]}{_number(abs(amount), places)}"
    return f"{_number(amount, places)} {inert(currency)}".strip()


def _percent(value: Decimal, sign: str = "") -> str:
    return f"{sign * (value > 0)}{_number(value)}%"


def _number(value: Decimal, places: int = 2) -> str:
    return f"{value.quantize(Decimal(10) ** -places, ROUND_HALF_UP):,f}"
