"""Runs the freshness check."""

import re
from collections.abc import Mapping
from datetime import date

from qualitygate.calendars import exchange_of_zone
from qualitygate.checks.case import Case
from qualitygate.checks.freshness.data import check_data, check_unread_prices
from qualitygate.checks.freshness.mail import check_mail
from qualitygate.checks.freshness.news import check_news
from qualitygate.checks.freshness.prices import check_prices
from qualitygate.checks.freshness.reliance import Reliance
from qualitygate.checks.freshness.roles import documents_by_role
from qualitygate.checks.freshness.survey import AGE_LIMITS, Survey, spelt_day
from qualitygate.portfolio.model import Portfolio
from qualitygate.sources import columns
from qualitygate.sources.model import Document
from qualitygate.text.claims import Claim
from qualitygate.text.vocabulary import word_set
from qualitygate.verdict import Evidence, FreshnessResult

_OWN_DATE_KEYS = word_set("date reportdate generated generatedat generatedon rundate runat digestdate briefdate asof")
_TITLE = re.compile(
    r"\b(?:brief(?:ing)?|digest|report|update|summary|triage|round-?up|rundown|inbox|morning|daily|as of|generated)\b",
    re.I,
)
_COVERS_A_PERIOD = re.compile(r"\b(?:week|month|quarter|year|since|from|ended|ending)", re.I)
_LONGEST_TITLE = 90
_MOST_TITLE_WORDS = 9
_ROOM_FOR_PUNCTUATION = 4
"""A line that is no longer than its date by this much is only a date."""


def check_freshness(case: Case, cited: Mapping[Claim, list[Document]] | None = None) -> FreshnessResult:
    """`cited` gives the documents that a judge cited for each claim, which then decide what the report relies on."""
    survey, portfolio = Survey(case, Reliance(case, cited)), case.portfolio
    check_prices(survey, portfolio)
    documents = documents_by_role(survey)
    check_mail(survey, documents["mail"])
    check_news(survey, documents["news"])
    check_data(survey, documents["data"])
    check_unread_prices(survey, documents["market"])
    # Old data explains an old date on the report: one fault gives one finding.
    if not survey.result.stale_items:
        _check_own_date(survey, portfolio)
    return survey.result


def _check_own_date(survey: Survey, portfolio: Portfolio) -> None:
    """A report that dates itself days back is an old one, served again."""
    case = survey.case
    dated = [
        (day, claim, mention)
        for claim in _datelines(case)
        for mention in claim.dates
        if mention.kind == "date"
        for day in sorted(mention.days(case.today), key=lambda day: abs(day - case.today))[:1]
    ]
    if not dated:
        return
    day, claim, mention = max(dated, key=lambda entry: entry[0])
    calendars = {item.calendar for item in portfolio.instruments}
    calendars |= (
        {exchange_of_zone(case.settings.timezone)} if case.settings.kind == "financial" and not calendars else set()
    )
    sessions = [calendar.last_session(case.now) for calendar in calendars if not calendar.never_closes]
    limit, moment = max(case.settings.max_age or AGE_LIMITS["data"], AGE_LIMITS["data"]), case.moment(day)
    survey.count(None)
    if survey.age(moment) > limit and day < min(sessions, default=date.max) and case.settings.role != "reference":
        reason = f"the report is dated {spelt_day(day)}, and today is {spelt_day(case.today)}"
        evidence = [Evidence(place="the report", quote=claim.text[:400])]
        span = claim.locate(mention.start, mention.end)
        survey.flag("report_date", "the report's own date", (day, moment), reason, evidence, span)


def _datelines(case: Case) -> list[Claim]:
    blocks = [block for block in case.report.blocks if block.claims]
    if case.report.format == "json":
        fields = (claim for block in blocks if not block.parent and not block.group for claim in block.claims)
        return [claim for claim in fields if columns.key(claim.label) in _OWN_DATE_KEYS]
    titles = [claim for block in blocks[:2] if block.kind in ("heading", "paragraph") for claim in block.claims[:1]]
    return [
        claim
        for claim in titles
        if len(claim.text) <= _LONGEST_TITLE and not _COVERS_A_PERIOD.search(claim.text)
        if (_TITLE.search(claim.text) and len(claim.stems) <= _MOST_TITLE_WORDS)
        or any(
            len(claim.text) - len(mention.text) < _ROOM_FOR_PUNCTUATION
            or (mention.weekday is not None and claim.block.kind == "heading")
            for mention in claim.dates
        )
    ]
