"""What each document is, as far as its age goes, and when it dates from."""

import re

from qualitygate.checks.freshness.survey import Survey
from qualitygate.portfolio.reading.sheets import settle_order, stated_order
from qualitygate.settings.checks import Role
from qualitygate.sources import columns
from qualitygate.sources.dating import field_stamp, row_stamps
from qualitygate.sources.model import Document, Stamp
from qualitygate.sources.stamps import newest
from qualitygate.text.vocabulary import word_set

_REFERENCE_FILES = word_set("""
    about profile profiles holdings portfolio targets target allocation watchlist glossary contacts directory roster
    preferences prefs settings config readme faq handbook holidays calendar schedule background context reference
    notes interests topics vips people users transactions trades lots dividends splits actions stack
""")
_REFERENCE_PAGE = re.compile(
    r"^(?:about\b(?! \d)|who we are|our (?:story|team)|faq|contact us)|\b(?:profile|wikipedia)$"
)
_REFERENCE_PATH = re.compile(r"/(?:about(?:-us)?|company|team|faq|pricing|profile)/?$|/(?:wiki|docs)/")


def documents_by_role(survey: Survey) -> dict[Role, list[Document]]:
    """Leaves out the files of traded prices, which are judged one instrument at a time."""
    case = survey.case
    priced = {item.source for item in case.portfolio.instruments if item["price"] and item.is_traded}
    found: dict[Role, list[Document]] = {role: [] for role in ("market", "news", "mail", "data", "reference")}
    for document in case.documents:
        if document.kind != "data" or document.source not in priced:
            found[survey.facts(document).role or _inferred_role(survey, document, priced)].append(document)
    return found


def _inferred_role(survey: Survey, document: Document, priced: set[str]) -> Role:
    if document.kind == "message":
        return "mail"
    if document.is_timeless:
        survey.note(f"{document.source} is a calendar or a list of tasks, whose dates do not tell its age")
        return "reference"
    if document.source in priced or _is_reference(document):
        return "reference"
    if document.kind != "data":
        return "news"
    # What lies beside a portfolio's prices, such as its cash or its targets, changes only now and then.
    is_beside_prices = priced and survey.case.settings.kind == "financial" and not survey.period_of(document)
    return "reference" if is_beside_prices else "data"


def _is_reference(document: Document) -> bool:
    is_whole_file = not document.place
    name = columns.field_words(document.source.rpartition("/")[2].rpartition(".")[0])
    is_named_so = not _REFERENCE_FILES.isdisjoint(name)
    if document.kind == "article":
        is_named_so = name[-1:] in (("about",), ("profile",))
    is_page = _REFERENCE_PAGE.search(document.title.lower()) or _REFERENCE_PATH.search(document.url)
    return (is_whole_file and is_named_so) or bool(is_page and (is_whole_file or not document.published))


def date_of(survey: Survey, document: Document) -> Stamp | None:
    """Its own time. Where that could be read in two ways and nothing settles it, the result says so."""
    one, other = document.published, document.published_day_first
    if document.is_timeless:
        return newest(stamp for table in document.tables for stamp in row_stamps(table))
    if not (one and other):
        own_fields = {name: text for name, text in document.fields.items() if name.isidentifier()}
        return one or document.updated or field_stamp(own_fields)
    order = stated_order(survey.case.settings, document.source)
    if order is None:
        order, doubt = settle_order(one, other, survey.case.now)
        if doubt and survey.reliance.claims_about(document):
            survey.leave_unchecked(f"the age of {document.source} was not settled: {doubt}")
    return other if order else one
