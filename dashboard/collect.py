"""The collector: writes `dashboard.html` and `dashboard.json`."""

from collections.abc import Collection
from datetime import datetime
from pathlib import Path

from pydantic_core import to_json

from qualitygate.dashboard.board import Board, build_board, past_board
from qualitygate.dashboard.page import render_page, render_run
from qualitygate.files import write_atomically
from qualitygate.learning.runs import find_run, known_agents
from qualitygate.settings.config import Config
from qualitygate.store import Store, file_lock

PAGE_NAME = "dashboard.html"


def collect(config: Config, store: Store, now: datetime | None = None, starting: Collection[str] = ()) -> Board:
    """`starting` are agents about to run. Like running ones they are not written as green, as the run may be killed."""
    # Read and written under one lock, so that a slow collector cannot replace a newer page with an older one.
    with file_lock(store.folder / ".dashboard.lock"):
        board = build_board(config, store, now)
        for section in board.sections:
            if section.state == "checked" and (section.is_running or section.agent in starting):
                section.cautions.append("a newer run had begun, and had not finished, when this page was written")
        board.sort()
        files = {"dashboard.json": to_json(board.as_json(), indent=1), PAGE_NAME: render_page(board, store).encode()}
        try:
            for name, content in files.items():
                write_atomically(store.folder / name, content)
        except OSError:
            # No page is better than yesterday's, and removing one takes no space.
            for name in files:
                (store.folder / name).unlink(missing_ok=True)
            raise
    return board


def collect_run(config: Config, store: Store, agent: str, name: str | None) -> Path:
    """One run of any day, whole, as a page of its own."""
    run = find_run(store, known_agents(config, store, agent)[0], name)
    write_atomically(path := store.folder / "run.html", render_run(past_board(config, store, agent, run), store))
    return path
