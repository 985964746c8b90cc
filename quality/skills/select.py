"""The skill gate: which guidance today's text calls for, and how much of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from qualitygate.errors import GateError
from qualitygate.settings.gates import GateSettings
from qualitygate.skills.library import Skill, load_skills
from qualitygate.sources.model import Document

Tier = Literal["summary", "full"]

_TRIGGERS_FOR_FULL_TEXT = 2
_ROWS_SCANNED = 50  # a long table's later rows hold more values, not more subjects
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_NOT_WORD = re.compile(r"[\W_]+")


@dataclass(frozen=True)
class Selection:
    chosen: list[tuple[Skill, Tier]]

    @property
    def loaded(self) -> list[str]:
        """For the record of the run."""
        return [f"{skill.name} ({tier})" for skill, tier in self.chosen]

    def within(self, characters: int) -> "Selection":
        """With the longest skills cut back to their summaries until the text fits."""
        selection = self
        for longest, _ in sorted(self.chosen, key=lambda entry: -len(entry[0].body)):
            if len(selection.text) > characters:
                selection = Selection([(s, "summary" if s is longest else tier) for s, tier in selection.chosen])
        return selection

    @property
    def text(self) -> str:
        """For the prompt. Empty where nothing is called for."""
        return "\n\n".join(
            f"Guidance, {skill.name}: {skill.summary}" + (f"\n{skill.body}" if tier == "full" else "")
            for skill, tier in self.chosen
        )


def select_skills(documents: Iterable[Document], settings: GateSettings, folder: Path) -> Selection:
    """Raises GateError where a required skill is missing, or a SKILL.md cannot be read."""
    return select_for_texts(map(_text_of, documents), settings, folder)


def select_for_texts(texts: Iterable[str], settings: GateSettings, folder: Path) -> Selection:
    """One trigger loads a skill's summary. Two in one text, or the only one that it has, load the full text."""
    skills = load_skills(settings, folder)
    tiers: dict[str, Tier] = {name.strip().lower(): "full" for name in settings.skills}
    if missing := sorted(tiers.keys() - skills.keys()):
        raise GateError(f"required skill missing: {', '.join(missing)} (there are: {', '.join(sorted(skills))})")
    triggers = {name: {_words(t) for t in skill.triggers if _words(t).strip()} for name, skill in skills.items()}
    for text in map(_words, texts):
        for name, own in triggers.items():
            if tiers.get(name) != "full" and (found := sum(_occurs(trigger, text) for trigger in own)):
                tiers[name] = "full" if found >= min(_TRIGGERS_FOR_FULL_TEXT, len(own)) else "summary"
    return Selection([(skills[name], tier) for name, tier in sorted(tiers.items())])


def _occurs(trigger: str, text: str) -> bool:
    # Other scripts may not put spaces between words.
    if trigger.strip() not in text:
        return False
    return not trigger.isascii() or trigger in text or f"{trigger[:-1]}s " in text


def _words(text: str) -> str:
    """Lower-case words between single spaces, so that `previousClose` and `previous_close` read alike."""
    return f" {_NOT_WORD.sub(' ', _WORD_START.sub(' ', text)).strip().lower()} "


def _text_of(document: Document) -> str:
    rows = (row for table in document.tables for row in (table.columns, *table.rows[:_ROWS_SCANNED]))
    return "\n".join([document.source, document.url, document.text, *map(" ".join, rows)])
