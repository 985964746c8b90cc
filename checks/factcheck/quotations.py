"""Claims that repeat a whole sentence of a source: word for word, or with other figures or another date in it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from qualitygate.checks.case import Case
from qualitygate.checks.claims.assessment import UNREAD, Assessment, Assessments, ClaimFinding, as_doubt, combine
from qualitygate.checks.claims.evaluator import Expected, agrees, falls_on, wrong_figure
from qualitygate.checks.claims.layout import speaks_of_another_time, start_after_label
from qualitygate.checks.factcheck.context import has_same_subject, is_qualified, later_replies
from qualitygate.sources.model import Document, Passage
from qualitygate.text.claims import Claim
from qualitygate.text.dates import DateMention, find_dates
from qualitygate.text.figures import Figure, find_figures
from qualitygate.text.sentences import split_sentences
from qualitygate.text.vocabulary import MONTHS, RELATIVE_DAYS, WEEKDAYS
from qualitygate.text.words import bare_words, fold, stems
from qualitygate.verdict import UnsupportedClaim

_DATE_WORDS = frozenset(fold(" ".join([*MONTHS, *WEEKDAYS, *RELATIVE_DAYS, "st nd rd th"])).split())
_LETTERS = re.compile(r"[^\W\d_]+")
_TOKEN = re.compile(r"[^\W_]+|[\0?<>≤≥≠~▲▼↑↓⬆⬇📈📉✅❌☑✔]")
_QUOTE_MARK = re.compile('["“”«»]')
_OPENING_WORDS = 3
"""So many rule out nearly all of a large source's sentences, which saves reading them to their ends."""
_LEAST_STEMS = 2
"""A shorter sentence, such as "Yes.", says nothing by itself."""
_MOST_TWINS = 20
"""Of the sentences in the same words, as a template leaves them, this many are compared figure by figure."""


@dataclass(frozen=True)
class Sentence:
    """A sentence as its words, and the figures and dates between them."""

    text: str
    written: date
    decimal_comma: bool = False

    @cached_property
    def parts(self) -> list[Figure | DateMention]:
        dates = find_dates(self.text)
        return sorted([*dates, *find_figures(self.text, self.decimal_comma, dates)], key=lambda part: part.start)

    @cached_property
    def frame(self) -> list[str]:
        text = self.text
        for part in reversed(self.parts):
            text = f"{text[: part.start]} \0 {text[part.end :]}"
        return _TOKEN.findall(fold(text))


@dataclass(frozen=True)
class Original:
    """A source's sentence, title or sender line."""

    text: str
    document: Document
    position: int
    """Its passage's index in the document; -1 for a title."""

    @property
    def passage(self) -> Passage:
        document = self.document
        is_title = self.position < 0
        return Passage(self.text, document.source, document.place) if is_title else document.passages[self.position]


def read_quotations(case: Case) -> Assessments:
    texts = {claim: _text_of(claim) for claim in case.report.claims}
    wanted = {_key(text) for found in texts.values() for text in found} - {""}
    openings = {tuple(key.split()[:length]) for key in wanted for length in range(_OPENING_WORDS + 1)}
    originals: dict[str, list[Original]] = defaultdict(list)
    by_digits: dict[tuple[str, str], list[Original]] = defaultdict(list)
    for original in _originals(case):
        if _opening(original.text) in openings and (key := _key(original.text)) in wanted:
            originals[key].append(original)
            by_digits[key, bare_words(original.text)].append(original)
    found: dict[Claim, Assessment] = {}
    for claim, spellings in texts.items():
        for text in spellings:
            if (key := _key(text)) in originals and not found.get(claim, UNREAD).support:
                source = _source_above(case, claim, found)
                same = sorted(by_digits[key, bare_words(text)], key=lambda each: each.document not in source)
                exact = _compare(case, claim, text, same[:_MOST_TWINS], source) if same else UNREAD
                twins = list(dict.fromkeys([*same[:_MOST_TWINS], *originals[key][:_MOST_TWINS]]))
                found[claim] = exact if exact.support else _compare(case, claim, text, twins, source)
    return found


def _text_of(claim: Claim) -> list[str]:
    """The ways in which a source could have the claim. A short cell or field means something only with its key."""
    if not claim.label:
        return list(dict.fromkeys([claim.text, claim.text[start_after_label(claim) :]]))
    return [f"{claim.label}: {claim.text}", *([claim.text] if len(_LETTERS.findall(claim.text)) > _LEAST_STEMS else [])]


def _key(text: str) -> str:
    return " ".join([word for word in _LETTERS.findall(fold(text)) if word not in _DATE_WORDS])


def _opening(text: str) -> tuple[str, ...]:
    return tuple(_key(" ".join(text.split(maxsplit=_OPENING_WORDS)[:_OPENING_WORDS])).split()[:_OPENING_WORDS])


def _originals(case: Case) -> Iterator[Original]:
    for document in case.documents:
        titles = {document.label, document.title, document.author or document.sender} - {""}
        for title in sorted(titles) if document.kind != "data" else ():
            pieces = {title, *(title[start:end] for start, end in split_sentences(title))}
            yield from (Original(piece, document, -1) for piece in sorted(pieces))
        for position, passage in enumerate(document.passages):
            if not passage.quoted and passage.text != document.title:
                yield Original(passage.text, document, position)


def _source_above(case: Case, claim: Claim, found: Assessments) -> list[Document]:
    """The documents whose title or words the report has put above the claim."""
    above = case.report.surroundings(claim.block)[:1]
    return [each for block in above for other in block.claims[:3] for each in found.get(other, UNREAD).documents]


def _compare(case: Case, claim: Claim, text: str, originals: list[Original], source: list[Document]) -> Assessment:
    said = Sentence(text, case.today, claim.decimal_comma)
    twins = []
    for original in originals:
        given = Sentence(original.text, case.day_of(original.document), claim.decimal_comma)
        if given.frame == said.frame:
            twins.append(
                (original, [pair for pair in zip(said.parts, given.parts, strict=True) if _differ(*pair, said, given)])
            )
    fitting = [twin for twin in twins if twin[0].document in source] or [
        twin for twin in twins if _stands_alone(case, claim, twin[0])
    ]
    if same := [original for original, differences in fitting if not differences]:
        if same[0].position >= 0 and len(stems(text)) < _LEAST_STEMS and same[0].document not in source:
            return UNREAD
        return Assessment(support=[same[0].passage.evidence], documents=[original.document for original in same])
    if not fitting or not any(map(str.isalpha, stems(text))):
        why = "A source has this sentence, but what stands around it or came after it may change its meaning."
        return Assessment(why_open=why) if twins and not fitting else UNREAD
    original, differences = min(fitting, key=lambda twin: len(twin[1]))
    shift = len(claim.text) - len(text)
    faults = [_fault(case, claim, _moved(part, shift), given, original) for part, given in differences]
    is_sure = len({twin[0].text for twin in fitting}) == 1 and _has_one_reading(case, claim, original, differences)
    return combine(Assessment(findings=[f]) if is_sure else Assessment(doubts=[as_doubt(f)]) for f in faults)


def _stands_alone(case: Case, claim: Claim, original: Original) -> bool:
    """Whether it can be taken out of its source, and put where the report has it."""
    document, position = original.document, original.position
    if _QUOTE_MARK.search(original.text) and not _QUOTE_MARK.search(claim.text):
        return False
    if position < 0:
        return True
    is_settled = not (is_qualified(document, position) or later_replies(case, document))
    return is_settled and has_same_subject(case, claim, document, position)


def _differ(part: Figure | DateMention, given: Figure | DateMention, said: Sentence, source: Sentence) -> bool:
    if isinstance(part, Figure) and isinstance(given, Figure):
        if "id" in (part.form, given.form):
            return part.text.casefold() != given.text.casefold()
        is_alike = (part.unit, part.currency, part.value < 0) == (given.unit, given.currency, given.value < 0)
        return not (is_alike and (part.text == given.text or agrees(part, given.value)))
    if isinstance(part, Figure) or isinstance(given, Figure):
        return True
    if "time" in (part.kind, given.kind):
        return part.clocks != given.clocks
    if given.kind != "relative" and part.kind != "relative" and fold(part.text) == fold(given.text):
        return False
    days = given.days(source.written)[:1] if given.kind == "weekday" else given.days(source.written)
    return len(days) != 1 or not falls_on(part, days[0], said.written)


def _has_one_reading(
    case: Case, claim: Claim, original: Original, differences: list[tuple[Figure | DateMention, Figure | DateMention]]
) -> bool:
    """Another unit, currency or clock may be a conversion; another id or date with other figures, another thing."""
    if original.position >= 0 and _is_under_another_time(case, claim, original):
        return False
    for part, given in differences:
        if isinstance(part, Figure) and isinstance(given, Figure):
            is_label = {part.form, given.form} & {"id", "year", "ordinal"}
            if (part.unit, part.currency) != (given.unit, given.currency) or (is_label and len(differences) > 1):
                return False
            # A later message or another article may have corrected it.
            elsewhere = case.alignment.passages_with(next(iter(stems(part.text)), ""))
            if any(passage is not original.passage for passage in elsewhere):
                return False
        elif (
            not (isinstance(part, DateMention) and isinstance(given, DateMention) and len(differences) == 1)
            or not part.kind == given.kind == "date"
            or (len(case.documents) > 1 and original.document.kind == "message")
        ):
            return False
    return True


def _is_under_another_time(case: Case, claim: Claim, original: Original) -> bool:
    above = case.report.surroundings(claim.block)
    return bool(above) and speaks_of_another_time(case, above[0], case.day_of(original.document))


def _moved(part: Figure | DateMention, shift: int) -> Figure | DateMention:
    """From its place in the compared text to that in the claim. One in the claim's key is placed at its start."""
    return replace(part, start=max(part.start + shift, 0), end=max(part.end + shift, 1))


def _fault(
    case: Case, claim: Claim, part: Figure | DateMention, given: Figure | DateMention, original: Original
) -> ClaimFinding:
    evidence = [original.passage.evidence]
    if isinstance(part, Figure) and isinstance(given, Figure):
        return wrong_figure(case, claim, part, Expected(given.value, evidence, text=given.text), "figure.other_value")
    written = f" (written on {case.day_of(original.document):%d %B})" * (part.text == given.text)
    return UnsupportedClaim(
        claim=claim.said,
        source_says=f"{given.text}{written}, not {part.text}: “{evidence[0].quote}”",
        severity="MAJOR",
        span=claim.locate(part.start, part.end),
        code="date.other_value",
        evidence=evidence,
    )
