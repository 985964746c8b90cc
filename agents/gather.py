"""Takes the snapshot: a copy of every source as it is now, before the agent runs."""

import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

from qualitygate.accepted import load_accepted, verdict_today
from qualitygate.agents.dropped import dropped_files
from qualitygate.agents.live.fetched import Fetched
from qualitygate.agents.live.maildir import fetch_maildir, is_maildir
from qualitygate.agents.secrets import Secrets
from qualitygate.checks.provenance.past import load_report
from qualitygate.checks.provenance.reports import flagged_claims, overlaps
from qualitygate.errors import GateError
from qualitygate.files import make_private_folder, paths_matching, read_bytes
from qualitygate.limits import MAX_SOURCE_BYTES, MAX_SOURCE_FILES, MAX_TOTAL_SOURCE_BYTES
from qualitygate.settings.agents import SourceConfig
from qualitygate.settings.checks import SourceFacts, SourcePolicy, Upstream
from qualitygate.settings.config import Config
from qualitygate.sources.reading import list_files
from qualitygate.store import Run, Store

_AT_ONCE = 6
_OWN_RESULTS = re.compile(
    r"runs|drafts|running|paused|notices|learning|judge|hooks|prefect|demo|secrets\.env|dashboard\.\w+"
    r"|(freshness|factcheck|logic)_.+\.json"
)
_MAIL_WINDOW = timedelta(days=1)
_LONGEST_MAIL_WINDOW = timedelta(days=14)


class Snapshot:
    """A folder of copies, and what is known about each: its policy, when it was fetched, or why it is missing."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files: dict[str, Path] = {}
        self.facts: dict[str, SourceFacts] = {}
        self._originals: set[Path] = set()
        self._taken: set[str] = set()
        self._bytes = 0

    def add(self, fetched: Fetched, facts: SourceFacts) -> None:
        facts = facts.model_copy(update={"role": facts.role or fetched.role})
        for name, reason in fetched.errors.items():
            self._record_missing(name, reason)
        for name, content in fetched.files.items():
            if isinstance(content, Path):
                if content.resolve() in self._originals:
                    continue
                self._originals.add(content.resolve())
            try:
                data = read_bytes(content, MAX_SOURCE_BYTES) if isinstance(content, Path) else content
            except GateError as error:
                self._record_missing(name, str(error))
            else:
                self._keep(self._unused(name), data, facts)

    def _keep(self, name: str, data: bytes, facts: SourceFacts) -> None:
        self._bytes += len(data)
        if self._bytes > MAX_TOTAL_SOURCE_BYTES or len(self.files) >= MAX_SOURCE_FILES:
            limit = f"{MAX_SOURCE_FILES:,} files or {MAX_TOTAL_SOURCE_BYTES / 1e6:g} MB in all"
            raise GateError(f"the sources are over the limit of {limit}")
        path = self.files[name] = self.folder / name
        make_private_folder(path.parent)
        path.touch(mode=0o600)
        path.write_bytes(data)
        if facts.model_dump(exclude_defaults=True):
            self.facts[name] = facts

    def _record_missing(self, name: str, reason: str) -> None:
        self.facts[self._unused(name)] = SourceFacts(error=reason)

    def _unused(self, name: str) -> str:
        # Without regard to case, as some file systems are.
        candidate, number = name, 1
        while candidate.lower() in self._taken or self._is_blocked(candidate):
            number += 1
            candidate = f"{number}-{name}"
        self._taken.add(candidate.lower())
        return candidate

    def _is_blocked(self, name: str) -> bool:
        return (self.folder / name).is_dir() or any(str(parent).lower() in self._taken for parent in Path(name).parents)


def gather(
    config: Config, store: Store, agent: str, folder: Path, secrets: Secrets, absent: Mapping[str, str] = {}
) -> Snapshot:
    """A source that fails is recorded as missing. Nothing is ever taken from an earlier run.

    `absent` says, of each agent that has no report this morning, why not.
    """
    sources, snapshot = config.agents[agent].sources, Snapshot(folder)
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        answers = pool.map(lambda source: fetch(source, config, store, agent, secrets), sources)
        for source, fetched in zip(sources, answers, strict=True):
            facts = SourceFacts(pages=source.pages, **{key: getattr(source, key) for key in SourcePolicy.model_fields})
            if source.url or source.quotes:
                facts.fetched_at = datetime.now(UTC)
            if source.type == "http":
                from qualitygate.agents.live.web import public_url

                facts.url = public_url(source.url or "")
            if source.agent and source.agent in absent:
                fetched = Fetched(errors={source_name(source): absent[source.agent]})
            elif source.agent and fetched.files:
                facts.upstream = _upstream(source.agent, fetched, store)
            snapshot.add(fetched, facts)
    return snapshot


def source_name(source: SourceConfig) -> str:
    """Holds no key."""
    if source.name:
        return source.name
    if source.type == "http":
        from qualitygate.agents.live.web import web_name

        return web_name(source.url or "")
    if source.type == "imap":
        from qualitygate.agents.live.imap import folder_of

        return re.sub(r"[^\w-]+", "-", folder_of(source.url or "")).lower()
    return source.agent or ("quotes" if source.quotes else Path(source.path or "").name.strip(".") or "source")


def fetch(source: SourceConfig, config: Config, store: Store, agent: str, secrets: Secrets) -> Fetched:
    """Never raises for a source that fails."""
    name = source_name(source)
    try:
        if source.ca_file:
            source = source.model_copy(update={"ca_file": str(config.resolve(source.ca_file))})
            read_bytes(Path(source.ca_file or ""), MAX_SOURCE_BYTES)
        match source.type:
            case "http":
                from qualitygate.agents.live.web import fetch_web

                return fetch_web(source, name, secrets)
            case "quotes":
                from qualitygate.agents.live.quotes import fetch_quotes

                return fetch_quotes(source, name, secrets)
            case "imap":
                from qualitygate.agents.live.imap import fetch_imap

                return fetch_imap(source, name, secrets, _mail_since(source, store, agent), config.folder)
            case "agent":
                return _report_of(source.agent or "", name, store)
            case _:
                found = _local(source, name, config, store)
                # A report that lies among its sources would confirm itself.
                if reports := set(map(Path.resolve, dropped_files(config, agent))):
                    found.files = {
                        key: file
                        for key, file in found.files.items()
                        if not (isinstance(file, Path) and file.resolve() in reports)
                    }
                return found
    except (GateError, ValueError) as error:
        reason = str(error) if isinstance(error, GateError) else "its address is not valid"
    except OSError as error:
        reason = error.strerror or "it could not be read"
    return Fetched(errors={name: secrets.hide(reason.encode()).decode()})


def _local(source: SourceConfig, name: str, config: Config, store: Store) -> Fetched:
    path = config.resolve(source.path or "")
    if is_maildir(path):
        return fetch_maildir(path, name, datetime.now(UTC) - source.since if source.since else None)
    paths = paths_matching(path)
    if odd := next((each for each in paths if not (each.is_file() or each.is_dir())), None):
        raise GateError(f"{odd} is neither a file nor a folder")  # a pipe would never end
    if not (files := _without_the_gates_own(list_files(paths), path, config, store)):
        raise GateError(f"the folder {path} holds no files")
    if source.name and path.is_file():
        return Fetched({name.removesuffix(path.suffix) + path.suffix: path})
    return Fetched({f"{name}/{file}" if source.name else file: found for file, found in files.items()})


def _without_the_gates_own(files: dict[str, Path], named: Path, config: Config, store: Store) -> dict[str, Path]:
    """In a folder or pattern that takes them in, yesterday's report would confirm today's, and keys would be copied."""
    settings = {path.resolve() for path in (config.path, *map(config.rules_path, config.agents)) if path}
    results = store.folder.resolve()

    def is_own(path: Path) -> bool:
        is_result = results in path.parents and _OWN_RESULTS.fullmatch(path.relative_to(results).parts[0])
        return path in settings or bool(is_result)

    # A user who points straight at them means it.
    is_meant = is_own(named.resolve())
    return {name: path for name, path in files.items() if is_meant or not is_own(path.resolve())}


def _report_of(other: str, name: str, store: Store) -> Fetched:
    run = store.latest(other)
    if not (run and (report := run.report()) and run.report_is_intact()):
        raise GateError(f"{other} has no report")
    # Its age was checked against that agent's own sources.
    return Fetched({name + report.suffix: report}, role="reference")


def _upstream(agent: str, fetched: Fetched, store: Store) -> Upstream:
    report = next(path for path in fetched.files.values() if isinstance(path, Path))
    verdict, _ = verdict_today(Run(report.parent), load_accepted(store, agent))
    flagged = flagged_claims(load_report(report), verdict)
    # An alert that was itself found wrong need not be passed on.
    urgent = [item for item in verdict.highlights if not overlaps(item.span, (claim.span for claim in flagged))]
    return Upstream(agent=agent, flagged=flagged, urgent=urgent)


def _mail_since(source: SourceConfig, store: Store, agent: str) -> datetime:
    """A day back, or to the last report that had all its sources, so that a weekend's mail is not missed."""
    now = datetime.now(UTC)
    if source.since:
        return now - source.since
    oldest = now - _LONGEST_MAIL_WINDOW
    last = now
    for run in store.runs(agent):
        try:
            record = run.record()
        except GateError:
            continue
        if "started_at" in record.details:
            last = datetime.fromisoformat(record.details["started_at"])
            if last < oldest or (record.report_name and not record.details.get("missing_sources")):
                break
    return max(oldest, min(last, now - _MAIL_WINDOW))
