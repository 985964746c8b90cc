import base64
from email.message import EmailMessage

import pytest
from source_files import iso, one, pdf, read, texts

HEAD = "From: Ana Voss <Ana@Mill.example>\nTo: pat@x.example\nSubject: Rent\nDate: Tue, 10 Mar 2026 09:00:00 +0100\n"
INVITATION = (
    "BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Review\nDTSTART;TZID=W. Europe Standard Time:20260312T150000\n"
    "DURATION:PT45M\nLOCATION:Room 4\nEND:VEVENT\nEND:VCALENDAR\n"
)


def mail(body="It is due."):
    message = EmailMessage()
    for line in HEAD.splitlines():
        name, value = line.split(": ")
        message[name] = value
    message.set_content(body)
    return message


def packed(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


HEADERS = [dict(zip(("name", "value"), line.split(": "), strict=True)) for line in HEAD.splitlines()]
SENT = "2026-03-10T09:00:00+01:00"
ANA = {"name": "Ana Voss", "address": "Ana@Mill.example"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("m.eml", f"{HEAD}\nIt is due."),
        ("m.eml", f"{HEAD}\nIt is due.".replace("\n", "\r\n").encode("utf-16")),
        ("m.eml", f"{HEAD}\nIt is due.".replace("Date:", "Date :").replace("09:00", "09(nine):00")),
        ("m.eml", f"{HEAD}Content-Type: text/html; charset=nonsense\n\n<p>It is <b>due</b>.</p>"),
        ("m.eml", f"{HEAD}\nIt is due.".replace("\n", "\r")),
        ("m.eml", f"{HEAD}Content-Transfer-Encoding: quoted-printable\n\nIt is d=\nu=65.".replace("\n", "  \n")),
        ("m.json", {"Subject": "Rent", "Body": "It is due.", "From": {"Mailbox": ANA}, "ArrivalTime": SENT}),
        ("cur/1773129600.M1.host:2,S", f"{HEAD}\nIt is due."),
        ("Inbox", f"From - Tue Mar 10 08:00:00 2026\n{HEAD}\nIt is due.\n"),
        ("m.json", {"id": "1", "threadId": "1", "raw": packed(f"{HEAD}\nIt is due.")}),
        (
            "m.json",
            {
                "threadId": "1",
                "payload": {
                    "mimeType": "multipart/alternative",
                    "headers": HEADERS,
                    "parts": [
                        {"mimeType": "text/plain", "body": {"data": packed("It is due.")}},
                        {"mimeType": "text/html", "body": {"data": packed("<p>It is due.</p>")}},
                    ],
                },
            },
        ),
        ("m.json", {"messages": [{"threadId": "1", "snippet": "It is due.", "payload": {"headers": HEADERS}}]}),
        (
            "m.json",
            {
                "value": [
                    {
                        "subject": "Rent",
                        "from": {"emailAddress": ANA},
                        "sentDateTime": SENT,
                        "bodyPreview": "It",
                        "body": {"contentType": "html", "content": "<p>It is due.</p>"},
                    }
                ]
            },
        ),
        ("m.jsonl", {"from": "Ana Voss <Ana@Mill.example>", "subject": "Rent", "date": SENT, "text": "It is due."}),
        (
            "m.json",
            [
                {
                    "from": [ANA],
                    "subject": "Rent",
                    "receivedAt": SENT,
                    "textBody": [{"partId": "1"}],
                    "bodyValues": {"1": {"value": "It is due."}},
                }
            ],
        ),
        (
            "m.csv",
            f"Sender Name,Sender Email,Subject,Received,Body\nAna Voss,Ana@Mill.example,Rent,{SENT},It is due.\n",
        ),
    ],
)
def test_one_mail_reads_the_same_in_every_form(name, content):
    found = one(name, content)
    assert (found.kind, found.author, found.sender) == ("message", "Ana Voss", "ana@mill.example")
    assert (texts(found), iso(found.published)) == (["Rent", "It is due."], SENT)


def test_encoded_and_raw_header_fields():
    assert one("m.eml", HEAD.replace("Rent", "=?utf-8?q?Caf=C3?=\n =?utf-8?q?=A9?= bill")).title == "Café bill"
    assert one("m.eml", HEAD.replace("Rent", "Café").encode("cp1252")).title == "Café"


def test_a_display_name_cannot_pose_as_the_address():
    assert one("m.eml", HEAD.replace("Ana Voss", '"<boss@x.example>"')).sender == "ana@mill.example"


def test_a_bad_date_leaves_the_mail_undated():
    assert one("m.eml", HEAD.replace("Tue, 10 Mar 2026", "soon")).published is None


def test_a_mailbox_is_split_only_at_real_separators():
    entry = f"From a@x.example Tue Mar 10 08:00:00 2026\n{HEAD}\nFrom 9:30 on we meet.\n\n>From here too.\n\n"
    found = read("m.mbox", entry * 2)
    assert [d.place for d in found] == ["message 1", "message 2"]
    assert texts(found[0], quoted=False) == ["Rent", "From 9:30 on we meet.", "From here too."]
    assert read("m.mbox", "") == []


@pytest.mark.parametrize(
    "content",
    [
        f"{HEAD}\nOne.\n\n-----\n\n{HEAD}\nTwo.\n",
        f"{HEAD}\nOne.\n\n{HEAD}\nTwo.\n",
        "".join(f"## Rent\n**From:** ana@mill.example\n**Date:** {SENT}\n\n{body}\n\n" for body in ("One.", "Two.")),
    ],
)
def test_mails_pasted_into_a_text_file(content):
    assert [(d.sender, iso(d.published), texts(d)) for d in read("inbox.txt", content)] == [
        ("ana@mill.example", SENT, ["Rent", body]) for body in ("One.", "Two.")
    ]


def test_a_pasted_reply_keeps_the_mail_that_it_quotes():
    assert "Two." in texts(one("m.txt", f"{HEAD.replace('Rent', 'Re: Rent')}\nOne.\n\n{HEAD}\nTwo.\n"), quoted=True)


@pytest.mark.parametrize(
    "earlier",
    [
        "On 9 Mar 2026, Pat wrote:\n> Pay 500.",
        "On Mon, Mar 9, 2026 at 8:00 AM Pat <pat@x.example>\nwrote:\n\nPay 500.",
        "Am 09.03.2026 um 08:00 schrieb Pat:\n> Pay 500.",
        "-----Original Message-----\nPay 500.",
        "---------- Forwarded message ---------\nFrom: Pat\n\nPay 500.",
        "From: Pat\nSent: Monday\nSubject: Rent\n\nPay 500.",
        "<html><p>Make it 400.</p><div>On 9 Mar 2026, Pat wrote:</div><blockquote>Pay 500.</blockquote></html>",
    ],
)
def test_an_earlier_mail_is_marked_as_quoted(earlier):
    found = one("m.eml", f"{HEAD}\n{earlier}" if earlier.startswith("<") else f"{HEAD}\nMake it 400.\n\n{earlier}")
    assert texts(found, quoted=False) == ["Rent", "Make it 400."]
    assert "Pay 500." in texts(found, quoted=True)


def test_an_answer_below_a_quotation_is_the_senders_own():
    assert "No." in texts(one("m.eml", f"{HEAD}\nOn 9 Mar 2026, Pat wrote:\n> Pay 500?\n\nNo.\n"), quoted=False)


def test_a_stub_of_plain_text_yields_to_the_html():
    message = mail("View online.")
    message.add_alternative("<p>The rent rises to 500 from the first of next month.</p>", subtype="html")
    assert "500" in one("m.eml", message.as_bytes()).text


def test_attachments_are_read_or_named_as_unread():
    message = mail()
    message.add_attachment("Item;Net\nRent;1.200,50\n", subtype="csv", filename="bill.csv")
    message.add_attachment(pdf(None), maintype="application", subtype="pdf", filename="scan.pdf")
    message.add_attachment(INVITATION, subtype="calendar")
    message.add_attachment(INVITATION.encode(), maintype="application", subtype="ics", filename="invite.ics")
    message.add_attachment(mail("Pay 500."))
    found = one("m.eml", message.as_bytes())
    assert (found.tables[0].rows, found.tables[0].places) == ([["Rent", "1.200,50"]], ["bill.csv, line 2"])
    assert found.unread == ["scan.pdf: it is a scanned PDF, with no text layer to read"]
    assert [(iso(e.start), iso(e.end)) for e in found.events] == [
        ("2026-03-12T15:00:00+01:00", "2026-03-12T15:45:00+01:00")
    ]
    assert found.events[0].sentence == "Review: Thursday 12 March 2026, 15:00 to 15:45 CET"
    assert "Pay 500." in texts(found, quoted=True)


def test_mails_within_mails_end_at_the_limit():
    message = mail()
    for _ in range(8):
        inner, message = message, mail()
        message.add_attachment(inner)
    assert "over the limit" in one("m.eml", message.as_bytes()).unread[0]


def test_a_cancelled_invitation_says_so():
    [event] = one("i.ics", INVITATION.replace("BEGIN:VEVENT", "METHOD:CANCEL\nBEGIN:VEVENT")).events
    assert (event.title, event.status) == ("Review", "cancelled")


@pytest.mark.parametrize(
    "above", [">From a@x.example\n", "X-A: 1\nlost its indent\n", "X-A: \0\n", "Content-Type: a/b; name*0=a; name*=b\n"]
)
def test_a_damaged_header_costs_nothing_else(above):
    found = one("a.eml", f"{above}{HEAD}\nIt is due.")
    assert (found.title, iso(found.published)) == ("Rent", SENT)


@pytest.mark.parametrize("name", ["a.eml", "a.mbox"])
def test_the_envelope_dates_a_mail_without_a_date(name):
    found = one(name, "From a@x.example Tue Mar 10 09:00:00 2026\nFrom: a@x.example\n\nIt is due.")
    assert iso(found.published) == "2026-03-10T09:00:00"
