"""Who may use the served page: whoever has its address, which holds a secret key.

The key is in the path and not in a cookie, because a browser sends a cookie to every port of the host, and so to
other local users' servers, and sends it on requests that other sites start.
"""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from qualitygate.dashboard.page import content_policy, render_problem

MAX_FORM_BYTES = 64_000
_WRONG_KEY = "This address is wrong or out of date. `qualitygate dashboard --address` prints the current one."


class RequestGuard:
    def __init__(self, app: ASGIApp, key: str) -> None:
        self._app, self._key = app, key
        self._headers = {
            "Content-Security-Policy": f"{content_policy()}; frame-ancestors 'none'",
            "Cache-Control": "no-store",
            "Referrer-Policy": "no-referrer",
            "X-Content-Type-Options": "nosniff",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Cross-Origin-Opener-Policy": "same-origin",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in self._headers.items():
                    headers.setdefault(name, value)  # A page with a script of its own brings its own policy.
            await send(message)

        app = self._refusal(scope) or self._app
        await app({**scope, "root_path": f"/{self._key}"}, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> Response | None:
        offered = scope["path"].removeprefix("/").partition("/")[0]
        if not secrets.compare_digest(offered.encode(errors="replace"), self._key.encode()):
            return HTMLResponse(render_problem(_WRONG_KEY, home=""), 403)
        if scope["method"] in ("GET", "HEAD"):
            return None
        headers = Headers(scope=scope)
        # Another site can post JSON only after a preflight, which this server never grants.
        is_json = headers.get("content-type", "").partition(";")[0] == "application/json"
        if not is_json or headers.get("sec-fetch-site", "same-origin") != "same-origin":
            return JSONResponse({"message": "Only the page itself can press its buttons."}, 403)
        length = headers.get("content-length", "")
        if not length.isdecimal() or int(length) > MAX_FORM_BYTES:
            return JSONResponse({"message": f"Nothing was saved: a form holds at most {MAX_FORM_BYTES:,} bytes."}, 413)
        return None
