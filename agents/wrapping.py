"""One run of any program, with no configuration and no Prefect, checked against what it saw."""

import os
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qualitygate.agents.recording.session import recorded
from qualitygate.agents.secrets import Secrets
from qualitygate.agents.writing import NO_SOURCES, TRACE_NAME, Writing
from qualitygate.checks.api import check, failed_verdict, name_from, settings_for
from qualitygate.errors import GateError
from qualitygate.files import write_atomically
from qualitygate.limits import MAX_SOURCE_BYTES
from qualitygate.processes import run_process
from qualitygate.rules import load_rules
from qualitygate.settings.base import parse_now
from qualitygate.settings.checks import CheckSettings
from qualitygate.settings.config import Config
from qualitygate.store import Store, digest
from qualitygate.verdict import Verdict

_SCRIPTS = (".py", ".js", ".mjs", ".ts", ".sh", ".rb")


@dataclass(frozen=True)
class Wrapped:
    report: bytes
    verdict: Verdict


def run_wrapped(
    command: Sequence[str], sources: list[Path], config: Config, timeout: float, agent: str | None, **options: Any
) -> Wrapped:
    """`options` are those of `check`. The run is stored, also where the program fails."""
    agent = agent or name_from(Path(next((word for word in command if word.endswith(_SCRIPTS)), command[0])))
    # A mistyped option must not cost a run of the agent.
    only = options["only"].split(",") if options["only"] else None
    settings = settings_for(
        config, agent, options["judge"], kind=options["kind"], timezone=options["timezone"], checks=only
    )
    parse_now(options["now"], settings)
    if options["rules"]:
        load_rules(options["rules"])

    writing = _run(command, timeout, settings)
    if not (writing.failure or writing.trace or sources) and settings.checks:
        writing.failure = NO_SOURCES
    with tempfile.TemporaryDirectory(prefix="qualitygate-wrap-") as scratch:
        write_atomically(report := Path(scratch, writing.file_name), writing.report)
        if writing.trace:
            write_atomically(trace := Path(scratch, TRACE_NAME), writing.trace)
            sources = [trace, *sources]
        try:
            if writing.failure:
                raise GateError(writing.failure)
            verdict = check(report, sources, agent=agent, config=config, **options)
        except GateError as error:
            verdict = failed_verdict(settings, parse_now(options["now"], settings), str(error))
            _keep_failed(writing, verdict, settings)
    return Wrapped(writing.report, verdict)


def _run(command: Sequence[str], timeout: float, settings: CheckSettings) -> Writing:
    secrets = Secrets()
    secrets.remember_named(os.environ.items())
    with recorded(command, {}, secrets) as recording:
        finished = run_process(
            recording.command,
            timeout=timeout,
            variables=recording.variables,
            max_output=MAX_SOURCE_BYTES,
            attached=True,
        )
    writing = Writing(finished.stdout, trace=recording.trace)
    writing.unpack_trace(secrets)
    if finished.failure:
        writing.failure = f"the agent {finished.failure}" + (f": {writing.failure}" if writing.failure else "")
    elif not writing.failure and not writing.report.strip():
        writing.failure = "the agent printed nothing: its report is empty"
    return writing


def _keep_failed(writing: Writing, verdict: Verdict, settings: CheckSettings) -> None:
    store, name = Store(), writing.file_name if writing.report.strip() else ""
    with store.draft() as draft:
        if name:
            write_atomically(draft.folder / name, writing.report)
            verdict.report_sha256 = digest(writing.report)
        store.commit(draft, verdict, settings, report_name=name, details={"failure": "no report"})
