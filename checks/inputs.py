"""What `check` is given, as files: paths stay as they are, and text, messages and a trace's answer are written out."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import BaseModel
from pydantic_core import to_json

from qualitygate.errors import GateError
from qualitygate.files import read_bytes
from qualitygate.limits import MAX_SOURCE_BYTES
from qualitygate.traces.reading import KNOWN_FORMATS, final_answer, read_trace

PathName: TypeAlias = str | os.PathLike[str]
Content: TypeAlias = PathName | bytes | Sequence[Any] | Mapping[str, Any] | BaseModel

UNNAMED = "text"
"""The name of a report that came without a file."""
# Several lines, JSON, a sentence, or four words with no slash and no suffix. A mistyped path must stay an error.
_TEXT = re.compile(r"\n|\A\s*[\[{]|\A\s*\Z|\s.*[.!?]\Z|[。！？]|\A(?!.*\.\w{1,5}\Z)(?:[^\s/\\]++ ++){3}[^/\\]*+\Z")
_LONGEST_PATH = 4096


@dataclass(frozen=True)
class Files:
    report: Path
    sources: list[Path]
    named_by: Path
    """The file that gives the agent its default name."""


def as_files(
    report: Content | None, sources: Content | Iterable[Content], trace: Content | None, scratch: Path
) -> Files:
    paths = [_as_file(source, scratch / f"source-{number}") for number, source in enumerate(_each(sources), 1)]
    if trace is None:
        if report is None:
            raise GateError("give a report or a trace to check")
        path = _as_file(report, scratch / UNNAMED)
        if not _is_trace(path):
            return Files(path, paths, path)
        trace, report = path, None
    path = _as_file(trace, scratch / "trace")
    data, name = read_bytes(path, MAX_SOURCE_BYTES), "the trace" if path.is_relative_to(scratch) else path
    try:
        if not (read := read_trace(data)):
            raise GateError(f"it is not a trace in a known form; known are {KNOWN_FORMATS}")
        answer = final_answer(read).encode(errors="replace") if report is None else report
    except GateError as error:
        raise GateError(f"{name}: {error}") from None
    kept = _as_file(answer, scratch / f"{UNNAMED}.md")
    is_named_by_trace = report is None and not path.is_relative_to(scratch)
    return Files(
        kept,
        [path if path.is_file() else _as_file(data, scratch / "trace"), *paths],
        path if is_named_by_trace else kept,
    )


def _is_trace(path: Path) -> bool:
    with suppress(GateError):
        return path.is_file() and read_trace(read_bytes(path, MAX_SOURCE_BYTES)) is not None
    return False


def _each(sources: Content | Iterable[Content]) -> list[Content]:
    """A list of messages or rows is one source."""
    if isinstance(sources, str | bytes | os.PathLike | Mapping | BaseModel):
        return [sources]
    items: list[Any] = list(sources)
    is_one = items and not any(isinstance(item, str | bytes | os.PathLike | list | tuple) for item in items)
    return [items] if is_one else items


def _as_file(content: Content, path: Path) -> Path:
    if isinstance(content, os.PathLike) or (isinstance(content, str) and not _is_text(content)):
        return Path(content).expanduser()
    if isinstance(content, str):
        content = content.encode(errors="replace")
    elif not isinstance(content, bytes):
        try:
            content, path = to_json(content, bytes_mode="base64"), path.with_suffix(".json")
        except ValueError as error:
            raise GateError(f"give a path, text, or messages that can be written as JSON: {error}") from None
    path.write_bytes(content)
    return path


def _is_text(given: str) -> bool:
    if len(given) > _LONGEST_PATH or "\0" in given:
        return True
    return bool(_TEXT.search(given)) and not os.path.exists(os.path.expanduser(given))  # noqa: PTH110, PTH111
