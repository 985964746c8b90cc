"""How well the gate does: errors caught, errors missed and false alarms."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta

from qualitygate.accepted import acceptances
from qualitygate.learning.misses import misses
from qualitygate.learning.runs import records_since
from qualitygate.store import RunRecord, Store

WEEKS = 12


@dataclass
class Tally:
    caught: int = 0
    """Findings that the user has let stand."""
    missed: int = 0
    false_alarms: int = 0

    @property
    def reached_reader(self) -> float | None:
        """The share of the known errors that the gate missed."""
        return self.missed / (self.caught + self.missed) if self.caught + self.missed else None

    @property
    def precision(self) -> float | None:
        """At most: a finding that was let stand may only have gone unread. None until one has been dismissed."""
        return self.caught / (self.caught + self.false_alarms) if self.false_alarms else None


@dataclass
class Stats:
    weeks: dict[date, Tally]
    """By Monday, oldest first."""
    codes: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    total: Tally = field(default_factory=Tally)

    @classmethod
    def ending(cls, today: date, weeks: int = WEEKS) -> "Stats":
        return cls({_monday(today) - timedelta(weeks=back): Tally() for back in reversed(range(weeks))})

    @property
    def first_day(self) -> date:
        return min(self.weeks)

    def add(self, store: Store, agent: str, records: Iterable[RunRecord] | None = None) -> None:
        """A finding counts once a day, however many runs repeat it. One dismissed is a false alarm on all its days."""
        if records is None:
            records = (record for _, record in records_since(store, agent, self.first_day))
        dismissed = {entry.finding for entry in acceptances(store, agent, "dismissals").read()}
        raised = {(record.day, *finding) for record in records for finding in record.open_findings.items()}
        for day, finding, code in raised:
            if week := self.weeks.get(_monday(day)):
                for tally in (week, self.codes[code], self.total):
                    tally.false_alarms += finding in dismissed
                    tally.caught += finding not in dismissed
        for miss in misses(store, agent).read():
            if week := self.weeks.get(_monday(miss.day)):
                week.missed += 1
                self.total.missed += 1

    def as_json(self) -> dict[str, object]:
        return {
            "weeks": [{"week": monday.isoformat(), **vars(tally)} for monday, tally in self.weeks.items()],
            "total": vars(self.total) | {"reached_reader": self.total.reached_reader},
            "checks": {
                code: {"caught": tally.caught, "false_alarms": tally.false_alarms, "precision": tally.precision}
                for code, tally in sorted(self.codes.items())
            },
        }


def _monday(day: date) -> date:
    return day - timedelta(days=day.weekday())
