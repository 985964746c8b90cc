"""A news digest: what is fresh or asked for by a rule, each with its link and opening sentences."""

from functools import partial
from urllib.parse import quote

from qualitygate.agents.digests.layout import as_of_today, excerpt, inert, newest_first, rules_by_item, sections
from qualitygate.checks.case import Case
from qualitygate.sources.model import Document, Table

_MOST_UNRANKED = 15
_MOST_ROWS = 12
_FRESH_HOURS = 48
_URL_CHARACTERS = "%/:?#[]@!$&'()*+,;=~"


def news_digest(case: Case) -> list[str]:
    matched = case.derive(rules_by_item)
    readable = [each for each in case.documents if each.kind in ("article", "text") and (each.title or each.passages)]
    items: list[Document] = []
    titles: set[str] = set()
    for document in newest_first(case, readable):
        is_new = len(titles) < _MOST_UNRANKED and document.label.casefold() not in titles and _is_news(case, document)
        if is_new and document not in matched:
            titles.add(document.label.casefold())
        if is_new or document in matched:
            items.append(document)
    rest = "News" + (" (the latest only)" if len(titles) == _MOST_UNRANKED else "")
    return sections(case, items, partial(_describe, case), rest) + _data(case)


def _is_news(case: Case, document: Document) -> bool:
    facts = case.settings.facts_of(document.source)
    if facts.role == "reference":
        return False
    if not document.published:
        return case.settings.kind in ("research", "general")
    return case.age_hours(document.published) <= (
        facts.max_age.total_seconds() / 3600 if facts.max_age else _FRESH_HOURS
    )


def _describe(case: Case, document: Document) -> str:
    title = f"**{inert(as_of_today(case, document, document.label))}**"
    if document.url.startswith(("https://", "http://")):
        title = f"[{title}](<{quote(document.url, safe=_URL_CHARACTERS)}>)"
    return title + excerpt(case, document)


def _data(case: Case) -> list[str]:
    """The tables that are no part of a portfolio, for the kinds of agent that have no other use for them."""
    if case.settings.kind not in ("research", "general"):
        return []
    portfolio = case.portfolio
    shown = portfolio.sources if any(holding.quantity for holding in portfolio.holdings) else set()
    documents = [each for each in case.documents if each.kind == "data" and each.source not in shown]
    tables = [
        table for each in documents if case.settings.facts_of(each.source).role != "reference" for table in each.tables
    ]
    return ["## Data", *map(_table, tables[:_MOST_UNRANKED])] if tables else []


def _table(table: Table) -> str:
    rows = [table.columns, ["---"] * len(table.columns), *table.rows[-_MOST_ROWS:]]
    return "\n".join(f"| {' | '.join(map(inert, row))} |" for row in rows)
