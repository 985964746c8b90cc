"""An agent's table in the configuration, and the sources that it lists."""

import re
from datetime import timedelta
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, model_validator

from qualitygate.settings.base import AgentName, Duration, Lowered, split_command
from qualitygate.settings.checks import CheckOptions, SourcePolicy
from qualitygate.settings.judge import JudgeSettings
from qualitygate.settings.schedule import Schedule

SourceType = Literal["path", "http", "imap", "quotes", "agent"]
_SCHEMES: dict[str, SourceType] = {"http": "http", "https": "http", "imap": "imap", "imaps": "imap"}
_URL = re.compile(r"[a-z][a-z0-9+.-]+://|\$\{[^}]+\}$", re.IGNORECASE)

REFERENCE = re.compile(r"\$\{(block:)?([\w-]+)\}")
"""Stands for a secret: an environment variable or a Prefect block."""
Listed = BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value])
"""One item may be written without its brackets."""
Command = Annotated[list[str], BeforeValidator(lambda value: split_command(value) if isinstance(value, str) else value)]
"""A program and its arguments, as a list or on one line."""


class SourceConfig(SourcePolicy):
    """Written as a path, a URL or a table. `${NAME}` and `${block:name}` stand for secrets."""

    path: str | None = None
    url: str | None = None
    quotes: Annotated[list[str], Listed] | None = Field(default=None, min_length=1)
    """Symbols to price at Twelve Data. `url` then replaces the service's address."""
    agent: AgentName | None = None
    """Another agent, whose report is the source."""
    name: str | None = Field(default=None, pattern=r"^\w[\w .+-]{0,99}$")
    """What it is called in the snapshot."""
    headers: dict[str, str] = {}
    user: str | None = None
    password: str | None = None
    token_command: Command | None = Field(default=None, min_length=1)
    """Prints an OAuth access token, for IMAP."""
    key: str | None = None
    per_minute: int = Field(default=8, ge=1)
    """The symbols that the plan at Twelve Data allows a minute. The default is the free plan's."""
    pages: int | None = Field(default=None, ge=1, le=1000)
    """How many pages of a paged reply are wanted. The default is all."""
    ca_file: str | None = None
    """Certificates to trust, for a server with a private authority."""
    since: Annotated[Duration, Field(le=timedelta(days=36_500))] | None = None
    """How far back to read an IMAP folder or a Maildir."""
    timeout: float = Field(default=30, gt=0, le=3600)

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, value: Any) -> Any:
        if isinstance(value, dict | SourceConfig):
            return value
        text = str(value).strip()
        return {"url" if _URL.match(text) else "path": text}

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if sum(map(bool, [self.path, self.url or self.quotes, self.agent])) != 1:
            raise ValueError("a source needs exactly one of path, url, quotes and agent")
        if self.url and not self.url.startswith("${") and self._scheme not in _SCHEMES:
            raise ValueError("a source's url starts with https://, http://, imaps:// or imap://")
        try:
            urlsplit(REFERENCE.sub("1", self.url or "")).port  # noqa: B018
        except ValueError:
            # Its own words would quote a password that holds a slash or a bracket.
            raise ValueError("its url is not a valid address; give a password in `password`, not in the url") from None
        if self.quotes:
            self.key = self.key or "${TWELVE_DATA_API_KEY}"
        return self

    @property
    def _scheme(self) -> str:
        return urlsplit((self.url or "").partition("//")[0]).scheme

    @property
    def type(self) -> SourceType:
        if self.url and not self.quotes:
            return _SCHEMES.get(self._scheme, "http")
        return "quotes" if self.quotes else "agent" if self.agent else "path"


class AgentConfig(CheckOptions):
    command: Command | None = Field(default=None, min_length=1)
    """Any program; its standard output is the report. Without one, the built-in agent of `kind` writes."""
    record: bool = False
    """Takes the command's sources from its own model requests, as `wrap` does."""
    report: str | None = Field(default=None, min_length=1)
    """A file, or a pattern, that holds the report. The command, or something else, leaves it."""
    cwd: str | None = None
    env: dict[str, str] = {}
    """Added to the command's environment."""
    writer: Annotated[Literal["auto", "model", "digest"], Lowered] = "auto"
    """For a built-in agent. `auto` writes with the judge's model where that can write, else a digest."""
    sources: Annotated[list[SourceConfig], Listed] = []
    rules: str | None = None
    judge: JudgeSettings | None = None
    schedule: Schedule | None = None
    timeout: float = Field(default=300, gt=0, le=86_400)
    retries: int = Field(default=0, ge=0, le=10)
    needs: Annotated[list[AgentName], Listed] = []
    optional_needs: Annotated[list[AgentName], Listed] = []
    """Needs that it waits for, and can do without."""
    trust_fetched: bool = False

    @property
    def is_built_in(self) -> bool:
        return not (self.command or self.report)

    @model_validator(mode="after")
    def _records_a_command(self) -> Self:
        if self.record and not self.command:
            raise ValueError("record = true needs a command to record")
        return self

    @model_validator(mode="after")
    def _needs_what_it_reads(self) -> Self:
        read = (source.agent for source in self.sources if source.agent)
        self.needs = list(dict.fromkeys([*self.needs, *self.optional_needs, *read]))
        return self
