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
_LIKE_WORDS = {
    (True, True): "text with",
    (False, True): "text that starts with",
    (True, False): "text that ends with",
    (False, False): "like",
}
_AGGREGATES: dict[type, str] = {exp.Sum: "sum of", exp.Avg: "average", exp.Min: "lowest", exp.Max: "highest"}
_AGGREGATES |= {exp.Median: "median", exp.Abs: "size of"}

logging.getLogger("sqlglot").setLevel(logging.ERROR)  # its warnings would quote the query on the terminal


def parse(sql: str) -> exp.Expr:
    try:
        return sqlglot.parse_one(sql, read="sqlite")
    except (sqlglot.errors.SqlglotError, RecursionError):
        raise QueryError("the query is too unusual to explain; write it more simply") from None


class Query:
    def __init__(self, sql: str) -> None:
        self._tree = parse(sql)

    @property
    def is_ordered(self) -> bool:
        return bool(self._tree.args.get("order"))

    @property
    def gives_sizes(self) -> bool:
        """Whether it turns a fall into a positive number, as `abs(x)`, `-x` and `1 - x` do."""
        from_a_constant = any(isinstance(each.this, exp.Literal) for each in self._tree.find_all(exp.Sub))
        return from_a_constant or bool(self._tree.find(exp.Abs, exp.Neg))

    @property
    def subtracts(self) -> bool:
        return bool(self._tree.find(exp.Sub))

    def is_constant(self, column: int) -> bool:
        """Whether no table went into that column, as in `select 79 from orders`."""
        chosen = self._tree.expressions
        return column < len(chosen) and not chosen[column].find(exp.Column, exp.Star, exp.AggFunc)

    def is_test(self, column: int) -> bool:
        """Whether that column is a comparison, or the least or most of several. It gives 1 where it is true."""
        chosen = [each.unalias().unnest() for each in self._tree.expressions]
        tested = chosen[column] if column < len(chosen) else None
        tested = tested.expressions[0].unalias() if isinstance(tested, exp.Select) else tested
        tested = tested.this.unnest() if isinstance(tested, exp.Min | exp.Max) else tested
        return isinstance(tested, exp.Predicate | exp.Connector | exp.Not)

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

    def rows_in_words(self) -> str:
        """Which rows it picks, such as `each city in forecast where wind kph > 60`."""
        if not isinstance(self._tree, exp.Select):
            return "each row of the query's result"
        defined = [f"{_spaced(cte.alias)} holds {_columns_in_words(cte.this)}" for cte in self._tree.ctes]
        rows = _select_in_words(self._tree, subject="each row")
        return rows + (f" (in which {'; '.join(defined)})" if defined else "")


def _columns_in_words(select: exp.Expr) -> str:
    if not isinstance(select, exp.Select):
        return _in_words(select)
    columns = (_in_words(each) + (f" as {_spaced(each.alias)}" if each.alias else "") for each in select.expressions)
    return _select_in_words(select, subject=", ".join(columns))


def _select_in_words(select: exp.Select, column: int = 0, subject: str = "") -> str:
    args, chosen = select.args, select.expressions
    parts = [subject or (_in_words(chosen[column]) if column < len(chosen) and not select.is_star else "the value")]
    if args.get("from_"):
        tables = [args["from_"].this, *(join.this for join in args.get("joins") or ())]
        names = (f"({_columns_in_words(t.this)})" if isinstance(t, exp.Subquery) else _in_words(t) for t in tables)
        parts.append("in " + " and ".join(names))
    if args.get("where"):
        parts.append(f"where {_test_in_words(args['where'].this, chosen)}")
    if args.get("group"):
        parts.append("for each " + " and ".join(_in_words(_named(key, chosen)) for key in args["group"].expressions))
    if args.get("having"):
        parts.append(f"if {_test_in_words(args['having'].this, chosen)}")
    if args.get("order") and args.get("limit"):
        key = args["order"].expressions[0]
        end = "highest" if key.args.get("desc") else "lowest"
        parts.append(
            f"for the {_in_words(args['limit'].expression)} with the {end} {_in_words(_named(key.this, chosen))}"
        )
    return " ".join(parts)


def _test_in_words(test: exp.Expr, chosen: list[exp.Expr]) -> str:
    """An alias is only a name, so the calculation behind it is said in its place."""
    aliases = {each.alias: each.this for each in chosen if isinstance(each, exp.Alias)}
    return _in_words(
        test.transform(lambda node: aliases.get(node.name, node).copy() if isinstance(node, exp.Column) else node)
    )


def _named(key: exp.Expr, chosen: list[exp.Expr]) -> exp.Expr:
    """What `order by 2` refers to."""
    return chosen[int(key.name) - 1] if key.is_int and 0 < int(key.name) <= len(chosen) else key


def _in_words(node: exp.Expr) -> str:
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
    if words := _look_up_in_words(node) or _time_in_words(node):
        return words
    if isinstance(node, exp.Literal):
        return node.name if node.is_string else _number_in_words(node.name)
    if isinstance(node, exp.Table) and not node.find_ancestor(exp.CTE):
        shared = (each.this for each in node.root().find_all(exp.CTE) if each.alias == node.name)
        if (select := next(shared, None)) and isinstance(select, exp.Select):
            return (
                _select_in_words(select).removeprefix("the value in ") if select.is_star else f"({_in_words(select)})"
            )
    if isinstance(node, exp.Column | exp.Table):
        return _spaced(node.name)
    if isinstance(node, exp.Paren | exp.Subquery):
        return f"({_in_words(node.this)})"
    if isinstance(node, exp.Neg):
        return f"−{_in_words(node.this)}"
    if isinstance(node, exp.Alias | exp.Round | exp.Cast | exp.Lower):
        return _in_words(node.this)
    return _select_in_words(node) if isinstance(node, exp.Select) else node.sql("sqlite").lower()


def _look_up_in_words(node: exp.Expr, is_negated: bool = False) -> str:
    if isinstance(node, exp.Not):
        return _look_up_in_words(node.this, is_negated=True) or f"not {_in_words(node.this)}"
    verb = "is not" if is_negated != bool(node.args.get("negate")) else "is"
    if isinstance(node, exp.Is) and isinstance(node.expression, exp.Null):
        return f"{_in_words(node.this)} {verb} empty"
    if isinstance(node, exp.Between):
        return f"{_in_words(node.this)} {verb} from {_in_words(node.args['low'])} to {_in_words(node.args['high'])}"
    if isinstance(node, exp.In):
        return f"{_in_words(node.this)} {verb} one of {', '.join(map(_in_words, list(node.iter_expressions())[1:]))}"
    if isinstance(node, exp.Like) and node.expression.is_string:
        pattern = node.expression.name
        place = _LIKE_WORDS[pattern.startswith("%"), pattern.endswith("%")]
        return f"{_in_words(node.this)} {verb} {place} “{pattern.strip('%').replace('%', '…')}”"
    return ""


def _time_in_words(node: exp.Expr) -> str:
    """`date('now', '+7 days')` as `today +7 days`."""
    if not isinstance(node, exp.Anonymous) or not node.expressions or node.name.lower() not in ("date", "datetime"):
        return ""
    start, *shifts = map(_in_words, node.expressions)
    if node.name.lower() == "date":
        start = "today" if start == "now" else f"the day of {start}"
    return " ".join([start, *shifts])


def _spaced(name: str) -> str:
    return name.replace("_", " ").strip()


def _number_in_words(digits: str) -> str:
    number = Decimal(digits)
    return f"{number:,f}" if abs(number.adjusted()) < 20 else digits
