"""The configuration and rules that `qualitygate init` writes."""

import tomllib
from importlib.resources import files
from pathlib import Path

from qualitygate.agents.starter.judges import with_judge
from qualitygate.agents.starter.notices import notify_table
from qualitygate.errors import GateError
from qualitygate.files import make_private_folder, write_atomically
from qualitygate.settings.base import validated
from qualitygate.settings.config import CONFIG_NAME, Config, NoticeContent


def _text(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _config_text(timezone: str) -> str:
    return _text(CONFIG_NAME).replace("@TIMEZONE@", validated(Config, {"timezone": timezone}).timezone)


def starter_config(timezone: str) -> Config:
    return validated(Config, tomllib.loads(_config_text(timezone)))


def write_starter(
    path: Path, timezone: str, notify: NoticeContent | None = None, judge: str = "auto", base_url: str | None = None
) -> Config:
    """Replaces no file of the user's."""
    if path.exists():
        raise GateError(f"{path} already exists, and was left as it is")
    config, text = starter_config(timezone).at(path), with_judge(_config_text(timezone), judge, base_url)
    for name, agent in config.agents.items():
        if (rules := config.rules_path(name)) and not rules.exists():
            write_atomically(rules, _text(rules.name))
        make_private_folder(config.resolve(agent.sources[0].path or ""))
    write_atomically(path, f"{text}\n{notify_table(notify)}")
    return config
