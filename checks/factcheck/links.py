"""Links that no source has."""

from qualitygate.checks.alignment import link_key
from qualitygate.checks.case import Case
from qualitygate.checks.claims.assessment import STRONG, Assessment, Assessments
from qualitygate.sources.model import Document
from qualitygate.text.claims import Claim
from qualitygate.text.outline import URL
from qualitygate.verdict import Doubt

UNKNOWN_LINK = "link.no_source"


def read_links(case: Case) -> Assessments:
    """An agent may rightly build an address from an id, so one that no source has is a doubt and no finding."""
    found: dict[Claim, Assessment] = {}
    for block in case.report.blocks:
        for url, span in block.links if block.claims else ():
            claim = next((claim for claim in reversed(block.claims) if claim.span[0] <= span[0]), block.claims[0])
            if document := source_of_link(case, url):
                if claim.text == url and len(block.claims) == 1:
                    found[claim] = Assessment(support=[document.evidence])
            elif "/" in link_key(url):  # a site's front page is a name, and no citation
                doubt = Doubt(
                    span=span,
                    said=claim.said,
                    why=f"No source has the link {url[:200]}",
                    code=UNKNOWN_LINK,
                    weight=STRONG,
                )
                found[claim] = Assessment(doubts=[doubt])
    return found


def source_of_link(case: Case, url: str) -> Document | None:
    """The document at that address, else one that gives it."""
    return case.derive(_links).get(link_key(url))


def _links(case: Case) -> dict[str, Document]:
    found: dict[str, Document] = {}
    for document in [*case.earlier, *case.documents]:
        cells = (cell for table in document.tables for row in table.rows for cell in row)
        texts = [*(passage.text for passage in document.passages), *document.fields.values(), *cells]
        texts += [value for event in document.events for value in event.fields.values()]
        written = (url for text in texts if "://" in text for url in URL.findall(text))
        found |= dict.fromkeys(map(link_key, [*document.links, *written]), document)
    return found | {link_key(document.url): document for document in case.documents if document.url}
