"""Claims that name a row and a column of a source's table: in a table of the report, or in a plain sentence."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from qualitygate.checks.case import Case
from qualitygate.checks.claims.assessment import UNREAD, Assessment, Assessments
from qualitygate.checks.claims.evaluator import Expected, evaluate
from qualitygate.checks.claims.layout import has_plain_surroundings, speaks_of_another_time
from qualitygate.sources.model import Document, Table
from qualitygate.text.claims import Block, Claim
from qualitygate.text.figures import Figure, find_figures
from qualitygate.text.wording import key_words, reservations
from qualitygate.text.words import fold, stems

_MOST_ROWS_FOR_SENTENCES = 300
"""A sentence names a row by its label. Longer tables are lists of records, which have none."""


@dataclass(frozen=True)
class SourceRow:
    document: Document
    table: Table
    index: int

    @property
    def cells(self) -> list[str]:
        return self.table.rows[self.index]


def read_cells(case: Case) -> Assessments:
    return dict(_read_sentences(case)) | dict(_read_rows(case))


def _column_key(heading: str) -> str:
    return key_words(fold(key_words(heading)))


def _read_rows(case: Case) -> Iterator[tuple[Claim, Assessment]]:
    """A row whose every heading is a source table's, and whose first cell is in that table's column."""
    blocks = [block for block in case.report.blocks if block.kind in ("row", "object") and len(block.claims) > 1]
    rows: dict[tuple[str, str], list[SourceRow]] = defaultdict(list)
    wanted = {(_column_key(block.claims[0].label), fold(block.claims[0].text)) for block in blocks}
    headings = {heading for heading, _ in wanted}
    for document in case.documents if blocks else ():
        for table in document.tables:
            for column, heading in enumerate(map(_column_key, table.columns)):
                for index, cells in enumerate(table.rows) if heading in headings else ():
                    if (key := (heading, fold(cells[column]))) in wanted:
                        rows[key].append(SourceRow(document, table, index))
    copies: dict[tuple[str, str, tuple[str, ...]], dict[tuple[str, ...], SourceRow]] = {}
    for block in blocks:
        key = (_column_key(block.claims[0].label), fold(block.claims[0].text))
        labels = tuple(_column_key(claim.label) for claim in block.claims)
        if (*key, labels) not in copies:
            copies[*key, labels] = {_under(labels, row): row for row in rows[key]}
        row = copies[*key, labels].get(tuple(fold(claim.text) for claim in block.claims))
        # Part of a row may be that of another day or place than the report means.
        if row and (sum(map(bool, row.cells)) == len(labels) or (len(rows[key]) == 1 and not _is_dated(case, block))):
            copy = Assessment(support=[row.table.evidence(row.index)], documents=[row.document])
            yield from ((claim, copy) for claim in block.claims)
        elif len(rows[key]) == 1 and not _is_dated(case, block) and not case.portfolio.mentions(block.claims[0]):
            yield from _compare_row(case, block, rows[key][0])


def _is_dated(case: Case, block: Block) -> bool:
    return any(speaks_of_another_time(case, above, None) for above in case.report.surroundings(block)[:1])


def _under(labels: tuple[str, ...], row: SourceRow) -> tuple[str, ...]:
    cells = dict(zip(map(_column_key, row.table.columns), row.cells, strict=True))
    return tuple(fold(cells.get(label, "")) for label in labels)


def _compare_row(case: Case, block: Block, row: SourceRow) -> Iterator[tuple[Claim, Assessment]]:
    columns = {_column_key(heading): at for at, heading in enumerate(row.table.columns)}
    for claim in block.claims:
        if (column := columns.get(_column_key(claim.label))) is None:
            continue
        if fold(claim.text) == fold(row.cells[column]):
            yield claim, Assessment(support=[row.table.evidence(row.index, column)], documents=[row.document])
        elif [figure.text for figure in claim.figures] == [claim.text]:
            yield claim, _compare_cell(case, claim, claim.figures[0], row, column)


def _read_sentences(case: Case) -> Iterator[tuple[Claim, Assessment]]:
    """ "Revenue in 2025 was $412": beside its figure, the words of one row's label and of one heading, and no other."""
    cells: dict[frozenset[str], list[tuple[SourceRow, int]]] = defaultdict(list)
    for document in case.documents:
        for table in document.tables:
            headings = [frozenset(stems(key_words(heading))) for heading in table.columns]
            for index, row in enumerate(table.rows if len(table.rows) <= _MOST_ROWS_FOR_SENTENCES else ()):
                if row[0].isdecimal():
                    continue
                label = frozenset(stems(row[0]))
                for column in range(1, len(row)) if any(map(str.isalpha, label)) else ():
                    cells[label | headings[column]].append((SourceRow(document, table, index), column))
    for claim in case.report.claims if cells else ():
        figures = [figure for figure in claim.figures if figure.form == "digits"]
        if len(figures) != 1 or claim.label or reservations(claim.text):
            continue
        rest = f"{claim.text[: figures[0].start]} {claim.text[figures[0].end :]}"
        is_plain = claim.text[: figures[0].start].endswith((" is ", " was ", " are ", " were ", ": "))
        if is_plain and len(found := cells.get(frozenset(stems(rest)), [])) == 1:
            yield claim, _compare_cell(case, claim, figures[0], *found[0])


def _compare_cell(case: Case, claim: Claim, figure: Figure, row: SourceRow, column: int) -> Assessment:
    """Only where both are written in one unit and scale. Another may be a conversion, which is for the judge."""
    cell, table = row.cells[column], row.table
    given = [each for each in find_figures(cell, table.decimal_comma) if each.text == cell and each.form != "id"]
    if not given or figure.form == "id" or (figure.unit == "percent") != (given[0].unit == "percent"):
        return UNREAD
    if figure.scale != given[0].scale or figure.currency != (given[0].currency or figure.currency):
        return UNREAD
    evidence = [table.evidence(row.index, column)]
    subject = ", ".join(filter(None, [row.cells[0], table.columns[column]]))
    expected = Expected(given[0].value, evidence, subject, text=cell)
    is_sure = has_plain_surroundings(case, claim.block)
    result = evaluate(case, claim, replace(figure, signed=True), expected, "figure.other_value", is_sure=is_sure)
    # The cell may be in a currency that only its table's title gives.
    is_whole = result.proved and (given[0].currency or figure.currency in ("", case.portfolio.currency, "USD"))
    return replace(result, support=evidence, documents=[row.document]) if is_whole and is_sure else result
