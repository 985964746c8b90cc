import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stored_runs import command, configure, keep, morning, section, stale, verdict_of, wrong
from support import NOW, check

from qualitygate.accepted import load_accepted, mark_accepted
from qualitygate.learning.dismissals import _entries, dismiss
from qualitygate.settings.learning import Acceptance
from qualitygate.store import Run, Store
from qualitygate.verdict import AddedFinding, AddedResult


def accepted(*findings, agent="brief"):
    mark_accepted(verdict_of(findings), load_accepted(Store(), agent))
    return [finding.accepted for finding in findings]


def test_a_dismissal_is_listed_reversible_and_leaves_the_record_alone(home, capsys):
    run = keep([wrong()])
    stored = (run.folder / "verdict.json").read_bytes()
    assert wrong().id in command(capsys, "dismiss")[1]
    assert command(capsys, "dismiss", wrong().id, "--note", "the log is late")[0] == 0
    [shown] = json.loads((home / "dashboard.json").read_text())["sections"]
    assert (shown["badge"], shown["findings"][0]["accepted"]) == ("green", "dismissed")
    assert "the log is late" in command(capsys, "dismiss", "--list")[1]
    assert (run.folder / "verdict.json").read_bytes() == stored
    assert command(capsys, "dismiss", "--undo", wrong().id)[0] == 0
    assert section().badge == "red"


@pytest.mark.parametrize(
    "other",
    [
        wrong("413"),
        wrong(truth="100"),
        wrong(severity="CRITICAL"),
        wrong(code="another"),
        stale(200),
        stale(day="2026-03-10"),
    ],
)
def test_a_dismissal_hides_no_different_or_worse_error(capsys, other):
    keep([wrong(), stale()])
    command(capsys, "dismiss", wrong().id), command(capsys, "dismiss", stale().id)
    assert accepted(wrong(), stale(51)) == ["dismissed", "dismissed"]
    assert accepted(other) == [None]
    assert accepted(wrong(), wrong()) == ["dismissed", None]
    assert accepted(wrong(), agent="other") == [None]


def test_the_next_check_remembers_and_an_undo_reaches_it(tmp_path, capsys):
    sources = {"log.txt": "The ferry carried 388 people."}
    [finding] = morning(tmp_path, "The ferry carried 412 people.", sources).findings
    command(capsys, "dismiss", finding.id)
    assert morning(tmp_path, "The ferry carried 412 people.", sources, day=12).findings[0].accepted == "dismissed"
    command(capsys, "dismiss", "--undo", finding.id)
    assert section().badge == "red"


def test_a_dismissed_cell_does_not_cover_the_same_figure_in_another_row(tmp_path, capsys):
    table = "| Boat | Seats |\n|---|---|\n| Petrel | {} |\n| Gannet | {} |\n"
    sources = {"log.csv": "Boat,Seats\nPetrel,388\nGannet,388\n"}
    [finding] = morning(tmp_path, table.format(412, "-"), sources).findings
    command(capsys, "dismiss", finding.id)
    assert morning(tmp_path, table.format("-", 412), sources, day=12).badge == "red"


def test_old_debt_that_a_check_marked_stays_marked():
    keep([wrong().model_copy(update={"accepted": "baseline"})])
    assert (section().badge, section().open_findings) == ("green", 0)


def test_a_baseline_lets_only_new_or_worse_findings_count(home, capsys):
    keep([wrong(), stale()])
    assert command(capsys, "baseline")[0] == 0
    assert section().badge == "green"
    assert (home / "dashboard.html").read_text().count("In the baseline") == 2
    assert accepted(wrong("505", "500"), stale(50, "2026-03-10")) == ["baseline", "baseline"]
    assert accepted(wrong("900", "500"), stale(100), stale(field="winds.csv")) == [None] * 3
    assert accepted(wrong(), wrong("505", "500")) == ["baseline", None]
    assert accepted(wrong(severity="CRITICAL")) == [None]
    command(capsys, "baseline", "--clear")
    assert section().badge == "red"


@pytest.mark.parametrize(("said", "mark"), [("16.0", "baseline"), ("26.0", None)])
def test_the_size_of_a_wrong_calculation_is_that_of_the_figure_at_fault(tmp_path, capsys, said, mark):
    prices = {"prices.csv": "symbol,name,date,previous_close,close\nPTRL,Petrel Lines,2026-03-10,50.00,57.50\n"}
    morning(tmp_path, "Petrel Lines rose 17.0% to $57.50.", prices)
    command(capsys, "baseline")
    [finding] = morning(tmp_path, f"Petrel Lines rose {said}% to $57.50.", prices).findings
    assert finding.accepted == mark


def test_a_new_baseline_drops_the_faults_that_have_gone(capsys):
    for findings in ([wrong(), stale()], [stale()]):
        keep(findings)
        command(capsys, "baseline", "brief")
    assert accepted(wrong(), stale()) == [None, "baseline"]


def test_a_failed_run_cannot_be_the_baseline(capsys):
    keep(failures=["the agent printed nothing"])
    assert command(capsys, "baseline") == (
        2,
        "qualitygate: the run of brief failed (the agent printed nothing), and no baseline can accept that\n",
    )


@pytest.mark.parametrize("arguments", [("baseline",), ("dismiss", wrong().id), ("rules", "add", "Be brief", "--yes")])
def test_an_agent_cannot_loosen_its_own_gate(home, capsys, monkeypatch, arguments):
    configure(home)
    keep([wrong()])
    monkeypatch.setenv("QUALITYGATE_SOURCES", str(home))
    assert command(capsys, *arguments)[0] == 2
    assert section().badge == "red"


def test_dismissals_made_at_once_are_all_kept():
    findings = [wrong(str(number)) for number in range(12)]
    run = keep(findings)
    with ThreadPoolExecutor(12) as pool:
        list(pool.map(lambda finding: dismiss(Store(), run, finding.id, datetime.now(UTC)), findings))
    assert len(load_accepted(Store(), "brief")) == 12


def test_a_finding_that_two_agents_have_needs_the_agent(capsys):
    keep([wrong()]), keep([wrong()], agent="other")
    assert "choose with --agent" in command(capsys, "dismiss", wrong().id)[1]
    command(capsys, "dismiss", wrong().id, "--agent", "other")
    assert (section().badge, section("other").badge) == ("red", "green")


FAULT = st.tuples(st.integers(100, 999), st.integers(100, 999)).filter(lambda pair: pair[0] != pair[1])


@given(st.lists(FAULT, max_size=4), st.lists(FAULT, max_size=6))
def test_a_baseline_never_covers_more_or_larger_errors_than_it_was_given(known, today):
    def findings(pairs):
        return [wrong(str(said), str(truth)) for said, truth in pairs]

    def errors(pairs):
        return sorted((abs(said - truth) / truth for said, truth in pairs), reverse=True)

    baseline = _entries(findings(known), "baseline", Run(Store().folder), datetime.now(UTC))
    mark_accepted(verdict_of(found := findings(today)), baseline)
    covered = errors(pair for pair, finding in zip(today, found, strict=True) if finding.accepted)
    assert len(covered) <= len(known)
    assert all(error <= limit + 1e-9 for error, limit in zip(covered, errors(known), strict=False))
    assert all(finding.accepted for finding in mark_accepted(verdict_of(findings(known)), baseline).findings)


def test_what_the_first_release_accepted_is_still_accepted(tmp_path, home):
    shutil.copytree(Path(__file__).parent.parent / "fixtures/format-1", home, dirs_exist_ok=True)
    stored = Store().latest("brief")
    sources = {path.name: path.read_text() for path in stored.sources.iterdir()}
    options = {"agent": "brief", "kind": "financial", "rules": stored.rules.read_text()}

    def marks(report):
        return [finding.accepted for finding in check(tmp_path, report, sources, **options).findings]

    assert marks("Fernhill Glass closed at $43.00.\n\nFernhill Glass employs 430 people.") == [
        "baseline",
        "baseline",
        "dismissed",
    ]
    assert marks("Fernhill Glass closed at $43.00.\n\nFernhill Glass employs 480 people.")[-1] is None


@pytest.mark.parametrize(
    ("kind", "said", "is_covered"),
    [
        ("dismissed", "$4,700", True),
        ("dismissed", "$4,600", False),
        ("baseline", "$4,600", True),
        ("baseline", "$5,900", False),
        ("waiver", "$5,900", True),
    ],
)
def test_an_acceptance_of_a_renamed_mechanism_covers_the_same_fault(tmp_path, kind, said, is_covered):
    summary = "The portfolio is worth $4,700. → 100 × 43.00 = 4,300.00"
    old = Acceptance(
        id="a", kind=kind, at=NOW, code="market.arithmetic", severity="MAJOR", summary=summary, size=400 / 4300
    )
    sources = {"p.csv": "date,symbol,shares,close\n2026-03-10,FERN,100,43.00\n"}
    [finding] = mark_accepted(check(tmp_path, f"The portfolio is worth {said}.", sources), [old]).findings
    assert (finding.code, bool(finding.accepted)) == ("figure.arithmetic", is_covered)


def test_only_a_programs_finding_may_change_its_line_number(capsys):
    def lint(place, message):
        return AddedFinding(code="command.finding", severity="MAJOR", subject=f"lint: a.py:{place}", message=message)

    def is_covered(finding):
        verdict = verdict_of()
        verdict.added = [AddedResult(name="x", agent="brief", checked_at=verdict.checked_at, issues=[finding])]
        return bool(mark_accepted(verdict, baseline).findings[0].accepted)

    cell = AddedFinding(code="own", severity="MAJOR", subject="Seats:412", message="no source")
    baseline = _entries([lint(12, "complexity 15"), cell], "baseline", Run(Store().folder), datetime.now(UTC))
    assert is_covered(lint(45, "complexity 15"))
    assert not is_covered(lint(45, "complexity 50"))
    assert not is_covered(cell.model_copy(update={"subject": "Seats:9000"}))


@pytest.mark.parametrize(
    ("subject", "said", "mark"),
    [("Invoice 1041", 505, "baseline"), ("Invoice 1041", 900, None), ("Invoice 1042", 505, None)],
)
def test_a_baseline_follows_a_fault_to_new_figures_but_not_to_another_item(tmp_path, capsys, subject, said, mark):
    line = "{} for the pier came to ${}.".format
    morning(tmp_path, line("Invoice 1041", 412), {"log.txt": line("Invoice 1041", 388)})
    command(capsys, "baseline")
    [finding] = morning(tmp_path, line(subject, said), {"log.txt": line(subject, 490)}, day=12).findings
    assert finding.accepted == mark
