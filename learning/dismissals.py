"""The user's word on findings: "this was fine" for one, or a baseline for all of today's."""

import os
from contextlib import suppress
from datetime import datetime
from typing import Literal

from qualitygate.accepted import acceptances, verdict_today
from qualitygate.errors import GateError
from qualitygate.likeness import fingerprint, labels, likeness, size, source_of
from qualitygate.settings.learning import WORDING, Acceptance
from qualitygate.store import Run, Store, digest
from qualitygate.verdict import Finding

_SEARCHED_RUNS = 200


def require_user() -> None:
    """An agent that works round this is still caught, by the guarded state that its runner compares."""
    if "QUALITYGATE_SOURCES" in os.environ:
        raise GateError("an agent cannot change the gate that checks it")


def runs_with_finding(store: Store, agents: list[str], finding_id: str) -> dict[str, Run]:
    """For each agent that has the finding, its newest run that does."""
    found = {}
    for agent in agents:
        for run in store.runs(agent)[:_SEARCHED_RUNS]:
            with suppress(GateError):
                if run.record().findings and any(each.id == finding_id for each in run.verdict().findings):
                    found[agent] = run
                    break
    return found


def dismiss(store: Store, run: Run, finding_id: str, now: datetime, note: str = "") -> list[Acceptance]:
    require_user()
    verdict = run.verdict()
    findings = [finding for finding in verdict.findings if finding.id == finding_id]
    if not findings:
        raise GateError(f"run {run.id} of {verdict.agent} has no finding {finding_id!r}")
    entries = _entries(findings, "dismissed", run, now, note.encode(errors="replace").decode())
    with acceptances(store, verdict.agent, "dismissals").edit() as dismissals:
        known = {entry.id for entry in dismissals}
        dismissals += [entry for entry in entries if entry.id not in known]
    return entries


def undo(store: Store, agents: list[str], entry_id: str) -> list[tuple[str, Acceptance]]:
    """Takes back a dismissal, a waiver or an entry of the baseline, named by its own id or its finding's."""
    require_user()
    undone = []
    for agent in agents:
        for journal in (acceptances(store, agent, "dismissals"), acceptances(store, agent, "baseline")):
            if named := [entry for entry in journal.read() if entry_id and entry_id in (entry.id, entry.finding)]:
                with journal.edit() as entries:
                    entries[:] = [entry for entry in entries if entry not in named]
                undone += [(agent, entry) for entry in named]
    if not undone:
        raise GateError(f"nothing accepted has the id {entry_id!r}; `qualitygate dismiss --list` shows them")
    return undone


def set_baseline(store: Store, run: Run, now: datetime) -> list[Acceptance]:
    """Replaces the baseline with the run's findings, so that a fault which has gone cannot come back unseen."""
    require_user()
    verdict, _ = verdict_today(run, acceptances(store, run.record().agent, "dismissals").read())
    if verdict.failures:
        raise GateError(f"the run of {verdict.agent} failed ({verdict.failures[0]}), and no baseline can accept that")
    findings = [finding for finding in verdict.findings if not finding.accepted]
    with acceptances(store, verdict.agent, "baseline").edit() as baseline:
        baseline[:] = _entries(findings, "baseline", run, now)
    return baseline


def clear_baseline(store: Store, agent: str) -> int:
    require_user()
    with acceptances(store, agent, "baseline").edit() as baseline:
        cleared = len(baseline)
        baseline.clear()
    return cleared


def _entries(
    findings: list[Finding], kind: Literal["dismissed", "baseline"], run: Run, now: datetime, note: str = ""
) -> list[Acceptance]:
    entries: dict[str, Acceptance] = {}
    for finding in findings:
        key = digest(f"{kind} {run.id} {fingerprint(finding)} {finding.severity}".encode())[:8]
        if key in entries:
            entries[key].count += 1
            continue
        entries[key] = Acceptance(
            id=key,
            kind=kind,
            at=now,
            code=finding.code,
            severity=finding.severity,
            summary=finding.summary[:300],
            note=note,
            run=run.id,
            finding=finding.id,
            fingerprint=fingerprint(finding),
            likeness=likeness(finding),
            source=source_of(finding),
            labels=labels(finding),
            size=size(finding),
            wording=WORDING,
        )
    return list(entries.values())
