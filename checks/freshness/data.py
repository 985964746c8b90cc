"""The freshness of tables and other data files that give no traded prices."""

from collections import defaultdict
from datetime import date, timedelta

from qualitygate.calendars import exchange_of_zone
from qualitygate.checks.freshness.roles import date_of
from qualitygate.checks.freshness.survey import AGE_LIMITS, PERIODS_ALLOWED, Survey, spelt_day
from qualitygate.portfolio.build import stated_exchange
from qualitygate.sources import columns
from qualitygate.sources.dating import date_column
from qualitygate.sources.model import Document, Stamp
from qualitygate.sources.stamps import day_of, find_stamps, newest, parse_stamps
from qualitygate.verdict import Span

_NEWS_COLUMNS = frozenset({"title", "headline", "url", "link"})
_SATURDAY = 5
_DAYS_THAT_SPAN_A_WEEKEND = 6
_END_ROWS = 200
"""Dates to come are looked for in this many rows at each end of a table."""
_LEAST_PAST_ROWS = 8
"""Beside this many days in the past, one row in the future is a slip and does not make a schedule."""


def check_data(survey: Survey, documents: list[Document]) -> None:
    series: dict[object, list[Document]] = defaultdict(list)
    for document in documents:
        series[_series_of(document)].append(document)
    for parts in series.values():
        dated = [(stamp, part) for part in parts if (stamp := _newest_record(survey, part))]
        claims = [claim for part in parts for claim in survey.reliance.claims_about(part)]
        if not dated or not (claims or survey.facts(parts[0]).role or len(survey.case.documents) == 1):
            continue
        stamp, document = max(dated, key=lambda entry: survey.case.moment(entry[0]))
        if survey.is_in_future(stamp):
            survey.note(f"{document.source} lists dates to come, so it was taken for a forecast or a schedule")
        elif any(survey.reliance.shows_date(claim, [day_of(stamp)]) for claim in claims):
            survey.count(survey.case.moment(stamp))
        else:
            _check_age(survey, document, stamp, claims[0].block.span if claims else None)


def _check_age(survey: Survey, document: Document, last: Stamp, span: Span | None) -> None:
    facts, limit = survey.facts(document), _limit(survey, document)
    is_old = survey.age(survey.case.moment(last)) > (limit or AGE_LIMITS["data"])
    if is_old and not facts.role and facts.max_age is None and _may_be_a_quiet_register(survey, document):
        survey.leave_unchecked(
            f"the age of {document.source} was not settled: its last entry is of {spelt_day(last)}, "
            "but it lists dates to come; set its `max_age` or `role`"
        )
    else:
        survey.check_age("data", document.label, last, limit, document.evidence, span)


def _may_be_a_quiet_register(survey: Survey, document: Document) -> bool:
    """An up-to-date list of bookings or invoices has no new row on a day when none was made."""
    return any(
        stamp and survey.is_in_future(stamp)
        for table in document.tables
        for index, column in enumerate(zip(*table.rows[:_END_ROWS], *table.rows[-_END_ROWS:], strict=True))
        if index != date_column(table)
        for stamp in parse_stamps(column, table.day_first)
    )


def _series_of(document: Document) -> object:
    """The channels of a chat are as fresh as the newest, and so are the files of a series that has one a day."""
    if document.is_chat:
        return "chat"
    is_of_one_day = bool(document.tables) and any(find_stamps(document.source.replace("_", " ")))
    return tuple(document.tables[0].columns) if is_of_one_day else document


def _newest_record(survey: Survey, document: Document) -> Stamp | None:
    stamp = date_of(survey, document)
    if not stamp or not survey.is_in_future(stamp):
        return stamp
    stamps = survey.row_times(document)
    past = [one for one in stamps if not survey.is_in_future(one)]
    return newest(past) if len(stamps) == len(past) + 1 > _LEAST_PAST_ROWS else stamp


def _limit(survey: Survey, document: Document) -> timedelta | None:
    if (stated := survey.facts(document).max_age) is not None or len(document.tables) != 1:
        return stated
    if not _NEWS_COLUMNS.isdisjoint(map(columns.key, document.tables[0].columns)):
        return AGE_LIMITS["news"]
    if period := survey.period_of(document):
        return period * PERIODS_ALLOWED
    days = set(map(day_of, survey.row_times(document)))
    is_of_weekdays = len(days) >= _DAYS_THAT_SPAN_A_WEEKEND and all(day.weekday() < _SATURDAY for day in days)
    return AGE_LIMITS["data"] + _weekend_since(max(days), survey.case.today) if is_of_weekdays else None


def _weekend_since(day: date, today: date) -> timedelta:
    return timedelta(days=2 if day.weekday() == _SATURDAY - 1 and day < today else 0)


def check_unread_prices(survey: Survey, documents: list[Document]) -> None:
    """What the settings call market data, in a layout that gave no prices, is judged as a whole."""
    settings, stamps = survey.case.settings, {document: date_of(survey, document) for document in documents}
    survey.flag_undated({each: None for each in documents if not stamps[each] and survey.reliance.claims_about(each)})
    for document, stamp in stamps.items():
        if not stamp:
            continue
        if not (calendar := stated_exchange(settings, document.source)):
            calendar = exchange_of_zone(settings.timezone)
            survey.note_assumed(calendar)
        moment, due = calendar.moment(stamp), calendar.last_session(survey.case.now)
        limit = survey.facts(document).max_age
        limit = AGE_LIMITS["market"] if limit is None and calendar.never_closes else limit
        survey.count(moment)
        if calendar.session_of(stamp) < due if limit is None else survey.age(moment) > limit:
            reason = f"it is from {spelt_day(stamp)}; the {calendar.name} close of {spelt_day(due)} is missing"
            survey.flag("market", document.label, (stamp, moment), reason, [document.evidence], None, "CRITICAL")
