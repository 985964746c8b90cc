"""`qualitygate replay`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from qualitygate.errors import GateError


def command(
    agent: str | None = None,
    /,
    *,
    last: Annotated[int, Parameter(validator=validators.Number(gte=0))] = 30,
    run: str | None = None,
    judge: str = "none",
    config: Path | None = None,
) -> int:
    """Run today's checks and rules over stored runs, and show what changes. Nothing is stored.

    The exit status is 1 where a regression case is still missed, or a run could not be replayed.

    Parameters
    ----------
    agent
        One agent. The default is all.
    last
        How many mornings to replay. Every regression case is replayed as well.
    run
        Only this run, by its id or day.
    judge
        Ask a judge too. Without one, only what code finds is compared.
    config
        The configuration.
    """
    from qualitygate.checks.api import settings_for
    from qualitygate.cli.talk import say
    from qualitygate.dashboard.rehearsal import describe_replay
    from qualitygate.dashboard.wording import count
    from qualitygate.learning.misses import misses
    from qualitygate.learning.replay import replay, runs_to_replay
    from qualitygate.learning.runs import find_run, known_agents, one_agent
    from qualitygate.rules import load_rules
    from qualitygate.settings.config import load_config
    from qualitygate.store import Store

    settings, store = load_config(config), Store()
    agents = known_agents(settings, store, agent)
    replayed = changed = caught = cases = failed = 0
    for name in [one_agent(agents)] if run else agents:
        chosen = settings_for(settings, name, judge).judge
        if rules := settings.rules_path(name):
            load_rules(rules)  # Bad rules get one message, not one for each run.
        stored_runs = [find_run(store, name, run)] if run else runs_to_replay(store, name, last)
        for lost in sorted({miss.run for miss in misses(store, name).read()} - {each.id for each in store.runs(name)}):
            failed += 1
            say([f"{name} {lost}: the run of this regression case is gone"])
        for stored in stored_runs:
            try:
                result = replay(settings, store, stored, chosen)
            except GateError as error:
                failed += 1
                say([f"{name} {stored.id}: not replayed: {error}"])
                continue
            replayed += 1
            changed += bool(result.new or result.gone)
            failed += bool(result.errors)
            cases += len(result.cases)
            caught += sum(is_caught for _, is_caught in result.cases)
            if lines := describe_replay(result):
                say([f"{name} {result.record.day} ({stored.id})", *(f"  {line}" for line in lines)])
    regression = f"; {caught} of {count(cases, 'regression case')} caught" if cases else ""
    say([f"Replayed {count(replayed, 'run')}: {changed} changed{regression}."])
    return int(caught < cases or failed > 0)
