"""Whether a source's sentence still means the same where the report has put it.

What stands around it may deny it, a reply may replace it, and "it" may be something else. Code cannot read any of that,
so it only sees that there is something to read, and leaves the claim to the judge.
"""

import re
from collections import defaultdict

from qualitygate.checks.case import Case
from qualitygate.sources.model import Document
from qualitygate.text.claims import Claim
from qualitygate.text.wording import is_negated, key_words, name_stems, reservations
from qualitygate.text.words import bare_words, stems

_REACH = 3
"""How many sentences back a lead-in, a heading or a subject may stand."""
_LONGEST_CONVERSATION = 20
"""In messages. A longer thread is a stream of notices, in which one does not correct another."""
_REPLY_MARKS = re.compile(r"^(?:\w{2,3}: ?)+")
_POINTING_BACK = ("it", "its", "this", "that", "these", "they", "their", "he", "his", "she", "her")
_SENTENCE_ENDS = (*'.!?"”',)


def is_qualified(document: Document, position: int) -> bool:
    """Whether a heading above the passage, or a sentence next to it, denies or only supposes something."""
    before = document.passages[max(0, position - _REACH) : position]
    around = [passage for passage in before if not passage.text.endswith(_SENTENCE_ENDS)]
    around += [*before[-1:], *document.passages[position + 1 : position + _REACH]]
    return any(reservations(passage.text) or is_negated(passage.text) for passage in around)


def later_replies(case: Case, document: Document) -> list[Document]:
    """The messages of its conversation that came after it, and so may replace what it says."""
    thread = case.derive(_threads).get(_subject(document), []) if document.kind == "message" else []
    is_conversation = len(thread) <= _LONGEST_CONVERSATION and document in thread
    return thread[thread.index(document) + 1 :] if is_conversation else []


def _subject(document: Document) -> str:
    return bare_words(_REPLY_MARKS.sub("", document.title))


def _threads(case: Case) -> dict[str, list[Document]]:
    threads: dict[str, list[Document]] = defaultdict(list)
    messages = [document for document in case.documents if document.kind == "message" and document.title]
    for message in sorted(messages, key=lambda each: -case.age_hours(each.published) if each.published else 0):
        threads[_subject(message)].append(message)
    return threads


def has_same_subject(case: Case, claim: Claim, document: Document, position: int | None = None) -> bool:
    """Whether the nearest name around the claim, if the sources know it, is one that the document has.

    With the `position` of a passage, it must be the name that the source gave last before that passage.
    """
    block, at = claim.block, case.report.position_in_block[claim]
    if at and position and claim.text.partition(" ")[0].lower() in _POINTING_BACK:
        return bare_words(block.claims[at - 1].text) == bare_words(document.passages[position - 1].text)
    has_own_name = bool(name_stems(claim.text, is_sentence=True))
    before = [] if has_own_name else [other.text for other in reversed(block.claims[max(0, at - _REACH) : at])]
    above = [key_words(holder.key).title() or holder.text[:300] for holder in case.report.surroundings(block)]
    names = ({name for name in name_stems(text) if case.alignment.passages_with(name)} for text in [*before, *above])
    if not (nearest := next(filter(None, names), None)):
        return True
    if position is None:
        return not nearest.isdisjoint(case.alignment.stems_of(document))
    if not nearest.isdisjoint(claim.stems):
        return True
    for passage in reversed(document.passages[max(0, position - _REACH) : position]):
        if not nearest.isdisjoint(stems(passage.text)):
            return True
        if name_stems(passage.text) - name_stems(document.label):
            return False
    return not nearest.isdisjoint(stems(document.label))
