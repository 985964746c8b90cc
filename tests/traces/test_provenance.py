import re

import pytest
from agent_traces import Failed, anthropic_messages
from loopback_model import ModelServer
from mornings import FACT, WRONG, configure, run_agent, script
from support import check

import qualitygate
from qualitygate.checks.api import case_of
from qualitygate.cli.main import main
from qualitygate.store import Store

MONDAY, TUESDAY, NEXT_WEEK = (f"2026-03-{day}T06:00:00-04:00" for day in ("09", "10", "17"))
DOWN = ("tides", {"port": "Oban"}, Failed("503 from the service"))
FOG = "Fog closed the northern channel."


def traced(calls, answer, prompt="Write the brief."):
    return qualitygate.check(trace=anthropic_messages(calls, answer, prompt), judge="none", only="factcheck,logic")


def morning(folder, now, report, log, **options):
    return check(folder, report, {"notes.md": log}, agent="port", now=now, store=True, **options)


def codes(verdict):
    return [finding.code for finding in verdict.findings]


def test_a_failed_call_is_named_on_the_badge():
    verdict = traced([DOWN, ("log", {}, FACT)], FACT)
    assert (verdict.badge, verdict.gaps) == ("yellow", ["the call tides Oban failed: 503 from the service"])


@pytest.mark.parametrize("calls", [[], [DOWN], [("Bash", {"command": "mkdir out"}, ""), DOWN]])
def test_a_report_with_no_successful_call_behind_it_is_red(calls):
    verdict = traced(calls, f"{FOG} {FACT}")
    assert (verdict.badge, len(verdict.failures)) == ("red", 1)


def test_a_report_may_rest_on_its_prompt_alone():
    assert traced([], FACT, f"Summarise this log.\n\n{FOG} {FACT}").failures == []


def test_a_claim_that_may_rest_on_a_hidden_page_is_unconfirmed_and_the_verdict_says_why():
    search = {"type": "web_search_call", "id": "w", "status": "completed", "action": {"queries": ["port"]}}
    verdict = qualitygate.check(trace=[search, {"role": "assistant", "content": FACT}], judge="none")
    assert (verdict.badge, verdict.findings, verdict.coverage.unconfirmed) == ("yellow", [], 1)
    assert any("the text of the pages that it found (web_search port)" in gap for gap in verdict.gaps)


def test_the_last_week_is_dated_and_apart_from_today_and_lacks_what_was_flagged(tmp_path):
    morning(tmp_path, MONDAY, f"{WRONG}\n\nExpect delays.", FACT)
    morning(tmp_path, TUESDAY, "Delays: the crane lifted 412 containers yesterday.", FOG)
    case = case_of(Store().latest("port"))
    assert [document.text for document in case.documents] == [FOG]
    assert [(document.source, document.text, document.downloaded.isoformat()) for document in case.earlier] == [
        ("run of Monday 2026-03-09/the agent's report", "Expect delays.", MONDAY),
        ("run of Monday 2026-03-09/notes.md", FACT, MONDAY),
    ]
    morning(tmp_path, NEXT_WEEK, FACT, FACT)
    assert {document.downloaded.isoformat() for document in case_of(Store().latest("port")).earlier} == {TUESDAY}


def test_yesterdays_source_does_not_confirm_a_claim_about_today(tmp_path):
    morning(tmp_path, MONDAY, FACT, FACT)
    assert morning(tmp_path, TUESDAY, f"{FOG} {FACT}", FOG).coverage.confirmed == 1


def test_an_earlier_run_with_mail_is_kept_from_a_day_without(tmp_path):
    morning(tmp_path, MONDAY, FACT, FACT, kind="email")
    morning(tmp_path, TUESDAY, FOG, FOG)
    assert case_of(Store().latest("port")).earlier == []


@pytest.mark.parametrize(
    ("said", "log", "is_flagged"),
    [
        (WRONG, FOG, True),
        ("Port: the crane lifted 977 containers.", FOG, True),
        (WRONG, WRONG, False),
        ("I was wrong to say that the crane lifted 977 containers.", FOG, False),
    ],
)
def test_repeating_a_flagged_claim_is_a_finding_unless_today_bears_it_out(tmp_path, said, log, is_flagged):
    morning(tmp_path, MONDAY, WRONG, FACT)
    assert ("claim.flagged_before" in codes(morning(tmp_path, TUESDAY, said, log))) == is_flagged


def test_a_dismissed_finding_is_not_held_against_a_later_report(tmp_path):
    [finding] = morning(tmp_path, MONDAY, WRONG, FACT).findings
    assert main(["dismiss", finding.id]) == 0
    assert "claim.flagged_before" not in codes(morning(tmp_path, TUESDAY, WRONG, FOG))


@pytest.mark.parametrize(
    ("report", "log", "is_flagged"), [(FACT, f"{FACT} {FOG}", True), (FACT, FACT, False), ("All quiet.", FOG, False)]
)
def test_yesterdays_report_over_changed_sources_is_flagged(tmp_path, report, log, is_flagged):
    morning(tmp_path, MONDAY, f"# Port, 9 March\n\n{report}", FACT)
    verdict = morning(tmp_path, TUESDAY, f"# Port, 10 March\n\n{report}", log)
    assert ("freshness.repeated" in codes(verdict)) == is_flagged


def summary_of(home, upstream, summary, log):
    tables = script("port", f"print({upstream!r})") + script("all", f"print({summary!r})", sources='[{agent = "port"}]')
    configure(home, tables, {"notes.md": log})
    run_agent("port")
    return run_agent("all").verdict()


def test_repeating_what_was_flagged_upstream_is_a_finding(home):
    assert codes(summary_of(home, f"{WRONG}\n\n{FOG}", WRONG, f"{FACT} {FOG}")) == ["claim.flagged_before"]


@pytest.mark.parametrize(
    ("summary", "findings", "doubts"),
    [(FACT, 1, 0), (f"{FACT} Mind the fog.", 0, 1), (f"{FACT} The northern channel is closed.", 0, 0)],
)
def test_leaving_out_an_upstream_alert_is_a_finding(home, summary, findings, doubts):
    verdict = summary_of(home, f"## P0\n\n- {FOG}\n\n## P2\n\n- {FACT}", summary, f"{FACT} {FOG}")
    assert codes(verdict) == ["upstream.left_out"] * findings
    assert [doubt.code for doubt in verdict.doubts].count("upstream.left_out") == doubts


def test_a_built_in_summary_passes_on_what_is_urgent(home):
    upstream = f"## P0\n\n- {FOG}"
    configure(
        home, script("port", f"print({upstream!r})") + '[agents.all]\nsources = [{agent = "port"}]', {"notes.md": FOG}
    )
    run_agent("port")
    run = run_agent("all")
    assert (run.verdict().badge, run.report().read_text().strip()) == ("green", upstream)


def line(asked, words):
    return re.search(rf"^(\d+) .*{re.escape(words)}", asked.prompt, re.MULTILINE)[1]


def test_a_judge_can_find_an_upstream_alert_covered_in_other_words(home, monkeypatch):
    upstream, summary = f"## P0\n\n- {FOG}", "Ships cannot sail for the mist."
    tables = script("all", f"print({summary!r})", 'judge = "claude"', '[{agent = "port"}]')
    configure(home, script("port", f"print({upstream!r})") + tables, {"notes.md": FOG})
    run_agent("port")
    with ModelServer(lambda asked: {"supported": f"1:{line(asked, FOG)}", "kept": "1:1"}) as server:
        server.use(monkeypatch)
        assert run_agent("all").verdict().badge == "green"
    assert "A P0 of port is left out" in server.requests[0].prompt


def test_a_judge_confirms_a_claim_about_yesterday_from_the_few_lines_that_bear_on_it(tmp_path, monkeypatch):
    rest = "\n\n".join(f"Berth {number} was swept by the night shift." for number in range(1000, 4000))
    morning(tmp_path, MONDAY, FACT, f"{rest}\n\n{FACT}")
    report, log = "The crane lifted 450 containers, up from yesterday's 412.", FACT.replace("412", "450")
    with ModelServer(lambda asked: {"supported": f"1:{line(asked, 'lifted 450')},{line(asked, FACT)}"}) as server:
        server.use(monkeypatch)
        verdict = morning(tmp_path, TUESDAY, report, log, judge="claude", only="factcheck")
    assert (verdict.badge, verdict.claims[0].evidence[-1].source[:13]) == ("green", "run of Monday")
    assert len(server.requests[0].prompt) < 2_000
