"""The report's own sums: a total row, a total under a list, and `a, b and c, for a total of`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise, product

from qualitygate.checks.case import Case
from qualitygate.checks.ledger import Ledger
from qualitygate.checks.logic import vocabulary as known
from qualitygate.checks.logic.issues import issue, said_at, severity_of_miss
from qualitygate.checks.logic.phrases import has, key_text, pattern
from qualitygate.checks.prose.index import SourceIndex
from qualitygate.portfolio.amounts import Amount, total
from qualitygate.text.claims import Block, Claim
from qualitygate.text.figures import Figure
from qualitygate.text.words import any_of, direction, words
from qualitygate.verdict import Evidence

Term = tuple[Claim, Figure]

_TOTAL_BEFORE = re.compile(
    rf"\b(?:{any_of(known.TOTAL_BEFORE)})\b(?: (?:{any_of(known.TOTAL_LINKS)})){{0,3}}[ :=]*$|= ?$", re.I
)
_TOTAL_AFTER = re.compile(rf"(?: [a-z]+){{0,2}}? (?:{any_of(known.TOTAL_AFTER)})\b(?! of)", re.I)
_EACH = re.compile(r"(?: (?:each|apiece|per \w+|an? \w+)\b|/\w+)", re.I)
_SUMMING_UP = re.compile(r"(?:That|This|These|Those|Together|Altogether|In all|In total|All told|Total|The total)\b")
_JOINED = re.compile(r",|\band\b|\bplus\b|\+|;")
_COLON = re.compile("[:：]")
_BARE_TOTAL = re.compile(rf"(?:the )?(?:{any_of(known.TOTAL_LABELS)})(?: ?[:：]| is| comes to) ?", re.I)
_MOST_TERMS_TO_VARY = 6


@dataclass
class Sum:
    stated: Term
    terms: list[Term]
    is_product: bool = False
    is_complete: bool = True
    """False where the terms may be only some of the parts."""

    @property
    def is_list(self) -> bool:
        """Each term has a line of its own."""
        return self.stated[0].block is not self.terms[0][0].block or self.terms[0][0] is not self.terms[-1][0]

    @property
    def falls_short(self) -> bool:
        """A total may take in more than is listed, but not less."""
        return (
            self.is_list and self.stated[1].value < self.result.value and all(term.value > 0 for _, term in self.terms)
        )

    @property
    def result(self) -> Amount:
        amounts = [Amount(_signed(*term), Evidence()) for term in self.terms]
        return amounts[0] * amounts[1] if self.is_product else total(amounts)

    def gives(self, value: Decimal) -> bool:
        """Rounded terms need not add up to the last digit."""
        figure = self.stated[1]
        steps = [term.step for _, term in self.terms if term.step != 1 or term.unit == "percent" or term.hedge]
        is_rounded = not self.is_product or self.terms[1][1].step != Decimal("0.01")
        slack = sum(steps, Decimal(0)) / 2 * (abs(self.terms[0][1].value) if self.is_product else 1) * is_rounded
        slack += Decimal(len(self.terms) // 2) * (not self.is_product and figure.value >= 500)
        low, high = figure.bounds()
        return low - slack <= abs(value) <= high + slack


def check_sums(case: Case, ledger: Ledger) -> None:
    """Before the fact-check: the sums that are right, and the wrong ones whose terms the sources bear out."""
    for found in case.derive(_read_sums):
        claim, figure = found.stated
        if ledger.is_settled(claim, figure):
            continue
        if found.gives(found.result.value):
            ledger.confirm_part(claim, figure, Evidence(source="the report", arithmetic=found.result.working))
        elif all(ledger.is_bound(*term) or _is_in_sources(case, term[1]) for term in found.terms[found.is_product :]):
            _question(case, ledger, found)


def check_remaining_sums(case: Case, ledger: Ledger) -> None:
    """After it: a sum is at fault only where none of its terms is."""
    for found in case.derive(_read_sums):
        if found.gives(found.result.value):
            continue
        if found.falls_short or not ledger.is_bound(*found.stated):
            _question(case, ledger, found)
        if found.is_complete:
            ledger.leave_open(*found.stated)  # a number that stands somewhere in a source does not prove it


def _question(case: Case, ledger: Ledger, found: Sum) -> None:
    (claim, figure), result = found.stated, found.result
    if has(known.WIDER_TOTALS, claim.text[max(0, figure.start - 26) : figure.end + 14]):
        return
    is_quoted = _is_given_as_total(case, figure) if found.falls_short else _is_in_sources(case, figure)
    if not found.is_complete or is_quoted or _has_other_reading(found) or _lacks_a_term(case, found):
        return
    if any(ledger.flags_at(c.locate(f.start, f.end)) for c, f in found.terms) or claim.stance == "hypothetical":
        return
    ledger.flag(
        issue(
            "sum.own",
            "MATH",
            severity_of_miss(figure, result.value) if figure.unit != "plain" or figure.step < 1 else "MAJOR",
            f"{figure.text} is not what the report's own figures come to.",
            said=said_at(claim, figure),
            correct=result.working,
            span=claim.locate(figure.start, figure.end),
            evidence=[Evidence(source="the report", arithmetic=result.working)],
        )
    )


def _lacks_a_term(case: Case, found: Sum) -> bool:
    """Whether the total may take in a charge, a tax or a factor that the report does not list."""
    claim, figure = found.stated
    stated, result = abs(figure.value), abs(found.result.value)
    if not result or not Decimal("0.5") < stated / result < Decimal("1.9"):
        return stated not in (result * 10, result / 10)
    passages = [passage for document in case.alignment.documents_for(claim)[:1] for passage in document.passages[:60]]
    listed = {abs(term.value) for _, term in found.terms}
    for other in (entry.figure for entry in case.derive(SourceIndex).figures_in(passages)):
        extra = result * other.value / 100 if other.unit == "percent" else other.value
        is_unlisted = other.unit in ("percent", figure.unit) and other.value not in listed
        if is_unlisted and (found.gives(result + extra) or found.gives(result - extra)):
            return True
    return False


def _is_in_sources(case: Case, figure: Figure) -> bool:
    index, size = case.derive(SourceIndex), float(abs(figure.value))
    slack = float(figure.step) / 2
    spans = [(size / scale - slack / scale, size / scale + slack / scale) for scale in {1.0, float(figure.scale)}]
    return any(index.has_cell_between(*span) or any(True for _ in index.figures_between(*span)) for span in spans)


def _is_given_as_total(case: Case, figure: Figure) -> bool:
    """In a cell, or in a sentence about a total or a bill, which may allow for a discount that it does not state."""
    index, (low, high) = case.derive(SourceIndex), map(float, figure.bounds())
    return index.has_cell_between(low, high) or any(
        has(known.TOTAL_BEFORE | known.BILLS, stated.passage.text) for stated in index.figures_between(low, high)
    )


def _has_other_reading(found: Sum) -> bool:
    """Some terms may be deductions, subtotals or asides."""
    values = [abs(figure.value) for _, figure in found.terms]
    if found.is_product:
        return False
    if len(values) > _MOST_TERMS_TO_VARY:
        whole = found.result.value
        return any(found.gives(whole - times * value) for value in values for times in (1, 2))
    # Leaving a term out of a column is the commonest slip in adding, so only prose may have asides.
    signs = (1, -1) if found.is_list else (1, -1, 0)
    is_running = any(value == sum(values[:at]) for at, value in enumerate(values) if at > 1)
    choices = product((1, -1, 0) if is_running else signs, repeat=len(values))
    return any(found.gives(sum((s * v for s, v in zip(choice, values, strict=True)), Decimal(0))) for choice in choices)


def _signed(claim: Claim, figure: Figure) -> Decimal:
    is_fall = not figure.signed and len(claim.text) < 20 and direction(claim.text) < 0
    return -figure.value if is_fall else figure.value


def _read_sums(case: Case) -> list[Sum]:
    groups: dict[int, list[Block]] = defaultdict(list)
    for block in case.report.blocks:
        if block.group and block.claims:
            groups[block.group].append(block)
    sums = [found for blocks in groups.values() for found in _in_list(blocks)]
    sums += _below_lists(case.report.blocks, groups)
    sums += _beside_arrays(groups)
    sums += [found for claim in case.report.claims if len(claim.figures) > 2 for found in _in_sentence(claim)]
    return sums + [found for block in case.report.blocks for found in _after_sentence(block)]


def _below_lists(blocks: list[Block], groups: dict[int, list[Block]]) -> Iterator[Sum]:
    """`Total: $90` on a line of its own, after a list, a table or lines such as `Rent: $40`."""
    lines: list[Claim] = []
    for above, block in zip([None, *blocks], blocks, strict=False):
        for claim in block.claims if block.kind == "paragraph" and not block.group else ():
            figures = _amounts(claim)
            lead = claim.text[: figures[0].start] if len(figures) == 1 else ""
            is_bare = bool(lead) and not claim.text[figures[0].end :].strip(" .。")
            if is_bare and _BARE_TOTAL.fullmatch(lead):
                listed = groups.get(above.group, []) if above and claim is block.claims[0] else []
                parts = [part.claims for part in listed] or [[line] for line in lines]
                terms = [[(c, f) for c in part for f in _amounts(c) if _is_alike(f, figures[0])] for part in parts]
                is_closed = any(_is_total(_COLON.split(part[0].text)[0]) for part in parts)
                if len(terms) > 1 and all(len(found) == 1 for found in terms) and not is_closed:
                    is_additive = not any(has(known.NOT_ADDITIVE, key_text(found[0][0].label)) for found in terms)
                    yield Sum((claim, figures[0]), [found[0] for found in terms], is_complete=is_additive)
                lines = []
            elif is_bare and _COLON.search(lead):
                lines.append(claim)
            else:
                lines = []
        lines = lines if block.kind == "paragraph" else []


def _beside_arrays(groups: dict[int, list[Block]]) -> Iterator[Sum]:
    """A `total` field, beside the one array of objects that its object holds."""
    arrays: dict[Block, list[list[Block]]] = defaultdict(list)
    for blocks in groups.values():
        if blocks[0].kind == "object" and blocks[0].parent:
            arrays[blocks[0].parent].append(blocks)
    for parent, (blocks, *others) in arrays.items():
        for claim in (claim for claim in parent.claims if key_text(claim.label) == "total" and not others):
            fields = [[(c, c.figures[0]) for c in block.claims if _is_number(c)] for block in blocks]
            if _is_number(claim) and len(fields) > 1 and all(len(found) == 1 for found in fields):
                terms = [found[0] for found in fields]
                if all(has(known.ADDITIVE, key_text(field.label)) for field, _ in terms):
                    yield Sum((claim, claim.figures[0]), terms)


def _is_number(claim: Claim) -> bool:
    return bool(claim.figures) and claim.figures[0].text == claim.text and claim.figures[0].form == "digits"


def _is_alike(one: Figure, other: Figure) -> bool:
    return (one.unit, one.currency) == (other.unit, other.currency) and one.unit in ("money", "plain")


def _after_sentence(block: Block) -> Iterator[Sum]:
    """`That comes to $90`, after a sentence that lists the amounts."""
    for at, claim in enumerate(block.claims):
        figure = next(iter(_amounts(claim)), None) if at and _SUMMING_UP.match(claim.text) else None
        if not figure or figure.unit != "money" or not _TOTAL_BEFORE.search(claim.text[: figure.start]):
            continue
        listed = next((other for other in block.claims[max(0, at - 2) : at][::-1] if other.figures), None)
        terms = [(listed, f) for f in listed.figures if f.currency == figure.currency] if listed else []
        if listed and len(terms) > 2 - bool(_BARE_TOTAL.fullmatch(claim.text[: figure.start])):
            is_plain = len(terms) == len(_amounts(listed)) and not has(known.PARTIAL, f"{listed.text} {claim.text}")
            yield Sum((claim, figure), terms, is_complete=is_plain)


def _amounts(claim: Claim) -> list[Figure]:
    return [figure for figure in claim.figures if figure.form in ("digits", "words") and figure.unit != "times"]


def _in_list(blocks: list[Block]) -> Iterator[Sum]:
    """A total row closes the rows since the last one; a second total straight after it closes them all."""
    start, parts = 0, []
    for at, block in enumerate(blocks):
        name = " ".join(claim.text for claim in block.claims[:2] if not claim.text[-1].isdigit() or not claim.label)
        if not _is_total(_COLON.split(name)[0]):
            parts.append(block)
            continue
        runs = [blocks[start:at], parts, blocks[max(start - 1, 0) : at]] if at else [blocks[1:]]
        for claim in block.claims:
            if len(figures := _amounts(claim)) == 1:
                readings = [Sum((claim, figures[0]), t) for run in runs if (t := _column(run, claim, figures[0]))]
                if readings:
                    best = next((s for s in readings if s.gives(s.result.value)), readings[0])
                    is_additive = figures[0].unit in ("money", "plain") and not has(
                        known.NOT_ADDITIVE, key_text(claim.label)
                    )
                    best.is_complete = is_additive and at > 0 and not has(known.PARTIAL, name)
                    yield best
        start = at + 1


def _is_total(name: str) -> bool:
    found = [word for word in words(name) if word.isalpha()]
    return 0 < len(found) <= 5 and not known.TOTAL_LABELS.isdisjoint([*found[:2], found[-1]])


def _column(blocks: list[Block], stated: Claim, figure: Figure) -> list[Term]:
    """The figure of each block that stands where the total does. Empty unless there is just one in each."""
    terms = []
    for block in blocks:
        cells = [claim for claim in block.claims if claim.label == stated.label]
        found = [
            (claim, f)
            for claim in cells
            for f in _amounts(claim)
            if f.unit == figure.unit or (stated.label and {f.unit, figure.unit} == {"money", "plain"})
        ]
        if len(found) > 1 or (not found and (not stated.label or any(map(_amounts, cells)))):
            return []
        terms += found
    return terms if len(terms) > 1 and len({f.currency for _, f in [*terms, (stated, figure)]} - {""}) < 2 else []


def _in_sentence(claim: Claim) -> Iterator[Sum]:
    text, figures = claim.text, _amounts(claim)
    for at, figure in enumerate(figures):
        lead = text[figures[at - 1].end if at else 0 : figure.start]
        if not (_TOTAL_BEFORE.search(lead[-60:]) or _TOTAL_AFTER.match(text, figure.end)):
            continue
        others = figures[:at] if sum(f.unit == figure.unit for f in figures[:at]) else figures[at + 1 :]
        alike = [other for other in others if (other.unit, other.currency) == (figure.unit, figure.currency)]
        counts = [other for other in others if other.unit == "plain" and other.step == 1]
        is_plain = not has(known.PARTIAL, text) and all(other.unit != "percent" for other in figures)
        if len(alike) == len(counts) == 1 and figure.unit == "money" and _EACH.match(text, alike[0].end):
            yield Sum(
                (claim, figure),
                [(claim, counts[0]), (claim, alike[0])],
                True,
                is_plain and not re.search(r"\bplus\b|\+|\bwith\b", text),
            )
        elif len(alike) > 1:
            gaps = [text[one.end : other.start] for one, other in pairwise(alike)]
            is_list = all(_JOINED.search(gap) and not pattern(known.ASIDES_IN_LISTS).search(gap) for gap in gaps)
            has_rates = any(_EACH.match(text, other.end) for other in alike) or re.search(r" (?:at|@|×|x) [$€£]", text)
            is_money = figure.unit == "money"
            yield Sum(
                (claim, figure),
                [(claim, other) for other in alike],
                False,
                is_list and is_plain and not has_rates and (is_money or len(alike) > 2 or "=" in lead),
            )
