"""Draws the rules page."""

from dataclasses import asdict
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from qualitygate.dashboard.page import content_policy, page_style
from qualitygate.learning.editing import sharing_rules
from qualitygate.learning.rule_editor import RuleEditor
from qualitygate.learning.rule_form import COMPARISONS, choice_of
from qualitygate.learning.rule_words import DUTIES, field_in_words


def render_rules(editor: RuleEditor) -> str:
    subjects = {
        key: asdict(subject) | {"fields": [[name, field_in_words(name), kind] for name, kind in subject.fields.items()]}
        for key, subject in editor.subjects.items()
    }
    comparisons = [
        [key, each.words.format(value="…"), each.kind, each.takes_a_value] for key, each in COMPARISONS.items()
    ]
    choices = {rule.id: choice_of(rule, editor.subjects) for rule in editor.rules}
    rules = {
        rule.id: {"rule": rule.as_written, "choice": choice.model_dump() if (choice := choices[rule.id]) else None}
        for rule in editor.rules
    }
    templates = Environment(
        loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    page = templates.get_template("rules.html").render(
        editor=editor,
        duties=DUTIES,
        sharers=sharing_rules(editor.config, editor.agent)[1:],
        known={"subjects": list(subjects.items()), "comparisons": comparisons, "rules": rules},
        style=Markup(_style()),
        script=Markup(_asset("rules.js")),
    )
    return page.encode(errors="replace").decode()


def rules_policy() -> str:
    return content_policy(_style(), _asset("rules.js"))


def _style() -> str:
    return page_style() + _asset("rules.css")


@cache
def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
