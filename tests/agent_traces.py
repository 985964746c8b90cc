"""An agent's run in each format of trace. A run is a list of `(tool, arguments, result)` and an answer."""

import json


class Failed(str):
    """The result of a call that failed."""


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def numbered(calls):
    return [(f"c{number}", *call) for number, call in enumerate(calls)]


def anthropic_messages(calls, answer, prompt="Write the brief."):
    messages = [{"role": "user", "content": prompt}]
    for key, tool, given, result in numbered(calls):
        reply = {"type": "tool_result", "tool_use_id": key, "content": result, "is_error": isinstance(result, Failed)}
        messages += [
            {"role": "assistant", "content": [{"type": "tool_use", "id": key, "name": tool, "input": given}]},
            {"role": "user", "content": [reply]},
        ]
    return [*messages, {"role": "assistant", "content": [{"type": "text", "text": answer}]}]


def claude_events(calls, answer, prompt="Write the brief.", **keys):
    return [
        {"type": message["role"], "message": message, **keys} for message in anthropic_messages(calls, answer, prompt)
    ]


def claude_stream(calls, answer):
    start, end = {"type": "system", "subtype": "init"}, {"type": "result", "subtype": "success", "result": answer}
    return lines([start, *claude_events(calls, answer)[1:], end])


def chat_messages(calls, answer):
    messages = [{"role": "user", "content": "Write the brief."}]
    for key, tool, given, result in numbered(calls):
        call = {"id": key, "type": "function", "function": {"name": tool, "arguments": json.dumps(given)}}
        messages += [
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": key, "content": _plain(result)},
        ]
    return [*messages, {"role": "assistant", "content": answer}]


def responses(calls, answer):
    items = []
    for key, tool, given, result in numbered(calls):
        items += [
            {"type": "function_call", "call_id": key, "name": tool, "arguments": json.dumps(given)},
            {"type": "function_call_output", "call_id": key, "output": _plain(result)},
        ]
    said = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": answer}]}
    return json.dumps({"model": "m", "input": items, "output": [said]})


def langchain(calls, answer):
    messages = [{"type": "human", "content": "Write the brief."}]
    for key, tool, given, result in numbered(calls):
        status = "error" if isinstance(result, Failed) else "success"
        messages += [
            {"type": "ai", "content": "", "tool_calls": [{"id": key, "name": tool, "args": given}]},
            {"type": "tool", "tool_call_id": key, "content": result, "status": status, "artifact": "Never shown 31."},
        ]
    return [*messages, {"type": "ai", "content": answer}]


def pydantic_ai(calls, answer):
    messages = []
    for key, tool, given, result in numbered(calls):
        call = {"tool_name": tool, "tool_call_id": key}
        kind = "retry-prompt" if isinstance(result, Failed) else "tool-return"
        messages += [
            {"kind": "response", "parts": [call | {"part_kind": "tool-call", "args": given}]},
            {"kind": "request", "parts": [call | {"part_kind": kind, "content": result}]},
        ]
    return json.dumps([*messages, {"kind": "response", "parts": [{"part_kind": "text", "content": answer}]}])


def codex(calls, answer):
    items = [
        {"id": key, "type": "mcp_tool_call", "server": "s", "tool": tool, "arguments": given}
        | (
            {"status": "failed", "error": {"message": result}}
            if isinstance(result, Failed)
            else {"status": "completed", "result": {"content": [{"type": "text", "text": result}]}}
        )
        for key, tool, given, result in numbered(calls)
    ]
    done = [{"type": "item.completed", "item": item} for item in [*items, {"type": "agent_message", "text": answer}]]
    return lines([{"type": "turn.started"}, *done, {"type": "turn.completed"}])


def otlp(calls, answer):
    def span(end, attributes, **keys):
        pairs = [{"key": f"gen_ai.{key}", "value": {"stringValue": value}} for key, value in attributes.items()]
        return {"endTimeUnixNano": str(end), "attributes": pairs, **keys}

    spans = [
        span(
            end,
            {"operation.name": "execute_tool", "tool.name": tool, "tool.call.id": key}
            | {"tool.call.arguments": json.dumps(given), "tool.call.result": result},
            status={"code": 2 * isinstance(result, Failed)},
        )
        for end, (key, tool, given, result) in enumerate(numbered(calls), 9)
    ]
    said = json.dumps([{"role": "assistant", "parts": [{"type": "text", "content": answer}]}])
    spans.insert(0, span(1000, {"operation.name": "chat", "output.messages": said}))
    return json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]})


def openinference(calls, answer):
    spans = [
        {"openinference.span.kind": "TOOL", "tool.name": tool, "input.value": json.dumps(given)}
        | {"output.value": _plain(result)}
        for tool, given, result in calls
    ]
    return lines([*spans, {"openinference.span.kind": "LLM", "llm.output_messages.0.message.content": answer}])


def _plain(result):
    return f"Error: {result}" if isinstance(result, Failed) else result


FORMATS = {
    "claude stream": claude_stream,
    "claude transcript": lambda *run: lines([{"type": "queue-operation"}, *claude_events(*run)]),
    "anthropic": lambda *run: json.dumps({"model": "m", "messages": anthropic_messages(*run)}, indent=2),
    "chat": lambda *run: json.dumps(chat_messages(*run)),
    "responses": responses,
    "langchain": lambda *run: json.dumps(langchain(*run)),
    "langchain dict": lambda *run: json.dumps([{"type": m["type"], "data": m} for m in langchain(*run)]),
    "langchain dumpd": lambda *run: json.dumps({"messages": [{"lc": 1, "kwargs": m} for m in langchain(*run)]}),
    "pydantic-ai": pydantic_ai,
    "codex": codex,
    "otlp": otlp,
    "openinference": openinference,
}
