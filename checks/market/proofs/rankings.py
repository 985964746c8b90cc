"""Rankings: `best performer`, `second-largest position`, `the only decliner`."""

from decimal import Decimal
from itertools import pairwise, takewhile
from typing import NamedTuple

from qualitygate.checks.market.language.lexicon import COMPARATORS, DIRECTIONS, MOVES, SPANS, SUPERLATIVES
from qualitygate.checks.market.language.phrase import meaningful
from qualitygate.checks.market.language.sentences import Clause, Sentence
from qualitygate.checks.market.language.tokens import Token, are_known, has, says, tags_of
from qualitygate.checks.market.proofs.bench import Bench, listed
from qualitygate.checks.market.subjects import Subject
from qualitygate.portfolio.amounts import Amount
from qualitygate.text.vocabulary import word_set
from qualitygate.verdict import Evidence

_TIE = Decimal("0.005")
_LOOSE = word_set("top bottom leading main star highest lowest greatest")
_OF_A_PART = word_set("of among its next")
_PASSED_OVER = word_set("after behind to from")
_IN_MONEY = word_set("dollar euro pound")
_GRADED = word_set("notable meaningful sharp sharply")


class Order(NamedTuple):
    measure: str
    sign: int
    """1 where the highest comes first."""
    by_size: bool = False

    def score(self, amount: Amount) -> Decimal:
        return (abs(amount.value) if self.by_size else amount.value) * self.sign


def _orders(word: Token, nouns: list[Token]) -> list[Order]:
    """What a superlative ranks by. Where people mean either of two things, both."""
    tags, most = tags_of(nouns), -1 if word.has("smallest", "lowest") else 1
    way, either = (
        next((noun.way for noun in nouns if noun.way), 0) or "contributor" in tags,
        ("change-pct", "value-change"),
    )
    if tags & {"overweight", "underweight", "gap"}:
        return [Order("gap", way or 1, not way)] if most > 0 else []
    if way:
        is_in_money = tags & {"contributor", "drag"} or says(nouns, _IN_MONEY)
        is_turned = most < 0 or (word.has("worst") and way > 0)
        return [] if is_turned else [Order(measure, way) for measure in either[bool(is_in_money) :]]
    if tags & {"mover", "move"} and word.has("largest", "smallest"):
        return [Order(measure, most, True) for measure in either]
    if word.has("best", "worst", "leader", "laggard") or tags & {"performer", "move"}:
        sign = -1 if word.has("worst", "laggard", "lowest") else 1
        wider = ["value"] if word.text in _LOOSE else either[1:] if word.has("leader", "laggard") else []
        return [Order(measure, sign) for measure in ("change-pct", *wider)]
    return [Order("value", most)] if word.has("largest", "smallest") or "weight" in tags else []


def prove_rankings(bench: Bench, sentence: Sentence, clause: Clause) -> None:
    for at, word in enumerate(clause.tokens):
        if word.has(*SUPERLATIVES, "only") and not word.is_checked and (subject := _ranked(sentence, clause, at)):
            ranking = Ranking(bench, sentence, clause, at, subject)
            (ranking.judge_only if word.has("only") else ranking.judge_place)()


def _ranked(sentence: Sentence, clause: Clause, at: int) -> Subject | None:
    """The subject before the superlative; or after it, as in `best performer: X` and `led by X`."""
    before, after = (
        [word.subject for word in words if word.subject and word.subject.kind in ("holding", "list", "group")]
        for words in (clause.tokens[:at], clause.tokens[at + 1 :])
    )
    is_passive = says(clause.tokens[at + 1 : at + 2], ["by"])
    if after and (is_passive or not (before or (sentence.row and not clause.tokens[at].in_label))):
        return min(after, key=lambda subject: subject.kind == "group")
    following = sentence.clauses[sentence.clauses.index(clause) + 1 :][:1]
    if is_passive or not (before or clause.is_named or not any(other.is_own for other in following)):
        return None
    subject = before[-1] if before else clause.subject
    return subject if subject and subject.kind in ("holding", "list", "group") else None


def _is_noun(word: Token) -> bool:
    is_name = word.subject and word.subject.kind != "group"
    return not (word.figure or is_name or (word.has("preposition", "colon") and word.text != "to"))


class Ranking:
    def __init__(self, bench: Bench, sentence: Sentence, clause: Clause, at: int, subject: Subject) -> None:
        self.bench, self.sentence, self.clause, self.subject = bench, sentence, clause, subject
        self.word, self.lead, self.following = clause.tokens[at], clause.tokens[:at][-3:], clause.tokens[at + 1 :]
        self.nouns = list(takewhile(_is_noun, self.following[:5]))
        self.tail = meaningful(self.following[len(self.nouns) :])[:3]
        groups = (word.subject for word in (*self.nouns, *self.tail) if word.subject and word.subject.kind == "group")
        scope = next(groups, None) if subject.kind != "group" else None
        self.peers = scope.each if scope else bench.cast.peers(subject)
        self.periods = bench.timing.meant(sentence, clause)

    @property
    def is_certain(self) -> bool:
        """It ranks one named subject among all its peers, by a measure that the words give."""
        word, clause, nouns = self.word, self.clause, self.nouns[:2]
        is_of_a_part = (
            says(self.lead, _OF_A_PART)
            or has(self.tail, "they", "sector", "invested", "more", "less")
            or says(self.tail, ["among"])
            or self._is_within_a_group
        )
        is_qualified = clause.has(
            "since", "rest", "except", "not", "previous", "none", "second" if word.has("only") else ""
        )
        is_of_other_things = has(nouns, "price", "day", "company_news", "high", "low", "volume", *SPANS)
        is_loose = word.text in _LOOSE and not has(nouns[:1], "performer", "risers", "fallers", "drag", "contributor")
        is_loose |= word.has("leader") and (clause.has("fall", "fallers") or has(self.tail[:1], "to"))
        is_named = (clause.is_named or self.subject != clause.subject) and self.subject.kind != "list"
        is_plain = are_known((*self.lead[-1:], *nouns, *self.tail))
        return is_named and is_plain and not (is_of_a_part or is_qualified or is_of_other_things or is_loose)

    @property
    def _is_within_a_group(self) -> bool:
        """Under a heading for one sector or account, a superlative may be meant of that alone."""
        words = (*self.sentence.frame, *self.sentence.tokens)
        groups = (word.subject for word in words if word.subject and word.subject.kind == "group")
        return self.subject.kind != "group" and any(set(self.subject.members) < set(group.members) for group in groups)

    def judge_place(self) -> None:
        bench, subject, is_certain = self.bench, self.subject, self.is_certain
        place = 2 if has(self.lead[-1:], "second") else 3 if has(self.lead[-1:], "third") else 1
        claimed, failures = subject.each if subject.kind == "list" else [subject], []
        for period, order in ((period, order) for period in self.periods for order in _orders(self.word, self.nouns)):
            amounts = bench.facts.of_each(self.peers, order.measure, period)
            if len(amounts) < max(2, place) or not all(amounts.values()) or not amounts.keys() >= set(claimed):
                is_certain &= period.name == "cost" or order.measure == "value-change" or not self.clause.has(*SPANS)
                continue
            ranked = dict(sorted(amounts.items(), key=lambda entry: -order.score(entry[1])))
            due = list(ranked)[place - 1 :][: len(claimed)]
            first, last = (order.score(amounts[peer]) for peer in (due[0], due[-1]))
            by = order.measure.replace("-pct", " in percent").replace("-", " ")
            evidence = Evidence(arithmetic=f"by {by}: {listed(ranked, most=place + 2)}")
            if all(last - _TIE <= order.score(amounts[each]) <= first + _TIE for each in claimed):
                bench.confirm(self.sentence, self.word, [evidence])
                for word in (*self.nouns, *self.lead[-1:]):
                    word.is_checked |= word.has(*MOVES, "overweight", "underweight")
                return
            failures.append((due[0], [evidence, *amounts[due[0]].evidence(due[0].label)]))
        if failures and is_certain and not self._passes_over(failures[0][0]):
            winner, proof = failures[0]
            problem = f"that is {winner.label}, not {subject.label}", proof[0].arithmetic
            bench.refute(self.sentence, self._words(), "ranking", "MATH", problem, proof)

    def _passes_over(self, winner: Subject) -> bool:
        """`After X, the best was Y`."""
        return any(
            word.text in _PASSED_OVER and name.subject == winner for word, name in pairwise(self.sentence.tokens)
        )

    def _words(self) -> list[Token]:
        return [self.word, *(word for word in self.clause.tokens if word.subject == self.subject)]

    def judge_only(self) -> None:
        is_before_name = any(word.subject for word in self.following[:1])
        candidates = self.following[1:4] if is_before_name else self.nouns
        said = next((word for word in candidates if word.has(*DIRECTIONS, "risers", "fallers")), None)
        if not said or self.clause.has(*COMPARATORS) or self.subject.kind == "group":
            return
        group = Subject("group", "", tuple(item for peer in self.peers for item in peer.members))
        moved = (self.bench.facts.moved(group, said.way, period) for period in self.periods)
        if not (tallies := [tally for tally in moved if tally is not None]):
            return
        tally = next((tally for tally in tallies if set(tally) == set(self.subject.each)), tallies[0])
        evidence = [Evidence(arithmetic=f"{len(tally)} {'rose' if said.way > 0 else 'fell'}: {listed(tally, '%')}")]
        if set(tally) == set(self.subject.each):
            self.bench.confirm(self.sentence, self.word, evidence)
            said.is_checked = True
        elif (
            says(self.nouns[:1], ["other"])
            and self.subject.holding
            and self.clause.is_own
            and self.subject not in tally
        ):
            problem = f"{self.subject.label} is not one of them", evidence[0].arithmetic
            self.bench.refute(self.sentence, [*self._words(), said], "ranking", "CONTRADICTION", problem, evidence)
        elif (
            self.is_certain
            and (is_before_name or says(self.lead[-1:], ("the", "your")))
            and not says(self.clause.tokens, _GRADED)
            and not self.clause.has("figure", "they")
        ):
            problem = f"{self.subject.label} is not the only one", evidence[0].arithmetic
            self.bench.refute(self.sentence, [*self._words(), said], "ranking", "MATH", problem, evidence)
