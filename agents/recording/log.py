"""The recording: one line for each request and its answer, which is read like any other trace."""

import hashlib
import json
from dataclasses import dataclass, field

import httpx

from qualitygate.agents.recording.streams import assembled
from qualitygate.limits import MAX_SOURCE_BYTES
from qualitygate.traces.model import Record
from qualitygate.verdict import FORMAT_VERSION

ENDPOINTS = ("/messages", "/chat/completions", "/responses")
# Only what the model read and wrote. Other fields hold keys, such as those of the MCP servers that a request names.
_SENT = ("model", "system", "instructions", "messages", "input")
_ANSWERED = ("role", "content", "stop_reason", "usage", "choices", "output", "incomplete_details")
_MOST_BYTES = MAX_SOURCE_BYTES - 4_000_000  # leaves room for what is added to it


@dataclass
class RoundTrip:
    request_headers: httpx.Headers
    request: bytes
    response_headers: httpx.Headers
    response: bytes


@dataclass
class Log:
    lines: list[bytes] = field(default_factory=list)
    keys: set[tuple[str, str]] = field(default_factory=set)
    """The headers that were sent, so that a key which a tool echoes can be hidden."""
    lost: set[str] = field(default_factory=set)
    """Why a request is not in the recording."""
    _histories: set[bytes] = field(default_factory=set)
    _bytes: int = 0

    def add(self, exchange: RoundTrip) -> None:
        self.keys |= set(exchange.request_headers.items())
        try:
            request = json.loads(_unpacked(exchange.request_headers, exchange.request))
            body = _unpacked(exchange.response_headers, exchange.response)
            is_stream = "event-stream" in exchange.response_headers.get("content-type", "")
            response = assembled(body) if is_stream else json.loads(body)
            record = {
                "format_version": FORMAT_VERSION,
                "request": {key: self._new_in(request[key]) for key in _SENT if key in request},
                "response": {key: response[key] for key in _ANSWERED if key in response},
            }
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError, httpx.DecodingError):
            self.lost.add("a request or its answer was not in a known form")
            return
        line = json.dumps(record, ensure_ascii=False).encode(errors="replace") + b"\n"
        self._bytes += len(line)
        if self._bytes > _MOST_BYTES:
            self.lost.add(f"the recording is over the limit of {_MOST_BYTES / 1e6:g} MB")
        else:
            self.lines.append(line)

    def _new_in(self, messages: list[Record] | object) -> object:
        """A tool loop sends its whole history each time. Kept once, a recording grows in step with the run."""
        if not isinstance(messages, list):
            return messages
        history, new = hashlib.sha256(), []
        for message in messages:
            history.update(json.dumps(message).encode())
            if history.digest() not in self._histories:
                self._histories.add(history.digest())
                new.append(message)
        return new


def _unpacked(headers: httpx.Headers, body: bytes) -> bytes:
    return httpx.Response(200, headers=headers, content=body).content
