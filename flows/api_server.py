"""The process that is Prefect's server, on the loopback port that it is given."""

import asyncio
import gc
import sys
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import uvicorn

from qualitygate.flows import LOOPBACK

Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]
App = Callable[[Any, Receive, Send], Awaitable[None]]
_TRIES, _PAUSE = 40, 0.05


async def patiently(app: App, scope: Any, receive: Receive, send: Send) -> None:
    """Prefect answers 503 when two writes meet in SQLite, and its clients then wait seconds. This asks again sooner."""
    if scope["type"] != "http":
        return await app(scope, receive, send)
    received: list[Any] = []

    async def is_answered(is_last: bool) -> bool:
        again, is_busy = received.copy(), False

        async def receive_again() -> Any:
            if again:
                return again.pop(0)
            received.append(await receive())
            return received[-1]

        async def send_unless_busy(message: Any) -> None:
            nonlocal is_busy
            is_busy = is_busy or (message.get("status") == 503 and not is_last)
            if not is_busy:
                await send(message)

        try:
            await app(dict(scope), receive_again, send_unless_busy)
        except Exception:  # Starlette raises an error again after it has answered for it
            if not is_busy:
                raise
        return not is_busy

    for number in range(1, _TRIES + 1):
        if await is_answered(number == _TRIES):
            break
        await asyncio.sleep(_PAUSE)
    return None


def serve(port: int, is_temporary: bool) -> None:
    gc.disable()  # importing Prefect makes no garbage, and scanning its objects again and again is slow
    from prefect.server.api.server import create_app

    app = partial(patiently, create_app(ephemeral=is_temporary, final=True))
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    uvicorn.run(app, host=LOOPBACK, port=port, interface="asgi3", log_level="warning", timeout_graceful_shutdown=2)


if __name__ == "__main__":
    serve(int(sys.argv[1]), "temporary" in sys.argv[2:])
