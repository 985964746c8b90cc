"""Writing to the user's configuration and rules, with their comments and layout kept."""

import tomllib
from pathlib import Path
from typing import TypeAlias

import tomlkit
from filelock import BaseFileLock

from qualitygate.errors import GateError
from qualitygate.files import read_text, write_atomically
from qualitygate.learning.dismissals import require_user
from qualitygate.learning.rule_file import with_rule_added, with_rule_replaced
from qualitygate.learning.runs import is_running
from qualitygate.rules import Rule, load_rules
from qualitygate.settings.base import validated
from qualitygate.settings.config import Config, load_config
from qualitygate.store import Store, file_lock

SettingValue: TypeAlias = float | bool | list[str] | None


def change_setting(config: Config, store: Store, agent: str, key: str, value: SettingValue) -> None:
    """A list is added to the one that is there. None removes the key."""
    require_user()
    config.agent(agent)
    with _lock(store):
        _refuse_while_running(store, [agent])
        _set(config, agent, key, value)


def save_rule(config: Config, store: Store, agent: str, rule: Rule | None, replaces: Rule | None = None) -> Path:
    """Adds, replaces or, without `rule`, removes one. Gives the agent a rules file if it has none."""
    require_user()
    with _lock(store):
        config = load_config(config.path)
        named = config.agent(agent).rules
        path = config.resolve(named or f"rules/{agent}.toml").resolve()
        if path.exists() and not named:
            raise GateError(f"{path} exists, but {agent} does not use it; name it as the agent's `rules` first")
        _refuse_while_running(store, sharing_rules(config, agent))
        text, known = (read_text(path), load_rules(path)) if path.exists() else ("", [])
        if replaces and all(each.id != replaces.id for each in known):
            raise GateError("that rule has been changed or removed since it was shown")
        if rule:
            refuse_duplicate(rule, known, replaces)
        if replaces:
            write_atomically(path, with_rule_replaced(text, replaces, rule))
        elif rule:
            write_atomically(path, with_rule_added(text, rule))
        if not named:
            _set(config, agent, "rules", f"rules/{agent}.toml")
    return path


def sharing_rules(config: Config, agent: str) -> list[str]:
    """The agent, and then the others that use its rules file."""
    files = {name: path.resolve() for name in config.agents if (path := config.rules_path(name))}
    return [agent, *(name for name, path in files.items() if name != agent and path == files.get(agent))]


def refuse_duplicate(rule: Rule, known: list[Rule], replaces: Rule | None = None) -> None:
    if replaces and rule.id == replaces.id:
        raise GateError("the rule is as it was, so there is nothing to save")
    for other in known:
        is_same_test = (
            rule.has_test and rule.has_test_of(other) and (rule.then, rule.check) == (other.then, other.check)
        )
        is_same_sentence = rule.say.casefold().rstrip(".").split() == other.say.casefold().rstrip(".").split()
        if (is_same_test or is_same_sentence) and not (replaces and other.id == replaces.id):
            raise GateError(f"the agent has this rule already: “{other.say[:200]}”; edit that one to change it")


def _refuse_while_running(store: Store, agents: list[str]) -> None:
    """A run cannot tell the user's change from one that its agent made, and fails."""
    if running := [name for name in agents if is_running(store, name)]:
        shares = "" if running[0] == agents[0] else " uses the same rules and"
        raise GateError(f"{running[0]}{shares} is running, and a change now would turn it red; try again when it ends")


def _lock(store: Store) -> BaseFileLock:
    return file_lock(store.folder / "learning" / ".editing.lock")


def _set(config: Config, agent: str, key: str, value: str | SettingValue) -> None:
    document = tomlkit.parse(read_text(config.path))
    if isinstance(value, list):
        value = list(dict.fromkeys([*getattr(load_config(config.path).agent(agent), key), *value]))
    if value is None:
        document["agents"][agent].pop(key, None)
    else:
        document["agents"][agent][key] = value
    text = tomlkit.dumps(document)
    validated(Config, tomllib.loads(text), str(config.path))
    write_atomically(config.path.resolve(), text)
