"""The morning in lines of text, the most pressing first, and as many of them as a service takes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from qualitygate.dashboard.delivery.morning import Morning
from qualitygate.dashboard.delivery.quoting import clip, harmless
from qualitygate.dashboard.section import Section
from qualitygate.dashboard.view import account_of

# More than this is not read in a notice, whatever the service allows.
_MOST_LINES = 40
_MOST_FINDINGS = 5
_LONGEST_QUOTE = 240
_SHORTEST_QUOTE = 20


@dataclass(frozen=True)
class Line:
    label: str
    """The gate's own words. They are never cut, so a warning cannot be parted from what it warns of."""
    quote: str = ""

    def within(self, room: int = _LONGEST_QUOTE) -> str:
        return f"{self.label} {clip(self.quote, room)}".rstrip()


def count_lines(morning: Morning) -> list[Line]:
    return [*map(Line, morning.warnings), *map(_status, morning.noteworthy)]


def highlight_lines(morning: Morning) -> list[Line]:
    lines = [Line("Red:", ", ".join(each.agent for each in morning.red))] if morning.red and morning.urgent else []
    lines += map(Line, morning.warnings)
    for urgent in morning.urgent:
        origin = ", ".join(filter(None, [urgent.section.agent, urgent.warning]))
        lines.append(Line(f"{urgent.level} ({origin}):", harmless(urgent.item.text)))
    for section in morning.sections:
        lines += [_status(section), *_faults(section)]
    return lines


def fitted(lines: list[Line], fits: Callable[[str], bool]) -> str:
    """The first lines that fit, the last of them cut short if need be, and a count of the rest."""
    kept: list[str] = []

    def body(shown: list[str]) -> str:
        left = len(lines) - len(shown)
        return "\n".join([*shown, f"and {left} more"] if left else shown)

    for line in lines[:_MOST_LINES]:
        shorter = map(line.within, range(_LONGEST_QUOTE, _SHORTEST_QUOTE - 1, -10))
        if (text := next((each for each in shorter if fits(body([*kept, each]))), None)) is None:
            break
        kept.append(text)
    return body(kept) if kept else lines[0].label


def _status(section: Section) -> Line:
    return Line(f"{section.agent}: {section.badge}, {section.headline}")


def _faults(section: Section) -> Iterator[Line]:
    """The reason for a failed run stays on the machine: it may quote whatever the agent printed."""
    if section.state != "checked":
        return
    for finding in [shown.finding for shown in section.findings if not shown.finding.accepted][:_MOST_FINDINGS]:
        account = account_of(finding, section.report)
        yield Line(f"• {account.title}:", harmless(account.gist))
