import pytest
from stored_runs import command, configure, keep, morning, section, stale, wrong

from qualitygate.learning.proposal import proposals
from qualitygate.rules import load_rules
from qualitygate.settings.config import load_config
from qualitygate.store import Store

AUTOMATIC = "[learning]\nauto_adopt = true\n"
DAYS = range(2, 7)
NOTES = {"notes.txt": "The board met in the harbour office."}
MAIL = "From: {}\nDate: {:02} Mar 2026 05:00 -0400\nSubject: {}\n\n{}\n"


def made():
    return proposals(Store(), "brief").read()


def miss_five(tmp_path, home, capsys, top, sound_days=()):
    for day in [*DAYS, *sound_days]:
        morning(tmp_path, f"{NOTES['notes.txt']} The dividend was welcomed.", NOTES, day)
    configure(home, "# my note\n[agents.brief]\n", top)
    for day in DAYS:
        assert not made()
        printed = command(capsys, "missed", "brief", "Invented", "--quote", "dividend", "--run", f"2026-03-{day:02}")[1]
    return printed


def test_five_like_misses_give_a_proposal_that_waits_by_default(tmp_path, home, capsys):
    assert "New proposal" in miss_five(tmp_path, home, capsys, top="")
    [proposal] = made()
    assert (proposal.state, proposal.flagged, proposal.right) == ("open", 5, 5)
    assert proposal.title in command(capsys, "proposals")[1]
    assert proposal.title in (home / "dashboard.html").read_text()
    assert command(capsys, "replay")[0] == 1
    assert command(capsys, "proposals", "--adopt", proposal.id)[0] == 0
    assert load_config().agents["brief"].must_confirm == ["dividend"]
    assert "# my note" in (home / "qualitygate.toml").read_text()
    assert command(capsys, "replay")[0] == 0


@pytest.mark.parametrize(("sound_days", "state"), [((), "adopted"), ((9,), "open")])
def test_it_is_adopted_unasked_only_when_right_on_85_percent(tmp_path, home, capsys, sound_days, state):
    miss_five(tmp_path, home, capsys, AUTOMATIC, sound_days)
    assert made()[0].state == state
    assert bool(load_config().agents["brief"].must_confirm) == (state == "adopted")


def test_five_omissions_give_a_rule(tmp_path, home, capsys):
    for day in DAYS:
        inbox = {
            "1.eml": MAIL.format("Odile <odile@marina.example>", day, "Berth fees", "Please look at the berth fees."),
            "2.eml": MAIL.format("Tam <tam@club.example>", day, "Regatta", "The regatta starts at the pier."),
        }
        morning(tmp_path, "- Tam: The regatta starts at the pier.", inbox, day, kind="email")
    configure(home, top=AUTOMATIC)
    for day in DAYS:
        command(capsys, "missed", "brief", "Left out the mail from Odile", "--run", f"2026-03-{day:02}")
    assert [rule.when for rule in load_rules(load_config().rules_path("brief"))] == ["sender == 'odile@marina.example'"]
    assert "5 of 5 regression cases caught" in command(capsys, "replay")[1]


def test_unlike_misses_give_none(capsys):
    keep()
    for note in ("tides", "winds", "cargo", "crew", "fuel", "weather"):
        command(capsys, "missed", "brief", f"The report was wrong about {note}")
    assert not made()


def test_dead_links_give_a_proposal_that_is_never_adopted_unasked(home, capsys):
    configure(home, top=AUTOMATIC)
    for day in DAYS:
        keep(days_ago=day)
        command(capsys, "missed", "brief", "A link is dead")
    assert [(proposal.setting, proposal.state) for proposal in made()] == [(("check_links", True), "open")]


def dismiss_five(capsys, finding):
    for day in reversed(DAYS):
        keep([finding(day)], days_ago=day)
        command(capsys, "dismiss", finding(day).id)


def test_five_like_dismissals_loosen_the_gate_only_on_the_users_word(home, capsys):
    configure(home, top=AUTOMATIC)
    keep([stale(field=name) for name in "abc"], days_ago=9)
    dismiss_five(capsys, lambda day: stale(50 + day, f"2026-03-{day:02}"))
    [proposal] = made()
    keep([stale(day="2026-03-20"), stale(field="winds.csv")])
    assert (proposal.state, section().open_findings) == ("open", 2)
    command(capsys, "proposals", "--adopt", proposal.id)
    assert section().open_findings == 1
    assert proposal.id in command(capsys, "dismiss", "--list")[1]
    command(capsys, "dismiss", "--undo", proposal.id)
    assert section().open_findings == 2


def test_dismissals_about_one_source_give_a_proposal_for_that_source(capsys):
    keep([stale(field=name) for name in "abc"], days_ago=9)
    dismiss_five(capsys, lambda day: stale(field="uvwxyzq"[day], source="almanac.xml"))
    command(capsys, "proposals", "--adopt", made()[0].id)
    keep([stale(field="new", source="almanac.xml"), stale(field="new too", source="news.xml")])
    assert [shown.finding.field for shown in section().findings if not shown.finding.accepted] == ["new too"]


def dismiss_many(capsys, findings):
    keep(findings)
    for finding in findings:
        command(capsys, "dismiss", finding.id)


def unlike(count):
    return [f"{first}{second}" for first in "bcdfgh" for second in "aeiouy"][:count]


@pytest.mark.parametrize(("dismissed", "let_stand", "is_proposed"), [(29, 0, False), (30, 13, False), (30, 12, True)])
def test_a_kind_of_warning_is_proposed_for_retirement_only_after_many_dismissals(
    capsys, dismissed, let_stand, is_proposed
):
    keep([stale(field=f"{name} log") for name in unlike(let_stand)], days_ago=9)
    dismiss_many(capsys, [stale(field=name) for name in unlike(dismissed)])
    assert [proposal.reason for proposal in made()] == ["You dismissed 30 of 42."] * is_proposed


def test_a_kind_of_proof_is_never_proposed_for_retirement_not_even_for_one_source(capsys):
    dismiss_many(capsys, [wrong(f"412 {name}") for name in unlike(31)])
    assert not made()


def test_a_waiver_still_counts_a_worse_finding(capsys):
    dismiss_five(capsys, lambda day: wrong(str(day), severity="MINOR"))
    command(capsys, "proposals", "--adopt", made()[0].id)
    keep([wrong("8", severity="MINOR"), wrong()])
    assert [shown.finding.accepted for shown in section().findings] == [None, "dismissed"]


def test_a_declined_proposal_stays_declined(capsys):
    dismiss_five(capsys, lambda day: wrong(str(day)))
    command(capsys, "proposals", "--decline", made()[0].id)
    dismiss_many(capsys, [wrong("8")])
    assert [proposal.state for proposal in made()] == ["declined"]


@pytest.mark.parametrize(("judge", "count"), [("none", 0), ("claude", 1)])
def test_a_rule_in_words_is_proposed_only_where_a_judge_can_check_it(tmp_path, home, capsys, judge, count):
    for day in DAYS:
        morning(tmp_path, NOTES["notes.txt"], NOTES, day)
    configure(home, f"[agents.brief]\njudge = '{judge}'\n")
    for day in DAYS:
        command(capsys, "missed", "brief", "Too gloomy", "--run", f"2026-03-{day:02}")
    assert ["Code cannot check it" in proposal.trial for proposal in made()] == [True] * count


def test_a_check_that_nobody_has_reviewed_is_not_called_right(capsys):
    keep([wrong()])
    assert "1 raised,   0 dismissed" in command(capsys, "stats")[1]
    assert "100%" not in command(capsys, "stats")[1]
    assert '"precision":null' in command(capsys, "stats", "--json")[1]
