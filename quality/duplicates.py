"""Keeps content that runs have in common on the disk once.

A copy is replaced by a hard link, so each run is still a plain folder, and the space is freed with the last of them.
"""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from stat import S_ISREG


def share_content(folder: Path, earlier: Iterable[Path]) -> None:
    """Links each file to its equal in an earlier folder, whatever its name. Where that fails, the copy stays."""
    by_size: dict[int, dict[int, Path]] = defaultdict(dict)
    for path, status in (file for each in earlier for file in _files(each)):
        by_size[status.st_size].setdefault(status.st_ino, path)

    @cache
    def by_content(size: int) -> dict[bytes | None, Path]:
        return {_content_hash(path): path for path in reversed(by_size[size].values())}

    for path, status in list(_files(folder)):
        if status.st_size in by_size and (content := _content_hash(path)):
            with suppress(KeyError, OSError):  # no equal, a run pruned meanwhile, or a disk without hard links
                link = folder.with_name(".link")
                link.hardlink_to(by_content(status.st_size)[content])
                link.replace(path)


def _files(folder: Path) -> Iterator[tuple[Path, os.stat_result]]:
    for path in (Path(parent, name) for parent, _, names in os.walk(folder) for name in names):
        with suppress(OSError):
            if S_ISREG((status := path.lstat()).st_mode):
                yield path, status


def _content_hash(path: Path) -> bytes | None:
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
    return None
