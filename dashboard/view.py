"""A section made ready for the template, within the room that the page can give it."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from html import unescape
from typing import Literal

from markupsafe import Markup

from qualitygate.dashboard.proofs import ClaimProofs, DoubtCard, MissCard
from qualitygate.dashboard.report import Mark, draw_report
from qualitygate.dashboard.section import Section, Shown
from qualitygate.dashboard.wording import count, sentence
from qualitygate.text.excerpts import excerpt_at
from qualitygate.verdict import ClaimResult, Doubt, Finding, Highlight, LogicIssue, StaleItem, UnsupportedClaim, overlap

_CHECK_TITLES = {"freshness": "Freshness", "factcheck": "Fact-check", "logic": "Logic"}
_DETAIL_LABELS = {"writer": "Written by", "skills": "Skills", "dropped": "Dropped to fit", "stopped": "Retries"}
_CALCULATION = re.compile(r"[^=+−×÷]*[+−×÷][^=]* = (?P<result>-?[\d.,]+)")
_LAYERS = {"accepted": 0, "doubt": 1, "missed": 2, "yellow": 2, "red": 2}
_ISSUE_TITLES = {
    "PRIORITY": "Wrong priority",
    "MATH": "Wrong calculation",
    "THRESHOLD": "Wrong about a threshold",
    "CONTRADICTION": "Contradiction",
    "MISSING_ALERT": "Left out",
}


@dataclass(frozen=True)
class Detail:
    """How much of a section is shown."""

    report_room: int
    most_findings: int
    shows_claims: bool = True
    longest_quote: int = 1_000_000


WHOLE = Detail(50_000_000, 1_000_000)


@dataclass(frozen=True)
class Account:
    """A finding in the reader's words."""

    title: str
    said_label: str
    said: str
    truth_label: str
    truth: str
    explanation: str = ""
    fault: str = ""
    """The figure or phrase within `said` that is at fault, where it is only a part."""
    context: str = ""
    arithmetic: str = ""

    @property
    def gist(self) -> str:
        """In one line, with room left for the truth."""
        if self.explanation and self.title == _ISSUE_TITLES["MISSING_ALERT"]:
            return self.explanation
        said = self.said if len(self.said) <= 70 else self.said[:69] + "…"
        if self.fault and len(self.fault) < 40:
            before = self.said.partition(self.fault)[0]
            said = (before if len(before) < 50 else "…" + before[-45:].partition(" ")[2]) + self.fault
        return f"{self.context}: " * bool(self.context) + f"{said} → {self.truth}"


@dataclass(frozen=True)
class CheckLight:
    title: str
    state: Literal["red", "yellow", "green", "off"]
    words: str


class SectionView:
    def __init__(self, section: Section, anchor: str, detail: Detail) -> None:
        self.section, self.anchor, self.detail = section, anchor, detail
        verdict, name = section.verdict, section.record.report_name if section.record else ""
        claims, doubts = (verdict.claims, verdict.doubts) if verdict else ([], [])
        self.findings = self._named_findings(section.findings[: detail.most_findings])
        self.doubts = self._doubt_cards(doubts[: detail.most_findings], name)
        self.misses = self._miss_cards(claims)
        missed = [miss.span for miss in section.misses if miss.span]
        standing = [claim for claim in claims if not any(overlap(claim.span, span) for span in missed)]
        self.overruled = _confirmed(claims) - _confirmed(standing)
        """How many confirmed claims the user has reported as wrong."""
        shown = [claim for claim in standing if claim.state.endswith("confirmed") and detail.shows_claims]
        by_key = {f"{anchor}-c{number}": claim for number, claim in enumerate(shown)}
        places = {item.span[0]: f"{anchor}-at{item.span[0]}" for item in verdict.highlights} if verdict else {}
        marks = [Mark(claim.span, claim.state, key) for key, claim in by_key.items()] + self._marks()
        canvas = draw_report(section.report, name, marks, detail.report_room, places)
        self.report = Markup(canvas.finish())
        self._places = {at: key for at, key in places.items() if key in canvas.drawn}
        self.claims = ClaimProofs({key: claim for key, claim in by_key.items() if key in canvas.drawn})
        is_whole = len(self.findings) == len(section.findings) and len(self.doubts) == len(doubts)
        self.is_shortened = canvas.is_cut or not detail.shows_claims or not is_whole

    @property
    def colour(self) -> str:
        """An old pass says nothing about this morning, and is grey."""
        return "off" if self.section.old_by and self.section.badge == "green" else self.section.badge

    def anchor_of(self, item: Highlight) -> str:
        return self._places.get(item.span[0], self.anchor)

    def _named_findings(self, findings: list[Shown]) -> dict[str, Shown]:
        """Named for what they are and not for their rank, so that a live page can tell which one has moved."""
        seen: Counter[str] = Counter()
        named = {}
        for shown in findings:
            seen[shown.finding.id] += 1
            named[f"{self.anchor}-f{shown.finding.id}-{seen[shown.finding.id]}"] = shown
        return named

    def _doubt_cards(self, doubts: list[Doubt], name: str) -> dict[str, DoubtCard]:
        cards = {f"{self.anchor}-d{rank}": DoubtCard(doubt) for rank, doubt in enumerate(doubts)}
        if any(doubt.span for doubt in doubts):
            from qualitygate.text.reading import parse_report

            report = parse_report(self.section.report, name)
            for key, card in cards.items():
                if card.doubt.span:
                    excerpt = excerpt_at(report, card.doubt.span)
                    cards[key] = DoubtCard(card.doubt, excerpt.text, excerpt.part)
        return cards

    def _miss_cards(self, claims: list[ClaimResult]) -> dict[str, MissCard]:
        """A miss marks the whole of each claim that it touches, so that no part of one still looks confirmed."""
        cards: dict[str, MissCard] = {}
        for miss in self.section.misses:
            spans = [miss.span, *(each.span for each in claims if overlap(each.span, miss.span))] if miss.span else []
            span = (min(start for start, _ in spans), max(end for _, end in spans)) if spans else None
            key = f"{self.anchor}-m{span[0]}-{span[1]}" if span else f"{self.anchor}-m{miss.id}"
            cards.setdefault(key, MissCard(span, [])).misses.append(miss)
        return cards

    def _marks(self) -> list[Mark]:
        marks = [Mark(card.doubt.span, "doubt", key) for key, card in self.doubts.items() if card.doubt.span]
        marks += [Mark(card.span, "missed", key) for key, card in self.misses.items() if card.span]
        marks += [
            Mark(shown.finding.span, "accepted" if shown.finding.accepted else shown.finding.badge, key)
            for key, shown in self.findings.items()
            if shown.finding.span
        ]
        # The shortest on top, so that a figure inside a flagged sentence can still be reached.
        return sorted(marks, key=lambda mark: (_LAYERS[mark.style], mark.span[0] - mark.span[1], mark.style == "red"))

    @property
    def lights(self) -> list[CheckLight]:
        """The three checks, whether they ran or not, and then the added ones."""
        results = self.section.verdict.results if self.section.verdict else {}
        doubts = self.section.verdict.doubts if self.section.verdict else []
        lights = []
        for name in {**_CHECK_TITLES, **results}:
            title = check_title(name)
            doubted = sum(name == ("logic" if doubt.type else "factcheck") for doubt in doubts)
            badges = [shown.finding.badge for shown in self.section.findings if shown.check == name]
            found = len(badges) - badges.count("green")
            if not (result := results.get(name)) or (result.error and not self.section.report.strip()):
                lights.append(CheckLight(title, "off", "not run"))
            elif found:
                lights.append(CheckLight(title, "red" if "red" in badges else "yellow", f"{found} found"))
            elif doubted:
                lights.append(CheckLight(title, "yellow", count(doubted, "doubt")))
            elif result.error or result.judge_error or result.unchecked or (name == "factcheck" and self._is_thin):
                lights.append(CheckLight(title, "yellow", "incomplete"))
            else:
                lights.append(CheckLight(title, "green", "passed"))
        return lights

    @property
    def _is_thin(self) -> bool:
        """Whether the fact-check left so many claims open that it keeps the badge from green."""
        verdict = self.section.verdict
        return bool(verdict and set(verdict.gaps) - set(verdict.model_copy(update={"factcheck": None}).gaps))

    @property
    def facts(self) -> list[tuple[str, str]]:
        """What else the run records, each with its label."""
        verdict, record = self.section.verdict, self.section.record
        facts = [("Sources", ", ".join(source.name for source in verdict.sources[:100]))] if verdict else []
        for result in verdict.results.values() if verdict else ():
            facts += [("Note", note) for note in result.notes]
            manifest = getattr(result, "details", {}).get("manifest", [])
            facts += [(f"Command {entry['name']}", entry["status"]) for entry in manifest]
        for name, label in _DETAIL_LABELS.items():
            value = record.details.get(name, "") if record else ""
            facts.append((label, "; ".join(map(str, value)) if isinstance(value, list) else str(value)))
        return [(label, words) for label, words in facts if words]

    @property
    def lead_finding(self) -> tuple[str, Shown] | None:
        return next(((key, shown) for key, shown in self.findings.items() if not shown.finding.accepted), None)


def account_of(finding: Finding, report: str) -> Account:
    account, words = _account(finding), unescape(report[slice(*finding.span)][:200]) if finding.span else ""
    words = " ".join(words.split())
    fault = words if words != account.said and account.said.count(words) == 1 else ""
    if calculation := _CALCULATION.fullmatch(account.truth):
        # The right value comes first, in the unit that the agent used, and its arithmetic below it.
        currency = words[:1] if words[:1] in "$€£¥" and "-" not in calculation["result"] else ""
        percent = "%" if words.endswith("%") and "× 100 =" in account.truth else ""
        account = replace(account, truth=currency + calculation["result"] + percent, arithmetic=account.truth)
    return replace(account, fault=fault, context=finding.context)


def _account(finding: Finding) -> Account:
    if isinstance(finding, StaleItem):
        title = "Undated data" if finding.data_date == "UNDATED" else "Stale data"
        return Account(title, "It relies on", finding.field, "But", finding.truth)
    if isinstance(finding, UnsupportedClaim):
        if finding.source_says == "NOT FOUND":
            return Account("No source", "The agent said", finding.claim, "The sources", "Not found in any source")
        return Account("Differs from the source", "The agent said", finding.claim, "The source says", finding.truth)
    if isinstance(finding, LogicIssue):
        title = _ISSUE_TITLES[finding.type]
        return Account(title, "The agent said", finding.said, "It should be", finding.truth, finding.description)
    return Account("Added check", "At", finding.said, "Found", finding.truth)


def _confirmed(claims: list[ClaimResult]) -> int:
    return sum(claim.state == "confirmed" for claim in claims)


def check_title(name: str) -> str:
    return _CHECK_TITLES.get(name) or sentence(name if "." in name else name.replace("-", " "))
