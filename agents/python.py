"""An agent that is a Python function, run in the caller's own process and without Prefect."""

import asyncio
import functools
import inspect
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from pydantic import BaseModel

from qualitygate.agents.runner import AgentRun
from qualitygate.agents.turns import exclusive
from qualitygate.agents.writing import Assignment, Writing
from qualitygate.errors import GateError
from qualitygate.settings.agents import AgentConfig
from qualitygate.settings.base import validated
from qualitygate.settings.config import Config, load_config
from qualitygate.store import Store
from qualitygate.verdict import Verdict

Function = TypeVar("Function", bound=Callable[..., Any])
_NOT_FOR_A_FUNCTION = {
    "command",
    "cwd",
    "env",
    "writer",
    "schedule",
    "timeout",
    "needs",
    "optional_needs",
    "record",
    "report",
}


def run_gated(function: Callable[..., Any], *, agent: str | None = None, **options: Any) -> Verdict:
    """Snapshots the sources, calls `function`, checks what it returns, and stores the run.

    `options` are the keys of an agent's table, and `timezone`. The function is given those of `sources` (a folder),
    `fetched` (a folder), `skills` and `feedback` (text) that it has parameters for. An exception makes the run red.
    """
    return _Call(function, agent, options).run()


def gated(*, agent: str | None = None, **options: Any) -> Callable[[Function], Function]:
    """`run_gated` as a decorator. The function returns and raises what it did before."""

    def decorate(function: Function) -> Function:
        def call(*arguments: Any, **keywords: Any) -> _Call:
            return _Call(functools.partial(function, *arguments, **keywords), agent or function.__name__, options)

        @functools.wraps(function)
        def wrapper(*arguments: Any, **keywords: Any) -> Any:
            return call(*arguments, **keywords).value()

        @functools.wraps(function)
        async def async_wrapper(*arguments: Any, **keywords: Any) -> Any:
            return await asyncio.to_thread(call(*arguments, **keywords).value, asyncio.get_running_loop())

        return cast(Function, async_wrapper if inspect.iscoroutinefunction(function) else wrapper)

    return decorate


class _Call:
    def __init__(self, function: Callable[..., Any], agent: str | None, options: dict[str, Any]) -> None:
        self.function = function
        self.name = agent or str(getattr(function, "__name__", ""))
        self.config = _config_with(self.name, options)
        self.outcomes: list[Any] = []
        self.loop: asyncio.AbstractEventLoop | None = None

    def run(self) -> Verdict:
        store = Store()
        with exclusive(self.config, store, self.name):
            self.stored = AgentRun(self.config, store, self.name, writer=self._write).run()
        return self.stored.verdict()

    def value(self, loop: asyncio.AbstractEventLoop | None = None) -> Any:
        """What the function returned in the attempt that the page shows."""
        self.loop = loop
        verdict = self.run()
        if not self.outcomes:
            raise GateError("; ".join(verdict.failures))
        outcome = self.outcomes[self.stored.record().attempt - 1]
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _write(self, task: Assignment) -> Writing:
        offered = {"sources": task.sources, "fetched": task.fetched, "skills": task.skills, "feedback": task.feedback}
        wanted = inspect.signature(self.function).parameters.keys() - getattr(self.function, "keywords", {}).keys()
        try:
            value = self.function(**{name: value for name, value in offered.items() if name in wanted})
            if inspect.iscoroutine(value):
                value = asyncio.run_coroutine_threadsafe(value, self.loop).result() if self.loop else asyncio.run(value)
        except Exception as error:
            self.outcomes.append(error)
            raise
        self.outcomes.append(value)
        return Writing(_as_report(value), details={"writer": "function"}, can_improve="feedback" in wanted)


def _as_report(value: Any) -> bytes:
    if isinstance(value, BaseModel):
        return value.model_dump_json(indent=2).encode()
    if isinstance(value, dict | list):
        return json.dumps(value, indent=2, ensure_ascii=False, default=str).encode()
    if value is not None and not isinstance(value, str | bytes):
        raise GateError(f"it returned a {type(value).__name__}; a report is text, a dict, a list or a pydantic model")
    return value.encode() if isinstance(value, str) else value or b""


def _config_with(name: str, options: dict[str, Any]) -> Config:
    """The user's time zone, and this one agent, whose paths start at the working directory."""
    if unusable := sorted(options.keys() & _NOT_FOR_A_FUNCTION):
        raise GateError(f"{', '.join(unusable)}: only for an agent in the configuration, not for a function")
    own = {key: str(value) if isinstance(value, Path) else value for key, value in options.items()}
    user = load_config()
    timezone = own.pop("timezone", user.timezone)
    # An agent that the configuration keeps on this machine stays here when it is run as a function.
    judge = user.check_settings(name).judge
    agents = {name: validated(AgentConfig, own, name)}
    config = validated(Config, {"timezone": timezone, "judge": judge, "agents": agents})
    # The file need not exist: it only says where relative paths start.
    return config.at(Path.cwd() / f"{name}.function")
