"""The little evidence that the local model reads for a claim, written as prose."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from qualitygate.checks.case import Case
from qualitygate.portfolio.amounts import Amount
from qualitygate.portfolio.measures import holding_measures, portfolio_measures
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
_MOST_HOLDINGS = 3


@dataclass
class Excerpt:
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


def excerpts_for(case: Case, claim: Claim) -> list[Excerpt]:
    """The passages that have the claim's words and then, if there is more, those with their neighbours."""
    alignment = case.alignment
    best = [(passage, alignment.owner(passage)) for passage in alignment.passages_for(claim, _MOST_PASSAGES)]
    if facts := _portfolio_facts(case, claim):
        best = [pair for pair in best if not (alignment.row_of(pair[0]) and pair[1].source in case.portfolio.sources)]
    covering: list[tuple[Passage, Document | None]] = [(fact, None) for fact in facts]
    missing = set(claim.stems)
    for passage, owner in best:
        new = alignment.stems_of(passage) & missing
        if len(new) > (bool(covering) and owner is not best[0][1]) or not covering:
            covering.append((passage, owner))
            missing -= new
    beside = [(near, owner) for passage, owner in covering[:2] if owner for near in alignment.neighbours(passage)]
    same = [(passage, owner) for passage, owner in best if owner is best[0][1]]
    brief, full = _within(covering, _BRIEF), _within([*covering, *same[:3], *beside, *same], _FULL)
    choices = [brief] if brief == full else [brief, full]
    return [Excerpt(case, [(_shortened(passage, claim), owner) for passage, owner in each]) for each in choices if each]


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
    """What was worked out for the holdings that the claim or its row names, or else for the portfolio, as sentences."""
    portfolio = case.portfolio
    named = portfolio.mentions(claim) or portfolio.mentions(claim.block.text)[:1]
    facts = [
        Passage(_told(f"{each.label} ({each.symbol})", holding_measures(each)), each.source, "worked out")
        for each in named[:_MOST_HOLDINGS]
    ]
    if not named and portfolio.total and {"portfolio", "account", "cash"} & claim.stems:
        facts.append(Passage(_told("The portfolio", portfolio_measures(portfolio)), "the portfolio", "worked out"))
    return facts


def _told(subject: str, measures: dict[str, Amount]) -> str:
    def phrase(name: str, rising: str, falling: str = "") -> str:
        amount = measures.get(name)
        return (falling if amount.value < 0 and falling else rising).format(show(abs(amount.value))) if amount else ""

    phrases = [
        phrase("change_pct", "rose {}%", "fell {}%"),
        phrase("price", "closed at {}"),
        phrase("day_gain", "added {} on the day", "lost {} on the day"),
        phrase("quantity", "is a position of {} shares"),
        phrase("value", "is worth {}") or phrase("total", "is worth {}"),
        phrase("cash", "holds {} in cash"),
        phrase("weight_pct", "is {}% of the portfolio"),
        phrase("gain", "is up {} since purchase", "is down {} since purchase"),
    ]
    return f"{subject} {', '.join(filter(None, phrases)) or 'is listed'}."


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
