"""The page in a real browser."""

from datetime import UTC, datetime, timedelta

import pytest
from browsing import open_file
from playwright.sync_api import expect
from stored_runs import REPORT, at, keep, stale, wrong

from qualitygate.agents.turns import running
from qualitygate.learning.misses import misses
from qualitygate.learning.runs import running_lock
from qualitygate.store import Store
from qualitygate.verdict import ClaimResult, Coverage, Doubt, Evidence, Highlight

PIER = ClaimResult(
    span=at(REPORT, "The pier is open."),
    state="confirmed",
    decided_by="code",
    evidence=[Evidence(source="log.txt", place="line 9", quote="Pier: open all day")],
)


CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((c) => c / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
    .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
  const behind = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? behind(node.parentElement) : colour;
  };
  const texts = [...document.querySelectorAll("main *")].filter((node) => node.checkVisibility() && node.innerText);
  return Math.min(...texts.map((node) => {
    const ratio = light(getComputedStyle(node).color) / light(behind(node));
    return Math.max(ratio, 1 / ratio);
  }));
}"""


def test_it_fits_and_can_be_read_at_every_width_in_light_and_dark(page, home):
    wide = REPORT + "\n" + "x" * 300 + "\n\n" + "|column" * 20 + "\n" + "|---" * 20 + "\n"
    urgent = [Highlight(level="P0", text="Call the harbour master", span=PIER.span)]
    doubts = [Doubt(span=at(REPORT, "open"), why="The log says shut.")]
    keep(
        [wrong(), stale()],
        report=wide,
        claims=[PIER],
        doubts=doubts,
        highlights=urgent,
        coverage=Coverage(confirmed=31, flagged=3),
    )
    keep([stale()], agent="a-long-name-" * 8), keep(agent="clean")
    open_file(page, home)
    for words in ("1 of 3 reports", "Call the harbour master"):
        expect(page.get_by_text(words)).to_be_in_viewport()
    expect(page.locator("article .badge")).to_have_text(["Errors", "Something looks wrong", "Passed"])
    expect(page.locator("article").first).to_contain_text("31 of 34 claims confirmed")
    page.locator(".finding summary").first.click()
    backgrounds = set()
    for width, scheme in [(320, "light"), (390, "dark"), (860, "dark"), (1280, "light")]:
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.evaluate(CONTRAST) >= 4.5
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2


def test_one_tap_or_key_shows_the_evidence(page, home):
    keep([wrong()], claims=[PIER, ClaimResult(span=at(REPORT, "Brief"), state="unconfirmed")])
    open_file(page, home)
    sheet = page.get_by_role("dialog")
    page.locator("mark").click()
    for words in ("The ferry carried 412 people.", "log.txt · line 3", "Passengers: 388", "200 + 188", "dismiss"):
        expect(sheet).to_contain_text(words)
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(sheet).to_contain_text("Pier: open all day")
    page.get_by_label("Close").click()
    page.locator(".report .m-unconfirmed").click()
    expect(sheet).to_contain_text("no judge settled it")


@pytest.mark.parametrize("name", ["report.md", "report.html"])
def test_a_hostile_report_stays_text_even_without_the_content_policy(browser, home, name):
    hostile = (
        "<p>text</p><script>window.ran=1</script><img src='loaded.png' onerror='window.ran=1'></article></main>"
        "<style>body{display:none}</style><link rel=stylesheet href=loaded.css><a href='javascript:window.ran=1'>go</a>"
    )
    evidence = [Evidence(quote=f"</template>{hostile}", source=hostile, arithmetic=hostile, query=hostile)]
    claim = ClaimResult(span=at(hostile, "text"), state="confirmed", evidence=evidence)
    urgent = [Highlight(level="P0", text=hostile, span=(0, 1))]
    keep(
        [wrong(hostile, hostile, report="")],
        report=hostile,
        name=name,
        claims=[claim],
        highlights=urgent,
        cautions=[hostile],
        doubts=[Doubt(span=None, why=hostile, evidence=evidence)],
    )
    page, loaded = browser.new_page(bypass_csp=True), []
    page.on("request", lambda request: loaded.append(request.url))
    open_file(page, home)
    page.locator(".report").get_by_text("go", exact=True).click()
    page.locator(".report .m-confirmed").click()
    expect(page.get_by_role("dialog")).to_contain_text(hostile)
    assert page.evaluate("window.ran") is None
    assert [url for url in loaded if not url.startswith("data:")] == [page.url]
    expect(page.locator("main article > footer")).to_be_visible()
    page.close()


def test_a_page_left_open_or_opened_later_says_that_it_is_out_of_date(page, home):
    keep()
    page.clock.install(time=datetime.now(UTC))
    open_file(page, home)
    expect(page.get_by_role("alert")).to_be_hidden()
    page.clock.fast_forward(int(timedelta(days=3, hours=1).total_seconds() * 1000))
    expect(page.get_by_role("alert")).to_contain_text("Out of date: this page was made 3 days ago")
    page.reload()
    expect(page.get_by_role("alert")).to_be_visible()


def test_the_served_page_follows_a_run_and_tells_when_its_server_has_gone(page, server, home):
    page.goto(server.address)
    expect(page.locator("article .badge")).to_have_text("Did not run")
    with running_lock(Store(), "brief"), running(Store(), "brief", None):
        expect(page.get_by_text("Running now")).to_be_visible()
        keep()
    expect(page.locator("article .badge")).to_have_text("Passed")
    server.stop()
    expect(page.get_by_role("alert")).to_contain_text("Its server has stopped")


def test_the_buttons_teach_the_gate(page, server, home):
    keep([wrong()], claims=[PIER])
    page.goto(server.address)
    sheet, badge = page.get_by_role("dialog"), page.locator("article .badge")
    page.locator("mark").click()
    sheet.get_by_role("button", name="This was fine").click()
    expect(badge).to_have_text("Passed")
    page.locator(".report .m-accepted").click()
    sheet.get_by_role("button", name="Flag this again").click()
    expect(badge).to_have_text("Errors")

    page.locator(".report .m-confirmed").click()
    sheet.get_by_text("You missed this").click()
    sheet.get_by_label("What was wrong").fill("It is closed")
    sheet.get_by_role("button", name="Report it").click()
    expect(page.locator("main").get_by_text("You reported a miss")).to_be_visible()
    assert [miss.quote for miss in misses(Store(), "brief").read()] == ["The pier is open."]

    page.get_by_text("About this run").click()
    page.get_by_role("button", name="Accept these findings").click()
    expect(page.get_by_text("In the baseline")).to_be_visible()
