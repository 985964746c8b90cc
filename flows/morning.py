"""The flows that run agents. Prefect stores parameters, so they are only names and paths."""

import time
from datetime import UTC, datetime
from graphlib import TopologicalSorter
from queue import SimpleQueue
from typing import Any

from prefect import State, flow, task
from prefect.cache_policies import NO_CACHE
from prefect.futures import PrefectFuture
from prefect.runtime import flow_run
from prefect.states import Completed
from prefect.task_runners import ThreadPoolTaskRunner

from qualitygate.agents.runner import AgentRun
from qualitygate.agents.turns import exclusive, is_done, is_due, latest_record, mornings_run
from qualitygate.errors import GateError
from qualitygate.flows.steps import QUIET, as_task, close_if_lost, failed, failed_on, load_block, publish_badge
from qualitygate.learning.runs import is_running
from qualitygate.settings.config import Config
from qualitygate.settings.last_good import working_config
from qualitygate.store import Run, Store


def dated(name: str) -> str:
    """A run's name in the UI, with the user's date."""
    try:
        zone = working_config(flow_run.parameters.get("config")).zone
    except GateError:
        zone = None
    return f"{name} {datetime.now(zone):%Y-%m-%d}"


def is_scheduled() -> bool:
    return "auto-scheduled" in flow_run.tags


@flow(name="qualitygate-agent", flow_run_name=lambda: dated(flow_run.parameters["agent"]), **QUIET)
def agent_flow(agent: str, config: str | None = None, resume: bool = False) -> State[Any]:
    """Runs one agent and then its checks. With `resume`, only if it has not yet finished this morning."""
    try:
        return _run(working_config(config), agent, resume)
    except Exception as error:
        return failed_on(error)


def _run(config: Config, agent: str, resume: bool) -> State[Any]:
    store, needs = Store(), config.agent(agent).needs
    if is_scheduled() and not resume:
        # On a worker whose clock is behind the server's, this morning would look like yesterday's, already served.
        early = (flow_run.scheduled_start_time - datetime.now(UTC)).total_seconds()
        time.sleep(min(max(early, 0), config.grace.total_seconds()))
    if skipped := _skipped(config, store, agent, resume):
        return skipped
    now = datetime.now(UTC)
    unserved = (need for need in needs if is_running(store, need) or not mornings_run(config, store, need, now))
    if waiting := [need for need in unserved if not config.paused(need)]:
        run_agents(config, waiting, resume=True)
    with exclusive(config, store, agent):
        # Asked again, because the run that held the lock may have done this one's work.
        if skipped := _skipped(config, store, agent, resume):
            return skipped
        close_if_lost(latest_record(store, agent))
        run = AgentRun(config, store, agent, step=as_task, load_block=load_block).run(flow_run.id)
    return _publish(run)


def _skipped(config: Config, store: Store, agent: str, resume: bool) -> State[Any] | None:
    now = datetime.now(UTC)
    if (resume or is_scheduled()) and config.paused(agent):
        return Completed(name="Skipped", message="the agent is paused")
    if resume and is_done(config, store, agent, now):
        return Completed(name="Skipped", message="it has already run this morning")
    if not resume and is_scheduled() and not is_due(config, store, agent, now):
        return Completed(name="Skipped", message="it has already run since it was last due")
    return None


def _publish(run: Run) -> State[Any]:
    verdict = run.verdict()
    publish_badge(verdict)
    if verdict.failures:
        return failed(f"red: {run.record().details.get('failure', 'failed')}; the reason is on the dashboard")
    message = f"{verdict.badge}; findings: {len(verdict.findings)}; {verdict.basis}"
    # The UI colours a state by its type, whatever its name.
    if verdict.badge == "red":
        return failed(message, name="Errors")
    return Completed(name="Passed" if verdict.badge == "green" else "Flagged", message=message)


@task(task_run_name="{agent}", cache_policy=NO_CACHE, **QUIET)
def run_agent(agent: str, config: str, resume: bool) -> str:
    """Completes whatever became of the agent, so that what depends on it runs and can say why it is red."""
    return agent_flow(agent, config, resume, return_state=True).message or ""


@flow(name="qualitygate-morning", flow_run_name=lambda: dated("morning"), **QUIET)
def morning_flow(agents: list[str], config: str, resume: bool = False) -> dict[str, str]:
    """Runs the agents, and those that they need, each as soon as its needs have ended."""
    settings = working_config(config)
    needs, unseen = {}, list(agents)
    while unseen:
        if (name := unseen.pop(0)) not in needs:
            needs[name] = settings.agent(name).needs
            unseen += needs[name]
    order = TopologicalSorter(needs)
    order.prepare()
    futures: dict[str, PrefectFuture[str]] = {}
    ended: SimpleQueue[str] = SimpleQueue()
    asked = set(agents)
    # Submitted only when ready: a task that waits for another would keep one of the few places from a third.
    while order.is_active():
        for name in order.get_ready():
            waits = [futures[need] for need in needs[name]]
            futures[name] = run_agent.submit(
                name, config, resume or name not in asked, wait_for=waits, return_state=False
            )
            futures[name].add_done_callback(lambda _, name=name: ended.put(name))  # type: ignore[misc]
        order.done(ended.get())
    return {name: str(future.result(raise_on_failure=False)) for name, future in futures.items()}


def run_agents(config: Config, agents: list[str], *, resume: bool = False) -> dict[str, str]:
    """How each run ended, in Prefect's words."""
    if len(agents) == 1 and not config.agents[agents[0]].needs:
        return {agents[0]: agent_flow(agents[0], str(config.path), resume, return_state=True).message or ""}
    side_by_side = morning_flow.with_options(task_runner=ThreadPoolTaskRunner(max_workers=config.parallel))
    return side_by_side(agents, str(config.path), resume)
