"""The rules page and its two buttons: one tries a change, and the other saves exactly what was tried."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body
from fastapi.responses import HTMLResponse, JSONResponse, Response

from qualitygate.dashboard.actions import Desk
from qualitygate.dashboard.rehearsal import rehearse
from qualitygate.dashboard.rules.page import render_rules, rules_policy
from qualitygate.errors import GateError
from qualitygate.learning.drafting import setting_for
from qualitygate.learning.rule_editor import RuleEditor
from qualitygate.learning.rule_form import Choice
from qualitygate.learning.trial import Trial
from qualitygate.rules import Rule
from qualitygate.settings.base import Settings, validated
from qualitygate.settings.config import Config
from qualitygate.store import Store


class _Request(Settings):
    way: Literal["words", "form", "test", "remove"]
    replaces: str = ""
    """The id of the rule that is edited or removed."""
    say: str = ""
    choice: Choice | None = None
    rule: dict[str, str | bool] = {}


def rule_routes(config: Callable[[], Config], store: Store) -> APIRouter:
    routes = APIRouter(prefix="/rules/{agent}")

    @routes.get("/")
    def page(agent: str) -> Response:
        html = render_rules(RuleEditor(config(), store, agent))
        return HTMLResponse(html, headers={"Content-Security-Policy": f"{rules_policy()}; frame-ancestors 'none'"})

    @routes.post("/try")
    def try_change(agent: str, values: Annotated[dict[str, Any], Body()]) -> Response:
        editor, request = RuleEditor(config(), store, agent), validated(_Request, values, "the form")
        return JSONResponse(_tried(editor, request))

    @routes.post("/save")
    def save_change(agent: str, values: Annotated[dict[str, Any], Body()]) -> Response:
        editor, request = RuleEditor(config(), store, agent), validated(_Request, values, "the form")
        if request.way == "words" and not setting_for(request.say):
            raise GateError("read the rule back before you save it")
        trial = _trial(editor, request, is_tried=True)
        return JSONResponse({"lines": Desk(editor.config, store).save(agent, trial)})

    return routes


def _trial(editor: RuleEditor, request: _Request, is_tried: bool = False) -> Trial:
    if request.way == "remove":
        return editor.removal(request.replaces)
    old = editor.rule(request.replaces) if request.replaces else None
    if request.way == "words":
        return editor.from_sentence(request.say, old)
    if request.choice:
        return editor.from_form(request.choice, old)
    fields = {key: value for key, value in request.rule.items() if value != ""}
    return Trial(validated(Rule, fields, "the rule"), replaces=old) if is_tried else editor.from_fields(fields, old)


def _tried(editor: RuleEditor, request: _Request) -> dict[str, Any]:
    trial = _trial(editor, request)
    lines, words = rehearse(editor, trial), "Remove it" if trial.is_removal else "Save it"
    if rule := trial.rule:
        if editor.nothing_can_check(rule):
            lines.append("Choose “With a form” to have code check it, or keep it as guidance, which nothing checks.")
            rule, words = rule.model_copy(update={"check": False}), "Keep it as guidance"
        # The draft itself, so that saving neither asks the judge again nor gets another answer.
        request = _Request(way="test", replaces=request.replaces, rule=rule.as_written)
    return {"lines": lines, "offer": {"words": words, "request": request.model_dump()}}
