import base64
import json
import os
import stat
import struct
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from loopback_model import ModelServer, Raw, events
from support import write

from qualitygate import retrying
from qualitygate.errors import GateError
from qualitygate.judges.base import ProviderError
from qualitygate.judges.cache import answers_folder
from qualitygate.judges.providers import choose_judge, provider_for
from qualitygate.judges.tokens import DailyTokens, estimate_tokens
from qualitygate.settings.base import validated
from qualitygate.settings.config import load_config
from qualitygate.settings.judge import JudgeSettings

STREAM = {"content-type": "text/event-stream"}
SCHEMA = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"], "additionalProperties": False}


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(retrying, "FIRST_PAUSE", 0.001)


def claude(server, monkeypatch, **settings):
    server.use(monkeypatch)
    return provider_for(JudgeSettings(name="claude", **settings))


def compatible(server, monkeypatch=None, **settings):
    return provider_for(JudgeSettings(name="openai", model="small", base_url=f"{server.url}/v1/", **settings))


def test_claude_gets_a_schema_and_marks_for_caching_only_what_will_be_reused(monkeypatch):
    with ModelServer(Raw({"n": 4}, tokens=(120, 7))) as server:
        provider = claude(server, monkeypatch, effort="low")
        reply = provider.complete("be brief", "how many?", SCHEMA, context="four pears")
        assert (reply.data, provider.usage.input_tokens, provider.usage.output_tokens) == ({"n": 4}, 120, 7)
        provider.complete("be brief", "how many?", SCHEMA, context="four pears", reused=True)
    once, asked = server.requests
    assert "cache_control" not in json.dumps(once.body) and once.body["stream"]
    cached = {"type": "text", "cache_control": {"type": "ephemeral"}}
    assert asked.path == "/v1/messages" and "loopback-key" in json.dumps(asked.headers)
    assert asked.body["output_config"] == {"effort": "low", "format": {"type": "json_schema", "schema": SCHEMA}}
    assert asked.body["system"] == [{"type": "text", "text": "be brief"}]
    assert asked.body["messages"][0]["content"] == [
        cached | {"text": "four pears"},
        {"type": "text", "text": "how many?"},
    ]


def test_the_default_model_is_one_that_the_sdk_lists():
    from typing import get_args

    from anthropic.types import Model

    assert provider_for(JudgeSettings(name="claude")).model in get_args(get_args(Model)[0])


@pytest.mark.parametrize(
    ("answer", "requests", "reason"),
    [
        (Raw({"n": 1}, stop="refusal"), 1, "refused to answer"),
        (Raw({"n": 1}, stop="max_tokens"), 3, "cut off"),
        (Raw({"n": 1}, stop="schema_enforcement_failed"), 3, "stopped early"),
        (Raw({"n": 1}, stop="model_context_window_exceeded"), 1, "window"),
        ('{"n": ', 3, "malformed"),
        ("", 3, "empty"),
        (Raw(body=b"<html>gateway</html>"), 3, "not a Messages API response"),
        (Raw(body=b"{}"), 3, "not a Messages API response"),
        (Raw("bad key loopback-key", status=401), 1, "key was refused"),
        (Raw(status=404), 1, "no such model"),
        (Raw(status=429), 3, "rate limited"),
        (Raw(status=429, headers={"retry-after": "3600"}), 1, "rate limited"),
        (Raw(status=529), 3, "overloaded"),
    ],
)
def test_a_failure_ends_after_bounded_retries_and_names_its_cause(monkeypatch, answer, requests, reason):
    with ModelServer(answer) as server, pytest.raises(ProviderError, match=reason) as raised:
        claude(server, monkeypatch).complete("system", "prompt", SCHEMA)
    assert len(server.requests) == requests
    assert "loopback-key" not in str(raised.value)


@pytest.mark.parametrize("connect", [claude, compatible])
@pytest.mark.parametrize("stall", [Raw(delay=600), Raw("half an answer", pause=600)])
def test_silence_ends_an_attempt(monkeypatch, connect, stall):
    with ModelServer(stall) as server, pytest.raises(ProviderError, match=r"silent for 0.2 seconds.*2 attempts"):
        connect(server, monkeypatch, timeout=0.2, retries=1).complete("system", "prompt")


@pytest.mark.parametrize("connect", [claude, compatible])
def test_an_answer_that_keeps_coming_may_outlast_the_timeout_but_not_the_deadline(monkeypatch, connect):
    with ModelServer([Raw("slow and whole", pause=0.3), Raw(trickle=True)]) as server:
        assert connect(server, monkeypatch, timeout=1, retries=0).complete("system", "prompt").text == "slow and whole"
        with pytest.raises(ProviderError, match=r"no whole answer within 0\.3 seconds"):
            connect(server, monkeypatch, deadline=0.3).complete("system", "prompt")


def error(status, kind, message, **more):
    return Raw(status=status, body=json.dumps({"error": {"type": kind, "message": message, **more}}).encode())


@pytest.mark.parametrize(
    ("connect", "answer", "reason"),
    [
        (claude, error(400, "invalid_request_error", "You have reached your usage limits."), "reached your usage"),
        (
            claude,
            error(429, "rate_limit_error", "Paused.", details={"error_code": "enforced_spend_limit_reached"}),
            "spending limit: Paused .*enforced_spend_limit_reached",
        ),
        (claude, Raw(stop="refusal", details={"type": "refusal", "category": "cyber"}), r"refused to answer \(cyber"),
        (compatible, error(429, "insufficient_quota", "No credit.", code="credit_balance_exhausted"), "credit_balance"),
    ],
)
def test_the_services_own_cause_is_given_and_not_tried_again(monkeypatch, connect, answer, reason):
    with ModelServer(answer) as server, pytest.raises(ProviderError, match=reason):
        connect(server, monkeypatch).complete("system", "prompt")
    assert len(server.requests) == 1


def test_a_message_that_repeats_the_request_or_the_key_loses_those_parts(monkeypatch):
    echo = error(400, "invalid_request_error", "Cannot parse 'the biopsy results came back' for loopback-key here")
    with ModelServer(echo) as server, pytest.raises(ProviderError, match="Cannot parse '…' for …here"):
        claude(server, monkeypatch).complete("system", "Dear Ann,\nthe biopsy results came back.")


def test_an_error_in_the_middle_of_a_stream_is_tried_again(monkeypatch):
    overloaded = b'event: error\ndata: {"type": "error", "error": {"type": "overloaded_error", "message": "Busy"}}\n\n'
    with ModelServer([Raw(body=overloaded, headers=STREAM), "whole"]) as server:
        assert claude(server, monkeypatch).complete("system", "prompt").text == "whole"


def test_a_gateway_that_does_not_stream_is_understood(monkeypatch):
    message = {"content": [{"type": "text", "text": "a"}], "stop_reason": "end_turn", "usage": {"input_tokens": 1}}
    completion = {"choices": [{"message": {"content": "b"}, "finish_reason": "stop"}]}
    with ModelServer([Raw(body=json.dumps(body).encode()) for body in (message, completion)]) as server:
        assert [each(server, monkeypatch).complete("s", "p").text for each in (claude, compatible)] == ["a", "b"]


@pytest.mark.parametrize("profile", [None, "default", "work"])
def test_auto_signs_in_by_a_token_or_a_profile(monkeypatch, tmp_path, profile):
    with ModelServer("ready") as server:
        if profile:
            settings = {"authentication": {"type": "user_oauth"}, "base_url": server.url}
            token = {"type": "oauth_token", "access_token": "the-token"}
            files = {f"configs/{profile}.json": json.dumps(settings), f"credentials/{profile}.json": json.dumps(token)}
            write(tmp_path / "sdk", files | ({"active_config": "work"} if profile == "work" else {}))
            (tmp_path / "sdk" / "credentials" / f"{profile}.json").chmod(0o600)
            monkeypatch.setenv("ANTHROPIC_CONFIG_DIR", str(tmp_path / "sdk"))
        else:
            monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "the-token")
            monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
        provider = provider_for(JudgeSettings(), has_mail=False)
        assert provider.destination == server.url
        assert provider.complete("system", "prompt").text == "ready"
    assert server.requests[0].headers["authorization"] == "Bearer the-token"


def as_aws_frame(event):
    """One message of AWS's binary event stream."""
    pairs = {b":message-type": b"event", b":event-type": b"chunk"}.items()
    headers = b"".join(bytes([len(name)]) + name + struct.pack(">BH", 7, len(value)) + value for name, value in pairs)
    payload = json.dumps({"bytes": base64.b64encode(json.dumps(event).encode()).decode()}).encode()
    prelude = struct.pack(">II", len(headers) + len(payload) + 16, len(headers))
    frame = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + payload
    return frame + struct.pack(">I", zlib.crc32(frame))


@pytest.mark.parametrize(("cloud", "path"), [("bedrock", "/model/m/invoke-with"), ("vertex", "/projects/mine/")])
def test_claude_answers_through_a_cloud(monkeypatch, cloud, path):
    content = [{"type": "thinking", "thinking": ""}, {"type": "text", "text": "ready"}]
    usage = {"input_tokens": 5, "output_tokens": 1}
    stream = list(events({"content": content, "stop_reason": "end_turn", "stop_details": None, "usage": usage}))
    frames = Raw(
        body=b"".join(map(as_aws_frame, stream)), headers={"content-type": "application/vnd.amazon.eventstream"}
    )
    variables = {"AWS_REGION": "eu-west-1", "CLOUD_ML_REGION": "global", "ANTHROPIC_VERTEX_PROJECT_ID": "mine"}
    for name, value in (variables | {"TOKEN": "the-token", "ANTHROPIC_API_KEY": "not-for-a-cloud"}).items():
        monkeypatch.setenv(name, value)
    with ModelServer(frames if cloud == "bedrock" else "ready") as server:
        provider = provider_for(JudgeSettings(name=cloud, model="m", base_url=server.url, key_env="TOKEN"))
        assert provider.complete("system", "prompt").text == "ready"
    [asked] = server.requests
    assert asked.path.startswith(path) and asked.headers["authorization"] == "Bearer the-token"
    assert "not-for-a-cloud" not in json.dumps(asked.headers)


def test_a_reasoning_model_at_any_host_gets_the_newer_limit_and_more_room():
    refused = error(400, "invalid_request_error", "Use 'max_completion_tokens' instead.", param="max_tokens")
    with ModelServer(lambda asked: refused if "max_tokens" in asked.body else "thought through") as server:
        provider = compatible(server, retries=0, effort="none")
        replies = [provider.complete("system", "longer words " * 3_000) for _ in range(2)]
    assert [(reply.text, reply.may_be_cut) for reply in replies] == [("thought through", False)] * 2
    assert [asked.body.get("max_completion_tokens") for asked in server.requests] == [None, 32_000, 32_000]
    assert server.requests[-1].body["reasoning_effort"] == "none"


def test_ollamas_own_window_wins_over_a_larger_setting():
    with ModelServer("ok") as server:
        server.about = {"/api/ps": {"models": [{"name": "small:latest", "context_length": 4096}]}, "/api/generate": {}}
        provider = compatible(server, window=16_384)
        assert provider.window == 4_096
        with pytest.raises(ProviderError, match=r"window of 4,096.*OLLAMA_CONTEXT_LENGTH"):
            provider.complete("system", "word " * 4_000)
    assert not server.requests


@pytest.mark.parametrize(
    ("window", "words", "read", "may_be_cut"),
    [
        (None, 500, 600, False),
        (None, 6_000, 6_500, True),  # nobody knows the window
        (16_384, 6_000, 6_500, False),
        (16_384, 4_400, 4_095, True),  # just what a small window holds
        (16_384, 6_000, 3_000, True),  # too few tokens for the text
    ],
)
def test_input_that_may_have_been_dropped_is_told_even_from_the_cache(window, words, read, may_be_cut):
    with ModelServer(Raw("fine", tokens=(read, 1))) as server:
        replies = [compatible(server, window=window).complete("s", "word " * words, remember=True) for _ in range(2)]
    assert [reply.may_be_cut for reply in replies] == [may_be_cut] * 2 and len(server.requests) == 1


def test_a_passing_fault_is_retried_and_a_cut_off_answer_gets_more_room(monkeypatch):
    with ModelServer([Raw(status=529), Raw('{"n"', stop="max_tokens"), {"n": 2}]) as server:
        assert claude(server, monkeypatch).complete("system", "prompt", SCHEMA).data == {"n": 2}
    assert [asked.body["max_tokens"] for asked in server.requests] == [16_000, 16_000, 32_000]


def test_only_a_usable_answer_is_remembered_and_only_for_the_same_request(monkeypatch):
    with ModelServer(["broken", {"n": 1}, {"n": 2}, {"n": 3}]) as server:

        def ask(prompt, **settings):
            return claude(server, monkeypatch, **settings).complete("s", prompt, SCHEMA, remember=True).data["n"]

        assert [ask("a"), ask("a"), ask("b"), ask("a", model="other"), ask("a")] == [1, 1, 2, 3, 1]
        assert len(server.requests) == 4
        for path in answers_folder().iterdir():
            assert stat.S_IMODE(path.stat().st_mode) == 0o600
            path.write_text("{torn")
        assert ask("a") == 3


def test_the_daily_cap_stops_a_request_before_it_is_sent(monkeypatch):
    with ModelServer(Raw("ok", tokens=(900, 100))) as server:
        claude(server, monkeypatch, daily_tokens=1_400).complete("system", "prompt")
        with pytest.raises(ProviderError, match="daily cap of 1,400"):
            claude(server, monkeypatch, daily_tokens=1_400).complete("system", "prompt")
    [asked] = server.requests
    assert asked.body["max_tokens"] < 1_400
    assert DailyTokens("claude").read().tokens == 1_000


def test_runs_side_by_side_cannot_pass_the_cap():
    with ThreadPoolExecutor(8) as pool:
        granted = list(pool.map(lambda _: DailyTokens("claude").reserve(100, 100, cap=500), range(16)))
    assert sum(granted) == 500


def test_a_request_past_the_window_is_refused_not_cut():
    with ModelServer("ok") as server, pytest.raises(ProviderError, match="does not fit a window of 2,000"):
        compatible(server, window=2_000).complete("system", "word " * 2_000)
    assert not server.requests


def test_other_scripts_and_digits_are_estimated_as_dearer_than_prose():
    assert estimate_tokens("a" * 90) < estimate_tokens("7" * 90) < estimate_tokens("株" * 90)


def test_a_compatible_server_gets_the_schema_and_never_the_anthropic_key(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "not-for-this-server")
    with ModelServer('```json\n{"n": 5}\n```') as server:
        assert compatible(server).complete("system", "prompt", SCHEMA, context="shared").data == {"n": 5}
    [asked] = server.requests
    assert (asked.path, asked.prompt) == ("/v1/chat/completions", "shared\nprompt")
    assert asked.body["response_format"]["json_schema"]["schema"] == SCHEMA
    assert "not-for-this-server" not in json.dumps(asked.headers)


def test_text_for_a_server_on_this_machine_goes_through_no_proxy_or_redirect(monkeypatch):
    with (
        ModelServer("elsewhere") as other,
        ModelServer(["here", Raw(status=307, headers={"location": other.url})]) as own,
    ):
        monkeypatch.setenv("http_proxy", other.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        assert compatible(own).complete("system", "prompt").text == "here"
        with pytest.raises(ProviderError, match="307"):
            compatible(own).complete("system", "prompt")
    assert not other.requests


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (Raw("half", stop="length"), "cut off"),
        (Raw("", stop="content_filter"), "refused"),
        (Raw(body=b'data: {"choices": [{"delta": {"content": "ha"}}]}\n\n', headers=STREAM), "broke off"),
        (Raw(body=b'data: {"error": {"message": "out of memory"}}\n\n', headers=STREAM), "out of memory"),
        (Raw(body=b'{"choices": []}'), "not a chat completion"),
        (Raw(status=500), "HTTP 500"),
    ],
)
def test_a_compatible_server_that_fails_is_not_believed(answer, reason):
    with ModelServer(answer) as server, pytest.raises(ProviderError, match=reason):
        compatible(server).complete("system", "word " * 6_000)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [("claude", "ANTHROPIC_API_KEY is not set"), ("openai:small", "base_url"), ("claude-cli", "not on the PATH")],
)
def test_a_provider_that_is_not_set_up_says_what_to_set(monkeypatch, tmp_path, settings, reason):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ProviderError, match=reason):
        provider_for(validated(JudgeSettings, settings)).complete("system", "prompt")


@pytest.fixture
def fake_claude(tmp_path, monkeypatch):
    """A `claude` that records how it was called and prints the given result. It is alone on the PATH."""

    def install(result, status=0, pauses=(), **settings):
        last = json.dumps({"type": "result"} | result) if isinstance(result, dict) else result
        program = tmp_path / "bin" / "claude"
        program.parent.mkdir()
        program.write_text(
            f"#!{sys.executable}\nimport json, os, sys, time\n"
            "system = open(sys.argv[sys.argv.index('--system-prompt-file') + 1]).read()\n"
            "call = dict(arguments=sys.argv[1:], stdin=sys.stdin.read(), system=system, variables=dict(os.environ))\n"
            f"json.dump(call | dict(folder=os.listdir()), open({str(tmp_path / 'call.json')!r}, 'w'))\n"
            f"for pause in {pauses}: print(json.dumps(dict(type='stream_event')), flush=True); time.sleep(pause)\n"
            f"print({last!r})\nprint(json.dumps(dict(type='system')))\nsys.exit({status})\n"
        )
        program.chmod(0o700)
        monkeypatch.setenv("PATH", str(program.parent))
        return provider_for(JudgeSettings(name="claude-cli", retries=0, **settings))

    return install


@pytest.mark.skipif(os.name != "posix", reason="the fake program is a script")
def test_the_claude_program_runs_with_tools_and_hooks_off_and_on_its_own_login(fake_claude, tmp_path, monkeypatch):
    for variable in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "CLAUDE_CODE_OAUTH_TOKEN"):
        monkeypatch.setenv(variable, "for-the-sdk" if variable.startswith("ANTHROPIC") else "its-own")
    usage = {"input_tokens": 3, "cache_read_input_tokens": 40, "output_tokens": 9}
    provider = fake_claude({"subtype": "success", "is_error": False, "structured_output": {"n": 6}, "usage": usage})
    reply = provider.complete("private system", "private mail", SCHEMA)
    call = json.loads((tmp_path / "call.json").read_text())
    after = dict(zip(call["arguments"], call["arguments"][1:], strict=False))
    assert (reply.data, reply.tokens.all_input, reply.tokens.output) == ({"n": 6}, 43, 9)
    assert (after["--tools"], json.loads(after["--settings"])) == ("", {"disableAllHooks": True})
    assert {"-p", "--safe-mode", "--strict-mcp-config", "--no-session-persistence"} <= set(call["arguments"])
    assert json.loads(after["--json-schema"]) == SCHEMA
    assert (call["system"], call["stdin"], call["folder"]) == ("private system", "private mail", ["system.txt"])
    assert "private" not in " ".join(call["arguments"]).replace(after["--system-prompt-file"], "")
    assert call["variables"]["CLAUDE_CODE_DISABLE_ATTACHMENTS"] == "1"
    assert "for-the-sdk" not in call["variables"].values() and "its-own" in call["variables"].values()
    assert "QUALITYGATE_HOME" not in call["variables"]


@pytest.mark.skipif(os.name != "posix", reason="the fake program is a script")
@pytest.mark.parametrize(
    ("result", "reason"),
    [
        ({"subtype": "success", "is_error": True, "result": "Not logged in"}, "logged in"),
        ({"subtype": "success", "is_error": True, "api_error_status": 529}, "overloaded"),
        ({"subtype": "error_max_structured_output_retries", "is_error": True}, "structured_output"),
        ({"subtype": "success", "is_error": False, "result": "prose, not JSON"}, "empty"),
        ("unknown option", "exited with status 1"),
    ],
)
def test_a_failure_of_the_claude_program_is_no_answer(fake_claude, result, reason):
    with pytest.raises(ProviderError, match=reason):
        fake_claude(result, status=1).complete("system", "prompt", SCHEMA)


@pytest.mark.skipif(os.name != "posix", reason="the fake program is a script")
def test_a_claude_program_that_falls_silent_is_given_up(fake_claude):
    with pytest.raises(ProviderError, match="silent for 1 seconds"):
        fake_claude("never printed", pauses=[300], timeout=1).complete("system", "prompt", SCHEMA)


@pytest.mark.skipif(os.name != "posix", reason="the fake program is a script")
def test_a_claude_program_that_keeps_writing_may_take_longer_than_the_timeout(fake_claude):
    result = {"subtype": "success", "is_error": False, "structured_output": {"n": 6}}
    assert fake_claude(result, pauses=[0.1] * 40, timeout=3).complete("system", "prompt", SCHEMA).data == {"n": 6}


def test_auto_is_settled_by_the_agents_variable_then_the_general_one_then_the_key(monkeypatch):
    def chosen(agent, name="auto"):
        settings = choose_judge(JudgeSettings(name=name), agent, has_mail=False)[0]
        return settings.name, settings.model

    assert chosen("news") == ("local", None)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
    assert chosen("news") == ("claude", None)
    monkeypatch.setenv("QUALITYGATE_JUDGE", "OpenAI:qwen3:8b")
    monkeypatch.setenv("QUALITYGATE_JUDGE_WORK_MAIL", "local")
    assert chosen("news") == ("openai", "qwen3:8b")
    assert chosen("work-mail") == ("local", None)
    assert chosen("news", "none") == ("none", None)


def test_switching_judges_keeps_the_limits_but_not_the_other_providers_address_or_key():
    own = JudgeSettings(name="openai", model="small", base_url="http://127.0.0.1:1/v1", key_env="MINE", daily_tokens=9)
    assert own.switched_to(JudgeSettings(name="claude")).model_dump(exclude_defaults=True) == {
        "name": "claude",
        "daily_tokens": 9,
    }
    assert own.switched_to(JudgeSettings(name="openai")) == own.switched_to(JudgeSettings(name="auto")) == own


def test_a_mistyped_variable_never_falls_back_to_a_remote_judge(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
    monkeypatch.setenv("QUALITYGATE_JUDGE", "locl")
    with pytest.raises(GateError, match="QUALITYGATE_JUDGE"):
        provider_for(JudgeSettings())


def test_a_key_in_the_address_is_refused_without_being_repeated():
    with pytest.raises(GateError, match="key_env") as raised:
        validated(JudgeSettings, {"base_url": "https://me:hunter2@models.example/v1"})
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize("own", ['"auto"', '"AUTO"', '{ name = "auto", timeout = 5 }'])
@pytest.mark.parametrize("top", ["local", "none", "openai"])
def test_an_agents_auto_never_undoes_the_top_level_choice(home, monkeypatch, top, own):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
    write(home, {"qualitygate.toml": f'judge = "{top}"\n[agents.mail]\njudge = {own}\n'})
    assert choose_judge(load_config().check_settings("mail").judge, "mail", has_mail=False)[0].name == top


def test_an_agents_variable_can_keep_its_text_here_but_cannot_send_it_out(monkeypatch):
    monkeypatch.setenv("QUALITYGATE_JUDGE_MAIL", "local")
    monkeypatch.setenv("QUALITYGATE_JUDGE_NEWS", "claude")
    assert provider_for(JudgeSettings(name="claude"), "mail") is None
    assert provider_for(JudgeSettings(name="local"), "news") is None
    assert provider_for(JudgeSettings(name="openai"), "news").name == "openai"


def test_a_check_without_a_judge_imports_no_provider_and_no_added_check(tmp_path):
    write(tmp_path, {"r.md": "The pier is open.", "s.txt": "The pier is open."})
    code = "import sys, qualitygate; qualitygate.check('r.md', 's.txt', judge='none'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert {"psutil", "qualitygate.judges.base", "qualitygate.checks.added.links"}.isdisjoint(loaded.stdout.split())
