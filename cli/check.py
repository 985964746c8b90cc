import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from qualitygate.cli.flags import Flag
from qualitygate.errors import GateError
from qualitygate.limits import MAX_SOURCE_BYTES


def command(
    report: Path | None = None,
    /,
    *,
    source: Annotated[list[Path] | None, Parameter(negative="", consume_multiple=False)] = None,
    trace: Path | None = None,
    agent: str | None = None,
    kind: str | None = None,
    rules: Path | None = None,
    now: str | None = None,
    timezone: str | None = None,
    only: str | None = None,
    judge: str | None = None,
    fail_on: Literal["red", "yellow"] = "red",
    json: Flag = False,
    markdown: Flag = False,
    batch: Path | None = None,
    config: Path | None = None,
) -> int:
    """Check one report against its sources.

    Parameters
    ----------
    report
        A Markdown, text, JSON or HTML file, or - for standard input.
    source
        A file or folder that the report was written from. Repeat it for each.
    trace
        An agent's trace, or - for standard input. Its final answer is the report, and its tools' results the sources.
    agent
        The name that the results are filed under. Default: the report's file stem.
    kind
        financial, research, email or general (the default).
    rules
        A TOML file of rules.
    now
        Check as of this ISO time.
    timezone
        The reader's IANA time zone.
    only
        Some of freshness, factcheck and logic, separated by commas.
    judge
        auto, claude, local, none, claude-cli, vertex, bedrock:MODEL or openai:MODEL.
    fail_on
        The badge that gives exit status 1.
    json
        Print the verdict as JSON.
    markdown
        Print the verdict as Markdown, for a review or a CI summary.
    batch
        A JSON Lines file of jobs. Prints one verdict a line and stores nothing.
    config
        A configuration other than the one in the results folder.
    """
    if batch:
        if any(value is not None for value in (report, source, trace, agent, kind, rules, now, timezone, only)):
            raise GateError("with --batch, each job names its own report, sources and options")
        from qualitygate.cli.batch import run_batch

        return run_batch(batch, judge, config, fail_on)
    if report is None and trace is None:
        raise GateError("name the report to check: qualitygate check REPORT --source PATH, or --trace FILE")

    from qualitygate.checks.api import check
    from qualitygate.cli.output import as_markdown, exit_status, print_verdict

    verdict = check(
        _given(report),
        source or [],
        trace=_given(trace),
        agent=agent,
        kind=kind,
        rules=rules,
        now=now,
        timezone=timezone,
        only=only,
        judge=judge,
        config=config,
    )
    if json or markdown:
        print(verdict.model_dump_json() if json else as_markdown(verdict))
    else:
        print_verdict(verdict)
    return exit_status([verdict.badge], fail_on)


def _given(path: Path | None) -> Path | bytes | None:
    return sys.stdin.buffer.read(MAX_SOURCE_BYTES + 1) if str(path) == "-" else path
