"""The gate inside Claude Code, by its hook protocol: a JSON payload on standard input, a JSON answer on output."""

import json
import shlex
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import App, Parameter

from qualitygate.errors import GateError

command = App(name="hook", help="Run the gate inside Claude Code.")

_MOST_CHARACTERS = 9_500  # Claude Code replaces a text of over 10,000 with a preview
_MOST_PAYLOAD_BYTES = 16_000_000
_SECONDS_TO_SPARE = 60


@Parameter(name="*")
@dataclass(kw_only=True)
class Options:
    agent: str = "claude-code"
    """The agent in the configuration whose checks and skills apply."""
    config: Path | None = None
    """A configuration other than the one in the results folder."""


@Parameter(name="*")
@dataclass(kw_only=True)
class StopOptions(Options):
    report: Path | None = None
    """Check this file in place of the last answer."""
    source: Annotated[list[Path], Parameter(negative="", consume_multiple=False)] = field(default_factory=list)
    """A file or folder to check against, in place of the agent's own. Repeat it for each."""
    judge: str | None = None
    """The judge, in place of the agent's own."""
    fail_on: Literal["red", "yellow"] = "red"
    """The badge that blocks."""
    max_blocks: int = 3
    """How often one turn may be sent back."""


@command.command
def stop(*, options: StopOptions | None = None) -> int:
    """Check the last answer, and send Claude back to work with the findings."""
    from qualitygate.agents.hook import check_answer, count_block, is_worth_showing
    from qualitygate.cli.output import as_markdown, exit_status

    options = options or StopOptions()
    try:
        payload = _payload()
        verdict = check_answer(payload, options.agent, options.config, options.report, options.source, options.judge)
        fails = bool(exit_status([verdict.badge], options.fail_on))
        blocks = count_block(payload, fails)
    except (GateError, OSError) as error:
        return _fail(error)
    if fails and blocks <= options.max_blocks:
        for result in verdict.added:
            result.issues = [finding for finding in result.issues if not finding.accepted]
        opening = "qualitygate did not pass this work. Correct each finding, or say plainly what is not done."
        return _answer({"decision": "block", "reason": _capped(f"{opening}\n\n{as_markdown(verdict)}")})
    if not fails and not is_worth_showing(verdict):
        return 0
    outcome = f"still fails after {options.max_blocks} tries" if fails else "passed with warnings"
    return _answer({"systemMessage": _capped(f"qualitygate: the work {outcome}.\n{as_markdown(verdict)}")})


@command.command
def prompt(*, options: Options | None = None) -> int:
    """Add the skills that the prompt calls for."""
    from qualitygate.settings.config import load_config
    from qualitygate.skills.select import select_for_texts

    options = options or Options()
    try:
        text = str(_payload().get("prompt") or "")
        config = load_config(options.config)
        skills = select_for_texts([text], config.check_settings(options.agent), config.folder)
    except (GateError, OSError) as error:
        return _fail(error)
    if not skills.text:
        return 0
    context = skills.within(_MOST_CHARACTERS).text
    return _answer({"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": context}})


@command.command
def settings(*, options: StopOptions | None = None) -> int:
    """Print the hooks to paste into .claude/settings.json. The options are those of `hook stop`."""
    from qualitygate.agents.hook import session_settings
    from qualitygate.settings.config import load_config

    options, defaults = options or StopOptions(), StopOptions()
    checks = session_settings(load_config(options.config), options.agent, options.judge)
    seconds = sum(check.timeout for check in checks.command_checks) + checks.judge.deadline + _SECONDS_TO_SPARE

    def entry(name: str, keys: list[str], timeout: float) -> list[dict[str, Any]]:
        words = [sys.executable, "-P", "-m", "qualitygate.cli", "hook", name]
        for key in keys:
            if (given := getattr(options, key)) != getattr(defaults, key):
                for value in given if isinstance(given, list) else [given]:
                    words += [f"--{key.replace('_', '-')}", str(value.absolute() if isinstance(value, Path) else value)]
        # To Claude Code, status 2 means "block", and a mistyped option must not block every turn.
        line = f"{shlex.join(words)} || exit 1"
        return [{"hooks": [{"type": "command", "command": line, "timeout": round(timeout)}]}]

    hooks = {
        "UserPromptSubmit": entry("prompt", list(vars(Options())), _SECONDS_TO_SPARE),
        "Stop": entry("stop", list(vars(defaults)), seconds),
    }
    print(json.dumps({"hooks": hooks}, indent=2))
    return 0


def _payload() -> dict[str, Any]:
    try:
        payload = None if sys.stdin.isatty() else json.loads(sys.stdin.buffer.read(_MOST_PAYLOAD_BYTES))
    except (ValueError, RecursionError):
        payload = None
    if not isinstance(payload, dict):
        raise GateError("expected Claude Code's JSON payload on standard input; see `qualitygate hook settings`")
    return payload


def _answer(answer: dict[str, Any]) -> int:
    print(json.dumps(answer))
    return 0


def _fail(error: Exception) -> int:
    """Status 1 shows the user the message. The usual 2 would block the turn, again and again."""
    print(f"qualitygate: {error}", file=sys.stderr)
    return 1


def _capped(text: str) -> str:
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}\n(more findings are left out)"
