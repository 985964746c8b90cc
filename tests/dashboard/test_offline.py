"""The file that the collector writes, from real checks to a browser, with nothing beside it."""

import shlex
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from browsing import open_file
from playwright.sync_api import expect
from stored_runs import command, configure, keep, wrong
from support import run, write

from qualitygate.accepted import acceptances
from qualitygate.learning.misses import misses
from qualitygate.store import Store


def type_in(capsys, line):
    words = shlex.split(line)
    return command(capsys, *words[words.index("qualitygate") + 1 :])


@pytest.mark.parametrize(("name", "flags"), [("dashboard.html", []), ("run.html", ["--agent", "brief"])])
def test_the_file_works_alone_in_a_folder(page, home, tmp_path, name, flags):
    write(tmp_path, {"brief.md": "The ferry carried 412 people.", "log.txt": "The ferry carried 388 people."})
    earlier = keep(days_ago=2, record={"counts": False, "attempts": 2})
    keep(days_ago=2, record={"attempt": 2, "attempts": 2})
    assert run("check", "brief.md", "--source", "log.txt", "--judge", "none", cwd=tmp_path).returncode == 1
    attempts = {"attempts": [{"attempt": 1, "run": earlier.id, "badge": "red"}]}
    keep(agent="retried", record={"attempt": 2, "attempts": 2, "details": attempts})
    assert run("collect", *flags).returncode == 0
    (alone := tmp_path / "phone").mkdir()
    shutil.copy(home / name, alone)
    shutil.rmtree(home)

    loaded = []
    page.on("request", lambda request: loaded.append(request.url))
    page.goto((alone / name).as_uri())
    page.locator(".report mark").click()
    expect(page.get_by_role("dialog")).to_contain_text("The ferry carried 388 people.")
    leads_nowhere = (
        "links => links.map((a) => a.getAttribute('href')).filter((to) => !document.getElementById(to.slice(1)))"
    )
    assert page.locator("a[href]").evaluate_all(leads_nowhere) == []
    expect(page.locator("form")).to_have_count(0)
    assert [url for url in loaded if not url.startswith("data:")] == [page.url]


def test_a_bar_of_the_history_tells_of_its_day_and_how_to_see_it_whole(page, home, capsys):
    keep([wrong()], days_ago=3), keep()
    open_file(page, home)
    page.locator(".history [data-day]").first.click()
    sheet = page.get_by_role("dialog")
    expect(sheet).to_contain_text("Errors"), expect(sheet).to_contain_text("1 open finding")
    assert type_in(capsys, sheet.locator("code").inner_text())[0] == 0
    assert "Passengers: 388" in (home / "run.html").read_text()


def test_the_commands_on_a_past_runs_page_act_on_that_run(page, home, capsys):
    old = keep([wrong()], days_ago=3)
    keep([wrong()])
    command(capsys, "collect", "--agent", "brief", "--run", old.id)
    page.goto((home / "run.html").as_uri())
    dismiss, missed, replay = page.locator(".command code").all_text_contents()
    assert old.id in type_in(capsys, replay)[1]
    assert type_in(capsys, dismiss)[0] == type_in(capsys, missed.replace("THE WORDS AT FAULT", "pier"))[0] == 0
    entries = acceptances(Store(), "brief", "dismissals").read() + misses(Store(), "brief").read()
    assert [entry.run for entry in entries] == [old.id, old.id]


class _Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response({"/gone": 404, "/busy": 503}.get(self.path, 200))
        self.end_headers()

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Site) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("brief.md", "- The pier is open. [More]({})\n"),
        ("brief.html", '<p>The pier is open. <a href="{}">More</a></p>'),
        ("brief.txt", "The pier is open. {}\n\n"),
    ],
)
def test_a_dead_link_goes_from_the_command_to_a_mark_on_the_page(page, home, tmp_path, site, name, line):
    fine, gone, busy = urls = [f"http://127.0.0.1:{site.server_port}/{path}" for path in ("fine", "gone", "busy")]
    configure(home, '[agents.brief]\ncheck_links = true\nallow_link_hosts = ["127.0.0.1"]\n')
    write(tmp_path, {name: "".join(map(line.format, urls)), "log.txt": "\n".join(["The pier is open.", *urls])})
    assert run("check", name, "--source", "log.txt", cwd=tmp_path).returncode == 1
    assert set(site.asked) == {"/fine", "/gone", "/busy"}

    site.asked.clear()
    open_file(page, home)
    expect(page.locator(".lights li", has_text="Links")).to_contain_text("1 found")
    expect(page.locator(".callout")).to_contain_text(f"{busy} was not checked")
    expect(page.locator(f".report a[href='{fine}']")).to_be_visible()
    page.locator(".report .m-red", has_text=gone).click()
    expect(page.get_by_role("dialog")).to_contain_text("The link is dead")
    assert site.asked == []
