"""Keeps the three processes of `qualitygate up` running: Prefect's server, the scheduler and the dashboard."""

import os
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress

from filelock import Timeout

from qualitygate.agents.turns import settle_interrupted
from qualitygate.children import child
from qualitygate.errors import GateError
from qualitygate.files import home
from qualitygate.flows import PYTHON_MODULE
from qualitygate.flows.deployments import deployments
from qualitygate.flows.pauses import follow_pauses, note_pauses
from qualitygate.flows.server import (
    Server,
    free_port,
    new_login,
    prefect_folder,
    save_server,
    saved_server,
    start_server,
    up_lock,
)
from qualitygate.settings.config import Config, load_config
from qualitygate.store import Store

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def run_up(config: Config, say: Callable[[str], None]) -> None:
    """Returns on a signal to stop. Raises GateError if a part ends, so that a service manager restarts all."""
    for number in _STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN or number == signal.SIGINT:  # nohup ignores SIGHUP
            signal.signal(number, _stop)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        try:
            stack.enter_context(up_lock().acquire(timeout=1))
        except Timeout:
            raise GateError("`qualitygate up` is already running for this results folder") from None
        saved = saved_server()
        server = Server(free_port(config.server.prefect_port), saved.login if saved else new_login())
        free_port(config.server.dashboard_port)
        say("Starting Prefect...")
        api = stack.enter_context(start_server(server, temporary=False))
        save_server(server)
        stack.callback(lambda: note_pauses(config, set()))  # without Prefect, a silent agent is overdue again
        page_command = [*PYTHON_MODULE, "qualitygate.cli", "dashboard", "--config", str(config.path)]
        page_command += ["--port", str(config.server.dashboard_port)]
        page = stack.enter_context(child(page_command, 5, stdout=subprocess.PIPE))
        say(next((line.decode().strip() for line in page.stdout or [] if b"http://" in line), ""))
        say(f"Prefect UI: {server.address} (its login is in {prefect_folder() / 'server.json'})")
        while True:
            with _scheduler(config, server) as scheduler:
                say(f"Serving the schedules in {config.path}. Ctrl-C stops everything.")
                config = _watch(config, server, {"Prefect server": api, "scheduler": scheduler, "dashboard": page})
    settle_interrupted(config, Store())


def _stop(*_: object) -> None:
    for number in _STOP_SIGNALS:  # a second signal must not cut the stopping short
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _scheduler(config: Config, server: Server) -> AbstractContextManager["subprocess.Popen[bytes]"]:
    quiet = {"PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "WARNING"}
    results = {"QUALITYGATE_HOME": str(home())}  # it may have been a relative path
    command = [*PYTHON_MODULE, "qualitygate.flows.scheduler", str(config.path)]
    return child(command, 5, env=quiet | os.environ | server.variables | results, cwd=prefect_folder())


def _watch(config: Config, server: Server, parts: dict[str, "subprocess.Popen[bytes]"]) -> Config:
    """Returns the configuration when its schedules have changed and no agent is running."""
    while True:
        time.sleep(2)
        for name, process in parts.items():
            if process.poll() is not None:
                raise GateError(f"the {name} ended with status {process.returncode}, so everything was stopped")
        with suppress(GateError, OSError):  # a half-typed configuration leaves the schedules as they are
            is_busy, edited = settle_interrupted(config, Store()), load_config(config.path)
            follow_pauses(edited, server)
            has_changed = (deployments(edited, None), edited.parallel) != (deployments(config, None), config.parallel)
            if has_changed and not is_busy:
                return edited
