"""The few phrases and column headings about holdings that code reads. Any other wording is left to the judge."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from qualitygate.portfolio.model import Holding
from qualitygate.text.claims import Claim
from qualitygate.text.figures import Figure
from qualitygate.text.vocabulary import FALLS, RISES, word_set
from qualitygate.text.wording import clauses
from qualitygate.text.words import any_of


def _by_heading(**headings: str) -> dict[str, str]:
    return {heading: measure for measure, names in headings.items() for heading in word_set(names)}


COLUMNS = {
    False: _by_heading(
        price="price close last last_price last_close closing_price",
        previous_close="previous_close prev_close prior_close",
        quantity="shares quantity qty units",
        value="value market_value position_value",
        change="change chg",
        day_gain="day day_gain day_p_l day's_gain daily_p_l",
        gain="gain gain_loss p_l total_gain unrealized unrealised unrealized_gain unrealised_gain",
        cost="cost cost_basis",
    ),
    True: _by_heading(
        change_pct="change chg day day_change day's_change daily_change move 1d",
        weight_pct="weight of_portfolio portfolio_weight",
        gain_pct="gain return total_return since_purchase vs_cost",
    ),
}
"""The measure under each heading, for a cell that is not a percentage and for one that is."""

PLAIN_MEASURES = ("price", "previous_close", "quantity", "value", "change_pct")
"""The headings of the others have a second meaning: a change per share or in all, a weight with or without cash."""

# The patterns read a sentence in which each holding, percentage, other number and date is one capital letter.
_MOVED = f"(?:{any_of(word for word in RISES | FALLS if not word.endswith(('s', 'ing')))})(?: by)?"
_NEAR = "(?:(?:about|around|roughly) )?"
_SUBJECTS = {
    "holding": re.compile(r"(?:the |your )?(?:shares of )?H(?: H)?(?: shares| stock| position| holding)? "),
    "whole": re.compile(r"(?:(?:the |your )(?:portfolio|account)|(?:the |your )?(?:total )?portfolio value) "),
    "cash": re.compile(r"(?:your )?cash(?: balance)? "),
}
_OF_THE_DAY = r"(?:on the day|(?:on )?D) "
_PHRASES = {
    "holding": {
        rf"(?:(?:closed |ended |finished )?at |to |to close at ){_NEAR}N ": "price",
        r"(?<=P )from N |(?<=N )from N ": "previous_close",
        rf"(?:closed |ended |finished |is |was )?{_MOVED} {_NEAR}P ": "change_pct",
        rf"{_MOVED} N (?=to N )": "change",
        rf"(?:is |are )?(?:now )?(?:worth|valued at) {_NEAR}N ": "value",
        rf"is {_NEAR}P of (?:the|your) portfolio ": "weight_pct",
        r"(?<=N )S ": "change_pct",
    },
    "whole": {
        rf"(?:is (?:now )?(?:worth |valued at )?|(?:closed|ended|finished|stands) at |to )?{_NEAR}N ": "total",
        rf"(?:is |was )?{_MOVED} {_NEAR}N ": "day_gain",
        rf"(?:is |was )?{_MOVED} {_NEAR}P ": "change_pct",
    },
    "cash": {r"(?:is |stands at )?N ": "cash"},
}
_WORD = re.compile(r"[^\W_]+(?:['’]\w+)?|[?%▲▼↑↓⬆⬇📈📉]")


@dataclass(frozen=True)
class Statement:
    holding: Holding | None
    """None for the portfolio as a whole."""
    figures: list[tuple[Figure, str]]
    """Each with its measure."""
    is_whole_clause: bool
    is_of_the_day: bool
    """False for "is up 12%", which may as well be since the purchase."""


@dataclass(frozen=True)
class _Token:
    start: int
    end: int
    spelling: str
    meaning: Holding | Figure | None = None


def read_statements(
    claim: Claim, names: Sequence[tuple[int, int, Holding]], start: int
) -> tuple[list[Statement], bool]:
    """The statements that open the sentence's clauses, and whether they are all that it says."""
    tokens = [token for token in _tokens(claim, names) if token.start >= start]
    text = "".join(f"{token.spelling} " for token in tokens)
    openings = {
        next((at for at, t in enumerate(tokens) if t.start >= first), len(tokens)) for first, _ in clauses(claim.text)
    }
    offsets = [0]
    for token in tokens:
        offsets.append(offsets[-1] + len(token.spelling) + 1)
    statements, read = [], 0
    for opening in sorted(openings | {0}):
        kind, subject = next(
            ((k, m) for k, p in _SUBJECTS.items() if (m := p.match(text, offsets[opening]))), ("", None)
        )
        if not subject:
            continue
        measures, end = _read_phrases(text, subject.end(), kind)
        said = tokens[opening : offsets.index(end)]
        holdings = {token.meaning for token in said if isinstance(token.meaning, Holding)}
        figures = [token.meaning for token in said if isinstance(token.meaning, Figure)]
        if measures and len(holdings) <= 1:
            following = offsets.index(end)
            is_whole_clause = following == len(tokens) or not {following, following + 1}.isdisjoint(
                openings - {len(tokens)}
            )
            words = text[offsets[opening] : end]
            is_of_the_day = not re.search(rf"\b(?:is|was) {_MOVED} ", words) or bool(re.search(_OF_THE_DAY, words))
            pairs = list(zip(figures, measures, strict=True))
            statements.append(Statement(next(iter(holdings), None), pairs, is_whole_clause, is_of_the_day))
            read += sum(token.spelling != "and" for token in said)
    return statements, read == sum(token.spelling != "and" for token in tokens)


def _read_phrases(text: str, position: int, kind: str) -> tuple[list[str], int]:
    measures: list[str] = []
    while True:
        if day := re.compile(_OF_THE_DAY).match(text, position):
            position = day.end()
        joined = position + len("and ") * text.startswith("and ", position)
        matches = ((re.compile(phrase).match(text, joined), measure) for phrase, measure in _PHRASES[kind].items())
        match, measure = next((pair for pair in matches if pair[0]), (None, ""))
        if not match:
            return measures, position
        measures.append(measure)
        position = match.end()


def _tokens(claim: Claim, names: Sequence[tuple[int, int, Holding]]) -> list[_Token]:
    found = [_Token(start, end, "H", holding) for start, end, holding in names]
    found += [_Token(mention.start, mention.end, "T" if mention.kind == "time" else "D") for mention in claim.dates]
    for figure in claim.figures:
        is_read = figure.form == "digits" and figure.unit in ("percent", "money", "plain")
        letter = "N" if figure.unit != "percent" else "S" if figure.signed else "P"
        found.append(_Token(figure.start, figure.end, letter if is_read else "X", figure))
    found += [_Token(*word.span(), word[0].lower()) for word in _WORD.finditer(claim.text)]
    tokens: list[_Token] = []
    for token in sorted(found, key=lambda token: token.start):
        if not tokens or token.start >= tokens[-1].end:
            tokens.append(token)
    return tokens
