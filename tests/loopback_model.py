"""A server on loopback that speaks the Messages API and chat completions, with the answers that a test gives it."""

import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Asked:
    path: str
    headers: dict
    body: dict

    @property
    def system(self):
        return _text(self.body.get("system") or [m for m in self.body["messages"] if m["role"] == "system"])

    @property
    def prompt(self):
        return _text([message for message in self.body["messages"] if message["role"] == "user"])

    def number(self, letter, words):
        """The number of the claim (C), passage (S) or rule (R) that holds these words."""
        return int(re.search(rf"^\W*{letter}(\d+) .*{re.escape(words)}", self.prompt, re.MULTILINE)[1])


@dataclass
class Raw:
    """An answer with something wrong with it."""

    content: object = ""
    stop: str | None = None
    status: int = 200
    headers: dict = field(default_factory=dict)
    body: bytes | None = None
    delay: float = 0
    trickle: bool = False
    pause: float = 0
    """Between the events of a stream."""
    details: dict | None = None
    """Of a refusal."""
    tokens: tuple[int, int] | None = None


class ModelServer(ThreadingHTTPServer):
    """`answer` is text, a JSON value, a `Raw` or a function of the request; or a list of them, the last repeating."""

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answers = answer if isinstance(answer, list) else [answer]
        self.requests = []
        self.about = {}
        """What it says of itself, by path."""
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.variables = {"ANTHROPIC_API_KEY": "loopback-key", "ANTHROPIC_BASE_URL": self.url}

    def use(self, monkeypatch):
        for name, value in self.variables.items():
            monkeypatch.setenv(name, value)
        return self

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200 if self.path in self.server.about else 404)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.about.get(self.path)).encode())

    def do_POST(self):
        server = self.server
        headers = {name.lower(): value for name, value in self.headers.items()}
        asked = Asked(self.path, headers, json.loads(self.rfile.read(int(headers["content-length"]))))
        if self.path in server.about:
            return self.do_GET()
        answer = server.answers[min(len(server.requests), len(server.answers) - 1)]
        server.requests.append(asked)
        answer = answer(asked) if callable(answer) else answer
        raw = answer if isinstance(answer, Raw) else Raw(answer)
        kind, parts = "application/json", [raw.body]
        if raw.body is None and raw.status == 200 and asked.body.get("stream"):
            kind, parts = "text/event-stream", list(map(_event, events(_envelope(asked, raw))))
        elif raw.body is None:
            parts = [json.dumps(_envelope(asked, raw)).encode()]
        server.closing.wait(raw.delay)
        try:
            self.send_response(raw.status)
            for name, value in {"content-type": kind, **raw.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            while raw.trickle and not server.closing.wait(0.05):
                self.wfile.write(b"\n")
            for part in parts:
                self.wfile.write(part)
                server.closing.wait(raw.pause)
        except OSError:
            pass  # the client gave up
        return None

    def log_message(self, *arguments):
        pass


def _envelope(asked, raw):
    text = raw.content if isinstance(raw.content, str) else json.dumps(raw.content, separators=(",", ":"))
    read, written = raw.tokens or (len(asked.system + asked.prompt) // 4, len(text) // 4 + 1)
    if raw.status != 200:
        return {"type": "error", "error": {"type": "api_error", "message": text}}
    if asked.path.endswith("/chat/completions"):
        choice = {"index": 0, "finish_reason": raw.stop or "stop", "message": {"role": "assistant", "content": text}}
        return {"choices": [choice], "usage": {"prompt_tokens": read, "completion_tokens": written}}
    return {
        "id": "msg_loopback",
        "type": "message",
        "role": "assistant",
        "model": asked.body.get("model"),
        "content": [{"type": "thinking", "thinking": "", "signature": "x"}, {"type": "text", "text": text}],
        "stop_reason": raw.stop or "end_turn",
        "stop_sequence": None,
        "stop_details": raw.details,
        "usage": {"input_tokens": read, "output_tokens": written},
    }


def events(whole):
    """A reply as the stream that carries it, with its text in two pieces."""
    if "choices" in whole:
        [choice] = whole["choices"]
        for piece in _halves(choice["message"]["content"]):
            yield {"choices": [{"index": 0, "delta": {"content": piece}, "finish_reason": None}]}
        yield {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
        yield {"choices": [], "usage": whole["usage"]}
        return
    ending = {key: whole[key] for key in ("stop_reason", "stop_details")}
    yield {"type": "message_start", "message": whole | dict.fromkeys(ending) | {"content": []}}
    yield {"type": "content_block_start", "index": 0, "content_block": whole["content"][0]}
    yield {"type": "ping"}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "content_block_start", "index": 1, "content_block": {"type": "text", "text": ""}}
    for piece in _halves(whole["content"][1]["text"]):
        yield {"type": "content_block_delta", "index": 1, "delta": {"type": "text_delta", "text": piece}}
    yield {"type": "content_block_stop", "index": 1}
    yield {"type": "message_delta", "delta": ending, "usage": whole["usage"]}
    yield {"type": "message_stop"}


def _halves(text):
    return text[: len(text) // 2], text[len(text) // 2 :]


def _event(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n".encode()


def _text(content):
    if isinstance(content, str):
        return content
    return "\n".join(_text(part.get("text") or part.get("content") or "") for part in content)
