"""Numbers that remember where they came from, so that every result can show its cells and its arithmetic."""

import operator
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import TypeAlias

from qualitygate.sources.model import Table
from qualitygate.verdict import Evidence

Cell: TypeAlias = tuple[Table, int, int]
Operand: TypeAlias = "Amount | Decimal | int"

_ZERO = Decimal(0)
_MOST_CELLS = 4
_MOST_TERMS = 12
_DEEPEST_WORKING = 3


class Amount:
    """A number that was read or derived. An unknown one is false, and whatever is derived from it is unknown too."""

    __slots__ = ("known", "operands", "origin", "owner", "sign", "slack", "value")

    def __init__(
        self,
        value: Decimal | None = None,
        origin: Cell | Evidence | None = None,
        sign: str = "",
        operands: tuple["Amount", ...] = (),
        slack: Decimal = _ZERO,
        owner: str = "",
    ) -> None:
        self.known = value is not None
        self.value = _ZERO if value is None else value
        self.origin = origin
        self.sign = sign
        self.operands = operands
        self.slack = slack
        """How far the true number may lie from `value`, where it rests on one that a source rounded."""
        self.owner = owner
        """The holding that it belongs to, by which a sum names its terms."""

    def __bool__(self) -> bool:
        return self.known

    def __repr__(self) -> str:
        return f"Amount({self.number})"

    def __abs__(self) -> "Amount":
        return self if self.value >= 0 else Amount(-self.value, None, "=", (self,), self.slack, self.owner)

    def __add__(self, other: Operand) -> "Amount":
        return self._combine("+", operator.add, other)

    def __sub__(self, other: Operand) -> "Amount":
        return self._combine("−", operator.sub, other)

    def __mul__(self, other: Operand) -> "Amount":
        return self._combine("×", operator.mul, other)

    def __truediv__(self, other: Operand) -> "Amount":
        return self._combine("÷", operator.truediv, other)

    def _combine(self, sign: str, apply: Callable[[Decimal, Decimal], Decimal], other: Operand) -> "Amount":
        other = other if isinstance(other, Amount) else Amount(Decimal(other))
        if not (self.known and other.known) or (sign == "÷" and not other.value):
            return UNKNOWN
        if sign in "×÷" and other.value == 1 and not other.origin:
            return self
        value, slack = apply(self.value, other.value), self.slack + other.slack
        if slack and sign in "×÷":
            slack = self.slack * abs(other.value) + other.slack * abs(self.value)
            slack = slack / other.value**2 if sign == "÷" else slack
        is_own = sign in "×÷" or other.owner == self.owner or not (other.owner or other.origin or other.operands)
        return Amount(value, None, sign, (self, other), slack, self.owner if is_own else "")

    def of(self, owner: str) -> "Amount":
        """The same number, as one of that holding's."""
        return Amount(self.value, self.origin, self.sign, self.operands, self.slack, owner) if self.known else self

    def rounded(self) -> "Amount":
        """The same number, taken as rounded to its last digit."""
        exponent = self.value.as_tuple().exponent
        return Amount(self.number, self.origin, slack=Decimal(1).scaleb(int(exponent)) / 2)

    def percent_of(self, whole: "Amount") -> "Amount":
        return self / whole * 100

    def settled(self) -> "Amount":
        """The same number, which later arithmetic shows as a number and not as its own working."""
        return Amount(self.value, None, "=", (self,), self.slack, self.owner) if self.operands else self

    @property
    def number(self) -> Decimal | None:
        return self.value if self.known else None

    @property
    def working(self) -> str:
        """Such as `(49.35 − 48.20) ÷ 48.20 × 100 = 2.3859`. Empty for a number that was simply read."""
        if self.sign == "=":
            return self.operands[0].working
        return f"{self._expression(0)} = {with_separators(self.value)}" if self.operands else ""

    def _expression(self, depth: int) -> str:
        if not self.operands or self.sign == "=" or depth == _DEEPEST_WORKING:
            return with_separators(self.value)
        terms = []
        for position, operand in enumerate(self.operands[:_MOST_TERMS]):
            term = operand._expression(depth + 1)
            is_looser = operand.sign in ("+", "−") and self.sign != "+"
            needs_brackets = " " in term and (is_looser or (position and self.sign == "÷"))
            term = f"({term})" if needs_brackets or (position and term[0] == "-") else term
            is_named = self.sign == "+" and operand.owner and not self.owner
            terms.append(f"{term} ({operand.owner})" if is_named else term)
        more = len(self.operands) - _MOST_TERMS
        return f" {self.sign} ".join([*terms, f"{more:,} more"] if more > 0 else terms)

    def _cells(self) -> list[tuple[Cell | Evidence, str]]:
        """Each cell that it rests on, once and in order, with the holding that it belongs to."""
        found: dict[object, tuple[Cell | Evidence, str]] = {}
        waiting, seen = [(self, "")], set()
        while waiting:
            amount, owner = waiting.pop()
            if amount not in seen:
                seen.add(amount)
                owner, origin = amount.owner or owner, amount.origin
                if origin:
                    found.setdefault(id(origin) if isinstance(origin, Evidence) else origin, (origin, owner))
                waiting += [(operand, owner) for operand in reversed(amount.operands)]
        return list(found.values())

    def evidence(self, subject: str = "") -> list[Evidence]:
        """The arithmetic, if there is any, and the first few cells that it rests on.

        Where they are of several holdings, each names its own. The last says how many more there are.
        """
        found = [Evidence(place=subject, arithmetic=working)] if (working := self.working) else []
        cells = self._cells()
        is_mixed = len({owner for _, owner in cells}) > 1
        for number, (origin, owner) in enumerate(cells[:_MOST_CELLS], 1):
            cell = origin if isinstance(origin, Evidence) else origin[0].evidence(origin[1], origin[2])
            place = f"{cell.place} ({owner})" if is_mixed and owner else cell.place
            if number == _MOST_CELLS and (more := len(cells) - number):
                place += f", and {more:,} more cell{'s' * (more > 1)}"
            found.append(cell.model_copy(update={"place": place}))
        return found


UNKNOWN = Amount()
UNITY = Amount(Decimal(1))
HUNDREDTH = Amount(Decimal("0.01"))


def total(amounts: Iterable[Amount]) -> Amount:
    """The sum. Unknown where any part is unknown, or where there are no parts."""
    parts = tuple(amounts)
    if not parts or not all(parts):
        return UNKNOWN
    if len(parts) == 1:
        return parts[0]
    value, slack = sum((part.value for part in parts), _ZERO), sum((part.slack for part in parts), _ZERO)
    owner = parts[0].owner if all(part.owner == parts[0].owner for part in parts) else ""
    return Amount(value, None, "+", tuple(part.settled() for part in parts), slack, owner)


def is_nearer(one: Amount, other: Amount, goal: Amount) -> bool:
    """Whether `one` is nearer than `other` to the size of `goal`."""
    if not (one.value and other.value and goal.value):
        return False
    ratios = [abs(amount.value / goal.value) for amount in (one, other)]
    return max(ratios[0], 1 / ratios[0]) < max(ratios[1], 1 / ratios[1])


def with_separators(value: Decimal, places: int = 4) -> str:
    """With thousands separators, and no more decimals than a reader needs."""
    exponent = value.as_tuple().exponent
    if not isinstance(exponent, int) or exponent >= -2:
        return f"{value:,f}"
    places = max(places, 2 - value.adjusted()) if abs(value) < 100 else min(places, 2)
    whole, _, decimals = f"{value:,.{min(places, 12)}f}".partition(".")
    return f"{whole}.{decimals.rstrip('0').ljust(2, '0')}" if decimals else whole
