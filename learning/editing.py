"""Writing to the user's configuration and rules, with their comments and layout kept."""

import tempfile
import tomllib
from pathlib import Path

import tomlkit
from filelock import FileLock

from qualitygate.errors import GateError
from qualitygate.files import make_private_folder, read_text, write_atomically
from qualitygate.learning.dismissals import require_user
from qualitygate.rules import Rule, load_rules
from qualitygate.settings.base import validated
from qualitygate.settings.config import Config, load_config
from qualitygate.store import Store


def change_setting(config: Config, store: Store, agent: str, key: str, value: float | bool | list[str]) -> None:
    """A list is added to the one that is there."""
    require_user()
    config.agent(agent)
    with _lock(store):
        _set(config, agent, key, value)


def save_rule(config: Config, store: Store, agent: str, rule: Rule) -> Path:
    """Gives the agent a rules file if it has none."""
    require_user()
    with _lock(store):
        config = load_config(config.path)
        named = config.agent(agent).rules
        path = config.resolve(named or f"rules/{agent}.toml").resolve()
        if path.exists() and not named:
            raise GateError(f"{path} exists, but {agent} does not use it; name it as the agent's `rules` first")
        if path.exists() and any(known.model_dump() == rule.model_dump() for known in load_rules(path)):
            raise GateError(f"{path} has this rule already")
        write_atomically(path, _with_rule(read_text(path) if path.exists() else "", rule))
        if not named:
            _set(config, agent, "rules", f"rules/{agent}.toml")
    return path


def _lock(store: Store) -> FileLock:
    return FileLock(make_private_folder(store.folder / "learning") / ".editing.lock", mode=0o600)


def _set(config: Config, agent: str, key: str, value: str | float | bool | list[str]) -> None:
    document = tomlkit.parse(read_text(config.path))
    if isinstance(value, list):
        value = list(dict.fromkeys([*getattr(load_config(config.path).agent(agent), key), *value]))
    document["agents"][agent][key] = value
    text = tomlkit.dumps(document)
    validated(Config, tomllib.loads(text), str(config.path))
    write_atomically(config.path.resolve(), text)


def _with_rule(text: str, rule: Rule) -> str:
    # A file may hold its rules in an inline list, which cannot be appended to; the other spelling then can.
    taken = tomllib.loads(text)
    key = "rules" if "rule" in taken and "[[rule]]" not in text.replace(" ", "") else "rule"
    fields = {name: value for name, value in rule.model_dump(exclude_defaults=True).items() if value is not None}
    addition = ("\n" if text.endswith("\n") else "\n\n" if text else "") + tomlkit.dumps({key: [fields]})
    changed = text + (addition.replace("\n", "\r\n") if "\r\n" in text else addition)
    with tempfile.TemporaryDirectory() as folder:
        write_atomically(draft := Path(folder, "rules.toml"), changed)
        load_rules(draft)
    return changed
