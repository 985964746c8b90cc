"""The part of the board that a notice is about."""

from dataclasses import dataclass
from datetime import datetime

from qualitygate.dashboard.board import Board
from qualitygate.dashboard.section import Section
from qualitygate.settings.config import NotifySettings
from qualitygate.verdict import Highlight

_WORTH_A_NOTICE = {"red": {"red"}, "yellow": {"red", "yellow"}, "always": {"red", "yellow", "green"}}


@dataclass(frozen=True)
class Urgent:
    section: Section
    item: Highlight

    @property
    def level(self) -> str:
        return "Alert" if self.item.level == "alert" else self.item.level

    @property
    def warning(self) -> str:
        """What must be said before the item's words, wherever they go."""
        if self.section.is_flagged_at(self.item.span):
            return "this item is flagged"
        if self.section.badge != "red" and self.section.is_doubted_at(self.item.span):
            return "this item may be wrong"
        return {"red": "red report, do not trust", "yellow": "read with care"}.get(self.section.badge, "")


@dataclass(frozen=True)
class Morning:
    now: datetime
    notify: NotifySettings
    sections: list[Section]
    urgent: list[Urgent]
    """Empty where the user sends counts alone."""
    warnings: list[str]
    """About the gate itself."""

    @classmethod
    def of(cls, board: Board) -> "Morning":
        notify, today = board.config.notify, board.now.date()
        # A report that was checked once, weeks ago, is no part of this morning.
        sections = [each for each in board.sections if each.is_configured or (each.record and each.record.day == today)]
        agents = {section.agent for section in sections} if notify.content != "counts" else set()
        urgent = [Urgent(section, item) for section, item in board.urgent if section.agent in agents]
        return cls(board.now, notify, sections, urgent, [warning.words for warning in board.warnings])

    @property
    def red(self) -> list[Section]:
        return [section for section in self.sections if section.badge == "red"]

    @property
    def noteworthy(self) -> list[Section]:
        return [section for section in self.sections if section.badge in _WORTH_A_NOTICE[self.notify.on]]

    @property
    def is_worth_sending(self) -> bool:
        return bool(self.noteworthy or self.urgent or self.warnings)

    @property
    def title(self) -> str:
        """It holds no text of a report, so it is safe in a header."""
        title = f"qualitygate {self.now.date()}: {len(self.red)} of {len(self.sections)} red"
        return f"{title}, {len(self.urgent)} urgent" if self.urgent else title
