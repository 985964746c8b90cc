"""What a change of rules, or today's checks, would have done on past mornings, in words."""

from collections.abc import Iterator

from qualitygate.dashboard.view import account_of
from qualitygate.dashboard.wording import count
from qualitygate.learning.editing import sharing_rules
from qualitygate.learning.replay import Replay
from qualitygate.learning.rule_editor import RuleEditor
from qualitygate.learning.rule_words import added_check_in_words
from qualitygate.learning.trial import Trial, try_on_past_runs

_MOST_EXAMPLES = 8


def rehearse(editor: RuleEditor, trial: Trial) -> list[str]:
    """All that the user should know before saving it."""
    try_on_past_runs(editor.config, editor.store, editor.agent, [trial])
    lines = [f"“{trial.rule.say}”", editor.explain(trial.rule)] if trial.rule else []
    if trial.rule and trial.rule.check and "logic" not in editor.config.check_settings(editor.agent).checks:
        lines.append("Nothing will check it while this agent's logic audit is switched off.")
    if trial.setting and (words := added_check_in_words(*trial.setting)):
        lines.append(f"This adds a check: {words}.")
    lines += _on_past_mornings(trial) if trial.can_be_tried else []
    if trial.setting == ("check_links", True):
        lines.append("It cannot be tried on past mornings, because links change.")
    if not trial.setting and (others := sharing_rules(editor.config, editor.agent)[1:]):
        lines.append(f"It also applies to {', '.join(others)}, because the rules file is shared.")
    return [*lines, *filter(None, [editor.loosening(trial)])]


def _on_past_mornings(trial: Trial) -> Iterator[str]:
    if trial.unreadable:
        yield f"{count(trial.unreadable, 'past run')} could not be read."
    if not trial.mornings:
        yield "There is no past morning to try it on."
        return
    matches = f"matches {count(len(trial.matched), 'item')} and " if trial.rule else ""
    gives = count(len(trial.flagged), "new finding")
    gives += f" and {count(trial.doubts, 'place')} worth a look" if trial.doubts else ""
    yield f"On {count(trial.mornings, 'past morning')} it {matches}gives {gives}."
    yield from (f"  {day} matches {label}" for day, label in trial.matched[:_MOST_EXAMPLES])
    yield from (f"  {day} flags {account_of(finding, '').gist}" for day, finding in trial.flagged[:_MOST_EXAMPLES])
    yield from (f"  {day} no longer matches {label}" for day, label in trial.no_longer_matched[:_MOST_EXAMPLES])
    if trial.unchecked:
        day, why = trial.unchecked[0]
        mornings = count(len(trial.unchecked), "morning")
        yield f"On {mornings} it could not be fully checked, which keeps the badge from green. On {day}: {why}."


def describe_replay(replay: Replay) -> list[str]:
    """Nothing for a run in which nothing changes and which is no regression case."""
    return [
        *(f"+ new: {finding.severity} {finding.summary}" for finding in replay.new),
        *(f"- gone: {finding.severity} {finding.summary}" for finding in replay.gone),
        *(f"{'caught now' if caught else 'STILL MISSED'}: {miss.note}" for miss, caught in replay.cases),
        *(f"could not finish: {error}" for error in replay.errors),
    ]
