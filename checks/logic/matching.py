"""Which holdings, messages and articles each rule matches. It looks at the sources alone, never at the report."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from qualitygate.checks.case import Case
from qualitygate.checks.logic.phrases import has
from qualitygate.checks.logic.vocabulary import CALL_OUTS
from qualitygate.portfolio.build import Holding
from qualitygate.rules import Rule, Undecided, Value
from qualitygate.sources.model import Document
from qualitygate.verdict import Evidence

Item = Holding | Document

_KINDS = {"message": ("message",), "article": ("article", "text")}


@dataclass(eq=False)
class Outcome:
    """One `when` rule, tested on every item of its kind."""

    rule: Rule
    matched: list[Item] = field(default_factory=list)
    undecided: dict[Item, str] = field(default_factory=dict)
    """The items that the sources say too little about, with the reason."""
    tested: int = 0

    def evidence(self, item: Item) -> list[Evidence]:
        """The rule, and what in the sources it was tested on."""
        if isinstance(item, Document) or not self.rule.condition:
            return [rule_evidence(self.rule), *([item.evidence] if isinstance(item, Document) else [])]
        cells = [cell for name in self.rule.condition.fields for cell in item.evidence_for(name)]
        return [rule_evidence(self.rule), *cells]


def rule_matches(case: Case) -> list[Outcome]:
    """One outcome for each rule with a `when`, in the file's order; rules with `check = false` too."""
    return case.derive(_test_rules)


def alert_outcomes(case: Case) -> list[Outcome]:
    return [outcome for outcome in rule_matches(case) if outcome.rule.then == "alert" and outcome.rule.check]


def unwritten_alert_rules(case: Case) -> list[Rule]:
    """The rules without a `when` that could call for an alert."""
    return [rule for rule in case.rules if not rule.when and (rule.then == "alert" or has(CALL_OUTS, rule.say))]


def rule_evidence(rule: Rule) -> Evidence:
    return Evidence(source="rules", place=rule.when or "", quote=rule.say[:400])


def _test_rules(case: Case) -> list[Outcome]:
    items = {each: _items(case, each) for each in {rule.each for rule in case.rules if rule.when and rule.each}}
    outcomes = []
    for rule in case.rules:
        if not (rule.condition and rule.each):
            continue
        outcomes.append(outcome := Outcome(rule, tested=len(items[rule.each])))
        for item, fields in items[rule.each].items():
            try:
                if rule.condition.holds(fields):
                    outcome.matched.append(item)
            except Undecided as reason:
                outcome.undecided[item] = str(reason)
    return outcomes


def _items(case: Case, each: str) -> dict[Item, Mapping[str, Value | None]]:
    if each == "holding":
        return {holding: holding.fields for holding in case.portfolio.holdings}
    return {document: _fields(case, document) for document in case.documents if document.kind in _KINDS[each]}


def _fields(case: Case, document: Document) -> dict[str, Value | None]:
    stamp = document.published or document.updated
    return {
        "sender": document.sender or None,
        "subject": document.title,
        "title": document.title,
        "text": document.text.removeprefix(document.title + "\n"),
        "url": document.url or None,
        "age_hours": max(case.age_hours(stamp), 0) if stamp else None,
    }
