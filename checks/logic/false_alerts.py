"""An alert that the report raises on a rule's grounds, where the rule does not match."""

import re

from qualitygate.checks.case import Case
from qualitygate.checks.ledger import Ledger
from qualitygate.checks.logic import vocabulary as known
from qualitygate.checks.logic.callouts import calls_out, read_callouts
from qualitygate.checks.logic.coverage import Coverage
from qualitygate.checks.logic.entries import Entry
from qualitygate.checks.logic.issues import issue
from qualitygate.checks.logic.matching import (
    Item,
    Outcome,
    alert_outcomes,
    rule_evidence,
    rule_matches,
    unwritten_alert_rules,
)
from qualitygate.checks.logic.omissions import why_it_matches
from qualitygate.checks.logic.phrases import find, has, is_asserted, pattern
from qualitygate.checks.logic.remarks import cites_limit, cites_value, is_on_topic
from qualitygate.portfolio.build import Holding
from qualitygate.text.claims import Claim
from qualitygate.text.words import is_negated, stems

_RULE_TALK = frozenset(stems(" ".join([*known.CALL_OUTS, *known.BRIEFING_WORDS, "tell always every rule raised"])))
_BRACKETED = re.compile(r"\([^()]*\)")
_ALERT_STEMS = frozenset(stems(" ".join(known.ALERT_WORDS)))


def check_false_alerts(case: Case, ledger: Ledger) -> None:
    outcomes = alert_outcomes(case)
    on_holdings = [outcome for outcome in outcomes if outcome.rule.each == "holding"]
    on_stories = [outcome for outcome in outcomes if outcome.rule.each != "holding"]
    for entry in case.derive(read_callouts).raised if outcomes else ():
        if entry.span and not ledger.flags_at(entry.span):
            found = (
                _holding_without_cause(case, entry, on_holdings)
                or _listed_without_cause(case, entry, on_holdings)
                or _story_without_cause(case, entry, on_stories)
            )
            if found:
                _flag(ledger, entry, *found)
    for claim in case.report.claims if on_holdings else ():
        _check_verdict(case, ledger, claim, on_holdings)


def _check_verdict(case: Case, ledger: Ledger, claim: Claim, outcomes: list[Outcome]) -> None:
    """`The 25% limit was breached`, where no holding matches that rule."""
    if not (verdict := find(known.FIRED, claim.text)) or claim.dates or ledger.flags_at(claim.span):
        return
    cited = [outcome for outcome in outcomes if cites_limit([claim], outcome.rule)]
    is_said = is_asserted(claim.text) and not has(known.QUIET_WORDS | known.NOTHING, claim.text)
    is_clear = all(outcome.tested and not outcome.matched and not outcome.undecided for outcome in cited)
    # With two limits in a sentence, the verdict may be on the other.
    is_only_limit = len(pattern(known.LIMIT_WORDS - known.FIRING_WORDS).findall(claim.text)) < 2
    has_cause = any(holding in case.derive(_causes) for holding in case.portfolio.mentions(claim))
    if cited and is_said and is_clear and is_only_limit and not has_cause and not unwritten_alert_rules(case):
        rule = cited[0].rule
        finding = issue(
            "alert.unfounded",
            "THRESHOLD",
            "CRITICAL",
            "A rule is said to have fired, though no holding matches it.",
            said=claim.text,
            correct=f"none of {cited[0].tested} holdings matches the rule “{rule.say}” ({rule.when})",
            span=claim.locate(*verdict.span()),
            evidence=[rule_evidence(rule)],
        )
        ledger.flag(finding)


def _causes(case: Case) -> dict[Item, list[Outcome]]:
    """For each item, the rules that match it or may do."""
    causes: dict[Item, list[Outcome]] = {}
    for outcome in rule_matches(case):
        for item in (*outcome.matched, *outcome.undecided) if outcome.rule.then not in ("P1", "P2") else ():
            causes.setdefault(item, []).append(outcome)
    return causes


def _holding_without_cause(case: Case, entry: Entry, outcomes: list[Outcome]) -> tuple[Outcome, Holding] | None:
    portfolio, causes = case.portfolio, case.derive(_causes)
    named = portfolio.mentions(entry.text) if outcomes else []
    if not named or (holding := named[0]) not in portfolio.holdings or any(other in causes for other in named[1:]):
        return None
    if any(holding in (portfolio.mentions(rule.say) or [holding]) for rule in unwritten_alert_rules(case)):
        return None
    # An alert on other grounds, such as news about the company, is the agent's own judgement.
    cited = [o for o in outcomes if cites_limit(entry.claims, o.rule) or cites_value(entry.claims, o.rule, holding)]
    if not cited or not _says_it_fired(entry, cited):
        return None
    if met := causes.get(holding):
        is_explained = any(o in cited or is_on_topic(entry.claims, o.rule, holding) for o in met)
        cited = [] if is_explained else [outcome for outcome in cited if cites_limit(entry.claims, outcome.rule)]
    return (cited[0], holding) if cited else None


def _listed_without_cause(case: Case, entry: Entry, outcomes: list[Outcome]) -> tuple[Outcome, Holding] | None:
    """`Alerts: ORVX, PLMN` gives no grounds of its own, so it rests on the rules."""
    claim, portfolio = entry.claims[0], case.portfolio
    if not outcomes or len(entry.claims) > 1 or entry.members or unwritten_alert_rules(case):
        return None
    if not (entry.block.group or has(known.ALERT_WORDS, claim.text)):
        return None
    named = portfolio.mentions(claim)
    in_brackets = portfolio.mentions(" ".join(_BRACKETED.findall(claim.text)))
    names = stems(" ".join(f"{holding.symbol} {holding.name}" for holding in named))
    rest = {stem for stem in claim.stems if stem[0].isalpha()}.difference(names, _ALERT_STEMS)
    strays = [holding for holding in named if holding in portfolio.holdings and holding not in case.derive(_causes)]
    return (outcomes[0], strays[0]) if strays and not (rest or in_brackets) and is_asserted(claim.text) else None


def _says_it_fired(entry: Entry, cited: list[Outcome]) -> bool:
    """An alerts section may also give a check that came out clear: `Orvex is 31 cents above your floor`."""
    text = entry.text
    is_clear = not is_asserted(entry.claims[0].text) or is_negated(text) or has(known.QUIET_WORDS, text)
    if is_clear or not (entry.block.group or calls_out(text)):
        return False
    ways = {known.COMPARATORS.get(word.lower()) for word in pattern(frozenset(known.COMPARATORS)).findall(text)}
    limits = [limit for outcome in cited if outcome.rule.condition for limit in outcome.rule.condition.limits]
    return not ways or any(("above" if ">" in limit.sign or limit.number < 0 else "below") in ways for limit in limits)


def _story_without_cause(case: Case, entry: Entry, outcomes: list[Outcome]) -> tuple[Outcome, Item] | None:
    if not outcomes or unwritten_alert_rules(case):
        return None
    coverage, parts = case.derive(Coverage), [entry, *entry.members]
    subject = next((found[0] for part in parts if (found := coverage.subjects.get(part))), None)
    touched = [
        other for part in parts for story in coverage.touched.get(part, []) for other in coverage.thread_of(story)
    ]
    if not subject or any(document in case.derive(_causes) for story in touched for document in story.documents):
        return None
    document = subject.documents[-1]
    outcomes = [outcome for outcome in outcomes if (outcome.rule.each == "message") == (document.kind == "message")]
    # A `when` is often narrower than what its rule says, and the agent reads the words. "Alert" may be the news, too.
    asked = {stem for outcome in outcomes for stem in stems(outcome.rule.say)} - _RULE_TALK
    # In plain text, a masthead may have been taken for the headline.
    top = stems(" ".join(passage.text for passage in document.passages[:3])) if document.title.isupper() else []
    is_akin = asked & {*subject.title, *top} or len(asked & {*stems(entry.text), *subject.stems}) > 1
    return (outcomes[0], document) if outcomes and not is_akin and not has(known.ALERT_WORDS, document.text) else None


def _flag(ledger: Ledger, entry: Entry, outcome: Outcome, item: Item) -> None:
    claim = max(entry.claims[:4], key=lambda claim: (len(claim.stems) > 1, has(known.CALL_OUTS, claim.text)))
    ledger.flag(
        issue(
            "alert.unfounded",
            "THRESHOLD",
            "CRITICAL",
            f"An alert is raised for {item.label}, though no rule calls for one.",
            said=entry.text,
            correct=why_it_matches(outcome, item, "does not match"),
            span=claim.span,
            evidence=outcome.evidence(item),
        )
    )
