"""The form of the judge's answer. It is paid for by the letter, so what holds is given in numbers alone."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, get_args

from qualitygate.settings.base import Lowered
from qualitygate.verdict import Model

FaultKind = Literal[
    "wrong", "math", "unsourced", "disputed", "contradiction", "no_report", "missing", "priority", "threshold"
]
_RANGE = re.compile(r"([CR]?)(\d{1,7})(?:-[CR]?(\d{1,7}))?", re.I)
_SUM = re.compile(r"\s*(C?\d[-\dC, ]*):(.*)", re.S)
_RULE_QUERY = re.compile(r"\s*R(\d{1,7}) *:(.*)", re.S)
_SHARED = re.compile(r"\s*([a-z]\w{0,30}) *= *(select\b.*)", re.I | re.S)
_LONGEST_RANGE = 2_000


class Fault(Model):
    kind: Annotated[FaultKind, Lowered]
    claim: int = 0
    rule: int = 0
    words: str = ""
    cite: str = ""
    quote: str = ""
    sql: str = ""
    right: str = ""

    @property
    def is_breach(self) -> bool:
        """Whether it is of a kind that breaks a rule."""
        return self.kind in ("missing", "priority", "threshold")


class _Written(Model):
    # Faults come first, so that the judge has looked for them before it calls the rest supported.
    faults: list[Fault] = []
    supported: str = ""
    sums: list[str] = []
    opinion: str = ""
    unsure: str = ""
    kept: str = ""


@dataclass(frozen=True)
class Citations:
    lines: frozenset[int] = frozenset()
    claims: frozenset[int] = frozenset()

    def __or__(self, other: "Citations") -> "Citations":
        return Citations(self.lines | other.lines, self.claims | other.claims)


@dataclass(frozen=True)
class Sum:
    claims: tuple[int, ...]
    sql: str


@dataclass
class Answer:
    """Claims, lines and rules go by the numbers that the request gave them."""

    faults: list[Fault] = field(default_factory=list)
    supported: dict[int, Citations] = field(default_factory=dict)
    sums: list[Sum] = field(default_factory=list)
    opinion: set[int] = field(default_factory=set)
    unsure: set[int] = field(default_factory=set)
    kept: dict[int, list[int]] = field(default_factory=dict)
    """The claims that meet each rule."""
    rule_queries: dict[int, str] = field(default_factory=dict)
    """For a rule in words on a large table: a query for the names of all that triggers it."""

    @property
    def claims(self) -> set[int]:
        """All that it rules on."""
        summed = {number for each in self.sums for number in each.claims}
        return {*self.supported, *summed, *self.opinion, *self.unsure, *(fault.claim for fault in self.faults)} - {0}


def read_answer(data: Any) -> Answer:
    """Raises ValueError where the data is not of the schema's form."""
    written = _Written.model_validate(data)
    shared = {found[1].lower(): found[2] for found in map(_SHARED.match, written.sums) if found}
    supported: dict[int, Citations] = defaultdict(Citations)
    for claims, cited in _pairs(written.supported):
        for number in _numbers(claims):
            supported[number] |= read_citations(cited)
    return Answer(
        faults=[fault.model_copy(update={"sql": _whole(fault.sql, shared)}) for fault in written.faults],
        supported=dict(supported),
        sums=[
            Sum(tuple(_numbers(found[1])), _whole(found[2], shared)) for found in map(_SUM.match, written.sums) if found
        ],
        rule_queries={
            int(found[1]): _whole(found[2], shared) for found in map(_RULE_QUERY.match, written.sums) if found
        },
        opinion=set(_numbers(written.opinion)),
        unsure=set(_numbers(written.unsure)),
        kept={rule: _numbers(claims) for rules, claims in _pairs(written.kept) for rule in _numbers(rules)},
    )


def _whole(sql: str, shared: dict[str, str]) -> str:
    """The query with the shared selections that it uses, such as `y=select ...`, written into it."""
    used: list[str] = []
    for name in reversed(shared):  # one may build on those before it
        if re.search(rf"(?:\bfrom|\bjoin|,) *{name}\b", " ".join([sql, *used]), re.I):
            used.insert(0, f"{name} as ({shared[name]})")
    if not used:
        return sql
    opening, _, rest = sql.strip().partition(" ")
    tail = {"with": f", {rest}", "select": f" {sql.strip()}"}.get(opening.lower(), f" select {sql.strip()}")
    return f"with {', '.join(used)}{tail}"


def read_citations(text: str) -> Citations:
    """`4,7-9,C2`. A rule counts as line 0, since every rule is in every request."""
    found: dict[str, set[int]] = defaultdict(set)
    for match in _RANGE.finditer(text):
        found[match[1].upper()].update(_numbers(match[0]))
    return Citations(frozenset(found[""] | ({0} if found["R"] else set())), frozenset(found["C"]))


def _pairs(text: str) -> list[tuple[str, str]]:
    entries = re.sub(r"(?<=[:,]) +(?![\dCR-]+:)", "", text).replace(";", " ").split()
    return [(left, right) for left, _, right in (entry.partition(":") for entry in entries)]


def _numbers(text: str) -> list[int]:
    ranges = ((int(first), int(last or first)) for _, first, last in _RANGE.findall(text))
    return [number for first, last in ranges for number in range(first, min(last, first + _LONGEST_RANGE) + 1)]


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    """In the subset of JSON Schema that all providers enforce: no references, no extras, every key required."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


_TEXT, _WHOLE = {"type": "string"}, {"type": "integer"}
_FAULT = {name: _WHOLE if each.annotation is int else _TEXT for name, each in Fault.model_fields.items()}
SCHEMA = _object(
    dict.fromkeys(_Written.model_fields, _TEXT)
    | {
        "faults": {"type": "array", "items": _object(_FAULT | {"kind": _TEXT | {"enum": list(get_args(FaultKind))}})},
        "sums": {"type": "array", "items": _TEXT},
    }
)
