"""Whether the Anthropic SDK would find credentials, told without the second that it takes to import."""

import os
from pathlib import Path

from qualitygate.settings.judge import JudgeSettings

CREDENTIAL_VARIABLES = (
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "ANTHROPIC_PROFILE",
    "ANTHROPIC_FEDERATION_RULE_ID",
)


def claude_credentials(settings: JudgeSettings) -> str | None:
    """What holds them: a variable's name, or a profile's."""
    for variable in [settings.key_env] if settings.key_env else CREDENTIAL_VARIABLES:
        if os.environ.get(variable, "").strip():
            return variable
    if settings.key_env:
        return None
    try:
        usual = Path(os.environ["APPDATA"], "Anthropic") if os.name == "nt" else Path.home() / ".config" / "anthropic"
        folder = Path(os.environ.get("ANTHROPIC_CONFIG_DIR") or usual)
        pointer = folder / "active_config"
        profile = (pointer.read_text(encoding="utf-8").strip() if pointer.is_file() else "") or "default"
        return f"the profile {profile}" if (folder / "configs" / f"{profile}.json").is_file() else None
    except (OSError, KeyError, RuntimeError, ValueError):  # no home folder, or one that cannot be read
        return None
