"""What every kind of source hands to the snapshot."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import TypeVar

from qualitygate.errors import GateError
from qualitygate.retrying import retrying, within
from qualitygate.settings.checks import Role

T = TypeVar("T")
_TRIES = 3
_TOO_SLOW = "no whole answer within its timeout"


@dataclass
class Fetched:
    files: dict[str, bytes | Path] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)
    """The parts that are missing, by name, with the reason."""
    role: Role | None = None
    """Set where the fetch knows it better than the files show."""


def no_mail(name: str) -> Fetched:
    """An empty mailbox is an answer, not a source that failed."""
    return Fetched({f"{name}.mbox": b""})


def with_retries(fetch: Callable[[], T], deadline: float) -> T:
    """Ends by `deadline`, on the monotonic clock, however slowly a server answers."""
    seconds = time_left(deadline)
    try:
        return within(seconds, lambda: retrying(_TRIES, seconds)(fetch))
    except TimeoutError:
        raise GateError(_TOO_SLOW) from None


def time_left(deadline: float) -> float:
    if (left := deadline - monotonic()) <= 0:
        raise GateError(_TOO_SLOW)
    return left
