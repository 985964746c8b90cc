"""`qualitygate proposals`."""

from datetime import datetime
from pathlib import Path

from qualitygate.errors import GateError


def command(
    agent: str | None = None, /, *, adopt: str | None = None, decline: str | None = None, config: Path | None = None
) -> int:
    """Show the changes that your misses and dismissals suggest, or decide on one.

    Parameters
    ----------
    agent
        One agent. The default is all.
    adopt
        A proposal's id.
    decline
        A proposal's id. It is not made again.
    config
        The configuration.
    """
    from qualitygate.cli.talk import say
    from qualitygate.dashboard.actions import Desk
    from qualitygate.learning.proposal import LIKE_CASES, proposals
    from qualitygate.learning.review import review_dismissals
    from qualitygate.learning.runs import known_agents
    from qualitygate.settings.config import load_config
    from qualitygate.store import Store

    if adopt and decline:
        raise GateError("give only one of --adopt and --decline")
    settings, store = load_config(config), Store()
    agents = known_agents(settings, store, agent)
    for name in agents:
        review_dismissals(store, name, datetime.now(settings.zone))  # The check may have been right since.
    made = [(name, each) for name in agents for each in proposals(store, name).read()]
    if chosen := (adopt or decline or "").strip().lower():
        if not (owner := next((name for name, proposal in made if proposal.id == chosen), None)):
            raise GateError(f"there is no proposal {chosen!r}; `qualitygate proposals` shows them")
        say(Desk(settings, store).decide(owner, chosen, adopt=bool(adopt)))
        return 0
    for name, proposal in sorted(made, key=lambda each: each[1].state != "open"):
        state = proposal.state + " automatically" * proposal.is_automatic
        say([f"{proposal.id}  {name}  {state}  {proposal.title}"])
        say([f"  {proposal.reason} {proposal.trial}"] * (proposal.state == "open"))
    say(
        [f"No proposal yet: it takes {LIKE_CASES} like dismissals, or like misses that a check could catch."]
        * (not made)
    )
    return 0
