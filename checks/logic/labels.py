"""The priorities and alerts that a report marks in so many words: `P0`, `ALERT:`, an "Urgent" heading."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from qualitygate.checks.case import Case
from qualitygate.checks.claims.layout import PRIORITY_CODE, is_layout, is_own_rating
from qualitygate.text.claims import Block, Claim, Report
from qualitygate.text.vocabulary import ALERT_WORDS, URGENT_WORDS
from qualitygate.text.wording import has_phrase, is_negated, key_words, phrase_pattern
from qualitygate.text.words import any_of, words
from qualitygate.verdict import Highlight, Span

ALL_CLEAR = ("no alerts", "no alerts today", "alerts none")
_AS_A_TAG = re.compile(r"^\W*(?:\w{1,3}[.)] )?(?:[Pp]riority\W+)?P\d\b|[\[(]P\d[\])]|[:·|—–] P\d(?:\W*$| [·|—–])")
_ALERT_TAG = re.compile(rf"^\W*(?:[\w-]+ ){{0,2}}(?:{any_of(ALERT_WORDS)})\s*(?:[:!\])|·—–]|- )|🚨|⚠", re.I)
_LONGEST_LABEL = 6
"""In words. A longer line is an item of its own, and heads nothing."""
_LONGEST_HIGHLIGHT = 240


@dataclass(frozen=True)
class Label:
    level: int | None = None
    """0 for P0; P3 and P4 count as 2."""
    span: Span | None = None
    """Where the level stands, if the block itself gives it."""
    is_urgent: bool = False
    is_alert: bool = False
    is_heading: bool = False
    """The block only labels others."""


def read_labels(case: Case) -> dict[Block, Label]:
    """Each block's own label, with what it lacks taken from those that it stands under. Use with `case.derive`."""
    report = case.report
    own = {block: _own_label(block) for block in report.blocks}
    for record in _records(report):
        fields = [block for block in record if _is_priority_field(block) and own[block].level is not None]
        if len(fields) == 1:
            # It ranks the lines around it or, where it stands alone, the item that holds it.
            holder = fields[0].parent or next(reversed(fields[0].headings), None)
            label = replace(own[fields[0]], is_heading=False)
            own |= dict.fromkeys(record if len(record) > 1 else filter(None, [holder]), label)
            own[fields[0]] = replace(label, is_heading=True, level=None, is_urgent=False, span=None)
    scale = {words(block.text)[0]: block for block in report.blocks if own[block].is_heading and words(block.text)}
    if scale.keys() >= {"high", "medium", "low"} and not any(label.is_urgent for label in own.values()):
        own[scale["high"]] = replace(own[scale["high"]], is_urgent=True)
    labels = {}
    lead: Block | None = None
    for block in report.blocks:
        if block.kind == "heading" or (lead and lead.headings != block.headings):
            lead = None
        if block.kind == "paragraph" and own[block].is_heading and own[block] != Label(is_heading=True):
            lead = block
        above = [
            holder for holder in report.surroundings(block) if holder.kind != "paragraph" or own[holder].is_heading
        ]
        inner = [holder for holder in above if holder.kind != "heading"]
        chain = [own[each] for each in (block, *inner, *([lead] if lead else []), *above[len(inner) :])]
        level = next((label.level for label in chain if label.level is not None), None)
        is_urgent = level == 0 or (level is None and any(label.is_urgent for label in chain))
        labels[block] = replace(own[block], level=level, is_urgent=is_urgent, is_alert=any(x.is_alert for x in chain))
    return labels


def _records(report: Report) -> list[list[Block]]:
    """Lines with no blank one between them, or any other block alone."""
    records: list[list[Block]] = []
    for above, block in pairwise([None, *report.blocks]):
        is_next_line = (
            above
            and block
            and above.span
            and block.span
            and above.kind == block.kind == "paragraph"
            and report.text[above.span[1] : block.span[0]].count("\n") == 1
        )
        if block:
            records[-1].append(block) if is_next_line else records.append([block])
    return records


def _is_priority_field(block: Block) -> bool:
    """`Priority: P0` as a line, a bullet or an inner object."""
    is_member = block.kind in ("heading", "row") or (block.kind == "object" and (block.group or not block.parent))
    return not is_member and any(claim.said.lower().startswith("priority:") for claim in block.claims[:1])


def _own_label(block: Block) -> Label:
    text = key_words(block.key).replace("p", "P", 1) if block.key else block.text
    is_short = len(words(text)) <= _LONGEST_LABEL
    is_heading = bool(block.key) or is_layout(text) or (is_short and not text.endswith(".") and not block.group)
    codes = [(claim, code) for claim in block.claims for code in PRIORITY_CODE.finditer(claim.text) if _is_tag(claim)]
    levels = {min(int(code[1]), 2) for _, code in codes}
    keys = [block.key, *(claim.label for claim in block.claims)]
    levels |= {min(int(code[1]), 2) for key in keys for code in PRIORITY_CODE.finditer(key_words(key).upper())}
    levels |= {min(int(number), 2) for number in re.findall(r"^\W*priority ([0-4])\W*$", text, re.I)}
    ratings = [claim.text for claim in block.claims if is_own_rating(claim.label)]
    opening = phrase_pattern(URGENT_WORDS).match(re.sub(r"^\W+", "", text))
    is_denied = is_negated(text.partition(". ")[0][:60]) and (is_heading or not _ALERT_TAG.search(text[:40]))
    alerts = is_heading and has_phrase(ALERT_WORDS, text) and not re.search(r"&|\band\b|\brules?\b", text, re.I)
    return Label(
        level=levels.pop() if len(levels) == 1 else None,
        span=codes[0][0].locate(*codes[0][1].span()) if codes else None,
        is_urgent=bool(opening and is_heading) or any(has_phrase(URGENT_WORDS, rating) for rating in ratings),
        is_alert=not is_denied and (alerts or any(map(_marks_alert, block.claims))),
        is_heading=is_heading,
    )


def _is_tag(claim: Claim) -> bool:
    return bool(_AS_A_TAG.search(claim.text))


def _marks_alert(claim: Claim) -> bool:
    is_off = is_negated(claim.text) or claim.text.lower() in ("false", "null") or not any(map(str.isalnum, claim.text))
    is_keyed = has_phrase(ALERT_WORDS, key_words(claim.label)) and not is_off
    return is_keyed or claim.text.lower() in ALERT_WORDS or bool(_ALERT_TAG.search(claim.text))


def find_highlights(case: Case) -> list[Highlight]:
    """The report's alerts and P0 items, in its order, each once."""
    labels, report = case.derive(read_labels), case.report
    shown: set[Block] = set()
    places: set[Span | None] = set()
    listed = {block.headings for block in report.blocks if block.group}
    highlights = []
    for block in report.blocks:
        label, above = labels[block], report.surroundings(block)
        is_section = label.is_heading and (is_layout(block.text) or block.text.endswith(":") or _heads(block, labels))
        if not (label.is_urgent or label.is_alert) or not block.span or is_section or not shown.isdisjoint(above):
            continue
        is_own = label.span or _ALERT_TAG.search(block.text)
        is_remark = block.kind == "paragraph" and block.headings in listed and not is_own
        if not is_remark and not _says_none(block) and not (label.span and label.span in places):
            shown.add(block)
            places.add(label.span)
            level = "P0" if label.is_urgent else "alert"
            highlights.append(Highlight(level=level, text=_summary(block), span=block.span))  # type: ignore[arg-type]
    return highlights


def _heads(block: Block, labels: dict[Block, Label]) -> bool:
    """Whether a heading gives the label, and is not an item under one."""
    outer = labels[block.headings[-1]] if block.headings else Label()
    return not (outer.is_urgent or outer.is_alert)


def _says_none(block: Block) -> bool:
    """ "None today", "P0: nothing", "No holding moved 5%"."""
    opening = [word for word in words(PRIORITY_CODE.sub("", block.text[:60])) if word not in ALERT_WORDS][:1]
    return is_negated(" ".join(opening))


def _summary(block: Block) -> str:
    claims = [claim for claim in block.claims if not is_own_rating(claim.label) and "://" not in claim.text[:9]]
    parts = [claim.text for claim in claims if claim.text not in ("true", "false")]
    text = "".join(part + (" " if part[-1] in ".!?:" else " · ") for part in parts).rstrip(" ·") or block.text
    return text if len(text) <= _LONGEST_HIGHLIGHT else text[: _LONGEST_HIGHLIGHT - 1].rstrip() + "…"
