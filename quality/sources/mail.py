"""Mail in its own format: one message, or an mbox of many."""

import re
from collections.abc import Iterator
from datetime import UTC
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.parser import BytesParser
from email.utils import parsedate_to_datetime

from qualitygate.errors import GateError
from qualitygate.limits import MAX_ATTACHMENT_DEPTH, MAX_MESSAGES
from qualitygate.sources.file import File, join_places
from qualitygate.sources.model import Document, Event, Passage, Stamp
from qualitygate.sources.passages import add_title
from qualitygate.sources.replies import add_html_body, add_plain_body
from qualitygate.sources.stamps import find_stamps, parse_stamp
from qualitygate.sources.tidying import tidy

_SEPARATOR = re.compile(rb"^From (.{1,200}\d:\d\d.{0,60})\n(?=[\w-]+:)", re.MULTILINE)
_ADDRESS = re.compile(r"(?<![\w.+'=%-])[\w.+'=%-]++@[\w.-]+")
_SUFFIXES = {"text/calendar": ".ics", "text/csv": ".csv", "text/html": ".html", "application/json": ".json"}
_DECORATION = (
    "image/",
    "audio/",
    "video/",
    "application/pgp",
    "application/pkcs7-signature",
    "application/x-pkcs7-signature",
)
_STUB_LENGTH = 400
# Headers that the document shows in another way, and those that only tell how the mail travelled.
_NOT_A_FIELD = re.compile(
    r"from|to|subject|date|received.*|return-path|delivered-to|mime-version|content-.*|references|thread-.*|arc-.*"
    r"|message-id|in-reply-to|dkim-.*|domainkey-.*|authentication-.*|x-(?!priority|msmail-priority|gmail-labels|status|keywords|spam-flag).*"
)


def read_message(file: File) -> list[Document]:
    data = _bytes(file)
    if file.name.lower().endswith(".emlx") and (length := re.match(rb"(\d{1,9}) *\n", data)):  # Apple Mail
        data = data[length.end() : length.end() + int(length[1])]
    message = parse_message(data)
    if not message.keys():
        raise GateError("it is not a mail: it has no header fields")
    return [message_document(file, message, "")]


def read_mailbox(file: File) -> list[Document]:
    before, *pieces = _SEPARATOR.split(_bytes(file))
    parts = pieces[1::2]
    if before.strip():
        raise GateError('it is not an mbox: it does not start with a "From " line')
    if len(parts) > MAX_MESSAGES:
        raise GateError(f"it is over the limit of {MAX_MESSAGES:,} messages")
    unescaped = (re.sub(rb"(?m)^>(>*From )", rb"\1", part) if b">From " in part else part for part in parts)
    documents = [message_document(file, parse_message(part), f"message {n}") for n, part in enumerate(unescaped, 1)]
    for document, envelope in zip(documents, pieces[::2], strict=True):
        document.published = document.published or _delivered(envelope.decode(errors="replace"))
    return documents


def _delivered(envelope: str) -> Stamp | None:
    """The time in a "From " line, after the sender."""
    return mail_stamp(envelope.removeprefix("From ").strip().partition(" ")[2])


def parse_message(data: bytes) -> Message:
    data = data.lstrip().replace(b"\r\n", b"\n")
    if b" \n" in data:  # spaces on a blank line would hide the header's end, and after "=" a soft line break
        data = re.sub(rb"(?m)^ +$(?!\n[\w-]+:|\n[ \t]+\S)|(?<==) +$", b"", data)
    head, gap, body = data.partition(b"\n\n")
    head = re.sub(rb"(?m)^([\w-]+)[ \t]+:", rb"\1:", head)  # an obsolete spelling, at which the parser would stop
    # So it would at a line that lost its indent. In a typed mail, the body may follow the last field without a gap.
    is_sent = re.search(rb"(?mi)^(?:received|message-id|mime-version):", head)
    date = re.search(rb"(?mi)^date:", head)
    end = len(head) if is_sent else date.end() if date else 0
    head = re.sub(rb"\n(?![ \t]|[!-9;-~]+:|--)", b"\n ", head[:end]) + head[end:]
    if first := re.search(rb"(?m)^(?:From |[\w-]+:)", head):
        head = head[first.start() :]
    return BytesParser().parsebytes(head + gap + body)


def message_document(file: File, message: Message, place: str) -> Document:
    fields: dict[str, str] = {}
    for name, value in message.raw_items():
        fields.setdefault(name.lower(), value)
    document = Document("message", file.source, place)
    document.author, document.sender = split_address(_decoded(fields.get("from") or fields.get("sender", "")))
    document.recipients = ", ".join(_decoded(fields[name]) for name in ("to", "cc") if fields.get(name))
    received = fields.get("received", "").rpartition(";")[2]
    document.published = (
        mail_stamp(fields.get("date") or fields.get("sent", ""))
        or mail_stamp(received)
        or _delivered(message.get_unixfrom() or "")
    )
    parts = list(_parts(message))
    for part in sorted(parts, key=lambda part: not _is_body(part)):
        try:
            _add_part(document, file, part)
        except (GateError, ValueError, LookupError, TypeError) as error:  # one bad part does not cost the mailbox
            document.unread.append(f"{join_places(place, part.get_content_type())}: {error}")
    add_title(document, _decoded(fields.get("subject", "")), join_places(place, "subject"))
    document.fields = {
        name: text for name, value in fields.items() if not _NOT_A_FIELD.fullmatch(name) and (text := _decoded(value))
    }
    return document


def mail_stamp(text: str) -> Stamp | None:
    text = re.sub(r" ?: ?", ":", _decoded(re.sub(r"\([^()]*\)", "", text[:200])))
    if stamp := parse_stamp(text):
        return stamp
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):  # a weekday in another language, or an impossible time of day
        return next((found.stamp for found in find_stamps(text)), None)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)) if 1900 < moment.year < 2200 else None


def split_address(text: str) -> tuple[str, str]:
    """The display name and the address. One in angle brackets outranks any that the name imitates."""
    text = text[:1000]
    unquoted = re.sub(r'"(?:[^"\\]|\\.)*"', lambda match: " " * len(match[0]), text)
    if bracketed := re.search(r"<([^<>@]+@[^<>]+)>", unquoted):
        return tidy(text[: bracketed.start()]).strip("\"' ").replace('\\"', '"'), bracketed[1].strip().lower()
    if bare := _ADDRESS.search(unquoted) or _ADDRESS.search(text):
        return tidy(text[: bare.start()] + text[bare.end() :]).strip("\"'()[], "), bare[0].strip("'").lower()
    return tidy(text).strip('"'), ""


def add_attachment(document: Document, file: File, name: str, data: bytes, charset: str | None = None) -> None:
    """Reads an attachment like any other file, and makes its content part of the mail."""
    place = join_places(document.place, name)
    try:
        if file.depth >= MAX_ATTACHMENT_DEPTH:
            raise GateError(f"it is over the limit of {MAX_ATTACHMENT_DEPTH} attachments within one another")
        if not data:
            raise GateError("its content is not in the file")
        assert file.read_attachment
        _, contents = file.read_attachment(File(file.source, data, name, file.depth + 1, charset))
    except GateError as error:
        document.unread.append(f"{place}: {error}")
        return
    for content in contents:
        if content.events and all(_is_known(document, event) for event in content.events):
            continue  # an invitation comes both inline and attached
        if content.kind == "message":
            content.passages.insert(0, Passage(tidy(f"From: {content.author} {content.sender}"), file.source, "from"))
        for passage in content.passages:
            passage.place = join_places(place, passage.place)
            passage.quoted |= content.kind == "message"
        for table in content.tables:
            table.places = [join_places(place, row) for row in table.places]
        for event in content.events:
            event.place = join_places(place, event.place)
        document.fields |= {f"{name}.{key}": text for key, text in content.fields.items()}
        document.passages += content.passages
        document.tables += content.tables
        document.events += content.events
        document.links += content.links
        document.unread += [join_places(place, reason) for reason in content.unread]


def name_attachment(document: Document, name: str) -> None:
    document.passages.append(
        Passage(f"Attachment: {tidy(name)}", document.source, join_places(document.place, "attachments"))
    )


def _is_known(document: Document, event: Event) -> bool:
    return any((event.title, event.start) == (known.title, known.start) for known in document.events[:50])


def _bytes(file: File) -> bytes:
    data = file.text.encode() if file.is_wide else file.data.removeprefix(b"\xef\xbb\xbf").lstrip()
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def _decoded(value: str) -> str:
    text = value if value.isascii() else _text(value.encode(errors="surrogateescape"), None)
    if "=?" in text:
        # Neighbouring encoded words belong together, and may split a character between them.
        text = re.sub(r"(?:=\?[^?\s]+\?[bBqQ]\?[^?]*\?=(?:\s+(?==\?))?)+", _decoded_words, text)
    return tidy(text)


def _decoded_words(match: re.Match[str]) -> str:
    try:
        return "".join(
            _text(data, charset) if isinstance(data, bytes) else data for data, charset in decode_header(match[0])
        )
    except HeaderParseError:
        return match[0]


def _text(data: bytes, charset: str | None) -> str:
    try:
        return File("", data, "", charset=charset).text
    except GateError:  # one bad byte does not cost the whole mail
        return data.decode(errors="replace").replace("\0", "")


def _parts(message: Message) -> Iterator[Message]:
    if message.get_content_maintype() != "multipart" or not message.is_multipart():
        yield message
        return
    children = [child for child in message.get_payload() if isinstance(child, Message)]
    parts = [part for child in children for part in _parts(child)]
    if message.get_content_subtype() == "alternative":
        plain, rich = (
            [p for p in parts if _is_body(p) and p.get_content_subtype() == kind] for kind in ("plain", "html")
        )
        left_out = plain if rich and _rich_says_more(plain, rich) else rich
        parts = [part for part in parts if part not in left_out]
    yield from parts


def _rich_says_more(plain: list[Message], rich: list[Message]) -> bool:
    """Newsletters put "view this in your browser" in the plain part, and only HTML keeps a table's shape."""
    length = sum(len(_payload(part).strip()) for part in plain)
    html = b"".join(map(_payload, rich))
    if not length or re.search(rb"(?i)<th[\s>]", html):
        return True
    return length < _STUB_LENGTH and len(re.sub(rb"(?is)<style.*?(?:</style>|\Z)|<[^<>]*>|\s", b"", html)) > 2 * length


def _payload(part: Message) -> bytes:
    encoding = str(part.get("Content-Transfer-Encoding", ""))
    if encoding != encoding.strip():  # else the library would leave the part undecoded
        part.replace_header("Content-Transfer-Encoding", encoding.strip())
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _filename(part: Message) -> str:
    try:
        return part.get_filename() or ""
    except (TypeError, ValueError):  # the library fails on a name that is continued wrongly
        return ""


def _is_body(part: Message) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html") or part.get_content_maintype() == "multipart"
    return is_text and not _filename(part)


def _add_part(document: Document, file: File, part: Message) -> None:
    kind = part.get_content_type()
    if _is_body(part):
        text = _text(_payload(part), part.get_content_charset())
        if kind == "text/html" or text.lstrip()[:14].lower().startswith(("<html", "<!doctype html")):
            add_html_body(document, text, document.place)
        else:
            add_plain_body(document, text, document.place or "body")
        return
    name = _decoded(_filename(part))
    if name and (part.get_content_disposition() == "attachment" or not kind.startswith(_DECORATION)):
        name_attachment(document, name)
    if kind == "message/rfc822" and part.is_multipart():
        inner = part.get_payload(0)
        if isinstance(inner, Message):
            add_attachment(document, file, "attached.eml", _flattened(inner))
    elif not kind.startswith(_DECORATION) and not part.is_multipart():
        fallback = "attachment" + _SUFFIXES.get(kind, "")
        add_attachment(document, file, name or fallback, _payload(part), part.get_content_charset())


def _flattened(message: Message) -> bytes:
    try:
        return message.as_bytes()
    except (ValueError, LookupError, HeaderParseError):
        return b""
