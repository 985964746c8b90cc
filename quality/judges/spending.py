"""What the models have cost: tokens as the services counted them, and money by the user's prices."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta
from typing import get_args

from qualitygate.judges.tokens import DailyTokens, Tokens
from qualitygate.settings.judge import JudgeName, Price

DAYS = 30
_CACHE_READ, _CACHE_WRITE = 0.1, 1.25  # times the price of input, as Anthropic charges


@dataclass(frozen=True)
class Spending:
    provider: str
    model: str
    """Empty for tokens that were counted in one sum, by an earlier release or a run that was killed."""
    tokens: Tokens
    cost: float | None
    """None without a price."""

    def __str__(self) -> str:
        if not self.model:
            return f"{self.provider}: up to {self.tokens.total:,} more tokens, not counted by model"
        money = f'no price; set prices."{self.model}"' if self.cost is None else f"cost {self.cost:,.2f}"
        return f"{self.provider} {self.model}: {self.tokens.all_input:,} tokens in, {self.tokens.output:,} out, {money}"


def recent_spending(prices: dict[str, Price], today: date) -> list[Spending]:
    """Of all agents, writing and judging, over the last `DAYS` days. `today` is in UTC."""
    sums: dict[tuple[str, str], Tokens] = defaultdict(Tokens)
    for provider in get_args(JudgeName):
        for back in range(DAYS):
            count = DailyTokens(provider, today - timedelta(days=back)).read()
            rest = Tokens(max(0, count.tokens - sum(tokens.total for tokens in count.models.values())))
            for model, tokens in (count.models | {"": rest}).items():
                sums[provider, model] += tokens
    return [Spending(*key, used, _cost(used, prices.get(key[1]))) for key, used in sorted(sums.items()) if used.total]


def _cost(tokens: Tokens, price: Price | None) -> float | None:
    if not price:
        return None
    read = price.input * _CACHE_READ if price.cache_read is None else price.cache_read
    write = price.input * _CACHE_WRITE if price.cache_write is None else price.cache_write
    cached = tokens.cache_read * read + tokens.cache_write * write
    return (tokens.input * price.input + tokens.output * price.output + cached) / 1e6
