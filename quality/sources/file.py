"""What each reader is given."""

import codecs
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from qualitygate.files import decode
from qualitygate.sources.model import Document
from qualitygate.sources.tidying import without_colours

# Mail programs and sites name these encodings and write their Windows extensions.
_SUPERSETS = {"iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
_NOT_CHARSETS = ("punycode", "idna", "unicode-escape", "raw-unicode-escape")
_MOST_STRAY_NULS = 10
"""Of the first 200 bytes. In UTF-16 about half of them are NUL."""


@dataclass
class File:
    """The bytes of a source, or of an attachment within one."""

    source: str
    """The name that evidence will carry."""
    data: bytes
    name: str
    """Its own name, which hints at the format."""
    depth: int = 0
    """How many attachments deep it lies."""
    charset: str | None = None
    """The encoding that the file or its envelope declares."""
    read_attachment: Callable[["File"], tuple[str, list[Document]]] | None = None
    """Reads a file of any format that lies within this one."""

    @property
    def is_wide(self) -> bool:
        """Whether it is in UTF-16, and does not just hold a stray NUL."""
        return self.data.startswith((b"\xff\xfe", b"\xfe\xff")) or self.data.count(b"\0", 0, 200) > _MOST_STRAY_NULS

    @cached_property
    def text(self) -> str:
        """The content, with every line ending in a line feed."""
        if not self.data:
            return ""
        text = _as_declared(self.data, self.charset) if self.charset else None
        text = decode(self.data, "it") if text is None else text
        return without_colours(text).lstrip("\ufeff").rstrip("\x1a\0").replace("\r\n", "\n").replace("\r", "\n")


def is_utf8(data: bytes) -> bool:
    """A file saved again as UTF-8 still declares its old encoding, so this outranks what it declares."""
    return data.decode(errors="ignore").encode() == data


def _as_declared(data: bytes, charset: str) -> str | None:
    try:
        name = codecs.lookup(charset).name
        return (
            None if name in _NOT_CHARSETS else data.decode(_SUPERSETS.get(name, name)).encode(errors="replace").decode()
        )
    except (LookupError, ValueError):
        return None


def join_places(*places: str) -> str:
    return ", ".join(filter(None, places))
