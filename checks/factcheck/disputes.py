"""Sources that disagree. One planted sentence must not outweigh the real source, so such a claim is a doubt."""

from collections import Counter
from collections.abc import Sequence

from qualitygate.checks.case import Case
from qualitygate.checks.claims.assessment import STRONG
from qualitygate.checks.claims.evaluator import restates
from qualitygate.sources.model import Document, Passage
from qualitygate.text.claims import Claim
from qualitygate.text.figures import Figure, find_figures
from qualitygate.text.wording import is_negated, name_stems
from qualitygate.text.words import stems
from qualitygate.verdict import Doubt

DISPUTED = "sources.disagree"
_SHARED_WORDS = 0.75
"""A sentence with this share of a claim's words, and all its names and ids, is about the same thing."""
_LEAST_WORDS = 2
_MOST_LOOKED_AT = 200


def find_dispute(case: Case, claim: Claim, used: Sequence[Document]) -> list[Doubt]:
    """Looks for what another writer says about the same thing, with another amount or the opposite sense."""
    amounts = [figure for figure in claim.figures if figure.unit != "plain"]
    content = claim.stems - frozenset(stems(" ".join(figure.text for figure in amounts))) - {"not", "no"}
    if len(content) < _LEAST_WORDS or len(case.documents) == len(used):
        return []
    ids = {stem for stem in content if stem[0].isdigit()}
    names, alignment = name_stems(claim.text, is_sentence=True) | ids, case.alignment
    shared = Counter(passage for stem in sorted(content) for passage in alignment.passages_with(stem)[:_MOST_LOOKED_AT])
    writers = {document.sender or document for document in used}
    for passage, count in shared.most_common(_MOST_LOOKED_AT):
        owner = alignment.owner(passage)
        has_id = bool(amounts) and any(len(each) > 2 for each in ids) and count >= _LEAST_WORDS
        is_same_thing = (has_id or count >= len(content) * _SHARED_WORDS) and names <= alignment.stems_of(passage)
        is_other_writer = (owner.sender or owner) not in writers and not (passage.quoted or alignment.row_of(passage))
        if is_same_thing and is_other_writer and _says_otherwise(claim, amounts, passage, count == len(content)):
            why = f"Another source says: “{passage.text[:300]}”"
            return [
                Doubt(
                    span=claim.span, said=claim.said, why=why, evidence=[passage.evidence], code=DISPUTED, weight=STRONG
                )
            ]
    return []


def _says_otherwise(claim: Claim, amounts: list[Figure], passage: Passage, has_all_words: bool) -> bool:
    given = find_figures(passage.text) if amounts else []
    rivals = ([other for other in given if other.unit == figure.unit] for figure in amounts)
    return (has_all_words and is_negated(passage.text) != is_negated(claim.text)) or any(
        others and not any(restates(figure, other) for other in others)
        for figure, others in zip(amounts, rivals, strict=True)
    )
