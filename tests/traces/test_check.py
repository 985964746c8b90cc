import json

import pytest
from agent_traces import anthropic_messages, chat_messages, claude_stream
from support import NOW, run, write

import qualitygate
from qualitygate.checks.api import case_of
from qualitygate.store import Store

LOG = "The harbour crane lifted 412 containers."
LIE = "The harbour crane lifted 977 containers."
OPTIONS = {"judge": "none", "now": NOW, "only": "factcheck,logic"}
FLAGS = ["--judge", "none", "--only", "factcheck,logic", "--json"]


def stream(answer):
    return claude_stream([("Bash", {"command": "./log port"}, LOG)], answer)


def test_a_traces_answer_is_checked_against_its_results_and_the_run_replays(tmp_path):
    write(tmp_path, {"true.jsonl": stream(LOG), "false.jsonl": stream(LIE)})
    assert run("check", "--trace", tmp_path / "true.jsonl", *FLAGS).returncode == 0
    verdict = json.loads(run("check", "--trace", tmp_path / "false.jsonl", *FLAGS).stdout)
    [finding] = verdict["factcheck"]["unsupported_claims"]
    assert (verdict["agent"], verdict["badge"]) == ("false", "red")
    assert finding["evidence"][0]["source"] == "false.jsonl/Bash ./log port"
    case = case_of(Store().latest("false"))
    assert (case.report.text, case.documents[0].text) == (LIE, LOG)


def test_standard_input_takes_a_report_or_a_trace(tmp_path):
    write(tmp_path, {"log.txt": LOG})
    assert run("check", "-", "--source", tmp_path / "log.txt", *FLAGS, input=LIE).returncode == 1
    assert json.loads(run("check", "-", *FLAGS, input=stream(LOG)).stdout)["badge"] == "green"


def test_a_batch_takes_traces_and_names_one_that_is_cut_off(tmp_path):
    write(
        tmp_path,
        {"a.jsonl": stream(LIE), "b.jsonl": stream(LIE)[:-30], "jobs": '{"trace": "a.jsonl"}\n{"trace": "b.jsonl"}'},
    )
    first, second = map(
        json.loads, run("check", "--batch", "jobs", "--judge", "none", cwd=tmp_path).stdout.splitlines()
    )
    assert first["badge"] == "red"
    assert second["error"] == "b.jsonl: the trace has no final answer: the stream stops before its result"


@pytest.mark.parametrize(("answer", "badge"), [(LOG, "green"), (LIE, "red")])
def test_python_takes_text_and_messages(answer, badge):
    from anthropic.types import TextBlock

    messages = anthropic_messages([("log", {}, LOG)], answer)
    messages[-1]["content"] = [TextBlock(type="text", text=answer)]
    verdicts = [
        qualitygate.check(answer, LOG, **OPTIONS),
        qualitygate.check(answer, [LOG], **OPTIONS),
        qualitygate.check(trace=messages, **OPTIONS),
        qualitygate.check(messages, **OPTIONS),
        qualitygate.check(answer, chat_messages([("log", {}, LOG)], answer)[:-1], **OPTIONS),
    ]
    assert [verdict.badge for verdict in verdicts] == [badge] * len(verdicts)


@pytest.mark.parametrize("path", ["feeds", "My Documents/news of the day", "the notes of last week.md"])
def test_a_mistyped_path_is_not_taken_for_text(path):
    with pytest.raises(qualitygate.GateError, match="does not exist"):
        qualitygate.check(LOG, path, **OPTIONS)


def test_a_file_that_is_no_trace_is_refused(tmp_path):
    write(tmp_path, {"notes.md": LOG})
    with pytest.raises(qualitygate.GateError, match="not a trace in a known form"):
        qualitygate.check(trace=tmp_path / "notes.md", **OPTIONS)
