"""Finding and reading SKILL.md files."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from qualitygate.errors import GateError
from qualitygate.files import home, read_text
from qualitygate.settings.gates import GateSettings

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)(.*)", re.DOTALL)


@dataclass(frozen=True)
class Skill:
    name: str
    triggers: tuple[str, ...]
    summary: str
    body: str


def load_skills(settings: GateSettings, folder: Path) -> dict[str, Skill]:
    """The bundled skills, those in the results folder and those in `skill_folders`. Of one name, the last wins."""
    return {skill.name: skill for skill in (*_bundled(), *map(_read, own_skill_files(settings, folder)))}


def own_skill_files(settings: GateSettings, folder: Path) -> list[Path]:
    named = [folder / Path(name).expanduser() for name in settings.skill_folders]
    if missing := [path for path in named if not path.is_dir()]:
        raise GateError(f"skill_folders: {missing[0]} is not a folder")
    return [file for path in (home() / "skills", *named) for file in _files_in(path)]


@cache
def _bundled() -> list[Skill]:
    return list(map(_read, _files_in(Path(__file__).parent / "bundled")))


def _files_in(folder: Path) -> list[Path]:
    paths = [*folder.glob("*.[mM][dD]"), *folder.glob("*/*.[mM][dD]")]
    return [path for path in sorted(paths) if path.name.lower() == "skill.md"]


def _read(path: Path) -> Skill:
    import yaml

    parts = _FRONT_MATTER.fullmatch(read_text(path).replace("\r\n", "\n").removeprefix("\ufeff"))
    try:
        # The base loader leaves every value a string, so that a trigger such as `no` or `1.10` stays as typed.
        front = yaml.load(parts[1], yaml.BaseLoader) if parts else None
    except (yaml.YAMLError, RecursionError):
        raise GateError(f"{path}: the lines between --- are not YAML; quote any value that holds a colon") from None
    fields = {str(key).lower(): value for key, value in front.items()} if isinstance(front, dict) else {}
    name, summary = fields.get("name") or path.parent.name, fields.get("description")
    if not parts or not isinstance(name, str) or not isinstance(summary, str):
        raise GateError(f"{path} must begin with a name, a description and triggers between two lines of ---")
    triggers = fields.get("triggers") or name.replace("-", " ")
    triggers = triggers.split(",") if isinstance(triggers, str) else triggers
    if not all(isinstance(trigger, str) for trigger in triggers):
        raise GateError(f"{path}: triggers must be a list of words or phrases")
    return Skill(name.strip().lower(), tuple(triggers), " ".join(summary.split()), parts[2].strip())
