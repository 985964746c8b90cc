"""Text as comparable words."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from snowballstemmer import stemmer

from qualitygate.text.vocabulary import ENGLISH_MARKERS, FOREIGN_MARKERS, FUNCTION_WORDS

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f"
WORD = re.compile(rf"\d+(?:[.,]\d+)*|[{_UNSPACED}]+|[^\W\d_{_UNSPACED}]+(?:['’]t\b)?|[▲▼↑↓⬆⬇📈📉]")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:\.\d{3})+")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for any of the phrases, longest first."""
    return "|".join(re.escape(phrase) for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase)))


def fold(text: str) -> str:
    """Lower case, without accents or curly apostrophes."""
    if text.isascii():
        return text.lower()
    plain = unicodedata.normalize("NFKD", text.replace("’", "'").casefold())
    return "".join(letter for letter in plain if not "\u0300" <= letter <= "\u036f")


def words(text: str) -> list[str]:
    return WORD.findall(text.lower().replace("’", "'"))


def bare_words(text: str) -> str:
    """The words alone, for comparing wording whatever the punctuation."""
    return " ".join(WORD.findall(fold(text)))


@lru_cache(maxsize=200_000)
def stems_of_word(word: str) -> tuple[str, ...]:
    """Nothing for a function word; overlapping pairs for a script without spaces; else one stem."""
    if word in FUNCTION_WORDS or not word[0].isalnum():
        return ()
    if word[0].isdigit():
        # 2.400 may be another way to write 2,400.
        digits = word.replace(".", "") if _GROUPED.fullmatch(word) else word.replace(",", "")
        return ((digits.rstrip("0").rstrip(".") if "." in digits else digits).lstrip("0") or "0",)
    if _IS_UNSPACED.match(word):
        return tuple(word[at : at + 2] for at in range(max(1, len(word) - 1)))
    # A stemmer must not be shared between threads, and is cheap to make.
    return (stemmer("english").stemWord(fold(word)),)


def stems(text: str) -> list[str]:
    """The content words and numbers, in order."""
    return [stem for word in words(text) for stem in stems_of_word(word)]


def is_english(text: str) -> bool:
    """False only on evidence: a bare list of names and figures counts as English."""
    found = words(text)
    english = sum(word in ENGLISH_MARKERS for word in found)
    foreign = sum(word in FOREIGN_MARKERS or (word[0] > "\u024f" and word[0].isalpha()) for word in found)
    return foreign <= english or foreign < max(1, len(found) / 12)
