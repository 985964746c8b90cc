"""What decides an agent's badge besides its report, and the log of changes to it."""

import json
from collections.abc import Callable
from datetime import datetime
from typing import Literal, TypeAlias

from qualitygate.accepted import acceptances
from qualitygate.errors import GateError
from qualitygate.files import read_text, read_toml
from qualitygate.journal import Journal
from qualitygate.settings.checks import SourcePolicy
from qualitygate.settings.config import Config, load_config
from qualitygate.skills.library import own_skill_files
from qualitygate.store import Store, digest
from qualitygate.verdict import Model

Entries: TypeAlias = dict[str, str]
"""One guarded thing: a hash of each of its entries, with the words that describe the entry."""

_MOST_WORDS = 240


class Change(Model):
    at: datetime
    """When the gate noticed it."""
    subject: str
    added: list[str]
    removed: list[str]


class _Seen(Model):
    subject: str
    entries: Entries


def guarded_state(config: Config, store: Store, agent: str) -> dict[str, str]:
    """A hash each of the rules, baseline, dismissals, limits and skills, as they are on disk now."""
    try:
        on_disk = load_config(config.path) if config.path.exists() else config
    except GateError as error:
        return _hashes(_guarded(config, store, agent)) | {"limits": digest(str(error).encode())}
    return _hashes(_guarded(on_disk, store, agent))


def _hashes(guarded: dict[str, Entries]) -> dict[str, str]:
    return {subject: digest("".join(sorted(entries)).encode()) for subject, entries in guarded.items()}


def change_log(store: Store, agent: str) -> Journal[Change]:
    return Journal(store, agent, "changes", Change)


def log_changes(config: Config, store: Store, agent: str, now: datetime) -> None:
    """Logs what differs from the last time that the gate looked. The first look only sets the starting point."""
    current = _guarded(config, store, agent)
    journal = Journal(store, agent, "seen", _Seen)
    known = {seen.subject: seen.entries for seen in journal.read()}
    if agent not in config.agents:
        # Perhaps only this command was given another configuration, which is no change to the agent's own.
        current = known | {subject: current[subject] for subject in ("baseline", "dismissals")}
    if known == current:
        return
    with journal.edit() as seen, change_log(store, agent).edit() as log:
        for before in seen:
            after = current.get(before.subject, {})
            added = [words for key, words in after.items() if key not in before.entries]
            removed = [words for key, words in before.entries.items() if key not in after]
            if added or removed:
                log.append(Change(at=now, subject=before.subject, added=added, removed=removed))
        seen[:] = [_Seen(subject=subject, entries=entries) for subject, entries in current.items()]


def _guarded(config: Config, store: Store, agent: str) -> dict[str, Entries]:
    readers: dict[str, Callable[[], list[tuple[str, object]]]] = {
        "rules": lambda: _rules(config, agent),
        "baseline": lambda: _accepted(store, agent, "baseline"),
        "dismissals": lambda: _accepted(store, agent, "dismissals"),
        "limits": lambda: _limits(config, agent),
        "skills": lambda: _skills(config, agent),
    }
    guarded = {}
    for subject, read in readers.items():
        try:
            entries = read()
        except GateError as error:
            entries = [(str(error), None)]
        guarded[subject] = {digest(ascii(entry).encode())[:24]: entry[0][:_MOST_WORDS] for entry in entries}
    return guarded


def _rules(config: Config, agent: str) -> list[tuple[str, object]]:
    path = config.rules_path(agent)
    entries: list[tuple[str, object]] = []
    for key, value in (read_toml(path) if path else {}).items():
        for rule in value if isinstance(value, list) else [{key: value}]:
            fields = rule.items() if isinstance(rule, dict) else [(key, rule)]
            entries.append((", ".join(_assignment(*field) for field in fields), None))
    return entries


def _accepted(store: Store, agent: str, name: Literal["dismissals", "baseline"]) -> list[tuple[str, object]]:
    return [(entry.summary, entry.model_dump_json()) for entry in acceptances(store, agent, name).read()]


def _limits(config: Config, agent: str) -> list[tuple[str, object]]:
    settings = config.check_settings(agent)
    limits = settings.model_dump(mode="json", exclude_defaults=True, exclude={"agent", "timezone"})
    if own := config.agents.get(agent):
        limits |= own.model_dump(
            mode="json", exclude_defaults=True, include={"schedule", "timeout", "retries", "trust_fetched"}
        )
        # A source's address may hold a key, so only its policy is written down.
        for number, source in enumerate(own.sources, 1):
            policy = source.model_dump(mode="json", exclude_none=True, include=set(SourcePolicy.model_fields))
            limits |= {f"source {number}: {key}": value for key, value in policy.items()}
    limits |= config.model_dump(mode="json", exclude_defaults=True, include={"grace", "learning"})
    entries: list[tuple[str, object]] = [(_assignment(*limit), None) for limit in limits.items()]
    return entries + [(f"the code of {path}", read_text(config.resolve(path))) for path in settings.own_checks]


def _skills(config: Config, agent: str) -> list[tuple[str, object]]:
    """The judge follows them, so an agent that could write one could instruct its own judge."""
    files = own_skill_files(config.check_settings(agent), config.folder)
    return [(f"the text of {file.parent.name}/{file.name}", read_text(file)) for file in files]


def _assignment(key: str, value: object) -> str:
    return f"{key} = {json.dumps(value, ensure_ascii=False, default=str)}"
