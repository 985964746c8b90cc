import json

import httpx
import pytest
from scripted_model import KEY, ScriptedModel
from support import write

from qualitygate.agents.recording.log import Log
from qualitygate.agents.recording.proxy import proxy
from qualitygate.agents.recording.routes import find_routes
from qualitygate.agents.recording.session import recorded
from qualitygate.agents.secrets import Secrets
from qualitygate.errors import GateError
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


def test_a_report_that_is_sent_back_is_no_evidence_in_the_next_prompt(model, tmp_path):
    feedback = "You wrote: The crane lifted 977 containers."
    asked = {"model": "m", "messages": [{"role": "user", "content": f"Fog is due at noon.\n\n{feedback}"}]}
    with recorded(["agent"], model.variables, tmp_path, Secrets(), feedback) as recording:
        httpx.post(f"{recording.variables['ANTHROPIC_BASE_URL']}/v1/messages", json=asked)
    shown = "".join(each.text for part in trace_sources("run", read_trace(recording.trace)) for each in part.documents)
    assert ("Fog" in shown, "977" in shown) == (True, False)


def test_only_the_addresses_that_the_program_would_use_are_routed(tmp_path):
    environment = {"OPENAI_API_BASE": "https://gateway.example/v1", "ANTHROPIC_API_KEY": KEY}
    assert find_routes(environment, ["agent"], tmp_path) == {
        "ANTHROPIC_BASE_URL": "https://api.anthropic.com",
        "OPENAI_API_BASE": "https://gateway.example/v1",
    }


@pytest.mark.parametrize(
    "files",
    [
        {"job/.env": "ANTHROPIC_BASE_URL=https://gateway.example"},
        {"profiles/configs/work.json": '{"base_url": "https://gateway.example"}'},
    ],
)
def test_an_address_in_a_file_is_not_silently_overridden(tmp_path, files):
    write(tmp_path, files | {"job/agent.py": ""})
    environment, command = {"ANTHROPIC_CONFIG_DIR": str(tmp_path / "profiles")}, ["python", "job/agent.py"]
    with pytest.raises(GateError, match="set ANTHROPIC_BASE_URL"):
        find_routes(environment, command, tmp_path)
    chosen = {"ANTHROPIC_BASE_URL": "https://gateway.example"}
    assert find_routes(environment | chosen, command, tmp_path).items() >= chosen.items()
