"""`qualitygate resume`."""

from datetime import datetime
from pathlib import Path


def command(agent: str, /, *, config: Path | None = None) -> int:
    """Put a paused agent back on its schedule.

    Parameters
    ----------
    agent
        A configured agent.
    config
        The configuration.
    """
    from qualitygate.agents.turns import settle_interrupted
    from qualitygate.dashboard.collect import collect
    from qualitygate.settings.config import load_config, pause_file
    from qualitygate.settings.pauses import paused_in_prefect
    from qualitygate.store import Store

    settings = load_config(config)
    settings.agent(agent)
    if is_off_in_prefect := agent in paused_in_prefect():
        print(f"The schedule of {agent} is paused in Prefect's UI; switch it on there.")
    if not settings.paused(agent):
        if not is_off_in_prefect:
            print(f"{agent} is not paused.")
        return 0
    pause_file(agent).unlink(missing_ok=True)
    settle_interrupted(settings, store := Store())
    collect(settings, store)
    due = None if is_off_in_prefect else settings.next_due(agent, datetime.now(settings.zone))
    print(f"{agent} is resumed" + (f"; its next run is {due:%a %d %b %H:%M}." if due else "."))
    return 0
