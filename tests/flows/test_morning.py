"""`qualitygate run`, against a real Prefect server."""

import json
import subprocess
import sys
from datetime import datetime
from zoneinfo import ZoneInfo

import httpx
import pytest
from mornings import FACT, WRONG, Web, configure, feed, script, stored_bytes, wait_for
from support import COMMAND, run

from qualitygate.flows.server import free_port
from qualitygate.flows.session import _retry_soon
from qualitygate.store import Store


def badges(home):
    return {each["agent"]: each["badge"] for each in json.loads((home / "dashboard.json").read_text())["sections"]}


def python(code, **options):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, **options).stdout


def test_a_morning_can_be_followed_in_prefect_which_learns_no_text(home, prefect):
    crash = "print('harbour crane'); sys.exit('private words')"
    agents = script("sound") + script("faulty", f"print({WRONG!r})") + script("broken", crash)
    with Web({"/notice": "", "/beat": ""}) as web:
        notify = f"[notify]\nurls = '{web.url.replace('http', 'json')}/notice'\nheartbeat = '{web.url}/beat'"
        configure(home, agents + script("after", extra="needs = ['broken']") + notify)
        result = run("run", "--all")
        assert (result.returncode, result.stderr) == (1, "")
        assert run("run", "--all", "--resume").returncode == 1
    assert badges(home) == {"sound": "green", "faulty": "red", "broken": "red", "after": "red"}
    assert "it needs broken, which failed" in result.stdout
    assert str(home / "dashboard.html") in result.stdout

    assert [request.path for request in web.requests] == ["/notice", "/beat", "/beat"]
    notice = web.requests[0].body
    assert ("faulty: red" in notice, "sound" in notice) == (True, False)

    faulty = prefect.runs("faulty")[0]
    assert faulty["name"] == f"faulty {datetime.now(ZoneInfo('America/New_York')):%Y-%m-%d}"
    states = {name: [each["state_name"] for each in prefect.runs(name)] for name in ("sound", "faulty", "broken")}
    assert states == {"sound": ["Passed", "Skipped"], "faulty": ["Errors", "Skipped"], "broken": ["Failed", "Skipped"]}
    steps = dict.fromkeys(["gather", "write", "freshness", "logic", "store"], "Completed") | {"factcheck": "Flagged"}
    wait_for(lambda: prefect.tasks(faulty) == steps, 30)
    [artifact] = prefect.post("artifacts/filter", artifacts={"key": {"any_": ["qualitygate-faulty"]}})
    assert "faulty: red" in artifact["data"]
    assert "| factcheck findings | 1 |" in artifact["data"]
    assert faulty["state_type"] == "FAILED"
    [artifact] = prefect.post("artifacts/filter", artifacts={"key": {"any_": ["qualitygate-broken"]}})
    assert (artifact["description"], "factcheck" in artifact["data"]) == ("red; no check ran", False)
    assert b"faulty" in prefect.database()
    for private in ("harbour", "private words", "/notice"):
        assert private.encode() not in prefect.database()
        assert private not in notice


@pytest.mark.parametrize(("name", "code"), [("mistaken", f"print({WRONG!r})"), ("crashing", "sys.exit(3)")])
def test_a_scheduled_run_that_ends_red_logs_no_traceback(home, prefect, name, code):
    config = configure(home, script(name, code))
    flow = prefect.post("flows/", name="qualitygate-agent")
    entrypoint, parameters = "qualitygate.flows.morning.agent_flow", {"agent": name, "config": str(config.path)}
    deployment = prefect.post("deployments/", name=name, flow_id=flow["id"], entrypoint=entrypoint)
    started = prefect.post(f"deployments/{deployment['id']}/create_flow_run", parameters=parameters)
    # What a worker, or the scheduler of `up`, starts.
    engine = subprocess.run([sys.executable, "-m", "prefect.engine", started["id"]], capture_output=True, check=False)
    logs = [each["message"] for each in prefect.post("logs/filter", logs={"flow_run_id": {"any_": [started["id"]]}})]
    assert any("Finished in state" in line and "red" in line for line in logs), engine.stderr
    assert not any("Traceback" in line for line in logs)


def test_independent_agents_run_side_by_side_up_to_the_limit_and_needs_come_first(home, prefect):
    code = (
        "log = open('log', 'a', buffering=1); log.write(f'+{os.environ[\"ME\"]} ')\nlog.flush()\n"
        "while open('log').read().count('+') < 2: time.sleep(0.05)\n"
        f"time.sleep(0.5); log.write(f'-{{os.environ[\"ME\"]}} '); print({FACT!r})"
    )
    agents = [script(name, code, f"env = {{ ME = '{name}' }}\ntimeout = 60") for name in "abc"]
    last = script("z", code, "env = { ME = 'z' }\nneeds = ['a', 'b', 'c']")
    configure(home, last + "".join(agents), top="judge = 'none'\nparallel = 2")
    assert run("run", "z").returncode == 0
    events = (home / "log").read_text().split()
    running = [sum(1 if event[0] == "+" else -1 for event in events[: end + 1]) for end in range(len(events))]
    assert (max(running), len(events), events[-2:]) == (2, 8, ["+z", "-z"])


def test_after_a_kill_resume_does_only_what_is_left(home, prefect):
    stall = f"if not os.path.exists('stalled'): open('stalled', 'w'); time.sleep(300)\nprint({FACT!r})"
    configure(home, script("first") + script("second", stall, "needs = 'first'") + script("resting"))
    assert run("pause", "resting").returncode == 0
    with subprocess.Popen([*COMMAND, "run", "--all"]) as morning:
        wait_for((home / "stalled").exists)
        morning.kill()
    assert run("run", "--all", "--resume").returncode == 0
    assert badges(home) == {"first": "green", "second": "green", "resting": "paused"}
    assert [len(Store().runs(name)) for name in ("first", "second", "resting")] == [1, 2, 0]
    assert "was interrupted" in Store().runs("second")[1].verdict().failures[0]
    assert [each["state_name"] for each in prefect.runs("second")] == ["Crashed", "Passed"]
    assert [each["state_name"] for each in prefect.runs("morning")[-2:]] == ["Crashed", "Completed"]


def test_a_secret_block_is_used_and_not_stored(home, prefect):
    python("from prefect.blocks.system import Secret; Secret(value='kept-in-a-block').save('feed-key')")
    with Web({"/news.xml": feed(("Crane sets a record", FACT, 2))}) as web:
        sources = f"['{web.url}/news.xml?k=${{block:feed-key}}', '{web.url}/b.xml?k=${{block:absent}}']"
        configure(home, f"[agents.news]\nkind = 'research'\nsources = {sources}")
        result = run("run", "news", "--fail-on", "yellow")
    assert [request.path for request in web.requests] == ["/news.xml?k=kept-in-a-block"]
    assert (result.returncode, badges(home)) == (1, {"news": "yellow"})
    assert "no secret block named absent" in result.stdout
    assert b"kept-in-a-block" not in stored_bytes(home) + prefect.database()


def test_the_gate_is_a_task_in_a_users_own_flow(tmp_path, prefect):
    (tmp_path / "report.md").write_text(WRONG)
    (tmp_path / "notes.md").write_text(FACT)
    code = (
        "from prefect import flow\nfrom qualitygate import gate_task\n"
        "print(flow(lambda: gate_task('report.md', ['notes.md'], agent='own', judge='none'), name='own')().badge)\n"
        "mistaken = flow(lambda: gate_task(open('report.md').read(), ['notes.md']), name='mistaken')\n"
        "print(mistaken(return_state=True).message)"
    )
    badge, message = python(code, cwd=tmp_path).splitlines()
    assert (badge, "the report is not the path of a file" in message) == ("red", True)
    assert prefect.post("artifacts/filter", artifacts={"key": {"any_": ["qualitygate-own"]}})
    assert b"harbour" not in prefect.database()


def test_a_notice_that_fails_is_an_error_and_holds_back_the_heartbeat(home, prefect):
    with Web({"/notice": (500, {}, ""), "/beat": ""}) as web:
        notify = (
            f"[notify]\non = 'always'\nurls = '{web.url.replace('http', 'json')}/notice'\nheartbeat = '{web.url}/beat'"
        )
        configure(home, script("fine") + notify)
        result = run("run", "--all")
    assert (result.returncode, badges(home)) == (2, {"fine": "green"})
    assert result.stderr == "qualitygate: the notice could not be delivered; check notify.urls\n"
    assert {request.path for request in web.requests} == {"/notice"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["ghost"], "unknown agent 'ghost'"), (["../a"], "unknown agent"), ([], "--all"), (["ruled"], "gone.toml")],
)
def test_bad_input_gets_one_message(home, arguments, cause):
    configure(home, script("a") + script("ruled", extra="rules = 'gone.toml'"))
    result = run("run", *arguments)
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert cause in result.stderr


def test_a_busy_server_is_asked_again_soon_and_then_less_often():
    request, pauses = httpx.Request("POST", "http://127.0.0.1/api/flow_runs/"), []
    for status in (503, 503, 503, 201):
        _retry_soon(response := httpx.Response(status, request=request))
        pauses.append(response.headers.get("Retry-After"))
    assert pauses == ["0.05", "0.2", "1", None]


def test_a_server_that_refuses_the_login_gets_one_message(home, prefect, monkeypatch):
    configure(home, script("a"))
    monkeypatch.setenv("PREFECT_API_AUTH_STRING", "wrong:login")
    monkeypatch.delenv("PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED")
    result = run("run", "a")
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert "refused the call (HTTP 401)" in result.stderr


def test_a_server_that_is_not_there_gets_one_message(home, monkeypatch):
    configure(home, script("a"))
    monkeypatch.setenv("PREFECT_API_URL", f"http://127.0.0.1:{free_port()}/api")
    monkeypatch.setenv("PREFECT_HOME", str(home / "prefect"))
    result = run("run", "a")
    assert (result.returncode, len(result.stderr.splitlines())) == (2, 1)
    assert "does not answer" in result.stderr
