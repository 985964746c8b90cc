import io
import json
import subprocess
import sys

import pytest
from agent_traces import claude_events, lines
from support import write

from qualitygate.cli.main import main

STOCK = "The depot holds 1,480 pallets of rice.\n"


@pytest.fixture
def hook(tmp_path, monkeypatch, capsys):
    """Calls a hook with a payload of the documented form. Gives the exit status and the answer."""

    def call(name, *arguments, **fields):
        payload = {
            "session_id": "abc123",
            "transcript_path": str(tmp_path / "transcript.jsonl"),
            "cwd": str(tmp_path),
            "permission_mode": "default",
            "hook_event_name": {"stop": "Stop", "prompt": "UserPromptSubmit"}[name],
        }
        payload |= {"stop_hook_active": False} if name == "stop" else {}
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(payload | fields).encode())))
        status = main(["hook", name, *map(str, arguments)])
        return status, json.loads(capsys.readouterr().out or "{}")

    return call


def transcript(*steps):
    """Each step is a tool's name, its input, its output and whether it failed."""
    lines = [{"type": "summary"}, {"type": "user", "message": {"content": "Fix it"}}]
    for number, (name, given, output, failed) in enumerate(steps):
        use = {"type": "tool_use", "id": f"t{number}", "name": name, "input": given}
        result = {"type": "tool_result", "tool_use_id": f"t{number}", "content": output, "is_error": failed}
        lines += [
            {"type": "assistant", "message": {"content": [use]}},
            {"type": "user", "message": {"content": [result]}},
        ]
    return "".join(json.dumps(line) + "\n" for line in lines) + '{"torn'


def bash(command, output="", failed=False):
    return "Bash", {"command": command}, output, failed


EDIT = ("Edit", {"file_path": "/repo/app.py"}, "ok", False)


@pytest.mark.parametrize("answer", ["I renamed the function.", "", None])
def test_a_plain_answer_passes_in_silence(hook, answer):
    assert hook("stop", last_assistant_message=answer) == (0, {})


def test_a_guess_blocks_with_the_finding_as_the_reason(hook):
    status, answer = hook("stop", last_assistant_message="I patched it, so it should work.")
    assert (status, answer.keys(), answer["decision"]) == (0, {"decision", "reason"}, "block")
    assert '"should work" is a guess' in answer["reason"]


def test_a_turn_is_sent_back_a_bounded_number_of_times_and_the_user_is_told(hook):
    def stop(active, session="abc123"):
        return hook("stop", last_assistant_message="It should work.", stop_hook_active=active, session_id=session)[1]

    answers = [stop(False), stop(True), stop(False, "../other"), stop(True), stop(True), stop(True)]
    assert ["decision" in answer for answer in answers] == [True, True, True, True, False, False]
    assert "still fails after 3 tries" in answers[-1]["systemMessage"]
    assert "decision" in stop(False)


@pytest.mark.parametrize(
    ("steps", "blocks"),
    [
        ([EDIT, bash("cd app && uv run pytest -q", "3 passed")], False),
        (
            [bash("npm test", failed=True), EDIT, bash("npm test"), ("Write", {"file_path": "NOTES.md"}, "", False)],
            False,
        ),
        ([bash("pytest", "3 passed"), EDIT], True),
        ([bash("pytest", "Exit code 1", failed=True)], True),
        ([bash("pytest | tail -1", "1 failed, 2 passed")], True),
        ([bash("uv run ruff check src tests && mypy tests")], True),
        ([bash("pip install pytest"), bash("pytest --collect-only")], True),
        ([bash("pytest -k nothing | tail -1", "no tests ran in 0.01s")], True),
        ([bash("ruff check tests && pytest", "3 passed")], False),
        ([bash("cat tests/test_app.py; echo 'pytest: 3 passed'", "3 passed")], True),
    ],
)
def test_tests_pass_needs_a_passing_run_since_the_last_edit(hook, tmp_path, steps, blocks):
    write(tmp_path, {"transcript.jsonl": transcript(*steps)})
    assert ("decision" in hook("stop", last_assistant_message="Fixed, and the tests pass.")[1]) == blocks


def test_a_named_report_is_checked_against_its_sources(hook, tmp_path):
    arguments = ("stop", "--report", "out/brief.md", "--source", "out", "--judge", "none")
    assert "was not written" in hook(*arguments)[1]["reason"]
    write(tmp_path, {"out/stock.txt": STOCK, "out/brief.md": STOCK.replace("1,480", "1,840")})
    assert "1,480" in hook(*arguments)[1]["reason"]
    write(tmp_path, {"out/brief.md": STOCK})
    assert "decision" not in hook(*arguments)[1]


def test_the_configured_commands_run_at_the_root_of_the_project(hook, tmp_path, home):
    check = json.dumps([sys.executable, "check.py"])
    write(home, {"qualitygate.toml": f'[agents.claude-code]\ncommand_checks = [{{ name = "unit", run = {check} }}]'})
    write(tmp_path, {"check.py": "exit('the widget is upside down')", ".git/HEAD": "", "src/a.py": ""})
    _, answer = hook("stop", last_assistant_message="Done.", cwd=str(tmp_path / "src"))
    assert "the widget is upside down" in answer["reason"]


@pytest.mark.parametrize("arguments", [("stop", "--agent", "nobody"), ("stop",), ("prompt", "--config", "absent.toml")])
def test_a_hook_that_cannot_run_does_not_block(hook, arguments):
    assert hook(*arguments) == (1, {})


def test_a_block_that_cannot_be_counted_is_not_given(hook, home):
    write(home, {"hooks": "a file where the folder should be"})
    assert hook("stop", last_assistant_message="It should work.") == (1, {})


def test_the_prompt_hook_adds_only_the_skills_that_the_prompt_calls_for(hook):
    assert hook("prompt", prompt="Rename this variable") == (0, {})
    output = hook("prompt", prompt="Summarise this preprint")[1]["hookSpecificOutput"]
    assert output["hookEventName"] == "UserPromptSubmit"
    assert output["additionalContext"].startswith("Guidance, papers") and "invoices" not in output["additionalContext"]


def test_a_skill_too_long_for_the_hook_is_cut_back_to_its_summary(hook, home):
    write(home, {"skills/bees/SKILL.md": "---\nname: bees\ndescription: Hive notes.\n---\n" + "Buzz. " * 3_000})
    assert hook("prompt", prompt="bees")[1]["hookSpecificOutput"]["additionalContext"] == "Guidance, bees: Hive notes."


def test_the_printed_settings_run_as_printed_from_any_folder(tmp_path, monkeypatch, capsys):
    write(tmp_path, {"my data/stock.txt": STOCK})
    monkeypatch.chdir(tmp_path)
    assert main(["hook", "settings", "--source", "my data", "--judge", "none"]) == 0
    hooks = json.loads(capsys.readouterr().out)["hooks"]
    payload = {"session_id": "s", "prompt": "an invoice", "last_assistant_message": STOCK.replace("1,480", "1,840")}

    def fire(event):
        [entry] = hooks[event][0]["hooks"]
        assert entry["type"] == "command"
        options = {"input": json.dumps(payload), "capture_output": True, "text": True, "cwd": tmp_path.parent}
        return json.loads(subprocess.run(entry["command"], shell=True, check=True, **options).stdout)

    assert "1,480" in fire("Stop")["reason"]
    assert "invoices" in fire("UserPromptSubmit")["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize("path", ["~nobody-here/a", "a\0b", None])
def test_a_transcript_that_cannot_be_opened_backs_nothing(hook, path):
    assert hook("stop", last_assistant_message="The tests pass.", transcript_path=path)[1]["decision"] == "block"


@pytest.mark.parametrize(("policy", "is_stale"), [("", True), (', role = "reference"', False)])
def test_the_agents_sources_are_read_as_in_a_run(hook, home, policy, is_stale):
    config = f'judge = "none"\n[agents.claude-code]\nsources = [{{ path = "in/*.csv"{policy} }}]\n'
    write(home, {"qualitygate.toml": config, "in/a.csv": "date,pier,visitors\n2020-01-06,North,388\n"})
    status, answer = hook("stop", last_assistant_message="North pier had 388 visitors.")
    assert (status, "WARNING " in str(answer).replace("(WARNING)", "")) == (0, is_stale)


def test_a_command_that_timed_out_into_the_background_is_no_run(hook, tmp_path):
    events = transcript(EDIT, bash("pytest", "Still going.")).splitlines()
    events[-2] = json.dumps(json.loads(events[-2]) | {"toolUseResult": {"stdout": "", "backgroundTaskId": "b1"}})
    write(tmp_path, {"transcript.jsonl": "\n".join(events)})
    assert "no run stands behind" in hook("stop", last_assistant_message="All tests pass.")[1]["reason"]


@pytest.mark.parametrize("sub_agent_tests", [True, False])
def test_a_sub_agents_runs_and_edits_count(hook, tmp_path, sub_agent_tests):
    edit, test = ("Edit", {"file_path": "app.py"}, "ok"), ("Bash", {"command": "pytest"}, "9 passed")
    first, second = (edit, test) if sub_agent_tests else (test, edit)
    own, sub = claude_events([first], "", timestamp="1"), claude_events([second], "", timestamp="2", isSidechain=True)
    write(tmp_path, {"transcript.jsonl": lines(own), "transcript/subagents/agent-a.jsonl": lines(sub)})
    answer = hook("stop", last_assistant_message="All tests pass.")[1]
    assert answer.get("decision") == (None if sub_agent_tests else "block")


def test_the_answer_is_checked_against_the_turns_results(hook, tmp_path):
    write(tmp_path, {"transcript.jsonl": transcript(EDIT, bash("./stock", STOCK))})
    assert hook("stop", last_assistant_message=f"{STOCK} I renamed the function.") == (0, {})
    answer = hook("stop", last_assistant_message=STOCK.replace("1,480", "2,950"))[1]
    assert (answer["decision"], "the session/Bash ./stock" in answer["reason"]) == ("block", True)


def test_an_earlier_turns_results_do_not_fault_this_turns_answer(hook, tmp_path):
    earlier = claude_events([("Bash", {"command": "./stock"}, STOCK)], STOCK)
    write(tmp_path, {"transcript.jsonl": lines([*earlier, *claude_events([], "", "Now say it were doubled.")])})
    assert hook("stop", last_assistant_message=STOCK.replace("1,480", "2,960")) == (0, {})
