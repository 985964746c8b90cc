"""What the freshness check has found so far, and the limits that it applies."""

from datetime import date, datetime, timedelta
from itertools import pairwise

from qualitygate.checks.case import Case
from qualitygate.portfolio.reading.sheets import day_of
from qualitygate.settings.checks import Role
from qualitygate.sources.model import Stamp
from qualitygate.verdict import Evidence, FreshnessResult, Severity, Span, StaleItem

LIMITS: dict[Role, timedelta] = {
    "market": timedelta(hours=24),
    "news": timedelta(hours=48),
    "mail": timedelta(hours=24),
    "data": timedelta(hours=24),
}
_CLOCK_ERROR = timedelta(hours=2)
_MOST_EVIDENCE = 6
_SHORTEST_CYCLE = timedelta(days=6)


class Survey:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.result = FreshnessResult(agent=case.settings.agent, checked_at=case.now)

    def count(self, moment: datetime | None, items: int = 1) -> None:
        self.result.items_checked += items
        if moment:
            moment = min(moment, self.case.now)
            self.result.newest_data = max(moment, self.result.newest_data or moment)

    def note(self, text: str) -> None:
        if text not in self.result.notes:
            self.result.notes.append(text)

    def doubt(self, text: str) -> None:
        if text not in self.result.unchecked:
            self.result.unchecked.append(text)

    def age(self, moment: datetime) -> timedelta:
        return timedelta(seconds=self.case.now.timestamp() - moment.timestamp())

    def is_in_future(self, stamp: Stamp, moment: datetime) -> bool:
        """A bare date may be ahead of the user's and still be today where it was written."""
        if isinstance(stamp, datetime):
            return self.age(moment) < -_CLOCK_ERROR
        return stamp > max(self.case.today, (self.case.now + timedelta(hours=12)).date())

    def flag(
        self,
        code: str,
        field: str,
        dated: tuple[Stamp, datetime] | None,
        reason: str,
        evidence: list[Evidence],
        span: Span | None = None,
        severity: Severity = "WARNING",
    ) -> None:
        """`dated` is the time as the source writes it, and the moment that it stands for."""
        self.result.stale_items.append(
            StaleItem(
                code=f"freshness.{code}",
                field=field,
                data_date=dated[0].isoformat() if dated else "UNDATED",
                age_hours=round(self.age(dated[1]) / timedelta(hours=1), 1) if dated else None,
                severity=severity,
                reason=reason,
                evidence=evidence[:_MOST_EVIDENCE],
                span=span,
            )
        )

    def judge_age(
        self, role: Role, field: str, stamp: Stamp, limit: timedelta | None, evidence: Evidence, span: Span | None
    ) -> None:
        """Flags a time that is past its limit, or in the future."""
        moment, limit = self.case.moment(stamp), LIMITS[role] if limit is None else limit
        self.count(moment)
        if self.is_in_future(stamp, moment):
            self.flag("future", field, (stamp, moment), f"dated {spelt(stamp)}, in the future", [evidence], span)
        elif self.age(moment) > limit:
            self.flag(role, field, (stamp, moment), past_limit(stamp, limit), [evidence], span)


def past_limit(stamp: Stamp, limit: timedelta) -> str:
    return f"dated {spelt(stamp)}, past the limit of {limit / timedelta(hours=1):g} hours"


def spelt(stamp: Stamp) -> str:
    day = day_of(stamp)
    return f"{day:%A} {day.day} {day:%B %Y}"


def cycle_of(days: list[date]) -> timedelta | None:
    """The age up to which a weekly, monthly or quarterly series is the newest that can exist."""
    gaps = [after - before for before, after in pairwise(sorted(set(days))[-8:])]
    is_regular = len(gaps) >= 3 and min(gaps) >= _SHORTEST_CYCLE and max(gaps) <= min(gaps) * 1.4
    return max(gaps) * 2.5 if is_regular else None
