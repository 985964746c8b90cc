"""What a new rule, or today's checks, would have done on past mornings, in words."""

from qualitygate.dashboard.change_wording import setting_in_words
from qualitygate.dashboard.view import account_of
from qualitygate.dashboard.wording import count
from qualitygate.learning.drafting import draft_rule, read_back, setting_for
from qualitygate.learning.replay import Replay
from qualitygate.learning.trial import Trial, try_on_past_runs
from qualitygate.rules import Rule
from qualitygate.settings.base import validated
from qualitygate.settings.config import Config
from qualitygate.store import Store

_MOST_EXAMPLES = 8


def prepare_rule(config: Config, agent: str, say: str, test: dict[str, str], *, may_draft: bool = True) -> Trial:
    """`test` holds `each`, `when` and `then`, where the user wrote them."""
    config.agent(agent)
    if not test and (setting := setting_for(say)):
        return Trial(setting=setting)
    if test or not may_draft:
        return Trial(validated(Rule, {"say": say} | test, "the rule"))
    return Trial(draft_rule(say, config.check_settings(agent)))


def rehearse(config: Config, store: Store, agent: str, trial: Trial) -> list[str]:
    lines = [read_back(trial.rule)] if trial.rule else []
    if trial.rule and trial.rule.when:
        lines.append(f"  when = {trial.rule.when}")
    if trial.setting:
        lines.append(f"This is an added check: {setting_in_words(*trial.setting)}.")
    if not trial.can_be_tried:
        why = "without `when`" if trial.rule else "because links change; from the next run the gate will call each link"
        return [*lines, f"It cannot be tried on past mornings {why}."]
    try_on_past_runs(config, store, agent, [trial])
    lines += [f"{count(trial.unreadable, 'past run')} could not be read."] if trial.unreadable else []
    if not trial.mornings:
        return [*lines, "There is no past morning to try it on."]
    matches = f"matches {count(len(trial.matched), 'item')} and " if trial.rule else ""
    flags = count(len(trial.flagged), "new finding")
    lines.append(f"On {count(trial.mornings, 'past morning')} it {matches}gives {flags}.")
    lines += [f"  {day} matches {label}" for day, label in trial.matched[:_MOST_EXAMPLES]]
    return lines + [f"  {day} flags {account_of(finding, '').gist}" for day, finding in trial.flagged[:_MOST_EXAMPLES]]


def describe_replay(replay: Replay) -> list[str]:
    """Nothing for a run in which nothing changes and which is no regression case."""
    return [
        *(f"+ new: {finding.severity} {finding.summary}" for finding in replay.new),
        *(f"- gone: {finding.severity} {finding.summary}" for finding in replay.gone),
        *(f"{'caught now' if caught else 'STILL MISSED'}: {miss.note}" for miss, caught in replay.cases),
        *(f"could not finish: {error}" for error in replay.errors),
    ]
