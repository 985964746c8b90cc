"""Binds a figure to its subject and period, and says how sure that binding is."""

from functools import cached_property

from qualitygate.checks.market.language.lexicon import MOVES, SPANS, SUPERLATIVES, WHOLE
from qualitygate.checks.market.language.phrase import Phrase, meaningful
from qualitygate.checks.market.language.sentences import Clause, Sentence
from qualitygate.checks.market.language.tokens import Token, are_known, are_plain, has, says
from qualitygate.checks.market.proofs.bench import Bench
from qualitygate.checks.market.subjects import MOST_TRIED, Subject, several
from qualitygate.portfolio.periods import DAY, Period
from qualitygate.text.vocabulary import word_set

_OF_THE_WHOLE = word_set("total net altogether balance leaving whole")
_OF_ALL = word_set("assets everything holdings fund")
_OF_THE_DAY = word_set("day daily 1d 24h")


class Binding(Phrase):
    def __init__(self, bench: Bench, sentence: Sentence, clause: Clause, token: Token, last: "Binding | None") -> None:
        super().__init__(sentence, clause, token, last)
        self.bench = bench
        self.echoed = last if self.is_echo else None
        self.matched_subject: Subject | None = None

    @property
    def subject(self) -> Subject | None:
        return self.matched_subject or next(iter(self.subjects), None)

    @cached_property
    def periods(self) -> list[Period]:
        timing, close = self.bench.timing, [*self.after[:3], *self.before[:2], *self.label]
        own = timing.named(self.clause.tokens, [*close, *self.after[3:4]])
        is_stated = has(close, *SPANS, "since")
        if says(close, _OF_THE_DAY):
            return list(dict.fromkeys([*own, *(timing.around(self.sentence) if is_stated else [DAY])]))
        if own and (is_stated or own[0].name not in ("day", "cost")):
            return own
        if self.echoed and self.echoed.clause is self.clause and not own:
            return self.echoed.periods
        return list(dict.fromkeys([*own, *timing.around(self.sentence)]))

    @cached_property
    def subjects(self) -> list[Subject]:
        """Those that its own words allow, the likeliest first."""
        clause, mention = self.clause, next((word for word in reversed(self.leading) if word.subject), None)
        nearest = [mention.subject] if mention and (mention in self.before or not clause.subject) else []
        if self.echoed and not self.before and (same := self.echoed.subject):
            nearest = [same]
        elif clause.is_own and any(subject and (subject.is_whole or subject.kind == "cash") for subject in nearest):
            nearest = [clause.subject, *nearest]
        found = [subject for subject in (self.attached, *nearest, clause.subject) if subject]
        if self.attached and not mention and not self.attached.is_whole:
            found = found[:1]
        return list(dict.fromkeys(self._one_by_one(found) if found and found[0].kind == "list" else found))

    def _one_by_one(self, found: list[Subject]) -> list[Subject]:
        """A figure after a list is of all of them together, or of one: of its own, with `respectively`."""
        sentence = self.sentence
        parts = next((word.parts for word in sentence.tokens if word.subject == found[0]), None) or found[0].each
        like = [word for word in sentence.tokens if word.figure and word.figure.unit == self.figure.unit]
        if sentence.has("respectively") and len(like) == len(parts):
            return [parts[like.index(self.token)]]
        is_sum = sentence.has("they") and not sentence.has("all") and len(like) == 1 and self.figure.unit == "money"
        return found if is_sum else [*found, *parts]

    @cached_property
    def others(self) -> list[Subject]:
        """Those that it could be about, had its words been misread. The plainer the words, the fewer."""
        cast, sentence, clause = self.bench.cast, self.sentence, self.clause
        if sentence.is_cell and sentence.row:
            return []
        found = [word.subject for word in clause.tokens if word.subject]
        is_plain = self.is_understood and are_known(self.leading) and not self._is_named_later
        is_held_fast = clause.is_own or self.attached or self.echoed or self.is_share
        if not (is_plain and is_held_fast) or clause.has(*WHOLE) or says(clause.tokens, _OF_THE_WHOLE):
            found += [cast.whole, cast.invested]
        if not is_plain or not (clause.is_named or self.attached):
            found += [*sentence.subjects, *sentence.context[: 2 if is_plain else None], cast.cash]
        elif not clause.is_own:
            led = {other.subject for other in sentence.clauses if other.is_own}
            is_aside = clause.tokens[0].has("comma", "dash") and sentence.has("since_fact", "from", "except")
            found += [subject for subject in sentence.subjects if subject not in led or is_aside]
        if len(sentence.named) > 1 and (not is_plain or sentence.has("they", "plus")):
            found.append(several(sentence.named))
        if clause.has("rest") or sentence.has("except"):
            earlier = [item for other in sentence.earlier for item in other.named]
            found += [cast.rest(named) for named in (sentence.named, earlier + sentence.named, earlier[-1:])]
        found += self._unnamed(is_plain)
        return [subject for subject in dict.fromkeys(found) if subject not in self.subjects]

    def _unnamed(self, is_plain: bool) -> list[Subject]:
        """Those that the clause may describe without naming: the best performer, the top three, the index."""
        cast, clause = self.bench.cast, self.clause
        is_described = clause.count or clause.has(*SUPERLATIVES, "risers", "fallers", "mover", "rest", "none", "sector")
        found = [] if is_plain and clause.is_own else [*cast.currencies]
        is_described = is_described or (self.next_has("quantity") and not clause.subject)
        if not clause.is_own and (is_described or not (is_plain or clause.is_named)):
            counts = [word.whole_number for word in self.sentence.tokens if word.figure and word.figure.form == "words"]
            ends = [end for count in counts[:2] for end in cast.largest_and_smallest(count or 0)]
            return [*found, cast.risers, cast.fallers, *ends, *cast.groups[:MOST_TRIED], *cast.sample]
        if clause.has("market") or not is_plain:
            found += [other for other in cast.sample if other.members[0].kind != "security"]
        return found

    @property
    def _is_named_later(self) -> bool:
        """Its clause names a subject only after it, and not as its own."""
        subject = self.clause.subject
        is_before = any(word.subject == subject for word in self.leading)
        return (
            self.clause.is_own and not (is_before or self.attached) and any(w.subject == subject for w in self.trailing)
        )

    @cached_property
    def is_tight(self) -> bool:
        """It has one subject, and a measure that the very next word gives."""
        figure, clause, sentence = self.figure, self.clause, self.sentence
        if figure.form != "digits" and not (figure.form == "words" and figure.unit != "plain"):
            return False
        if self.label:
            is_tally = self.token.whole_number is not None and not sentence.row and abs(figure.value) < 100
            is_pointed = bool(sentence.row) or clause.is_named or not self._may_be_of_a_holding
            return bool(self.measures) and is_pointed and not is_tally and not has(self.label, "level")
        if self._is_of_several or figure.hedge in ("over", "under"):
            return False
        if (
            self.cue[0] in self.after[:1]
            and self.cue[0]
            and self.cue[0].subject
            and not has(self.after[1:2], "quantity")
        ):
            return False
        if self.attached and self.attached.kind == "cash":
            return sentence.claim.stance == "fact" and not says(self.trailing[:2], ["the"])
        if clause.subject and clause.subject.kind == "cash" and sentence.has("they", "plus", "including"):
            return False
        return self._has_one_subject and self.has_one_measure and self._is_unconditional

    @property
    def _is_unconditional(self) -> bool:
        """Nothing before it turns it into a part, a what-if or another measure: `half the`, `at your stop`."""
        tokens = self.sentence.tokens[: self.sentence.tokens.index(self.token)]
        start = max((at for at, word in enumerate(self.leading) if word.subject), default=0)
        if not (self.attached or are_plain(self.leading[start:])) or (
            self._last and not self.last_matched and not self._last.token.is_checked
        ):
            return False
        first = next((at for at, word in enumerate(tokens) if word.subject), 0)
        is_of_a_part = says(tokens[:first][-1:], ["of"]) and not has(
            tokens[:first][-2:-1], "quantity", "price", "value"
        )
        if is_of_a_part or (has(tokens[:first], "level", "cost", "except") and not has(tokens[:first], "colon")):
            return False
        if says(self.after[:1], ["of"]) and self.is_share:
            return (
                has(self.after[1:2], *WHOLE, "value", "invested")
                or says(self.after[1:2], _OF_ALL)
                or len(self.after) == 1
            )
        # `X at $60` may be a price yet to come; `X closed at $60` is not.
        is_bare_at = (
            says(self.before[:1], ["at"]) and self.figure.unit != "percent" and has(self.leading[-2:-1], "name")
        )
        return not is_bare_at

    @property
    def is_of_an_unknown_sum(self) -> bool:
        """It is of several `together`, and the words do not settle which."""
        subject = self.clause.subject
        if len(subject.members) > 1 if subject else not self._may_be_of_a_holding:
            return False
        words = (word for word in self.sentence.tokens if word.end <= self.token.start or word in self.clause.tokens)
        return any(word.has("they", "plus") and word.text != "both" for word in words)

    @property
    def _is_of_several(self) -> bool:
        clause = self.clause
        is_counted = bool(clause.count and clause.count.is_checked)
        rivals = {word.subject for word in self.leading if word.subject and not word.subject.is_whole}
        return (
            len(rivals - {self.attached}) > 1
            or (clause.has("rest") and not (is_counted and clause.has("they")))
            or (bool(clause.count) and not is_counted)
            or clause.has("except", "none", "not")
            or self.sentence.has("range")
            or self.is_of_an_unknown_sum
            or has(self.leading, "all")
        )

    @property
    def _has_one_subject(self) -> bool:
        clause, sentence = self.clause, self.sentence
        if self.attached or (clause.is_named and not self._is_named_later):
            return True
        if clause.subject:
            return clause.subject.is_whole and not sentence.named
        return not self._may_be_of_a_holding

    @property
    def _may_be_of_a_holding(self) -> bool:
        """A holding, a group or something unknown came up before it, which a sentence without a name may be about."""
        sentence = self.sentence
        is_astray = (
            self.clause.has("it")
            and sentence.claim.block.kind != "object"
            and not are_known(w for other in sentence.earlier[-1:] for w in other.tokens)
        )
        is_under_a_stranger = (
            sentence.claim.block.parent and sentence.claim.block.kind == "item" and not sentence.context
        )
        return bool(is_astray or is_under_a_stranger) or any(
            not s.is_whole and s.kind != "cash" for s in sentence.context
        )

    @property
    def has_one_measure(self) -> bool:
        adjacent = [*self.before[: 1 + self.previous_has("preposition")], *self.after[:1]]
        if self.figure.signed or self.cue[0] in adjacent or (self.is_echo and self.last_matched and not self.before):
            return True
        # In `A pays $9, B $8` the measure is that of the first figure, whatever it was.
        named = self.before[1:2] if says(self.before[:1], ["of"]) and self.measures == ["value"] else self.before[:1]
        is_after_name = any(word.subject for word in named) and (
            not self._last or self.last_matched in self.any_measure[:2]
        )
        return is_after_name and (
            has(self.leading[-1:], "colon") or self.measures == ["value"] or (len(self.before) == 1 and not self.after)
        )

    @property
    def is_blind(self) -> bool:
        """Its words allow a reading that the sources, as read here, cannot test."""
        facts, subject = self.bench.facts, next(iter(self.subjects), self.bench.cast.whole)
        if self._is_half_understood:
            return True
        named = self.bench.timing.in_play(self.sentence, with_context=not says(self.clause.tokens, _OF_THE_DAY))
        spans = {period.name for period in named} - {"day"}
        if spans - {period.name for period in named if facts.first(subject, "change-pct", period)}:
            return bool({"change", "change-pct", "value-change", "previous-close"} & set(self.measures))
        is_position = subject.holding and subject.holding.kind == "security" and subject.holding in self.bench.cast.held
        is_unvalued = is_position and not facts.first(subject, "weight")
        measures = set(self.measures or self.any_measure)
        if not is_unvalued or self.is_share:
            return bool(is_unvalued) and "weight" in measures
        price, size = facts.first(subject, "price").value, abs(self.figure.value)
        is_per_share = "each_share" in self.near or self.figure.scale < 1 or abs(size - price) < price / 4
        is_per_share |= self.figure.step < 1 and size < price / 10
        return bool(measures & {"value", "value-change"}) and not is_per_share

    @property
    def _is_half_understood(self) -> bool:
        """In another language any unknown word may be an `if`, and one in a heading may be `this week`."""
        sentence = self.sentence
        if sentence.is_cell or not sentence.has("foreign"):
            return False
        is_timeless = self.measures[:1] == ["price"]
        around = [] if is_timeless else [*sentence.frame, *(w for other in sentence.earlier for w in other.tokens)]
        return not are_known([*sentence.tokens, *around])

    @cached_property
    def is_strict(self) -> bool:
        """It is tight, and its subject is beyond doubt: that of its row, or the name that opens its clause."""
        clause, sentence = self.clause, self.sentence
        if not self.is_tight or not (self.subjects or self.echoed):
            return False
        if self.label:
            return bool(sentence.row) or clause.is_own
        if self.attached:
            return not self.attached.is_whole
        if self.echoed and not self.before:
            return self.echoed.is_strict or bool(self.echoed.matched_subject and "change" in self.last_matched)
        if not self.subjects:
            return False
        so_far = sentence.clauses[: sentence.clauses.index(clause) + 1]
        opening = next((other for other in reversed(so_far) if other.is_own), None)
        if not opening:
            return clause.is_named and not sentence.named
        if len(self.subjects) > 1 and self.subjects[0].kind == "list":
            return False
        at = next((at for at, word in enumerate(opening.tokens) if word.subject == self.subjects[0]), None)
        lead = [word for word in opening.tokens[:at] if not word.has("joint") and word.text != "of"]
        if at is None or has(lead, "preposition", "rest", "if"):
            return False
        return are_known(self.leading[at:]) if opening is clause else self._adds_a_bare_fact(opening)

    def _adds_a_bare_fact(self, opening: Clause) -> bool:
        """A later clause keeps the subject for certain only where it is as bare as `, up 2%` or `and closed at $5`."""
        sentence, lead = self.sentence, meaningful(self.leading)
        is_aside = opening is not sentence.clauses[0] and opening.tokens[0].has("comma") and not opening.has("figure")
        if is_aside or says(lead, ["net"]) or (not lead and len(sentence.named) > len(self.subjects[0].members)):
            return False
        return all(
            word.has(*MOVES, "price", "to", "value", "from", "off") or word.text in ("of", "by") for word in lead
        )
