"""Tells a trace from other JSON, and hands each of its records to the reader of its format."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from qualitygate.errors import GateError
from qualitygate.files import decode, read_bytes
from qualitygate.limits import MAX_SOURCE_BYTES
from qualitygate.traces import anthropic, claude_code, codex, langchain, mcp, openai, pydantic_ai, recording, spans
from qualitygate.traces.model import Prompt, Record, Trace

# The first to accept a record reads it, and the first that read any names the format.
_READERS = {
    "Claude Code": claude_code,
    "Codex": codex,
    "pydantic-ai": pydantic_ai,
    "LangChain": langchain,
    "MCP": mcp,
    "OpenAI": openai,
    "Messages": anthropic,
    "OpenTelemetry": spans,
    "recorded": recording,
}
KNOWN_FORMATS = (
    "Claude Code's stream or transcript, Anthropic or OpenAI messages, LangChain, pydantic-ai, Codex, MCP, "
    "and OpenTelemetry or OpenInference spans"
)
# Where requests, responses, saved states and exports keep their records, in the order of events.
_HOLDERS = (
    *("request", "body", "values", "channel_values", "payload", "history", "conversation", "messages", "input"),
    *("items", "events", "response", "choices", "output", "resourceSpans", "scopeSpans", "spans"),
)
_TOOL_KEYS = r'tool_?(?:use|call)_?[iI]d"|toolCallId"|toolUseId"|function_?[rR]esponse"|tool_calls"\s*:\s*\[\s*\{'
_SPEAKER = r'role"\s*:\s*"(?:assistant|model)"'
_MAY_BE_TRACE = re.compile(
    rf'"(?:{_TOOL_KEYS}|{_SPEAKER}|part_kind"|gen_ai\.|openinference\.|jsonrpc"|call_id"|subtype"'
    r'|type"\s*:\s*"(?:ai|assistant|web_search_call|item\.completed|thread\.started)")'.encode()
)
_SURELY_TRACE = re.compile(
    rf'"(?:{_TOOL_KEYS}|{_SPEAKER}\s*,\s*"(?:content|parts)"|type"\s*:\s*"assistant"\s*,\s*"message")'
)
# Whole, a file with these may be metrics. Damaged, it must not pass for data, with the agent's words as evidence.
_DAMAGED_TRACE = re.compile(
    r'"(?:gen_ai\.|openinference\.|part_kind"'
    r'|type"\s*:\s*"(?:ai|function_call|function_call_output|output_text|item\.completed)")'
)
# JSON, after any comments or code fence; or the first event of a stream. Prose that quotes a trace is none.
_FIRST_VALUE = re.compile(
    rb"\A(?:\xef\xbb\xbf)?(?:\s*+(?:(?://|```).*+|/\*(?s:.*?)\*/))*+\s*+[\[{]"
    rb'|^\{"type": ?"(?:system|thread\.started)"',
    re.MULTILINE,
)
_GAP = re.compile(r"[\s,\ufeff]*")
_MOST_DAMAGED_LINES = 20  # each costs a pass over the text
_HEAD_BYTES = 4_000  # a launcher may print a few lines before the stream starts


def read_trace(data: bytes, sub_agents: Iterable[bytes] = ()) -> Trace | None:
    """None for anything that is no trace. Raises GateError for one that cannot be read."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):  # as PowerShell redirects output
        data = data.decode("utf-16", "replace").encode()
    if not (_FIRST_VALUE.search(data, 0, _HEAD_BYTES) and _MAY_BE_TRACE.search(data)):
        return None
    trace, text = Trace(), decode(data, "it")
    try:
        records = list(_records(_values(text, trace)))
        if others := [record for other in sub_agents for record in _records(_values(decode(other, "it"), trace))]:
            records = sorted(records + others, key=lambda record: str(record.get("timestamp") or ""))
        _read_records(records, trace)
    except RecursionError:
        raise GateError("it is nested too deeply") from None
    if trace.unfinished or not all(isinstance(step, Prompt) for step in trace.steps):
        return trace
    if not (_SURELY_TRACE.search(text) or (trace.damage and _DAMAGED_TRACE.search(text))):
        return None
    if trace.damage:
        raise GateError(f"it is a trace, but {trace.damage}")
    raise GateError(f"it looks like an agent's trace, in a form that is not known; known are {KNOWN_FORMATS}")


def load_trace(path: Path, data: bytes | None = None) -> Trace | None:
    """With the transcripts of its sub-agents. `data` is the file's content, where that has been read."""
    data = read_bytes(path, MAX_SOURCE_BYTES) if data is None else data
    return read_trace(data, (read_bytes(other, MAX_SOURCE_BYTES) for other in sub_agent_files(path)))


def sub_agent_files(transcript: Path) -> list[Path]:
    """Claude Code keeps them in a folder that is named after the session."""
    is_transcript = transcript.suffix == ".jsonl"
    return sorted(transcript.with_suffix("").glob("subagents/**/agent-*.jsonl")) if is_transcript else []


def final_answer(trace: Trace) -> str:
    """Raises GateError where the run did not come to one."""
    if reason := trace.unfinished or trace.damage:
        raise GateError(f"the trace has no final answer: {reason}")
    if not trace.answer:
        raise GateError("the trace has no final answer: it is cut off, or was saved before the model's last reply")
    return trace.answer


def _values(text: str, trace: Trace) -> Iterator[Any]:
    """One JSON value, or many in a row. Lines of a log between them are passed over."""
    decoder, at, damaged = json.JSONDecoder(), 0, 0
    while (gap := _GAP.match(text, at)) and (at := gap.end()) < len(text):
        line_end = end if (end := text.find("\n", at)) >= 0 else len(text)
        if not re.match(r'\{\s*"|\[\s*[\[{]', text[at : at + 200]):
            at = line_end
            continue
        try:
            value, at = decoder.raw_decode(text, at)
        except ValueError:
            trace.damage = trace.damage or f"it is cut off or damaged at line {text.count(chr(10), 0, at) + 1}"
            at, damaged = text.find('\n{"', at), damaged + 1
            if at < 0 or damaged > _MOST_DAMAGED_LINES:
                return
            continue
        yield value


def _records(values: Iterable[Any]) -> Iterator[Record]:
    for value in values:
        if isinstance(value, list):
            yield from _records(value)
        elif not isinstance(value, dict):
            continue
        elif any(reader.accepts(value) for reader in _READERS.values()):
            yield value
        else:
            yield from _unpacked(value)


def _unpacked(holder: Record) -> Iterator[Record]:
    is_request = "messages" in holder or ("input" in holder and "model" in holder)
    for key in ("system", "instructions") if is_request else ():
        if holder.get(key):
            yield {"role": "system", "content": holder[key]}
    if is_request and isinstance(holder.get("input"), str):
        yield {"role": "user", "content": holder["input"]}
    yield from _records(holder[key] for key in _HOLDERS if key in holder)
    if holder.get("incomplete_details"):
        yield {"role": "assistant", "content": [], "stop_reason": "max_tokens"}


def _read_records(records: list[Record], trace: Trace) -> None:
    used = set()
    for record in sorted(records, key=spans.end_of):
        name = next((name for name, reader in _READERS.items() if reader.accepts(record)), "Messages")
        used.add(name)
        try:
            _READERS[name].read(record, trace)
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else "a field has another type"
            raise GateError(
                f"it looks like an agent's trace, in a form that is not known ({cause}); known are {KNOWN_FORMATS}"
            ) from None
    trace.format = next((name for name in _READERS if name in used), "")
