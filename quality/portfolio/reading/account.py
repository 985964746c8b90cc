"""What the sources say of the account as a whole: its cash, totals, targets, currency and exchange rates."""

import re
from pathlib import PurePosixPath

from qualitygate.portfolio.amounts import Amount
from qualitygate.portfolio.reading.headers import currency_in, read_header
from qualitygate.portfolio.reading.registry import TICKER, Registry
from qualitygate.portfolio.reading.sheets import Sheet, cell_amount, cell_number
from qualitygate.portfolio.symbols import CURRENCY_CODES, currency_pair
from qualitygate.sources import columns
from qualitygate.sources.dating import date_column, row_stamps
from qualitygate.sources.model import Document, Passage
from qualitygate.sources.stamps import newest
from qualitygate.verdict import Evidence

LISTS_HOLDINGS = re.compile(r"holding|position|portfolio", re.I)
_CASH = re.compile(
    r"(?:(?:ending|closing|uninvested|available|avail|total|settled|free|core|account|\w{3}) ?)?"
    r"(?:cash|barbestand|guthaben|kontostand|verrechnungskonto|liquiditat|liquidites|especes|efectivo|現金)"
    r"(?: (?:and|cash|investments?|equivalents?|balance|account|sweep|reserves?|held|available|on|hand|money|market"
    r"|fund|amount|value|position|to|invest|\w{3}))*|held in money market|settlement fund|pending activity"
)
_TOTAL = re.compile(
    r"(?:\w+ )?(?:(?:sub)?totals?|summe|gesamt\w*|totaal|totale|合計)(?: (?:value|portfolio|account|\w{3}))*"
)
_TARGETS = re.compile(r"target|allocation|policy|model|soll|ziel", re.I)
_HELD = re.compile(r"(\d[\d,.]*) (?:shares|units)\b")
_NAME_BEFORE_TICKER = re.compile(r"((?:[A-ZÀ-Þ][\w&'-]{1,30} (?:& )?){1,4})\([A-Z]")
_BALANCES = ("value", "amount", "quantity", "cost", "price")
_OF_A_HOLDING = ("quantity", "price", "previous_close", "unit_cost", "cost")
_MOST_LINES = 500
_LONGEST_LIST = 100
_LONGEST_LABEL = 100


def _cash_column(sheet: Sheet) -> int | None:
    table = sheet.table
    if "symbol" in sheet.fields and not sheet.is_log:
        return None  # the cash of companies
    named = (at for at in sheet.extras if _CASH.fullmatch(" ".join(columns.field_words(table.columns[at]))))
    is_cash_file = _CASH.fullmatch(" ".join(columns.field_words(PurePosixPath(table.source).stem)).rstrip("s"))
    return next(named, sheet.fields.get("amount") if is_cash_file and date_column(table) is None else None)


class AccountFacts:
    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self.cash: list[tuple[Amount, str]] = []
        """Each balance, with its currency."""
        self.targets: dict[str, Amount] = {}
        self.currency = ""
        self.sources: set[str] = set()

    def take_summary(self, sheet: Sheet, rows: list[int], symbol: str, name: str) -> bool:
        """Cash and total rows, which are no holdings."""
        row, table = rows[0], sheet.table
        price, quantity = sheet.amount(row, "price"), sheet.amount(row, "quantity")
        if price and quantity and price.value not in (1, 100):
            return False
        labels = [" ".join(columns.field_words(text)) for text in (symbol, name, table.rows[row][0]) if text]
        classes = [table.rows[row][column].lower() for column in sheet.groups]
        is_total = not price and any(map(_TOTAL.fullmatch, labels))
        is_cash = any(map(_CASH.fullmatch, labels + classes)) or symbol in CURRENCY_CODES or symbol.endswith("XX**")
        is_bare = {"quantity", "price"} <= sheet.fields.keys() and not (price or quantity or is_total or is_cash)
        if is_bare and (value := sheet.amount(row, "value")) and not (symbol and name) and not TICKER.fullmatch(symbol):
            # In any language, a row with only a value is the sum of those above it, or else the cash.
            above = range(max(0, row - _MOST_LINES), row)
            is_total = value.value >= sum(sheet.amount(at, "value").value for at in above) - 1
            is_cash = not is_total
        if is_cash and not sheet.fields.keys().isdisjoint(_BALANCES[:-1]):
            self._take_cash(sheet, rows[-1:] if sheet.has_row_dates else rows, f"{symbol} {name}")
            return True
        return is_total

    def _take_cash(self, sheet: Sheet, rows: list[int], label: str) -> None:
        for row in rows:
            if name := next((name for name in _BALANCES if sheet.amount(row, name)), None):
                currency = sheet.currency_of(row, name) or currency_in(f"{sheet.text(row, 'currency')} {label}")
                self.cash.append((sheet.amount(row, name), currency))

    def take_fields(self, sheets: list[Sheet], unused: list[Sheet]) -> None:
        """Lone numbers, as settings files and account summaries give them: beside a table, or in one of their own."""
        beside = {(s.table.source, name): (text, s.table) for s in sheets for name, text in s.table.context.items()}
        for (source, name), (text, table) in beside.items():
            origin = Evidence(source=source, place=name, quote=text[:400])
            self._take_field(source, name, text, Amount(cell_number(text, table.decimal_comma), origin))
        for sheet in (sheet for sheet in sheets if sheet.is_log):
            self._take_balances(sheet)
        for sheet in unused:
            table = sheet.table
            if len(table.rows) > 1 and self._take_balances(sheet):
                continue
            if len(table.rows) == 1:
                cells = [(0, at, f"{table.title}.{name}".lstrip(".")) for at, name in enumerate(table.columns)]
            else:
                at = sheet.fields.get("target_pct", min(1, len(table.columns) - 1))
                rows = table.rows if len(table.rows) <= _LONGEST_LIST and not sheet.has_row_dates else []
                cells = [(row, at, f"{table.title} {table.columns[at]}.{cells[0]}") for row, cells in enumerate(rows)]
            for row, column, path in cells:
                if (table.source, table.columns[column]) not in beside:
                    self._take_field(table.source, path, table.rows[row][column], cell_amount(table, row, column))

    def _take_balances(self, sheet: Sheet) -> bool:
        """A column of cash: a row for each account or currency, or for each day."""
        table, column = sheet.table, _cash_column(sheet)
        if column is None:
            return False
        rows = [row for row in range(len(table.rows)) if cell_amount(table, row, column)]
        rows = [row for row in rows if not _TOTAL.fullmatch(table.rows[row][0].lower())]
        if date_column(table) is not None and rows:
            stamps = row_stamps(table)
            last = newest(stamps[row] for row in rows)
            rows = [row for row in rows if stamps[row] == last][-1 if sheet.is_log else 0 :]
        for row in rows:
            stated = f"{table.columns[column]} {table.rows[row][column]} {sheet.text(row, 'currency')}"
            self.cash.append((cell_amount(table, row, column), currency_in(stated)))
            self.sources.add(table.source)
        return bool(rows)

    def take_lines(self, documents: list[Document]) -> None:
        """Fields that stand alone in a data file, and the lines of a list of holdings that was typed as a note."""
        has_positions = any("quantity" in sheet.fields for draft in self._registry.drafts for sheet in draft.rows)
        for document in (document for document in documents if document.kind in ("data", "text")):
            for passage in document.passages[:_MOST_LINES]:
                label, _, value = passage.text.replace(" = ", ": ").rpartition(": ")
                number = cell_number(value, False) if 0 < len(label) < _LONGEST_LABEL else None
                if not has_positions and (held := _HELD.search(passage.text)):
                    self._take_note(passage, Amount(cell_number(held[1], False), passage.evidence))
                elif number is not None and document.kind == "data" and " " not in passage.place:
                    self._take_field(passage.source, passage.place, value, Amount(number, passage.evidence))
                elif number is not None and not self.cash and _CASH.fullmatch(" ".join(columns.field_words(label))):
                    self._take_field(passage.source, "cash", value, Amount(number, passage.evidence))

    def _take_note(self, passage: Passage, quantity: Amount) -> None:
        tickers = filter(str.isupper, re.findall(r"[\w.^-]*\w", passage.text))
        named = set(filter(None, map(self._registry.known, tickers)))
        if len(named) == 1 and quantity:
            holding = named.pop().holding
            holding.amounts["quantity"] = quantity
            bracketed = _NAME_BEFORE_TICKER.search(passage.text)
            holding.name = holding.name or (bracketed[1].strip() if bracketed else "")
            self.sources.add(passage.source)

    def _take_field(self, source: str, path: str, text: str, amount: Amount) -> None:
        owner, _, name = re.sub(r"\.(?:amount|value|balance)$", "", path).rpartition(".")
        # The dot in a ticker such as ABC.L is no step of the path.
        if owner and (draft := self._registry.known(f"{owner.rpartition('.')[2]}.{name}")):
            owner, name = owner.rpartition(".")[0], draft.holding.symbol
        heading = read_header(owner.rpartition(".")[2].strip()).field
        if not amount:
            is_base = read_header(name).field == "base" and name != "base"
            self.currency = (currency_in(text) if is_base else "") or self.currency
            return
        is_currency = name.upper() in CURRENCY_CODES
        if heading == "target_pct" or _TARGETS.search(f"{owner} {source}"):
            self.targets.setdefault(name.lower(), amount)
        elif _CASH.fullmatch(" ".join(columns.field_words(name))) or (
            is_currency and re.search("cash|balance", owner, re.I)
        ):
            self.cash.append((amount, currency_in(f"{name} {text}")))
        elif pair := currency_pair(name):
            self._registry.add("".join(pair)).holding.amounts["price"] = amount
        elif not self._take_for_holding(source, owner, name, amount):
            return
        self.sources.add(source)

    def _take_for_holding(self, source: str, owner: str, symbol: str, amount: Amount) -> bool:
        """`prices.ABC = 19`, `holdings.ABC = 200`."""
        is_held = not owner and LISTS_HOLDINGS.search(source)
        name = "quantity" if is_held else read_header(owner.rpartition(".")[2].strip()).field
        is_new = name in ("quantity", "price") and TICKER.fullmatch(symbol)
        draft = self._registry.add(symbol) if is_new else self._registry.match(symbol)
        if draft and name in _OF_A_HOLDING:
            draft.holding.amounts[name] = amount
            draft.holding.source = source if name == "price" else draft.holding.source
        return bool(draft)
