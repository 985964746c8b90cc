"""Whether a document holds messages, whatever it was read as. What does stays on the machine, so it errs to yes."""

import re

from qualitygate.sources.columns import field_words
from qualitygate.sources.fields import MESSAGE
from qualitygate.sources.model import Document, Table

# As a header, a JSON key or an XML tag.
_SENDER, _SUBJECT = (
    re.compile(rf"(?:{'|'.join(names)})[\\\"'* ]{{0,3}}[:=>]", re.IGNORECASE)
    for names in ((*MESSAGE.sender, r"from[-_]\w{1,20}", r"sender[-_]\w{1,20}"), MESSAGE.subject)
)
_HEADER_LENGTH = 1_000
"""In characters: how far apart a mail's sender and subject may stand."""


def holds_messages(document: Document) -> bool:
    """Mail or chat; or senders and subjects in a table, a prompt or a result that was cut short."""
    if document.kind == "message" or document.is_chat or any(map(_lists_mail, document.tables)):
        return True
    text = document.text
    return any(
        _SENDER.search(text, max(0, subject.start() - _HEADER_LENGTH), subject.end() + _HEADER_LENGTH)
        for subject in _SUBJECT.finditer(text)
    )


def _lists_mail(table: Table) -> bool:
    words = {word for column in table.columns for word in field_words(column)}
    return not (words.isdisjoint(MESSAGE.sender) or words.isdisjoint(MESSAGE.subject))
