"""The freshness of articles and notes, as far as the report presents them as new."""

import re
from collections import defaultdict
from datetime import date, datetime

from qualitygate.checks.alignment import link_key
from qualitygate.checks.freshness.roles import date_of
from qualitygate.checks.freshness.survey import AGE_LIMITS, Survey
from qualitygate.sources.model import Document, Stamp
from qualitygate.sources.stamps import date_in_address, day_of
from qualitygate.text.claims import Claim
from qualitygate.verdict import Span

_AS_NEWS = re.compile(
    r"\b(?:today|yesterday|overnight|this morning|breaking|just \w+ed|has (?:just )?announced)\b", re.I
)


def check_news(survey: Survey, documents: list[Document]) -> None:
    case, reliance = survey.case, survey.reliance
    calendars = {item.calendar for item in case.portfolio.holdings if not item.calendar.never_closes}
    last_session = min((calendar.last_session(case.now) for calendar in calendars), default=date.max)
    doubtful: list[tuple[list[Document], Stamp | None]] = []
    for copies, stamp in _items(survey, documents):
        if not (stamp and _is_fresh(survey, copies[0], stamp, last_session)):
            doubtful.append((copies, stamp))
        elif any(map(reliance.claims_about, copies)):
            survey.count(case.moment(stamp))
    current = set(case.documents).difference(*(copies for copies, _ in doubtful))
    uses = reliance.sole_uses((copies for copies, _ in doubtful), current)
    undated: dict[Document, Span] = {}
    for (copies, stamp), claims in zip(doubtful, uses, strict=True):
        document = copies[0]
        if not (hiding := _hiding_its_age(survey, document, stamp, claims)):
            continue
        if stamp:
            limit = survey.facts(document).max_age
            survey.check_age("news", document.label, stamp, limit, document.evidence, hiding[0].span)
        elif _is_news(survey, document, is_alone=not current):
            undated[document] = hiding[0].span
        elif case.settings.kind in ("research", "general") and any(_AS_NEWS.search(claim.text) for claim in hiding):
            # "Today" may as well be the day of an event as the age of the note.
            survey.leave_unchecked(
                f"the age of {document.source} was not settled: it has no full date, and may be news"
            )
    survey.flag_undated(undated)


def _items(survey: Survey, documents: list[Document]) -> list[tuple[list[Document], Stamp | None]]:
    """The copies of each item, and its time. A feed may list an old page anew, so the earliest copy counts."""
    by_address: dict[object, list[Document]] = defaultdict(list)
    for document in documents:
        by_address[link_key(document.url) if document.kind == "article" and document.url else document].append(document)
    items = []
    for copies in by_address.values():
        dated = [(copy, stamp) for copy in copies if (stamp := date_of(survey, copy))]
        fallback = (copies[0], date_in_address(copies[0].url))
        first, stamp = min(dated, key=lambda pair: survey.case.moment(pair[1])) if dated else fallback
        items.append(([first, *(copy for copy in copies if copy is not first)], stamp))
    return items


def _is_fresh(survey: Survey, document: Document, stamp: Stamp, last_session: date) -> bool:
    """A notice may bear the day of what it announces, so one dated ahead is not stale."""
    limit = survey.facts(document).max_age
    # Over a long weekend, the news of the last session is as current as its prices.
    if limit is None and day_of(stamp) >= last_session:
        return True
    return survey.age(survey.case.moment(stamp)) <= (AGE_LIMITS["news"] if limit is None else limit)


def _hiding_its_age(survey: Survey, document: Document, stamp: Stamp | None, claims: list[Claim]) -> list[Claim]:
    """Those of the claims on an old or undated item that present it as new."""
    case, reliance = survey.case, survey.reliance
    days = {day_of(stamp)} if stamp else set()
    if isinstance(stamp, datetime):
        days.add(case.moment(stamp).astimezone(case.now.tzinfo).date())
    is_dated_openly = any(reliance.shows_date(claim, days) for claim in claims)
    hiding = [claim for claim in claims if not (is_dated_openly or reliance.is_background(claim))]
    if claims and not hiding:
        survey.count(None)
        survey.note(f"{document.label} is old or undated, and the report gives it as background")
    return hiding


def _is_news(survey: Survey, document: Document, *, is_alone: bool) -> bool:
    """An undated note is surely news only by its place in a briefing."""
    is_briefed = survey.case.settings.kind == "research" and bool(document.title or document.url or is_alone)
    return is_briefed or document.kind == "article" or survey.facts(document).role == "news"
