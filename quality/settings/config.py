"""`qualitygate.toml`: the agents, their schedules, and what happens after a morning."""

import re
from datetime import datetime, timedelta
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import Field, PrivateAttr, model_validator

from qualitygate.errors import GateError
from qualitygate.files import home, read_toml
from qualitygate.settings.agents import REFERENCE, AgentConfig, Listed
from qualitygate.settings.base import AgentName, Duration, Lowered, Settings, ZoneName, local_zone, validated
from qualitygate.settings.checks import CheckOptions, CheckSettings
from qualitygate.settings.judge import JudgeSettings, Price
from qualitygate.settings.learning import LearningPolicy
from qualitygate.settings.schedule import Schedule, last_time, next_time

CONFIG_NAME = "qualitygate.toml"
_COLLECT_AFTER_MINUTES = 15
_JUDGE_LIMITS = {"daily_tokens", "timeout", "deadline", "retries", "cache", "max_requests", "weights"}

NoticeContent = Literal["counts", "highlights", "page"]


class NotifySettings(Settings):
    urls: Annotated[list[str], Listed] = []
    """Apprise addresses."""
    on: Annotated[Literal["red", "yellow", "always"], Lowered] = "red"
    content: Annotated[NoticeContent, Lowered] = "counts"
    """`highlights` and `page` send text of the reports to those addresses."""
    heartbeat: str | None = None
    """Called after every morning, so that an outside service can notice silence."""


class ServerSettings(Settings):
    """The loopback ports of `qualitygate up`."""

    prefect_port: int = Field(default=4200, ge=1, le=65535)
    dashboard_port: int = Field(default=4280, ge=1, le=65535)


class Config(Settings):
    timezone: ZoneName = Field(default_factory=local_zone)
    judge: JudgeSettings = Field(default_factory=JudgeSettings)
    prices: dict[str, Price] = {}
    """By model, for what `stats` and `doctor` say of cost."""
    parallel: int = Field(default=3, ge=1, le=256)
    grace: Duration = timedelta(minutes=15)
    """How long after its time a run may take to arrive before it is overdue."""
    collect: Schedule | None = None
    banner: str | None = None
    """A line that the dashboard shows above these agents' reports."""
    notify: NotifySettings = Field(default_factory=NotifySettings)
    server: ServerSettings = Field(default_factory=ServerSettings)
    learning: LearningPolicy = Field(default_factory=LearningPolicy)
    agents: dict[AgentName, AgentConfig] = {}
    _path: Path = PrivateAttr(default_factory=lambda: home() / CONFIG_NAME)
    _fault: str | None = PrivateAttr(default=None)

    @model_validator(mode="after")
    def _agents_fit_together(self) -> Self:
        if len({name.lower() for name in self.agents}) < len(self.agents):
            raise ValueError("two agents' names differ only in letter case, so their results could mix")
        for name, agent in self.agents.items():
            if unknown := [need for need in agent.needs if need not in self.agents]:
                raise ValueError(f"agent {name} needs {', '.join(unknown)}, which is not configured")
        try:
            TopologicalSorter({name: agent.needs for name, agent in self.agents.items()}).prepare()
        except CycleError as error:
            raise ValueError(f"agents need each other in a cycle: {' needs '.join(reversed(error.args[1]))}") from None
        return self

    def at(self, path: Path, fault: str | None = None) -> Self:
        self._path, self._fault = path, fault
        return self

    @property
    def fault(self) -> str | None:
        """What is wrong with the file now, where this is its last good copy."""
        return self._fault

    @property
    def path(self) -> Path:
        return self._path

    @property
    def folder(self) -> Path:
        """Where relative paths start."""
        return self._path.parent

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def resolve(self, path: str) -> Path:
        try:
            return self.folder / Path(path).expanduser()
        except RuntimeError:
            raise GateError(f"{path} starts with the name of no user; for your own folder, write ~/") from None

    def agent(self, name: str) -> AgentConfig:
        if name not in self.agents:
            known = f"{self.path} has {', '.join(self.agents)}" if self.agents else self.no_agents
            raise GateError(f"unknown agent {name!r}: {known}")
        return self.agents[name]

    @property
    def no_agents(self) -> str:
        return f"no agents are configured in {self.path}; `qualitygate init` writes a configuration to start from"

    def check_settings(self, name: str) -> CheckSettings:
        """The defaults for an agent that is not configured."""
        agent = self.agents.get(name) or AgentConfig()
        options = {key: getattr(agent, key) for key in agent.model_fields_set if key in CheckOptions.model_fields}
        own = {"agent": name, "timezone": self.timezone, "judge": self._judge_of(agent)}
        hidden = {"secret_variables": sorted({*agent.secret_variables, *self.secret_variables})}
        return validated(CheckSettings, options | own | hidden)

    def _judge_of(self, agent: AgentConfig) -> JudgeSettings:
        """An agent that names another judge keeps the user's limits, but not the first judge's model or address."""
        if not agent.judge:
            return self.judge
        # `auto` is no choice, and must not undo one that keeps text on this machine.
        own = agent.judge.model_dump(exclude_unset=True, exclude={"name"} if agent.judge.name == "auto" else None)
        is_same = own.get("name", self.judge.name) == self.judge.name
        inherited = self.judge.model_dump(exclude_unset=True, include=None if is_same else _JUDGE_LIMITS)
        return JudgeSettings.model_validate(inherited | own)

    @cached_property
    def secret_variables(self) -> set[str]:
        """The environment variables that the sources and notices name."""
        texts = [*self.notify.urls, self.notify.heartbeat]
        for agent in self.agents.values():
            for source in agent.sources:
                texts += [source.url, source.user, source.password, source.key, *source.headers.values()]
        return {name for text in texts for block, name in REFERENCE.findall(text or "") if not block}

    def rules_path(self, name: str) -> Path | None:
        agent = self.agents.get(name)
        return self.resolve(agent.rules) if agent and agent.rules else None

    def paused(self, name: str) -> bool:
        return pause_file(name).exists()

    def last_due(self, name: str, now: datetime) -> datetime | None:
        """None for an agent without a schedule."""
        agent = self.agents.get(name)
        return last_time(agent.schedule, now.astimezone(self.zone)) if agent and agent.schedule else None

    def next_due(self, name: str, now: datetime) -> datetime | None:
        agent = self.agents.get(name)
        return next_time(agent.schedule, now.astimezone(self.zone)) if agent and agent.schedule else None

    @property
    def collector_schedule(self) -> str:
        """`collect`, or else a quarter of an hour after the last agent that has a fixed time."""
        fixed = (re.match(r"(\d+) (\d+) ", agent.schedule or "") for agent in self.agents.values())
        last = max((int(time[2]) * 60 + int(time[1]) for time in fixed if time), default=6 * 60)
        hour, minute = divmod(min(last + _COLLECT_AFTER_MINUTES, 24 * 60 - 1), 60)
        return self.collect or f"{minute} {hour} * * *"


def pause_file(agent: str) -> Path:
    return home() / "paused" / f"{agent}.json"


def load_config(path: Path | str | None = None) -> Config:
    """A named file must exist. Where the results folder has none, there are defaults and no agents."""
    file = Path(path).expanduser().absolute() if path else home() / CONFIG_NAME
    return validated(Config, read_toml(file) if path or file.exists() else {}, str(file)).at(file)
