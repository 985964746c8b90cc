"""What is old enough to delete, and the only code that deletes it."""

import re
import shutil
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from pathlib import Path

from qualitygate.errors import GateError
from qualitygate.judges.cache import answers_folder
from qualitygate.learning.dismissals import require_user
from qualitygate.learning.misses import misses
from qualitygate.learning.runs import is_running, known_agents
from qualitygate.settings.config import Config
from qualitygate.store import Run, Store
from qualitygate.verdict import CHECKS

_DAILY_FILE = re.compile(rf"(?:{'|'.join(CHECKS)})_(?P<agent>.+)_(?P<day>\d{{4}}-\d\d-\d\d)\.json")
_DOOMED = ".pruned-"


@dataclass
class Pruning:
    before: date
    runs: dict[str, list[Run]] = field(default_factory=dict)
    daily_files: list[Path] = field(default_factory=list)
    leftovers: list[Path] = field(default_factory=list)
    """The judge's cached answers, and what a killed prune left behind."""
    regression_cases: int = 0

    @property
    def paths(self) -> list[Path]:
        return [run.folder for runs in self.runs.values() for run in runs] + self.daily_files + self.leftovers


def plan_pruning(config: Config, store: Store, only: str | None, age: timedelta, now: datetime) -> Pruning:
    """Never a regression case, the run on a configured agent's section, or a run whose day cannot be read."""
    plan = Pruning((now - age).date())
    on_show: set[tuple[str, str]] = set()
    agents = known_agents(config, store, only)
    if running := [agent for agent in agents if is_running(store, agent)]:
        raise GateError(f"{running[0]} is running, and deleting its results now would turn it red; prune when it ends")
    for agent in agents:
        cases = {miss.run for miss in misses(store, agent).read()}
        needs_one = agent in config.agents
        for run in store.runs(agent):
            with suppress(GateError):
                record = run.record()
                if needs_one and record.counts:
                    needs_one = False
                    on_show.add((agent, record.day.isoformat()))
                elif record.day >= plan.before:
                    continue
                elif run.id in cases:
                    plan.regression_cases += 1
                    on_show.add((agent, record.day.isoformat()))
                else:
                    plan.runs.setdefault(agent, []).append(run)
        plan.leftovers += (store.folder / "runs" / agent).glob(f"{_DOOMED}*")
    for path in sorted(store.folder.glob("*.json")):
        name = _DAILY_FILE.fullmatch(path.name)
        if name and name["agent"] in agents and name["day"] < plan.before.isoformat() and name.groups() not in on_show:
            plan.daily_files.append(path)
    if only is None:
        plan.leftovers += _untouched_since(answers_folder(), now - age)
    return plan


def prune(store: Store, plan: Pruning) -> None:
    require_user()
    for agent, runs in plan.runs.items():
        # The user may have made one a regression case since the plan was shown.
        with misses(store, agent).edit() as cases, store.lock(agent):
            kept = {miss.run for miss in cases}
            # Hidden first, so that a kill leaves no half of a run for readers to meet.
            doomed = [
                run.folder.rename(run.folder.with_name(_DOOMED + run.id))
                for run in runs
                if run.id not in kept and run.folder.exists()
            ]
        for folder in doomed:
            _remove(folder)
    for path in plan.daily_files + plan.leftovers:
        _remove(path)


def size_of(paths: list[Path]) -> int:
    """What deleting them would free. Content that a run which stays shares with them is not freed."""
    files = [file.lstat() for path in paths for file in (path.rglob("*") if path.is_dir() else [path])]
    names = Counter(file.st_ino for file in files)
    return sum({file.st_ino: file.st_size for file in files if names[file.st_ino] >= file.st_nlink}.values())


def _untouched_since(folder: Path, time: datetime) -> list[Path]:
    return [path for path in sorted(folder.glob("*")) if path.lstat().st_mtime < time.timestamp()]


def _remove(path: Path) -> None:
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    for folder in (inner for inner in path.rglob("*") if inner.is_dir() and not inner.is_symlink()):
        folder.chmod(0o700)  # Snapshots are read-only.
    shutil.rmtree(path)
