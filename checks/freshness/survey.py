"""What the freshness check has found so far, and the limits that it applies."""

from collections.abc import Iterable, Mapping
from datetime import date, datetime, timedelta
from functools import cache
from itertools import pairwise
from statistics import median_low

from qualitygate.calendars import Exchange
from qualitygate.checks.case import Case
from qualitygate.checks.freshness.reliance import Reliance
from qualitygate.settings.checks import Role, SourceFacts
from qualitygate.sources.dating import row_stamps
from qualitygate.sources.model import Document, Stamp
from qualitygate.sources.stamps import day_of
from qualitygate.verdict import Evidence, FreshnessResult, Severity, Span, StaleItem

AGE_LIMITS: dict[Role, timedelta] = {
    "market": timedelta(hours=24),
    "news": timedelta(hours=48),
    "mail": timedelta(hours=24),
    "data": timedelta(hours=24),
}
PERIODS_ALLOWED = 2.5
"""A weekly or monthly figure is dated by its period, comes out during the next, and stands until the one after."""
_CLOCK_ERROR = timedelta(hours=2)
_FURTHEST_ZONE = timedelta(hours=12)
_MOST_EVIDENCE = 6
_SHORTEST_PERIOD = timedelta(days=6)
_PERIOD_JITTER = 0.3
"""A holiday moves a weekly figure by up to two days."""
_RECENT_PERIODS = 8
_LEAST_GAPS = 3
"""Fewer gaps show a period only where they are exactly a week, a month or a quarter."""
_CALENDAR_PERIODS = frozenset({7, *range(28, 32), *range(89, 93)})


class Survey:
    def __init__(self, case: Case, reliance: Reliance) -> None:
        self.case, self.reliance = case, reliance
        self._facts_of = cache(case.settings.facts_of)
        self.result = FreshnessResult(agent=case.settings.agent, checked_at=case.now)

    def facts(self, document: Document) -> SourceFacts:
        return self._facts_of(document.source)

    def row_times(self, document: Document) -> set[Stamp]:
        return {stamp for table in document.tables for stamp in row_stamps(table) if stamp}

    def period_of(self, document: Document) -> timedelta | None:
        return series_period(map(day_of, self.row_times(document)))

    def count(self, moment: datetime | None, items: int = 1) -> None:
        self.result.items_checked += items
        if moment:
            moment = min(moment, self.case.now)
            self.result.newest_data = max(moment, self.result.newest_data or moment)

    def note(self, text: str) -> None:
        if text not in self.result.notes:
            self.result.notes.append(text)

    def note_assumed(self, calendar: Exchange) -> None:
        self.note(f"no exchange is named for some prices, so the calendar of {calendar.name} was assumed")

    def leave_unchecked(self, text: str) -> None:
        if text not in self.result.unchecked:
            self.result.unchecked.append(text)

    def age(self, moment: datetime) -> timedelta:
        return timedelta(seconds=self.case.now.timestamp() - moment.timestamp())

    def is_in_future(self, stamp: Stamp, moment: datetime | None = None) -> bool:
        """A bare date may be ahead of the user's and still be today where it was written.

        Give `moment` where a time without a zone is not the user's, as on an exchange.
        """
        if isinstance(stamp, datetime):
            return self.age(moment or self.case.moment(stamp)) < -_CLOCK_ERROR
        return stamp > max(self.case.today, (self.case.now + _FURTHEST_ZONE).date())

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

    def flag_undated(self, spans: Mapping[Document, Span | None]) -> None:
        """However many they are, they make one finding."""
        if not spans:
            return
        self.count(None, len(spans))
        first, *others = spans
        field = f"{first.label} and {len(others):,} more" if others else first.label
        reason = f"no date says how old {'they are' if others else 'it is'}"
        self.flag("undated", field, None, reason, [document.evidence for document in spans], spans[first])

    def check_age(
        self, role: Role, field: str, stamp: Stamp, limit: timedelta | None, evidence: Evidence, span: Span | None
    ) -> None:
        """Flags a time that is past its limit, or in the future."""
        moment, limit = self.case.moment(stamp), AGE_LIMITS[role] if limit is None else limit
        self.count(moment)
        if self.is_in_future(stamp, moment):
            self.flag("future", field, (stamp, moment), f"dated {spelt_day(stamp)}, in the future", [evidence], span)
        elif self.age(moment) > limit:
            self.flag(role, field, (stamp, moment), past_limit(stamp, limit), [evidence], span)


def past_limit(stamp: Stamp, limit: timedelta) -> str:
    return f"dated {spelt_day(stamp)}, past the limit of {limit / timedelta(hours=1):g} hours"


def spelt_day(stamp: Stamp) -> str:
    day = day_of(stamp)
    return f"{day:%A} {day.day} {day:%B %Y}"


def series_period(days: Iterable[date]) -> timedelta | None:
    """The usual gap in a weekly, monthly or quarterly series. One skipped or added row does not hide it."""
    gaps = [after - before for before, after in pairwise(sorted(set(days))[-_RECENT_PERIODS:])]
    if not gaps or (usual := median_low(gaps)) < _SHORTEST_PERIOD:
        return None
    if len(gaps) < _LEAST_GAPS:
        return usual if all(gap.days in _CALENDAR_PERIODS for gap in gaps) else None
    odd = [gap for gap in gaps if abs(gap - usual) > usual * _PERIOD_JITTER]
    return usual if len(odd) * 3 <= len(gaps) else None
