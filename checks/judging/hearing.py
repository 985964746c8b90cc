"""One report before a judge that follows instructions: in one request, unless it is too large for that."""

import hashlib
import json
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from typing import Any

from qualitygate.checks.case import Case
from qualitygate.checks.judging.answer import Answer, answer_schema
from qualitygate.checks.judging.exhibits import Exhibits
from qualitygate.checks.judging.question import Question, report_text
from qualitygate.checks.judging.verify import Ruling, Rulings, Verifier
from qualitygate.checks.ledger import Ledger
from qualitygate.errors import GateError
from qualitygate.judges.base import Provider, ProviderError
from qualitygate.judges.tokens import estimate_tokens
from qualitygate.prompts import load_prompt
from qualitygate.skills.select import select_skills
from qualitygate.text.claims import Claim
from qualitygate.verdict import JudgeRecord, LogicIssue, UnsupportedClaim

_CLAIMS_PER_REQUEST = 120
# Shares of the model's window. The rest is for the answer.
_FOR_SOURCES_AND_INSTRUCTIONS, _FOR_REPORT = 0.5, 0.2
_LEAST_ROOM = 200
_MOST_OPINION = 0.5
_TOO_LARGE = "raise judge.source_tokens or judge.max_requests"


class Hearing:
    def __init__(self, case: Case, ledger: Ledger, provider: Provider) -> None:
        self._case, self._ledger, self._provider = case, ledger, provider
        self._numbered = dict(enumerate(case.report.claims, 1))
        checks = case.settings.checks
        still_open = set(ledger.open_claims(case.report.claims) if "factcheck" in checks else ())
        self._claims = {number: claim for number, claim in self._numbered.items() if claim in still_open}
        self._rules = {
            number: rule
            for number, rule in enumerate(case.rules, 1)
            if "logic" in checks and not rule.when and rule.say in ledger.unchecked_rules
        }
        names = ["judge", "judge_rules"] if self._rules else ["judge"]
        self._system = "\n".join(map(load_prompt, names))
        self._schema = answer_schema(with_rules=bool(self._rules))
        self._requests_left = provider.settings.max_requests
        self._answered: set[int] = set()
        self._opinions: list[Claim] = []
        self._not_found: dict[int, Ruling] = {}
        """Claims with no source among the passages shown so far."""

    def hold(self) -> JudgeRecord:
        provider = self._provider
        record = JudgeRecord(name=provider.name, model=provider.model, prompt_version=prompt_version())
        if not self._claims and not self._rules:
            return record
        try:
            skills = select_skills(self._case.documents, self._case.settings, self._case.folder)
            record.skills = skills.loaded
            self._system = f"{self._system}\n{skills.text}".strip()
            self._hear(Exhibits(self._case))
        except GateError as error:
            record.error = f"{error}; {self._left_unchecked()} went unchecked"
            unheard = [rule.say for rule in self._rules.values() if rule.say in self._ledger.unchecked_rules]
            self._ledger.unchecked_rules |= dict.fromkeys(unheard, "the judge gave no usable answer")
        self._exempt_opinions()
        usage = provider.usage
        record.requests, record.cached = usage.requests, bool(usage.cached_answers) and not usage.requests
        record.input_tokens, record.output_tokens = usage.input_tokens, usage.output_tokens
        return record

    @cached_property
    def _room(self) -> int:
        """The tokens of source text that one request can hold."""
        instructions = estimate_tokens(" ".join([self._system, str(self._schema), *(r.say for r in self._case.rules)]))
        left = int(self._provider.window * _FOR_SOURCES_AND_INSTRUCTIONS) - instructions
        if left < _LEAST_ROOM:
            raise GateError(f"the instructions leave no room for sources in a window of {self._provider.window:,}")
        return min(self._provider.settings.source_tokens, left)

    def _hear(self, exhibits: Exhibits) -> None:
        fits = exhibits.tokens <= self._room
        whole_report = self._numbered if self._fits(self._numbered) else None
        rules = self._rules if whole_report else {}
        if self._rules and not whole_report:
            self._leave_rules("the report is too long for the judge's window")

        batches = list(self._batches(self._claims)) or ([{}] if fits and rules else [])
        for at, batch in enumerate(batches[: self._requests_left]):
            shown = whole_report if whole_report and not at else self._in_context(batch)
            chosen = exhibits.all if fits else exhibits.chosen_for(list(batch.values()), self._room)
            question = Question(chosen, fits, shown, batch, rules if fits and not at else {})
            for rulings in self._ask(question):
                self._enter(rulings, is_final=fits)
                self._mark_checked(rulings.breaches.keys())
        if unheard := len(self._claims.keys() - self._answered):
            self._ledger.unchecked_claims.append(f"{_count(unheard, 'claim')} did not reach the judge: {_TOO_LARGE}")
        if not fits and (self._not_found or rules):
            self._search_everything(exhibits, whole_report)

    def _search_everything(self, exhibits: Exhibits, whole_report: dict[int, Claim] | None) -> None:
        """NOT FOUND, and a rule kept, hold only once the judge has seen every passage."""
        rules = self._rules if whole_report else {}
        parts = list(islice(exhibits.parts(self._room), self._requests_left + 1))
        sought = next(self._batches({number: self._claims[number] for number in self._not_found}), {})
        if len(parts) > self._requests_left:
            self._leave_rules(f"the sources are too large for the judge to read them all: {_TOO_LARGE}")
        else:
            for part in parts:
                sought = {number: claim for number, claim in sought.items() if number in self._not_found}
                if sought or rules:
                    shown = whole_report if whole_report and rules else self._in_context(sought)
                    for rulings in self._ask(Question(part, False, shown, sought, rules)):
                        self._enter(rulings, is_final=False)
            self._mark_checked(rules.keys())
            missing = {number: self._not_found.pop(number) for number in sought if number in self._not_found}
            self._enter(Rulings(missing), is_final=True)
        if self._not_found:
            self._ledger.unchecked_claims.append(
                f"the judge found no source for {_count(len(self._not_found), 'claim')} in the passages chosen for "
                f"it, and could not read all the rest: {_TOO_LARGE}"
            )

    def _ask(self, question: Question) -> Iterator[Rulings]:
        """Asks again for whatever the answer skips or cannot back, within one deadline."""
        self._requests_left -= 1
        settings = self._provider.settings
        deadline, seconds = time.monotonic() + settings.deadline, settings.deadline
        for _ in range(1 + settings.retries):
            prompt = f"{report_text(question.shown, self._ledger)}\n{question.task(self._case)}"
            rulings: Rulings = self._provider.complete(
                self._system,
                prompt,
                self._schema,
                context=question.context,
                parse=partial(self._verified, question),
                remember=True,
                deadline=seconds,
            ).data
            yield rulings
            question = replace(
                question,
                claims={n: claim for n, claim in question.claims.items() if n not in rulings.claims},
                rules={n: rule for n, rule in question.rules.items() if n not in rulings.breaches},
            )
            if not question.claims and not question.rules:
                return
            if (seconds := deadline - time.monotonic()) <= 0:
                break
        raise ProviderError("the answer skipped part of the task")

    def _verified(self, question: Question, data: Any) -> Rulings:
        rulings = Verifier(self._case, self._ledger, question).verify(Answer.model_validate(data))
        if not rulings.breaches and question.claims.keys().isdisjoint(rulings.claims):
            raise ProviderError("the answer skipped its task, or cited what is not in the sources", retry=True)
        return rulings

    def _enter(self, rulings: Rulings, *, is_final: bool) -> None:
        for number, ruling in rulings.claims.items():
            claim = self._numbered[number]
            self._answered.add(number)
            self._ledger.examine(claim, "model")
            if ruling.state == "unsourced" and not is_final:
                self._not_found[number] = ruling
                continue
            self._not_found.pop(number, None)
            if ruling.finding:
                self._flag(ruling.finding)
            elif ruling.state == "supported":
                self._ledger.confirm(claim, *ruling.evidence, by="model")
            elif ruling.state == "opinion":
                self._opinions.append(claim)
        for issues in rulings.breaches.values():
            for issue in issues:
                self._flag(issue)

    def _flag(self, finding: UnsupportedClaim | LogicIssue) -> None:
        if finding not in self._ledger.findings:
            self._ledger.flag(finding)

    def _mark_checked(self, rules: Iterable[int]) -> None:
        for number in rules:
            self._ledger.unchecked_rules.pop(self._rules[number].say, None)
            self._ledger.logic_checks_run += 1

    def _exempt_opinions(self) -> None:
        # A judge that called everything opinion would otherwise turn any report green.
        factual = sum(self._ledger.result(claim).state != "exempt" for claim in self._numbered.values())
        for claim in self._opinions if len(self._opinions) <= factual * _MOST_OPINION else ():
            self._ledger.exempt(claim)

    def _batches(self, claims: dict[int, Claim]) -> Iterator[dict[int, Claim]]:
        entries = list(claims.items())
        while entries:
            size = _CLAIMS_PER_REQUEST
            while size > 1 and not self._fits(self._in_context(dict(entries[:size]))):
                size //= 2
            yield dict(entries[:size])
            del entries[:size]

    def _in_context(self, claims: dict[int, Claim]) -> dict[int, Claim]:
        blocks = {
            block for claim in claims.values() for block in (claim.block, claim.block.parent, *claim.block.headings)
        }
        around = {number: claim for number, claim in self._numbered.items() if claim.block in blocks}
        return around if self._fits(around) else claims

    def _fits(self, shown: dict[int, Claim]) -> bool:
        return estimate_tokens(report_text(shown, self._ledger)) <= self._provider.window * _FOR_REPORT

    def _leave_rules(self, reason: str) -> None:
        self._ledger.unchecked_rules |= dict.fromkeys((rule.say for rule in self._rules.values()), reason)

    def _left_unchecked(self) -> str:
        claims = len(self._claims.keys() - self._answered) + len(self._not_found)
        rules = sum(rule.say in self._ledger.unchecked_rules for rule in self._rules.values())
        return " and ".join(_count(size, noun) for size, noun in ((claims, "claim"), (rules, "rule")) if size)


def prompt_version() -> str:
    """Changes whenever the instructions or the form of the answer do."""
    content = [load_prompt("judge"), load_prompt("judge_rules"), answer_schema(with_rules=True)]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:8]


def _count(size: int, noun: str) -> str:
    return f"{size} {noun}{'s' * (size != 1)}"
