"""A change to the gate that its record suggests."""

from datetime import datetime
from typing import Literal

from qualitygate.journal import Journal
from qualitygate.learning.rule_words import FOR_THE_JUDGE
from qualitygate.settings.learning import Acceptance
from qualitygate.store import Store
from qualitygate.verdict import Model

LIKE_CASES = 5
"""How many like misses or dismissals give a proposal."""


class Proposal(Model):
    id: str
    at: datetime
    title: str
    reason: str
    state: Literal["open", "adopted", "declined"] = "open"
    is_automatic: bool = False
    misses: list[str] = []
    """The ids of those that it answers. A miss gives one proposal only."""
    setting: tuple[str, int | float | bool | list[str] | None] | None = None
    rule: dict[str, str] | None = None
    waiver: Acceptance | None = None
    flagged: int | None = None
    """What it flags in past runs; None where it cannot be tried on them."""
    right: int = 0
    """How many of those are errors that the user reported."""

    @property
    def tightens(self) -> bool:
        return self.waiver is None

    @property
    def trial(self) -> str:
        if not self.tightens:
            return "It loosens the gate, so it waits for your word."
        if self.rule and "when" not in self.rule:
            return f"{FOR_THE_JUDGE} Without one it is listed as not checked, and keeps the badge from green."
        if self.flagged is None:
            return "It cannot be tried on past runs."
        return f"In past runs it flags {self.flagged}, of which you reported {self.right} as errors."


def proposals(store: Store, agent: str) -> Journal[Proposal]:
    return Journal(store, agent, "proposals", Proposal)
