"""Figures that relate two things: a distance to a level, a difference between subjects, a product with a figure."""

from collections.abc import Iterator
from itertools import combinations

from qualitygate.checks.market.facts import Fact
from qualitygate.checks.market.language.lexicon import MOVES
from qualitygate.checks.market.language.tokens import has, says
from qualitygate.checks.market.proofs.binding import Binding
from qualitygate.checks.market.subjects import MOST_TRIED, Subject, one
from qualitygate.portfolio.amounts import ONE, Amount, total
from qualitygate.portfolio.periods import Period
from qualitygate.text.figures import Figure, Unit
from qualitygate.text.vocabulary import word_set
from qualitygate.verdict import Evidence

_MOST_FIGURES = 8
_PAYOUTS = word_set("dividend dividends distribution payout declared")
_LEAVING = word_set("leaving leave leaves")


def _figures_beside(binding: Binding, *, is_wide: bool) -> list[tuple[Figure, Amount]]:
    """The other figures of its sentence; and, if wide, of the sentences or cells before it."""
    sentences = [binding.sentence, *(reversed(binding.sentence.earlier) if is_wide else ())]
    tokens = [token for sentence in sentences for token in sentence.tokens if token is not binding.token]
    figures = [token.figure for token in tokens if token.figure and token.figure.form != "year"][:_MOST_FIGURES]
    return [(figure, Amount(abs(figure.value), Evidence(place="the report", quote=figure.text))) for figure in figures]


def distances(binding: Binding, subject: Subject, period: Period) -> Iterator[Fact]:
    """How far it stands from a level: one that the sentence gives, else any that the sources do."""
    bench, facts, holding = binding.bench, binding.bench.facts, subject.holding
    beside = _figures_beside(binding, is_wide=True)
    weight, value = facts.first(subject, "weight").settled(), facts.first(subject, "value").settled()
    caps = [level.amount for level in bench.levels if level.measure in ("weight", "")]
    for cap in [*caps, *(amount for figure, amount in beside if figure.unit == "percent")]:
        yield Fact(subject, "distance", weight - cap, "points")
        yield Fact(subject, "distance", value - bench.portfolio.total.settled() * cap / 100, "money")
    move = facts.first(subject, "change-pct", period)
    for level in (level for level in bench.levels if level.measure in ("change-pct", "")):
        yield Fact(subject, "distance", abs(move) - abs(level.amount), "points")
    sums = [amount for figure, amount in beside if figure.unit in ("money", "plain")]
    for limit in [*sums, *(level.amount for level in bench.levels if level.measure in ("value", ""))]:
        yield Fact(subject, "distance", value - limit, "money")
    if not holding:
        return
    price = holding["price"]
    marks = [*(amount / holding.unit for amount in sums), *bench.price_levels(holding), *holding.extras.values()]
    marks += [holding["unit_cost"], holding["open"], *(level.amount for level in bench.levels if not level.measure)]
    marks += [amount for figure, amount in beside if figure.unit == "percent" and holding.kind == "rate"]
    for tag, measure in (("high", "high"), ("low", "low"), ("average", "average-price")):
        if binding.sentence.has(tag):
            found = facts.of(subject, measure, period)
            marks += [fact.amount.settled() for fact in found if holding.unit is ONE or fact.unit == "plain"]
    for mark in (mark for mark in marks if mark.value and 0.2 < abs(price.value / mark.value) < 5):
        for entry in facts.quoted(holding, price - mark, is_change=True):
            yield Fact(subject, "distance", entry.amount, entry.unit, period, entry.currency)
        yield Fact(subject, "distance", (price - mark).percent_of(mark), "percent")
        yield Fact(subject, "distance", (price - mark).percent_of(price), "percent")


def differences(binding: Binding, subject: Subject, period: Period) -> Iterator[Fact]:
    """Between it and another subject in the sentence, a benchmark, or from the best to the worst."""
    bench, sentence = binding.bench, binding.sentence
    named = [part for token in sentence.tokens for part in token.parts or ([token.subject] if token.subject else [])]
    benchmarks = [one(item) for item in bench.portfolio.instruments[:MOST_TRIED] if item.kind in ("index", "rate")][:12]
    rivals = list(dict.fromkeys([*named, *sentence.context[:3], *benchmarks]))[:16]
    pairs = [(subject, rival) for rival in rivals if rival != subject] + list(combinations(rivals[:4], 2))
    for measure in ("change-pct", "weight"):
        ranked = [one(item) for item in bench.portfolio.holdings[:MOST_TRIED]]
        ranked.sort(key=lambda each: bench.facts.first(each, measure, period).value)
        pairs += [(ranked[-1], ranked[0]), (ranked[-1], ranked[-2])] if len(ranked) > 1 and not subject.holding else []
    kinds: list[tuple[str, Unit]] = [
        ("change-pct", "points"),
        ("weight", "points"),
        ("value", "money"),
        ("value-change", "money"),
    ]
    for first, second in dict.fromkeys(pairs):
        are_rates = all(side.holding and side.holding.kind == "rate" for side in (first, second))
        in_points: list[tuple[str, Unit]] = [("price", "points"), ("previous-close", "points"), ("change", "points")]
        for measure, unit in in_points if are_rates else kinds:
            one_side, other_side = (bench.facts.first(side, measure, period).settled() for side in (first, second))
            label = Subject("list", f"{first.label} against {second.label}", first.members + second.members)
            yield Fact(label, "difference" if first is subject else "spread", one_side - other_side, unit, period)
            if unit == "money" and binding.figure.unit == "times":
                yield from (
                    Fact(label, "ratio", ratio, "times") for ratio in (one_side / other_side, other_side / one_side)
                )


def called_for(binding: Binding) -> list[Fact]:
    """The one product that the words ask for: the cost of a supposed move or trade, or a dividend on the shares."""
    if binding.figure.unit != "money" or binding.next_has("each_share") or binding.previous_has("from"):
        return []
    return _cash_left(binding) or _supposed_move(binding) or _income(binding)


def _cash_left(binding: Binding) -> list[Fact]:
    """`That would cost $500, leaving $2,000 in cash`, where no other trade or charge is in play."""
    sentence, bench = binding.sentence, binding.bench
    if not (binding.clause.is_supposed and binding.attached == bench.cast.cash and says(binding.leading, _LEAVING)):
        return []
    sums = [entry for entry in _figures_beside(binding, is_wide=False) if entry[0].unit == "money"]
    is_one_trade = sentence.claim.block.kind == "paragraph" and not any(other.has("if") for other in sentence.earlier)
    if len(sums) != 1 or not is_one_trade or sentence.has("company_news", "level") or bench.portfolio.rates:
        return []
    [(figure, cost)] = sums
    is_the_cost = binding.last_matched == "derived" and sentence.has("cost") and not figure.hedge and figure.step <= 1
    if not is_the_cost or says(sentence.tokens, ("sell", "selling")):
        return []
    return [Fact(bench.cast.cash, "left after the purchase", bench.portfolio.cash - cost, "money")]


def _supposed_move(binding: Binding) -> list[Fact]:
    tokens, subject = binding.sentence.tokens, binding.subject
    if not (binding.clause.is_supposed and subject and binding.measures[:1] == ["change"]):
        return []
    shares = [(at, word.figure) for at, word in enumerate(tokens) if word.figure and word.figure.unit == "percent"]
    words = [word if word is not binding.cue[0] else binding.token for word in tokens]
    moves = [figure for at, figure in shares if has(words[max(0, at - 3) : at + 3], *MOVES)]
    values = binding.bench.facts.of(subject, "value") if len(moves) == 1 else []
    return [
        Fact(
            subject, "supposed move", fact.amount.settled() * abs(moves[0].value) / 100, "money", currency=fact.currency
        )
        for fact in values
    ]


def _income(binding: Binding) -> list[Fact]:
    sentence = binding.sentence
    holding = next((found.holding for found in (*binding.subjects, *sentence.context) if found.holding), None)
    if not holding or not any(says(other.tokens, _PAYOUTS) for other in (sentence, *sentence.earlier)):
        return []
    has_quantity = any(word.figure and word.figure.value == holding.quantity for word in sentence.tokens)
    is_asked = "receipt" in binding.near or (
        has_quantity and ("value" in binding.near or binding.last_matched == "quantity")
    )
    if not is_asked or sentence.has("rise", "fall", "year") or says(sentence.tokens, ("after", "net")):
        return []
    most = (holding["price"] * holding.unit).value / 5
    beside = _figures_beside(binding, is_wide=True)
    each = [amount for figure, amount in beside if figure.unit == "money" and amount.value < most]
    return [Fact(one(holding), "income", holding["quantity"] * amount, "money") for amount in each]


def products(binding: Binding, subject: Subject) -> Iterator[Fact]:
    """What follows from it and one other figure: a dividend's income and yield, a trade's size, a what-if's cost."""
    bench, holding = binding.bench, subject.holding
    value, whole = bench.facts.first(subject, "value").settled(), bench.portfolio.total.settled()
    beside = _figures_beside(binding, is_wide=True)
    is_altered = binding.clause.is_supposed or binding.sentence.has("except")
    found: list[tuple[Amount, Unit]] = []
    for figure, amount in beside:
        if figure.unit == "percent" and (is_altered or binding.sentence.has("company_news")):
            found += [(base * amount / 100, "money") for base in (value, whole)]
            found += [(value * (100 + sign * amount.value) / 100, "money") for sign in (1, -1)]
            found += [((value * amount / 100).percent_of(whole), "percent"), (value - whole * amount / 100, "money")]
        elif figure.unit == "money":
            found += [(amount.percent_of(base), "percent") for base in (value, whole)]
            found += [(value + sign * amount.value, "money") for sign in (1, -1) if is_altered]
    if holding:
        price, quantity, rate = holding["price"] * holding.unit, holding["quantity"], holding.fx
        per_share = [amount for figure, amount in beside if figure.unit == "money"]
        per_share += [amount * unit for amount in holding.extras.values() for unit in {ONE, holding.unit}]
        per_share += [amount for amount in bench.amounts_in_prose if amount.value < price.value / 5][:_MOST_FIGURES]
        for amount in per_share:
            found += [
                (quantity * amount, "money"),
                (quantity * amount * rate, "money"),
            ]
            found += [(amount / price, "plain")] if is_altered else []
            found += [(quantity * (price - amount), "money"), (price / amount, "times")]
            found += [((amount * times).percent_of(price), "percent") for times in (1, 4)]
        for figure, amount in beside:
            found += [(amount * price, "money"), (quantity - amount, "plain")] if figure.unit == "plain" else []
            found += [
                (price * (100 + sign * amount.value) / 100, "money")
                for sign in (1, -1)
                if figure.unit == "percent" and is_altered
            ]
    else:
        for name in {name for item in subject.members[:MOST_TRIED] for name in item.extras}:
            paying = [item for item in subject.members if item.extras.get(name)]
            found.append((total(item["quantity"] * item.extras[name] * item.fx for item in paying), "money"))
            found.append((total(item.extras[name] for item in paying), "money"))
    # What the exchange rate alone did to it.
    at_old_rate, at_new_rate = (
        bench.facts.worth(subject, binding.periods[0], at_old_rate=old)[0] for old in (True, False)
    )
    found += [(at_new_rate - at_old_rate, "money")] if at_new_rate.value != at_old_rate.value else []
    return (Fact(subject, "derived", amount, unit) for amount, unit in found)
