"""From like misses to the rule or added check that would have caught them."""

import math
from collections import defaultdict
from contextlib import suppress
from datetime import datetime

from qualitygate.errors import GateError
from qualitygate.learning.misses import Miss, telling_words
from qualitygate.learning.proposal import LIKE_CASES, Proposal
from qualitygate.learning.replay import case_today
from qualitygate.learning.rule_editor import RuleEditor
from qualitygate.learning.rule_words import added_check_in_words
from qualitygate.learning.runs import find_run
from qualitygate.learning.trial import Trial, try_on_past_runs
from qualitygate.rules import Rule
from qualitygate.settings.config import Config
from qualitygate.store import Store, digest
from qualitygate.text.figures import find_figures

_MOST_TRAITS = 6
_PERCENT, _LINK = "%", "://"
_USUAL_LIMIT = 10


def propose_tightening(config: Config, store: Store, agent: str, misses: list[Miss], now: datetime) -> Proposal | None:
    """Misses are alike when they share a word, or are all percentages, or all links."""
    by_trait: dict[str, list[Miss]] = defaultdict(list)
    spellings: dict[str, str] = {}
    for miss in misses:
        words = telling_words(f"{miss.quote} {miss.note}")
        spellings |= words
        for trait in [*[_PERCENT] * bool(_percentages([miss])), *[_LINK] * _is_link(miss), *words]:
            by_trait[trait].append(miss)
    groups = sorted(by_trait.items(), key=lambda group: -len(group[1]))[:_MOST_TRAITS]
    groups = [(spellings.get(trait, trait), alike) for trait, alike in groups if len(alike) >= LIKE_CASES]
    if not groups:
        return None
    candidates = [
        (trial, alike) for trait, alike in groups for trial in _candidates(config, store, agent, trait, alike)
    ]
    try_on_past_runs(config, store, agent, [trial for trial, _ in candidates])
    useful = [(trial, alike) for trial, alike in candidates if trial.right or not trial.can_be_tried]
    # A rule in words would hold the badge at yellow where no judge can check it.
    if not useful and agent in config.agents and RuleEditor(config, store, agent).judge:
        useful = [(Trial(Rule(say=f"Do not repeat this error: {groups[0][1][-1].note}")), groups[0][1])]
    if not useful:
        return None
    trial, alike = max(useful, key=lambda each: each[0].right * each[0].precision)
    return Proposal(
        id=digest(f"{agent} {[miss.id for miss in alike]}".encode())[:8],
        at=now,
        title=f"Add the rule “{trial.rule.say}”" if trial.rule else added_check_in_words(*trial.setting or ("", None)),
        reason=f"You reported {len(alike)} like misses, the last being “{alike[-1].note[:100]}”.",
        misses=[miss.id for miss in alike],
        setting=trial.setting,
        rule=trial.rule.model_dump(exclude_defaults=True) if trial.rule else None,
        flagged=len(trial.flagged) if trial.can_be_tried else None,
        right=trial.right,
    )


def _candidates(config: Config, store: Store, agent: str, trait: str, alike: list[Miss]) -> list[Trial]:
    settings = config.check_settings(agent)
    if trait == _LINK:
        return [] if settings.check_links else [Trial(setting=("check_links", True))]
    if trait == _PERCENT:
        limit = max(min(_USUAL_LIMIT, math.ceil(min(_percentages(alike))) - 1), 0)
        is_tighter = settings.verify_changes_over is None or limit < settings.verify_changes_over
        return [Trial(setting=("verify_changes_over", limit))] if is_tighter else []
    trials = [Trial(setting=("must_confirm", [trait]))]
    if omissions := [miss for miss in alike if not miss.span]:
        with suppress(GateError):
            trials += map(Trial, _rules_about(trait, config, store, agent, omissions[-1]))
    return trials


def _rules_about(word: str, config: Config, store: Store, agent: str, miss: Miss) -> list[Rule]:
    """A rule for each kind of item that the word names in that morning's sources."""
    case = case_today(config, find_run(store, agent, miss.run))
    tests = {}
    for holding in case.portfolio.holdings:
        if word == holding.symbol.lower() or word in holding.name.lower().split():
            tests[f"symbol == {holding.symbol!r}"] = "holding", holding.label
    for item in case.documents:
        if item.kind == "message" and word in f"{item.sender} {item.author}".lower():
            tests[f"sender == {item.sender!r}"] = "message", f"mail from {item.sender}"
        elif item.kind in ("message", "article") and word in item.title.lower():
            title = "subject" if item.kind == "message" else "title"
            tests[f"{word!r} in {title}.lower()"] = item.kind, f"any {item.kind} with “{word}” in its {title}"
    return [
        Rule.model_validate({"say": f"Always mention {what}", "each": each, "when": when, "then": "mention"})
        for when, (each, what) in list(tests.items())[:2]
    ]


def _percentages(misses: list[Miss]) -> list[float]:
    figures = (figure for miss in misses for figure in find_figures(miss.quote))
    return [float(abs(figure.value)) for figure in figures if figure.unit == "percent"]


def _is_link(miss: Miss) -> bool:
    return _LINK in miss.quote or not {"link", "url"}.isdisjoint(telling_words(miss.note))
