"""What the gate has learnt: accepted findings and added checks."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from qualitygate.settings.base import Settings, Strings
from qualitygate.verdict import Severity

WORDING = 2
"""See `Acceptance.wording`."""


def _without_percent_sign(value: Any) -> Any:
    return value.strip().removesuffix("%") if isinstance(value, str) else value


class LearningSettings(Settings):
    """Keys of an agent's table that add checks."""

    verify_changes_over: Annotated[float, BeforeValidator(_without_percent_sign), Field(ge=0)] | None = None
    """Every percentage change above this many percent must follow from the raw prices."""
    check_links: bool = False
    allow_link_hosts: Strings = []
    """Hosts that the link check may call although their addresses are not public."""
    must_confirm: Strings = []
    """Words that make a claim too important to be left unconfirmed."""
    own_checks: Strings = []
    """Python files that each define `check(case)`."""


class LearningPolicy(Settings):
    """The configuration's `[learning]` table."""

    auto_adopt: bool = False
    """Adopt a proposal unasked where it only tightens the gate and has proved right on past runs."""


class Acceptance(Settings):
    """A finding that the user has dismissed or put in the baseline, or a kind of finding that they have waived."""

    id: str
    kind: Literal["dismissed", "baseline", "waiver"]
    at: datetime
    code: str
    severity: Severity
    """The worst that it covers."""
    summary: str
    note: str = ""
    run: str = ""
    finding: str = ""
    """The finding's id in that run."""
    fingerprint: str = ""
    """Of the very fault, with its figures and evidence."""
    likeness: str = ""
    """Of the fault without its figures. A waiver that has none covers the whole `code`."""
    source: str = ""
    """The file that its evidence names. A waiver that has one covers that file alone."""
    labels: list[str] = []
    """The numbers in it that may name a thing. A baseline covers no fault that has others."""
    size: float | None = None
    """How bad it was, where that can be measured: hours of age, or the relative error."""
    count: int = 1
    """How many such findings it covers in one report."""
    wording: int = 1
    """Which wording of findings its keys were made from. 1 is that of 0.1.0, whose mechanisms had other names."""
