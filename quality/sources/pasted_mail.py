"""Several mails pasted into one text or Markdown file."""

import re

from qualitygate.sources.columns import key
from qualitygate.sources.fields import MESSAGE
from qualitygate.sources.file import File
from qualitygate.sources.mail import message_document, parse_message
from qualitygate.sources.model import Document
from qualitygate.sources.plain import read_prose

_FIELD = re.compile(r"(?:[-*] )?\**([^\W\d][\w-]{0,40})(?::\**|\**:)[ \t]+(.*)")
_IMAP = r"\* \d+ FETCH .*|\)|\w+ OK (?:UID )?FETCH.*"
_DIVIDER = re.compile(r"[-=*_]{3,}(?: *(?:e-?mail|message) *#?\d+ *[-=*_]*)?|#+ (.*)|" + _IMAP, re.IGNORECASE)
_NAMES = {
    **dict.fromkeys(MESSAGE.sender, "from"),
    **dict.fromkeys(MESSAGE.subject, "subject"),
    **dict.fromkeys(MESSAGE.sent, "date"),
    "an": "to",
}
_REPLY = re.compile(r"(?:re|fwd?|aw|wg):", re.IGNORECASE)


def read_pasted(file: File) -> list[Document]:
    mails: list[tuple[int, dict[str, str], list[str]]] = []
    lines = file.text.split("\n")
    index, above = 0, ""
    while index < len(lines):
        fields, end = _header(lines, index)
        divider = _DIVIDER.fullmatch(above)
        # Below a reply, a header with nothing to set it off belongs to the mail that the reply quotes.
        is_quoted = (
            mails and not divider and (_REPLY.match(mails[-1][1].get("subject", "")) or above.endswith(("--", ":")))
        )
        if "from" in fields and len(fields) > 1 and (not is_quoted or "message-id" in fields):
            mails.append((index + 1, {"subject": (divider and divider[1]) or ""} | fields, []))
        elif mails:
            mails[-1][2].extend(lines[index:end])
        above = lines[end - 1].strip() or above
        index = end
    documents = []
    for line, fields, body in mails:
        _drop_divider(body)
        header = "".join(f"{name}: {value}\n" for name, value in fields.items() if name.isascii())
        message = parse_message((header + "\n" + "\n".join(body).lstrip("\n")).encode())
        documents.append(message_document(file, message, f"message at line {line}"))
    return documents or read_prose(file)


def _header(lines: list[str], start: int) -> tuple[dict[str, str], int]:
    """The fields that stand together here, and where they end: one line on, if there are none."""
    fields: dict[str, str] = {}
    name, end = "", start
    while end < len(lines):
        if field := _FIELD.fullmatch(lines[end].rstrip()):
            name = field[1].lower()
            if (usual := _NAMES.get(key(name), name)) not in fields:
                name = usual
            fields[name] = field[2]
        elif name and not lines[end].strip() and _goes_on(fields, lines[end + 1 : end + 2]):
            pass
        elif name and lines[end][:1].isspace() and lines[end].strip():
            fields[name] += lines[end]
        else:
            break
        end += 1
    return fields, max(end, start + 1)


def _goes_on(fields: dict[str, str], following: list[str]) -> bool:
    """Markdown needs an empty line between the fields of one header."""
    field = _FIELD.fullmatch("".join(following).rstrip())
    name = field and _NAMES.get(key(field[1]), key(field[1]))
    return name in ("from", "to", "cc", "date", "subject") and name not in fields and "**" in following[0]


def _drop_divider(body: list[str]) -> None:
    while body and (not body[-1].strip() or _DIVIDER.fullmatch(body[-1].strip())):
        body.pop()
