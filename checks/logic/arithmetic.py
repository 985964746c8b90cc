"""Arithmetic whose terms the report itself states. No source can make a wrong one right."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from qualitygate.checks.case import Case
from qualitygate.checks.claims.assessment import UNREAD, Assessment, Assessments, combine
from qualitygate.checks.claims.evaluator import Expected, agrees, evaluate
from qualitygate.portfolio.amounts import Amount, total
from qualitygate.text.claims import Block, Claim
from qualitygate.text.figures import Figure, show
from qualitygate.text.wording import direction, direction_of_move, is_negated
from qualitygate.verdict import Evidence, LogicIssue, UnsupportedClaim

_SIGNS = {"+": "+", "-": "-", "−": "-", "–": "-", "×": "×", "x": "×", "*": "×", "/": "÷", "÷": "÷"}
# What stands before the first number, or after the result, may be more of the calculation.
_GOES_BACK = re.compile(r"(?:[-+−–×*/÷=@^)]|\d|\b(?:x|of|at|plus|minus|less|times|and))[ (]*$|\d\W*\w+ $")
_GOES_ON = re.compile(r" ?[-+−–×*/÷=^]| x ")
_CHANGE_AFTER = re.compile(r"(?:, | \()(?:an? (\w+) of |(up|down) )")
_CHANGE_BEFORE = re.compile(r"(\w+)(?: by)? $")
_TOTAL = re.compile(r"\b(?:totall?ing|a total of) $")
_COMPARISON = re.compile(
    r", (?:which is |that is )?(?:still |well |just )?"
    r"(?:(?P<under>under|below|within|short of)|(?P<over>over|above)) (?:your|the) "
)
_CLAUSE_END = re.compile(r"[.,;)]|$")
_MOST_TERMS = 30
_REPORT = "the report"
_DAYS_WITHOUT_A_YEAR = 60
"""A date further from today than this, with no year, may be of another year."""


def check_arithmetic(case: Case) -> Assessments:
    found: dict[Claim, list[Assessment]] = defaultdict(list)
    for claim in case.report.claims:
        found[claim] += [each for read in (_equations, _changes, _stated_sum, _weekdays) for each in read(case, claim)]
        found[claim] += _comparisons(claim)
    for claim, assessment in _totals(case):
        found[claim].append(assessment)
    return {claim: combine(parts) for claim, parts in found.items() if parts}


def _term(figure: Figure) -> Amount:
    """A whole number counts as exact, and any other as rounded to its last digit."""
    is_exact = figure.unit == "plain" and figure.step == 1 and not figure.hedge
    return Amount(figure.value, Evidence(), slack=Decimal(0) if is_exact else figure.bounds()[1] - abs(figure.value))


def _check(case: Case, claim: Claim, stated: Figure, result: Amount, working: str, *, is_sure: bool) -> Assessment:
    """A right one proves nothing about the sources, so only a fault is returned."""
    subject, evidence = "what the report's own figures come to", [Evidence(source=_REPORT, arithmetic=working)]
    expected = Expected(result.value, evidence, subject, working, slack=result.slack)
    outcome = evaluate(case, claim, stated, expected, "figure.arithmetic", is_sure=is_sure)
    return replace(outcome, proved={}) if result else UNREAD


def _equations(case: Case, claim: Claim) -> Iterator[Assessment]:
    """`3 × $400 = $1,200`."""
    terms: list[Figure] = []
    signs: list[str] = []
    for figure, following in pairwise(each for each in claim.figures if each.form == "digits" and "=" in claim.text):
        terms.append(figure)
        gap = claim.text[figure.end : following.start].strip()
        if figure.unit == "times" and not gap:  # `3 ×` reads as one figure
            terms[-1], gap = replace(figure, unit="plain"), "×"
        if gap in _SIGNS and len(terms) < _MOST_TERMS:
            signs.append(_SIGNS[gap])
            continue
        lead = claim.text[max(0, terms[0].start - 20) : terms[0].start]
        is_whole = (
            gap == "=" and signs and not _GOES_BACK.search(lead) and not _GOES_ON.match(claim.text, following.end)
        )
        # A percentage may be one of the term before it, and words after a number may be another unit.
        if is_whole and all(each.unit in ("plain", "money") for each in (*terms, following)):
            result = _work_out(terms, signs)
            is_sure = len({each.currency for each in (*terms, following)} - {""}) < 2 and bool(
                following.currency or _CLAUSE_END.match(claim.text, following.end)
            )
            yield _check(case, claim, following, result, result.working, is_sure=is_sure)
        terms, signs = [], []


def _work_out(terms: list[Figure], signs: list[str]) -> Amount:
    products = [("+", _term(terms[0]))]
    for sign, amount in zip(signs, map(_term, terms[1:]), strict=True):
        if sign in "+-":
            products.append((sign, amount))
        else:
            joined, left = products.pop()
            products.append((joined, left * amount if sign == "×" else left / amount))
    result = products[0][1]
    for sign, amount in products[1:]:
        result = result + amount if sign == "+" else result - amount
    return result


def _changes(case: Case, claim: Claim) -> Iterator[Assessment]:
    """ "From 4,000 to 4,600, a gain of 15%", and "rose 15% from 4,000 to 4,600"."""
    text, figures = claim.text, claim.figures
    for at, (old, new) in enumerate(pairwise(figures)):
        is_pair = text[: old.start].endswith("from ") and text[old.end : new.start] == " to "
        if not is_pair or old.unit != new.unit or old.unit == "percent" or {old.form, new.form} != {"digits"}:
            continue
        before, after = figures[at - 1] if at else None, figures[at + 2] if at + 2 < len(figures) else None
        if (
            after
            and (link := _CHANGE_AFTER.fullmatch(text, new.end, after.start))
            and _CLAUSE_END.match(text, after.end)
        ):
            stated, word = after, link[1] or link[2]
        elif before and text[before.end : old.start].strip(", ") == "from" and _CLAUSE_END.match(text, new.end):
            stated, word = before, link[1] if (link := _CHANGE_BEFORE.search(text[: before.start][-30:])) else ""
        else:
            continue
        if stated.unit == "percent" and direction(word) and old.value > 0:
            change = (_term(new) - _term(old)).percent_of(_term(old))
            working = f"({show(new.value)} − {show(old.value)}) / {show(old.value)} = {show(change.value)}%"
            signed = replace(stated, value=abs(stated.value) * direction(word), signed=True)
            yield _check(case, claim, signed, change, working, is_sure=True)


def _stated_sum(case: Case, claim: Claim) -> Iterator[Assessment]:
    """ "Three bills totalling $60 (a $10, b $20, c $30)": the count shows that these are all the terms."""
    amounts = [figure for figure in claim.figures if figure.unit == "money"]
    stated = [figure for figure in amounts if _TOTAL.search(claim.text, max(0, figure.start - 20), figure.start)]
    terms = [figure for figure in amounts if figure not in stated]
    is_counted = any(figure.unit == "plain" and figure.value == len(terms) for figure in claim.figures[:1])
    if len(stated) == 1 and len(terms) > 1 and is_counted and len({figure.currency for figure in amounts}) == 1:
        result = total(map(_term, terms))
        yield _check(case, claim, stated[0], result, result.working, is_sure=not is_negated(claim.text))


def _comparisons(claim: Claim) -> Iterator[Assessment]:
    """ "$5,400, which is under your $5,000 limit"."""
    for figure, limit in pairwise(claim.figures):
        link = _COMPARISON.fullmatch(claim.text, figure.end, limit.start)
        is_alike = figure.unit != "plain" and (figure.unit, figure.currency) == (limit.unit, limit.currency)
        if not link or not is_alike or figure.signed or direction_of_move(claim.text, figure.start, figure.end):
            continue
        (low, high), size = figure.bounds(), abs(limit.value)
        if low > size if link["under"] else high < size:
            finding = LogicIssue(
                type="THRESHOLD",
                severity="CRITICAL",
                description=f"{figure.text} is not {link['under'] or link['over']} {limit.text}.",
                agent_said=claim.said,
                correct_answer=f"{figure.text} is {'above' if link['under'] else 'below'} {limit.text}",
                span=claim.locate(figure.start, limit.end),
                code="comparison.own",
                evidence=[
                    Evidence(source=_REPORT, arithmetic=f"{figure.text} {'>' if link['under'] else '<'} {limit.text}")
                ],
            )
            yield Assessment(findings=[finding])


def _totals(case: Case) -> Iterator[tuple[Claim, Assessment]]:
    """A table's last row, "Total". The table may list only some of the terms, so a miss is a doubt.

    It is a finding where the total of another column fits, which shows that the rows are complete.
    """
    tables: dict[int, list[Block]] = defaultdict(list)
    for block in case.report.blocks:
        if block.kind == "row" and block.claims:
            tables[block.group].append(block)
    for *rows, last in tables.values():
        if len(rows) < 2 or last.claims[0].text.casefold() != "total" or any("total" in r.text.lower() for r in rows):
            continue
        cells = [{c.label: c.figures[0] for c in row.claims if [f.text for f in c.figures] == [c.text]} for row in rows]
        sums = {}
        for claim in last.claims[1:]:
            terms = [row[claim.label] for row in cells if claim.label in row]
            kinds = {(figure.unit, figure.currency) for figure in (*terms, *claim.figures)}
            if len(terms) == len(rows) and len(claim.figures) == len(kinds) == 1 and terms[0].unit != "percent":
                sums[claim] = total(map(_term, terms))
        is_complete = any(agrees(claim.figures[0], result.value, result.slack) for claim, result in sums.items())
        for claim, result in sums.items():
            is_sum = abs(claim.figures[0].value) > max(abs(row[claim.label].value) for row in cells)  # no average
            yield claim, _check(case, claim, claim.figures[0], result, result.working, is_sure=is_complete and is_sum)


def _weekdays(case: Case, claim: Claim) -> Iterator[Assessment]:
    """ "Tuesday 11 March", where that is a Wednesday."""
    for mention in claim.dates:
        days = mention.days(case.today) if mention.kind == "date" and mention.weekday is not None else []
        is_near = len(days) == 1 and (mention.year or abs((days[0] - case.today).days) < _DAYS_WITHOUT_A_YEAR)
        if is_near and days[0].weekday() != mention.weekday:
            says = f"{days[0].day} {days[0]:%B %Y} is a {days[0]:%A}"
            finding = UnsupportedClaim(
                claim=claim.said,
                source_says=says,
                severity="MAJOR",
                span=claim.locate(mention.start, mention.end),
                code="date.weekday",
                evidence=[Evidence(source="the calendar", quote=says)],
            )
            yield Assessment(findings=[finding])
