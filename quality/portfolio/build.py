"""Builds the portfolio from the tables in the sources."""

from collections import Counter
from datetime import date, datetime
from decimal import Decimal

from qualitygate.calendars import Exchange, exchange_of_currency, exchange_of_zone, find_exchange
from qualitygate.errors import GateError
from qualitygate.portfolio.amounts import UNKNOWN, Amount, total
from qualitygate.portfolio.model import Holding, Portfolio
from qualitygate.portfolio.reading import positions, pricing
from qualitygate.portfolio.reading.account import AccountFacts
from qualitygate.portfolio.reading.gathering import Gathering
from qualitygate.portfolio.reading.headers import PENCE, rate_direction
from qualitygate.portfolio.reading.registry import Draft
from qualitygate.portfolio.symbols import currency_pair
from qualitygate.settings.checks import CheckSettings
from qualitygate.sources.model import Document, Source

__all__ = ["Holding", "Portfolio", "read_portfolio"]

_MOST_GAPS = 20
_SENTENCES_OF_A_NOTICE = 3


def read_portfolio(sources: list[Source], settings: CheckSettings, now: datetime) -> Portfolio:
    """What the sources leave open, such as a price's unit, stays unknown and is named in `unread`."""
    documents = [document for source in sources for document in source.documents]
    gathering = Gathering(settings, now)
    gathering.gather(documents)
    drafts, account = gathering.registry.drafts, gathering.account
    portfolio = Portfolio(sources=account.sources)
    if not drafts:
        return portfolio
    for draft in drafts:
        pricing.read_listing(draft)
        _place(draft, settings)
        pricing.read_prices(draft)
    portfolio.instruments = [draft.holding for draft in drafts]
    _read_splits(portfolio, documents)
    _read_positions(drafts)
    held = [item for item in portfolio.instruments if item.is_held]
    portfolio.holdings = held or [item for item in portfolio.instruments if item.kind == "security" and item["price"]]
    for item in portfolio.instruments:
        pricing.derive_change(item)
        _name_amounts(item)
    portfolio.currency = account.currency or _main_currency(portfolio, drafts, account, settings)
    for draft in drafts:
        _convert(draft, portfolio)
        _name_amounts(draft.holding)
    portfolio.cash = _cash(portfolio, account)
    portfolio.left_out = [f"a position has no name ({place})" for place in gathering.nameless]
    if account.cash and not portfolio.cash:
        portfolio.left_out.append(f"no source says what the foreign cash is in {portfolio.currency}")
    _weigh(portfolio, _in_percent(account.targets))
    portfolio.unread = _gaps(portfolio)[:_MOST_GAPS] if any(item["price"] for item in held) else []
    return portfolio


def _read_positions(drafts: list[Draft]) -> None:
    # Beside a list of positions, a list of trades is only their history.
    has_positions = any("quantity" in sheet.fields for draft in drafts for sheet in draft.rows)
    for draft in drafts:
        positions.read_position(draft, uses_trades=not has_positions)
        positions.settle_unit(draft)
    files_of_shares = {draft.holding.source for draft in drafts if draft.holding.is_traded and draft.holding.is_held}
    for draft in drafts:
        holding = draft.holding
        sheet = next((sheet for sheet in draft.rows if "quantity" in sheet.fields), None)
        if sheet and sheet.is_log_or_trades:
            holding.gap = f"{sheet.table.source} could list its trades or its daily positions"
        elif files_of_shares and holding.is_held and holding["price"] and holding.source not in files_of_shares:
            holding.gap = f"nothing shows that {holding.source} lists investments"
        else:
            continue
        holding.amounts |= {"quantity": UNKNOWN, "value": UNKNOWN}


def _name_amounts(holding: Holding) -> None:
    holding.amounts = {name: amount.of(holding.symbol) for name, amount in holding.amounts.items()}


def _weigh(portfolio: Portfolio, targets_by_name: dict[str, Amount]) -> None:
    targets = _in_percent({item.symbol: item["target_pct"] for item in portfolio.holdings if item["target_pct"]})
    whole = portfolio.total.settled()
    for item in portfolio.holdings:
        item.amounts["weight_pct"] = item["value"].percent_of(whole) or item["weight_pct"]
        named = (targets_by_name.get(name.lower()) for name in item.aliases)
        item.amounts["target_pct"] = targets.get(item.symbol) or next(filter(None, named), UNKNOWN)


def _gaps(portfolio: Portfolio) -> list[str]:
    gaps = list(portfolio.left_out)
    for item in portfolio.holdings:
        if not item["value"]:
            lacking = f"no {'quantity' if item['price'] else 'price'} could be read for {item.label}"
            gaps.append(f"{item.label}: {item.gap}" if item.gap else lacking)
        elif not item.fx:
            gaps.append(f"no source says what one {item.currency} is in {portfolio.currency}")
    return [f"totals were not checked: {gap}" for gap in dict.fromkeys(gaps)] + [
        f"the day's move of {item.label} was not checked: its previous close is missing or not credible"
        for item in portfolio.holdings
        if len(item.bars) > 1 and not item["change_pct"]
    ]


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


def _read_splits(portfolio: Portfolio, documents: list[Document]) -> None:
    """Splits that the sources give in words."""
    for document in documents:
        for at, passage in enumerate(document.passages):
            if "split" in passage.text.lower():
                named = portfolio.mentions(passage.text) or portfolio.mentions(document.title)
                # A notice may name the split in its heading, and give the ratio below it.
                below = document.passages[at + 1 : at + _SENTENCES_OF_A_NOTICE]
                nearby = [passage, *(each for each in below if "-for-" in each.text)]
                stated = next((each for each in nearby if pricing.split_ratio(each.text)), passage)
                if (ratio := pricing.split_ratio(stated.text)) and len(named) == 1 and not named[0].splits:
                    named[0].splits[date.max] = Amount(ratio, stated.evidence)


def _currency(holding: Holding) -> str:
    return holding.currency or (holding.exchange.currency if holding.exchange else "")


def _main_currency(portfolio: Portfolio, drafts: list[Draft], account: AccountFacts, settings: CheckSettings) -> str:
    held = [draft for draft in drafts if draft.holding.quantity]
    valued_in = {sheet.currency_of(rows[0], "value") for draft in held for sheet, rows in draft.rows.items()} - {""}
    used = Counter(filter(None, map(_currency, portfolio.holdings)))
    home = exchange_of_zone(settings.timezone).currency
    if len(valued_in) == 1:
        return valued_in.pop()
    if not used:
        of_cash = next((currency for _, currency in account.cash if currency), "")
        return of_cash or ("USD" if all(item.calendar.never_closes for item in portfolio.holdings) else home)
    if home in used or (len(used) > 1 and all(portfolio.rate(code, home) for code in used)):
        return home
    return used.most_common(1)[0][0]


def _convert(draft: Draft, portfolio: Portfolio) -> None:
    holding = draft.holding
    pair = currency_pair(holding.symbol)
    holding.currency = pair[1] if pair else _currency(holding) or portfolio.currency
    holding.fx = portfolio.rate(holding.currency, portfolio.currency)
    for sheet, rows in draft.rows.items() if holding.currency != portfolio.currency else ():
        heading = sheet.table.columns[sheet.fields["fx"]] if "fx" in sheet.fields else ""
        if rate_direction(heading, holding.currency, portfolio.currency) == (holding.currency, portfolio.currency):
            holding.fx = sheet.amount(rows[-1], "fx") or holding.fx
    positions.derive_value(draft, portfolio.currency)


def _cash(portfolio: Portfolio, account: AccountFacts) -> Amount:
    """A balance that is given again counts once, but two rows of one table are two accounts."""
    balances: dict[tuple[Decimal, str], list[Amount]] = {}
    for amount, stated in account.cash:
        alike = balances.setdefault((amount.value, stated.replace(PENCE, "GBP") or portfolio.currency), [])
        if not alike or _are_two_rows(alike[0], amount):
            alike.append(amount)
    return total(
        amount.of("cash") * portfolio.rate(currency, portfolio.currency)
        for (_, currency), alike in balances.items()
        for amount in alike
    )


def _are_two_rows(one: Amount, other: Amount) -> bool:
    first, second = one.origin, other.origin
    return isinstance(first, tuple) and isinstance(second, tuple) and first[0] is second[0] and first[1] != second[1]


def _in_percent(targets: dict[str, Amount]) -> dict[str, Amount]:
    are_fractions = all(amount.value <= 1 for amount in targets.values())
    return {name: amount * 100 if are_fractions else amount for name, amount in targets.items()}
