"""`qualitygate run`."""

import gc
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from qualitygate.cli.flags import Flag
from qualitygate.errors import GateError

if TYPE_CHECKING:
    from qualitygate.dashboard.section import Section
    from qualitygate.settings.config import Config


def command(
    *agents: str,
    all: Flag = False,
    resume: Flag = False,
    config: Path | None = None,
    fail_on: Literal["red", "yellow"] = "red",
) -> int:
    """Run agents now, then their checks, then the collector.

    Parameters
    ----------
    agents
        Configured agents. What they need runs first, unless it has run this morning.
    all
        Run every agent that is not paused, and send the morning's notice and heartbeat.
    resume
        Leave out the agents that have finished this morning.
    config
        The configuration.
    fail_on
        The mildest badge that gives exit status 1.
    """
    from qualitygate.cli.output import exit_status
    from qualitygate.cli.sections import print_sections
    from qualitygate.rules import load_rules
    from qualitygate.settings.config import load_config

    settings = load_config(config)
    if bool(agents) == all:
        raise GateError("name the agents to run, or give --all")
    for name in agents:
        settings.agent(name)
        if rules := settings.rules_path(name):
            load_rules(rules)
    if not settings.agents:
        raise GateError(settings.no_agents)
    names = list(dict.fromkeys(agents or (name for name in settings.agents if not settings.paused(name))))
    sections, trouble = run_morning(settings, names, resume=resume, notify=all)
    shown = [section for section in sections if section.agent in (settings.agents if all else names)]
    for section in shown:
        if section.state == "paused" and section.agent in names:  # run by name all the same
            section.state = "checked"
    print_sections(shown)
    if trouble:
        raise GateError(trouble)
    return exit_status([section.badge for section in shown if section.badge != "paused"], fail_on)


def _leave(number: int, _: object) -> None:
    """At once: an exception would wait for every agent's thread. The children end with this process."""
    print("\nqualitygate: interrupted; `qualitygate run --all --resume` does what is left", file=sys.stderr, flush=True)
    os._exit(128 + number)


def run_morning(
    config: "Config", names: list[str], *, resume: bool = False, notify: bool = False, private: bool = False
) -> tuple[list["Section"], str | None]:
    """The dashboard's sections after the flows, and what kept a result from being stored or sent."""
    from qualitygate.agents.turns import is_done, latest_record, mark_lost
    from qualitygate.dashboard.board import build_board
    from qualitygate.dashboard.collect import collect
    from qualitygate.flows.lost import raise_the_alarm
    from qualitygate.store import Store

    started, store = datetime.now(UTC), Store()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _leave)
    owed = [name for name in names if not (resume and (config.paused(name) or is_done(config, store, name, started)))]
    endings, troubles = dict[str, str](), list[str]()
    try:
        if store.is_full():
            raise GateError(f"the results cannot be stored: the disk of {store.folder} is full")
        collect(config, store, starting=owed)  # If this process is killed, the page is not left green.
        endings, trouble = _run_flows(config, names, resume, notify, private)
        troubles += [trouble] if trouble else []
    except Exception as error:
        troubles.append(_why_stopped(error))
    # An earlier green must not stand in for a run that stored nothing.
    lost = [name for name in owed if not (record := latest_record(store, name)) or record.checked_at < started]
    for name in lost:
        mark_lost(store, name, endings.get(name) or "".join(troubles[:1]))
    if lost or (troubles and not endings):
        try:
            raise_the_alarm(config, store, notify=notify)
        except GateError as error:
            troubles.append(str(error))
    sections = build_board(config, store).sections
    for section in (each for each in sections if each.agent in lost and each.badge != "red"):
        section.fail("lost", "This run stored no result")
    troubles[:0] = [f"{name}: {endings[name]}" for name in lost if name in endings]
    return sections, "; ".join(dict.fromkeys(troubles)) or None


def _run_flows(
    config: "Config", names: list[str], resume: bool, notify: bool, private: bool
) -> tuple[dict[str, str], str | None]:
    """How each agent's run ended, and why the collector failed, if it did."""
    from qualitygate.flows.session import prefect_session

    gc.disable()  # importing Prefect makes no garbage, and scanning its objects again and again is slow
    with prefect_session(private=private):
        from qualitygate.flows.collector import collector_flow
        from qualitygate.flows.morning import run_agents

        gc.freeze()
        gc.enable()
        # Off the main thread, where Prefect would take over SIGTERM and wait for the agents.
        with ThreadPoolExecutor(1) as thread:
            endings = thread.submit(copy_context().run, run_agents, config, names, resume=resume).result()
        collected = collector_flow(str(config.path), notify, return_state=True)
    return endings, None if collected.is_completed() else collected.message or "the collector failed"


def _why_stopped(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"the results could not be stored: {error.strerror}"
    return str(error) if isinstance(error, GateError) else f"Prefect failed ({type(error).__name__})"
