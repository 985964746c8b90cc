"""Rules made without a judge, from four choices: for each what, which field, which test, then what."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING, Literal, TypeAlias

from qualitygate.errors import GateError
from qualitygate.learning.rule_words import field_in_words
from qualitygate.rules import FIELDS, Rule, Then
from qualitygate.rules.condition import TEXT_FIELDS
from qualitygate.settings.base import Settings, validated
from qualitygate.text.figures import parse_number

if TYPE_CHECKING:
    from qualitygate.tables.database import Database
    from qualitygate.tables.view import View

FieldKind: TypeAlias = Literal["number", "text", "date"]

_ROWS_TO_TELL_A_KIND = 200
_DATE = re.compile(r"\d{4}-\d\d-\d\d\b")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_QUOTED = re.compile(r"""['"]%?([^'"%]+)%?['"]""")
_OPENINGS = {"alert": "Alert on", "mention": "Mention"}


@dataclass(frozen=True)
class Comparison:
    kind: FieldKind
    words: str
    when: str
    sql: str
    narrows: int = 0
    """1 where a larger value matches fewer items, and -1 where a smaller one does."""

    @property
    def takes_a_value(self) -> bool:
        return "{value}" in self.words


# An item with no date is simply not due, so the tests of dates pass over it.
COMPARISONS = {
    "beyond": Comparison(
        "number", "is above {value}, up or down", "abs({field}) > {value}", "abs({field}) > {value}", 1
    ),
    "above": Comparison("number", "is above {value}", "{field} > {value}", "{field} > {value}", 1),
    "at_least": Comparison("number", "is {value} or more", "{field} >= {value}", "{field} >= {value}", 1),
    "below": Comparison("number", "is below {value}", "{field} < {value}", "{field} < {value}", -1),
    "at_most": Comparison("number", "is {value} or less", "{field} <= {value}", "{field} <= {value}", -1),
    "equals": Comparison("number", "is exactly {value}", "{field} == {value}", "{field} = {value}"),
    "contains": Comparison("text", "contains {value}", "{value} in {field}", "{field} like '%{pattern}%'"),
    "lacks": Comparison("text", "does not contain {value}", "{value} not in {field}", "{field} not like '%{pattern}%'"),
    "is": Comparison("text", "is {value}", "{field} == {value}", "{field} = '{value}'"),
    "is_not": Comparison("text", "is not {value}", "{field} != {value}", "{field} != '{value}'"),
    "starts": Comparison("text", "starts with {value}", "{field}.startswith({value})", "{field} like '{pattern}%'"),
    "ends": Comparison("text", "ends with {value}", "{field}.endswith({value})", "{field} like '%{pattern}'"),
    "today": Comparison("date", "is today", "", "{field} is not null and date({field}) = date('now')"),
    "past": Comparison("date", "is before today", "", "{field} is not null and {field} < date('now')"),
    "soon": Comparison(
        "date",
        "is today or in the next {value} days",
        "",
        "{field} is not null and date({field}) between date('now') and date('now', '+{value} days')",
        -1,
    ),
}


@dataclass
class Subject:
    """Something that a rule can be about."""

    words: str
    table: str
    fields: dict[str, FieldKind]
    named_by: list[str] = field(default_factory=list)
    """The columns that could name a row in a report, the likeliest first."""


class Choice(Settings):
    subject: str
    field: str
    comparison: str
    value: str = ""
    then: Then
    named_by: str = ""
    newest_by: str = ""
    """A column of dates. Only the rows of its newest day are tested, as a table of history needs."""


def subjects(database: "Database | None") -> dict[str, Subject]:
    """Those that the sources hold; without sources, the three that `when` knows."""
    views = {view.name: view for view in [*database.worked_out, *database.of_documents]} if database else {}
    views.pop("prices", None)  # A rule on every close in a history would fire for ever.
    found = {}
    for each, names in FIELDS.items():
        view = views.pop(f"{each}s", None)
        own: dict[str, FieldKind] = {name: "text" if name in TEXT_FIELDS else "number" for name in names}
        more = _kinds(view) if view and each == "holding" else {}
        if view or not database:
            found[each] = Subject(each, f"{each}s", own | {name: more[name] for name in more if name not in own})
    for view in [*views.values(), *(database.of_tables if database else ())]:
        name = view.name
        kinds = _kinds(view)
        texts_first = sorted(kinds, key=lambda column: (kinds[column] != "text", column in ("part", "file", "kind")))
        is_whole = view is views.get("portfolio")
        # A file called holdings.csv gives the table holdings_2.
        title = view.documents[0].source if name[-1].isdigit() and view.documents else field_in_words(name)
        words = "portfolio" if is_whole else f"row of {title}"
        found[f"table {name}"] = Subject(words, name, kinds, [] if is_whole else texts_first)
    return found


def rule_of(choice: Choice, offered: dict[str, Subject]) -> Rule:
    """Its sentence is made from the choices too, so that the two cannot disagree."""
    subject, comparison = offered.get(choice.subject), COMPARISONS.get(choice.comparison)
    if not subject or not comparison or subject.fields.get(choice.field) != comparison.kind:
        raise GateError("the sources no longer offer these choices; reload the page")
    if choice.named_by not in ("", *subject.named_by) or subject.fields.get(choice.newest_by, "date") != "date":
        raise GateError("the sources no longer have that column; reload the page")
    value = _value(choice.value, comparison)
    shown = f"“{value}”" if comparison.kind == "text" else value
    opening = _OPENINGS.get(choice.then, f"Rank as {choice.then}")
    which = f"any {subject.words}" + " of the newest day" * (choice.newest_by in subject.fields)
    say = f"{opening} {which} whose {field_in_words(choice.field)} {comparison.words.format(value=shown)}"
    if choice.field in FIELDS.get(choice.subject, ()):
        test = {"each": choice.subject, "when": _when(choice.field, comparison, value)}
    else:
        test = {"query": _query(choice, subject, comparison, value)}
    return validated(Rule, {"say": say, "then": choice.then} | test, "the rule")


def choice_of(rule: Rule, offered: dict[str, Subject]) -> Choice | None:
    """The choices that give this very test, if any do."""
    if not (test := rule.when or rule.query) or not rule.then:
        return None
    names = set(re.findall(r"\w+", test))
    values = {"", *_NUMBER.findall(test), *_QUOTED.findall(test)}
    for key, subject in offered.items():
        if key != rule.each and subject.table not in names:
            continue
        fields = [name for name in subject.fields if name in names]
        labels = [name for name in subject.named_by if test.startswith(f"select {name},")] or [""]
        days = ["", *(name for name in fields if f"max({name})" in test)]
        for name, comparison, value, label, day in product(fields, COMPARISONS, sorted(values), labels, days):
            choice = Choice(
                subject=key,
                field=name,
                comparison=comparison,
                value=value,
                then=rule.then,
                named_by=label,
                newest_by=day,
            )
            with suppress(GateError):
                if rule_of(choice, offered).has_test_of(rule):
                    return choice
    return None


def _kinds(view: "View") -> dict[str, FieldKind]:
    """What most of each column's values are. An empty column is left out."""
    kinds: dict[str, FieldKind] = {}
    for at, column in enumerate(view.columns):
        values = [row[at] for row in view.rows[:_ROWS_TO_TELL_A_KIND] if row[at] not in (None, "")]
        counts = Counter[FieldKind](
            "number" if not isinstance(value, str) else "date" if _DATE.match(value) else "text" for value in values
        )
        if counts:
            kinds[column] = counts.most_common(1)[0][0]
    return kinds


def _value(typed: str, comparison: Comparison) -> str:
    typed = " ".join(typed.split())
    if not comparison.takes_a_value:
        return ""
    if comparison.kind == "text":
        if not typed:
            raise GateError("give the words to look for")
        return typed
    if (number := parse_number(typed)) is None:
        raise GateError(f"“{typed[:40]}” is not a number; write one such as 3, -2.5 or 1,000")
    if comparison.kind == "date" and (number < 0 or number != int(number)):
        raise GateError("give a whole number of days")
    return f"{number.normalize():f}"


def _when(name: str, comparison: Comparison, value: str) -> str:
    if comparison.kind != "text":
        return comparison.when.format(field=name, value=value)
    # `sender` and `symbol` match in any letter case by themselves.
    is_caseless = name in ("sender", "symbol")
    return comparison.when.format(
        field=name if is_caseless else f"{name}.lower()", value=repr(value if is_caseless else value.lower())
    )


def _query(choice: Choice, subject: Subject, comparison: Comparison, value: str) -> str:
    value = value.replace("'", "''")
    pattern = re.sub(r"[%_!]", r"!\g<0>", value)
    test = comparison.sql.format(field=choice.field, value=value, pattern=pattern)
    test += " escape '!'" if pattern != value and "{pattern}" in comparison.sql else ""
    if (day := choice.newest_by) in subject.fields:
        test += f" and date({day}) = (select date(max({day})) from {subject.table})"
    default = "symbol" if choice.subject == "holding" else f"'the {subject.words}'"
    label = choice.named_by or next(iter(subject.named_by), default)
    return f"select {label}, {choice.field} from {subject.table} where {test}"
