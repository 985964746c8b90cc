"""A claim as the proofs see it: tokens in clauses, each clause with its subject."""

from dataclasses import dataclass, field
from functools import cached_property

from qualitygate.checks.market.language.tokens import Token, are_known, tags_of
from qualitygate.checks.market.subjects import Subject
from qualitygate.portfolio.model import Holding
from qualitygate.text.claims import Claim


@dataclass(eq=False)
class Stretch:
    tokens: list[Token]

    @cached_property
    def tags(self) -> frozenset[str]:
        return tags_of(self.tokens)

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)


@dataclass(eq=False)
class Clause(Stretch):
    subject: Subject | None = None
    """Whom it is about, named here or carried over."""
    is_named: bool = False
    """The sentence, its row or its list item names the subject."""
    is_own: bool = False
    """The clause itself names it."""
    is_supposed: bool = False
    """A what-if or a piece of advice."""
    count: Token | None = None
    """A number that counts holdings."""

    @property
    def is_understood(self) -> bool:
        return are_known(self.tokens) and not self.has("company_news")


@dataclass(eq=False)
class Sentence(Stretch):
    """Where it is a cell or a field, its tokens begin with those of its label."""

    claim: Claim
    is_cell: bool
    frame: list[Token]
    """The words of the headings and labels that it stands under."""
    context: list[Subject]
    """Subjects that were named before it in its block, or above it; the nearest first."""
    row: Subject | None
    """Whom its table row or JSON object is about."""
    earlier: list["Sentence"]
    """The last few sentences of its block."""
    heading: list[Token] = field(default_factory=list)
    """The words of the nearest heading, unless that is the report's title."""
    is_planned: bool = False
    """It stands in a table of trades, a scenario or the like, and not of how things are."""
    clauses: list[Clause] = field(default_factory=list)

    @property
    def is_dotted_label(self) -> bool:
        """The first half of `Account value ...... $5`."""
        return self.claim.text.endswith("....") and not self.has("figure")

    def hand_on(self, clause: Clause, subject: Subject, *, is_named: bool) -> None:
        """Makes it the subject of a clause, and of those after it until one has its own."""
        for other in self.clauses[self.clauses.index(clause) :]:
            if other is not clause and (other.is_own or other.count):
                break
            if not other.is_own:
                other.subject, other.is_named = subject, is_named or (other is not clause and other.has("they"))

    @cached_property
    def subjects(self) -> list[Subject]:
        return list(dict.fromkeys(token.subject for token in self.tokens if token.subject))

    @cached_property
    def named(self) -> list[Holding]:
        lists = (subject for subject in self.subjects if subject.kind in ("holding", "list"))
        return list(dict.fromkeys(item for subject in lists for item in subject.members))
