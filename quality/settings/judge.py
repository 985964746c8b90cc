"""Which judge reads for meaning, and on what terms."""

from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import Field, field_validator, model_validator

from qualitygate.settings.base import Lowered, Settings

JudgeName = Literal["auto", "claude", "bedrock", "vertex", "openai", "claude-cli", "local", "none"]


class Price(Settings):
    """For a million tokens of one model, in any one currency."""

    input: float = Field(ge=0, allow_inf_nan=False)
    output: float = Field(ge=0, allow_inf_nan=False)
    cache_read: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    cache_write: float | None = Field(default=None, ge=0, allow_inf_nan=False)


class JudgeSettings(Settings):
    """Written as a name (`judge = "local"`), a name and a model (`"openai:qwen3:8b"`), or a table."""

    name: Annotated[JudgeName, Lowered] = "auto"
    model: str | None = None
    weights: str | None = None
    """A folder that holds the local judge's files, in place of the hub."""
    base_url: str | None = None
    key_env: str | None = None
    """The variable that holds the key, where it is not the provider's usual one."""
    effort: Annotated[Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"], Lowered] | None = None
    window: int | None = Field(default=None, ge=2_000)
    """The model's context window, in tokens."""
    source_tokens: int = Field(default=100_000, ge=200)
    """The most source text in one request."""
    max_requests: int = Field(default=8, ge=1)
    """The most requests for a report that has to be split, retries aside."""
    timeout: float | None = Field(default=None, gt=0, le=86_400)
    """Seconds of silence after which an attempt is given up. The default is the provider's."""
    deadline: float = Field(default=900, gt=0, le=86_400)
    """Seconds for one answer, with all its retries."""
    retries: int = Field(default=2, ge=0, le=10)
    daily_tokens: int = Field(default=2_000_000, ge=0)
    cache: bool = True

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        name, _, model = value.partition(":")
        return {"name": name, "model": model.strip()} if model.strip() else {"name": name}

    def switched_to(self, choice: "JudgeSettings") -> "JudgeSettings":
        """The same limits under another judge. One provider's model, address and key never pass to another."""
        if choice.name == "auto" and self.name != "auto":
            return self  # it is no choice, and must not undo one that keeps text on this machine
        own = {} if self.name in ("auto", choice.name) else dict.fromkeys(["model", "base_url", "key_env", "window"])
        return self.model_copy(update=own | {"name": choice.name} | ({"model": choice.model} if choice.model else {}))

    @field_validator("base_url")
    @classmethod
    def _holds_no_key(cls, url: str | None) -> str | None:
        # Settings are stored with each run.
        if url is not None:
            parts = urlsplit(url)
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.username or parts.query:
                raise ValueError("give an http(s) address with no key in it; name the key's variable in key_env")
        return url
