"""The proxy: it relays bytes as they come, and reads them only when an answer has ended."""

import secrets
import socket
import threading
from collections.abc import AsyncIterator, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import anyio
import httpx
import uvicorn
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from qualitygate.agents.recording.log import ENDPOINTS, Log, RoundTrip

_ONE_HOP = {b"host", b"connection", b"keep-alive", b"transfer-encoding", b"te", b"trailer", b"upgrade", b"expect"}
_READABLE_ENCODINGS = ("gzip", "deflate", "identity")
_USE_THE_STREAM = "Claude Code is not recorded; have it print its trace, with --output-format stream-json --verbose"
_IDLE_SECONDS = 600  # longer than any client keeps a connection, so that the proxy never closes one as it is reused


@contextmanager
def proxy(routes: Mapping[str, str], log: Log) -> Iterator[dict[str, str]]:
    """Gives the proxy's address for each route. The log is whole once the block is left.

    An address holds a secret that only the program's environment knows, so no other user of the machine can use it.
    """
    paths = {name: secrets.token_urlsafe(24) for name in routes}
    # With the protocol named, asyncio sends small packets at once.
    with socket.socket(proto=socket.IPPROTO_TCP) as listener, ThreadPoolExecutor(1) as writer:
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        relay = _Relay({paths[name].encode(): address.rstrip("/") for name, address in routes.items()}, log, writer)
        server = uvicorn.Server(
            uvicorn.Config(
                relay,
                interface="asgi3",
                lifespan="off",
                ws="none",
                log_config=None,
                log_level="critical",
                server_header=False,
                date_header=False,
                proxy_headers=False,
                timeout_keep_alive=_IDLE_SECONDS,
                timeout_graceful_shutdown=1,
            )
        )
        is_ready = threading.Event()

        async def serve() -> None:
            async with relay.client:
                is_ready.set()
                await server.serve([listener])

        thread = threading.Thread(target=anyio.run, args=(serve,), daemon=True)
        thread.start()
        is_ready.wait(10)
        try:
            yield {name: f"http://127.0.0.1:{listener.getsockname()[1]}/{path}" for name, path in paths.items()}
        finally:
            server.should_exit = True
            thread.join()


class _Relay:
    def __init__(self, addresses: dict[bytes, str], log: Log, writer: ThreadPoolExecutor) -> None:
        self.addresses, self.log, self.writer = addresses, log, writer
        # The program sets its own time limits, and follows redirects itself.
        self.client = httpx.AsyncClient(timeout=None, limits=httpx.Limits(max_connections=None))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        secret, _, rest = scope["raw_path"][1:].partition(b"/")
        address = next((to for path, to in self.addresses.items() if secrets.compare_digest(path, secret)), None)
        request = Request(scope, receive)
        if not address or b".." in rest.split(b"/"):
            await Response(status_code=404)(scope, receive, send)
        elif request.headers.get("user-agent", "").startswith("claude-cli/"):
            await _error(400, _USE_THE_STREAM)(scope, receive, send)
        else:
            query = f"?{scope['query_string'].decode()}" if scope["query_string"] else ""
            await self._forward(request, f"{address}/{rest.decode()}{query}", send)

    async def _forward(self, request: Request, url: str, send: Send) -> None:
        body, headers = await request.body(), httpx.Headers(_end_to_end(request.headers.raw))
        if offered := headers.get_list("accept-encoding", split_commas=True):
            headers["accept-encoding"] = ", ".join(filter(_READABLE_ENCODINGS.__contains__, offered)) or "identity"
        try:
            sent = httpx.Request(request.method, url, headers=headers, content=body)
            answer = await self.client.send(sent, stream=True)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            reason = f"the model's address could not be reached ({type(error).__name__})"
            await _error(502, reason)(request.scope, request.receive, send)
            return
        is_kept = answer.is_success and request.method == "POST" and request.scope["path"].endswith(ENDPOINTS)
        chunks: list[bytes] = []

        async def relayed() -> AsyncIterator[bytes]:
            async for chunk in answer.aiter_raw():
                if is_kept:
                    chunks.append(chunk)
                yield chunk

        response = StreamingResponse(relayed(), answer.status_code)
        response.raw_headers = _end_to_end(answer.headers.raw)
        try:
            await response(request.scope, request.receive, send)
        finally:
            if is_kept:
                self.writer.submit(self.log.add, RoundTrip(headers, body, answer.headers, b"".join(chunks)))
            await answer.aclose()


def _end_to_end(headers: list[tuple[bytes, bytes]]) -> list[tuple[bytes, bytes]]:
    return [(name.lower(), value) for name, value in headers if name.lower() not in _ONE_HOP]


def _error(status: int, message: str) -> Response:
    return JSONResponse({"type": "error", "error": {"type": "api_error", "message": f"qualitygate: {message}"}}, status)
