"""Reading and writing files the same way everywhere."""

import math
import os
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from qualitygate.errors import GateError
from qualitygate.limits import MAX_SETTINGS_BYTES

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp932"]


def home() -> Path:
    """The results folder."""
    return Path(os.environ.get("QUALITYGATE_HOME") or "~/quality").expanduser().absolute()


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise GateError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > limit:
        raise GateError(f"{path} is over the limit of {limit / 1e6:g} MB")
    return data


def decode(data: bytes, name: str) -> str:
    """The text of a file, line ends untouched."""
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    # The first that decodes, not the likeliest: by statistics, a short UTF-8 file often passes for Windows text.
    reading = min(readings, key=lambda found: _ENCODINGS.index(found.encoding), default=None)
    if reading is None:
        raise GateError(f"{name} is not text in UTF-8, UTF-16 or a Windows encoding")
    text = str(reading)
    if (at := text.rstrip("\0").find("\0")) >= 0:
        line = text.count("\n", 0, at) + 1
        raise GateError(f"{name} is not text: it has a NUL character on line {line}")
    return text


def read_text(path: Path, limit: int = MAX_SETTINGS_BYTES) -> str:
    return decode(read_bytes(path, limit), str(path))


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise GateError(f"{path} is not valid TOML: {error}") from None
    except RecursionError:
        raise GateError(f"{path} is nested too deeply") from None


def make_private_folder(folder: Path) -> Path:
    """Like `mkdir -p`, but each new level is for the owner alone."""
    if not folder.is_dir():
        make_private_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def write_atomically(path: Path, content: str | bytes) -> None:
    """Readers see the old file or the new one, never a part. Only the owner can read it."""
    descriptor, draft = tempfile.mkstemp(dir=make_private_folder(path.parent), prefix=".draft-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def paths_matching(path: Path) -> list[Path]:
    """The file or folder of that name, or else what it matches as a pattern."""
    paths = [path] if path.exists() else sorted(Path(path.anchor).glob(str(path.relative_to(path.anchor))))
    if not paths:
        raise GateError(f"{path} does not exist")
    return paths
