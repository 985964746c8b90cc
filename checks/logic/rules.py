"""Holds the report to the rules that code can test. Whether a paraphrase covers an item is left to the judge."""

from dataclasses import dataclass, field
from functools import cached_property

from qualitygate.checks.case import Case
from qualitygate.checks.claims.assessment import Assessments, as_doubt
from qualitygate.checks.logic.breaches import left_out, missing_alert, seems_left_out, unfounded_alert, wrong_priority
from qualitygate.checks.logic.labels import ALL_CLEAR, read_labels
from qualitygate.checks.logic.matching import Item, Outcome, rule_matches
from qualitygate.checks.logic.mentions import Mention, Mentions
from qualitygate.portfolio.model import Holding
from qualitygate.rules import Rule
from qualitygate.sources.model import Document
from qualitygate.text.claims import Block, Claim
from qualitygate.text.words import bare_words
from qualitygate.verdict import Doubt, LogicIssue

_LEVELS = {"P0": 0, "P1": 1, "P2": 2}
_GRAVEST_FIRST = ["alert", "P0", "mention", "P1", "P2"]
_HOURS_DUE = {"message": 7 * 24, "article": 48}
"""A mailbox or a feed also holds what earlier reports covered."""


@dataclass
class RuleResult:
    rule: Rule
    outcome: Outcome | None = None
    """None for a rule in words alone."""
    due: list[Item] = field(default_factory=list)
    """The items that match it and belong in this morning's report."""
    findings: dict[object, LogicIssue] = field(default_factory=dict)
    """By the item at fault."""
    doubts: list[Doubt] = field(default_factory=list)
    unchecked: str = ""
    """Why it was not checked, or not for every item."""


def check_rules(case: Case, assessments: Assessments) -> list[RuleResult]:
    """One result for each rule that takes part, in the file's order."""
    outcomes = {id(outcome.rule): outcome for outcome in rule_matches(case)}
    results = [RuleResult(rule, outcomes.get(id(rule))) for rule in case.rules if rule.check]
    audit, faulted = _Audit(case, assessments), set[Item]()
    for result in results:
        if not result.outcome:
            result.unchecked = "it has no test, so it needs a judge that can follow instructions"
    # One finding for each item, by the gravest rule that it breaks.
    tested = [(result, result.outcome) for result in results if result.outcome]
    for result, outcome in sorted(tested, key=lambda pair: _GRAVEST_FIRST.index(pair[0].rule.then or "P2")):
        result.due = [item for item in outcome.matched if _is_due(case, outcome.rule, item)]
        open_items = {item: why for item, why in outcome.undecided.items() if _is_due(case, outcome.rule, item)}
        for item in result.due:
            match audit.test(outcome, item) if item not in faulted else None:
                case LogicIssue() as finding:
                    result.findings[item] = finding
                    faulted.add(item)
                case Doubt() as doubt:
                    result.doubts.append(doubt)
                    faulted.add(item)
                case str() as reason:
                    open_items[item] = reason
        result.unchecked = outcome.error or _why_open(open_items)
    if alerts := next((result for result, _ in tested if result.rule.then == "alert"), None):
        alerts.findings |= audit.unfounded_alerts(alerts.rule)
    return results


def _why_open(items: dict[Item, str]) -> str:
    if not items:
        return ""
    item, reason = next(iter(items.items()))
    return f"{reason} for {item.label[:80]}" + f" and {len(items) - 1} more" * (len(items) > 1)


def _is_due(case: Case, rule: Rule, item: Item) -> bool:
    if not isinstance(item, Document) or "age_hours" in (rule.when or rule.query or "").lower():
        return True
    stamp = item.published or item.updated
    is_new = not stamp or case.age_hours(stamp) <= _HOURS_DUE["message" if item.kind == "message" else "article"]
    return is_new or bool(case.alignment.blocks_about(item))


class _Audit:
    def __init__(self, case: Case, assessments: Assessments) -> None:
        self._case, self._assessments = case, assessments

    @cached_property
    def _mentions(self) -> Mentions:
        return Mentions(self._case, self._assessments)

    @cached_property
    def _demands(self) -> dict[Item, set[str | None]]:
        """What each item is, or may be, by all the rules with a test."""
        found: dict[Item, set[str | None]] = {}
        for outcome in rule_matches(self._case):
            for item in [*outcome.matched, *outcome.undecided]:
                found.setdefault(item, set()).add(outcome.rule.then)
        return found

    @cached_property
    def _has_rule_in_words(self) -> bool:
        """Such a rule may account for any alert or priority."""
        return any(not rule.has_test for rule in self._case.rules)

    @cached_property
    def _all_clear(self) -> Claim | None:
        return next((claim for claim in self._case.report.claims if bare_words(claim.text) in ALL_CLEAR), None)

    def test(self, outcome: Outcome, item: Item) -> LogicIssue | Doubt | str | None:
        """A fault, a suspicion, the reason why code cannot tell, or None where the report does as the rule says."""
        mention, then = self._mentions.of(item), outcome.rule.then
        if not mention.sure and not mention.likely:
            finding = left_out(outcome, item)
            return None if then == "P2" else finding if mention.is_absent else seems_left_out(finding)
        if then == "alert":
            return self._test_alert(outcome, item, mention)
        if then in _LEVELS:
            return self._test_priority(outcome, item, mention)
        return None if mention.sure else "only a judge can tell that the report does so"

    def _test_alert(self, outcome: Outcome, item: Item, mention: Mention) -> LogicIssue | Doubt | str | None:
        labels = self._case.derive(read_labels)
        if any(labels[claim.block].is_alert or labels[claim.block].is_urgent for claim in mention.sure):
            return None
        finding = missing_alert(outcome, item)
        if self._all_clear and not any(label.is_alert for label in labels.values()):
            return finding.model_copy(update={"agent_said": self._all_clear.text, "span": self._all_clear.span})
        if mention.sure and all(self._is_plain(claim, item, outcome) for claim in mention.sure):
            return finding
        return "only a judge can tell whether the report raises the alert"

    def _is_plain(self, claim: Claim, item: Item, outcome: Outcome) -> bool:
        """Whether code has read all of a mention, and of what could make an alert of it."""
        if self._mentions.is_all_read:
            return True
        block, fields = claim.block, outcome.rule.condition.fields if outcome.rule.condition else []
        if not isinstance(item, Holding) or not self._is_read(*self._case.report.surroundings(block)[:1]):
            return False
        grounds = [item[name].value for name in fields if item[name]]
        has_grounds = any(f.matches(value) for each in block.claims for f in each.figures for value in grounds)
        is_row = block.kind != "paragraph"
        return self._is_read(block) if has_grounds or is_row else self._assessments[claim].is_settled

    def _is_read(self, *blocks: Block) -> bool:
        return all(self._assessments[claim].is_settled for block in blocks for claim in block.claims)

    def _test_priority(self, outcome: Outcome, item: Item, mention: Mention) -> LogicIssue | Doubt | str | None:
        labels, wanted = self._case.derive(read_labels), _LEVELS[outcome.rule.then or ""]
        if any(_LEVELS.get(then or "", wanted) < wanted for then in self._demands[item]):
            return None  # the most urgent rule wins
        blocks = [*(claim.block for claim in mention.sure), *mention.likely]
        levels = {block: level for block in blocks if (level := labels[block].level) is not None}
        if not levels:
            return (
                None
                if wanted == _LEVELS["P2"] and not any(labels[b].is_urgent for b in blocks)
                else "code found no P0, P1 or P2"
            )
        block = min(levels, key=levels.__getitem__)
        may_be_higher = self._has_rule_in_words or "alert" in self._demands[item] or "least" in outcome.rule.say
        if wanted in levels.values() or (levels[block] < wanted and may_be_higher):
            return None if mention.sure or wanted == _LEVELS["P2"] else "only a judge can tell that the report does so"
        finding = wrong_priority(outcome, item, levels[block])
        finding.span = labels[block].span or block.claims[0].span
        is_sure = any(claim.block in levels for claim in mention.sure) and not any(
            labels[b].is_urgent for b in blocks if b not in levels
        )
        return finding if is_sure else as_doubt(finding)

    def unfounded_alerts(self, rule: Rule) -> dict[object, LogicIssue]:
        """A plain statement about a holding, marked as an alert, where no rule calls for anything."""
        found: dict[object, LogicIssue] = {}
        is_settled = not self._has_rule_in_words and all(not o.error and o.rule.when for o in rule_matches(self._case))
        labels = self._case.derive(read_labels) if is_settled and rule.each == "holding" else {}
        for block, label in labels.items():
            is_plain_alert = label.is_alert and not label.is_heading and block.claims and self._is_read(block)
            named = self._case.portfolio.mentions(block.text) if is_plain_alert and block.kind != "row" else []
            if len(named) == 1 and named[0] not in self._demands and self._assessments[block.claims[0]].proved:
                finding = unfounded_alert(rule, named[0], block.claims[0])
                # Beside other holdings under one heading, it may only be there to compare them with.
                if block.kind == "item" or not self._case.report.surroundings(block):
                    found[named[0]] = finding
        return found
