"""Whose turn it is: one run of an agent at a time, once a morning, and never lost without a word."""

import shutil
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, time
from pathlib import Path

from filelock import Timeout
from pydantic import ValidationError

from qualitygate.errors import GateError
from qualitygate.files import make_private_folder, write_atomically
from qualitygate.learning.runs import is_running, running_lock, running_marker
from qualitygate.settings.config import Config
from qualitygate.store import RunRecord, Store
from qualitygate.verdict import FORMAT_VERSION, Model

WORKSPACE_PREFIX = "qualitygate-agent-"


class Turn(Model):
    """`running/<agent>.json`. One whose lock is free belongs to a process that has died."""

    format_version: int = FORMAT_VERSION
    agent: str
    started_at: datetime
    host: str
    flow_run: str | None = None
    scratch: list[Path] = []
    """Folders that the run would have removed at its end."""
    cause: str | None = None
    """Why it stored nothing, where it lived to say."""

    def save(self, store: Store) -> None:
        write_atomically(running_marker(store, self.agent), self.model_dump_json())


@contextmanager
def exclusive(config: Config, store: Store, agent: str) -> Iterator[None]:
    """Waits for any other run of the agent to end, on any machine that shares the results folder."""
    with running_lock(store, agent):
        _settle(config, store, agent)
        yield


@contextmanager
def running(store: Store, agent: str, flow_run: str | None) -> Iterator[Turn]:
    """The marker stays if the block is left by an exception, so that the next to look records the loss."""
    turn = Turn(agent=agent, started_at=datetime.now(UTC), host=socket.gethostname(), flow_run=flow_run)
    try:
        turn.save(store)
    except OSError:
        _mark_without_space(store, agent)
        raise
    yield turn
    running_marker(store, agent).unlink(missing_ok=True)


def mark_lost(store: Store, agent: str, cause: str) -> None:
    """For a run that stored nothing and may have left no marker, so that an earlier green does not stand for it."""
    with suppress(OSError), running_lock(store, agent).acquire(blocking=False):
        if not is_running(store, agent):
            _mark_without_space(store, agent)
            Turn(agent=agent, started_at=datetime.now(UTC), host=socket.gethostname(), cause=cause).save(store)


def _mark_without_space(store: Store, agent: str) -> None:
    """A full disk still takes an empty file."""
    with suppress(OSError):
        make_private_folder((marker := running_marker(store, agent)).parent)
        marker.touch(mode=0o600)


def settle_interrupted(config: Config, store: Store) -> list[str]:
    """Gives each run whose process has died a red verdict that says so. Returns the agents still running."""
    store.remove_abandoned_drafts()
    alive = []
    for marker in sorted((store.folder / "running").glob("*.json")):
        try:
            with running_lock(store, marker.stem).acquire(blocking=False):
                _settle(config, store, marker.stem)
        except Timeout:
            alive.append(marker.stem)
        except OSError:
            continue  # The disk is still full. The marker stays, and keeps the agent red.
    return alive


def mornings_run(config: Config, store: Store, agent: str, now: datetime) -> RunRecord | None:
    """The agent's latest run, if it belongs to this morning and came to its end."""
    start = midnight = datetime.combine(now.astimezone(config.zone).date(), time.min, config.zone)
    last, coming = config.last_due(agent, now), config.next_due(agent, now)
    # Yesterday's run does not serve an agent that is due later today.
    if last and (last >= midnight or not coming or coming.date() != midnight.date()):
        start = last
    return _finished_since(store, agent, start)


def is_done(config: Config, store: Store, agent: str, now: datetime) -> bool:
    """Whether `--resume` has nothing left to do for the agent."""
    record = mornings_run(config, store, agent, now)
    # A shutdown may reach the agent before the gate, which then has time to store the failure.
    if not record or record.details.get("killed") or is_running(store, agent):
        return False
    needs = (latest_record(store, need) for need in config.agents[agent].needs)
    return not any(need and need.checked_at > record.checked_at for need in needs)


def is_due(config: Config, store: Store, agent: str, now: datetime) -> bool:
    """Whether its last scheduled time is still unserved. The runs that pile up while a machine sleeps count as one."""
    due = config.last_due(agent, now)
    return due is not None and not _finished_since(store, agent, due)


def _finished_since(store: Store, agent: str, start: datetime) -> RunRecord | None:
    record = latest_record(store, agent)
    is_whole = record and "started_at" in record.details and record.details.get("failure") != "interrupted"
    return record if record and is_whole and record.checked_at >= start else None


def latest_record(store: Store, agent: str) -> RunRecord | None:
    with suppress(GateError):
        if run := store.latest(agent):
            return run.record()
    return None


def _settle(config: Config, store: Store, agent: str) -> None:
    marker = running_marker(store, agent)
    try:
        turn = Turn.model_validate_json(marker.read_bytes())
    except FileNotFoundError:
        return
    except ValidationError:
        status = marker.stat()
        began, cause = datetime.fromtimestamp(status.st_mtime, UTC), None if status.st_size else "the disk was full"
        turn = Turn(agent=agent, started_at=began, host="an unknown machine", cause=cause)
    stored = latest_record(store, agent)
    if not stored or stored.details.get("started_at") != turn.started_at.isoformat():
        from qualitygate.checks.api import failed_verdict  # it brings every check, which `collect` can do without

        settings = config.check_settings(agent)
        ending = f"stored no result ({turn.cause})" if turn.cause else "was interrupted before it stored a result"
        reason = (
            f"the run that began at {turn.started_at.astimezone(settings.zone):%Y-%m-%d %H:%M} on {turn.host} "
            f"{ending}; `qualitygate run --all --resume` finishes the morning"
        )
        with store.draft() as draft:
            details = {"started_at": turn.started_at.isoformat(), "failure": "interrupted", "flow_run": turn.flow_run}
            store.commit(
                draft, failed_verdict(settings, datetime.now(settings.zone), reason), settings, details=details
            )
    for folder in turn.scratch:
        if folder.parent == store.folder / "drafts" or folder.name.startswith(WORKSPACE_PREFIX):
            shutil.rmtree(folder, ignore_errors=True)
    marker.unlink()
