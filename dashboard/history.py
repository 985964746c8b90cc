"""An agent's earlier runs as they stand today: after the dismissals, the baseline and the misses since."""

from contextlib import suppress
from dataclasses import dataclass

from qualitygate.accepted import load_accepted, verdict_today
from qualitygate.errors import GateError
from qualitygate.learning.misses import misses, misses_in
from qualitygate.store import Run, RunRecord, Store
from qualitygate.verdict import Badge


@dataclass(frozen=True)
class Standing:
    record: RunRecord
    badge: Badge
    open_findings: int
    misses: int


class History:
    def __init__(self, store: Store, agent: str) -> None:
        self._store = store
        self._accepted, self._misses = load_accepted(store, agent), misses(store, agent).read()

    def standing(self, run: Run, record: RunRecord) -> Standing:
        """A run that is too damaged to weigh again keeps the badge that it was stored with."""
        badge, found, missed = record.badge, len(record.open_findings), 0
        with suppress(GateError):
            # A verdict is large, and is read only where an acceptance can have come or gone.
            if record.findings and (self._accepted or found < record.findings):
                verdict, _ = verdict_today(run, self._accepted)
                badge, found = verdict.badge, sum(not finding.accepted for finding in verdict.findings)
            missed = len(misses_in(self._store, run, record, self._misses))
        return Standing(record, "yellow" if missed and badge == "green" else badge, found, missed)
