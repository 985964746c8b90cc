import signal
import stat
import subprocess
from itertools import pairwise
from urllib.parse import urlsplit

import pytest
import requests
from stored_runs import command, keep, section, wrong
from support import COMMAND, write

from qualitygate.dashboard.address import new_address
from qualitygate.dashboard.watch import _state
from qualitygate.store import Store


def dismissal(run):
    return {"agent": "brief", "run": run.id, "finding": wrong().id}


def test_nothing_is_served_without_the_key(server):
    run = keep([wrong()])
    origin = f"http://{urlsplit(server.address).netloc}"
    for path in ("/", "/dashboard.json", "/events", f"/{'0' * 48}/", f"/runs/brief/{run.id}/verdict.json", "/é/"):
        response = requests.get(origin + path)
        assert response.status_code == 403
        assert "ferry" not in response.text
    assert requests.post(f"{origin}/actions/dismiss", json=dismissal(run)).status_code == 403
    assert section().badge == "red"


@pytest.mark.parametrize(
    "headers", [{"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"}, {"Content-Type": "text/plain"}]
)
def test_another_site_cannot_press_a_button_even_with_the_key(server, headers):
    run = keep([wrong()])
    assert requests.post(f"{server.address}actions/dismiss", json=dismissal(run), headers=headers).status_code == 403
    preflight = requests.options(f"{server.address}actions/dismiss", headers={"Origin": "http://127.0.0.1:1"})
    assert "access-control-allow-origin" not in preflight.headers
    assert section().badge == "red"


def test_the_page_cannot_be_framed_cached_or_named_as_a_referrer(server):
    headers = requests.get(server.address).headers
    assert "frame-ancestors 'none'" in headers["content-security-policy"]
    assert (headers["cache-control"], headers["referrer-policy"]) == ("no-store", "no-referrer")


def test_the_key_is_private_and_new_at_each_start_unless_the_user_keeps_it(home, capsys):
    choices = [None, None, True, None, False, None]
    keys = [new_address(Store(), 4280, keep).key for keep in choices]
    assert [before == after for before, after in pairwise(keys)] == [False, False, True, False, False]
    assert stat.S_IMODE((home / ".dashboard-address.json").stat().st_mode) == 0o600
    assert command(capsys, "dashboard", "--address") == (0, f"http://127.0.0.1:4280/{keys[-1]}/\n")


def test_any_past_run_opens_with_its_json(server):
    old = keep([wrong()], days_ago=300)
    keep()
    assert old.id in requests.get(f"{server.address}runs/brief/").text
    assert "Passengers: 388" in requests.get(f"{server.address}runs/brief/{old.id}/").text
    assert requests.get(f"{server.address}runs/brief/{old.id}/verdict.json").json()["badge"] == "red"
    assert requests.get(f"{server.address}dashboard.json").json()["sections"][0]["badge"] == "green"
    assert requests.get(f"{server.address}runs/nobody/").status_code == 400


@pytest.mark.parametrize(
    ("button", "values", "words"),
    [
        ("dismiss", {"agent": "../brief"}, "Unknown agent"),
        ("dismiss", {"agent": "brief", "run": "../.."}, "has no run"),
        ("dismiss", {"agent": "brief", "finding": "nothing"}, "has no finding"),
        ("missed", {"agent": "brief", "note": "x", "span": "5 9999"}, "not in the report"),
        ("missed", {"agent": "brief", "note": "x" * 100_000}, "at most"),
        ("launch", {"agent": "brief"}, "no button"),
    ],
)
def test_a_bad_form_gets_a_message(server, button, values, words):
    keep([wrong()])
    response = requests.post(f"{server.address}actions/{button}", json=values)
    assert 400 <= response.status_code < 500
    assert words in response.json()["message"]


def test_a_button_waits_while_the_agent_runs(server, home):
    run = keep([wrong()])
    write(home, {"running/brief.json": "{}"})
    assert "is running" in requests.post(f"{server.address}actions/dismiss", json=dismissal(run)).json()["message"]
    assert section().badge == "red"


def test_fetching_the_page_is_no_change_but_a_run_is(server, home):
    keep([wrong()])
    requests.get(server.address)
    before = _state(Store(), home / "qualitygate.toml")
    requests.get(server.address)
    assert _state(Store(), home / "qualitygate.toml") == before
    keep()
    assert _state(Store(), home / "qualitygate.toml") != before


def test_a_taken_port_is_named(server, capsys):
    status, printed = command(capsys, "dashboard", "--port", urlsplit(server.address).port)
    assert status == 2
    assert "already in use" in printed
    assert command(capsys, "dashboard", "--address")[1].strip() == server.address


def test_the_command_serves_on_loopback_and_stops_with_a_page_open():
    with subprocess.Popen([*COMMAND, "dashboard", "--port", "0"], stdout=-1, stderr=-1, text=True) as process:
        try:
            address = process.stdout.readline().split()[-1]
            assert address.startswith("http://127.0.0.1:")
            with requests.get(f"{address}events", stream=True) as events:
                lines = events.iter_lines(chunk_size=None)
                assert b"data: changed" in lines
                process.send_signal(signal.SIGINT)
                assert (process.wait(30), process.stderr.read()) == (0, "")
        finally:
            process.kill()
