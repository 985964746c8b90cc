"""Where a program would send its model requests. The proxy forwards there and nowhere else."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from dotenv import dotenv_values

from qualitygate.errors import GateError

# By each SDK's own address: its variable, and then those that LangChain and LiteLLM read.
_VARIABLES = {
    "https://api.anthropic.com": ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE"),
    "https://api.openai.com/v1": ("OPENAI_BASE_URL", "OPENAI_API_BASE"),
}


def find_routes(environment: Mapping[str, str], command: Sequence[str], folder: Path) -> dict[str, str]:
    """The variables to point at the proxy, each with the address that it stands for.

    Raises GateError where the program may take an address from a file, which the proxy's variable would override.
    """
    in_files = {name: (address, path) for name, address, path in _addresses_in_files(environment, command, folder)}
    routes: dict[str, str] = {}
    for default, names in _VARIABLES.items():
        given = {name: environment[name] for name in names if environment.get(name)}
        for name in () if given else names:
            if name in in_files and in_files[name][0].rstrip("/") != default:
                raise GateError(
                    f"{in_files[name][1]} names an address for the model, and the gate cannot tell whether the "
                    f"program uses it; set {name} in the environment to the one that it does use"
                )
        routes |= given or {names[0]: default}
    return routes


def _addresses_in_files(
    environment: Mapping[str, str], command: Sequence[str], folder: Path
) -> Iterator[tuple[str, str, Path]]:
    # As python-dotenv looks: from the script's folder upwards.
    scripts = [path.parent for word in command if _is_file(path := (folder / word).absolute())]
    for start in [folder.absolute(), *scripts]:
        if file := next(filter(_is_file, (each / ".env" for each in (start, *start.parents))), None):
            with suppress(OSError, ValueError):
                yield from ((name, value, file) for name, value in dotenv_values(file).items() if value)
    if environment.get("ANTHROPIC_API_KEY") or environment.get("ANTHROPIC_AUTH_TOKEN"):
        return
    usual = Path(environment["APPDATA"], "Anthropic") if "APPDATA" in environment else Path.home() / ".config/anthropic"
    for profile in Path(environment.get("ANTHROPIC_CONFIG_DIR") or usual).glob("configs/*.json"):
        with suppress(OSError, ValueError, LookupError, TypeError):
            if address := json.loads(profile.read_bytes())["base_url"]:
                yield "ANTHROPIC_BASE_URL", address, profile


def _is_file(path: Path) -> bool:
    with suppress(OSError, ValueError):  # a word of the command may be a whole prompt
        return path.is_file()
    return False
