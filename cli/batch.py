"""`check --batch`: many jobs, on all cores, answered in order."""

import json
import multiprocessing
import os
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path

from qualitygate.checks.api import check
from qualitygate.cli.output import exit_status
from qualitygate.errors import GateError
from qualitygate.files import read_text
from qualitygate.limits import MAX_SOURCE_BYTES
from qualitygate.settings.base import Settings, validated
from qualitygate.settings.config import Config, load_config
from qualitygate.settings.judge import JudgeSettings
from qualitygate.verdict import Badge

_FEWEST_FOR_WORKERS = 8


class Job(Settings):
    report: Path | None = None
    sources: list[Path] | Path = []
    trace: Path | None = None
    agent: str | None = None
    kind: str | None = None
    rules: str | None = None
    now: str | None = None
    timezone: str | None = None
    only: list[str] | str | None = None


def run_batch(jobs: Path, judge: str | None, config_file: Path | None, fail_on: str) -> int:
    """The exit status is 2 if any job could not be carried out, and else that of the worst badge."""
    validated(JudgeSettings, judge or "auto", "judge")
    lines = [line for line in read_text(jobs, MAX_SOURCE_BYTES).split("\n") if line.strip()]
    answers = _answers(lines, judge, load_config(config_file))
    if sys.stderr.isatty() and not sys.stdout.isatty():
        from rich.console import Console
        from rich.progress import track

        answers = iter(track(answers, "Checking", total=len(lines), console=Console(stderr=True), transient=True))
    badges = []
    for done, (badge, answer) in enumerate(answers, 1):
        print(answer, file=sys.__stdout__, flush=True)
        badges.append(badge)
        if sys.stderr.isatty() and sys.stdout.isatty():
            print(f"{done}/{len(lines)} checked", file=sys.stderr)
    return 2 if None in badges else exit_status(filter(None, badges), fail_on)


def _answers(lines: list[str], judge: str | None, config: Config) -> Iterator[tuple[Badge | None, str]]:
    answer = partial(_answer, judge=judge, config=config)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if len(lines) < _FEWEST_FOR_WORKERS or cores == 1:
        return map(answer, lines)
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # one thread a worker for the local judge
    # Forked workers start with the checks already imported.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
    pool = ProcessPoolExecutor(min(cores, len(lines) // 4), context, _end_with_parent)
    return _in_order(pool, pool.map(answer, lines, chunksize=2), len(lines))


def _end_with_parent() -> None:
    """A worker would else wait for its next job for ever, once the command has been killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _in_order(
    pool: ProcessPoolExecutor, answers: Iterator[tuple[Badge | None, str]], count: int
) -> Iterator[tuple[Badge | None, str]]:
    try:
        for _ in range(count):
            try:
                yield next(answers)
            except (BrokenProcessPool, StopIteration):
                yield None, json.dumps({"error": "a worker process died before this job was done"})
    finally:
        pool.shutdown(cancel_futures=True)


def _answer(line: str, judge: str | None, config: Config) -> tuple[Badge | None, str]:
    try:
        job = validated(Job, json.loads(line), "job")
        verdict = check(**dict(job), judge=judge, config=config, store=False)
        return verdict.badge, verdict.model_dump_json()
    except json.JSONDecodeError as error:
        return None, json.dumps({"error": f"the job is not JSON: {error}"})
    except Exception as error:
        return None, json.dumps({"error": str(error) if isinstance(error, GateError) else repr(error)})
