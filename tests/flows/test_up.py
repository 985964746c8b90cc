import json
import subprocess
from datetime import UTC, datetime, timedelta

import psutil
import pytest
import requests
from mornings import Web, configure, is_alive, script, wait_for
from prefect_api import Api
from support import COMMAND, run

from qualitygate.children import child
from qualitygate.flows.server import free_port, running_server
from qualitygate.store import Store


def test_up_fires_a_schedule_makes_up_for_sleep_once_and_stops_cleanly(home, monkeypatch):
    monkeypatch.setenv("PREFECT_RUNNER_POLL_FREQUENCY", "1")
    agents = script("minutely", extra="schedule = '* * * * *'") + script("sleeper", extra="schedule = '0 0 1 1 *'")
    top = "judge = 'none'\ncollect = '0 0 1 1 *'"
    ports = f"[server]\nprefect_port = {free_port()}\ndashboard_port = {free_port()}\n"
    receiver = Web({"/": ""})
    notify = f"[notify]\non = 'always'\nurls = '{receiver.url.replace('http', 'json')}/'"
    configure(home, agents + ports + notify, top=top)
    with receiver, child([*COMMAND, "up"], stdout=subprocess.PIPE) as up:
        said = [up.stdout.readline().decode() for _ in range(4)]
        page, server = next(word for word in said[1].split() if "http" in word), running_server()
        api = Api(server)
        assert server.address in said[2]
        assert "minutely" in requests.get(page, timeout=60).text
        assert requests.get(f"{server.address}/ui-settings", timeout=60).json()["auth"] == "BASIC"

        anonymous = requests.post(
            f"{server.address}/api/flows/filter", headers={"Origin": "http://127.0.0.1:1"}, timeout=60
        )
        assert (anonymous.status_code, anonymous.headers.get("Access-Control-Allow-Origin")) == (401, None)
        assert not (home / "prefect").stat().st_mode & 0o077
        assert "already running" in run("up").stderr

        # What the server holds when a machine wakes: the runs of three mornings, all late.
        wait_for(lambda: len(api.post("deployments/filter")) == 3)
        ids = {each["name"]: each["id"] for each in api.post("deployments/filter")}
        for name, days in [("sleeper", 3), ("collector", 2.9), ("sleeper", 2), ("sleeper", 1)]:
            late = {"type": "SCHEDULED", "state_details": {"scheduled_time": str(datetime.now(UTC) - timedelta(days))}}
            api.post(f"deployments/{ids[name]}/create_flow_run", state=late, tags=["auto-scheduled"])
        wait_for(lambda: sum(each["state_type"] == "COMPLETED" for each in api.runs("sleeper")) == 3, 300)
        assert sorted(each["state_name"] for each in api.runs("sleeper")) == ["Passed", "Skipped", "Skipped"]
        assert len(Store().runs("sleeper")) == 1

        assert wait_for(lambda: Store().latest("minutely"), 300).verdict().badge == "green"
        assert "sleeper: green" in wait_for(lambda: receiver.requests, 300)[0].body  # the collector waited for it
        assert "`qualitygate up` is running" in run("status").stdout

        def states():
            return {
                each["agent"]: each["state"] for each in json.loads((home / "dashboard.json").read_text())["sections"]
            }

        api.post(f"deployments/{ids['sleeper']}/pause_deployment")
        wait_for(lambda: states()["sleeper"] == "paused")
        assert "paused in Prefect's UI" in run("resume", "sleeper").stdout
        api.post(f"deployments/{ids['sleeper']}/resume_deployment")
        wait_for(lambda: states()["sleeper"] == "checked")
        (schedule,) = api.post("deployments/filter", deployments={"id": {"any_": [ids["sleeper"]]}})[0]["schedules"]
        switch = f"{server.address}/api/deployments/{ids['sleeper']}/schedules/{schedule['id']}"
        requests.patch(
            switch, json={"active": False}, auth=tuple(server.login.split(":")), timeout=60
        ).raise_for_status()
        wait_for(lambda: states() == {"sleeper": "paused", "minutely": "checked"})

        configure(home, script("newcomer", extra="schedule = '0 0 1 1 *'") + ports, top=top)
        wait_for(lambda: {each["name"] for each in api.post("deployments/filter")} == {"newcomer", "collector"})

        descendants = psutil.Process(up.pid).children(recursive=True)
        listeners = [each for process in descendants if is_alive(process.pid) for each in process.net_connections()]
        assert {each.laddr.ip for each in listeners if each.status == "LISTEN"} == {"127.0.0.1"}
        up.terminate()
        assert up.wait(60) == 0
    wait_for(lambda: not any(is_alive(process.pid) for process in descendants), 5)
    assert running_server() is None


@pytest.mark.parametrize("key", ["prefect_port", "dashboard_port"])
def test_a_port_that_is_taken_is_named(home, key):
    with Web({}) as other:
        ports = {"prefect_port": free_port(), "dashboard_port": free_port(), key: other.server_port}
        configure(home, script("a") + "[server]\n" + "\n".join(f"{name} = {port}" for name, port in ports.items()))
        result = run("up")
    assert result.returncode == 2
    assert f"cannot listen on port {other.server_port}" in result.stderr


def test_a_broken_configuration_and_a_corrupt_database_cost_no_run(home, monkeypatch):
    monkeypatch.setenv("PREFECT_RUNNER_POLL_FREQUENCY", "1")
    receiver = Web({"/": ""})
    ports = f"[server]\nprefect_port = {free_port()}\ndashboard_port = {free_port()}\n"
    notify = f"[notify]\nurls = '{receiver.url.replace('http', 'json')}/'"
    config = configure(home, script("a", extra="schedule = '0 0 1 1 *'") + ports + notify)
    with receiver, child([*COMMAND, "up"], 10, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as up:

        def until(words):
            return next(line for line in map(bytes.decode, up.stdout) if words in line)

        page = until("Dashboard").split()[1]
        until("Serving the schedules")
        api = Api(running_server())
        wait_for(lambda: len(api.post("deployments/filter")) == 2)
        config.path.write_text("[agents.a\n")
        assert "not valid TOML" in until("last good configuration")

        # Prefect's server and the scheduler must now both start anew, from the last good copy.
        [server] = [
            each for each in psutil.Process(up.pid).children() if "qualitygate.flows.api_server" in each.cmdline()
        ]
        server.suspend()
        for path in (home / "prefect").glob("prefect.db*"):
            path.write_text("not a database " * 500)
        server.kill()
        assert "was corrupt" in until("set aside")
        until("Serving the schedules")
        wait_for(lambda: len(api.post("deployments/filter")) == 2)
        for each in api.post("deployments/filter", sort="NAME_ASC"):
            api.post(f"deployments/{each['id']}/create_flow_run", tags=["auto-scheduled"])

        assert "configuration is broken" in wait_for(lambda: receiver.requests, 300)[0].body
        assert Store().latest("a").verdict().badge == "green"
        for shown in (requests.get(page, timeout=60).text, (home / "dashboard.html").read_text(), run("status").stdout):
            assert "configuration is broken" in shown and "not valid TOML" in shown
        up.terminate()
        assert b"Traceback" not in up.stdout.read()
    assert run("status").returncode == 2
