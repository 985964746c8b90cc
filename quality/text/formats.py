"""Which format a report is in. Light to import, for the dashboard's sake."""

import json
import re
from typing import Literal

from qualitygate.errors import GateError
from qualitygate.limits import MAX_NESTING

ReportFormat = Literal["markdown", "json", "html"]
JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]|[^\s\[\]{}:,"]+')
JSON_ESCAPE = re.compile(r"\\ud[89ab]\w\w\\ud[c-f]\w\w|\\u\w{4}|\\.", re.I)
TOO_DEEP = f"the report is nested more than {MAX_NESTING} levels deep"
TIMES_SIGN = re.compile(r"(?<=[^\W_]|[%)])\*(?=[^\W_]|[$€£¥(])|(?<=\d)\*\*(?=\d)")
"""An asterisk inside `120*84.35`. Markdown would pair two of them as emphasis, and run the figures together."""
ADDED_TERM = re.compile(r"^[ \t]*[+=] +[$€£¥]?\d", re.M)
"""A line of a sum. Beside it, the dash before a figure is a minus and no bullet."""
_FRONT_MATTER = re.compile(
    r"---[ \t]*[\r\n]++(?=[a-z])(?:(?:[a-z][\w-]*:(?=\s)|[ \t#]|- )[^\r\n]*+[\r\n]++)+?(?:---|\.\.\.)[ \t]*(?![^\r\n])"
)
_WHOLE_PAGE = re.compile(r"\s*<(?:!doctype|html|body)", re.I)


def format_of(text: str, name: str = "") -> ReportFormat:
    """The content decides: agents put JSON in .md files and Markdown in .json ones."""
    if is_json(text):
        return "json"
    is_page = _WHOLE_PAGE.match(text) or (name.lower().endswith((".html", ".htm")) and text.lstrip().startswith("<"))
    return "html" if is_page else "markdown"


def is_plain_text(name: str) -> bool:
    """Such a report is laid out as loosely as Markdown, but none of its characters is markup."""
    return name.lower().endswith((".txt", ".text", ".log"))


def front_matter_end(text: str) -> int:
    """Where a Markdown report's own text starts. Keys are in lower case: `Total: 5` between two rulers is a claim."""
    return found.end() if (found := _FRONT_MATTER.match(text)) else 0


def is_json(text: str) -> bool:
    if not text.lstrip().startswith(("{", "[")):
        return False
    try:
        json.loads(text, strict=False, parse_int=str)
    except ValueError:
        return False
    except RecursionError:
        raise GateError(TOO_DEEP) from None
    return True
