"""Keeps the three processes of `qualitygate up` running: Prefect's server, the scheduler and the dashboard."""

import os
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from datetime import date, datetime

from filelock import Timeout

from qualitygate.children import child
from qualitygate.errors import GateError
from qualitygate.files import home
from qualitygate.flows import PYTHON_MODULE
from qualitygate.flows.database import is_corrupt
from qualitygate.flows.deployments import deployments
from qualitygate.flows.lost import raise_the_alarm, settle_and_publish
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
from qualitygate.settings.config import Config
from qualitygate.settings.last_good import forget_last_good, keep_if_good, working_config
from qualitygate.store import Store

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_SECONDS_BETWEEN_DATABASE_CHECKS = 60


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
        keep_if_good(config.path)
        stack.callback(forget_last_good)
        prefect = stack.enter_context(ExitStack())
        api = prefect.enter_context(start_server(server, temporary=False))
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
                config = _watch(config, server, {"Prefect server": api, "scheduler": scheduler, "dashboard": page}, say)
            if is_corrupt():
                prefect.close()
                api = prefect.enter_context(start_server(server, temporary=False))
    settle_and_publish(config, Store())


def _stop(*_: object) -> None:
    for number in _STOP_SIGNALS:  # a second signal must not cut the stopping short
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def _scheduler(config: Config, server: Server) -> AbstractContextManager["subprocess.Popen[bytes]"]:
    quiet = {"PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "WARNING"}
    results = {"QUALITYGATE_HOME": str(home())}  # it may have been a relative path
    command = [*PYTHON_MODULE, "qualitygate.flows.scheduler", str(config.path)]
    return child(command, 5, env=quiet | os.environ | server.variables | results, cwd=prefect_folder())


def _watch(
    config: Config, server: Server, parts: dict[str, "subprocess.Popen[bytes]"], say: Callable[[str], None]
) -> Config:
    """Returns the configuration when the scheduler must start anew: for changed schedules, or a corrupt database."""
    store, edited, checked_at = Store(), config, time.monotonic()
    alarmed_on: date | None = None
    while True:
        time.sleep(2)
        # Prefect starts no run on a full disk, and so no collector either.
        if store.is_full() and alarmed_on != (today := datetime.now(config.zone).date()):
            alarmed_on = today
            say(f"The disk of {store.folder} is full, so no run can store its results.")
            with suppress(GateError):
                raise_the_alarm(edited, store, notify=True)
        ended = {name: process.returncode for name, process in parts.items() if process.poll() is not None}
        if ended or time.monotonic() - checked_at > _SECONDS_BETWEEN_DATABASE_CHECKS:
            checked_at = time.monotonic()
            if is_corrupt():
                return edited
        for name, status in ended.items():
            raise GateError(f"the {name} ended with status {status}, so everything was stopped")
        with suppress(GateError, OSError):
            keep_if_good(config.path)
            known, edited = edited.fault, working_config(config.path)
            if edited.fault and not known:
                say(f"Going on with the last good configuration: {edited.fault}")
            is_busy = settle_and_publish(config, store)
            follow_pauses(edited, server)
            has_changed = (deployments(edited, None), edited.parallel) != (deployments(config, None), config.parallel)
            if has_changed and not is_busy:
                return edited
