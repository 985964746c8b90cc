"""Everything that decides how one report is checked. A copy is kept with each run, so that it replays."""

from datetime import datetime
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import Field

from qualitygate.settings.base import AgentName, Duration, Lowered, Settings, ZoneName, local_zone
from qualitygate.settings.gates import GateSettings
from qualitygate.settings.judge import JudgeSettings
from qualitygate.settings.learning import Acceptance, LearningSettings
from qualitygate.verdict import CHECKS, CheckName, Highlight, Kind, Span

Role = Literal["market", "news", "mail", "data", "reference"]


class SourcePolicy(Settings):
    """Overrides what the gate infers about a source."""

    role: Annotated[Role, Lowered] | None = None
    max_age: Duration | None = None
    exchange: str | None = None
    date_order: Annotated[Literal["day-first", "month-first"], Lowered] | None = None


class FlaggedClaim(Settings):
    text: str
    truth: str
    span: Span


class Upstream(Settings):
    """What the checks of another agent found in its report."""

    agent: str
    flagged: list[FlaggedClaim] = []
    urgent: list[Highlight] = []


class SourceFacts(SourcePolicy):
    """A source's policy, and what only the gate that gathered it can know."""

    fetched_at: datetime | None = None
    """When the gate fetched it live."""
    url: str | None = None
    """Where it came from, without any key."""
    error: str | None = None
    """Why it could not be gathered."""
    pages: int | None = None
    """How many of its pages the user wants."""
    agents_own: bool = False
    """The agent saved it, so it may be invented."""
    upstream: Upstream | None = None
    """Set where it is another agent's report."""


class CheckOptions(SourcePolicy, GateSettings, LearningSettings):
    """The keys of an agent's table that concern its checks."""

    kind: Annotated[Kind, Lowered] = "general"
    checks: list[Annotated[CheckName, Lowered]] = list(CHECKS)
    min_confirmed: float = Field(default=0.75, ge=0, le=1)


class CheckSettings(CheckOptions):
    agent: AgentName
    timezone: ZoneName = Field(default_factory=local_zone)
    judge: JudgeSettings = Field(default_factory=JudgeSettings)
    source_facts: dict[str, SourceFacts] = {}
    """By the name of a source file, or of a folder that holds it."""
    accepted: list[Acceptance] = []

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def facts_of(self, source: str) -> SourceFacts:
        """The agent's policy, overridden by that of the source's folder and then by its own."""
        facts = {key: getattr(self, key) for key in SourcePolicy.model_fields}
        parts = source.split("/")
        for depth in range(1, len(parts) + 1):
            if own := self.source_facts.get("/".join(parts[:depth])):
                facts |= {key: value for key, value in own if value is not None}
        return SourceFacts.model_construct(**facts)
