"""What a report says about each holding."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from qualitygate.checks.case import Case
from qualitygate.checks.logic import vocabulary as known
from qualitygate.checks.logic.entries import Entry, read_entries
from qualitygate.checks.logic.phrases import has, key_text
from qualitygate.portfolio.build import Holding
from qualitygate.rules import Rule
from qualitygate.text.claims import Claim

_MOST_AT_ONCE = 12
_SENTENCES_INTRODUCED = 3


@dataclass(frozen=True)
class Remark:
    """A claim that speaks of a holding, by name or by following one that does."""

    entry: Entry
    claim: Claim
    names_it: bool
    introduction: str
    """The sentence that opens its paragraph, where that names no holding."""


def read_remarks(case: Case) -> dict[Holding, list[Remark]]:
    """Use as `case.derive(read_remarks)`."""
    portfolio = case.portfolio
    remarks: dict[Holding, list[Remark]] = defaultdict(list)
    subjects: dict[Entry | None, list[Holding]] = {}
    for entry in case.derive(read_entries):
        named = {claim: portfolio.mentions(claim) or portfolio.mentions(claim.label) for claim in entry.claims}
        everyone = list(dict.fromkeys(holding for found in named.values() for holding in found))
        inherited = subjects.get(entry.holder, [])
        own = everyone or portfolio.mentions(entry.block.key)
        subjects[entry] = own if len(own) == 1 else [] if own else inherited
        is_record = entry.block.kind in ("row", "object")
        current = everyone[:1] if is_record and everyone else inherited
        introduction = "".join(
            claim.text for claim in entry.claims[:1] if not (named[claim] or is_record) and claim.stance == "fact"
        )
        for at, claim in enumerate(entry.claims):
            introduction = introduction if at <= _SENTENCES_INTRODUCED else ""
            current = named[claim] or (
                everyone[:_MOST_AT_ONCE] if has(known.PLURAL_REFERENCES, claim.text) else current
            )
            for holding in current:
                remarks[holding].append(Remark(entry, claim, bool(named[claim]) or is_record, introduction))
    return dict(remarks)


def cites_limit(claims: Iterable[Claim], rule: Rule) -> bool:
    limits = rule.condition.limits if rule.condition else []
    return any(_gives(claim, limit.field, limit.number, exactly=True) for claim in claims for limit in limits)


def cites_value(claims: Iterable[Claim], rule: Rule, holding: Holding) -> bool:
    """Whether the claims give the holding's figure that a rule tests."""
    numbers = {name: holding[name].number for name in (rule.condition.fields if rule.condition else [])}
    return any(
        _gives(claim, name, number) for claim in claims for name, number in numbers.items() if number is not None
    )


def _gives(claim: Claim, field: str, number: Decimal, exactly: bool = False) -> bool:
    units = ("percent", "points") if field.endswith("_pct") else ("money", "plain")
    for figure in claim.figures:
        values = (number, number * figure.scale)  # a quote may be in pence
        is_equal = abs(figure.value) in map(abs, values) if exactly else any(map(figure.is_exactly, values))
        if is_equal and (figure.unit in units or figure.text == claim.text):
            return True
    return False


def is_on_topic(claims: list[Claim], rule: Rule, holding: Holding) -> bool:
    """Whether the claims give a rule's figures, or name the measure that it tests."""
    text = " ".join(f"{key_text(claim.label)} {claim.text}" for claim in claims)
    names = rule.condition.fields if rule.condition else []
    is_named = any(has(known.FIELD_TOPICS[name], text) for name in names if name in known.FIELD_TOPICS)
    return is_named or cites_limit(claims, rule) or cites_value(claims, rule, holding)
