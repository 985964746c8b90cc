"""A summary that says a thing rose, or was approved, where the detail and the source both say the opposite."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from qualitygate.checks.case import Case
from qualitygate.checks.ledger import Ledger
from qualitygate.checks.logic import vocabulary as known
from qualitygate.checks.logic.contradictions import flag_contradiction
from qualitygate.checks.logic.entries import Entry, read_entries
from qualitygate.checks.logic.issues import excerpt, report_evidence
from qualitygate.checks.logic.phrases import Stretch, has, is_asserted, key_text, pattern
from qualitygate.text.claims import Claim
from qualitygate.text.words import is_negated, stems

_MOST_SUMMARY_CLAIMS = 12
_MOST_PASSAGES = 400
_OPENING_ENTRIES = 4
_PAUSE = re.compile(r"[,;:—–] | (?:and|but|as|while|though) ")
_UNTELLING = frozenset(stems(" ".join([*known.BRIEFING_WORDS, *known.LINKING_WORDS])))
_VERBS = frozenset().union(*(one | other for one, other in known.OPPOSITES))


@dataclass
class _Statement:
    claim: Claim
    verb: re.Match[str]
    subject: set[str]


def check_reversals(case: Case, ledger: Ledger) -> None:
    for claim in _summary(case.derive(read_entries))[:_MOST_SUMMARY_CLAIMS]:
        for statement in _statements(claim):
            if not ledger.flags_at(claim.span) and not case.portfolio.mentions(claim):
                _check(case, ledger, statement)


def _summary(entries: list[Entry]) -> list[Claim]:
    """The claims that are labelled as a summary."""
    found = []
    for at, entry in enumerate(entries):
        heading = entry.holder.text if entry.holder and entry.holder.block.kind == "heading" else ""
        opening = label[0] if (label := re.match(r"[^:.]{0,24}[:.]", entry.text)) else ""
        is_summary = has(known.SUMMARY_WORDS, opening) or (len(heading) < 24 and has(known.SUMMARY_WORDS, heading))
        is_summary &= at < _OPENING_ENTRIES or not entry.block.group
        is_keyed = not entry.block.group and any(has(known.SUMMARY_WORDS, key_text(c.label)) for c in entry.claims[:1])
        found += entry.claims if is_summary or is_keyed else []
    return found


def _statements(claim: Claim) -> Iterator[_Statement]:
    """The clauses that have a subject, one of the verbs, and no figure for another prover to judge."""
    text = claim.text
    for verb in pattern(_VERBS).finditer(text) if claim.stance == "fact" else ():
        start = max((pause.end() for pause in _PAUSE.finditer(text, 0, verb.start())), default=0)
        end = pause.start() if (pause := _PAUSE.search(text, verb.end())) else len(text)
        subject = [stem for stem in stems(text[start : verb.start()]) if stem not in _UNTELLING]
        has_figure = any(start <= figure.start < end for figure in claim.figures)
        if 0 < len(subject) <= 3 and is_asserted(text[start:end]) and not has_figure:
            yield _Statement(claim, verb, set(subject[-2:]))


def _check(case: Case, ledger: Ledger, statement: _Statement) -> None:
    claim, said = statement.claim, statement.verb[0].lower()
    sides = [(a, b) for one, other in known.OPPOSITES for a, b in ((one, other), (other, one)) if said in a]
    if not sides:
        return
    own, opposite = sides[0]
    details = [other.text for other in case.report.claims if other.block is not claim.block]
    passages = [p for stem in sorted(statement.subject) for p in case.alignment.passages_with(stem)[:_MOST_PASSAGES]]
    # Any use of the summary's verb near its subject may be what it rests on.
    on_topic = [text for text in details if not statement.subject.isdisjoint(stems(text))]
    if any(has(own, text) and not is_negated(text) for text in [*on_topic, *(p.text for p in passages)]):
        return
    detail = next((text for text in on_topic if _says(opposite, statement.subject, text)), None)
    is_borne_out = (has(opposite, p.text) or (has(own, p.text) and is_negated(p.text)) for p in passages)
    if detail and any(is_borne_out):
        truth = f"the detail says: {excerpt(detail, 200)}"
        words = Stretch(*statement.verb.span())
        flag_contradiction(ledger, "contradiction.opposite", claim, words, truth, report_evidence(detail))


def _says(verbs: frozenset[str], subject: set[str], text: str) -> bool:
    for verb in pattern(verbs).finditer(text):
        before = text[: verb.start()]
        if subject <= set(stems(before)[-6:]) and not is_negated(before[-30:]):
            return True
    return False
