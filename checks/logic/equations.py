"""Arithmetic that a report writes out: `3 × $400 = $1,200`. No source can make a wrong one right."""

import re
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from qualitygate.checks.case import Case
from qualitygate.checks.ledger import Ledger
from qualitygate.checks.logic.issues import issue, said_at, severity_of_miss
from qualitygate.portfolio.amounts import Amount
from qualitygate.text.claims import Claim
from qualitygate.text.figures import Figure
from qualitygate.verdict import Evidence

_SIGNS = {"+": "+", "-": "-", "−": "-", "–": "-", "×": "×", "x": "×", "*": "×", "/": "÷", "÷": "÷"}
# What stands before the first number, or after the result, may be more of the calculation.
_GOES_BACK = re.compile(r"(?:[-+−–×*/÷=@^)]|\d|\b(?:x|of|at|plus|minus|less|times|and))[ (]*$|\d\W*\w+ $")
_GOES_ON = re.compile(r" ?[-+−–×*/÷=^]| x ")
_MOST_TERMS = 30


def check_equations(case: Case, ledger: Ledger) -> None:
    for claim in case.report.claims:
        for terms, signs, stated in _read(claim) if "=" in claim.text else ():
            result = _work_out(terms, signs, stated)
            if result and not ledger.is_settled(claim, stated):
                _settle(ledger, claim, terms, stated, result, is_sum=set(signs) <= {"+", "-"})


def _read(claim: Claim) -> Iterator[tuple[list[Figure], list[str], Figure]]:
    text = claim.text
    terms: list[Figure] = []
    signs: list[str] = []
    for figure, following in pairwise(figure for figure in claim.figures if figure.form == "digits"):
        terms.append(figure)
        gap = text[figure.end : following.start].strip()
        if figure.text.endswith(("×", "x")) and not gap:  # `3 ×` reads as one figure
            terms[-1], gap = replace(figure, unit="plain") if figure.unit == "times" else figure, "×"
        if gap in _SIGNS and len(terms) < _MOST_TERMS:
            signs.append(_SIGNS[gap])
            continue
        lead = text[max(0, terms[0].start - 20) : terms[0].start]
        if gap == "=" and signs and not _GOES_BACK.search(lead) and not _GOES_ON.match(text, following.end):
            yield terms, signs, following
        terms, signs = [], []


def _work_out(terms: list[Figure], signs: list[str], stated: Figure) -> Amount | None:
    """None where a percentage is added to an amount, which may mean a percentage of it."""
    are_rates = [term.unit in ("percent", "points") for term in terms]
    is_sum = set(signs) <= {"+", "-"}
    if any(are_rates) and not (all(are_rates) if is_sum else set(signs) == {"×"}):
        return None
    amounts = [Amount(term.value, Evidence()) for term in terms]
    if not is_sum:
        amounts = [amount / 100 if is_rate else amount for amount, is_rate in zip(amounts, are_rates, strict=True)]
    products = [("+", amounts[0])]
    for sign, amount in zip(signs, amounts[1:], strict=True):
        if sign in "+-":
            products.append((sign, amount))
        else:
            joined, left = products.pop()
            products.append((joined, left * amount if sign == "×" else left / amount))
    result = products[0][1]
    for sign, amount in products[1:]:
        result = result + amount if sign == "+" else result - amount
    is_share = stated.unit == "percent" and not any(are_rates)
    if is_share and (is_sum or len(products) > 1):
        return None
    return result * 100 if is_share and terms[-1].value != 100 else result


def _settle(ledger: Ledger, claim: Claim, terms: list[Figure], stated: Figure, result: Amount, is_sum: bool) -> None:
    evidence = Evidence(source="the report", arithmetic=result.working)
    rounded = [term for term in terms if term.value and (term.step != 1 or term.unit != "plain")]
    slack = sum((t.step if is_sum else t.step * abs(result.value / t.value) for t in rounded), Decimal(0)) / 2
    low, high = stated.bounds()
    if low - slack <= abs(result.value) <= high + slack:
        ledger.confirm_part(claim, stated, evidence)
        return
    is_one_unit = len({(f.unit, f.currency, f.scale) for f in (*terms, stated) if is_sum or f.unit != "plain"}) == 1
    if not is_one_unit and any(stated.matches(result.value.scaleb(power)) for power in (-9, -6, -3, -2, 2, 3, 6, 9)):
        return  # grams to kilos, pence to pounds
    is_count = stated.unit == "plain" and stated.step == 1
    ledger.flag(
        issue(
            "sum.equation",
            "MATH",
            "MAJOR" if is_count else severity_of_miss(stated, result.value),
            f"{stated.text} is not what the report's own figures come to.",
            said=said_at(claim, stated),
            correct=result.working,
            span=claim.locate(stated.start, stated.end),
            evidence=[evidence],
        )
    )
