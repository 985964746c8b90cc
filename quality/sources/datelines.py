"""The line at the head of an article or a press release that says when it came out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from qualitygate.sources import columns
from qualitygate.sources.model import Document, Stamp
from qualitygate.sources.stamps import Found, find_stamps
from qualitygate.text.vocabulary import WEEKDAYS

_UPDATED = re.compile(
    r"\b(?:updated|last update|update(?=:)|modified|revised|reviewed|edited|aktualisiert|"
    r"geändert|mis à jour|actualizado)\b",
    re.IGNORECASE,
)
_PUBLISHED = re.compile(
    r"\b(?:published|posted|issued|released?|dated?|sent|filed|submitted|written|by|veröffentlicht|vom|datum|publié|"
    r"publicado|embargoed|as of)\b",
    re.IGNORECASE,
)
# Before a date, these show that it is one that the text mentions.
_MENTIONS = re.compile(
    r"\b(?:end(?:ed|ing|s)|due|deadline|until|till|through|by|before|after|since|from|to|for|of|effective|starts?|"
    r"starting|begins?|expires?|founded|born|when|bis|ab|seit)\b(?: on| date)?\W*$|"
    r"\b(?:event|record|closing|meeting|payment|delivery|end) date\W*$",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(
    r"\W*(?:(?:first |originally |this (?:entry|post|article) was )?(?:published|posted|issued)|(?:last )?updated|"
    r"veröffentlicht|dieser (?:beitrag|eintrag|artikel) wurde|publié|publicado)\b",
    re.IGNORECASE,
)
_STATES = re.compile(r"\b(?:as of|embargoed until)\W*$", re.IGNORECASE)
_WEEKDAY = re.compile(rf"\b(?:{'|'.join(WEEKDAYS)})\b[.,]? $", re.IGNORECASE)
_WIRE_ENDING = re.compile(
    r"\)?\.?\s*(?:[/(][^/()]{2,30}[/)]\s*)?(?:[-–—]+|:)\s*\S|\)?\.?\s*[/(][A-Z][^/()]{2,30}[/)]|\. [A-Z]"
)
_LINKING_WORDS = frozenset(
    columns.names("am an on at in of and de der den la le el upon for min mins minute minutes read")
)
_MOST_WORDS_AFTER = 6
"""A place or an author may follow the date; more words make it a sentence."""


@dataclass(slots=True)
class Dateline:
    published: Stamp | None = None
    published_day_first: Stamp | None = None
    updated: Stamp | None = None

    def fill(self, document: Document) -> None:
        """Gives the document the times that it still lacks."""
        if not document.published:
            document.published, document.published_day_first = self.published, self.published_day_first
        document.updated = document.updated or self.updated


def find_dateline(lines: Iterable[str]) -> Dateline:
    """The first date that stands apart from the prose, as a dateline or byline does."""
    dateline = Dateline()
    for whole in lines:
        line, position = whole[:200], 0
        found = list(find_stamps(line))
        for index, each in enumerate(found):
            before = line[position : each.start]
            after = line[each.end : found[index + 1].start] if index + 1 < len(found) else line[each.end :]
            position = each.end
            if not _stands_apart(before, after):
                continue
            if _UPDATED.search(before):
                dateline.updated = dateline.updated or each.stamp
            elif not dateline.published:
                dateline.published, dateline.published_day_first = each.stamp, _swapped(line, each)
    return dateline


def _swapped(line: str, found: Found) -> Stamp | None:
    other = next((each.stamp for each in find_stamps(line, True) if each.start == found.start), None)
    return other if other != found.stamp else None


def _stands_apart(before: str, after: str) -> bool:
    before = _WEEKDAY.sub("", before).rstrip()
    if (_MENTIONS.search(before) and not _STATES.search(before)) or columns.is_download_time(before):
        return False
    is_labelled = bool(_PUBLISHED.search(before) or _UPDATED.search(before))
    is_set_off = before.endswith(("|", "·", "•", "—", "–", " -")) or (
        before.endswith((",", "(")) and len(after) < 2 and after != "."
    )
    lower = [word for word in re.findall(r"[^\W\d]+", before) if word.islower() and word not in _LINKING_WORDS]
    if len(lower) > 2 * is_labelled and not is_set_off:
        return False
    if not is_labelled and (before.lower().split()[-1:] == ["on"] or (before.endswith(":") and not before.isupper())):
        return False
    return (
        (len(after.split()) <= _MOST_WORDS_AFTER and not after.endswith("."))
        or after == "."
        or bool(_WIRE_ENDING.match(after))
    )


def says_published(line: str) -> bool:
    """Whether a line away from the head, where a bare date could be anything, claims to date the text."""
    return bool(_SIGN_OFF.match(line))
