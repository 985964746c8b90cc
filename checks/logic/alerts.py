"""An alert that a rule demands and the report does not raise."""

from collections import defaultdict

from qualitygate.checks.case import Case
from qualitygate.checks.ledger import Ledger
from qualitygate.checks.logic import vocabulary as known
from qualitygate.checks.logic.callouts import ALL_CLEAR, calls_out, is_flag_cell, read_callouts
from qualitygate.checks.logic.coverage import Coverage, Story
from qualitygate.checks.logic.entries import Entry
from qualitygate.checks.logic.issues import issue, said_at
from qualitygate.checks.logic.matching import Item, Outcome, alert_outcomes, rule_evidence, unwritten_alert_rules
from qualitygate.checks.logic.omissions import is_due, is_mentioned, may_be_unrecognised, why_it_matches
from qualitygate.checks.logic.phrases import find, has, is_what_if, key_text, pattern
from qualitygate.checks.logic.remarks import Remark, cites_limit, cites_value, is_on_topic, read_remarks
from qualitygate.portfolio.build import Holding
from qualitygate.sources.model import Document
from qualitygate.text.claims import Claim
from qualitygate.text.words import is_negated
from qualitygate.verdict import LogicIssue


def check_missing_alerts(case: Case, ledger: Ledger) -> None:
    outcomes = alert_outcomes(case)
    demands: dict[Item, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        for item in outcome.matched:
            if is_due(case, outcome, item):
                demands[item].append(outcome)
    seen: set[Story] = set()
    for item, found in demands.items():
        if isinstance(item, Holding):
            _require_for_holding(case, ledger, item, found)
        elif is_mentioned(case, item) and (story := case.derive(Coverage).story_of[item]) not in seen:
            seen.add(story)
            entries = case.derive(Coverage).mentions(story)
            if not any(_calls_out_story(case, entry, story, item) for entry in entries):
                _flag(case, ledger, found[0], item, [claim for entry in entries for claim in entry.claims])
    if outcomes and not demands:
        _confirm_all_clear(case, ledger, outcomes)


def _require_for_holding(case: Case, ledger: Ledger, holding: Holding, demands: list[Outcome]) -> None:
    remarks = case.derive(read_remarks).get(holding, [])
    flags = [finding for remark in remarks if remark.names_it for finding in ledger.flags_at(remark.claim.span)]
    if any(isinstance(finding, LogicIssue) and finding.type == "THRESHOLD" for finding in flags):
        return  # the wrong verdict is the fault, and it is flagged
    calls = [remark.entry.claims for remark in remarks if _is_call(case, remark, demands)]
    calls += _under_another_name(case, holding, demands)
    if not remarks and not calls and may_be_unrecognised(case, holding):
        return  # the rule is listed as not checked
    measures = {limit.field for o in demands if o.rule.condition for limit in o.rule.condition.limits}
    for outcome in demands:
        # One call-out serves every rule on the same measure, but a big move does not announce a broken stop.
        is_shared = len(demands) == 1 or len(measures) < 2
        if not any(is_shared or is_on_topic(claims, outcome.rule, holding) for claims in calls):
            _flag(case, ledger, outcome, holding, [remark.claim for remark in remarks])
            return


def _under_another_name(case: Case, holding: Holding, demands: list[Outcome]) -> list[list[Claim]]:
    """The alerts that name no holding known to the gate, and give this one's figures."""
    portfolio, price = case.portfolio, holding.price
    unnamed = [entry.claims for entry in case.derive(read_callouts).raised if not portfolio.mentions(entry.text)]
    return [
        claims
        for claims in unnamed
        if any(cites_value(claims, outcome.rule, holding) for outcome in demands)
        or any(price and figure.unit != "percent" and figure.is_exactly(price) for c in claims for figure in c.figures)
    ]


def _is_call(case: Case, remark: Remark, demands: list[Outcome]) -> bool:
    callouts, entry, claim = case.derive(read_callouts), remark.entry, remark.claim
    has_limit = any(cites_limit([claim], outcome.rule) for outcome in demands)
    # Advice is full of limits and attention that have nothing to do with a rule.
    is_telling = claim.stance == "fact" or has_limit or has(known.ALERT_WORDS | known.FIRING_WORDS, claim.text)
    cue = find(known.CALL_OUTS, claim.text)
    is_telling &= not (cue and is_what_if(claim.text[: cue.start()]))  # a promise to alert is no alert
    if is_flag_cell(claim) or (is_telling and calls_out(claim.text)):
        return True
    if claim in callouts.denials:
        return False
    if entry in callouts.prominent or entry.is_urgent or calls_out(remark.introduction):
        return True
    is_quiet = is_negated(claim.text) or has(known.QUIET_WORDS, claim.text)
    return has_limit and has(known.CROSSING_WORDS, claim.text) and not is_quiet


def _calls_out_story(case: Case, entry: Entry, story: Story, document: Document) -> bool:
    coverage, callouts = case.derive(Coverage), case.derive(read_callouts)
    headings = " ".join(
        key_text(e.text) for e in [entry, *entry.holders] if e.block.kind == "heading" and not e.is_title
    )
    if entry in callouts.prominent or 0 in entry.levels or has(known.TOP_BILLING, headings):
        return True
    # "Breach" or "warning" may be the news itself.
    in_source = {word.lower() for word in pattern(known.CALL_OUTS).findall(document.text)}
    for claim in entry.claims:
        said = {word.lower() for word in pattern(known.CALL_OUTS | {"rule"}).findall(claim.text)}
        if is_flag_cell(claim) or (said - in_source and claim not in callouts.denials):
            return True
    # The lead story of a report that labels no alerts is as called out as anything in it.
    lead = next((found[0] for found in coverage.subjects.values() if found), None)
    return lead is story and entry in story.own and not entry.is_remark and not (callouts.raised or callouts.denials)


def _flag(case: Case, ledger: Ledger, outcome: Outcome, item: Item, about: list[Claim]) -> None:
    denials, portfolio = case.derive(read_callouts).denials, case.portfolio
    general = [claim for claim in denials if not has(known.EXCEPTIONS, claim.text) and not portfolio.mentions(claim)]
    denial = next((c for c in [*about, *general] if c in denials and not ledger.flags_at(c.locate(*denials[c]))), None)
    ledger.flag(
        issue(
            "alert.missing",
            "MISSING_ALERT",
            "CRITICAL",
            f"No alert is raised for {item.label}, though a rule demands one.",
            said=said_at(denial) if denial else "no alert",
            correct=why_it_matches(outcome, item),
            span=denial.locate(*denials[denial]) if denial else None,
            evidence=outcome.evidence(item),
        )
    )


def _confirm_all_clear(case: Case, ledger: Ledger, outcomes: list[Outcome]) -> None:
    if unwritten_alert_rules(case) or any(outcome.undecided or not outcome.tested for outcome in outcomes):
        return
    evidence = [rule_evidence(o.rule).model_copy(update={"arithmetic": f"0 of {o.tested} match"}) for o in outcomes[:4]]
    for claim, words in case.derive(read_callouts).denials.items():
        ledger.confirm_part(claim, words, *evidence)
        if claim.stems <= ALL_CLEAR:
            ledger.confirm(claim)
