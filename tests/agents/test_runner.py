import json
import sys

import pytest
from mornings import (
    ALERT_RULE,
    FACT,
    START_A_DAEMON,
    WRONG,
    configure,
    is_alive,
    portfolio,
    run_agent,
    script,
    stored_bytes,
    wait_for,
)

from qualitygate.store import Store


def test_a_command_reads_a_snapshot_and_its_output_is_checked(home):
    configure(home, script("a", "print(pathlib.Path(os.environ['QUALITYGATE_SOURCES'], 'notes.md').read_text())"))
    run = run_agent("a")
    assert run.verdict().badge == "green"
    assert run.report().read_text().strip() == (run.sources / "notes.md").read_text() == FACT
    assert len(list(home.glob("*_a_*.json"))) == 3
    assert not [path for path in run.folder.rglob("*") if path.stat().st_mode & 0o077]


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("print('half'); sys.exit('out of coffee')", "exited with status 1: out of coffee"),
        ("print('  ')", "printed nothing"),
        ("print('word ' * 500_000)", "over the limit"),
    ],
)
def test_an_agent_without_a_report_is_red_with_the_reason(home, code, reason):
    configure(home, script("a", code))
    verdict = run_agent("a").verdict()
    assert verdict.badge == "red"
    assert reason in verdict.failures[0]


def test_a_missing_program_is_red(home):
    configure(home, "[agents.a]\ncommand = 'no-such-program --flag'\nsources = ['notes.md']")
    assert "cannot start no-such-program" in run_agent("a").verdict().failures[0]


def test_an_agent_that_hangs_is_ended_with_its_children(home):
    code = (
        "import subprocess\n"
        "children = [subprocess.Popen(['sleep', '300'], start_new_session=own) for own in (False, True)]\n"
        "pathlib.Path('pids').write_text(' '.join(str(pid) for pid in [os.getpid(), *(c.pid for c in children)]))\n"
        "time.sleep(300)"
    )
    configure(home, script("a", code, "timeout = 2"))
    assert "did not finish in 2 seconds" in run_agent("a").verdict().failures[0]
    wait_for(lambda: not any(map(is_alive, (home / "pids").read_text().split())), 10)


def test_a_daemon_that_an_agent_leaves_is_ended(home):
    configure(home, script("a", f"{START_A_DAEMON}\nprint({FACT!r})"))
    assert run_agent("a").verdict().badge == "green"
    wait_for(lambda: not is_alive((home / "daemon").read_text()), 10)


def test_a_key_that_a_crashing_agent_prints_is_not_stored(home, monkeypatch):
    monkeypatch.setenv("MODEL_API_KEY", "a-long-private-value")
    configure(home, script("a", "sys.exit('refused: ' + os.environ['MODEL_API_KEY'])"))
    assert run_agent("a").verdict().failures[0].endswith("refused: [secret]")
    assert b"private-value" not in stored_bytes(home)


def test_the_gates_secrets_stay_out_of_the_agents_environment(home, monkeypatch):
    for name in ("MAIL_WORD", "NOTICE_URL", "PREFECT_API_KEY", "AGENTS_OWN"):
        monkeypatch.setenv(name, "a-value")
    code = "pathlib.Path('seen').write_text(' '.join(os.environ))"
    others = "[agents.b]\nsources = [{ url = 'imaps://me@127.0.0.1', password = '${MAIL_WORD}' }]\n"
    configure(
        home, script("a", code, "env = { PASSED = '${AGENTS_OWN}' }") + others + "[notify]\nurls = '${NOTICE_URL}'"
    )
    run_agent("a")
    seen = set((home / "seen").read_text().split())
    assert {"AGENTS_OWN", "PASSED", "QUALITYGATE_SOURCES", "QUALITYGATE_FETCHED"} <= seen
    assert not seen & {"MAIL_WORD", "NOTICE_URL", "PREFECT_API_KEY", "QUALITYGATE_HOME", "QUALITYGATE_FEEDBACK"}


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"sources": "['gone.csv']"}, "gone.csv does not exist"),
        ({"extra": "skills = ['astrology']"}, "required skill missing: astrology"),
        ({"extra": "rules = 'gone.toml'"}, "gone.toml"),
        ({"extra": "context_window = 1000", "sources": "['long.md']"}, "of the model's window"),
    ],
)
def test_a_gate_keeps_the_agent_from_starting(home, options, reason):
    configure(home, script("a", "open('started', 'w')", **options), {"long.md": "Many plain words stand here. " * 400})
    [failure] = run_agent("a").verdict().failures
    assert "not started" in failure
    assert reason in failure
    assert not (home / "started").exists()


def test_a_required_skill_reaches_the_command_and_the_record(home):
    code = "pathlib.Path('seen').write_text(open(os.environ['QUALITYGATE_SKILLS']).read())"
    configure(home, script("a", code, "skills = ['invoices']"))
    assert "invoices" in str(run_agent("a").record().details["skills"])
    assert "invoice" in (home / "seen").read_text().lower()


def test_one_missing_source_is_named_and_the_rest_is_checked(home):
    configure(home, script("a", sources="[{ path = 'notes.md', role = 'reference' }, 'gone.csv']"))
    verdict = run_agent("a").verdict()
    assert (verdict.badge, verdict.coverage.confirmed) == ("yellow", 1)
    assert "gone.csv" in verdict.gaps[0]


@pytest.mark.parametrize(("trusted", "badge"), [("false", "red"), ("true", "green")])
def test_what_the_agent_fetched_is_evidence_only_where_trusted(home, trusted, badge):
    code = (
        f"folder = pathlib.Path(os.environ['QUALITYGATE_FETCHED']); (folder / 'own.md').write_text({WRONG!r})\n"
        f"(folder / 'link.md').symlink_to(pathlib.Path('notes.md').resolve()); print({WRONG!r})"
    )
    configure(home, script("a", code, f"trust_fetched = {trusted}\nrole = 'reference'"))
    run = run_agent("a")
    assert run.verdict().badge == badge
    assert [path.name for path in run.folder.rglob("fetched/*")] == ["own.md"]
    assert run.settings().facts_of("fetched/own.md").agents_own == (trusted == "true")


@pytest.mark.parametrize(
    ("path", "subject"),
    [
        ("pathlib.Path(os.environ['QUALITYGATE_SOURCES'], 'notes.md')", "snapshot"),
        ("next(pathlib.Path().glob('drafts/*/sources/notes.md'))", "snapshot"),
        ("pathlib.Path('rules.toml')", "rules"),
        ("next(pathlib.Path().glob('runs/a/*/verdict.json'))", "results"),
        ("next(pathlib.Path().glob('logic_a_*.json'))", "results"),
    ],
)
def test_an_agent_that_changes_the_gates_files_is_caught(home, path, subject):
    files = {"rules.toml": '[[rule]]\nsay = "Be brief"\ncheck = false'}
    configure(home, script("a", extra="rules = 'rules.toml'"), files)
    assert run_agent("a").verdict().badge == "green"
    code = f"path = {path}; path.chmod(0o600); path.write_text(''); print({FACT!r})"
    configure(home, script("a", code, "rules = 'rules.toml'\nretries = 2"), files)
    run = run_agent("a")
    assert run.verdict().failures == [f"its {subject} changed while the agent was running"]
    assert run.record().attempts == 1


def test_a_green_run_that_the_agent_plants_does_not_set_its_badge(home):
    configure(home, script("a"))
    earned = run_agent("a")
    configure(home, script("a", f"import shutil; shutil.copytree({str(earned.folder)!r}, 'runs/a/99990101')"))
    run = run_agent("a")
    assert (Store().latest("a").id, run.record().badge) == (run.id, "red")


def attempts(*reports):
    """An agent that gives these reports in turn."""
    return (
        "count = pathlib.Path('count'); n = len(count.read_text()) if count.exists() else 0\n"
        f"count.write_text('x' * (n + 1)); print({reports!r}[n])"
    )


def test_by_default_nothing_is_retried(home):
    configure(home, script("a", attempts(WRONG, FACT)))
    assert run_agent("a").verdict().badge == "red"
    assert (home / "count").read_text() == "x"


CORRECTING_AGENT = """
import csv, os, pathlib, re
rows = list(csv.DictReader(open(pathlib.Path(os.environ["QUALITYGATE_SOURCES"], "portfolio.csv"))))
total = sum(float(row["quantity"]) * float(row["close"]) for row in rows[:1]) + 900
if "QUALITYGATE_FEEDBACK" in os.environ:
    found = re.search(r"The check found: (.*)", open(os.environ["QUALITYGATE_FEEDBACK"]).read())[1]
    total = float(re.findall(r"\\d[\\d,]*(?:\\.\\d+)?", found)[-1].replace(",", ""))
print(f"The portfolio is worth ${total:,.2f}.")
"""


def test_an_agent_corrects_its_wrong_total_from_the_finding_and_ends_green(home):
    table = f"[agents.a]\nkind = 'financial'\ncommand = {json.dumps([sys.executable, 'agent.py'])}\n"
    configure(
        home,
        table + "sources = ['portfolio.csv']\nretries = 2",
        {"portfolio.csv": portfolio(), "agent.py": CORRECTING_AGENT},
    )
    run = run_agent("a")
    shown, first = Store().runs("a")
    assert (run.id, run.verdict().badge, run.record().attempt, run.record().attempts) == (shown.id, "green", 2, 2)
    assert "$8,300.00" in run.report().read_text()
    assert (first.verdict().badge, first.record().counts) == ("red", False)
    assert "$6,400.00" in first.report().read_text()
    assert (first.sources / "portfolio.csv").is_file()


ALERT = "ALERT: Bramwell Tools rose 10.0% to $55.00.\n\n"


@pytest.mark.parametrize(
    ("second", "why"),
    [
        (ALERT + "The portfolio is worth $7,100.00.", "no better"),
        ("The portfolio is worth $8,300.00.", "left out an item that a rule requires"),
        ("", "it failed"),
    ],
)
def test_an_attempt_that_is_no_better_ends_the_loop_and_is_set_aside(home, second, why):
    code = attempts(ALERT + "The portfolio is worth $6,400.00.", second, ALERT)
    extra = "kind = 'financial'\nrules = 'rules.toml'\nretries = 5"
    configure(home, script("a", code, extra, "['p.csv']"), {"p.csv": portfolio(), "rules.toml": ALERT_RULE})
    record = run_agent("a").record()
    assert (record.badge, record.attempt, record.attempts) == ("red", 1, 2)
    assert why in record.details["stopped"]
    assert Store().latest("a").id == record.id
    assert len(Store().runs("a")) == 2


def test_saying_nothing_is_no_fix(home):
    configure(home, script("a", attempts(WRONG, "Nothing to report today."), "retries = 1"))
    assert run_agent("a").record().badge == "red"


def test_a_need_that_failed_stops_the_agent_and_one_that_is_red_keeps_it_from_green(home):
    configure(home, script("a", "sys.exit(1)") + script("b", extra="needs = ['a']"))
    run_agent("a")
    assert "it needs a, which failed" in run_agent("b").verdict().failures[0]
    configure(home, script("a", f"print({WRONG!r})") + script("b", extra="needs = ['a']"))
    run_agent("a")
    assert run_agent("b").verdict().gaps == ["it needs a, whose report is red"]


def test_another_agents_report_can_be_a_source(home):
    configure(home, script("a") + script("b", sources="[{ agent = 'a' }]"))
    run_agent("a")
    run = run_agent("b")
    assert (run.verdict().badge, [source.name for source in run.verdict().sources]) == ("green", ["a.md"])


def test_an_agent_with_no_sources_and_no_trace_is_red(home):
    configure(home, script("a", sources="[]") + "[agents.built-in]")
    assert "no sources to be checked against: it printed no trace" in run_agent("a").verdict().failures[0]
    assert "not started: it has no sources" in run_agent("built-in").verdict().failures[0]
