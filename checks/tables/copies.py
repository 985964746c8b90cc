"""A column of the report that copies a source's column under another heading, in any language, but for one cell."""

from collections import defaultdict

from qualitygate.checks.case import Case
from qualitygate.checks.ledger import Ledger
from qualitygate.checks.logic.issues import severity_of_miss
from qualitygate.checks.logic.phrases import has, key_text
from qualitygate.checks.logic.vocabulary import BENCHMARK_WORDS
from qualitygate.checks.prose.findings import differs
from qualitygate.checks.prose.index import SourceIndex
from qualitygate.checks.tables.catalogue import Grids
from qualitygate.checks.tables.grids import Grid, Line
from qualitygate.checks.tables.terms import Terms, terms_of
from qualitygate.portfolio.amounts import Amount, plain
from qualitygate.text.claims import Claim
from qualitygate.text.stance import is_own_rating

_MOST_GRIDS = 20
_MOST_COLUMNS = 40
_Column = list[tuple[Terms, Claim]]
"""Each cell, with the terms of its row's name."""


def prove_copies(case: Case, ledger: Ledger) -> None:
    grids = case.derive(Grids).all[:_MOST_GRIDS]
    for cells in _columns(case) if grids else ():
        heading = terms_of(cells[0][1].label)
        if has(BENCHMARK_WORDS, key_text(cells[0][1].label)):
            continue  # a target may equal the actual figure in most rows
        if any(term in grid.columns.with_term for grid in grids for term in heading):
            continue  # its heading tells which column is meant
        copies = [copy for grid in grids for copy in _copies(grid, cells)]
        if len(copies) == 1 and len(copies[0][2]) == 1:
            grid, column, ((claim, row),) = copies[0]
            if not _has_another_origin(case, grid, row, column, claim):
                _flag(ledger, claim, f"{row.text}; {column.text}", grid.amount(row, column))


def _columns(case: Case) -> list[_Column]:
    found: dict[tuple[int, str], _Column] = defaultdict(list)
    for block in case.report.blocks:
        for claim in block.claims[1:] if block.group and block.kind in ("row", "object") else ():
            is_number = len(claim.figures) == 1 and claim.figures[0].text == claim.text
            if is_number and claim.figures[0].form == "digits" and not is_own_rating(claim.label):
                found[block.group, claim.label].append((terms_of(block.claims[0].text), claim))
    return [cells for cells in found.values() if len(cells) > 2]


def _copies(grid: Grid, cells: _Column) -> list[tuple[Grid, Line, list[tuple[Claim, Line]]]]:
    """The grid's columns that all the cells but one at most agree with, each with the cell that does not."""
    rows = [(claim, row) for name, claim in cells if (row := _row_named(grid, name))]
    found = []
    for column in grid.columns.lines[:_MOST_COLUMNS]:
        known = [(claim, row, amount) for claim, row in rows if (amount := grid.amount(row, column))]
        agreed = {amount.value for claim, _, amount in known if claim.figures[0].matches(amount.value)}
        odd = [(claim, row) for claim, row, amount in known if not claim.figures[0].matches(amount.value)]
        if len(odd) < 2 <= sum(abs(value) > 3 for value in agreed):
            found.append((grid, column, odd))
    return found


def _row_named(grid: Grid, name: Terms) -> Line | None:
    rows = min((grid.rows.with_term.get(term, []) for term in sorted(name)), key=len, default=[])
    fitting = [row for row in rows if name <= row.terms] if len(rows) < 100 else []
    return fitting[0] if len(fitting) == 1 else None


def _has_another_origin(case: Case, grid: Grid, row: Line, column: Line, claim: Claim) -> bool:
    """A note may correct the cell, or the column may be a balance that moved in this row alone."""
    figure, cell = claim.figures[0], grid.amount(row, column).value
    index = case.derive(SourceIndex)
    others = [a.value for line in grid.columns.lines[:_MOST_COLUMNS] if (a := grid.amount(row, line))]
    if any(figure.matches(cell + sign * other) for other in others for sign in (1, -1)):
        return True
    gap = abs(abs(figure.value) - abs(cell))
    spans = [figure.bounds(), (gap, gap)]
    stated = (entry for low, high in spans for entry in index.figures_between(float(low), float(high)))
    return any(not case.alignment.row_of(entry.passage) for entry in stated)


def _flag(ledger: Ledger, claim: Claim, label: str, amount: Amount) -> None:
    figure = claim.figures[0]
    is_count = figure.unit == "plain" and figure.step == 1
    severity = "MAJOR" if is_count else severity_of_miss(figure, amount.value)
    says = f"{label}: {plain(amount.value)}"
    if not ledger.is_settled(claim, figure):
        ledger.flag(differs(claim, figure, "table.other_value", says, *amount.evidence(label), severity=severity))
