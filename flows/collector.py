"""The flow that ends a morning: the dashboard, the notice and the heartbeat."""

import time
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from httpx import HTTPError
from prefect import State, flow
from prefect.exceptions import PrefectException
from prefect.states import Completed

from qualitygate.agents.secrets import Secrets
from qualitygate.agents.turns import is_due, settle_interrupted
from qualitygate.dashboard.collect import collect
from qualitygate.flows.history import forget_old_runs
from qualitygate.flows.lost import raise_the_alarm
from qualitygate.flows.morning import dated, is_scheduled
from qualitygate.flows.notices import send_heartbeat, send_notice
from qualitygate.flows.steps import QUIET, as_task, close_if_lost, failed_on, load_block
from qualitygate.settings.config import Config
from qualitygate.settings.last_good import working_config
from qualitygate.store import Store
from qualitygate.verdict import BADGES_WORST_FIRST

_POLL_SECONDS = 2
_TIME_TO_START = 60


@flow(name="qualitygate-collector", flow_run_name=lambda: dated("collector"), **QUIET)
def collector_flow(config: str | None = None, notify: bool = True) -> State[Any]:
    """Writes the dashboard from the stored results. `notify` also sends the morning's notice and heartbeat."""
    try:
        settings, store, secrets = working_config(config), Store(), Secrets(load_block)
        if is_scheduled():
            _await_agents(settings, store)
        settle_interrupted(settings, store)
        try:
            board = as_task("collect", lambda: collect(settings, store))
        except OSError:
            raise_the_alarm(settings, store, notify=notify)
            raise
        for section in board.sections:
            close_if_lost(section.record)
        if notify and settings.notify.urls:
            as_task("notice", lambda: send_notice(settings, store, board, secrets))
        # After a notice that failed there is no heartbeat either, so the outside service raises the alarm.
        if notify and settings.notify.heartbeat:
            as_task("heartbeat", lambda: send_heartbeat(settings, secrets))
    except Exception as error:
        return failed_on(error)
    with suppress(PrefectException, HTTPError):  # such as a run that another collector has just deleted
        forget_old_runs()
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
