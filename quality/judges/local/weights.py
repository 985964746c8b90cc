"""Finds the model's files, fetching and preparing them the first time."""

import hashlib
import sys
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from huggingface_hub import (
    cached_assets_path,
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)

from qualitygate.errors import GateError
from qualitygate.files import write_atomically
from qualitygate.judges.local import MODEL, REVISION
from qualitygate.judges.local.prepare import PREPARED_VERSION, prepare

WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
_SHA256 = {
    TOKENIZER: "7aa118770f066a74530d161c7d0b994d0629cc0ff3a0df213f184192773f960a",
    WEIGHTS: "c03cd208bf920b4fbbb182a0535859a566e8acc3477d2b536bf87b769978524b",
}
_SECONDS_TO_REACH_HUB = 5


@dataclass(frozen=True)
class ModelFiles:
    weights: Path
    tokenizer: Path
    prepared: Path
    """A folder with one file for each tensor that the graph names."""


def find_files(folder: Path | None = None) -> ModelFiles:
    """From the user's folder, else from the hub's cache, else from the hub."""
    paths = {name: _in_folder(folder, name) if folder else _from_hub(name) for name in _SHA256}
    try:
        prepared = cached_assets_path("qualitygate", REVISION, f"format-{PREPARED_VERSION}")
        _prepare_once(paths, prepared)
    except OSError as error:
        raise GateError(f"cannot prepare the local model: {error}; HF_HOME moves its cache") from None
    return ModelFiles(paths[WEIGHTS], paths[TOKENIZER], prepared)


def _in_folder(folder: Path, name: str) -> Path:
    if not (folder / name).is_file():
        raise GateError(f"{folder} has no {name}; it needs {WEIGHTS} and {TOKENIZER} of {MODEL}")
    return folder / name


def _from_hub(name: str) -> Path:
    if isinstance(cached := try_to_load_from_cache(MODEL, name, revision=REVISION), str):
        return Path(cached)
    try:
        # A download retries for a long time, so one short request first tells whether the hub is there at all.
        get_hf_file_metadata(hf_hub_url(MODEL, name, revision=REVISION), token=False, timeout=_SECONDS_TO_REACH_HUB)
        if name == WEIGHTS:
            print(f"Downloading the local judge, once: {MODEL} (870 MB)", file=sys.stderr)
        return Path(hf_hub_download(MODEL, name, revision=REVISION, token=False))
    except Exception as error:  # the hub's client passes on the errors of its transports, which share no base
        cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
        raise GateError(
            f"the local model is not on this machine and could not be downloaded ({cause}); "
            "run once with a network, or name a folder in judge.weights"
        ) from None


def _prepare_once(paths: dict[str, Path], prepared: Path) -> None:
    # The marks name the files as they were when checked, so that a replaced file is checked again.
    marks = {name: prepared / f"checked-{_identity(path)}" for name, path in paths.items()}
    ready = prepared / "ready"
    if ready.exists() and all(mark.exists() for mark in marks.values()):
        return
    with FileLock(prepared / "lock"):
        for name, mark in marks.items():
            if not mark.exists():
                _verify(paths[name], name)
                write_atomically(mark, "")
        if not ready.exists():
            for name, tensor in prepare(paths[WEIGHTS]):
                write_atomically(prepared / name, tensor.tobytes())
            write_atomically(ready, "")


def _identity(path: Path) -> str:
    status = path.stat()
    return f"{status.st_ino}-{status.st_size}-{status.st_mtime_ns}"


def _verify(path: Path, name: str) -> None:
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != _SHA256[name]:
            raise GateError(f"{path} is damaged, or is not the {name} of {MODEL} at revision {REVISION}")
