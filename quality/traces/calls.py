"""What a call asked for, whether it failed, and whether another made it good."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from qualitygate.traces.model import Call, decoded

_URL = re.compile(r"https?://[^\s\"'<>|;`\\]+")
_CREDENTIAL = re.compile(
    r"(?<=://)[^/\s@]+(?=@)|(?:(?<=bearer )|(?<=basic )|(?<= -u )|(?<=/bot))[^\s\"'/]{6,}"
    r"|((?:key|token|secret|passw(?:or)?d|auth|sig|signature|app_?id)[\"']?[=:] ?[\"']?"
    r"|--[\w-]{0,20}(?:key|token|secret|password) )[^\s&\"']+",
    re.IGNORECASE,
)
_SECRET_ARGUMENT = re.compile(r"key$|token|secret|passw|auth(?!or$)|cookie|header", re.IGNORECASE)
_PATH_KEYS = ("file_path", "path", "filename", "file", "filepath", "notebook_path")
_ERROR_LINE = re.compile(
    r"\s*(?:(?:\w*Error|\w*Exception|ERROR|error)(?::| \d{3}\b| (?:executing|calling|fetching|invoking)\b)"
    r"|An error occurred\b)"
)
_CRASH = re.compile(r"\s*(?:Traceback \(most recent call last\)|curl: \(\d+\))")
_LONGEST_SUBJECT = 100
_LONGEST_ERROR = 2_000  # a longer text that starts with an error is a log


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)


def command_of(call: Call) -> str:
    """The shell line that it ran, if it ran one."""
    command = call.arguments.get("command") or call.arguments.get("cmd")
    if path_of(call):  # an editor's `view` or `create`
        return ""
    line = shlex.join(map(str, command)) if isinstance(command, list) else command if isinstance(command, str) else ""
    if re.match(r"\S*sh -l?c ", line):
        with suppress(ValueError):
            return shlex.split(line)[2]
    return line


def path_of(call: Call) -> str:
    return next((path for key in _PATH_KEYS if isinstance(path := call.arguments.get(key), str)), "")


def addresses_of(call: Call) -> list[str]:
    asked = call.arguments.get("url") or call.arguments.get("urls") or command_of(call)
    return [url for text in strings_in(asked) for url in _URL.findall(text)]


def label_of(call: Call) -> str:
    """The tool with its address or query, and without any key: `WebFetch https://port.example/news`."""
    given = {key: value for key, value in call.arguments.items() if not _SECRET_ARGUMENT.search(key)}
    search = given.get("query") or given.get("pattern") or given.get("description")
    subject = (
        " ".join(addresses_of(call)) or command_of(call) or ", ".join(strings_in([search, path_of(call) or None]))
    ) or ", ".join(strings_in(given))
    subject = " ".join(without_credentials(subject[: 10 * _LONGEST_SUBJECT]).split())
    cut = subject if len(subject) <= _LONGEST_SUBJECT else f"{subject[:_LONGEST_SUBJECT]}…"
    return f"{call.tool[:_LONGEST_SUBJECT]} {cut}".strip()


def without_credentials(text: str) -> str:
    return _CREDENTIAL.sub(lambda match: f"{match[1] or ''}[secret]", text)


def is_failure(call: Call) -> bool:
    """Many tools report a failure as an ordinary result: `Error: timed out`, `{"symbol": "A", "error": "busy"}`."""
    if call.has_failed or not 0 < len(text := call.text) <= _LONGEST_ERROR:
        return call.has_failed
    if not isinstance(reply := decoded(text), dict):
        # A shell and a file reader say when they fail, and what they show may be a log of errors.
        return bool(_CRASH.match(text) or (not (command_of(call) or call.tool == "Read") and _ERROR_LINE.match(text)))
    holds_data = any(value and isinstance(value, list | dict) for key, value in reply.items() if "error" not in key)
    error = reply.get("error")
    return bool(reply.get("isError") or (error and isinstance(error, str | dict) and not holds_data))


def never_made_good(calls: list[Call], failed: set[Call]) -> set[Call]:
    """The failed calls that asked for something which no successful call asked for."""
    served: dict[str, set[int]] = defaultdict(set)
    for number, call in enumerate(calls if failed else []):
        if call.is_answered and not call.is_running and call not in failed:
            for want in _wants(call):
                served[want].add(number)

    def is_made_good(call: Call) -> bool:
        answers = [served[want] for want in _wants(call)]
        if command_of(call) and not addresses_of(call):  # its words must meet in one command
            return bool(set.intersection(*answers))
        return all(answers)

    return {call for call in failed if not is_made_good(call)}


def _wants(call: Call) -> set[str]:
    """A page is the same whichever tool fetches it, and a batch may be asked for again in parts."""
    if addresses := addresses_of(call):
        return {without_credentials(url).partition("://")[2].rstrip("/") for url in addresses}
    if command := command_of(call):
        values = [word for word in command.split() if not word.startswith("-")]
    else:
        values = [path] if (path := path_of(call)) else list(strings_in(call.arguments))
    return {f"{call.tool} {part.strip().lower()}" for value in ["", *values] for part in value.split(",")}
