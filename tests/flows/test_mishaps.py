"""A full disk, a kill and a corrupt database cost no morning in silence."""

import json
import resource
import shutil
import sqlite3
import subprocess
from contextlib import closing
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from mornings import FACT, Web, configure, run_agent, script, wait_for
from support import COMMAND, run, write

from qualitygate.flows import up
from qualitygate.flows.database import is_corrupt
from qualitygate.settings.config import load_config
from qualitygate.store import Store


def written(home):
    return json.loads((home / "dashboard.json").read_text())["sections"][0]["badge"]


def status(**options):
    return json.loads(run("status", "--json", **options).stdout)["sections"][0]["badge"]


def no_room():
    """Files can be made, but not written to, as on a full disk."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def test_on_a_full_disk_yesterdays_green_stands_nowhere_and_the_notice_goes_out(home):
    with Web({"/notice": "", "/beat": ""}) as web:
        notify = f"[notify]\nurls = '{web.url.replace('http', 'json')}/notice'\nheartbeat = '{web.url}/beat'"
        configure(home, script("a") + notify)
        run_agent("a"), run("collect")
        assert written(home) == "green"
        result = run("run", "--all", preexec_fn=no_room)
    assert (result.returncode, result.stdout.split()[0], len(result.stderr.splitlines())) == (2, "RED", 1)
    [notice] = web.requests
    assert "a: red, its last run stored no result" in notice.body
    assert not (home / "dashboard.json").exists()
    assert (status(preexec_fn=no_room), status(), written(home)) == ("red", "red", "red")
    assert "the disk was full" in Store().latest("a").verdict().failures[0]
    assert run_agent("a").verdict().badge == status() == "green"


def test_up_raises_the_alarm_for_a_full_disk_once_a_day(home, monkeypatch):
    rounds, said = iter(range(3)), []
    with Web({"/notice": ""}) as web:
        configure(home, script("a") + f"[notify]\nurls = '{web.url.replace('http', 'json')}/notice'")
        run_agent("a"), run("collect")
        monkeypatch.setattr(Store, "is_full", lambda store: True)
        monkeypatch.setattr(up, "follow_pauses", lambda *arguments: None)
        monkeypatch.setattr(up, "time", SimpleNamespace(sleep=lambda seconds: next(rounds), monotonic=lambda: 0))
        with pytest.raises(StopIteration):
            up._watch(load_config(), None, {}, said.append)
    assert [line.partition(" is ")[2] for line in said] == ["full, so no run can store its results."]
    [notice] = web.requests
    assert "The disk of the results folder is full" in notice.body
    assert "The disk of the results folder is full" in (home / "dashboard.html").read_text()


def test_a_killed_run_leaves_no_green_page(home, prefect):
    configure(home, script("a", f"if os.path.exists('stall'): open('stalled', 'w'); time.sleep(300)\nprint({FACT!r})"))
    run_agent("a"), run("collect"), write(home, {"stall": ""})
    assert written(home) == "green"
    with subprocess.Popen([*COMMAND, "run", "--all"]) as morning:
        wait_for((home / "stalled").exists)
        morning.kill()
    assert written(home) == "yellow"
    assert (status(), written(home)) == ("red", "red")


def test_a_corrupt_database_is_named_by_the_doctor_and_set_aside_by_the_run(home):
    configure(home, script("a"), {"prefect/prefect.db": "not a database " * 500})
    assert "PROBLEM Prefect's database: it is corrupt" in run("doctor").stdout
    result = run("run", "--all")
    assert (result.returncode, written(home)) == (0, "green")
    assert "was corrupt, and is set aside" in result.stderr
    assert (home / "prefect" / "damaged.db").read_text().startswith("not a database")
    assert "No problems found" in run("doctor").stdout


@pytest.mark.parametrize("damage", [lambda data: data[:9000], lambda data: data[:8192] + bytes(4096) + data[12288:]])
def test_damage_past_the_header_is_found_and_a_busy_database_is_not_corrupt(home, damage):
    write(home, {"prefect/prefect.db": ""})
    with closing(sqlite3.connect(path := home / "prefect" / "prefect.db")) as database:
        database.executescript("CREATE TABLE t (a); INSERT INTO t VALUES (randomblob(40000)); BEGIN IMMEDIATE")
        assert not is_corrupt()
    path.write_bytes(damage(path.read_bytes()))
    assert is_corrupt()
    shutil.rmtree(path.parent)
    assert not is_corrupt()


def test_the_gates_old_runs_leave_its_own_prefect_server(home, prefect):
    def plant(flow, days):
        state = {"type": "COMPLETED", "state_details": {"scheduled_time": str(datetime.now(UTC) - timedelta(days))}}
        flow_id = prefect.post("flows/", name=flow)["id"]
        planted = prefect.post("flow_runs/", flow_id=flow_id, state=state | {"type": "SCHEDULED"})["id"]
        prefect.post(f"flow_runs/{planted}/set_state", state=state, force=True)
        prefect.post("artifacts/", flow_run_id=planted, type="markdown", data="x")
        with closing(sqlite3.connect(prefect.folder / "prefect.db", timeout=60)) as database, database:
            database.execute(
                "INSERT INTO log (name, level, message, flow_run_id, timestamp) VALUES ('a', 20, 'b', ?, datetime())",
                [planted],
            )
        return planted

    ids = [plant("qualitygate-agent", 40), plant("qualitygate-agent", 20), plant("the-users-own", 40)]
    configure(home, script("a"))
    assert run("run", "a").returncode == 0
    runs = prefect.post("flow_runs/filter", flow_runs={"id": {"any_": ids}})
    artifacts = prefect.post("artifacts/filter", artifacts={"flow_run_id": {"any_": ids}})
    assert {each["id"] for each in runs} == {each["flow_run_id"] for each in artifacts} == set(ids[1:])
    wait_for(lambda: len(prefect.post("logs/filter", logs={"flow_run_id": {"any_": ids}})) == 2, 60)
