"""The geometry of the weekly chart."""

from dataclasses import dataclass
from datetime import date

from qualitygate.learning.stats import Stats, Tally

HEIGHT = 100
_SERIES = ("caught", "missed", "false_alarms")


@dataclass(frozen=True)
class Bar:
    series: str
    top: float
    height: float


@dataclass(frozen=True)
class Column:
    monday: date
    tally: Tally
    bars: list[Bar]

    @property
    def total(self) -> int:
        return sum(getattr(self.tally, series) for series in _SERIES)


def chart_columns(stats: Stats) -> list[Column]:
    """One stack a week, in percent of the chart's height."""
    columns = [Column(monday, tally, []) for monday, tally in stats.weeks.items()]
    unit = HEIGHT / max(4, *(column.total for column in columns))
    for column in columns:
        top = float(HEIGHT)
        for series in _SERIES:
            if height := getattr(column.tally, series) * unit:
                top -= height
                column.bars.append(Bar(series, round(top, 1), round(height, 1)))
    return columns
