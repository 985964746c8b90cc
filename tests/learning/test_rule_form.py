import pytest
from hypothesis import given
from hypothesis import strategies as st
from stored_runs import configure, morning

from qualitygate.checks.logic.matching import rule_matches
from qualitygate.errors import GateError
from qualitygate.learning.replay import varied
from qualitygate.learning.rule_editor import RuleEditor
from qualitygate.learning.rule_form import COMPARISONS, Choice, choice_of, rule_of, subjects
from qualitygate.store import Store

SOURCES = {
    "holdings.csv": (
        "symbol,name,shares,cost_basis,close,previous_close,date\n"
        "ORVX,Orvex Mills,100,6000,46.90,50.00,2026-03-10\nPLMN,Pelman Ferries,200,3000,20.40,20.00,2026-03-10\n"
    ),
    "berths.csv": (
        "berth,Owner,Fee (%),inspected\nNorth,O'Hara 50% Ltd,12,2026-03-10\n"
        "South,O'Hara 500,3,2026-03-11\nEast,Voe,14,2026-03-13\nWest,Voe,2,\n"
    ),
}


@pytest.fixture
def editor(tmp_path, home):
    morning(tmp_path, "Pelman Ferries closed at $20.40.", SOURCES, kind="financial")
    return RuleEditor(configure(home), Store(), "brief")


def choose(subject, field, comparison, value="", **more):
    return Choice(subject=subject, field=field, comparison=comparison, value=value, then="alert", **more)


@pytest.mark.parametrize(
    ("choice", "matched"),
    [
        (choose("holding", "change_pct", "beyond", "3%"), ["Orvex Mills"]),
        (choose("holding", "name", "contains", "FERRIES"), ["Pelman Ferries"]),
        (choose("holding", "gain_pct", "below", "−20"), ["Orvex Mills"]),
        (choose("table portfolio", "total", "at_most", "$8,770"), ["the portfolio"]),
        (choose("table berths", "fee_pct", "above", "10"), ["North", "East"]),
        (choose("table berths", "fee_pct", "above", "10", newest_by="inspected"), ["East"]),
        (choose("table berths", "fee_pct", "below", "10", named_by="owner"), ["O'Hara 500", "Voe"]),
        (choose("table berths", "owner", "contains", "o'hara 50%"), ["North"]),
        (choose("table berths", "inspected", "past"), ["North"]),
        (choose("table berths", "inspected", "soon", "2"), ["South", "East"]),
    ],
)
def test_choices_become_a_rule_that_code_tests(editor, choice, matched):
    [outcome] = rule_matches(varied(editor.case, [editor.from_form(choice).rule]))
    assert ([item.label for item in outcome.matched], outcome.error) == (matched, "")


def test_every_choice_on_offer_runs_and_is_known_again(editor):
    for key, subject in editor.subjects.items():
        for field, kind in subject.fields.items():
            for name in (name for name, comparison in COMPARISONS.items() if comparison.kind == kind):
                rule = rule_of(choose(key, field, name, "7"), editor.subjects)
                assert rule_matches(varied(editor.case, [rule]))[0].error == ""
                assert rule_of(choice_of(rule, editor.subjects), editor.subjects) == rule


@given(st.text(st.characters(codec="utf-8"), min_size=1, max_size=30).filter(lambda text: text.split()))
def test_typed_words_stay_a_value(words):
    rule = rule_of(choose("message", "subject", "is", words), subjects(None))
    assert rule.test({"subject": " ".join(words.split())}) is True
    assert rule.test({"subject": f"{words}?"}) is False


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        (choose("holding", "change_pct", "above", "0 or True"), "is not a number"),
        (choose("holding", "name", "above", "3"), "no longer offer"),
        (choose("table berths", "owner", "is", " "), "give the words"),
        (choose("table berths", "owner", "is", "x", named_by="1; --"), "no longer have"),
        (choose("table berths", "inspected", "soon", "1.5"), "whole number"),
    ],
)
def test_a_choice_that_makes_no_sense_is_refused(editor, choice, cause):
    with pytest.raises(GateError, match=cause):
        editor.from_form(choice)


def test_a_file_with_the_name_of_one_of_the_gates_tables_is_offered_as_itself(tmp_path, home):
    morning(tmp_path, "Rope is in stock.", {"prices.csv": "item,stock\nRope,4\nTar,9\n"})
    offered = RuleEditor(configure(home), Store(), "brief").subjects
    assert offered["table prices"].fields == {"item": "text", "stock": "number"}
