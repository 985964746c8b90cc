"""Claims about a table as a whole: which row or period is highest or lowest, and how many rows there are."""

import re
from collections.abc import Iterator

from qualitygate.checks.case import Case
from qualitygate.checks.ledger import Ledger
from qualitygate.checks.logic.issues import issue
from qualitygate.checks.logic.phrases import Stretch, clause_at, find, has, is_asserted
from qualitygate.checks.tables import vocabulary as known
from qualitygate.checks.tables.catalogue import Grids
from qualitygate.checks.tables.grids import Axis, Grid, Line
from qualitygate.checks.tables.terms import Terms, is_period, terms_of
from qualitygate.portfolio.amounts import Amount, plain
from qualitygate.text.claims import Claim
from qualitygate.text.words import stems
from qualitygate.verdict import Evidence

_EXTREMES = known.EXTREMES[1] | known.EXTREMES[-1]
_LINKS = frozenset(stems(" ".join([*_EXTREMES, *known.RANKING_WORDS])))
_HAS_THE = re.compile(r"\b(?:had|has|have|posted|recorded|sold) the $")
_IN_STATE = re.compile(r" (?:are|were)(?: still)? ([a-z]+)\.?")
_LISTS = re.compile(r"\b(?:lists?|has|holds?|contains?|shows?|there (?:are|were)|all)\s$", re.I)


def prove_extremes(case: Case, ledger: Ledger) -> None:
    grids = case.derive(Grids)
    for claim in case.report.claims if grids.all else ():
        if (word := find(_EXTREMES, claim.text)) and not ledger.is_settled(claim, Stretch(*word.span())):
            start, end = clause_at(claim.text, word.start())
            text = claim.text[start:end]
            for figure in (figure for figure in claim.figures if figure.form not in ("year", "id")):
                text = text.replace(figure.text, " ")
            if is_asserted(text) and not has(known.NOT_EXTREME, text):
                for grid in grids.about(claim, terms := terms_of(text))[:1]:
                    _check_extreme(ledger, claim, word, grid, terms)


def _check_extreme(ledger: Ledger, claim: Claim, word: re.Match[str], grid: Grid, terms: Terms) -> None:
    rows, columns = _named(grid.rows, terms), _named(grid.columns, terms)
    if len(rows) != 1:
        return
    way = 1 if word[0].lower() in known.EXTREMES[1] else -1
    contests = list(_contests(grid, rows[0], columns))
    place = Stretch(*word.span())
    # `North had the highest sales` is among the rows; `its highest` or `highest in May` may be among the periods.
    if _HAS_THE.search(claim.text[: word.start()]) and rows[0].terms & terms_of(claim.text[: word.start()]):
        contests = [contest for contest in contests if contest[0] is rows[0]]
    winners = [max(field, key=lambda line: way * field[line].value) for _, field in contests]
    for (entrant, field), winner in zip(contests, winners, strict=True):
        if field[entrant].value == field[winner].value:
            ranking = Evidence(arithmetic=f"{word[0].lower()} of {len(field)}: {plain(field[entrant].value)}")
            ledger.confirm_part(claim, place, ranking, *field[entrant].evidence())
            return
    named = [rows[0], *columns]
    rest = terms.difference(_LINKS, grid.title, grid.file_name, *(line.terms | line.context for line in named))
    # Any other word may name a measure that is not in the table: the largest *increase*, the best *margin*.
    if contests and not rest and all(amount.value >= 0 for _, field in contests for amount in field.values()):
        (entrant, field), winner = contests[0], winners[0]
        truth = f"{winner.text}: {plain(field[winner].value)}, against {plain(field[entrant].value)} for {entrant.text}"
        evidence = [*field[winner].evidence(), *field[entrant].evidence()]
        description = f"{entrant.text} is not the {'highest' if way > 0 else 'lowest'}."
        span = claim.locate(*place)
        finding = issue("table.extreme", "MATH", "MAJOR", description, said=claim.text, correct=truth, span=span)
        ledger.flag(finding.model_copy(update={"evidence": evidence}))


def _named(axis: Axis, terms: Terms) -> list[Line]:
    """The lines that the terms name best."""
    lines = dict.fromkeys(line for term in sorted(terms - axis.shared) for line in axis.with_term.get(term, ())[:200])
    scores = {line: (len(line.terms & terms), -len(line.terms - terms)) for line in lines if line.terms & terms}
    best = max(scores.values(), default=None)
    return [line for line, score in scores.items() if score == best]


def _contests(grid: Grid, row: Line, columns: list[Line]) -> Iterator[tuple[Line, dict[Line, Amount]]]:
    """The ways in which the claim can be read: a row among its peers, or a period among the others."""
    peers = [line for line in grid.rows.lines if line.section == row.section and not line.is_total]
    for column in (columns or grid.columns.lines)[:12] if row in peers else ():
        field = {line: amount for line in peers if (amount := grid.amount(line, column))}
        if row in field and len(field) > 1:
            yield row, field
    if len(columns) == 1 and any(map(is_period, columns[0].terms)):
        periods = [line for line in grid.columns.lines if line.moment and not line.is_derived]
        field = {line: amount for line in periods if (amount := grid.amount(row, line))}
        if columns[0] in field and len(field) > 1:
            yield columns[0], field


def prove_row_counts(case: Case, ledger: Ledger) -> None:
    """`The sheet lists four invoices`, where a column is headed `invoice`."""
    grids = case.derive(Grids)
    for claim in case.report.claims if grids.all else ():
        for figure in claim.figures:
            noun = re.match(r" (?:[a-z]+ )??([a-z]+s)\b", claim.text[figure.end : figure.end + 40])
            if (
                not noun
                or figure.unit != "plain"
                or figure.step != 1
                or figure.hedge
                or figure.form not in ("digits", "words")
            ):
                continue
            for grid in grids.about(claim, terms_of(claim.text))[:1] if not ledger.is_settled(claim, figure) else ():
                count = grid.rows.size
                is_of_rows = terms_of(noun[1]) & (grid.row_noun | grid.file_name | {"row", "line"})
                if not is_of_rows or not grid.table:
                    continue
                evidence = Evidence(source=grid.table.source, arithmetic=f"the table has {count} rows")
                if state := _IN_STATE.fullmatch(claim.text, figure.end + noun.end()):
                    wanted = terms_of(state[1])
                    matching = grid.rows.marked[wanted]
                    if not (wanted and matching and figure.start == 0 and noun[0] == f" {noun[1]}"):
                        continue
                    count, evidence.arithmetic = matching, f"the table has {matching} rows marked {state[1]}"
                is_all = (
                    _LISTS.search(claim.text[: figure.start][-12:])
                    and not claim.text[figure.end + noun.end() :].strip(" .")
                    and noun[0] == f" {noun[1]}"
                )
                if figure.value == count:
                    ledger.confirm_part(claim, figure, evidence)
                elif grid.rows.has_repeats:  # it may count each name once
                    continue
                elif state or (is_all and figure.text.lower() not in grid.document.text.lower()):
                    span = claim.locate(figure.start, figure.end)
                    description = f"The count {figure.text} is wrong."
                    ledger.flag(
                        issue(
                            "table.count",
                            "MATH",
                            "MAJOR",
                            description,
                            said=claim.text,
                            correct=evidence.arithmetic,
                            span=span,
                            evidence=[evidence],
                        )
                    )
