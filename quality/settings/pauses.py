"""The schedules that are switched off in Prefect's UI, as `qualitygate up` last saw them."""

import json
from contextlib import suppress
from pathlib import Path

from qualitygate.files import home, write_atomically
from qualitygate.verdict import FORMAT_VERSION


def paused_in_prefect() -> set[str]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return set(json.loads(_path().read_bytes())["agents"])
    return set()


def save_paused_in_prefect(agents: set[str]) -> None:
    write_atomically(_path(), json.dumps({"format_version": FORMAT_VERSION, "agents": sorted(agents)}))


def _path() -> Path:
    return home() / "paused" / ".prefect.json"
