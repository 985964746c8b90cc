"""Claims that compare cells without quoting them: with a level, with another row, or with an earlier period."""

import re
from collections.abc import Iterator

from qualitygate.checks.case import Case
from qualitygate.checks.ledger import Ledger
from qualitygate.checks.logic.issues import issue
from qualitygate.checks.logic.phrases import Stretch, is_what_if, pattern
from qualitygate.checks.logic.vocabulary import COMPARATORS
from qualitygate.checks.tables import vocabulary as known
from qualitygate.checks.tables.catalogue import Grids
from qualitygate.checks.tables.grids import Axis, Grid, Line
from qualitygate.checks.tables.questions import is_amount
from qualitygate.checks.tables.terms import Terms, is_period, terms_of
from qualitygate.portfolio.amounts import Amount, plain
from qualitygate.text.claims import Claim
from qualitygate.text.figures import Figure
from qualitygate.text.words import any_of, direction, is_negated
from qualitygate.verdict import Evidence, IssueType

_LONGEST = 120
_MOST_LINES = 400
_THAN = re.compile(rf"\b(?P<word>{any_of(known.COMPARATIVES[1] | known.COMPARATIVES[-1])})\b(?: \w+)? than\b", re.I)
_LEVEL = re.compile(rf"\b(?P<word>{any_of(set(COMPARATORS) - known.NOT_LEVELS)}) (?=[$€£]?\d)", re.I)
_SINCE = re.compile(r"\b(?:since|from|than|against|after|over|on (?:\d{4}|Q\d))\b")
_PAUSE = re.compile(r"[,;:](?!\d)|[(—–]")


def prove_statements(case: Case, ledger: Ledger) -> None:
    """Only where each word of a short sentence names a row, a column or the table."""
    grids = case.derive(Grids)
    for claim in case.report.claims if grids.all else ():
        text = claim.text
        if len(text) > _LONGEST or claim.stance != "fact" or claim.label or _PAUSE.search(text) or is_what_if(text):
            continue
        amounts = [figure for figure in claim.figures if is_amount(text, figure) or figure.hedge]
        level, than = _LEVEL.search(text), _THAN.search(text)
        trend = pattern(known.TRENDS).search(text)
        is_plain = not amounts and not is_negated(text)
        if not (level and len(amounts) == 1) and not (is_plain and (than or trend)):
            continue
        for grid in grids.about(claim, terms_of(text))[:1]:
            if level and amounts:
                _test_level(ledger, claim, grid, level, amounts[0])
            elif than:
                _test_rivals(ledger, claim, grid, than)
            elif trend:
                _test_trend(ledger, claim, grid, trend)


def _test_level(ledger: Ledger, claim: Claim, grid: Grid, word: re.Match[str], level: Figure) -> None:
    """`South was above 100 in Q2`."""
    text = claim.text
    if not word.start() <= level.start <= word.end() or grid.scales or level.scale != 1 or direction(text):
        return
    terms = terms_of(f"{text[: word.start()]} {text[level.end :]}")
    cells = list(_cells(grid, terms))
    if re.search(r"\b(?:is|are)\b", text) and not any(map(is_period, terms)):
        latest = max((row.moment or column.moment or () for row, column, _ in cells), default=())
        cells = [cell for cell in cells if (cell[0].moment or cell[1].moment or ()) == latest]
    if len(cells) != 1 or ledger.is_settled(claim, level) or is_negated(text):
        return
    ((row, column, amount),) = cells
    # A cell of quite another size is in another unit.
    is_alike = grid.is_percent(row, column) == (level.unit == "percent") and 0 < level.value < amount.value * 20
    if is_alike and amount.value < level.value * 20 and not level.is_exactly(amount.value):
        way = "above" if amount.value > level.value else "below"
        truth = f"{row.text}; {column.text}: {plain(amount.value)}, which is {way} {plain(level.value)}"
        holds = way == COMPARATORS[word["word"].lower()]
        _settle(ledger, claim, Stretch(word.start(), level.end), holds, truth, [amount], "THRESHOLD")


def _test_rivals(ledger: Ledger, claim: Claim, grid: Grid, than: re.Match[str]) -> None:
    """`North sold more than South in Q2`."""
    text, word = claim.text, than["word"]
    ours, theirs = terms_of(text[: than.start()]), terms_of(text[than.end() :])
    terms = ours | theirs | terms_of(text[than.end("word") : than.end()])
    for axis in (grid.rows, grid.columns):
        one, other = _named(axis, ours), _named(axis, theirs)
        if len(one) == len(other) == 1 and one != other:
            own, rival = one[0].terms - other[0].terms, other[0].terms - one[0].terms
            first, second = list(_cells(grid, terms - rival)), list(_cells(grid, terms - own))
            if len(first) == len(second) == 1:
                way = 1 if word.lower() in known.COMPARATIVES[1] else -1
                _compare(ledger, claim, Stretch(*than.span("word")), way, first[0], second[0])
            return


def _test_trend(ledger: Ledger, claim: Claim, grid: Grid, word: re.Match[str]) -> None:
    """`Costs fell in 2025`: from the period before, and in the latest where none is named."""
    terms = terms_of(claim.text) - terms_of(word[0])
    periods = frozenset(filter(is_period, terms))
    cells = list(_cells(grid, terms - periods))
    for at in (1, 0):
        timed = [(line.moment, cell) for cell in cells if (line := cell[1] if at else cell[0]).moment]
        if len({moment for moment, _ in timed}) != len(cells) or len(cells) < 2:
            continue
        series = [cell for _, cell in sorted(timed, key=lambda pair: pair[0])]
        places = [place for place, cell in enumerate(series) if periods <= (cell[1] if at else cell[0]).terms]
        is_clear = len(places) == 1 and not _SINCE.search(claim.text)
        if (is_clear and places[0] > 0) or (not periods and len(series) == 2):
            place = places[-1]
            _compare(ledger, claim, Stretch(*word.span()), direction(word[0]), series[place], series[place - 1])
        return


_Cell = tuple[Line, Line, Amount]


def _named(axis: Axis, terms: Terms) -> list[Line]:
    """The lines whose labels the terms give, periods aside unless the terms have some."""
    asked = terms.intersection(axis.with_term) - axis.shared
    lines = min((axis.with_term[term] for term in sorted(asked)), key=len, default=[])
    return [
        line
        for line in lines[:_MOST_LINES]
        if asked <= line.terms | line.context and all(map(is_period, line.terms - axis.shared - terms))
    ]


def _cells(grid: Grid, terms: Terms) -> Iterator[_Cell]:
    """None where a term names nothing."""
    rows, columns = (_named(axis, terms) or _implied(axis, terms) for axis in (grid.rows, grid.columns))
    for row in rows:
        for column in columns:
            is_named = terms <= row.terms | row.context | column.terms | grid.title | grid.file_name
            if is_named and terms & (row.undated | column.undated) and (amount := grid.amount(row, column)):
                yield row, column, amount


def _implied(axis: Axis, terms: Terms) -> list[Line]:
    """The lines that need no name: the only one, or those that are just periods."""
    lines = axis.lines[: _MOST_LINES + 1]
    are_periods = all(line.moment and line.undated <= axis.shared for line in lines)
    is_unnamed = not terms.intersection(axis.with_term) - axis.shared
    return lines if is_unnamed and len(lines) <= _MOST_LINES and (len(lines) == 1 or are_periods) else []


def _compare(ledger: Ledger, claim: Claim, place: Stretch, way: int, one: _Cell, other: _Cell) -> None:
    amounts = [one[2], other[2]]
    if way and min(amount.value for amount in amounts) >= 0 and not ledger.is_settled(claim, place):
        truth = ", against ".join(f"{row.text}; {column.text}: {plain(a.value)}" for row, column, a in (one, other))
        _settle(ledger, claim, place, way * (one[2].value - other[2].value) > 0, truth, amounts, "MATH")


def _settle(
    ledger: Ledger, claim: Claim, place: Stretch, holds: bool, truth: str, amounts: list[Amount], kind: IssueType
) -> None:
    evidence = [Evidence(arithmetic=truth), *(item for amount in amounts for item in amount.evidence())]
    if holds:
        ledger.confirm_part(claim, place, *evidence)
        ledger.confirm(claim)
        return
    ledger.flag(
        issue(
            "table.comparison",
            kind,
            "CRITICAL" if kind == "THRESHOLD" else "MAJOR",
            "The source's figures do not bear out this comparison.",
            said=claim.text,
            correct=truth,
            span=claim.locate(*place),
            evidence=evidence,
        )
    )
