"""What must hold of any report, on random sources."""

import random
from decimal import ROUND_HALF_UP, Decimal

import pytest
from market_mornings import case_of

from qualitygate.checks.gate import Gate

COMPANIES = {"AVRN": "Avrenna", "BLDK": "Baldwick", "CORV": "Corvath", "DUNL": "Dunlow", "ESKM": "Eskmere"}
VERBS = [("rose", "fell"), ("gained", "lost"), ("climbed", "slid"), ("advanced", "declined")]
PHRASINGS = [
    "{name} {verb} {pct}% to ${price}.",
    "{name} closed at ${price} ({sign}{pct}%).",
    "{ticker} {verb} ${change} to ${price} from ${before}.",
    "{name} is {weight}% of the portfolio.",
    "{name} {verb} {pct}% and is worth ${value}.",
    "| Stock | Close | Day | Value |\n|--|--|--|--|\n| {ticker} | {price} | {sign}{pct}% | {value} |",
]
TOTALS = ["The account is worth ${total}.", "Portfolio value: ${total}"]
each_seed = pytest.mark.parametrize("seed", range(40))


def verdict_on(report, files, **options):
    verdict = Gate(case_of(report, files, **options)).verdict()
    assert [result.error for result in verdict.results.values() if result.error] == [], report
    return verdict


def on_notes(report, notes):
    return verdict_on(report, {"notes.txt": notes}, kind="general", checks=["factcheck", "logic"])


def shown(value, places):
    return f"{abs(value).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP):,}"


def random_morning(rng):
    """The sources, and each line of a true report as its phrasing with its words and figures."""
    book, cash = {}, Decimal(rng.randrange(50_000, 900_000)) / 100
    for ticker in rng.sample(sorted(COMPANIES), rng.randint(2, 5)):
        before = Decimal(rng.randrange(1000, 40_000)) / 100
        move = Decimal(rng.choice([-1, 1]) * rng.randrange(100, 900)) / 10_000
        book[ticker] = rng.randrange(15, 400), before, (before * (1 + move)).quantize(Decimal("0.01"))
    total = cash + sum(shares * price for shares, _, price in book.values())
    holdings = "".join(f"{ticker},{COMPANIES[ticker]} Inc,{shares}\n" for ticker, (shares, _, _) in book.items())
    prices = "".join(f"2026-03-09,{t},{before}\n2026-03-10,{t},{price}\n" for t, (_, before, price) in book.items())
    files = {"h.csv": f"Symbol,Name,Shares\n{holdings}CASH,Cash,{cash}\n", "p.csv": f"Date,Symbol,Close\n{prices}"}
    lines = [(rng.choice(TOTALS), {}, {"total": (total, rng.choice([0, 2]))})]
    for ticker, (shares, before, price) in book.items():
        fell = price < before
        words = {"name": COMPANIES[ticker], "ticker": ticker, "verb": rng.choice(VERBS)[fell], "sign": "+-"[fell]}
        figures = {
            "pct": ((price - before) / before * 100, rng.choice([1, 2])),
            "weight": (shares * price / total * 100, rng.choice([1, 2])),
            "value": (shares * price, rng.choice([0, 2])),
        } | {name: (amount, 2) for name, amount in [("price", price), ("before", before), ("change", price - before)]}
        lines.append((rng.choice(PHRASINGS), words, figures))
    rng.shuffle(lines)
    return files, lines


def written(lines):
    return "\n\n".join(
        phrasing.format(**words, **{name: shown(*figure) for name, figure in figures.items()})
        for phrasing, words, figures in lines
    )


@each_seed
def test_a_true_report_is_green_in_any_order_and_rounding_and_one_wrong_figure_is_found_in_its_place(seed):
    rng = random.Random(seed)
    files, lines = random_morning(rng)
    verdict = verdict_on(written(lines), files)
    assert (verdict.badge, verdict.findings, verdict.gaps) == ("green", [], []), written(lines)

    phrasing, _, figures = rng.choice(lines)
    name = rng.choice([name for name in figures if f"{{{name}}}" in phrasing])
    true, places = figures[name]
    figures[name] = true * Decimal(rng.choice(["0.41", "1.37"])), places
    report = written(lines)
    [finding] = verdict_on(report, files).findings
    assert shown(*figures[name]) in report[slice(*finding.span)]


@each_seed
def test_a_rounded_or_converted_figure_is_no_finding(seed):
    rng = random.Random(seed)
    size = Decimal(rng.randrange(1_100_000, 9_900_000))
    source, claims = rng.choice(
        [
            (
                f"${size:,}",
                [f"${shown(size / 10**6, 1)} million", f"${shown(size / 1000, 0)}K", f"€{shown(size * 9 / 10, 0)}"],
            ),
            (f"{size:,} miles", [f"{shown(size * Decimal('1.609'), 0)} km", f"{shown(size / 10**6, 2)} million miles"]),
            (f"{size:,} kg", [f"{shown(size / 1000, 0)} tonnes", f"{shown(size * Decimal('2.2'), 0)} lb"]),
        ]
    )
    for claim in claims:
        assert on_notes(f"The fleet's total was {claim}.", f"The fleet's total was {source}.").findings == [], claim


@each_seed
def test_a_chance_sum_of_other_figures_is_never_confirmed(seed):
    rng = random.Random(seed)
    one, other = rng.sample(range(11, 400), 2)
    notes = rng.choice(
        ["Revenue was ${} million and costs ${} million.", "Revenue was ${} million. Tax was ${} million."]
    )
    for figure in {one + other, abs(one - other), one * other} - {one}:
        assert on_notes(f"Revenue was ${figure:,} million.", notes.format(one, other)).coverage.confirmed == 0


@each_seed
def test_a_sentence_with_its_condition_cut_off_is_never_confirmed(seed):
    rng = random.Random(seed)
    who, verb = rng.choice(sorted(COMPANIES.values())), rng.choice(["will pay", "owes", "has lost"])
    fact = f"{who} {verb} ${rng.randrange(2, 900)}"
    frames = ["{} if the court agrees.", "If the court agrees, {}.", "Critics claimed that {}.", "{}, critics claimed."]
    frames += ["{} unless it appeals.", "It is not true that {}.", "{}?", "“{}.”", "Critics claimed:\n\n- {}."]
    for source in [*(frame.format(fact) for frame in frames), fact.replace("$", "up to $")]:
        assert on_notes(f"{fact}.", source).coverage.confirmed == 0, source
    assert on_notes(f"{fact}.", f"{fact}.").badge == "green"


def test_no_jumble_of_the_readers_own_words_makes_them_fail():
    rng = random.Random(0)
    files, _ = random_morning(rng)
    pieces = [*COMPANIES.values(), "Monday", "today", "March 9", "6.4%", "-2.6%", "$28", "three", "0", "0%", "$54,941"]
    pieces += [",", "and", "(", ")", ":", ".", "\n- ", "\n## ", "|", "=", "+", "÷", "P0", "ALERT:", "Total"]
    pieces += [
        "the portfolio",
        "is",
        "worth",
        "rose",
        "fell",
        "to",
        "from",
        "closed at",
        "on the day",
        "cash",
        "a gain of",
    ]
    for _ in range(400):
        report = "So " * rng.randint(0, 1) + " ".join(rng.choice(pieces) for _ in range(rng.randint(2, 12))) + " 1"
        verdict = verdict_on(report, files)
        assert all(0 <= f.span[0] < f.span[1] <= len(report) for f in verdict.findings if f.span), report
