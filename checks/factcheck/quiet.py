"""Claims that there is nothing to report, or no alert. They are claims about the sources like any other."""

from qualitygate.checks.case import Case
from qualitygate.checks.claims.assessment import Assessment, Assessments
from qualitygate.checks.logic.labels import ALL_CLEAR
from qualitygate.checks.logic.matching import rule_evidence, rule_matches
from qualitygate.sources.model import Document
from qualitygate.text.words import bare_words
from qualitygate.verdict import Evidence

_NEW_FOR_HOURS = 48
_LONGEST = 30


def read_quiet_morning(case: Case) -> Assessments:
    found = {}
    for claim in case.report.claims:
        words = bare_words(claim.text) if len(claim.text) < _LONGEST else ""
        if words.removesuffix(" today") == "nothing to report":
            found[claim] = Assessment(support=_nothing_is_new(case))
        elif words in ALL_CLEAR:
            found[claim] = Assessment(support=_no_alert_is_due(case))
    return found


def _nothing_is_new(case: Case) -> list[Evidence]:
    names = ", ".join(source.name for source in case.sources if not source.error)[:200]
    evidence = Evidence(source=names, quote=f"No item of the last {_NEW_FOR_HOURS} hours")
    return [evidence] if all(_is_old_news(case, document) for document in case.documents) else []


def _no_alert_is_due(case: Case) -> list[Evidence]:
    outcomes = [outcome for outcome in rule_matches(case) if outcome.rule.then == "alert"]
    is_tested = all(rule.has_test or not rule.check for rule in case.rules)
    if not is_tested or any(outcome.matched or outcome.undecided or outcome.error for outcome in outcomes):
        return []
    return [
        rule_evidence(each.rule).model_copy(update={"arithmetic": f"0 of {each.tested} match"}) for each in outcomes
    ]


def _is_old_news(case: Case, document: Document) -> bool:
    if not (document.passages or document.tables or document.events):
        return True
    stamp = document.published
    return document.kind == "article" and stamp is not None and case.age_hours(stamp) > _NEW_FOR_HOURS
