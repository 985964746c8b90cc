"""What the words of a sentence say beside its figures: clauses, direction, negation, reservations, periods, names."""

import re
from functools import cache

from qualitygate.text.vocabulary import FALLS, LAYOUT_WORDS, MONTHS, NEGATIONS, PERIODS, RESERVATIONS, RISES, WEEKDAYS
from qualitygate.text.words import WORD, any_of, stems, words
from qualitygate.verdict import Span

_CLAUSE_BREAK = re.compile(r"[;,] (?:(?:and|but|so|while|whereas) )?| [—–] |—| (?:and|but|while|whereas) ")
_LEVEL_FOLLOWS = re.compile(r"\b(?:to|from|at|near|above|below|under|over)\W+(?:about\W+|around\W+)?$", re.I)
_WORDS_BEFORE_A_MOVE = 4
""""Fell by just under 3%": a direction further away than this belongs to something else."""
_NO_NAMES = LAYOUT_WORDS.union(MONTHS, WEEKDAYS)
_KEY_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|[_.]")


@cache
def phrase_pattern(phrases: frozenset[str]) -> re.Pattern[str]:
    """Any of the phrases, as whole words. A sign may touch its neighbours."""
    return re.compile(rf"(?:(?<!\w)|(?!\w))(?:{any_of(phrases)})(?:(?!\w)|(?<!\w))", re.I)


def has_phrase(phrases: frozenset[str], text: str) -> bool:
    return bool(phrase_pattern(phrases).search(text))


def clauses(text: str) -> list[Span]:
    breaks = list(_CLAUSE_BREAK.finditer(text))
    starts, ends = [0, *(gap.end() for gap in breaks)], [*(gap.start() for gap in breaks), len(text)]
    return list(zip(starts, ends, strict=True))


def direction(text: str) -> int:
    """1 where the text speaks only of a rise, -1 only of a fall, else 0."""
    found = set(words(text))
    return bool(found & RISES) - bool(found & FALLS)


def direction_of_move(text: str, start: int, end: int) -> int:
    """The way that the figure at this place moved: -1 in "fell 3%" and "a 3% drop", 0 in "fell to $3"."""
    first, last = next((clause for clause in clauses(text) if start < clause[1]), (0, len(text)))
    if _LEVEL_FOLLOWS.search(before := text[first:start]):
        return 0
    nearest_first = [*words(text[end:last])[:1], *reversed(words(before)[-_WORDS_BEFORE_A_MOVE:])]
    return next(filter(None, map(direction, nearest_first)), 0)


def is_negated(text: str) -> bool:
    return not NEGATIONS.isdisjoint(words(text))


def reservations(text: str) -> list[str]:
    """Its words such as "if", "up to" and "claimed". The month of May is none."""
    return [word.lower() for word in phrase_pattern(RESERVATIONS).findall(text) if word != "May"]


def names_a_period(text: str) -> bool:
    """Whether it speaks of a week, a year or the like, and so perhaps not of the newest day."""
    return has_phrase(PERIODS, text)


def name_stems(text: str, *, is_sentence: bool = False) -> frozenset[str]:
    """Its capitalised words. Any sentence starts with one, so there the first does not count."""
    found = WORD.findall(text)[is_sentence:]
    return frozenset(stems(" ".join(word for word in found if word[0].isupper() and word.lower() not in _NO_NAMES)))


def key_words(key: str) -> str:
    """A JSON key or a column heading as lower-case words: `dayChange_pct` as `day change pct`."""
    return " ".join(_KEY_JOINT.sub(" ", key).lower().split())
