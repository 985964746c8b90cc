"""Findings that the user has accepted. They stay in the record and in sight, and no longer colour the badge."""

from collections import Counter, defaultdict
from typing import Literal

from qualitygate.journal import Journal
from qualitygate.likeness import fingerprint, labels, likeness, size, source_of
from qualitygate.rewording import is_same_fault, was_about
from qualitygate.settings.learning import WORDING, Acceptance
from qualitygate.store import Run, Store
from qualitygate.verdict import SEVERITY_RANK, Finding, StaleItem, Verdict

# Stale data ages by the minute. It counts as worse by the next morning, not on a rerun after breakfast.
_AGE_ALLOWANCE_HOURS = 12


def acceptances(store: Store, agent: str, name: Literal["dismissals", "baseline"]) -> Journal[Acceptance]:
    return Journal(store, agent, name, Acceptance)


def load_accepted(store: Store, agent: str) -> list[Acceptance]:
    return acceptances(store, agent, "dismissals").read() + acceptances(store, agent, "baseline").read()


def mark_accepted(verdict: Verdict, accepted: list[Acceptance]) -> Verdict:
    """Sets `accepted`, in place, on each finding that the user has accepted."""
    _mark(verdict, accepted)
    # What 0.1.0 flagged may be only a doubt today.
    older = [each for each in accepted if each.wording < WORDING]
    verdict.doubts = [doubt for doubt in verdict.doubts if not any(was_about(each, doubt.said) for each in older)]
    return verdict


def verdict_today(run: Run, accepted: list[Acceptance]) -> tuple[Verdict, list[tuple[Finding, Acceptance | None]]]:
    """A stored verdict under today's acceptances in place of those of its time, and what covers each finding."""
    verdict = run.verdict()
    if marked := [finding for finding in verdict.findings if finding.accepted]:
        # A mark that no acceptance explains was set by the check itself, for old debt, and stays.
        for finding, acceptance in _match(marked, run.settings().accepted):
            finding.accepted = None if acceptance else finding.accepted
    covers = _mark(verdict, accepted)
    return verdict, [(finding, covers.get(id(finding))) for finding in verdict.findings]


def _mark(verdict: Verdict, accepted: list[Acceptance]) -> dict[int, Acceptance]:
    covers = {}
    for finding, acceptance in _match([each for each in verdict.findings if not each.accepted], accepted):
        if acceptance:
            finding.accepted = "baseline" if acceptance.kind == "baseline" else "dismissed"
            covers[id(finding)] = acceptance
    return covers


def _match(findings: list[Finding], accepted: list[Acceptance]) -> list[tuple[Finding, Acceptance | None]]:
    """Each finding, with the acceptance that covers it."""
    if not accepted:
        return [(finding, None) for finding in findings]
    by_likeness: dict[str, list[Acceptance]] = defaultdict(list)
    for acceptance in accepted:
        by_likeness[acceptance.likeness or acceptance.code].append(acceptance)
    older = [each for each in accepted if each.wording < WORDING]
    used: Counter[str] = Counter()
    matches = []
    for finding in findings:
        candidates = by_likeness.get(likeness(finding), []) + by_likeness.get(finding.code, [])
        fitting = [each for each in candidates if used[each.id] < each.count and _covers(each, finding)]
        fitting += [each for each in older if used[each.id] < each.count and _covered_before(each, finding)]
        # The tightest fit first, which leaves the roomier entries for the larger faults.
        match = min(fitting, key=lambda each: (each.kind == "waiver", each.size or 0), default=None)
        if match and match.kind != "waiver":
            used[match.id] += 1
        matches.append((finding, match))
    return matches


def _covered_before(acceptance: Acceptance, finding: Finding) -> bool:
    is_of_source = acceptance.kind != "waiver" or acceptance.source in ("", source_of(finding))
    is_no_graver = SEVERITY_RANK[finding.severity] <= SEVERITY_RANK[acceptance.severity]
    return is_of_source and is_no_graver and is_same_fault(acceptance, finding)


def _covers(acceptance: Acceptance, finding: Finding) -> bool:
    if SEVERITY_RANK[finding.severity] > SEVERITY_RANK[acceptance.severity]:
        return False
    if acceptance.kind == "waiver":
        return acceptance.source in ("", source_of(finding))
    is_stale, is_same = isinstance(finding, StaleItem), acceptance.fingerprint == fingerprint(finding)
    if is_same and not is_stale:
        return True
    if not is_same and (acceptance.kind == "dismissed" or acceptance.labels != labels(finding)):
        return False
    if acceptance.size is None or (today := size(finding)) is None:
        return is_same
    return today <= acceptance.size + (_AGE_ALLOWANCE_HOURS if is_stale else 0)
