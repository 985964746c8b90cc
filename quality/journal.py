"""The lists that the gate keeps about an agent, each a small file under `learning/`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from pydantic import BaseModel, ValidationError

from qualitygate.errors import GateError, explain
from qualitygate.files import write_atomically
from qualitygate.store import Store, file_lock
from qualitygate.verdict import FORMAT_VERSION

Entry = TypeVar("Entry", bound=BaseModel)


class Journal(Generic[Entry]):
    def __init__(self, store: Store, agent: str, name: str, model: type[Entry]) -> None:
        self.path = store.folder / "learning" / agent / f"{name}.json"
        self._model = model

    def read(self) -> list[Entry]:
        try:
            stored = json.loads(self.path.read_bytes())
            if stored["format_version"] > FORMAT_VERSION:
                raise GateError(f"{self.path} was written by a newer qualitygate; upgrade to open it")
            return [self._model.model_validate(entry) for entry in stored["entries"]]
        except FileNotFoundError:
            return []
        except OSError as error:
            raise GateError(f"cannot read {self.path}: {error.strerror}") from None
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            cause = explain(error)[:200] if isinstance(error, ValidationError) else "not the JSON that was written"
            raise GateError(f"{self.path} is corrupt ({cause}); restore it or move it away") from None

    @contextmanager
    def edit(self) -> Iterator[list[Entry]]:
        """The entries, to change in place. One editor at a time, so that no entry is lost."""
        with file_lock(self.path.with_name(f".{self.path.stem}.lock")):
            entries = self.read()
            before = [entry.model_dump(mode="json") for entry in entries]
            yield entries
            after = [entry.model_dump(mode="json") for entry in entries]
            if after != before:
                write_atomically(self.path, json.dumps({"format_version": FORMAT_VERSION, "entries": after}, indent=1))
