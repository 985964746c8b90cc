"""Adding, editing and removing rules by command."""

import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stored_runs import command, configure, morning
from support import write

from qualitygate.agents.turns import exclusive, running
from qualitygate.learning.rule_file import with_rule_added, with_rule_replaced
from qualitygate.rules import Rule, load_rules, parse_rules
from qualitygate.store import Store

MOVES = Rule(say="Alert on moves over 5%", each="holding", when="abs(change_pct) > 5", then="alert")
FILE = f"""# Mine
[[rule]]
say = "{MOVES.say}"  # as agreed
each = "holding"
when = "{MOVES.when}"
then = "alert"

# About tone
[[rule]]
say = "Be brief"
check = false
# The end
"""
AGENT = '[agents.brief]\nrules = "rules.toml"\n'
PRICES = "symbol,name,date,previous_close,close\nPTRL,Petrel Lines,2026-03-10,50.00,46.00\n"
LAYOUTS = [
    FILE,
    FILE.replace("\n", "\r\n"),
    '# Mine\nrule = ["£ first", {say = "second"}]  # The end\n',
    '# Mine\n[[Rules]]\nSay = "£ first"\n# About tone\n[[rule]]\nsay = "second"\n[[Rules]]\nsay = "third"',
    '# Mine\n[rule]\nsay = """two\nlines"""\n# The end\n',
    '# Mine\nrule = "alone"\n',
]


@pytest.fixture
def path(home):
    write(home, {"rules.toml": FILE})
    configure(home, AGENT)
    return home / "rules.toml"


@pytest.mark.parametrize("layout", LAYOUTS)
@given(st.lists(st.tuples(st.sampled_from(["add", "edit", "remove"]), st.integers(0, 9), st.booleans()), max_size=4))
def test_any_changes_to_any_layout_keep_the_other_rules_and_the_comments(layout, steps):
    text = layout
    for number, (step, place, has_test) in enumerate(steps):
        rules = parse_rules(tomllib.loads(text), "")
        test = {"query": "select 'a \"b\"' from c", "then": "P1"} if has_test else {}
        new = None if step == "remove" else Rule(say=f"New {number}", **test)
        old = rules.pop(place % len(rules)) if rules and step != "add" else None
        if old or new:
            text = with_rule_replaced(text, old, new) if old else with_rule_added(text, new)
        assert {rule.id for rule in parse_rules(tomllib.loads(text), "")} == {r.id for r in [*rules, new] if r}
    for comment in ("# Mine", "# About tone", "# The end"):
        assert (comment in text) == (comment in layout)


def test_a_file_in_a_windows_encoding_is_read_before_it_is_added_to(path, capsys):
    path.write_bytes('[[rule]]\r\nsay = "£ first"'.encode("cp1252"))
    assert command(capsys, "rules", "add", "Be brief", "--guidance", "--yes")[0] == 0
    assert [rule.say for rule in load_rules(path)] == ["£ first", "Be brief"]


def test_an_edit_changes_only_what_was_asked(path, capsys):
    arguments = ["rules", "edit", MOVES.id, "Alert on moves over 3%", "--when", "abs(change_pct) > 3"]
    assert "Not saved" in command(capsys, *arguments)[1]
    assert "loosen" not in command(capsys, *arguments, "--yes")[1]
    assert path.read_text() == FILE.replace("5", "3")
    assert "there is no rule" in command(capsys, *arguments, "--yes")[1]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (["Alert on moves over 9%", "--when", "abs(change_pct) > 9"], "This loosens the gate: the rule covers less"),
        (["--when", "change_pct > 5"], "2026-03-11 no longer matches Petrel Lines"),
        (["--when", "change_pct < -5"], "This may loosen the gate"),
        (["--then", "mention"], "This loosens the gate: what had to be an alert need only be mentioned"),
        (["--guidance"], "This loosens the gate: reports will no longer be held"),
    ],
)
def test_a_change_that_loosens_the_gate_says_so(tmp_path, home, capsys, change, words):
    morning(tmp_path, "Petrel Lines closed at $46.00.", {"prices.csv": PRICES}, kind="financial")
    write(home, {"rules.toml": FILE})
    configure(home, AGENT)
    assert words in command(capsys, "rules", "edit", MOVES.id, *change)[1]


@pytest.mark.parametrize("change", [["Alert on moves over 3%"], ["--when", "abs(change_pct) > 3"]])
def test_a_limit_cannot_change_in_the_sentence_or_the_test_alone(path, capsys, change):
    status, printed = command(capsys, "rules", "edit", MOVES.id, *change, "--yes")
    assert (status, "still says 5" in printed, path.read_text()) == (2, True, FILE)


def test_a_removal_says_that_it_loosens_and_is_logged(path, home, capsys):
    assert MOVES.id in command(capsys, "rules", "list")[1]
    assert "This loosens the gate" in command(capsys, "rules", "remove", MOVES.id, "--yes")[1]
    [guidance] = load_rules(path)
    assert MOVES.say in (home / "dashboard.html").read_text()
    assert "loosen" not in command(capsys, "rules", "remove", guidance.id, "--yes")[1]
    assert load_rules(path) == []


@pytest.mark.parametrize(
    "arguments",
    [
        ["alert on  moves over 5%."],
        ["Big moves", "--each", "Holdings", "--when", "abs(change_pct)>5", "--then", "alert"],
    ],
)
def test_a_duplicate_is_refused(path, capsys, arguments):
    status, printed = command(capsys, "rules", "add", *arguments, "--yes")
    assert (status, MOVES.say in printed, path.read_text()) == (2, True, FILE)


@pytest.mark.parametrize("arguments", [["add", "Be kind", "--guidance", "--agent", "brief"], ["remove", MOVES.id]])
def test_a_change_waits_for_every_agent_that_shares_the_file(path, home, capsys, arguments):
    config = configure(home, f'{AGENT}[agents.other]\nrules = "./rules.toml"\n')
    with exclusive(config, Store(), "other"), running(Store(), "other", None):
        status, printed = command(capsys, "rules", *arguments, "--yes")
    assert (status, "other uses the same rules and is running" in printed, path.read_text()) == (2, True, FILE)
    status, printed = command(capsys, "rules", *arguments, "--yes")
    assert (status, "It also applies to other" in printed) == (0, True)


def test_an_agent_cannot_remove_a_rule(path, capsys, monkeypatch):
    monkeypatch.setenv("QUALITYGATE_SOURCES", "sources")
    assert command(capsys, "rules", "remove", MOVES.id, "--yes")[0] == 2
    assert path.read_text() == FILE


def test_the_user_is_told_where_the_logic_audit_is_off(home, capsys):
    configure(home, '[agents.brief]\nchecks = ["freshness"]\n')
    printed = command(capsys, "rules", "add", MOVES.say, "--each", "holding", "--when", MOVES.when, "--then", "alert")[
        1
    ]
    assert "Nothing will check it" in printed
