"""The live page, on loopback."""

import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

import uvicorn
from fastapi import Body, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse, Response, StreamingResponse
from pydantic_core import to_json
from starlette.exceptions import HTTPException

from qualitygate.dashboard.actions import Desk
from qualitygate.dashboard.address import PAGE_HOST, new_address
from qualitygate.dashboard.board import build_board, past_board
from qualitygate.dashboard.buttons import press
from qualitygate.dashboard.guard import RequestGuard
from qualitygate.dashboard.history import History
from qualitygate.dashboard.page import render_page, render_problem, render_run, render_runs
from qualitygate.dashboard.rules.routes import rule_routes
from qualitygate.dashboard.watch import page_events
from qualitygate.dashboard.wording import sentence
from qualitygate.errors import GateError
from qualitygate.learning.runs import find_run, known_agents
from qualitygate.settings.config import Config
from qualitygate.settings.last_good import working_config
from qualitygate.store import Run, Store


class PageServer:
    """Holds its port from the start, so that the address can be given out before `run`."""

    def __init__(self, config: Config, store: Store, port: int, keep_key: bool | None = None) -> None:
        try:
            self._socket = socket.create_server((PAGE_HOST, port))
        except (OSError, OverflowError) as error:
            why = getattr(error, "strerror", None) or str(error)
            raise GateError(
                f"cannot listen on port {port} ({why.partition(' (')[0]}); choose another with --port"
            ) from None
        address = new_address(store, self._socket.getsockname()[1], keep_key)
        self.address = address.url
        app = RequestGuard(_build_app(config, store, lambda: self._server.should_exit), address.key)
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


def _problem(request: Request, message: str, status: int) -> Response:
    """A page for a reader; JSON for the page's buttons and for a program that asked for JSON."""
    message = sentence(message).encode(errors="replace").decode()
    wants_json = request.url.path.endswith(".json") and "text/html" not in request.headers.get("accept", "")
    if request.method == "POST" or wants_json:
        return JSONResponse({"message": message}, status)
    return HTMLResponse(render_problem(message, f"{request.scope['root_path']}/"), status)


def _build_app(started_with: Config, store: Store, is_ending: Callable[[], bool]) -> FastAPI:
    app = FastAPI(openapi_url=None)

    def config() -> Config:
        return working_config(started_with.path) if started_with.path.exists() else started_with

    def stored(agent: str, run: str) -> Run:
        return find_run(store, known_agents(config(), store, agent)[0], run)

    @app.exception_handler(GateError)
    @app.exception_handler(OSError)
    def refuse(request: Request, error: Exception) -> Response:
        return _problem(request, str(error), 400)

    @app.exception_handler(HTTPException)
    @app.exception_handler(RequestValidationError)
    def not_found(request: Request, error: Exception) -> Response:
        return _problem(request, "there is nothing at this address", getattr(error, "status_code", 400))

    @app.exception_handler(Exception)
    def crashed(request: Request, _: Exception) -> Response:
        return _problem(request, "something went wrong inside qualitygate; the terminal that serves it says what", 500)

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
        history, standings = History(store, known_agents(config(), store, agent)[0]), []
        for run in store.runs(agent):
            with suppress(GateError):
                standings.append(history.standing(run, run.record()))
        return HTMLResponse(render_runs(agent, standings, config(), store))

    @app.get("/runs/{agent}/{run}/")
    def past_run(agent: str, run: str) -> Response:
        return HTMLResponse(render_run(past_board(config(), store, agent, stored(agent, run)), store, live=True))

    @app.get("/runs/{agent}/{run}/verdict.json")
    def verdict(agent: str, run: str) -> Response:
        return Response((stored(agent, run).folder / "verdict.json").read_bytes(), media_type="application/json")

    app.include_router(rule_routes(config, store))

    @app.post("/actions/{button}")
    def action(button: str, values: Annotated[dict[str, Any], Body()]) -> Response:
        return JSONResponse(press(Desk(config(), store), button, values))

    return app
