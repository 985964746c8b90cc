"""Trying a service again, and giving up on it in time."""

import queue
import threading
from collections.abc import Callable
from typing import TypeVar

from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception,
    stop_after_attempt,
    stop_before_delay,
    wait_exponential,
    wait_random,
)

from qualitygate.errors import GateError

T = TypeVar("T")
FIRST_PAUSE = 0.5


class ServiceError(GateError):
    """A service gave no usable answer. `retry` says whether another try may do better, after `wait` seconds."""

    def __init__(self, message: str, *, retry: bool = False, wait: float = 0) -> None:
        super().__init__(message)
        self.retry = retry
        self.wait = wait


def retrying(attempts: int, seconds: float) -> Retrying:
    """Calls a function until it succeeds, with growing pauses, none of which ends later than `seconds` from now."""
    backoff = wait_exponential(FIRST_PAUSE, exp_base=3) + wait_random(0, FIRST_PAUSE)

    def pause(state: RetryCallState) -> float:
        error = state.outcome and state.outcome.exception()
        return max(backoff(state), error.wait if isinstance(error, ServiceError) else 0)

    return Retrying(
        retry=retry_if_exception(lambda error: isinstance(error, ServiceError) and error.retry),
        stop=stop_after_attempt(attempts) | stop_before_delay(seconds),
        wait=pause,
        reraise=True,
    )


def within(seconds: float, work: Callable[[], T]) -> T:
    """Raises TimeoutError, and leaves the work behind. Sockets time each read, so a drip never ends by itself."""
    outcome: queue.SimpleQueue[tuple[T] | Exception] = queue.SimpleQueue()

    def run() -> None:
        try:
            outcome.put((work(),))
        except Exception as error:
            outcome.put(error)

    # An executor's threads are joined at exit, so one that hangs would hold the program.
    threading.Thread(target=run, daemon=True).start()
    try:
        result = outcome.get(timeout=max(seconds, 0))
    except queue.Empty:
        raise TimeoutError from None
    if isinstance(result, Exception):
        raise result
    return result[0]
