"""Run by a recorded Python program as it starts: what it sends to an SDK's own address goes through the proxy.

The program may be on an old Python, and has nothing of the gate installed.
"""

from __future__ import annotations

import json
import os
import sys
from functools import wraps
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

_DETOURS: dict[str, str] = json.loads(os.environ.get("QUALITYGATE_DETOURS", "{}"))
_CLIENTS = ("httpx", "httpx2")


def _redirect(request: Any) -> Any:
    url = str(request.url)
    for address, proxy in _DETOURS.items():
        if url.startswith(f"{address}/"):
            request.url = type(request.url)(proxy + url[len(address) :])
    return request


def _patch(library: Any) -> None:
    send, send_async = library.Client.send, library.AsyncClient.send

    def redirected(client: Any, request: Any, *arguments: Any, **options: Any) -> Any:
        return send(client, _redirect(request), *arguments, **options)

    async def redirected_async(client: Any, request: Any, *arguments: Any, **options: Any) -> Any:
        return await send_async(client, _redirect(request), *arguments, **options)

    library.Client.send = wraps(send)(redirected)
    library.AsyncClient.send = wraps(send_async)(redirected_async)


class _PatchOnImport:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec: Any = PathFinder.find_spec(name) if name in _CLIENTS else None
        if not spec or not spec.loader:
            return None
        execute = spec.loader.exec_module

        def execute_and_patch(module: Any) -> None:
            execute(module)
            if module.__name__ == name and hasattr(module, "AsyncClient"):
                _patch(module)

        spec.loader.exec_module = execute_and_patch
        return spec  # type: ignore[no-any-return]


def _run_the_module_that_this_hides() -> None:
    sys.path[:] = [folder for folder in sys.path if Path(folder) != Path(__file__).parent]
    if PathFinder.find_spec(__name__):
        del sys.modules[__name__]
        import_module(__name__)


if __name__ == "sitecustomize":
    sys.meta_path.insert(0, _PatchOnImport())
    _run_the_module_that_this_hides()
