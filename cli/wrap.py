import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from qualitygate.cli.flags import Flag
from qualitygate.errors import GateError


def command(
    *command: str,
    source: Annotated[list[Path] | None, Parameter(negative="", consume_multiple=False)] = None,
    agent: str | None = None,
    kind: str | None = None,
    rules: Path | None = None,
    now: str | None = None,
    timezone: str | None = None,
    only: str | None = None,
    judge: str | None = None,
    fail_on: Literal["red", "yellow"] = "red",
    hold: Flag = False,
    report_only: Flag = False,
    json: Flag = False,
    markdown: Flag = False,
    timeout: float = 3600,
    config: Path | None = None,
) -> int:
    """Run any agent once, check its report against what it saw, and print both.

    Parameters
    ----------
    command
        The agent's own command line, after `--`.
    source
        A further file or folder that the report was written from. Repeat it for each.
    agent
        The name that the results are filed under. Default: that of the script or program.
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
        auto, claude, local, none, claude-cli or openai:MODEL.
    fail_on
        The badge that gives exit status 1.
    hold
        Do not print a report whose badge gives exit status 1.
    report_only
        Print the verdict to standard error, as is always done for a JSON or HTML report.
    json
        Print only the verdict, as JSON.
    markdown
        Print the verdict as Markdown.
    timeout
        Seconds after which the agent is ended.
    config
        A configuration other than the one in the results folder.
    """
    if not command:
        raise GateError("name the agent's command: qualitygate wrap -- python agent.py")

    from qualitygate.agents.wrapping import run_wrapped
    from qualitygate.cli.output import as_markdown, exit_status, print_verdict, printable
    from qualitygate.settings.config import load_config
    from qualitygate.store import Store
    from qualitygate.text.formats import format_of

    options = {"kind": kind, "rules": rules, "now": now, "timezone": timezone, "only": only, "judge": judge}
    wrapped = run_wrapped(command, source or [], load_config(config), timeout, agent, **options)
    verdict, text = wrapped.verdict, wrapped.report.decode(errors="replace")
    status = exit_status([verdict.badge], fail_on)
    if json:
        print(verdict.model_dump_json())
        return status
    is_held = bool(hold and status and text.strip())
    is_apart = report_only or (not is_held and format_of(text) in ("json", "html"))
    with redirect_stdout(sys.stderr if is_apart else sys.stdout):
        print(as_markdown(verdict)) if markdown else print_verdict(verdict)
        if is_held:
            print(f"The report was held back: {next(Store().newest_first(verdict.agent)).report()}")
            return status
        print(flush=True)
    if sys.stdout.isatty():
        print("\n".join(map(printable, text.expandtabs().splitlines())))
    else:
        sys.stdout.buffer.write(wrapped.report)
    return status
