"""Runs another program to its end: within a time limit, and without the gate's own secrets."""

import math
import os
import subprocess
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any

from qualitygate.children import child
from qualitygate.errors import GateError

_OWN_PREFIXES = ("QUALITYGATE_", "PREFECT_", "APPRISE_")


@dataclass
class Finished:
    status: int
    stdout: bytes
    stderr: bytes
    seconds: float
    stopped: str | None = None
    """Why the gate ended it."""
    fell_silent: bool = False

    @property
    def failure(self) -> str | None:
        """Quotes none of its output."""
        if self.stopped or not self.status:
            return self.stopped
        return f"exited with status {self.status}" if self.status > 0 else f"was ended by signal {-self.status}"


def run_process(
    command: Sequence[str],
    *,
    timeout: float,
    cwd: Path | str | None = None,
    stdin: bytes = b"",
    variables: Mapping[str, str] | None = None,
    secrets: Iterable[str] = (),
    max_output: int = 16_000_000,
    attached: bool = False,
    silence: float = math.inf,
) -> Finished:
    """Raises GateError where it cannot start. Its descendants end with it.

    An `attached` program is one that the user started through the gate. It keeps this one's standard input,
    standard error and whole environment. `silence` is how long it may go without writing to standard output.
    """
    hidden = set(secrets)
    inherited = {k: v for k, v in os.environ.items() if k not in hidden and not k.startswith(_OWN_PREFIXES)}
    started = heard = monotonic()
    stopped, printed, fell_silent = None, 0, False
    # Files, not pipes: a descendant that keeps a pipe open would hold up the reader.
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
        given.write(stdin)
        given.seek(0)
        environment = (dict(os.environ) if attached else inherited) | dict(variables or {})
        streams: dict[str, Any] = {"stdin": None} if attached else {"stdin": given, "stderr": errors}
        try:
            with child(command, cwd=cwd, env=environment, stdout=out, **streams) as process:
                while not stopped:
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(min(0.1, timeout))
                    if (size := os.fstat(out.fileno()).st_size) > printed:
                        printed, heard = size, monotonic()
                    if max(printed, os.fstat(errors.fileno()).st_size) > max_output:
                        stopped = f"printed more than {max_output / 1e6:g} MB"
                    elif process.returncode is not None:
                        break
                    elif monotonic() - started >= timeout:
                        stopped = f"did not finish in {timeout:g} seconds"
                    elif fell_silent := monotonic() - heard >= silence:
                        stopped = f"printed nothing for {silence:g} seconds"
        except OSError as error:
            raise GateError(f"cannot start {error.filename or command[0]}: {error.strerror}") from None
        out.seek(0)
        errors.seek(0)
        return Finished(
            process.returncode,
            out.read(max_output),
            errors.read(max_output),
            monotonic() - started,
            stopped,
            fell_silent,
        )
