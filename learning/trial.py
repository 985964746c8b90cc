"""Trying a new rule or added check on past mornings before it takes effect."""

from dataclasses import dataclass, field
from datetime import date

from qualitygate.checks.added.registry import added_checks
from qualitygate.checks.case import Case
from qualitygate.checks.gate import Gate
from qualitygate.checks.logic.matching import rule_matches
from qualitygate.errors import GateError
from qualitygate.learning.misses import misses
from qualitygate.learning.replay import case_today, difference, runs_to_replay, varied
from qualitygate.rules import Rule
from qualitygate.settings.config import Config
from qualitygate.store import Store
from qualitygate.verdict import Finding, Verdict


@dataclass
class Trial:
    """A way to tighten the gate, and what it would have done."""

    rule: Rule | None = None
    setting: tuple[str, float | bool | list[str]] | None = None
    mornings: int = 0
    matched: list[tuple[date, str]] = field(default_factory=list)
    """The items that the rule is about, whether the report dealt with them or not."""
    flagged: list[tuple[date, Finding]] = field(default_factory=list)
    right: int = 0
    """How many of those flagged are errors that the user reported."""
    unreadable: int = 0

    @property
    def can_be_tried(self) -> bool:
        """A link that is dead today may have worked then, and a rule without `when` needs a judge."""
        return bool(self.rule.when) if self.rule else bool(self.setting and self.setting[0] != "check_links")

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
        known = Gate(case).logic().findings if any(trial.rule for trial in trials) else []
        for trial in trials:
            if trial.rule:
                found = difference(Gate(varied(case, [*case.rules, trial.rule])).logic().findings, known)
                trial.matched += [(day, label) for label in _matched(varied(case, [trial.rule]))]
            else:
                found = _added_findings(case, trial, verdict)
            trial.mornings += 1
            trial.flagged += [(day, finding) for finding in found]
            trial.right += sum(any(m.run == run.id and m.is_caught_by(each) for m in reported) for each in found)


def _matched(case: Case) -> list[str]:
    return [item.label for outcome in rule_matches(case) for item in outcome.matched]


def _added_findings(case: Case, trial: Trial, verdict: Verdict) -> list[Finding]:
    plain = varied(case, verify_changes_over=None, must_confirm=[], own_checks=[])
    tightened = varied(plain, None, **dict(filter(None, [trial.setting])))
    # The stored outcomes hold what that morning's judge confirmed.
    is_read_alike = [claim.span for claim in verdict.claims] == [claim.span for claim in case.report.claims]
    tightened.outcomes = verdict.claims if is_read_alike else Gate(plain).verdict().claims
    added = added_checks(tightened.settings).items()
    checks = [check for name, check in added if name not in added_checks(plain.settings)]
    return difference([finding for check in checks for finding in check(tightened).findings], verdict.findings)
