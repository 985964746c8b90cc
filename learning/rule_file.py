"""Adding, replacing and removing one rule in the text of a rules file, with its comments and layout kept."""

import tomllib
from itertools import takewhile
from typing import Any

import tomlkit
from tomlkit.items import AoT, Array, Table

from qualitygate.errors import GateError
from qualitygate.rules import Rule, parse_rules


def with_rule_added(text: str, rule: Rule) -> str:
    # A file may hold its rules in an inline list, which cannot be appended to; the other spelling then can.
    taken = tomllib.loads(text)
    key = "rules" if "rule" in taken and "[[rule]]" not in text.replace(" ", "") else "rule"
    addition = ("\n" if text.endswith("\n") else "\n\n" if text else "") + tomlkit.dumps({key: [rule.as_written]})
    changed = text + (addition.replace("\n", "\r\n") if "\r\n" in text else addition)
    return _verified(changed, [*_rules_in(text), rule])


def with_rule_replaced(text: str, old: Rule, new: Rule | None) -> str:
    """None removes it."""
    rules, document = _rules_in(text), tomlkit.parse(text.replace("\r\n", "\n"))
    number = [rule.id for rule in rules].index(old.id)
    rules[number : number + 1] = [new] if new else []
    places: list[tuple[Any, Any]] = []
    for key, value in document.items():
        places += [(value, at) for at in range(len(value))] if isinstance(value, AoT | Array) else [(document, key)]
    holder, at = places[number]
    ending = ""
    if new and isinstance(holder[at], Table):
        _rewrite(holder[at], new)
    elif new:
        holder[at] = inline = tomlkit.inline_table()
        inline.update(new.as_written)
    else:
        ending = _remove(holder, at)
        for key in [key for key, value in document.items() if isinstance(value, AoT) and not value]:
            del document[key]
    changed = tomlkit.dumps(document) + ending
    return _verified(changed.replace("\n", "\r\n") if "\r\n" in text else changed, rules)


def _rewrite(table: Table, rule: Rule) -> None:
    fields = rule.as_written
    for key in list(table):
        value = fields.pop(key.strip().lower(), None)
        if value is None:
            del table[key]
        elif table[key] != value:
            table[key] = value
    after = _take_what_follows(table)
    table.update(fields)
    table.value.body.extend(after)


def _remove(holder: Any, at: Any) -> str:
    """The comments after a table belong to the next one. Returns those that have no next one to go to."""
    after = _take_what_follows(holder[at]) if isinstance(holder[at], Table) else []
    comments = "".join(item.as_string() for _, item in after).lstrip("\n")
    del holder[at]
    if isinstance(holder, AoT) and at < len(holder):
        holder[at].trivia.indent = comments + holder[at].trivia.indent
        return ""
    return comments


def _take_what_follows(table: Table) -> list[tuple[Any, Any]]:
    body = table.value.body
    count = len(list(takewhile(lambda entry: entry[0] is None, reversed(body))))
    after = body[len(body) - count :]
    del body[len(body) - count :]
    return after


def _rules_in(text: str) -> list[Rule]:
    return parse_rules(tomllib.loads(text), "the rules file")


def _verified(text: str, expected: list[Rule]) -> str:
    """TOML has many layouts, and a slip in one of them must not cost the user a rule."""
    try:
        if sorted(rule.id for rule in _rules_in(text)) == sorted(rule.id for rule in expected):
            return text
    except tomllib.TOMLDecodeError:
        pass
    raise GateError("the rules file is laid out in a way that cannot be changed safely; change it in an editor")
