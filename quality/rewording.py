"""Matches what users accepted under 0.1.0, whose mechanisms and wording differed, to the findings of today."""

from decimal import Decimal

from qualitygate.likeness import figures_in, labels, masked, size
from qualitygate.settings.learning import Acceptance
from qualitygate.verdict import Finding, LogicIssue, UnsupportedClaim, finding_id

_SUMMARY_LENGTH = 300
_WAIVER_TITLE = ("Stop counting findings like “", "”, whatever their figures")
_RENAMED = {
    "figure.other_value": "market.other_value table.other_value id.other_value .other_subject",
    "figure.arithmetic": "market.arithmetic market.other_subject market.direction sum.equation sum.own table.",
    "date.other_value": "market.session time.other_value",
    "judge.unsourced": ".no_source local.unsourced",
    "judge.wrong": "local.contradicted name. claim.denied direction.opposite quotation.altered",
    "judge.math": "figure.arithmetic market.arithmetic market.count sum. count. table.",
}
"""For each mechanism, the names (or their starts or ends) of those whose work it took over."""


def was_called(code: str, old_code: str) -> bool:
    names = _RENAMED.get(code, "").split()
    return code == old_code or any(old_code.startswith(name) or old_code.endswith(name) for name in names)


def is_same_fault(acceptance: Acceptance, finding: Finding) -> bool:
    """The same words at fault in the same place, and the same right value. A baseline allows another day's figures."""
    if not isinstance(finding, UnsupportedClaim | LogicIssue):
        return False
    if acceptance.kind == "waiver" and not acceptance.likeness:
        return was_called(finding.code, acceptance.code)
    said, truth = _parts(acceptance)
    is_exact = acceptance.kind == "dismissed"
    if isinstance(finding, LogicIssue) and finding.type == "MISSING_ALERT":
        return _starts_alike(truth, finding.truth, is_exact=is_exact)
    if not _starts_alike(said, finding.said, is_exact=is_exact):
        return False
    right, old_values = _right_value(finding), {figure.value for figure in figures_in(truth)}
    is_same_value = right is not None and any(abs(value - right) <= abs(right) / 200 for value in old_values)
    is_same_place = acceptance.finding in (
        finding_id(acceptance.code, each, said, truth) for each in (finding.context, "")
    )
    if is_exact:
        return is_same_value or (is_same_place and (right is None or not old_values))
    if acceptance.kind == "waiver":
        return True
    error, limit = size(finding), acceptance.size
    is_no_worse = error <= limit + 1e-9 if error is not None and limit is not None else said == finding.said
    return (
        (is_same_place or is_same_value) and is_no_worse and set(labels(finding)) <= {*acceptance.labels, *said.split()}
    )


def was_about(acceptance: Acceptance, said: str) -> bool:
    """Whether it accepted a fault in this very claim."""
    return acceptance.kind != "waiver" and bool(said) and _starts_alike(_parts(acceptance)[0], said, is_exact=True)


def _parts(acceptance: Acceptance) -> tuple[str, str]:
    summary = acceptance.summary.removeprefix(_WAIVER_TITLE[0]).removesuffix(_WAIVER_TITLE[1])
    said, _, truth = summary.partition(" → ")
    return said, truth


def _starts_alike(stored: str, text: str, *, is_exact: bool) -> bool:
    """A stored summary may have been cut off, and may give a cell without its heading."""
    old, new = (stored, text) if is_exact else (masked(stored), masked(text))
    is_cut = len(stored) > _SUMMARY_LENGTH // 3
    return bool(old) and (old in (new, new.partition(": ")[2]) or (is_cut and new.startswith(old[:-1])))


def _right_value(finding: Finding) -> Decimal | None:
    stated = {figure.value for figure in figures_in(finding.said)}
    given = (figure.value for figure in figures_in(finding.truth.rpartition("=")[2]) if figure.form != "id")
    return next((value for value in given if value not in stated), None)
