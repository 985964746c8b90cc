"""Finds companies in text by ticker, full name or the short name that people use."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Generic, TypeVar

from qualitygate.text.vocabulary import word_set
from qualitygate.text.words import fold

T = TypeVar("T")

IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
"""Chinese and Japanese are written without spaces, so each of these counts as a word."""
_WORD = re.compile(rf"[^\W_{IDEOGRAPHS}]+|[{IDEOGRAPHS}]|&")
_IDEOGRAPH = re.compile(f"[{IDEOGRAPHS}]")
_LEGAL_FORMS = word_set("""
    inc incorporated corp corporation co company ltd limited plc ag se sa nv ab asa oyj spa llc lp kgaa gmbh
    holdings holding group ord ordinary com common stock shares shs class cl adr reg the
""")
# A name may begin with one of these, but the word alone names no company.
_COMMON_WORDS = word_set("""
    a all american asia asian australian bank big bond british canadian capital cash china chinese core daily day
    developed dividend east eastern emerging energy equity euro europe european fund first general global gold good
    great growth health high income index india indian international japan long market money national new north
    northern one open pacific real short small south southern standard tech technology total treasury two uk united
    us value west western world year and of for
""")
_LONGEST_NAME = 8
_LONGEST_CHANCE_WORD = 6
"""A longer word in lower case is seldom a company's name by chance."""


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    return tuple("and" if word == "&" else fold(word) for word in _WORD.findall(name))


def core_words(name: str) -> tuple[str, ...]:
    """A name without its legal form."""
    words = name_words(name)
    return tuple(word for word in words if word not in _LEGAL_FORMS) or words


class NameIndex(Generic[T]):
    def __init__(self, entries: Iterable[tuple[T, list[str], str]]) -> None:
        """Each entry is an item, its tickers and other exact spellings, and its name."""
        exact: dict[tuple[str, ...], list[T]] = defaultdict(list)
        short: dict[tuple[str, ...], list[T]] = defaultdict(list)
        self._tickers: set[tuple[str, ...]] = set()
        self._lower_case: set[tuple[str, ...]] = set()
        for item, symbols, name in entries:
            words, core = name_words(name), core_words(name)
            spellings = {name_words(symbol) for symbol in symbols}
            self._tickers |= {name_words(s) for s in symbols if s.isupper() and s.isalpha()} - {words, core}
            self._lower_case |= {name_words(symbol) for symbol in symbols if symbol.islower() and len(symbol) > 3}
            for key in spellings | {words, core}:
                exact[key[:_LONGEST_NAME]].append(item)
            if _IDEOGRAPH.search(name):
                continue
            runs = {core[start:end] for start in range(len(core)) for end in range(start + 1, len(core) + 1)}
            prefixes = {form[:end] for form in (words, core) for end in range(1, len(form))}
            for key in prefixes | {run for run in runs if len(run) > 1 and "and" not in (run[0], run[-1])}:
                is_distinct = len(key) > 1 or (len(key[0]) > 2 and key[0] not in _COMMON_WORDS | _LEGAL_FORMS)
                if is_distinct and key[-1] not in ("and", "of") and not "".join(key).isdigit():
                    short[key[:_LONGEST_NAME]].append(item)
        self._items = {key: items[0] for key, items in (short | exact).items() if key and len(set(items)) == 1}
        self._starts = {key[0] for key in self._items}

    def find(self, text: str) -> list[tuple[int, int, T]]:
        """The start, end and item of each mention. The longest name wins."""
        matches = list(_WORD.finditer(text))
        words = ["and" if match[0] == "&" else fold(match[0]) for match in matches]
        found, index = [], 0
        while index < len(words):
            length = min(_LONGEST_NAME, len(words) - index) if words[index] in self._starts else 0
            while length:
                key = tuple(words[index : index + length])
                start, end = matches[index].start(), matches[index + length - 1].end()
                if key in self._items and self._is_written_as_name(key, text, start, end):
                    found.append((start, end, self._items[key]))
                    break
                length -= 1
            index += length or 1
        return found

    def _is_written_as_name(self, key: tuple[str, ...], text: str, start: int, end: int) -> bool:
        written = text[start:end]
        if written.isdigit():
            return not re.search(r"[$€£¥₹.,]$", text[:start][-1:]) and not re.match(r"[.,]\d|%", text[end : end + 2])
        if key in self._tickers:
            return written.isupper() or written == text.strip()
        is_lower_case_name = key in self._lower_case or len(written) > _LONGEST_CHANCE_WORD
        return len(key) > 1 or not written.islower() or is_lower_case_name or written == text.strip()
