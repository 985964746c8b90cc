"""Comparisons whose other side is in the sources: `above its stop`, `below target`, `ahead of the index`."""

from qualitygate.checks.market.language.lexicon import MOVES, STOPS
from qualitygate.checks.market.language.sentences import Clause, Sentence
from qualitygate.checks.market.language.tokens import Token, has, says
from qualitygate.checks.market.proofs.bench import Bench
from qualitygate.checks.market.subjects import Subject
from qualitygate.portfolio.amounts import Amount
from qualitygate.portfolio.model import Holding
from qualitygate.verdict import Severity

Gaps = tuple[list[Amount], bool]
"""The subject less each thing that the words can mean, and whether they can mean nothing else."""

_SIDES = ("above", "below", "beat", "trail", "overweight", "underweight")


def prove_sides(bench: Bench, sentence: Sentence, clause: Clause) -> None:
    subject = clause.subject
    if not subject or subject.kind == "list" or clause.has("largest", "smallest", "none", "all", "rest"):
        return
    for at, word in enumerate(clause.tokens):
        nouns = [other for other in clause.tokens[at + 1 : at + 4] if not other.has("glue", "your", "it")]
        if (
            word.is_checked
            or not (word.has(*_SIDES) or (word.has("cross") and says(nouns[:1], ["daily"])))
            or has(nouns, "figure")
        ):
            continue
        gaps, is_certain = _gaps(bench, sentence, subject, word, nouns)
        gaps, way = list(filter(None, gaps)), (word.way or 1) * (-1 if clause.has("not") else 1)
        if agreeing := next((gap for gap in gaps if gap.value * way > 0), None):
            bench.confirm(sentence, word, agreeing.evidence(subject.label))
        elif (
            gaps
            and is_certain
            and clause.is_named
            and clause.is_understood
            and not clause.has("previous", "date", "not")
        ):
            problem = f"{subject.label} is on the other side", f"{subject.label}: {gaps[0].working}"
            severity: Severity = "CRITICAL" if has(nouns[:1], "level") else "MAJOR"
            bench.refute(
                sentence, [word, *nouns[:1]], "side", "THRESHOLD", problem, gaps[0].evidence(subject.label), severity
            )


def _gaps(bench: Bench, sentence: Sentence, subject: Subject, word: Token, nouns: list[Token]) -> Gaps:
    facts, holding = bench.facts, subject.holding
    if word.has("overweight", "underweight") or has(nouns[:1], "target"):
        return [fact.amount for fact in facts.of(subject, "gap")], bench.is_complete
    rival = nouns[0].subject if nouns else None
    if rival and rival != subject:
        is_race = word.has("beat", "trail") or bool(rival.holding and rival.holding.kind == "index")
        measures = ["change-pct"] if is_race else ["change-pct", "value", "price"]
        return [
            facts.first(subject, measure, period).settled() - facts.first(rival, measure, period).settled()
            for measure in measures
            for period in bench.timing.around(sentence)
        ], is_race
    if says(nouns, ("net", "whole", "entire")) and has(nouns, *MOVES):
        return [abs(facts.first(subject, "value-change")) - abs(facts.first(bench.cast.whole, "value-change"))], False
    if holding and has(nouns, "cost"):
        return [holding["price"] - holding["unit_cost"]], True
    is_daily = says(nouns[:1], ["daily"])
    level = nouns[is_daily:][:1]
    return _from_levels(bench, holding, level[0], is_daily) if holding and has(level, "level") else ([], False)


def _from_levels(bench: Bench, holding: Holding, noun: Token, is_daily: bool) -> Gaps:
    stated = [amount for name, amount in holding.extras.items() if noun.text[:4] in name.lower()]
    prices = [holding["price"] - level for level in (*bench.price_levels(holding), *stated)]
    if noun.text in STOPS:
        return prices, True
    limits = (level.amount for level in bench.levels if level.measure == "change-pct")
    moves = [abs(holding["change_pct"]) - abs(limit) for limit in limits]
    return ([*moves, *prices], False) if not is_daily else (moves, True)
