"""Where sentences start and end."""

import re

from sentencex import get_sentence_boundaries

from qualitygate.text.vocabulary import WEEKDAYS, ZONES

_MAY_END = re.compile(r"[.!?。！？।؟][^\w.!?。！？।؟]*+\w")
_ABBREVIATION = re.compile(
    r"(?:\b(?:est|approx|no|vs|ca|incl|excl|rs|mio|mrd|sept?|oct|nov|dec|jan|feb|aug)|\d)\.$", re.I
)
_ORDINAL_DAY = re.compile(r"(?:\b(?:am|den|zum|vom|bis|der|ab)|,) \d{1,2}\.$")
_LONGEST = 4000


def split_sentences(text: str) -> list[tuple[int, int]]:
    """Spans without the white space around them. No text is dropped."""
    spans: list[tuple[int, int]] = []
    for start, end in _boundaries(text):
        piece = text[start:end]
        start, end = start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        if start >= end:
            continue
        is_one_word = spans and spans[-1][1] == start and text[start - 2 : start + 1].isupper()  # ABC.L
        if is_one_word or (
            spans and _continues(text[max(spans[-1][0], spans[-1][1] - 12) : spans[-1][1]], text[start : start + 12])
        ):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _continues(before: str, after: str) -> bool:
    first = after[0]
    if before.lower().endswith((" a.m.", " p.m.")):
        return not first.isupper() or after.split()[0].strip(".,").lower() in ZONES.keys() | WEEKDAYS.keys()
    if _ORDINAL_DAY.search(before) and before[-5:-3].strip(", ") != "":
        return True
    match = _ABBREVIATION.search(before)
    return bool(match) and (first.islower() if before[-2].isdigit() else not first.isupper())


def _boundaries(text: str) -> list[tuple[int, int]]:
    if not _MAY_END.search(text):
        return [(0, len(text))]
    # The splitter slows down on very long text, so it gets a window at a time.
    starts, at = [0], 0
    while at < len(text):
        window = text[at : at + _LONGEST].encode(errors="replace").decode()
        found = [at + item["start_index"] for item in get_sentence_boundaries("en", window)][1:]
        starts += found
        if at + _LONGEST >= len(text):
            break
        at = found[-1] if found and found[-1] > at + _LONGEST // 2 else at + _LONGEST
    return list(zip(starts, [*starts[1:], len(text)], strict=True))
