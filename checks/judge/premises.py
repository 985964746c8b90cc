"""The little evidence that the local model reads for a claim, written as prose."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from qualitygate.checks.case import Case
from qualitygate.checks.claims.evaluator import falls_on
from qualitygate.portfolio.amounts import Amount
from qualitygate.portfolio.measures import holding_measures, portfolio_measures, sum_measures
from qualitygate.portfolio.model import Holding
from qualitygate.sources.model import Document, Passage
from qualitygate.text.claims import Claim
from qualitygate.text.dates import find_dates
from qualitygate.text.figures import show
from qualitygate.text.wording import key_words
from qualitygate.text.words import stems
from qualitygate.verdict import Evidence

_FIELD = re.compile(r"(?:^|(?<=; ))(\w[\w .-]{0,80}): ")
_LONGEST_PASSAGE = 600
_BRIEF, _FULL = 480, 1000
"""In characters. The model is surest on little text, and needs more for a claim that gathers several sentences."""
_MOST_PASSAGES = 8
_MOST_HOLDINGS, _MOST_GROUPS = 5, 60
_PHRASES = {
    "change_pct": "rose {}%|fell {}%",
    "price": "closed at {}",
    "day_gain": "added {} on the day|lost {} on the day",
    "quantity": "is {} shares",
    "value": "is worth {}",
    "total": "is worth {}",
    "cash": "holds {} in cash",
    "cash_pct": "is {}% cash",
    "invested": "holds {} in stocks",
    "positions": "has {} holdings",
    "risers": "had {} risers",
    "fallers": "had {} fallers",
    "weight_pct": "is {}% of the portfolio",
    "gain": "is up {} since purchase|is down {} since purchase",
    "gain_pct": "a gain of {}%|a loss of {}%",
}
"""How each measure is told: for a positive value and, after the bar, for a negative one."""


@dataclass
class Premise:
    case: Case
    passages: list[tuple[Passage, Document | None]]
    """Best first. One without a document was worked out from the portfolio."""

    @cached_property
    def text(self) -> str:
        """In the sources' own order, each message under a word on whose it is."""
        by_document: dict[Document | None, list[Passage]] = defaultdict(list)
        for passage, document in self.passages:
            by_document[document].append(passage)
        return " ".join(
            with_weekdays(_introduced(document, passages), self.case.day_of(document) if document else self.case.today)
            for document, passages in by_document.items()
        )

    @property
    def documents(self) -> list[Document]:
        return list(dict.fromkeys(document for _, document in self.passages if document))

    @property
    def evidence(self) -> list[Evidence]:
        return [passage.evidence for passage, _ in self.passages]


def premises_for(case: Case, claim: Claim) -> list[Premise]:
    """The passages that have the claim's words and then, if there is more, those with their neighbours."""
    alignment = case.alignment
    # A cell that is only a figure is about what the wordiest cell of its row is about.
    is_bare = not any(map(str.isalpha, claim.stems))
    topic = max(claim.block.claims, key=lambda each: sum(map(str.isalpha, each.stems))) if is_bare else claim
    best = [(passage, alignment.owner(passage)) for passage in alignment.passages_for(topic, _MOST_PASSAGES)]
    best = [(passage, owner) for passage, owner in best if _is_of_the_claims_day(case, claim, passage, owner)]
    if facts := _portfolio_facts(case, claim):
        best = [pair for pair in best if not (alignment.row_of(pair[0]) and pair[1].source in case.portfolio.sources)]
    covering: list[tuple[Passage, Document | None]] = [(fact, None) for fact in facts]
    missing = set(topic.stems)
    for passage, owner in best:
        new = alignment.stems_of(passage) & missing
        if len(new) > (bool(covering) and owner is not best[0][1]) or not covering:
            covering.append((passage, owner))
            missing -= new
    beside = [(near, owner) for passage, owner in covering[:2] if owner for near in alignment.neighbours(passage)]
    same = [(passage, owner) for passage, owner in best if owner is best[0][1]]
    others = [*covering, *same[:3], *beside, *same] if not facts else covering
    brief, full = _within(covering, _BRIEF), _within(others, _FULL)
    choices = [brief] if brief == full else [brief, full]
    return [Premise(case, [(_shortened(passage, claim), owner) for passage, owner in each]) for each in choices if each]


def _is_of_the_claims_day(case: Case, claim: Claim, passage: Passage, document: Document) -> bool:
    """A dated row or an event backs only a claim about its day. With none named, that is today or the newest."""
    if not case.alignment.is_record(passage) or (document.is_timeless and not document.events):
        return True
    days = [day for each in find_dates(passage.text) if each.kind == "date" for day in each.days(case.today)]
    for claims in ([claim], claim.block.claims, *(block.claims for block in case.report.surroundings(claim.block)[:1])):
        if named := [mention for each in claims[:_MOST_PASSAGES] for mention in each.dates if mention.kind != "time"]:
            is_undated = not days or (not document.events and case.day_of(document) in days and claims != [claim])
            return is_undated or any(falls_on(mention, day, case.today) for mention in named for day in days)
    return not days or not {case.today, case.day_of(document)}.isdisjoint(days)


def with_weekdays(text: str, written: date) -> str:
    """ "Tomorrow" as the weekday that it meant, since the model knows neither today's date nor the source's."""
    for mention in reversed(find_dates(text)):
        if mention.kind == "relative":
            time_of_day = " " + mention.text.rpartition(" ")[2] if " " in mention.text else ""
            text = f"{text[: mention.start]}{mention.days(written)[0]:%A}{time_of_day}{text[mention.end :]}"
    return text


def _shortened(passage: Passage, claim: Claim) -> Passage:
    """Of a text without a full stop, the stretch with the most of the claim's words."""
    if len(passage.text) <= _LONGEST_PASSAGE:
        return passage
    stretches = [passage.text[at : at + _LONGEST_PASSAGE] for at in range(0, len(passage.text), _LONGEST_PASSAGE // 2)]
    return replace(passage, text=max(stretches, key=lambda text: len(claim.stems.intersection(stems(text)))))


def _within(passages: list[tuple[Passage, Document | None]], size: int) -> list[tuple[Passage, Document | None]]:
    kept: list[tuple[Passage, Document | None]] = []
    for passage, document in dict.fromkeys(passages):
        if not kept or len(passage.text) <= size:
            kept.append((passage, document))
            size -= len(passage.text)
    return kept


def _portfolio_facts(case: Case, claim: Claim) -> list[Passage]:
    """What was worked out for the holdings or groups that the claim names, or else for the portfolio, as sentences."""
    portfolio = case.portfolio
    at = case.report.position_in_block[claim]
    is_record = claim.block.kind in ("row", "object")
    before = claim.block.text if is_record else " ".join(each.text for each in claim.block.claims[max(0, at - 1) : at])
    text = f"{claim.text} {before * is_record}"
    groups = [(name, each) for name, each in case.derive(_groups).items() if name in text]
    named = portfolio.mentions(claim) or (portfolio.mentions(before)[-1:] if not groups else [])
    subjects = [(f"{each.label} ({each.symbol})", holding_measures(each)) for each in named]
    subjects += [(name, sum_measures(holdings, portfolio)) for name, holdings in groups]
    if portfolio.total and claim.figures and not portfolio.mentions(claim) and not groups:
        subjects.append(("The portfolio (your account)", portfolio_measures(portfolio)))
    return [Passage(_told(*subject), "the portfolio", "worked out") for subject in subjects[:_MOST_HOLDINGS]]


def _groups(case: Case) -> dict[str, list[Holding]]:
    found: dict[str, list[Holding]] = defaultdict(list)
    for holding in case.portfolio.holdings:
        for name in holding.groups.values() if not holding.lots else ():
            found[name].append(holding)
    return found if len(found) <= _MOST_GROUPS else {}


def _told(subject: str, measures: dict[str, Amount]) -> str:
    phrases = (
        _PHRASES[name].split("|")[-(amount.value < 0)].format(show(abs(amount.value)))
        for name in _PHRASES
        if (amount := measures.get(name))
    )
    return f"{subject} {', '.join(phrases) or 'is listed'}."


def _introduced(document: Document | None, passages: list[Passage]) -> str:
    if not document:
        return _joined(passages)
    order = {passage: at for at, passage in enumerate(document.passages[:200])}
    passages = sorted(passages, key=lambda passage: order.get(passage, len(order)))
    if document.kind != "message":
        return _joined(passages, are_records=document.kind == "data")
    body = [each for each in passages if not each.text.startswith("From: ") and each.text != document.title]
    own, quoted = (_joined([each for each in body if each.quoted == kind]) for kind in (False, True))
    text = f'{(document.author or document.sender)[:80] or "Someone"} wrote to you about "{document.title[:120]}"'
    text += f': "{own}"' if own else "."
    return f'An earlier message said: "{quoted}" Later, {text}' if quoted else text


def _joined(passages: list[Passage], *, are_records: bool = False) -> str:
    texts = [passage.text.strip() for passage in passages]
    texts = [_FIELD.sub(lambda field: f"{key_words(field[1])}: ", text) if are_records else text for text in texts]
    return " ".join(text if text.endswith((*'.!?:;,"”',)) else f"{text}." for text in texts)
