"""From the settings and the environment to a judge, and from a judge to its provider."""

import os
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from qualitygate.judges.credentials import claude_credentials
from qualitygate.settings.base import validated
from qualitygate.settings.checks import CheckSettings
from qualitygate.settings.judge import JudgeSettings

if TYPE_CHECKING:
    from qualitygate.judges.base import Provider
    from qualitygate.sources.model import Document

_ON_THIS_MACHINE = ("local", "none")
_MAIL_STAYS = "auto never sends mail or chat off this machine; for Claude to read it, name the judge claude"


def named_judge(settings: JudgeSettings, agent: str = "") -> JudgeSettings:
    """Replaces `auto` by the agent's own variable, else by QUALITYGATE_JUDGE. It stays where neither names a judge.

    The agent's own variable, where it keeps text on this machine, also overrides a judge that would send it out.
    """
    variables = f"QUALITYGATE_JUDGE_{re.sub(r'[^A-Z0-9]', '_', agent.upper())}", "QUALITYGATE_JUDGE"
    for variable in variables if settings.name not in _ON_THIS_MACHINE else ():
        if value := os.environ.get(variable, "").strip():
            choice = validated(JudgeSettings, value, variable)
            if settings.name == "auto" or (choice.name in _ON_THIS_MACHINE and variable == variables[0]):
                settings = settings.switched_to(choice)
            if settings.name != "auto":
                break
    return settings


def holds_mail(settings: CheckSettings, documents: Iterable["Document"]) -> bool:
    """By the agent's kind, a source's role, or what a source holds."""
    from qualitygate.sources.correspondence import holds_messages

    roles = {settings.role, *(facts.role for facts in settings.source_facts.values())}
    return settings.kind == "email" or "mail" in roles or any(map(holds_messages, documents))


def choose_judge(settings: JudgeSettings, agent: str, has_mail: bool) -> tuple[JudgeSettings, str]:
    """A judge other than `auto`, and a note for the verdict where mail was kept from Claude."""
    settings = named_judge(settings, agent)
    if settings.name != "auto":
        return settings, ""
    has_claude = bool(claude_credentials(settings))
    chosen = settings.model_copy(update={"name": "claude" if has_claude and not has_mail else "local"})
    return chosen, _MAIL_STAYS if has_claude and has_mail else ""


def provider_for(settings: JudgeSettings, agent: str = "", has_mail: bool = True) -> "Provider | None":
    """None for `local` and `none`, which cannot follow instructions. A caller that has not looked may hold mail."""
    settings, _ = choose_judge(settings, agent, has_mail)
    if settings.name in _ON_THIS_MACHINE:
        return None
    from qualitygate.judges.anthropic_api import AnthropicApi, Bedrock, Vertex
    from qualitygate.judges.claude_cli import ClaudeCli
    from qualitygate.judges.openai_compatible import OpenAiCompatible

    providers: list[type[Provider]] = [AnthropicApi, Bedrock, Vertex, OpenAiCompatible, ClaudeCli]
    return next(provider for provider in providers if provider.name == settings.name)(settings)
