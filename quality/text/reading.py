"""Turns a report's text into claims, whatever its format."""

import re

from qualitygate.errors import GateError
from qualitygate.limits import MAX_REPORT_NUMBERS
from qualitygate.text.claims import Report
from qualitygate.text.figures import uses_decimal_comma
from qualitygate.text.formats import format_of, is_plain_text
from qualitygate.text.html_report import read_html
from qualitygate.text.json_report import read_json
from qualitygate.text.markdown_report import read_markdown, read_plain_text
from qualitygate.text.outline import Outline

_READERS = {"json": read_json, "html": read_html, "markdown": read_markdown}
_NUMBER = re.compile(r"\d[\d.,:]*")


def parse_report(text: str, name: str = "") -> Report:
    if sum(1 for _ in _NUMBER.finditer(text)) > MAX_REPORT_NUMBERS:
        raise GateError(f"the report is over the limit of {MAX_REPORT_NUMBERS:,} numbers")
    outline, kind = Outline(), format_of(text, name)
    if kind == "markdown" and is_plain_text(name):
        read_plain_text(text, outline)
    else:
        _READERS[kind](text, outline)
    report = Report(text, kind, outline.blocks)
    prose = [claim for claim in report.claims if report.format != "json" or " " in claim.text]
    if uses_decimal_comma(" ".join(claim.text for claim in prose)):
        for claim in prose:
            claim.decimal_comma = True
    return report
