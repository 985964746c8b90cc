"""The events of `codex exec --json`."""

from qualitygate.traces.content import outputs_of
from qualitygate.traces.model import Output, Record, Trace

_EVENTS = ("thread.started", "turn.started", "turn.completed", "turn.failed", "item.completed")


def accepts(record: Record) -> bool:
    return record.get("type") in _EVENTS and (record["type"] != "item.completed" or "item" in record)


def read(record: Record, trace: Trace) -> None:
    match record["type"]:
        case "item.completed":
            _read_item(record["item"], trace)
        case "turn.completed":
            trace.unfinished = ""
        case "turn.failed":
            trace.unfinished = f"the run ended in an error: {(record.get('error') or {}).get('message', '')[:200]}"
        case _:
            trace.unfinished = "the stream stops before its turn is completed"


def _read_item(item: Record, trace: Trace) -> None:
    call_id, failed = item.get("id"), item.get("status") in ("failed", "declined")
    match item["type"]:
        case "agent_message":
            trace.add_remark(item["text"])
        case "command_execution":
            output, status = item.get("aggregated_output"), item.get("exit_code")
            found_nothing = status == 1 and not output  # as grep says it
            trace.add_call(call_id, "shell", {"command": item["command"]})
            trace.add_result(call_id, outputs_of(output), failed=(failed or status) and not found_nothing)
        case "mcp_tool_call":
            trace.add_call(call_id, item["tool"], item.get("arguments"))
            trace.add_result(call_id, outputs_of(item.get("error") or item.get("result")), failed=failed)
        case "web_search":
            trace.add_call(call_id, "web_search", {"query": item.get("query")})
            trace.add_result(call_id, [Output(hidden="what it found")])
        case "file_change":
            # The event names the file and leaves out what was written.
            for change in item.get("changes") or []:
                written = {"path": change["path"]} | ({"content": ""} if change.get("kind") == "add" else {})
                trace.add_call(call_id, "file_change", written).is_action = True
                trace.add_result(call_id, [], failed=failed)
