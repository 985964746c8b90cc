"""A judge that follows instructions rules on every claim and rule: in one request, and again where code disagrees."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from qualitygate.checks.case import Case
from qualitygate.checks.judge.answer import SCHEMA, Answer, Citations, read_answer, read_citations
from qualitygate.checks.judge.calculations import describe
from qualitygate.checks.judge.lines import SourceLine, SourceLines, as_data
from qualitygate.checks.judge.request import JudgeRequest, Statements, number_claims
from qualitygate.checks.judge.support import FailedSum
from qualitygate.checks.judge.verify import Verification, verify
from qualitygate.checks.review import Review
from qualitygate.errors import GateError
from qualitygate.judges.base import Provider, ProviderError
from qualitygate.judges.tokens import estimate_tokens
from qualitygate.prompts import load_prompt
from qualitygate.skills.select import select_skills
from qualitygate.text.claims import Claim
from qualitygate.verdict import Evidence, JudgeRecord

_CLAIMS_PER_REQUEST = 200
_FOR_SOURCES, _FOR_REPORT = 0.5, 0.2
"""Shares of the model's window, the first with the instructions. The rest is for the answer."""
_LEAST_ROOM = 200
_ROWS_OF_A_RESULT = 12
_PASSAGES_AGAIN = 2
"""For each claim of a second request, beside those that the judge cited."""
_TOO_LARGE = "raise judge.source_tokens or judge.max_requests"


def judge_by_instructions(case: Case, review: Review, provider: Provider) -> Review:
    """Never raises for a judge that fails: that is recorded, and what code found stands."""
    record = JudgeRecord(name=provider.name, model=provider.model, prompt_version=prompt_version())
    judged = review
    try:
        skills = select_skills(case.documents, case.settings, case.folder)
        record.skills = skills.loaded
        for judged in _Judging(case, review, provider, skills.text).run():  # noqa: B007
            pass
    except GateError as error:
        left = sum(not (each.is_settled or each.is_read_by_judge) for each in judged.claims.values())
        record.error = f"{error}; {left} claim{'s' * (left != 1)} went unchecked"
    usage = provider.usage
    record.requests, record.cached = usage.requests, bool(usage.cached_answers) and not usage.requests
    record.input_tokens, record.output_tokens = usage.input_tokens, usage.output_tokens
    return replace(judged, judge=record)


def prompt_version() -> str:
    """Changes whenever the instructions or the form of the answer do."""
    content = [load_prompt("judge"), load_prompt("judge_again"), SCHEMA]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:8]


class _Judging:
    def __init__(self, case: Case, review: Review, provider: Provider, guidance: str) -> None:
        self._case, self._review, self._provider = case, review, provider
        self._system = f"{load_prompt('judge')}\n{guidance}".strip()
        self._statements = number_claims(case.report)
        self._sources = SourceLines(case, (item for result in review.rules for item in result.due))
        instructions = estimate_tokens(" ".join([self._system, str(SCHEMA), *(rule.say for rule in case.rules)]))
        self._room = min(provider.settings.source_tokens, int(provider.window * _FOR_SOURCES) - instructions)
        if self._room < min(_LEAST_ROOM, provider.settings.source_tokens):
            raise GateError(f"the instructions leave no room for sources in a window of {provider.window:,}")

    def run(self) -> Iterator[Review]:
        """The review after each answer, so that a later failure loses nothing."""
        review, all_lines = self._review, list(self._sources.lines)
        fits, batches = self._sources.tokens <= self._room, list(self._batches())
        most = self._provider.settings.max_requests
        if unheard := sum(map(len, batches[most:])):
            review = replace(review, unchecked=[f"{unheard} claims did not reach the judge: {_TOO_LARGE}"])
        is_whole = self._size(self._statements) <= self._provider.window * _FOR_REPORT
        for at, batch in enumerate(batches[:most]):
            rules = dict(enumerate(review.rules, 1)) if is_whole and not at else {}
            items = [self._sources.of_item.get(item) for result in rules.values() for item in result.due]
            first = [*self._sources.heads_of_tables, *filter(None, items)]
            claims = [claim for claims in batch.values() for claim in claims]
            lines = all_lines if fits else self._sources.chosen_for(claims, first, self._room)
            shown = self._statements if is_whole and not at else self._in_context(batch)
            request = JudgeRequest(self._case, self._review, self._sources, lines, shown, batch, rules, fits)
            for verification in self._judge(request, is_reused=fits and len(batches) > 1):
                yield (judged := _with(review, verification))
            review = judged

    def _judge(self, request: JudgeRequest, *, is_reused: bool) -> Iterator[Verification]:
        answer, may_be_cut = self._ask(self._system, request, is_reused=is_reused)
        is_partial = may_be_cut or not request.has_all_sources or any(s.hidden or s.error for s in self._case.sources)
        partly_seen = {0, *request.shown} if is_partial else set()
        yield (found := verify(request, answer, partly_seen))
        if not found.is_complete:
            again = self._second_request(request, answer, found)
            mended, may_be_cut = self._ask(load_prompt("judge_again"), again, is_reused=False)
            # What the judge now calls unsourced, it has not looked for in all the sources.
            unsourced = {fault.claim for fault in mended.faults if fault.kind == "unsourced"}
            partly_seen |= unsourced if may_be_cut or not again.has_all_sources else set()
            yield verify(request, _merged(answer, mended, found, again), partly_seen)

    def _ask(self, system: str, request: JudgeRequest, *, is_reused: bool) -> tuple[Answer, bool]:
        parse = partial(_parse, request)
        reply = self._provider.complete(
            system, request.prompt, SCHEMA, context=request.context, parse=parse, remember=True, reused=is_reused
        )
        return reply.data, reply.may_be_cut

    def _second_request(self, request: JudgeRequest, answer: Answer, found: Verification) -> JudgeRequest:
        """Only the claims at issue, what was cited for them, and what their queries gave."""
        remarks = [f"C{number}: {problem}" for number, problem in found.open_claims.items()]
        remarks += [f"R{number}: {as_data(problem)}" for number, problem in found.open_rules.items()]
        numbers, cited = {*found.open_claims}, Citations()
        results: list[SourceLine] = []
        for failed in found.failed_sums:
            results += [self._result_line(failed)] if failed.result else []
            outcome = (
                f"gives line {results[-1].number}, not what is claimed" if failed.result else f"failed: {failed.reason}"
            )
            remarks.append(f"C{','.join(map(str, failed.sum.claims))}: `{as_data(failed.sum.sql)}` {as_data(outcome)}")
            numbers.update(failed.sum.claims)
        for each in found.failed_faults:
            fault = each.fault.model_dump_json(exclude_defaults=True)
            remarks.append(f"Your fault {as_data(fault)} does not count: {as_data(each.problem)}")
            numbers.add(each.fault.claim)
            cited |= read_citations(each.fault.cite)
        asked = {number: claims for number, claims in request.asked.items() if number in numbers}
        for number in asked:
            cited |= answer.supported.get(number, Citations())
        rule_numbers = {*found.open_rules, *(each.fault.rule for each in found.failed_faults)}
        is_rule_skipped = any(number not in answer.kept for number in found.open_rules)
        needs_report = is_rule_skipped or any(each.fault.rule for each in found.failed_faults)
        cited |= Citations(
            claims=frozenset(claim for number in found.open_rules for claim in answer.kept.get(number, []))
        )
        # A list that turns out to be short may leave a rule unmet.
        summed = {number for failed in found.failed_sums if failed.result for number in failed.sum.claims}
        rule_numbers |= {number for number, claims in answer.kept.items() if not summed.isdisjoint(claims)}
        rules = {number: result for number, result in request.rules.items() if number in rule_numbers}
        if is_rule_skipped or any(number not in answer.claims for number in asked):
            lines, is_whole = [*request.lines, *results], request.has_all_sources
        else:
            first = [*results, *filter(None, map(self._sources.__getitem__, sorted(cited.lines)))]
            parts = (part for claims in asked.values() for claim in claims for part in claim.parts)
            first += [line for part in parts for line in request.grounds.lines_for(part)[:_PASSAGES_AGAIN]]
            has_table = bool(found.failed_sums or found.open_rules) or any(
                line.row or line.is_outline for line in first
            )
            first += self._sources.heads_of_tables if has_table else []
            claims = [claim for claims in asked.values() for claim in claims]
            lines, is_whole = self._sources.chosen_for(claims, first, self._room, _PASSAGES_AGAIN), False
        shown = request.shown if needs_report else self._in_context(asked, cited.claims)
        return replace(
            request, lines=lines, shown=shown, asked=asked, rules=rules, has_all_sources=is_whole, remarks=remarks
        )

    def _result_line(self, failed: FailedSum) -> SourceLine:
        result = failed.result
        assert result

        def evidence() -> list[Evidence]:
            cells = [(row, column) for row in range(len(result.rows[:3])) for column in range(len(result.columns[:3]))]
            return [*(result.working(*cell) for cell in cells or [(0, 0)]), *(result.evidence() if result.rows else [])]

        return self._sources.add(f"result: {describe(result, _ROWS_OF_A_RESULT)}", evidence)

    def _batches(self) -> Iterator[Statements]:
        batch: dict[int, list[Claim]] = {}
        room = self._provider.window * _FOR_REPORT
        left = room
        for number, claims in self._statements.items():
            size = self._size({number: claims})
            if batch and (len(batch) == _CLAIMS_PER_REQUEST or size > left):
                yield batch
                batch, left = {}, room
            batch[number], left = claims, left - size
        yield batch

    def _in_context(self, asked: Statements, cited: frozenset[int] = frozenset()) -> Statements:
        """With what each stands under, and the claim before it in its paragraph."""
        report = self._case.report
        above = {holder for claims in asked.values() for holder in report.surroundings(claims[0].block)}
        return {
            number: claims
            for number, claims in self._statements.items()
            if number in asked
            or number in cited
            or claims[0].block in above
            or (number + 1 in asked and asked[number + 1][0].block is claims[0].block)
        }

    @staticmethod
    def _size(statements: Statements) -> int:
        return sum(
            estimate_tokens(f"C000 {claim.label} {claim.text}") for claims in statements.values() for claim in claims
        )


def _parse(request: JudgeRequest, data: Any) -> Answer:
    answer = read_answer(data)
    if request.asked and answer.claims.isdisjoint(request.asked) and not (answer.faults or answer.kept):
        raise ProviderError("the answer skipped its task", retry=True)
    return answer


def _merged(first: Answer, second: Answer, found: Verification, again: JudgeRequest) -> Answer:
    """The first answer, with the second in place of what failed. A failed sum that the judge leaves unmended stays."""
    ruled = second.claims & again.asked.keys()
    failed_sums, failed_faults = [each.sum for each in found.failed_sums], [each.fault for each in found.failed_faults]
    supported = dict(first.supported)
    for number in ruled & second.supported.keys():
        supported[number] = supported.get(number, Citations()) | second.supported[number]
    answered_rules = {*second.kept, *(fault.rule for fault in second.faults)}
    return Answer(
        faults=[
            *(
                f
                for f in first.faults
                if f not in failed_faults or not (f.claim in ruled or (f.rule and f.rule in answered_rules))
            ),
            *(f for f in second.faults if f.kind != "no_report" and (f.claim in again.asked or f.rule in again.rules)),
        ],
        supported=supported,
        sums=[*(each for each in first.sums if each not in failed_sums or ruled.isdisjoint(each.claims)), *second.sums],
        rule_queries={n: sql for n, sql in first.rule_queries.items() if n not in answered_rules} | second.rule_queries,
        opinion=first.opinion | (second.opinion & ruled),
        unsure=first.unsure | (second.unsure & ruled),
        kept=first.kept | {number: claims for number, claims in second.kept.items() if number in again.rules},
    )


def _with(review: Review, found: Verification) -> Review:
    return replace(
        review,
        claims={**review.claims, **found.claims},
        rules=[found.rules.get(number, result) for number, result in enumerate(review.rules, 1)],
        failures=[*review.failures, *found.failures],
        notes=[*review.notes, *found.notes],
    )
