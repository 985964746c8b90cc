"""`qualitygate missed`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from qualitygate.errors import GateError


def command(
    agent: str | None = None,
    note: str = "",
    /,
    *,
    quote: str = "",
    run: str | None = None,
    listed: Annotated[bool, Parameter(name="--list", negative="")] = False,
    undo: str | None = None,
    config: Path | None = None,
) -> int:
    """Report an error that the gate let through. The run becomes a permanent regression case.

    Parameters
    ----------
    agent
        Whose report it was.
    note
        What was wrong, or left out.
    quote
        The words at fault, as the report has them. Leave it out for an omission.
    run
        The run's id or day. The default is the latest.
    listed
        Show the regression cases.
    undo
        Take back one that was a mistake, by its id.
    config
        The configuration.
    """
    from qualitygate.cli.talk import say
    from qualitygate.dashboard.actions import Desk
    from qualitygate.learning.misses import misses
    from qualitygate.learning.runs import find_run, known_agents
    from qualitygate.settings.config import load_config
    from qualitygate.store import Store

    settings, store = load_config(config), Store()
    agents = known_agents(settings, store, agent)
    if undo is not None:
        say(Desk(settings, store).withdraw(agents, undo.strip().lower()))
    elif listed:
        lines = [
            f"{miss.id}  {name}  {miss.day}  {miss.note}" for name in agents for miss in misses(store, name).read()
        ]
        say(lines or ["There is no regression case."])
    elif agent is None:
        raise GateError('name the agent and the error: qualitygate missed AGENT "what was wrong" --quote "the words"')
    else:
        say(Desk(settings, store).missed(find_run(store, agent, run), note, quote))
    return 0
