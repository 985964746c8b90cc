"""Puts a streamed answer together again, as the same request would have been answered without streaming."""

import json
import re
from contextlib import suppress

from qualitygate.traces.model import Record

_DATA = re.compile(rb"^data: ?(\{.*)", re.MULTILINE)


def assembled(stream: bytes) -> Record:
    """Of a stream that broke off, as much as came."""
    events = []
    for data in _DATA.findall(stream):
        with suppress(ValueError):
            events.append(json.loads(data))
    if any(event.get("type") == "message_start" for event in events):
        return _message(events)
    if any("choices" in event for event in events):
        return _completion(events)
    return _response(events)


def _message(events: list[Record]) -> Record:
    message: Record = {}
    blocks: dict[int, Record] = {}
    pieces: dict[tuple[int, str], list[str]] = {}
    for event in events:
        delta = event.get("delta") or {}
        match event.get("type"):
            case "message_start":
                message = event["message"]
            case "message_delta":
                message |= delta | {"usage": event.get("usage")}
            case "content_block_start":
                blocks[event["index"]] = event["content_block"]
            case "content_block_delta" if "citation" in delta:
                block = blocks[event["index"]]
                block["citations"] = [*(block.get("citations") or []), delta["citation"]]
            case "content_block_delta":
                for key in delta.keys() & {"text", "partial_json"}:
                    pieces.setdefault((event["index"], key), []).append(delta[key])
    for (index, key), parts in pieces.items():
        if key == "text":
            blocks[index]["text"] += "".join(parts)
        elif any(parts):
            blocks[index]["input"] = "".join(parts)
    return message | {"content": [*message.get("content", []), *blocks.values()]}


def _completion(events: list[Record]) -> Record:
    words, reason = [], None
    notes: list[Record] = []
    calls: dict[object, Record] = {}
    for choice in (choice for event in events for choice in event.get("choices") or [] if not choice.get("index")):
        delta, reason = choice.get("delta") or {}, choice.get("finish_reason") or reason
        words.append(delta.get("content") or delta.get("refusal") or "")
        notes += delta.get("annotations") or []
        for part in delta.get("tool_calls") or []:
            blank = {"id": part.get("id"), "function": {"name": "", "arguments": ""}}
            function = calls.setdefault(part.get("index", part.get("id")), blank)["function"]
            for key in function:
                function[key] += (part.get("function") or {}).get(key) or ""
    message = {"role": "assistant", "content": "".join(words), "tool_calls": [*calls.values()], "annotations": notes}
    return {"choices": [{"message": message, "finish_reason": reason}]}


def _response(events: list[Record]) -> Record:
    last: Record = next((event["response"] for event in reversed(events) if "response" in event), {})
    items = [event["item"] for event in events if event.get("type") == "response.output_item.done"]
    return {"output": last.get("output") or items, "incomplete_details": last.get("incomplete_details")}
