"""Looks for the fact that a bound figure states: first as its words read, then as they might."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import chain

from qualitygate.checks.market.facts import Fact
from qualitygate.checks.market.language.lexicon import COMPARATORS, DIRECTIONS
from qualitygate.checks.market.language.tokens import has, says
from qualitygate.checks.market.proofs import relations
from qualitygate.checks.market.proofs.binding import Binding
from qualitygate.checks.market.subjects import MOST_TRIED, Subject, several
from qualitygate.portfolio.amounts import Amount
from qualitygate.portfolio.periods import DAY, Period
from qualitygate.text.figures import Figure

_TIMELESS = frozenset({"quantity", "cost", "weight", "target", "gap", "open", "stated", "past-close"})
_SHARED_SIGNS = {"$": ("USD", "CAD", "AUD", "NZD", "HKD", "SGD", "MXN", "TWD"), "¥": ("JPY", "CNY")}
_SHARED_SIGNS |= {"dollar": _SHARED_SIGNS["$"], "kr": ("SEK", "NOK", "DKK")}
_OUTLYING = ["past-close", "open", "gap", "contribution", "share-of-move", "average-change", "previous-weight"]
_SUMS = frozenset({"value", "previous-value", "value-change", "quantity", "cost"})
_SHARES = frozenset({"change-pct", "weight", "target", "contribution", "share-of-move", "average-change"})
_NEVER_IN = {"money": _SHARES | {"previous-weight", "weight-change", "quantity"}, "percent": _SUMS, "points": _SUMS}
_MIXED_UP = {
    "price": "previous-close previous-value past-close open high low cost",
    "value": "previous-value cost",
    "previous-close": "price past-close open high low",
    "change-pct": "weight previous-weight target volume",
    "weight": "change-pct previous-weight target volume",
}
_ANY_MEASURE = """price value previous-close previous-value change value-change change-pct weight quantity cost gap
    contribution share-of-move"""
TELLING_DIGITS = 3
_COMMON = ["price", "value", "value-change", "change-pct", "weight", "quantity"]
_SCALES = (1, Decimal("0.01"), 100)
_MOST_PARTS = 12
_NEAR = Decimal("1.5")
_RELATED = ["distance", "difference"]

Match = tuple[Fact, Amount]
"""A fact, and its amount in the unit of the figure that it fits."""


def digits(figure: Figure) -> int:
    """How many digits it shows. The more, the less a match can be chance."""
    if figure.form != "digits":
        return 1
    shown = str(int(abs(figure.value) / figure.step))
    return len(shown if figure.step < figure.scale else shown.rstrip("0"))


def _periods_of(measure: str, periods: list[Period]) -> list[Period]:
    if measure in ("price", "value"):
        return [DAY, *(period for period in periods if period.end)]
    if measure in ("high", "low", "average-price", "volume", "distance"):
        return list(dict.fromkeys([*(period for period in periods[:4] if period.rule != "cost"), DAY]))
    return [DAY] if measure in _TIMELESS else periods


def _is_slip(said: str, true: str) -> bool:
    """One digit is wrong, or two have changed places."""
    wrong = [at for at in range(len(said)) if len(said) == len(true) and said[at] != true[at]]
    return len(wrong) == 1 or (len(wrong) == 2 and wrong[0] + 1 == wrong[1] and sorted(said) == sorted(true))


class Comparison:
    def __init__(self, binding: Binding) -> None:
        self.binding, self.bench, self.figure = binding, binding.bench, binding.figure
        self.subjects = binding.subjects or [self.bench.cast.whole]
        self.digits = digits(self.figure)
        self._low, self._high = self.figure.bounds()

    @property
    def is_telling(self) -> bool:
        """It shows too many digits to fit one of many facts by chance."""
        return self.digits + (self.figure.unit == "money") > TELLING_DIGITS

    @property
    def is_coarse(self) -> bool:
        """So few figures of its precision exist that any could be another holding's."""
        return abs(self.figure.value) < 15 * self.figure.step

    def facts(self, subjects: Iterable[Subject], measures: Iterable[str], periods: list[Period]) -> Iterator[Fact]:
        timed = [
            (name, _periods_of(name, periods)) for name in measures if name not in _NEVER_IN.get(self.figure.unit, ())
        ]
        for subject in subjects:
            for measure, own in timed:
                for period in own:
                    if measure == "distance":
                        yield from relations.distances(self.binding, subject, period)
                    elif measure == "difference":
                        yield from relations.differences(self.binding, subject, period)
                    else:
                        yield from self.bench.facts.of(subject, measure, period)

    def values(self, fact: Fact) -> list[Amount]:
        """The fact in the figure's own unit and currency. Empty where the two cannot be compared."""
        figure, amount = self.figure, fact.amount
        if not amount:
            return []
        if figure.unit == "plain":
            is_share = fact.unit in ("percent", "points")
            if not self.binding.label:
                is_quoted = fact.measure in ("price", "change", "previous-close", "high", "low", "distance")
                return [amount] if not is_share or (is_quoted and fact.unit == "points") else []
            scaled = amount / 100 if is_share else amount / 1000 if self._is_in_thousands else None
            return [amount, scaled] if scaled else [amount]
        if fact.unit == "plain":
            return [amount] if fact.measure in ("stated", "derived") else []
        if figure.unit != fact.unit and {figure.unit, fact.unit} != {"percent", "points"}:
            return []
        is_in_points = figure.unit == "percent" and fact.measure in ("change", "price") and fact.unit == "points"
        if is_in_points and not (fact.subject.holding and fact.subject.holding.kind == "rate"):
            return []
        return self._converted(fact) if figure.unit == "money" else [amount]

    @property
    def _is_in_thousands(self) -> bool:
        return says(self.binding.label, ("k", "000", "000s"))

    def _converted(self, fact: Fact) -> list[Amount]:
        portfolio, said, text = self.bench.portfolio, self.figure.currency, self.figure.text.lower().lstrip("+-−(")
        if not (said and fact.currency and portfolio.rates):
            is_other = said in ("EUR", "GBP") and fact.currency not in ("", said) and portfolio.is_currency_stated
            return [] if is_other else [fact.amount]
        shared = (codes for sign, codes in _SHARED_SIGNS.items() if text.startswith(sign) or f" {sign}" in text)
        meant = next(shared, (said,))
        rates = [found[0] for code in meant if code != fact.currency and (found := portfolio.rate(fact.currency, code))]
        if not portfolio.is_currency_stated:
            rates += [rate for rate, _ in portfolio.rates.values()][:MOST_TRIED]
        converted = [fact.amount * rate for rate in rates]
        is_as_given = fact.currency in meant or not rates or not portfolio.is_currency_stated
        return [fact.amount, *converted] if is_as_given else converted

    def fits(self, fact: Fact) -> Amount | None:
        for amount in self.values(fact):
            size = abs(amount.value)
            if self._low <= size <= self._high or size == self.figure.other_reading:
                return amount
            if self._low / 2 < size < self._high * 2 and max(self._low - size, size - self._high) <= self._give(
                fact, amount
            ):
                return amount
        return None

    def is_near(self, amount: Amount) -> bool:
        """A quick test, for which a fraction for a percentage, or pence for pounds, is near enough."""
        size = abs(amount.value)
        return any(self._low <= size * scale <= self._high for scale in _SCALES)

    def _give(self, fact: Fact, amount: Amount) -> Decimal:
        """A total of rounded parts may be one step from the rounded total."""
        is_sum = (len(fact.subject.members) > 1 or fact.measure in ("gap", "distance")) and fact.measure != "change-pct"
        is_rounded = self.digits >= TELLING_DIGITS and (self.figure.unit != "money" or self.figure.step >= 1)
        return amount.slack + (self.figure.step / 2 if is_sum and is_rounded else 0)

    def find(self, facts: Iterable[Fact]) -> Match | None:
        """The first that fits, in size and direction; failing that, the first that fits in size."""
        in_size = None
        for fact in facts:
            if (amount := self.fits(fact)) and not self._lacks_the_cash(fact):
                if self.agrees_in_direction(fact):
                    return fact, amount
                in_size = in_size or (fact, amount)
        return in_size

    def agrees_in_direction(self, fact: Fact) -> bool:
        word, way = self.binding.direction
        # A currency's name does not say which side of the pair it is.
        if not fact.is_signed or (fact.subject.holding and fact.subject.holding.kind == "fx"):
            return True
        is_sided = self.figure.signed or bool(word and not word.has(*DIRECTIONS))
        return way * fact.amount.value >= 0 or (fact.measure in ("distance", "difference", "gap") and not is_sided)

    def _lacks_the_cash(self, fact: Fact) -> bool:
        """It is counted without the cash, and the words say that the cash is in it."""
        binding, portfolio, sentence = self.binding, self.bench.portfolio, self.binding.sentence
        is_without = fact.is_variant or (fact.subject.kind == "invested" and self.subjects[0].kind == "portfolio")
        if not (is_without and portfolio.cash) or fact.currency not in ("", portfolio.currency):
            return False
        if fact.measure == "weight":
            return "account" in binding.near and not sentence.has("except", "invested")
        if fact.measure != "value" or not fact.subject.is_whole or sentence.has("except", "plus", "invested"):
            return False
        has_total, has_cash = (
            round(sum_.value) in self.bench.report_numbers for sum_ in (portfolio.total, portfolio.cash)
        )
        is_total = binding.clause.has("account") or (has_cash and says(binding.clause.tokens, ["total"]))
        is_said = (
            sentence.has("including") if sentence.has("cash") else is_total and not sentence.has("holding", "quantity")
        )
        return is_said and not has_total

    def leaves_out_the_cash(self) -> bool:
        facts = self.facts(self.subjects[:1], self.binding.measures, [DAY])
        return any(self._lacks_the_cash(fact) and self.fits(fact) for fact in facts)

    def _called_for(self) -> Iterator[Fact]:
        return self.facts(self.subjects, self.binding.measures or self.binding.any_measure, self.binding.periods)

    def expected(self) -> list[Fact]:
        return [fact for fact in self._called_for() if self.values(fact)]

    def first_reading(self) -> Match | None:
        return self.find(self._called_for())

    def second_reading(self) -> Match | None:
        """The measure that its words give, of another subject that they allow; or a column of the sources' own."""
        binding = self.binding
        measures = [name for name in binding.measures or binding.any_measure if name not in _RELATED]
        # The day's move is ours to work out, whatever a column says.
        is_of_the_day = binding.label and binding.is_understood and {"day", "move"} <= binding.near
        stated = self.facts([] if is_of_the_day else self.subjects, ["stated"], [DAY])
        return self.find(chain(stated, self.facts(binding.others, measures, binding.periods)))

    def blind_reading(self, is_firm: bool) -> Match | None:
        """What it could be whatever its words say. The firmer those and the fewer its digits, the less is tried."""
        return self.find(self._blind_facts(is_open=not (is_firm and self.binding.measures)))

    def _blind_facts(self, is_open: bool) -> Iterator[Fact]:
        binding, sentence, clause = self.binding, self.binding.sentence, self.binding.clause
        is_telling, around = self.is_telling and (is_open or not sentence.is_cell), self.bench.timing.around(sentence)
        own = [*binding.any_measure, *(_OUTLYING if is_telling else ())] if is_open or is_telling else []
        own = own if is_open else [name for name in own if name not in _mixed_up(binding.measures)]
        yield from self.facts(self.subjects, own, around)
        is_of_prices = is_telling and not binding.is_about_news
        if is_of_prices and (is_open or sentence.has("level", "than", "gap", *COMPARATORS)):
            yield from self.facts(self.subjects[:1], _RELATED, [DAY])
        is_worked_out = clause.is_supposed or sentence.has("quantity", "each_share", "company_news")
        if is_telling or (is_worked_out and (is_open or not clause.is_own)):
            for subject in dict.fromkeys([*self.subjects[:2], *sentence.subjects[:2], *sentence.context[:1]]):
                yield from relations.products(binding, subject)
        if is_of_prices and (is_open or not clause.is_named):
            yield from self.facts(binding.others[:12], binding.any_measure, around[:2])

    def is_true_of_something(self, expected: list[Fact]) -> bool:
        """Whether it states some other fact of the portfolio, so that it is our reading that may be wrong.

        Where the words leave no room at all, the usual mix-ups are no excuse, and nor is a match by chance.
        """
        binding, cast, named = self.binding, self.bench.cast, self.binding.sentence.named
        measures = list(dict.fromkeys([*_ANY_MEASURE.split(), *binding.measures]))
        everyone = [*cast.sample, *cast.groups[:MOST_TRIED], cast.cash]
        if binding.is_strict:
            mixed_up = _mixed_up([fact.measure for fact in expected])
            measures = [measure for measure in measures if measure not in mixed_up]
            subjects = [*self.subjects[:1], *([*everyone, cast.whole] if self.is_telling and not binding.label else [])]
        elif self.find(self.facts(binding.sentence.subjects[:3], ["distance"], [DAY])):
            return True
        else:
            subjects = [cast.whole, cast.invested, cast.risers, cast.fallers, *everyone, *binding.sentence.subjects]
            subjects += [several(named), cast.rest(named), *(cast.rest([item]) for item in named[:3])] if named else []
        if not (binding.is_strict and self.subjects[0].holding) and self.is_telling and self._is_a_subtotal(expected):
            return True
        periods = self.bench.timing.around(binding.sentence)[:6]
        return bool(self.find(self.facts(subjects, [name for name in measures if name != "difference"], periods)))

    def _is_a_subtotal(self, expected: list[Fact]) -> bool:
        """The sum over some of the holdings: an account, a theme or a pair that the sources do not name."""
        held, measure = self.bench.cast.whole.each, expected[0].measure.replace("price", "value")
        measure = "value-change" if "change" in measure else measure
        # With more subsets than that, one of them would fit by chance.
        if measure not in ("value", "value-change") or 2 ** len(held) * 8 > abs(self.figure.value) / self.figure.step:
            return False
        sums = [Decimal(0)]
        for part in [*self.bench.facts.of_each(held, measure).values(), self.bench.portfolio.cash][:_MOST_PARTS]:
            sums += [earlier + part.value for earlier in sums] if part else []
        return any(self._low <= abs(subtotal) <= self._high for subtotal in sums) and not self.leaves_out_the_cash()

    def displaced(self, proved: list[Fact]) -> list[Fact]:
        """The common fact of its subject whose place it takes: near it in size, and not given beside it.

        `proved` is what the figures beside it turned out to be. They must show that the talk is of this subject.
        """
        binding, subject = self.binding, self.subjects[0]
        family = {subject} if subject.holding else {subject, self.bench.cast.whole, self.bench.cast.cash}
        is_loose = binding.sentence.has("range", "rest", "except", "none", "not", "if") or self.figure.hedge in (
            "over",
            "under",
        )
        is_loose |= binding.is_of_an_unknown_sum
        is_loose |= binding.clause.has("all") or any(word.subject not in (None, subject) for word in binding.leading)
        if (
            is_loose
            or subject.kind in ("list", "group")
            or not any(fact.subject in family and fact.measure in _ANY_MEASURE for fact in proved)
        ):
            return []
        is_precise = self.digits + (self.figure.unit == "money") >= TELLING_DIGITS + (not binding.measures)
        if self.figure.form != "digits" or not (is_precise or binding.next_has("quantity")):
            return []
        given = {fact.measure for fact in proved if fact.subject == subject}
        measures = [name for name in _COMMON if name not in given and name in (binding.measures or binding.any_measure)]
        size = abs(self.figure.value)
        facts = (fact for fact in self.facts([subject], measures, [DAY]) if not fact.is_variant)
        near = 4 if binding.next_has("quantity") and has(binding.leading[-1:], "your") else _NEAR
        return [f for f in facts if any(size / near < abs(amount.value) < size * near for amount in self.values(f))]

    def mistyped(self) -> list[Fact]:
        """The facts that it is one slip of the pen away from, where it has too many digits for chance."""
        binding, step = self.binding, self.figure.step
        if self.digits <= TELLING_DIGITS + 1 or not binding.clause.is_named or binding.clause.is_supposed:
            return []
        facts, said = (
            self.facts(binding.subjects, binding.any_measure, [DAY]),
            str(round(abs(self.figure.value) / step)),
        )
        return [f for f in facts if any(_is_slip(said, str(round(abs(a.value) / step))) for a in self.values(f))]


def _mixed_up(measures: list[str]) -> set[str]:
    """The very mix-ups that are to be caught: yesterday's price for today's, the week's move for the day's."""
    return {*measures, *_MIXED_UP.get(measures[0], "").split()}
