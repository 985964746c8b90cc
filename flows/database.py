"""The database of the gate's own Prefect server. It holds no results, so a morning never waits on it."""

import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path

from qualitygate.files import home

WHAT_IS_LOST = "it holds no results, but Prefect's history starts anew, and any secret blocks must be saved again"


def _database() -> Path:
    return home() / "prefect" / "prefect.db"


def damaged_copy() -> Path:
    """Only the latest is kept."""
    return _database().with_name("damaged.db")


def is_corrupt() -> bool:
    """Not where it is only absent, busy or out of reach."""
    try:
        with closing(sqlite3.connect(f"{_database().as_uri()}?mode=rw", uri=True)) as connection:
            return bool(connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",))
    except sqlite3.Error as error:
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        return primary_code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    except UnicodeDecodeError:  # SQLite's message quoted the damage
        return True


def set_aside_if_corrupt() -> None:
    if is_corrupt():
        for suffix in ("-wal", "-shm", ""):
            with suppress(FileNotFoundError):
                Path(f"{_database()}{suffix}").replace(f"{damaged_copy()}{suffix}")
        said = f"qualitygate: Prefect's database was corrupt, and is set aside as {damaged_copy()}; {WHAT_IS_LOST}"
        print(said, file=sys.stderr, flush=True)
