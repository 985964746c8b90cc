"""Estimating tokens before a request, counting them after it, and holding the day's spending under its cap."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, astuple, dataclass, field
from datetime import UTC, date, datetime
from typing import Any

from qualitygate.errors import GateError
from qualitygate.files import home, make_private_folder, write_atomically
from qualitygate.verdict import FORMAT_VERSION


def estimate_tokens(text: str) -> int:
    """Errs high for prose. Digits count double and other scripts by their bytes, as both take more tokens."""
    data = text.encode(errors="replace")
    digits = len(data) - len(data.translate(None, b"0123456789"))
    return (len(data) + digits + 2) // 3


@dataclass(frozen=True)
class Tokens:
    """By the kinds that are priced apart."""

    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0

    @classmethod
    def of_claude(cls, usage: Mapping[str, Any]) -> "Tokens":
        kinds = "input", "output", "cache_read_input", "cache_creation_input"
        return cls(*(int(usage.get(f"{kind}_tokens") or 0) for kind in kinds))

    @property
    def all_input(self) -> int:
        return self.input + self.cache_read + self.cache_write

    @property
    def total(self) -> int:
        return self.all_input + self.output

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(*map(sum, zip(astuple(self), astuple(other), strict=True)))


@dataclass
class DayCount:
    tokens: int = 0
    """Spent, or set aside for a request that is under way."""
    models: dict[str, Tokens] = field(default_factory=dict)


class DailyTokens:
    """What all runs that share a results folder have spent with one provider on a day (UTC), by default today."""

    def __init__(self, provider: str, day: date | None = None) -> None:
        self._path = home() / "judge" / f"tokens_{provider}_{day or datetime.now(UTC):%Y-%m-%d}.json"

    def read(self) -> DayCount:
        try:
            stored = json.loads(self._path.read_bytes())
            models = {model: Tokens(**counts) for model, counts in stored.get("models", {}).items()}
            return DayCount(int(stored["tokens"]), models)
        except FileNotFoundError:
            return DayCount()
        except (ValueError, KeyError, TypeError, AttributeError):
            raise GateError(f"{self._path} is corrupt; remove it to count that day's tokens from nothing") from None

    def reserve(self, least: int, most: int, cap: int) -> int:
        """Sets aside up to `most` before a request, so that runs side by side cannot pass the cap. 0 if too few."""
        with self._editing() as count:
            granted = min(most, cap - count.tokens)
            granted = granted if granted >= least else 0
            count.tokens += granted
        return granted

    def settle(self, reserved: int, model: str, used: Tokens) -> None:
        with self._editing() as count:
            count.tokens = max(0, count.tokens - reserved) + used.total
            count.models[model] = count.models.get(model, Tokens()) + used

    @contextmanager
    def _editing(self) -> Iterator[DayCount]:
        from filelock import FileLock

        with FileLock(make_private_folder(self._path.parent) / ".lock", mode=0o600, timeout=30):
            count = self.read()
            yield count
            write_atomically(self._path, json.dumps({"format_version": FORMAT_VERSION, **asdict(count)}))
