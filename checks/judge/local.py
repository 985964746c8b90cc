"""The local judge: an entailment model reads each claim that code left open. It only confirms and doubts."""

import re
import sys
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from qualitygate.checks.case import Case
from qualitygate.checks.claims.assessment import STRONG, WEAK, Assessment
from qualitygate.checks.claims.evaluator import clocks_of, fits_currency, restates
from qualitygate.checks.factcheck.context import has_same_subject, later_replies
from qualitygate.checks.factcheck.disputes import find_dispute
from qualitygate.checks.judge.grounds import Grounds, Part, figures_of_rules, is_read_off, parts_to_verify
from qualitygate.checks.judge.lines import SourceLine
from qualitygate.checks.judge.premises import Premise, premises_for, with_weekdays
from qualitygate.checks.review import Review
from qualitygate.errors import GateError
from qualitygate.judges.local import MODEL, REVISION
from qualitygate.sources.model import Document
from qualitygate.text.claims import Claim
from qualitygate.text.figures import Figure
from qualitygate.text.wording import is_negated, key_words, name_stems, reservations
from qualitygate.text.words import is_english, stems
from qualitygate.verdict import Doubt, JudgeRecord

if TYPE_CHECKING:
    from qualitygate.judges.local.model import Entailment, Reading

_DECORATION = re.compile(r"^[^\w\"“$€£¥(+−-]+")
# The bars are in log odds.
_SUPPORTED = 0.0
_SUSPECT = -2.0
"""A contradiction is worth a look before it is likely: about one in eight."""
_SAME_MATTER, _SAME_SENTENCE = 0.4, 0.6
"""The shares of a claim's words that evidence needs to be about the same thing, and to be what the claim retells."""
_MOST_DOUBTS = 2
"""The model's doubts are often idle, so a reader is shown only the likeliest. The other claims stay unconfirmed."""
_SHORT_CELL = 40
"""In characters. A shorter cell is read with its row's subject and its heading."""
_LEAST_SHARED = 2
_CLAIMS_FOR_PROGRESS = 20
"""A shorter report is read before a bar would help."""


def judge_locally(case: Case, review: Review) -> Review:
    record = JudgeRecord(name="local", model=f"{MODEL}@{REVISION[:7]}")
    claims = [claim for claim, code in review.claims.items() if not (code.is_settled or code.doubts or code.why_open)]
    if not claims or "factcheck" not in case.settings.checks:
        return replace(review, judge=record)
    if not case.report.is_english:
        why = "the local model reads only English, and this report is in another language"
        return replace(review, judge=record, unchecked=[why])
    try:
        model = _load(case)
    except GateError as error:
        return replace(review, judge=record.model_copy(update={"error": str(error)}))
    limit = case.settings.judge.deadline
    deadline = time.monotonic() + limit
    read: dict[Claim, Assessment] = {}
    for claim in _with_progress(claims):
        if time.monotonic() > deadline:
            break
        read[claim] = _assess(case, model, claim, review.claims[claim])
    doubted = [claim for claim, found in read.items() if found.doubts and not found.support]
    for claim in sorted(doubted, key=lambda claim: -read[claim].doubts[0].weight)[_MOST_DOUBTS:]:
        read[claim] = replace(read[claim], doubts=[])
    unread = len(claims) - len(read)
    unchecked = [f"the local model did not reach {unread} claims in {limit:g} seconds (judge.deadline)"] * bool(unread)
    return replace(review, claims={**review.claims, **read}, judge=record, unchecked=unchecked)


def _load(case: Case) -> "Entailment":
    from qualitygate.judges.local.model import load_model

    weights = case.settings.judge.weights
    return load_model(case.folder / Path(weights).expanduser() if weights else None)


def _with_progress(claims: list[Claim]) -> Iterable[Claim]:
    if len(claims) < _CLAIMS_FOR_PROGRESS or not sys.stderr.isatty():
        return claims
    from rich.console import Console
    from rich.progress import track

    return track(claims, "The local judge reads", console=Console(stderr=True), transient=True)


def _assess(case: Case, model: "Entailment", claim: Claim, code: Assessment) -> Assessment:
    readings: list[tuple[Premise, Reading]] = []
    for premise in premises_for(case, claim):
        if is_english(premise.text) and (reading := model.read(premise.text, _statement(case, claim, premise))):
            readings.append((premise, reading))
            if reading.support >= _SUPPORTED and not _open_parts(case, claim, code, premise):
                return _supported(case, claim, code, premise)
    if not readings:
        return replace(code, why_open="The local model found no passage in English that bears on it.")
    premise, reading = readings[-1]
    parts, conflict = _open_parts(case, claim, code, premise), min(reading.conflict for _, reading in readings)
    words = [part.text for part in parts]
    why = f"The nearest passages do not give {', '.join(words)}, and the local model cannot calculate."
    why = why if words else "The local model found no passage that says this."
    left_open = replace(code, open_words=words, why_open=why)
    shared = len(claim.stems & set(stems(premise.text)))
    share = shared / len(claim.stems) if shared >= _LEAST_SHARED else 0
    weight = min(WEAK + max(conflict - _SUSPECT, 0), STRONG)
    if conflict >= _SUSPECT and share >= _SAME_MATTER:
        why = "The local model reads the nearest passages as saying otherwise."
        return replace(left_open, doubts=[_doubt(claim, premise, why, "local.contradicted", weight)])
    unseen = [part.text for part in parts if not all(map(case.alignment.passages_with, _digits(part)))]
    if unseen and share >= _SAME_SENTENCE:
        why = f"The nearest passages say much the same, but no source has {', '.join(unseen)}."
        return replace(left_open, doubts=[_doubt(claim, premise, why, "local.other_figure", weight)])
    return left_open


def _digits(part: Part) -> list[str]:
    return [stem for stem in stems(part.text) if stem[0].isdigit()]


def _supported(case: Case, claim: Claim, code: Assessment, premise: Premise) -> Assessment:
    """The model passes "will pay" for "will pay if the court agrees", so code looks for what the claim has dropped."""
    if dropped := _dropped_reservations(claim, premise):
        why = f"Its source says “{dropped[0]}”, and the claim does not."
        return replace(code, why_open=why, open_words=[])
    is_nameless = not name_stems(claim.text, is_sentence=True) and not case.portfolio.mentions(claim)
    source = premise.passages[0][1]
    if is_nameless and source and source.kind != "data" and not has_same_subject(case, claim, source):
        return replace(code, why_open="A source says this, but perhaps of something else.")
    if source and any(
        _gives_another(case, reply, claim) for reply in later_replies(case, source) if reply not in premise.documents
    ):
        return replace(code, why_open="A later message of the same thread may have replaced this.")
    if (
        ("(" in claim.label or not set(stems(key_words(claim.label))) <= set(stems(premise.text)))
        and len(claim.text) < _SHORT_CELL
        and claim.parts
    ):
        return replace(code, why_open=f"The local model cannot tell what “{claim.label}” measures.")
    doubts = find_dispute(case, claim, premise.documents) if premise.documents else []
    return replace(code, support=premise.evidence, doubts=doubts, decided_by="model")


def _gives_another(case: Case, reply: Document, claim: Claim) -> bool:
    """Whether it has a figure or date of a kind that the claim has, or denies something."""
    line = SourceLine(0, " ".join(passage.text for passage in reply.passages if not passage.quoted), list, case.today)
    kinds = {figure.unit for figure in line.figures} | {mention.kind for mention in line.dates}
    own = {figure.unit for figure in claim.figures} | {mention.kind for mention in claim.dates}
    return bool(kinds & own) or is_negated(line.text)


def _dropped_reservations(claim: Claim, premise: Premise) -> list[str]:
    """Those of a sentence that has most of the claim's words, where the claim has none of its own."""
    twins = [each for each, _ in premise.passages if len(claim.stems & set(stems(each.text))) > len(claim.stems) / 2]
    return [] if reservations(claim.text) or not twins else reservations(twins[0].text)


def _open_parts(case: Case, claim: Claim, code: Assessment, premise: Premise) -> list[Part]:
    """The figures and dates that code has not proved, and that stand neither in the premise nor in a rule."""
    parts = [part for part in parts_to_verify(claim, case.today) if (part.start, part.end) not in code.proved]
    if not parts:
        return []
    lines = (
        SourceLine(0, passage.text, list, case.day_of(owner) if owner else case.today)
        for passage, owner in premise.passages
    )
    grounds, limits = Grounds(case, [*lines, SourceLine(0, premise.text, list, case.today)]), figures_of_rules(case)
    currencies = {figure.currency for line in grounds.lines for figure in line.figures} - {""}
    if any(owner is None for _, owner in premise.passages):
        currencies |= {case.portfolio.currency, *(each.currency for each in case.portfolio.mentions(claim.block.text))}

    def is_given(part: Part) -> bool:
        if isinstance(part, Figure) and any(restates(part, limit) for _, limit in limits):
            return True
        is_other_money = isinstance(part, Figure) and currencies and not any(fits_currency(part, c) for c in currencies)
        return bool(grounds.lines_for(part)) and not is_other_money

    return [part for part in parts if not is_given(part)]


def _statement(case: Case, claim: Claim, premise: Premise) -> str:
    """The claim, with each figure and time spelt as the premise spells it: the model takes $750k for another sum."""
    text, given = claim.text, SourceLine(0, premise.text, list, case.today)
    for part in reversed(claim.parts):
        if isinstance(part, Figure):
            twins = [each.text for each in given.figures if not is_read_off(part) and restates(part, each)]
        else:
            twins = [each.text for each in given.dates if clocks_of(part, case.now) & clocks_of(each, case.now)]
        if twins and part.text not in twins:
            way = {"+": "up ", "-": "down ", "−": "down "}.get(part.text[0], "") if twins[0][0].isdigit() else ""
            text = f"{text[: part.start]}{way}{twins[0]}{text[part.end :]}"
    if claim.label and len(text) < _SHORT_CELL:
        cells = [each.text for each in claim.block.claims if any(map(str.isalpha, each.stems))]
        subject = cells[0] if cells and cells[0] != claim.text else ""
        text = f"{subject[: _SHORT_CELL * 2]}, {key_words(claim.label)}: {text}"
    text = with_weekdays(_DECORATION.sub("", text), case.today)
    return text if text.endswith((*'.!?"”',)) else f"{text}."


def _doubt(claim: Claim, premise: Premise, why: str, code: str, weight: float) -> Doubt:
    evidence = premise.evidence[:3]
    return Doubt(
        span=claim.span, said=claim.said, why=why, evidence=evidence, code=code, decided_by="model", weight=weight
    )
