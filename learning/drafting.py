"""From a rule in plain English to one that code can test, and back into words."""

import ast
import json
import re
from string import Template
from typing import Any

from qualitygate.errors import GateError
from qualitygate.prompts import load_prompt
from qualitygate.rules import FIELDS, Rule
from qualitygate.settings.base import validated
from qualitygate.settings.checks import CheckSettings

_DUTIES = {"alert": "call it out as an alert", "mention": "mention it"}
_DUTIES |= {priority: f"rank it {priority}" for priority in ("P0", "P1", "P2")}
_SCHEMA: dict[str, Any] = {
    "type": "object",
    "properties": {
        "each": {"type": "string", "enum": [*FIELDS, "none"]},
        "when": {"type": "string"},
        "then": {"type": "string", "enum": [*_DUTIES, "none"]},
    },
    "required": ["each", "when", "then"],
    "additionalProperties": False,
}
_FIELD_WORDS = {"change_pct": "change in percent", "weight_pct": "weight in percent", "age_hours": "age in hours"}
_SIGN_WORDS: dict[type, str] = {
    ast.Gt: "is above",
    ast.GtE: "is at least",
    ast.Lt: "is below",
    ast.LtE: "is at most",
    ast.Eq: "is",
    ast.NotEq: "is not",
    ast.In: "is in",
    ast.NotIn: "is not in",
}
_METHOD_WORDS = {"lower": "{} (in lower case)", "startswith": "{} starts with {}", "endswith": "{} ends with {}"}
_VERIFY_CHANGES = re.compile(
    r"(?:verify|check|recalculate) (?:any|every|all) (?:percent(?:age)? |price )?(?:change|move)s? "
    r"(?:over|above|of more than) (\d{1,4}(?:\.\d+)?) ?(?:%|percent) (?:against|from|with) (?:the )?(?:raw )?prices\W*"
)
_CHECK_LINKS = re.compile(r"(?:every|each|all) (?:link|url)s? (?:must|should) (?:be reachable|work|resolve)\W*")


def setting_for(say: str) -> tuple[str, float | bool] | None:
    """The added check that the sentence asks for, if it asks for one."""
    sentence = " ".join(say.lower().split())
    if match := _VERIFY_CHANGES.fullmatch(sentence):
        return "verify_changes_over", float(match[1])
    return ("check_links", True) if _CHECK_LINKS.fullmatch(sentence) else None


def draft_rule(say: str, settings: CheckSettings) -> Rule:
    """With a `when` where the agent's judge can write one. Only the sentence is sent."""
    from qualitygate.judges.providers import holds_mail, provider_for

    plain = validated(Rule, {"say": say}, "the rule")
    if not (provider := provider_for(settings.judge, settings.agent, holds_mail(settings, []))):
        return plain

    def parse(answer: Any) -> Rule:
        if not isinstance(answer, dict) or not all(isinstance(answer.get(key), str) for key in _SCHEMA["required"]):
            raise ValueError("not the three fields")
        if not answer["when"].strip():
            return plain
        return Rule(say=plain.say, each=answer["each"], when=answer["when"], then=answer["then"])

    fields = "\n".join(f"- `{each}`: {', '.join(names)}" for each, names in FIELDS.items())
    system = Template(load_prompt("draft_rule")).substitute(fields=fields)
    try:
        rule: Rule = provider.complete(system, json.dumps(plain.say, ensure_ascii=False), _SCHEMA, parse=parse).data
    except GateError as error:
        raise GateError(f"the judge drafted no rule ({error}); write one with --each, --when, --then") from None
    return rule


def read_back(rule: Rule) -> str:
    """What will be tested, worked out from `when` and not from the user's sentence."""
    if not rule.when or not rule.then:
        return (
            "It has no `when`, so only a judge that follows instructions (such as Claude) can check it. "
            "Without one it is listed as not checked, and the badge is yellow at best."
        )
    try:
        condition = _in_words(ast.parse(rule.when, mode="eval").body)
    except SyntaxError:
        condition = rule.when  # Typed loosely, as rules may be.
    return f"For each {rule.each}: if {condition}, the report must {_DUTIES[rule.then]}."


def _in_words(node: ast.expr) -> str:
    match node:
        case ast.BoolOp(op, values):
            parts = [f"({_in_words(part)})" if isinstance(part, ast.BoolOp) else _in_words(part) for part in values]
            return (" and " if isinstance(op, ast.And) else " or ").join(parts)
        case ast.Compare(left, [sign], [right]) if type(sign) in _SIGN_WORDS:
            return f"{_in_words(left)} {_SIGN_WORDS[type(sign)]} {_in_words(right)}"
        case ast.Name(name):
            return f"its {_FIELD_WORDS.get(name, name.replace('_', ' '))}"
        case ast.Call(ast.Name("abs"), [inner]):
            return f"{_in_words(inner)}, up or down,"
        case ast.Call(ast.Attribute(owner, method), arguments) if method in _METHOD_WORDS:
            return _METHOD_WORDS[method].format(_in_words(owner), *map(_in_words, arguments))
    return ast.unparse(node)
