"""The gate's settings and the entries of its change log, in the reader's words."""

import json
import re
from contextlib import suppress

from qualitygate.learning.rule_words import added_check_in_words

_ASSIGNMENT = re.compile(r"([\w :]+) = (.*)", re.DOTALL)
_RULE_IN_WORDS = re.compile(r'(?:^|, )say = "((?:[^"\\]|\\.)*)')
_SETTINGS = {
    "min_confirmed": "The share of claims that must be confirmed is {}",
    "timeout": "The agent may take {} seconds",
    "retries": "Retries of a red report: {}",
}
SUBJECTS = {"limits": "settings"}


def setting_in_words(key: str, value: object) -> str:
    if words := added_check_in_words(key, value):
        return words
    if key in _SETTINGS:
        return _SETTINGS[key].format(_value(value))
    return f"{key.replace('_', ' ').capitalize()}: {_value(value)}"


def change_in_words(subject: str, entry: str) -> str:
    """The log keeps rules and settings as their files have them, and cuts a long one short."""
    if subject == "rules" and (rule := _RULE_IN_WORDS.search(entry)):
        return str(_parsed(f'"{rule[1]}"'))
    if subject == "limits" and (setting := _ASSIGNMENT.fullmatch(entry)):
        return setting_in_words(setting[1], _parsed(setting[2]))
    return entry.removeprefix("nothing → ")


def _parsed(text: str) -> object:
    with suppress(ValueError):
        return json.loads(text)
    return text


def _value(value: object) -> str:
    match value:
        case bool():
            return "on" if value else "off"
        case float():
            return f"{value:g}"
        case list():
            return ", ".join(map(_value, value)) or "none"
        case dict():
            return ", ".join(f"{key.replace('_', ' ')} {_value(inner)}" for key, inner in value.items())
    return str(value)
