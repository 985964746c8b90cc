"""Chooses what a judge is shown of an agent's past, so that a week of runs does not crowd out today's sources."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from heapq import nlargest

from qualitygate.checks.case import Case
from qualitygate.checks.provenance.past import PastRun
from qualitygate.checks.provenance.reports import Wording, in_context
from qualitygate.sources.model import Document, Passage
from qualitygate.text.claims import Claim
from qualitygate.text.dates import DateMention, find_dates

_MOST_CHARACTERS = 5_000  # about a quarter of what a morning's request holds
_LINES_A_CLAIM = 3  # from one run: its report's sentence, and the passage or rows behind it
_COMMONEST = 500  # a word in more lines than this tells none apart


@dataclass(eq=False)
class _Line:
    number: int
    document: Document
    passage: Passage


def recollect(case: Case) -> list[Document]:
    """The earlier documents with only the passages and rows that are nearest to the report's claims.

    First come those from a day that a claim names, then those with one of its figures, then the last run's.
    """
    ranked = []
    for age, run in enumerate(case.past):
        index = _index(run)
        for claim in case.report.claims:
            said = Wording.of(in_context(claim))
            is_named = any(run.day in mention.days(case.today) for mention in _dates_around(claim))
            for rank, (line, has_figure) in enumerate(_nearest(said, index)):
                ranked.append(((not (is_named and has_figure), not is_named, not has_figure, rank, age), line))
    chosen, room = set(), _MOST_CHARACTERS
    for _, line in sorted(ranked, key=lambda entry: entry[0]):
        if line not in chosen and len(line.passage.text) <= room:
            chosen.add(line)
            room -= len(line.passage.text)
    shown: dict[Document, list[Passage]] = defaultdict(list)
    for line in sorted(chosen, key=lambda line: line.number):
        shown[line.document].append(line.passage)
    # One with no passage is not shown, and still says where a link came from.
    documents = (document for run in case.past for document in run.documents)
    return [
        replace(each, passages=shown[each], tables=[], events=[], sender=each.sender * bool(shown[each]))
        for each in documents
    ]


def _dates_around(claim: Claim) -> list[DateMention]:
    """A heading or a column may name the day, as in `Since Monday`."""
    above = [each for heading in claim.block.headings[-1:] for each in heading.claims]
    return [*find_dates(claim.label), *(mention for each in (claim, *above) for mention in each.dates)]


def _index(run: PastRun) -> dict[object, list[_Line]]:
    index: dict[object, list[_Line]] = defaultdict(list)
    lines = ((document, passage) for document in run.documents for passage in _passages(document))
    for number, (document, passage) in enumerate(lines):
        line, wording = _Line(number, document, passage), Wording.of(passage.text)
        for key in (*wording.words, *wording.values):
            index[key].append(line)
    return index


def _passages(document: Document) -> Iterator[Passage]:
    yield from document.passages
    for table in document.tables:
        yield from (Passage(table.sentence(row), table.source, place) for row, place in enumerate(table.places))


def _nearest(said: Wording, index: dict[object, list[_Line]]) -> list[tuple[_Line, bool]]:
    """Each with whether it has a figure of the claim's. Rarer words count for more."""
    scores: dict[_Line, float] = defaultdict(float)
    for key in (*sorted(said.words), *sorted(said.values)):
        for line in lines if len(lines := index.get(key, [])) <= _COMMONEST else ():
            scores[line] += 1 / len(lines)
    with_figure = {line for value in said.values for line in index.get(value, [])[:_COMMONEST]}
    return [(line, line in with_figure) for line in nlargest(_LINES_A_CLAIM, scores, key=scores.__getitem__)]
