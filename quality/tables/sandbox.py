"""Runs untrusted SQL: in memory, read-only, and with caps on time and size."""

import math
import re
import sqlite3
import statistics
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from qualitygate.errors import GateError
from qualitygate.tables.view import SqlRow, SqlValue, View, show_value

MAX_QUERY_CHARACTERS = 4_000
MAX_RESULT_ROWS = 10_000
MAX_QUERY_STEPS = 60_000_000
"""SQLite's own steps, so that a query ends alike on any machine. Scanning 500,000 rows takes about 5,000,000."""
MAX_QUERY_SECONDS = 10
MAX_VALUE_BYTES = 10_000_000
MAX_RESULT_CHARACTERS = 20_000_000
_MAX_HEAP_BYTES = 1_000_000_000
_STEPS_PER_CALL = 200
_FLOAT_NOISE = 1e-12
_DATE = re.compile(r"\d{4}-\d\d")
_UNREPEATABLE = ("random", "randomblob", "zeroblob", "load_extension", "current_")
_QUOTED_OR_SLASH = re.compile(r"""'[^']*'|"[^"]*"|/\*.*?\*/|/""", re.S)


class QueryError(GateError):
    """The query was refused, or SQLite could not run it."""


class Sandbox:
    def __init__(self, now: str) -> None:
        self._now = now
        self._loaded: set[View] = set()
        self._connection = connection = sqlite3.connect(":memory:", check_same_thread=False, cached_statements=0)
        connection.execute("pragma temp_store = memory")
        connection.execute(f"pragma hard_heap_limit = {_MAX_HEAP_BYTES}")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
        connection.setlimit(sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 200)
        connection.create_aggregate("median", 1, _aggregate(statistics.median))
        connection.create_aggregate("stdev", 1, _aggregate(statistics.stdev))
        connection.create_function("compare", 2, _compare, deterministic=True)
        connection.create_function("as_number", 1, _as_number, deterministic=True)
        connection.create_function("as_text", 1, lambda value: show_value(_value(value)), deterministic=True)

    def load(self, view: View) -> None:
        """A row's `rowid` is its index in the view, plus one."""
        if view in self._loaded:
            return
        is_text = [all(not isinstance(row[at], float) for row in view.rows) for at in range(len(view.columns))]
        columns = ", ".join(
            f'"{name}" {"text" if text else "real"} collate nocase'
            for name, text in zip(view.columns, is_text, strict=True)
        )
        rows = ([_storable(value) for value in row] for row in view.rows) if any(is_text) else view.rows
        self._connection.execute(f'create table "{view.name}" ({columns})')
        self._connection.executemany(f'insert into "{view.name}" values ({",".join("?" * len(is_text))})', rows)
        self._connection.commit()
        self._loaded.add(view)

    def run(self, sql: str) -> tuple[list[str], list[SqlRow], set[str]]:
        """The result's column names and rows, and the tables that the query read."""
        if len(sql) > MAX_QUERY_CHARACTERS:
            raise QueryError(f"the query is over the limit of {MAX_QUERY_CHARACTERS:,} characters")
        tables: set[str] = set()
        refused: list[str] = []
        steps, deadline = 0, time.monotonic() + MAX_QUERY_SECONDS

        def authorize(action: int, first: str | None, second: str | None, *_: str | None) -> int:
            if action == sqlite3.SQLITE_READ and any(view.name == (first or "").lower() for view in self._loaded):
                tables.add((first or "").lower())
                return sqlite3.SQLITE_OK
            is_function = action == sqlite3.SQLITE_FUNCTION and not (second or "").lower().startswith(_UNREPEATABLE)
            # Counting the rows of a subquery is reported as a read with no column.
            if action == sqlite3.SQLITE_SELECT or is_function or (action == sqlite3.SQLITE_READ and not second):
                return sqlite3.SQLITE_OK
            refused.append("a query may only select from the sources' tables, without recursion")
            return sqlite3.SQLITE_DENY

        def has_run_away() -> bool:
            nonlocal steps
            steps += _STEPS_PER_CALL
            if is_over := steps > MAX_QUERY_STEPS or time.monotonic() > deadline:
                refused.append("the query ran too long")
            return is_over

        self._connection.set_authorizer(authorize)
        self._connection.set_progress_handler(has_run_away, _STEPS_PER_CALL)
        try:
            cursor = self._connection.execute(_QUOTED_OR_SLASH.sub(self._made_exact, sql))
            return [column[0] for column in cursor.description or ()], _fetch(cursor), tables
        except (sqlite3.Error, MemoryError, ValueError) as error:
            raise QueryError(refused[0] if refused else str(error)[:200] or "the query needs too much memory") from None
        finally:
            self._connection.set_authorizer(None)
            self._connection.set_progress_handler(None, 0)

    def _made_exact(self, token: re.Match[str]) -> str:
        """SQLite would give 7/2 as 3, and read the clock for 'now'."""
        return {"/": "*1.0/", "'now'": f"'{self._now}'", "'localtime'": "'+0 days'"}.get(token[0].lower(), token[0])


def _fetch(cursor: sqlite3.Cursor) -> list[SqlRow]:
    rows: list[SqlRow] = []
    size = 0
    for row in cursor:
        rows.append([_value(value) for value in row])
        size += sum(len(value) for value in row if isinstance(value, str))
        if len(rows) > MAX_RESULT_ROWS or size > MAX_RESULT_CHARACTERS:
            cursor.close()
            raise QueryError(f"the result is over the limit of {MAX_RESULT_ROWS:,} rows, or too large")
    return rows


def _value(value: object) -> SqlValue:
    if isinstance(value, int | float):
        return float(value) if math.isfinite(value) else None
    return value if isinstance(value, str) else None


def _as_number(value: SqlValue) -> float | None:
    return None if isinstance(value, str) else value


def _compare(left: object, right: object) -> int | None:
    """Below, at or above zero, without a float's noise. None unless both are numbers, dates, or other text."""
    if isinstance(left, int | float) and isinstance(right, int | float):
        return 0 if math.isclose(left, right, rel_tol=_FLOAT_NOISE) else 1 if left > right else -1
    if isinstance(left, str) and isinstance(right, str) and bool(_DATE.match(left)) == bool(_DATE.match(right)):
        return (left.lower() > right.lower()) - (left.lower() < right.lower())
    return None


def _storable(value: object) -> object:
    """SQLite refuses half of a surrogate pair, which JSON can spell."""
    return value.encode(errors="replace").decode() if isinstance(value, str) and not value.isascii() else value


def _aggregate(function: Callable[[list[float]], float]) -> Any:
    class Aggregate(list[float]):
        def step(self, value: object) -> None:
            if isinstance(value, int | float):
                self.append(value)

        def finalize(self) -> float | None:
            with suppress(statistics.StatisticsError):
                return function(self)
            return None

    return Aggregate
