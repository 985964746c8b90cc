"""`qualitygate rules`."""

from pathlib import Path
from typing import TYPE_CHECKING

from cyclopts import App

from qualitygate.cli.flags import Flag

if TYPE_CHECKING:
    from qualitygate.learning.rule_editor import RuleEditor
    from qualitygate.learning.trial import Trial

command = App(name="rules", help="Add a rule in plain English, or list, edit or remove the rules.")

_WAYS_OUT = (
    "To have code check it, use the form on the live page, or --each, --when and --then. "
    "--guidance keeps it for the agent alone."
)


@command.command
def add(
    sentence: str,
    /,
    *,
    agent: str | None = None,
    each: str | None = None,
    when: str | None = None,
    query: str | None = None,
    then: str | None = None,
    guidance: Flag = False,
    yes: Flag = False,
    config: Path | None = None,
) -> int:
    """Draft a rule, read it back, try it on past mornings, and save it if you agree.

    Parameters
    ----------
    sentence
        The rule in plain English.
    agent
        It may be left out where only one is configured.
    each
        holding, message or article, where you write the test yourself.
    when
        The test. Without it or --query, the agent's judge drafts one if it can.
    query
        In place of --each and --when: SQL on the sources' tables.
    then
        alert, mention, P0, P1 or P2.
    guidance
        Keep it for the agent alone, unchecked.
    yes
        Save without asking.
    config
        The configuration.
    """
    editor = _editor_of(config, agent)
    given = _given(each=each, when=when, query=query, then=then) | ({"check": False} if guidance else {})
    return _offer(
        editor, editor.from_fields({"say": sentence} | given) if given else editor.from_sentence(sentence), yes
    )


@command.command
def edit(
    rule: str,
    sentence: str | None = None,
    /,
    *,
    agent: str | None = None,
    each: str | None = None,
    when: str | None = None,
    query: str | None = None,
    then: str | None = None,
    guidance: bool | None = None,
    yes: Flag = False,
    config: Path | None = None,
) -> int:
    """Change a rule, read it back, try it on past mornings, and save it if you agree.

    Parameters
    ----------
    rule
        Its id, from `rules list`.
    sentence
        Its new words. Given alone, the agent's judge drafts a new test if it can.
    agent
        It may be left out where only one has that rule.
    each
        holding, message or article.
    when
        Its new test.
    query
        Its new test, as SQL.
    then
        alert, mention, P0, P1 or P2.
    guidance
        Keep it for the agent alone, unchecked; or have it checked again.
    yes
        Save without asking.
    config
        The configuration.
    """
    editor = _editor_of(config, agent, rule)
    old = editor.rule(rule)
    given = _given(each=each, when=when, query=query, then=then) | ({} if guidance is None else {"check": not guidance})
    if sentence and not given and old.check and editor.judge:
        return _offer(editor, editor.from_sentence(sentence, old), yes)
    dropped = ("each", "when") if query else ("query",) if when else ()
    kept = {key: value for key, value in old.as_written.items() if key not in dropped}
    return _offer(editor, editor.from_fields(kept | _given(say=sentence) | given, old), yes)


@command.command
def remove(rule: str, /, *, agent: str | None = None, yes: Flag = False, config: Path | None = None) -> int:
    """Remove a rule or an added check, if you agree.

    Parameters
    ----------
    rule
        Its id, from `rules list`.
    agent
        It may be left out where only one has that rule.
    yes
        Remove it without asking.
    config
        The configuration.
    """
    editor = _editor_of(config, agent, rule)
    return _offer(editor, editor.removal(rule), yes)


@command.command(name="list")
def list_rules(agent: str | None = None, /, *, config: Path | None = None) -> int:
    """Show each rule with its id, and what is tested for it.

    Parameters
    ----------
    agent
        One agent. The default is all.
    config
        The configuration.
    """
    from qualitygate.cli.talk import say
    from qualitygate.learning.rule_editor import RuleEditor
    from qualitygate.settings.config import load_config
    from qualitygate.store import Store

    settings = load_config(config)
    lines = []
    for name in [agent] if agent else settings.agents:
        editor = RuleEditor(settings, Store(), name)
        for rule in editor.rules:
            lines += [f"{rule.id}  {name}: {rule.say}", f"  {editor.explain(rule)}"]
        lines += [f"{key}  {name}: {words}" for key, words in editor.added_checks.items()]
    say(lines or ["There are no rules."])
    return 0


def _given(**values: str | None) -> dict[str, str | bool]:
    return {key: value for key, value in values.items() if value}


def _editor_of(config: Path | None, agent: str | None, rule_id: str = "") -> "RuleEditor":
    from qualitygate.errors import GateError
    from qualitygate.learning.editing import sharing_rules
    from qualitygate.learning.rule_editor import RuleEditor
    from qualitygate.learning.runs import one_agent
    from qualitygate.settings.config import load_config
    from qualitygate.store import Store

    settings, store = load_config(config), Store()
    if not settings.agents:
        raise GateError(settings.no_agents)
    names = [agent] if agent else list(settings.agents)
    if rule_id and not agent:
        benches = (RuleEditor(settings, store, name) for name in names)
        names = [b.agent for b in benches if rule_id.lower() in (*b.added_checks, *(rule.id for rule in b.rules))]
        if not names:
            raise GateError(f"there is no rule {rule_id!r}; `qualitygate rules list` shows them")
        is_a_rule = rule_id not in RuleEditor(settings, store, names[0]).added_checks
        names = names[:1] if is_a_rule and set(names) <= set(sharing_rules(settings, names[0])) else names
    return RuleEditor(settings, store, one_agent(names))


def _offer(editor: "RuleEditor", trial: "Trial", yes: bool) -> int:
    from qualitygate.agents.turns import settle_interrupted
    from qualitygate.cli.talk import say, user_agrees
    from qualitygate.dashboard.actions import Desk
    from qualitygate.dashboard.rehearsal import rehearse

    say([f"Remove “{trial.replaces.say}”"] if trial.replaces and not trial.rule else [])
    say(rehearse(editor, trial))
    if trial.rule and trial.rule.has_test:
        say([f"The test: {trial.rule.test_text}"])
    elif trial.rule and editor.nothing_can_check(trial.rule):
        say([_WAYS_OUT])
    if yes or user_agrees("Remove it?" if trial.is_removal else "Save it?"):
        settle_interrupted(editor.config, editor.store)  # A run that was killed would seem to be running still.
        say(Desk(editor.config, editor.store).save(editor.agent, trial))
    else:
        say(["Not saved. --yes saves without asking."])
    return 0
