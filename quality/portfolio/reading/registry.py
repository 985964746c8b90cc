"""The instruments met so far, each under every symbol, code and name that the sources give it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from qualitygate.calendars import CRYPTO
from qualitygate.portfolio.model import Holding
from qualitygate.portfolio.names import core_words
from qualitygate.portfolio.reading.sheets import Sheet
from qualitygate.portfolio.symbols import identify

TICKER = re.compile(r"\^?[A-Z0-9][A-Z0-9&]{0,11}(?:[-./=: ][A-Z]{1,6})?")


@dataclass(eq=False)
class Draft:
    """An instrument, and the rows about it."""

    holding: Holding
    rows: dict[Sheet, list[int]] = field(default_factory=lambda: defaultdict(list))
    trades: dict[Sheet, list[int]] = field(default_factory=lambda: defaultdict(list))
    price_currency: str = ""
    """As the row of its latest price states it."""

    def currency_of(self, name: str) -> str:
        """The currency that the column or cell of a field shows."""
        return next(filter(None, (sheet.currency_of(rows[-1], name) for sheet, rows in self.rows.items())), "")

    @property
    def is_option(self) -> bool:
        return any(sheet.amount(rows[-1], "strike").value for sheet, rows in (self.rows | self.trades).items())


class Registry:
    def __init__(self) -> None:
        self.drafts: list[Draft] = []
        self._by_key: dict[object, Draft] = {}

    def __contains__(self, spelling: str) -> bool:
        return spelling.upper() in self._by_key

    def known(self, text: str) -> Draft | None:
        """By a symbol with or without its exchange, or by a name with or without its legal form."""
        keys = (text.upper(), identify(text).aliases[0].upper(), core_words(text))
        return next((self._by_key[key] for key in keys if key in self._by_key), None)

    def match(self, symbol: str, name: str = "", alias: str = "") -> Draft | None:
        """The instrument that these belong to, which is known by them from now on."""
        draft = self.known(symbol or name) or (self.known(alias) if alias else None)
        named = self.known(name) if symbol and name and not draft else None
        if named and named.holding.symbol == named.holding.name:
            draft, named.holding.symbol = named, symbol
        # One ticker on two exchanges is two instruments.
        exchanges = {identify(symbol or name).exchange, draft and draft.holding.exchange} - {None}
        if not draft or (len(exchanges) > 1 and symbol not in self):
            return None
        return self._enrol(draft, symbol, name, alias)

    def add(self, symbol: str, name: str = "", alias: str = "") -> Draft:
        if draft := self.match(symbol, name, alias):
            return draft
        identity = identify(symbol or name)
        kind = "index" if name and identify(name).kind == "index" else identity.kind
        symbol = symbol or (identity.aliases[0] if identity.exchange is CRYPTO else "")
        self.drafts.append(Draft(Holding(symbol or name, kind=kind)))
        return self._enrol(self.drafts[-1], symbol, name, alias)

    def _enrol(self, draft: Draft, symbol: str, name: str, alias: str) -> Draft:
        holding, identity = draft.holding, identify(symbol or name)
        holding.name, holding.exchange = holding.name or name, holding.exchange or identity.exchange
        of_index = identify(name).aliases if holding.kind == "index" else ()
        spellings = [*holding.aliases, symbol, *identity.aliases, alias, name, *of_index]
        holding.aliases = list(filter(None, dict.fromkeys(spellings)))
        for key in [*map(str.upper, holding.aliases), *([core_words(name)] if name else [])]:
            self._by_key.setdefault(key, draft)
        return draft
