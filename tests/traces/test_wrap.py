import json
import os
import sys
from pathlib import Path

import pytest
from agent_traces import claude_stream, lines
from scripted_model import KEY, ScriptedModel
from support import run, write

from qualitygate.store import Store

LOG = "The harbour crane lifted 412 containers."
LIE = "The harbour crane lifted 977 containers."
PROGRAMS = Path(__file__).parent / "programs"
ANTHROPIC, OPENAI = ([sys.executable, PROGRAMS / f"{name}_loop.py"] for name in ("anthropic", "openai"))


def wrap(*command, answer=LOG, flags=(), **options):
    with ScriptedModel(answer) as model:
        flags = ["--judge", "none", "--only", "factcheck,logic", *flags]
        return run("wrap", *flags, "--", *command, env=os.environ | model.variables, **options)


@pytest.mark.parametrize("streaming", ["whole", "stream"])
@pytest.mark.parametrize("program", [[*ANTHROPIC, LOG], [*OPENAI, LOG], [*OPENAI, LOG, "responses"]], ids=str)
def test_an_unedited_tool_loop_is_checked_against_what_its_tool_returned(program, streaming):
    done = wrap(*program, streaming, answer=LIE, flags=["--json"])
    [finding] = json.loads(done.stdout)["factcheck"]["unsupported_claims"]
    [evidence] = finding["evidence"]
    assert (done.returncode, evidence["source"], evidence["quote"]) == (1, "trace.jsonl/port_log Oban", LOG)


def test_a_true_report_is_printed_under_its_badge_and_stored_without_the_key(home):
    done = wrap(*ANTHROPIC, f"{LOG}\nThe service was called with {KEY}.")
    assert (done.returncode, done.stdout.split()[0]) == (0, "GREEN")
    assert done.stdout.endswith(f"\n\n{LOG}\n")
    assert Store().latest("anthropic_loop").report().read_text() == f"{LOG}\n"
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"called with [secret]" in stored
    assert KEY.encode() not in stored


@pytest.fixture
def claude(tmp_path, monkeypatch):
    """Prints a trace as Claude Code does, and says on standard error where it would send its requests."""
    script = f'#!/bin/sh\necho "to $ANTHROPIC_BASE_URL" >&2\ncase "$*" in *stream-json*) cat {tmp_path}/stream;; esac\n'
    write(tmp_path, {"bin/claude": script})
    (tmp_path / "bin/claude").chmod(0o700)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    return lambda answer: write(tmp_path, {"stream": claude_stream([("Bash", {"command": "./log"}, LOG)], answer)})


@pytest.mark.parametrize("command", [["claude", "-p", "Hi"], ["sh", "-c", "claude -p Hi --output-format stream-json"]])
def test_claude_code_is_read_from_its_stream_and_never_proxied(claude, command):
    claude(LOG)
    done = wrap(*command, flags=["--report-only"])
    assert (done.returncode, done.stdout) == (0, LOG)
    assert done.stderr.splitlines()[0].count("/") == 2  # the model's own address, without the proxy's secret


def test_a_red_report_can_be_held_back(claude):
    claude(f"Good morning, captain.\n\n{LIE}")
    done = wrap("claude", "-p", "Hi", flags=["--hold"])
    assert (done.returncode, "captain" in done.stdout) == (1, False)
    assert "captain" in Path(done.stdout.partition("held back: ")[2].strip()).read_text()


@pytest.mark.parametrize(
    ("script", "reason"),
    [("cat; exit 3", "exited with status 3"), ("cat", "it has no sources"), ("true", "printed nothing")],
)
def test_a_run_that_cannot_be_checked_is_stored_as_red(script, reason):
    done = wrap("sh", "-c", script, flags=["--agent", "job"], input=LOG)
    assert (done.returncode, reason in done.stdout, LOG in done.stdout) == (1, True, "cat" in script)
    assert Store().latest("job").record().badge == "red"


def test_a_bad_option_is_refused_before_the_agent_runs(tmp_path):
    done = wrap("touch", tmp_path / "ran", flags=["--kind", "poetry"])
    assert (done.returncode, (tmp_path / "ran").exists()) == (2, False)


def test_the_program_keeps_the_environment_that_it_had(monkeypatch):
    monkeypatch.setenv("APPRISE_CONFIG", "its own")
    assert wrap("sh", "-c", "echo $APPRISE_CONFIG", flags=["--report-only"]).stdout == "its own\n"


def test_a_run_at_an_address_of_the_programs_own_is_refused_with_the_fix_which_works(monkeypatch):
    with ScriptedModel(LOG) as own:
        script = f'export ANTHROPIC_BASE_URL="${{ANTHROPIC_BASE_URL:-{own.url}}}"; exec "$@"'
        command = ["wrap", "--judge", "none", "--only", "factcheck", "--", "sh", "-c", script, "sh", *ANTHROPIC, LOG]
        monkeypatch.delenv("ANTHROPIC_BASE_URL", raising=False)
        # Should the gate ever forward this to the SDK's host, it would get no further than the model here.
        monkeypatch.setenv("https_proxy", own.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        refused = run(*command, env=os.environ | {"ANTHROPIC_API_KEY": KEY})
        assert (refused.returncode, len(own.requests)) == (1, 2)
        assert "set ANTHROPIC_BASE_URL" in " ".join(refused.stdout.split())
        assert run(*command, env=os.environ | own.variables).stdout.startswith("GREEN")


@pytest.mark.parametrize("given", [[], ["--json"]])
def test_codex_is_made_to_print_its_trace(tmp_path, given):
    ran = {"id": "1", "type": "command_execution", "command": "./log", "aggregated_output": LOG, "exit_code": 0}
    items = [ran | {"status": "completed"}, {"id": "2", "type": "agent_message", "text": LIE}]
    events = [{"type": "thread.started"}, *({"type": "item.completed", "item": item} for item in items)]
    script = f'#!/bin/sh\necho "$*" >&2\ncase "$*" in *--json*) cat {tmp_path}/events;; esac\n'
    write(tmp_path, {"codex": script, "events": lines([*events, {"type": "turn.completed"}])})
    (tmp_path / "codex").chmod(0o700)
    done = wrap(tmp_path / "codex", "-m", "small", "exec", *given, "Hi", flags=["--json"])
    assert done.stderr.splitlines()[0] == "-m small exec --json Hi"
    [finding] = json.loads(done.stdout)["factcheck"]["unsupported_claims"]
    assert finding["evidence"][0]["quote"] == LOG
