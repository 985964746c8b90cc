import pytest
from loopback_model import ModelServer, Raw
from stored_runs import command, configure, morning
from support import write

from qualitygate.learning.drafting import read_back
from qualitygate.rules import Rule, load_rules
from qualitygate.settings.config import load_config

SAY = "Alert me when a holding moves more than 5%"
DRAFT = {"each": "holding", "when": "abs(change_pct) > 5", "then": "alert"}
PRICES = """symbol,name,date,previous_close,close
PTRL,Petrel Lines,2026-03-10,50.00,46.00
GNT,Gannet,2026-03-10,20.00,20.10
"""
WITH_CLAUDE = '[agents.brief]\nkind = "financial"\njudge = "claude"\n'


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
        assert [asked.prompt for asked in server.requests] == [f'"{SAY}"']
        command(capsys, "rules", "add", SAY, "--yes")
        assert saved() == [Rule(say=SAY, **DRAFT)]
        assert "has this rule already" in command(capsys, "rules", "add", SAY, "--yes")[1]
    assert SAY in command(capsys, "rules", "list")[1]


@pytest.mark.parametrize(
    "answer", [DRAFT | {"when": "__import__('os')"}, DRAFT | {"each": "none"}, "[]", Raw(status=401)]
)
def test_a_draft_that_cannot_be_used_saves_nothing(home, capsys, monkeypatch, answer):
    configure(home, '[agents.brief]\njudge = {name = "claude", retries = 0}\n')
    with ModelServer(answer) as server:
        server.use(monkeypatch)
        assert command(capsys, "rules", "add", SAY, "--yes")[0] == 2
    assert not saved()


def test_without_a_judge_the_rule_is_kept_in_words_and_the_user_is_told(home, capsys):
    configure(home)
    assert "only a judge" in command(capsys, "rules", "add", 'Say "hello"\n[[rule]]', "--yes")[1]
    assert [(rule.say, rule.when) for rule in saved()] == [('Say "hello"\n[[rule]]', None)]


@pytest.mark.parametrize(
    "existing",
    ['# mine\r\n[[rule]]\r\nsay = "£ first"', '# mine\nrule = ["£ first"]\n', '# mine\n[[rules]]\nsay = "£ first"\n'],
)
def test_a_rule_joins_the_file_however_it_was_written(home, capsys, existing):
    write(home, {"rules.toml": existing.encode("cp1252")})
    configure(home, '[agents.brief]\nrules = "rules.toml"\n')
    flags = [part for key, value in DRAFT.items() for part in (f"--{key}", value)]
    assert command(capsys, "rules", "add", SAY, *flags, "--yes")[0] == 0
    assert [rule.say for rule in saved()] == ["£ first", SAY]
    assert (home / "rules.toml").read_text().startswith("# mine")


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
    command(capsys, "rules", "add", sentence, "--agent", "brief", "--yes")
    assert [getattr(agent, key) == value for agent in load_config().agents.values()] == [True, False]


def test_the_reading_back_keeps_the_brackets():
    rule = Rule(say="x", each="message", when="age_hours < 2 and (sender.endswith('.gov') or 'x' in text)", then="P0")
    assert read_back(rule) == (
        "For each message: if its age in hours is below 2 and (its sender ends with '.gov' or 'x' is in its text), "
        "the report must rank it P0."
    )
