"""`qualitygate prune`."""

from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from qualitygate.errors import GateError

_DAY = timedelta(days=1)


def command(
    agent: str | None = None,
    /,
    *,
    older_than: str = "365d",
    yes: Annotated[bool, Parameter(negative="")] = False,
    config: Path | None = None,
) -> int:
    """Delete old runs, after saying which. Regression cases and each configured agent's latest run are kept.

    Parameters
    ----------
    agent
        One agent. The default is all.
    older_than
        Days or weeks, such as 90d or 12w. A bare number is days.
    yes
        Delete without asking.
    config
        The configuration.
    """
    from pydantic import TypeAdapter

    from qualitygate.cli.talk import say, user_agrees
    from qualitygate.dashboard.collect import collect
    from qualitygate.dashboard.wording import count
    from qualitygate.learning.pruning import plan_pruning, prune, size_of
    from qualitygate.settings.base import Duration
    from qualitygate.settings.config import load_config
    from qualitygate.store import Store

    try:
        age = TypeAdapter(Duration).validate_python(older_than + "d" * older_than.isdecimal())
    except (ValueError, OverflowError):
        age = timedelta()
    if not _DAY <= age <= 36_500 * _DAY:
        raise GateError(f"--older-than takes from a day to a century, written like 90d or 12w, not {older_than!r}")
    settings, store = load_config(config), Store()
    plan = plan_pruning(settings, store, agent, age, datetime.now(settings.zone))
    kept = [f"Kept for good: {count(plan.regression_cases, 'regression case')}."] * bool(plan.regression_cases)
    if not plan.paths:
        say([f"Nothing to delete from before {plan.before}.", *kept])
        return 0
    say([f"To delete from {store.folder}, all from before {plan.before} ({size_of(plan.paths) / 1e6:.1f} MB):"])
    for name, runs in plan.runs.items():
        days = sorted(run.record().day for run in runs)
        say([f"  {count(len(runs), 'run')} of {name}, {days[0]} to {days[-1]}, with reports and sources"])
    say([f"  {count(len(plan.daily_files), 'daily result file')}"] * bool(plan.daily_files))
    say(
        [f"  {count(len(plan.leftovers), 'cached answer or leftover', 'cached answers and leftovers')}"]
        * bool(plan.leftovers)
    )
    say(kept)
    if yes or user_agrees("Delete them?"):
        prune(store, plan)
        collect(settings, store)
        say(["Deleted."])
    else:
        say(["Nothing was deleted. --yes deletes without asking."])
    return 0
