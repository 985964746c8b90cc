"""Answers kept by the content of their request, so that a rerun gives the same verdict and costs nothing."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from qualitygate.files import home, write_atomically
from qualitygate.verdict import FORMAT_VERSION


def answers_folder() -> Path:
    return home() / "judge" / "answers"


class KeptAnswer(NamedTuple):
    text: str
    may_be_cut: bool


class CachedAnswer:
    def __init__(self, *request: Any) -> None:
        key = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()
        self._path = answers_folder() / f"{key}.json"

    def read(self) -> KeptAnswer | None:
        with suppress(OSError, ValueError, KeyError, TypeError):
            stored = json.loads(self._path.read_bytes())
            if stored["format_version"] == FORMAT_VERSION:
                return KeptAnswer(str(stored["text"]), bool(stored["may_be_cut"]))
        return None

    def write(self, text: str, may_be_cut: bool) -> None:
        stored = {"format_version": FORMAT_VERSION, "text": text, "may_be_cut": may_be_cut}
        # An answer that was paid for is still good where the disk will not take it.
        with suppress(OSError):
            write_atomically(self._path, json.dumps(stored))
