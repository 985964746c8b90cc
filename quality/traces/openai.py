"""OpenAI's Chat Completions and Responses."""

from collections.abc import Callable

from qualitygate.traces import anthropic
from qualitygate.traces.content import as_output, outputs_of
from qualitygate.traces.model import Output, Record, Trace

_CUT_SHORT = ("length", "content_filter")


def accepts(record: Record) -> bool:
    if record.get("role") in ("tool", "function"):
        return "content" in record
    if record.get("role") == "assistant":
        return bool(record.get("tool_calls") or record.get("function_call") or record.get("refusal"))
    if "finish_reason" in record:
        return isinstance(record.get("message"), dict)
    is_item = str(record.get("type")).endswith(("_call", "_call_output"))
    return is_item and ("call_id" in record or record["type"] in _HOSTED)


def read(record: Record, trace: Trace) -> None:
    if "finish_reason" in record and "message" in record:
        _read_answer(record["message"], trace)
        reason = record["finish_reason"]
        trace.unfinished = f"the model's last answer stopped at {reason}" if reason in _CUT_SHORT else ""
    elif record.get("role") == "assistant":
        _read_answer(record, trace)
    elif "role" in record:
        call_id = record.get("tool_call_id") or record.get("name") or record.get("tool_name")
        trace.add_result(call_id, outputs_of(record["content"]), tool=record.get("name") or record.get("tool_name"))
    elif record["type"] in _HOSTED:
        call_id, action = record.get("id"), record.get("action") or {}
        given = record.get("arguments") or {key: record.get(key) or action.get(key) for key in _HOSTED_ARGUMENTS}
        trace.add_call(call_id, record.get("name") or record["type"].removesuffix("_call"), given)
        failed = record.get("status") == "failed" or record.get("error")
        outputs = outputs_of(record.get("error")) if failed else _HOSTED[record["type"]](record)
        trace.add_result(call_id, outputs, failed=failed)
    elif record["type"].endswith("_output"):
        trace.add_result(record["call_id"], outputs_of(record.get("output")))
    else:
        given = record.get("arguments") or record.get("input") or record.get("action") or record.get("operation")
        trace.add_call(record["call_id"], record.get("name") or record["type"].removesuffix("_call"), given)


def _read_answer(message: Record, trace: Trace) -> None:
    anthropic.read({"role": "assistant", "content": message.get("content") or message.get("refusal")}, trace)
    if any(note.get("type") == "url_citation" for note in message.get("annotations") or []):
        trace.hidden.append("the pages that the model's own search found")
    old_style = [{"function": message["function_call"]}] if message.get("function_call") else []
    for call in message.get("tool_calls") or old_style:
        function = call.get("function") or call.get("custom") or call
        given = function.get("arguments") or function.get("input") or function.get("args")
        trace.add_call(call.get("id") or function["name"], function["name"], given)


def _web_search(item: Record) -> list[Output]:
    found = item.get("results") or (item.get("action") or {}).get("sources")
    return [*([as_output(found)] if found else []), Output(hidden="the text of the pages that it found")]


def _file_search(item: Record) -> list[Output]:
    if item.get("results") is None:
        return [Output(hidden="the passages that it found")]
    return [Output(found.get("text") or "") for found in item["results"]]


def _code_interpreter(item: Record) -> list[Output]:
    if item.get("outputs") is None:
        return [Output(hidden="its output")]
    return [Output(part["logs"]) if "logs" in part else Output(hidden="an image") for part in item["outputs"]]


_HOSTED: dict[str, Callable[[Record], list[Output]]] = {
    "web_search_call": _web_search,
    "file_search_call": _file_search,
    "code_interpreter_call": _code_interpreter,
    "mcp_call": lambda item: outputs_of(item.get("output")),
}
_HOSTED_ARGUMENTS = ("url", "query", "queries", "code")
