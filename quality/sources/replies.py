"""The body of a mail, with what it quotes or forwards told from what its sender wrote."""

import re
from collections.abc import Sequence

from qualitygate.sources.model import Document
from qualitygate.sources.passages import add_lines

_QUOTE_MARKS = re.compile(r"\s*(?:> ?)+")
_DIVIDER = re.compile(
    r"[-_\s]*(?:original message|forwarded message|begin forwarded message|forwarded by .*|reply message|"
    r"ursprüngliche nachricht|weitergeleitete nachricht|message d'origine|message transféré|mensaje original|"
    r"mensaje reenviado)[-_:\s]*",
    re.IGNORECASE,
)
_ATTRIBUTION = re.compile(
    r"(?=.*[\d@]).*\b(?:wrote|a écrit|escribió|ha scritto|escreveu|"
    r"написала?(?:\(а\))?|(?:schrieb|schreef|skrev)\b[^:]*) ?:",
    re.IGNORECASE,
)
_ATTRIBUTION_START = re.compile(r"(?:On|Am|Le|El|Il|Op|Em) .*\d")
_FROM = re.compile(r"\**(?:From|Von|De|Da|Van) ?:", re.IGNORECASE)
_NEXT_FIELD = re.compile(
    r"\**(?:Sent|Date|Subject|Gesendet|Datum|Betreff|Envoyé|Objet|Enviado|Asunto|Verzonden) ?:", re.IGNORECASE
)
_LONGEST_ATTRIBUTION = 300


def add_plain_body(document: Document, text: str, place: str) -> None:
    lines = text.splitlines()
    marks = [_QUOTE_MARKS.match(line) for line in lines]
    quoted = _quoted(lines, list(map(bool, marks)))
    add_lines(
        document, [line[mark.end() :] if mark else line for line, mark in zip(lines, marks, strict=True)], place, quoted
    )


def add_html_body(document: Document, html: str, place: str) -> None:
    from qualitygate.sources.markup import add_blocks, blocks_in, links_in, parse_html, strip_unseen

    root = parse_html(html)
    strip_unseen(root)
    blocks = blocks_in(root)
    document.links += links_in(root)
    add_blocks(document, blocks, place or "body", _quoted([b.text for b in blocks], [b.in_blockquote for b in blocks]))


def _quoted(lines: Sequence[str], marked: list[bool]) -> list[bool]:
    """Marked lines and the line that introduces them, and all that follows the start of an unmarked quotation."""
    quoted = list(marked)
    for index, whole in enumerate(lines):
        line = whole.strip()
        if marked[index] or not line or len(line) > _LONGEST_ATTRIBUTION:
            continue
        is_header = _FROM.match(line) and any(
            _NEXT_FIELD.match(other.strip()) for other in lines[index + 1 : index + 4]
        )
        if is_header or _DIVIDER.fullmatch(line):
            return quoted[:index] + [True] * (len(lines) - index)
        if line.endswith(":"):
            wrapped = (
                index > 0 and not _ATTRIBUTION_START.match(line) and _ATTRIBUTION_START.match(lines[index - 1][:300])
            )
            if _ATTRIBUTION.fullmatch(f"{lines[index - 1][:300]} {line}" if wrapped else line):
                start = index - bool(wrapped)
                if not any(marked[index + 1 : index + 4]):
                    return quoted[:start] + [True] * (len(lines) - start)
                quoted[start] = quoted[index] = True
    return quoted
