"""Plain statements about a holding or the whole portfolio, in a sentence or a table: "Orvex fell 6.2% to $46.90"."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date

from qualitygate.checks.case import Case
from qualitygate.checks.claims.assessment import UNREAD, Assessment, Assessments, combine
from qualitygate.checks.claims.evaluator import Expected, evaluate, falls_on, fits_currency
from qualitygate.checks.claims.layout import has_plain_surroundings, speaks_of_another_time, start_after_label
from qualitygate.checks.factcheck.holding_phrases import COLUMNS, PLAIN_MEASURES, Statement, read_statements
from qualitygate.portfolio.amounts import UNKNOWN, Amount
from qualitygate.portfolio.measures import holding_measures, portfolio_measures
from qualitygate.portfolio.model import Holding, Portfolio
from qualitygate.text.claims import Block, Claim
from qualitygate.text.figures import Figure
from qualitygate.text.vocabulary import CURRENCIES
from qualitygate.text.wording import key_words, reservations
from qualitygate.verdict import Evidence, UnsupportedClaim

_NAMES = {"change_pct": "change in percent", "weight_pct": "weight", "day_gain": "gain on the day", "total": "value"}
_MOVES = ("change", "change_pct", "day_gain", "gain", "gain_pct")
_QUOTED = ("price", "previous_close", "change")
"""The measures that are in the quote's own currency and unit."""
_PER_ACCOUNT = ("quantity", "value", "weight_pct")
_PRICES_AS_OF = re.compile(r"(?:All )?[Pp]rices (?:are )?(?:as of|from) (?:the close on )?")


@dataclass(frozen=True)
class StatedMeasure:
    """A figure, and the measure that the words give it as."""

    claim: Claim
    figure: Figure
    holding: Holding | None
    """None for the portfolio as a whole."""
    measure: str


def read_holdings(case: Case) -> Assessments:
    if not case.portfolio.instruments:
        return {}
    rows = [block for block in case.report.blocks if block.kind in ("row", "object")]
    sentences = (claim for claim in case.report.claims if not claim.label or " " in claim.text)
    found = {claim: _read_sentence(case, claim) for claim in sentences}
    return {claim: each for claim, each in found.items() if each is not UNREAD} | dict(_read_rows(case, rows))


def _read_sentence(case: Case, claim: Claim) -> Assessment:
    portfolio = case.portfolio
    if (lead := _PRICES_AS_OF.match(claim.text)) and claim.dates:
        return _read_day_of_prices(case, claim, lead.end())
    if claim.block.kind == "heading" and (named := _holding_named_by(portfolio, claim)):
        return _as_named(named)
    if not claim.figures or reservations(claim.text):
        return UNREAD
    statements, is_whole = read_statements(claim, portfolio.names.find(claim.text), start_after_label(claim))
    parts = [part for statement in statements for part in _evaluate_statement(case, claim, statement, is_whole)]
    whole = combine(parts)
    if is_whole and parts and all(part.proved for part in parts) and _is_of_all_accounts(case, claim.block):
        return replace(whole, support=whole.evidence)
    return whole


def _evaluate_statement(case: Case, claim: Claim, statement: Statement, is_whole: bool) -> list[Assessment]:
    if speaks_of_another_time(case, claim.block, statement.holding.day if statement.holding else case.derive(_one_day)):
        return [UNREAD]
    readings = [StatedMeasure(claim, figure, statement.holding, measure) for figure, measure in statement.figures]
    # A right price beside a wrong change shows that the sentence is about the newest day.
    is_borne_out = any(_evaluate(case, reading, is_sure=False).proved for reading in readings)
    is_plain = is_whole and statement.is_of_the_day and has_plain_surroundings(case, claim.block)
    is_sure = is_plain or (is_borne_out and statement.is_whole_clause and statement.is_of_the_day)
    results = [_evaluate(case, each, is_sure=is_sure and not _has_second_reading(case, each)) for each in readings]
    return results if statement.is_whole_clause or is_borne_out else [replace(r, doubts=[]) for r in results]


def _read_day_of_prices(case: Case, claim: Claim, start: int) -> Assessment:
    mention, priced = claim.dates[0], [holding for holding in case.portfolio.holdings if holding["price"]]
    day = case.derive(_one_day)
    if not day or mention.kind != "date" or claim.text[start:].rstrip(".") != mention.text:
        return UNREAD
    evidence = [Evidence(source=priced[0].source, quote=f"The newest prices are of {day:%A %Y-%m-%d}")]
    if falls_on(mention, day, case.today):
        return Assessment(support=evidence)
    says, span = f"the prices are of {day:%A %d %B %Y}, not {mention.text}", claim.locate(mention.start, mention.end)
    finding = UnsupportedClaim(
        claim=claim.said, source_says=says, severity="MAJOR", span=span, code="date.other_value", evidence=evidence
    )
    return Assessment(findings=[finding]) if not falls_on(mention, case.today, case.today) else UNREAD


def _newest_day(case: Case) -> date:
    return max((item.day for item in case.portfolio.instruments if item.day), default=date.min)


def _one_day(case: Case) -> date | None:
    """The day of all the prices, if they share one."""
    days = {holding.day for holding in case.portfolio.holdings if holding["price"]}
    return days.pop() if len(days) == 1 else None


def _read_rows(case: Case, blocks: list[Block]) -> Iterator[tuple[Claim, Assessment]]:
    readings: list[StatedMeasure] = []
    for block in blocks:
        names = {claim: found for claim in block.claims if (found := _holding_named_by(case.portfolio, claim))}
        if len(set(names.values())) != 1:
            continue
        holding = next(iter(names.values()))
        yield from ((claim, _as_named(holding)) for claim in names)
        for claim in block.claims if not speaks_of_another_time(case, block, holding.day) else ():
            if [figure.text for figure in claim.figures] == [claim.text] and (measure := _measure_of_cell(claim)):
                readings.append(StatedMeasure(claim, _in_unit_of_column(claim), holding, measure))
    # A column that is right in most rows has been read as its writer meant it.
    tally: Counter[tuple[int, str]] = Counter()
    for reading in readings:
        tally[reading.claim.block.group, reading.claim.label] += (
            1 if _evaluate(case, reading, is_sure=False).proved else -1
        )
    for reading in readings:
        block = reading.claim.block
        is_plain = has_plain_surroundings(case, block) and reading.measure in PLAIN_MEASURES
        is_borne_out = tally[block.group, reading.claim.label] > 0
        is_sure = is_borne_out or (is_plain and not _has_second_reading(case, reading))
        result = _evaluate(case, reading, is_sure=is_sure)
        is_misread = not is_borne_out and reading.measure not in PLAIN_MEASURES
        yield reading.claim, replace(result, support=result.evidence, doubts=[] if is_misread else result.doubts)


def _as_named(holding: Holding) -> Assessment:
    return Assessment(support=[Evidence(source=holding.source, quote=f"{holding.symbol} {holding.name}".strip())])


def _holding_named_by(portfolio: Portfolio, claim: Claim) -> Holding | None:
    """The holding whose name or ticker, or both, is all that a cell holds."""
    found, rest = portfolio.names.find(claim.text), claim.text
    for start, end, _ in reversed(found):
        rest = rest[:start] + rest[end:]
    return found[0][2] if len({item for *_, item in found}) == 1 and not rest.strip(" ().,") else None


def _measure_of_cell(claim: Claim) -> str | None:
    heading = key_words(claim.label)
    is_percent = claim.figures[0].unit == "percent" or bool(re.search(r"%|\bpct\b|\bpercent\b", heading))
    name = " ".join(re.findall(r"[a-z0-9']+", re.sub(r"\b(?:in|pct|percent|usd|eur|gbp|p)\b", "", heading)))
    return COLUMNS[is_percent].get(name)


def _in_unit_of_column(claim: Claim) -> Figure:
    """4.12 under "Close (£)" is £4.12."""
    figure = claim.figures[0]
    currency = next(filter(None, map(CURRENCIES.get, re.findall(r"[$€£¥]|\b[a-z]{3}\b", claim.label.lower()))), "")
    return replace(figure, unit="money", currency=currency) if currency and figure.unit == "plain" else figure


def _is_of_all_accounts(case: Case, block: Block) -> bool:
    """Under the name of one account or sector, "the portfolio" and "the position" may mean only that part."""
    groups = case.derive(_group_names)
    return not any(group in holder.text.casefold() for holder in case.report.surroundings(block) for group in groups)


def _group_names(case: Case) -> set[str]:
    holdings = case.portfolio.holdings
    found = {name for holding in holdings for _, groups in holding.lots for name in groups}
    return {name.casefold() for name in found if name}


def _totals(case: Case) -> dict[str, Amount]:
    return {} if case.portfolio.unread else portfolio_measures(case.portfolio)


def _evaluate(case: Case, reading: StatedMeasure, *, is_sure: bool) -> Assessment:
    portfolio, holding, figure, measure = case.portfolio, reading.holding, reading.figure, reading.measure
    amount = (holding_measures(holding) if holding else case.derive(_totals)).get(measure, UNKNOWN)
    if not amount:
        return UNREAD
    is_in_hundredths = bool(holding and measure in _QUOTED and figure.unit == "money" and holding.unit.value < 1)
    scale = holding.unit.value if holding and is_in_hundredths else 1
    currency = holding.currency if holding and (measure in _QUOTED or not holding.fx) else portfolio.currency
    subject = f"the {_NAMES.get(measure, measure.replace('_', ' '))} of {holding.label if holding else 'the portfolio'}"
    expected = Expected(
        amount.value * scale,
        amount.evidence(subject.removeprefix("the ")),
        subject,
        amount.working,
        slack=amount.slack * scale,
        is_move=measure in _MOVES or amount.value < 0,
        currency=currency if figure.unit == "money" else "",
    )
    code = "figure.arithmetic" if amount.working else "figure.other_value"
    is_sure = is_sure and fits_currency(figure, expected.currency)  # else it may have been converted
    return evaluate(case, reading.claim, figure, expected, code, is_sure=is_sure)


def _has_second_reading(case: Case, reading: StatedMeasure) -> bool:
    """It may be converted to another currency, be of one account, or leave the cash out."""
    portfolio, holding, figure = case.portfolio, reading.holding, reading.figure
    if holding:
        is_converted = reading.measure == "value" and holding.currency != portfolio.currency
        # A newer file may have it under another spelling.
        is_behind = (holding.day or date.max) < case.derive(_newest_day)
        may_be_in_pounds = holding.unit.value < 1 and figure.unit == "plain" and reading.measure in _QUOTED
        return may_be_in_pounds or is_converted or is_behind or (bool(holding.lots) and reading.measure in _PER_ACCOUNT)
    return reading.measure != "total" or (bool(portfolio.cash) and figure.matches(portfolio.invested.value))
