"""A sentence becomes a test once, through a judge on loopback, and code runs it from then on."""

import pytest
from loopback_model import ModelServer, Raw
from stored_runs import command, configure, morning
from support import check

from qualitygate.learning.rule_words import read_back
from qualitygate.rules import Rule, load_rules
from qualitygate.settings.config import load_config

SAY = "Alert me when a holding moves more than 5%"
TEST = {"each": "holding", "when": "abs(change_pct) > 5", "then": "alert"}
DRAFT = TEST | {"query": ""}
PRICES = """symbol,name,date,previous_close,close
PTRL,Petrel Lines,2026-03-10,50.00,46.00
GNT,Gannet,2026-03-10,20.00,20.10
"""
WITH_CLAUDE = '[agents.brief]\nkind = "financial"\njudge = {name = "claude", retries = 0}\n'
GALES = "Warn me of winds over 60 km/h"
WINDY = {"each": "none", "when": "", "query": "select town, wind_kph from winds where wind_kph > 60", "then": "alert"}
NO_TEST = {"each": "none", "when": "", "query": "", "then": "none"}
CALM = "Holm has a wind of 20 km/h."


def winds(rows=0):
    others = "".join(f"Islet {number},2026-03-11,{number % 50}\n" for number in range(rows))
    return {"winds.csv": f"town,day,wind_kph\nHolm,2026-03-11,20\n{others}Skerry,2026-03-11,72\nVoe,2026-03-11,31\n"}


def saved():
    path = load_config().rules_path("brief")
    return load_rules(path) if path else []


def test_a_rule_is_drafted_read_back_and_tried_before_it_is_saved(tmp_path, home, capsys, monkeypatch):
    morning(tmp_path, "Gannet closed at $20.10.", {"prices.csv": PRICES}, kind="financial")
    configure(home, WITH_CLAUDE)
    with ModelServer(DRAFT) as server:
        server.use(monkeypatch)
        status, printed = command(capsys, "rules", "add", SAY)
        assert (status, saved()) == (0, [])
        assert "For each holding: if its change in percent, up or down, is above 5, the report must call" in printed
        assert "On 1 past morning it matches 1 item and gives 1 new finding." in printed
        assert "2026-03-11 matches Petrel Lines" in printed
        command(capsys, "rules", "add", SAY, "--yes")
        assert saved() == [Rule(say=SAY, **TEST)]
        assert "has this rule already" in command(capsys, "rules", "add", SAY, "--yes")[1]
        assert "has this rule already" in command(capsys, "rules", "add", "Flag big moves", "--yes")[1]
    assert SAY in command(capsys, "rules", "list")[1]


def test_a_query_is_drafted_from_an_outline_and_then_runs_on_every_row_with_no_judge(
    tmp_path, home, capsys, monkeypatch
):
    morning(tmp_path, CALM, winds(2000))
    configure(home, WITH_CLAUDE)
    with ModelServer(WINDY) as server:
        server.use(monkeypatch)
        printed = command(capsys, "rules", "add", GALES, "--yes")[1]
    [asked] = server.requests
    assert ("wind_kph" in asked.prompt, GALES in asked.prompt, "Skerry" in asked.prompt) == (True, True, False)
    assert "For each row in winds where wind kph > 60, the report must call it out as an alert." in printed
    assert "matches 1 item and gives 0 new findings." not in printed
    assert "2026-03-11 matches Skerry (wind kph is 72)" in printed

    rules = load_config().rules_path("brief").read_text()
    silent = check(tmp_path / "silent", CALM, winds(2000), rules=rules)
    objections = [issue.summary for issue in silent.logic.issues] + [doubt.why for doubt in silent.doubts]
    assert sum("Skerry matches the rule" in words for words in objections) == 1
    assert silent.badge != "green"
    sound = check(tmp_path / "sound", f"## Alerts\n\n- Skerry has a wind of 72 km/h.\n\n{CALM}", winds(), rules=rules)
    assert (sound.logic.issues, [doubt for doubt in sound.doubts if doubt.type]) == ([], [])
    calm = check(tmp_path / "calm", CALM, {"winds.csv": winds()["winds.csv"].replace("72", "52")}, rules=rules)
    assert (calm.logic.issues, calm.logic.unchecked) == ([], [])
    changed = check(tmp_path / "changed", CALM, {"winds.csv": winds()["winds.csv"].replace("kph", "mph")}, rules=rules)
    assert changed.badge != "green"
    assert any(GALES in gap and "no such column: wind_kph" in gap for gap in changed.logic.unchecked)


def test_a_query_that_fails_goes_back_once_with_the_reason(tmp_path, home, capsys, monkeypatch):
    morning(tmp_path, CALM, winds())
    configure(home, WITH_CLAUDE)
    with ModelServer([WINDY | {"query": "select town from winds where gust > 60"}, WINDY]) as server:
        server.use(monkeypatch)
        command(capsys, "rules", "add", GALES, "--yes")
    assert "no such column: gust" in server.requests[1].prompt
    assert [rule.query for rule in saved()] == [WINDY["query"]]


@pytest.mark.parametrize(
    "answer",
    [
        DRAFT | {"when": "__import__('os')"},
        DRAFT | {"each": "none"},
        WINDY | {"query": "delete from winds"},
        WINDY | {"query": "select name from sqlite_master"},
        "[]",
        Raw(status=401),
    ],
)
def test_a_draft_that_cannot_be_used_saves_nothing(tmp_path, home, capsys, monkeypatch, answer):
    morning(tmp_path, CALM, winds())
    configure(home, WITH_CLAUDE)
    with ModelServer(answer) as server:
        server.use(monkeypatch)
        assert command(capsys, "rules", "add", SAY, "--yes")[0] == 2
    assert not saved()
    assert len(server.requests) <= 2


def test_a_rule_about_meaning_stays_with_the_judge(home, capsys, monkeypatch):
    configure(home, WITH_CLAUDE)
    with ModelServer(NO_TEST) as server:
        server.use(monkeypatch)
        printed = command(capsys, "rules", "add", "Give no advice", "--yes")[1]
    assert ("Only a judge" in printed, "Nothing can check" in printed) == (True, False)
    assert saved() == [Rule(say="Give no advice")]


def test_drafting_sends_no_mail_to_a_judge_that_was_not_named(tmp_path, home, capsys, monkeypatch):
    mail = "From: tam@club.example\nDate: 11 Mar 2026 05:00 -0400\nSubject: Regatta\n\nIt starts at the pier.\n"
    morning(tmp_path, "The regatta starts at the pier.", {"1.eml": mail})
    (home / "qualitygate.toml").write_text("judge = 'auto'\n[agents.brief]\n")
    with ModelServer(NO_TEST) as server:
        server.use(monkeypatch)
        assert "Nothing can check this rule" in command(capsys, "rules", "add", "Regattas are P0")[1]
    assert not server.requests


def test_without_a_judge_the_user_is_told_that_nothing_can_check_it(home, capsys):
    configure(home)
    printed = command(capsys, "rules", "add", 'Say "hello"\n[[rule]]', "--yes")[1]
    assert ("Nothing can check this rule" in printed, "--guidance" in printed) == (True, True)
    command(capsys, "rules", "add", "Be brief", "--guidance", "--yes")
    assert saved() == [Rule(say='Say "hello"\n[[rule]]'), Rule(say="Be brief", check=False)]
    assert command(capsys, "rules", "list")[1].count("Nothing can check this rule") == 1


@pytest.mark.parametrize(
    ("sentence", "key", "value"),
    [
        ("Verify any percentage change over 10% against the raw prices.", "verify_changes_over", 10),
        ("every link must be reachable", "check_links", True),
    ],
)
def test_two_sentences_switch_on_added_checks(home, capsys, sentence, key, value):
    configure(home, "[agents.brief]\n[agents.brief.env]\nA = 'b'\n[agents.other]\n")
    assert "name the agent" in command(capsys, "rules", "add", sentence)[1]
    assert key not in command(capsys, "rules", "add", sentence, "--agent", "brief", "--yes")[1]
    assert [getattr(agent, key) == value for agent in load_config().agents.values()] == [True, False]
    assert "already" in command(capsys, "rules", "add", sentence, "--agent", "brief", "--yes")[1]
    name = command(capsys, "rules", "list")[1].split()[0]
    assert "This loosens the gate" in command(capsys, "rules", "remove", name, "--yes")[1]
    assert not getattr(load_config().agents["brief"], key)


def test_the_reading_back_keeps_the_brackets():
    rule = Rule(say="x", each="message", when="age_hours < 2 and (sender.endswith('.gov') or 'x' in text)", then="P0")
    assert read_back(rule) == (
        "For each message: if its age in hours is below 2 and (its sender ends with '.gov' or 'x' is in its text), "
        "the report must rank it P0."
    )
