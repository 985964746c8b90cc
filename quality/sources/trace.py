"""A trace as sources: each tool's result is read like any file, under a name that says which call gave it."""

import json
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from qualitygate.errors import GateError
from qualitygate.sources.delimited import looks_delimited
from qualitygate.sources.failures import barrier_page, error_reply
from qualitygate.sources.file import File
from qualitygate.sources.formats import read_file
from qualitygate.sources.model import Document, Source
from qualitygate.sources.passages import add_lines
from qualitygate.sources.stamps import find_stamps
from qualitygate.traces.calls import is_failure, label_of, never_made_good, without_credentials
from qualitygate.traces.model import Call, Output, Prompt, Trace, joined_text
from qualitygate.traces.own_words import without_own_words, writes

_JSON_START = re.compile(r'(?:^|(?<=[:>]))[ \t]*(\{\s*"|\[\s*\{)', re.MULTILINE)
_TABLE = re.compile(r"(?:^[^\n,;\t]*+[,;\t].*[^\n.:](?:\n|\Z)){3,}", re.MULTILINE)
_MOST_FALSE_STARTS = 20  # each costs a pass over the text
_LONGEST_CAUSE = 160
_NO_REASON = "it gave no reason"
_LARGEST_LOGIN_PAGE = 200_000


@dataclass(slots=True, eq=False)
class TracePart(Source):
    """A prompt or a tool's result, named like `run.jsonl/WebFetch https://port.example`."""

    trace: str = ""
    """The name of the file that it is part of."""
    is_result: bool = False
    """What a successful call gave."""
    is_prompt: bool = False
    is_background: bool = False
    """Instructions, a receipt or an error message, which has no age and is no item for a rule."""
    failure: str = ""
    """Names a failed call that no other made good."""


def trace_sources(name: str, trace: Trace, start: int = 0) -> list[TracePart]:
    """The trace itself, which has no documents, and then its prompts and results from step `start` on."""
    whole = TracePart(name, f"{trace.format} trace", error=trace.damage or None, trace=name)
    whole.hidden = list(dict.fromkeys([*trace.hidden, *["the rest of the trace"] * bool(trace.damage)]))
    reader = _Reader(name, trace)
    wanted = set(trace.steps[start:])
    steps = ((step, outputs) for step, outputs in without_own_words(trace.steps) if step in wanted)
    sources = [source for step, outputs in steps for source in reader.read(step, outputs)]
    _keep_fullest_messages(sources)
    _join_hits_to_pages(sources)
    return [whole, *(part for part in sources if part.documents or part.error or part.hidden or part.is_result)]


class _Reader:
    def __init__(self, name: str, trace: Trace) -> None:
        self.name = name
        self.failed = {call: cause for call in trace.calls if (cause := _why_failed(call))}
        self.lost = never_made_good(trace.calls, set(self.failed))
        self.last_answered = max((n for n, call in enumerate(trace.calls) if call.is_answered), default=-1)
        self.numbers = {call: number for number, call in enumerate(trace.calls)}
        self.labels: Counter[str] = Counter()
        self.seen: set[tuple[object, ...]] = set()

    def read(self, step: Call | Prompt, outputs: list[Output]) -> list[TracePart]:
        if isinstance(step, Prompt):
            return [replace(part, is_prompt=True) for part in self._prompt(step, outputs[0])]
        # A job that is polled, or a page that is fetched twice, is one source.
        label = label_of(step)
        if (key := (label, *outputs)) in self.seen:
            return []
        self.seen.add(key)
        source = self._source(f"{label} (failed)" if step in self.failed else label)
        if not step.is_answered:
            # The last calls of a recording may never have been run.
            source.hidden = [f"the result of {label}"] * (self.numbers[step] < self.last_answered)
        elif step in self.failed:
            said = self.failed[step]
            text = without_credentials(joined_text(outputs) if said == step.text else said)
            cause = " ".join(text.split())[:_LONGEST_CAUSE] or _NO_REASON
            source.failure = f"{label} failed: {cause}" if step in self.lost else ""
            _add_background(source, f"This call failed.\n\n{text}")
        elif step.is_action or step.is_running or writes(step):
            _add_background(source, joined_text(outputs))
        else:
            _add_outputs(source, outputs, label)
            # With all of it taken out as the agent's own words, it brought nothing.
            source.is_result = not step.text.strip() or any(output.content.strip() for output in outputs)
            for document in source.documents:
                document.second_hand = step.second_hand
                if step.second_hand and document.url and not document.published:
                    document.published = _retold_dateline(document)
        return [source]

    def _prompt(self, prompt: Prompt, output: Output) -> list[TracePart]:
        """A program may put its data in the prompt. Beside tools, the prompt's prose is instructions."""
        label = "system prompt" if prompt.is_system else "prompt"
        source = self._source(label)
        if not isinstance(output.content, str) or output.hidden:
            _add_outputs(source, [output], f"the {label}")
            return [source]
        prose, tables = _parted(output.content)
        if prompt.is_system or self.last_answered >= 0:
            _add_background(source, prose)
        else:
            _add_outputs(source, [Output(prose, output.name, output.url)], label)
        sources = [source]
        for table in tables:
            sources.append(data := self._source(f"{label} data"))
            _add_outputs(data, [table], label)
        return sources

    def _source(self, label: str) -> TracePart:
        self.labels[label] += 1
        number = f" #{self.labels[label]}" if self.labels[label] > 1 else ""
        return TracePart(f"{self.name}/{label}{number}".encode(errors="replace").decode(), trace=self.name)


def _why_failed(call: Call) -> str | None:
    """A call that only brought back a service's refusal or a login page has failed too."""
    if is_failure(call):
        return call.text or _NO_REASON
    if not 0 < len(call.text) <= _LARGEST_LOGIN_PAGE or call.is_action:
        return None
    file = File("", call.text.encode(errors="replace"), "", charset="utf-8")
    if error_reply(file):
        return call.text
    if re.match(r"\s*<(?:!doctype html|html)", call.text, re.IGNORECASE):
        from qualitygate.sources.page import read_page

        with suppress(GateError):
            return barrier_page(file, read_page(file))
    return None


def _add_outputs(source: TracePart, outputs: list[Output], label: str) -> None:
    for output in outputs:
        if output.hidden:
            source.hidden.append(f"{output.hidden} ({label})")
        elif output.content.strip():
            try:
                source.format, documents = _read(source.name, output)
            except GateError as error:
                source.error = str(error)
                source.hidden.append(f"the result of {label}")
                continue
            if len(documents) == 1:
                documents[0].url = documents[0].url or without_credentials(output.url)
            source.documents += documents


def _read(name: str, output: Output) -> tuple[str, list[Document]]:
    if isinstance(output.content, bytes):
        return read_file(File(name, output.content, output.name))
    data = output.content.encode(errors="replace").replace(b"\0", b"")
    # A tool may cut a file short, and the agent then reads the part as text.
    with suppress(GateError):
        return read_file(File(name, data, output.name, charset="utf-8"))
    return read_file(File(name, data, "result.md", charset="utf-8"))


def _retold_dateline(page: Document) -> datetime | None:
    """A model that answers about a page puts its dateline in words of its own, and a time of day gives it away."""
    stamps = (found.stamp for passage in page.passages[:2] for found in find_stamps(passage.text[:200]))
    return next((stamp for stamp in stamps if isinstance(stamp, datetime)), None)


def _add_background(source: TracePart, text: str) -> None:
    document = Document("data", source.name)
    try:
        add_lines(document, text.encode(errors="replace").decode().splitlines())
    except GateError as error:
        source.error = str(error)
    source.format, source.is_background = "text", True
    source.documents = [document] if document.passages or document.tables else []


def _parted(text: str) -> tuple[str, list[Output]]:
    """A prompt's prose, and the JSON and CSV that stand in it."""
    prose, data, at, false_starts = [], [], 0, 0
    for start in _JSON_START.finditer(text):
        if start.start() >= at and false_starts < _MOST_FALSE_STARTS:
            try:
                end = json.JSONDecoder().raw_decode(text, start.start(1))[1]
            except (ValueError, RecursionError):
                false_starts += 1
                continue
            prose.append(text[at : start.start()])
            data.append(Output(text[start.start(1) : end], "data.json"))
            at = end

    def take_table(found: re.Match[str]) -> str:
        if not looks_delimited(found[0]):
            return found[0]
        data.append(Output(found[0], "data.csv"))
        return "\n"

    return _TABLE.sub(take_table, "\n".join([*prose, text[at:]])), data


def _keep_fullest_messages(sources: list[TracePart]) -> None:
    """An agent lists its mail and then opens it. Each message counts once, as it was shown most fully."""
    fullest: dict[tuple[object, ...], Document] = {}

    def key(message: Document) -> tuple[object, ...]:
        return message.sender, message.published, message.title

    messages = [d for source in sources for d in source.documents if d.kind == "message" and d.published]
    for message in sorted(messages, key=lambda message: -len(message.text)):
        kept = fullest.setdefault(key(message), message)
        kept.fields = message.fields | kept.fields
    repeats = {message for message in messages if fullest[key(message)].source != message.source}
    for source in sources:
        source.documents = [document for document in source.documents if document not in repeats]


def _join_hits_to_pages(sources: list[TracePart]) -> None:
    """A search hit that is only a title, and the page that the agent then opened, are one article."""
    linked = [document for source in sources for document in source.documents if document.url]
    hits = {document.url: document for document in linked if document.kind == "article" and len(document.passages) == 1}
    opened = set()
    for page in linked:
        if (hit := hits.get(page.url)) and (len(page.passages) > 1 or page.kind != "article"):
            page.published = page.published or hit.published
            if hit.title != page.title:
                page.fields["title in the search"] = hit.title
            opened.add(hit)
    for source in sources:
        source.documents = [document for document in source.documents if document not in opened]
