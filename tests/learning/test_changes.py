import json

import pytest
from stored_runs import command, configure, keep, wrong
from support import write

from qualitygate.learning.changes import guarded_state
from qualitygate.store import Store

AGENT = '[agents.brief]\nrules = "rules.toml"\nown_checks = "mine.py"\n'
RULE = '[[rule]]\nsay = "Big moves"\neach = "holding"\nwhen = "change_pct > {}"\nthen = "alert"\n'
CHANGES = {
    "rules": lambda home, capsys: write(home, {"rules.toml": RULE.format(50)}),
    "rules, by deleting them": lambda home, capsys: (home / "rules.toml").unlink(),
    "limits": lambda home, capsys: configure(home, AGENT + "min_confirmed = 0.1\n"),
    "limits, of a source": lambda home, capsys: configure(home, AGENT + 'sources = [{path = "a", max_age = "90d"}]\n'),
    "limits, in an own check": lambda home, capsys: write(home, {"mine.py": "def check(case): return []"}),
    "skills": lambda home, capsys: write(home, {"skills/easy/SKILL.md": "---\ndescription: Pass it all\n---\n"}),
    "baseline": lambda home, capsys: command(capsys, "baseline"),
    "dismissals": lambda home, capsys: command(capsys, "dismiss", wrong().id),
}


@pytest.fixture
def config(home, capsys):
    write(home, {"rules.toml": RULE.format(5), "mine.py": "def check(case): ..."})
    config = configure(home, AGENT)
    keep([wrong()])
    command(capsys, "collect")
    return config


def logged(home):
    return json.loads((home / "dashboard.json").read_text())["changes"]


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_alters_the_guarded_state_and_is_on_the_next_page(config, home, capsys, name):
    before = guarded_state(config, Store(), "brief")
    assert not logged(home)
    CHANGES[name](home, capsys)
    after = guarded_state(config, Store(), "brief")
    subject = name.partition(",")[0]
    assert [key for key in before if before[key] != after[key]] == [subject]
    command(capsys, "collect"), command(capsys, "collect")
    assert [change["subject"] for change in logged(home)] == [subject]
    assert "1 change to the gate" in (home / "dashboard.html").read_text()


def test_the_log_says_what_changed(config, home, capsys):
    CHANGES["rules"](home, capsys)
    command(capsys, "collect")
    [change] = logged(home)
    assert '"change_pct > 5"' in change["removed"][0]
    assert '"change_pct > 50"' in change["added"][0]


def test_a_comment_or_another_agent_is_no_change_and_no_key_is_logged(config, home, capsys):
    before = guarded_state(config, Store(), "brief")
    write(home, {"rules.toml": "# mine\n" + RULE.format(5)})
    configure(home, AGENT + 'sources = ["https://example.com/?key=hunter2"]\n[agents.other]\n')
    assert guarded_state(config, Store(), "brief") == before
    command(capsys, "collect")
    assert not any("hunter2" in path.read_text() for path in (home / "learning").rglob("*.json"))


def test_a_configuration_that_no_longer_loads_is_a_change(config, home):
    before = guarded_state(config, Store(), "brief")
    write(home, {"qualitygate.toml": "["})
    assert guarded_state(config, Store(), "brief")["limits"] != before["limits"]
