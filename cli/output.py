"""A verdict for people: on a terminal, or as Markdown."""

import os
import re
import sys
from collections.abc import Iterable

from qualitygate.verdict import Badge, Evidence, Finding, Verdict

_COLOURS = {"green": 32, "yellow": 33, "red": 31}
_MOST_DOUBTS = 10
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def exit_status(badges: Iterable[Badge], fail_on: str = "red") -> int:
    return int(any(badge in ("red", fail_on) for badge in badges))


def printable(text: str) -> str:
    """Untrusted text on one line, unable to drive the terminal."""
    return _CONTROLS.sub(" ", text)


def coloured(badge: Badge) -> str:
    is_plain = not sys.stdout.isatty() or os.environ.get("NO_COLOR")
    return badge.upper() if is_plain else f"\x1b[1;{_COLOURS[badge]}m{badge.upper()}\x1b[0m"


def _said(finding: Finding) -> str:
    return ", ".join(filter(None, [finding.context, finding.said]))


def _proof(evidence: Evidence) -> str:
    place = ", ".join(filter(None, [evidence.source, evidence.place]))
    return ": ".join(filter(None, [place, evidence.arithmetic or evidence.quote]))


def print_verdict(verdict: Verdict) -> None:
    print(f"{coloured(verdict.badge)} {verdict.agent} ({verdict.decision}) {verdict.basis}")
    if verdict.badge == "yellow":
        print(f"  {verdict.headline}.")
    lines = [f"  FAILED {failure}" for failure in verdict.failures]
    for name, result in verdict.results.items():
        for finding in result.findings:
            marks = [
                name,
                finding.id,
                *filter(None, [finding.accepted, finding.decided_by == "model" and "by a model"]),
            ]
            lines += [
                f"  {finding.severity} {_said(finding)}  [{', '.join(map(str, marks))}]",
                f"    → {finding.truth}",
            ]
            further = [item for item in finding.evidence if item.arithmetic != finding.truth]
            lines += [f"      {proof}" for proof in map(_proof, further[:3]) if proof not in finding.truth]
        lines += [f"  note: {note}" for note in result.notes]
    for doubt in verdict.doubts[:_MOST_DOUBTS]:
        lines += [f"  DOUBT {doubt.said or 'something may be left out'}", f"    ? {doubt.why}"]
        lines += [f"      {proof}" for proof in map(_proof, doubt.evidence[:2]) if proof not in doubt.why]
    if (more := len(verdict.doubts) - _MOST_DOUBTS) > 0:
        lines.append(f"  and {more} more doubts; --json lists them all")
    for line in [*lines, *(f"  not checked: {gap}" for gap in verdict.gaps)]:
        print(printable(line))


def _literal(text: str) -> str:
    """A code span, in which no link, image, mention or HTML takes effect."""
    return f"`{printable(text).replace('`', chr(39)).replace('|', '¦').strip()}`" if text.strip() else ""


def as_markdown(verdict: Verdict) -> str:
    lines = [f"## {verdict.decision}: {_literal(verdict.agent)} is {verdict.badge}", "", _literal(verdict.basis), ""]
    lines += [f"{verdict.headline}.", ""] * (verdict.badge == "yellow")
    lines += [f"- Failed: {_literal(failure)}" for failure in verdict.failures]
    lines += [f"- Not checked: {_literal(gap)}" for gap in verdict.gaps]
    lines += [f"- Doubt: {_literal(each.said)} {_literal(each.why)}" for each in verdict.doubts[:_MOST_DOUBTS]]
    if verdict.findings:
        lines += ["", "| Severity | Check | The report says | Found | Evidence |", "|---|---|---|---|---|"]
    for name, result in verdict.results.items():
        for finding in result.findings:
            severity = finding.severity + (f" ({finding.accepted})" if finding.accepted else "")
            cells = [name, _said(finding), finding.truth, "; ".join(map(_proof, finding.evidence[:3]))]
            lines.append(f"| {severity} | {' | '.join(map(_literal, cells))} |")
    return "\n".join(lines).rstrip()
