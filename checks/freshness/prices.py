"""The freshness of prices: by each exchange's calendar, one instrument at a time."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import NamedTuple

from qualitygate.checks.freshness.survey import LIMITS, Survey, cycle_of, past_limit, spelt
from qualitygate.portfolio.model import Holding, Portfolio
from qualitygate.portfolio.reading.sheets import read_sheet
from qualitygate.verdict import Severity, Span

# Thinly traded shares may see their last trade well before the bell.
_BEFORE_THE_CLOSE = timedelta(minutes=60)
_MOST_NAMES = 5


class Fault(NamedTuple):
    code: str
    reason: str
    severity: Severity = "CRITICAL"


def check_prices(survey: Survey, portfolio: Portfolio) -> None:
    """Instruments with the same fault make one finding."""
    named = _first_mentions(survey, portfolio)
    faults: dict[Fault, list[Holding]] = defaultdict(list)
    relied_on = _relied_on(survey, portfolio, named)
    repeated = _repeated(relied_on)
    for item in relied_on:
        survey.count(_moment(item))
        if item.date_doubt:
            survey.doubt(f"the age of {item.source} was not settled: {item.date_doubt}")
        if item.is_dated_by_export:
            survey.note(f"{item.source} gives no time for its prices, so the time of its export was taken")
        if fault := _fault(survey, item, item in repeated):
            faults[fault].append(item)
    for fault, items in faults.items():
        names = ", ".join(item.symbol for item in items[:_MOST_NAMES])
        names += f" and {len(items) - _MOST_NAMES} more" if len(items) > _MOST_NAMES else ""
        first, moment = items[0], _moment(items[0])
        dated = (first.as_of, moment) if first.as_of and moment else None
        if fault.code == "repeated" and len(first.bars) > 1:
            dated = first.bars[-2].day, first.calendar.close_of(first.bars[-2].day)
        rows = [bar.table.evidence(bar.row) for item in items[:_MOST_NAMES] for bar in item.bars[-1:]]
        span = next((named[item] for item in items if item in named), None)
        evidence = rows or first.evidence_for("price")
        survey.flag(fault.code, f"prices of {names}", dated, fault.reason, evidence, span, fault.severity)


def _first_mentions(survey: Survey, portfolio: Portfolio) -> dict[Holding, Span]:
    named: dict[Holding, Span] = {}
    for claim in survey.case.report.claims if portfolio.instruments else ():
        for start, end, item in portfolio.names.find(claim.text):
            named.setdefault(item, claim.locate(start, end))
    return named


def _relied_on(survey: Survey, portfolio: Portfolio, named: dict[Holding, Span]) -> list[Holding]:
    """What the report names; and every position, with the rates that convert it, since totals and rules rest on all."""
    settings = survey.case.settings
    held = portfolio.holdings if named or settings.kind == "financial" else []
    used = set(named) | {item for item in held if item.quantity or not named}
    if held and not any(item["price"] for item in held):
        used |= {item for item in portfolio.instruments if item.kind == "security"}
    foreign = {item.currency for item in held} - {portfolio.currency}
    used |= {item for item in portfolio.instruments if item.kind == "fx" and any(c in item.symbol for c in foreign)}
    return [
        item
        for item in portfolio.instruments
        if item in used and item["price"] and item.source and settings.facts_of(item.source).role != "reference"
    ]


def _moment(item: Holding) -> datetime | None:
    return item.calendar.moment(item.as_of) if item.as_of else None


def _fault(survey: Survey, item: Holding, is_repeated: bool) -> Fault | None:
    facts, calendar, moment = survey.case.settings.facts_of(item.source), item.calendar, _moment(item)
    role = facts.role or "market"
    severity: Severity = "CRITICAL" if role == "market" else "WARNING"
    if not (item.as_of and item.day and moment):
        is_stated_rate = item.kind == "fx" and not facts.role
        return None if is_stated_rate else Fault("undated", "no date says how old these prices are", "WARNING")
    if survey.is_in_future(item.as_of, moment):
        return Fault("future", f"dated {spelt(item.day)}, in the future", severity)
    limit = facts.max_age
    if limit is None and (role != "market" or calendar.never_closes):
        limit = LIMITS[role]
    if limit is None and not item.quantity:
        limit = cycle_of([bar.day for bar in item.bars[-8:]])
    if limit is not None and survey.age(moment) > limit:
        return Fault("market", past_limit(item.as_of, limit), severity)
    if limit is None and (fault := _missed_close(survey, item, moment)):
        return fault
    if is_repeated and item.day >= calendar.last_session(survey.case.now):
        return Fault("repeated", f"every price dated {spelt(item.day)} repeats that of the day before", severity)
    return None


def _missed_close(survey: Survey, item: Holding, moment: datetime) -> Fault | None:
    calendar, day = item.calendar, item.day
    assert day
    if not item.exchange:
        survey.note(f"no exchange is named for some prices, so the calendar of {calendar.name} was assumed")
    due = calendar.last_session(survey.case.now)
    if day < due:
        return Fault("market", f"they are from {spelt(day)}; the {calendar.name} close of {spelt(due)} is missing")
    # A daily bar may carry any time of its day, but a lone quote carries the time of its price.
    is_quote = len(item.bars) == 1 or item.bars[-1].table is not item.bars[-2].table
    local = moment.astimezone(calendar.zone)
    is_early = calendar.opens < local.time() and local < calendar.close_of(due) - _BEFORE_THE_CLOSE
    is_struck_once = item.kind != "security" or moment.utctimetuple()[3:6] == (0, 0, 0)
    if is_quote and is_early and local.date() == due and item.exchange and not is_struck_once:
        return Fault("market", f"they were taken during the session of {spelt(due)}, before its close")
    return None


def _repeated(items: list[Holding]) -> set[Holding]:
    """Prices copied from the day before: all those of one exchange, or one whole bar with its volume."""
    traded = [item for item in items if item.day and item["change"] and item.calendar.is_open(item.day)]
    by_exchange = defaultdict(list)
    for item in traded:
        if item.kind == "security" and item.price != 1:
            by_exchange[item.calendar].append(item)
    flat = [group for group in by_exchange.values() if len(group) > 2 and not any(item.change for item in group)]
    if len(traded) > 1 and not any(item.change for item in traded):
        flat.append(traded)
    return {item for group in flat for item in group} | {item for item in traded if _has_copied_bar(item)}


def _has_copied_bar(item: Holding) -> bool:
    if item.change or len(item.bars) < 2 or not item["volume"].value:
        return False
    before, last = item.bars[-2:]
    sheet = read_sheet(last.table)
    return before.table is last.table and sheet.amount(before.row, "volume").number == item["volume"].value
