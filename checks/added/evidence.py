"""The evidence check: a claim that work is done needs a run behind it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from qualitygate.checks.case import Case
from qualitygate.errors import GateError
from qualitygate.files import read_toml
from qualitygate.settings.gates import EvidenceSettings
from qualitygate.text.claims import Claim
from qualitygate.verdict import AddedFinding, AddedResult, Evidence, Span, overlap

_QUOTATION = re.compile(
    r'^[ \t]*(```|~~~)(?s:.*?)(?:^[ \t]*\1|\Z)|^[ \t]*>.*|`[^`\n]{1,300}`|“[^”\n]{1,300}”|"[^"\n]{1,300}"'
    r"|(?<!\w)['‘][^\n]{1,120}?['’](?!\w)",
    re.MULTILINE,
)
# What, earlier in the clause, makes the phrase a condition, a denial, a task or somebody else's words.
_NOT_ASSERTED = re.compile(
    r"\b(?:if|whether|until|unless|once|when|before|how|why|not|no|never|cannot|ensure|make|get|sure|need|needs|want"
    r"|says?|said|wrote|writes|thinks|claims?|claimed|reports|reported|according)\b|n['’]t\b",
    re.IGNORECASE,
)
_CLAUSE_START = re.compile(r"[,;:—]|\b(?:but|so|though|however)\b", re.IGNORECASE)
# People work, and bills pass, in another sense.
_OTHER_SUBJECT = re.compile(r"\b(?:i|we|you|he|she|people|staff|teams?|someone|bill|storm|vote) $", re.IGNORECASE)
_OTHER_OBJECT = re.compile(r"\s+(?:together|from home|towards?|harder|its|their)\b")
_SUCCESS_IN_LOG = re.compile(r"\b[1-9]\d* (?:tests? )?(?:passed|passing)\b|^OK\b|test result: ok")
FAILURE_IN_LOG = re.compile(
    r"\b[1-9]\d* (?:tests? )?(?:failed|failing|failures?|errors?)\b|^FAIL|\bno tests ran\b|^Ran 0 tests"
    r"|: (?:command )?not found$|: No module named ",
    re.MULTILINE,
)
_QUOTED_OR_HEREDOC = re.compile(r"\"[^\"]*\"|'[^']*'|<<.*", re.DOTALL)


@dataclass(frozen=True)
class CommandRun:
    """A program that is known to have run on the work as it now stands."""

    command: str
    passed: bool
    evidence: Evidence

    def is_one_of(self, programs: list[str]) -> bool:
        return any(re.search(rf"(?<![a-z]){re.escape(name)}", self.command.lower()) for name in programs)


def working_parts(command: str) -> str:
    """What a shell line runs. Neither `cat tests/a.py`, `ruff check tests` nor `pip install pytest` runs a test."""
    known, parts = vocabulary(), []
    for part in re.split(r"&&|[;|\n]", _QUOTED_OR_HEREDOC.sub("", command)):
        words = part.split()
        if words and words[0] not in known["not_runs"] and set(words).isdisjoint(known["no_work"]):
            ends = (at for at, word in enumerate(words, 1) if word.rpartition("/")[2] in known["take_files"])
            parts.append(" ".join(words[: next(ends, None)]))
    return "; ".join(parts)


@cache
def vocabulary() -> dict[str, Any]:
    return read_toml(Path(__file__).with_suffix(".toml"))


def check_evidence(case: Case, settings: EvidenceSettings, witnessed: Iterable[CommandRun] = ()) -> AddedResult:
    """`witnessed` are runs that the caller saw, oldest first. The gate's own command checks come after them."""
    guesses = _pattern([*vocabulary()["guesses"], *settings.add])
    kinds: list[tuple[re.Pattern[str], list[str]]] = [
        (_pattern(kind["phrases"]), kind["shown_by"]) for kind in vocabulary()["runs"].values()
    ]
    removed, opinion = _pattern(settings.remove), _pattern(vocabulary()["opinion"]["words"])
    runs = [*_logged_runs(case), *witnessed, *_own_runs(case)]
    result = AddedResult(name="evidence", agent=case.settings.agent, checked_at=case.now)
    quoted = _quoted_places(case)

    for claim in case.report.claims:
        is_opinion = case.settings.kind == "financial" or opinion.search(claim.text)
        taken: list[Span] = []
        for pattern, shown_by in kinds if is_opinion else [*kinds, (guesses, [])]:
            match = next((m for m in pattern.finditer(claim.text) if _is_asserted(claim, m, quoted)), None)
            if not match or removed.search(match[0]) or any(overlap(span, match.span()) for span in taken):
                continue
            taken.append(match.span())
            run = next((run for run in reversed(runs) if run.is_one_of(shown_by)), None)
            if not run or not run.passed:
                result.issues.append(_finding(claim, match, run, is_guess=not shown_by))
    return result


def _finding(claim: Claim, match: re.Match[str], run: CommandRun | None, *, is_guess: bool) -> AddedFinding:
    if run:
        code, message = "evidence.run_failed", f"the last run failed: {run.command}"
    elif is_guess:
        code, message = "evidence.guess", f'"{match[0]}" is a guess; run it and say what happened'
    else:
        code, message = "evidence.no_run", f'no run stands behind "{match[0]}"'
    return AddedFinding(
        code=code,
        severity="MAJOR",
        span=claim.locate(*match.span()),
        subject=claim.text,
        message=message,
        evidence=[run.evidence] if run else [],
    )


def _pattern(phrases: list[str]) -> re.Pattern[str]:
    def word(choices: str) -> str:
        return "(?:" + "|".join(map(re.escape, choices.replace("’", "'").split("|"))).replace("'", "['’]") + ")"

    longest_first = sorted(filter(None, map(str.split, phrases)), key=len, reverse=True)
    choices = "|".join(r"\s+".join(map(word, words)) for words in longest_first)
    return re.compile(rf"(?<!\w)(?:{choices or '(?!)'})(?![\w-])", re.IGNORECASE)


def _quoted_places(case: Case) -> set[int]:
    """Where in the file quotations, code and block quotes stand. In JSON and HTML, the marks are the format's own."""
    if case.report.format == "markdown":
        return {place for match in _QUOTATION.finditer(case.report.text) for place in range(*match.span())}
    matches = ((claim, match) for claim in case.report.claims for match in _QUOTATION.finditer(claim.text))
    return {place for claim, match in matches for place in range(*claim.locate(*match.span()))}


def _is_asserted(claim: Claim, match: re.Match[str], quoted: set[int]) -> bool:
    clause = _CLAUSE_START.split(claim.text[max(0, match.start() - 120) : match.start()])[-1]
    return not (
        claim.locate(*match.span())[0] in quoted
        or claim.text.rstrip().endswith("?")
        or _NOT_ASSERTED.search(clause)
        or _OTHER_SUBJECT.search(clause)
        or _OTHER_OBJECT.match(claim.text, match.end())
    )


def _own_runs(case: Case) -> Iterator[CommandRun]:
    if not case.settings.command_checks:
        return
    from qualitygate.checks.added.commands import run_commands

    try:
        outcomes = case.derive(run_commands)
    except GateError:
        return  # the command checks say why
    # Failures last, so that one failed suite outweighs another that passed.
    for outcome in sorted(outcomes, key=lambda outcome: outcome.status == "fail"):
        if outcome.status != "skipped":
            evidence = Evidence(source=outcome.check.name, quote=outcome.output.strip()[-400:])
            command = f"{outcome.check.name} ({working_parts(' '.join(outcome.check.run))})"
            yield CommandRun(command, outcome.status == "pass", evidence)


def _logged_runs(case: Case) -> Iterator[CommandRun]:
    """Test logs among the sources. Output that the report itself shows proves nothing: its author wrote it."""
    for document in case.documents:
        if document.kind == "text":
            for passage in document.passages:
                if (failed := FAILURE_IN_LOG.search(passage.text)) or _SUCCESS_IN_LOG.search(passage.text):
                    yield CommandRun(f"the test log {document.source}", not failed, passage.evidence)
