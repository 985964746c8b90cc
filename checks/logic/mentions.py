"""Where a report speaks of a holding, a message or an article, and how sure code can be of that."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

from qualitygate.checks.alignment import link_key
from qualitygate.checks.case import Case
from qualitygate.checks.claims.assessment import Assessments
from qualitygate.checks.logic.matching import Item
from qualitygate.portfolio.model import Holding
from qualitygate.sources.model import Document
from qualitygate.text.claims import Block, Claim
from qualitygate.text.figures import Figure
from qualitygate.text.wording import name_stems
from qualitygate.text.words import bare_words, is_english, stems

_LEAST_TITLE_STEMS = 3
"""A shorter title, such as "Invoice", may stand in a report by chance."""


@dataclass(frozen=True)
class Mention:
    sure: list[Claim]
    """The claims that name it, quote it or link to it."""
    likely: list[Block]
    """The blocks that share its telling words."""
    is_absent: bool
    """Nothing in the report could stand for it."""


class Mentions:
    def __init__(self, case: Case, assessments: Assessments) -> None:
        self._case, self._assessments = case, assessments
        self._sure: dict[object, list[Claim]] = defaultdict(list)
        for claim, assessment in assessments.items():
            for item in [*assessment.documents, *case.portfolio.mentions(claim)]:
                self._sure[item].append(claim)
        for block in case.report.blocks:
            for url, _ in block.links:
                self._sure[link_key(url)] += block.claims[:1]

    def of(self, item: Item) -> Mention:
        if isinstance(item, Document):
            return self._of_document(item)
        if isinstance(item, Holding):
            # The report may use a name that the sources do not give, or a description with its figures.
            amounts = [item[name].value for name in ("price", "change_pct") if item[name]]
            could_be_it = any(
                figure.step < 1 and figure.is_exactly(each) for figure in self._open_figures for each in amounts
            )
            is_absent = self.is_all_read or (
                bool(item.name) and not could_be_it and self._shares_no(stems(item.name)[:1])
            )
            return Mention(self._sure[item], [], is_absent and not self._sure[item])
        label = frozenset(stems(item.label))
        named = [claim for claim in self._claims_with.get(min(label, default=""), []) if label <= claim.stems]
        return Mention(named, [], not named and self.is_all_read)

    @cached_property
    def is_all_read(self) -> bool:
        """Whether code has read every claim, and so knows all that the report says."""
        return all(assessment.is_settled for assessment in self._assessments.values())

    def _of_document(self, document: Document) -> Mention:
        case, title = self._case, bare_words(document.title)
        sure = [*self._sure[document], *(self._sure[link_key(document.url)] if document.url else ())]
        if not sure and len(stems(title)) >= _LEAST_TITLE_STEMS and title in self._words:
            sure = [claim for claim in case.report.claims if title in bare_words(claim.text)]
        sender = [stem for stem in stems(document.author) if self._senders_called[stem] == {document.sender}]
        named = [claim for stem in sender for claim in self._claims_with.get(stem, [])]
        about = case.alignment.blocks_about(document)
        # Its sender's name and its own words, in one block, leave no other reading.
        sure += [claim for claim in named if claim.block in about]
        unexplained = (claim.block for claim in named if not case.alignment.document_of(claim.block))
        likely = list(dict.fromkeys([*about, *unexplained]))
        telling = [*stems(document.title), *name_stems(document.text[:2000])]
        own = [*sender, *(stem for stem in telling if self._is_only_in(document, stem))]
        is_translated = is_english(document.text[:2000]) != case.report.is_english
        has_no_trace = bool(title) and not likely and not is_translated and self._shares_no(own)
        return Mention(sure, likely, not sure and (self.is_all_read or (has_no_trace and self._shares_no_title(title))))

    def _is_only_in(self, document: Document, stem: str) -> bool:
        alignment = self._case.alignment
        return all(alignment.owner(passage) is document for passage in alignment.passages_with(stem))

    def _shares_no(self, telling: list[str]) -> bool:
        return self._claims_with.keys().isdisjoint(telling)

    def _shares_no_title(self, title: str) -> bool:
        """Whether no claim has two of its words, as one about the same thread or a later story would."""
        wanted = frozenset(stems(title))
        shared = Counter(claim for stem in wanted for claim in self._claims_with.get(stem, []))
        return not any(count > 1 or len(wanted) <= 2 for count in shared.values())

    @cached_property
    def _claims_with(self) -> dict[str, list[Claim]]:
        found: dict[str, list[Claim]] = {}
        for claim in self._case.report.claims:
            for stem in claim.stems:
                found.setdefault(stem, []).append(claim)
        return found

    @cached_property
    def _senders_called(self) -> dict[str, set[str]]:
        """The addresses that have each word in their name."""
        found: dict[str, set[str]] = defaultdict(set)
        for document in self._case.documents:
            for stem in stems(document.author) if document.kind == "message" else ():
                found[stem].add(document.sender)
        return found

    @cached_property
    def _words(self) -> str:
        return bare_words(" ".join(claim.text for claim in self._case.report.claims))

    @cached_property
    def _open_figures(self) -> list[Figure]:
        portfolio = self._case.portfolio
        unnamed = (block for block in self._case.report.blocks if not portfolio.mentions(block.text))
        return [figure for block in unnamed for claim in block.claims for figure in claim.figures]
