"""Series that a source gives in prose: `was A, B and C for X, Y and Z, respectively`, or `A in X and B in Y`."""

import re
from decimal import Decimal

from qualitygate.checks.tables.grids import Axis, Grid, Line
from qualitygate.checks.tables.terms import is_period, terms_of
from qualitygate.portfolio.amounts import Amount
from qualitygate.sources.model import Document, Passage
from qualitygate.text.figures import Figure

_YEAR = re.compile(r"(?<![\d,.$€£])(?:19|20)\d\d(?![\d%]|[,.]\d)")
_IN_A_RUN = re.compile(r",? (?:and )?|, ?")


def read_series(document: Document, passage: Passage, figures: list[Figure]) -> list[Grid]:
    """One grid of one row for each series in the sentence."""
    text = passage.text
    years = [(year.start(), year[0]) for year in _YEAR.finditer(text)]
    amounts = [
        figure for figure in figures if figure.form == "digits" and (figure.unit != "plain" or figure.value > 31)
    ]
    names = list(dict.fromkeys(name for _, name in years))
    if len(names) < 2 or len(amounts) < 2 or len(amounts) > 40:
        return []
    runs = _runs(text, amounts)
    series = [(run, names) for run in runs if len(run) == len(names)]
    if not series:
        series = _paired(amounts, years)
    grids, start = [], 0
    for run, periods in series:
        label = frozenset(
            term for term in terms_of(text[start : run[0].start]) if not is_period(term) and not term[0].isdigit()
        )
        context = frozenset(term for term in terms_of(text) if not is_period(term) and not term[0].isdigit())
        row = Line(0, text[start : run[0].start].strip(), frozenset(), context=label if len(series) > 1 else context)
        columns = Axis([Line(at, name, terms_of(name)) for at, name in enumerate(periods)])
        cells = {(0, at): Amount(figure.value, passage.evidence) for at, figure in enumerate(run)}
        grids.append(Grid(document, Axis([row]), columns, context, {Decimal(1)}, None, cells, run[0].unit == "percent"))
        start = run[-1].end
    return grids


def _runs(text: str, amounts: list[Figure]) -> list[list[Figure]]:
    runs = [[amounts[0]]]
    for figure in amounts[1:]:
        last = runs[-1][-1]
        if figure.unit == last.unit and _IN_A_RUN.fullmatch(text, last.end, figure.start):
            runs[-1].append(figure)
        else:
            runs.append([figure])
    return runs


def _paired(amounts: list[Figure], years: list[tuple[int, str]]) -> list[tuple[list[Figure], list[str]]]:
    """Each figure with the year that follows it."""
    series = []
    for unit in dict.fromkeys(figure.unit for figure in amounts):
        run = [figure for figure in amounts if figure.unit == unit]
        ends = [*(figure.start for figure in run[1:]), run[-1].end + 60]
        after = [[name for at, name in years if figure.end <= at < end] for figure, end in zip(run, ends, strict=True)]
        if len(run) > 1 and all(len(names) == 1 for names in after) and len({names[0] for names in after}) == len(run):
            series.append((run, [names[0] for names in after]))
    return series
