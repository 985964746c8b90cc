"""LangChain's and LangGraph's messages, as `model_dump`, `messages_to_dict` and `dumpd` write them."""

from qualitygate.traces import anthropic, openai
from qualitygate.traces.content import outputs_of
from qualitygate.traces.model import Output, Record, Trace

_ROLES = {"system": "system", "human": "user", "ai": "assistant", "AIMessageChunk": "assistant"}


def accepts(record: Record) -> bool:
    message = _fields(record)
    kind = str(message.get("type"))
    return "content" in message and (kind in _ROLES or (kind == "tool" and "tool_call_id" in message))


def read(record: Record, trace: Trace) -> None:
    message = _fields(record)
    if message["type"] == "tool":
        failed = message.get("status") == "error"
        trace.add_result(
            message["tool_call_id"], outputs_of(message["content"]), failed=failed, tool=message.get("name")
        )
        return
    # A provider's own items for its hosted tools stand among the content.
    for part in message["content"] if isinstance(message["content"], list) else []:
        if isinstance(part, dict) and openai.accepts(part):
            openai.read(part, trace)
        elif isinstance(part, dict) and part.get("type") == "server_tool_result":
            trace.add_result(part.get("tool_call_id"), [Output(hidden="its result")], tool="a hosted tool")
    anthropic.read({"role": _ROLES[message["type"]], "content": message["content"]}, trace)
    for call in message.get("tool_calls") or []:
        trace.add_call(call.get("id"), call["name"], call.get("args"))


def _fields(record: Record) -> Record:
    inner = record.get("kwargs") if "lc" in record else record.get("data")
    return {"type": record.get("type")} | inner if isinstance(inner, dict) else record
