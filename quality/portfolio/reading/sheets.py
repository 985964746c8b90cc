"""A table with its columns understood, and the day of each row settled."""

import re
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import pairwise, product

from qualitygate.calendars import find_exchange
from qualitygate.portfolio.amounts import UNKNOWN, Amount
from qualitygate.portfolio.reading.headers import PENCE, Header, currency_in, read_header
from qualitygate.portfolio.symbols import CURRENCY_CODES
from qualitygate.settings.checks import CheckSettings
from qualitygate.sources import columns
from qualitygate.sources.dating import date_column, heading_stamp, row_stamps
from qualitygate.sources.model import Document, Stamp, Table
from qualitygate.sources.stamps import day_of, day_order, find_stamps, newest
from qualitygate.text.figures import parse_number

SALE = re.compile(r"sell|sold|verkauf|^s(?:ld|to|tc)$", re.I)
PURCHASE = re.compile(r"buy|bought|kauf|reinvest|^b(?:ot|to|tc)$", re.I)
_LISTS_TRADES = re.compile(r"trades|transactions|fills|executions|transaktionen", re.I)
_EITHER_ORDER = re.compile(r"(?<![\d/-])(\d\d?)[-/](\d\d?)[-/]\d\d")
_NOT_MONEY = frozenset({"symbol", "name", "label", "alias", "exchange", "base", "currency", "side", "split", "group"})
_PAYOUTS = re.compile(r"divid|ex.?date", re.I)
_CAPITALS = re.compile(r"[A-Z][A-Z0-9]{1,9}(?:[.-][A-Z]{1,3})?")
_OF_THE_MARKET = re.compile(r"market.?cap|supply|outstanding|turnover|traded|trd", re.I)
_SAMPLE = 30
_FEW_ROWS = 4
_MOST_TRIED = 8
_LONGEST_ACCOUNT = 500
_PRODUCT_ROUNDING = Decimal("0.001")
_LONGEST_NUMBER = 60
_RECENT = timedelta(days=7)
_LONGEST_NAME = 60
_SATURDAY = 5


@dataclass(eq=False)
class Sheet:
    table: Table
    fields: dict[str, int]
    """The column of each field."""
    context: dict[str, str]
    """The fields that hold for every row."""
    extras: list[int] = field(default_factory=list)
    groups: list[int] = field(default_factory=list)
    stamps: list[Stamp | None] = field(default_factory=list)
    """One a row."""
    has_row_dates: bool = False
    is_dated_by_export: bool = False
    is_stated_market: bool = False
    """Whether the settings call its file market data."""
    is_named_by_file: bool = False
    """Whether only its file's name says what it prices."""
    date_doubt: str = ""

    def text(self, row: int, name: str) -> str:
        cell = self.table.rows[row][self.fields[name]].strip() if name in self.fields else ""
        return cell if cell.strip("-–— ") and cell.lower() != "n/a" else self.context.get(name, "")

    def amount(self, row: int, name: str) -> Amount:
        return cell_amount(self.table, row, self.fields[name]) if name in self.fields else UNKNOWN

    def day(self, row: int) -> date | None:
        return day_of(stamp) if (stamp := self.stamps[row]) else None

    @cached_property
    def last_day(self) -> date | None:
        return max(map(day_of, filter(None, set(self.stamps))), default=None)

    @cached_property
    def is_trades(self) -> bool:
        """Whether each row adds to a position or takes from it, and does not state it."""
        rows = range(min(len(self.table.rows), _LONGEST_ACCOUNT))
        if "side" in self.fields:
            sides = {self.text(row, "side").lower() for row in rows}
            return "hold" not in sides and any(SALE.search(side) or PURCHASE.search(side) for side in sides)
        if not ("quantity" in self.fields and self.has_row_dates):
            return False
        # Money goes out as shares come in.
        flows = [(self.amount(row, "quantity") * self.amount(row, "value")).value for row in rows]
        is_paid = any(flows) and all(flow <= 0 for flow in flows)
        is_named_so = _LISTS_TRADES.search(f"{self.table.source.rpartition('/')[2]} {self.table.title}")
        has_both_signs = any(min(sizes) < 0 < max(sizes) for sizes in self._sizes_by_day)
        return is_paid or bool(is_named_so) or (has_both_signs and not self._repeats_sizes)

    @cached_property
    def is_log(self) -> bool:
        """Whether it lists the account's positions anew on each of several days."""
        return self._repeats_sizes and not self.is_trades

    @cached_property
    def is_log_or_trades(self) -> bool:
        """Whether a share comes on several days with other quantities, and nothing says how to take that."""
        is_dated_series = "price" in self.fields and any(len(sizes) > 1 for sizes in self._sizes_by_day)
        return is_dated_series and not (self.is_log or self.is_trades)

    @cached_property
    def _repeats_sizes(self) -> bool:
        """From one day to the next, most positions stay as they are."""
        repeats = [before == after for sizes in self._sizes_by_day for before, after in pairwise(sizes)]
        return bool(repeats) and sum(repeats) * 2 >= len(repeats)

    @cached_property
    def _sizes_by_day(self) -> list[list[Decimal]]:
        """For each instrument, its quantity on each day that it is listed."""
        sizes: dict[str, dict[date, Decimal]] = {}
        for row in range(len(self.stamps)) if self.has_row_dates and "quantity" in self.fields else ():
            if (day := self.day(row)) and (size := self.amount(row, "quantity")):
                days = sizes.setdefault(self.text(row, "symbol") or self.text(row, "name"), {})
                days[day] = days.get(day, 0) + size.value
        return [[days[day] for day in sorted(days)] for days in sizes.values()]

    def price_currency(self, row: int) -> str:
        stated = self.text(row, "currency")
        own = self.currency_of(row, "price") or (PENCE if stated == "p" else currency_in(stated))
        return own or (PENCE if currency_in(self.table.title[:200]) == PENCE else "")

    def assign(self, name: str, column: int) -> None:
        """Makes a column that field, whatever it was taken for."""
        self.fields = {other: at for other, at in self.fields.items() if at != column} | {name: column}
        self.extras = [at for at in self.extras if at != column]

    def currency_of(self, row: int, name: str) -> str:
        """The currency that a field's column or cell shows."""
        if name not in self.fields:
            return ""
        cell = self.table.rows[row][self.fields[name]]
        if re.search(r"\d ?p$", cell):
            return PENCE
        return currency_in(cell) or read_header(self.table.columns[self.fields[name]]).currency

    def dated_columns(self, day_first: bool | None) -> list["Sheet"]:
        """A sheet for each column of prices that is named by its date."""
        found = []
        for column in [
            *self.extras,
            *(self.fields[name] for name in ("price", "previous_close") if name in self.fields),
        ]:
            name = self.table.columns[column]
            dated = next(find_stamps(name[:100].replace("_", " "), day_first), None)
            rest = (name[: dated.start] + name[dated.end :]).strip(" _()") if dated else ""
            if dated and (not rest or read_header(rest).field in ("price", "previous_close")):
                fields = {key: at for key, at in self.fields.items() if key in _NOT_MONEY} | {"price": column}
                found.append(replace(self, fields=fields, extras=[], stamps=[dated.stamp] * len(self.stamps)))
        return found


def cell_number(cell: str, decimal_comma: bool) -> Decimal | None:
    return parse_number(cell, decimal_comma) if len(cell) < _LONGEST_NUMBER else None


def cell_amount(table: Table, row: int, column: int) -> Amount:
    number = cell_number(table.rows[row][column], table.decimal_comma)
    return UNKNOWN if number is None else Amount(number, (table, row, column))


def read_sheet(table: Table) -> Sheet:
    sample = table.rows[:_SAMPLE] + table.rows[_SAMPLE:][-_SAMPLE:]
    cells = [[row[at] for row in sample] for at in range(len(table.columns))]
    headers = [_checked(read_header(name), cells[at], table) for at, name in enumerate(table.columns)]
    context = {read_header(name).field: text for name, text in reversed(table.context.items())}
    sheet = Sheet(table, {}, {name: text for name, text in context.items() if name in _NOT_MONEY})
    dates = date_column(table)
    unread: dict[int, list[str]] = {}
    for at in sorted(set(range(len(headers))) - {dates}, key=lambda at: (headers[at].rank, at)):
        name = headers[at].field
        if name == "group":
            sheet.groups.append(at)
        elif name and name not in sheet.fields:
            sheet.fields[name] = at
        elif name == "name":
            sheet.fields.setdefault("alias", at)
        elif not _holds_numbers(cells[at], table):
            unread |= {} if name else {at: cells[at]}
        elif not columns.is_clock(table.columns[at]):
            sheet.extras.append(at)
    keys = [columns.key(name) for name in table.columns]
    if "total" in keys and not {"available", "free"}.isdisjoint(keys):  # a wallet, with part of each coin locked
        sheet.assign("quantity", keys.index("total"))
    _infer_position(sheet)
    _infer_identity(sheet, cells, unread)
    if "adjusted" in sheet.fields:
        sheet.fields.setdefault("price", sheet.fields["adjusted"])
    is_of_payouts = dates is None and _PAYOUTS.search(" ".join([table.title[-40:], *table.columns[:40]]))
    if is_of_payouts and "price" in sheet.fields and columns.key(table.columns[sheet.fields["price"]]) == "rate":
        sheet.extras.append(sheet.fields.pop("price"))
    return sheet


def _infer_identity(sheet: Sheet, cells: list[list[str]], unread: dict[int, list[str]]) -> None:
    """The symbol and name columns, by what they hold."""
    fields = sheet.fields
    if (
        "symbol" in fields
        and "name" in fields
        and len(set(cells[fields["name"]])) == 1 < len(set(cells[fields["symbol"]]))
    ):
        del fields["name"]
    for at, texts in unread.items():
        is_names = len(set(texts)) == len(texts) > 1 and all(
            text[:1].isalpha() and len(text) < _LONGEST_NAME for text in texts
        )
        if "symbol" not in fields and _holds_tickers(texts):
            fields["symbol"] = at
        elif is_names and fields.keys() >= {"quantity", "price"}:
            fields.setdefault("name", at)
    if "label" in fields and "symbol" not in fields:
        fields.setdefault("name", fields["label"])


def _infer_position(sheet: Sheet) -> None:
    """Under names that are not known, the arithmetic still shows which columns are quantity and value."""
    table, fields = sheet.table, sheet.fields
    is_an_account = len(table.rows) <= _LONGEST_ACCOUNT and not _OF_THE_MARKET.search(" ".join(table.columns))
    if not is_an_account or "price" not in fields or not fields.keys().isdisjoint({"quantity", "amount", "open"}):
        return
    free = sheet.extras[:_MOST_TRIED]
    for quantity, value in product(free, [fields["value"]] if "value" in fields else free):
        ratios = [
            cell_amount(table, row, quantity) * sheet.amount(row, "price") / cell_amount(table, row, value)
            for row in range(min(len(table.rows), _FEW_ROWS))
        ]
        errors = [min(abs(ratio.value / unit - 1) for unit in (1, 100)) for ratio in ratios if ratio]
        if quantity != value and len(errors) > 1 and max(errors) < _PRODUCT_ROUNDING:
            sheet.assign("quantity", quantity)
            sheet.assign("value", value)
            return


def _holds_tickers(cells: list[str]) -> bool:
    """Whatever its name, a column of short capitals that are neither currencies nor exchanges."""
    codes = {cell for cell in cells if cell}
    tickers = {
        code for code in codes if _CAPITALS.fullmatch(code) and code not in CURRENCY_CODES and not find_exchange(code)
    }
    return len(tickers) > 1 and len(tickers) >= len(codes) - 1


def _holds_numbers(cells: list[str], table: Table) -> bool:
    return any(cell_number(cell, table.decimal_comma) is not None for cell in cells if cell)


def _checked(header: Header, cells: list[str], table: Table) -> Header:
    """The cells have the last word: `Change` may hold percentages, and `Holding` names or quantities."""
    if not header.field or header.field in ("symbol", "alias", "split"):
        return header
    if header.field in _NOT_MONEY:
        numbers = sum(cell_number(cell, table.decimal_comma) is not None for cell in cells)
        return header if numbers * 2 <= sum(map(bool, cells)) else Header()
    if not _holds_numbers(cells, table):
        return Header("name") if header.field == "quantity" and any(cell.isalpha() for cell in cells) else Header()
    if header.field in ("change", "day_gain", "previous_close") and any(cell.endswith("%") for cell in cells):
        return header._replace(field="change_pct")
    return header


def date_sheet(sheet: Sheet, document: Document, settings: CheckSettings, now: datetime) -> bool | None:
    """Gives each row its time, and returns whether the file's dates were read day first."""
    table, column = sheet.table, date_column(sheet.table)

    def read(day_first: bool | None) -> tuple[list[Stamp | None], Stamp | None]:
        ordered = replace(table, day_first=day_first)
        heading = heading_stamp(ordered, day_first)
        return row_stamps(ordered, day_first), heading

    order = stated_order(settings, table.source)
    written = [*table.title.splitlines(), *table.columns, *table.context.values()]
    written += [] if column is None else list(dict.fromkeys(row[column] for row in table.rows))
    if order is None and any(map(_EITHER_ORDER.search, written[: _SAMPLE * 4])) and day_order(written) is None:
        one, other = (newest(own) or heading for own, heading in map(read, (False, True)))
        if one and other and one != other:
            order, doubt = settle_order(one, other, now, trades_on_weekdays=True)
            # The file's own customs, such as its currency, settle what the dates cannot.
            order, sheet.date_doubt = (table.day_first, "") if doubt and table.day_first is not None else (order, doubt)
    order = table.day_first if order is None else order
    own, heading = read(order)
    sheet.has_row_dates = any(own)
    if not sheet.has_row_dates and not heading:
        # A neighbouring table's dates say nothing of this one's.
        has_neighbour = any(len(other.rows) > 1 and date_column(other) is not None for other in document.tables[:50])
        heading = None if has_neighbour or document.published_day_first else document.published
        if not heading and "price" in sheet.fields:
            heading = _export_time(sheet, document, order)
            sheet.is_dated_by_export = heading is not None
    sheet.stamps = own if sheet.has_row_dates else [heading] * len(own)
    return order


def _export_time(sheet: Sheet, document: Document, day_first: bool | None) -> Stamp | None:
    """A broker values an account when it exports it; and a file may have its day in its name alone."""
    table, is_account = sheet.table, bool({"quantity", "value"} & sheet.fields.keys())
    name = re.sub(r"(20\d\d)(\d\d)(\d\d)", r"\1-\2-\3", table.source.replace("_", " "))
    return (document.downloaded if is_account else None) or next(
        (found.stamp for found in find_stamps(name, day_first)), None
    )


def stated_order(settings: CheckSettings, source: str) -> bool | None:
    order = settings.facts_of(source).date_order
    return order == "day-first" if order else None


def settle_order(
    month_first: Stamp, day_first: Stamp, now: datetime, *, trades_on_weekdays: bool = False
) -> tuple[bool, str]:
    """Whether a date like 03/04/2026 is day first, and what is in doubt if nothing settles it.

    A reading is ruled out where it lies in the future or, for a close, on a weekend. Of two that are possible, one is
    taken only where it is both recent and the custom of the user's country. In doubt, the later is returned.
    """
    days = {False: day_of(month_first), True: day_of(day_first)}
    possible = [order for order, day in days.items() if day <= now.date() + timedelta(1)] or list(days)
    recent = [order for order in possible if now.date() - days[order] <= _RECENT]
    if trades_on_weekdays:
        possible = [order for order in possible if days[order].weekday() < _SATURDAY or order in recent] or possible
    if len(possible) == 1:
        return possible[0], ""
    custom = not str(now.tzinfo).startswith(("America/", "US/", "Pacific/Honolulu"))
    if recent == [custom] and "/" in str(now.tzinfo):
        return custom, ""
    doubt = f"its date could be {days[False]} or {days[True]}; set date_order to day-first or month-first"
    return days[True] > days[False], doubt
