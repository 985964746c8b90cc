"""Claude Code: its stream (`--output-format stream-json`), and the transcripts of a session and its sub-agents."""

import json
import re
from dataclasses import replace
from typing import Any

from qualitygate.traces import anthropic
from qualitygate.traces.content import as_output, outputs_of, text_of
from qualitygate.traces.model import Call, Output, Record, Trace

EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_BOOKKEEPING = ("TodoWrite", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet", "ToolSearch", "Skill", "ExitPlanMode")
_WRITTEN_BY = {
    "WebFetch": "the fetch tool's model",
    "WebSearch": "the search tool's model",
    "Agent": "a sub-agent",
    "Task": "a sub-agent",
}
_ADDED = re.compile(r"<system-reminder>(?s:.*?)(?:</system-reminder>|\Z)|</?persisted-output>|</?tool_use_error>")
_LINE_NUMBER = re.compile(r"^ *\d+[\t→]", re.MULTILINE)
_IN_BACKGROUND = re.compile(r"Command (?:running in|.{0,80}\b(?:moved to the|manually)) background")
_NO_END = "the stream stops before its result"


def accepts(record: Record) -> bool:
    kind = record.get("type")
    if kind in ("user", "assistant"):
        return isinstance(record.get("message"), dict) and "content" in record["message"]
    if kind == "result":
        return "subtype" in record and not record.keys().isdisjoint({"result", "num_turns", "is_error"})
    return kind == "system" and record.get("subtype") == "init"


def read(record: Record, trace: Trace) -> None:
    unfinished = trace.unfinished
    match record["type"]:
        case "system":
            trace.unfinished = _NO_END
        case "result":
            _read_end(record, trace)
        case "user":
            _read_user(record, trace)
        case _ if record.get("isApiErrorMessage"):
            trace.unfinished = f"the run ended in an error: {text_of(record['message']['content'])[:200]}"
        case _ if _is_sub_agent(record):
            answer = trace.answer
            for block in _blocks(record):
                if block["type"] == "tool_use":
                    trace.add_call(block["id"], block["name"], block.get("input"))
            trace.answer = answer
        case _:
            anthropic.read(record["message"] | {"role": "assistant"}, trace)
            trace.unfinished = _NO_END if unfinished == _NO_END else trace.unfinished


def _is_sub_agent(record: Record) -> bool:
    return bool(record.get("parent_tool_use_id") or record.get("isSidechain"))


def _blocks(record: Record) -> list[Record]:
    content = record["message"]["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else list(content)


def _read_end(record: Record, trace: Trace) -> None:
    if not trace.steps and record.get("num_turns") != 1:
        trace.hidden.append("the run's tool calls, which only `--output-format stream-json --verbose` prints")
    if record.get("is_error") or record["subtype"] != "success":
        trace.unfinished = f"the run ended in an error: {str(record.get('result') or record['subtype'])[:200]}"
        return
    structured = record.get("structured_output")
    trace.add_remark(json.dumps(structured, indent=2, ensure_ascii=False) if structured else record.get("result") or "")
    trace.unfinished = ""


def _read_user(record: Record, trace: Trace) -> None:
    answer, blocks = trace.answer, _blocks(record)
    results = [block for block in blocks if block["type"] == "tool_result"]
    details = record.get("tool_use_result") or record.get("toolUseResult")
    for block in results:
        anthropic.read_result(block, trace)
        if call := trace.call_with(block["tool_use_id"]):
            _refine(call, details if isinstance(details, dict) and len(results) == 1 else {})
    text = text_of(blocks).lstrip()
    if _is_sub_agent(record):
        trace.answer = answer  # its prompt is the parent's words
    elif results or text.startswith("Stop hook feedback"):
        pass
    elif record.get("isCompactSummary"):
        trace.hidden += [] if trace.calls else ["the part of the session before it was compacted"]
    elif text.startswith("<task-notification>"):
        trace.add_call(text, "background task", {})
        trace.add_result(text, [Output(text, "notice.txt")]).second_hand = "a sub-agent"
    else:
        given = [_without_additions(output) for output in outputs_of(blocks)]
        trace.add_prompt(given, is_system=bool(record.get("isMeta") or record.get("isSynthetic")))


def _refine(call: Call, details: Record) -> None:
    """Puts the plain result in place of the one that was dressed up for the model."""
    call.outputs = list(map(_without_additions, call.outputs))
    call.is_action = call.tool in (*EDITORS, *_BOOKKEEPING, "StructuredOutput")
    call.has_failed |= bool(details.get("interrupted")) or (call.tool == "WebFetch" and details.get("code", 0) >= 400)
    if call.has_failed:
        return
    call.second_hand = _WRITTEN_BY.get(call.tool, "")
    if details.get("backgroundTaskId") or call.arguments.get("run_in_background") or _IN_BACKGROUND.match(call.text):
        call.is_running = True
    elif call.tool == "Read" and call.text:
        plain = (details.get("file") or {}).get("content") or _LINE_NUMBER.sub("", call.text)
        call.outputs = [Output(plain, str(call.arguments.get("file_path") or ""))]
    elif details.get("stdout") and not details.get("isImage"):
        call.outputs = outputs_of(details["stdout"])
    elif call.tool == "WebFetch":
        call.outputs = [replace(output, url=str(call.arguments.get("url") or "")) for output in call.outputs]
    elif call.tool == "WebSearch" and details.get("results"):
        call.outputs = [output for result in details["results"] for output in _search_outputs(result)]


def _search_outputs(result: Any) -> list[Output]:
    return outputs_of(result) if isinstance(result, str) else [as_output(result.get("content") or [])]


def _without_additions(output: Output) -> Output:
    return replace(output, content=_ADDED.sub("", output.content)) if isinstance(output.content, str) else output
