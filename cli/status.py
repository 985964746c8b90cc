"""`qualitygate status`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter


def command(*, config: Path | None = None, json: Annotated[bool, Parameter(negative="")] = False) -> int:
    """Show today's badges and the next runs.

    Parameters
    ----------
    config
        The configuration.
    json
        Print what dashboard.json would hold now.
    """
    from pydantic_core import to_json

    from qualitygate.cli.sections import print_badges
    from qualitygate.cli.talk import say
    from qualitygate.dashboard.board import build_board
    from qualitygate.flows.lost import settle_and_publish
    from qualitygate.flows.server import running_server
    from qualitygate.settings.last_good import working_config
    from qualitygate.store import Store

    settings, store = working_config(config), Store()
    settle_and_publish(settings, store)
    board = build_board(settings, store)
    if json:
        print(to_json(board.as_json()).decode())
    elif not board.sections:
        print(f"Nothing has run: {settings.no_agents}.")
    else:
        print_badges(board.sections, settings.zone)
        say(f"{warning.words} {warning.detail}" for warning in board.warnings)
        if server := running_server():
            print(f"\n`qualitygate up` is running. Prefect UI: {server.address}")
        elif any(section.next_due for section in board.sections):
            print("\n`qualitygate up` is not running, so the next runs need it, cron or a Prefect worker.")
    return 0
