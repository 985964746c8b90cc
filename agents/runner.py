"""One run of one agent: snapshot, gates, report, checks, and the retries of a red report."""

import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from time import monotonic
from typing import Any, Protocol, TypeVar

from qualitygate.agents.budget import missing_sources
from qualitygate.agents.builtin import run_builtin
from qualitygate.agents.command import run_command
from qualitygate.agents.dropped import pick_up
from qualitygate.agents.gather import Snapshot, gather
from qualitygate.agents.guard import Guard, set_aside_later_runs
from qualitygate.agents.live.fetched import Fetched
from qualitygate.agents.retries import can_be_sent_back, feedback, no_better
from qualitygate.agents.secrets import Secrets
from qualitygate.agents.turns import WORKSPACE_PREFIX, mornings_run, running
from qualitygate.agents.writing import NO_SOURCES, TRACE_NAME, Assignment, Writer, Writing
from qualitygate.checks.api import failed_verdict, load_case, pages_left, recall, settings_for, with_background
from qualitygate.checks.case import Case
from qualitygate.checks.gate import Gate
from qualitygate.errors import GateError
from qualitygate.files import make_private_folder, read_bytes, write_atomically
from qualitygate.limits import MAX_REPORT_BYTES, MAX_SETTINGS_BYTES
from qualitygate.rules import load_rules
from qualitygate.settings.checks import CheckSettings, SourceFacts
from qualitygate.settings.config import Config
from qualitygate.skills.select import select_skills
from qualitygate.sources.model import Source
from qualitygate.sources.reading import list_files
from qualitygate.sources.trace import TracePart
from qualitygate.store import Run, Store
from qualitygate.verdict import SourceRecord, Verdict

T = TypeVar("T")


class StepRunner(Protocol):
    """Carries out one named step. A flow passes one that makes it a Prefect task."""

    def __call__(self, name: str, work: Callable[[], T], /) -> T: ...


def directly(_: str, work: Callable[[], T]) -> T:
    return work()


@dataclass
class Attempt:
    number: int
    draft: Run
    settings: CheckSettings
    verdict: Verdict
    report_name: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    feedback: str | None = None
    """Set where the report can be sent back."""


class AgentRun:
    """The caller holds the agent's lock (`turns.exclusive`)."""

    def __init__(
        self,
        config: Config,
        store: Store,
        name: str,
        *,
        step: StepRunner = directly,
        load_block: Callable[[str], str] | None = None,
        writer: Writer | None = None,
    ) -> None:
        self.config, self.store, self.name, self.step = config, store, name, step
        self.agent = config.agent(name)
        self.settings = config.check_settings(name)
        self.secrets = Secrets(load_block)
        self.writer = writer or (pick_up if self.agent.report else run_command if self.agent.command else run_builtin)
        self.attempts: list[Attempt] = []
        self.cautions: list[str] = []
        self.absent: dict[str, str] = {}
        self.details: dict[str, Any] = {"notice": config.banner} if config.banner else {}
        self.case: Case | None = None
        self.skills = ""

    def run(self, flow_run: str | None = None) -> Run:
        """Whatever goes wrong with the agent ends as a red verdict with the reason."""
        started = monotonic()
        with running(self.store, self.name, flow_run) as self.turn, ExitStack() as self.cleanup:
            self.details["started_at"] = self.turn.started_at.isoformat()
            draft = self._new_draft()
            try:
                self._check_needs()
                snapshot, case = self.step("gather", lambda: self._prepare(draft))
            except Exception as error:
                reason = f"the agent was not started: {_cause(error)}"
                shown = self._failed(draft, self.settings, "not started", reason)
                self.attempts.append(shown)
            else:
                shown = self._write_until_settled(draft, snapshot, case)
            self.details["seconds"] = round(monotonic() - started, 3)
            return self.step("store", lambda: self._commit(shown))

    def _now(self) -> datetime:
        return datetime.now(self.config.zone)

    def _new_draft(self) -> Run:
        draft = self.cleanup.enter_context(self.store.draft())
        self._note_scratch(draft.folder)
        return draft

    def _note_scratch(self, folder: Path) -> None:
        self.turn.scratch.append(folder)
        self.turn.save(self.store)

    def _check_needs(self) -> None:
        """A need without a report stops the agent, unless it is optional. That, or a red one, keeps it from green."""
        for need in self.agent.needs:
            record = mornings_run(self.config, self.store, need, self._now())
            if not record:
                state = "is paused" if self.config.paused(need) else "has not finished this morning"
            elif record.details.get("failure"):
                state = "failed"
            else:
                self.cautions += [f"it needs {need}, whose report is red"] if record.badge == "red" else []
                continue
            if need not in self.agent.optional_needs:
                raise GateError(f"it needs {need}, which {state}")
            self.absent[need] = f"{need} {state}"
            if not any(source.agent == need for source in self.agent.sources):  # a missing source is named anyway
                self.cautions.append(f"it ran without {need}, which {state}")

    def _prepare(self, draft: Run) -> tuple[Snapshot, Case]:
        if rules := self.config.rules_path(self.name):
            load_rules(rules)  # so that a fault is named in the user's own file
            write_atomically(draft.rules, read_bytes(rules, MAX_SETTINGS_BYTES))
        snapshot = gather(self.config, self.store, self.name, draft.sources, self.secrets, self.absent)
        # From here on only logs and reasons are searched for secrets, and those may repeat any key of the user's.
        self.secrets.remember_named([*os.environ.items(), *self.agent.env.items()])
        self.settings = settings_for(self.config, self.name, source_facts=snapshot.facts)
        self.details["missing_sources"] = sum(bool(facts.error) for facts in snapshot.facts.values())
        case = self.case = self._load(draft, None, snapshot.files, self.settings)
        may_find_its_own = self.writer is not run_builtin or not self.settings.checks
        if (case.sources or not may_find_its_own) and (reason := missing_sources(case.sources)):
            raise GateError(reason if case.sources else "it has no sources to be checked against")
        skills = select_skills(case.documents, self.settings, self.config.folder)
        self.skills, self.details["skills"] = skills.text, skills.loaded
        return snapshot, case

    def _load(self, draft: Run, report: Path | None, files: dict[str, Path], settings: CheckSettings) -> Case:
        rules = draft.rules if self.agent.rules else None
        return load_case(report, files, rules, settings, self._now(), self.config.folder)

    def _write_until_settled(self, draft: Run, snapshot: Snapshot, case: Case) -> Attempt:
        """The attempt to show: the last that was better than the one before."""
        best = latest = self._attempt(draft, snapshot, case, None)
        while best.feedback and len(self.attempts) <= self.agent.retries:
            latest = self._attempt(self._copy_inputs(draft, snapshot), snapshot, case, best.feedback)
            if reason := no_better(latest.verdict, best.verdict):
                self.details["stopped"] = f"attempt {latest.number} was set aside because {reason}"
                break
            best = latest
        # Tampering is never set aside: nothing that this run stores can be trusted after it.
        return latest if latest.details.get("failure") == "tampering" else best

    def _copy_inputs(self, first: Run, snapshot: Snapshot) -> Run:
        draft = self._new_draft()
        for name, path in snapshot.files.items():
            shutil.copy2(path, make_private_folder((draft.sources / name).parent))
        if self.agent.rules:
            shutil.copy2(first.rules, draft.rules)
        return draft

    def _attempt(self, draft: Run, snapshot: Snapshot, case: Case, sent_back: str | None) -> Attempt:
        suffix = f" (attempt {len(self.attempts) + 1})" if self.attempts else ""
        settings = self.settings.model_copy(deep=True)
        with tempfile.TemporaryDirectory(prefix=WORKSPACE_PREFIX, ignore_cleanup_errors=True) as folder:
            self._note_scratch(workspace := Path(folder))
            task = Assignment(self.config, case, workspace / "sources", workspace, self.secrets, self.skills, sent_back)
            _lay_out(task, snapshot)
            guarded = [task.sources, draft.folder, *(attempt.draft.folder for attempt in self.attempts)]
            guard = Guard(self.config, self.store, self.name, {"snapshot": guarded})
            writing = self.step(f"write{suffix}", lambda: self._write(task))
            breaches = guard.breaches()
            if writing.log:
                write_atomically(draft.folder / "agent.log", writing.log)
            try:
                if writing.failure:
                    raise GateError(writing.failure)
                write_atomically(report := draft.folder / writing.file_name, writing.report)
                written = self._load(
                    draft, report, self._own_files(task, draft, settings) | _keep_trace(writing, draft), settings
                )
                # The snapshot as it was read before the agent started.
                given = [source for source in case.sources if _file_of(source) in snapshot.files]
                written.sources[:0] = given + pages_left(given, settings)
                written.settings = with_background(settings, written.sources)
                if settings.checks and not written.sources:
                    raise GateError(NO_SOURCES)
                attempt = self._check(draft, writing, recall(written), suffix)
            except Exception as error:
                attempt = self._failed(draft, settings, "no report", _cause(error))
        attempt.details |= writing.details
        if breaches:
            attempt.verdict.failures += breaches
            attempt.details["failure"], attempt.feedback = "tampering", None
        self.attempts.append(attempt)
        return attempt

    def _write(self, task: Assignment) -> Writing:
        try:
            writing = self.writer(task)
            if not writing.failure:
                writing.unpack_trace(self.secrets)
        except Exception as error:
            return Writing(failure=f"the agent failed: {_cause(error)}")
        if not writing.failure and not writing.report.strip():
            writing.failure = "the agent printed nothing: its report is empty"
        if len(writing.report) > MAX_REPORT_BYTES:
            writing.failure = f"the report is over the limit of {MAX_REPORT_BYTES / 1e6:g} MB"
        return writing

    def _own_files(self, task: Assignment, draft: Run, settings: CheckSettings) -> dict[str, Path]:
        """What the agent saved is always kept, and is evidence only where the user trusts it."""
        if not task.fetched.is_dir():
            return {}
        # A link could bring any file of the user's into the results, and before the judge.
        inside = task.fetched.parent.resolve() / task.fetched.name
        saved = {name: path for name, path in list_files([task.fetched]).items() if inside in path.resolve().parents}
        own = Snapshot(draft.sources if self.agent.trust_fetched else draft.folder)
        prefix = "fetched" if not (own.folder / "fetched").exists() else "fetched by the agent"
        own.add(Fetched({f"{prefix}/{name}": path for name, path in saved.items()}), SourceFacts(agents_own=True))
        if not self.agent.trust_fetched:
            return {}
        settings.source_facts |= own.facts
        return own.files

    def _check(self, draft: Run, writing: Writing, case: Case, suffix: str) -> Attempt:
        gate, settings = Gate(case), case.settings
        for check in settings.checks:
            self.step(check + suffix, getattr(gate, check))
        verdict = gate.verdict()
        verdict.cautions += [*self.cautions, *writing.cautions]
        attempt = Attempt(len(self.attempts) + 1, draft, settings, verdict, writing.file_name)
        if verdict.failures:
            attempt.details["failure"] = "nothing to check"
        if writing.can_improve and can_be_sent_back(verdict):
            attempt.feedback = feedback(case.report.text, verdict)
        return attempt

    def _failed(self, draft: Run, settings: CheckSettings, word: str, reason: str) -> Attempt:
        """`word` is the only part that reaches Prefect: the reason may quote the agent's output."""
        verdict = failed_verdict(settings, self._now(), self.secrets.hide(reason.encode(errors="replace")).decode())
        sources = self.case.sources if self.case else []
        verdict.sources = [SourceRecord(name=each.name, format=each.format, error=each.error) for each in sources]
        return Attempt(len(self.attempts) + 1, draft, settings, verdict, details={"failure": word})

    def _commit(self, shown: Attempt) -> Run:
        """The attempt that sets the badge goes last, and lists the others."""
        others: list[dict[str, Any]] = []
        for attempt in [*(each for each in self.attempts if each is not shown), shown]:
            verdict = attempt.verdict
            run = self.store.commit(
                attempt.draft,
                verdict,
                attempt.settings,
                report_name=attempt.report_name,
                counts=attempt is shown,
                attempt=attempt.number,
                attempts=len(self.attempts),
                details=self.details | attempt.details | ({"attempts": others} if attempt is shown and others else {}),
            )
            others = [*others, {"attempt": attempt.number, "run": run.id, "badge": verdict.badge}]
        if shown.details.get("failure") == "tampering":
            set_aside_later_runs(self.store, self.name, run)
        return run


def _keep_trace(writing: Writing, draft: Run) -> dict[str, Path]:
    if not writing.trace:
        return {}
    name = TRACE_NAME
    while (draft.sources / name).exists():
        name = f"own-{name}"
    write_atomically(draft.sources / name, writing.trace)
    return {name: draft.sources / name}


def _file_of(source: Source) -> str:
    return source.trace if isinstance(source, TracePart) else source.name


def _lay_out(task: Assignment, snapshot: Snapshot) -> None:
    task.fetched.mkdir()
    task.sources.mkdir()
    for name, path in snapshot.files.items():
        copy = task.sources / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
        copy.chmod(0o400)


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return ": ".join(filter(None, [error.filename and str(error.filename), error.strerror]))
    return str(error) if isinstance(error, GateError) else f"{type(error).__name__}: {str(error)[:300]}"
