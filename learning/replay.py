"""Today's checks over stored runs. Nothing is stored, and no link is called and no command run."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

from qualitygate.accepted import load_accepted, verdict_today
from qualitygate.checks.added.confirmation import CODE as MUST_CONFIRM
from qualitygate.checks.api import case_of
from qualitygate.checks.case import Case
from qualitygate.checks.gate import Gate
from qualitygate.errors import GateError
from qualitygate.learning.misses import Miss, misses
from qualitygate.learning.runs import mornings
from qualitygate.rules import Rule, load_rules
from qualitygate.settings.config import Config
from qualitygate.settings.judge import JudgeSettings
from qualitygate.store import Run, RunRecord, Store
from qualitygate.verdict import Finding

MORNINGS = 30
# These look at the world as it is today, not as it was that morning.
_LEFT_OUT: dict[str, Any] = {"check_links": False, "command_checks": []}
_NOT_COMPARED = ("links", "commands")


@dataclass
class Replay:
    record: RunRecord
    new: list[Finding]
    gone: list[Finding]
    cases: list[tuple[Miss, bool]]
    """Each regression case, and whether it is caught now."""
    errors: list[str]


def runs_to_replay(store: Store, agent: str, most: int = MORNINGS) -> list[Run]:
    """The last mornings, and every regression case however old. Newest first."""
    wanted = {run.id for run in mornings(store, agent, most)} | {miss.run for miss in misses(store, agent).read()}
    return [run for run in store.runs(agent) if run.id in wanted]


def case_today(config: Config, run: Run, judge: JudgeSettings | None = None) -> Case:
    """That morning's report, sources and time, under today's settings and rules."""
    record = run.record()
    if not run.report_is_intact():
        raise GateError(f"the report of run {run.id} is no longer the one that was checked")
    case = case_of(run, folder=config.folder)
    settings, rules = case.settings, case.rules
    if record.agent in config.agents:
        then = {"source_facts": settings.source_facts, "timezone": settings.timezone}
        settings = config.check_settings(record.agent).model_copy(update=then)
        path = config.rules_path(record.agent)
        rules = load_rules(path) if path else []
    settings = settings.model_copy(update=_LEFT_OUT | {"judge": judge or JudgeSettings(name="none"), "accepted": []})
    return replace(case, rules=rules, settings=settings)


def varied(case: Case, rules: list[Rule] | None = None, **settings: Any) -> Case:
    rules = case.rules if rules is None else rules
    return replace(case, rules=rules, settings=case.settings.model_copy(update=settings), outcomes=[], _derived={})


def replay(config: Config, store: Store, run: Run, judge: JudgeSettings | None = None) -> Replay:
    """Without a judge, what a model found or confirmed that morning is left as it was."""
    record = run.record()
    accepted = load_accepted(store, record.agent)
    case = varied(case_today(config, run, judge), accepted=accepted)
    then, today = verdict_today(run, accepted)[0], Gate(case).verdict()
    before = [found for name, result in then.results.items() if name not in _NOT_COMPARED for found in result.findings]
    after = today.findings
    if case.settings.judge.name == "none":
        judged = {claim.span for claim in then.claims if claim.decided_by == "model" and claim.state != "unconfirmed"}
        before = [found for found in before if found.decided_by == "code"]
        after = [found for found in after if found.code != MUST_CONFIRM or found.span not in judged]
    after = [found for found in after if not found.accepted]
    before = [found for found in before if not found.accepted]
    cases = [miss for miss in misses(store, record.agent).read() if miss.run == run.id]
    return Replay(
        record,
        new=difference(after, before),
        gone=difference(before, after),
        cases=[(miss, any(map(miss.is_caught_by, after))) for miss in cases],
        errors=[
            f"{name}: {why}" for name, result in today.results.items() if (why := result.error or result.judge_error)
        ],
    )


def difference(findings: list[Finding], others: list[Finding]) -> list[Finding]:
    """Those that `others` lacks. One that is only reworded, at the same place and as severe, is the same."""
    unmatched = Counter(map(_place, others))
    left = []
    for finding in findings:
        unmatched[_place(finding)] -= 1
        left += [finding] if unmatched[_place(finding)] < 0 else []
    return left


def _place(finding: Finding) -> Hashable:
    return finding.span or finding.id, finding.severity
