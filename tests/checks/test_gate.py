import pytest
from support import check

from qualitygate.checks import gate

NOTE = {"note.txt": "The ferry carried 4,100 riders."}
TRUE = "The ferry carried 4,100 riders."


def crash(*_):
    raise RuntimeError("broken")


def test_a_crashed_check_is_named_and_never_green_and_the_others_go_on(tmp_path, monkeypatch):
    assert check(tmp_path, TRUE, NOTE, only="factcheck,logic").badge == "green"
    monkeypatch.setattr(gate, "check_freshness", crash)
    verdict = check(tmp_path, TRUE, NOTE)
    assert (verdict.badge, verdict.freshness.status, verdict.factcheck.status) == ("yellow", "FAIL", "PASS")
    assert "broken" in verdict.freshness.error


def test_findings_stand_when_another_check_crashes(tmp_path, monkeypatch):
    monkeypatch.setattr(gate, "check_arithmetic", crash)
    verdict = check(tmp_path, "The ferry carried 5,300 riders.", NOTE)
    assert (verdict.badge, verdict.logic.status, len(verdict.factcheck.findings)) == ("red", "FAIL", 1)


def test_one_unreadable_source_is_named_and_the_rest_is_checked(tmp_path):
    verdict = check(tmp_path, TRUE, NOTE | {"broken.json": '{"a": '}, only="factcheck")
    assert (verdict.badge, verdict.coverage.confirmed) == ("yellow", 1)
    assert "broken.json" in verdict.gaps[0]


@pytest.mark.parametrize(("report", "sources"), [(" \n", NOTE), (TRUE, {"broken.json": '{"a": '})])
def test_no_report_or_no_readable_source_is_red(tmp_path, report, sources):
    assert check(tmp_path, report, sources).badge == "red"


def test_nothing_to_report_is_no_fault(tmp_path):
    assert check(tmp_path, "Nothing to report today.", NOTE).findings == []


def test_a_rule_that_needs_a_judge_keeps_the_badge_from_green(tmp_path):
    verdict = check(tmp_path, TRUE, NOTE, rules='[[rule]]\nsay = "Tell me about strikes"', only="logic")
    assert verdict.badge == "yellow"
    assert "Tell me about strikes" in verdict.gaps[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_report_gives_the_same_span_in_any_encoding(tmp_path, encoding):
    report = "Café\r\n\r\nThe ferry fare is €9.50."
    (finding,) = check(tmp_path, report.encode(encoding), {"note.txt": "The ferry fare is €7.25."}).findings
    assert report[slice(*finding.span)] == "€9.50"
