"""`Above`, `below` and `within`, tested between two figures that a report itself gives."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from qualitygate.checks.case import Case
from qualitygate.checks.ledger import Ledger
from qualitygate.checks.logic import vocabulary as known
from qualitygate.checks.logic.issues import issue
from qualitygate.checks.logic.phrases import (
    Stretch,
    clause_at,
    find,
    has,
    is_denied,
    is_what_if,
    key_text,
    pattern,
    without_dates,
)
from qualitygate.checks.prose.index import SourceIndex
from qualitygate.text.claims import Block, Claim
from qualitygate.text.figures import Figure
from qualitygate.text.words import any_of, direction, is_negated, stems, words
from qualitygate.verdict import Evidence

_COMPARATORS = frozenset(known.COMPARATORS)
_TO_LIMIT = re.compile(
    r" (?:your|the|its|our|their|his|her|an?|de[mr]|au|du|à la|de la|\w+['’]s) (?:[a-z][\w-]* ){0,4}?\(?", re.I
)
_YOUR_LIMIT = re.compile(rf" your (?:[\w-]+ ){{0,2}}(?:{any_of(known.LIMIT_WORDS)})\b(?! of)", re.I)
_BACK_REFERENCE = re.compile(r"\W*(?:this|that|it|which)\b", re.I)
_PAUSE = re.compile(r"[,:](?!\d)|[;(—–]| - ")
_WHICH_IS = re.compile(r"[\d%], (?:which is |well |just )*$")
_RIVAL = re.compile(r" (?:\w+ ){1,3}\(")
_PLAIN_COMPARATORS = ("above", "below")
_GAP = re.compile(r"\)? (?:(?P<noun>[a-z]+) )?")


@dataclass
class Comparison:
    claim: Claim
    place: Stretch
    word: str
    subject: Figure
    limit: Figure
    is_negated: bool

    @property
    def holds(self) -> bool | None:
        """None where the precision shown, or a sign, leaves it open."""
        subject, limit = self.subject, self.limit
        if subject.hedge not in ("", "about") or subject.matches(limit.value) or subject.is_exactly(limit.value):
            return None
        is_above = abs(subject.value) > abs(limit.value)
        is_of_sizes = self.word in known.SIZE_COMPARATORS or self.word.startswith("exceed")
        is_fall = direction(self.claim.text[max(0, subject.start - 12) : subject.start]) < 0
        is_signed = limit.signed or (subject.signed and not is_fall)
        if is_signed and not is_of_sizes and is_above != (subject.value > limit.value):
            return None
        return (is_above == (known.COMPARATORS.get(self.word) == "above")) != self.is_negated


def check_comparisons(case: Case, ledger: Ledger) -> None:
    for block in case.report.blocks:
        if any(claim.figures for claim in block.claims):
            for found in [*_in_record(block), *(f for claim in block.claims for f in _in_sentence(case, claim))]:
                if found.holds is not None and not ledger.is_settled(found.claim, found.place):
                    _settle(ledger, found)


def _settle(ledger: Ledger, found: Comparison) -> None:
    claim, subject, limit = found.claim, found.subject, found.limit
    way = "above" if abs(subject.value) > abs(limit.value) else "below"
    evidence = Evidence(source="the report", arithmetic=f"{subject.text} is {way} {limit.text}")
    if found.holds:
        ledger.confirm_part(claim, found.place, evidence)
    elif not ledger.flags_at((claim.label and claim.block.span) or claim.span):
        finding = issue(
            "comparison.own",
            "THRESHOLD",
            "CRITICAL",
            f"The comparison of {subject.text} with {limit.text} is the wrong way round.",
            said=claim.block.text if len(claim.text) < 40 else claim.text,
            correct=evidence.arithmetic,
            span=claim.locate(*found.place),
            evidence=[evidence],
        )
        ledger.flag(finding)


def _is_alike(one: Figure, other: Figure) -> bool:
    is_amount = one.form in ("digits", "words", "fraction") and one.text.lower() != "one"
    return is_amount and (one.unit, one.currency) == (other.unit, other.currency)


def _in_sentence(case: Case, claim: Claim) -> Iterator[Comparison]:
    text = claim.text
    for word in pattern(_COMPARATORS).finditer(text) if claim.figures else ():
        if is_what_if(text[: clause_at(text, word.start()).end]):
            continue
        limit = _limit_after(claim, word) or _limit_of_rule(case, claim, word)
        before = [f for f in claim.figures if limit and f.end <= word.start() and _is_alike(f, limit)]
        link = without_dates(claim, before[-1].end if before else 0, word.start())
        if not limit or (before and _is_gap(text, before[-1], word)) or not _only_links(link, bool(before)):
            continue
        subjects = _subjects(claim, before) if before else _referred_to(claim, limit)
        if len(subjects) > 1:  # it may also mean all of them together
            subjects.insert(0, replace(subjects[0], value=sum((f.value for f in subjects), Decimal(0))))
        if _is_qualified(text, limit) or any(_is_qualified(text, figure) for figure in before[-1:]):
            continue
        place, negated = Stretch(*word.span()), is_denied(_PAUSE.split(link)[-1])
        readings = [Comparison(claim, place, word[0].lower(), subject, limit, negated) for subject in subjects]
        # Of several figures the sentence may mean any, so all must give the same verdict.
        if len({reading.holds for reading in readings}) == 1:
            yield readings[-1]


def _is_qualified(text: str, figure: Figure) -> bool:
    joined = text.replace("-", "_")  # a sign-off is no discount
    before = _PAUSE.split(joined[max(0, figure.start - 24) : figure.start])[-1].split()[-3:]
    after = _PAUSE.split(joined[figure.end : figure.end + 24])[0].split()[:2]
    if has(known.TOTAL_AFTER, " ".join(after)):
        return False
    # A percentage is often a change itself.
    return has(known.QUALIFIERS, " ".join(after[:1] if figure.unit == "percent" else [*before, "|", *after]))


def _subjects(claim: Claim, before: list[Figure]) -> list[Figure]:
    text = claim.text
    if has(known.TOTAL_BEFORE, text[before[-2].end if before[1:] else 0 : before[-1].start]):
        return before[-1:]
    return [f for f in before if known.ASIDES.isdisjoint(words(text[max(0, f.start - 12) : f.start])[-1:])]


def _referred_to(claim: Claim, limit: Figure) -> list[Figure]:
    """The one figure of the sentence before, for `That is under your limit`."""
    siblings = claim.block.claims
    at = siblings.index(claim) if _BACK_REFERENCE.match(claim.text) else 0
    earlier = [figure for figure in siblings[at - 1].figures if _is_alike(figure, limit)] if at else []
    return earlier if len(earlier) == 1 else []


def _is_gap(text: str, figure: Figure, word: re.Match[str]) -> bool:
    """In `$300 over the limit`, the figure next to the word is the distance between the two."""
    if text[: figure.start].endswith(" or "):
        return True
    gap, is_verb = _GAP.fullmatch(text, figure.end, word.start()), word[0].lower().endswith(("s", "ed", "ing"))
    return bool(gap and not is_verb and gap["noun"] not in known.LINKING_WORDS)


def _only_links(link: str, has_subject: bool) -> bool:
    """Whether nothing between a figure and the comparison brings in another subject."""
    near, *rest = _PAUSE.split(link)
    others = [word for word in words(" ".join(rest) if rest else near) if word not in known.LINKING_WORDS]
    if rest:
        return not others and len(words(near)) <= 5
    return not others or (
        has_subject and len(others) <= 2 and {"and", "but", "it", "them", "you"}.isdisjoint(words(near))
    )


def _limit_after(claim: Claim, word: re.Match[str]) -> Figure | None:
    text, said = claim.text, word[0].lower()
    limit = next((figure for figure in claim.figures if figure.start >= word.end()), None)
    if not limit or not _is_alike(limit, limit):
        return None
    if not (lead := _TO_LIMIT.fullmatch(text, word.end(), limit.start)):
        between, is_last = text[word.end() : limit.start], not text[limit.end :].strip(" .)")
        is_level = between == " " and _WHICH_IS.search(text[: word.start()][-20:]) and said in _PLAIN_COMPARATORS
        is_rival = said.endswith("than") and _RIVAL.fullmatch(between)
        return limit if (is_level or is_rival) and is_last and limit.unit != "plain" else None
    around = " ".join([lead[0], *words(text[limit.end : limit.end + 40])[:3]])
    is_lower_limit = has(known.LOWER_LIMITS, around) if limit.unit != "percent" else "minimum" in around
    if has(known.ASIDES, lead[0]) or (said in known.SIZE_COMPARATORS and is_lower_limit):
        return None
    is_compared = (said.endswith("than") or said.startswith("exceed")) and limit.unit != "plain"
    return limit if is_compared or has(known.BENCHMARK_WORDS, around) else None


def _limit_of_rule(case: Case, claim: Claim, word: re.Match[str]) -> Figure | None:
    """For a bare `your limit`, the one amount of money that a rule on the same matter gives."""
    if not _YOUR_LIMIT.match(claim.text, word.end()) or case.portfolio.holdings:
        return None
    levels = [stated for stated in case.derive(SourceIndex).rule_figures if stated.figure.unit == "money"]
    is_same_matter = len(levels) == 1 and not claim.stems.isdisjoint(stems(levels[0].passage.text))
    return levels[0].figure if is_same_matter else None


def _in_record(block: Block) -> Iterator[Comparison]:
    """A row or object with an amount, a limit, and a cell that says how they stand."""
    if block.kind not in ("row", "object") or len(block.claims) > 12:
        return
    cells = {claim: claim.figures[0] for claim in block.claims if claim.figures and claim.figures[0].text == claim.text}
    limits = [figure for claim, figure in cells.items() if has(known.LIMIT_KEYS, key_text(claim.label))]
    amounts = [
        figure for figure in cells.values() if limits and figure is not limits[0] and _is_alike(figure, limits[0])
    ]
    for claim in block.claims if len(limits) == len(amounts) == 1 else ():
        answer = claim.text.lower()
        said = key_text(claim.label) if answer in ("true", "false", "yes", "no") else answer
        word = find(_COMPARATORS - {"past", "beyond", "outside"}, said)
        if word and len(words(said)) <= 3 and not claim.figures:
            negated = is_negated(said) != (answer in ("false", "no"))
            yield Comparison(claim, Stretch(0, len(claim.text)), word[0], amounts[0], limits[0], negated)
