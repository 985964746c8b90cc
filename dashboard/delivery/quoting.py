"""Making a report's words safe to send."""

import re
from string import ascii_letters, digits

# Control characters, halves of characters, and the overrides that would show 388 as 883.
_UNSEEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff\ufffe\uffff]")
_ADDRESS = re.compile(r"\b(?:[a-z]{2,10}://|www\.)(?:[^\s/@]{0,200}@)?([\w.-]*)\S*", re.IGNORECASE)
_MARKUP = re.compile(r"[*`~|\\\[\]]|<(?=[^\s\d])|(?<![^\W_])[@_]|_(?![^\W_])")
_LOOK_ALIKES = dict(zip("*`~|\\[]<@_", "∗'∼∣∖()‹＠‗", strict=True))


def visible(text: str) -> str:
    return _UNSEEN.sub("", text)


def harmless(text: str) -> str:
    """One line that no service draws as markup, takes for a mention, or fetches for a preview.

    Chat services read Markdown even in what apprise sends as plain text, and share no way to escape it.
    """
    line = _ADDRESS.sub(r"(link: \1)", " ".join(visible(text).split()))
    return _MARKUP.sub(lambda sign: _LOOK_ALIKES[sign[0]], line)


def clip(text: str, room: int) -> str:
    """Never ends on a figure: $14 is not the start of $14,000, or of $14 million."""
    if len(text) <= room:
        return text
    return text[: room - 1].rstrip(ascii_letters).rstrip(digits + " .,:$€£¥") + "…"
