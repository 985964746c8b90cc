"""Reasons not to raise an alarm over a figure that was neither found nor derived."""

import math
import re
from decimal import Decimal
from itertools import permutations

from qualitygate.checks.prose import vocabulary as known
from qualitygate.checks.prose.binding import LIKELY, UNSTATED_SCALES, Binding, is_small, significant_digits
from qualitygate.checks.prose.surroundings import is_old_value, neighbours, noun_after
from qualitygate.text.figures import Figure
from qualitygate.text.vocabulary import FALLS, RISES
from qualitygate.text.words import any_of, is_english, is_negated, stems, words

_UNIT_STEPS = (1, 1000, Decimal("0.001"))
_RESTATED = re.compile(r" ?[\w°/]*,? (?:\(|or |about |roughly |around ){1,3}")
_QUOTED_SUBJECT = re.compile(
    rf"\W*(?:The )?([A-Z][\w&]{{2,}}(?: \d+)?) (?:{any_of(RISES | FALLS)}|closed|hit|traded)\b"
)
_EXAMPLE = re.compile(r"(?:(?:^|[,:;] |\bso )\W*(?:for|with|at|take)|\bon) (?:an?|every|each) (?:[\w-]+ ){0,3}$", re.I)


def is_example(binding: Binding) -> bool:
    """An amount that the report supposes: "on a $200 order"."""
    before = binding.claim.text[max(0, binding.figure.start - 60) : binding.figure.start]
    return bool(_EXAMPLE.search(before)) or (before.lower().endswith(" a ") and "would" in words(binding.claim.text))


def is_conversion(binding: Binding) -> bool:
    """It restates the figure before it in another unit or currency: "30°C (86°F)"."""
    figure, text = binding.figure, binding.claim.text
    for other in binding.claim.figures:
        is_beside = other.end <= figure.start and _RESTATED.fullmatch(text, other.end, figure.start)
        if is_beside and other.unit == figure.unit and figure.unit in ("plain", "money"):
            return other.currency != figure.currency or "" != binding.noun != noun_after(text, other) or "°" in text
    return False


def is_true_bound(binding: Binding) -> bool:
    """A figure such as "under 10%" is true of 4%."""
    figure, rival = binding.figure, binding.rival if binding.figure.hedge in ("over", "under") else None
    if not rival or rival.figure.hedge or binding.rival_fit < 0.3:
        return False
    return (abs(rival.figure.value) > abs(figure.value)) == (figure.hedge == "over")


def is_unread(binding: Binding) -> bool:
    """Its digits stand in the claim's source in a form that is not read as a figure: T-40, v4.0.0, 2h50."""
    digits = re.search(r"\d[\d.,]*\d", binding.figure.text)
    for passage in binding.alignment.passages_for(binding.claim, 3) if digits else ():
        read = [stated.figure for stated in binding.index.figures(passage) if stated.figure.form != "id"]
        read += binding.index.dates(passage)  # type: ignore[arg-type]
        for found in re.finditer(rf"(?<![\d.,]){re.escape(digits[0] if digits else '')}(?!\d)", passage.text):
            if not any(part.start <= found.start() < part.end for part in read):
                return True
    return False


def is_translated(binding: Binding) -> bool:
    """Its leading digits stand in a source in another language, whose words for scales and units may be unknown."""
    digits = significant_digits(binding.figure)
    return any(
        significant_digits(stated.figure) == digits
        and not is_english(binding.alignment.owner(stated.passage).text[:2000])
        for stated in binding.nearby
    )


def is_one_step_away(binding: Binding, is_worked_out: bool) -> bool:
    """One operation on two figures in play gives it exactly, whatever the wording and the units."""
    figure, alignment = binding.figure, binding.alignment
    documents = [*binding.topics[:1], *([alignment.owner(binding.rival.passage)] if binding.rival else [])]
    stated = [each.figure for each in binding.nearby if alignment.owner(each.passage) in documents]
    if not is_worked_out and binding.lost_rival and binding.rival_fit >= LIKELY:
        stated = [each.figure for each in binding.index.figures(binding.lost_rival.passage)]
    in_play = [
        each
        for each in (*binding.claim.figures, *stated)
        if each is not figure and each.form in ("digits", "words", "fraction")
    ]
    values = list(dict.fromkeys(abs(each.value) for each in in_play if each.value and not is_small(each)))[:12]
    counts = list(dict.fromkeys(each.value for each in in_play if each.value and is_small(each)))[:4]
    size = abs(figure.value)
    if figure.unit not in ("money", "plain", "points"):
        return False
    for passage in alignment.passages_for(binding.claim, 6):
        together = [abs(each.figure.value) for each in binding.index.figures(passage)[:8]]
        if any(size == a - b for a, b in permutations(together, 2)):
            return True
    if is_small(figure):
        return False
    earlier = {abs(each.figure.value) for each in binding.nearby if is_old_value(each.passage.text, each.figure)}
    for a, b in permutations(values, 2):
        total = a + b if (a in earlier) == (b in earlier) else None
        # A price per unit is often given per kilo- or mega- of the unit.
        if size in (a - b, total, a * b, Decimal(f"{a * b / 100:.9g}")) or any(
            _rounds_to(figure, a / b * scale) for scale in (_UNIT_STEPS if figure.unit == "money" else [1])
        ):
            return True
    return any(size == a * count or _rounds_to(figure, a / count) for a in values for count in counts)


def _rounds_to(figure: Figure, value: Decimal) -> bool:
    return value == abs(figure.value) or (len(significant_digits(figure)) > 2 and figure.is_exactly(value))


def is_anchored(binding: Binding) -> bool:
    """Whether the claim is about one document. A summary mixes several, and its words mislead."""
    document = binding.alignment.document_of(binding.claim.block) or binding.alignment.best_for(binding.claim.stems)
    return len(binding.case.documents) == 1 or (
        binding.rival is not None and binding.alignment.owner(binding.rival.passage) is document
    )


def count_amounts(binding: Binding) -> int:
    """How many different amounts the claim's sources hold."""
    own = [each for each in binding.nearby if binding.alignment.owner(each.passage) in binding.topics]
    # A mail's figures may be in an earlier one of its thread.
    stated = (
        own if binding.topics and binding.topics[0].kind != "message" else binding.index.figures_between(0, math.inf)
    )
    return len({each.figure.value for each in stated if each.figure.form in ("digits", "words")})


def is_new_matter(binding: Binding) -> bool:
    """Whether the words closest to it are in none of the claim's sources, so that it is no sum of their figures."""
    documents = binding.topics or binding.case.documents[:50]
    if not (binding.case.report.is_english and all(is_english(document.text[:2000]) for document in documents)):
        return False
    closest = sorted(binding.surroundings, key=binding.surroundings.__getitem__, reverse=True)
    own = [stem for stem in closest if stem[0].isalpha() and stem not in known.CALCULATING][:4]
    new = [stem for stem in own if not any(stem in binding.alignment.stems_of(document) for document in documents)]
    return len(new) >= 2 and len(new) * 2 >= len(own)


def stands_elsewhere(binding: Binding) -> bool:
    figure, index = binding.figure, binding.index
    if figure.form == "year":
        return figure.text in index.everything or abs(figure.value - binding.case.today.year) <= 1
    literal = rf"(?<![\d.,]){re.escape(figure.text)}(?![\d,])"
    if figure.unit == "plain" and len(figure.text) > 2 and re.search(literal, index.everything):
        return True
    # In a document about something else, the same round number is chance unless its words agree.
    needs_words = bool(binding.topics) and len(significant_digits(figure)) < 3
    for scale in [Decimal(1), *(UNSTATED_SCALES if figure.scale != 1 or figure.unit == "percent" else [])]:
        low, high = (float(bound / scale) for bound in figure.bounds())
        found = filter(binding.states_it, index.figures_between(low, high))
        if any(not needs_words or binding.likeness(each) > 0.15 for each in found) or index.has_cell_between(low, high):
            return True
    return False


def needs_no_source(binding: Binding) -> bool:
    figure, noun = binding.figure, binding.noun
    is_given = binding.claim.stance == "fact" or (binding.is_asserted and figure.unit == "money" and binding.topics)
    is_vague = figure.form in ("fraction", "ordinal") or (figure.form == "words" and figure.unit == "times")
    is_own = noun in known.ABOUT_THE_REPORT or (
        noun in known.DAYS_IN and (figure.value in (24, 48) or figure.hedge == "about")
    )
    is_own |= binding.claim.block.kind == "heading" and not binding.topics  # an issue or week number
    is_own |= figure.hedge in ("over", "under") and is_negated(binding.claim.text)  # a yardstick: "none over $500"
    is_own |= "would" in words(binding.claim.text)
    return not is_given or is_vague or is_own or is_small(figure) or not figure.value or _may_come_from_data(binding)


def _may_come_from_data(binding: Binding) -> bool:
    """Tables give rise to more figures than can be tried, so only news from outside them can be missing."""
    case, topics = binding.case, binding.topics
    is_about_data = bool(case.tables) and (
        not topics or topics[0].kind == "data" or binding.claim.text == binding.figure.text
    )
    is_portfolio = binding.rival_fit < 0.5 and bool(case.portfolio.holdings)
    counts_something_new = binding.figure.unit == "plain" and binding.noun not in {"", *known.CALCULATING}
    is_news = not known.NEWS.isdisjoint(binding.claim.stems) or (counts_something_new and is_new_matter(binding))
    return (is_about_data or is_portfolio) and not is_news and not _quotes_a_stranger(binding)


def is_outside_news(binding: Binding) -> bool:
    """It is about a matter, or a name, that no source has at all."""
    close = (stem for stem, nearness in binding.surroundings.items() if nearness >= 0.55 and stem in known.NEWS)
    is_unheard = any(stem not in binding.index.everything for stem in close) and is_new_matter(binding)
    return (is_unheard and not is_small(binding.figure) and not is_negated(binding.claim.text)) or _quotes_a_stranger(
        binding
    )


def _quotes_a_stranger(binding: Binding) -> bool:
    """A price or a move of something that no source names."""
    text = binding.claim.text
    if not (subject := _QUOTED_SUBJECT.match(text)) or not known.CALCULATING.isdisjoint(stems(subject[1])):
        return False
    prices = (each for each in binding.claim.figures if each.unit == "money")
    has_price = any(neighbours(text, each.start, each.end)[0][:1] in (("at",), ("to",), ("hit",)) for each in prices)
    is_unknown = not any(
        word in binding.index.everything for word in words(subject[1]) if len(word) > 2 and word.isalpha()
    )
    return is_unknown and (has_price or subject[1].isupper()) and subject[1].lower() not in known.COMMON_NAMES
