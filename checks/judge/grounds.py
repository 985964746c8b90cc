"""Whether the figures, dates and times of a claim stand in the lines that a judge cites for it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from datetime import date, time, timedelta
from decimal import Decimal
from functools import cached_property

from qualitygate.checks.case import Case
from qualitygate.checks.claims.evaluator import agrees_with_number, clocks_of, falls_on, restates
from qualitygate.checks.judge.lines import SourceLine
from qualitygate.checks.logic.matching import rule_evidence
from qualitygate.tables.database import as_decimal
from qualitygate.text.claims import Claim
from qualitygate.text.dates import DateMention, find_dates
from qualitygate.text.figures import Figure, find_figures
from qualitygate.verdict import Evidence

Part = Figure | DateMention

_SMALL_COUNT = 12
"""A judge can count this many things that it has read. Code counts more."""
_DIGITS_OF_AN_ID = 3
"""With fewer, as in Q3 or P0, it is a word."""


def parts_to_verify(claim: Claim, today: date) -> list[Part]:
    """What code holds the judge to. Weekdays, "tomorrow", short labels, small counts and "half" are read."""

    def is_checked(figure: Figure) -> bool:
        if figure.form == "id":
            return sum(map(str.isdigit, figure.text)) >= _DIGITS_OF_AN_ID
        if figure.form == "year":
            return abs(figure.value - today.year) > 1
        return figure.form != "ordinal" and not is_read_off(figure)

    near = [today + timedelta(days) for days in (-1, 0, 1)]
    dates = [
        each
        for each in claim.dates
        if (each.kind == "time" and each.text[0].isdigit())
        or (each.kind == "date" and not any(falls_on(each, day, today) for day in near))
    ]
    return sorted([*filter(is_checked, claim.figures), *dates], key=lambda part: part.start)


def is_read_off(figure: Figure) -> bool:
    """A small count, or a rough measure in words: "three", "twice", "a quarter", "half an hour"."""
    is_count = figure.unit == "plain" and figure.step == 1 and figure.form != "id" and 0 <= figure.value <= _SMALL_COUNT
    is_rough = figure.form == "fraction" or (
        figure.form == "words" and (figure.unit == "times" or figure.step != figure.scale)
    )
    return is_count or is_rough


class Grounds:
    """Some lines, with the lines that open their documents and tables."""

    def __init__(self, case: Case, lines: Iterable[SourceLine]) -> None:
        self._case = case
        cited = list(lines)
        self.lines = list(dict.fromkeys([*cited, *(line.head for line in cited if line.head)]))

    @cached_property
    def _by_size(self) -> tuple[list[Decimal], list[tuple[Figure, SourceLine]]]:
        found = [(size, figure, line) for line in self.lines for figure in line.figures for size in _sizes(figure)]
        found.sort(key=lambda entry: entry[0])
        return [entry[0] for entry in found], [entry[1:] for entry in found]

    @cached_property
    def numbers(self) -> set[Decimal]:
        """Each number in the lines, in each way that a calculation could write it."""
        clocks = (clock for line in self.lines for each in line.dates for clock in each.clocks)
        return {*self._by_size[0], *(Decimal(number) for clock in clocks for number in (clock.hour, clock.minute))}

    def only_line_with(self, number: Decimal) -> SourceLine | None:
        sizes, entries = self._by_size
        lines = {line for _, line in entries[bisect_left(sizes, number) : bisect_right(sizes, number)]}
        return lines.pop() if len(lines) == 1 else None

    def lines_for(self, part: Part) -> list[SourceLine]:
        if isinstance(part, DateMention):
            return [line for line in self.lines if self._has_date(line, part)]
        if part.form == "id":
            text, as_date = part.text.strip("#").casefold(), find_dates(f"on {part.text}")  # 10/27 may be either
            return [
                line
                for line in self.lines
                if text in line.text.casefold() or any(self._has_date(line, each) for each in as_date)
            ]
        sizes, entries = self._by_size
        low, high = part.bounds()
        windows = [(low / scale, high / scale) for scale in {Decimal(1), part.scale, Decimal(100)}]
        windows += [(part.other_reading, part.other_reading)] if part.other_reading else []
        near = (
            entry for low, high in windows for entry in entries[bisect_left(sizes, low) : bisect_right(sizes, high)]
        )
        found = [line for given, line in near if restates(part, given)]
        return found or [line for line in self.lines if _spells(line, part.text)]

    def evidence_for(self, part: Part) -> list[Evidence]:
        """Of a worked-out table, the cell with its arithmetic; else the line."""
        line = min(self.lines_for(part), key=self.lines.index, default=None)
        if line and line.row and isinstance(part, Figure) and not line.document:
            view, row = line.row
            for column, value in enumerate(view.rows[row]):
                if isinstance(value, float) and agrees_with_number(part, as_decimal(value)):
                    return view.evidence(row, column) or line.evidence
        return line.evidence if line else []

    def _has_date(self, line: SourceLine, mention: DateMention) -> bool:
        if mention.kind == "time":
            now = self._case.now
            clocks = clocks_of(mention, now)
            spellings = {spelling for clock in clocks for spelling in _spellings(clock)}
            return any(clocks & clocks_of(given, now) for given in line.dates) or any(
                figure.text.lstrip("0") in spellings for figure in line.figures
            )
        days = (day for given in line.dates for day in given.days(line.written))
        # "The 17th", and the 17 of "February 16 and 17".
        months = {month for given in line.dates for month, _ in given.readings}
        return any(falls_on(mention, day, self._case.today) for day in days) or any(
            figure.value == day and (figure.form == "ordinal" or (figure.text.isdigit() and month in months))
            for figure in line.figures
            for month, day in mention.readings
        )


def _spells(line: SourceLine, text: str) -> bool:
    """Whether a bare number is part of an id, as 1042 is of INV-1042, or a time of the line, as 7.30 is of 19:30."""
    if len(text) < _DIGITS_OF_AN_ID:
        return False
    clocks = (clock for mention in line.dates for clock in mention.clocks)
    is_of_an_id = text.isdigit() and any(each.form == "id" and text in each.text for each in line.figures)
    return is_of_an_id or any(text.lstrip("0") in _spellings(clock) for clock in clocks)


def _spellings(clock: time) -> set[str]:
    """ "9.30", "930" and, on the hour, "9"."""
    hours = (clock.hour, clock.hour % 12 or 12)
    return {f"{hour}{rest}" for hour in hours for rest in (f".{clock:%M}", f"{clock:%M}", *[""] * (not clock.minute))}


def _sizes(figure: Figure) -> set[Decimal]:
    """$1.2M as 1200000 and 1.2; 5% as 5 and 0.05."""
    size = abs(figure.value)
    rate = [size / 100] if figure.unit in ("percent", "points") else []
    return {size, size / figure.scale, abs(figure.other_reading or size), *rate} if figure.form != "id" else set()


def numbers_in(figures: Iterable[Figure]) -> set[Decimal]:
    return {size for figure in figures for size in _sizes(figure)}


def figures_of_rules(case: Case) -> list[tuple[Evidence, Figure]]:
    return [(rule_evidence(rule), figure) for rule in case.rules for figure in find_figures(rule.say)]
