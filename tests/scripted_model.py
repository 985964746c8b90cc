"""A model on loopback that calls one tool and then answers, through each of three APIs, streamed or not."""

import gzip
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "loopback-key-0123456789"


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self, answer=""):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.requests = answer, []
        self.refusal = None
        """A status and a body to give in place of any answer."""
        self.may_finish = threading.Event()
        """A stream waits for this after its first event."""
        self.may_finish.set()
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.variables = {"ANTHROPIC_BASE_URL": self.url, "OPENAI_BASE_URL": f"{self.url}/v1"}
        self.variables |= {"ANTHROPIC_API_KEY": KEY, "OPENAI_API_KEY": KEY}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.may_finish.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.server.requests.append((self.path, self.headers, body))
        if self.server.refusal:
            return self._send(*self.server.refusal, {"retry-after": "7"})
        asked = json.loads(body)
        has_result = b'"tool_result"' in body or b'"tool_call_id"' in body or b'"function_call_output"' in body
        write = {"messages": _message, "completions": _completion, "responses": _response}
        whole, events = write[self.path.partition("?")[0].rpartition("/")[2]](
            self.server.answer if has_result else None
        )
        if not asked.get("stream"):
            packed = gzip.compress(json.dumps(whole).encode())
            return self._send(200, packed, {"content-type": "application/json", "content-encoding": "gzip"})
        self._send(200, b"", {"content-type": "text/event-stream"})
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
            self.server.may_finish.wait(60)
        return None

    def _send(self, status, body, headers):
        self.send_response(status)
        for name, value in (headers | ({"content-length": len(body)} if body else {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


_ARGUMENTS = '{"port": "Oban"}'


def _halves(text):
    return text[:7], text[7:]


def _message(answer):
    call = {"type": "tool_use", "id": "t1", "name": "port_log", "input": {}}
    block = {"type": "text", "text": ""} if answer else call
    reason, usage = "end_turn" if answer else "tool_use", {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    kind, key = ("text_delta", "text") if answer else ("input_json_delta", "partial_json")
    deltas = [{"type": kind, key: half} for half in _halves(answer or _ARGUMENTS)]
    events = [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "ping"},
        *({"type": "content_block_delta", "index": 0, "delta": delta} for delta in deltas),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]
    filled = block | ({"text": answer} if answer else {"input": json.loads(_ARGUMENTS)})
    return message | {"content": [filled], "stop_reason": reason}, events


def _completion(answer):
    def envelope(kind, **choice):
        return {"id": "c", "object": kind, "created": 1, "model": "m", "choices": [{"index": 0, **choice}]}

    call = {"index": 0, "id": "c1", "type": "function", "function": {"name": "port_log", "arguments": ""}}
    deltas = [{"role": "assistant"} | ({} if answer else {"tool_calls": [call]})]
    for half in _halves(answer or _ARGUMENTS):
        deltas.append({"content": half} if answer else {"tool_calls": [{"index": 0, "function": {"arguments": half}}]})
    reason = "stop" if answer else "tool_calls"
    events = [envelope("chat.completion.chunk", delta=delta) for delta in deltas]
    events.append(envelope("chat.completion.chunk", delta={}, finish_reason=reason))
    calls = None if answer else [call | {"function": {"name": "port_log", "arguments": _ARGUMENTS}}]
    message = {"role": "assistant", "content": answer, "tool_calls": calls}
    return envelope("chat.completion", message=message, finish_reason=reason), events


def _response(answer):
    said = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": answer}]}
    call = {"type": "function_call", "call_id": "c1", "name": "port_log", "arguments": _ARGUMENTS}
    response = {"id": "r", "object": "response", "model": "m", "output": [said if answer else call]}
    start = {"type": "response.created", "response": response | {"output": []}}
    return response, [start, {"type": "response.completed", "response": response}]
