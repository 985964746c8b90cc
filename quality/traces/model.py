"""What a trace is read into, whatever its format: what the agent was told, said and called, in order."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeAlias

Record: TypeAlias = dict[str, Any]
"""One message, event or span, as the trace has it."""


@dataclass(frozen=True, slots=True)
class Output:
    """One part of a tool's result."""

    content: str | bytes = ""
    name: str = ""
    """A file name, which hints at the format."""
    url: str = ""
    hidden: str = ""
    """In place of content: what the agent was shown and the trace does not hold, such as `an image`."""


def joined_text(outputs: list[Output]) -> str:
    return "\n".join(output.content for output in outputs if isinstance(output.content, str))


@dataclass(eq=False, slots=True)
class Call:
    tool: str
    arguments: Record
    outputs: list[Output] = field(default_factory=list)
    is_answered: bool = False
    has_failed: bool = False
    is_running: bool = False
    """It went on in the background, so its result says nothing of how it ended."""
    second_hand: str = ""
    """Who wrote the result, where that is another model."""
    is_action: bool = False
    """It changes something, and its result is only a receipt."""

    @property
    def text(self) -> str:
        return joined_text(self.outputs)


@dataclass(frozen=True, slots=True)
class Prompt:
    """What the user or the program gave the model."""

    output: Output
    is_system: bool = False


@dataclass(frozen=True, slots=True)
class Remark:
    """The model's own words."""

    text: str


Step: TypeAlias = Call | Prompt | Remark


@dataclass(eq=False)
class Trace:
    """Readers add to it record by record. A history that is sent again with each request adds nothing twice."""

    format: str = ""
    steps: list[Step] = field(default_factory=list)
    answer: str = ""
    """The model's last words, where no call follows them."""
    unfinished: str = ""
    """Why the run did not come to its end."""
    damage: str = ""
    """Where the file is cut off or broken."""
    hidden: list[str] = field(default_factory=list)
    turn_start: int = 0
    """The step at which the user last spoke."""
    _known: dict[object, Step] = field(default_factory=dict, repr=False)
    _by_id: dict[str, Call] = field(default_factory=dict, repr=False)

    @property
    def calls(self) -> list[Call]:
        return [step for step in self.steps if isinstance(step, Call)]

    def add_prompt(self, outputs: list[Output], *, is_system: bool = False) -> None:
        if outputs and not is_system:
            self.answer, self.turn_start = "", len(self.steps)
        for output in outputs:
            self._add(prompt := Prompt(output, is_system), prompt)

    def add_remark(self, text: str) -> None:
        if text.strip():
            self._add(remark := Remark(text), remark)
            self.answer = text

    def add_call(self, call_id: object, tool: object, arguments: object) -> Call:
        call = Call(str(tool or "tool"), _as_record(arguments))
        # Some servers give every call the same id.
        known = self._add((str(call_id), call.tool, json.dumps(call.arguments, sort_keys=True)), call)
        assert isinstance(known, Call)
        self._by_id[str(call_id)], self.answer = known, ""
        return known

    def add_result(self, call_id: object, outputs: list[Output], *, failed: object = False, tool: object = "") -> Call:
        """`tool` names a call that the trace holds only the result of."""
        call = self._by_id.get(str(call_id)) or self.add_call(call_id, tool, {})
        if call.is_answered and call.has_failed != bool(failed):
            call.outputs = []
        call.outputs = list(dict.fromkeys([*call.outputs, *outputs]))
        call.is_answered, call.has_failed, self.answer = True, bool(failed), ""
        return call

    def call_with(self, call_id: object) -> Call | None:
        return self._by_id.get(str(call_id))

    def _add(self, key: object, step: Step) -> Step:
        if key not in self._known:
            self._known[key] = step
            self.steps.append(step)
        return self._known[key]


def decoded(value: Any) -> Any:
    """The value of JSON that is held in a string; anything else as it is."""
    if isinstance(value, str) and value.lstrip()[:1] in ("{", "[", '"'):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _as_record(arguments: object) -> Record:
    arguments = decoded(arguments)
    return arguments if isinstance(arguments, dict) else {"input": arguments} if arguments else {}
