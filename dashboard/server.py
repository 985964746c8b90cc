"""The live page, on loopback."""

import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

import uvicorn
from fastapi import Body, FastAPI, Request
from fastapi.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from pydantic_core import to_json

from qualitygate.dashboard.actions import Desk
from qualitygate.dashboard.address import LOOPBACK, new_address
from qualitygate.dashboard.board import build_board, past_board
from qualitygate.dashboard.buttons import press
from qualitygate.dashboard.guard import Guard
from qualitygate.dashboard.page import render_page, render_run, render_runs
from qualitygate.dashboard.watch import page_events
from qualitygate.dashboard.wording import sentence
from qualitygate.errors import GateError
from qualitygate.learning.runs import find_run, known_agents
from qualitygate.settings.config import Config, load_config
from qualitygate.store import Run, Store


class PageServer:
    """Holds its port from the start, so that the address can be given out before `run`."""

    def __init__(self, config: Config, store: Store, port: int, keep_key: bool | None = None) -> None:
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except (OSError, OverflowError) as error:
            why = getattr(error, "strerror", None) or str(error)
            raise GateError(
                f"cannot listen on port {port} ({why.partition(' (')[0]}); choose another with --port"
            ) from None
        address = new_address(store, self._socket.getsockname()[1], keep_key)
        self.address = address.url
        app = Guard(_build_app(config, store, lambda: self._server.should_exit), address.key)
        # No access log: every line of it would hold the key.
        options = uvicorn.Config(
            app, log_level="warning", access_log=False, lifespan="off", ws="none", timeout_graceful_shutdown=5
        )
        self._server: uvicorn.Server = uvicorn.Server(options)

    def run(self) -> None:
        """Until a signal or `stop`."""
        with self._socket, suppress(KeyboardInterrupt):
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def _build_app(started_with: Config, store: Store, is_ending: Callable[[], bool]) -> FastAPI:
    app = FastAPI(openapi_url=None)

    def config() -> Config:
        return load_config(started_with.path) if started_with.path.exists() else started_with

    def stored(agent: str, run: str) -> Run:
        return find_run(store, known_agents(config(), store, agent)[0], run)

    @app.exception_handler(GateError)
    @app.exception_handler(OSError)
    def refuse(_: Request, error: Exception) -> Response:
        return JSONResponse({"message": sentence(str(error)).encode(errors="replace").decode()}, 400)

    @app.get("/")
    def morning() -> Response:
        return HTMLResponse(render_page(build_board(config(), store), store, live=True))

    @app.get("/dashboard.json")
    def morning_as_json() -> Response:
        return Response(to_json(build_board(config(), store).as_json()), media_type="application/json")

    @app.get("/events")
    def events() -> Response:
        return StreamingResponse(page_events(store, started_with.path, is_ending), media_type="text/event-stream")

    @app.get("/runs/{agent}/")
    def runs(agent: str) -> Response:
        records = []
        for run in store.runs(known_agents(config(), store, agent)[0]):
            with suppress(GateError):
                records.append(run.record())
        return HTMLResponse(render_runs(agent, records, config(), store))

    @app.get("/runs/{agent}/{run}/")
    def past_run(agent: str, run: str) -> Response:
        return HTMLResponse(render_run(past_board(config(), store, agent, stored(agent, run)), store, live=True))

    @app.get("/runs/{agent}/{run}/verdict.json")
    def verdict(agent: str, run: str) -> Response:
        return Response((stored(agent, run).folder / "verdict.json").read_bytes(), media_type="application/json")

    @app.post("/actions/{button}")
    def action(button: str, values: Annotated[dict[str, Any], Body()]) -> Response:
        return JSONResponse(press(Desk(config(), store), button, values))

    return app
