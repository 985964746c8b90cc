"""What every proof about the portfolio works with, and how it records what it finds."""

import re
from collections import defaultdict
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from qualitygate.checks.case import Case
from qualitygate.checks.ledger import Ledger
from qualitygate.checks.market.facts import Facts
from qualitygate.checks.market.language.lexicon import SPANS
from qualitygate.checks.market.language.reader import Reader
from qualitygate.checks.market.language.sentences import Clause, Sentence
from qualitygate.checks.market.language.timing import Timing
from qualitygate.checks.market.language.tokens import Token, tags_of
from qualitygate.checks.market.subjects import Cast, Subject
from qualitygate.portfolio.amounts import Amount, plain
from qualitygate.portfolio.model import Holding, Portfolio
from qualitygate.portfolio.reading.sheets import cell_number
from qualitygate.sources.model import Passage
from qualitygate.text.figures import Figure, find_figures
from qualitygate.verdict import Evidence, IssueType, LogicIssue, Severity, Span, UnsupportedClaim

_MEASURE_OF_FIELD = {"price": "price", "change_pct": "change-pct", "weight_pct": "weight", "value": "value"}
_MEASURE_OF_FIELD |= {"change": "change"}
_MOST_PASSAGES = 5000
_MOST_ROWS = 500
_MONEY_AT_HAND = re.compile(r"cash|balance|liquid|money|sweep|total|deposit|saldo|konto", re.I)
_OPENING = 4
_LONGEST_NOTE = 40


class Level(NamedTuple):
    """A number that one of the user's rules tests for."""

    amount: Amount
    measure: str
    """Empty where the rule has only words."""
    is_floor: bool = False
    holdings: tuple[Holding, ...] = ()
    """Those that the rule names; none where it is for all."""


class Bench:
    def __init__(self, case: Case, ledger: Ledger, portfolio: Portfolio) -> None:
        self.case, self.ledger, self.portfolio = case, ledger, portfolio
        self.cast = Cast(portfolio)
        self.facts = Facts(self.cast)
        days = (item.day for item in portfolio.holdings or portfolio.instruments if item.day)
        latest = max(days, default=case.today)
        earliest = min((item.bars[0].day for item in portfolio.instruments if item.bars), default=latest)
        self.timing = Timing(case.today, latest, earliest)
        self.sentences = list(Reader(self.cast, case.today, case.report).read())
        self.timing.of_report = sorted(SPANS & tags_of(t for s in self.sentences[:_OPENING] for t in s.tokens))
        self.evidence: dict[Sentence, list[Evidence]] = defaultdict(list)

    @cached_property
    def is_complete(self) -> bool:
        """Every position has a value, and so has the cash if the report speaks of any."""
        speaks_of_cash = any(sentence.has("cash") and sentence.has("figure") for sentence in self.sentences)
        return bool(self.portfolio.total) and bool(self.portfolio.cash or not speaks_of_cash)

    @cached_property
    def may_lack_cash(self) -> bool:
        """The sources hold more than tables of positions and prices, or something speaks of cash."""
        case = self.case
        cells = (cell for table in case.tables for row in (table.columns, *table.rows[:_MOST_ROWS]) for cell in row)
        said = [case.report.text, *(rule.say for rule in case.rules), *cells]
        has_more = self.has_prose or any(table.context for table in case.tables)
        has_more |= any(document.passages for document in case.documents)
        return has_more or not case.report.is_english or any(map(_MONEY_AT_HAND.search, said))

    @cached_property
    def singled_out(self) -> set[Holding]:
        """Those that the report's prose names."""
        return {item for sentence in self.sentences if not sentence.is_cell for item in sentence.named}

    @cached_property
    def levels(self) -> list[Level]:
        levels = []
        for rule in self.case.rules:
            origin = Evidence(source="rules", quote=rule.say[:400])
            named = tuple(self.portfolio.mentions(f"{rule.say} {rule.when or ''}"))
            limits = rule.condition.limits if rule.condition and rule.each == "holding" else []
            for field, sign, number in limits:
                levels.append(Level(Amount(number, origin), _MEASURE_OF_FIELD.get(field, ""), "<" in sign, named))
            tested = {abs(number) for _, _, number in limits}
            said = (figure.value for figure in find_figures(rule.say) if figure.form != "id")
            levels += [Level(Amount(value, origin), "", holdings=named) for value in said if abs(value) not in tested]
        # People keep levels in their notes too.
        for figure, passage in self._prose_figures:
            if passage.source in self._notes and figure.unit in ("money", "percent"):
                named = tuple(self.portfolio.mentions(passage.text))
                levels.append(Level(Amount(figure.value, passage.evidence), "", holdings=named))
        return levels

    def price_levels(self, holding: Holding) -> list[Amount]:
        """The prices that the user's rules test it for, in the quote's unit."""
        levels = (level for level in self.levels if level.measure == "price")
        return [level.amount for level in levels if not level.holdings or holding in level.holdings]

    @cached_property
    def _notes(self) -> set[str]:
        texts = (document for document in self.case.documents if document.kind == "text")
        return {document.source for document in texts if len(document.passages) <= _LONGEST_NOTE}

    @cached_property
    def _prose_figures(self) -> list[tuple[Figure, Passage]]:
        documents = (document for document in self.case.documents if document.kind != "data")
        passages = [passage for document in documents for passage in document.passages][:_MOST_PASSAGES]
        return [(figure, said) for said in passages for figure in find_figures(said.text) if figure.form != "id"]

    @cached_property
    def amounts_in_prose(self) -> list[Amount]:
        found = [(figure, passage) for figure, passage in self._prose_figures if figure.unit == "money"]
        return [Amount(figure.value, passage.evidence) for figure, passage in found[:200]]

    @cached_property
    def has_prose(self) -> bool:
        """Whether a figure could come from somewhere other than the portfolio's own files."""
        return any(document.source not in self.portfolio.sources for document in self.case.documents)

    def stands_in_prose(self, figure: Figure) -> bool:
        return any(other.unit == figure.unit and figure.matches(other.value) for other, _ in self._prose_figures)

    def stands_in_sources(self, figure: Figure) -> bool:
        """In prose, or in a short table such as a file of limits."""
        tables = (table for table in self.case.tables if len(table.rows) <= _LONGEST_NOTE)
        cells = (cell for table in tables for row in (*table.rows, table.context.values()) for cell in row)
        numbers = [
            *filter(None, (cell_number(cell, False) for cell in cells)),
            *(a.value for a in self.portfolio.stated.values()),
        ]
        return self.stands_in_prose(figure) or any(
            abs(figure.value) in (abs(number), abs(number) * 100) for number in numbers
        )

    @cached_property
    def report_numbers(self) -> set[Decimal]:
        """The report's figures, to the unit."""
        return {figure.value.to_integral_value() for claim in self.case.report.claims for figure in claim.figures}

    def confirm(self, sentence: Sentence, token: Token, evidence: list[Evidence]) -> None:
        token.is_checked = True
        self.evidence[sentence] += evidence
        if not token.in_label:
            self.ledger.confirm_part(sentence.claim, token, *evidence)

    def waive(self, sentence: Sentence, token: Token) -> None:
        self.ledger.waive_part(sentence.claim, token)

    def pass_over(self, sentence: Sentence, clause: Clause, token: Token) -> None:
        """A figure of advice asserts nothing. Any other that is neither proved nor faulted stays unconfirmed."""
        is_advice = clause.is_supposed and not (sentence.is_planned and sentence.claim.stance == "fact")
        (self.waive if is_advice else self.abstain)(sentence, token)

    def abstain(self, sentence: Sentence, token: Token) -> None:
        """It is about the portfolio, and could be neither proved nor faulted."""
        self.ledger.leave_open(sentence.claim, token)

    def contradict(
        self,
        sentence: Sentence,
        tokens: list[Token],
        code: str,
        truth: str,
        evidence: list[Evidence],
        severity: Severity = "MAJOR",
    ) -> None:
        """The sources state something else."""
        self.ledger.flag(
            UnsupportedClaim(
                claim=_said(sentence),
                source_says=truth,
                severity=severity,
                span=_span(sentence, tokens),
                code=f"market.{code}",
                evidence=evidence,
            )
        )

    def refute(
        self,
        sentence: Sentence,
        tokens: list[Token],
        code: str,
        kind: IssueType,
        problem: tuple[str, str],
        evidence: list[Evidence],
        severity: Severity = "MAJOR",
    ) -> None:
        """Something else follows from the sources. `problem` is what is wrong, and the right answer."""
        self.ledger.flag(
            LogicIssue(
                type=kind,
                description=problem[0],
                agent_said=_said(sentence),
                correct_answer=problem[1],
                severity=severity,
                span=_span(sentence, tokens),
                code=f"market.{code}",
                evidence=evidence,
            )
        )


def listed(amounts: dict[Subject, Amount], unit: str = "", most: int = 12) -> str:
    return ", ".join(
        f"{subject.label} {plain(amount.value, 2)}{unit}" for subject, amount in list(amounts.items())[:most]
    )


def _span(sentence: Sentence, tokens: list[Token]) -> Span:
    placed = [token for token in tokens if not token.in_label]
    if not placed:
        return sentence.claim.span
    return sentence.claim.locate(min(token.start for token in placed), max(token.end for token in placed))


def _said(sentence: Sentence) -> str:
    claim = sentence.claim
    if not sentence.is_cell:
        return claim.text[:400]
    return ": ".join(filter(None, [sentence.row.label if sentence.row else "", claim.label, claim.text]))[:400]
