"""`qualitygate doctor`."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from qualitygate.cli.flags import Flag
from qualitygate.errors import GateError

if TYPE_CHECKING:
    from qualitygate.agents.doctor import Diagnosis
    from qualitygate.agents.secrets import Secrets
    from qualitygate.settings.config import Config


def command(*agents: str, config: Path | None = None, download: Flag = False, notify: Flag = False) -> int:
    """Try each source, rule, key, model and schedule, and say how to fix what is wrong. Runs no agent.

    Parameters
    ----------
    agents
        The agents to try. The default is all.
    config
        The configuration.
    download
        Fetch the local judge's weights now, if an agent uses it.
    notify
        Send a test notice.
    """
    from qualitygate.agents.doctor import Doctor
    from qualitygate.agents.secrets import Secrets
    from qualitygate.settings.config import load_config
    from qualitygate.store import Store

    settings = load_config(config)
    for name in agents:
        settings.agent(name)
    if not settings.agents:
        raise GateError(settings.no_agents)
    with ExitStack() as stack:
        secrets = Secrets()
        if "${block:" in settings.model_dump_json():
            from qualitygate.flows.session import prefect_session

            stack.enter_context(prefect_session())
            from qualitygate.flows.steps import load_block

            secrets = Secrets(load_block)
        doctor = Doctor(settings, Store(), secrets, download=download)
        problems = sum(_print(name, doctor.examine(name)) for name in agents or settings.agents)
        problems += _print("The morning", chain(_morning(settings, secrets, notify), doctor.spending()))
    print(f"Problems to fix: {problems}" if problems else "No problems found.")
    return int(bool(problems))


def _morning(config: "Config", secrets: "Secrets", notify: bool) -> Iterator["Diagnosis"]:
    from qualitygate.agents.doctor import Diagnosis
    from qualitygate.flows.database import WHAT_IS_LOST, damaged_copy, is_corrupt
    from qualitygate.flows.notices import notifier
    from qualitygate.flows.server import free_port, running_server
    from qualitygate.store import Store

    if Store().is_full():
        yield Diagnosis("problem", "results", "their disk is full", "free some space; `qualitygate prune` can help")
    if is_corrupt():
        yield Diagnosis("problem", "Prefect's database", "it is corrupt", f"the next run sets it aside; {WHAT_IS_LOST}")
    elif damaged_copy().exists():
        yield Diagnosis("note", "Prefect's database", f"a corrupt one was set aside as {damaged_copy()}", "delete it")
    try:
        if config.notify.heartbeat and not secrets.fill(config.notify.heartbeat).startswith(("http://", "https://")):
            raise GateError("the heartbeat is not an address that starts with https:// or http://")
        services = notifier(config, secrets)
        if not config.notify.urls:
            yield Diagnosis("note", "notices", "none are set up", "list apprise addresses in `urls` under [notify]")
        elif notify and not services.notify(title="qualitygate", body="This is a test notice."):
            raise GateError("the test notice could not be delivered")
        else:
            yield Diagnosis("ok", "notices", "a test was sent" if notify else "valid; --notify sends a test")
    except GateError as error:
        yield Diagnosis("problem", "notices", str(error), "correct [notify], or set the variable that it names")
    if running_server():
        yield Diagnosis("ok", "schedules", "`qualitygate up` is running")
        return
    yield Diagnosis(
        "note", "schedules", "`qualitygate up` is not running", "start it, unless cron or a worker runs them"
    )
    for port in (config.server.prefect_port, config.server.dashboard_port):
        try:
            free_port(port)
        except GateError as error:
            yield Diagnosis("note", "`qualitygate up`", str(error))


def _print(heading: str, diagnoses: Iterable["Diagnosis"]) -> int:
    from qualitygate.cli.output import printable

    print(heading, flush=True)
    problems = 0
    for each in diagnoses:
        problems += each.level == "problem"
        print(f"  {'PROBLEM' if each.level == 'problem' else each.level:8}{printable(f'{each.subject}: {each.found}')}")
        if each.fix:
            print(f"{'':10}Fix: {each.fix}")
    print()
    return problems
