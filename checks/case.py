"""Everything that a check may look at. Checks never read the clock or the disk, so any run replays."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime, time
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from qualitygate.checks.alignment import Alignment
from qualitygate.portfolio.build import read_portfolio
from qualitygate.portfolio.model import Portfolio
from qualitygate.rules import Rule
from qualitygate.settings.checks import CheckSettings
from qualitygate.sources.model import Document, Source, Stamp, Table
from qualitygate.sources.occurrences import with_occurrences
from qualitygate.text.claims import Report
from qualitygate.verdict import ClaimResult

if TYPE_CHECKING:
    from qualitygate.checks.provenance.past import PastRun
    from qualitygate.tables.database import Database

T = TypeVar("T")


@dataclass(eq=False)
class Case:
    report: Report
    sources: list[Source]
    rules: list[Rule]
    settings: CheckSettings
    now: datetime
    """In the user's time zone."""
    folder: Path = field(default_factory=Path.cwd)
    """Where relative paths in the settings start."""
    report_sha256: str = ""
    outcomes: list[ClaimResult] = field(default_factory=list)
    """For added checks: what became of each of the report's claims. Empty where the fact-check is off."""
    past: list["PastRun"] = field(default_factory=list)
    """The agent's runs of the last week, newest first."""
    earlier: list[Document] = field(default_factory=list)
    """What bears on the report in those runs. It backs claims about the past, and is never today's data."""
    _derived: dict[Callable[["Case"], Any], Any] = field(default_factory=dict, repr=False)

    @cached_property
    def documents(self) -> list[Document]:
        """With their events in the user's time zone, and those that repeat written out around `now`."""
        return [with_occurrences(document, self.now) for source in self.sources for document in source.documents]

    @cached_property
    def tables(self) -> list[Table]:
        return [table for document in self.documents for table in document.tables]

    @cached_property
    def alignment(self) -> Alignment:
        return Alignment(self.report, self.documents)

    @cached_property
    def portfolio(self) -> Portfolio:
        return read_portfolio(self.sources, self.settings, self.now)

    @cached_property
    def database(self) -> "Database":
        from qualitygate.tables.database import Database

        return Database(self.documents, self.portfolio, self.now)

    def derive(self, build: Callable[["Case"], T]) -> T:
        """`build(case)`, worked out once for all the checks that ask."""
        if build not in self._derived:
            self._derived[build] = build(self)
        return cast(T, self._derived[build])

    def moment(self, stamp: Stamp) -> datetime:
        """A bare date counts from the end of that day; a time without a zone is the user's."""
        if not isinstance(stamp, datetime):
            stamp = datetime.combine(stamp, time.max)
        return stamp if stamp.tzinfo else stamp.replace(tzinfo=self.now.tzinfo)

    def day_of(self, document: Document) -> date:
        """The writer's own day, by which its "tomorrow" is read. A time in UTC is a server's, and tells no place."""
        moment = self.moment(document.published) if document.published else self.now
        return (moment if moment.utcoffset() else moment.astimezone(self.now.tzinfo)).date()

    def age_hours(self, stamp: Stamp) -> float:
        return (self.now.timestamp() - self.moment(stamp).timestamp()) / 3600

    @property
    def today(self) -> date:
        return self.now.date()
