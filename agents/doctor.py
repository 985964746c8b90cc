"""Tries what a morning depends on, without running any agent, and says how to fix what is wrong."""

import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from qualitygate.agents.digests import nothing_to_work_from
from qualitygate.agents.dropped import dropped_files
from qualitygate.agents.gather import gather
from qualitygate.agents.secrets import Secrets
from qualitygate.checks.api import load_case
from qualitygate.checks.case import Case
from qualitygate.checks.logic.matching import rule_matches
from qualitygate.errors import GateError
from qualitygate.judges.providers import choose_judge, holds_mail, provider_for
from qualitygate.judges.spending import DAYS, recent_spending
from qualitygate.rules import Rule, load_rules
from qualitygate.settings.config import Config
from qualitygate.settings.judge import JudgeSettings
from qualitygate.skills.select import select_skills
from qualitygate.store import Store

_MOST_SOURCES = 5
_PROBE_SECONDS = 60
_SETTLE_A_RULE = (
    "give it a test with the form on the live page, or with `when` or `query`; or choose a judge that follows "
    "instructions (claude, openai, claude-cli); or set `check = false` to make it guidance for the agent alone"
)


@dataclass(frozen=True)
class Diagnosis:
    level: Literal["ok", "note", "problem"]
    subject: str
    found: str
    fix: str = ""


class Doctor:
    def __init__(self, config: Config, store: Store, secrets: Secrets, *, download: bool = False) -> None:
        self.config, self.store, self.secrets, self.download = config, store, secrets, download
        self.now = datetime.now(config.zone)
        self._judges: dict[str, list[Diagnosis]] = {}

    def examine(self, name: str) -> Iterator[Diagnosis]:
        rules: list[Rule] = []
        if path := self.config.rules_path(name):
            try:
                rules = load_rules(path)
            except GateError as error:
                yield Diagnosis("problem", "rules", str(error), "correct the file, or the agent's `rules`")
        try:
            case = self._todays_case(name, rules)
            judge, note = choose_judge(case.settings.judge, name, holds_mail(case.settings, case.documents))
        except GateError as error:
            yield Diagnosis("problem", "settings", str(error))
        else:
            for part in (self._sources_and_rules(case, judge), self._writer(name, judge), self._judge(judge, note)):
                try:
                    yield from part
                except GateError as error:
                    yield Diagnosis("problem", "settings", str(error))
        yield self._schedule(name)

    def spending(self) -> Iterator[Diagnosis]:
        try:
            for each in recent_spending(self.config.prices, self.now.astimezone(UTC).date()):
                yield Diagnosis("note" if each.cost is None else "ok", f"last {DAYS} days", str(each))
        except GateError as error:
            yield Diagnosis("problem", "tokens", str(error))

    def _todays_case(self, name: str, rules: list[Rule]) -> Case:
        settings = self.config.check_settings(name)
        with tempfile.TemporaryDirectory(prefix="qualitygate-doctor-") as folder:
            snapshot = gather(self.config, self.store, name, Path(folder), self.secrets)
            settings.source_facts = snapshot.facts
            case = load_case(None, snapshot.files, None, settings, self.now, self.config.folder)
        case.rules = rules
        return case

    def _sources_and_rules(self, case: Case, judge: JudgeSettings) -> Iterator[Diagnosis]:
        agent, settings = self.config.agents[case.settings.agent], case.settings
        if agent.record:
            yield Diagnosis("ok", "sources", "what its model is sent is recorded")
        elif not agent.sources and settings.checks and agent.is_built_in:
            yield Diagnosis("problem", "sources", "it has none, so it would not be started", "list some in `sources`")
        elif not agent.sources and settings.checks and not agent.trust_fetched:
            fix = "otherwise list some in `sources`, or set `record = true`"
            yield Diagnosis("note", "sources", "it has none, so what it gives must be a trace", fix)
        awaited = {source.name or source.agent for source in agent.sources if source.agent}
        for source in case.sources:
            if source.error and source.name in awaited:
                yield Diagnosis("note", f"source {source.name}", "it will be there once that agent has run")
            elif source.error:
                yield Diagnosis("problem", f"source {source.name}", source.error, _source_fix(source.error))
        read = [source for source in case.sources if not source.error]
        for source in read[:_MOST_SOURCES]:
            yield Diagnosis("ok", f"source {source.name}", f"read as {source.format}")
        if len(read) > _MOST_SOURCES:
            yield Diagnosis("ok", "sources", f"{len(read) - _MOST_SOURCES} more were read")
        if read and agent.is_built_in and (reason := nothing_to_work_from(case)):
            yield Diagnosis("problem", "sources", reason, "add such a source, or change the agent's `kind`")
        yield from self._rules(case, judge, bool(read))
        if skills := select_skills(case.documents, settings, self.config.folder).loaded:
            yield Diagnosis("ok", "skills", ", ".join(skills))

    def _rules(self, case: Case, judge: JudgeSettings, has_sources: bool) -> Iterator[Diagnosis]:
        outcomes = {id(outcome.rule): outcome for outcome in rule_matches(case)}
        can_follow = provider_for(judge)
        for rule in case.rules:
            subject, outcome = f'rule "{rule.say}"', outcomes.get(id(rule))
            if not rule.check:
                yield Diagnosis("ok", subject, "guidance for the agent")
            elif "logic" not in case.settings.checks:
                yield Diagnosis("problem", subject, "the logic audit is off", 'add "logic" to the agent\'s `checks`')
            elif not outcome and can_follow:
                yield Diagnosis("ok", subject, f"checked by {can_follow.name}")
            elif not outcome:
                yield Diagnosis("problem", subject, "it cannot be checked, so the badge stays yellow", _SETTLE_A_RULE)
            elif rule.query and outcome.error:
                yield Diagnosis("problem", subject, outcome.error, f"`qualitygate rules edit {rule.id}` changes it")
            elif outcome.undecided:
                item, reason = next(iter(outcome.undecided.items()))
                fix = "add a source that gives that field, change its test, or set `check = false`"
                yield Diagnosis("problem", subject, f"it cannot be tested on {item.label}: {reason}", fix)
            elif has_sources and not outcome.tested:
                fix = "`qualitygate inspect` shows how each source is read"
                yield Diagnosis("note", subject, f"today's sources hold no {rule.each or 'row'} to test it on", fix)
            else:
                yield Diagnosis("ok", subject, f"tested by code; matches {len(outcome.matched)} of {outcome.tested}")

    def _writer(self, name: str, judge: JudgeSettings) -> Iterator[Diagnosis]:
        agent = self.config.agents[name]
        for value in agent.env.values():
            self.secrets.fill(value)
        if agent.report and not agent.command:
            files = dropped_files(self.config, name)
            newest = f"the newest is {files[-1].name}" if files else "nothing matches it yet"
            yield Diagnosis("ok" if files else "note", "report", f"left as {agent.report}; {newest}")
            return
        if not agent.command:
            provider = provider_for(judge)
            if agent.writer == "model" and not provider:
                fix = "choose the judge claude, openai or claude-cli, or remove `writer`"
                yield Diagnosis("problem", "writer", "there is no model that can write", fix)
            else:
                by_model = provider and agent.writer != "digest"
                yield Diagnosis(
                    "ok", "writer", "the judge's model" if by_model else "a digest computed from the sources"
                )
            return
        folder, program = self.config.resolve(agent.cwd or "."), agent.command[0]
        scripts = [word for word in agent.command[1:2] if Path(word).suffix in (".py", ".js", ".sh", ".rb")]
        if not folder.is_dir():
            yield Diagnosis("problem", "command", f"{folder} is not a folder", "correct the agent's `cwd`")
        elif not shutil.which(folder / program if "/" in program else program, path=agent.env.get("PATH")):
            fix = "give its full path, since a service starts with a short PATH, and make it executable"
            yield Diagnosis("problem", "command", f"{program} cannot be run", fix)
        elif scripts and not (folder / scripts[0]).exists():
            yield Diagnosis("problem", "command", f"{folder} has no {scripts[0]}", "correct `command` or `cwd`")
        else:
            yield Diagnosis("ok", "command", f"{program} is there")

    def _judge(self, judge: JudgeSettings, note: str) -> Iterator[Diagnosis]:
        if (key := judge.model_dump_json()) not in self._judges:
            try:
                self._judges[key] = [self._try_local(judge)] if judge.name == "local" else self._try_provider(judge)
            except GateError as error:
                self._judges[key] = [
                    Diagnosis("problem", f"judge {judge.name}", str(error), "or choose another `judge`")
                ]
        yield from self._judges[key]
        if note:
            yield Diagnosis("note", "judge auto", note)

    def _try_provider(self, judge: JudgeSettings) -> list[Diagnosis]:
        provider, subject = provider_for(judge.model_copy(update={"cache": False, "retries": 0})), f"judge {judge.name}"
        if not provider:
            return [Diagnosis("ok", subject, "code alone checks; sends nothing")]
        provider.complete("This is a test of the connection.", "Answer with the word ready.", deadline=_PROBE_SECONDS)
        sends = f"reports, sources and rules are sent to {provider.destination}"
        answers = Diagnosis("ok", subject, f"{provider.model or 'it'} answers; {sends}")
        return [answers, Diagnosis("note", subject, advice)] if (advice := provider.advice()) else [answers]

    def _try_local(self, judge: JudgeSettings) -> Diagnosis:
        from huggingface_hub import try_to_load_from_cache

        from qualitygate.judges.local import MODEL, REVISION, unavailable
        from qualitygate.judges.local.model import load_model
        from qualitygate.judges.local.weights import WEIGHTS

        if reason := unavailable():
            raise GateError(reason)
        is_here = judge.weights or isinstance(try_to_load_from_cache(MODEL, WEIGHTS, revision=REVISION), str)
        if not (is_here or self.download):
            fix = "`qualitygate doctor --download` fetches them now"
            return Diagnosis("note", "judge local", "its weights will be downloaded when first needed", fix)
        load_model(self.config.resolve(judge.weights) if judge.weights else None)
        return Diagnosis("ok", "judge local", "the model loads; sends nothing")

    def _schedule(self, name: str) -> Diagnosis:
        if self.config.paused(name):
            return Diagnosis("note", "schedule", "paused", f"`qualitygate resume {name}` starts it again")
        if not self.config.agents[name].schedule:
            return Diagnosis("note", "schedule", "none, so it runs only when asked", 'add one: schedule = "06:00"')
        if due := self.config.next_due(name, self.now):
            return Diagnosis("ok", "schedule", f"next run {due:%a %d %b %H:%M} ({self.config.timezone})")
        return Diagnosis("problem", "schedule", "it names no day that ever comes", "correct the agent's `schedule`")


def _source_fix(error: str) -> str:
    fixes = {
        "environment variable": "set it where `qualitygate up` or cron starts, too",
        "holds no files": "put files there, or list other sources",
        "HTTP 40": "check the address and its key",
        "timeout": "check the address, or raise the source's `timeout`",
    }
    return next((fix for words, fix in fixes.items() if words in error), "correct it, or take it out of `sources`")
