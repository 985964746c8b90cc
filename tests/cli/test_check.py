import json
import os
import subprocess
import sys

import pytest
from support import NOW, run, write

FILES = {
    "right.md": "The ferry carried 4,100 riders.",
    "wrong.md": "The ferry carried 5,300 riders \x1b[2J![x](y) | @all.",
    "open.md": "The ferry is being sold.",
    "sources/note.md": "---\npublished: 2026-03-10T20:00:00-04:00\n---\nThe ferry carried 4,100 riders."
    "\n\nThe ferry carried 4,100 riders \x1b[2J![x](y) | @all.",
    "bad.toml": "[[rule]\n",
}
OPTIONS = ["--source", "sources", "--judge", "none", "--now", NOW, "--timezone", "Pacific/Honolulu"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    write(tmp_path, FILES)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [(["right.md"], 0), (["open.md"], 0), (["open.md", "--fail-on", "yellow"], 1), (["wrong.md"], 1)],
)
def test_exit_status_follows_the_badge(arguments, status):
    assert run("check", *arguments, *OPTIONS).returncode == status


def test_the_three_files_are_written_for_the_users_day(home):
    verdict = json.loads(run("check", "wrong.md", *OPTIONS, "--json").stdout)
    assert {"agent", "badge", "coverage", "freshness", "factcheck", "logic"} <= verdict.keys()
    for name in ("freshness", "factcheck", "logic"):
        stored = json.loads((home / f"{name}_wrong_2026-03-11.json").read_text())
        assert verdict[name].items() <= stored.items()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.md", *OPTIONS], "absent.md"),
        (["right.md", "--source", "absent"], "absent"),
        (["right.md"], "no source"),
        (["right.md", *OPTIONS, "--rules", "bad.toml"], "bad.toml"),
        (["right.md", *OPTIONS[:2], "--timezone", "Mars/Base"], "Mars/Base"),
        (["right.md", *OPTIONS[:2], "--now", "soon"], "soon"),
        (["right.md", *OPTIONS, "--agent", "../up"], "not a path"),
        (["right.md", *OPTIONS, "--only", "spelling"], "freshness"),
        (["right.md", *OPTIONS, "--colour"], "--colour"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(arguments, cause):
    done = run("check", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_report_text_cannot_drive_the_terminal_or_the_markdown():
    assert "\x1b" not in run("check", "wrong.md", *OPTIONS).stdout
    page = run("check", "wrong.md", *OPTIONS, "--markdown").stdout
    row = page.splitlines()[-1]
    assert page.startswith("## BLOCK")
    assert row.count("|") == 6
    assert "@all" not in "".join(row.split("`")[::2])


def test_output_is_utf8_whatever_the_locale():
    done = run("check", "wrong.md", *OPTIONS, env=os.environ | {"PYTHONIOENCODING": "ascii"}, encoding="utf-8")
    assert (done.returncode, done.stderr) == (1, "")
    assert "→ 4,100" in done.stdout


def test_a_report_among_its_sources_does_not_confirm_itself():
    write("sources", {"own.md": "The ferry carried 5,300 riders."})
    assert run("check", "sources/own.md", *OPTIONS).returncode == 1


def test_a_trial_check_leaves_a_configured_agents_files(home):
    write(home, {"qualitygate.toml": '[agents.ferry]\nsources = ["x"]\nkind = "research"'})
    assert run("check", "wrong.md", *OPTIONS, "--agent", "ferry").returncode == 1
    assert not list(home.glob("*_ferry_*.json"))


@pytest.mark.parametrize("repeats", [1, 4])
def test_a_batch_answers_in_order_goes_on_after_a_bad_job_and_stores_nothing(home, repeats):
    jobs = [
        json.dumps({"report": name, "sources": ["sources"], "now": NOW})
        for name in ("wrong.md", "absent.md", "right.md")
    ]
    write(".", {"jobs.jsonl": "\n".join([*jobs, "{oops"] * repeats)})
    answers = map(json.loads, run("check", "--batch", "jobs.jsonl", "--judge", "none").stdout.splitlines())
    assert [answer.get("badge") or list(answer) for answer in answers] == [
        "red",
        ["error"],
        "green",
        ["error"],
    ] * repeats
    assert not home.exists()


def test_check_imports_neither_prefect_nor_a_judges_libraries():
    arguments = ["check", "right.md", *OPTIONS]
    script = f"import sys; from qualitygate.cli.main import main; main({arguments}); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "qualitygate.checks.gate" in modules
    assert not {"prefect", "anthropic", "onnxruntime"} & set(modules)


def test_schema_describes_the_stored_keys():
    assert {"stale_items", "status"} <= json.loads(run("schema", "freshness").stdout)["properties"].keys()
