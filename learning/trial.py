"""Trying a change of rules, or an added check, on past mornings before it takes effect."""

from dataclasses import dataclass, field
from datetime import date

from qualitygate.checks.added.registry import added_checks
from qualitygate.checks.case import Case
from qualitygate.checks.gate import Gate
from qualitygate.checks.logic.matching import rule_matches
from qualitygate.errors import GateError
from qualitygate.learning.editing import SettingValue
from qualitygate.learning.misses import misses
from qualitygate.learning.replay import case_today, difference, runs_to_replay, varied
from qualitygate.rules import Rule
from qualitygate.settings.config import Config
from qualitygate.store import Store
from qualitygate.verdict import Finding, Verdict


@dataclass
class Trial:
    """A change to the gate, and what it would have done."""

    rule: Rule | None = None
    setting: tuple[str, SettingValue] | None = None
    replaces: Rule | None = None
    """The rule that goes, whether or not another takes its place."""
    mornings: int = 0
    matched: list[tuple[date, str]] = field(default_factory=list)
    """The items that the rule is about, whether the report dealt with them or not."""
    no_longer_matched: list[tuple[date, str]] = field(default_factory=list)
    unchecked: list[tuple[date, str]] = field(default_factory=list)
    """The mornings on which the rule could not be tested on everything, with the reason."""
    flagged: list[tuple[date, Finding]] = field(default_factory=list)
    doubts: int = 0
    right: int = 0
    """How many of those flagged are errors that the user reported."""
    unreadable: int = 0

    @property
    def can_be_tried(self) -> bool:
        """A link that is dead today may have worked then, and a rule without a test needs a judge."""
        if self.rule:
            return self.rule.has_test and self.rule.check
        return bool(self.setting and self.setting[0] != "check_links") and not self.is_removal

    @property
    def is_removal(self) -> bool:
        return self.setting[1] is None if self.setting else not self.rule

    @property
    def precision(self) -> float:
        return self.right / len(self.flagged) if self.flagged else 0


def try_on_past_runs(config: Config, store: Store, agent: str, trials: list[Trial]) -> None:
    trials = [trial for trial in trials if trial.can_be_tried]
    reported = misses(store, agent).read()
    for run in runs_to_replay(store, agent) if trials else ():
        try:
            case, verdict, day = case_today(config, run), run.verdict(), run.record().day
        except GateError:
            for trial in trials:
                trial.unreadable += 1
            continue
        known = _audited(case, case.rules) if any(trial.rule for trial in trials) else verdict
        for trial in trials:
            if trial.rule:
                kept = [rule for rule in case.rules if not trial.replaces or rule.id != trial.replaces.id]
                tried = _audited(case, [*kept, trial.rule])
                found = difference(tried.findings, known.findings)
                trial.doubts += sum(doubt not in known.doubts for doubt in tried.doubts)
                _note_matches(trial, varied(case, [trial.rule, *filter(None, [trial.replaces])]), day)
            else:
                found = _added_findings(case, trial, verdict)
            trial.mornings += 1
            trial.flagged += [(day, finding) for finding in found]
            trial.right += sum(any(m.run == run.id and m.is_caught_by(each) for m in reported) for each in found)


def _audited(case: Case, rules: list[Rule]) -> Verdict:
    return Gate(
        varied(case, rules, checks=["logic"], verify_changes_over=None, must_confirm=[], own_checks=[])
    ).verdict()


def _note_matches(trial: Trial, case: Case, day: date) -> None:
    """The case's rules are the new one, and the one that it replaces."""
    new, *old = rule_matches(case)
    labels = {item.label for item in new.matched}
    trial.matched += [
        (day, item.label + (f" ({new.facts[item]})" if new.facts.get(item) else "")) for item in new.matched
    ]
    trial.no_longer_matched += [(day, item.label) for each in old for item in each.matched if item.label not in labels]
    gaps = [new.error, *(f"{why} for {item.label[:80]}" for item, why in new.undecided.items())]
    trial.unchecked += [(day, why) for why in gaps if why][:1]


def _added_findings(case: Case, trial: Trial, verdict: Verdict) -> list[Finding]:
    plain = varied(case, verify_changes_over=None, must_confirm=[], own_checks=[])
    tightened = varied(plain, None, **dict(filter(None, [trial.setting])))
    # The stored outcomes hold what that morning's judge confirmed.
    is_read_alike = [claim.span for claim in verdict.claims] == [claim.span for claim in case.report.claims]
    tightened.outcomes = verdict.claims if is_read_alike else Gate(plain).verdict().claims
    added = added_checks(tightened.settings).items()
    checks = [check for name, check in added if name not in added_checks(plain.settings)]
    return difference([finding for check in checks for finding in check(tightened).findings], verdict.findings)
