"""What a query is made of: its constants, the rows that it reads, and how to say it in plain words."""

import logging
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal, InvalidOperation

import sqlglot
from sqlglot import exp

from qualitygate.tables.sandbox import QueryError

_SIGNS: dict[type, str] = {
    exp.Add: "+",
    exp.Sub: "−",
    exp.Mul: "×",
    exp.Div: "÷",
    exp.And: "and",
    exp.Or: "or",
    exp.EQ: "is",
    exp.NEQ: "is not",
    exp.GT: ">",
    exp.GTE: "≥",
    exp.LT: "<",
    exp.LTE: "≤",
}
_AGGREGATES: dict[type, str] = {exp.Sum: "sum of", exp.Avg: "average", exp.Min: "lowest", exp.Max: "highest"}
_AGGREGATES |= {exp.Median: "median", exp.Abs: "size of"}

logging.getLogger("sqlglot").setLevel(logging.ERROR)  # its warnings would quote the query on the terminal


class Query:
    def __init__(self, sql: str) -> None:
        try:
            self._tree = sqlglot.parse_one(sql, read="sqlite")
        except (sqlglot.errors.SqlglotError, RecursionError):
            raise QueryError("the query is too unusual to explain; write it more simply") from None

    @property
    def is_ordered(self) -> bool:
        return bool(self._tree.args.get("order"))

    @property
    def terms(self) -> list[Decimal]:
        """The numbers that it calculates with."""
        return [number for number, is_bound in self._numbers() if not is_bound]

    @property
    def bounds(self) -> list[Decimal]:
        """The numbers that only choose rows, as in `value < 5000` or `limit 10`."""
        return [number for number, is_bound in self._numbers() if is_bound]

    @property
    def texts(self) -> list[str]:
        return [literal.name for literal in self._tree.find_all(exp.Literal) if literal.is_string]

    def _numbers(self) -> Iterator[tuple[Decimal, bool]]:
        for literal in self._tree.find_all(exp.Literal):
            is_setting = literal.arg_key == "decimals" or isinstance(literal.parent, exp.Group | exp.Ordered)
            with suppress(InvalidOperation):
                if (number := Decimal(literal.name)).is_finite() and not is_setting:
                    yield number, bool(literal.find_ancestor(exp.Predicate, exp.Limit, exp.Offset))

    def row_queries(self) -> Iterator[tuple[str, str]]:
        """For each table that it selects from, its name and a query for the `rowid` of the rows that count."""
        for select in self._tree.find_all(exp.Select):
            table = getattr(select.args.get("from_"), "this", None)
            if not isinstance(table, exp.Table):
                continue
            rows = select.copy()
            is_summed = select.args.get("group") or any(each.find(exp.AggFunc) for each in select.expressions)
            for clause in ("group", "having", "order", "limit", "offset", "distinct") if is_summed else ("distinct",):
                rows.set(clause, None)
            # The other columns stay, since `order by 2` or an alias may refer to them.
            rows.set(
                "expressions", [*([] if is_summed else rows.expressions), exp.column("rowid", table.alias_or_name)]
            )
            if self._tree.args.get("with_") and select is not self._tree:
                rows.set("with_", self._tree.args["with_"].copy())
            yield table.name.lower(), rows.sql("sqlite")

    def in_words(self, column: int) -> str:
        """One column of the result, such as `sum of value, in holdings where sector is Energy`."""
        return _select_in_words(self._tree, column) if isinstance(self._tree, exp.Select) else "the query's result"


def _select_in_words(select: exp.Select, column: int = 0) -> str:
    args, chosen = select.args, select.expressions
    parts = [_in_words(chosen[column]) if column < len(chosen) and not select.is_star else "the value"]
    if args.get("from_"):
        tables = [args["from_"].this, *(join.this for join in args.get("joins") or ())]
        parts.append("in " + " and ".join(map(_in_words, tables)))
    if args.get("where"):
        parts.append(f"where {_in_words(args['where'].this)}")
    if args.get("group"):
        parts.append("for each " + " and ".join(_in_words(_named(key, chosen)) for key in args["group"].expressions))
    if args.get("order") and args.get("limit"):
        key = args["order"].expressions[0]
        end = "highest" if key.args.get("desc") else "lowest"
        parts.append(
            f"for the {_in_words(args['limit'].expression)} with the {end} {_in_words(_named(key.this, chosen))}"
        )
    return " ".join(parts)


def _named(key: exp.Expression, chosen: list[exp.Expression]) -> exp.Expression:
    """What `order by 2` refers to."""
    return chosen[int(key.name) - 1] if key.is_int and 0 < int(key.name) <= len(chosen) else key


def _in_words(node: exp.Expression) -> str:
    if type(node) in _SIGNS:
        return f"{_in_words(node.this)} {_SIGNS[type(node)]} {_in_words(node.expression)}"
    if isinstance(node, exp.Count) or (isinstance(node, exp.Sum) and isinstance(node.this, exp.Predicate)):
        if isinstance(node.this, exp.Distinct):
            return f"number of different {_in_words(node.this.expressions[0])}"
        is_all = node.this is None or isinstance(node.this, exp.Star | exp.Literal)
        return "number of rows" if is_all else f"number with {_in_words(node.this)}"
    if type(node) in _AGGREGATES and not node.expressions:
        inner = _in_words(node.this)
        return f"{_AGGREGATES[type(node)]} {f'({inner})' if isinstance(node.this, exp.Binary) else inner}"
    if isinstance(node, exp.Literal):
        return node.name if node.is_string else _number_in_words(node.name)
    if isinstance(node, exp.Column | exp.Table):
        return node.name.replace("_", " ").strip()
    if isinstance(node, exp.Paren | exp.Subquery):
        return f"({_in_words(node.this)})"
    if isinstance(node, exp.Neg):
        return f"−{_in_words(node.this)}"
    if isinstance(node, exp.Alias | exp.Round | exp.Cast):
        return _in_words(node.this)
    return _select_in_words(node) if isinstance(node, exp.Select) else node.sql("sqlite").lower()


def _number_in_words(digits: str) -> str:
    number = Decimal(digits)
    return f"{number:,f}" if abs(number.adjusted()) < 20 else digits
