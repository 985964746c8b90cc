"""One request to a judge that follows instructions: what it is shown, and what it is asked."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from qualitygate.checks.case import Case
from qualitygate.checks.factcheck.disputes import DISPUTED
from qualitygate.checks.factcheck.links import source_of_link
from qualitygate.checks.judge.grounds import Grounds, parts_to_verify
from qualitygate.checks.judge.lines import PROVED, UNSEEN, SourceLine, SourceLines, as_data
from qualitygate.checks.logic.rules import RuleResult
from qualitygate.checks.review import Review
from qualitygate.text.claims import Block, Claim, Report
from qualitygate.text.outline import URL

Statements = Mapping[int, list[Claim]]
"""The claims by the number that the judge knows them by. The cells of a row share one."""

_OPENERS = {"heading": "# ", "paragraph": "¶ ", "item": "- ", "row": "| ", "object": "{ "}
_LONGEST_RECORD = 300
"""In characters. The fields of a longer row or object are numbered one by one."""
_MOST_ITEMS_LISTED = 40


def number_claims(report: Report) -> dict[int, list[Claim]]:
    groups: dict[object, list[Claim]] = {}
    for claim in report.claims:
        is_record = claim.block.kind in ("row", "object") and len(claim.block.text) <= _LONGEST_RECORD
        groups.setdefault(claim.block if is_record else claim, []).append(claim)
    return dict(enumerate(groups.values(), 1))


@dataclass
class JudgeRequest:
    case: Case
    review: Review
    sources: SourceLines
    lines: list[SourceLine]
    shown: Statements
    asked: Statements
    rules: Mapping[int, RuleResult]
    has_all_sources: bool
    remarks: list[str] = field(default_factory=list)
    """In a second request, what code could not verify. They take the place of code's leads."""

    @property
    def context(self) -> str:
        return "\n".join(["<sources>", *(f"{line.number} {line.text}" for line in self.lines), "</sources>"])

    @property
    def prompt(self) -> str:
        return "\n".join(["<report>", *self._report(), "</report>", "<task>", *self._task(), "</task>"])

    @cached_property
    def grounds(self) -> Grounds:
        """All that the judge is shown."""
        rules = (SourceLine(0, rule.say, list, self.case.today) for rule in self.case.rules)
        return Grounds(self.case, [*self.lines, *rules])

    def _report(self) -> Iterator[str]:
        block: Block | None = None
        labels: list[str] = []
        for number, claims in self.shown.items():
            first, opener = claims[0], ""
            if first.block is not block:
                keys = [heading.key for heading in first.block.headings if heading.key]
                if keys and (not block or block.headings != first.block.headings):
                    yield f"# {as_data(' / '.join(keys))}"
                block = first.block
                opener = " " * bool(block.parent) + _OPENERS[block.kind]
            # Rows under the same headings need not repeat them.
            is_repeat, labels = (
                labels == [claim.label for claim in claims] and len(claims) > 1,
                [c.label for c in claims],
            )
            cells = (f"{as_data(c.label)}: " * bool(c.label and not is_repeat) + self._marked(c) for c in claims)
            yield f"{opener}C{number} {' | '.join(cells)}{self._links(claims)}"

    def _marked(self, claim: Claim) -> str:
        marks = {end: PROVED for _, end in self.review.claims[claim].proved}
        for part in parts_to_verify(claim, self.case.today) if not self.review.claims[claim].support else ():
            if part.end not in marks and not self.grounds.lines_for(part):
                marks[part.end] = UNSEEN
        edges = [0, *sorted(marks), len(claim.text)]
        pieces = (claim.text[start:end].replace(PROVED, "✔") + marks.pop(end, "") for start, end in pairwise(edges))
        text = URL.sub("link", "".join(pieces)).replace(PROVED, "\0")
        return as_data(text).replace("\0", PROVED)

    def _links(self, claims: list[Claim]) -> str:
        """Where the links lead, so that the judge sees one that is put under the wrong story."""
        block = claims[0].block
        urls = [url for url, _ in block.links] if claims[-1] is block.claims[-1] else []
        return "".join(map(self._link, dict.fromkeys(urls)))

    def _link(self, url: str) -> str:
        document = source_of_link(self.case, url)
        if line := self.sources.of_item.get(document):
            return f" [link to {line.number}]"
        return "" if document else f" [link in no source: {as_data(url[:200])}]"

    def _task(self) -> Iterator[str]:
        case = self.case
        # No finer than is needed, so that a rerun is the same request and finds its answer in the cache.
        has_times = any(mention.kind == "time" for claim in case.report.claims for mention in claim.dates)
        hour = f", hour {case.now:%H}" * bool(has_times or self.review.rules)
        yield f"Now: {case.now:%A %Y-%m-%d}{hour}, {case.settings.timezone}, the zone of listed times."
        if not self.has_all_sources:
            yield "These are only some of the sources."
        yield from (f"Not shown: {as_data(why)}" for source in case.sources for why in source.hidden)
        for number, result in enumerate(self.review.rules, 1):
            if not self.remarks or number in self.rules:
                yield f"R{number} {as_data(result.rule.say)}{self._matches(result)}"
        yield from self.remarks or self._leads()
        if len(self.asked) < len(self.shown):
            yield f"Rule only on {' '.join(f'C{number}' for number in self.asked) or 'no claim'}."
        if self.review.rules and not self.rules and not self.remarks:
            yield "Rule on no rule."

    def _matches(self, result: RuleResult) -> str:
        if not result.outcome or result.outcome.error:
            return ""
        lines = ((item, self.sources.of_item.get(item)) for item in result.due[:_MOST_ITEMS_LISTED])
        items = [
            f"line {line.number}" if line in self.lines else as_data(item.label[:80])
            for item, line in lines
            if line or item
        ]
        return f" [code's test: {result.rule.then} for {', '.join(items) or 'nothing'}]"

    def _leads(self) -> Iterator[str]:
        leads = [
            f"C{number} {as_data(text[:300])}"
            for number, claims in self.asked.items()
            for assessment in (self.review.claims[claim] for claim in claims)
            for text in [
                *(finding.truth for finding in assessment.findings),
                *(doubt.why for doubt in assessment.doubts if doubt.code == DISPUTED),
            ]
        ]
        leads += [
            f"R{n} {as_data(f.description)}" for n, result in self.rules.items() for f in result.findings.values()
        ]
        if leads:
            yield "Code may have misread these; fault each, or overturn it with citations and sums:"
            yield from leads[:_MOST_ITEMS_LISTED]
