"""From files to a verdict: what the command, the Python call and the flows all go through."""

import os
import shutil
import tempfile
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

from qualitygate.accepted import load_accepted
from qualitygate.checks.case import Case
from qualitygate.checks.gate import Gate
from qualitygate.checks.inputs import UNNAMED, Content, PathName, as_files
from qualitygate.checks.provenance.past import read_past, without_flagged
from qualitygate.checks.provenance.recollection import recollect
from qualitygate.errors import GateError
from qualitygate.files import decode, make_private_folder, read_bytes, write_atomically
from qualitygate.judges.providers import named_judge
from qualitygate.limits import MAX_REPORT_BYTES, MAX_SETTINGS_BYTES, MAX_SOURCE_BYTES
from qualitygate.rules import load_rules
from qualitygate.settings.base import parse_now, validated
from qualitygate.settings.checks import CheckSettings, SourceFacts
from qualitygate.settings.config import Config, load_config
from qualitygate.settings.judge import JudgeSettings
from qualitygate.sources.model import Source
from qualitygate.sources.paging import last_pages
from qualitygate.sources.reading import list_files, read_sources
from qualitygate.sources.trace import TracePart
from qualitygate.store import Run, Store, digest
from qualitygate.text.reading import parse_report
from qualitygate.verdict import Verdict

_NOT_SAVED = "it was not saved; save it beside that file, under the same name with a higher number, or set `pages`"


def check(
    report: Content | None = None,
    sources: Content | Iterable[Content] = (),
    *,
    trace: Content | None = None,
    agent: str | None = None,
    kind: str | None = None,
    rules: PathName | None = None,
    now: datetime | str | None = None,
    timezone: str | None = None,
    only: str | Iterable[str] | None = None,
    judge: str | None = None,
    config: PathName | Config | None = None,
    store: bool = True,
) -> Verdict:
    """Checks a report against its sources. Raises GateError where the call cannot be carried out.

    Each is a path, text or a list of messages. A trace is a source, and its final answer is the default report.
    What is not given comes from the agent's entry in the configuration, if it has one.
    """
    config = config if isinstance(config, Config) else load_config(Path(config) if config else None)
    with tempfile.TemporaryDirectory(prefix="qualitygate-check-") as scratch:
        given = as_files(report, sources, trace, Path(scratch))
        agent = name_from(given.named_by) if agent is None else agent
        settings = settings_for(config, agent, kind=kind, timezone=timezone, checks=_names(only), judge=judge)
        moment = parse_now(now, settings)
        rules_file = Path(rules).expanduser() if rules else config.rules_path(agent)
        if not given.sources and settings.checks:
            raise GateError("no source was given: name a file, folder or trace to check the report against")
        # A report that lies among its sources would confirm itself.
        own = {path.resolve() for path in (given.report, rules_file) if path}
        files = {name: path for name, path in list_files(given.sources).items() if path.resolve() not in own}
        if not store:
            return Gate(recall(load_case(given.report, files, rules_file, settings, moment, config.folder))).verdict()
        is_trial = agent in config.agents and (now is not None or only is not None)
        return _check_and_keep(given.report, files, rules_file, settings, moment, config.folder, counts=not is_trial)


def name_from(report: Path) -> str:
    return (
        "".join(letter if letter.isalnum() or letter in " .+-" else "_" for letter in report.stem).lstrip(" .+-")[:100]
        or "report"
    )


def _names(only: str | Iterable[str] | None) -> list[str] | None:
    if only is None:
        return None
    if not (names := [name for name in (only.split(",") if isinstance(only, str) else only) if name]):
        raise GateError("only: name at least one of freshness, factcheck and logic")
    return names


def settings_for(config: Config, agent: str, judge: str | None = None, **given: Any) -> CheckSettings:
    settings = config.check_settings(agent)
    if judge is not None:
        settings.judge = settings.judge.switched_to(validated(JudgeSettings, judge, "judge"))
    given = {key: value for key, value in given.items() if value is not None}
    learnt = {"judge": named_judge(settings.judge, agent), "accepted": load_accepted(Store(), agent)}
    return validated(CheckSettings, dict(settings) | given | learnt)


def _check_and_keep(
    report: Path,
    files: dict[str, Path],
    rules: Path | None,
    settings: CheckSettings,
    now: datetime,
    folder: Path,
    counts: bool,
) -> Verdict:
    """Checks the copies that it keeps, so that a file that changes meanwhile cannot part the two."""
    store = Store()
    with store.draft() as draft:
        kept = draft.folder / f"report{report.suffix}"
        write_atomically(kept, data := read_bytes(report, MAX_REPORT_BYTES))
        decode(data, str(report))
        if rules:
            load_rules(rules)  # a fault is named by the user's path, not the copy's
            write_atomically(draft.rules, read_bytes(rules, MAX_SETTINGS_BYTES))
        copies = snapshot(files, draft)
        for name in files.keys() - copies.keys():
            settings.source_facts[name] = SourceFacts(error=read_sources({name: files[name]})[0].error or "it changed")
        verdict = Gate(recall(load_case(kept, copies, rules and draft.rules, settings, now, folder))).verdict()
        store.commit(draft, verdict, settings, report_name=kept.name, counts=counts)
    return verdict


def snapshot(files: dict[str, Path], draft: Run) -> dict[str, Path]:
    """Copies the sources into the run. One that cannot be opened, or is over the limit, is left out."""
    copies = {}
    for name, path in files.items():
        if path.is_file() and os.access(path, os.R_OK) and path.stat().st_size <= MAX_SOURCE_BYTES:
            copy = copies[name] = draft.sources / name
            make_private_folder(copy.parent)
            copy.touch(mode=0o600)
            shutil.copyfile(path, copy)
    return copies


def load_case(
    report_path: Path | None,
    files: dict[str, Path],
    rules_path: Path | None,
    settings: CheckSettings,
    now: datetime,
    folder: Path | None = None,
) -> Case:
    """Without a report, the case is what an agent has before it writes."""
    data = read_bytes(report_path, MAX_REPORT_BYTES) if report_path else b""
    report = parse_report(decode(data, str(report_path)), str(report_path))
    rules = load_rules(rules_path) if rules_path else []
    missing = [Source(name, error=facts.error) for name, facts in settings.source_facts.items() if facts.error]
    sources = without_flagged(read_sources(files), files, settings)
    sources += missing + pages_left(sources, settings)
    settings = with_background(settings, sources)
    return Case(report, sources, rules, settings, now.astimezone(settings.zone), folder or Path.cwd(), digest(data))


def pages_left(sources: list[Source], settings: CheckSettings) -> list[Source]:
    """What follows a saved page. A fetch has followed its pages itself, and an agent may choose where to stop."""
    paged = [source.name for source in sources if source.has_next_page]
    last = last_pages(source.name for source in sources) if paged else set()
    facts = {name: settings.source_facts.get(name, SourceFacts()) for name in paged if name in last}
    return [
        Source(f"{name} (its next page)", error=_NOT_SAVED)
        for name, known in facts.items()
        if not (known.fetched_at or known.pages or known.agents_own)
    ]


def with_background(settings: CheckSettings, sources: list[Source]) -> CheckSettings:
    """A trace's instructions, receipts and error messages are never stale."""
    background = (source.name for source in sources if isinstance(source, TracePart) and source.is_background)
    facts = settings.source_facts | dict.fromkeys(background, SourceFacts(role="reference"))
    return settings.model_copy(update={"source_facts": facts})


def recall(case: Case) -> Case:
    """Adds the agent's last week to a case that has all of today's sources."""
    if case.settings.checks and case.settings.agent != UNNAMED:  # reports without a name are no one agent's
        case.past = read_past(case.settings, case.now, case.sources)
        case.earlier = recollect(case)
    return case


def case_of(run: Run, now: datetime | None = None, folder: Path | None = None) -> Case:
    """A stored run, as its checks saw it."""
    if not (report := run.report()):
        raise GateError(f"run {run.id} has no report")
    files = list_files([run.sources]) if run.sources.is_dir() else {}
    rules = run.rules if run.rules.is_file() else None
    return recall(load_case(report, files, rules, run.settings(), now or run.record().checked_at, folder))


def failed_verdict(settings: CheckSettings, now: datetime, reason: str) -> Verdict:
    """For a run that left nothing to check."""
    verdict = Verdict(agent=settings.agent, checked_at=now, failures=[reason])
    failed = {"agent": settings.agent, "checked_at": now, "error": reason}
    return Verdict.model_validate(dict(verdict) | dict.fromkeys(settings.checks, failed))
