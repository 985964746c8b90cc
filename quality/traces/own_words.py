"""Takes the agent's own words out of what came back to it, so that it cannot be its own source."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from qualitygate.traces.calls import command_of, path_of, strings_in
from qualitygate.traces.model import Call, Output, Prompt, Remark, Step

_CONTENT_KEYS = {"content", "contents", "file_text"}
_WRITING_TOOL = re.compile("write|save|create", re.IGNORECASE)  # then `text` or `data` is content too, and no query
_EDIT_KEYS = {"new_string", "new_str", "edits", "insert_text", "new_source"}
# Where a phrase ends: at a line, a quotation mark, or the end of a sentence or label. Also inside JSON's strings.
# It starts with one set of characters, to which a search can skip.
_BOUNDARY = re.compile(
    r"""([\n\t"'*`\\.!?:](?:(?<![\\.!?:])|(?<=\\)[nt"]|(?<!\\)(?![^\s"'\\*]))(?:[\s"'*`#>•]++|- |\\[nt"])*+)"""
)
_LINE_PREFIX = re.compile(r"^ *+(?:[^\s:]++:)?\d+[\t:→]", re.MULTILINE)  # as `cat -n` and `grep -n` print
_TYPED_INTO = re.compile(r"(?:^|[;&\n]) *(?:(?:echo|printf) [^|;&$`>]*|cat *(?:<<-? *\S+ *)?)(?<!>)> *([^\s;&>]+)")
_ONLY_PRINTS = re.compile(r"\s*(?:echo|printf) [^|;&$`\n]*")
_VIEWERS = {"cat", "head", "tail", "less", "more", "nl", "jq", "sed", "grep", "rg", "type", "Get-Content"}
_FILE_NAME = re.compile(r"[\w~./\\:-]*\w\.[A-Za-z]\w{0,7}")
_FEWEST_WORDS = 4  # a shorter phrase is a name or a date, which a true record repeats from the question
_LONGEST_NAME = 60


def writes(call: Call) -> bool:
    return _writes_whole(call) or (bool(path_of(call)) and not call.arguments.keys().isdisjoint(_EDIT_KEYS))


def _writes_whole(call: Call) -> bool:
    keys = _CONTENT_KEYS | ({"text", "data", "body"} if _WRITING_TOOL.search(call.tool) else set())
    return bool(path_of(call)) and not call.arguments.keys().isdisjoint(keys)


def without_own_words(steps: list[Step]) -> Iterator[tuple[Call | Prompt, list[Output]]]:
    """Each call and prompt, with what is left of its content.

    Words that the agent only copied from something that it had been shown are not its own.
    """
    said = [_said_in(step) for step in steps]
    ever_said = set().union(*said)
    own: set[str] = set()
    copied: set[str] = set()
    shown: list[str] = []
    files: set[PurePosixPath] = set()
    for step, words in zip(steps, said, strict=True):
        own |= words - copied
        if isinstance(step, Remark):
            continue
        if isinstance(step, Call) and not step.has_failed:
            files |= _files_written(step)
        if isinstance(step, Call) and _shows_own_text(step, files):
            yield step, []
            continue
        outputs = []
        for output in step.outputs if isinstance(step, Call) else [step.output]:
            if isinstance(text := output.content, str) and ever_said:
                found = ever_said.intersection(_phrases(text)) | ever_said.intersection(_lines(text))
                copied |= found - own
                copied |= {name for name in found & own if _is_shown_name(name, shown)}
                own -= found & copied
                output = replace(output, content=_without(text, found & own))
                shown.append(str(output.content))
            outputs.append(output)
        yield step, outputs


def _said_in(step: Step) -> set[str]:
    texts = [step.text] if isinstance(step, Remark) else strings_in(step.arguments) if isinstance(step, Call) else []
    said = set()
    for text in texts:
        said |= {part for part in _phrases(text)[::2] if len(part.split()) >= _FEWEST_WORDS}
        if "\n" in text.strip():  # a row of a table has figures and few words
            said |= {line for line in _lines(text) if re.search(r"\d", line) and re.search(r"[^\W\d]", line)}
    return said | {json.dumps(part)[1:-1] for part in said if not part.isascii()}


def _phrases(text: str) -> list[str]:
    """Phrases and boundaries by turns, after a line feed that lets the first line start like any other."""
    return _BOUNDARY.split(f"\n{text}")


def _lines(text: str) -> Iterator[str]:
    return map(str.strip, _LINE_PREFIX.sub("", text).split("\n"))


def _is_shown_name(phrase: str, shown: list[str]) -> bool:
    return len(phrase) <= _LONGEST_NAME and any(phrase in text for text in shown)


def _without(text: str, own: set[str]) -> str:
    """JSON stays JSON, and lines keep their numbers."""
    if not own:
        return text
    if not text.lstrip().startswith(("{", "[")):
        text = "\n".join("" if _LINE_PREFIX.sub("", line).strip() in own else line for line in text.split("\n"))
    return "".join("" if part in own else part for part in _phrases(text))[1:]


def _files_written(call: Call) -> set[PurePosixPath]:
    """The files whose whole content it typed."""
    if _writes_whole(call) and "append" not in call.tool.lower():
        return {_as_path(path_of(call))}
    return set(map(_as_path, _TYPED_INTO.findall(command_of(call))))


def _shows_own_text(call: Call, files: set[PurePosixPath]) -> bool:
    command = command_of(call)
    if _ONLY_PRINTS.fullmatch(command):
        return True
    words = [word.strip("\"'") for word in command.split()]
    if words and words[0] in _VIEWERS and not re.search(r"[;&\n]", command):
        read = list(filter(_FILE_NAME.fullmatch, words[1:]))
    else:
        read = [path_of(call)] if path_of(call) and not writes(call) else []
    return bool(read) and all(any(_is_same(_as_path(name), file) for file in files) for name in read)


def _as_path(name: str) -> PurePosixPath:
    return PurePosixPath(name.strip("\"'").replace("\\", "/").removeprefix("~/"))


def _is_same(one: PurePosixPath, other: PurePosixPath) -> bool:
    """One may be given from the working folder, and the other in full."""
    shorter, longer = sorted([one.parts, other.parts], key=len)
    return bool(shorter) and longer[-len(shorter) :] == shorter
