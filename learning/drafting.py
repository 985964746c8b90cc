"""From a rule in plain English to one that code can test."""

import json
import re
from string import Template
from typing import TYPE_CHECKING, Any

from qualitygate.checks.case import Case
from qualitygate.checks.logic.matching import rule_matches
from qualitygate.errors import GateError
from qualitygate.learning.replay import varied
from qualitygate.learning.rule_words import DUTIES
from qualitygate.prompts import load_prompt
from qualitygate.rules import FIELDS, Rule
from qualitygate.settings.base import validated

if TYPE_CHECKING:
    from qualitygate.judges.base import Provider

_SCHEMA: dict[str, Any] = {
    "type": "object",
    "properties": {
        "each": {"type": "string", "enum": [*FIELDS, "none"]},
        "when": {"type": "string"},
        "query": {"type": "string"},
        "then": {"type": "string", "enum": [*DUTIES, "none"]},
    },
    "required": ["each", "when", "query", "then"],
    "additionalProperties": False,
}
_TRIES = 2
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


def draft_rule(plain: Rule, judge: "Provider", case: Case | None) -> Rule:
    """With a test, where the judge can write one. It is sent the sentence and an outline of the case's tables.

    A test that fails goes back to it once, with the reason.
    """
    fields = "\n".join(f"- `{each}`: {', '.join(names)}" for each, names in FIELDS.items())
    system = Template(load_prompt("draft_rule")).substitute(fields=fields)
    outline = case.database.outline() if case else ""
    prompt = f"Tables:\n{outline or '(none)'}\n\nRule: {json.dumps(plain.say, ensure_ascii=False)}"
    for _ in range(_TRIES):
        try:
            answer = judge.complete(system, prompt, _SCHEMA, parse=_well_formed).data
        except GateError as error:
            raise GateError(f"the judge drafted no rule ({error})") from None
        try:
            return _rule_from(answer, plain, case)
        except GateError as error:
            fault = str(error)
            prompt += f"\n\nYou answered {json.dumps(answer, ensure_ascii=False)}\nThat failed: {fault}\nAnswer again."
    raise GateError(f"the judge drafted no test that works ({fault})")


def _well_formed(answer: Any) -> dict[str, str]:
    if not isinstance(answer, dict) or not all(isinstance(answer.get(key), str) for key in _SCHEMA["required"]):
        raise ValueError("not the four fields")
    return {key: answer[key].strip() for key in _SCHEMA["required"]}


def _rule_from(answer: dict[str, str], plain: Rule, case: Case | None) -> Rule:
    keys = ("query", "then") if answer["query"] else ("each", "when", "then") if answer["when"] else ()
    rule = validated(Rule, {"say": plain.say} | {key: answer[key] for key in keys})
    if rule.query and not case:
        raise GateError("there are no tables to query until the agent has run")
    if rule.query and case and (error := rule_matches(varied(case, [rule]))[0].error):
        raise GateError(error)
    return rule
