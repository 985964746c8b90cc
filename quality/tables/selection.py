"""The rows that a rule's query picks, and those that it could not tell about.

SQL passes over a missing value in silence, and ranks any text above any number. A rule must do neither.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from sqlglot import exp

from qualitygate.tables.database import Database, QueryResult, readable
from qualitygate.tables.query import parse
from qualitygate.tables.sandbox import QueryError
from qualitygate.tables.view import View
from qualitygate.verdict import Evidence

_ORDERINGS = (exp.GT, exp.GTE, exp.LT, exp.LTE)
_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Mod, exp.Neg, exp.Abs, exp.Round)
_LOOK_UPS = (exp.EQ, exp.NEQ, exp.Like, exp.In)
_OF_NUMBERS = (exp.Sum, exp.Avg, exp.Median, exp.Stddev)
# sqlglot would write these under names that the sandbox lacks.
_MISNAMED: dict[type, str] = {exp.Median: "median", exp.Stddev: "stdev"}
_MOST_UNDECIDED = 100


@dataclass(frozen=True)
class Picked:
    label: str
    """The row's first value."""
    facts: str = ""
    """The others, such as `wind kph is 52`."""
    item: object = None
    """The holding, document or event that the row stands for."""
    evidence: Callable[[], list[Evidence]] = list


@dataclass(frozen=True)
class SelectedRows:
    matched: list[Picked]
    undecided: list[Picked]
    """`facts` names what they lack."""
    tested: int
    """The rows of the largest table that was read."""


def select_rows(database: Database, sql: str) -> SelectedRows:
    """Raises QueryError where the query does not fit the tables."""
    written = parse(sql)
    if not isinstance(written, exp.Select) or not written.args.get("from_"):
        raise QueryError("a rule's query is one select from a table")
    query = _made_strict(written.copy())
    result, picked = _run(database, query)
    if not result.views:
        raise QueryError("it reads none of the sources' tables")
    return SelectedRows(picked, list(_undecided(database, query)), max(view.size for view in result.views))


def tables_named(sql: str) -> set[str]:
    return _tables(parse(sql))


def _tables(query: exp.Expr) -> set[str]:
    own = {cte.alias.lower() for cte in query.find_all(exp.CTE)}
    return {table.name.lower() for table in query.find_all(exp.Table)} - own


def _made_strict(query: exp.Select) -> exp.Select:
    """So that a test is null, neither true nor false, where a number or date that it needs is missing or is text."""
    for node in reversed(list(query.dfs())):
        if node is not query and (parent := node.parent) is not None:
            key, index = node.arg_key, node.index
            if (strict := _strict(node)) is not node:
                parent.set(key or "", strict, index)
    return query


def _strict(node: exp.Expr) -> exp.Expr:
    if isinstance(node, exp.Column):
        if node.this.args.get("quoted"):
            # SQLite reads an unknown name in double quotes as text, and in backticks as an error.
            node.set("this", exp.Identifier(this=f"`{node.name.replace('`', '``')}`", quoted=False))
        return _call("as_number", node) if isinstance(node.parent, _ARITHMETIC) else node
    if isinstance(node, _ORDERINGS):
        return _ordering(type(node), node.this, node.expression)
    if isinstance(node, exp.Between):
        low, high = node.args["low"], node.args["high"]
        return exp.paren(exp.and_(_ordering(exp.GTE, node.this, low), _ordering(exp.LTE, node.this, high)))
    if isinstance(node, _OF_NUMBERS):
        summed = _call(_MISNAMED[type(node)], node.this) if type(node) in _MISNAMED else node
        if isinstance(node.parent, exp.Window | exp.Filter) or isinstance(node.this, exp.Distinct):
            return summed
        return _call("iif", exp.Max(this=_call("typeof", node.this).eq("text")), exp.null(), summed)
    if isinstance(node, _LOOK_UPS) and any(side.is_string for side in node.iter_expressions()):
        # An empty text cell is no gap: an event with no status is simply not cancelled.
        text = _call("as_text", node.this)
        node.set("this", exp.Collate(this=text, expression=exp.var("nocase")))
    return node


def _call(name: str, *arguments: exp.Expr) -> exp.Anonymous:
    return exp.Anonymous(this=name, expressions=[argument.copy() for argument in arguments])


def _ordering(sign: type[exp.Binary], left: exp.Expr, right: exp.Expr) -> exp.Expr:
    return sign(this=_call("compare", left, right), expression=exp.Literal.number(0))


def _run(database: Database, query: exp.Select) -> tuple[QueryResult, list[Picked]]:
    view = _view_of_rows(database, query)
    if view:
        query = query.select(exp.column("rowid", query.args["from_"].this.alias_or_name))
    result = database.run(query.sql("sqlite", comments=False, normalize_functions="lower"))
    names = result.columns[1 : -1 if view else None]
    picked = []
    for number, row in enumerate(result.rows):
        label = readable(row[0]) if isinstance(row[0], str) or row[0] is None else f"{row[0]:.15g}"
        facts = ", ".join(_fact(name, readable(value)) for name, value in zip(names, row[1:], strict=False))
        if view and isinstance(row[-1], float):
            at = int(row[-1]) - 1
            picked.append(
                Picked(label, facts, view.items[at] if view.items else None, partial(view.evidence, at, None))
            )
        else:
            picked.append(Picked(label, facts, None, partial(result.evidence, number)))
    return result, picked


def _fact(column: str, value: str) -> str:
    """A calculation without an alias has no name that a reader could use."""
    return f"{column.replace('_', ' ').strip()} is {value}" if column.isidentifier() else value


def _view_of_rows(database: Database, query: exp.Select) -> View | None:
    """The table of which each row of the result is one row, if there is one."""
    table = query.args["from_"].this
    is_own = isinstance(table, exp.Table) and table.name.lower() in _tables(query)
    return database.views.get(table.name.lower()) if is_own and not _is_summed(query) else None


def _is_summed(query: exp.Select) -> bool:
    calls = (node for node in query.find_all(exp.Func) if node.parent_select is query)
    sums = (node for node in calls if isinstance(node, exp.AggFunc) or node.name.lower() == "total")
    is_summed = any(not isinstance(node.parent, exp.Window) for node in sums)
    return is_summed or bool(query.args.get("group") or query.args.get("distinct"))


def _undecided(database: Database, query: exp.Select) -> Iterator[Picked]:
    """Each `where` and `having` is run again, for the rows on which it is null."""
    for select in query.find_all(exp.Select):
        for clause in ("where", "having"):
            if not (test := select.args.get(clause)) or not select.args.get("from_"):
                continue
            probe = select.copy()
            probe.set(clause, type(test)(this=exp.paren(test.this.copy()).is_(exp.null())))
            is_part = select is not query or (clause == "where" and _is_summed(select))
            for other in ("order", "offset", *(("group", "having") if clause == "where" else ())):
                probe.set(other, None)
            if clause == "where" and _is_summed(select):
                probe = probe.select("1", append=False)
            if select is not query and query.args.get("with_") and not select.args.get("with_"):
                probe.set("with_", query.args["with_"].copy())
            columns = dict.fromkeys(column.name.strip("`") for column in test.find_all(exp.Column))
            lacking = " or ".join(columns).replace("_", " ")
            # A subquery that refers to the one around it cannot run alone.
            with suppress(*([QueryError] if is_part else [])):
                rows = _run(database, probe.limit(_MOST_UNDECIDED))[1]
                if rows and is_part:
                    rows = [Picked(f"some rows of {select.args['from_'].this.name or 'its tables'}")]
                yield from (Picked(row.label, lacking, row.item, row.evidence) for row in rows)
