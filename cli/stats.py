"""`qualitygate stats`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators


def command(
    agent: str | None = None,
    /,
    *,
    weeks: Annotated[int, Parameter(validator=validators.Number(gte=1, lte=520))] = 12,
    now: str | None = None,
    config: Path | None = None,
    json: Annotated[bool, Parameter(negative="")] = False,
) -> int:
    """Show errors caught, errors missed and false alarms by week, and 30 days of badges.

    Parameters
    ----------
    agent
        One agent. The default is all.
    weeks
        How far back to look.
    now
        The time to count back from, in ISO form.
    config
        The configuration.
    json
        Print the figures as JSON.
    """
    from datetime import UTC

    from pydantic_core import to_json

    from qualitygate.cli.talk import say
    from qualitygate.dashboard.board import build_board
    from qualitygate.dashboard.wording import percent
    from qualitygate.judges.spending import DAYS, recent_spending
    from qualitygate.learning.runs import known_agents
    from qualitygate.learning.stats import Stats
    from qualitygate.settings.base import parse_now
    from qualitygate.settings.config import load_config
    from qualitygate.store import Store

    settings, store = load_config(config), Store()
    moment, agents = parse_now(now, settings), known_agents(settings, store, agent)
    stats = Stats.ending(moment.date(), weeks)
    for name in agents:
        stats.add(store, name)
    history = {
        each.agent: each.history for each in build_board(settings, store, moment).sections if each.agent in agents
    }
    spending = recent_spending(settings.prices, moment.astimezone(UTC).date())
    if json:
        print(to_json(stats.as_json() | {"history": history, "spending": spending}).decode())
        return 0
    rows = [("Week of", "Caught", "Missed", "False alarms", "Reached you")] + [
        (str(label), str(tally.caught), str(tally.missed), str(tally.false_alarms), percent(tally.reached_reader))
        for label, tally in [*stats.weeks.items(), ("Total", stats.total)]
    ]
    say("{:<10} {:>7} {:>7} {:>13} {:>12}".format(*row) for row in rows)
    if stats.codes:
        say(["", "Findings by check. One that you did not dismiss may be right, or only unread"])
    for code, tally in sorted(stats.codes.items()):
        say([f"  {tally.caught + tally.false_alarms:>4} raised, {tally.false_alarms:>3} dismissed  {code}"])
    if history:
        say(["", "The last 30 days (R red, Y yellow, G green, . no run)"])
    say(f"  {''.join((day.badge or '.')[0].upper() for day in days)}  {name}" for name, days in history.items())
    if spending:
        say(["", f"What the models cost in the last {DAYS} days, for all agents", *(f"  {each}" for each in spending)])
    return 0
