import json

import pytest
from support import check, flagged

PRICES = """symbol,name,shares,close,previous_close,date
ORVX,Orvex Mills,100,46.90,50.00,2026-03-10
PLMN,Pelman Ferries,200,20.40,20.00,2026-03-10
TSKA,Tuska Glass,50,80.80,80.00,2026-03-10
"""
MOVE = '[[rule]]\nsay = "Alert on moves over 5%"\neach = "holding"\nwhen = "abs(change_pct) > 5"\nthen = "alert"\n'
TABLE = "| Name | Day |\n|-|-|\n| Orvex Mills | -6.2% |\n| Pelman Ferries | +2.0% |\n\n"
FEED = """<rss version="2.0"><channel><title>Harbour Wire</title>
<item><title>Dredging starts at Skelling Quay</title><pubDate>Tue, 10 Mar 2026 12:00:00 GMT</pubDate>
<description>Dredgers will deepen the berth at Skelling Quay.</description></item>
<item><title>Pilots call strike at Varnmouth</title><pubDate>Tue, 10 Mar 2026 15:00:00 GMT</pubDate>
<description>Harbour pilots at Varnmouth will stop work over rosters.</description></item>
<item><title>Tug crews end strike at Oldhaven</title><pubDate>Mon, 02 Feb 2026 15:00:00 GMT</pubDate>
<description>Tug crews are back at work.</description></item>
</channel></rss>"""
STRIKES = '[[rule]]\nsay = "Tell me of strikes"\neach = "article"\nwhen = "\'strike\' in title"\nthen = "{}"\n'
DREDGING, STRIKE = "Dredgers will deepen the berth at Skelling Quay.", "Pilots at Varnmouth are striking over rosters."


def audit(folder, report, rules=MOVE, sources=None):
    verdict = check(folder, report, sources or {"prices.csv": PRICES}, rules=rules, kind="financial", only=["logic"])
    assert not verdict.logic.error
    return verdict


def codes(verdict):
    return [issue.code for issue in verdict.logic.issues]


@pytest.mark.parametrize(
    "alert",
    [
        "## Alerts\n- Orvex fell 6.2%.",
        "**ALERT:** ORVX is down 6.2%.",
        "⚠️ Orvex Mills dropped sharply.",
        "Orvex fell 6.2%. That is past your 5% limit.",
        "Orvex fell by more than 5%.",
        "One holding tripped your alert:\n\n- Orvex, down 6.2%",
        "One limit was crossed. Orvex fell 6.2%.",
        "Orvex triggered the move rule; nothing else did.",
        "## Needs your attention\n\n### Orvex Mills\nIt fell 6.2%.",
        "| Name | Alert |\n|-|-|\n| Orvex | yes |\n| Pelman | no |",
        "ALERTS\n  >> Orvex fell 6.2%.\n\nNo other alerts.",
    ],
)
def test_an_alert_is_recognised_in_any_form(tmp_path, alert):
    assert codes(audit(tmp_path, TABLE + alert)) == []


@pytest.mark.parametrize(
    "rest",
    [
        "",
        "Orvex fell 6.2%, and Pelman rose 2.0%.",
        "## Alerts\nNone.",
    ],
)
def test_a_holding_that_is_only_listed_is_a_missing_alert(tmp_path, rest):
    (issue,) = audit(tmp_path, TABLE + rest).logic.issues
    assert (issue.type, issue.severity) == ("MISSING_ALERT", "CRITICAL")
    assert "change_pct is -6.2" in issue.correct_answer
    assert any(evidence.source == "prices.csv" for evidence in issue.evidence)


def test_a_denial_is_where_the_finding_points(tmp_path):
    report = TABLE + "A calm day. No alerts."
    assert "No alerts" in flagged(audit(tmp_path, report), report)[0]


def test_alerts_in_json(tmp_path):
    rows = [{"symbol": "ORVX", "change_pct": -6.2}, {"symbol": "PLMN", "change_pct": 2.0}]
    assert codes(audit(tmp_path, json.dumps({"holdings": rows, "alerts": []}))) == ["alert.missing"]
    assert codes(audit(tmp_path, json.dumps({"holdings": rows, "alerts": rows[:1]}))) == []
    assert codes(audit(tmp_path, json.dumps([rows[0] | {"alert": True}, rows[1] | {"alert": False}]))) == []


def test_an_alert_that_should_not_have_fired(tmp_path):
    report = "## Alerts\n- Orvex fell 6.2%.\n- Pelman rose 2.0%."
    verdict = audit(tmp_path, report)
    assert [issue.type for issue in verdict.logic.issues] == ["THRESHOLD"]
    assert flagged(verdict, report) == ["Pelman rose 2.0%."]
    assert [highlight.text for highlight in verdict.highlights] == ["Orvex fell 6.2%.", "Pelman rose 2.0%."]


@pytest.mark.parametrize(
    "note",
    [
        "Pelman rose 2.0%, well within your limit.",
        "Pelman did not trigger, at 2.0%.",
        "Pelman would trigger if it moved over 5%.",
        "Pelman has lost its harbour licence.",
    ],
)
def test_a_clear_check_or_other_news_is_no_false_alert(tmp_path, note):
    assert codes(audit(tmp_path, f"## Alerts\n- Orvex fell 6.2%.\n- {note}")) == []


def test_no_alerts_is_confirmed_where_no_rule_matches(tmp_path):
    verdict = check(tmp_path, "No alerts today.", {"prices.csv": PRICES}, rules=MOVE.replace("> 5", "> 9"))
    assert verdict.claims[0].state == "confirmed"
    assert verdict.highlights == []


def test_a_rule_on_a_field_that_the_sources_lack_is_unchecked(tmp_path):
    prices = "symbol,shares,close,date\nORVX,100,46.90,2026-03-10\nPLMN,200,20.40,2026-03-10\n"
    verdict = audit(tmp_path, "ORVX closed at $46.90.", sources={"prices.csv": prices})
    assert "the sources give no change_pct" in verdict.logic.unchecked[0]
    assert "no holding was found" in audit(tmp_path / "news", DREDGING, sources={"f.rss": FEED}).logic.unchecked[0]


@pytest.mark.parametrize(
    ("then", "report", "expected"),
    [
        ("mention", f"{DREDGING}\n\n{STRIKE}", []),
        ("mention", DREDGING, ["rule.left_out"]),
        ("alert", DREDGING, ["alert.missing"]),
        ("alert", f"{DREDGING}\n\nPilots call strike at Varnmouth", ["alert.missing"]),
        ("alert", f"{DREDGING}\n\n## Alert: Varnmouth\n{STRIKE}", []),
    ],
)
def test_rules_on_articles_ignore_old_entries(tmp_path, then, report, expected):
    assert codes(audit(tmp_path, report, STRIKES.format(then), {"feed.rss": FEED})) == expected


def test_an_article_that_a_later_one_replaced_is_not_surely_left_out(tmp_path):
    titles = ["Varnmouth harbour pilots call two-day strike", "Varnmouth strike is moved to April"]
    items = "".join(f"<item><title>{title}</title><pubDate>2026-03-11T01:00Z</pubDate></item>" for title in titles)
    feed = f"<rss version='2.0'><channel><title>Wire</title>{items}</channel></rss>"
    assert codes(audit(tmp_path, "Varnmouth strike put off.", STRIKES.format("mention"), {"feed.rss": feed})) == []


def test_an_empty_feed_or_mailbox_leaves_no_rule_unchecked(tmp_path):
    rules = STRIKES.format("alert") + STRIKES.format("P0").replace("article", "message").replace("title", "subject")
    sources = {"feed.rss": FEED.partition("<item>")[0] + "</channel></rss>", "inbox.mbox": ""}
    assert audit(tmp_path, "Nothing to report today.", rules, sources).logic.unchecked == []
