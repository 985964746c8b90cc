"""The page shows a report as written, and a reader can find its faults and see why."""

import re

import pytest
from browsing import DESKTOP, FILLER, PHONE, WIDE_TABLE, confirmed, open_file, section_of
from playwright.sync_api import expect
from stored_runs import REPORT, at, command, configure, keep, stale, wrong
from support import write

from qualitygate.dashboard.collect import collect
from qualitygate.store import Store
from qualitygate.verdict import ClaimResult, Doubt, Evidence, Highlight


def urgent(report, words, level="P0"):
    return Highlight(level=level, text=words, span=at(report, words))


@pytest.mark.parametrize(
    ("name", "report", "lines"),
    [
        ("a.txt", "120*84.35 and 2*3\n+ 455.00\n- 186.20\n", ["120*84.35 and 2*3", "+ 455.00", "- 186.20"]),
        ("a.html", "<div><span>120</span><span>84.35</span><span>4.70%</span></div>", ["120 84.35 4.70%"]),
    ],
)
def test_a_report_is_shown_as_written(page, home, name, report, lines):
    keep(report=report, name=name)
    open_file(page, home)
    assert [" ".join(line.split()) for line in page.locator(".report").inner_text().strip().splitlines()] == lines


def test_doubts_are_ranked_marked_and_shown_with_their_nearest_evidence(page, home):
    nearest = [Evidence(source="log.txt", place="line 9", quote="Pier: shut")]
    doubts = [
        Doubt(span=at(REPORT, "open"), why="the log may say otherwise", evidence=nearest, code="some.mechanism"),
        Doubt(span=at(REPORT, "412"), why="No source has this figure."),
        Doubt(span=None, why="The gale warning is left out.", type="MISSING_ALERT"),
    ]
    keep(doubts=doubts, highlights=[urgent(REPORT, "The pier is open.")])
    open_file(page, home)
    expect(page.locator(".finding .tag")).to_have_text(["1 of 3", "2 of 3", "3 of 3"])
    gists = ["The pier is open.", "The ferry carried 412 people.", "The gale warning is left out."]
    expect(page.locator(".finding .clamp")).to_have_text(gists)
    expect(page.locator(".lights .quiet")).to_have_text(["passed", "2 doubts", "1 doubt"])
    expect(page.locator("#needs-you")).to_contain_text("this item is in doubt")
    expect(page.locator(".report .m-doubt")).to_have_text(["412", "open"])
    page.locator(".report .m-doubt").last.click()
    for words in ("Worth a look", "The log may say otherwise", "log.txt · line 9", "Pier: shut", "Nothing has proved"):
        expect(page.get_by_role("dialog")).to_contain_text(words)
    assert "some.mechanism" not in page.content()


@pytest.mark.parametrize(
    ("fields", "heading"),
    [
        ({"doubts": [Doubt(span=None, why="Odd.")]}, "Something looks wrong in 1 report"),
        ({"findings": [stale()]}, "Something looks wrong in 1 report"),
        ({"cautions": ["a source was late"]}, "No errors found; 1 report not fully checked"),
    ],
)
def test_yellow_says_whether_something_looks_wrong(page, home, fields, heading):
    run = keep(**fields)
    open_file(page, home)
    expect(page.locator("article .badge")).to_have_text(run.verdict().headline)
    expect(page.locator("h1")).to_contain_text(heading)


def test_an_unconfirmed_claim_says_which_words_are_open_why_and_what_to_do(page, home):
    report = "The ferry carried 412 people (a\nrecord) in the *worst* swell.\n"
    claim = ClaimResult(
        span=at(report, report.strip()),
        state="unconfirmed",
        open_words=["record", "worst"],
        why="no source compares this day with others",
        evidence=[Evidence(source="log.txt", quote="Passengers: 412")],
    )
    keep(report=report, claims=[claim])
    open_file(page, home)
    page.locator(".report .m-unconfirmed").first.click()
    sheet = page.get_by_role("dialog")
    expect(sheet.locator(".said")).to_have_text("The ferry carried 412 people (a record) in the worst swell.")
    expect(sheet.locator(".open-word")).to_have_text(["record", "worst"])
    for words in ("No source compares this day with others.", "Passengers: 412", "Check it against the sources"):
        expect(sheet).to_contain_text(words)


@pytest.mark.parametrize("is_wrong", [True, False], ids=["finding", "confirmed claim"])
def test_a_total_shows_its_arithmetic_and_every_row_and_folds_its_query_away(page, home, is_wrong):
    total = Evidence(source="sailings", arithmetic="the sum of passengers = 388", query="SELECT sum(n) FROM sailings")
    rows = [Evidence(source="log.csv", place=f"line {line}", quote=f"Sailing {line}: 13") for line in range(30)]
    proved = (wrong() if is_wrong else confirmed(REPORT, "412")).model_copy(update={"evidence": [total, *rows]})
    keep(**{"findings" if is_wrong else "claims": [proved]})
    open_file(page, home)
    page.locator(".report").get_by_text("412").click()
    sheet = page.get_by_role("dialog")
    expect(sheet.get_by_text(total.arithmetic)).to_be_visible()
    expect(sheet.locator("blockquote")).to_have_text([row.quote for row in rows])
    expect(sheet.get_by_text(total.query)).to_be_hidden()
    sheet.get_by_text("Show the query").click()
    expect(sheet.get_by_text(total.query)).to_be_visible()


def test_the_right_value_comes_before_its_arithmetic(page, home):
    keep([wrong(truth="200 (north) + 188 (south) = 388")])
    open_file(page, home)
    page.locator("mark").click()
    assert page.locator("dialog .truth").inner_text().splitlines() == ["388", "200 (north) + 188 (south) = 388"]


def test_a_claim_that_is_a_link_opens_its_evidence_and_offers_the_link(page, home):
    report = "- [The pier is open](https://example.org/pier).\n"
    keep(report=report, claims=[confirmed(report, "The pier is open](https://example.org/pier).")])
    open_file(page, home)
    page.locator(".report a").click()
    sheet = page.get_by_role("dialog")
    expect(sheet).to_contain_text("Pier: open all day")
    expect(sheet.get_by_role("link")).to_have_attribute("href", "https://example.org/pier")
    assert len(page.context.pages) == 1


@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_wide_table_shows_its_fault_with_the_name_of_its_row(page, home, size):
    keep([wrong(report=WIDE_TABLE)], report=WIDE_TABLE)
    page.set_viewport_size(size)
    open_file(page, home)
    table, rows = page.locator(".report table"), page.locator(".report tbody tr")
    table.evaluate("table => table.scrollIntoView()")
    name, fault = rows.nth(1).locator("td").first, table.locator("mark")
    expect(name).to_be_in_viewport(ratio=0.99), expect(fault).to_be_in_viewport(ratio=0.99)
    assert name.bounding_box()["x"] + name.bounding_box()["width"] <= fault.bounding_box()["x"]
    assert table.bounding_box()["width"] > 0.9 * section_of(page).bounding_box()["width"]
    assert max(row.bounding_box()["height"] for row in rows.all()) < 100
    shades = rows.evaluate_all("rows => rows.map((row) => getComputedStyle(row.cells[0]).backgroundColor)")
    assert shades[0] == shades[2] != shades[1]


def test_prose_in_a_table_of_few_columns_is_not_squeezed_on_a_phone(page, home):
    prose = "The morning sailings were held at the quay because of the swell at the harbour mouth."
    keep(report=f"| From | What happened | Your move |\n|---|---|---|\n| Harbour | {prose} | {prose} |\n")
    open_file(page, home)
    assert 200 < page.locator(".report td").last.bounding_box()["width"] < 260


def test_the_page_does_not_scroll_behind_a_pop_up(page, home):
    keep([wrong()], report=REPORT + FILLER)
    open_file(page, home)
    page.locator("mark").click()
    before = page.evaluate("scrollY")
    page.mouse.move(20, 20)
    page.mouse.wheel(0, 900)
    page.keyboard.press("End")
    page.wait_for_timeout(300)
    assert page.evaluate("scrollY") == before


def test_the_first_p0_is_on_a_phones_first_screen_and_leads_to_itself(page, home):
    report = f"{FILLER}- Call the **harbour master** by noon.\n\n{FILLER}"
    for number in range(12):
        keep([wrong()], agent=f"faulty-agent-{number}")
    keep(report=report, highlights=[urgent(report, "Call the **harbour master** by noon.")])
    open_file(page, home)
    item = page.locator("#needs-you a", has_text="by noon")
    expect(item).to_be_in_viewport(ratio=0.99)
    item.click()
    expect(page.locator(".report li")).to_be_in_viewport()
    expect(page.locator(".report li")).to_have_css("outline-style", "solid")


def test_keys_and_a_button_lead_from_fault_to_fault(page, home):
    report = f"{FILLER}It took 412 over.\n\n{FILLER}It took 77 back.\n"
    keep([wrong(report=report), stale()], report=report, doubts=[Doubt(span=at(report, "77"), why="Unsourced.")])
    open_file(page, home)
    for key, words in [("n", "Stale data"), ("n", "412"), ("n", "77"), ("n", "Stale data"), ("p", "77"), ("p", "412")]:
        page.keyboard.press(key)
        expect(page.locator(":focus")).to_contain_text(words)
        expect(page.locator(":focus")).to_be_in_viewport()
    page.keyboard.press("Enter")
    sheet = page.get_by_role("dialog")
    expect(sheet).to_contain_text("Passengers: 388")
    sheet.get_by_role("button", name="Next fault").click()
    expect(sheet).to_contain_text("Unsourced.")


def test_an_old_pass_without_a_schedule_is_not_this_mornings(page, home):
    configure(home)
    keep(days_ago=10)
    open_file(page, home)
    expect(page.locator("h1")).to_have_text("No report this morning.")
    expect(page.locator("article .badge")).to_have_text("Passed, 10 days ago")
    expect(page.locator("article .badge")).to_have_class("badge off")


def test_an_urgent_item_with_a_baselined_fault_is_flagged_and_comes_last(page, home, capsys):
    keep([wrong()], highlights=[urgent(REPORT, "The ferry carried **412** people."), urgent(REPORT, "The pier is")])
    command(capsys, "baseline")
    open_file(page, home)
    sound, faulty = page.locator("#needs-you li").all()
    expect(sound).to_contain_text("The pier is")
    expect(faulty).to_contain_text("this item is flagged")
    expect(page.locator("article .badge")).to_have_text("No new faults")


def test_no_word_for_programmers_reaches_the_reader(page, server, home, capsys):
    rule = '[[rule]]\nsay = "Alert on big moves"\neach = "holding"\nwhen = "change_pct > 5"\nthen = "alert"\n'
    keep([wrong()], claims=[confirmed(REPORT, "The pier is open.")])
    collect(configure(home), Store())
    write(home, {"rules.toml": rule})
    configure(home, '[agents.brief]\nverify_changes_over = 10.0\nrules = "rules.toml"\n')
    said = command(capsys, "missed", "brief", "It is shut", "--quote", "pier")[1]
    page.goto(server.address)
    page.locator("details:not(.query)").evaluate_all("folds => folds.forEach((fold) => (fold.open = true))")
    page.get_by_role("button", name="Replay").click()
    expect(page.locator("[data-action=replay] output")).to_contain_text("No longer found. Differs from the source")
    shown = page.locator("main").inner_text()
    assert "Verify any change of more than 10% against the raw prices" in shown
    assert "Alert on big moves" in shown
    assert re.findall(r"\w+_\w+|\w = |regression|factcheck|MAJOR|CRITICAL", shown + said) == []


@pytest.mark.parametrize("width", [320, 390])
def test_the_name_of_a_check_is_never_broken(page, home, width):
    keep([stale()], cautions=["late"])
    page.set_viewport_size({"width": width, "height": 700})
    open_file(page, home)
    lines = page.locator(".lights b").evaluate_all("names => names.map((name) => name.getClientRects().length)")
    assert lines == [1, 1, 1]
