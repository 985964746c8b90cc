"""A table as queries and judges see it: named columns, typed values, and the evidence behind each row."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, tzinfo
from functools import cached_property
from typing import TypeAlias

from qualitygate.sources.model import Document
from qualitygate.verdict import Evidence

SqlValue: TypeAlias = float | str | None
SqlRow: TypeAlias = Sequence[SqlValue]

_SAMPLE_ROWS = 3
_MOST_DECIMALS, _SHOWN_DIGITS = 7, 4
"""A number with more decimals came from a division, and is shown rounded. Queries get all of it."""
_MOST_CATEGORIES = 12
_LONGEST_CATEGORY = 40
_LONGEST_SAMPLE_CELL = 80


@dataclass(eq=False)
class View:
    name: str
    columns: list[str]
    size: int
    read_rows: Callable[[], list[SqlRow]] = field(repr=False)
    """Called only once a query or a judge needs the rows."""
    evidence: Callable[[int, int | None], list[Evidence]] = field(repr=False)
    """For a row, or one cell of it."""
    about: str = ""
    """Its file and title, or what it was worked out from."""
    items: Sequence[object] = field(default=(), repr=False)
    """The holding, document or event that each row stands for, where it stands for one."""
    documents: Sequence[Document] = field(default=(), repr=False)
    """The document that each row was read from, where it has just one."""

    @cached_property
    def rows(self) -> list[SqlRow]:
        return self.read_rows()

    @property
    def heading(self) -> str:
        return f"{self.name}({'|'.join(self.columns)}) {self.about}".strip()

    def line(self, row: int, longest_cell: int | None = None) -> str:
        return "|".join(show_value(value)[:longest_cell] for value in self.rows[row])

    @property
    def samples(self) -> list[int]:
        """The first rows and the last."""
        return sorted({*range(min(self.size, _SAMPLE_ROWS - 1)), self.size - 1}) if self.size else []

    def sample_line(self, row: int) -> str:
        return self.line(row, _LONGEST_SAMPLE_CELL)

    @cached_property
    def categories(self) -> list[str]:
        """Such as `status: open, paid`, for each text column with few values."""
        found = []
        for at, column in enumerate(self.columns):
            values = Counter(row[at] for row in self.rows)
            texts = [value for value in values if isinstance(value, str) and len(value) <= _LONGEST_CATEGORY]
            if len(texts) > 1 and len(texts) + (None in values) == len(values) <= min(_MOST_CATEGORIES, self.size // 2):
                found.append(f"{column}: {', '.join(sorted(texts))}")
        return found


def show_value(value: SqlValue) -> str:
    """As short as it can be written: 12 for 12.0, and nothing for a missing value."""
    if not isinstance(value, float):
        return value or ""
    exact = f"{value:.13g}"
    is_endless = len(exact.partition(".")[2]) > _MOST_DECIMALS
    return f"{value:.{max(_SHOWN_DIGITS, len(str(int(abs(value)))) + 2)}g}" if is_endless else exact


def local_time(stamp: datetime | date | None, zone: tzinfo | None) -> str | None:
    """In the form that SQLite's date functions read. A time without a zone is left as it is."""
    if not isinstance(stamp, datetime):
        return stamp.isoformat() if stamp else None
    return f"{stamp.astimezone(zone) if stamp.tzinfo else stamp:%Y-%m-%d %H:%M}"


def unique_names(names: Iterable[str]) -> list[str]:
    """`a, b, a` as `a, b, a_2`."""
    taken: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for name in names:
        candidate = name
        while candidate in taken:
            repeats[name] += 1
            candidate = f"{name}_{repeats[name] + 1}"
        taken[candidate] = None
    return list(taken)
