"""The programs that a Claude Code session and its sub-agents have run since they last changed a file."""

from qualitygate.checks.added.evidence import FAILURE_IN_LOG, CommandRun, working_parts
from qualitygate.traces.calls import command_of, path_of
from qualitygate.traces.claude_code import EDITORS
from qualitygate.traces.model import Trace
from qualitygate.verdict import Evidence

_SHELLS = ("Bash", "PowerShell")
_PROSE_FILES = (".md", ".txt", ".rst")


def session_runs(session: Trace) -> list[CommandRun]:
    """Oldest first. A command that went on in the background shows nothing."""
    runs: list[CommandRun] = []
    for call in session.calls:
        if call.tool in EDITORS and not path_of(call).endswith(_PROSE_FILES) and not call.has_failed:
            runs = []
        elif call.tool in _SHELLS and call.is_answered and not call.is_running:
            # A pipe into `tail` hides the exit status, so the output is read too.
            passed = not call.has_failed and not FAILURE_IN_LOG.search(call.text)
            evidence = Evidence(source="the session", quote=call.text.strip()[-400:])
            runs.append(CommandRun(working_parts(command_of(call)), passed, evidence))
    return runs
