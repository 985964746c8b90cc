"""The flow that ends a morning: the dashboard, the notice and the heartbeat."""

import time
from datetime import UTC, datetime
from typing import Any

from prefect import State, flow
from prefect.states import Completed

from qualitygate.agents.secrets import Secrets
from qualitygate.agents.turns import is_due, settle_interrupted
from qualitygate.dashboard.collect import collect
from qualitygate.flows.morning import dated, is_scheduled
from qualitygate.flows.notices import send_heartbeat, send_notice
from qualitygate.flows.steps import QUIET, as_task, close_if_lost, failed_on, load_block
from qualitygate.settings.config import Config, load_config
from qualitygate.store import Store
from qualitygate.verdict import BADGES_WORST_FIRST

_POLL_SECONDS = 2
_TIME_TO_START = 60


@flow(name="qualitygate-collector", flow_run_name=lambda: dated("collector"), **QUIET)
def collector_flow(config: str | None = None, notify: bool = True) -> State[Any]:
    """Writes the dashboard from the stored results. `notify` also sends the morning's notice and heartbeat."""
    try:
        settings, store, secrets = load_config(config), Store(), Secrets(load_block)
        if is_scheduled():
            _await_agents(settings, store)
        settle_interrupted(settings, store)
        board = as_task("collect", lambda: collect(settings, store))
        for section in board.sections:
            close_if_lost(section.record)
        if notify and settings.notify.urls:
            as_task("notice", lambda: send_notice(settings, store, board, secrets))
        # After a notice that failed there is no heartbeat either, so the outside service raises the alarm.
        if notify and settings.notify.heartbeat:
            as_task("heartbeat", lambda: send_heartbeat(settings, secrets))
    except Exception as error:
        return failed_on(error)
    badges = [section.badge for section in board.sections]
    message = ", ".join(f"{badges.count(badge)} {badge}" for badge in BADGES_WORST_FIRST)
    return Completed(name="Collected", message=message)


def _await_agents(config: Config, store: Store) -> None:
    """On a machine that has just woken, the collector is started together with the agents that it reports on."""
    started = active = time.monotonic()
    while time.monotonic() - started < config.grace.total_seconds():
        now = datetime.now(UTC)
        if settle_interrupted(config, store):
            active = time.monotonic()
        elif time.monotonic() - active > _TIME_TO_START or not any(
            is_due(config, store, agent, now) and not config.paused(agent) for agent in config.agents
        ):
            return
        time.sleep(_POLL_SECONDS)
