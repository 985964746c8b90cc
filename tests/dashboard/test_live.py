"""The served page follows the results, and loses nothing of the reader's while it does."""

import pytest
from browsing import FILLER, PHONE, WIDE_TABLE, confirmed, section_of
from playwright.sync_api import expect
from stored_runs import REPORT, configure, keep, stale, wrong
from support import write

from qualitygate.learning.misses import misses
from qualitygate.settings.pauses import save_paused_in_prefect
from qualitygate.store import Store
from qualitygate.verdict import Coverage

PIER = confirmed(REPORT, "The pier is open.")


def reported():
    return [(miss.quote, miss.note) for miss in misses(Store(), "brief").read()]


def open_note(page, mark=".report .m-confirmed"):
    sheet = page.get_by_role("dialog")
    page.locator(mark).first.click()
    sheet.get_by_text("You missed this").click()
    return sheet.get_by_label("What was wrong")


def report_miss(page, words, mark=".report .m-confirmed"):
    open_note(page, mark).fill(words)
    page.get_by_role("dialog").get_by_role("button", name="Report it").click()
    expect(page.locator("main .finding")).to_contain_text(words)


def test_a_section_turns_red_around_a_note_that_is_being_typed(page, server):
    keep([stale()], agent="other")
    first = keep()
    page.goto(server.address)
    brief = section_of(page)
    brief.get_by_text("You missed this").click()
    note = brief.get_by_label("What was wrong")
    note.press_sequentially("It is")
    keep([wrong()])
    expect(page.locator("article .badge").first).to_have_text("Errors")
    page.keyboard.type(" shut")
    expect(note).to_have_value("It is shut")
    brief.get_by_role("button", name="Report it").click()
    expect(note).to_be_hidden()
    assert [(miss.run, miss.note) for miss in misses(Store(), "brief").read()] == [(first.id, "It is shut")]


def test_a_section_turns_red_beside_an_open_replay_and_behind_a_pop_up(page, server):
    keep(claims=[PIER]), keep(agent="other")
    page.goto(server.address)
    brief = section_of(page)
    brief.get_by_text("About this run").click()
    brief.get_by_role("button", name="Replay").click()
    answer = brief.locator("[data-action=replay] output")
    expect(answer).not_to_be_empty()
    page.locator(".report .m-confirmed").click()
    keep([wrong()], agent="other")
    expect(section_of(page, "other").locator(".badge")).to_have_text("Errors")
    expect(page.get_by_role("dialog")).to_contain_text("Pier: open all day")
    expect(answer).not_to_be_empty()


def test_a_note_outlasts_escape_and_a_drag_out_of_the_pop_up(page, server):
    keep(claims=[PIER])
    page.goto(server.address)
    sheet, note = page.get_by_role("dialog"), open_note(page)
    note.fill("It is shut")
    note.hover()
    page.mouse.down(), page.mouse.move(5, 5), page.mouse.up()
    expect(sheet).to_be_visible()
    page.keyboard.press("Escape")
    expect(sheet).to_be_hidden()
    page.locator(".report .m-confirmed").click()
    expect(note).to_be_visible()
    expect(note).to_have_value("It is shut")
    page.mouse.click(5, 5)
    expect(sheet).to_be_hidden()


@pytest.mark.parametrize("next_report", [REPORT, ""], ids=["another report", "no report"])
def test_a_note_outlasts_the_redrawing_of_its_folded_form(page, server, next_report):
    keep()
    page.goto(server.address)
    fold, note = page.get_by_text("You missed this"), page.get_by_label("What was wrong")
    fold.click(), note.fill("It is shut"), fold.click()
    keep(report=next_report, failures=["it crashed"])
    expect(page.locator("article .badge")).to_have_text("Failed")
    fold.click()
    expect(note).to_have_value("It is shut")


def test_a_note_over_the_limit_is_refused_whole_and_stays_to_be_shortened(page, server):
    keep(claims=[PIER])
    page.goto(server.address)
    sheet, note = page.get_by_role("dialog"), open_note(page)
    note.focus()
    page.keyboard.insert_text("x" * 3000)
    sheet.get_by_role("button", name="Report it").click()
    expect(sheet).to_contain_text(
        "Nothing was saved: a note or quotation may have 2,000 characters, and this has 3,000"
    )
    expect(note).to_have_value("x" * 3000)
    assert reported() == []


def test_misses_add_up_unconfirm_their_sentence_and_can_be_taken_back(page, server):
    keep(claims=[PIER], coverage=Coverage(confirmed=1))
    page.goto(server.address)
    sheet, brief = page.get_by_role("dialog"), section_of(page)
    report_miss(page, "It is shut")
    expect(brief.locator(".finding summary")).to_contain_text("The pier is open.")
    expect(brief).to_contain_text("0 of 1 claims confirmed")
    expect(page.locator(".report .m-confirmed")).to_have_count(0)
    report_miss(page, "It is a jetty", ".report .m-missed")
    assert reported() == [("The pier is open.", "It is shut"), ("The pier is open.", "It is a jetty")]
    for left in (1, 0):
        page.locator(".report .m-missed").click()
        sheet.get_by_role("button", name="Take it back").first.click()
        expect(brief.locator(".note")).to_have_count(left)
    expect(brief.locator(".badge")).to_have_text("Passed")
    expect(page.locator(".report .m-confirmed")).to_have_text("The pier is open.")


def test_a_miss_stays_for_as_long_as_that_morning_repeats_its_sentence(page, server):
    keep(claims=[PIER])
    page.goto(server.address)
    report_miss(page, "It is shut")
    again = "Good morning.\n\n- The **pier** is\n  open.\n"
    keep(report=again)
    expect(page.locator(".report")).to_contain_text("Good morning")
    assert " ".join(page.locator(".report .m-missed").all_inner_texts()).split() == ["The", "pier", "is", "open."]
    expect(page.locator("article .badge")).to_have_text("Something looks wrong")
    keep(report="The pier is shut.\n")
    expect(page.locator("article .badge")).to_have_text("Passed")


def test_history_and_the_list_of_runs_follow_a_dismissal_and_a_miss(page, server):
    old = keep([wrong()], days_ago=1)
    keep(claims=[PIER])
    page.goto(f"{server.address}runs/brief/{old.id}/")
    page.locator("mark").click()
    page.get_by_role("dialog").get_by_role("button", name="This was fine").click()
    expect(page.locator("article .badge")).to_have_text("Passed")
    page.get_by_text("Back to this morning").click()
    report_miss(page, "It is shut")
    expect(page.locator(".history a")).to_have_class(["green", "yellow"])
    page.get_by_text("All runs").click()
    expect(page.locator(".runs .badge")).to_have_class(["badge yellow", "badge green"])
    expect(page.locator(".runs .quiet")).to_have_text(["0 open findings, 1 reported miss", "0 open findings"])


@pytest.mark.parametrize("size", [PHONE, {"width": 900, "height": 800}], ids=["phone", "small desktop"])
def test_an_update_or_a_dismissal_leaves_the_reader_in_place(page, server, size):
    report = f"{FILLER}{WIDE_TABLE}\n{FILLER}"
    keep([wrong(report=report)], report=report)
    keep([stale()], agent="second", report=FILLER), keep(agent="third", report=FILLER)
    page.set_viewport_size(size)
    page.goto(server.address)
    table = page.locator(".report table")
    table.evaluate("table => table.scrollIntoView({block: 'center'})")

    def place():
        return table.evaluate("table => [table.getBoundingClientRect().top, table.scrollLeft]")

    table.evaluate("table => table.scrollLeft += 25")
    before = place()
    assert before[1] > 0
    keep([wrong(report=FILLER), stale()], agent="third", report=FILLER)
    expect(page.locator("article h2")).to_have_text(["third", "brief", "second"])
    assert place() == pytest.approx(before, abs=1)
    table.locator("mark").click()
    page.get_by_role("dialog").get_by_role("button", name="This was fine").click()
    expect(page.locator("article h2")).to_have_text(["third", "second", "brief"])
    assert place() == pytest.approx(before, abs=1)


def test_a_schedule_paused_in_prefect_shows_no_next_run(page, server, home):
    configure(home, '[agents.brief]\nschedule = "45 5 * * *"\n')
    keep()
    page.goto(server.address)
    byline = page.locator("article .byline").first
    expect(byline).to_contain_text("Next")
    save_paused_in_prefect({"brief"})
    expect(section_of(page)).to_contain_text("paused in Prefect’s UI")
    expect(byline).not_to_contain_text("Next")


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("runs/nobody/", "Unknown agent"),
        ("runs/brief/1999-01-01/verdict.json", "has no run"),
        ("elsewhere", "nothing at this address"),
        ("actions/dismiss", "nothing at this address"),
    ],
)
def test_an_error_is_a_page_with_a_way_back(page, server, path, words):
    keep()
    assert page.goto(server.address + path).status >= 400
    expect(page.locator("#problem")).to_contain_text(words)
    page.get_by_text("Back to this morning").click()
    expect(page.locator("article .badge")).to_have_text("Passed")


def test_a_broken_configuration_is_named_on_the_open_page_until_it_is_mended(page, server, home):
    keep()
    page.goto(server.address)
    write(home, {"qualitygate.toml": "paralel = 2\n"})
    expect(page.get_by_role("alert")).to_contain_text("paralel")
    expect(page.get_by_text("Live", exact=True)).to_be_hidden()
    configure(home)
    expect(page.get_by_role("alert")).to_be_hidden()
