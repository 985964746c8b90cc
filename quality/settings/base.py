"""Types that all settings share."""

import os
import re
import shlex
from datetime import datetime, timedelta
from typing import Annotated, Any, Protocol, TypeVar
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError

from qualitygate.errors import GateError, explain

S = TypeVar("S", bound=BaseModel)


class Settings(BaseModel):
    # A mistyped key must not switch a check off in silence.
    model_config = ConfigDict(extra="forbid", defer_build=True)


def validated(model: type[S], data: Any, origin: str = "") -> S:
    """Builds `model`, or raises a GateError that names `origin` and the key at fault."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise GateError(": ".join(filter(None, [origin, explain(error)]))) from None


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"unknown time zone {name!r}; use an IANA name such as Europe/Paris") from None
    return name


def _plain_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .+-]{0,99}", name):
        raise ValueError(f"{name!r} cannot name an agent: use letters, digits, '-' and '_', not a path")
    return name


def _duration(value: Any) -> Any:
    if isinstance(value, int | float):
        return timedelta(hours=value)
    if isinstance(value, str) and (match := re.fullmatch(r"(\d+(?:\.\d+)?) ?([mhdw])[a-z]*", value.strip().lower())):
        unit = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}[match[2]]
        if "mo" not in value.lower():
            return timedelta(**{unit: float(match[1])})
    return value


def split_command(line: str, *, operators: bool = False, is_windows: bool = os.name == "nt") -> list[str]:
    """On Windows a backslash belongs to a path, and escapes nothing. `operators` makes words of `&&` and the like."""
    words = shlex.shlex(line, posix=True, punctuation_chars=operators)
    words.whitespace_split, words.commenters, words.escape = True, "", "" if is_windows else "\\"
    return list(words)


class HasZone(Protocol):
    @property
    def zone(self) -> ZoneInfo: ...


def parse_now(now: datetime | str | None, settings: HasZone) -> datetime:
    """In the user's time zone, which is also that of a time given without one."""
    try:
        moment = datetime.fromisoformat(now) if isinstance(now, str) else now or datetime.now(settings.zone)
        if 1900 < moment.year < 9000:
            return moment.astimezone(settings.zone) if moment.tzinfo else moment.replace(tzinfo=settings.zone)
    except ValueError:
        pass
    raise GateError(f"{now!r} is not an ISO time such as 2026-03-11T06:00:00-04:00")


def local_zone() -> str:
    from tzlocal import get_localzone_name

    return get_localzone_name() or "UTC"


ZoneName = Annotated[str, AfterValidator(_known_zone)]
AgentName = Annotated[str, AfterValidator(_plain_name)]
Duration = Annotated[timedelta, BeforeValidator(_duration)]
"""Written as "90m", "36h" or "7d"; a bare number is hours."""
Lowered = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Strings = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value)]
"""A list, or its only entry."""
