import json
import os
import sys
from pathlib import Path

import pytest
from agent_traces import claude_stream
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
