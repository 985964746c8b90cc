"""The configuration as it last loaded, which `qualitygate up` keeps so that a slip in an edit costs no morning."""

import json
import tomllib
from contextlib import suppress
from pathlib import Path

from qualitygate.errors import GateError
from qualitygate.files import home, read_text, write_atomically
from qualitygate.settings.base import validated
from qualitygate.settings.config import CONFIG_NAME, Config, load_config
from qualitygate.verdict import FORMAT_VERSION


def working_config(path: Path | str | None = None) -> Config:
    """The file as it is. Where that is broken and a good copy was kept, the copy, with its `fault` set."""
    try:
        return load_config(path)
    except GateError as error:
        file = Path(path).expanduser().absolute() if path else home() / CONFIG_NAME
        with suppress(OSError, ValueError, LookupError, TypeError):
            if (kept := json.loads(_copy().read_bytes()))["path"] == str(file):
                return validated(Config, tomllib.loads(kept["text"])).at(file, fault=str(error))
        raise


def keep_if_good(path: Path) -> None:
    with suppress(GateError, OSError, ValueError, RecursionError):
        text = read_text(path)
        kept = json.dumps({"format_version": FORMAT_VERSION, "path": str(path), "text": text}).encode()
        if not _copy().exists() or _copy().read_bytes() != kept:
            validated(Config, tomllib.loads(text))
            write_atomically(_copy(), kept)


def forget_last_good() -> None:
    _copy().unlink(missing_ok=True)


def _copy() -> Path:
    return home() / "prefect" / "last-good-config.json"
