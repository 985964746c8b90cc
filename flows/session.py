"""Connects a command to a Prefect server. Prefect reads its settings on import, so it is imported last."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

from qualitygate.errors import GateError
from qualitygate.flows import NO_TELEMETRY
from qualitygate.flows.server import Server, free_port, new_login, running_server, start_server

if TYPE_CHECKING:
    import httpx

_FLOWS = "qualitygate.flows.collector"
_BUSY_PAUSES = (0.05, 0.2, 1, 4, 16)


@contextmanager
def prefect_session(*, private: bool = False) -> Iterator[None]:
    """Points Prefect at PREFECT_API_URL, else at the server of `up`, else at one that lasts as long as the block.

    `private` always takes the last, so that nothing leaves the machine.
    """
    if private:
        for name in [name for name in os.environ if name.startswith("PREFECT_") and name not in NO_TELEMETRY]:
            del os.environ[name]
    # The command says what happened; Prefect's own account still goes to its UI.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    with ExitStack() as stack:
        if not os.environ.get("PREFECT_API_URL"):
            _use_own_server(stack, None if private else running_server())
        _connect(stack)
        yield


def _use_own_server(stack: ExitStack, running: Server | None) -> None:
    server = running if running and running.answers() else Server(free_port(), new_login())
    os.environ.update(server.variables)
    if server is not running:
        stack.enter_context(start_server(server, temporary=True, meanwhile=lambda: import_module(_FLOWS)))
        stack.callback(_send_what_is_queued)


def _connect(stack: ExitStack) -> None:
    """One client for all the flows that run in this context."""
    from prefect import get_client
    from prefect.context import SyncClientContext

    # Set afterwards: `get_client` passes over a context that was made with settings.
    shared = SyncClientContext()
    shared.client = get_client(sync_client=True, httpx_settings={"event_hooks": {"response": [_retry_soon]}})
    try:
        stack.enter_context(shared).client.hello()
    except Exception as error:
        status = getattr(getattr(error.__cause__ or error, "response", None), "status_code", None)
        cause = f"refused the call (HTTP {status})" if status else "does not answer"
        raise GateError(
            f"the Prefect server at PREFECT_API_URL {cause}; start it and check its key, or unset the variable"
        ) from None


def _retry_soon(response: "httpx.Response") -> None:
    """For a server of the user's own, which lacks `api_server.patiently`. The client would wait two seconds."""
    if response.status_code == 503:
        pauses = response.request.extensions.setdefault("pauses", iter(_BUSY_PAUSES))
        response.headers.setdefault("Retry-After", str(next(pauses, _BUSY_PAUSES[-1])))


def _send_what_is_queued() -> None:
    """Prefect sends task states and logs in the background, and at exit would wait on a server that has gone."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogHandler

    EventsWorker.drain_all(timeout=10)  # it has no public counterpart
    APILogHandler().flush()
