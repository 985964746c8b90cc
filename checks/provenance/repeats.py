"""A report that says again what was flagged before, or that is yesterday's over again."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from qualitygate.checks.case import Case
from qualitygate.checks.claims.assessment import Assessments, as_doubt
from qualitygate.checks.provenance.reports import Wording, in_context
from qualitygate.settings.checks import FlaggedClaim
from qualitygate.text.claims import Claim, Report
from qualitygate.verdict import Evidence, StaleItem, UnsupportedClaim

_FEWEST_WORDS = 2  # one word and a figure may meet by chance
_FEWEST_CLAIMS = 3  # a shorter report with no figure, such as "Nothing needs you today", is rightly the same each day


def repeated_claims(case: Case, assessments: Assessments) -> Assessments:
    """Marks the claims that today's sources did not settle, and that an earlier or upstream report was flagged for.

    The same figures in the same words, or fewer, are a finding. Other words may be a correction, and give a doubt.
    """
    by_key: dict[object, list[tuple[str, FlaggedClaim, Wording]]] = defaultdict(list)
    for where, flagged in _flagged_before(case):
        wording = Wording.of(flagged.text)
        for key in wording.values or wording.words:
            by_key[key].append((where, flagged, wording))
    marked, sees_all = dict(assessments), not any(source.hidden for source in case.sources)
    for claim, assessment in assessments.items():
        if not by_key or assessment.is_settled:
            continue
        said = Wording.of(in_context(claim))
        matches = [
            (_is_restated(claim, flagged, said, before), where, flagged)
            for key in [*sorted(said.values), *sorted(said.words)]
            for where, flagged, before in by_key.get(key, ())
            if len(said.words & before.words) >= (_FEWEST_WORDS if before.values else max(len(before.words), 3))
        ]
        if matches:
            is_restated, where, flagged = max(matches, key=lambda match: match[0])
            finding = _repetition(claim, where, flagged)
            if is_restated and sees_all:
                marked[claim] = replace(assessment, findings=[finding], doubts=[])
            else:
                why = f"This resembles a claim that was flagged in {where}: {flagged.truth}"
                marked[claim] = replace(assessment, doubts=[as_doubt(finding).model_copy(update={"why": why})])
    return marked


def repeated_report(case: Case) -> list[StaleItem]:
    if not case.past or not (last := case.past[0]).sources_differ:
        return []
    said = _undated(case.report)
    is_telling = len(said) >= _FEWEST_CLAIMS or any(claim.figures for claim in said)
    if not is_telling or [claim.text for claim in said] != [claim.text for claim in _undated(last.report)]:
        return []
    item = StaleItem(
        code="freshness.repeated",
        severity="WARNING",
        field="the whole report",
        data_date=last.day.isoformat(),
        age_hours=round(case.age_hours(last.day), 1),
        reason="it repeats the last report word for word, although the sources have changed",
    )
    return [item]


def _flagged_before(case: Case) -> Iterator[tuple[str, FlaggedClaim]]:
    for facts in case.settings.source_facts.values():
        if facts.upstream:
            yield from ((f"the report of {facts.upstream.agent}", claim) for claim in facts.upstream.flagged)
    for run in case.past:
        yield from ((f"the report of {run.day:%A} {run.day}", claim) for claim in run.flagged)


def _is_restated(claim: Claim, flagged: FlaggedClaim, said: Wording, before: Wording) -> bool:
    """A label may stand before it, as in `Port: the crane lifted 977.`"""
    label, _, rest = claim.text.rpartition(": ")
    bare = Wording.of(rest) if 0 < len(label.split()) <= _FEWEST_WORDS and not claim.label else said
    is_shorter = bool(before.values) and said.values == before.values and bare.words <= before.words
    return is_shorter or flagged.text in (claim.text, in_context(claim))


def _repetition(claim: Claim, where: str, flagged: FlaggedClaim) -> UnsupportedClaim:
    evidence = [Evidence(source=where, place="flagged", quote=f"{flagged.text} → {flagged.truth}"[:400])]
    return UnsupportedClaim(
        code="claim.flagged_before",
        severity="MAJOR",
        span=claim.span,
        claim=claim.text,
        source_says=flagged.truth,
        evidence=evidence,
    )


def _undated(report: Report) -> list[Claim]:
    """Without the title, whose date a template fills in."""
    title = report.blocks[0].claims[:1] if report.blocks else []
    return [claim for claim in report.claims if not (claim in title and claim.dates)]
