"""Finding stored runs, and the findings in them, by what a user types."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from qualitygate.errors import GateError
from qualitygate.files import read_text
from qualitygate.limits import MAX_REPORT_BYTES
from qualitygate.settings.config import Config
from qualitygate.store import Run, RunRecord, Store, file_lock

if TYPE_CHECKING:
    from filelock import BaseFileLock


def known_agents(config: Config, store: Store, only: str | None = None) -> list[str]:
    """Those configured and those with stored runs; or `only`, once it proves to be one of them."""
    agents = list(dict.fromkeys([*config.agents, *store.agents()]))
    if only is not None and only not in agents:
        raise GateError(f"unknown agent {only!r}; " + (f"there are {', '.join(agents)}" if agents else "none has run"))
    return agents if only is None else [only]


def one_agent(agents: list[str]) -> str:
    if len(agents) != 1:
        raise GateError(f"name the agent: {', '.join(agents)}" if agents else "no agent has run yet")
    return agents[0]


def records_since(store: Store, agent: str, first_day: date) -> Iterator[tuple[Run, RunRecord]]:
    """Newest first, without trial checks and without runs that cannot be read."""
    # An id starts with the UTC day on which the run was stored, which spares reading the older ones.
    oldest_id = f"{first_day - timedelta(days=1):%Y%m%d}"
    for run in store.newest_first(agent):
        with suppress(GateError):
            record = run.record()
            if record.day < first_day and run.id < oldest_id:
                return
            if record.day >= first_day and (record.counts or record.attempts > 1):
                yield run, record


def mornings(store: Store, agent: str, most: int) -> list[Run]:
    """The last run of each day that gave a report, newest first."""
    by_day: dict[date, Run] = {}
    for run in store.runs(agent):
        if len(by_day) >= most:
            break
        with suppress(GateError):
            record = run.record()
            if record.counts and record.report_name:
                by_day.setdefault(record.day, run)
    return list(by_day.values())


def find_run(store: Store, agent: str, name: str | None = None) -> Run:
    """A run by its id or its day; by default the one on the page."""
    for run in store.runs(agent):
        if run.id == name:
            return run
    if name is None:
        if run_shown := store.latest(agent) or next(iter(store.runs(agent)), None):
            return run_shown
        raise GateError(f"{agent} has no stored run")
    for run in store.runs(agent):
        with suppress(GateError):
            if (record := run.record()).counts and record.day.isoformat() == name:
                return run
    raise GateError(f"{agent} has no run {name!r}; give a run's id or a day as YYYY-MM-DD")


def running_marker(store: Store, agent: str) -> Path:
    return store.folder / "running" / f"{agent}.json"


def running_lock(store: Store, agent: str) -> "BaseFileLock":
    """Held for as long as a run of the agent lasts."""
    return file_lock(store.folder / "running" / f".{agent}.lock")


def is_running(store: Store, agent: str) -> bool:
    return running_marker(store, agent).exists()


def is_lost(store: Store, agent: str) -> bool:
    """Whether a run has ended without a result, and nothing could be stored about that yet."""
    if is_running(store, agent):
        with suppress(OSError), running_lock(store, agent).acquire(blocking=False):  # one that is held raises
            return is_running(store, agent)
    return False


def report_text(run: Run) -> str:
    """As the checks saw it, so that their spans fit."""
    report = run.report()
    return read_text(report, MAX_REPORT_BYTES) if report else ""
