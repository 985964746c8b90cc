"""Spans by OpenTelemetry's GenAI conventions or by OpenInference's: as OTLP, as the SDK prints them, or bare."""

import re
from typing import Any

from qualitygate.traces.content import as_output, outputs_of
from qualitygate.traces.model import Output, Record, Trace, decoded

_MARKS = ("gen_ai.operation.name", "gen_ai.tool.name", "gen_ai.input.messages", "openinference.span.kind")
_FLAT_MESSAGE = re.compile(r"llm\.(input|output)_messages\.(\d+)\.message\.(.+)")
_FLAT_DOCUMENT = re.compile(r"retrieval\.documents\.\d+\.document\.content")
_FLAT_TEXT = re.compile(r"content|contents\.\d+\.message_content\.text")
_UNRECORDED = "its result, which the span does not record"


def accepts(record: Record) -> bool:
    return not _attributes(record).keys().isdisjoint(_MARKS)


def end_of(record: Record) -> tuple[int, str]:
    """Exporters write spans in batches, in any order. Nanoseconds and ISO times both sort by this."""
    end = str(record.get("endTimeUnixNano") or record.get("end_time") or "")
    return len(end) if end.isdigit() else 0, end


def read(record: Record, trace: Trace) -> None:
    span = _attributes(record)
    kind = span.get("openinference.span.kind") or span.get("gen_ai.operation.name")
    if kind in ("TOOL", "RETRIEVER", "execute_tool") or "gen_ai.tool.name" in span:
        _read_tool(record, span, trace)
        return
    for part in _listed(span.get("gen_ai.system_instructions")):
        trace.add_prompt(outputs_of(part.get("content")), is_system=True)
    for message in [*_listed(span.get("gen_ai.input.messages")), *_listed(span.get("gen_ai.output.messages"))]:
        _read_message(message, trace)
    _read_flat_messages(span, trace)
    if kind in ("AGENT", "CHAIN", "LLM") and not trace.answer and span.get("output.mime_type") != "application/json":
        trace.add_remark(str(span.get("output.value") or ""))


def _read_tool(record: Record, span: Record, trace: Trace) -> None:
    tool = span.get("gen_ai.tool.name") or span.get("tool.name") or record.get("name")
    given = span.get("gen_ai.tool.call.arguments") or span.get("input.value")
    call_id = span.get("gen_ai.tool.call.id") or span.get("tool.id") or f"span {len(trace.steps)}"
    answer = trace.answer
    if not trace.call_with(call_id):
        trace.add_call(call_id, tool, given)
    status = record["status"] if isinstance(record.get("status"), dict) else {}
    code = status.get("code") or status.get("status_code") or record.get("status_code")
    failed = str(code) in ("2", "ERROR", "STATUS_CODE_ERROR") or "error.type" in span
    result = span.get("gen_ai.tool.call.result", span.get("output.value"))
    found = [text for key, text in span.items() if _FLAT_DOCUMENT.fullmatch(key)]
    found += [document.get("document.content") for document in _listed(span.get("retrieval.documents"))]
    if failed:
        outputs = outputs_of(status.get("message") or status.get("description") or span.get("error.type") or result)
    elif found:
        outputs = [output for text in found for output in outputs_of(text)]
    else:
        outputs = [Output(hidden=_UNRECORDED)] if result is None else outputs_of(_tool_message_content(result))
    trace.add_result(call_id, outputs, failed=failed)
    if not end_of(record)[1]:  # with no times, the order of spans says nothing
        trace.answer = answer


def _tool_message_content(result: Any) -> Any:
    """LangChain's instrumentation records the whole message as the tool's output."""
    message = decoded(result)
    message = message.get("data", message) if isinstance(message, dict) else None
    return message.get("content") if isinstance(message, dict) and "tool_call_id" in message else result


def _read_message(message: Record, trace: Trace) -> None:
    parts = message.get("parts") or []
    _add_text(message.get("role"), "".join(part["content"] for part in parts if part["type"] == "text"), trace)
    for part in parts:
        if part["type"] in ("tool_call", "server_tool_call") and not trace.call_with(part.get("id")):
            trace.add_call(part.get("id"), part.get("name"), part.get("arguments"))
        elif part["type"] == "tool_call_response":
            _add_received(part.get("id"), part.get("response", part.get("result")), trace)
        elif part["type"] == "server_tool_call_response":
            trace.add_result(part.get("id"), [Output(hidden="its result")], tool="a hosted tool")


def _read_flat_messages(span: Record, trace: Trace) -> None:
    messages: dict[tuple[str, int], Record] = {}
    for key, value in span.items():
        if value is not None and (match := _FLAT_MESSAGE.fullmatch(key)):
            messages.setdefault((match[1], int(match[2])), {})[match[3]] = value
    asked: dict[object, tuple[Any, Any]] = {}
    run = {call.text for call in trace.calls} if messages else set()
    for (side, _), message in sorted(messages.items()):
        text = "".join(str(value) for key, value in message.items() if _FLAT_TEXT.fullmatch(key))
        if message.get("role") != "tool" and "tool_call_id" not in message:
            _add_text("assistant" if side == "output" else message.get("role"), text, trace)
            asked |= {value: _flat_call(message, key) for key, value in message.items() if key.endswith("call.id")}
        elif text not in run:  # no span of its own recorded it
            call_id = message.get("tool_call_id")
            if not trace.call_with(call_id):
                trace.add_call(call_id, *asked.get(call_id, ("", "")))
            _add_received(call_id, text, trace)


def _flat_call(message: Record, id_key: str) -> tuple[Any, Any]:
    function = id_key.removesuffix("id") + "function"
    return message.get(f"{function}.name"), message.get(f"{function}.arguments")


def _add_text(role: object, text: str, trace: Trace) -> None:
    if role in ("user", "system", "developer"):
        trace.add_prompt(outputs_of(text), is_system=role != "user")
    else:
        trace.add_remark(text)


def _add_received(call_id: object, content: Any, trace: Trace) -> None:
    """What the model was sent stands in for a tool's span that is missing or empty."""
    call = trace.call_with(call_id)
    if not call or not (call.text or call.has_failed):
        outputs = [as_output(content)] if isinstance(content, int | float) else outputs_of(content)
        trace.add_result(call_id, []).outputs = outputs or [Output(hidden=_UNRECORDED)]


def _listed(value: Any) -> list[Record]:
    return value if isinstance(value := decoded(value), list) else []


def _attributes(record: Record) -> Record:
    attributes = record.get("attributes", record)
    if isinstance(attributes, list):
        pairs = (pair for pair in attributes if isinstance(pair, dict) and "key" in pair)
        return {str(pair["key"]): _otlp_value(pair.get("value")) for pair in pairs}
    return attributes if isinstance(attributes, dict) else {}


def _otlp_value(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if "arrayValue" in value:
        return list(map(_otlp_value, value["arrayValue"].get("values", [])))
    if "kvlistValue" in value:
        return _attributes({"attributes": value["kvlistValue"].get("values", [])})
    return next(iter(value.values()), None)
