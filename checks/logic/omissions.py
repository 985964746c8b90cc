"""Items that a rule demands and the report leaves out, and rules that code cannot test."""

from qualitygate.checks.case import Case
from qualitygate.checks.ledger import Ledger
from qualitygate.checks.logic.coverage import Coverage
from qualitygate.checks.logic.entries import Entry
from qualitygate.checks.logic.issues import issue
from qualitygate.checks.logic.listing import Listing
from qualitygate.checks.logic.matching import Item, Outcome, rule_matches
from qualitygate.checks.logic.remarks import read_remarks
from qualitygate.portfolio.build import Holding
from qualitygate.sources.model import Document
from qualitygate.text.figures import show
from qualitygate.text.words import is_english, stems
from qualitygate.verdict import LogicIssue

_GRAVEST_FIRST = ["alert", "P0", "mention", "P1", "P2", None]
_EMPTY_IS_NORMAL = {"message": ("mbox",), "article": ("rss", "atom")}
_HOURS_DUE = {"article": 48, "message": 7 * 24}


def list_unchecked_rules(case: Case, ledger: Ledger) -> None:
    for rule in case.rules:
        if rule.check and not rule.when:
            ledger.unchecked_rules[rule.say] = "it has no `when`, so it needs a judge that can follow instructions"
    for outcome in rule_matches(case):
        if not outcome.rule.check:
            continue
        if not outcome.tested and not _is_quiet_day(case, outcome):
            ledger.unchecked_rules[outcome.rule.say] = f"no {outcome.rule.each} was found in the sources"
        elif open_items := [item for item in outcome.undecided if is_due(case, outcome, item)]:
            others = f" and {len(open_items) - 1} more" if len(open_items) > 1 else ""
            reason = outcome.undecided[open_items[0]]
            ledger.unchecked_rules[outcome.rule.say] = f"{reason} for {open_items[0].label[:80]}{others}"


def _is_quiet_day(case: Case, outcome: Outcome) -> bool:
    """A mailbox or a feed that was read and is empty leaves nothing to test."""
    formats = _EMPTY_IS_NORMAL.get(outcome.rule.each or "", ())
    return any(source.format in formats and not source.error for source in case.sources)


def check_omissions(case: Case, ledger: Ledger) -> None:
    """One finding for each item, by the gravest rule that demands it."""
    outcomes = [outcome for outcome in rule_matches(case) if outcome.rule.check]
    ledger.logic_checks_run += sum(outcome.tested for outcome in outcomes)
    seen: set[object] = set()
    for outcome in sorted(outcomes, key=lambda outcome: _GRAVEST_FIRST.index(outcome.rule.then)):
        for item in outcome.matched if outcome.rule.then != "P2" else ():
            subject = item if isinstance(item, Holding) else case.derive(Coverage).story_of[item]
            if subject not in seen and is_due(case, outcome, item) and not is_mentioned(case, item):
                seen.add(subject)
                if may_be_unrecognised(case, item):
                    ledger.unchecked_rules[outcome.rule.say] = (
                        f"cannot tell whether the report covers {item.label[:80]}"
                    )
                elif not (isinstance(item, Holding) and outcome.rule.then == "alert"):  # that is a missing alert
                    ledger.flag(left_out(outcome, item))


def may_be_unrecognised(case: Case, item: Item) -> bool:
    """Whether the report may deal with it under another name, or in another language."""
    if isinstance(item, Holding):
        # The sources give only its ticker, and the report may use its name.
        price = None if item.name else item.price
        return bool(price) and any(figure.value == price for claim in case.report.claims for figure in claim.figures)
    listing = case.derive(Listing)
    is_translated = is_english(item.text) != case.report.is_english
    # One entry may cover a mail and its follow-up under a changed subject.
    subject = set(stems(item.title))
    is_folded_in = len(subject) > 1 and any(
        other is not item
        and other.sender == item.sender
        and subject <= set(stems(other.title))
        and is_mentioned(case, other)
        for other in (case.documents if item.sender else ())
    )
    return bool(listing.strays) or is_folded_in or (is_translated and listing.has_unexplained_text)


def is_mentioned(case: Case, item: Item) -> bool:
    if isinstance(item, Holding):
        return item in case.derive(read_remarks)
    coverage = case.derive(Coverage)
    return bool(coverage.mentions(coverage.story_of[item]))


def is_due(case: Case, outcome: Outcome, item: Item) -> bool:
    """Whether the item belongs in this morning's report. A feed or a mailbox also holds what earlier ones covered."""
    rule = outcome.rule
    if not isinstance(item, Document) or (rule.condition and "age_hours" in rule.condition.fields):
        return True
    stamp = item.published or item.updated
    return not stamp or case.age_hours(stamp) <= _HOURS_DUE[rule.each or "article"] or is_mentioned(case, item)


def left_out(outcome: Outcome, item: Item, passing: Entry | None = None) -> LogicIssue:
    rule = outcome.rule
    return issue(
        "rule.left_out",
        "MISSING_ALERT",
        "MAJOR" if rule.then == "P1" else "CRITICAL",
        f"{item.label} is {'not among the ranked items' if passing else 'left out'}, though a rule demands it.",
        said=f"only in passing: {passing.text}" if passing else "nothing",
        correct=why_it_matches(outcome, item),
        evidence=outcome.evidence(item),
    )


def why_it_matches(outcome: Outcome, item: Item, verb: str = "matches") -> str:
    rule, values = outcome.rule, ""
    if isinstance(item, Holding) and rule.condition:
        numbers = {name: item[name].number for name in rule.condition.fields}
        values = ", ".join(f"{name} is {show(number)}" for name, number in numbers.items() if number is not None)
    return f"{item.label[:120]} {verb} the rule “{rule.say}” ({'; '.join(filter(None, [values, rule.when]))})"
