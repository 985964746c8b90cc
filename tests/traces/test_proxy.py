import json
import os
import subprocess
import sys

import httpx
import pytest
from scripted_model import KEY, ScriptedModel
from support import write

from qualitygate.agents.recording import routes
from qualitygate.agents.recording.log import Log
from qualitygate.agents.recording.proxy import proxy
from qualitygate.agents.recording.session import recorded
from qualitygate.agents.secrets import Secrets
from qualitygate.sources.trace import trace_sources
from qualitygate.traces.reading import read_trace

ASKED = {"model": "m", "messages": [{"role": "user", "content": "Hello"}]}


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server


@pytest.fixture
def address(model):
    with proxy({"URL": model.url}, Log()) as addresses:
        yield addresses["URL"]


def test_a_request_and_an_error_pass_unchanged(model, address):
    model.refusal, body = (429, b'{"type":  "error"}'), b'{"model":   "m"}'
    headers = {"x-api-key": KEY, "authorization": f"Bearer {KEY}", "anthropic-version": "2023-06-01"}
    answer = httpx.post(f"{address}/v1/messages?beta=true", content=iter([body[:4], body[4:]]), headers=headers)
    assert (answer.status_code, answer.content, answer.headers["retry-after"]) == (*model.refusal, "7")
    [(path, received, sent)] = model.requests
    assert (path, sent, {name: received[name] for name in headers}) == ("/v1/messages?beta=true", body, headers)


def test_a_streams_first_event_arrives_before_the_model_has_finished(model, address):
    direct = httpx.post(f"{model.url}/v1/messages", json=ASKED | {"stream": True}).content
    model.may_finish.clear()
    with httpx.stream("POST", f"{address}/v1/messages", json=ASKED | {"stream": True}) as answer:
        chunks = answer.iter_raw()
        first = next(chunks)
        model.may_finish.set()
        assert b"message_start" in first
        assert first + b"".join(chunks) == direct


def test_it_serves_nobody_without_the_secret_and_never_claude_code(model, address):
    root = address.rpartition("/")[0]
    for url in (root, f"{root}/guess", address[:-1]):
        assert httpx.post(f"{url}/v1/messages", json=ASKED).status_code == 404
    refused = httpx.post(f"{address}/v1/messages", json=ASKED, headers={"user-agent": "claude-cli/2.1"})
    assert "stream-json" in refused.json()["error"]["message"]
    assert model.requests == []


def test_a_request_cannot_choose_where_it_goes(model, address):
    with ScriptedModel() as other:
        host = other.url.removeprefix("http://")
        httpx.post(f"{address}//{host}/v1/messages", json=ASKED, headers={"host": host})
    assert (len(model.requests), other.requests) == (1, [])


def test_a_model_that_is_down_gives_an_error_that_the_sdks_retry():
    with ScriptedModel() as gone:
        pass
    with proxy({"URL": gone.url}, Log()) as addresses:
        assert httpx.post(f"{addresses['URL']}/v1/messages", json=ASKED).status_code == 502


def test_a_history_is_kept_once_and_no_field_that_may_hold_a_key(model):
    log, later = Log(), [*ASKED["messages"], {"role": "user", "content": "Again"}]
    with proxy({"URL": model.url}, log) as addresses:
        for asked in (ASKED | {"mcp_servers": [{"authorization_token": KEY}]}, ASKED | {"messages": later}):
            httpx.post(f"{addresses['URL']}/v1/messages", json=asked)
    assert [json.loads(line)["request"] for line in log.lines] == [ASKED, ASKED | {"messages": later[1:]}]


def test_a_report_that_is_sent_back_is_no_evidence_in_the_next_prompt(model):
    feedback = "You wrote: The crane lifted 977 containers."
    asked = {"model": "m", "messages": [{"role": "user", "content": f"Fog is due at noon.\n\n{feedback}"}]}
    with recorded(["agent"], model.variables, Secrets(), feedback) as recording:
        httpx.post(f"{recording.variables['ANTHROPIC_BASE_URL']}/v1/messages", json=asked)
    shown = "".join(each.text for part in trace_sources("run", read_trace(recording.trace)) for each in part.documents)
    assert ("Fog" in shown, "977" in shown) == (True, False)


def test_only_the_addresses_that_the_program_would_use_are_routed():
    found = routes.find_routes({"OPENAI_API_BASE": "https://gateway.example/v1", "ANTHROPIC_BASE_URL": ""})
    assert found == {
        "https://api.anthropic.com": "https://api.anthropic.com",
        "OPENAI_API_BASE": "https://gateway.example/v1",
    }


@pytest.fixture
def usual(model, monkeypatch):
    """The model stands in for the SDKs' own hosts, and no variable names an address."""
    anthropic, openai = routes.ADDRESS_VARIABLES.values()
    monkeypatch.setattr(routes, "ADDRESS_VARIABLES", {model.url: anthropic, f"{model.url}/v1": openai})
    for name in (*anthropic, *openai):
        monkeypatch.delenv(name, raising=False)
    return model


def record(program, *arguments, **variables):
    command = ["node", "-e"] if "fetch(" in program else [sys.executable, "-c"]
    variables |= {"ANTHROPIC_API_KEY": KEY, "OPENAI_API_KEY": KEY}
    with recorded([*command, program, *arguments], variables, Secrets()) as recording:
        done = subprocess.run(recording.command, env=os.environ | recording.variables, capture_output=True, text=True)
    assert done.returncode == 0 and "sitecustomize" not in done.stderr, done.stderr
    return recording.trace, done.stdout


# Each falls back to the address in its first argument.
CHOOSING = {
    "setdefault": "import os, sys, openai; os.environ.setdefault('OPENAI_BASE_URL', sys.argv[1] + '/v1');"
    f"openai.OpenAI().chat.completions.create(**{ASKED})",
    "getenv": "import asyncio, os, sys, anthropic; url = os.getenv('ANTHROPIC_BASE_URL', sys.argv[1]);"
    f"asyncio.run(anthropic.AsyncAnthropic(base_url=url).messages.create(max_tokens=9, **{ASKED}))",
    "httpx": f"import os, sys, httpx; url = os.getenv('ANTHROPIC_BASE_URL', sys.argv[1]);"
    f"httpx.post(url + '/v1/messages', json={ASKED})",
    "node": "fetch((process.env.ANTHROPIC_BASE_URL ?? process.argv[1]) + '/v1/messages',"
    f"{{method: 'POST', body: JSON.stringify({ASKED})}}).then(answer => answer.text())",
}


@pytest.mark.parametrize("program", CHOOSING.values(), ids=CHOOSING)
def test_a_program_that_chooses_its_own_address_sends_nothing_to_the_sdks(usual, program):
    with ScriptedModel() as own:
        trace, _ = record(program, own.url)
    assert (len(own.requests), usual.requests, trace) == (1, [], b"")


@pytest.mark.parametrize("program", CHOOSING.values(), ids=CHOOSING)
def test_what_a_program_sends_to_the_sdks_own_address_is_recorded_with_no_variable_set(usual, program):
    trace, _ = record(program, usual.url)
    assert (len(usual.requests), json.loads(trace)["request"]) == (1, ASKED)


def test_a_programs_own_start_up_file_and_search_path_still_hold(usual, tmp_path):
    write(tmp_path, {"sitecustomize.py": "OWN = True"})
    program = "import sys, sitecustomize; print(sitecustomize.OWN, sys.path[1])"
    _, printed = record(program, PYTHONPATH=str(tmp_path))
    assert printed == f"True {tmp_path}\n"
