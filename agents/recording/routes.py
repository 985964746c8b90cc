"""How a program's model requests are led to the proxy, without changing where they end up.

A variable that is set is replaced, and the proxy forwards to its value. One that is unset stays so, because a program
may then choose an address of its own, and its key must not go to the SDK's. A start-up file leads only those requests
to the proxy that the program has itself addressed to the SDK's host.
"""

import json
import os
from collections.abc import Mapping
from pathlib import Path

# By each SDK's own address: its variable, and then those that LangChain and LiteLLM read.
ADDRESS_VARIABLES = {
    "https://api.anthropic.com": ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE"),
    "https://api.openai.com/v1": ("OPENAI_BASE_URL", "OPENAI_API_BASE"),
}
_STARTUP = Path(__file__).with_name("startup")


def find_routes(environment: Mapping[str, str]) -> dict[str, str]:
    """Where the proxy forwards: by variable, or by an SDK's own address where none of its variables is set."""
    routes: dict[str, str] = {}
    for default, names in ADDRESS_VARIABLES.items():
        routes |= {name: environment[name] for name in names if environment.get(name)} or {default: default}
    return routes


def leading_to_proxy(addresses: Mapping[str, str], environment: Mapping[str, str]) -> dict[str, str]:
    """The variables to give the program. `addresses` holds the proxy's for each route."""
    variables = {name: address for name, address in addresses.items() if name not in ADDRESS_VARIABLES}
    if detours := {name: address for name, address in addresses.items() if name in ADDRESS_VARIABLES}:
        preload = json.dumps(str(_STARTUP / "preload.cjs"), ensure_ascii=False)
        variables |= {
            "QUALITYGATE_DETOURS": json.dumps(detours),
            "PYTHONPATH": os.pathsep.join(filter(None, [str(_STARTUP), environment.get("PYTHONPATH")])),
            "NODE_OPTIONS": f"--require {preload} {environment.get('NODE_OPTIONS', '')}".rstrip(),
        }
    return variables
