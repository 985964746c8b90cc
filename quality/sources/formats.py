"""Tells a file's format, by content first and then by name, and hands it to its reader."""

import re
from importlib import import_module
from pathlib import PurePosixPath

from qualitygate.errors import GateError
from qualitygate.limits import MAX_LINES
from qualitygate.sources.failures import barrier_page, error_reply
from qualitygate.sources.file import File
from qualitygate.sources.model import Document

# Format: (module and function, suffixes). A reader is imported only when its format occurs.
_READERS = {
    "text": ("plain.read_prose", ""),
    "markdown": ("plain.read_prose", ".md .markdown .mdx"),
    "html": ("page.read_page", ".html .htm .xhtml"),
    "json": ("structured.read_json_data", ".json"),
    "jsonl": ("structured.read_json_data", ".jsonl .ndjson"),
    "yaml": ("structured.read_yaml_data", ".yaml .yml"),
    "toml": ("structured.read_toml_data", ".toml"),
    "xml": ("structured.read_xml_data", ".xml"),
    "csv": ("delimited.read_delimited", ".csv .psv"),
    "tsv": ("delimited.read_delimited", ".tsv .tab"),
    "rss": ("feed.read_feed", ".rss .rdf"),
    "atom": ("feed.read_feed", ".atom"),
    "eml": ("mail.read_message", ".eml .emlx"),
    "mbox": ("mail.read_mailbox", ".mbox .mbx"),
    "pasted mail": ("pasted_mail.read_pasted", ""),
    "ofx": ("statements.read_ofx", ".ofx .qfx"),
    "citations": ("citations.read_bibliography", ".ris .nbib"),
    "ics": ("invitations.read_calendar", ".ics .ical"),
    "xlsx": ("sheet.read_workbook", ".xlsx .xlsm"),
    "pdf": ("pdf.read_pdf", ".pdf"),
}
_BY_SUFFIX = {suffix: name for name, (_, suffixes) in _READERS.items() for suffix in suffixes.split()}
_UNREADABLE = {
    (
        b"\x89PNG",
        b"\xff\xd8\xff",
        b"GIF87a",
        b"GIF89a",
        b"II*\0",
        b"MM\0*",
    ): "it is an image, which has no text to read",
    (b"\xd0\xcf\x11\xe0",): "it is an old or password-protected Office file; save it as .xlsx, .csv, .eml or PDF",
    (b"\x1f\x8b", b"7z\xbc\xaf", b"\xfd7zXZ", b"Rar!\x1a"): "it is compressed; unpack it first",
    (b"{\\rtf",): "it is rich text; save it as plain text",
}
_PROLOG = r"(?>\s*(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE\s+(?!html)[^>\[]*(?:\[.*?\]\s*)?>))*+\s*"
_BY_START = {
    "rss": re.compile(_PROLOG + r"<(?:rss|rdf:RDF)\b", re.DOTALL | re.IGNORECASE),
    "atom": re.compile(_PROLOG + r"<(?:\w+:)?feed\b", re.DOTALL),
    "html": re.compile(_PROLOG + r"<(?:!doctype\s+html|html|head|body)\b", re.DOTALL | re.IGNORECASE),
    "ofx": re.compile(r"\s*OFXHEADER:|.{0,200}<\?OFX ", re.DOTALL),
    "citations": re.compile(r"\s*(?:TY  |PMID)- "),
    "ics": re.compile(r"\s*BEGIN:VCALENDAR", re.IGNORECASE),
    "mbox": re.compile(r"\s*From \S+ .*\d:\d\d.*\n[\w-]+:"),
}
_HEADER_BLOCK = re.compile(r"\s*((?:[\w-]+:.*\n(?:[ \t]+\S.*\n)*){2,})")
_PASTED_FROM = re.compile(
    r"^[-* ]{0,4}(?:From|Von|Sender)\**:(?:.{1,200}@|(?:.*\n){1,6}[-* ]{0,4}(?:Subject|Betreff)\**:)", re.M | re.I
)
_HEAD_BYTES = 32_000


def read_file(file: File) -> tuple[str, list[Document]]:
    """The format and the documents. Whatever goes wrong is a GateError."""
    name, file.read_attachment = "text", read_file
    if not file.depth and (said := error_reply(file)):
        raise GateError(f"it is an error reply, not data: {said}")
    try:
        name = _format(file)
        if name in ("html", "rss", "atom") and not file.is_wide:
            file.data = file.data.replace(b"\0", b"")  # as browsers do
        module, function = _READERS[name][0].split(".")
        documents: list[Document] = getattr(import_module(f"{__package__}.{module}"), function)(file)
    except GateError:
        raise
    except RecursionError:
        raise GateError("it is nested too deeply") from None
    except Exception as error:  # parsers raise all sorts of things on damaged input
        raise GateError(f"it could not be read as {name} ({type(error).__name__}: {str(error)[:200]})") from error
    if name == "html" and not file.depth and (reason := barrier_page(file, documents)):
        raise GateError(reason)
    return name, documents


def _format(file: File) -> str:
    named = _BY_SUFFIX.get(PurePosixPath(file.name).suffix.lower())
    if file.data[:1024].lstrip().startswith(b"%PDF-"):
        return "pdf"
    if file.data.startswith(b"PK\x03\x04"):
        return "xlsx"
    for signatures, reason in _UNREADABLE.items():
        if file.data.startswith(signatures):
            raise GateError(reason)
    if max(file.data.count(b"\n"), file.data.count(b"\r")) > MAX_LINES:
        raise GateError(f"it is over the limit of {MAX_LINES:,} lines")
    # Mail, pages and feeds declare their own encodings, so the whole file is not decoded here.
    start = file.data[:_HEAD_BYTES]
    if not named and b"\0" in start and not start.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise GateError("it is not text, nor in a format that can be read")
    head = file.text[:_HEAD_BYTES] if file.is_wide else re.sub("\r\n?", "\n", start.decode("utf-8-sig", "replace"))
    if not head.strip() and not file.text.strip():
        if named == "mbox":
            return named
        raise GateError("it is empty")
    found = next((name for name, pattern in _BY_START.items() if pattern.match(head)), None)
    if (
        found == "html"
        and named in ("json", "jsonl", "csv", "tsv", "rss", "atom", "pdf")
        and "<table" not in head.lower()
    ):
        raise GateError(f"it holds a web page, not {named}; the download may have failed")
    if found:
        return "eml" if found == "mbox" and named == "eml" else found
    is_typed = file.name.lower().endswith((".txt", ".md")) and "\nmime-version:" not in head.lower()
    is_typed = is_typed or (not named and not _is_mail(head) and not head.lstrip().startswith(("{", "[", "<")))
    if is_typed and len(_PASTED_FROM.findall(head)) > 1 and _PASTED_FROM.search(head, 0, 1000):
        return "pasted mail"
    if named in (None, "markdown", "mbox") and _is_mail(head):
        return "eml"
    return named or _guess(file, head.lstrip())


def _is_mail(head: str) -> bool:
    block = _HEADER_BLOCK.match(head + "\n")
    fields = set(re.findall(r"^[\w-]+(?=:)", block[1].lower(), re.MULTILINE)) if block else set()
    return "from" in fields and not fields.isdisjoint({"subject", "to", "message-id", "received"})


def _guess(file: File, head: str) -> str:
    from qualitygate.sources.delimited import looks_delimited

    if re.match(r'\{\s*"|\[\s*[\[{]', head) and file.text.rstrip().endswith(("}", "]")):
        return "jsonl" if re.search(r"\}\n\{", head) else "json"
    if head.startswith("<?xml"):
        return "xml"
    if re.match(r"<(?:div|p|article|main|section|table|h1|meta|title)\b", head, re.IGNORECASE):
        return "html"
    return "csv" if looks_delimited(head) else "text"
