"""Figures that are levels and not measurements: a rule's limit, a stop, a round mark."""

from decimal import Decimal

from qualitygate.checks.market.language.lexicon import CAPS, COMPARATORS, STOPS
from qualitygate.checks.market.language.tokens import Token, has, says
from qualitygate.checks.market.proofs.bench import Level
from qualitygate.checks.market.proofs.binding import Binding
from qualitygate.checks.market.proofs.comparison import Comparison
from qualitygate.checks.market.proofs.thresholds import Threshold
from qualitygate.portfolio.amounts import plain
from qualitygate.portfolio.periods import DAY
from qualitygate.text.vocabulary import word_set
from qualitygate.verdict import Evidence

_BETWEEN = ("level", "day", "move", "price", "weight", "holding", "preposition", "name", "value")
_SET_BY_RULE = CAPS | STOPS | word_set("limit threshold trigger alert")
_ALERTS = word_set("alert alerts mark")
_LINKING = word_set("of at is set price")


def prove_level(binding: Binding) -> bool:
    """Settles a figure that is a level, and tests what is said to be above or below it. False for a measurement."""
    bench, sentence, token, clause = binding.bench, binding.sentence, binding.token, binding.clause
    comparator, is_level = _comparator(binding), _is_named_as_level(binding)
    is_marked = bool(comparator) or is_level
    if binding.is_about_news or not (is_marked or (clause.has("none", "if", "level") and not binding.is_distance)):
        return False
    rule = _rule_level(binding)
    if binding.names_a_stranger and not (rule or clause.subject):
        return False
    if not (is_marked or rule) or (not is_level and _is_a_measurement(binding, comparator, rule)):
        return False
    evidence = rule.amount.evidence() if rule else _stated_level(binding)
    is_tested = comparator and not clause.is_supposed
    outcome = Threshold(binding, comparator, rule, is_level).test() if comparator and is_tested else None
    if outcome is False:
        return True
    if comparator and not is_tested:
        comparator.is_checked = True
    if evidence:
        bench.confirm(sentence, token, evidence)
    elif is_level and _is_the_users(binding):
        _flag_misquoted_rule(binding)
    elif is_level and not comparator and not binding.is_distance and binding.figure.step >= 1:
        bench.pass_over(sentence, clause, token)
    elif outcome and not (says(binding.leading, ("just", "barely")) and binding.figure.hedge == "nearly"):
        bench.confirm(sentence, token, bench.evidence[sentence][-2:])
    elif comparator and binding.figure.value % Decimal("0.1") == 0:
        bench.pass_over(sentence, clause, token)
    else:
        return False
    return True


def _is_a_measurement(binding: Binding, comparator: Token | None, rule: Level | None) -> bool:
    """`Up just over 3%` rounds a move, and `up 5%` may equal a rule's limit by chance."""
    if binding.clause.count or binding.clause.has("none", "not", "all", "only"):
        return False
    comparison = Comparison(binding)
    if comparator and (rule or not (binding.figure.hedge or comparison.is_telling)):
        return False
    # In `less than the $12,645 in B` the figure is B's.
    if comparator and comparison.is_telling and (binding.attached or has(binding.before[:2], "name")):
        return True
    found = comparison.first_reading()
    if found and comparator and found[0].measure.startswith("previous") and found[0].measure not in binding.measures:
        return False  # `is below $200` is about today, whatever the close before
    if found and comparator:
        comparator.is_checked = comparison.agrees_in_direction(found[0])
    return bool(found)


def _comparator(binding: Binding) -> Token | None:
    if says(binding.after[:1], ("or more", "or less")):
        return binding.after[0]
    for at, word in enumerate(binding.before[:5]):
        if word.text == "than":
            return next((other for other in reversed(binding.leading) if other.has("more", "less")), None)
        if word.has(*COMPARATORS, "near") and not word.in_label:
            return word
        if not word.has(*_BETWEEN) or (at and word.has("to", "from")):
            break
    return None


def _is_named_as_level(binding: Binding) -> bool:
    """`Your 5% limit`, `a stop at $19`, or a column of limits."""
    nouns = [w for w in binding.after[:3] if w.has("level") or not w.has("day", "move", "price", "weight", "fall")]
    lead = [word for word in binding.before[:3] if word.text not in _LINKING and not word.in_label][:1]
    return has(nouns[:1], "level") or has(
        (word for word in (*lead, *binding.label) if word.text not in _ALERTS), "level"
    )


def _rule_level(binding: Binding) -> Level | None:
    figure, found = binding.figure, []
    is_of_rates = figure.unit != "money" and any(item.kind == "rate" for item in binding.bench.portfolio.instruments)
    for level in binding.bench.levels:
        is_same_unit = (level.measure in ("change-pct", "weight")) == binding.is_share
        is_comparable = is_same_unit or is_of_rates or not level.measure or figure.unit == "plain"
        scales = (1, 100) if level.measure == "price" and figure.currency == "GBP" else (1,)
        if is_comparable and any(abs(figure.value) * scale == abs(level.amount.value) for scale in scales):
            found.append(level)
    return max(found, key=lambda level: (level.measure in binding.measures, bool(level.measure)), default=None)


def _stated_level(binding: Binding) -> list[Evidence]:
    comparison, subjects = Comparison(binding), [*binding.subjects, binding.bench.cast.whole]
    found = comparison.find(comparison.facts(subjects, ["stated", "target"], [DAY]))
    return found[1].evidence() if found else []


def _is_the_users(binding: Binding) -> bool:
    """`Your 5% line` and `the 5% limit` quote a rule; `the $100 mark` and `a stop at $90` need not."""
    lead = binding.leading[-3:]
    is_known = says(lead[-1:], ("the", "its")) and says(binding.after[:3], _SET_BY_RULE)
    is_known |= says(binding.after[:1], ["rule"]) or (says(lead, ["("]) and says(lead, ("limit", "threshold")))
    return not binding.clause.is_supposed and (is_known or has(lead, "your"))


def _flag_misquoted_rule(binding: Binding) -> None:
    """Only where the rules have such a level for this subject, and no source has the one quoted."""
    bench, figure = binding.bench, binding.figure
    shares = ["weight"] if says(binding.after[:3], CAPS) else ["change-pct", "weight"]
    measures = shares if binding.is_share else ["price", "value"]
    members = {item for subject in binding.subjects for item in subject.members}
    is_of_holdings = all(subject.kind in ("holding", "list") for subject in binding.subjects)
    levels = [level for level in bench.levels if level.measure in measures and is_of_holdings]
    levels = [level for level in levels if not level.holdings or members & set(level.holdings)]
    if not levels or bench.stands_in_sources(figure):
        return
    level = min(levels, key=lambda level: abs(abs(level.amount.value) - abs(figure.value)))
    truth = f"the rule's level is {plain(abs(level.amount.value))}, not {figure.text}"
    bench.contradict(binding.sentence, [binding.token], "other_level", truth, level.amount.evidence())
