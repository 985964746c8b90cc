"""pydantic-ai's messages, as `all_messages_json` writes them."""

import json

from qualitygate.traces.content import outputs_of
from qualitygate.traces.model import Output, Record, Trace, decoded

_OUTPUT_TOOL = "final_result"


def accepts(record: Record) -> bool:
    return record.get("kind") in ("request", "response") and isinstance(record.get("parts"), list)


def read(record: Record, trace: Trace) -> None:
    trace.add_prompt(outputs_of(record.get("instructions")), is_system=True)
    said = ""
    for part in record["parts"]:
        kind, content = part["part_kind"], part.get("content")
        call_id, tool = part.get("tool_call_id"), part.get("tool_name") or ""
        if kind == "text":
            trace.add_remark(said := said + content)
        elif tool.startswith(_OUTPUT_TOOL):  # a typed answer is given as a call
            if kind == "tool-call":
                trace.add_remark(json.dumps(decoded(part["args"]), indent=2, ensure_ascii=False))
        elif kind in ("system-prompt", "user-prompt"):
            items = content if isinstance(content, list) else [content]
            given = [Output(item) if isinstance(item, str) else Output(hidden="an attachment") for item in items]
            trace.add_prompt(given, is_system=kind == "system-prompt")
        elif kind.endswith("tool-call"):
            trace.add_call(call_id, tool, part.get("args"))
            said = ""
        elif tool:
            failed = kind == "retry-prompt" or part.get("outcome", "success") != "success"
            is_search = kind == "builtin-tool-return" and "search" in tool and not failed
            outputs = [Output(hidden="the text of the pages that it found")] if is_search else outputs_of(content)
            trace.add_result(call_id, outputs, failed=failed, tool=tool)
    if record["kind"] == "response":
        trace.unfinished = (
            "the model's last answer stopped at length" if record.get("finish_reason") == "length" else ""
        )
