"""One agent's rules, with what is needed to make a new one: its latest sources, and a judge that can draft."""

import re
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any

from qualitygate.checks.case import Case
from qualitygate.errors import GateError
from qualitygate.learning.drafting import draft_rule, setting_for
from qualitygate.learning.editing import refuse_duplicate
from qualitygate.learning.replay import case_today
from qualitygate.learning.rule_form import COMPARISONS, Choice, Subject, choice_of, rule_of, subjects
from qualitygate.learning.rule_words import NOTHING_CAN_CHECK, added_check_in_words, read_back
from qualitygate.learning.runs import mornings
from qualitygate.learning.trial import Trial
from qualitygate.rules import Rule, load_rules
from qualitygate.settings.base import validated
from qualitygate.settings.config import Config
from qualitygate.store import Store

if TYPE_CHECKING:
    from qualitygate.judges.base import Provider

_ADDED_CHECKS = {"changes": "verify_changes_over", "links": "check_links", "confirm": "must_confirm"}
# What each `then` demands, at least as strongly as another.
_IMPLIES = {"alert": {"alert", "mention"}, "mention": {"mention"}, "P0": {"P0", "P1", "P2", "mention"}}
_IMPLIES |= {"P1": {"P1", "P2", "mention"}, "P2": {"P2"}}
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


class RuleEditor:
    """Each way to ask for a change gives a `Trial`, which holds exactly what would be saved."""

    def __init__(self, config: Config, store: Store, agent: str) -> None:
        self.config, self.store, self.agent = config, store, agent
        self._own = config.agent(agent)

    @cached_property
    def rules(self) -> list[Rule]:
        path = self.config.rules_path(self.agent)
        return load_rules(path) if path and path.exists() else []

    @property
    def added_checks(self) -> dict[str, str]:
        """Those that are on, in words, by their ids."""
        said = {name: added_check_in_words(key, getattr(self._own, key)) for name, key in _ADDED_CHECKS.items()}
        return {name: words for name, words in said.items() if words}

    @cached_property
    def case(self) -> Case | None:
        """The latest morning, if there is one that can be read."""
        with suppress(GateError):
            for run in mornings(self.store, self.agent, 1):
                return case_today(self.config, run)
        return None

    @cached_property
    def judge(self) -> "Provider | None":
        """The one that reads this agent's mornings, so drafting sends nothing where they do not go already."""
        from qualitygate.judges.providers import holds_mail, provider_for

        settings, case = self.config.check_settings(self.agent), self.case
        has_mail = holds_mail(case.settings, case.documents) if case else holds_mail(settings, [])
        return provider_for(settings.judge, self.agent, has_mail)

    @cached_property
    def subjects(self) -> dict[str, Subject]:
        return subjects(self.case.database if self.case else None)

    def rule(self, rule_id: str) -> Rule:
        if rule := next((each for each in self.rules if each.id == rule_id.strip().lower()), None):
            return rule
        raise GateError(f"{self.agent} has no rule {rule_id!r}; it may have been changed since it was listed")

    def nothing_can_check(self, rule: Rule) -> bool:
        return rule.check and not rule.has_test and not self.judge

    def explain(self, rule: Rule) -> str:
        return NOTHING_CAN_CHECK if self.nothing_can_check(rule) else read_back(rule)

    def from_sentence(self, say: str, replaces: Rule | None = None) -> Trial:
        if not replaces and (setting := setting_for(say)):
            if getattr(self._own, setting[0]) == setting[1]:
                raise GateError("the agent has this check already")
            return Trial(setting=setting)
        plain = validated(Rule, {"say": say}, "the rule")
        refuse_duplicate(plain, [each for each in self.rules if not replaces or each.id != replaces.id])
        rule = draft_rule(plain, self.judge, self.case) if self.judge else plain
        return self._trial(rule, replaces)

    def from_form(self, choice: Choice, replaces: Rule | None = None) -> Trial:
        return self._trial(rule_of(choice, self.subjects), replaces)

    def from_fields(self, fields: dict[str, Any], replaces: Rule | None = None) -> Trial:
        rule = validated(Rule, fields, "the rule")
        if replaces and rule.has_test:
            _refuse_half_a_change(replaces, rule)
        return self._trial(rule, replaces)

    def removal(self, rule_id: str) -> Trial:
        if rule_id in self.added_checks:
            return Trial(setting=(_ADDED_CHECKS[rule_id], None))
        return Trial(replaces=self.rule(rule_id))

    def loosening(self, trial: Trial) -> str:
        """How the change loosens the gate. Empty where it does not."""
        if trial.setting:
            key, value = trial.setting
            before = getattr(self._own, key)
            if value is None:
                return f"This loosens the gate. It ends the check “{added_check_in_words(key, before)}”."
            is_raised = isinstance(before, float) and isinstance(value, float) and value > before
            return f"This loosens the gate: changes over {before:g}% were verified until now." if is_raised else ""
        old, new = trial.replaces, trial.rule
        if not old or not old.check or self.nothing_can_check(old):
            return ""
        if not new or not new.check or self.nothing_can_check(new):
            return f"This loosens the gate: reports will no longer be held to “{old.say}”."
        if old.then and new.then and old.then not in _IMPLIES[new.then]:
            return f"This loosens the gate: what had to be {_as_demand(old.then)} need only be {_as_demand(new.then)}."
        if old.has_test and old.has_test_of(new):
            return ""
        matches_fewer = self._matches_fewer(old, new)
        if matches_fewer is None and not trial.no_longer_matched:
            return "This may loosen the gate: whatever only the old rule covered is no longer demanded."
        return "This loosens the gate: the rule covers less than it did." if matches_fewer is not False else ""

    def _matches_fewer(self, old: Rule, new: Rule) -> bool | None:
        """None unless the two differ only in a limit."""
        before, after = choice_of(old, self.subjects), choice_of(new, self.subjects)
        apart = {"value", "then", "named_by"}
        if not before or not after or before.model_dump(exclude=apart) != after.model_dump(exclude=apart):
            return None
        narrows = COMPARISONS[before.comparison].narrows
        return (float(after.value) - float(before.value)) * narrows > 0 if narrows else None

    def _trial(self, rule: Rule, replaces: Rule | None) -> Trial:
        refuse_duplicate(rule, self.rules, replaces)
        return Trial(rule, replaces=replaces)


def _as_demand(then: str) -> str:
    return {"alert": "an alert", "mention": "mentioned"}.get(then, then)


def _refuse_half_a_change(old: Rule, new: Rule) -> None:
    """The agent and the reader go by the sentence, and the gate by the test, so a limit must change in both."""
    said, says, tested, tests = (
        set(map(float, _NUMBER.findall(text or ""))) for text in (old.say, new.say, old.test_text, new.test_text)
    )
    for limit in said & tested:
        if limit in says and limit not in tests:
            raise GateError(f"the sentence still says {limit:g}, and the test no longer does; change both")
        if limit in tests and limit not in says and says - said:
            raise GateError(f"the test still says {limit:g}, and the sentence no longer does; change both")
