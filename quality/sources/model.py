"""What a source is read into, whatever its format."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal, TypeAlias

from qualitygate.verdict import Evidence

Stamp: TypeAlias = datetime | date
"""A time exactly as the file gives it: with its offset, without a zone, or a bare date."""


@dataclass(slots=True, eq=False)
class Passage:
    """One sentence, list item or field, on one line."""

    text: str
    source: str
    place: str
    """For a reader: `line 12`, `entry 3`, `message 2, line 4`, `articles[0].content`."""
    quoted: bool = False
    """Part of an earlier mail that this one quotes or forwards."""

    @property
    def evidence(self) -> Evidence:
        return Evidence(source=self.source, place=self.place, quote=self.text[:400])


@dataclass(slots=True, eq=False)
class Table:
    """A grid of cells as written: a CSV file, a sheet, an HTML table, or a list of like JSON objects."""

    source: str
    columns: list[str]
    """One name per column; stacked header rows are joined by a space, nested JSON keys by a dot."""
    rows: list[list[str]]
    """Each as long as `columns`. Empty rows are left out; section and total rows are kept."""
    places: list[str]
    """Where each row stands: `line 7`, `result[2]`."""
    title: str = ""
    """Text above the header; for JSON, the path to the list."""
    context: dict[str, str] = field(default_factory=dict)
    """Fields that hold for every row: the scalars beside and above a JSON list."""
    decimal_comma: bool = False
    day_first: bool | None = None
    """How the file writes `03/04/2026`; None where nothing in it says."""

    def evidence(self, row: int, column: int | None = None) -> Evidence:
        if column is None:
            return Evidence(source=self.source, place=self.places[row], quote=self.sentence(row)[:400])
        place = ", ".join(filter(None, [self.places[row], self.columns[column]]))
        return Evidence(source=self.source, place=place, quote=self.rows[row][column][:400])

    def sentence(self, row: int) -> str:
        cells = zip(self.columns, self.rows[row], strict=True)
        return "; ".join(f"{column}: {cell}" if column else cell for column, cell in cells if cell)


@dataclass(slots=True)
class Recurrence:
    """When an event repeats."""

    rules: list[str]
    """As iCalendar writes them: `FREQ=WEEKLY;BYDAY=WE`."""
    added: list[Stamp] = field(default_factory=list)
    cancelled: list[Stamp] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Event:
    """An entry of a calendar, or an invitation. In a Case, each is one occurrence, in the user's time zone."""

    title: str
    start: Stamp
    end: Stamp | None = None
    """For an all-day event, its last day."""
    status: str = ""
    """`cancelled`, `moved from 09:30`, `tentative`, `declined`; empty for one that simply takes place."""
    place: str = ""
    """Where it stands in its file."""
    fields: dict[str, str] = field(default_factory=dict)
    """Its location, organiser, attendees, description and the like."""
    series: str = ""
    """The id that it shares with its changed occurrences."""
    recurrence: Recurrence | None = None
    replaces: Stamp | None = None
    """For a changed occurrence, the time that its series gave it."""

    @property
    def sentence(self) -> str:
        """Such as `Review: Thursday 12 March 2026, 15:00 to 15:45 CET (moved from 09:30)`."""
        start, end = self.start, self.end
        when = _spelt(start)
        if isinstance(start, datetime) and isinstance(end, datetime) and start.date() == end.date():
            when += f" to {end:%H:%M}"
        elif end and end != start:
            when += f" to {_spelt(end)}"
        when += f" {start:%Z}".rstrip() if isinstance(start, datetime) else ", all day"
        return f"{self.title or 'Untitled'}: {when}" + (f" ({self.status})" if self.status else "")


def _spelt(stamp: Stamp) -> str:
    day = f"{stamp:%A} {stamp.day} {stamp:%B %Y}"
    return f"{day}, {stamp:%H:%M}" if isinstance(stamp, datetime) else day


@dataclass(slots=True, eq=False)
class Document:
    """One thing that a report can be about: a mail, an article, a page, a note or a data file."""

    kind: Literal["message", "article", "text", "data"]
    source: str
    place: str = ""
    title: str = ""
    """The headline or subject. It is the first passage too."""
    passages: list[Passage] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    """Their rows are not repeated as passages."""
    published: Stamp | None = None
    """Publication, a mail's Date, or the time of a data file's newest record."""
    published_day_first: Stamp | None = None
    """Set where `published` was read month first from a date like `03/04/2026` that could be either."""
    updated: Stamp | None = None
    downloaded: Stamp | None = None
    """When a data file says that it was fetched or exported. Its data is no newer, and may be much older."""
    url: str = ""
    links: list[str] = field(default_factory=list)
    author: str = ""
    """A sender's display name, or a byline."""
    publisher: str = ""
    sender: str = ""
    """A mail's address, in lower case."""
    recipients: str = ""
    events: list[Event] = field(default_factory=list)
    blanks: list[str] = field(default_factory=list)
    """The paths of lone fields that are null or empty."""
    unread: list[str] = field(default_factory=list)
    """Attachments and pages that could not be read, each with the reason."""
    fields: dict[str, str] = field(default_factory=dict)
    """The rest of a message's or article's record, by the source's own keys."""
    second_hand: str = ""
    """Who wrote it, where that is another model: `a sub-agent`."""
    is_timeless: bool = False
    """A calendar, or a list of tasks or tickets: the dates in it do not tell how old it is."""
    is_chat: bool = False

    @property
    def text(self) -> str:
        return "\n".join(passage.text for passage in self.passages)

    @property
    def label(self) -> str:
        """How a reader would name it."""
        who = self.author or self.sender
        return f"{who}: {self.title}" if self.kind == "message" and who else self.title or self.source

    @property
    def evidence(self) -> Evidence:
        return Evidence(source=self.source, place=self.place, quote=self.label[:400])


@dataclass(slots=True, eq=False)
class Source:
    """One file. One that cannot be read has an `error` and no documents."""

    name: str
    """Its path below the source folder, with forward slashes."""
    format: str = ""
    documents: list[Document] = field(default_factory=list)
    error: str | None = None
    hidden: list[str] = field(default_factory=list)
    """What the agent saw and the file does not show. While there is any, no claim is called unsourced."""
    has_next_page: bool = False
    """It is a saved reply that points to a further page."""
