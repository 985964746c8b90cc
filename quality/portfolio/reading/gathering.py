"""Sorts the rows of all the sources by the instrument that they are about, whatever the shape of their tables."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from pathlib import PurePosixPath

from qualitygate.portfolio.reading.account import LISTS_HOLDINGS, AccountFacts
from qualitygate.portfolio.reading.headers import currency_in, rate_direction, read_header
from qualitygate.portfolio.reading.registry import TICKER, Draft, Registry
from qualitygate.portfolio.reading.sheets import Sheet, date_sheet, read_sheet
from qualitygate.portfolio.symbols import CURRENCY_CODES, currency_pair, identify
from qualitygate.settings.checks import CheckSettings
from qualitygate.sources.model import Document
from qualitygate.text.vocabulary import word_set

_FILE_WORDS = word_set("""
    quote quotes price prices history historical data daily eod close closes chart latest export download table series
    holdings positions portfolio watchlist account market kurse index result results bars time values rates stock
""")
_WHOLE_MARKET = 1000
_FEW = 12
_MANY = 500
_WIDE_TABLE = 5
"""With this many columns, a lone number among them need not be a price."""


class Gathering:
    def __init__(self, settings: CheckSettings, now: datetime) -> None:
        self._settings, self._now = settings, now
        self.registry = Registry()
        self.nameless: list[str] = []
        """The places of positions that have neither symbol nor name."""
        self.account = AccountFacts(self.registry)

    def gather(self, documents: list[Document]) -> None:
        sheets = [
            (read_sheet(table), document)
            for document in documents
            if document.kind != "message" or self._expects_prices(document.source)
            for table in document.tables
            if table.rows
        ]
        # Tables that name their instruments come first: the others are known by those names.
        sheets.sort(key=lambda pair: [name not in pair[0].fields for name in ("symbol", "quantity", "name")])
        unused = []
        for sheet, document in sheets:
            if self._is_market_data(sheet) and self._take(sheet, document):
                self.account.sources.add(sheet.table.source)
            else:
                unused.append(sheet)
        if self.registry.drafts or self._settings.kind == "financial":
            self.account.take_fields([sheet for sheet, _ in sheets], unused)
            self.account.take_lines(documents)

    def _expects_prices(self, source: str) -> bool:
        return self._settings.kind == "financial" or self._settings.facts_of(source).role == "market"

    def _is_market_data(self, sheet: Sheet) -> bool:
        """Outside a financial report, an invoice's quantities and prices are no portfolio."""
        table, fields = sheet.table, sheet.fields.keys()
        if (
            self._expects_prices(table.source)
            or fields >= {"previous_close", "price"}
            or fields >= {"high", "low", "price"}
        ):
            return True
        has_tickers = "symbol" in fields and re.search("symbol|ticker", table.columns[sheet.fields["symbol"]], re.I)
        return bool(has_tickers) or any(name in self.registry for name in table.columns[:_MANY])

    def _take(self, sheet: Sheet, document: Document) -> bool:
        day_first = date_sheet(sheet, document, self._settings, self._now)
        facts = self._settings.facts_of(sheet.table.source)
        sheet.is_stated_market = facts.role == "market" or bool(facts.exchange)
        self._find_symbols(sheet)
        if "symbol" in sheet.fields and len(sheet.table.columns) == 2:
            _read_as_map(sheet)
        if "symbol" in sheet.fields or "name" in sheet.fields:
            return sum(self._take_rows(part) for part in (sheet, *sheet.dated_columns(day_first))) > 0
        return self._take_rates(sheet) or self._take_columns(sheet) or self._take_series(sheet)

    def _find_symbols(self, sheet: Sheet) -> None:
        """Whatever its name, a column of symbols or codes that other files have given is the symbol column."""
        rows = sheet.table.rows[:_FEW] if "symbol" not in sheet.fields and len(sheet.table.rows) > 1 else []
        for column in range(len(sheet.table.columns[:_FEW])):
            codes = [row[column] for row in rows if " " not in row[column] and not row[column].istitle()]
            if sum(code in self.registry for code in codes) * 2 > len(rows):
                sheet.assign("symbol", column)
                return

    def _take_rows(self, sheet: Sheet) -> bool:
        """A table in which each row names its instrument."""
        fields, is_taken = sheet.fields, False
        # A calendar of dividends or results names instruments, and is no reason to follow them.
        is_a_list = not sheet.has_row_dates and not fields.keys().isdisjoint({"symbol", "amount"})
        introduces = is_a_list or not fields.keys().isdisjoint({"price", "quantity", "value", "unit_cost", "fx"})
        for rows in self._rows_by_instrument(sheet):
            symbol, name, alias = self._identity(sheet, rows[0])
            if self.account.take_summary(sheet, rows, symbol, name):
                continue
            if not (symbol or name):
                priced = (row for row in rows if sheet.amount(row, "quantity") and sheet.amount(row, "price"))
                self.nameless += [
                    f"{sheet.table.source}, {sheet.table.places[row]}" for row in priced if not sheet.is_trades
                ]
                continue
            is_section = len(symbol.split()) != 1 and not any(sheet.amount(rows[0], key) for key in fields)
            enrol = self.registry.add if introduces and not is_section else self.registry.match
            if draft := enrol(symbol, name, alias):
                (draft.trades if sheet.is_trades else draft.rows)[sheet] += rows
                is_taken = True
        if "quantity" in fields:
            self.account.currency = self.account.currency or currency_in(sheet.context.get("base", ""))
        return is_taken

    def _rows_by_instrument(self, sheet: Sheet) -> list[list[int]]:
        naming = [sheet.fields[name] for name in ("symbol", "name") if name in sheet.fields]
        found: dict[tuple[str, str], list[int]] = defaultdict(list)
        for at, row in enumerate(sheet.table.rows):
            found[row[naming[0]], row[naming[-1]]].append(at)
        if len(found) <= _WHOLE_MARKET or "quantity" in sheet.fields or not self.registry.drafts:
            return list(found.values())
        # Of a whole market's prices, only those that other files name.
        return [rows for names, rows in found.items() if any(map(self.registry.known, filter(None, names)))]

    def _identity(self, sheet: Sheet, row: int) -> tuple[str, str, str]:
        symbol, name, alias = (
            sheet.text(row, key) if key in sheet.fields else "" for key in ("symbol", "name", "alias")
        )
        if not symbol and TICKER.fullmatch(name) and " " not in name:
            symbol, name = name, ""
        # A map of quotes may keep each symbol in its key alone.
        key = sheet.table.places[row].rpartition(".")[2]
        return symbol or (key if TICKER.fullmatch(key) and self.registry.known(key) else ""), name, alias

    def _take_rates(self, sheet: Sheet) -> bool:
        """Rows of a currency and its rate, with or without the other currency."""
        numbers = sheet.fields.keys() - {"base", "currency", "previous_close"}
        is_rates = numbers == {"fx"} or (numbers == {"price"} and not self._named_by_file(sheet))
        if "currency" not in sheet.fields or not (is_rates or (not numbers and len(sheet.extras) == 1)):
            return False
        column = sheet.fields[numbers.pop()] if numbers else sheet.extras[0]
        rates, is_taken = replace(sheet, fields={"price": column}), False
        for row in range(len(sheet.table.rows)):
            # A base beside a map of rates is the currency of which each rate buys one.
            has_base = "base" in sheet.fields or sheet.table.columns[0] == "symbol"
            base, currency = sheet.text(row, "base").upper() * has_base, sheet.text(row, "currency").upper()
            pair = rate_direction(sheet.table.columns[column], currency) or (
                currency_pair(base + currency) if is_rates else None
            )
            if pair and pair[0] != pair[1]:
                self.registry.add("".join(pair)).rows[rates].append(row)
                is_taken = True
        return is_taken or is_rates

    def _take_columns(self, sheet: Sheet) -> bool:
        """A wide table: a row for each day, and one or more columns for each instrument."""
        table, base = sheet.table, sheet.text(0, "base").upper()
        if not (sheet.has_row_dates or base):
            return False
        # The European Central Bank's rates name no base.
        codes = [name for name in table.columns if name in CURRENCY_CODES]
        base = base or ("EUR" if len(codes) > 1 and "EUR" not in codes else "")
        found: dict[str, dict[str, int]] = defaultdict(dict)
        for column in sorted({*sheet.extras, *sheet.fields.values()}):
            symbol, name = self._split_header(table.columns[column])
            if base and (code := table.columns[column].rpartition(".")[2].upper()) in CURRENCY_CODES:
                symbol, name = base + code, "price"
            if symbol and (TICKER.fullmatch(symbol) or self._is_recognised(symbol)):
                found[symbol][name] = column
        if "price" in sheet.fields and not any(sheet.fields["price"] in fields.values() for fields in found.values()):
            return False
        for symbol, fields in found.items():
            if (price := fields.get("price", fields.get("adjusted"))) is not None:
                part = replace(sheet, fields=fields | {"price": price}, extras=[], groups=[])
                self.registry.add(symbol).rows[part] += range(len(table.rows))
        return bool(found)

    def _is_recognised(self, text: str) -> bool:
        identity = identify(text)
        return bool(self.registry.known(text) or identity.exchange or identity.kind != "security")

    def _split_header(self, header: str) -> tuple[str, str]:
        """The instrument and the field in `ABC`, `Close ABC` or `ABC_close`."""
        if self.registry.known(header):
            return header, "price"
        if read_header(header).field:
            return "", ""
        for gap in re.finditer(r"[ _.]", header[:80]):
            before, after = header[: gap.start()], header[gap.end() :]
            for symbol, name in ((before, after), (after, before)):
                if (meaning := read_header(name).field) and len(name) > 1 and not read_header(symbol).field:
                    return symbol, meaning
        return header, "price"

    def _take_series(self, sheet: Sheet) -> bool:
        """The quote or the history of one instrument, which the file names elsewhere."""
        # Where most days come twice, the rows are those of several instruments.
        days = sheet.stamps[:_MANY] if sheet.has_row_dates else []
        if days and len(set(days)) * 2 <= len(days):
            return False
        if "price" in sheet.fields:
            draft = self._named_by_file(sheet) or self._named_anew(sheet)
        else:
            numbers = [*sheet.extras, *(at for name, at in sheet.fields.items() if name == "value")]
            named = (
                self._named_by_file(sheet)
                if days and len(numbers) == 1 and len(sheet.table.columns) < _WIDE_TABLE
                else None
            )
            if not named or any("price" in other.fields for other in named.rows):
                return False
            draft, sheet.fields, sheet.extras = named, {"price": numbers[0]}, []
        draft.rows[sheet] += range(len(sheet.table.rows))
        return True

    def _named_by_file(self, sheet: Sheet) -> Draft | None:
        if symbol := sheet.context.get("symbol"):
            return self.registry.add(symbol, sheet.context.get("name", ""))
        for part in _name_parts(sheet):
            if known := self.registry.known(part):
                return self.registry.add(part) if "." in part else known
            if identify(part).kind != "security":
                return self.registry.add(part)
        return None

    def _named_anew(self, sheet: Sheet) -> Draft:
        sheet.is_named_by_file = True
        tickers = (part for part in _name_parts(sheet) if TICKER.fullmatch(part) and not part.isdigit())
        return self.registry.add(
            next(tickers, PurePosixPath(sheet.table.source).stem.upper()), sheet.context.get("name", "")
        )


def _name_parts(sheet: Sheet) -> list[str]:
    """The pieces of its sheet's name, its title and its path that could name an instrument."""
    table, path = sheet.table, PurePosixPath(sheet.table.source)
    places = [table.context.get("sheet", ""), *table.title[:200].split("."), path.stem, path.parent.name]
    parts = (part for place in places for part in (place, *re.split(r"[_\s(),]+", place), *re.split(r"[\W_]+", place)))
    return [part for part in dict.fromkeys(parts) if part and part.lower() not in _FILE_WORDS]


def _read_as_map(sheet: Sheet) -> None:
    """A symbol and one number: a currency and its rate, or in a file of holdings a share and its quantity."""
    table, symbols = sheet.table, sheet.fields["symbol"]
    if all(row[symbols] in CURRENCY_CODES for row in table.rows) and not re.search("cash|balance", table.title, re.I):
        sheet.fields, sheet.extras = {"currency": symbols, "fx": 1 - symbols}, []
    elif table.columns[1 - symbols] in ("", "value") and LISTS_HOLDINGS.search(table.source):
        sheet.assign("quantity", 1 - symbols)
