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
from qualitygate.checks.claims.evaluator import clocks_of, restates
from qualitygate.checks.factcheck.disputes import find_dispute
from qualitygate.checks.judge.excerpts import Excerpt, excerpts_for, with_weekdays
from qualitygate.checks.judge.grounds import Grounds, Part, figures_of_rules, is_read_off, parts_to_verify
from qualitygate.checks.judge.lines import Line
from qualitygate.checks.review import Review
from qualitygate.errors import GateError
from qualitygate.judges.local import MODEL, REVISION
from qualitygate.text.claims import Claim
from qualitygate.text.figures import Figure
from qualitygate.text.wording import reservations
from qualitygate.text.words import is_english, stems
from qualitygate.verdict import Doubt, JudgeRecord

if TYPE_CHECKING:
    from qualitygate.judges.local.model import Entailment, Reading

_DECORATION = re.compile(r"^[^\w\"“$€£¥(+−-]+")
# The bars are in log odds.
_SUPPORTED = 0.0
_CONTRADICTED = 0.0
_SHARED_STEMS = 2
"""Evidence with fewer of a claim's words is about something else, whatever the model makes of it."""
_CLAIMS_FOR_PROGRESS = 20
"""A shorter report is read before a bar would help."""


def judge_locally(case: Case, review: Review) -> Review:
    record = JudgeRecord(name="local", model=f"{MODEL}@{REVISION[:7]}")
    # The model cannot vouch for a bare figure.
    claims = [
        claim
        for claim, found in review.claims.items()
        if not (found.is_settled or found.doubts) and any(map(str.isalpha, claim.stems))
    ]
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
    deadline, read = time.monotonic() + limit, {}
    for claim in _with_progress(claims):
        if time.monotonic() > deadline:
            break
        read[claim] = _assess(case, model, claim, review.claims[claim])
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
    readings: list[tuple[Excerpt, Reading]] = []
    for excerpt in excerpts_for(case, claim):
        if is_english(excerpt.text) and (reading := model.read(excerpt.text, _statement(case, claim, excerpt))):
            readings.append((excerpt, reading))
            if reading.support >= _SUPPORTED and not _open_parts(case, claim, code, excerpt):
                return _supported(case, claim, code, excerpt)
    if not readings:
        return replace(code, why_open="The local model found no passage in English that bears on it.")
    excerpt, reading = readings[-1]
    words = [part.text for part in _open_parts(case, claim, code, excerpt)]
    conflict = min(reading.conflict for _, reading in readings)
    if conflict >= _CONTRADICTED and len(claim.stems & set(stems(excerpt.text))) >= _SHARED_STEMS:
        why = "The local model reads the nearest passages as saying otherwise."
        return replace(code, doubts=[_doubt(claim, excerpt, why, "local.contradicted", min(WEAK + conflict, STRONG))])
    why = f"The nearest passages do not give {', '.join(words)}, and the local model cannot calculate."
    return replace(
        code, open_words=words, why_open=why if words else "The local model found no passage that says this."
    )


def _supported(case: Case, claim: Claim, code: Assessment, excerpt: Excerpt) -> Assessment:
    """The model passes "will pay" for "will pay if the court agrees", so code looks for what the claim has dropped."""
    nearest = excerpt.passages[0][0].text
    if (dropped := reservations(nearest)) and not reservations(claim.text):
        why = f"Its source says “{dropped[0]}”, and the claim does not."
        return replace(code, why_open=why, open_words=[])
    doubts = find_dispute(case, claim, excerpt.documents) if excerpt.documents else []
    return replace(code, support=excerpt.evidence, doubts=doubts, decided_by="model")


def _open_parts(case: Case, claim: Claim, code: Assessment, excerpt: Excerpt) -> list[Part]:
    """The figures and dates that code has not proved, and that stand neither in the excerpt nor in a rule."""
    parts = [part for part in parts_to_verify(claim, case.today) if (part.start, part.end) not in code.proved]
    if not parts:
        return []
    lines = (
        Line(0, passage.text, list, case.day_of(owner) if owner else case.today) for passage, owner in excerpt.passages
    )
    grounds, limits = Grounds(case, [*lines, Line(0, excerpt.text, list, case.today)]), figures_of_rules(case)
    return [
        part
        for part in parts
        if not grounds.lines_for(part) and not (isinstance(part, Figure) and any(restates(part, f) for _, f in limits))
    ]


def _statement(case: Case, claim: Claim, excerpt: Excerpt) -> str:
    """The claim, with each figure and time spelt as the excerpt spells it: the model takes $750k for another sum."""
    text, given = claim.text, Line(0, excerpt.text, list, case.today)
    for part in reversed(claim.parts):
        if isinstance(part, Figure):
            twins = [each.text for each in given.figures if not is_read_off(part) and restates(part, each)]
        else:
            twins = [each.text for each in given.dates if clocks_of(part, case.now) & clocks_of(each, case.now)]
        if twins and part.text not in twins:
            way = {"+": "up ", "-": "down ", "−": "down "}.get(part.text[0], "") if twins[0][0].isdigit() else ""
            text = f"{text[: part.start]}{way}{twins[0]}{text[part.end :]}"
    text = with_weekdays(_DECORATION.sub("", f"{claim.label}: {text}" if claim.label else text), case.today)
    return text if text.endswith((*'.!?"”',)) else f"{text}."


def _doubt(claim: Claim, excerpt: Excerpt, why: str, code: str, weight: float) -> Doubt:
    evidence = excerpt.evidence[:3]
    return Doubt(
        span=claim.span, said=claim.said, why=why, evidence=evidence, code=code, decided_by="model", weight=weight
    )
