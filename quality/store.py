"""The results folder: every run kept whole, and the day's three files."""

import errno
import hashlib
import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, date, datetime
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import ValidationError

from qualitygate.duplicates import share_content
from qualitygate.errors import GateError, explain
from qualitygate.files import home, make_private_folder, write_atomically
from qualitygate.settings.checks import CheckSettings
from qualitygate.verdict import CHECKS, FORMAT_VERSION, Badge, Model, Verdict

if TYPE_CHECKING:
    from filelock import BaseFileLock

_RUN_ID = re.compile(r"\d{8}T")
_ROOM_FOR_A_RUN = 1_000_000  # bytes, for a small one and its record in Prefect
_RUNS_TO_SHARE_WITH = 3  # the very last may have failed before it had its sources


class RunRecord(Model):
    """`run.json`: small, so that a year of them is quick to read."""

    format_version: int = FORMAT_VERSION
    id: str
    agent: str
    checked_at: datetime
    day: date
    """In the user's time zone."""
    badge: Badge
    findings: int = 0
    open_findings: dict[str, str] = {}
    """The code of each finding that the user has not accepted, by its id."""
    report_name: str = ""
    """The report's file in the run's folder; empty where the agent gave none."""
    counts: bool = True
    """False for a run that must not set the badge: a trial `check`, or an attempt that another replaced."""
    attempt: int = 1
    attempts: int = 1
    details: dict[str, Any] = {}
    """What the runner records: skills loaded, items dropped to fit the budget, timings."""


Stored = TypeVar("Stored", RunRecord, Verdict, CheckSettings)


class Run:
    """A run's folder: `run.json`, `verdict.json`, `settings.json`, the report, `rules.toml` and `sources/`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.id = folder.name

    @property
    def sources(self) -> Path:
        return self.folder / "sources"

    @property
    def rules(self) -> Path:
        return self.folder / "rules.toml"

    def record(self) -> RunRecord:
        return self._load(RunRecord, "run.json")

    def verdict(self) -> Verdict:
        return self._load(Verdict, "verdict.json")

    def settings(self) -> CheckSettings:
        return self._load(CheckSettings, "settings.json")

    def report(self) -> Path | None:
        name = self.record().report_name
        return self.folder / name if name else None

    def report_is_intact(self) -> bool:
        """Whether the stored report is the one that the verdict is about."""
        report = self.report()
        return not report or (report.is_file() and digest(report.read_bytes()) == self.verdict().report_sha256)

    def _load(self, model: type[Stored], name: str) -> Stored:
        try:
            stored = model.model_validate_json((self.folder / name).read_bytes())
        except OSError as error:
            raise GateError(f"cannot read {name} of run {self.id}: {error.strerror}") from None
        except ValidationError as error:
            raise GateError(f"{name} of run {self.id} is corrupt ({explain(error)[:200]})") from None
        if getattr(stored, "format_version", FORMAT_VERSION) > FORMAT_VERSION:
            raise GateError(f"run {self.id} was stored by a newer qualitygate; upgrade to open it")
        return stored


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Store:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home()

    def agents(self) -> list[str]:
        return _names(self.folder / "runs")

    def runs(self, agent: str) -> list[Run]:
        """Newest first."""
        return list(self.newest_first(agent))

    def newest_first(self, agent: str) -> Iterator[Run]:
        folder = self.folder / "runs" / agent
        return (Run(folder / name) for name in reversed(_names(folder)) if _RUN_ID.match(name))

    def latest(self, agent: str) -> Run | None:
        """The run that sets the agent's badge. Raises GateError where that may be a corrupt one."""
        return next((run for run in self.newest_first(agent) if run.record().counts), None)

    def lock(self, agent: str) -> AbstractContextManager[object]:
        """Held while an agent's runs and daily files change."""
        return file_lock(self.folder / "runs" / agent / ".lock")

    @contextmanager
    def draft(self) -> Iterator[Run]:
        """An empty run to fill and `commit`. Readers never see it before that, and it goes if it is left."""
        self.remove_abandoned_drafts()
        run = Run(self.folder / "drafts" / secrets.token_hex(8))
        with _owning(run.folder):
            make_private_folder(run.sources)
            yield run

    def remove_abandoned_drafts(self) -> None:
        """A process that was killed leaves its copy of the sources, but not its lock."""
        for name in _names(self.folder / "drafts"):
            with suppress(OSError), _owning(self.folder / "drafts" / name):  # a lock that is held raises one
                pass

    def commit(self, draft: Run, verdict: Verdict, settings: CheckSettings, **record: Any) -> Run:
        """Keeps the draft for good. `record` holds further fields of `RunRecord`."""
        write_atomically(draft.folder / "settings.json", settings.model_dump_json(indent=2))
        write_atomically(draft.folder / "verdict.json", verdict.model_dump_json())
        share_content(draft.sources, [run.sources for run in self._recent(verdict.agent)])
        with self.lock(verdict.agent):
            # Named under the lock, so that the newest run is the one whose daily files stand.
            entry = RunRecord(
                id=f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}-{draft.id[:4]}",
                agent=verdict.agent,
                checked_at=verdict.checked_at,
                day=verdict.checked_at.astimezone(settings.zone).date(),
                badge=verdict.badge,
                findings=len(verdict.findings),
                open_findings={finding.id: finding.code for finding in verdict.findings if not finding.accepted},
                **record,
            )
            write_atomically(draft.folder / "run.json", entry.model_dump_json(indent=2))
            run = Run(draft.folder.rename(self.folder / "runs" / verdict.agent / entry.id))
            if entry.counts:
                self._write_daily_files(verdict, entry)
        return run

    def is_full(self) -> bool:
        """Tried only where little is said to be free, as some network disks always say that."""
        try:
            if shutil.disk_usage(self.folder).free < _ROOM_FOR_A_RUN:
                with tempfile.TemporaryFile(dir=self.folder) as trial:
                    trial.write(secrets.token_bytes(_ROOM_FOR_A_RUN))
        except OSError as error:
            return error.errno in (errno.ENOSPC, errno.EDQUOT)
        return False

    def _recent(self, agent: str) -> list[Run]:
        """The agent's last runs, and the last of any agent, since `check` names one after each day's report."""
        latest = {name: list(islice(self.newest_first(name), _RUNS_TO_SHARE_WITH)) for name in self.agents()}
        own, others = latest.pop(agent, []), [runs[0] for runs in latest.values() if runs]
        return own + sorted(others, key=lambda run: run.id, reverse=True)[:_RUNS_TO_SHARE_WITH]

    def _write_daily_files(self, verdict: Verdict, entry: RunRecord) -> None:
        from pydantic_core import to_json

        paths = {check: self.folder / f"{check}_{entry.agent}_{entry.day}.json" for check in CHECKS}
        # Cleared first: a kill between the writes leaves a file missing, never those of two runs side by side.
        for path in paths.values():
            path.unlink(missing_ok=True)
        for check, path in paths.items():
            if result := getattr(verdict, check):
                view = result.model_dump(mode="json") | {"run": entry.id, "report_sha256": verdict.report_sha256}
                write_atomically(path, to_json(view, indent=2))


def file_lock(path: Path) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(make_private_folder(path.parent) / path.name, mode=0o600)


@contextmanager
def _owning(draft: Path) -> Iterator[None]:
    """Holds a draft's lock, and removes the draft on leaving."""
    path = draft.with_name(f".{draft.name}.lock")
    with file_lock(path).acquire(blocking=False):
        try:
            yield
        finally:
            shutil.rmtree(draft, ignore_errors=True)
            with suppress(OSError):  # Windows removes it on release
                path.unlink()


def _names(folder: Path) -> list[str]:
    """Of the folders in it. File managers leave files of their own, such as Thumbs.db."""
    entries = os.scandir(folder) if folder.is_dir() else ()
    return sorted(entry.name for entry in entries if entry.name[0] != "." and entry.is_dir())
