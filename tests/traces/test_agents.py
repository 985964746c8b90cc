import json
import os
import sys
import time
from pathlib import Path

import pytest
from agent_traces import claude_stream
from mornings import FACT, WRONG, configure, run_agent, script, stored_bytes
from scripted_model import KEY, ScriptedModel
from support import write

from qualitygate.checks.api import case_of

DROPPED = '[agents.a]\nreport = "inbox/digest-*.md"\nsources = [{ path = "inbox", role = "reference" }]\n'
NO_AGE = 'role = "reference"\n'


@pytest.mark.parametrize(("answer", "badge"), [(FACT, "green"), (WRONG, "red")])
def test_a_command_that_prints_a_trace_needs_no_sources(home, answer, badge):
    stream = claude_stream([("Bash", {"command": "./log"}, FACT)], answer)
    configure(home, script("a", f"print({stream!r})", NO_AGE, sources="[]"))
    run = run_agent("a")
    assert (run.verdict().badge, run.report().read_text()) == (badge, answer)
    assert [document.text for document in case_of(run).documents] == [FACT]


def test_a_command_whose_trace_is_cut_off_is_red(home):
    stream = claude_stream([("Bash", {"command": "./log"}, FACT)], FACT).rpartition('{"type": "result"')[0]
    configure(home, script("a", f"print({stream!r})", sources="[]"))
    assert "the stream stops before its result" in run_agent("a").verdict().failures[0]


def test_a_configured_command_can_be_recorded(home):
    command = [sys.executable, str(Path(__file__).parent / "programs/openai_loop.py"), FACT]
    with ScriptedModel(FACT) as model:
        variables = "\n".join(f'env.{name} = "{value}"' for name, value in model.variables.items())
        configure(home, f"[agents.a]\ncommand = {json.dumps(command)}\nrecord = true\n{NO_AGE}{variables}")
        verdict = run_agent("a").verdict()
    assert (verdict.badge, verdict.claims[0].evidence[0].source) == ("green", "trace.jsonl/port_log Oban")
    assert KEY.encode() not in stored_bytes(home)


def test_the_newest_dropped_file_is_checked_once_and_is_no_source(home):
    configure(home, DROPPED, {"inbox/log.txt": FACT})
    assert "nothing matches" in run_agent("a").verdict().failures[0]
    write(home, {"inbox/digest-1.md": FACT})
    assert run_agent("a").verdict().badge == "green"
    (home / "inbox/digest-1.md").touch()
    assert "unchanged since an earlier morning" in run_agent("a").verdict().failures[0]
    write(home, {"inbox/digest-2.md": WRONG})
    verdict = run_agent("a").verdict()
    assert ([source.name for source in verdict.sources], len(verdict.findings)) == (["log.txt"], 1)


def test_a_scheduled_agents_file_serves_all_morning_but_an_old_one_never(home):
    configure(home, DROPPED + 'schedule = "0 0 1 1 *"', {"inbox/log.txt": FACT, "inbox/digest-1.md": FACT})
    assert [run_agent("a").verdict().badge for _ in range(2)] == ["green", "green"]
    os.utime(home / "inbox/digest-1.md", (0, time.time() - 800 * 86_400))
    assert "no new report was left" in run_agent("a").verdict().failures[0]


def test_a_command_may_leave_its_report_as_a_file(home):
    code = f"os.path.exists('out.md') or pathlib.Path('out.md').write_text({FACT!r}); print('Saved 3 files')"
    configure(home, script("a", code, 'report = "out.md"'))
    assert run_agent("a").verdict().badge == "green"
    assert "the command did not write it" in run_agent("a").verdict().failures[0]


def test_an_optional_need_that_fails_is_named_and_stops_nothing(home):
    sources = '[{ agent = "port" }, { agent = "rail" }]'
    tables = script("port") + script("rail", "sys.exit(1)")
    configure(home, tables + script("all", extra='optional_needs = ["rail"]', sources=sources))
    for name in ("port", "rail"):
        run_agent(name)
    verdict = run_agent("all").verdict()
    assert (verdict.badge, verdict.gaps) == ("yellow", ["source rail was not read: rail failed"])
    configure(home, tables + script("all", sources=sources))
    assert "it needs rail, which failed" in run_agent("all").verdict().failures[0]


def test_what_was_flagged_upstream_is_no_evidence(home):
    upstream = f"{WRONG}\n\nFog is due at noon."
    configure(home, script("port", f"print({upstream!r})") + script("all", sources='[{ agent = "port" }]'))
    run_agent("port")
    [document] = case_of(run_agent("all")).documents
    assert (document.text, document.second_hand) == ("Fog is due at noon.", "the agent port")
