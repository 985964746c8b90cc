"""Runs a program so that it leaves a trace: its own where it can print one, and else a recording."""

import json
import os
import shlex
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from qualitygate.agents.secrets import Secrets
from qualitygate.traces.recording import NOT_RECORDED

# They print a full trace themselves, and their logins are not for a third party to relay.
_NEVER_PROXIED = ("claude", "codex")


@dataclass
class Recording:
    command: list[str]
    """What to run."""
    variables: dict[str, str] = field(default_factory=dict)
    """To add to its environment."""
    trace: bytes = b""
    """Filled at the end. Empty where the model was never asked."""


@contextmanager
def recorded(
    command: Sequence[str], variables: Mapping[str, str], secrets: Secrets, said_before: str | None = None
) -> Iterator[Recording]:
    """`said_before` holds the agent's words from an earlier attempt, which are no evidence when a prompt has them."""
    if Path(command[0]).stem in _NEVER_PROXIED:
        yield Recording(_printing_its_trace(list(command)), dict(variables))
        return
    from qualitygate.agents.recording.log import Log
    from qualitygate.agents.recording.proxy import proxy
    from qualitygate.agents.recording.routes import find_routes, leading_to_proxy

    environment, log = {**os.environ, **variables}, Log()
    routes = find_routes(environment)
    with tempfile.TemporaryDirectory(prefix="qualitygate-path-") as launchers, proxy(routes, log) as addresses:
        own = leading_to_proxy(addresses, environment)
        own |= _launchers(Path(launchers), own, environment) | _past_any_web_proxy(environment)
        yield (recording := Recording(list(command), dict(variables) | own))
    secrets.remember_named([*environment.items(), *log.keys])
    notes = [{"role": "assistant", "content": said_before}] if said_before else []
    notes += [{NOT_RECORDED: reason} for reason in sorted(log.lost)]
    lines = [*(json.dumps(note).encode() + b"\n" for note in notes), *log.lines]
    recording.trace = secrets.hide(b"".join(lines)) if log.lines else b""


def _printing_its_trace(command: list[str]) -> list[str]:
    program, *words = command
    if Path(program).stem == "codex":
        is_plain = "exec" in words and "--json" not in words
        at = command.index("exec") + 1 if is_plain else 0
        return [*command[:at], *["--json"] * is_plain, *command[at:]]
    # The form is the gate's to choose, since it is the gate that prints the answer.
    for at, word in enumerate(words):
        if word.partition("=")[0] == "--output-format":
            del words[at : at + 1 + ("=" not in word)]
            break
    return [program, "--output-format", "stream-json", *["--verbose"] * ("--verbose" not in words), *words]


def _past_any_web_proxy(environment: Mapping[str, str]) -> dict[str, str]:
    """A request to loopback, and the key in it, must not go to a company's web proxy."""
    names = ("NO_PROXY", "no_proxy")
    if not any(name.lower() in ("http_proxy", "all_proxy") for name in environment):
        return {}
    listed = environment.get("no_proxy") or environment.get("NO_PROXY")
    return {} if listed == "*" else dict.fromkeys(names, f"{listed},127.0.0.1" if listed else "127.0.0.1")


def _launchers(folder: Path, changed: Iterable[str], environment: Mapping[str, str]) -> dict[str, str]:
    """Where a script starts Claude Code or Codex, they get the addresses that they would have had."""
    search = environment.get("PATH", os.defpath)
    found = {name: path for name in _NEVER_PROXIED if (path := shutil.which(name, path=search))}
    if os.name != "posix" or not found:
        return {}
    restored = [f"export {v}={shlex.quote(environment[v])}" if v in environment else f"unset {v}" for v in changed]
    for name, path in found.items():
        (folder / name).write_text("\n".join(["#!/bin/sh", *restored, f'exec {shlex.quote(path)} "$@"\n']))
        (folder / name).chmod(0o700)
    return {"PATH": f"{folder}{os.pathsep}{search}"}
