"""What a results folder meets over months of mornings."""

import json
import os
import subprocess
import sys

import psutil
import pytest
from loopback_model import ModelServer, Raw
from mornings import wait_for
from stored_runs import command, keep, section
from support import COMMAND, check, write

from qualitygate.learning.pruning import size_of
from qualitygate.settings.base import split_command
from qualitygate.store import Store

LARGE = "The pier is open.\n" + "x" * 100_000


def on_disk(folder):
    return sum({path.stat().st_ino: path.stat().st_size for path in folder.rglob("*") if path.is_file()}.values())


def test_unchanged_content_is_kept_once_and_freed_with_its_last_run(tmp_path, home, capsys):
    for day, name in enumerate(["a.txt", "a.txt", "renamed.txt"], 1):
        options = {"agent": f"brief-{min(day, 2)}", "now": f"2020-01-0{day}", "only": "freshness", "store": True}
        check(tmp_path / str(day), "The pier is open.", {name: LARGE, "b.txt": f"Day {day}."}, **options)
    runs = [run for agent in Store().agents() for run in Store().runs(agent)]
    assert [next(run.sources.glob("[ar]*")).read_text() for run in runs] == [LARGE] * 3
    assert sorted((run.sources / "b.txt").read_text() for run in runs) == ["Day 1.", "Day 2.", "Day 3."]
    assert on_disk(home) < 2 * len(LARGE)
    assert size_of([runs[0].folder]) < len(LARGE) < size_of([run.folder for run in runs]) < 2 * len(LARGE)
    command(capsys, "prune", "brief-1", "--yes")
    assert on_disk(home) > len(LARGE)
    command(capsys, "prune", "--yes")
    assert on_disk(home / "runs") == 0


@pytest.mark.parametrize(
    "stray", ["runs/Thumbs.db", "runs/brief/Thumbs.db", "runs/brief/New folder/a", "runs/@eaDir/a"]
)
def test_what_a_file_manager_leaves_is_no_run(home, capsys, stray):
    keep()
    write(home, {stray: "x"})
    assert section().badge == "green"
    assert [each["agent"] for each in json.loads(command(capsys, "status", "--json")[1])["sections"]] == ["brief"]


def test_the_draft_of_a_killed_process_goes_and_that_of_a_live_one_stays(home):
    code = "from qualitygate.store import Store\nwith Store().draft() as draft: print(draft.id, flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        draft = home / "drafts" / process.stdout.readline().decode().strip()
        keep()
        assert draft.is_dir()
        process.kill()
    keep()
    assert not list((home / "drafts").iterdir())


@pytest.mark.skipif(os.cpu_count() == 1, reason="one core needs no workers")
def test_the_workers_of_a_batch_end_when_it_is_killed(tmp_path, monkeypatch):
    jobs = '{"report": "r.md", "sources": ["s.txt"]}\n' * 8
    write(tmp_path, {"r.md": "The mayor wants trams.", "s.txt": "A tram line was proposed.", "jobs.jsonl": jobs})
    with ModelServer(Raw(delay=600)) as server:
        server.use(monkeypatch)
        with subprocess.Popen([*COMMAND, "check", "--batch", "jobs.jsonl"], cwd=tmp_path) as batch:
            wait_for(lambda: server.requests, 120)
            workers = psutil.Process(batch.pid).children()
            batch.kill()
        assert workers
        wait_for(lambda: all(map(has_ended, workers)), 30)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_command_keeps_its_backslashes_on_windows():
    line = r'"C:\Program Files\py.exe" agents\news.py #1'
    assert split_command(line, is_windows=True) == [r"C:\Program Files\py.exe", r"agents\news.py", "#1"]
    assert split_command(r"cat a\ b ''", is_windows=False) == ["cat", "a b", ""]
