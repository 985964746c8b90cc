"""Any percentage change over a limit must follow from two prices. A source that merely states it is not enough."""

import re

from qualitygate.checks.case import Case
from qualitygate.portfolio.amounts import UNKNOWN, Amount, with_separators
from qualitygate.portfolio.build import Holding, Portfolio
from qualitygate.text.claims import Claim
from qualitygate.text.figures import Figure, find_figures
from qualitygate.text.vocabulary import word_set
from qualitygate.text.wording import direction, is_negated, reservations
from qualitygate.text.words import words
from qualitygate.verdict import AddedFinding, AddedResult, ClaimResult

_CHANGE = word_set("change chg move moved return gain loss day daily today")
_PRICED = word_set("share shares stock stocks portfolio index fund")
_NOT_A_PRICE = word_set("""
    revenue revenues sales earnings eps profit profits income margin margins volume dividend dividends yield weight
    weighting allocation target threshold limit rule guidance orders users subscribers deliveries costs spending stake
    inflation unemployment wages exports imports output production
""")
_LONGER_THAN_A_DAY = word_set("""
    week weekly weeks month monthly months quarter year years ytd mtd since cost total overall unrealised unrealized
    purchase days sessions high low peak 1w 1m 3m 1y
""")
_NEARBY_CHARACTERS = 45
# "Gannet jumped", "GNT:", or a cell that holds the figure alone.
_NAME_AND_VERB = re.compile(r"(?:^|\b[A-Z]\w*\W+(?:(?:is|was|has) )?(?:[a-z]+ )?(?:by )?)$")


def verify_changes(case: Case) -> AddedResult:
    result = AddedResult(name="large-changes", agent=case.settings.agent, checked_at=case.now)
    portfolio, limit = case.portfolio, case.settings.verify_changes_over or 0
    outcomes = {outcome.span: outcome for outcome in case.outcomes}
    examined = 0
    for claim in case.report.claims:
        outcome = outcomes.get(claim.span)
        # One fault gives one finding.
        if reservations(claim.text) or (outcome and outcome.state in ("flagged", "exempt")):
            continue
        for figure in claim.figures:
            if figure.unit != "percent" or abs(figure.value) <= limit:
                continue
            subject = _subject(portfolio, claim, figure)
            is_unheld = case.settings.kind == "financial" and _NAME_AND_VERB.search(claim.text[: figure.start][-80:])
            if _is_price_change(claim, figure, is_priced=bool(subject or is_unheld)):
                examined += 1
                result.issues += filter(None, [_verify(claim, figure, subject, outcome)])
    result.details["changes"] = examined
    return result


def _subject(portfolio: Portfolio, claim: Claim, figure: Figure) -> Holding | None:
    """The name nearest before the figure; else the first after it; else that of its row or heading."""
    if before := portfolio.mentions(claim.text[: figure.start]):
        return before[-1]
    block = claim.block
    around = [claim.text, block.text * (block.kind != "paragraph"), *(heading.text for heading in block.headings[-1:])]
    return next((named[0] for text in around if (named := portfolio.mentions(text))), None)


def _near(claim: Claim, figure: Figure) -> str:
    return f"{claim.label} {claim.text[max(figure.start - _NEARBY_CHARACTERS, 0) : figure.end + _NEARBY_CHARACTERS]}"


def _is_price_change(claim: Claim, figure: Figure, *, is_priced: bool) -> bool:
    before = claim.text[max(figure.start - _NEARBY_CHARACTERS, 0) : figure.start]
    after = words(claim.text[figure.end : figure.end + _NEARBY_CHARACTERS])[:2]
    close = [*words(claim.label.replace("_", " ")), *words(before), *after]
    if _NOT_A_PRICE.intersection(close) or after[:1] == ["of"] or is_negated(before):
        return False
    is_change = figure.signed or _CHANGE.intersection(close) or any(map(direction, close))
    return bool(is_change and (is_priced or _PRICED.intersection(close)))


def _verify(claim: Claim, figure: Figure, subject: Holding | None, outcome: ClaimResult | None) -> AddedFinding | None:
    move = _move_of_the_day(subject) if subject else UNKNOWN
    way = 0 if figure.signed else direction(" ".join(words(claim.text[: figure.start])[-3:]))
    if move and figure.matches(move.value) and figure.agrees_in_sign(move.value) and way * move.value >= 0:
        return None
    is_longer = _LONGER_THAN_A_DAY.intersection(words(_near(claim, figure).replace("_", " "))) or claim.dates
    if outcome and (is_longer or not subject or move) and _was_recalculated(figure, outcome):
        return None
    span = claim.locate(figure.start, figure.end)
    said = f"{subject.label}: {claim.text}" if subject and not claim.text[: figure.start].strip() else claim.text
    if subject and move and not is_longer:
        message = f"The raw prices give {with_separators(move.value, 2)}% for {subject.label}"
        evidence = move.evidence(f"{subject.label}, change")
        return AddedFinding(
            severity="MAJOR", code="change.other_value", span=span, subject=said, message=message, evidence=evidence
        )
    message = f"The sources hold no two prices from which {figure.text} follows"
    return AddedFinding(severity="WARNING", code="change.unverified", span=span, subject=said, message=message)


def _move_of_the_day(holding: Holding) -> Amount:
    """Unknown where the previous close was only worked back from a stated change."""
    previous = holding["previous_close"]
    if previous.working and not holding.splits:
        return UNKNOWN
    return (holding["price"] - previous).percent_of(previous)


def _was_recalculated(figure: Figure, outcome: ClaimResult) -> bool:
    """Whether the logic audit reached this figure by arithmetic, as it does for a week's or a portfolio's change."""
    results = (find_figures(item.arithmetic.rpartition("=")[2]) for item in outcome.evidence if item.arithmetic)
    return any(found and figure.matches(found[0].value) for found in results)
