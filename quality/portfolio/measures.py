"""What follows from the positions and their prices, by the names that queries and readers of claims use."""

from collections.abc import Sequence
from decimal import Decimal

from qualitygate.portfolio.amounts import UNKNOWN, Amount, total
from qualitygate.portfolio.model import Holding, Portfolio


def holding_measures(holding: Holding) -> dict[str, Amount]:
    """`change` is a share's move in its quote; `day_gain` is the position's, in the portfolio's currency."""
    given = ("price", "previous_close", "change", "change_pct", "quantity", "value", "weight_pct", "target_pct")
    gain = _gain(holding)
    return {name: holding[name] for name in given} | {
        "adjusted_change_pct": holding["adjusted_change_pct"],
        "day_gain": _day_gain(holding),
        "cost": holding["cost"] if gain else UNKNOWN,
        "gain": gain,
        "gain_pct": gain.percent_of(abs(holding["cost"])),
    }


def sum_measures(holdings: Sequence[Holding], portfolio: Portfolio) -> dict[str, Amount]:
    value = total(holding["value"] if holding.fx else UNKNOWN for holding in holdings).settled()
    day_gain, gain = total(map(_day_gain, holdings)), total(map(_gain, holdings))
    return {
        "positions": Amount(Decimal(len(holdings))),
        "value": value,
        "weight_pct": value.percent_of(portfolio.total.settled()),
        "day_gain": day_gain,
        "change_pct": day_gain.settled().percent_of(abs(value - day_gain.settled())),
        "gain": gain,
        "gain_pct": gain.settled().percent_of(abs(value - gain.settled())),
    }


def portfolio_measures(portfolio: Portfolio) -> dict[str, Amount]:
    sums, whole = sum_measures(portfolio.holdings, portfolio), portfolio.total
    moves = [holding.change_pct for holding in portfolio.holdings]
    day_gain = sums["day_gain"].settled()
    return {
        "total": whole,
        "invested": portfolio.invested if portfolio.cash else UNKNOWN,
        "cash": portfolio.cash,
        "cash_pct": portfolio.cash.percent_of(whole.settled()),
        "day_gain": sums["day_gain"],
        "change_pct": day_gain.percent_of(whole.settled() - day_gain),
        **{name: sums[name] for name in ("gain", "gain_pct", "positions")},
        "risers": UNKNOWN if None in moves else Amount(Decimal(sum(move > 0 for move in moves if move))),
        "fallers": UNKNOWN if None in moves else Amount(Decimal(sum(move < 0 for move in moves if move))),
    }


def _day_gain(holding: Holding) -> Amount:
    """At today's exchange rate."""
    return holding["quantity"] * holding["change"] * holding.unit * holding.fx


def _gain(holding: Holding) -> Amount:
    """Unknown for a foreign holding, whose cost was paid at a rate that the sources do not give."""
    return holding["value"] - holding["cost"] if holding.fx.value == 1 else UNKNOWN
