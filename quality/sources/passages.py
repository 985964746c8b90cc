"""Turns lines of text into a document's passages and tables."""

import re
from collections.abc import Sequence

from qualitygate.errors import GateError
from qualitygate.limits import MAX_PROSE_CHARACTERS
from qualitygate.sources.file import join_places
from qualitygate.sources.grid import Row, build_table, is_number
from qualitygate.sources.model import Document, Passage
from qualitygate.sources.tidying import tidy
from qualitygate.text.sentences import split_sentences

_URL = re.compile(r"https?://[^\s<>\"'\])]+")
_MARKER = re.compile(r"\s*(?:#{1,6}|[-*+•·▪◦]|\d{1,2}[.)])\s+")
_FIELD = re.compile(r"[A-Z][\w /-]{0,24}:\s")
_RULE = re.compile(r"[-=_*~|:+\s]*|\s*(?:```|~~~).*")
_PIPE_RULE = re.compile(r"[|:\s]*-[-|:+\s]*")
_COLUMN_GAP = re.compile(r"(?<![$£€\s])(?:\s{2,}|\t)")
_ENDS_SENTENCE = re.compile(r"[.!?:。！？][\"'”’)\]]*$")
_MARKDOWN_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()\s]*(?: \"[^\"]*\")?\)")
_EMPHASIS = re.compile(r"\*\*|`|(?<![\w*])\*(?=[^\W\d])|(?<=[^\W\d])\*(?![\w*])")

_WRAP_WIDTHS = range(50, 125)
_FULL_LINE = 60
"""A shorter line did not end for want of room."""
_SHORTEST_BROKEN_LINE = 30
"""A shorter one before a line in lower case is a label or an item."""
_SHORTEST_WRAPPED_LINE = 40
_RAGGED_MARGIN = 6
"""Editors wrap a few characters short of the longest line."""
_LONGEST_CAPTION = 160
_LONGEST_ALIGNED_CELL = 70
"""Longer text between wide gaps is justified prose."""


def without_markdown(line: str) -> str:
    """A line without Markdown's marks."""
    if marker := _MARKER.match(line):
        line = line[marker.end() :]
    if "](" in line:
        line = _MARKDOWN_LINK.sub(r"\1", line)
    return tidy(_EMPHASIS.sub("", line) if "*" in line or "`" in line else line).removeprefix("> ")


def add_title(document: Document, title: str, place: str = "") -> None:
    """Sets the title, and makes it the first passage."""
    document.title = title = tidy(title)
    own = next((passage for passage in document.passages[:20] if passage.text == title), None)
    if own:
        document.passages.remove(own)
    if title:
        document.passages.insert(0, own or Passage(title, document.source, place or document.place or "title"))


def add_paragraph(document: Document, text: str, place: str, *, quoted: bool = False) -> None:
    check_length(len(text))
    text = tidy(text)
    document.passages += [Passage(text[a:b], document.source, place, quoted) for a, b in split_sentences(text)]


def add_lines(
    document: Document, lines: Sequence[str], place: str = "", quoted: Sequence[bool] = (), first: int = 1
) -> None:
    """Adds plain text or Markdown whose first line is number `first`. `quoted` marks the lines of an earlier mail."""
    check_length(sum(map(len, lines)) + len(lines))
    marks = quoted or [False] * len(lines)
    index = 0
    while index < len(lines):
        if _RULE.fullmatch(lines[index]):
            index += 1
        elif (end := _add_table(document, lines, index, place, marks[index], first)) > index:
            index = end
        else:
            end = index + 1
            while end < len(lines) and marks[end] == marks[index] and not _starts_block(lines, end):
                end += 1
            _add_block(document, lines[index:end], index + first, place, marks[index])
            index = end
    document.links += (url.rstrip(".,;:!?") for line in lines if "://" in line for url in _URL.findall(line))


def check_length(characters: int) -> None:
    if characters > MAX_PROSE_CHARACTERS:
        raise GateError(f"it is over the limit of {MAX_PROSE_CHARACTERS:,} characters in one text")


def _starts_block(lines: Sequence[str], index: int) -> bool:
    line = lines[index]
    return bool(
        _RULE.fullmatch(line)
        or lines[index - 1].startswith("#")
        or (_MARKER.match(line) and not _wraps_onto(lines[index - 1], line))
        or _table_rows(lines, index, index + 4)
    )


def _wraps_onto(above: str, line: str) -> bool:
    """Whether `12. The` or `- and` is the rest of a sentence, and not a list item."""
    return (
        len(above) > _FULL_LINE
        and line[0].isdigit()
        and line[0] != "1"
        and above[-1].isalpha()
        and not _MARKER.match(above)
    )


def _add_block(document: Document, lines: Sequence[str], first: int, place: str, quoted: bool) -> None:
    width = max(map(len, lines))
    is_wrapped = width in _WRAP_WIDTHS and any(_ENDS_SENTENCE.search(line.rstrip()[-6:]) for line in lines[1:])
    start = 0
    for end in range(1, len(lines) + 1):
        if end == len(lines) or not _continues(lines[end - 1].rstrip(), lines[end].strip(), width if is_wrapped else 0):
            _add_joined(document, lines[start:end], first + start, place, quoted)
            start = end


def _continues(line: str, following: str, wrapped_at: int) -> bool:
    first_word = following.partition(" ")[0]
    if _FIELD.match(following) or first_word.endswith(":") or "://" in first_word:
        return False
    if following[:1].islower() and len(line) >= _SHORTEST_BROKEN_LINE and not line.endswith((".", "!", "?")):
        return True
    return (
        bool(wrapped_at)
        and len(line) + 1 + len(first_word) > wrapped_at - _RAGGED_MARGIN
        and len(line) >= _SHORTEST_WRAPPED_LINE
    )


def _add_joined(document: Document, lines: Sequence[str], first: int, place: str, quoted: bool) -> None:
    """Each sentence of rejoined lines is placed on the line where it starts."""
    pieces = [
        without_markdown(lines[0]),
        *(without_markdown("." + line)[1:].strip() for line in lines[1:]),
    ]  # only the first has a marker
    pieces = [piece if piece.endswith("-") and piece[-2:-1].isalpha() else piece + " " for piece in pieces]
    text = "".join(pieces).rstrip()
    line, line_end = 0, len(pieces[0])
    for start, end in split_sentences(text):
        while start >= line_end:
            line += 1
            line_end += len(pieces[line])
        where = join_places(place, f"line {first + line}")
        document.passages.append(Passage(text[start:end], document.source, where, quoted))


def _add_table(document: Document, lines: Sequence[str], start: int, place: str, quoted: bool, first: int) -> int:
    """Adds the table that starts here, if one does, and gives the index of the line after it."""
    found = {} if quoted else _table_rows(lines, start, len(lines))
    if not found:
        return start
    rows = [
        Row(join_places(place, f"line {index + first}"), list(map(without_markdown, cells)))
        for index, cells in found.items()
    ]
    above = [
        without_markdown(line)
        for line in lines[max(0, start - 3) : start]
        if not _RULE.fullmatch(line) and len(line) < _LONGEST_CAPTION
    ]
    ruled = "|" in lines[start] and _PIPE_RULE.fullmatch(lines[start + 1])
    header_rows = 1 if ruled and any(rows[0].cells) and rows[1].cells[0] else None
    document.tables.append(build_table(document.source, rows, "\n".join(above), header_rows=header_rows))
    return max(found) + 1


def _table_rows(lines: Sequence[str], start: int, stop: int) -> dict[int, list[str]]:
    """The cells, by line, of a table drawn with pipes or lined up with spaces."""
    line, stop = lines[start], min(stop, len(lines))
    if start + 1 >= stop or not ("|" in line or "  " in line.strip() or "\t" in line):
        return {}
    has_pipes = "|" in line and (line.lstrip().startswith("|") or bool(_PIPE_RULE.fullmatch(lines[start + 1])))
    rows: dict[int, list[str]] = {}
    for index in range(start, stop):
        text = lines[index].strip()
        if text and _RULE.fullmatch(text) and index - start <= 2 * len(rows):
            continue
        cells = (
            re.split(r"(?<!\\)\|", text.removeprefix("|").removesuffix("|")) if has_pipes else _COLUMN_GAP.split(text)
        )
        has_number = has_pipes or len(rows) < (1 + lines[start].startswith("   ")) or any(map(is_number, cells[1:]))
        if (
            len(cells) < 2
            or not has_number
            or (not has_pipes and (max(map(len, cells)) > _LONGEST_ALIGNED_CELL or _MARKER.match(text)))
        ):
            break
        rows[index] = [cell.strip().replace("\\|", "|") for cell in cells]
    if len(rows) < 2 or has_pipes:
        return rows if len(rows) > 1 else {}
    if not any(map(is_number, rows[max(rows)][1:])):
        return {}
    width = max(map(len, rows.values()))
    # An indented line with too few cells has no label: its cells stand over the columns on the right.
    return {i: [""] * (width - len(cells)) * lines[i][0].isspace() + cells for i, cells in rows.items()}
