"""`qualitygate dashboard`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from qualitygate.errors import GateError


def command(
    *,
    port: int | None = None,
    config: Path | None = None,
    keep_key: bool | None = None,
    address: Annotated[bool, Parameter(negative="")] = False,
) -> int:
    """Serve the live page, with its buttons, on this machine only.

    Parameters
    ----------
    port
        The default is `dashboard_port` in the configuration; 0 takes any free one.
    config
        The configuration.
    keep_key
        Keep the secret in the address from one start to the next, for a bookmark. The choice is remembered.
    address
        Print the address of the last start, and serve nothing.
    """
    from qualitygate.dashboard.address import last_address
    from qualitygate.dashboard.server import PageServer
    from qualitygate.flows.lost import settle_and_publish
    from qualitygate.settings.last_good import working_config
    from qualitygate.store import Store

    settings, store = working_config(config), Store()
    if address:
        if not (last := last_address(store)):
            raise GateError("the page has not been served yet; `qualitygate dashboard` or `qualitygate up` starts it")
        print(last.url)
        return 0
    port = settings.server.dashboard_port if port is None else port
    settle_and_publish(settings, store)
    server = PageServer(settings, store, port, keep_key)
    print(f"Dashboard: {server.address}", flush=True)
    server.run()
    return 0
