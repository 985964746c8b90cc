"""Text that remembers where each of its characters stands in the file."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import unescape

_ENTITY = re.compile(r"&#?\w{1,10};")
_SPACES = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")


@dataclass(frozen=True, slots=True)
class Located:
    text: str
    starts: list[int]
    ends: list[int]

    @classmethod
    def of(cls, text: str, at: int = 0) -> "Located":
        return cls(text, list(range(at, at + len(text))), list(range(at + 1, at + len(text) + 1)))

    @classmethod
    def join(cls, pieces: Iterable["Located"]) -> "Located":
        pieces = list(pieces)
        starts, ends = [at for piece in pieces for at in piece.starts], [at for piece in pieces for at in piece.ends]
        return cls("".join(piece.text for piece in pieces), starts, ends)

    def part(self, start: int, end: int | None = None) -> "Located":
        return Located(self.text[start:end], self.starts[start:end], self.ends[start:end])

    def strip(self) -> "Located":
        return self.part(len(self.text) - len(self.text.lstrip()), len(self.text.rstrip()))

    def replace(self, pattern: re.Pattern[str], by: Callable[[re.Match[str]], "str | Located"]) -> "Located":
        """New text stands where the whole match stood."""
        pieces, at = [], 0
        for match in pattern.finditer(self.text):
            new = by(match)
            if isinstance(new, str):
                new = Located(new, [self.starts[match.start()]] * len(new), [self.ends[match.end() - 1]] * len(new))
            pieces += [self.part(at, match.start()), new]
            at = match.end()
        return Located.join([*pieces, self.part(at)]) if pieces else self

    def unescaped(self) -> "Located":
        """With HTML entities resolved and white space folded."""
        return self.replace(_ENTITY, lambda match: unescape(match[0])).folded()

    def folded(self) -> "Located":
        """With each run of white space as one space."""
        return self.replace(_SPACES, lambda _: " ")
