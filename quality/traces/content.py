"""The content of a message or a tool's result, which every format gives as text, JSON or a list of typed parts."""

import ast
import base64
import json
import warnings
from contextlib import suppress
from typing import Any

from qualitygate.traces.model import Output, Record, decoded

TEXT_PARTS = ("text", "input_text", "output_text")
_UNSEEN_PARTS = {
    **dict.fromkeys(["image", "image_url", "input_image", "computer_screenshot"], "an image"),
    **dict.fromkeys(["audio", "input_audio"], "a recording"),
    **dict.fromkeys(["file", "input_file", "container_upload"], "an uploaded file"),
}
_PARTS = {*TEXT_PARTS, *_UNSEEN_PARTS, "document", "search_result", "resource", "resource_link", "tool_reference"}
_LONGEST_LITERAL = 1_000_000  # Python's parser takes a hundred times its input in memory


def outputs_of(content: Any) -> list[Output]:
    if isinstance(content, str):
        return [Output(_as_json(content))] if content.strip() else []
    if isinstance(content, list) and all(map(_is_part, content)):
        outputs = [output for part in content for output in _part_outputs(part)]
        texts = [output.content for output in outputs if isinstance(output.content, str)]
        # An MCP tool that returns a list sends each item as a part.
        is_list = len(outputs) > 1 and sum(text.startswith("{") for text in texts) == len(outputs)
        return [Output("\n".join(texts))] if is_list else outputs
    if isinstance(content, dict) and isinstance(parts := content.get("content"), list) and all(map(_is_part, parts)):
        structured = content.get("structuredContent") or content.get("structured_content")
        if parts or structured:
            return outputs_of(parts) or outputs_of(structured)
    return [] if content is None else [as_output(content)]


def as_output(value: Any) -> Output:
    return Output(json.dumps(value, ensure_ascii=False, default=str))


def text_of(content: Any) -> str:
    """Only the words. Text that is parted at its citations is joined again."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    return "".join(part if isinstance(part, str) else _part_text(part) for part in content)


def _part_text(part: Record) -> str:
    return str(part.get("text") or "") if part.get("type") in TEXT_PARTS else str(part.get("refusal") or "")


def _is_part(part: Any) -> bool:
    if not isinstance(part, dict) or not isinstance(kind := part.get("type"), str) or kind not in _PARTS:
        return False
    # A folder's listing has items of the types `file`, `text` and `document` too.
    return not part.keys().isdisjoint(
        {"text", "source", "data", "file", "file_id", "file_data", "file_url", "image_url", "input_audio", "base64"}
        | {"resource", "uri", "tool_name"}
    )


def _part_outputs(part: Record) -> list[Output]:
    match part["type"]:
        case "document":
            return document_outputs(part)
        case "search_result":
            text = "\n".join(str(inner.get("text", "")) for inner in part.get("content") or [])
            return [Output(f"# {part.get('title', '')}\n\n{text}", "result.md", str(part.get("source") or ""))]
        case "resource":
            resource = part["resource"]
            content = resource.get("text") or base64.b64decode(resource.get("blob") or "")
            return [Output(content, str(resource.get("uri") or ""))]
        case "resource_link":
            return [Output(str(part.get("uri") or ""))]
        case kind if kind in _UNSEEN_PARTS:
            return [Output(hidden=_UNSEEN_PARTS[kind])]
    return outputs_of(part.get("text"))


def document_outputs(document: Record, url: str = "") -> list[Output]:
    source = document.get("source")
    match source.get("type") if isinstance(source, dict) else None:
        case "text":
            return [Output(str(document["source"]["data"]), url=url)]
        case "base64":
            return [Output(base64.b64decode(document["source"]["data"]), url=url)]
        case "content":
            return outputs_of(document["source"]["content"])
    return [Output(hidden="a document")]


def _as_json(text: str) -> str:
    """Tool loops often send `str(result)`, or encode their JSON twice."""
    if text.startswith('"') and isinstance(inner := decoded(text), str):
        return inner
    if text.startswith(("{'", "[{'")) and len(text) <= _LONGEST_LITERAL:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return json.dumps(ast.literal_eval(text), ensure_ascii=False, default=str)
    return text
