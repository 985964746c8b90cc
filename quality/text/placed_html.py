"""An HTML parser that knows where it is in the file, and that no malformed page can stop or stall."""

import re
from html.parser import HTMLParser

UNSEEN_TAGS = frozenset(["script", "style", "title", "template"])
BOX_TAGS = frozenset(
    ["section", "article", "header", "footer", "main", "aside", "nav", "figure", "figcaption", "details", "summary"]
) | {"address", "center", "fieldset", "legend", "hgroup", "form"}
"""Each starts a new line, as a `div` does."""
GAP = "\N{EN SPACE}"
"""Between elements that stand apart. After a plain space, `120 840` would still be read as one figure."""
_MOST_PAUSES = 1000
_ATTRIBUTE = re.compile(r"""([^\s"'<>/=]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))|[^\s"'<>/=]++""")
_VALUE_THEN_END_TAGS = re.compile(r"(?:[^\s<>$€£¥(+−/-]|>[-−])((?:</\w+>)+)\Z")
_START_TAGS_THEN_VALUE = re.compile(r"((?:<\w[^<>]{0,500}>){1,9})[^\s<.,;:!?%)/]")
_LAID_OUT = re.compile(r"</?(?:span|a|small|time|label|data|font|button)\b", re.I)
_BREAK = re.compile(r"</?(?:div|p|li|t[dhr]|d[dt]|h[1-6]|br)\b", re.I)


def stands_apart(text: str, at: int) -> bool:
    """Whether the tag at that place parts two values, as in `<span>120</span><span>84.35</span>`.

    A style sheet sets such elements apart. A sign, a unit or a stop in an element of its own stays with its figure.
    """
    after = _START_TAGS_THEN_VALUE.match(text, at) if text[at - 1 : at] == ">" else None
    before = after and _VALUE_THEN_END_TAGS.search(text, max(at - 80, 0), at)
    tags = before[1] + after[1] if after and before else ""
    return bool(_LAID_OUT.search(tags)) and not _BREAK.search(tags)


def description_span(image_tag: str) -> tuple[int, int]:
    """Where the value of `alt` stands in the tag; an empty span if it has none."""
    for attribute in _ATTRIBUTE.finditer(image_tag):
        if (attribute[1] or "").lower() == "alt":
            return attribute.span(attribute.lastindex or 0)
    return 0, 0


class PlacedParser(HTMLParser):
    def __init__(self, text: str, offset: int = 0) -> None:
        super().__init__(convert_charrefs=False)
        self.text = text
        self._line_starts = [offset, *(offset + match.end() for match in re.finditer("\n", text))]

    def here(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def read(self) -> None:
        self.feed(self.text)
        # The parser pauses at a malformed reference, and stops at a tag that never ends. Its `close` would then start
        # anew at each `<`, which takes quadratic time, so what is left counts as text.
        for _ in range(_MOST_PAUSES):
            left = len(self.rawdata)
            self.feed("")
            if len(self.rawdata) == left:
                break
        self.handle_data(self.rawdata)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        # A browser takes `<![...` for a comment; the inherited method raises on one that it does not know.
        return self.parse_bogus_comment(i)
