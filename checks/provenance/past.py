"""Reads an agent's last week of stored runs, which back its claims about the past."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path

from qualitygate.accepted import verdict_today
from qualitygate.checks.provenance.reports import flagged_claims, report_document
from qualitygate.errors import GateError
from qualitygate.files import read_text
from qualitygate.judges.providers import holds_mail
from qualitygate.limits import MAX_EARLIER_BYTES, MAX_REPORT_BYTES
from qualitygate.settings.checks import CheckSettings, FlaggedClaim
from qualitygate.sources.model import Document, Source
from qualitygate.sources.reading import list_files, read_sources
from qualitygate.sources.trace import TracePart
from qualitygate.store import Run, RunRecord, Store
from qualitygate.text.claims import Report
from qualitygate.text.reading import parse_report

_REMEMBERED = timedelta(days=7)


@dataclass(frozen=True)
class PastRun:
    day: date
    report: Report
    flagged: list[FlaggedClaim]
    documents: list[Document]
    """Its report and its sources, each with `downloaded` set to the time of the run."""
    sources_differ: bool
    """From today's, as far as they were read."""


def read_past(settings: CheckSettings, now: datetime, today: list[Source]) -> list[PastRun]:
    """The last run of each earlier day, newest first. One that cannot be opened backs nothing."""
    past, room, present = [], MAX_EARLIER_BYTES, None
    for run, record in _last_of_each_day(settings.agent, now):
        present = present or {_content(document) for document in _data_in(today)}
        with suppress(GateError, OSError):
            files, then = list_files([run.sources]) if run.sources.is_dir() else {}, run.settings()
            fitting = _fitting(files, room)
            room -= sum(path.stat().st_size for path in fitting.values())
            sources = without_flagged(read_sources(fitting), fitting, then)
            # Only today's sources decide whether a judge may be sent mail.
            if _holds_mail(then, sources) and not _holds_mail(settings, today):
                continue
            contents = {document: _content(document) for document in _data_in(sources)}
            differ = set(contents.values()) != present if fitting == files else not present >= set(contents.values())
            # A figure that is the same today still tells what it was then. A mail or an article tells nothing new.
            kept = [each for each, content in contents.items() if each.kind == "data" or content not in present]
            past.append(_past_run(run, record, settings, kept, differ))
    return past


def without_flagged(sources: list[Source], files: dict[str, Path], settings: CheckSettings) -> list[Source]:
    """Marks the reports of upstream agents as second-hand, and takes out what was flagged in them."""
    for source in sources:
        if (facts := settings.source_facts.get(source.name)) and facts.upstream and not source.error:
            if facts.upstream.flagged:
                source.documents = [
                    report_document(load_report(files[source.name]), source.name, facts.upstream.flagged)
                ]
            for document in source.documents:
                document.second_hand = f"the agent {facts.upstream.agent}"
    return sources


def load_report(path: Path) -> Report:
    return parse_report(read_text(path, MAX_REPORT_BYTES), path.name)


def _past_run(run: Run, record: RunRecord, settings: CheckSettings, documents: list[Document], differ: bool) -> PastRun:
    report = load_report(run.folder / record.report_name)
    verdict, _ = verdict_today(run, settings.accepted)
    flagged = flagged_claims(report, verdict)
    own = report_document(report, "the agent's report", flagged)
    own.published, own.second_hand = record.checked_at, "this agent"
    # A report that had nothing behind it is no evidence in any part.
    documents = [*([] if verdict.failures else [own]), *documents]
    for document in documents:
        document.downloaded = document.downloaded or record.checked_at
        document.published = document.published or record.checked_at
        for part in (document, *document.passages, *document.tables):
            part.source = f"run of {record.day:%A} {record.day}/{part.source}"  # type: ignore[attr-defined]
    return PastRun(record.day, report, flagged, documents, differ)


def _last_of_each_day(agent: str, now: datetime) -> Iterator[tuple[Run, RunRecord]]:
    first, days = now.date() - _REMEMBERED, {}
    for run in Store().newest_first(agent):
        with suppress(GateError):
            record = run.record()
            if record.day < first and run.id < f"{first:%Y%m%d}":  # a run under `--now` lies out of order
                break
            is_in_week = first <= record.day < now.date() and record.day not in days
            if is_in_week and record.counts and record.report_name and run.report_is_intact():
                days[record.day] = run, record
    return (days[day] for day in sorted(days, reverse=True))


def _fitting(files: dict[str, Path], room: int) -> dict[str, Path]:
    """The smallest first."""
    chosen = set()
    for size, name in sorted((path.stat().st_size, name) for name, path in files.items()):
        if (room := room - size) >= 0:
            chosen.add(name)
    return {name: path for name, path in files.items() if name in chosen}


def _data_in(sources: list[Source]) -> list[Document]:
    data = (source for source in sources if not (isinstance(source, TracePart) and source.is_background))
    return [document for source in data for document in source.documents]


def _content(document: Document) -> int:
    return hash((document.text, *(tuple(map(tuple, table.rows)) for table in document.tables)))


def _holds_mail(settings: CheckSettings, sources: list[Source]) -> bool:
    return holds_mail(settings, (document for source in sources for document in source.documents))
