"""Where a source gives a number without a name that is known here, the report's arithmetic shows what it is.

The report only ever points at a number in a source; it supplies none. A match to the last digit shown is no accident.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property

from qualitygate.portfolio.amounts import HUNDREDTH, ONE, Amount, total
from qualitygate.portfolio.model import Holding, Portfolio
from qualitygate.portfolio.reading.sheets import cell_amount, cell_number
from qualitygate.sources.model import Document, Passage
from qualitygate.text.claims import Report
from qualitygate.text.figures import Figure
from qualitygate.verdict import Evidence

_NUMBER = re.compile(r"(?<![\w.:/-])\d[\d,.']{0,20}(?<![,.'])(?![\w:/-])")
_NAMED = re.compile(r"((?:[A-ZÀ-Þ][\w&'-]{1,30} (?:& )?){1,4})\((?:\w+: ?)?([\w.-]{1,12})\)")
_NAME_FIELD = re.compile(r"\W*(?:name|company)\s*[:=]\s*\"?([^\"]{2,60})\"?", re.I)
_MOST_FIELDS = 4
_LEAST_CASH = 100
_MOST_ROWS = 60
_MOST_LINES = 300
_TELLING_SIZE = 1000
"""In steps of the last digit shown."""


class Hints:
    def __init__(self, report: Report | None, documents: list[Document]) -> None:
        self._report = report
        self._documents = [document for document in documents if document.kind in ("data", "text")]

    @cached_property
    def _figures(self) -> list[Figure]:
        claims = self._report.claims[:_MOST_LINES] if self._report else []
        figures = (figure for claim in claims for figure in claim.figures if figure.unit in ("money", "plain"))
        return [figure for figure in figures if figure.form == "digits" and figure.value >= _TELLING_SIZE * figure.step]

    def _is_reported(self, amount: Amount) -> bool:
        return (
            any(figure.step <= 1 and figure.is_exactly(amount.value) for figure in self._figures) if amount else False
        )

    def _is_given(self, amount: Amount) -> bool:
        claims = self._report.claims[:_MOST_LINES] if self._report else []
        return any(figure.value == amount.value for claim in claims for figure in claim.figures)

    def is_in_pence(self, price: Decimal) -> bool | None:
        """How the report writes a London price. None where it does not."""
        text = self._report.text if self._report else ""
        digits = re.escape(f"{price.normalize():,f}").replace(",", ",?")
        if f"£{price / 100:,.2f}" in text or re.search(rf"{digits}(?:\.?0*) ?p", text):
            return True
        return False if f"£{price:,.2f}" in text else None

    def find_cents(self, portfolio: Portfolio) -> None:
        """Some exchanges quote in cents. The report shows it by valuing two or more holdings at a hundredth."""
        held = [
            item
            for item in portfolio.instruments[:_MOST_ROWS]
            if item.unit is ONE and item.is_held and not item["value"]
        ]
        worth = [item["quantity"] * item["price"] for item in held]
        worth += [total(worth), *(item["price"] for item in held)]
        if len({value.value for value in worth if self._is_reported(value / 100)}) > 1 and not any(
            map(self._is_reported, worth[: len(held) + 1])
        ):
            for item in held:
                item.unit = HUNDREDTH

    def _lines(self, portfolio: Portfolio) -> Iterator[tuple[Holding, Passage]]:
        """The lines of notes and ledgers, each with the one ticker that it, or a line just above it, gives."""
        tickers = {
            alias: item for item in portfolio.instruments[:_MOST_ROWS] for alias in item.aliases if alias.isupper()
        }
        for document in self._documents:
            subject, distance = None, 0
            for passage in document.passages[:_MOST_LINES]:
                named = {tickers[word] for word in re.findall(r"\w[\w.-]*", passage.text) if word in tickers}
                subject, distance = (named.pop() if len(named) == 1 else None, 0) if named else (subject, distance + 1)
                if subject and distance <= _MOST_FIELDS:
                    yield subject, passage

    def find_names(self, portfolio: Portfolio) -> None:
        """Names for bare tickers: from a `name` line under the ticker, or from before the ticker in brackets."""
        nameless = [item for item in portfolio.instruments[:_MOST_ROWS] if not item.name and item.kind == "security"]
        for item, passage in self._lines(portfolio) if nameless else ():
            if field := _NAME_FIELD.fullmatch(passage.text):
                item.name = item.name or field[1]
        lines = [passage.text for document in self._documents for passage in document.passages[:_MOST_LINES]]
        lines += [claim.text for claim in self._report.claims[:_MOST_LINES]] if self._report else []
        bracketed = {
            match[2]: match[1].strip() for line in lines if nameless and "(" in line for match in _NAMED.finditer(line)
        }
        taken = {item.name for item in portfolio.instruments}
        for item in nameless:
            name = next((bracketed[alias] for alias in item.aliases if alias in bracketed), "")
            item.name = item.name or ("" if name in taken else name)

    def find_quantities(self, portfolio: Portfolio) -> None:
        """The column, or the place in a line, whose numbers times the prices give values that the report states."""
        candidates: dict[object, dict[Holding, Amount]] = defaultdict(dict)
        for item in portfolio.instruments[:_MOST_ROWS]:
            for name, amount in item.extras.items():
                candidates[name][item] = amount
        for item, passage in self._lines(portfolio):
            label = passage.text.partition("=")[0].partition(":")[0] if item.symbol not in passage.text else ""
            for at, match in enumerate(_NUMBER.finditer(passage.text)):
                candidates[passage.source, label, at][item] = Amount(cell_number(match[0], False), passage.evidence)

        def hits(quantities: dict[Holding, Amount]) -> int:
            values = [
                quantity * item["price"] * item.unit for item, quantity in quantities.items() if quantity.value != 1
            ]
            return sum(map(self._is_reported, [*values, total(values)]))

        best = max(candidates.values(), key=hits, default={})
        for item, quantity in best.items() if hits(best) else ():
            item.amounts["quantity"], item.is_held = quantity, bool(quantity.value)

    def find_cash(self, portfolio: Portfolio) -> Amount | None:
        """The number that makes up the difference between the holdings and a total that the report states."""
        invested = portfolio.invested
        larger = [figure for figure in self._figures if invested and invested.value < figure.value - figure.step]
        items = portfolio.instruments[:_MOST_ROWS] if larger else []
        taken = {amount.value for item in items for amount in (*item.amounts.values(), *item.extras.values())}
        for amount in self._loose_numbers(portfolio) if larger else ():
            is_meant = amount.value not in taken and (amount.value % 10 or self._is_given(amount))
            if (
                is_meant
                and amount.value >= _LEAST_CASH
                and any(figure.step <= 1 and figure.is_exactly(invested.value + amount.value) for figure in larger)
            ):
                return amount
        return None

    def _loose_numbers(self, portfolio: Portfolio) -> Iterator[Amount]:
        for document in self._documents:
            for passage in document.passages[:_MOST_LINES]:
                numbers = (cell_number(match[0], False) for match in _NUMBER.finditer(passage.text))
                yield from (Amount(number, passage.evidence) for number in numbers if number)
            for table in (table for table in document.tables if len(table.rows) <= _MOST_ROWS):
                for name, text in table.context.items():
                    yield Amount(
                        cell_number(text, table.decimal_comma), Evidence(source=table.source, place=name, quote=text)
                    )
                for row in (row for row, cells in enumerate(table.rows) if not portfolio.mentions(" ".join(cells))):
                    yield from (cell_amount(table, row, column) for column in range(len(table.columns[:_MOST_ROWS])))
