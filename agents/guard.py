"""Catches an agent that changes what it is checked against, or its results."""

import hashlib
import os
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from qualitygate.learning.changes import guarded_state
from qualitygate.settings.config import Config
from qualitygate.store import Run, Store
from qualitygate.verdict import CHECKS


class Guard:
    """Made just before the agent starts. What it remembers is in memory, out of the agent's reach."""

    def __init__(self, config: Config, store: Store, agent: str, folders: dict[str, list[Path]]) -> None:
        """`folders` are guarded too, under their labels."""
        self._config, self._store, self._agent, self._folders = config, store, agent, folders
        self._before = self._state()

    def breaches(self) -> list[str]:
        after = self._state()
        return [
            f"its {subject} changed while the agent was running"
            for subject, before in self._before.items()
            if after.get(subject) != before
        ]

    def _state(self) -> dict[str, object]:
        state: dict[str, object] = {**guarded_state(self._config, self._store, self._agent)}
        for label, folders in self._folders.items():
            state[label] = {path: _content(path) for folder in folders for path in _files(folder)}
        return state | {"results": {path: _status(path) for path in self._results()}}

    def _results(self) -> Iterable[Path]:
        home = self._store.folder
        for check in CHECKS:
            yield from home.glob(f"{check}_{self._agent}_????-??-??.json")
        for run in self._store.runs(self._agent):
            yield from run.folder.iterdir() if run.folder.is_dir() else [run.folder]


def set_aside_later_runs(store: Store, agent: str, run: Run) -> None:
    """A run planted with a future date would outrank the one that says so. It is hidden, not deleted."""
    now = f"{datetime.now(UTC):%Y%m%dT%H%M%S%f}~"
    for later in store.runs(agent):
        if later.id > max(now, run.id):
            later.folder.rename(later.folder.with_name(f".planted-{run.id}-{later.id[:100]}"))


def _files(folder: Path) -> Iterable[Path]:
    return (Path(parent, name) for parent, _, names in os.walk(folder) for name in names)


def _content(path: Path) -> bytes | None:
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError:
        return None


def _status(path: Path) -> tuple[int, int, int] | None:
    """A year of results is too much to hash. A program can set a file's times back, but not its change time."""
    try:
        status = path.lstat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns
