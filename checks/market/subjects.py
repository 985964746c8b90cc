"""Who a figure can be about: a holding, several, a sector, the cash or the whole."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from qualitygate.checks.market.language.lexicon import GROUP_SYNONYMS, NATIONALITIES
from qualitygate.portfolio.amounts import Amount
from qualitygate.portfolio.model import Holding, Portfolio
from qualitygate.portfolio.names import NameIndex

_MOST_IN_A_REMAINDER = 200
MOST_TRIED = 60
"""How many holdings or groups are tried where the words name none."""


@dataclass(frozen=True)
class Subject:
    kind: Literal["holding", "list", "group", "invested", "portfolio", "cash"]
    label: str
    members: tuple[Holding, ...] = ()

    def __hash__(self) -> int:
        return hash(self.label)

    @property
    def holding(self) -> Holding | None:
        return self.members[0] if self.kind == "holding" else None

    @cached_property
    def each(self) -> list["Subject"]:
        return [one(item) for item in self.members]

    @property
    def is_whole(self) -> bool:
        return self.kind in ("portfolio", "invested")


def one(holding: Holding) -> Subject:
    return Subject("holding", holding.label, (holding,))


def several(holdings: Iterable[Holding]) -> Subject:
    members = tuple(dict.fromkeys(holdings))
    if len(members) == 1:
        return one(members[0])
    return Subject("list", " + ".join(member.label for member in members[:6]), members)


def part_of(holding: Holding, quantity: Amount) -> Holding:
    """One lot of a position."""
    share = quantity / holding["quantity"]
    scaled = {name: (holding[name] * share).settled() for name in ("value", "cost", "weight_pct")}
    return replace(holding, amounts=holding.amounts | scaled | {"quantity": quantity}, lots=[])


class Cast:
    """The subjects that one portfolio offers."""

    def __init__(self, portfolio: Portfolio) -> None:
        self.portfolio = portfolio
        held = tuple(portfolio.holdings)
        self.whole = Subject("portfolio", "the portfolio", held)
        self.invested = Subject("invested", "the holdings", held)
        self.cash = Subject("cash", "cash")
        self.risers = Subject("group", "the risers", tuple(item for item in held if item["change_pct"].value > 0))
        self.fallers = Subject("group", "the fallers", tuple(item for item in held if item["change_pct"].value < 0))

    @cached_property
    def groups(self) -> list[Subject]:
        members: dict[str, list[Holding]] = defaultdict(list)
        for item in self.portfolio.holdings:
            for quantity, names in item.lots:
                for name in filter(None, names):
                    members[name].append(part_of(item, quantity))
            for name in () if item.lots else dict.fromkeys(item.groups.values()):
                members[name].append(item)
        return [Subject("group", name, tuple(items)) for name, items in members.items()]

    @cached_property
    def currencies(self) -> list[Subject]:
        members = defaultdict(list)
        for item in self.portfolio.holdings:
            members[item.currency].append(item)
        found = [Subject("group", code, tuple(items)) for code, items in members.items()]
        return found if len(found) > 1 else []

    @cached_property
    def group_names(self) -> NameIndex[Subject]:
        def spellings(name: str) -> list[str]:
            name = name.lower()
            return [name, name.removesuffix("s") if name.endswith("s") else name + "s", *GROUP_SYNONYMS.get(name, ())]

        # The name of the only account is that of the whole.
        is_whole = [len(group.members) == len(self.whole.members) for group in self.groups]
        named = [
            (self.whole if whole else group, spellings(group.label), group.label)
            for group, whole in zip(self.groups, is_whole, strict=True)
        ]
        taken = {group.label.lower() for group in self.groups}
        for group in self.currencies:
            names = [name for name in NATIONALITIES.get(group.label, ()) if name.lower() not in taken]
            nouns = ("holdings", "stocks", "shares", "positions", "names", "side", "sleeve", "listed")
            named.append((group, [f"{name} {noun}" for name in names for noun in nouns], ""))
        return NameIndex(named)

    @cached_property
    def held(self) -> frozenset[Holding]:
        return frozenset(self.whole.members)

    @cached_property
    def sample(self) -> list[Subject]:
        """The instruments that are tried where the words name none."""
        first = [*self.whole.members[:MOST_TRIED], *self.portfolio.instruments[:MOST_TRIED]]
        return [one(item) for item in dict.fromkeys(first)][:MOST_TRIED]

    def peers(self, subject: Subject) -> list[Subject]:
        """Those that it is ranked among."""
        if subject.kind != "group" and self.held.issuperset(subject.members):
            return self.whole.each
        if subject.kind != "group":
            return [one(item) for item in self.portfolio.instruments if item.kind == subject.members[0].kind]
        first = subject.members[0].groups if subject.members else {}
        columns = [column for column, name in first.items() if name == subject.label]
        names = {item.groups.get(column) for item in self.portfolio.holdings for column in columns}
        return [group for group in self.groups if group.label in names]

    @cached_property
    def _by_size(self) -> list[Holding]:
        return sorted(self.portfolio.holdings, key=lambda item: -item["value"].value)

    def largest_and_smallest(self, count: int) -> list[Subject]:
        held = self._by_size
        return [several(held[:count]), several(held[-count:])] if 1 < count < len(held) else []

    def rest(self, named: Iterable[Holding]) -> Subject:
        left_out = set(named)
        held = self.portfolio.holdings if len(self.portfolio.holdings) <= _MOST_IN_A_REMAINDER else ()
        return Subject("group", "the rest", tuple(item for item in held if item not in left_out))
