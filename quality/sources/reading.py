"""Finds the files that the user names, and reads each into a Source."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from qualitygate.errors import GateError
from qualitygate.files import read_bytes
from qualitygate.limits import MAX_SOURCE_BYTES, MAX_SOURCE_FILES, MAX_TOTAL_SOURCE_BYTES
from qualitygate.sources.file import File
from qualitygate.sources.formats import read_file
from qualitygate.sources.model import Document, Source
from qualitygate.sources.paging import has_next_page
from qualitygate.sources.trace import trace_sources
from qualitygate.traces.reading import load_trace, sub_agent_files

# What systems, editors and mail servers leave in a folder.
_CLUTTER_STARTS = (".", "~$", "dovecot", "__macosx", "thumbs.db", "desktop.ini", "maildirfolder", "courierimap")
_CLUTTER_ENDS = ("~", ":zone.identifier", ".msf")


def list_files(paths: Iterable[str | Path]) -> dict[str, Path]:
    """Every file at or below the paths, once, under a unique name."""
    files: dict[str, Path] = {}
    seen: set[tuple[int, int] | Path] = set()
    total = 0
    for given in paths:
        root = Path(given).expanduser()
        if not root.exists():
            raise GateError(f"source {given} does not exist")
        is_folder = root.is_dir()
        for path in _walk(root) if is_folder else [root, *sub_agent_files(root)]:
            status = path.stat() if path.exists() else None
            identity = (status.st_dev, status.st_ino) if status and status.st_ino else path
            if identity in seen:
                continue
            seen.add(identity)
            files[_unused(path.relative_to(root if is_folder else root.parent).as_posix(), path, files)] = path
            if status and status.st_size <= MAX_SOURCE_BYTES:  # a larger one is refused alone, when it is read
                total += status.st_size
            if len(files) > MAX_SOURCE_FILES:
                raise GateError(f"the sources are over the limit of {MAX_SOURCE_FILES:,} files")
            if total > MAX_TOTAL_SOURCE_BYTES:
                raise GateError(f"the sources are over the limit of {MAX_TOTAL_SOURCE_BYTES / 1e6:g} MB in all")
    return files


def read_sources(files: dict[str, Path]) -> list[Source]:
    """A mail that is filed under several labels, or exported twice, is kept once."""
    # A sub-agent's transcript is read with its session's.
    within = {other for path in files.values() for other in sub_agent_files(path)}
    within |= {path.with_suffix(".meta.json") for path in within}
    sources = [source for name, path in files.items() if path not in within for source in _read_parts(name, path)]
    first: dict[tuple[object, ...], Document] = {}
    for source in sources:
        source.documents = [
            document
            for document in source.documents
            if document.kind != "message"
            or not document.published
            or first.setdefault((document.sender, document.published, document.text), document).source == source.name
        ]
    return sources


def read_source(name: str, path: Path) -> Source:
    """Never raises: a file that cannot be read comes back with its `error`."""
    whole, *parts = _read_parts(name, path)
    whole.documents += [document for part in parts for document in part.documents]
    whole.hidden += [what for part in parts for what in part.hidden]
    return whole


def _read_parts(name: str, path: Path) -> Sequence[Source]:
    """One source for a file, and several for a trace."""
    try:
        data = read_bytes(path, MAX_SOURCE_BYTES)
        if trace := load_trace(path, data):
            return trace_sources(name, trace)
        source = Source(name, *read_file(file := File(name, data, name)))
        source.has_next_page = source.format in ("json", "jsonl") and has_next_page(file)
        return [source]
    except GateError as error:
        return [Source(name, error=str(error).replace(str(path), name))]


def _walk(root: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise GateError(f"cannot read {error.filename}: {error.strerror}")

    visited = set()
    for folder, folders, names in os.walk(root, onerror=refuse, followlinks=True):
        real = Path(folder).resolve()
        if real in visited:
            folders.clear()
            continue
        visited.add(real)
        is_maildir = {"cur", "new", "tmp"} <= set(folders)  # `tmp` holds mail that is still arriving
        folders[:] = sorted(name for name in folders if not _is_clutter(name) and not (is_maildir and name == "tmp"))
        for name in sorted(names):
            path = Path(folder, name)
            # A pipe would never end. A broken link stays, so that it is reported.
            if not _is_clutter(name) and (path.is_file() or not path.exists()):
                yield path


def _is_clutter(name: str) -> bool:
    return name.lower().startswith(_CLUTTER_STARTS) or name.lower().endswith(_CLUTTER_ENDS)


def _unused(name: str, path: Path, taken: dict[str, Path]) -> str:
    name = name.encode(errors="replace").decode()
    if name not in taken:
        return name
    folder = path.absolute().parents[name.count("/")].name.strip(".").encode(errors="replace").decode() or "source"
    candidate = f"{folder}/{name}"
    return candidate if candidate not in taken and folder not in taken else f"{folder}-{len(taken)}/{name}"
