"""The served page's secret address."""

import secrets
from pathlib import Path

from pydantic import Field

from qualitygate.files import write_atomically
from qualitygate.store import Store
from qualitygate.verdict import FORMAT_VERSION, Model

PAGE_HOST = "127.0.0.1"


class Address(Model):
    """The key is new at each start: while the server is down, whoever takes its port hears it from any open page."""

    format_version: int = FORMAT_VERSION
    port: int
    key: str = Field(default_factory=lambda: secrets.token_hex(24), pattern=r"^[0-9a-f]{48}$")
    is_kept: bool = False
    """The user has chosen a key that lasts, for a bookmark."""

    @property
    def url(self) -> str:
        return f"http://{PAGE_HOST}:{self.port}/{self.key}/"


def last_address(store: Store) -> Address | None:
    try:
        return Address.model_validate_json(_path(store).read_bytes())
    except (OSError, ValueError):
        return None


def new_address(store: Store, port: int, keep_key: bool | None) -> Address:
    """`keep_key` is remembered; None leaves the earlier choice."""
    last = last_address(store)
    if last and last.is_kept and keep_key is not False:
        address = Address(port=port, key=last.key, is_kept=True)
    else:
        address = Address(port=port, is_kept=bool(keep_key))
    write_atomically(_path(store), address.model_dump_json())
    return address


def _path(store: Store) -> Path:
    return store.folder / ".dashboard-address.json"
