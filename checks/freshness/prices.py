"""The freshness of prices: by each exchange's calendar, one instrument at a time."""

from collections import defaultdict
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple

from qualitygate.checks.freshness.survey import (
    AGE_LIMITS,
    PERIODS_ALLOWED,
    Survey,
    past_limit,
    series_period,
    spelt_day,
)
from qualitygate.portfolio.model import Holding, Portfolio
from qualitygate.portfolio.reading.sheets import read_sheet
from qualitygate.text.claims import Claim
from qualitygate.verdict import Severity, Span

# Thinly traded shares may see their last trade well before the bell.
_BEFORE_THE_CLOSE = timedelta(minutes=60)
_MOST_NAMES = 5
_LEAST_FLAT = 3
"""Two shares of one exchange may both close unchanged while others move."""


class _Staleness(NamedTuple):
    code: str
    reason: str
    severity: Severity = "CRITICAL"


def check_prices(survey: Survey, portfolio: Portfolio) -> None:
    """Instruments with the same fault make one finding."""
    named = _mentions(survey, portfolio)
    faults: dict[_Staleness, list[Holding]] = defaultdict(list)
    relied_on = _relied_on(survey, portfolio, named)
    repeated = _repeated(relied_on)
    shown = {
        item.day
        for item, found in named.items()
        if item.day and all(survey.reliance.shows_date(claim, [item.day]) for claim, _ in found)
    }
    dates_the_prices = cache(survey.reliance.dates_the_prices)
    for item in relied_on:
        survey.count(_moment(item))
        if item.date_doubt:
            survey.leave_unchecked(f"the age of {item.source} was not settled: {item.date_doubt}")
        if item.is_dated_by_export:
            survey.note(f"{item.source} gives no time for its prices, so the time of its export was taken")
        if not (fault := _fault(survey, item, item in repeated)):
            continue
        claims = [claim for claim, _ in named.get(item, ())]
        day = item.day if fault.code == "market" else None
        if day and claims and all(survey.reliance.shows_date(claim, [day]) for claim in claims):
            survey.note(f"the price of {item.label} is old, and the report gives its date")
        elif day and (dates_the_prices(day) or (not claims and day in shown)):
            # The report is open about it, so it is no fault. But a whole brief on old prices is not sound either.
            survey.leave_unchecked(f"the report dates its prices, and they are not the newest: {fault.reason}")
        else:
            faults[fault].append(item)
    for fault, items in faults.items():
        names = ", ".join(item.symbol for item in items[:_MOST_NAMES])
        names += f" and {len(items) - _MOST_NAMES} more" if len(items) > _MOST_NAMES else ""
        first, moment = items[0], _moment(items[0])
        dated = (first.as_of, moment) if first.as_of and moment else None
        if fault.code == "repeated" and len(first.bars) > 1:
            dated = first.bars[-2].day, first.calendar.close_of(first.bars[-2].day)
        rows = [bar.table.evidence(bar.row) for item in items[:_MOST_NAMES] for bar in item.bars[-1:]]
        span = next((named[item][0][1] for item in items if item in named), None)
        evidence = rows or first.evidence_for("price")
        survey.flag(fault.code, f"prices of {names}", dated, fault.reason, evidence, span, fault.severity)


def _mentions(survey: Survey, portfolio: Portfolio) -> dict[Holding, list[tuple[Claim, Span]]]:
    named: dict[Holding, list[tuple[Claim, Span]]] = defaultdict(list)
    for claim in survey.case.report.claims if portfolio.instruments else ():
        for start, end, item in portfolio.names.find(claim.text):
            named[item].append((claim, claim.locate(start, end)))
    return dict(named)


def _relied_on(survey: Survey, portfolio: Portfolio, named: dict[Holding, list[tuple[Claim, Span]]]) -> list[Holding]:
    """What the report quotes; and every position, with the rates that convert it, as totals and rules rest on all."""
    settings = survey.case.settings
    held = portfolio.holdings if named or settings.kind == "financial" else []
    used = {item for item in held if item.is_held or not named}
    newest = max((item.day for item in portfolio.instruments if item.day), default=None)
    for item, mentions in named.items():
        if item.day in (newest, None) or any(_quotes(survey, claim, item) for claim, _ in mentions):
            used.add(item)
    if held and not any(item["price"] for item in held):
        used |= {item for item in portfolio.instruments if item.kind == "security"}
    foreign = {item.currency for item in held} - {portfolio.currency}
    used |= {item for item in portfolio.instruments if item.kind == "fx" and any(c in item.symbol for c in foreign)}
    return [
        item
        for item in portfolio.instruments
        if item in used and item["price"] and item.source and item.is_traded
        if settings.facts_of(item.source).role != "reference"
    ]


def _quotes(survey: Survey, claim: Claim, item: Holding) -> bool:
    """Beside newer prices, a mere name does not show that the report took anything from an older one."""
    if any(document.source == item.source for document in survey.reliance.cited.get(claim, ())):
        return True
    own = [abs(item[name].value) for name in ("price", "change", "change_pct") if item[name]]
    figures = (figure for said in claim.block.claims for figure in said.figures)
    return any(figure.matches(value) or figure.matches(-value) for figure in figures for value in own)


def _moment(item: Holding) -> datetime | None:
    return item.calendar.moment(item.as_of) if item.as_of else None


def _fault(survey: Survey, item: Holding, is_repeated: bool) -> _Staleness | None:
    facts, calendar, moment = survey.case.settings.facts_of(item.source), item.calendar, _moment(item)
    role = facts.role or "market"
    severity: Severity = "CRITICAL" if role == "market" else "WARNING"
    if not (item.as_of and item.day and moment):
        is_stated_rate = item.kind == "fx" and not facts.role
        return None if is_stated_rate else _Staleness("undated", "no date says how old these prices are", "WARNING")
    if survey.is_in_future(item.as_of, moment):
        return _Staleness("future", f"dated {spelt_day(item.day)}, in the future", severity)
    limit = facts.max_age
    if limit is None and (role != "market" or calendar.never_closes):
        limit = AGE_LIMITS[role]
    if limit is None and not item.quantity and (period := series_period(bar.day for bar in item.bars)):
        limit = period * PERIODS_ALLOWED
    if limit is not None and survey.age(moment) > limit:
        return _Staleness("market", past_limit(item.as_of, limit), severity)
    if limit is None and (fault := _missed_close(survey, item, moment)):
        return fault
    if is_repeated and item.day >= calendar.last_session(survey.case.now):
        return _Staleness(
            "repeated", f"every price dated {spelt_day(item.day)} repeats that of the day before", severity
        )
    return None


def _missed_close(survey: Survey, item: Holding, moment: datetime) -> _Staleness | None:
    calendar, day = item.calendar, item.day
    assert day
    if not item.exchange:
        survey.note_assumed(calendar)
    due = calendar.last_session(survey.case.now)
    if day < due:
        return _Staleness(
            "market", f"they are from {spelt_day(day)}; the {calendar.name} close of {spelt_day(due)} is missing"
        )
    # A daily bar may carry any time of its day, but a lone quote carries the time of its price.
    is_quote = len(item.bars) == 1 or item.bars[-1].table is not item.bars[-2].table
    local = moment.astimezone(calendar.zone)
    is_early = calendar.opens < local.time() and local < calendar.close_of(due) - _BEFORE_THE_CLOSE
    is_struck_once = item.kind != "security" or moment.utctimetuple()[3:6] == (0, 0, 0)
    if is_quote and is_early and local.date() == due and item.exchange and not is_struck_once:
        return _Staleness("market", f"they were taken during the session of {spelt_day(due)}, before its close")
    return None


def _repeated(items: list[Holding]) -> set[Holding]:
    """Prices copied from the day before: all those of one exchange, or one whole bar with its volume."""
    traded = [item for item in items if item.day and item["change"] and item.calendar.is_open(item.day)]
    by_exchange = defaultdict(list)
    for item in traded:
        if item.kind == "security" and item.price != 1:
            by_exchange[item.calendar].append(item)
    flat = [
        group for group in by_exchange.values() if len(group) >= _LEAST_FLAT and not any(item.change for item in group)
    ]
    if len(traded) > 1 and not any(item.change for item in traded):
        flat.append(traded)
    return {item for group in flat for item in group} | {item for item in traded if _has_copied_bar(item)}


def _has_copied_bar(item: Holding) -> bool:
    if item.change or len(item.bars) < 2 or not item["volume"].value:
        return False
    before, last = item.bars[-2:]
    sheet = read_sheet(last.table)
    return before.table is last.table and sheet.amount(before.row, "volume").number == item["volume"].value
