"""Builds the portfolio from the tables in the sources."""

from collections import Counter
from datetime import date, datetime
from decimal import Decimal

from qualitygate.calendars import Exchange, exchange_of_currency, exchange_of_zone, find_exchange
from qualitygate.errors import GateError
from qualitygate.portfolio.amounts import HUNDREDTH, ONE, UNKNOWN, Amount, total
from qualitygate.portfolio.model import Holding, Portfolio
from qualitygate.portfolio.reading import pricing
from qualitygate.portfolio.reading.account import Account
from qualitygate.portfolio.reading.gathering import Gathering
from qualitygate.portfolio.reading.hints import Hints
from qualitygate.portfolio.reading.registry import Draft
from qualitygate.portfolio.reading.symbols import currency_pair
from qualitygate.settings.checks import CheckSettings
from qualitygate.sources.model import Document, Source
from qualitygate.text.claims import Report

__all__ = ["Holding", "Portfolio", "read_portfolio"]

# Rough worth in US dollars. It tells only which way round a rate is quoted, and never enters a sum.
_WORTH = {"USD": 1, "EUR": 1.12, "GBP": 1.3, "CHF": 1.2, "CAD": 0.73, "AUD": 0.66, "NZD": 0.6, "SGD": 0.76}
_WORTH |= {"JPY": 0.007, "HKD": 0.13, "CNY": 0.14, "INR": 0.012, "SEK": 0.1, "KRW": 0.0007, "PLN": 0.26}
_WILD_PCT = 45


def read_portfolio(
    sources: list[Source], settings: CheckSettings, now: datetime, report: Report | None = None
) -> Portfolio:
    """`report` helps to tell what a source's unlabelled numbers are; see `Hints`."""
    documents = [document for source in sources for document in source.documents]
    gathering = Gathering(settings, now, report)
    gathering.gather(documents)
    drafts, account = gathering.registry.drafts, gathering.account
    portfolio = Portfolio(stated=account.stated, sources=account.sources, targets=_in_percent(account.targets))
    if not drafts:
        return portfolio
    hints = Hints(report, documents)
    for draft in drafts:
        pricing.describe(draft)
        _place(draft, settings)
        pricing.read_prices(draft, draft.holding.calendar)
        pricing.read_position(draft)
        _settle_unit(draft.holding, hints)
    portfolio.instruments = [draft.holding for draft in drafts]
    hints.find_names(portfolio)
    if not any(item.is_held for item in portfolio.instruments):
        hints.find_quantities(portfolio)
    hints.find_cents(portfolio)
    securities = [item for item in portfolio.instruments if item.kind == "security"]
    held = [item for item in portfolio.instruments if item.is_held]
    portfolio.holdings = held or [item for item in securities if item["price"]]
    _read_splits(portfolio, documents)
    for item in portfolio.instruments:
        pricing.derive_change(item, item.calendar)
    _drop_wild_moves(portfolio)
    portfolio.currency = account.currency or _main_currency(portfolio, drafts, account, settings)
    portfolio.is_currency_stated = bool(account.currency) or all(map(_currency, portfolio.holdings))
    for draft in drafts:
        _convert(draft, portfolio, account)
    portfolio.cash = _cash(portfolio, account)
    if not account.cash and (cash := hints.find_cash(portfolio)):
        portfolio.cash = cash
    if any(item["price"] for item in held):
        lacking = ((item, "quantity" if item["price"] else "price") for item in held if not item["value"])
        portfolio.unread += [
            f"totals were not checked: no {what} could be read for {item.label}" for item, what in lacking
        ][:20]
    targets = _in_percent({item.symbol: item["target_pct"] for item in portfolio.holdings if item["target_pct"]})
    for item in portfolio.holdings:
        item.amounts["weight_pct"] = item["value"].percent_of(portfolio.total.settled()) or item["weight_pct"]
        named = (portfolio.targets.get(name.lower()) for name in item.aliases)
        item.amounts["target_pct"] = targets.get(item.symbol) or next(filter(None, named), UNKNOWN)
    return portfolio


def stated_exchange(settings: CheckSettings, source: str) -> Exchange | None:
    name = settings.facts_of(source).exchange
    if name and not find_exchange(name):
        raise GateError(f"unknown exchange {name!r} for {source}; use a market code such as XNYS, XLON or crypto")
    return find_exchange(name) if name else None


def _place(draft: Draft, settings: CheckSettings) -> None:
    """The data's exchange, else the settings', else that of the user's time zone or of the price's currency."""
    holding = draft.holding
    stated = (stated_exchange(settings, sheet.table.source) for sheet in draft.rows if "price" in sheet.fields)
    holding.exchange = holding.exchange or next(filter(None, stated), None)
    home = exchange_of_zone(settings.timezone)
    abroad = exchange_of_currency(holding.currency) if holding.currency != home.currency else None
    holding.calendar = holding.exchange or abroad or home


def _settle_unit(holding: Holding, hints: Hints) -> None:
    """London quotes come in pence and bonds per hundred, often unsaid. A stated value shows it best."""
    price, worth = holding["price"], holding["quantity"] * holding["price"]
    if worth and holding["value"]:
        ratio = (holding["value"] / worth).value
        if abs(ratio * 100 - 1) < Decimal("0.02") and holding.currency != "JPY":
            holding.unit = HUNDREDTH
        elif abs(ratio - 100) < 1:
            holding.unit = Amount(Decimal(100))
    elif (
        price and holding.calendar.currency == "GBP" and holding.currency in ("", "GBP") and holding.kind == "security"
    ):
        is_in_pence = hints.is_in_pence(price.value)
        if is_in_pence or (is_in_pence is None and holding.exchange and not holding.currency):
            holding.unit = HUNDREDTH


def _drop_wild_moves(portfolio: Portfolio) -> None:
    """One share may halve in a day. Where most seem to, a column was misread, and no move is known."""
    wild = [item for item in portfolio.holdings if abs(item["change_pct"].value) > _WILD_PCT]
    if len(wild) > 2 and len(wild) * 2 > len(portfolio.holdings):
        portfolio.unread.append(
            f"daily moves were not checked: the previous closes in {wild[0].source} are not credible"
        )
        for item in portfolio.holdings:
            item.amounts |= dict.fromkeys(("previous_close", "change", "change_pct"), UNKNOWN)


def _read_splits(portfolio: Portfolio, documents: list[Document]) -> None:
    """Splits that the sources give in words."""
    for document in documents:
        for passage in (passage for passage in document.passages if "split" in passage.text.lower()):
            named = portfolio.mentions(passage.text) or portfolio.mentions(document.title)
            if (ratio := pricing.split_ratio(passage.text)) and len(named) == 1 and not named[0].splits:
                named[0].splits[date.max] = Amount(ratio, passage.evidence)


def _currency(holding: Holding) -> str:
    return holding.currency or (holding.exchange.currency if holding.exchange else "")


def _main_currency(portfolio: Portfolio, drafts: list[Draft], account: Account, settings: CheckSettings) -> str:
    held = [draft for draft in drafts if draft.holding.quantity]
    valued_in = {sheet.currency_of(rows[0], "value") for draft in held for sheet, rows in draft.rows.items()} - {""}
    used = Counter(filter(None, map(_currency, portfolio.holdings)))
    home = exchange_of_zone(settings.timezone).currency
    if len(valued_in) == 1:
        return valued_in.pop()
    if not used:
        of_cash = next((currency for _, currency in account.cash if currency), "")
        return of_cash or ("USD" if all(item.calendar.never_closes for item in portfolio.holdings) else home)
    if home in used or (len(used) > 1 and all(_rate(portfolio, account, code, home)[0] for code in used)):
        return home
    return used.most_common(1)[0][0]


def _rate(portfolio: Portfolio, account: Account, source: str, goal: str) -> tuple[Amount, Amount]:
    """The latest and the previous price of one currency in another."""
    if source in ("", goal):
        return ONE, ONE
    loose = account.loose_rates.get(source) or account.loose_rates.get(goal, UNKNOWN)
    return portfolio.rate(source, goal) or (_right_way_up(loose, source, goal), UNKNOWN)


def _right_way_up(rate: Amount, source: str, goal: str) -> Amount:
    usual = Amount(Decimal(_WORTH.get(source, 0.1) / _WORTH.get(goal, 0.1)))
    return ONE / rate if pricing.is_nearer(ONE / rate, rate, usual) else rate


def _convert(draft: Draft, portfolio: Portfolio, account: Account) -> None:
    holding = draft.holding
    pair = currency_pair(holding.symbol)
    holding.currency = pair[1] if pair else _currency(holding) or portfolio.currency
    holding.fx, holding.previous_fx = _rate(portfolio, account, holding.currency, portfolio.currency)
    if holding["fx"] and holding.currency != portfolio.currency:
        holding.fx = _right_way_up(holding["fx"], holding.currency, portfolio.currency)
    valued_in = {sheet.currency_of(rows[0], "value") for sheet, rows in draft.rows.items()}
    pricing.derive_value(holding, portfolio.currency in valued_in)


def _cash(portfolio: Portfolio, account: Account) -> Amount:
    """The same balance given twice counts once."""
    balances = {(amount.value, currency or portfolio.currency): amount for amount, currency in account.cash}
    portfolio.stated |= {f"cash {currency} {value}": amount for (value, currency), amount in balances.items()}
    return total(
        amount * _rate(portfolio, account, currency.replace("GBX", "GBP"), portfolio.currency)[0]
        for (_, currency), amount in balances.items()
    )


def _in_percent(targets: dict[str, Amount]) -> dict[str, Amount]:
    are_fractions = all(amount.value <= 1 for amount in targets.values())
    return {name: amount * 100 if are_fractions else amount for name, amount in targets.items()}
