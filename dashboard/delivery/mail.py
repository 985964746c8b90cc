"""The whole morning as HTML for mail programs: one column, styles inline, and nothing loaded or run."""

from dataclasses import dataclass
from importlib.resources import files

import css_inline
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from qualitygate.dashboard import wording
from qualitygate.dashboard.delivery.mail_report import Note, report_for_mail
from qualitygate.dashboard.delivery.morning import Morning
from qualitygate.dashboard.delivery.quoting import clip, visible
from qualitygate.dashboard.section import Section
from qualitygate.dashboard.view import Account, account_of

# Characters of HTML, before styles, for all the reports. It keeps a mail well under the 10 MB that servers take.
_ROOM_FOR_REPORTS = 600_000
_LONGEST_NOTE = 160


@dataclass(frozen=True)
class _Part:
    section: Section
    faults: list[tuple[str, Account]]
    """Each with its colour."""
    report: Markup
    is_cut: bool


def render_mail(morning: Morning) -> str:
    templates = Environment(
        loader=PackageLoader(__package__, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"clip": clip, "sentence": wording.sentence}
    parts = [_part(section, _ROOM_FOR_REPORTS // len(morning.sections)) for section in morning.sections]
    html = templates.get_template("mail.html").render(
        morning=morning, parts=parts, count=wording.count, moment=lambda time: wording.moment(time, morning.now)
    )
    style = files(__package__).joinpath("mail.css").read_text(encoding="utf-8")
    return css_inline.inline(visible(html), extra_css=style, link_tags="remove", minify_css=True)


def _part(section: Section, room: int) -> _Part:
    # An overdue or paused agent's last report is not this morning's.
    if section.state != "checked" or not (section.verdict and section.record):
        return _Part(section, [], Markup(), is_cut=False)
    notes = [Note(doubt.span, "yellow", "Worth a look") for doubt in section.verdict.doubts if doubt.span]
    notes += [Note(miss.span, "yellow", "You reported this as wrong") for miss in section.misses if miss.span]
    faults = []
    # A fault in the baseline colours no badge, and is wrong all the same.
    for finding in (shown.finding for shown in section.findings if shown.finding.accepted != "dismissed"):
        colour, account = "red" if finding.badge == "red" else "yellow", account_of(finding, section.report)
        faults.append((colour, account))
        if finding.span:
            notes.append(Note(finding.span, colour, f"{account.truth_label}: {clip(account.truth, _LONGEST_NOTE)}"))
    report, is_cut = report_for_mail(section.report, section.record.report_name, notes, room)
    return _Part(section, faults, Markup(report), is_cut)
