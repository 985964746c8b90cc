"""The user's rules: what must be called out, mentioned or ranked."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, StringConstraints, model_validator

from qualitygate.errors import GateError
from qualitygate.files import read_toml
from qualitygate.limits import MAX_RULES
from qualitygate.rules.condition import FIELDS, Condition, Undecided, Value
from qualitygate.settings.base import Settings, validated

__all__ = ["FIELDS", "Condition", "Each", "Rule", "Then", "Undecided", "Value", "load_rules", "parse_rules"]

Each = Literal["holding", "message", "article"]
Then = Literal["alert", "mention", "P0", "P1", "P2"]

_SPELLINGS = {"p0": "P0", "p1": "P1", "p2": "P2", "position": "holding", "mail": "message", "email": "message"}


def _spelled(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    word = re.sub(r"[\s.-]", "", unicodedata.normalize("NFKC", value)).lower().removesuffix("s")
    return _SPELLINGS.get(word, word) or None


def _trimmed(value: Any) -> Any:
    """Pasted text brings non-breaking spaces."""
    return value.replace("\xa0", " ").strip() if isinstance(value, str) else value


def _unspaced(test: str) -> list[str]:
    """Every second part is inside quotes, where spaces matter."""
    return [part if at % 2 else "".join(part.split()) for at, part in enumerate(re.split("['\"]", test))]


class Rule(Settings):
    say: Annotated[str, StringConstraints(min_length=1), BeforeValidator(_trimmed)]
    each: Annotated[Each | None, BeforeValidator(_spelled)] = None
    when: Annotated[str | None, BeforeValidator(_trimmed)] = None
    query: Annotated[str | None, BeforeValidator(_trimmed)] = None
    """In place of `each` and `when`: SQL on the sources' tables. Each row matches, and its first value names it."""
    then: Annotated[Then | None, BeforeValidator(_spelled)] = None
    check: bool = True
    """False makes it guidance for the agent alone."""

    @model_validator(mode="after")
    def _can_be_tested(self) -> Self:
        if self.when and not self.each:
            raise ValueError("`when` needs `each`: holding, message or article")
        if self.query and (self.when or self.each):
            raise ValueError("a rule has either `query`, or `each` and `when`")
        if self.query and not re.match(r"(?i)(select|with)\b", self.query):
            raise ValueError("`query` starts with select, or with")
        if self.has_test and not self.then:
            raise ValueError(f"`{'when' if self.when else 'query'}` needs `then`: alert, mention, P0, P1 or P2")
        _ = self.condition
        return self

    @property
    def has_test(self) -> bool:
        """Whether code can run it. Any other rule goes to the judge."""
        return bool(self.when or self.query)

    @property
    def test_text(self) -> str:
        return self.when or self.query or ""

    def has_test_of(self, other: "Rule") -> bool:
        """Whether the two tests are written alike, but for spaces and the kind of quotes."""
        return (self.each, _unspaced(self.test_text)) == (other.each, _unspaced(other.test_text))

    @property
    def as_written(self) -> dict[str, Any]:
        """Its keys in a rules file."""
        return {key: value for key, value in self.model_dump(exclude_defaults=True).items() if value != ""}

    @property
    def id(self) -> str:
        """It changes with the rule, so that an edit cannot land on another version than the one that was shown."""
        return hashlib.sha256(ascii(self.as_written).encode()).hexdigest()[:8]

    @cached_property
    def condition(self) -> Condition | None:
        """None for a rule without `when`."""
        return Condition(self.when, self.each) if self.when and self.each else None

    def test(self, fields: Mapping[str, Value | None]) -> bool | None:
        """Whether an item matches. None where its fields do not settle that, or the rule has no `when`."""
        try:
            return self.condition.holds(fields) if self.condition else None
        except Undecided:
            return None


def load_rules(path: Path | str) -> list[Rule]:
    """Raises a GateError that names the rule and the key at fault."""
    return parse_rules(read_toml(Path(path)), str(path))


def parse_rules(document: Mapping[str, Any], path: str) -> list[Rule]:
    entries: list[Any] = []
    for key, value in document.items():
        if key.lower() not in ("rule", "rules"):
            raise GateError(f"{path}: unknown key {key!r}; each rule starts with a line [[rule]]")
        entries += value if isinstance(value, list) else [value]
    if len(entries) > MAX_RULES:
        raise GateError(f"{path} has {len(entries)} rules, over the limit of {MAX_RULES}")
    return [_read_rule(entry, f"{path}, rule {number}") for number, entry in enumerate(entries, 1)]


def _read_rule(entry: Any, origin: str) -> Rule:
    if isinstance(entry, str):
        entry = {"say": entry}
    if not isinstance(entry, dict):
        raise GateError(f"{origin}: a rule is a [[rule]] table with the key `say`")
    fields = {key.strip().lower(): value for key, value in entry.items()}
    if len(fields) < len(entry):
        raise GateError(f"{origin}: a key is given twice, in different letter case")
    return validated(Rule, fields, origin)
