"""When two findings are the same fault, when they are alike, and which is worse."""

import re
from decimal import Decimal
from typing import TYPE_CHECKING

from qualitygate.store import digest
from qualitygate.verdict import Finding, LogicIssue, StaleItem

if TYPE_CHECKING:
    from qualitygate.text.figures import Figure

_COMMAND_FINDING = "command.finding"
_NUMBER = re.compile(r"\d[\d,.]*\d|\d")
_LINE_NUMBER = re.compile(r":\d+$")


def fingerprint(finding: Finding) -> str:
    """Equal for the very same fault: its words, figures and evidence, wherever in the files they stand."""
    if isinstance(finding, StaleItem):
        return _hash(finding.code, finding.field, finding.data_date)
    description = finding.description if isinstance(finding, LogicIssue) else ""
    quotes = [item.quote for item in finding.evidence]
    said = _LINE_NUMBER.sub("", finding.said) if finding.code == _COMMAND_FINDING else finding.said
    return _hash(finding.code, finding.context, said, finding.truth, description, *quotes)


def likeness(finding: Finding) -> str:
    """Equal for the same kind of fault about the same thing, whatever the day's figures."""
    if isinstance(finding, StaleItem):
        return _hash(finding.code, finding.field)
    description = finding.description if isinstance(finding, LogicIssue) else ""
    return _hash(finding.code, finding.context, *map(masked, (finding.said, finding.truth, description)))


def masked(text: str) -> str:
    return _NUMBER.sub("#", text)


def source_of(finding: Finding) -> str:
    return next((item.source for item in finding.evidence if item.source), "")


def size(finding: Finding) -> float | None:
    """Hours of age, or the relative error where one figure was said and one is right. Otherwise None."""
    if isinstance(finding, StaleItem):
        return finding.age_hours
    said, truth = _at_fault(finding), finding.truth
    for item in finding.evidence:
        truth = truth.replace(item.quote, "") if _values(truth.replace(item.quote, "")) else truth
    right = _values(truth.rpartition("=")[2]) - _values(finding.said)
    if len(said) != 1 or len(right) != 1 or not (value := right.pop()):
        return None
    return float(abs((said.pop() - value) / value))


def labels(finding: Finding) -> list[str]:
    """The numbers that may say which thing is meant, as in "invoice 1041" or "Q2". `likeness` is blind to them."""
    if isinstance(finding, StaleItem):
        return []
    at_fault = _at_fault(finding)
    return [
        figure.text
        for figure in figures_in(finding.said)
        if figure.form == "id" or (figure.unit == "plain" and figure.step == 1 and figure.value not in at_fault)
    ]


def _at_fault(finding: Finding) -> set[Decimal]:
    """The claim's other figures are right, and so stand in the evidence."""
    if finding.code == _COMMAND_FINDING:
        return set()  # its number is that of a line
    said = _values(finding.said) - _values(*(f"{item.quote} ; {item.arithmetic}" for item in finding.evidence))
    return said - _values(finding.truth) if len(said) > 1 else said


def _values(*texts: str) -> set[Decimal]:
    return {figure.value for text in texts for figure in figures_in(text) if figure.form != "id"}


def figures_in(text: str) -> "list[Figure]":
    from qualitygate.text.figures import find_figures

    return find_figures(text)


def _hash(*parts: str) -> str:
    return digest("\0".join(" ".join(part.split()) for part in parts).encode(errors="replace"))[:16]
