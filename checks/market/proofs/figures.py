"""Settles each figure: confirms it, flags it where its words leave no doubt, or abstains."""

import math
from collections import Counter, defaultdict
from decimal import Decimal
from typing import NamedTuple

from qualitygate.checks.market.facts import Fact
from qualitygate.checks.market.language.lexicon import DIRECTIONS, MOVES, WHOLE
from qualitygate.checks.market.language.tokens import has
from qualitygate.checks.market.proofs import relations
from qualitygate.checks.market.proofs.bench import Bench
from qualitygate.checks.market.proofs.binding import Binding
from qualitygate.checks.market.proofs.comparison import TELLING_DIGITS, Comparison, Match, digits
from qualitygate.checks.market.subjects import Subject
from qualitygate.portfolio.amounts import UNKNOWN, Amount, plain
from qualitygate.portfolio.periods import DAY
from qualitygate.verdict import Severity

_SMALL_ERROR = Decimal("0.02")
_RELATIVE = ("distance", "difference", "spread", "ratio", "gap")
_MOST_SUSPECTS = 500
"""Past so many wrong figures, the rest of those that do not fit are left unconfirmed."""
_SAME_FACTOR = Decimal("1.02")
# How many times too large or too small a figure can be, and still be an attempt at that measure.
_REACH = {"price": 2, "previous-close": 2, "high": 2, "low": 2, "distance": 3, "change": 12, "value-change": 12}
_USUAL_REACH = 4
_SLIPS_OF_SCALE = [Decimal(10) ** power for power in (1, 2, 3, -1, -2, -3)]


class Suspect(NamedTuple):
    comparison: Comparison
    fact: Fact
    amount: Amount
    owner: Subject | None
    """The holding that the figure is true of."""


class FigureProver:
    """A figure is flagged only where its words are plain, it fits no other reading, and the report bears out ours."""

    def __init__(self, bench: Bench) -> None:
        self.bench = bench
        self._suspects: list[Suspect] = []
        self._agreed: Counter[str] = Counter()
        self._is_total_agreed = False
        self._columns_agreed: set[object] = set()
        self._undecided: list[Comparison] = []
        self._proved: dict[object, list[Fact]] = defaultdict(list)

    def prove(self, binding: Binding, is_astray: bool) -> None:
        """`is_astray` says that the talk has turned from prices and positions to something else."""
        figure, comparison = binding.figure, Comparison(binding)
        if _is_incidental(binding):
            return
        is_of_the_position = binding.next_has("quantity") or (binding.near & WHOLE and not binding.is_about_news)
        is_news = (binding.is_about_news or is_astray) and not is_of_the_position
        is_telling = comparison.digits >= TELLING_DIGITS
        is_firm = binding.is_understood and not is_news and not binding.clause.is_supposed
        found = comparison.first_reading() if is_telling or not is_news else None
        if found and comparison.agrees_in_direction(found[0]):
            self._accept(binding, *found)
        elif len(self._suspects) >= _MOST_SUSPECTS:
            self.bench.abstain(binding.sentence, binding.token)
        elif found and is_firm and binding.is_strict:
            self._flag_direction(comparison, *found)
        elif is_firm and binding.is_strict and comparison.leaves_out_the_cash():
            self._suspect(comparison, comparison.expected())
        elif not (is_news and self.bench.stands_in_prose(figure)):
            self._read_again(comparison, found, is_firm, is_news)

    def _read_again(self, comparison: Comparison, turned: Match | None, is_firm: bool, is_news: bool) -> None:
        """`turned` is a fact that fits in size and goes the other way."""
        bench, binding, figure = self.bench, comparison.binding, comparison.figure
        products = relations.called_for(binding)
        other = comparison.find(products) or comparison.second_reading()
        guess = None if other else comparison.blind_reading(is_firm)
        found = other or guess
        if found and comparison.agrees_in_direction(found[0]):
            # A blind fit saves a figure from an alarm. It proves one only with more digits than chance would match.
            is_proved = comparison.digits > TELLING_DIGITS or not (guess or is_news) or bool(comparison.find(products))
            if is_proved:
                self._accept(binding, *found)
                return
            if not is_news or figure.unit == "money" or binding.near & {"yield", "weight"}:
                bench.pass_over(binding.sentence, binding.clause, binding.token)
                return
        if turned and is_firm and _is_only_of(binding, turned[0].subject):
            self._flag_direction(comparison, *turned)
            return
        expected = products or (comparison.expected() if is_firm and binding.is_tight else [])
        if bench.stands_in_prose(figure) or self._suspect(comparison, expected):
            return
        if binding.clause.is_supposed:
            bench.pass_over(binding.sentence, binding.clause, binding.token)
        elif is_news or self._suspect(comparison, comparison.mistyped()):
            return
        elif not (binding.names_a_stranger or binding.is_of_another_matter):
            # It may follow from the portfolio in a way that is not tried here.
            self._undecided.append(comparison)

    def _accept(self, binding: Binding, fact: Fact, amount: Amount) -> None:
        binding.matched, binding.matched_subject = fact.measure, fact.subject
        binding.token.is_of_the_past = fact.period != DAY or fact.measure.startswith(
            ("previous", "past", "high", "low")
        )
        is_move = fact.measure in ("change", "change-pct", "value-change")
        binding.token.lacks_direction = is_move and not binding.direction[1]
        self._agreed[fact.measure] += 1
        self._columns_agreed.add(_column(binding, fact))
        self._proved[_setting(binding)].append(_what(fact, binding))
        # `The dredger closed at $78.20`: a price or a quantity is as good as a name.
        is_telling = digits(binding.figure) >= TELLING_DIGITS
        is_as_a_name = fact.measure == "quantity" or (fact.measure == "price" and is_telling)
        if is_as_a_name and not (binding.clause.is_named or binding.sentence.named):
            binding.sentence.hand_on(binding.clause, fact.subject, is_named=is_telling)
        self._is_total_agreed |= _rests_on_all(fact) and not fact.is_variant and fact.measure in ("value", "weight")
        self.bench.confirm(binding.sentence, binding.token, amount.evidence(fact.label))
        for word in (binding.direction[0], binding.cue[0]):
            if word and (fact.is_signed or not word.has(*MOVES)):
                word.is_checked = True

    def _flag_direction(self, comparison: Comparison, fact: Fact, amount: Amount) -> None:
        binding, bench = comparison.binding, self.bench
        word, sentence, evidence = binding.direction[0], binding.sentence, amount.evidence(fact.label)
        tokens = [binding.token, *([word] if word else [])]
        if fact.measure in _RELATIVE:
            problem = "it is on the other side", f"{fact.label}: {amount.working}"
            severity: Severity = "CRITICAL" if "level" in binding.near else "MAJOR"
            bench.refute(sentence, tokens, "side", "THRESHOLD", problem, evidence, severity)
        elif not word or word.has(*DIRECTIONS, "more", "less"):
            size = _shown(comparison, fact, Amount(abs(amount.value)))
            truth = f"{fact.label}: a {'fall' if amount.value < 0 else 'rise'} of {size}"
            bench.contradict(sentence, tokens, "direction", truth, evidence)
        else:
            bench.abstain(sentence, binding.token)

    def _suspect(self, comparison: Comparison, expected: list[Fact]) -> bool:
        """Notes the fact that the figure was nearest to meaning, if it was plainly an attempt at one."""
        binding, size = comparison.binding, abs(comparison.figure.value)
        if not expected or binding.is_blind or comparison.is_true_of_something(expected):
            return False

        is_level = any(abs(level.amount.value) == size for level in self.bench.levels)
        if is_level and not (binding.cue[0] in binding.before[:1] or binding.figure.signed or binding.label):
            return False

        def remoteness(entry: tuple[Fact, Amount]) -> float:
            fact, first = entry[0], expected[0]
            apart = abs(math.log((float(abs(entry[1].value)) or 1e-9) / (float(size) or 1e-9)))
            if any(comparison.figure.is_exactly(entry[1].value * scale) for scale in _SLIPS_OF_SCALE):
                apart = 0
            differences = (
                (fact.subject != first.subject) + (fact.measure != first.measure) + (fact.period != first.period)
            )
            return min(apart, 4) + 0.7 * differences + 2 * fact.is_variant

        fact, amount = min(((fact, amount) for fact in expected for amount in comparison.values(fact)), key=remoteness)
        if _rests_on_all(fact) and not self.bench.is_complete:
            return False
        owner, reach, true = self._owner(comparison, fact), _REACH.get(fact.measure, _USUAL_REACH), abs(amount.value)
        if owner and owner.holding and not (owner.holding.is_held or owner.holding in self.bench.singled_out):
            # A namesake that the report never mentions may be the same company, read twice.
            return not fact.subject.members[0].is_held and self._note(Suspect(comparison, fact, amount, owner))
        is_attempt = true / reach <= size <= true * reach or bool(owner) or fact.measure == "change-pct"
        is_attempt |= any(comparison.figure.matches(true * scale) for scale in _SLIPS_OF_SCALE)
        return (is_attempt or bool(binding.label and binding.is_strict)) and self._note(
            Suspect(comparison, fact, amount, owner)
        )

    def _note(self, suspect: Suspect) -> bool:
        self._suspects.append(suspect)
        suspect.comparison.binding.matched = suspect.fact.measure
        return True

    def _owner(self, comparison: Comparison, fact: Fact) -> Subject | None:
        if not fact.subject.holding or not self.bench.facts.knows(fact.measure) or comparison.is_coarse:
            return None
        amounts = self.bench.facts.of_each(self.bench.cast.sample, fact.measure, fact.period)
        others = [other for other, amount in amounts.items() if other != fact.subject and comparison.is_near(amount)]
        found = comparison.find(comparison.facts(others, [fact.measure], [fact.period]))
        return found[0].subject if found else None

    def flag_suspects(self) -> None:
        """A report's slips come singly. Figures that are all off in one way point at our own reading of the sources."""
        for comparison in self._undecided:
            binding = comparison.binding
            if not self._suspect(comparison, comparison.displaced(self._proved[_setting(binding)])):
                self.bench.abstain(binding.sentence, binding.token)
        self._set_aside_other_measures()
        alike: dict[object, list[Suspect]] = defaultdict(list)
        for suspect in self._suspects:
            is_total_in_doubt = _rests_on_all(suspect.fact) and not (self._is_total_agreed or self.bench.portfolio.cash)
            alike["total" if is_total_in_doubt else suspect.fact.measure].append(suspect)
        told: set[object] = set()
        for kind, suspects in alike.items():
            is_doubted = self._is_in_doubt(kind, suspects)
            for suspect in suspects:
                binding = suspect.comparison.binding
                # One company's figures under another's name are one fault.
                if (is_doubted and not suspect.owner) or (suspect.owner and (binding.sentence, suspect.owner) in told):
                    self.bench.abstain(binding.sentence, binding.token)
                else:
                    told.add((binding.sentence, suspect.owner))
                    self._flag(suspect)

    def _set_aside_other_measures(self) -> None:
        """A figure beside the true value is no attempt at it; a column with no row right is of something else."""
        suspects, self._suspects = self._suspects, []
        failed = Counter(_column(suspect.comparison.binding, suspect.fact) for suspect in suspects)
        for suspect in suspects:
            binding, fact = suspect.comparison.binding, suspect.fact
            column = _column(binding, fact)
            is_misread = (
                failed[column] > 1
                and column not in self._columns_agreed
                and fact.measure != "price"
                and not suspect.owner
            )
            if is_misread or _what(fact, binding) in self._proved[_setting(binding)]:
                self.bench.abstain(binding.sentence, binding.token)
            else:
                self._suspects.append(suspect)

    def _is_in_doubt(self, kind: object, suspects: list[Suspect]) -> bool:
        distinct = {(suspect.fact.subject, suspect.fact.measure): suspect for suspect in suspects}.values()
        ratios = [abs(s.comparison.figure.value / s.amount.value) for s in distinct if s.amount.value]
        is_one_factor = len(ratios) > 1 and max(ratios) < min(ratios) * _SAME_FACTOR
        is_one_factor &= len(ratios) > 2 or not self._agreed[str(kind)]
        if kind == "total":
            # Cash that was not read makes the total larger, and every weight smaller, than ours.
            is_diluted = (
                abs(s.comparison.figure.value) < abs(s.amount.value) for s in suspects if s.fact.unit == "percent"
            )
            return is_one_factor or (any(is_diluted) and self.bench.may_lack_cash)
        return is_one_factor or (
            len(distinct) > 2 and not self._agreed[str(kind)] and kind not in ("price", "quantity")
        )

    def _flag(self, suspect: Suspect) -> None:
        comparison, fact, amount, owner = suspect
        binding, figure = comparison.binding, comparison.figure
        evidence, shown = amount.evidence(fact.label), _shown(comparison, fact, amount)
        is_slight = figure.error(amount.value) < _SMALL_ERROR and fact.measure != "quantity" and not owner
        severity: Severity = "MINOR" if is_slight and not self._changes_an_outcome(suspect) else "MAJOR"
        name = [
            word for word in binding.sentence.tokens if word.subject == fact.subject and word.end <= binding.token.start
        ]
        is_read = fact.measure in ("price", "previous-close", "quantity", "high", "low", "open")
        if amount.working and not owner and not is_read:
            problem = f"{fact.label} is {shown}, not {figure.text}", amount.working
            self.bench.refute(binding.sentence, [binding.token], "arithmetic", "MATH", problem, evidence, severity)
        else:
            truth = f"{fact.label}: {shown}" + (f"; {figure.text} is that of {owner.label}" if owner else "")
            code = "other_subject" if owner else "other_value"
            self.bench.contradict(
                binding.sentence,
                [*name[-1:], binding.token] if owner else [binding.token],
                code,
                truth,
                evidence,
                severity,
            )

    def _changes_an_outcome(self, suspect: Suspect) -> bool:
        said, true, fact = abs(suspect.comparison.figure.value), abs(suspect.amount.value), suspect.fact
        unit = fact.subject.holding.unit.value if fact.subject.holding and fact.measure == "price" else 1
        levels = (abs(level.amount.value) * unit for level in self.bench.levels if level.measure == fact.measure)
        return any((said > level) != (true > level) for level in levels)


def _what(fact: Fact, binding: Binding) -> Fact:
    """What a figure gives, whatever its amount."""
    return fact._replace(amount=UNKNOWN, currency=binding.figure.currency)


def _is_only_of(binding: Binding, subject: Subject) -> bool:
    named = binding.sentence.named
    return binding.has_one_measure and named == list(subject.members) if named else binding.is_tight


def _column(binding: Binding, fact: Fact) -> object:
    """What it shares with the like figures of the other rows of its table or list."""
    claim = binding.sentence.claim
    return (claim.block.group, claim.label or fact.measure) if claim.block.group and fact.subject.holding else binding


def _setting(binding: Binding) -> object:
    """The row or sentence that a figure stands in."""
    return binding.sentence.claim.block if binding.sentence.is_cell else binding.sentence


def _rests_on_all(fact: Fact) -> bool:
    return fact.measure in ("weight", "gap") or fact.subject.is_whole or fact.subject.kind == "cash"


def _is_incidental(binding: Binding) -> bool:
    """A small bare number is seldom a measurement."""
    figure = binding.figure
    if (
        figure.text.isdecimal()
        and has(binding.leading[-1:], "open_bracket")
        and has(binding.trailing[:1], "close_bracket")
    ):
        return not binding.label
    if figure.unit != "plain" or figure.step < 1 or abs(figure.value) >= 100 or binding.next_has("quantity"):
        return False
    is_led = binding.label or binding.attached or binding.previous_has("to", "previous", "from") or figure.signed
    return not (figure.form == "digits" and is_led)


def _shown(comparison: Comparison, fact: Fact, amount: Amount) -> str:
    figure = comparison.figure
    number = plain(amount.value, max(2, -int(figure.step.normalize().as_tuple().exponent)))
    if abs(amount.value) != abs(fact.amount.value):
        return f"{number} {figure.currency}".strip()
    return number + {"percent": "%", "points": " points", "times": " times"}.get(
        fact.unit, f" {fact.currency}".rstrip()
    )
