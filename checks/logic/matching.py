"""Which holdings, messages, articles and rows each rule matches. It looks at the sources alone, not the report."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from qualitygate.checks.case import Case
from qualitygate.errors import GateError
from qualitygate.portfolio.model import Holding
from qualitygate.rules import Rule, Undecided, Value
from qualitygate.sources.model import Document
from qualitygate.text.figures import show
from qualitygate.verdict import Evidence

_KINDS = {"message": ("message",), "article": ("article", "text")}
_EMPTY_IS_NORMAL = {"message": ("mbox",), "article": ("rss", "atom")}


@dataclass(eq=False)
class MatchedRow:
    """What a rule's query picked, where that is no holding or document: a table's row, a group, a total, an event."""

    label: str
    """How a report would name it."""
    read_evidence: Callable[[], list[Evidence]] = field(default=list, repr=False)

    @property
    def evidence(self) -> list[Evidence]:
        return self.read_evidence()


Item = Holding | Document | MatchedRow


@dataclass(eq=False)
class Outcome:
    """One rule with a `when` or a query, tested on every item that it is about."""

    rule: Rule
    matched: list[Item] = field(default_factory=list)
    undecided: dict[Item, str] = field(default_factory=dict)
    """The items that the sources say too little about, with the reason."""
    tested: int = 0
    error: str = ""
    """Why it could not be tested at all: its query no longer fits, or the sources hold nothing of its kind.

    Such a rule is listed as not checked. An empty mailbox or feed is a quiet day, and no error.
    """
    facts: dict[Item, str] = field(default_factory=dict)
    """For each item that a query matched, the values that it gave, such as `wind kph is 72`."""

    def why_it_matches(self, item: Item) -> str:
        values = self.facts.get(item, "")
        if isinstance(item, Holding) and self.rule.condition:
            numbers = {name: item[name].number for name in self.rule.condition.fields}
            values = ", ".join(f"{name} is {show(number)}" for name, number in numbers.items() if number is not None)
        grounds = "; ".join(filter(None, [values, self.rule.when]))
        return f"{item.label[:120]} matches the rule “{self.rule.say}”" + f" ({grounds})" * bool(grounds)

    def evidence(self, item: Item) -> list[Evidence]:
        """The rule, and what in the sources it was tested on."""
        found = [rule_evidence(self.rule)]
        if self.rule.query and (facts := self.facts.get(item)):
            found.append(Evidence(arithmetic=f"{item.label}: {facts}"[:600], query=self.rule.query))
        if isinstance(item, Holding) and self.rule.condition:
            return found + [cell for name in self.rule.condition.fields for cell in item.evidence_for(name)]
        return found + ([item.evidence] if isinstance(item, Document) else item.evidence)


def rule_matches(case: Case) -> list[Outcome]:
    """One outcome for each rule that `has_test`, in the file's order; rules with `check = false` too."""
    return case.derive(_test_rules)


def rule_evidence(rule: Rule) -> Evidence:
    return Evidence(source="rules", place=rule.when or "", quote=rule.say[:400])


def _test_rules(case: Case) -> list[Outcome]:
    items = {each: _items(case, each) for each in {rule.each for rule in case.rules if rule.when and rule.each}}
    return [
        _test_condition(case, rule, items[rule.each]) if rule.each else _run_query(case, rule, rule.query or "")
        for rule in case.rules
        if rule.has_test
    ]


def _test_condition(case: Case, rule: Rule, items: dict[Item, Mapping[str, Value | None]]) -> Outcome:
    outcome = Outcome(rule, tested=len(items))
    if not items and not _is_quiet_day(case, rule.each or ""):
        outcome.error = f"no {rule.each} was found in the sources"
    for item, fields in items.items():
        try:
            if rule.condition and rule.condition.holds(fields):
                outcome.matched.append(item)
        except Undecided as reason:
            outcome.undecided[item] = str(reason)
    return outcome


def _run_query(case: Case, rule: Rule, sql: str) -> Outcome:
    from qualitygate.tables.selection import Picked, select_rows, tables_named

    try:
        missing = tables_named(sql) - case.database.views.keys()
        if missing and all(_is_quiet_day(case, name.removesuffix("s")) for name in missing):
            return Outcome(rule)
        selection = select_rows(case.database, sql)
    except GateError as error:
        return Outcome(rule, error=f"its query does not fit these sources: {error}")
    # Rows of one name are one thing to a reader, as are the twelve windy hours of one town.
    named: dict[str, Item] = {name: each for each in case.portfolio.instruments for name in (each.name, each.symbol)}

    def item_of(picked: Picked) -> Item:
        if isinstance(picked.item, Holding | Document):
            return picked.item
        return named.setdefault(picked.label, MatchedRow(picked.label, picked.evidence))

    outcome = Outcome(rule, tested=selection.tested)
    for picked in selection.matched:
        outcome.facts.setdefault(item_of(picked), picked.facts)
    outcome.matched = list(outcome.facts)
    for picked in selection.undecided:
        if (item := item_of(picked)) not in outcome.facts:
            outcome.undecided[item] = f"the sources give no usable {picked.facts}"
    return outcome


def _is_quiet_day(case: Case, each: str) -> bool:
    """A mailbox or a feed that was read and is empty leaves nothing to test."""
    return any(source.format in _EMPTY_IS_NORMAL.get(each, ()) and not source.error for source in case.sources)


def _items(case: Case, each: str) -> dict[Item, Mapping[str, Value | None]]:
    if each == "holding":
        return {holding: holding.fields for holding in case.portfolio.holdings}
    return {document: _fields(case, document) for document in case.documents if document.kind in _KINDS[each]}


def _fields(case: Case, document: Document) -> dict[str, Value | None]:
    stamp = document.published or document.updated
    return {
        "sender": document.sender or None,
        "subject": document.title,
        "title": document.title,
        "text": document.text.removeprefix(document.title + "\n"),
        "url": document.url or None,
        "age_hours": max(case.age_hours(stamp), 0) if stamp else None,
    }
