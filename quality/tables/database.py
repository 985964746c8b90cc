"""All the tables of one morning, and queries on them with the evidence for their results."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING

from qualitygate.portfolio.model import Portfolio
from qualitygate.sources.model import Document
from qualitygate.tables.portfolio_views import portfolio_views
from qualitygate.tables.sandbox import MAX_RESULT_ROWS, QueryError, Sandbox
from qualitygate.tables.source_views import document_views, table_views
from qualitygate.tables.view import SqlRow, SqlValue, View, local_time, unique_names
from qualitygate.text.figures import show
from qualitygate.verdict import Evidence

if TYPE_CHECKING:
    from qualitygate.tables.query import Query

_ROWS_SHOWN = 5
_MOST_CELLS_SHOWN = 10
_WORD = re.compile(r"\w+")
_STATEMENT = re.compile(r"\s*(?:select|with)\b", re.I)


class Database:
    def __init__(self, documents: Sequence[Document], portfolio: Portfolio, now: datetime) -> None:
        self.worked_out = portfolio_views(portfolio)
        self.of_documents = document_views(documents, now)
        self.of_tables = table_views(documents, now)
        # The gate's own names come first, so a file called holdings.csv becomes `holdings_2`.
        views = [*self.worked_out, *self.of_documents, *self.of_tables]
        self.views = dict(zip(unique_names(view.name for view in views), views, strict=True))
        for name, view in self.views.items():
            view.name = name
        self._sandbox = Sandbox(local_time(now, now.tzinfo) or "")

    def outline(self) -> str:
        """Each table's columns, a few rows and the values of its small categories."""
        lines = []
        for view in self.views.values():
            lines += [f"table {view.heading}; {view.size} rows", *map(view.sample_line, view.samples), *view.categories]
        return "\n".join(" ".join(line.split()) for line in lines)

    def run(self, sql: str) -> "QueryResult":
        """Raises QueryError where it is refused or fails. `2 * 3` is short for `select 2 * 3`."""
        sql = sql.strip().removesuffix(";")
        statement = sql if _STATEMENT.match(sql) else f"select {sql}"
        for word in _WORD.findall(statement.lower()):
            if word in self.views:
                self._sandbox.load(self.views[word])
        columns, rows, tables = self._sandbox.run(statement)
        return QueryResult(
            statement, columns, rows, [view for view in self.views.values() if view.name in tables], self
        )

    def rows_read(self, query: "Query") -> dict[View, list[int]]:
        """The rows that went into a query's result, by table."""
        found: dict[View, list[int]] = {}
        for name, sql in query.row_queries():
            if view := self.views.get(name):
                with suppress(QueryError):  # a subquery that refers to the one around it cannot run alone
                    rows = self._sandbox.run(f"select * from ({sql}) limit {MAX_RESULT_ROWS}")[1]
                    ids = [int(row[-1]) - 1 for row in rows if isinstance(row[-1], float)]
                    found[view] = list(dict.fromkeys([*found.get(view, []), *ids]))
        return found


@dataclass(eq=False)
class QueryResult:
    sql: str
    columns: list[str]
    rows: list[SqlRow]
    views: list[View]
    """The tables that it read. A query that read none only did arithmetic on its own constants."""
    database: Database = field(repr=False)

    @cached_property
    def query(self) -> "Query":
        from qualitygate.tables.query import Query

        return Query(self.sql)

    @cached_property
    def rows_read(self) -> dict[View, list[int]]:
        return self.database.rows_read(self.query) if self.views else {}

    @cached_property
    def has_signs(self) -> bool:
        """Whether its values could have been negative: it subtracts, or reads a column with negative numbers."""
        columns = (
            (view, at) for view in self.views for at, name in enumerate(view.columns) if name in self.sql.lower()
        )
        values = (row[at] for view, at in columns for row in view.rows)
        return self.query.subtracts or any(isinstance(value, float) and value < 0 for value in values)

    def working(self, row: int = 0, column: int = 0) -> Evidence:
        """One value of the result, with its arithmetic in plain form."""
        value = self.rows[row][column] if self.rows else None
        label = self.rows[row][0] if column and len(self.rows) > 1 else None
        subject = f"{label}: " if isinstance(label, str) else ""
        outcome = f": {'true' if value else 'false'}" if self.query.is_test(column) else f" = {readable(value)}"
        arithmetic = f"{subject}{self.query.in_words(column)}"[:600] + outcome
        return Evidence(source=", ".join(view.name for view in self.views), arithmetic=arithmetic, query=self.sql)

    def evidence(self, row: int = 0) -> list[Evidence]:
        """The first rows behind one row of the result, and how many more there are."""
        names = {value for value in self.rows[row] if isinstance(value, str)} if len(self.rows) > 1 else set()
        found = []
        for view, read in self.rows_read.items():
            rows = ([at for at in read if names.issubset(view.rows[at])] if names else []) or read
            found += [item for at in rows[:_ROWS_SHOWN] for item in self._row_evidence(view, at)]
            if (more := len(rows) - _ROWS_SHOWN) > 0:
                count = f"at least {more:,}" if len(read) >= MAX_RESULT_ROWS else f"{more:,}"
                found.append(Evidence(source=view.name, quote=f"and {count} more row{'s' * (more > 1)}"))
        return found

    def _row_evidence(self, view: View, row: int) -> list[Evidence]:
        """Of a wide row, only its first cell and those that the query names."""
        whole, named = view.evidence(row, None), set(_WORD.findall(self.sql.lower()))
        if len(view.columns) <= _MOST_CELLS_SHOWN or len(whole) != 1 or named.isdisjoint(view.columns):
            return whole
        cells = zip(view.columns, view.rows[row], strict=True)
        shown = (f"{name}: {readable(value)}" for name, value in cells if name in named or name == view.columns[0])
        return [whole[0].model_copy(update={"quote": "; ".join(shown)})]


def readable(value: SqlValue) -> str:
    return "nothing" if value is None else value[:200] if isinstance(value, str) else show(as_decimal(value))


def as_decimal(value: float) -> Decimal:
    """Without a float's noise, so that a half stays a half."""
    return Decimal(f"{value:.13g}")
