"""Runs a judge's calculation, checks what it rests on, and holds its result against the claims that it is for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, time
from decimal import Decimal

from qualitygate.checks.case import Case
from qualitygate.checks.claims.evaluator import (
    agrees_with_number,
    clocks_of,
    falls_on,
    goes_the_same_way,
    is_within_limit,
)
from qualitygate.checks.judge.grounds import Part, numbers_in
from qualitygate.tables.database import QueryResult, as_decimal, readable
from qualitygate.tables.sandbox import QueryError
from qualitygate.tables.view import SqlValue
from qualitygate.text.claims import Claim
from qualitygate.text.dates import DateMention
from qualitygate.text.figures import Figure
from qualitygate.text.vocabulary import word_set
from qualitygate.text.words import WORD, stems
from qualitygate.verdict import Evidence

_OF_THE_CALENDAR = {*range(32), 48, 52, 60, 90, 168, 252, 360, 365, 366, 1440, 3600, 86400}
_OF_UNITS = (
    "0.5 1.8 32 273.15 2.54 25.4 0.3048 0.9144 1.609344 1.852 3.6 0.45359237 28.3495 3.78541 4.54609 0.404686 1024"
)
_CONVERSIONS = [factor for text in word_set(_OF_UNITS) for factor in (Decimal(text), 1 / Decimal(text))]
_ROUNDED_FACTOR = Decimal("0.01")
"""A factor may be rounded by this share, as 1.609344 is to 1.6."""
_MOMENT = re.compile(r"(?P<day>\d{4}-\d\d(?:-\d\d)?)?[ T]?(?P<clock>\d\d:\d\d)?(?::\d\d)?")
_MOST_ROWS = 50


def calculate(case: Case, sql: str, cited: set[Decimal], given: set[Decimal], stated: set[Decimal]) -> QueryResult:
    """Raises QueryError where the query fails, or rests on a number that comes from nowhere.

    `cited` are the numbers cited for it, and `given` those of all lines, rules and proved figures.
    `stated` are the report's others, which may
    choose rows, but may not enter a sum.
    """
    results = case.derive(_results)
    if sql not in results:
        try:
            results[sql] = case.database.run(sql)
        except QueryError as error:
            results[sql] = error
    if isinstance(result := results[sql], QueryError):
        raise result
    query = result.query
    loose = [number for number in query.terms if not _is_known(number, given)]
    loose += [number for number in query.bounds if not _is_known(number, given | stated)]
    if loose:
        raise QueryError(f"{loose[0]} stands in no line, and no sum gives it")
    has_moment = any(_MOMENT.fullmatch(text) and text for text in query.texts) or "now" in query.texts
    if (
        not result.views
        and not has_moment
        and cited.isdisjoint(map(abs, [*query.terms, *query.bounds]))
        and all(map(is_common, query.terms))
    ):
        raise QueryError("it reads nothing from the sources")
    is_scaled = len(query.terms) > 1 and cited.issuperset(term for term in query.terms if not is_common(term))
    if result.rows and all(_is_echo(result, 0, column) for column in range(len(result.columns))) and not is_scaled:
        raise QueryError("it only repeats a constant, and reads nothing from the sources")
    return result


def _is_echo(result: QueryResult, row: int, column: int) -> bool:
    value = result.rows[row][column]
    is_repeated = as_decimal(value) in result.query.terms if isinstance(value, float) else value in result.query.texts
    return is_repeated and result.query.is_constant(column) and not result.query.is_test(column)


def _results(_: Case) -> dict[str, QueryResult | QueryError]:
    return {}


def is_common(number: Decimal) -> bool:
    """Whether it is a number of the calendar or of units, and so needs no source."""
    size = abs(number)
    is_power_of_ten = size.normalize().as_tuple().digits == (1,)
    is_factor = size % 1 != 0 and any(abs(size - factor) <= factor * _ROUNDED_FACTOR for factor in _CONVERSIONS)
    is_of_an_hour = size < 24 and size * 4 % 1 == 0
    return is_of_an_hour or size in _OF_THE_CALENDAR or size in _CONVERSIONS or is_power_of_ten or is_factor


def _is_known(number: Decimal, given: set[Decimal]) -> bool:
    is_growth = 0 < number < 2 and abs(number - 1) in given  # 1.08 adds a given 8%
    return abs(number) in given or is_growth or is_common(number)


@dataclass
class Agreement:
    """A result beside the claims that it is for."""

    proved: dict[tuple[Claim, Part], list[Evidence]] = field(default_factory=dict)
    support: dict[Claim, list[Evidence]] = field(default_factory=dict)
    """For a name or a comparison that the result bears out."""
    misses: list[tuple[int, int]] = field(default_factory=list)
    """The row and column of each value that the claims do not state."""


def compare(case: Case, result: QueryResult, statements: Sequence[list[Claim]]) -> Agreement:
    """The values of each row must stand in the claims in the row's order. In a list, they follow the row's name."""
    found = Agreement()
    if not result.rows or len(result.rows) > _MOST_ROWS:
        found.misses.append((0, 0))
        return found
    places = [(claim, part) for claims in statements for claim in claims for part in claim.parts]
    all_claims = [claim for claims in statements for claim in claims]
    last_name, ahead = (-1, -1), places
    for row, values in enumerate(result.rows):
        ahead = ahead if result.query.is_ordered else places
        for column, value in enumerate(values):
            if _is_echo(result, row, column) and len(values) > 1:
                continue
            evidence = [result.working(row, column), *result.evidence(row)]
            if result.query.is_test(column) and value == 1:
                found.support |= {claim: [*found.support.get(claim, []), *evidence] for claim in all_claims}
            elif isinstance(value, float) and (at := _first_stating(case, result, ahead, value)):
                found.proved[ahead[at - 1]], ahead = evidence, ahead[at:]
            elif dated := next(
                (p for p in places if isinstance(value, str) and _states(case, result, *p, value)), None
            ):
                found.proved[dated] = evidence
            elif isinstance(value, str) and (named := find_name(case, result, value, statements)):
                claims, claim, start = named
                found.support.setdefault(claim, []).extend(evidence)
                if len(result.rows) > 1 and not column:
                    position = claim.locate(start)
                    if result.query.is_ordered and position < last_name:
                        found.misses.append((row, column))
                    ahead, last_name = (
                        [(c, p) for c, p in places if c in claims and c.locate(p.start) >= position],
                        position,
                    )
            else:
                found.misses.append((row, column))
    # What chose the rows, as the $5,000 in "14 positions under $5,000", is borne out with the result.
    bounds = {abs(number) for number in result.query.bounds}
    moments = [text for text in result.query.texts if text and _MOMENT.fullmatch(text)]
    for claim, part in places if not found.misses else ():
        is_bound = isinstance(part, Figure) and not bounds.isdisjoint(numbers_in([part]))
        if is_bound or any(_states(case, result, claim, part, moment) for moment in moments):
            found.proved.setdefault((claim, part), [result.working()])
    return found


def _first_stating(case: Case, result: QueryResult, places: list[tuple[Claim, Part]], value: float) -> int:
    """Counting from 1; 0 where none does. A bound, as in "over 5%", counts only where no figure gives the value."""
    numbered = list(enumerate(places, 1))
    exact = (at for at, place in numbered if _states(case, result, *place, value))
    bounds = (at for at, (_, part) in numbered if isinstance(part, Figure) and is_within_limit(part, as_decimal(value)))
    return next(exact, 0) or next(bounds, 0)


def _states(case: Case, result: QueryResult, claim: Claim, part: Part, value: SqlValue) -> bool:
    if isinstance(part, DateMention):
        return isinstance(value, str) and _states_moment(case, part, value)
    if not isinstance(value, float):
        is_its_day = part.text.isdigit() and bool(re.fullmatch(rf"\d{{4}}-\d\d-0?{part.text}", value or ""))
        return is_its_day or (part.form == "id" and part.text.casefold() == (value or "").casefold())
    number = as_decimal(value)
    if part.form == "id":
        return re.findall(r"\d+", part.text) == [str(number)]
    # The judge cannot see which way a row went. But an amount lost, or the size of a fall, is rightly positive.
    is_size = not result.views or (number > 0 and (result.query.gives_sizes or not result.has_signs))
    is_right_way = is_size or goes_the_same_way(claim, part, number)
    return is_right_way and agrees_with_number(part, number)


def _states_moment(case: Case, mention: DateMention, value: str) -> bool:
    if not (moment := _MOMENT.fullmatch(value)):
        return False
    try:
        if mention.kind == "time":
            return bool(moment["clock"]) and time.fromisoformat(moment["clock"]) in clocks_of(mention, case.now)
        day = moment["day"] or ""
        return falls_on(mention, date.fromisoformat(day if len(day) > len("2026-03") else f"{day}-01"), case.today)
    except ValueError:
        return False


def find_name(
    case: Case, result: QueryResult, name: str, statements: Sequence[list[Claim]]
) -> tuple[list[Claim], Claim, int] | None:
    """The statement and the claim that give a name of the result, and where in the claim it starts.

    A report may shorten a name to a word that no other name in its column has.
    """
    holdings, wanted = case.portfolio.mentions(name), set(stems(name.replace("_", " ")))
    places = [(claims, claim) for claims in statements for claim in claims]
    for claims, claim in places:
        for start, _, holding in case.portfolio.names.find(claim.text) if len(holdings) == 1 else ():
            if holding is holdings[0]:
                return claims, claim, start
        if wanted and wanted <= claim.stems:
            return claims, claim, _start_of(claim, wanted)
    own = wanted - _stems_of_others(result, name) if not holdings else set()
    return next(((claims, claim, _start_of(claim, own)) for claims, claim in places if own & claim.stems), None)


def _start_of(claim: Claim, wanted: set[str]) -> int:
    return next((word.start() for word in WORD.finditer(claim.text) if wanted.intersection(stems(word[0]))), 0)


def _stems_of_others(result: QueryResult, name: str) -> set[str]:
    """Of the other values in the columns that hold the name; of the name itself, where none does."""
    columns = ({row[at] for row in view.rows} for view in result.views for at in range(len(view.columns)))
    others = [value for column in columns if name in column for value in column - {name} if isinstance(value, str)]
    return set(stems(" ".join(others) or name))


def describe(result: QueryResult, most_rows: int) -> str:
    """The result on one line, for the judge."""
    rows = [" | ".join(map(readable, row)) for row in result.rows[:most_rows]]
    return " ; ".join(rows) + f" ; {len(result.rows)} rows in all" * (len(result.rows) > most_rows) or "no rows"
