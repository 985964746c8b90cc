"""Finds or starts the Prefect server, without importing Prefect."""

import base64
import json
import os
import secrets
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from qualitygate.children import child
from qualitygate.errors import GateError
from qualitygate.files import home, make_private_folder, write_atomically
from qualitygate.flows import LOOPBACK, OWN_SERVER, PYTHON_MODULE
from qualitygate.flows.database import set_aside_if_corrupt
from qualitygate.verdict import FORMAT_VERSION

_STARTUP_SECONDS = 300


@dataclass(frozen=True)
class Server:
    port: int
    login: str
    """`user:password`, as the UI asks for it."""

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    @property
    def variables(self) -> dict[str, str]:
        """What a Prefect client needs in its environment."""
        no_proxy = ",".join(filter(None, [os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), LOOPBACK]))
        return {
            "PREFECT_HOME": str(prefect_folder()),
            "PREFECT_API_URL": f"{self.address}/api",
            "PREFECT_API_AUTH_STRING": self.login,
            "PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED": "false",  # it is the same installation
            "no_proxy": no_proxy,
            OWN_SERVER: "1",
        }

    def answers(self) -> bool:
        with suppress(OSError, HTTPException):
            self._ask("GET", "version")
            return True
        return False

    def post(self, path: str, body: object) -> Any:
        return json.loads(self._ask("POST", path, json.dumps(body)))

    def _ask(self, method: str, path: str, body: str | None = None) -> bytes:
        login = base64.b64encode(self.login.encode()).decode()
        headers = {"Authorization": f"Basic {login}", "Content-Type": "application/json"}
        with closing(HTTPConnection(LOOPBACK, self.port, timeout=5)) as connection:
            connection.request(method, f"/api/{path}", body, headers)
            if (response := connection.getresponse()).status != 200:
                raise HTTPException(response.reason)
            return response.read()


def prefect_folder() -> Path:
    """Prefect makes its database readable by all, so it lives in a folder that is not."""
    return make_private_folder(home() / "prefect")


def up_lock() -> FileLock:
    """Held for as long as `qualitygate up` runs."""
    return FileLock(prefect_folder() / ".up.lock", mode=0o600)


def running_server() -> Server | None:
    """The server of `qualitygate up`. Without the lock, whoever listens on its old port is a stranger."""
    if not (home() / "prefect" / "server.json").exists():
        return None
    try:
        with up_lock().acquire(blocking=False):
            return None
    except Timeout:
        return saved_server()


def saved_server() -> Server | None:
    with suppress(OSError, ValueError, KeyError):
        saved = json.loads((prefect_folder() / "server.json").read_bytes())
        return Server(saved["port"], saved["login"])
    return None


def save_server(server: Server) -> None:
    saved = {"format_version": FORMAT_VERSION, "port": server.port, "login": server.login}
    write_atomically(prefect_folder() / "server.json", json.dumps(saved))


def new_login() -> str:
    return f"qualitygate:{secrets.token_urlsafe(24)}"


def free_port(port: int = 0) -> int:
    """That port, or any for 0. Raises GateError where it is taken."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, os.name == "posix")
        try:
            probe.bind((LOOPBACK, port))
        except OSError as error:
            raise GateError(f"cannot listen on port {port} ({error.strerror}); choose another in [server]") from None
        return int(probe.getsockname()[1])


@contextmanager
def start_server(
    server: Server, *, temporary: bool, meanwhile: Callable[[], object] = lambda: None
) -> Iterator["subprocess.Popen[bytes]"]:
    """On loopback, behind a password, and closed to other sites. A temporary one has no UI and no scheduler.

    `meanwhile` is called while it starts.
    """
    folder = prefect_folder()
    environment = os.environ | server.variables
    environment |= {
        "PREFECT_SERVER_API_AUTH_STRING": server.login,
        "PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS": server.address,
        "PREFECT_SERVER_UI_API_URL": "/api",
        "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(folder / "ui"),
        "PREFECT_SERVER_LOGGING_LEVEL": "WARNING",
    }
    if temporary:
        environment["PREFECT_SERVER_REGISTER_BLOCKS_ON_START"] = "false"
    command = [*PYTHON_MODULE, "qualitygate.flows.api_server", str(server.port), "temporary" if temporary else "full"]
    log = folder / "server.log"
    with ExitStack() as stack:
        # Two servers must not migrate one database at the same time.
        with FileLock(folder / ".start.lock", mode=0o600):
            set_aside_if_corrupt()
            output = stack.enter_context(log.open("wb"))
            process = stack.enter_context(child(command, 5, env=environment, cwd=folder, stdout=output, stderr=output))
            meanwhile()
            deadline = time.monotonic() + _STARTUP_SECONDS
            while not server.answers():
                if process.poll() is not None or time.monotonic() > deadline:
                    raise GateError(f"the Prefect server did not start; its log is {log}")
                time.sleep(0.1)
        yield process
