"""The portfolio that the sources describe."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from qualitygate.calendars import NEW_YORK, Exchange
from qualitygate.portfolio.amounts import UNITY, UNKNOWN, Amount, total
from qualitygate.portfolio.names import NameIndex
from qualitygate.portfolio.symbols import InstrumentKind, currency_pair
from qualitygate.rules.condition import FIELDS
from qualitygate.sources.model import Stamp, Table
from qualitygate.text.claims import Claim
from qualitygate.verdict import Evidence


class DailyClose(NamedTuple):
    """The close of one day."""

    day: date
    close: Decimal
    table: Table
    row: int
    column: int

    @property
    def amount(self) -> Amount:
        return Amount(self.close, (self.table, self.row, self.column))


@dataclass(eq=False)
class Holding:
    """Anything with a price: a position, a watched share, an index, a yield or an exchange rate.

    The fields of a rule are Decimals, or None where the sources do not give them.
    """

    symbol: str
    name: str = ""
    kind: InstrumentKind = "security"
    aliases: list[str] = field(default_factory=list)
    amounts: dict[str, Amount] = field(default_factory=dict)
    """By field: those of a rule, and `cost`, `unit_cost`, `target_pct`, `multiplier`, `open`, `high`, `low`,
    `volume`, and on a day when a dividend came off its price, `adjusted_change_pct`."""
    groups: dict[str, str] = field(default_factory=dict)
    """Its sector, account or region, by column name."""
    lots: list[tuple[Amount, list[str]]] = field(default_factory=list)
    """The quantity and the groups of each of its rows, where it has several."""
    bars: list[DailyClose] = field(default_factory=list)
    """Oldest first, one a day."""
    splits: dict[date, Amount] = field(default_factory=dict)
    currency: str = ""
    unit: Amount = UNITY
    """The quote's unit in its currency: 0.01 for pence, 100 for an option. Unknown where sources leave it open."""
    fx: Amount = UNITY
    """Its currency in the portfolio's. Unknown where they differ and the sources state no rate."""
    exchange: Exchange | None = None
    """None where neither the data nor the settings name one."""
    calendar: Exchange = NEW_YORK
    """Its exchange, or the one assumed for it."""
    as_of: Stamp | None = None
    """When its price was struck."""
    day: date | None = None
    """The trading day that its price belongs to."""
    is_held: bool = False
    is_traded: bool = True
    """False where nothing shows that its price is one of a market, as on an invoice."""
    gap: str = ""
    """Why it cannot be valued, where the sources leave something open."""
    is_dated_by_export: bool = False
    date_doubt: str = ""
    """Why its date cannot be read with certainty."""
    source: str = ""
    """The file that gives its price."""

    def __getitem__(self, name: str) -> Amount:
        return self.amounts.get(name, UNKNOWN)

    @property
    def label(self) -> str:
        return self.name or self.symbol

    @property
    def price(self) -> Decimal | None:
        return self["price"].number

    @property
    def previous_close(self) -> Decimal | None:
        return self["previous_close"].number

    @property
    def change(self) -> Decimal | None:
        return self["change"].number

    @property
    def change_pct(self) -> Decimal | None:
        return self["change_pct"].number

    @property
    def quantity(self) -> Decimal | None:
        return self["quantity"].number

    @property
    def value(self) -> Decimal | None:
        """In the portfolio's currency where a rate is stated; in pounds for a quote in pence."""
        return self["value"].number

    @property
    def weight_pct(self) -> Decimal | None:
        return self["weight_pct"].number

    @property
    def fields(self) -> dict[str, str | Decimal | None]:
        """What a rule with `each = "holding"` can read."""
        return {name: getattr(self, name) for name in FIELDS["holding"]}

    def evidence_for(self, name: str) -> list[Evidence]:
        """The cells and arithmetic behind one field."""
        return self[name].evidence(f"{self.label}, {name.replace('_pct', '').replace('_', ' ')}")

    @property
    def evidence(self) -> list[Evidence]:
        return self.evidence_for("change_pct") or self.evidence_for("price") or self.evidence_for("value")

    def adjusted(self, bar: DailyClose) -> Amount:
        """A past close in today's shares."""
        close = bar.amount
        for day, ratio in self.splits.items():
            close = close / ratio if bar.day < day else close
        return close


@dataclass(eq=False)
class Portfolio:
    holdings: list[Holding] = field(default_factory=list)
    """The positions; or, where the sources give no quantities, every security that they price."""
    instruments: list[Holding] = field(default_factory=list)
    """The holdings, and the watched shares, indices and rates beside them."""
    cash: Amount = UNKNOWN
    left_out: list[str] = field(default_factory=list)
    """Why the holdings and the cash are not the whole account, which then has no total."""
    currency: str = ""
    unread: list[str] = field(default_factory=list)
    """Each position that could not be valued, with the reason."""
    sources: set[str] = field(default_factory=set)
    """The files that it was read from."""

    @cached_property
    def invested(self) -> Amount:
        return total(holding["value"] if holding.fx and not self.left_out else UNKNOWN for holding in self.holdings)

    @cached_property
    def total(self) -> Amount:
        """With cash."""
        return self.invested + self.cash if self.cash else self.invested

    @cached_property
    def names(self) -> NameIndex[Holding]:
        return NameIndex((item, [item.symbol, *item.aliases], item.name) for item in self.instruments)

    @cached_property
    def _rates(self) -> dict[tuple[str, str], Amount]:
        rates = {}
        for item in self.instruments:
            if item.kind == "fx" and item["price"] and (pair := currency_pair(item.symbol)):
                rates[pair] = item["price"]
                rates.setdefault((pair[1], pair[0]), UNITY / item["price"])
        return rates

    def rate(self, source: str, goal: str) -> Amount:
        """The price of one currency in another, directly or through a third."""
        if source in ("", goal):
            return UNITY
        crossed = (
            first * self._rates.get((middle, goal), UNKNOWN)
            for (start, middle), first in self._rates.items()
            if start == source
        )
        return self._rates.get((source, goal)) or next(filter(None, crossed), UNKNOWN)

    def mentions(self, claim: Claim | str) -> list[Holding]:
        """What a claim names, by ticker, name or short name, in order of appearance."""
        text = claim if isinstance(claim, str) else claim.text
        return list(dict.fromkeys(item for _, _, item in self.names.find(text)))
