"""`qualitygate rules`."""

from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

command = App(name="rules", help="Add a rule in plain English, or list the rules.")


@command.command
def add(
    sentence: str,
    /,
    *,
    agent: str | None = None,
    each: str | None = None,
    when: str | None = None,
    then: str | None = None,
    yes: Annotated[bool, Parameter(negative="")] = False,
    config: Path | None = None,
) -> int:
    """Draft a rule, read it back, try it on past mornings, and save it if you agree.

    Parameters
    ----------
    sentence
        The rule in plain English.
    agent
        It may be left out where only one is configured.
    each
        holding, message or article, where you write the test yourself.
    when
        The test. Without it, the agent's judge drafts one if it can.
    then
        alert, mention, P0, P1 or P2.
    yes
        Save without asking.
    config
        The configuration.
    """
    from qualitygate.cli.talk import agrees, say
    from qualitygate.dashboard.actions import Desk
    from qualitygate.dashboard.rehearsal import prepare_rule, rehearse
    from qualitygate.errors import GateError
    from qualitygate.learning.runs import one_agent
    from qualitygate.settings.config import load_config
    from qualitygate.store import Store

    settings, store = load_config(config), Store()
    if not settings.agents:
        raise GateError(settings.no_agents)
    agent = agent or one_agent(list(settings.agents))
    test = {key: value for key, value in {"each": each, "when": when, "then": then}.items() if value}
    trial = prepare_rule(settings, agent, sentence, test)
    say(rehearse(settings, store, agent, trial))
    if yes or agrees("Save it?"):
        say(Desk(settings, store).save(agent, trial))
    else:
        say(["Not saved. --yes saves without asking."])
    return 0


@command.command(name="list")
def show(agent: str | None = None, /, *, config: Path | None = None) -> int:
    """Show each rule, and what is tested for it.

    Parameters
    ----------
    agent
        One agent. The default is all.
    config
        The configuration.
    """
    from qualitygate.cli.talk import say
    from qualitygate.learning.drafting import read_back
    from qualitygate.rules import load_rules
    from qualitygate.settings.config import load_config

    settings = load_config(config)
    lines = []
    for name in [agent] if agent else settings.agents:
        path = settings.agent(name).rules
        for rule in load_rules(settings.resolve(path)) if path else ():
            lines += [f"{name}: {rule.say}", f"  {read_back(rule) if rule.check else 'Guidance for the agent alone.'}"]
    say(lines or ["There are no rules."])
    return 0
