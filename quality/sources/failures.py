"""Tells a service's refusal or a login page, saved in place of the data, from the data itself."""

import re
from http import HTTPStatus
from typing import Any

from qualitygate.sources import columns
from qualitygate.sources.columns import names
from qualitygate.sources.file import File
from qualitygate.sources.model import Document
from qualitygate.sources.tidying import load_typed_json, tidy, unfenced
from qualitygate.traces.calls import strings_in

_LARGEST_REPLY = 20_000
"""In bytes. A longer file holds data, whatever else it says."""
_LONGEST_NOTICE = 1_000
"""In characters of a page's main content. A longer page has something to read beside its login form."""
_ERROR_KEYS = frozenset(names("error errors errormessage errormsg errordescription errorcode fault exception"))
_STATUS_KEYS = frozenset(names("status statuscode code cod httpstatus result"))
_ENVELOPE_KEYS = (
    _ERROR_KEYS
    | _STATUS_KEYS
    | frozenset(
        names(
            "ok success message msg detail details title description reason type note information instance path "
            "documentationurl requestid traceid hostid id jsonrpc timestamp retryafter meta extensions needed provided"
        )
    )
)
_PHRASES = "|".join(re.escape(status.phrase) for status in HTTPStatus if status >= HTTPStatus.BAD_REQUEST)
_HTTP_ERROR = re.compile(rf"(?:(?:http|error|[45]\d\d)\W+)*(?:{_PHRASES}|access denied)(?:\W+[45]\d\d)?\W*", re.I)
_LOGIN_TITLE = re.compile(r"(?:please )?(?:sign|log)[ -]?(?:in|on)\b|.*[-|:·] (?:sign|log)[ -]?in$", re.I)
_BROWSER_CHECK = re.compile(r"just a moment\W*|attention required\W.*|checking your browser.*", re.I)
_PASSWORD_BOX = re.compile(rb"""<input\b[^<>]{0,500}?\btype\s*=\s*["']?password""", re.I)
_XML_ERROR = re.compile(r"(?:<\?xml[^<>]*>\s*)?<error\b[^<>]*>(.*)</error>", re.I | re.DOTALL)
_LONGEST_STATUS_LINE = 100


def error_reply(file: File) -> str | None:
    """What a file says, if it is only a service's error: `{"error": "rate limit"}` or `403 Forbidden`.

    Services send these whatever format was asked for, so the file's name plays no part.
    """
    if len(file.data) > _LARGEST_REPLY:
        return None
    text = file.data.decode("utf-16" if file.data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace")
    text = unfenced(re.sub("\r\n?", "\n", text)).strip()
    if xml := _XML_ERROR.fullmatch(text):
        return tidy(re.sub("<[^<>]*>", " ", xml[1]))[:200]
    if text.startswith(("{", "[", "//", "/*")):
        try:
            return _json_error(load_typed_json(text))
        except (ValueError, RecursionError):
            return None
    return text if len(text) < _LONGEST_STATUS_LINE and _HTTP_ERROR.fullmatch(text) else None


def barrier_page(file: File, documents: list[Document]) -> str | None:
    """Why a web page is not the one that was asked for, if it is a login form or a server's notice."""
    if len(documents) != 1 or documents[0].tables or len(documents[0].text) > _LONGEST_NOTICE:
        return None
    page = documents[0]
    # Short articles have login boxes in their margins too.
    has_box = _PASSWORD_BOX.search(file.data) and not page.published
    if has_box or (_LOGIN_TITLE.match(page.title) and re.search(rb"(?i)<form\b", file.data) and not page.published):
        return "it is a login page; sign in, or give the source its key, and save it again"
    if _HTTP_ERROR.fullmatch(page.title[:100]) or _BROWSER_CHECK.fullmatch(page.title[:100]):
        return f"it is a server's notice, not the page: {page.title}"
    return None


def _json_error(reply: Any) -> str | None:
    if isinstance(reply, list) and len(reply) == 1:
        reply = reply[0]
    if not isinstance(reply, dict):
        return None
    filled = {columns.key(name): value for name, value in reply.items() if value not in (None, "", [], {})}
    if not filled.keys() <= _ENVELOPE_KEYS:
        inner, *others = filled.values()
        return _json_error(inner) if isinstance(inner, dict) and not others else None
    if any(isinstance(filled.get(key), list | dict) for key in ("result", "details", "message")) and not (
        filled.keys() & _ERROR_KEYS
    ):
        return None
    said = tidy("; ".join(_texts(filled)))[:200]
    return (said or "no reason given") if _tells_failure(filled) else None


def _tells_failure(filled: dict[str, Any]) -> bool:
    # `"errors": 3` is a count, and a list of dated errors is a log.
    stated = [filled[key] for key in filled.keys() & _ERROR_KEYS]
    if any(value is True or isinstance(value, str | dict) or _is_one_off(value) for value in stated):
        return not all(str(value).lower() in ("none", "ok", "0", "false") for value in stated)
    statuses = [str(filled[key]).lower() for key in filled.keys() & _STATUS_KEYS]
    message = str(filled.get("message") or filled.get("detail") or "")
    return (
        filled.get("ok") is False
        or filled.get("success") is False
        or any(status == "error" or re.fullmatch(r"[45]\d\d", status) for status in statuses)
        or bool(message and ("documentationurl" in filled or _HTTP_ERROR.fullmatch(message[:100])))
        or (filled.keys() <= {"note", "information"} and any(" API " in text for text in _texts(filled)))
        or (isinstance(filled.get("status"), dict) and bool(_json_error(filled["status"])))
    )


def _is_one_off(errors: Any) -> bool:
    return isinstance(errors, list) and not any(
        columns.is_date(name) for error in errors if isinstance(error, dict) for name in error
    )


def _texts(value: Any) -> list[str]:
    return [text.encode(errors="replace").decode() for text in strings_in(value)]
