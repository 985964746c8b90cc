"""Finds the tables and series that a claim may rest on."""

from collections import defaultdict

from qualitygate.checks.case import Case
from qualitygate.checks.prose.index import SourceIndex
from qualitygate.checks.tables.grids import Grid, read_grid
from qualitygate.checks.tables.questions import CUE_TERMS
from qualitygate.checks.tables.series import read_series
from qualitygate.checks.tables.terms import Terms, is_period
from qualitygate.sources.model import Passage
from qualitygate.text.claims import Claim

_MOST_GRIDS = 3


class Grids:
    """The tables that are no part of a portfolio. Use as `case.derive(Grids)`."""

    def __init__(self, case: Case) -> None:
        self._case = case
        tables = [(document, table) for document in case.documents for table in document.tables]
        taken = case.portfolio.sources if tables else set()
        self.all = [grid for pair in tables if pair[1].source not in taken and (grid := read_grid(*pair))]
        self._with_term: dict[str, list[Grid]] = defaultdict(list)
        self._series: dict[Passage, list[Grid]] = {}
        for grid in self.all:
            for term in {*grid.title, *grid.file_name, *grid.rows.with_term, *grid.columns.with_term}:
                self._with_term[term].append(grid)

    def about(self, claim: Claim, terms: Terms) -> list[Grid]:
        """The few that share most terms with a claim. One in a mail or an article only if the claim is about that."""
        scores: dict[Grid, float] = defaultdict(float)
        for term in sorted(terms - CUE_TERMS):
            for grid in (found := self._with_term.get(term, []))[:50]:
                scores[grid] += (0.3 if is_period(term) else 1) / len(found) ** 0.5
        topics = self._case.alignment.documents_for(claim) if self.all else []
        scores |= {grid: scores[grid] + 0.5 for grid in self.all[:200] if grid.document in topics[:1]}
        fitting = [grid for grid in scores if grid.document.kind == "data" or grid.document in topics]
        return sorted(fitting, key=lambda grid: -scores[grid])[:_MOST_GRIDS]

    def names_a_measure(self, terms: Terms) -> bool:
        """Whether they head a column of a data file."""
        grids = (grid for term in terms for grid in self._with_term.get(term, [])[:50] if grid.document.kind == "data")
        return any(terms == line.terms for grid in grids for line in grid.columns.lines[:50])

    def series_about(self, claim: Claim) -> list[Grid]:
        alignment, index = self._case.alignment, self._case.derive(SourceIndex)
        passages = [passage for passage in alignment.passages_for(claim, 6) if not alignment.row_of(passage)]
        for passage in passages:
            if passage not in self._series:
                figures = [stated.figure for stated in index.figures(passage)]
                self._series[passage] = read_series(alignment.owner(passage), passage, figures)
        return [grid for passage in passages for grid in self._series[passage]]
