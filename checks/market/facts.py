"""Everything that can truly be said of a subject, by measure and period."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from qualitygate.checks.market.subjects import Cast, Subject, one, part_of
from qualitygate.portfolio.amounts import ONE, UNKNOWN, Amount, total
from qualitygate.portfolio.model import Holding
from qualitygate.portfolio.periods import DAY, Period
from qualitygate.portfolio.reading.sheets import Sheet, read_sheet
from qualitygate.sources.model import Table
from qualitygate.text.figures import Unit
from qualitygate.text.vocabulary import word_set

SIGNED = word_set("change value-change change-pct contribution gap weight-change distance difference")
_FEW = 20
_STILL = Decimal("0.05")
_RANGES = (5, 10, 20, 22, 30, 50, 200, 252)


class Fact(NamedTuple):
    subject: Subject
    measure: str
    amount: Amount
    unit: Unit
    period: Period = DAY
    currency: str = ""
    is_variant: bool = False
    """A fair way to count it, though not the first: without cash, or in the holding's own currency."""

    @property
    def is_signed(self) -> bool:
        return self.measure in SIGNED

    @property
    def label(self) -> str:
        measure = self.measure.replace("-pct", "").replace("-", " ")
        is_timed = self.period != DAY or "change" in measure
        return f"{self.subject.label}, {measure}{' ' + self.period.label if is_timed else ''}"


class Entry(NamedTuple):
    amount: Amount
    unit: Unit
    currency: str = ""
    is_variant: bool = False


Entries = Iterator[Entry]


class Facts:
    """Each measure is the method of that name."""

    def __init__(self, cast: Cast) -> None:
        self.cast, self.portfolio = cast, cast.portfolio
        self._known: dict[tuple[Subject, str, Period], list[Fact]] = {}
        self._columns: dict[tuple[int, str, Period], tuple[list[Subject], dict[Subject, Amount]]] = {}
        self._moved: dict[tuple[Subject, int, Period], dict[Subject, Amount] | None] = {}
        self._sheets: dict[Table, Sheet] = {}
        self._worths: dict[tuple[Subject, Period, bool], tuple[Amount, Amount]] = {}

    def of(self, subject: Subject, measure: str, period: Period = DAY) -> list[Fact]:
        key = subject, measure, period
        if (known := self._known.get(key)) is None:
            entries = getattr(self, "_" + measure.replace("-", "_"))(subject, period)
            known = self._known[key] = [
                Fact(subject, measure, e.amount, e.unit, period, *e[2:]) for e in entries if e.amount
            ]
        return known

    def knows(self, measure: str) -> bool:
        return hasattr(self, "_" + measure.replace("-", "_"))

    def first(self, subject: Subject, measure: str, period: Period = DAY) -> Amount:
        if measure == "change-pct" and period is DAY and subject.holding:
            return subject.holding["change_pct"]
        facts = self.of(subject, measure, period)
        return facts[0].amount if facts else UNKNOWN

    def of_each(self, subjects: list[Subject], measure: str, period: Period = DAY) -> dict[Subject, Amount]:
        """The first amount of each subject. Kept for a long list, which one report may ask about many times."""
        if len(subjects) <= _FEW:
            return {subject: self.first(subject, measure, period) for subject in subjects}
        key = id(subjects), measure, period
        if key not in self._columns:
            self._columns[key] = subjects, {subject: self.first(subject, measure, period) for subject in subjects}
        return self._columns[key][1]

    def moved(self, group: Subject, way: int, period: Period) -> dict[Subject, Amount] | None:
        """The members that rose, fell or stood still, with their moves. None where a move is unknown."""
        if (group, way, period) not in self._moved:
            moves = self.of_each(group.each, "change-pct", period)
            found = {
                each: pct for each, pct in moves.items() if (pct.value * way > 0 if way else abs(pct.value) < _STILL)
            }
            self._moved[group, way, period] = found if all(moves.values()) else None
        return self._moved[group, way, period]

    def quoted(self, holding: Holding, amount: Amount, *, is_change: bool = False) -> Entries:
        """A price, or a difference of prices, in each way that it is written."""
        if holding.kind == "rate":
            yield Entry(amount, "points" if is_change else "percent")
        elif holding.kind == "index":
            yield Entry(amount, "points")
        elif holding.unit is ONE or holding.unit.value > 1:
            yield Entry(amount, "money", holding.currency)
        else:
            yield Entry(amount * holding.unit, "money", holding.currency)
            # Pence or cents as the source writes them; or a bond's price per hundred.
            yield Entry(amount, "plain" if holding.currency == "GBP" else "money", holding.currency, True)

    def worth(self, subject: Subject, period: Period, *, at_old_rate: bool = False) -> tuple[Amount, Amount]:
        """The value of its members at the start and the end of a period, in the portfolio's currency."""
        key = subject, period, at_old_rate
        if key not in self._worths:
            pairs = [self._worth_of(item, period, at_old_rate) for item in subject.members]
            is_addable = subject.holding or all(item.fx for item in subject.members)
            before, after = (total(pair[side] for pair in pairs if is_addable).settled() for side in (0, 1))
            self._worths[key] = before, after
        return self._worths[key]

    @staticmethod
    def _worth_of(item: Holding, period: Period, at_old_rate: bool) -> tuple[Amount, Amount]:
        if period.rule == "cost":
            return item["cost"], item["value"]
        start, end = period.closes(item)
        size = item["quantity"] * item.unit or (item["value"] / item["price"] / (item.fx or ONE))
        rate = item.fx or ONE
        after = size * end * rate if period.end else item["value"]
        return size * start * (item.previous_fx if at_old_rate and item.previous_fx else rate), after

    def _money(self, subject: Subject, amount: Amount, *, is_variant: bool = False) -> Entries:
        first = subject.members[0] if subject.members else None
        is_unconverted = first and subject.holding and not first.fx
        yield Entry(
            amount, "money", first.currency if first and is_unconverted else self.portfolio.currency, is_variant
        )
        if first and first.fx is not ONE and all(item.currency == first.currency for item in subject.members):
            yield Entry(amount / first.fx, "money", first.currency, True)

    def _with_cash(self, subject: Subject, amount: Amount) -> list[Amount]:
        has_cash = subject.kind == "portfolio" and self.portfolio.cash
        return [amount + self.portfolio.cash, amount] if has_cash else [amount]

    def _starts(self, subject: Subject, period: Period) -> list[Amount]:
        has_old_rate = period == DAY and any(item.previous_fx and item.fx is not ONE for item in subject.members)
        return [self.worth(subject, period, at_old_rate=old)[0] for old in (False, True)[: 1 + has_old_rate]]

    def _price(self, subject: Subject, period: Period) -> Entries:
        if holding := subject.holding:
            yield from self.quoted(holding, period.closes(holding)[1])

    def _previous_close(self, subject: Subject, period: Period) -> Entries:
        if holding := subject.holding:
            yield from self.quoted(holding, period.closes(holding)[0])
            if holding.splits and len(holding.bars) > 1:
                yield from self.quoted(holding, holding.bars[-2].amount)

    def _change(self, subject: Subject, period: Period) -> Entries:
        if holding := subject.holding:
            start, end = period.closes(holding)
            yield from self.quoted(holding, end - start, is_change=True)

    def _change_pct(self, subject: Subject, period: Period) -> Entries:
        if holding := subject.holding:
            start, end = period.closes(holding)
            pct = (end - start).percent_of(start.settled())
            yield Entry(holding["change_pct"] if period == DAY else pct, "percent")
            if period == DAY:
                yield Entry(pct, "percent", is_variant=True)
            if holding.fx is ONE and period.rule != "cost":
                return
        end = self.worth(subject, period)[1]
        for start in self._starts(subject, period):
            bases = [start] if period.rule == "cost" else self._with_cash(subject, start)
            for at, base in enumerate(bases):
                yield Entry((end - start).percent_of(base.settled()), "percent", is_variant=bool(at or holding))

    def _value(self, subject: Subject, period: Period) -> Entries:
        if subject.kind == "cash":
            yield from self._money(subject, self.portfolio.cash)
            return
        for at, amount in enumerate(self._with_cash(subject, self.worth(subject, period)[1])):
            yield from self._money(subject, amount, is_variant=at > 0)
        if holding := subject.holding:
            for quantity, _ in holding.lots[:20]:
                yield from self._money(subject, part_of(holding, quantity)["value"], is_variant=True)
        elif len({item.currency for item in subject.members}) == 1 and not subject.members[0].fx:
            yield Entry(total(item["value"] for item in subject.members), "money", subject.members[0].currency)

    def _previous_value(self, subject: Subject, period: Period) -> Entries:
        for start in self._starts(subject, period):
            for amount in self._with_cash(subject, start):
                yield from self._money(subject, amount)

    def _value_change(self, subject: Subject, period: Period) -> Entries:
        for start in self._starts(subject, period):
            yield from self._money(subject, self.worth(subject, period)[1] - start)

    def _quantity(self, subject: Subject, period: Period) -> Entries:
        if holding := subject.holding:
            yield Entry(holding["quantity"], "plain")
            yield from (Entry(quantity, "plain", is_variant=True) for quantity, _ in holding.lots[:20])
            yield from (
                Entry(holding["quantity"] / ratio, "plain", is_variant=True) for ratio in holding.splits.values()
            )

    def _cost(self, subject: Subject, period: Period) -> Entries:
        if holding := subject.holding:
            yield from self.quoted(holding, holding["unit_cost"])
        yield from self._money(subject, total(item["cost"] for item in subject.members))

    def _weight(self, subject: Subject, period: Period) -> Entries:
        value = self.first(self.cast.invested if subject.is_whole else subject, "value").settled()
        stated = subject.holding["weight_pct"] if subject.holding else UNKNOWN
        yield Entry(value.percent_of(self.portfolio.total.settled()) or stated, "percent")
        if self.portfolio.cash:
            yield Entry(value.percent_of(self.portfolio.invested.settled()), "percent", is_variant=True)

    def _previous_weight(self, subject: Subject, period: Period) -> Entries:
        start = self.portfolio.cash if subject.kind == "cash" else self.worth(subject, period)[0]
        for whole in self._with_cash(self.cast.whole, self.worth(self.cast.whole, period)[0]):
            yield Entry(start.percent_of(whole.settled()), "percent")

    def _weight_change(self, subject: Subject, period: Period) -> Entries:
        yield Entry(self.first(subject, "weight") - self.first(subject, "previous-weight", period), "points")

    def _contribution(self, subject: Subject, period: Period) -> Entries:
        change = self.first(subject, "value-change", period).settled()
        for whole in self._with_cash(self.cast.whole, self.worth(self.cast.whole, period)[0]):
            yield Entry(change.percent_of(whole.settled()), "points")

    def _share_of_move(self, subject: Subject, period: Period) -> Entries:
        change = self.first(subject, "value-change", period).settled()
        for whole in (self.cast.whole, self.cast.risers if change.value > 0 else self.cast.fallers):
            yield Entry(change.percent_of(self.first(whole, "value-change", period).settled()), "percent")

    def _target(self, subject: Subject, period: Period) -> Entries:
        named = self.portfolio.targets.get(subject.label.lower(), UNKNOWN)
        yield Entry(named or total(item["target_pct"] for item in subject.members), "percent")

    def _gap(self, subject: Subject, period: Period) -> Entries:
        target = self.first(subject, "target")
        for weight in self.of(subject, "weight") if target else ():
            yield Entry(weight.amount.settled() - target, "points")
        for whole in (self.portfolio.total, self.portfolio.invested) if target else ():
            yield from self._money(subject, self.first(subject, "value").settled() - whole.settled() * target / 100)

    def _average_change(self, subject: Subject, period: Period) -> Entries:
        if len(subject.members) > 1:
            moves = [self.first(one(item), "change-pct", period) for item in subject.members]
            yield Entry(total(moves) / len(moves), "percent")
            if all(moves):
                ordered, middle = sorted(moves, key=lambda move: move.value), len(moves) // 2
                yield Entry(total([ordered[middle], ordered[~middle]]) / 2, "percent")
                yield Entry(total(Amount(abs(move.value)) for move in moves) / len(moves), "percent")

    def _open(self, subject: Subject, period: Period) -> Entries:
        if holding := subject.holding:
            yield from self.quoted(holding, holding["open"])

    def _series(self, holding: Holding, name: str, length: int) -> list[Amount]:
        """The last values of one column of its history."""
        bars = holding.bars[-length:]
        if name == "price" or not bars:
            return [holding.adjusted(bar) for bar in bars]
        if (table := bars[-1].table) not in self._sheets:
            self._sheets[table] = read_sheet(table)
        sheet = self._sheets[table]
        own = (bar for bar in bars if bar.table is sheet.table and bar.column == sheet.fields.get("price"))
        return [amount for bar in own if (amount := sheet.amount(bar.row, name))]

    def _lengths(self, holding: Holding, period: Period) -> list[int]:
        size = len(holding.bars)
        own = period.sessions or (sum(bar.day > period.start for bar in holding.bars[-400:]) if period.start else 0)
        return list(dict.fromkeys(min(size, length) for length in ([own] if own else [400, *_RANGES])))

    def _extreme(self, subject: Subject, period: Period, name: str) -> Entries:
        if holding := subject.holding:
            for amount in [*(a for column, a in holding.extras.items() if name in column.lower()), holding[name]]:
                yield from self.quoted(holding, amount)
            pick = max if name == "high" else min
            for column in ("price", name):
                series = self._series(holding, column, 400)
                for length in self._lengths(holding, period) if len(series) > 1 else ():
                    for part in filter(None, (series[-length:], series[-length - 1 : -1])):
                        yield from self.quoted(holding, pick(part, key=lambda amount: amount.value))

    def _high(self, subject: Subject, period: Period) -> Entries:
        return self._extreme(subject, period, "high")

    def _low(self, subject: Subject, period: Period) -> Entries:
        return self._extreme(subject, period, "low")

    def _averages(self, holding: Holding, period: Period, column: str) -> Iterator[Amount]:
        series = self._series(holding, column, 400)
        for length in self._lengths(holding, period) if len(series) > 1 else ():
            for part in filter(None, (series[-length:], series[-length - 1 : -1])):
                yield (total(part) / len(part)).settled()

    def _average_price(self, subject: Subject, period: Period) -> Entries:
        if holding := subject.holding:
            for average in self._averages(holding, period, "price"):
                yield from self.quoted(holding, average)

    def _volume(self, subject: Subject, period: Period) -> Entries:
        if (holding := subject.holding) and (volume := holding["volume"]):
            yield Entry(volume, "plain")
            stated = [amount for name, amount in holding.extras.items() if "vol" in name.lower()]
            for usual in (*stated, *self._series(holding, "volume", 2)[:1], *self._averages(holding, period, "volume")):
                yield Entry(usual, "plain", is_variant=True)
                yield Entry(volume / usual, "times")
                yield Entry((volume - usual).percent_of(usual), "percent")

    def _past_close(self, subject: Subject, period: Period) -> Entries:
        if holding := subject.holding:
            for close in self._series(holding, "price", 30):
                yield from self.quoted(holding, close)

    def _stated(self, subject: Subject, period: Period) -> Entries:
        """Numbers that the sources give under names of their own."""
        holding = subject.holding
        of_account = [*self.portfolio.stated.values(), *(self.portfolio.targets.values() if subject.is_whole else ())]
        for amount in holding.extras.values() if holding else of_account if subject.kind != "group" else ():
            yield Entry(amount, "plain")
            if holding and holding.unit is not ONE:
                yield Entry(amount * holding.unit, "money", holding.currency)
            if abs(amount.value) < Decimal(1):
                yield Entry(amount * 100, "percent")
        if holding and holding.fx is not ONE:
            yield from (Entry(rate, "plain") for rate in (holding.fx, ONE / holding.fx))
