"""Settles the figures that a report reads from, or works out from, a source's table or series."""

import math
import re
from decimal import Decimal

from qualitygate.checks.case import Case
from qualitygate.checks.ledger import Ledger, Part
from qualitygate.checks.logic.issues import issue, said_at, severity_of_miss
from qualitygate.checks.logic.phrases import has
from qualitygate.checks.prose.findings import differs
from qualitygate.checks.prose.index import SourceIndex
from qualitygate.checks.tables.catalogue import Grids
from qualitygate.checks.tables.doubts import Doubt, find_doubts, is_exact, is_well_named, unexplained
from qualitygate.checks.tables.questions import Question, ask, is_amount
from qualitygate.checks.tables.readings import Reading, Result, read
from qualitygate.checks.tables.terms import is_period, terms_of, years_of
from qualitygate.checks.tables.vocabulary import CHANGE_AFTER, EXCLUSIONS
from qualitygate.portfolio.amounts import plain
from qualitygate.text.claims import Claim
from qualitygate.text.figures import Figure
from qualitygate.text.stance import is_own_rating

_AS_GOOD = 0.65
"""A reading that scores this close to the best fits the words as well."""
_MOST_FIGURES = 40
_SCALES = [Decimal(10) ** power for power in (0, 3, 6, 9)]
_NEXT_WORD = re.compile(r" ([^\W\d]+)")
_SLIGHT_DOUBTS = {Doubt.WORDS, Doubt.UNNAMED, Doubt.NESTED, Doubt.OTHER_LINES}


def prove_tables(case: Case, ledger: Ledger) -> None:
    for claim in case.report.claims:
        if is_own_rating(claim.label) or not (case.tables or _may_use_series(claim)):
            continue
        for figure in claim.figures[:_MOST_FIGURES]:
            is_given = is_amount(claim.text, figure) or _counts_a_measure(case, claim, figure)
            if is_given and not ledger.is_settled(claim, figure):
                _prove(case, ledger, ask(claim, figure, case.today))


def _counts_a_measure(case: Case, claim: Claim, figure: Figure) -> bool:
    """A small number is an amount too where a column's name follows it: `48 signups`."""
    noun = _NEXT_WORD.match(claim.text, figure.end) if figure.form == "digits" and case.tables else None
    return bool(noun and (noun[1] in CHANGE_AFTER or case.derive(Grids).names_a_measure(terms_of(noun[1]))))


def _prove(case: Case, ledger: Ledger, question: Question) -> None:
    grids = case.derive(Grids)
    found = grids.about(question.claim, question.terms | question.context)
    # Most figures are right, and are just what their words say.
    for reading in read(found[0], question, as_worded=True)[:1] if found else ():
        fit = next((result for result in _answers(reading) if _fits(reading, result)), None)
        if fit and is_exact(reading) and not find_doubts(case, reading):
            _accept(ledger, reading, fit, is_sure=True)
            return
    if question.years and question.cues:
        found += grids.series_about(question.claim)
    readings = [reading for grid in found for reading in read(grid, question)]
    _settle(case, ledger, question, sorted(readings, key=lambda reading: -reading.score))


def _may_use_series(claim: Claim) -> bool:
    return any(figure.form == "year" for figure in claim.figures) or any(mention.year for mention in claim.dates)


def _settle(case: Case, ledger: Ledger, question: Question, readings: list[Reading]) -> None:
    claim, figure = question.claim, question.figure
    best = next((reading for reading in readings if _answers(reading)), None)
    if not best or _is_in_label(best, question):
        return
    doubts = find_doubts(case, best)
    fit = next(((r, result) for r in readings for result in r.results if _fits(r, result)), None)
    gap = best.score - fit[0].score if fit else math.inf
    is_spelt_out = question.operation not in ("lookup", "sum") and question.is_alone
    if fit and gap <= _AS_GOOD and not doubts:
        _accept(ledger, *fit, is_sure=True)
    elif _is_stated(case, question) or claim.stance == "hypothetical":
        return
    elif fit and gap <= _AS_GOOD and (is_spelt_out or _is_precise(question)) and Doubt.SUBJECT not in doubts:
        _accept(ledger, *fit, is_sure=False)
    elif fit and (doubts or _is_defensible(fit[0], best, gap)):
        if fit[0].operation != "lookup" or is_spelt_out:
            _leave_open(ledger, best, fit)
    elif best.operation in ("sum", "average") and has(EXCLUSIONS, question.text):
        _leave_open(ledger, best, fit)
    elif _is_disproved(best, doubts, is_spelt_out):
        _flag(ledger, best, _answers(best)[0])
    elif (is_spelt_out or (question.is_alone and question.cues and not doubts)) and Doubt.SUBJECT not in doubts:
        ledger.leave_open(claim, figure)  # it was calculated, though code cannot tell from what


def _leave_open(ledger: Ledger, best: Reading, fit: tuple[Reading, Result] | None) -> None:
    """The claim stays unconfirmed, but a sum over its own period shows that the figure has a source."""
    question = best.question
    ledger.leave_open(question.claim, question.figure)
    periods = frozenset(filter(is_period, best.covered))
    if fit and fit[0].operation == "sum" and _is_precise(question) and periods <= fit[0].covered:
        ledger.confirm_part(question.claim, question.figure, *fit[1].amount.evidence(fit[0].label))


def _is_disproved(best: Reading, doubts: set[Doubt], is_spelt_out: bool) -> bool:
    question = best.question
    size = abs(question.figure.value)
    # Where the words leave room, a result of quite another size is more likely a wrong reading than a wrong figure.
    is_near = size / 2 <= abs(_truth(best, _answers(best)[0])) <= size * 2
    if (
        question.figure.hedge in ("over", "under")
        or question.figure.form != "digits"
        or question.claim.stance != "fact"
    ):
        return False
    if best.operation == "lookup" and _counts_rows(best):
        return False
    if not doubts and is_exact(best):
        return is_near or best.operation != "lookup" or not question.cues
    if is_spelt_out and question.is_definition:
        return is_near and len(doubts) < 2 and doubts <= _SLIGHT_DOUBTS
    return is_near and not doubts and is_well_named(best) and not unexplained(best)


def _counts_rows(reading: Reading) -> bool:
    """`140 orders are open` is no cell of `orders.csv`, unless the claim itself names the row."""
    question, grid = reading.question, reading.grid
    noun = _NEXT_WORD.match(question.claim.text, question.figure.end)
    is_of_rows = bool(noun and terms_of(noun[1]) & (grid.row_noun | grid.file_name))
    return is_of_rows and not reading.rows.covered <= question.terms


def _is_defensible(fit: Reading, best: Reading, gap: float) -> bool:
    """Whether a reading that gives the figure could be what was meant, and is not another row's or period's number."""
    if best.operation == fit.operation == "lookup" or not _is_precise(best.question):
        return False
    is_meant = fit.operation in (best.operation, "lookup") or best.operation in ("lookup", "sum", "share")
    if best.operation in ("sum", "average") and fit.operation == "lookup" and not fit.rows.lines[0].is_total:
        is_meant = bool(fit.rows.covered) or not is_exact(best)
    if is_exact(best):
        is_mixed = len(fit.columns.lines) > len(best.columns.lines) and fit.rows == best.rows
        is_total = fit.rows.lines[0].is_total and "total" in best.question.terms
        is_mixed |= _adds_a_stranger(fit, best) or not frozenset(filter(is_period, best.covered)) <= fit.covered
        is_its_row = not is_mixed and (fit.rows.covered >= best.rows.covered or is_total or len(best.rows.lines) > 1)
    else:
        is_its_row = bool(fit.rows.covered) or fit.rows.lines[0].is_total
    return is_meant and is_its_row and gap < 6 * _AS_GOOD and years_of(best.covered) <= years_of(fit.covered)


def _adds_a_stranger(fit: Reading, best: Reading) -> bool:
    """Whether it brings in or leaves out a row of a flat table that the claim says nothing of."""
    terms, rows = best.question.terms | best.question.context, fit.grid.rows
    added = [line for line in fit.rows.lines[:8] if line not in best.rows.lines[:8]]
    if best.operation in ("share", "ratio") and terms.isdisjoint(fit.grid.file_name | {"total"}):
        return False  # a margin need not name its base
    if len(best.rows.lines) > len(fit.rows.lines) and not (rows.totals or rows.is_dated or fit.rows.covered):
        return True  # some of the rows, picked by nothing
    is_flat = not rows.totals and not rows.is_dated and len(best.rows.lines) <= 2
    return is_flat and any(terms.isdisjoint(line.terms | line.context) for line in added)


def _truth(reading: Reading, result: Result) -> Decimal:
    """The result in the figure's own scale."""
    scales = [Decimal(1)] if result.is_relative else _scales(reading)
    size = abs(reading.question.figure.value)
    values = [result.amount.value * scale for scale in scales]
    return max(values, key=lambda value: min(abs(value), size) / (max(abs(value), size) or 1))


def _is_precise(question: Question) -> bool:
    return abs(question.figure.value) >= 20 * question.figure.step


def _answers(reading: Reading) -> list[Result]:
    """The results that are of the figure's kind."""
    figure = reading.question.figure
    if figure.unit in ("percent", "points"):
        is_alike = (
            reading.in_percent or reading.question.is_about_rates or bool(re.search("%|[Pp]ercent", reading.label))
        )
    else:
        is_alike = not reading.in_percent or (figure.unit == "plain" and figure.scale == 1)
    return [result for result in reading.results if result.is_relative or is_alike]


def _is_in_label(reading: Reading, question: Question) -> bool:
    digits = question.figure.text
    return any(digits in line.text.split() for line in (*reading.rows.lines[:4], *reading.columns.lines[:4]))


def _fits(reading: Reading, result: Result) -> bool:
    figure, value = reading.question.figure, result.amount.value
    if result.is_relative or figure.unit in ("percent", "points"):
        is_fraction = (
            figure.unit in ("percent", "points")
            and not result.is_relative
            and not reading.in_percent
            and abs(value) <= 1
        )
        return figure.matches(value) or (is_fraction and figure.matches(value * 100))
    return any(figure.matches(value * scale) for scale in _scales(reading))


def _scales(reading: Reading) -> list[Decimal]:
    """What a cell may be multiplied by. A figure with no scale of its own may be quoted as the table prints it."""
    figure, stated = reading.question.figure, reading.grid.scales
    if figure.scale < 1:
        return [Decimal(1), figure.scale]
    if not reading.grid.table and figure.scale == 1:
        return [1 / scale for scale in _SCALES]
    return [Decimal(1), *sorted(stated)] if stated else _SCALES


def _is_stated(case: Case, question: Question) -> bool:
    """Whether a sentence of a source gives the figure, so that the fact-check of prose can judge it."""
    figure = question.figure
    low, high = (float(bound) for bound in figure.bounds())
    return any(
        not case.alignment.row_of(stated.passage)
        and (figure.unit == "percent") == (stated.figure.unit == "percent")
        and len(case.alignment.stems_of(stated.passage) & question.claim.stems) > 1
        for stated in case.derive(SourceIndex).figures_between(low, high)
    )


def _accept(ledger: Ledger, reading: Reading, result: Result, is_sure: bool) -> None:
    question = reading.question
    if is_sure and result.has_direction and question.way * result.amount.value < 0 and not question.is_backwards:
        _flag(ledger, reading, result)
        return
    if _is_from_an_unnamed_past(reading):
        ledger.leave_open(question.claim, question.figure)
        return
    ledger.confirm_part(question.claim, question.figure, *result.amount.evidence(reading.label))
    if is_sure and question.is_alone and not unexplained(reading):
        parts: list[Part] = [*question.claim.figures, *question.claim.dates]
        for part in parts:
            if part is not question.figure:
                ledger.confirm_part(question.claim, part)
        ledger.confirm(question.claim)


def _is_from_an_unnamed_past(reading: Reading) -> bool:
    """A claim that names no period is not borne out by an earlier period's number."""
    if reading.operation != "lookup" or any(map(is_period, reading.covered)):
        return False
    lines = ((reading.grid.rows, reading.rows.lines[0]), (reading.grid.columns, reading.columns.lines[0]))
    return any(line.moment and line in axis.series(line).lines[:-1] for axis, line in lines)


def _flag(ledger: Ledger, reading: Reading, result: Result) -> None:
    claim, figure, amount = reading.question.claim, reading.question.figure, result.amount
    truth = _truth(reading, result)
    is_measured = figure.unit != "plain" or figure.step < 1 or figure.scale > 1
    severity = severity_of_miss(figure, truth) if is_measured and not _fits(reading, result) else "MAJOR"
    evidence, suffix = amount.evidence(reading.label), "%" * (figure.unit == "percent")
    if reading.operation == "lookup":
        says = f"{reading.label}: {plain(amount.value)}{suffix}"
        ledger.flag(differs(claim, figure, "table.other_value", says, *evidence, severity=severity))
        return
    ledger.flag(
        issue(
            f"table.{reading.operation}",
            "MATH",
            severity,
            f"{figure.text} is not the {reading.operation} that the source's figures give ({reading.label}).",
            said=said_at(claim, figure),
            correct=amount.working + suffix,
            span=claim.locate(figure.start, figure.end),
            evidence=evidence,
        )
    )
