"""Numbers that remember where they came from, so that every result can show its cells and its arithmetic."""

import operator
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from itertools import islice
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

    __slots__ = ("known", "operands", "origin", "sign", "slack", "value")

    def __init__(
        self,
        value: Decimal | None = None,
        origin: Cell | Evidence | None = None,
        sign: str = "",
        operands: tuple["Amount", ...] = (),
        slack: Decimal = _ZERO,
    ) -> None:
        self.known = value is not None
        self.value = _ZERO if value is None else value
        self.origin = origin
        self.sign = sign
        self.operands = operands
        self.slack = slack
        """How far the true number may lie from `value`, where it rests on one that a source rounded."""

    def __bool__(self) -> bool:
        return self.known

    def __repr__(self) -> str:
        return f"Amount({self.number})"

    def __abs__(self) -> "Amount":
        return self if self.value >= 0 else Amount(-self.value, None, "=", (self,), self.slack)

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
        return Amount(value, None, sign, (self, other), slack)

    def rounded(self) -> "Amount":
        """The same number, taken as rounded to its last digit."""
        exponent = self.value.as_tuple().exponent
        return Amount(self.number, self.origin, slack=Decimal(1).scaleb(int(exponent)) / 2)

    def percent_of(self, whole: "Amount") -> "Amount":
        return self / whole * 100

    def settled(self) -> "Amount":
        """The same number, which later arithmetic shows as a number and not as its own working."""
        return Amount(self.value, None, "=", (self,), self.slack) if self.operands else self

    @property
    def number(self) -> Decimal | None:
        return self.value if self.known else None

    @property
    def working(self) -> str:
        """Such as `(49.35 − 48.20) ÷ 48.20 × 100 = 2.3859`. Empty for a number that was simply read."""
        if self.sign == "=":
            return self.operands[0].working
        return f"{self._expression(0)} = {plain(self.value)}" if self.operands else ""

    def _expression(self, depth: int) -> str:
        if not self.operands or self.sign == "=" or depth == _DEEPEST_WORKING:
            return plain(self.value)
        terms = []
        for position, operand in enumerate(self.operands[:_MOST_TERMS]):
            term = operand._expression(depth + 1)
            is_looser = operand.sign in ("+", "−") and self.sign != "+"
            needs_brackets = " " in term and (is_looser or (position and self.sign == "÷"))
            terms.append(f"({term})" if needs_brackets or (position and term[0] == "-") else term)
        return f" {self.sign} ".join(terms + ["…"] * (len(self.operands) > _MOST_TERMS))

    def _origins(self) -> Iterator[Cell | Evidence]:
        if self.origin:
            yield self.origin
        for operand in self.operands:
            yield from operand._origins()

    def evidence(self, subject: str = "") -> list[Evidence]:
        """The arithmetic, if there is any, and the first few cells that it rests on."""
        found = [Evidence(place=subject, arithmetic=working)] if (working := self.working) else []
        seen: list[Cell | Evidence] = []
        for origin in islice(self._origins(), 4 * _MOST_CELLS):
            if len(seen) < _MOST_CELLS and origin not in seen:
                seen.append(origin)
                found.append(origin if isinstance(origin, Evidence) else origin[0].evidence(origin[1], origin[2]))
        return found


UNKNOWN = Amount()
ONE = Amount(Decimal(1))
HUNDREDTH = Amount(Decimal("0.01"))


def total(amounts: Iterable[Amount]) -> Amount:
    """The sum. Unknown where any part is unknown, or where there are no parts."""
    parts = tuple(amounts)
    if not parts or not all(parts):
        return UNKNOWN
    if len(parts) == 1:
        return parts[0]
    value, slack = sum((part.value for part in parts), _ZERO), sum((part.slack for part in parts), _ZERO)
    return Amount(value, None, "+", tuple(part.settled() for part in parts), slack)


def plain(value: Decimal, places: int = 4) -> str:
    """With thousands separators, and no more decimals than a reader needs."""
    exponent = value.as_tuple().exponent
    if not isinstance(exponent, int) or exponent >= -2:
        return f"{value:,f}"
    places = max(places, 2 - value.adjusted()) if abs(value) < 100 else min(places, 2)
    whole, _, decimals = f"{value:,.{min(places, 12)}f}".partition(".")
    return f"{whole}.{decimals.rstrip('0').ljust(2, '0')}" if decimals else whole
