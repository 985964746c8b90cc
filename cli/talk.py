"""Telling the user something, and asking before a change."""

import sys
from collections.abc import Iterable

from qualitygate.cli.output import printable


def say(lines: Iterable[str]) -> None:
    """The lines may quote a report, so none of them can drive the terminal."""
    for line in lines:
        print(printable(line))


def user_agrees(question: str) -> bool:
    """No, where nobody is there to answer."""
    try:
        return sys.stdin.isatty() and input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    except (EOFError, KeyboardInterrupt):
        return False
