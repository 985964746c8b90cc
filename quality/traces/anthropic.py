"""Anthropic Messages, with its server tools. Other formats hold such messages, and hand them on to here."""

from itertools import groupby

from qualitygate.traces.content import TEXT_PARTS, as_output, document_outputs, outputs_of, text_of
from qualitygate.traces.model import Output, Record, Trace

_CUT_SHORT = ("max_tokens", "model_context_window_exceeded", "pause_turn")
_CALLS = ("tool_use", "server_tool_use", "mcp_tool_use")
_ROLES = ("system", "developer", "user", "assistant")


def accepts(record: Record) -> bool:
    return record.get("role") in _ROLES and isinstance(record.get("content"), str | list)


def read(record: Record, trace: Trace) -> None:
    content, role = record.get("content") or [], record["role"]
    parts = [content] if isinstance(content, str) else content
    blocks: list[Record] = [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts]
    if role == "assistant":
        _read_answer(blocks, trace)
        searches = ((record.get("usage") or {}).get("server_tool_use") or {}).values()
        if any(searches) and not any(block["type"].startswith("web_") for block in blocks):
            trace.hidden.append("the pages that were left out of the model's response")
        reason = record.get("stop_reason")
        trace.unfinished = f"the model's last answer stopped at {reason}" if reason in _CUT_SHORT else ""
        return
    for block in blocks:
        if block["type"] == "tool_result":
            read_result(block, trace)
    given = [output for block in blocks if block["type"] != "tool_result" for output in outputs_of([block])]
    trace.add_prompt(given, is_system=role != "user")


def read_result(block: Record, trace: Trace) -> None:
    call = trace.add_result(block["tool_use_id"], outputs_of(block.get("content")), failed=block.get("is_error"))
    call.is_running = block.get("status") == "running"


def _read_answer(blocks: list[Record], trace: Trace) -> None:
    for is_text, group in groupby(blocks, lambda block: block["type"] in (*TEXT_PARTS, "refusal")):
        parts = list(group)
        for block in parts:
            if is_text:
                _read_citations(block, trace)
            elif block["type"] in _CALLS:
                trace.add_call(block["id"], block["name"], block.get("input"))
            elif block["type"] == "mcp_tool_result":
                read_result(block, trace)
            elif block["type"].endswith("_tool_result") and "tool_use_id" in block:
                _read_server_result(block, trace)
        if is_text:
            trace.add_remark(text_of(parts))


def _read_server_result(block: Record, trace: Trace) -> None:
    content, tool, failed = block["content"], block["type"].removesuffix("_tool_result"), False
    if isinstance(content, list):
        found = [{"title": page["title"], "url": page["url"], "published": page.get("page_age")} for page in content]
        outputs = [as_output(found), Output(hidden="the text of the pages that it found")] if found else []
    elif "error_code" in content:
        outputs, failed = [Output(str(content["error_code"]))], True
    elif content.get("type") == "web_fetch_result":
        outputs = document_outputs(content["content"], content.get("url") or "")
    elif "encrypted_stdout" in content:
        outputs = [Output(hidden="its output")]
    elif "stdout" in content:
        failed = bool(content.get("return_code"))
        outputs = outputs_of(content["stdout"]) + (outputs_of(content.get("stderr")) if failed else [])
    else:
        outputs = outputs_of(content["content"] if isinstance(content.get("content"), str) else content)
    call = trace.add_result(block["tool_use_id"], outputs, failed=failed, tool=tool)
    call.second_hand = "an adviser model" if tool == "advisor" else ""


def _read_citations(block: Record, trace: Trace) -> None:
    """The service, not the model, copies these few words out of a searched page."""
    for citation in block.get("citations") or []:
        if citation.get("type") == "web_search_result_location":
            url, quote = citation["url"], citation["cited_text"]
            trace.add_call(f"cited {url}", "web_search", {"url": url})
            trace.add_result(f"cited {url}", [Output(quote, "quotation.md", url)])
