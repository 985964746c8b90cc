"""From dismissals to proposals to stop counting a kind of finding."""

from collections import defaultdict
from datetime import datetime

from qualitygate.accepted import acceptances
from qualitygate.learning.proposal import LIKE_CASES, Proposal
from qualitygate.learning.stats import Stats
from qualitygate.settings.learning import Acceptance
from qualitygate.store import Store, digest
from qualitygate.verdict import SEVERITY_RANK

RETIRE_BELOW = 0.3
RETIRE_FROM = 30
"""Dismissals. Fewer are more likely one odd source or one bad week than a check that is no use."""


def propose_loosening(store: Store, agent: str, now: datetime) -> list[Proposal]:
    """Dismissals are alike when one check raised them about the same thing or, failing that, the same source."""
    entries = acceptances(store, agent, "dismissals").read()
    by_code: dict[str, list[Acceptance]] = defaultdict(list)
    for entry in entries:
        by_code[entry.code] += [entry] if entry.kind == "dismissed" else []
    by_code = {code: dismissed for code, dismissed in by_code.items() if len(dismissed) >= LIKE_CASES}
    stats = Stats.ending(now.date())
    if by_code:
        stats.add(store, agent)
    proposals = []
    for code, dismissed in by_code.items():
        by_subject = _alike(dismissed, "likeness")
        for likeness, alike in by_subject.items():
            title = f"Stop counting findings like “{alike[-1].summary[:120]}”, whatever their figures"
            proposals.append(_waiving(agent, alike, title, now, likeness=likeness))
        # What can turn a report red is never waived as a kind, not even for one source: an agent may have only one.
        warnings = [entry for entry in dismissed if SEVERITY_RANK[entry.severity] < SEVERITY_RANK["MAJOR"]]
        for source, alike in _alike(warnings, "source").items():
            if sum(entry.likeness not in by_subject for entry in alike) >= LIKE_CASES:
                title = f"Stop counting warnings about {source} of the same kind as “{alike[-1].summary[:120]}”"
                proposals.append(_waiving(agent, alike, title, now, source=source))
        tally = stats.codes[code]
        if min(len(warnings), tally.false_alarms) >= RETIRE_FROM and (tally.precision or 0) < RETIRE_BELOW:
            title = f"Stop counting all warnings of the same kind as “{warnings[-1].summary[:120]}”"
            proposals.append(retirement := _waiving(agent, warnings, title, now))
            retirement.reason = f"You dismissed {tally.false_alarms} of {tally.caught + tally.false_alarms}."
    return proposals


def _alike(dismissed: list[Acceptance], key: str) -> dict[str, list[Acceptance]]:
    groups = defaultdict(list)
    for entry in dismissed:
        groups[getattr(entry, key)].append(entry)
    return {shared: alike for shared, alike in groups.items() if shared and len(alike) >= LIKE_CASES}


def _waiving(
    agent: str, alike: list[Acceptance], title: str, now: datetime, likeness: str = "", source: str = ""
) -> Proposal:
    code, worst = alike[0].code, max((entry.severity for entry in alike), key=SEVERITY_RANK.__getitem__)
    key = digest(f"{agent} {code} {likeness} {source}".encode())[:8]
    waiver = Acceptance(
        id=key, kind="waiver", at=now, code=code, severity=worst, summary=title, likeness=likeness, source=source
    )
    return Proposal(id=key, at=now, title=title, reason=f"You dismissed {len(alike)} of them.", waiver=waiver)
