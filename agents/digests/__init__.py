"""Reports computed from the sources, with no model. They quote and calculate, so code can confirm every claim."""

from qualitygate.agents.digests.financial import portfolio_digest
from qualitygate.agents.digests.layout import inert
from qualitygate.agents.digests.mail import mail_digest
from qualitygate.agents.digests.research import news_digest
from qualitygate.agents.digests.rows import rows_digest
from qualitygate.checks.case import Case
from qualitygate.checks.provenance.upstream import urgent_upstream

NOTHING = "Nothing to report today."
_HEADINGS = {"P0": "P0", "alert": "Alerts"}


def write_digest(case: Case) -> str:
    """Each part is written where the sources hold anything for it, the agent's own kind first."""
    parts = {"financial": portfolio_digest, "email": mail_digest, "research": news_digest}
    ordered = sorted(parts, key=lambda kind: kind != case.settings.kind)
    blocks = [*_passed_on(case), *rows_digest(case), *(block for kind in ordered for block in parts[kind](case))]
    return "\n\n".join(blocks or [NOTHING]) + "\n"


def _passed_on(case: Case) -> list[str]:
    """What the agents upstream marked as urgent."""
    items = [item for upstream in urgent_upstream(case).values() for item in upstream.urgent]
    lists = {level: [f"- {inert(item.text)}" for item in items if item.level == level] for level in _HEADINGS}
    return [f"## {_HEADINGS[level]}\n\n" + "\n".join(lines) for level, lines in lists.items() if lines]


def nothing_to_work_from(case: Case) -> str | None:
    """Tells a quiet morning from sources that are not what the agent needs, such as a service's error message."""
    if urgent_upstream(case):
        return None
    documents = case.documents
    if case.settings.kind == "financial":
        lacking = "" if portfolio_digest(case) else "holding with a price"
    elif case.settings.kind == "email":
        lacking = "mail" if documents and not any(each.kind == "message" for each in documents) else ""
    else:
        is_unread = documents and not any(each.published for each in documents) and not news_digest(case)
        lacking = "article or table" if is_unread else ""
    return f"the sources hold no {lacking}; `qualitygate inspect` shows how they are read" if lacking else None
