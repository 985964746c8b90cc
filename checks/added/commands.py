"""Command checks: programs such as lint, types and tests, run once and fresh for each verdict."""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from qualitygate.checks.added.commands_output import Diagnostic, is_sarif, plain_text, read_lines, read_sarif
from qualitygate.checks.added.commands_ratchet import Ratchet
from qualitygate.checks.case import Case
from qualitygate.errors import GateError
from qualitygate.files import read_text
from qualitygate.limits import MAX_SOURCE_BYTES
from qualitygate.processes import run_process
from qualitygate.settings.gates import CommandCheck
from qualitygate.store import digest
from qualitygate.verdict import AddedFinding, AddedResult, Evidence

_KEPT_OUTPUT = 20_000
_QUOTED_OUTPUT = 1_500
_MOST_FINDINGS = 200
_SHELL_FAILURES = 126  # from here up, a shell says that a program was not found or was killed
# A change breaks tests that it never touched, and a crash hides what lay beyond it, so neither is ever old debt.
_BROKEN_RUN = re.compile(
    r"^(?:Traceback \(most|FAILED |ERROR |--- FAIL|FAIL\b|not ok |panic:)|\b[1-9]\d* (?:failed|failing|failures?)\b"
    r"|AssertionError|prevented further checking|^[^:\s]+: (?:fatal )?error:",
    re.MULTILINE,
)


@dataclass
class CommandOutcome:
    check: CommandCheck
    status: Literal["pass", "fail", "skipped"] = "skipped"
    reason: str = ""
    exit_status: int | None = None
    seconds: float = 0
    output: str = ""
    findings: list[AddedFinding] = field(default_factory=list)

    @property
    def entry(self) -> dict[str, Any]:
        """Its line in the manifest."""
        return {
            "name": self.check.name,
            "command": shlex.join(self.check.run),
            "status": self.status,
            "reason": self.reason,
            "exit_status": self.exit_status,
            "seconds": round(self.seconds, 2),
            "output": _end_of(self.output, _KEPT_OUTPUT),
        }


def run_commands(case: Case) -> list[CommandOutcome]:
    """Use as `case.derive(run_commands)`, so that each program runs once."""
    settings = case.settings
    folder = (case.folder / Path(settings.repository).expanduser()).resolve()
    if not folder.is_dir():
        raise GateError(f"repository: {folder} is not a folder")
    ratchet = Ratchet(folder, settings.base, settings.scope) if settings.base else None
    return [_run(check, folder, ratchet, settings.secret_variables) for check in settings.command_checks]


def check_commands(case: Case) -> AddedResult:
    result = AddedResult(name="commands", agent=case.settings.agent, checked_at=case.now)
    try:
        outcomes = case.derive(run_commands)
    except GateError as error:
        # Red, not yellow: a mistyped base must not wave every change through.
        result.issues = [_finding("command.not_run", "command checks", f"none ran: {error}")]
        outcomes = [CommandOutcome(check, reason=str(error)) for check in case.settings.command_checks]
    result.issues += [finding for outcome in outcomes for finding in outcome.findings]
    result.unchecked = [f"{o.check.name} was skipped: {o.reason}" for o in outcomes if o.status == "skipped"]
    result.details = {"manifest": [outcome.entry for outcome in outcomes], "base": case.settings.base}
    return result


def _run(check: CommandCheck, folder: Path, ratchet: Ratchet | None, secrets: list[str]) -> CommandOutcome:
    if check.skip:
        return CommandOutcome(check, reason="the settings say so")
    sarif = folder / check.sarif if check.sarif else None
    earlier = _version(sarif)
    try:
        finished = run_process(check.run, cwd=folder, timeout=check.timeout, secrets=secrets)
    except GateError as error:
        return CommandOutcome(check, reason=str(error))
    printed = plain_text(finished.stdout)
    output = "\n".join(filter(None, [printed, plain_text(finished.stderr)]))
    failure, is_whole = finished.failure, not finished.stopped and 0 <= finished.status < _SHELL_FAILURES
    try:
        if sarif and _version(sarif) in (earlier, None):
            raise GateError(f"wrote no new {check.sarif}")
        if sarif or is_sarif(printed):
            found = read_sarif(read_text(sarif, MAX_SOURCE_BYTES) if sarif else printed, folder)
        else:
            found = read_lines(output, folder)
            is_whole = is_whole and not _BROKEN_RUN.search(output) and "test" not in check.name.lower()
    except GateError as error:
        found, failure, is_whole = [], " and ".join(filter(None, [failure, str(error)])), False

    findings = _weigh(check, found, ratchet if check.ratchet and is_whole else None, failed=bool(failure))
    if failure and not (is_whole and found):
        quote = Evidence(source=check.name, place="output", quote=_end_of(output.strip(), _QUOTED_OUTPUT))
        findings.insert(0, _finding("command.failed", check.name, failure, evidence=[quote]))
    passed = not any(finding.badge == "red" for finding in findings)
    reason = "old debt only" if passed and failure else failure or ""
    status = None if finished.stopped else finished.status
    return CommandOutcome(check, "pass" if passed else "fail", reason, status, finished.seconds, output, findings)


def _weigh(
    check: CommandCheck, found: list[Diagnostic], ratchet: Ratchet | None, *, failed: bool
) -> list[AddedFinding]:
    """What a program prints while it succeeds is a warning, unless its SARIF says error."""
    findings = []
    for each in dict.fromkeys(found):
        why = ratchet.why_it_counts(each) if ratchet else ""
        finding = _finding(
            "command.finding",
            f"{check.name}: {each.place}" if each.place else check.name,
            each.message[:500] + (f" ({why})" if why else ""),
            evidence=[Evidence(source=each.path, place=f"line {each.lines[0]}" if each.lines else "")],
            accepted="baseline" if why is None else None,
        )
        finding.severity = "MAJOR" if failed or each.is_error else "MINOR"
        findings.append(finding)
    findings.sort(key=lambda finding: (bool(finding.accepted), finding.severity == "MINOR"))
    if rest := findings[_MOST_FINDINGS:]:
        # With a checksum, so that accepting this entry accepts no other set of that size.
        checksum = digest(ascii(sorted(finding.summary for finding in rest)).encode())[:8]
        more = f"and {len(rest):,} more findings (checksum {checksum})"
        findings[_MOST_FINDINGS:] = [
            rest[0].model_copy(update={"subject": check.name, "message": more, "evidence": []})
        ]
    return findings


def _finding(code: str, subject: str, message: str, **more: Any) -> AddedFinding:
    return AddedFinding(code=code, severity="MAJOR", subject=subject, message=message, **more)


def _version(path: Path | None) -> tuple[int, int, int] | None:
    """Changes whenever the file is written, even with the same content."""
    status = path.stat() if path and path.is_file() else None
    return (status.st_ino, status.st_mtime_ns, status.st_ctime_ns) if status else None


def _end_of(text: str, size: int) -> str:
    return text if len(text) <= size else f"[{len(text) - size:,} earlier characters left out]\n{text[-size:]}"
