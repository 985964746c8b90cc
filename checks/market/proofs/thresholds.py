"""Re-tests a claim that one holding, each of several, all or none is above, below or within a figure."""

from collections.abc import Callable
from decimal import Decimal
from itertools import pairwise

from qualitygate.checks.market.language.lexicon import CAPS, DIRECTIONS, MOVES, SPANS, STOPS, WHOLE
from qualitygate.checks.market.language.tokens import Token, are_known, has, says, tags_of
from qualitygate.checks.market.proofs.bench import Level
from qualitygate.checks.market.proofs.binding import Binding
from qualitygate.checks.market.subjects import Subject
from qualitygate.portfolio.amounts import Amount, plain
from qualitygate.portfolio.periods import DAY, Period
from qualitygate.portfolio.reading.pricing import is_nearer
from qualitygate.text.vocabulary import word_set

_OF_SIZE = word_set("more_than less_than over at_least or_more or_less greater_than bigger_than larger_than within")
_INCLUSIVE = word_set("at_least at_most or_more or_less within reached hit")
_OF_DEGREE = word_set("far much very too long")
_OF_MOVES = ("change-pct", "change", "value-change")


class Threshold:
    def __init__(self, binding: Binding, comparator: Token, rule: Level | None, is_level: bool) -> None:
        self.binding, self.comparator, self.rule, self.is_level = binding, comparator, rule, is_level
        self.bench, self.clause, self.figure = binding.bench, binding.clause, binding.figure
        lead = (
            binding.leading[: binding.leading.index(comparator)] if comparator in binding.leading else binding.leading
        )
        # `No alerts` and `not far` deny nothing about a holding.
        self.lead = [
            word
            for word, following in pairwise([*lead, comparator])
            if not (word.has("none", "not") and (following.has("level") or following.text in _OF_DEGREE))
        ]
        self.tags = tags_of(self.lead)
        self.is_denied = bool(self.tags & {"none", "not"})
        self.is_of_all = bool(self.tags & {"none", "all", "only"} or self.clause.count)

    def test(self) -> bool | None:
        """None where it cannot be told. A claim that is false is flagged."""
        subjects = self._subjects()
        measure = self._measure(subjects[0]) if subjects else ""
        if not measure or "previous" in self.tags or (self.comparator.has("near") and not self.is_denied):
            return None
        verdicts = []
        for period in self._periods(measure):
            known = self.bench.facts.of_each(subjects, measure, period)
            amounts, holds = {each: amount for each, amount in known.items() if amount}, self._test_for(measure)
            is_as_quoted = measure == "price" and self.figure.unit == "plain"
            passing = {
                each: amount
                for each, amount in amounts.items()
                if holds(each.members[0]["price"].value if is_as_quoted else amount.value)
            }
            verdicts += [(self._exceptions(list(amounts), passing), amounts)] if amounts else []
        if not verdicts:
            return None
        wrong, amounts = min(verdicts, key=lambda verdict: len(verdict[0]))
        if not wrong:
            self._confirm(amounts)
            return True
        if not self._is_certain(measure) or self._is_beside_the_point(measure, amounts[wrong[0]].value):
            return None
        self._flag(wrong[0], amounts[wrong[0]], measure)
        return False

    def _subjects(self) -> list[Subject]:
        clause, cast, subject = self.clause, self.bench.cast, next(iter(self.binding.subjects), None)
        if "sector" in self.tags:
            return [group for group in cast.groups if self.is_of_all and self.bench.facts.first(group, "target")]
        if not subject:
            return cast.whole.each if self.is_of_all else []
        parts = next((word.parts for word in self.lead if word.parts), None) or subject.each
        if not self.is_of_all:
            is_sum = any(word.has("they") and word.text != "both" for word in clause.tokens)
            return parts if subject.kind == "list" and not is_sum else [subject]
        if subject.kind in ("list", "group") and (clause.is_own or clause.has("they") or says(self.lead, ["neither"])):
            return cast.whole.each if "only" in self.tags and subject.kind == "list" else parts
        is_of_one = clause.is_own and subject.holding and not clause.has("only", "except", "rest")
        return [subject] if is_of_one else cast.whole.each

    def _measure(self, subject: Subject) -> str:
        binding, nouns = self.binding, self.binding.after[:3]
        ruled = self.rule.measure if self.rule else ""
        if subject.holding and subject.holding.kind == "rate":
            return "change" if self.figure.unit == "points" else "price"
        if binding.is_share and has(nouns, "target"):
            return "gap" if binding.next_has("preposition") else "weight"
        if says(nouns[:1], ["of"]):
            return "weight" if binding.is_share and has(nouns, *WHOLE, "value", "invested", "it") else ""
        if binding.is_share:
            if (
                says(nouns, CAPS)
                or subject.kind == "cash"
                or (self.clause.has("weight") and not self.clause.has(*MOVES))
            ):
                return "weight"
            if has(self.lead, *MOVES) and self.comparator.text in _OF_SIZE:
                return "change-pct"
            return ruled or ("change-pct" if self.clause.has(*MOVES) and self.figure.unit == "percent" else "")
        if ruled:
            return ruled if subject.holding or ruled == "value" else ""
        if self.figure.unit == "plain" and nouns and not (subject.holding and binding.next_has("level")):
            return ""
        is_move = (
            self.comparator.text in _OF_SIZE and binding.near & MOVES and not (self.is_level and not has(nouns, "move"))
        )
        each, whole = ("change", "value-change") if is_move else ("price", "value")
        per_share, in_all = (self.bench.facts.first(subject, measure) for measure in (each, whole))
        return each if per_share and (not in_all or is_nearer(per_share, in_all, Amount(self.figure.value))) else whole

    def _periods(self, measure: str) -> list[Period]:
        sentence = self.binding.sentence
        is_timed = sentence.has(*SPANS, "cost", "since") or has(sentence.frame, *SPANS)
        if measure not in _OF_MOVES or not is_timed:
            return [DAY]
        return self.bench.timing.named(self.lead, self.lead) or self.binding.periods

    def _test_for(self, measure: str) -> Callable[[Decimal], bool]:
        word, limit = self.comparator, self.figure.value
        is_floor = bool(self.rule and self.rule.is_floor) or says(self.binding.after[:3], STOPS)
        is_move, way = measure in _OF_MOVES or measure == "gap", word.way
        if word.has("cross", "near") or word.text in ("past", "beyond"):
            way = -1 if not is_move and (is_floor or self.clause.has("fall")) else 1
        is_by_size = is_move and not (self.figure.signed and word.text in ("above", "below", "under"))
        ways = {other.way for other in self.lead if other.has(*DIRECTIONS)}
        # `None fell more than 3%` says nothing of those that rose.
        only_way = ways.pop() if is_by_size and way > 0 and self.is_of_all and len(ways) == 1 else 0
        # `Down 6%, below your 5% limit` may mean below minus 5%.
        is_either = is_by_size and is_floor and word.text == "below" and not self.is_denied

        def holds(value: Decimal) -> bool:
            excess = abs(value) - abs(limit) if is_by_size else value - limit
            is_true = excess * way > 0 or (not excess and word.text in _INCLUSIVE) or (is_either and value < 0)
            return is_true and only_way * value >= 0

        return holds

    def _exceptions(self, subjects: list[Subject], passing: dict[Subject, Amount]) -> list[Subject]:
        """Those that make the claim false."""
        clause = self.clause
        if clause.count and not self.tags & {"all", "none", "rest"}:
            return [] if len(passing) == clause.count.whole_number else list(passing or subjects)
        if "only" in self.tags and not self.is_denied:
            if not (clause.subject and clause.is_named):
                return [] if passing else subjects
            meant = set(clause.subject.members)
            return [each for each in subjects if (each in passing) != (set(each.members) <= meant)]
        wrong = list(passing) if self.is_denied else [each for each in subjects if each not in passing]
        if self.binding.sentence.has("rest", "except") and len(subjects) > 1:
            return [each for each in wrong if each.holding and each.holding not in self.bench.singled_out]
        return wrong

    def _is_certain(self, measure: str) -> bool:
        """The words are plain, the subject is named, and nothing points at another day or measure."""
        binding, clause = self.binding, self.clause
        is_pointed = self.is_of_all or clause.is_named or says(binding.sentence.tokens[:1], ("it", "that", "its"))
        is_of_another_day = any(period.end for period in self.bench.timing.named(clause.tokens, clause.tokens))
        is_of_another_measure = binding.last_matched in {"weight", "change-pct"} - {measure} and binding.is_share
        is_of_another_measure |= (
            any(word.subject for word in binding.before[: binding.before.index(self.comparator)])
            if self.comparator in binding.before and not self.is_level
            else False
        )
        # Whatever the verb in `has crept over your limit`, the side is the same.
        verb = next(iter(self.lead[-1:]), None) if self.rule and self.is_level and len(self.lead) > 1 else None
        # A figure of the same sentence that fitted nothing says that the report and the sources were not read alike.
        earlier = (word for word in binding.sentence.tokens if word.figure and word.end <= binding.token.start)
        if any(word.figure and word.figure.unit != "plain" and not word.is_checked for word in earlier):
            return False
        # Without a verb or a figure before it, `X: alert below $28` states a rule; and `not every` denies little.
        start = max((at for at, word in enumerate(self.lead) if word.subject or word.has("colon")), default=0)
        is_bare = has(self.lead[start:], "level") or (has(self.lead[-1:], "colon") and has(self.lead, "level"))
        if (is_bare and not binding.last_matched) or self.tags >= {"not", "all"}:
            return False
        is_unread = measure in ("weight", "gap") and not self.bench.is_complete
        is_plain = are_known(
            word for word in binding.leading if not word.in_label and word is not verb
        ) and not clause.has("ahead", "high", "low")
        return is_pointed and is_plain and not (is_of_another_day or is_of_another_measure or is_unread)

    def _is_beside_the_point(self, measure: str, value: Decimal) -> bool:
        """Nobody compares a sum with a figure of quite another size, or with that very sum to the last digit."""
        size = abs(self.figure.value)
        is_itself = not self.rule and self.figure.is_exactly(value) and self.figure.step < size / 500
        return is_itself or (measure not in ("change-pct", "weight", "gap") and not size / 2 <= abs(value) <= size * 2)

    def _confirm(self, amounts: dict[Subject, Amount]) -> None:
        sentence, largest = self.binding.sentence, max(amounts, key=lambda subject: abs(amounts[subject].value))
        self.comparator.is_checked = True
        for word in self.lead:
            word.is_checked |= word.has("none", "not", "only", *DIRECTIONS)
        if self.clause.count:
            self.bench.confirm(sentence, self.clause.count, [])
        self.bench.evidence[sentence] += amounts[largest].evidence(largest.label)

    def _flag(self, subject: Subject, amount: Amount, measure: str) -> None:
        label = f"{subject.label}, {measure.replace('-pct', '').replace('-', ' ')}"
        unit = "%" if measure in ("change-pct", "weight") else ""
        truth = f"{label}: {plain(amount.value, 2)}{unit}, against {self.figure.text}"
        evidence = [*amount.evidence(label), *(self.rule.amount.evidence() if self.rule else [])]
        tokens = [*(word for word in self.lead if word.has("none", "all", "only")), self.comparator, self.binding.token]
        problem = f"the comparison with {self.figure.text} does not hold for {subject.label}", truth
        self.bench.refute(self.binding.sentence, tokens, "threshold", "THRESHOLD", problem, evidence, "CRITICAL")
