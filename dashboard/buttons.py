"""The served page's buttons: from a posted form to an action and its answer."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BeforeValidator

from qualitygate.dashboard.actions import Desk
from qualitygate.dashboard.view import account_of, check_title
from qualitygate.errors import GateError
from qualitygate.learning.replay import replay
from qualitygate.learning.runs import find_run, is_running, known_agents
from qualitygate.settings.base import Settings, validated
from qualitygate.store import Run
from qualitygate.verdict import Finding, Span


class Form(Settings):
    agent: str
    run: str | None = None
    finding: str = ""
    entry: str = ""
    proposal: str = ""
    note: str = ""
    quote: str = ""
    span: Annotated[Span | None, BeforeValidator(lambda span: span.split() if isinstance(span, str) else span)] = None


def _run(desk: Desk, form: Form) -> Run:
    return find_run(desk.store, form.agent, form.run)


def _replay(desk: Desk, form: Form) -> dict[str, Any]:
    def words(finding: Finding) -> str:
        account = account_of(finding, "")
        return f"{account.title}: {account.gist}"

    today = replay(desk.config, desk.store, _run(desk, form))
    lines = [
        *(f"Found now. {words(finding)}" for finding in today.new),
        *(f"No longer found. {words(finding)}" for finding in today.gone),
        *(f"{'Caught now' if is_caught else 'Still missed'}: {miss.note}" for miss, is_caught in today.cases),
        *(f"{check_title(name)} could not finish: {why}" for name, why in (e.split(": ", 1) for e in today.errors)),
    ]
    return {"message": "\n".join(lines) or "Today’s checks find the same."}


_CHANGES: dict[str, Callable[[Desk, Form], list[str]]] = {
    "dismiss": lambda desk, form: desk.dismiss(_run(desk, form), form.finding, form.note),
    "undo": lambda desk, form: desk.undo([form.agent], form.entry),
    "missed": lambda desk, form: desk.missed(_run(desk, form), form.note, form.quote, form.span),
    "withdraw": lambda desk, form: desk.withdraw([form.agent], form.entry),
    "baseline": lambda desk, form: desk.baseline(_run(desk, form)),
    "adopt": lambda desk, form: desk.decide(form.agent, form.proposal, adopt=True),
    "decline": lambda desk, form: desk.decide(form.agent, form.proposal, adopt=False),
}


def press(desk: Desk, button: str, values: Any) -> dict[str, Any]:
    form = validated(Form, values, "the form")
    known_agents(desk.config, desk.store, form.agent)
    if button == "replay":
        return _replay(desk, form)
    if button not in _CHANGES:
        raise GateError(f"there is no button {button!r}")
    if button not in ("missed", "withdraw", "decline") and is_running(desk.store, form.agent):
        raise GateError(f"{form.agent} is running, and a change now would turn its section red; try again when it ends")
    return {"changed": True, "message": "\n".join(_CHANGES[button](desk, form))}
