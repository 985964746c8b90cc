"""Rules and added checks in the reader's words, worked out from what is tested and not from the user's sentence."""

import ast

from qualitygate.errors import GateError
from qualitygate.rules import Rule

DUTIES = {"alert": "call it out as an alert", "mention": "mention it"}
DUTIES |= {priority: f"rank it {priority}" for priority in ("P0", "P1", "P2")}
FOR_THE_JUDGE = (
    "Code cannot check it. Only a judge that follows instructions, such as Claude, can, by reading each report."
)
NOTHING_CAN_CHECK = (
    "Nothing can check this rule: code cannot, and this agent has no judge that follows instructions, such as Claude. "
    "It would be listed as not checked every morning, and keep the badge from green."
)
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


def read_back(rule: Rule) -> str:
    if not rule.check:
        return "It is guidance for the agent alone. Nothing checks it."
    if not rule.has_test or not rule.then:
        return FOR_THE_JUDGE
    if rule.query:
        return f"For {_rows_in_words(rule.query)}, the report must {DUTIES[rule.then]}."
    try:
        condition = _condition_in_words(ast.parse(rule.when or "", mode="eval").body)
    except SyntaxError:
        condition = rule.when or ""  # Typed loosely, as rules may be.
    return f"For each {rule.each}: if {condition}, the report must {DUTIES[rule.then]}."


def added_check_in_words(key: str, value: object) -> str:
    """Empty for a setting that is no added check, or is off."""
    match key, value:
        case "verify_changes_over", float() | int():
            return f"Verify any change of more than {value:g}% against the raw prices"
        case "must_confirm", [_, *_] as words:
            return f"Flag any unconfirmed claim that speaks of {' or '.join(f'“{word}”' for word in words)}"
        case "check_links", True:
            return "Check that every link is reachable (the gate will call each one)"
    return ""


def field_in_words(name: str) -> str:
    return name.replace("_pct", " in percent").replace("age_hours", "age in hours").replace("_", " ").strip()


def _rows_in_words(sql: str) -> str:
    from qualitygate.tables.query import Query

    try:
        return Query(sql).rows_in_words()
    except GateError:
        return f"each row of {sql}"


def _condition_in_words(node: ast.expr) -> str:
    words = _condition_in_words
    match node:
        case ast.BoolOp(op, values):
            parts = [f"({words(part)})" if isinstance(part, ast.BoolOp) else words(part) for part in values]
            return (" and " if isinstance(op, ast.And) else " or ").join(parts)
        case ast.Compare(left, [sign], [right]) if type(sign) in _SIGN_WORDS:
            return f"{words(left)} {_SIGN_WORDS[type(sign)]} {words(right)}"
        case ast.Name(name):
            return f"its {field_in_words(name)}"
        case ast.Call(ast.Name("abs"), [inner]):
            return f"{words(inner)}, up or down,"
        case ast.Call(ast.Attribute(owner, method), arguments) if method in _METHOD_WORDS:
            return _METHOD_WORDS[method].format(words(owner), *map(words, arguments))
    return ast.unparse(node)
