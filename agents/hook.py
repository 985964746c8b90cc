"""Checking the end of a turn in Claude Code."""

import json
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from qualitygate.accepted import mark_accepted
from qualitygate.agents.session import SESSION, read_session, turn_sources, unseen_in
from qualitygate.checks.added.evidence import check_evidence
from qualitygate.checks.added.evidence_session import session_runs
from qualitygate.checks.api import failed_verdict, load_case, settings_for, with_background
from qualitygate.checks.gate import Gate
from qualitygate.errors import GateError
from qualitygate.files import home, paths_matching, write_atomically
from qualitygate.settings.base import parse_now
from qualitygate.settings.checks import CheckSettings, SourceFacts, SourcePolicy
from qualitygate.settings.config import Config, load_config
from qualitygate.settings.gates import EvidenceSettings
from qualitygate.settings.judge import JudgeSettings
from qualitygate.sources.reading import list_files
from qualitygate.store import digest
from qualitygate.verdict import FORMAT_VERSION, Verdict

_DEFAULT_AGENT = "claude-code"


def session_settings(config: Config, agent: str, judge: str | None) -> CheckSettings:
    """The agent's own, with the evidence check on unless its table says otherwise."""
    own = config.agents.get(agent) if agent == _DEFAULT_AGENT else config.agent(agent)
    settings = settings_for(config, agent, judge)
    if not own or "evidence" not in own.model_fields_set:
        settings.evidence = EvidenceSettings()
    return settings


def check_answer(
    payload: dict[str, Any],
    agent: str,
    config_path: Path | None,
    report: Path | None,
    sources: list[Path],
    judge: str | None,
) -> Verdict:
    """The verdict on the last answer, or on `report`. Nothing is stored."""
    config = load_config(config_path)
    settings = session_settings(config, agent, judge)
    now, working = parse_now(None, settings), Path(str(payload.get("cwd") or ".")).absolute()
    policies = {working / path: SourceFacts() for path in sources} or _configured_sources(config, agent)
    if report and not (report := working / report).is_file():
        return failed_verdict(settings, now, f"the report {report} was not written")
    # A report that lies among its sources would confirm itself.
    listed = list_files(policies) if policies else {}
    files = {name: path for name, path in listed.items() if not report or path.resolve() != report.resolve()}
    settings.source_facts = {
        name: policy for name, path in files.items() for named, policy in policies.items() if path.is_relative_to(named)
    }
    with tempfile.TemporaryDirectory() as scratch:
        if not report:
            if "last_assistant_message" not in payload:
                raise GateError("the payload has no last_assistant_message; update Claude Code, or give --report")
            report = Path(scratch, "answer.md")
            report.write_bytes(str(payload["last_assistant_message"] or "").encode(errors="replace"))
        case = load_case(report, files, config.rules_path(agent), settings, now, config.folder)
    session = read_session(Path(str(payload.get("transcript_path") or "")))
    turn = turn_sources(session, case.report) if settings.checks and case.report.claims else []
    if turn and not policies:
        turn[0].hidden += unseen_in(session)
    case.sources += turn
    settings = case.settings = with_background(case.settings, case.sources)
    if not policies:
        _fit_to_turn(settings, config, judge, has_results=bool(turn))
    if "repository" not in getattr(config.agents.get(agent), "model_fields_set", ()):
        settings.repository = str(_project_of(working))

    # The evidence check runs apart from the gate, because only here are the session's own runs known.
    evidence, settings.evidence = settings.evidence, None
    verdict = Gate(case).verdict()
    if evidence:
        # A log that the session printed may be older than its last edit, so only its runs count.
        named = replace(case, sources=[source for source in case.sources if source not in turn])
        verdict.added.append(check_evidence(named, evidence, session_runs(session)))
    if not case.report.claims and not settings.checks:
        verdict.failures = []  # a turn may end without a word
    return mark_accepted(verdict, settings.accepted)


def _fit_to_turn(settings: CheckSettings, config: Config, judge: str | None, *, has_results: bool) -> None:
    """A session's files have no age, and no judge is paid or sent its code unless the user names one."""
    if not has_results:
        settings.checks = []
    elif "checks" not in getattr(config.agents.get(settings.agent), "model_fields_set", ()):
        settings.checks = ["factcheck", "logic"]
    if (judge or config.check_settings(settings.agent).judge.name) == "auto":
        settings.judge = JudgeSettings(name="none")


def is_worth_showing(verdict: Verdict) -> bool:
    """Most of what is said in a session is in no tool's result, and that alone is no news."""
    is_of_turn = verdict.sources and all(source.name.startswith(SESSION) for source in verdict.sources)
    if verdict.findings or verdict.doubts or verdict.failures or not is_of_turn:
        return verdict.badge != "green"
    return any(result.error or result.judge_error for result in verdict.results.values()) or any(
        result.unchecked for result in verdict.added
    )


def count_block(payload: dict[str, Any], fails: bool) -> int:
    """How many times in a row this turn has failed, this time included."""
    path = home() / "hooks" / f"{digest(str(payload.get('session_id')).encode())[:16]}.json"
    if not fails:
        path.unlink(missing_ok=True)
        return 0
    before = 0
    with suppress(OSError, ValueError, LookupError, TypeError):
        before = int(json.loads(path.read_bytes())["blocks"]) if payload.get("stop_hook_active") else 0
    # Where this cannot be written the hook fails, and so does not block: an uncounted block could loop.
    write_atomically(path, json.dumps({"format_version": FORMAT_VERSION, "blocks": before + 1}))
    return before + 1


def _configured_sources(config: Config, agent: str) -> dict[Path, SourceFacts]:
    sources = config.agents[agent].sources if agent in config.agents else []
    if not all(source.path for source in sources):
        raise GateError(f"a hook cannot fetch the live sources of {agent}; name the files with --source")
    return {
        path: SourceFacts(**source.model_dump(include=set(SourcePolicy.model_fields)))
        for source in sources
        for path in paths_matching(config.resolve(source.path or ""))
    }


def _project_of(working: Path) -> Path:
    """The root of the work tree, since the session may have moved into a folder below it."""
    return next((folder for folder in (working, *working.parents) if (folder / ".git").exists()), working)
