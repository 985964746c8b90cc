"""Counts of holdings: `all seven stocks`, `four of six fell`, `three risers`."""

import re
from decimal import Decimal

from qualitygate.checks.market.language.lexicon import COMPARATORS, DIRECTIONS, MOVE_NOUNS, SUPERLATIVES
from qualitygate.checks.market.language.phrase import meaningful
from qualitygate.checks.market.language.sentences import Clause, Sentence
from qualitygate.checks.market.language.tokens import Token, are_known, are_plain, has, says
from qualitygate.checks.market.proofs.bench import Bench, listed
from qualitygate.checks.market.subjects import Subject
from qualitygate.portfolio.amounts import Amount
from qualitygate.portfolio.periods import DAY
from qualitygate.text.vocabulary import word_set
from qualitygate.verdict import Evidence

_MOVED = (*DIRECTIONS, "risers", "fallers")
_NOUNS = ("holding", "risers", "fallers", "sector")
_FUND = re.compile(r"\b(?:ETF|ETC|fund|trust|bond|index|REIT)\b", re.I)
_GRADED = word_set("again by standout notable clear little big small sharp")
_MOST_HOLDINGS = 200
_INVISIBLE = Decimal("0.05")


def find_counts(bench: Bench, sentence: Sentence) -> None:
    """Marks each number that counts some of the holdings, and settles those that count them all."""
    for clause in sentence.clauses:
        for at, token in enumerate(clause.tokens):
            if token.is_checked or token.whole_number is None or token.whole_number > _MOST_HOLDINGS:
                continue
            before, after = meaningful(clause.tokens[:at])[-1:], meaningful(clause.tokens[at + 1 :])
            group = next((word.subject for word in after[:1] if word.subject and word.subject.kind == "group"), None)
            has_noun = (
                bool(group)
                or has(after[:1], *_NOUNS)
                or (
                    has(after[:1], "quantity")
                    and (bool(clause.count) or (has(after[1:2], *DIRECTIONS) and not clause.subject))
                )
            )
            is_field = sentence.is_cell and not sentence.row and not after and clause.has("holding", *_MOVED)
            is_bare = (
                not after
                or has(after[:1], *DIRECTIONS, "flat", "price")
                or says(after[:1], ["of"])
                or has(before, "rest")
            )
            if not (has_noun or is_field or (is_bare and not sentence.is_cell)) or has(
                before, "to", *COMPARATORS, "best", "worst"
            ):
                continue
            is_of = says(before, ("of", "all", "across")) or says(
                clause.tokens[max(0, at - 1) : at], ("/", "your", "the")
            )
            is_total = is_of or has(before, "own") or (is_field and not clause.has(*_MOVED))
            movers = bench.cast.risers if has(after[:1], "risers") else bench.cast.fallers
            if has(after[:1], "risers", "fallers") and len(movers.members) == token.whole_number:
                names = ", ".join(item.label for item in movers.members[:12])
                bench.confirm(sentence, token, [Evidence(arithmetic=f"{token.whole_number} {after[0].text}: {names}")])
            elif is_total and not has(after[:1], "risers", "fallers"):
                _prove_total(bench, sentence, clause, token, group, _names_them_all(bench, after, group))
            elif token.figure or has(after[:1], "holding", *_MOVED) or has(after[1:2], "figure"):
                clause.count = clause.count or token


def prove_score(bench: Bench, sentence: Sentence, clause: Clause) -> None:
    """`Gainers beat losers four to three`."""
    sides = [word for word in clause.tokens if word.has("risers", "fallers") or word.text in ("advances", "declines")]
    trios = zip(clause.tokens, clause.tokens[1:], clause.tokens[2:], strict=False)
    score = next(((a, b) for a, link, b in trios if link.text == "to" and a.whole_number and b.whole_number), None)
    if not score or len(sides) != 2 or sides[0].way == sides[1].way or len(bench.timing.meant(sentence, clause)) > 1:
        return
    one, other = (bench.facts.moved(bench.cast.whole, side.way, DAY) for side in sides)
    if one is None or other is None:
        return
    first, second, (said_first, said_second) = len(one), len(other), (token.whole_number or 0 for token in score)
    evidence = [Evidence(arithmetic=f"{first} {sides[0].text}, {second} {sides[1].text}")]
    if first * said_second == second * said_first:
        for token in (*score, *sides, *(word for word in clause.tokens if word.has("beat"))):
            bench.confirm(sentence, token, evidence)
    else:
        problem = f"it is {first} to {second}", evidence[0].arithmetic
        bench.refute(sentence, list(score), "count", "MATH", problem, evidence)


def _names_them_all(bench: Bench, nouns: list[Token], group: Subject | None) -> bool:
    """`Holdings` is all of them. So is `stocks`, unless some are funds."""
    if group or has(nouns[1:2], "holding", *SUPERLATIVES):
        return bool(group)
    has_funds = any(_FUND.search(item.name) for item in bench.portfolio.holdings)
    return says(nouns[:1], ("holdings", "positions")) or (
        says(nouns[:1], ("stocks", "shares", "names")) and not has_funds
    )


def _prove_total(
    bench: Bench, sentence: Sentence, clause: Clause, token: Token, group: Subject | None, has_noun: bool
) -> None:
    cast, count = bench.cast, token.whole_number
    securities = tuple(item for item in bench.portfolio.instruments if item.kind == "security")
    described = [clause.subject] if clause.subject and len(clause.subject.members) > 1 else []
    candidates = [group] if group else [cast.whole, Subject("group", "all", securities), *described]
    whole = next((subject for subject in candidates if len(subject.members) == count), candidates[0])
    names = ", ".join(item.label for item in whole.members[:12])
    evidence = [Evidence(place=whole.label, arithmetic=f"{len(whole.members)} holdings: {names}")]
    if len(whole.members) == count:
        bench.confirm(sentence, token, evidence)
        if (
            says(clause.tokens[: clause.tokens.index(token)][-1:], ("the", "of", "your"))
            and not clause.subject
            and not clause.count
        ):
            clause.subject = whole
        return
    lead = clause.tokens[: clause.tokens.index(token)][-3:]
    is_of_all = says(lead, ("all", "your", "hold", "own")) or (bool(clause.count) and says(lead, ["of"]))
    is_of_some = not group and any(len(other.members) == count for other in (*cast.groups, *cast.currencies))
    is_of_some |= clause.has("sector", "rest") or count == len(sentence.named) or (clause.is_own and not group)
    is_plain = has_noun and (count or 0) <= 2 * len(whole.members) and are_known(clause.tokens) and bench.is_complete
    if is_plain and is_of_all and not is_of_some and not clause.is_supposed:
        problem = f"there are {len(whole.members)}, not {token.text}", evidence[0].arithmetic
        bench.refute(sentence, [token], "count", "MATH", problem, evidence)


def prove_count(bench: Bench, sentence: Sentence, clause: Clause) -> None:
    token = clause.count
    if not token or token.is_checked or clause.has(*COMPARATORS):
        return
    words = [*meaningful(clause.tokens[clause.tokens.index(token) + 1 :]), *(w for w in clause.tokens if w.in_label)]
    words = words[: next((at for at, word in enumerate(words) if word.whole_number and not word.is_checked), None)]
    said = next((word for word in words if word.has(*_MOVED, "flat")), None)
    is_of_group = clause.subject and clause.subject.kind == "group" and clause.subject in sentence.subjects
    group = clause.subject if clause.subject and is_of_group else bench.cast.whole
    if clause.has("rest") or not said:
        _prove_rest(bench, sentence, clause, token, group)
        return
    periods = bench.timing.meant(sentence, clause)
    tallies = [tally for period in periods if (tally := bench.facts.moved(group, said.way, period)) is not None]
    if not tallies:
        return
    tally = next((tally for tally in tallies if len(tally) == token.whole_number), tallies[0])
    verb = {1: "rose", -1: "fell", 0: "did not move"}[said.way]
    truth = f"{len(tally)} of {len(group.members)} {verb}" + f": {listed(tally, '%')}" * bool(tally)
    evidence = [
        Evidence(arithmetic=truth),
        *(cell for move in list(tally.values())[:1] for cell in move.evidence()[1:]),
    ]
    if len(tally) == token.whole_number:
        bench.confirm(sentence, token, evidence)
        said.is_checked = True
        members = tuple(item for subject in tally for item in subject.members)
        sentence.hand_on(clause, Subject("group", f"the {len(tally)} that {verb}", members), is_named=False)
    elif (
        said.way
        and (_is_a_tally(sentence, words) or _is_too_many(bench, sentence, token, tallies))
        and _is_exhaustive(clause, words, said)
        and not _is_count_of_visible(tally, token)
    ):
        problem = f"{len(tally)} {verb}, not {token.text}", truth
        bench.refute(sentence, [token, said], "count", "MATH", problem, evidence)


def _prove_rest(bench: Bench, sentence: Sentence, clause: Clause, token: Token, group: Subject) -> None:
    """`The other five`: all but those just named."""
    earlier = [item for other in sentence.earlier[-1:] for item in other.named]
    rests = [bench.cast.rest(named) for named in (sentence.named, earlier + sentence.named)]
    for subject in rests if clause.has("rest") else [group]:
        if len(subject.members) == token.whole_number:
            bench.confirm(sentence, token, [Evidence(arithmetic=f"{len(subject.members)} holdings")])
            if clause.has("rest"):
                clause.subject, clause.is_named = subject, True
            return


def _is_a_tally(sentence: Sentence, words: list[Token]) -> bool:
    """It is out of the whole, as in `four of the six`, or one of two sides, as in `four rose and two fell`."""
    is_graded = any(w.text in _GRADED or (w.text.endswith("ly") and w.text != "only") for w in sentence.tokens)
    counting = [clause for clause in sentence.clauses if clause.count or clause.has("risers", "fallers")]
    ways = [word.way for clause in counting for word in clause.tokens if word.has(*_MOVED)]
    is_of_the_whole = (says(words[:1], ["of"]) and has(words[:3], "figure")) or (
        says(sentence.tokens[:1], ["of"])
        and sentence.clauses[0].subject is not None
        and sentence.clauses[0].subject.is_whole
    )
    return not is_graded and (is_of_the_whole or sorted(ways) == [-1, 1])


def _is_too_many(bench: Bench, sentence: Sentence, token: Token, tallies: list[dict[Subject, Amount]]) -> bool:
    """`Three holdings fell` may leave some out, but cannot count more than did."""
    is_alone = len(sentence.clauses) == 1 and token is sentence.tokens[0] and are_plain(sentence.tokens)
    is_over = (token.whole_number or 0) > max(map(len, tallies))
    return is_alone and is_over and bench.is_complete and says(sentence.tokens[1:2], ("holdings", "positions"))


def _is_exhaustive(clause: Clause, words: list[Token], said: Token) -> bool:
    """Whether it counts all that moved that way, and not just some that did so sharply or again."""
    rest = clause.tokens[clause.tokens.index(said) + 1 :]
    path = [*words[: words.index(said)], *rest[:1]]
    is_qualified = not are_known(path) or has(path, *SUPERLATIVES, "sector", "not") or clause.has("since", "they")
    is_qualified |= said.text.endswith(" day") or said.text in MOVE_NOUNS
    is_measured = any(word.figure and not word.whole_number for word in rest[:2])
    return not (is_qualified or is_measured or clause.is_supposed or clause.has("company_news"))


def _is_count_of_visible(tally: dict[Subject, Amount], token: Token) -> bool:
    """Readers count a move that rounds to nothing as no move."""
    return sum(abs(move.value) >= _INVISIBLE for move in tally.values()) == token.whole_number
