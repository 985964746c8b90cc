"""Mail as services and spreadsheets export it: the Gmail API, Microsoft Graph, and plain JSON or CSV."""

import base64
import html
from email.message import Message

from qualitygate.errors import GateError
from qualitygate.sources.calendar_exports import event_time
from qualitygate.sources.columns import key
from qualitygate.sources.fields import MESSAGE, FieldLookup, Tree, field_text
from qualitygate.sources.file import File, is_utf8, join_places
from qualitygate.sources.mail import (
    add_attachment,
    mail_stamp,
    message_document,
    name_attachment,
    parse_message,
    split_address,
)
from qualitygate.sources.model import Document, Event
from qualitygate.sources.passages import add_paragraph, add_title
from qualitygate.sources.replies import add_html_body, add_plain_body
from qualitygate.sources.stamps import with_clock
from qualitygate.sources.tidying import is_html


def exported_message(file: File, record: FieldLookup, place: str, day_first: bool | None) -> Document:
    payload = next((value for _, value in record.all(("payload",)) if isinstance(value, dict)), None)
    raw = record.text(("raw",))
    if (payload is None and not raw) or record.has(MESSAGE.subject):
        return _plain_export(file, record, place, day_first)
    document = message_document(file, parse_message(_unpacked(raw)) if payload is None else _gmail_part(payload), place)
    document.published = document.published or record.stamp(("internaldate",))
    if len(document.passages) <= 1:  # fetched without its body
        add_paragraph(document, html.unescape(record.text(("snippet",))), join_places(place, "snippet"))
    return document


def _gmail_part(payload: dict[str, Tree]) -> Message:
    """The service has already undone each part's transfer encoding."""
    message = Message()
    for header in _objects(payload.get("headers", "")):
        if str(header.get("name")).lower() != "content-transfer-encoding":
            message.set_raw(str(header.get("name")), str(header.get("value", "")))
    kind = str(payload.get("mimeType") or "text/plain")
    if message.get_content_type() != kind:
        del message["Content-Type"]
        message["Content-Type"] = kind
    if payload.get("filename") and not message.get_filename():
        del message["Content-Disposition"]
        message.add_header("Content-Disposition", "attachment", filename=str(payload["filename"]))
    data = _unpacked("".join(str(body.get("data", "")) for body in _objects(payload.get("body", ""))))
    if parts := _objects(payload.get("parts", "")):
        message.set_payload([*map(_gmail_part, parts)])
    else:
        if is_utf8(data) and b"\x1b" not in data:  # text often comes as UTF-8, whatever the mail declared
            message.set_param("charset", "utf-8")
        message["Content-Transfer-Encoding"] = "base64"
        message.set_payload(base64.b64encode(data).decode())
    return message


def _plain_export(file: File, record: FieldLookup, place: str, day_first: bool | None) -> Document:
    document = Document("message", file.source, place)
    senders = [split_address(_addresses(value)) for _, value in record.all(MESSAGE.sender)]
    document.author = record.text(MESSAGE.sender_name) or next((name for name, _ in senders if name), "")
    document.sender = next((address for _, address in senders if address), "")
    document.recipients = ", ".join(_addresses(value) for _, value in record.all(MESSAGE.recipients))
    sent = record.stamp(MESSAGE.sent, day_first) or mail_stamp(record.text(MESSAGE.sent)) or record.any_stamp(day_first)
    document.published = sent and with_clock(sent, record.text(("time",)))
    for name, value in record.all(MESSAGE.body):
        if key(name) in ("textbody", "htmlbody") and not isinstance(value, str):
            continue  # JMAP lists the parts here, and gives their text in `bodyValues`
        body = field_text(value, "\n\n")
        (add_html_body if is_html(body) else add_plain_body)(document, body, join_places(place, name))
        break
    add_title(document, record.text(MESSAGE.subject), join_places(place, "subject"))
    for _, attachments in record.all(("attachments",)):
        for attachment in attachments if isinstance(attachments, list) else [attachments]:
            _add_exported_attachment(document, file, attachment)
    _add_meeting(document, record)
    return document


def _add_exported_attachment(document: Document, file: File, attachment: Tree) -> None:
    fields = FieldLookup(attachment if isinstance(attachment, dict) else {"name": attachment})
    name = fields.text(("name", "filename")) or "attachment"
    if fields.text(("isinline",)) == "true":
        return
    name_attachment(document, name)
    if fields.text(("contenttype", "mimetype")).startswith("image/"):
        return
    if packed := fields.text(("contentbytes", "data")):
        add_attachment(document, file, name, _unpacked(packed))
    elif text := fields.text(("text", "content")):
        add_attachment(document, file, name, text.encode())


def _add_meeting(document: Document, record: FieldLookup) -> None:
    """Graph gives an invitation's times as fields of the message."""
    try:
        start, end = (event_time(record, (key,), None) for key in ("startdatetime", "enddatetime"))
    except GateError as error:
        document.unread.append(f"{join_places(document.place, 'invitation')}: {error}")
        return
    if start:
        status = "cancelled" if record.text(("meetingmessagetype",)) == "meetingCancelled" else ""
        document.events.append(Event(document.title, start, end, status, document.place))


def _addresses(value: Tree) -> str:
    """As a header would write them."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return ", ".join(map(_addresses, value))
    fields = FieldLookup(value)
    inner = [item for item in value.values() if not isinstance(item, str)]  # services wrap it under many names
    if inner and not any("@" in item for item in value.values() if isinstance(item, str)):
        return _addresses(inner[0])
    name, address = fields.text(("name", "displayname")), fields.text(("address", "email", "emailaddress", "addr"))
    if fields.has(("host",)):  # as IMAP gives it
        address = address or f"{fields.text(('mailbox',))}@{fields.text(('host',))}"
    address = address or next((item for item in value.values() if isinstance(item, str) and "@" in item), "")
    return f'"{name.replace(chr(34), "")}" <{address}>' if name and address else address or name


def _objects(value: Tree) -> list[dict[str, Tree]]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def _unpacked(text: str) -> bytes:
    try:
        return base64.urlsafe_b64decode(text + "===")
    except ValueError:
        return text.encode()
