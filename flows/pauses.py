"""Notes which schedules are paused in Prefect's UI, so that the page promises no run that will not come."""

from contextlib import suppress
from http.client import HTTPException
from typing import Any

from qualitygate.dashboard.collect import collect
from qualitygate.flows.server import Server
from qualitygate.settings.config import Config
from qualitygate.settings.pauses import paused_in_prefect, save_paused_in_prefect
from qualitygate.store import Store


def follow_pauses(config: Config, server: Server) -> None:
    """A server too busy to answer leaves things as they were."""
    with suppress(OSError, HTTPException, ValueError):
        deployments: list[dict[str, Any]] = []
        while page := server.post("deployments/filter", {"offset": len(deployments)}):
            deployments += page
        paused = {each["name"] for each in deployments if not each["work_pool_name"] and _is_paused(each)}
        note_pauses(config, {name for name, agent in config.agents.items() if agent.schedule and name in paused})


def note_pauses(config: Config, agents: set[str]) -> None:
    if agents != paused_in_prefect():
        save_paused_in_prefect(agents)
        collect(config, Store())


def _is_paused(deployment: dict[str, Any]) -> bool:
    """The UI has a switch for the deployment, and one for each of its schedules."""
    return deployment["paused"] or not any(schedule["active"] for schedule in deployment["schedules"])
