"""The rules page in a real browser."""

import threading

import pytest
import requests
from loopback_model import ModelServer
from playwright.sync_api import expect
from stored_runs import configure, morning
from support import write

from qualitygate.agents.turns import running
from qualitygate.rules import Rule, load_rules
from qualitygate.settings.config import load_config
from qualitygate.store import Store

SOURCES = {
    "prices.csv": "symbol,name,date,previous_close,close\nPTRL,Petrel Lines,2026-03-10,50.00,48.00\n",
    "winds.csv": "town,day,wind_kph\nHolm,2026-03-11,20\nSkerry &lt;b&gt;,2026-03-11,72\n",
}
WINDY = {"each": "none", "when": "", "query": "select town from winds where wind_kph > 60", "then": "alert"}


@pytest.fixture
def past_morning(tmp_path):
    morning(tmp_path, "Petrel Lines closed at $48.00.", SOURCES, kind="financial")


@pytest.fixture
def rules(past_morning, server, page):
    page.goto(f"{server.address}rules/brief/")
    return page


def saved():
    path = load_config().rules_path("brief")
    return load_rules(path) if path else []


def press(page, name):
    page.get_by_role("button", name=name).click()


def choose(page, **choices):
    for name, value in choices.items():
        field = page.locator(f"[name={name}]")
        field.fill(value) if name == "value" else field.select_option(label=value)
    press(page, "Read it back")


def test_without_a_judge_the_form_adds_edits_and_removes_a_rule(past_morning, server, page):
    page.goto(server.address)
    page.get_by_role("link", name="Rules", exact=True).click()
    choose(page, subject="holding", field="change in percent", comparison="is above …, up or down", value="3%")
    expect(page.locator("#editor output")).to_contain_text("2026-03-11 matches Petrel Lines")
    press(page, "Save it")
    expect(page.locator("#rule-list")).to_contain_text("up or down, is above 3")
    assert [rule.when for rule in saved()] == ["abs(change_pct) > 3"]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    press(page, "Edit")
    expect(page.get_by_label("Value", exact=True)).to_have_value("3")
    choose(page, value="8")
    expect(page.locator("#editor output")).to_contain_text("This loosens the gate")
    press(page, "Save it")
    expect(page.locator("#rule-list")).to_contain_text("is above 8")
    assert [rule.when for rule in saved()] == ["abs(change_pct) > 8"]

    choose(page, subject="holding", field="change in percent", value="8.0")
    expect(page.locator("#editor output")).to_contain_text("has this rule already")

    press(page, "Remove")
    expect(page.locator("#rule-list output")).to_contain_text("This loosens the gate")
    press(page, "Remove it")
    expect(page.locator("#rule-list")).to_contain_text("There are no rules yet")
    expect(page.get_by_label("Value", exact=True)).to_have_value("8.0")
    assert saved() == []


def test_a_read_back_cannot_be_saved_once_the_form_has_changed(rules):
    choose(rules, subject="row of winds", field="wind kph", comparison="is above …", value="60")
    expect(rules.locator("#editor output")).to_contain_text("matches Skerry &lt;b&gt; (wind kph is 72)")
    rules.get_by_label("Value", exact=True).fill("70")
    expect(rules.get_by_role("button", name="Save it")).to_have_count(0)
    press(rules, "Read it back")
    press(rules, "Save it")
    expect(rules.locator("#rule-list")).to_contain_text("wind kph > 70")


def test_the_judge_drafts_once_and_a_draft_of_older_words_is_dropped(rules, home, monkeypatch):
    configure(home, '[agents.brief]\njudge = "claude"\n')
    changed = threading.Event()
    late = WINDY | {"query": WINDY["query"].replace("60", "10")}
    with ModelServer(lambda asked: WINDY if "over 60" in asked.prompt else changed.wait(30) and late) as judge:
        judge.use(monkeypatch)
        rules.reload()
        with rules.expect_response("**/try") as answered:
            rules.get_by_label("In plain English").fill("Warn me of winds over 10")
            press(rules, "Read it back")
            rules.get_by_label("In plain English").fill("Warn me of winds over 60")
            changed.set()
        answered.value.finished()
        expect(rules.locator("#editor output")).to_be_empty()
        press(rules, "Read it back")
        press(rules, "Save it")
        expect(rules.locator("#rule-list")).to_contain_text("wind kph > 60")
    assert (len(judge.requests), [rule.query for rule in saved()]) == (2, [WINDY["query"]])


def test_words_that_nothing_can_check_are_kept_only_as_guidance(rules):
    rules.get_by_label("In my own words").check()
    rules.get_by_label("In plain English").fill("Alert when any holding moves more than 3% in a day")
    press(rules, "Read it back")
    expect(rules.locator("#editor output")).to_contain_text("Nothing can check this rule")
    expect(rules.get_by_role("button", name="Save it")).to_have_count(0)
    press(rules, "Keep it as guidance")
    expect(rules.locator("#rule-list")).to_contain_text("guidance for the agent alone")
    assert [rule.check for rule in saved()] == [False]


def test_saving_waits_for_an_agent_that_shares_the_file_and_loses_nothing(rules, home):
    write(home, {"rules.toml": ""})
    configure(home, "".join(f'[agents.{name}]\nrules = "rules.toml"\n' for name in ("brief", "other")))
    choose(rules, subject="holding", field="price", comparison="is below …", value="40")
    with running(Store(), "other", None):
        press(rules, "Save it")
        expect(rules.locator("#editor output")).to_contain_text("uses the same rules and is running")
    assert saved() == []
    press(rules, "Save it")
    expect(rules.locator("#rule-list")).to_contain_text("its price is below 40")


def test_a_rule_that_the_form_cannot_express_is_edited_as_code(rules, home):
    text = (
        "[[rule]]\nsay = '</script>Cheap and falling'\neach = 'holding'\nwhen = 'price < 9 and change < 0'\nthen = 'P1'"
    )
    write(home, {"rules.toml": text})
    configure(home, '[agents.brief]\nrules = "rules.toml"\n')
    rules.reload()
    press(rules, "Edit")
    rules.locator("[name=code]").fill("price < 12 and change < 0")
    press(rules, "Read it back")
    press(rules, "Save it")
    expect(rules.locator("#rule-list")).to_contain_text("below 12")
    assert saved() == [
        Rule(say="</script>Cheap and falling", each="holding", when="price < 12 and change < 0", then="P1")
    ]


@pytest.mark.parametrize(
    ("address", "values", "words"),
    [
        (
            "brief/save",
            {"way": "test", "rule": {"say": "x", "each": "holding", "when": "open()", "then": "P0"}},
            "when",
        ),
        ("brief/save", {"way": "words", "say": "Be brief"}, "back before you save"),
        ("brief/save", {"way": "remove", "replaces": "0123abcd"}, "has no rule"),
        ("brief/try", {"way": "words", "say": " "}, "say"),
        ("ghost/try", {"way": "words", "say": "x"}, "nknown agent"),
    ],
)
def test_a_bad_request_gets_a_message(server, address, values, words):
    response = requests.post(f"{server.address}rules/{address}", json=values, timeout=60)
    assert (response.status_code, words in response.json()["message"]) == (400, True)
