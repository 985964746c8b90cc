"""Priority rules, both ways: an item ranked too low, and one ranked higher than any rule allows."""

from collections import defaultdict

from qualitygate.checks.case import Case
from qualitygate.checks.ledger import Ledger
from qualitygate.checks.logic import vocabulary as known
from qualitygate.checks.logic.coverage import Coverage, Story
from qualitygate.checks.logic.entries import Entry
from qualitygate.checks.logic.issues import issue
from qualitygate.checks.logic.listing import Listing
from qualitygate.checks.logic.marks import CODE
from qualitygate.checks.logic.matching import Item, Outcome, rule_matches
from qualitygate.checks.logic.omissions import is_due, left_out
from qualitygate.checks.logic.phrases import has, pattern
from qualitygate.checks.logic.remarks import read_remarks
from qualitygate.portfolio.build import Holding
from qualitygate.rules import Rule
from qualitygate.sources.model import Document
from qualitygate.verdict import Severity

_LEVELS = {"P0": 0, "P1": 1, "P2": 2}
Demand = tuple[Outcome, Item]


def check_priorities(case: Case, ledger: Ledger) -> None:
    outcomes = [outcome for outcome in rule_matches(case) if outcome.rule.then in _LEVELS]
    demands: dict[object, list[Demand]] = defaultdict(list)
    for outcome in outcomes:
        for item in outcome.matched:
            demands[_subject(case, item)].append((outcome, item))
    for subject, found in demands.items():
        binding = [(outcome, item) for outcome, item in found if outcome.rule.check and is_due(case, outcome, item)]
        if not binding:
            continue
        outcome, item = min(binding, key=lambda demand: _level(demand[0].rule))
        own, mentions = _entries(case, subject, item)
        level = _level(outcome.rule)
        ranked = [entry for entry in own if entry.levels]
        if _has_stray_at(case, level) and not any(entry.levels and min(entry.levels) <= level for entry in mentions):
            ledger.unchecked_rules[outcome.rule.say] = f"cannot tell which item is {item.label[:80]}"
        elif ranked:
            if all(min(entry.levels) > level for entry in ranked):
                _flag(ledger, ranked[0], outcome, item, "lower")
            elif max(ranked[0].levels) < level and not _could_be_higher(case, found, max(ranked[0].levels)):
                _flag(ledger, ranked[0], outcome, item, "higher")
        elif level == 2 or not mentions or any(entry.levels and min(entry.levels) <= level for entry in mentions):
            continue
        elif _ranks_others(case, own):
            ledger.flag(left_out(outcome, item, mentions[0]))
        else:
            ledger.unchecked_rules[outcome.rule.say] = f"the report gives no priority for {item.label[:80]}"


def _has_stray_at(case: Case, level: int) -> bool:
    """An item of that priority that matches no source may be the one in question."""
    has_stories = bool(case.derive(Coverage).stories)
    return has_stories and any(min(entry.levels, default=3) <= level < 2 for entry in case.derive(Listing).strays)


def _level(rule: Rule) -> int:
    return _LEVELS[rule.then or ""]


def _subject(case: Case, item: Item) -> object:
    return case.derive(Coverage).story_of[item] if isinstance(item, Document) else item


def _entries(case: Case, subject: object, item: Item) -> tuple[list[Entry], list[Entry]]:
    """The entries that list an item, the surest first, and all that mention it."""
    if isinstance(subject, Story):
        own = sorted(subject.own, key=lambda entry: (not entry.is_labelled, not entry.block.group, -subject.own[entry]))
        mentions = case.derive(Coverage).mentions(subject)
    else:
        remarks = case.derive(read_remarks).get(item, []) if isinstance(item, Holding) else []
        own = mentions = list(dict.fromkeys(remark.entry for remark in remarks))
    return [entry for entry in own if not entry.is_remark or entry.own], mentions


def _ranks_others(case: Case, own: list[Entry]) -> bool:
    """Whether an item is missing from a ranked list, and does not stand under a label that the gate cannot read."""
    listing = case.derive(Listing)
    is_listed = any(entry.block.group or entry.block.kind == "heading" or len(entry.holders) > 1 for entry in own)
    has_stray_label = any(
        e.is_label and not e.members and e.own and e.own.place == "field" for e in listing.coverage.entries
    )
    has_p0 = any(entry.mark and entry.mark.is_coded and 0 in entry.levels for entry in listing.ranked)
    return bool(listing.ranked) and not has_stray_label and (has_p0 or not is_listed)


def _could_be_higher(case: Case, demands: list[Demand], level: int) -> bool:
    """Whether another rule, with or without `when`, could account for that priority."""
    items = [item for _, item in demands]
    if any(_level(outcome.rule) <= level or has(known.AT_LEAST, outcome.rule.say) for outcome, _ in demands):
        return True
    for outcome in rule_matches(case):
        is_higher = _LEVELS.get(outcome.rule.then or "", 0 if outcome.rule.then == "alert" else 3) <= level
        if is_higher and any(item in outcome.undecided or item in outcome.matched for item in items):
            return True
    return any(_may_grant(rule, level) for rule in case.rules if not rule.when)


def _may_grant(rule: Rule, level: int) -> bool:
    named = [int(code[0][-1]) for code in CODE.finditer(f"{rule.say} {rule.then or ''}")]
    if named:
        return min(named) <= level or has(known.AT_LEAST, rule.say)
    worded = pattern(frozenset(known.PRIORITY_WORDS)).findall(rule.say)
    is_raising = any(min(known.LEVELS[known.PRIORITY_WORDS.get(word.lower(), "top")]) <= level for word in worded)
    return is_raising or has(known.PRIORITY_KEYS | known.CALL_OUTS | known.PROMOTIONS, rule.say)


def _flag(ledger: Ledger, entry: Entry, outcome: Outcome, item: Item, way: str) -> None:
    assert entry.mark
    rule = outcome.rule
    severity: Severity = "CRITICAL" if rule.then == "P0" else "MAJOR"
    # An inherited label is shared with other items, so the finding points at the entry's own first words.
    span = entry.mark.span if entry.own and entry.mark.span else entry.claims[0].span
    finding = issue(
        f"priority.too_{'low' if way == 'lower' else 'high'}",
        "PRIORITY",
        severity,
        f"{item.label} is ranked {way} than the rules say.",
        said=f"{entry.mark.text}: {item.label}",
        correct=f"{rule.then}, by the rule “{rule.say}”",
        span=span,
        evidence=outcome.evidence(item),
    )
    if not ledger.flag(finding):  # another fault in the same words does not hide this one
        ledger.flag(finding.model_copy(update={"span": None}))
