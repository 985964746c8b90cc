"""The `qualitygate` command."""

import gc
import io
import sys
from importlib import import_module

from cyclopts import App, CycloptsError

from qualitygate.errors import GateError

# Each is `command` in the file of its name, and is imported only when it runs.
COMMANDS = (
    "check wrap inspect demo init doctor status run pause resume up deployments collect dashboard "
    "stats dismiss missed rules replay baseline proposals prune hook schema"
)


def build_app(wanted: str = "") -> App:
    """With every command loaded, for the help, unless one is wanted."""
    app = App(name="qualitygate", help="Checks what your agents write against their sources, and shows the proof.")
    for name in COMMANDS.split():
        if wanted == name or wanted not in COMMANDS.split():
            app.command(import_module(f"qualitygate.cli.{name}").command, name=name)
    return app


def main(arguments: list[str] | None = None) -> int:
    # Importing and reading make many objects and little garbage; the default collects every 700.
    gc.set_threshold(100_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # a pipe's default may be unable to hold a report
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        app = build_app(arguments[0] if arguments else "")
        status = app(arguments, exit_on_error=False, print_error=False, result_action="return_value")
    except (GateError, CycloptsError) as error:
        return _refuse(str(error))
    except BrokenPipeError:
        return 2
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
    return int(status or 0)


def _refuse(message: str) -> int:
    print(f"qualitygate: {message}", file=sys.stderr)
    return 2
