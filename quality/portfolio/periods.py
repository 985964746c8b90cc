"""The stretch of time that a move is measured over."""

from datetime import date, timedelta
from typing import Literal, NamedTuple

from dateutil.relativedelta import relativedelta

from qualitygate.portfolio.amounts import UNKNOWN, Amount
from qualitygate.portfolio.model import Bar, Holding

_DAY = timedelta(days=1)
_SESSIONS = {"day": 1, "week": 5, "month": 21, "quarter": 63, "year": 252}
_LENGTHS = {
    "day": relativedelta(days=1),
    "week": relativedelta(days=7),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
}


class Period(NamedTuple):
    name: str
    """`day`, `cost`, `week`, `month`, `quarter`, `year`, `history` or `date`."""
    rule: Literal["day", "cost", "sessions", "since", "first"] = "day"
    sessions: int = 0
    start: date | None = None
    end: date | None = None
    """None for the latest price."""

    def closes(self, holding: Holding) -> tuple[Amount, Amount]:
        """The prices at its start and at its end."""
        if self.rule == "cost":
            return holding["unit_cost"], holding["price"]
        if self.rule == "day" and (not self.end or self.end == holding.day):
            return holding["previous_close"], holding["price"]
        if self.rule == "day" and self.end and holding.day and self.end == holding.calendar.session_before(holding.day):
            earlier = holding.bar_at(self.end - _DAY)
            return holding.adjusted(earlier) if earlier else UNKNOWN, holding["previous_close"]
        last = holding.bar_at(self.end or date.max)
        if not last or (self.rule == "day" and last.day != self.end):
            return UNKNOWN, UNKNOWN
        first = self._first_bar(holding, last)
        return holding.adjusted(first) if first and first is not last else UNKNOWN, holding.adjusted(last)

    def _first_bar(self, holding: Holding, last: Bar) -> Bar | None:
        if self.rule == "sessions":
            return holding.bars[-self.sessions - 1] if self.sessions < len(holding.bars) else None
        if self.rule == "first":
            return holding.bars[0]
        return holding.bar_at(self.start or last.day - _DAY)

    @property
    def label(self) -> str:
        if self.rule == "day":
            return f"on {self.end}" if self.end else "on the day"
        labels = {
            "cost": "since purchase",
            "sessions": f"over {self.sessions} sessions",
            "since": f"since {self.start}",
        }
        return labels.get(self.rule, "over its history")


DAY = Period("day")
SINCE_PURCHASE = Period("cost", "cost")


def spans(name: str, latest: date, earliest: date, count: int | None = None) -> list[Period]:
    """Each thing that people mean by a week, a month or a year: to date, rolling, or so many sessions."""
    if name == "history":
        return [Period(name, "first"), Period(name, "sessions", 10)]
    rolling = latest - _LENGTHS[name] * (count or 1)
    sessions = _SESSIONS[name] * (count or 1)
    starts = [rolling, rolling + _DAY] if name == "day" else [rolling]
    found = []
    if not count or count == 1:
        opening = _opening(name, latest)
        starts = [opening - _DAY, *starts, *([latest - 30 * _DAY] if name == "month" else [])]
        found = [Period(name, "since", start=_opening(name, opening - _DAY) - _DAY, end=opening - _DAY)]
    # A file that begins on the period's first day, or just inside it, has no close from before.
    is_about_as_long = any(0 < (earliest - start).days <= 4 for start in starts)
    return [
        *(Period(name, "since", start=start) for start in starts),
        *(Period(name, "sessions", length) for length in (sessions, sessions - 1) if length),
        *([Period(name, "first")] if is_about_as_long else []),
        *found,
    ]


def _opening(name: str, day: date) -> date:
    if name in ("day", "week"):
        return day - day.weekday() * _DAY if name == "week" else day
    month = {"month": day.month, "quarter": day.month - (day.month - 1) % 3, "year": 1}[name]
    return day.replace(month=month, day=1)


def since(day: date) -> list[Period]:
    """From that day's close, or from the close before it."""
    return [Period("date", "since", start=start) for start in (day, day - _DAY)]
