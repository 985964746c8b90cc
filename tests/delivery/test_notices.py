"""What reaches the reader, through a real SMTP server and apprise's own services on loopback."""

import json
import os
import pty
import re
import shutil
import subprocess
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller
from apprise import Apprise
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from mornings import Web
from playwright.sync_api import sync_playwright
from stored_runs import REPORT, at, command, configure, keep, wrong
from support import COMMAND

from qualitygate.agents.secrets import Secrets
from qualitygate.dashboard.board import build_board
from qualitygate.dashboard.delivery.lines import Line, fitted
from qualitygate.dashboard.delivery.mail_report import Note, report_for_mail
from qualitygate.dashboard.delivery.quoting import clip, harmless
from qualitygate.errors import GateError
from qualitygate.flows.notices import _fits, send_notice
from qualitygate.flows.server import free_port
from qualitygate.settings.config import load_config
from qualitygate.store import Store
from qualitygate.verdict import Doubt, Highlight

LEASE = "Sign the berth lease by noon."
INBOX = f"# Inbox\n\n- P0: {LEASE}\n"
HEADS = "Route|Vessel|Departures|Passengers|Vehicles|Freight|Delays|Fuel|Revenue|Load"
WIDE = f"|{HEADS}|\n{'|-' * 10}|\n|Outer isles|Kittiwake|14|412|96|31 t|2|4,100 l|$18,250.00|64%|\n"


@pytest.fixture
def mailbox():
    class Mailbox(list):
        async def handle_DATA(self, server, session, envelope):
            self.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    received = Mailbox()
    # An empty list would be taken for no handler.
    server = Controller(type("Handler", (), {"handle_DATA": received.handle_DATA})(), "127.0.0.1", free_port())
    server.start()
    received.url = f"mailto://127.0.0.1:{server.port}?from=gate@example.com&to=me@example.com"
    yield received
    server.stop()


def send(home, urls, content, agents="", on="red"):
    config = configure(home, f"{agents}[notify]\nurls = {json.dumps(urls)}\ncontent = '{content}'\non = '{on}'")
    send_notice(config, Store(), build_board(config, Store()), Secrets())


def posted(home, content, **options):
    with Web({"/": ""}) as web:
        send(home, [web.url.replace("http", "json") + "/"], content, **options)
    return [json.loads(request.body) for request in web.requests]


def urgent(report, words, level="P0"):
    return [Highlight(level=level, text=words, span=at(report, words))]


def keep_inbox():
    keep(agent="inbox", report=INBOX, highlights=urgent(INBOX, LEASE))


def test_counts_hold_no_text_and_an_urgent_item_is_no_reason_to_send_them(home):
    keep_inbox()
    assert not posted(home, "counts")
    keep([wrong()])
    [notice] = posted(home, "counts")
    assert notice["title"].endswith(": 1 of 2 red")
    assert notice["message"] == "brief: red, 1 error"


@pytest.mark.parametrize("content", ["highlights", "page"])
def test_an_urgent_item_is_reason_to_send_and_is_sent_once(home, content):
    keep()
    assert not posted(home, content)
    keep_inbox()
    [notice] = posted(home, content)
    assert notice["title"].endswith("0 of 2 red, 1 urgent")
    assert notice["message"].startswith(f"P0 (inbox): {LEASE}\n")
    assert not posted(home, content)
    assert LEASE not in "".join(path.read_text() for path in (home / "notices").glob("*.json"))


def test_highlights_warn_of_what_comes_from_a_red_report_and_give_the_right_value(home):
    keep([wrong()], highlights=urgent(REPORT, "The pier is open.", "alert") + urgent(REPORT, "carried **412** people"))
    lines = posted(home, "highlights")[0]["message"].splitlines()
    assert lines[0] == "Red: brief"
    assert lines[1].startswith("P0 (brief, this item is flagged): carried")
    assert lines[2] == "Alert (brief, red report, do not trust): The pier is open."
    assert re.search("412.*388", lines[4])


@pytest.mark.parametrize(
    "url",
    [
        "twilio://AC" + "a" * 32 + ":" + "b" * 32 + "@15555550100/15555550101",
        "tgram://123456789:abcdefg_hijklmnop/100",
        "discord://" + "1" * 24 + "/" + "a" * 64,
        "ntfy://127.0.0.1/topic",
        "pover://" + "a" * 30 + "@" + "b" * 30,
        "gchat://workspace/key/token",
        "kodi://127.0.0.1",
    ],
)
def test_the_lines_fit_one_message_of_each_service(url, monkeypatch):
    """Nothing is sent: apprise prepares the message, and `send` is replaced."""
    monkeypatch.delattr("socket.getaddrinfo")
    service, sent = Apprise.instantiate(url + "?overflow=split"), []
    service.send = lambda body, **_: sent.append(body) or True
    title = "qualitygate 2026-03-11: 1 of 3 red, 60 urgent"
    lines = [Line("P0 (inbox, red report, do not trust):", f"Pay Müller & Söhne (no. {n}) " * 9) for n in range(60)]
    body = fitted(lines, lambda text: _fits(service, title, text))
    assert Apprise(service).notify(title=title, body=body, body_format="text")
    assert len(sent) == 1
    assert "do not trust" in sent[0].replace("&nbsp;", " ")
    assert re.search(r"\d+(&nbsp;| )more$", sent[0])


def test_words_stay_words_in_chat_services():
    text = "@everyone <!channel> @**all** [pay](https://u@bank.example/?d=secret) ![](//x.example/p) 3*4*5 __a__ ||b||"
    assert not re.search(r"[@<*\[\]|_]|secret", harmless(text))
    plain = "Mail from odile@marina.example: net_total fell 6.2% (<5 days), to $1,400."
    assert harmless(f"{plain}\r\n\u202e") == plain


@given(st.integers(8, 40))
def test_a_cut_never_changes_a_figure(room):
    text = "It owes $14,000.50 and then 25 million or 1400万 more, by noon on Friday"
    cut = clip(text, room)
    assert len(cut) <= room
    assert text.startswith(cut[:-1])
    assert not cut[-2].isdigit()


def test_the_mail_has_badges_on_top_and_each_fault_with_its_right_value(home, mailbox):
    keep([wrong()], doubts=[Doubt(span=at(REPORT, "pier is open"), why="the log says that it closed")])
    keep_inbox()
    send(home, [mailbox.url], "page")
    [mail] = mailbox
    assert mail["subject"].endswith("1 of 2 red, 1 urgent")
    page, text = (mail.get_body([form]).get_content() for form in ("html", "plain"))
    order = [
        "brief: 1 error",
        "inbox: nothing wrong",
        LEASE,
        "Do not rely on",
        "The ferry carried 412 [",
        "388] people",
    ]
    for shown in (html.fromstring(page).text_content(), text):
        places = [shown.index(words) for words in order]
        assert places == sorted(places)
        assert "pier is open [Worth a look]" in shown
    assert "<style" not in page


def test_the_mail_marks_a_fault_in_the_baseline_and_one_that_the_reader_reported(home, mailbox, capsys):
    keep([wrong()])
    command(capsys, "baseline"), command(capsys, "missed", "brief", "It is shut", "--quote", "pier is open")
    send(home, [mailbox.url], "page", on="always")
    assert re.search(r"412 \[.*388\].*open \[You reported", mailbox[0].get_body(["plain"]).get_content())


def test_the_mail_passes_off_no_old_report_and_holds_no_reason_for_a_failure(home, mailbox):
    keep(days_ago=3)
    keep(agent="crashed", report="", failures=["the agent said: private words"])
    send(home, [mailbox.url], "page", agents="[agents.brief]\nschedule = '05:00'\n")
    text = mailbox[0].get_body(["plain"]).get_content()
    assert text.count("Do not rely on this section") == 2
    assert "ferry" not in text
    assert "private words" not in text
    assert "checks:" not in text


@pytest.mark.parametrize("name", ["report.md", "report.html", "report.txt"])
def test_a_report_cannot_bring_markup_of_its_own_into_the_mail(home, mailbox, name):
    with Web({}) as web:
        hostile = (
            f'<p class="badge green" style="position:fixed">412</p><img src="{web.url}/p"><script>x()</script>'
            f'<link rel="stylesheet" href="{web.url}/s"></div></td></table><a href="javascript:x()">go</a>\x0b'
        )
        fault = wrong(truth="<img src=x>\x00", report=hostile)
        keep([fault], report=hostile, name=name, highlights=urgent(hostile, hostile))
        send(home, [mailbox.url], "page")
    assert not web.requests
    page = html.fromstring(mailbox[0].get_body(["html"]).get_content())
    assert not page.xpath("//img|//script|//link|//*[contains(@style, 'position')]|//a[contains(@href, 'script:')]")
    assert len(page.find_class("badge")) == 2


@given(st.lists(st.sampled_from([*WIDE.splitlines(True), "<table>", "<td>", "</p>", "\x01", "&#1;", "412", "\n", "é"])))
def test_any_report_can_be_drawn_for_mail(pieces):
    report = "412 people\n\n" + "".join(pieces)
    drawn, _ = report_for_mail(report, "report.md", [Note((0, 3), "red", "388")], 100_000)
    assert "412 [388] people" in html.fromstring(drawn).text_content()


def test_the_mail_fits_a_phone(home, mailbox):
    report = f"# Ferries\n\n{WIDE}\nSee https://example.com/{'long' * 40}\n"
    keep([wrong(report=report)], report=report)
    send(home, [mailbox.url], "page")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_viewport_size({"width": 390, "height": 800})
        page.set_content(mailbox[0].get_body(["html"]).get_content())
        assert page.evaluate("[...document.querySelectorAll('*')].every(e => e.getBoundingClientRect().right <= 390)")
        assert "Passengers\xa0412 [" in page.inner_text(".report")


def test_a_service_that_is_down_does_not_cost_the_others_their_notice(home, mailbox):
    keep([wrong()])
    with Web({"/": (500, {}, "")}) as down, pytest.raises(GateError, match="could not be delivered"):
        send(home, [down.url.replace("http", "json") + "/", mailbox.url], "page")
    assert len(mailbox) == 1


@pytest.mark.parametrize(
    ("choice", "urls", "on"), [("none", 0, "red"), ("highlights", 1, "red"), ("page", 1, "always")]
)
def test_init_writes_the_choice(capsys, choice, urls, on):
    assert ("NOTICE_URL" in command(capsys, "init", "--notify", choice)[1]) == bool(urls)
    notify = load_config().notify
    assert (len(notify.urls), notify.on, notify.content) == (urls, on, choice if urls else "counts")


def test_init_asks_at_a_terminal_and_says_what_each_choice_sends():
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"none\neverything\nPage\n")
    said = subprocess.run([*COMMAND, "init"], stdin=terminal, capture_output=True, text=True, check=True).stdout
    os.close(keyboard), os.close(terminal)
    assert "No text of a report leaves this machine" in said
    assert load_config().notify.content == "page"
