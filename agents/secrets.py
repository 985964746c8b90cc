"""`${NAME}` and `${block:name}` in the configuration: filled in at the last moment, and kept out of what is stored."""

import os
import re
from collections.abc import Callable, Iterable
from functools import cache
from html.entities import html5
from urllib.parse import quote

from qualitygate.errors import GateError
from qualitygate.settings.agents import REFERENCE

HIDDEN = "[secret]"
_SHORTEST_HIDDEN = 8  # a shorter value may well stand in a source for another reason
_SECRET_NAME = re.compile(
    r"(?!sort|order|group).*(key|token|secret|pass(word|wd)?|auth(orization)?|sig(nature)?|app_?id|credentials?|cookie)",
    re.IGNORECASE,
)


class Secrets:
    def __init__(self, load_block: Callable[[str], str] | None = None) -> None:
        self._load_block = load_block
        self._seen: set[str] = set()

    def fill(self, text: str, *, in_url: bool = False) -> str:
        """`in_url` escapes each value that stands in the user or query part of an address."""

        def value(reference: re.Match[str]) -> str:
            secret = self._look_up(reference[2], bool(reference[1]))
            self.remember(secret)
            before, after = text[: reference.start()], text[reference.end() :]
            escaped = in_url and ("?" in before or ("//" in before and "@" in after.partition("/")[0]))
            return quote(secret, safe="") if escaped else secret

        return REFERENCE.sub(value, text)

    def _look_up(self, name: str, is_block: bool) -> str:
        if not is_block:
            if not os.environ.get(name):
                raise GateError(f"the environment variable {name} is not set")
            return os.environ[name]
        if not self._load_block:
            raise GateError(f"the secret block {name} can be read only in a Prefect flow; use an environment variable")
        return self._load_block(name)

    def remember(self, secret: str) -> None:
        if len(secret) >= _SHORTEST_HIDDEN:
            self._seen.add(secret)

    def remember_named(self, pairs: Iterable[tuple[str, str]]) -> None:
        """The parameters, headers or variables whose names say that they are secret: `api_key`, but not `keyword`."""
        for name, value in pairs:
            if _SECRET_NAME.fullmatch(name):
                self.remember(value.rpartition(" ")[2])  # without a scheme such as Bearer

    def hide(self, data: bytes) -> bytes:
        """Services echo a key in their errors and in a feed's link to itself, escaped as their format requires."""
        for secret in sorted(self._seen.copy(), key=len, reverse=True):
            data = re.sub(b"".join(map(_spellings, secret)), HIDDEN.encode(), data)
        return data


@cache
def _spellings(letter: str) -> bytes:
    """A pattern for the letter as JSON, HTML, XML or an address writes it, also with one inside another."""
    if letter.isascii() and letter.isalnum():
        return letter.encode()
    data, units = letter.encode(errors="surrogateescape"), letter.encode("utf-16-be", "surrogatepass").hex(" ", 2)
    names = [re.escape(name) for name, value in html5.items() if value == letter and name.endswith(";")]
    entities = "|".join([*names, f"#0*{ord(letter)};", f"#x0*{ord(letter):x};"])
    escaped = [
        "".join(rf"\\{{1,4}}u{unit}" for unit in units.split()),
        "".join(f"%(?:25)?{byte:02x}" for byte in data),
        rf"(?:&|\\u0026)(?:amp;)?(?:{entities})",
        *([r"\+|%(?:25)?2b"] if letter == " " else []),  # a query's "+" is read as a space
    ]
    return b"(?:(?i:%b)|\\\\{0,3}%b)" % ("|".join(escaped).encode(), re.escape(data))
