"""Directions without a figure: `X rose`, `the portfolio finished higher`, `every holding fell`."""

from decimal import Decimal
from itertools import takewhile

from qualitygate.checks.market.language.lexicon import DIRECTIONS, MOVE_NOUNS, SPANS, SUPERLATIVES
from qualitygate.checks.market.language.phrase import meaningful
from qualitygate.checks.market.language.sentences import Clause, Sentence
from qualitygate.checks.market.language.tokens import Token, are_plain, has, says
from qualitygate.checks.market.proofs.bench import Bench
from qualitygate.checks.market.subjects import Subject
from qualitygate.portfolio.amounts import plain
from qualitygate.text.vocabulary import word_set

_FLAT = Decimal("0.5")
_CLEARLY_MOVED = Decimal(1)
_MODALS = word_set("if would could were should might may to")
_IN_A_SUBJECT = ("price", "holding", "quantity", "all", "they", "it")
_BESIDE_A_VERB = ("glue", "date", "day", "and", "joint", "comma", "colon", "dash", "stop", "your", *SPANS)


def prove_directions(bench: Bench, sentence: Sentence, clause: Clause) -> None:
    if clause.has(*SUPERLATIVES, "only", "ahead", "weight", "volume", "gap") or clause.count:
        return
    for at, word in enumerate(clause.tokens):
        if word.has(*DIRECTIONS, "flat") and not word.is_checked and not word.in_label:
            subjects, is_certain = _movers(bench, clause, at)
            is_supposed = says(sentence.tokens[: sentence.tokens.index(word)], _MODALS - {"to"})
            # Another measure, another period or a question may be in play anywhere in the sentence.
            is_supposed |= sentence.has("except", "weight", "open", "company_news") or sentence.claim.text.endswith("?")
            is_supposed |= clause.has("none", "previous")
            if subjects:
                _judge(bench, sentence, clause, word, subjects, is_certain and not is_supposed)


def _movers(bench: Bench, clause: Clause, at: int) -> tuple[list[Subject], bool]:
    """Who is said to have moved, and whether the words can mean nothing else."""
    before, word, after = clause.tokens[:at], clause.tokens[at], meaningful(clause.tokens[at + 1 :])
    if says(clause.tokens[at + 1 : at + 2], ("its", "your", "the", "their")):
        return [], False
    if says(before[-1:], ["net"]) and word.text in MOVE_NOUNS:
        return [bench.cast.whole], False
    names = [other for other in before if other.subject and other.subject.kind != "cash"]
    owner = after[1].subject if after[1:] and after[0].text in ("in", "for", "from") else None
    owner = None if owner and owner.is_whole and names else owner
    subject = owner or (names[-1].subject if names else clause.subject)
    is_each = has(before, "all") and (clause.has("holding", "figure") or not subject or len(subject.members) > 1)
    if is_each and not clause.is_own:
        subject = bench.cast.whole
    # A currency's name does not say which side of its pair it is, and bonds fall when yields rise.
    if not subject or subject.kind == "cash" or any(item.kind in ("fx", "rate") for item in subject.members):
        return [], False
    if clause.has("rest", "except"):
        return [subject] if clause.subject == subject and subject.kind == "group" and not is_each else [], False
    parts = names[-1].parts if names and not owner else None
    subjects = parts or (subject.each if is_each or subject.kind == "list" else [subject])
    is_pointed = owner.is_whole and "day" in word.text if owner else clause.is_named or is_each
    is_alone = len({name.subject for name in names}) < 2 and all(w.is_checked for w in before if w.whole_number)
    return subjects, is_pointed and is_alone and (bool(owner) or _is_bare(before, word, clause.tokens[at + 1 :]))


def _is_bare(before: list[Token], word: Token, after: list[Token]) -> bool:
    """The clause says no more than `X rose`, `X finished Tuesday a little higher` or `X fell to $5 on results`."""
    start = max((at for at, other in enumerate(before) if other.subject or other.has("all")), default=0)
    path = [other for other in before[start:] if not other.subject and not other.figure]
    if has(before[:start], "preposition", "figure") or not are_plain(path):
        return False
    if not all(other.has(*_BESIDE_A_VERB, *_IN_A_SUBJECT) or other.text == "of" for other in path):
        return False
    if word.text in MOVE_NOUNS and not says(path[-2:], ("a", "the", "s")):
        return False
    tail = list(takewhile(lambda other: other.text not in ("on", "after"), after))
    if says(tail[:1], ["to"]):
        return any(other.figure and other.figure.unit == "money" for other in tail[1:3])
    return are_plain(tail) and all(
        other.has(*_BESIDE_A_VERB) or other.text in ("overall", "in", "over", "past", "last") for other in tail
    )


def _judge(
    bench: Bench, sentence: Sentence, clause: Clause, word: Token, subjects: list[Subject], is_certain: bool
) -> None:
    way, is_denied, failures = word.way, clause.has("not"), []
    for period in bench.timing.meant(sentence, clause):
        moves = {subject: bench.facts.first(subject, "change-pct", period) for subject in subjects}
        if not all(moves.values()):
            is_certain &= period.name == "cost" or not clause.has(*SPANS, "since", "date")
            continue
        agrees = {subject: move.value * way > 0 if way else abs(move.value) < _FLAT for subject, move in moves.items()}
        if wrong := next((subject for subject in subjects if agrees[subject] == is_denied), None):
            failures.append((wrong, moves[wrong], period))
            continue
        if is_certain or clause.is_understood:
            evidence = [item for subject in subjects[:3] for item in moves[subject].evidence(subject.label)[:2]]
            bench.confirm(sentence, word, evidence)
        return
    if not failures or not is_certain or is_denied or (not way and abs(failures[0][1].value) < _CLEARLY_MOVED):
        return
    subject, move, period = failures[0]
    truth = f"{subject.label} {'rose' if move.value > 0 else 'fell'} {plain(abs(move.value), 2)}% {period.label}"
    if subject.holding:
        bench.contradict(sentence, [word], "direction", truth, move.evidence(subject.label))
    else:
        problem = f"“{word.text}” contradicts the prices", f"{truth}: {move.working}"
        bench.refute(sentence, [word], "direction", "CONTRADICTION", problem, move.evidence(subject.label))
