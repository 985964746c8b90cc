"""What the digests share: grouping by the user's rules, and a source's words as inert Markdown."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice
from math import inf
from typing import TypeVar

from qualitygate.checks.case import Case
from qualitygate.checks.logic.matching import Item, rule_matches
from qualitygate.rules import Rule
from qualitygate.sources.model import Document
from qualitygate.text.dates import find_dates

T = TypeVar("T", bound=Item)
_PRIORITIES = ("P0", "P1", "P2")
_MARKUP = re.compile(r"[\\`*_\[\]<>|~]|&(?=#?\w+;)")
_OPENING = re.compile(r"^(?:[#+=-]|\d+[.)](?= ))")  # would start a heading or a list
_SENTENCE_END = re.compile(r"[.!?。？！][\"”’)]?$")
_SHORTEST, _LONGEST = 25, 400


def inert(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def rules_by_item(case: Case) -> dict[Item, list[Rule]]:
    matched: dict[Item, list[Rule]] = defaultdict(list)
    for outcome in rule_matches(case):
        for item in outcome.matched:
            matched[item].append(outcome.rule)
    return dict(matched)


def sections(case: Case, items: Sequence[T], describe: Callable[[T], str], rest: str) -> list[str]:
    """A list of the items under each heading, most urgent first. `rest` heads those that no rule ranks."""
    matched = case.derive(rules_by_item)
    groups: dict[str, list[str]] = {heading: [] for heading in ("P0", "Alerts", "P1", rest, "P2")}
    for item in items:
        demands = {rule.then for rule in matched.get(item, [])}
        priority = next((level for level in _PRIORITIES if level in demands), None)
        prefix = "ALERT: " if "alert" in demands and priority else ""
        groups[priority or ("Alerts" if "alert" in demands else rest)].append(f"- {prefix}{describe(item)}")
    return [f"## {heading}\n\n" + "\n".join(lines) for heading, lines in groups.items() if lines]


def newest_first(case: Case, documents: Sequence[Document]) -> list[Document]:
    return sorted(documents, key=lambda each: case.age_hours(each.published) if each.published else inf)


def excerpt(case: Case, document: Document, prefer: re.Pattern[str] | None = None) -> str:
    """Two of the source's sentences, to follow a list item: those that `prefer` finds, else the first."""
    own = (passage.text for passage in document.passages if not passage.quoted and passage.text != document.title)
    lines = [text for text in islice(own, 40) if _SHORTEST <= len(text) <= _LONGEST]
    sentences = [text for text in lines if _SENTENCE_END.search(text)] or lines
    chosen = [text for text in sentences if prefer and prefer.search(text)] or sentences
    return "".join(f"\n  - {_OPENING.sub(_escaped, inert(as_of_today(case, document, text)))}" for text in chosen[:2])


def as_of_today(case: Case, document: Document, text: str) -> str:
    """Yesterday's "tomorrow" would mislead this morning, so the day that it meant takes its place, in brackets."""
    if (written := case.day_of(document)) == case.today:
        return text
    for mention in reversed(find_dates(text)):
        if mention.kind == "relative":
            day = mention.days(written)[0]
            text = f"{text[: mention.start]}[{day:%A} {day.day} {day:%B}]{text[mention.end :]}"
    return text


def _escaped(opening: re.Match[str]) -> str:
    return opening[0][:-1] + "\\" + opening[0][-1]
