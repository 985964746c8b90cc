"""An agent that runs elsewhere, or whose command writes a file: the report is the newest file that fits a pattern."""

from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from qualitygate.agents.command import run_command
from qualitygate.agents.writing import Assignment, Writing
from qualitygate.errors import GateError
from qualitygate.files import paths_matching, read_bytes
from qualitygate.limits import MAX_SOURCE_BYTES
from qualitygate.settings.config import Config
from qualitygate.store import Store, digest

_OLDEST_UNSCHEDULED = timedelta(hours=24)


def dropped_files(config: Config, agent: str) -> list[Path]:
    """Oldest first."""
    with suppress(GateError):
        if pattern := config.agents[agent].report:
            files = (path for path in paths_matching(config.resolve(pattern)) if path.is_file())
            return sorted(files, key=lambda path: (path.stat().st_mtime_ns, path.name))
    return []


def pick_up(assignment: Assignment) -> Writing:
    config, name, now = assignment.config, assignment.case.settings.agent, assignment.case.now
    agent = config.agents[name]
    before = {(path, path.stat().st_mtime_ns) for path in dropped_files(config, name)}
    writing = run_command(assignment) if agent.command else Writing(details={"writer": "file"}, can_improve=False)
    if writing.failure:
        return writing
    if not (files := dropped_files(config, name)):
        writing.failure = f"no report was left: nothing matches {config.resolve(agent.report or '')}"
        return writing
    path = files[-1]
    writing.report, writing.suffix = read_bytes(path, MAX_SOURCE_BYTES), path.suffix
    mark = f"{path.name} {digest(writing.report)}"
    if agent.command:
        why_old = "the command did not write it" if (path, path.stat().st_mtime_ns) in before else None
    else:
        why_old = _why_old(config, name, path, mark, now)
    writing.failure = f"no new report was left: the newest is {path.name}, and {why_old}" if why_old else None
    writing.details["file"] = mark
    return writing


def _why_old(config: Config, agent: str, path: Path, mark: str, now: datetime) -> str | None:
    """Runs since the schedule was last due belong to one morning. With no schedule, each run is a morning."""
    this_morning = config.last_due(agent, now) or now
    last_morning = config.last_due(agent, this_morning - timedelta(seconds=1)) or now - _OLDEST_UNSCHEDULED
    written = datetime.fromtimestamp(path.stat().st_mtime, config.zone)
    if written < last_morning:
        return f"it was written on {written:%Y-%m-%d at %H:%M}"
    for run in Store().newest_first(agent):
        with suppress(GateError):
            record = run.record()
            if record.checked_at < this_morning and "file" in record.details:
                return "it is unchanged since an earlier morning's run" if record.details["file"] == mark else None
    return None
