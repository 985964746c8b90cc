"""A Claude Code session as its stop hook sees it."""

import os
from contextlib import suppress
from pathlib import Path

from qualitygate.errors import GateError
from qualitygate.sources.trace import TracePart, trace_sources
from qualitygate.text.claims import Report
from qualitygate.text.figures import find_figures
from qualitygate.traces.model import Trace
from qualitygate.traces.reading import load_trace

SESSION = "the session"
_TAIL_BYTES = 16_000_000


def read_session(transcript: Path) -> Trace:
    """The transcript's form is not a documented one, so one that cannot be read is empty and backs no claim."""
    with suppress(OSError, ValueError, RuntimeError, GateError), (path := transcript.expanduser()).open("rb") as file:
        if file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES)):
            file.readline()
        return load_trace(path, file.read()) or Trace()
    return Trace()


def turn_sources(session: Trace, answer: Report) -> list[TracePart]:
    """The last turn's prompt and results. Empty where the turn looked nothing up, and its answer needs no source."""
    parts = trace_sources(SESSION, session, session.turn_start)
    parts[0].error = None  # its last line may still be being written
    if any(part.is_result for part in parts):
        return parts
    shown = {figure.value for part in parts for each in part.documents for figure in find_figures(each.text)}
    has_new_figure = any(figure.value not in shown for claim in answer.claims for figure in claim.figures)
    return parts if has_new_figure and any(part.failure for part in parts) else []


def unseen_in(session: Trace) -> list[str]:
    """What else the answer may rightly rest on."""
    earlier, turn = session.steps[: session.turn_start], session.steps[session.turn_start :]
    has_acted = any(getattr(step, "is_action", False) for step in turn)
    return ["the session's earlier turns"] * bool(earlier) + ["the turn's own edits"] * has_acted
