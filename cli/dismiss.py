"""`qualitygate dismiss`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from qualitygate.errors import GateError


def command(
    finding: str | None = None,
    /,
    *,
    agent: str | None = None,
    run: str | None = None,
    note: str = "",
    listed: Annotated[bool, Parameter(name="--list", negative="")] = False,
    undo: str | None = None,
    config: Path | None = None,
) -> int:
    """Say that a finding was fine. With no finding, show those that are open.

    Parameters
    ----------
    finding
        Its id, as `check` and the page show it.
    agent
        Whose finding it is, where several agents have the same.
    run
        The run's id or day. The default is the latest that has the finding.
    note
        Why it was fine.
    listed
        Show what has been dismissed or waived.
    undo
        Take back a dismissal, a waiver or an entry of the baseline, by its id.
    config
        The configuration.
    """
    from qualitygate.accepted import acceptances
    from qualitygate.cli.talk import say
    from qualitygate.dashboard.actions import Desk
    from qualitygate.dashboard.board import build_board
    from qualitygate.dashboard.wording import acceptance
    from qualitygate.learning.dismissals import runs_with_finding
    from qualitygate.learning.runs import find_run, known_agents, one_agent
    from qualitygate.settings.config import load_config
    from qualitygate.store import Store

    if (finding is not None) + listed + (undo is not None) > 1:
        raise GateError("give only one of a finding, --list and --undo")
    settings, store = load_config(config), Store()
    agents = known_agents(settings, store, agent)
    if undo is not None:
        say(Desk(settings, store).undo(agents, undo.strip().lower()))
    elif listed:
        lines = [acceptance(name, entry) for name in agents for entry in acceptances(store, name, "dismissals").read()]
        say(lines or ["Nothing has been dismissed."])
    elif finding is None:
        sections = [section for section in build_board(settings, store).sections if section.agent in agents]
        found = [(each.agent, shown.finding) for each in sections for shown in each.findings]
        lines = [f"{each.id}  {name}  {each.severity}  {each.summary}" for name, each in found if not each.accepted]
        say(lines or ["No finding is open."])
    else:
        finding = finding.strip().lower()
        if run:
            runs = {(name := one_agent(agents)): find_run(store, name, run)}
        else:
            runs = runs_with_finding(store, agents, finding)
        if not runs:
            raise GateError(f"no recent run has a finding {finding!r}; `qualitygate dismiss` shows the open ones")
        if len(runs) > 1:
            raise GateError(f"{' and '.join(runs)} have this finding; choose with --agent")
        say(Desk(settings, store).dismiss(runs.popitem()[1], finding, note))
        say([f"To take it back: qualitygate dismiss --undo {finding}"])
    return 0
