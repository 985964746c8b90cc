"""Gates around the agent: budget, skills, evidence and command checks."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, field_validator

from qualitygate.settings.base import Settings, Strings, split_command

_SHELL_OPERATORS = {"&&", "||", "|", ";", "&", ">", ">>", "<", ">&"}


class EvidenceSettings(Settings):
    """Edits to the bundled list of completion claims. In a phrase, `a|b` gives alternatives for one word."""

    add: Strings = []
    remove: Strings = []


def _as_words(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    # Passed on as an argument, `&& pytest` would let the first program succeed for both.
    if operators := _SHELL_OPERATORS.intersection(split_command(value, operators=True)):
        raise ValueError(f'there is no shell to read {min(operators)!r}; list each program, or use ["sh", "-c", "..."]')
    return split_command(value)


class CommandCheck(Settings):
    name: str = Field(min_length=1)
    run: Annotated[list[str], BeforeValidator(_as_words)] = Field(min_length=1)
    """Run without a shell."""
    timeout: float = Field(default=300, gt=0, le=86_400)
    sarif: str | None = None
    """The SARIF file that the program writes, where it does not print its findings."""
    ratchet: bool = True
    """False makes every failure of this program count, wherever it lies."""
    skip: bool = False


class GateSettings(Settings):
    """Keys of an agent's table that set its gates."""

    context_window: int | None = Field(default=None, ge=1_000)
    """The window of the agent's model in tokens, where the gate cannot know it."""
    skills: Strings = []
    """Required: loaded in full whatever the sources hold."""
    skill_folders: Strings = []
    evidence: EvidenceSettings | None = None
    command_checks: list[CommandCheck] = []
    repository: str = "."
    """Where the command checks run."""
    base: str | None = None
    """The git revision that the ratchet compares with."""
    scope: Strings = []
    """Paths in which old findings fail too."""
    secret_variables: Strings = []
    """Environment variables that no program started for this agent receives."""

    @field_validator("evidence", mode="before")
    @classmethod
    def _switch(cls, value: Any) -> Any:
        return ({} if value else None) if isinstance(value, bool) else value

    @field_validator("command_checks")
    @classmethod
    def _distinct(cls, checks: list[CommandCheck]) -> list[CommandCheck]:
        if len({check.name for check in checks}) < len(checks):
            raise ValueError("two command checks have the same name")
        return checks
