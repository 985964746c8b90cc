"""A log of MCP's `tools/call` requests and their replies."""

from qualitygate.traces.content import outputs_of
from qualitygate.traces.model import Record, Trace


def accepts(record: Record) -> bool:
    return "jsonrpc" in record


def read(record: Record, trace: Trace) -> None:
    result = record.get("result")
    if record.get("method") == "tools/call":
        trace.add_call(record.get("id"), record["params"]["name"], record["params"].get("arguments"))
    elif "error" in record and trace.call_with(record.get("id")):
        trace.add_result(record["id"], outputs_of(record["error"].get("message")), failed=True)
    elif isinstance(result, dict) and "content" in result and result.get("resultType") != "input_required":
        trace.add_result(record.get("id"), outputs_of(result), failed=result.get("isError"))
