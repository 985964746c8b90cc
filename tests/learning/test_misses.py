import json

import pytest
from stored_runs import command, configure, keep, morning, section, stale, wrong
from support import write

from qualitygate.learning.misses import misses
from qualitygate.store import Store

NOTES = {"notes.txt": "The board met in the harbour office."}
UNPROVED = "The board met in the harbour office. The dividend was welcomed."


@pytest.mark.parametrize("quote", ["carried 412 people", "CARRIED  412\npeople", "carried **412** people"])
def test_a_quotation_is_found_as_people_copy_it(capsys, quote):
    keep()
    assert command(capsys, "missed", "brief", "It was 388", "--quote", quote)[0] == 0
    assert [miss.quote for miss in misses(Store(), "brief").read()] == ["carried **412** people"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("brief", "x", "--quote", "a whale"), "does not hold"),
        (("brief", "x", "--quote", "the"), "2 times"),
        (("brief", " "), "few words"),
        (("brief", "x", "--run", "1999-01-01"), "has no run"),
        (("../brief", "x"), "unknown agent"),
        ((), "name the agent"),
    ],
)
def test_a_miss_that_cannot_be_placed_is_refused(capsys, arguments, words):
    keep()
    status, printed = command(capsys, "missed", *arguments)
    assert status == 2
    assert words in printed


def test_a_regression_case_fails_replay_until_a_check_catches_it(tmp_path, home, capsys):
    morning(tmp_path, UNPROVED, NOTES, day=9)
    morning(tmp_path, NOTES["notes.txt"], NOTES, day=10)
    assert command(capsys, "replay") == (0, "Replayed 2 runs: 0 changed.\n")
    command(
        capsys, "missed", "brief", "There is no dividend", "--quote", "dividend was welcomed", "--run", "2026-03-09"
    )
    status, printed = command(capsys, "replay", "--last", "0")
    assert status == 1
    assert "STILL MISSED: There is no dividend" in printed

    configure(home, '[agents.brief]\nmust_confirm = ["dividends"]\n')
    stored = {path: path.read_bytes() for path in (home / "runs").rglob("*.json")}
    status, printed = command(capsys, "replay")
    assert status == 0
    assert "+ new: WARNING The dividend was welcomed." in printed
    assert "1 changed; 1 of 1 regression case caught" in printed
    assert {path: path.read_bytes() for path in (home / "runs").rglob("*.json")} == stored


def test_replay_shows_what_has_gone_and_runs_no_command(tmp_path, home, capsys):
    morning(tmp_path, "The ferry carried 412 people.", {"log.txt": "The ferry carried 388 people."})
    write(home, {"touch.py": "open('touched', 'w')"})
    configure(
        home, '[agents.brief]\nchecks = ["freshness"]\ncommand_checks = [{name = "t", run = "python touch.py"}]\n'
    )
    assert "- gone: MAJOR The ferry carried 412 people." in command(capsys, "replay")[1]
    assert not (home / "touched").exists()


def test_replay_names_a_damaged_run_and_goes_on(tmp_path, capsys):
    morning(tmp_path, UNPROVED, NOTES, day=9), morning(tmp_path, UNPROVED, NOTES, day=10)
    Store().runs("brief")[0].report().write_text("changed")
    status, printed = command(capsys, "replay")
    assert status == 1
    assert "no longer the one that was checked" in printed
    assert "Replayed 1 run" in printed


def test_stats_count_by_week_what_the_page_shows(home, capsys):
    keep([wrong("1")], days_ago=100)
    keep([wrong("2"), wrong("3")], days_ago=7)
    keep([wrong(), stale()]), keep([wrong(), stale()])
    command(capsys, "dismiss", stale().id)
    command(capsys, "missed", "brief", "The pier is closed")
    stats = json.loads(command(capsys, "stats", "--json")[1])
    assert [(week["caught"], week["missed"], week["false_alarms"]) for week in stats["weeks"][-3:]] == [
        (0, 0, 0),
        (2, 0, 0),
        (1, 1, 1),
    ]
    assert stats["total"]["reached_reader"] == 0.25
    assert json.loads((home / "dashboard.json").read_text())["stats"].items() <= stats.items()
    assert "Total 3 1 1 25%" in " ".join(command(capsys, "stats")[1].split())


def test_a_run_with_a_reported_miss_is_not_green_until_that_is_taken_back(capsys):
    keep()
    command(capsys, "missed", "brief", "The pier is shut")
    assert (section().badge, section().headline) == ("yellow", "1 reported miss")
    case = command(capsys, "missed", "--list")[1].split()[0]
    assert command(capsys, "missed", "--undo", case)[0] == 0
    assert section().badge == "green"
    assert command(capsys, "missed", "--undo", case)[0] == 2
