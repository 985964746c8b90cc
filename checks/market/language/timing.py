"""The periods that words name: this week, since Friday, over ten sessions, since purchase."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, timedelta

from qualitygate.checks.market.language.lexicon import SPANS
from qualitygate.checks.market.language.sentences import Clause, Sentence
from qualitygate.checks.market.language.tokens import Token, has, says
from qualitygate.portfolio.periods import DAY, SINCE_PURCHASE, Period, since, spans
from qualitygate.text.dates import DateMention

_FEW_WORDS = 4
_UNITS = (*sorted(SPANS), "day")


@dataclass
class Timing:
    today: date
    latest: date
    earliest: date
    """The days of the newest and the oldest prices."""
    of_report: list[str] = field(default_factory=list)
    """Spans that the report's opening names, which may hold for all of it."""
    _around: dict[Sentence, list[Period]] = field(default_factory=dict)

    def named(self, tokens: list[Token], words: Iterable[Token]) -> list[Period]:
        """The periods that some of the tokens name."""
        found: list[Period] = []
        for word in words:
            if word.count or word.has("date", "cost", *SPANS):
                at = tokens.index(word) if word in tokens else 0
                found += self._of_word(word, tokens[max(0, at - 3) : at])
        return list(dict.fromkeys(found))

    def _of_word(self, word: Token, lead: list[Token]) -> list[Period]:
        if word.date:
            return self._of_date(word.date, has(lead, "since", "from"))
        if word.has("cost"):
            is_verb = (
                word.text == "cost"
                and not word.in_label
                and not has(lead[-1:], "preposition", "above", "below", "your")
            )
            return [] if is_verb else [SINCE_PURCHASE]
        unit = next(unit for unit in _UNITS if unit in word.tags)
        return [DAY] if (unit, word.count) == ("day", 1) else spans(unit, self.latest, self.earliest, word.count)

    def _of_date(self, mention: DateMention, is_since: bool) -> list[Period]:
        latest = self.latest
        if mention.kind == "month":
            month, year = mention.readings[0][0], min(mention.year or latest.year, latest.year)
            first = date(year - (date(year, month, 1) > latest), month, 1)
            following = date(first.year + month // 12, month % 12 + 1, 1)
            whole = Period("month", "since", start=first - timedelta(1), end=min(latest, following - timedelta(1)))
            return [*since(first), *since(following), Period("history", "first"), whole]
        if mention.kind == "weekday" and mention.weekday is not None:
            day = latest - timedelta((latest.weekday() - mention.weekday) % 7)
            if day == latest and is_since:
                return [DAY, *spans("week", latest, self.earliest)]
        else:
            day = max((day for day in mention.days(self.today) if day <= latest), default=latest)
        return [*(since(day) if is_since else []), Period("day", end=day)] if day < latest else []

    def in_play(self, sentence: Sentence, *, with_context: bool) -> list[Period]:
        """Those that the sentence names; and, with context, those of its heading and of the sentence before it."""
        heading = [word for word in sentence.heading if not word.date or word.date.kind == "month"]
        lead = [
            word for other in sentence.earlier[-2:] if not other.has("figure") for word in other.tokens[:_FEW_WORDS]
        ]
        stretches = [sentence.tokens, *((heading, lead) if with_context else ())]
        return [period for tokens in stretches for period in self.named(tokens, tokens)]

    def around(self, sentence: Sentence) -> list[Period]:
        """The day, the time since purchase, and each period that the sentence, its neighbours or the report names."""
        if sentence not in self._around:
            found = [DAY, SINCE_PURCHASE, *self.named(sentence.tokens, sentence.tokens)]
            for tokens in (*(other.tokens for other in sentence.earlier), sentence.frame):
                # A date holds beyond its own sentence only where that opens with it; a title's own date never does.
                opening = [word for word in tokens[:2] if word.date and self.today not in word.date.days(self.today)]
                found += self.named(
                    tokens, [*opening, *(word for word in tokens if not word.date or word.date.kind == "month")]
                )
            found += [period for name in self.of_report for period in spans(name, self.latest, self.earliest)]
            self._around[sentence] = list(dict.fromkeys(found))
        return self._around[sentence]

    def meant(self, sentence: Sentence, clause: Clause) -> list[Period]:
        """For a claim without a figure, where nothing else can tell one period from another."""
        words = [*sentence.tokens, *sentence.frame, *(word for other in sentence.earlier for word in other.tokens)]
        is_of_cost = clause.has("cost") or (not clause.has("day") and (has(words, "cost") or says(words, ["overall"])))
        around = [period for period in self.around(sentence) if is_of_cost or period != SINCE_PURCHASE]
        return list(dict.fromkeys([*self.named(clause.tokens, clause.tokens), *around]))
