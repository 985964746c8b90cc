"""`qualitygate baseline`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from qualitygate.errors import GateError


def command(
    agent: str | None = None,
    /,
    *,
    run: str | None = None,
    listed: Annotated[bool, Parameter(name="--list", negative="")] = False,
    clear: Annotated[bool, Parameter(negative="")] = False,
    config: Path | None = None,
) -> int:
    """Accept the findings of an agent's latest run, so that only new or worse ones count.

    Parameters
    ----------
    agent
        It may be left out where there is only one.
    run
        The run's id or day. The default is the latest.
    listed
        Show the baseline and change nothing.
    clear
        Empty the baseline.
    config
        The configuration.
    """
    from qualitygate.accepted import acceptances
    from qualitygate.cli.talk import say
    from qualitygate.dashboard.actions import Desk
    from qualitygate.dashboard.wording import acceptance
    from qualitygate.learning.runs import find_run, known_agents, one_agent
    from qualitygate.settings.config import load_config
    from qualitygate.store import Store

    if listed and clear:
        raise GateError("give only one of --list and --clear")
    settings, store = load_config(config), Store()
    agents = known_agents(settings, store, agent)
    if not listed:
        desk, name = Desk(settings, store), one_agent(agents)
        say(desk.clear_baseline(name) if clear else desk.baseline(find_run(store, name, run)))
    lines = [acceptance(name, entry) for name in agents for entry in acceptances(store, name, "baseline").read()]
    say(lines or ["There is no baseline."] * listed)
    return 0
