"""The calculations that a question could stand for in one table, each with how well it fits the words."""

import heapq
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from operator import itemgetter

from qualitygate.checks.tables.grids import Grid, Line
from qualitygate.checks.tables.questions import CUE_TERMS, Question
from qualitygate.checks.tables.selections import Selection, Selector
from qualitygate.checks.tables.terms import Terms, is_period
from qualitygate.portfolio.amounts import Amount, total

_CONTEXT_WORTH = 0.4
_OTHER_OPERATION = 1.2
_IN_PROSE = 0.8
"""A sentence has many words, and so covers a claim more easily than a label does."""
_MOST_OF_A_SHAPE = 16
_MOST_READINGS = 70
_MOST_UNASKED = 60
"""The most rows that are added up for a claim that does not speak of a sum."""


@dataclass(frozen=True, slots=True)
class Result:
    amount: Amount
    is_relative: bool = False
    """A percentage or a ratio, which no scale applies to."""
    has_direction: bool = False
    """Its sign tells a rise from a fall."""


@dataclass(eq=False)
class Reading:
    grid: Grid
    operation: str
    rows: Selection
    columns: Selection
    score: float
    question: Question

    @property
    def covered(self) -> Terms:
        return self.rows.covered | self.columns.covered

    @property
    def label(self) -> str:
        parts = [
            list(dict.fromkeys(line.text[:60] for line in part.lines[:3] if line.text))
            for part in (self.rows, self.columns)
        ]
        return "; ".join(", ".join(names) for names in parts if names)

    @cached_property
    def results(self) -> list[Result]:
        """The likeliest first. Empty where a cell holds no number."""
        return [result for result in _CALCULATE[self.operation](self) if result.amount]

    def cells(self, rows: tuple[Line, ...] | None = None, columns: tuple[Line, ...] | None = None) -> list[Amount]:
        places = product(rows or self.rows.lines, columns or self.columns.lines)
        return [self.grid.amount(row, column) for row, column in places]

    def sides(self) -> Iterator[tuple[Amount, Amount, bool]]:
        """The two amounts compared, and whether the first is known to be the base: the earlier, or the rival."""
        rows, columns = self.rows.lines, self.columns.lines
        if len(columns) == 2:
            old, new = sorted(columns, key=lambda line: (line.moment or (), -line.index))
            is_timed = _is_earlier(old, new)
            yield self.grid.sum(rows, (old,)).settled(), self.grid.sum(rows, (new,)).settled(), is_timed
        if len(rows) == 2:
            old, new = sorted(rows, key=lambda line: (line.moment or (), line.index))
            is_ordered = _is_earlier(old, new)
            bases = [line for line in rows if self.question.rival & line.terms] if not old.moment else []
            if len(bases) == 1:
                old, new, is_ordered = bases[0], (new if bases[0] is old else old), True
            yield total(self.cells(rows=(old,))).settled(), total(self.cells(rows=(new,))).settled(), is_ordered
        if len(rows) == len(columns) == 2:
            for first, second in (columns, columns[::-1]):
                yield self.grid.amount(rows[0], first), self.grid.amount(rows[1], second), False

    @property
    def in_percent(self) -> bool:
        return any(
            self.grid.is_percent(row, column) for row, column in product(self.rows.lines[:3], self.columns.lines[:3])
        )


def _is_earlier(old: Line, new: Line) -> bool:
    return bool(old.moment and new.moment and old.moment < new.moment)


def _lookup(reading: Reading) -> Iterator[Result]:
    yield Result(reading.cells()[0])


def _change(reading: Reading) -> Iterator[Result]:
    unit = reading.question.figure.unit
    for old, new, is_timed in reading.sides():
        is_directed = is_timed and old.value >= 0 and new.value >= 0
        difference = Result(new - old, has_direction=is_directed)
        relative = [Result((new - old).percent_of(old), True, is_directed)]
        if not is_timed or reading.question.is_backwards:
            relative.append(Result((old - new).percent_of(new), True))
        if unit != "percent":
            yield difference
        else:
            yield from [difference, *relative] if reading.in_percent or reading.question.is_about_rates else relative
        if old.value * new.value < 0:  # statements bracket a cost in one year and not in the next
            yield Result(new + old) if unit != "percent" else Result((new + old).percent_of(old), True)


def _quotient(reading: Reading) -> Iterator[Result]:
    rows, pairs = reading.rows.lines, [(a, b) for a, b, _ in reading.sides()]
    if len(rows) > 1 and reading.question.lists_things and not any(row.is_total for row in rows):
        pairs = [*_shares_of_all(reading), *pairs]
    if len(rows) > 2:
        for base in rows:
            parts = tuple(row for row in rows if row is not base)
            pairs.append((total(reading.cells(rows=parts)), total(reading.cells(rows=(base,)))))
    if len(rows) == len(reading.columns.lines) == 1:
        pairs = list(_shares_of_all(reading))
    for pair in pairs:
        part, whole = sorted(pair, key=lambda amount: abs(amount.value))
        for top, bottom in ((part, whole), (whole, part))[: 1 + (len(rows) > 1 or len(reading.columns.lines) > 1)]:
            yield Result(top.percent_of(bottom) if reading.question.figure.unit == "percent" else top / bottom, True)


def _shares_of_all(reading: Reading) -> Iterator[tuple[Amount, Amount]]:
    """The rows against the next total row, or against their column's sum where there is none."""
    grid, columns, last = reading.grid, reading.columns.lines, max(row.index for row in reading.rows.lines)
    below = tuple(line for line in grid.rows.totals if line.index > last)[:1]
    whole = below if grid.rows.totals else grid.rows.having(frozenset())
    if (
        whole
        and (len(whole) <= _MOST_UNASKED or reading.operation in reading.question.cues)
        and len(grid.rows.lines) > 1
        and not reading.in_percent
        and len(columns) == 1
    ):
        yield total(reading.cells()), grid.sum(whole, columns).settled()


def _sum(reading: Reading) -> Iterator[Result]:
    if len((whole := reading.grid.sum(reading.rows.lines, reading.columns.lines)).operands) > 1:
        yield Result(whole)
        if len(cells := whole.operands) <= _MOST_OF_A_SHAPE and len({cell.value < 0 for cell in cells}) > 1:
            yield Result(total(cell * -1 if cell.value < 0 else cell for cell in cells))


def _average(reading: Reading) -> Iterator[Result]:
    for whole in _sum(reading):
        counts = (len(whole.amount.operands), len(reading.columns.lines), len(reading.rows.lines))
        yield from (Result(whole.amount / count) for count in dict.fromkeys(counts) if count > 1)


_CALCULATE: dict[str, Callable[[Reading], Iterator[Result]]] = {
    "lookup": _lookup,
    "change": _change,
    "share": _quotient,
    "ratio": _quotient,
    "sum": _sum,
    "average": _average,
}
# For each calculation, how many rows and columns it may take, and the cost of that shape.
_ONE, _TWO, _MANY = range(3)
_OF_TWO = {(_ONE, _TWO): 0.0, (_TWO, _ONE): 0.0, (_TWO, _TWO): 0.5}
_OF_MANY = _OF_TWO | {(_ONE, _MANY): 0.0, (_MANY, _ONE): 0.0, (_MANY, _TWO): 0.7, (_TWO, _MANY): 0.5}
_QUOTIENT = _OF_TWO | {(_TWO, _TWO): 0.7, (_MANY, _ONE): 0.3, (_ONE, _ONE): 0.3}
_SHAPES = {
    "lookup": {(_ONE, _ONE): 0.0},
    "change": _OF_TWO | {(_MANY, _TWO): 0.7},
    "share": _QUOTIENT,
    "ratio": _QUOTIENT,
    "sum": _OF_MANY | {(_MANY, _MANY): 0.5},
    "average": _OF_MANY,
}
_Pairing = tuple[float, Selection, Selection, Terms]


def read(grid: Grid, question: Question, *, as_worded: bool = False) -> list[Reading]:
    """The readings that fit the words best, in that order. `as_worded` tries only the calculation that they name."""
    worth = _worth(grid, question)
    selectors = Selector(grid.rows, question, worth), Selector(grid.columns, question, worth)
    about = grid.title & frozenset(worth)

    @cache
    def gain(covered: Terms) -> float:
        return math.fsum(worth[term] for term in covered)

    @cache
    def selections(axis: int, shape: int) -> list[Selection]:
        selector = selectors[axis]
        return selector.singles if shape == _ONE else selector.pairs() if shape == _TWO else selector.sets()

    @cache
    def pairings(row_shape: int, column_shape: int) -> list[_Pairing]:
        most = 2 if as_worded else 3 if row_shape and column_shape else 8
        found = []
        for row, column in product(selections(0, row_shape)[:most], selections(1, column_shape)[:most]):
            covered = row.covered | column.covered | about
            found.append((gain(covered) - row.cost - column.cost, row, column, covered))
        return heapq.nlargest(_MOST_OF_A_SHAPE, found, key=itemgetter(0))

    scored = []
    asked_by = question.cues.get(question.operation)
    for operation, penalty in ({question.operation: 0.0} if as_worded else _operations(question)).items():
        # A cue that names the calculation cannot also name a label.
        spent = question.cues.get(operation, frozenset()) if operation != "sum" else frozenset()
        for shape, cost in _SHAPES[operation].items():
            if as_worded and cost:
                continue
            for score, row, column, covered in pairings(*shape):
                is_given = operation == "lookup" and asked_by and asked_by & covered
                loss = (0.9 * (question.operation != "sum") if is_given else penalty) + gain(spent & covered) + cost
                scored.append(
                    (
                        score - _IN_PROSE * (not grid.table) - loss - _misfit(operation, row, column, question),
                        operation,
                        row,
                        column,
                    )
                )
    best = heapq.nlargest(_MOST_READINGS, scored, key=itemgetter(0))
    return [
        Reading(grid, operation, row, column, score, question)
        for score, operation, row, column in best
        if score > -math.inf
    ]


def _misfit(operation: str, rows: Selection, columns: Selection, question: Question) -> float:
    """The cost of adding rows together where the claim lists none, or where one is the total of the others."""
    if operation in ("share", "ratio"):
        return math.inf if len(rows.lines) > 4 else 0
    if operation == "change" and "sum" in question.cues and len(rows.lines) == 1 and not rows.covered:
        return 1.0 * (rows.cost > 0.8 and not columns.lines[0].is_total)  # one row, unnamed, is not "the total"
    if operation not in question.cues and len(rows.lines) * len(columns.lines) > 2:
        return 1.5 if len(rows.lines) <= _MOST_UNASKED else math.inf
    if operation != "change" and len(question.spanned) > 2 and len(rows.lines) * len(columns.lines) == 2:
        return 0.4 * question.is_range
    is_added = len(rows.lines) > 1 and (operation != "change" or len(columns.lines) > 1)
    if not is_added or rows.lines[0].moment != rows.lines[1].moment:
        return 0
    has_total = len({line.is_total for line in rows.lines[:8]}) > 1
    return 1.2 * has_total + 1.2 * (len(columns.lines) > 1 and bool(rows.covered) and not question.lists_things)


def _operations(question: Question) -> dict[str, float]:
    """The calculations to try, each with the cost of its not being the one that the words call for."""
    costs = dict.fromkeys(("lookup", "change", "sum", "average"), _OTHER_OPERATION)
    if question.figure.unit in ("percent", "times") or question.figure.step < 1:
        costs["share"] = (
            0.3 if question.figure.unit == "percent" and question.operation in ("lookup", "sum") else _OTHER_OPERATION
        )
    costs |= dict.fromkeys(question.cues, 0.6)
    costs[question.operation] = 0
    if question.operation == "sum":
        costs["lookup"] = 0.2
    return costs


def _worth(grid: Grid, question: Question) -> dict[str, float]:
    """A term that few lines have tells more."""
    worth = {}
    for term in sorted(question.terms | question.context):
        lines = [*grid.rows.with_term.get(term, ())[:50], *grid.columns.with_term.get(term, ())[:50]]
        if lines or term in grid.title:
            base = 1.5 if is_period(term) else 0.6 + 0.6 / max(len(lines), 1) ** 0.5
            worth[term] = base * (1 if term in question.terms else _CONTEXT_WORTH) * (0.6 if term in CUE_TERMS else 1)
    return worth
