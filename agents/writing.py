"""What any kind of agent is given, and what it gives back."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from qualitygate.agents.secrets import Secrets
from qualitygate.checks.case import Case
from qualitygate.errors import GateError
from qualitygate.settings.config import Config
from qualitygate.traces.reading import final_answer, read_trace

TRACE_NAME = "trace.jsonl"
NO_SOURCES = (
    "it has no sources to be checked against: it printed no trace, and none of its model requests were recorded; "
    "for a recording, set ANTHROPIC_BASE_URL or OPENAI_BASE_URL to the address that the program uses"
)


@dataclass
class Assignment:
    config: Config
    case: Case
    """The sources, rules and settings, with no report yet."""
    sources: Path
    """A read-only copy of the snapshot."""
    workspace: Path
    """Outside the results folder, and removed after the attempt."""
    secrets: Secrets
    skills: str = ""
    feedback: str | None = None

    @property
    def fetched(self) -> Path:
        """Where the agent may save what else it reads."""
        return self.workspace / "fetched"


@dataclass
class Writing:
    report: bytes = b""
    failure: str | None = None
    log: bytes = b""
    cautions: list[str] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)
    """For the run's record."""
    can_improve: bool = True
    """False where feedback would change nothing."""
    trace: bytes = b""
    """What the agent saw while it wrote."""
    suffix: str = ""
    """Of the file that the report came in."""

    def unpack_trace(self, secrets: Secrets) -> None:
        """Where the agent gave a trace in place of a report, or nothing, the model's last answer is the report."""
        given = self.report.strip() or self.trace
        try:
            if trace := read_trace(given):
                self.trace, self.report = self.trace + secrets.hide(self.report), b""
                self.report, self.suffix = secrets.hide(final_answer(trace).encode(errors="replace")), ""
        except GateError as error:
            self.failure = f"what the agent gave cannot be checked: {error}"

    @property
    def file_name(self) -> str:
        if self.suffix.lower() in (".txt", ".html", ".htm"):
            return f"report{self.suffix.lower()}"
        if re.match(rb"\s*<(!doctype html|html)", self.report, re.IGNORECASE):
            return "report.html"
        with suppress(ValueError, RecursionError):
            if isinstance(json.loads(self.report), dict | list):
                return "report.json"
        return "report.md"


Writer: TypeAlias = Callable[[Assignment], Writing]
