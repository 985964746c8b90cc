import random

import pytest
from briefings import BOSS, GAZETTE, LAYOUTS, MAIL_RULES, OTHERS, PERMIT, mailbox, reranked
from support import check

each_layout = pytest.mark.parametrize("layout", LAYOUTS)
# The others rank in words or signs of their own, which are for a judge to read.
CODED = [
    name
    for name in LAYOUTS
    if name not in ("worded headings", "high to low", "dots", "sentences", "worded table", "records", "json numbers")
]


def morning(seed):
    chance = random.Random(seed)
    mails = [BOSS, PERMIT, GAZETTE, OTHERS[2], *chance.sample(OTHERS[:2] + OTHERS[3:], chance.randint(1, 4))]
    chance.shuffle(mails)
    return mails


def audit(folder, layout, mails, listed=None, total=None, rules=MAIL_RULES):
    report = LAYOUTS[layout](mails if listed is None else listed, total or len(mails))
    name = "report." + (layout[:4] if layout[:4] in ("json", "html") else "md")
    verdict = check(folder, report, mailbox(mails), rules=rules, name=name, only=["logic"])
    assert not verdict.logic.error
    return verdict, report


def issues(verdict):
    return [(issue.type, issue.severity) for issue in verdict.logic.issues]


@each_layout
def test_a_truthful_report_has_no_finding(tmp_path, layout):
    for seed in range(3):
        verdict, _ = audit(tmp_path / str(seed), layout, morning(f"{layout}{seed}"))
        assert verdict.logic.issues == []
        assert verdict.doubts == []


@pytest.mark.parametrize("layout", CODED)
def test_a_p0_ranked_lower_is_critical(tmp_path, layout):
    mails = morning(layout)
    verdict, _ = audit(tmp_path, layout, mails, reranked(mails, BOSS, 2))
    assert issues(verdict) == [("PRIORITY", "CRITICAL")]
    assert BOSS.subject in verdict.logic.issues[0].agent_said


@pytest.mark.parametrize("layout", CODED)
def test_a_p0_left_out_is_a_missing_alert(tmp_path, layout):
    mails = morning(layout)
    mails = [mail for mail in mails if mail is BOSS or BOSS.first not in mail.name + mail.body]
    verdict, _ = audit(tmp_path, layout, mails, [mail for mail in mails if mail is not BOSS])
    assert issues(verdict) == [("MISSING_ALERT", "CRITICAL")]
    assert BOSS.subject in verdict.logic.issues[0].correct_answer


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if name not in ("json numbers", "dots", "sentences")])
def test_the_reports_own_p0_items_are_its_highlights(tmp_path, layout):
    mails = morning(layout)
    verdict, _ = audit(tmp_path, layout, mails)
    urgent = [mail for mail in mails if mail.level == 0]
    assert len(verdict.highlights) == len(urgent)
    for mail, highlight in zip(urgent, verdict.highlights, strict=True):
        assert mail.first in highlight.text or mail.subject in highlight.text


def test_a_p1_ranked_lower_or_left_out_is_major(tmp_path):
    mails = morning(1)
    assert issues(audit(tmp_path, "tags", mails, reranked(mails, PERMIT, 2))[0]) == [("PRIORITY", "MAJOR")]
    without = [mail for mail in mails if mail is not PERMIT]
    assert issues(audit(tmp_path, "tags", mails, without)[0]) == [("MISSING_ALERT", "MAJOR")]


def test_a_p2_may_be_left_out(tmp_path):
    mails = morning(1)
    assert issues(audit(tmp_path, "tags", mails, [mail for mail in mails if mail is not GAZETTE])[0]) == []


def test_too_high_is_flagged_only_where_no_other_rule_could_account_for_it(tmp_path):
    mails = morning(1)
    raised = reranked(mails, GAZETTE, 0)
    assert issues(audit(tmp_path, "tags", mails, raised)[0]) == [("PRIORITY", "MAJOR")]
    deadline_rule = MAIL_RULES + '[[rule]]\nsay = "Anything that ends today is P0"'
    assert issues(audit(tmp_path, "tags", mails, raised, rules=deadline_rule)[0]) == []
    assert issues(audit(tmp_path, "tags", mails, reranked(mails, PERMIT, 0))[0]) == []  # its rule says "at least"


def test_a_report_without_priorities_leaves_the_rule_unchecked(tmp_path):
    verdict = check(tmp_path, f"{BOSS.name} {BOSS.gist}.", mailbox([BOSS]), rules=MAIL_RULES)
    assert verdict.logic.issues == []
    assert "found no P0" in verdict.logic.unchecked[0]
    assert verdict.badge == "yellow"


def test_rules_without_when_are_listed_as_unchecked_unless_they_are_guidance(tmp_path):
    rules = '[[rule]]\nsay = "Be kind"\ncheck = false\n[[rule]]\nsay = "Deadlines today are P0"\n'
    rules += '[[rule]]\nsay = "Skip it"\neach = "message"\nwhen = "age_hours < 99"\nthen = "alert"\ncheck = false'
    logic = check(tmp_path, f"{BOSS.name} {BOSS.gist}.", mailbox([BOSS]), rules=rules).logic
    assert logic.issues == []
    assert len(logic.unchecked) == 1
    assert "Deadlines today are P0" in logic.unchecked[0]
