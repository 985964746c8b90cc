"""The one place where a figure is compared with its right value, and where a wrong one gets its severity and words.

A reader, be it code or a judge, chooses the cell or the calculation first. Nothing here looks for one that fits.
"""

from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal

from qualitygate.checks.case import Case
from qualitygate.checks.claims.assessment import Assessment, ClaimFinding, as_doubt
from qualitygate.text.claims import Claim
from qualitygate.text.dates import DateMention
from qualitygate.text.figures import Figure, find_figures, show
from qualitygate.text.wording import direction_of_move
from qualitygate.verdict import Decider, Evidence, LogicIssue, Severity, UnsupportedClaim

_SLIGHT = Decimal("0.02")
"""A measured quantity that is off by less than this share is a MINOR fault."""
_FLOAT_NOISE = Decimal("1e-7")
"""Quote services send 44.91 as 44.90999985, which would tip a half the wrong way."""
_BARE_SIGNS = {"$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN"), "¥": ("JPY", "CNY"), "kr": ("SEK", "NOK", "DKK")}


@dataclass(frozen=True)
class Expected:
    """The right value of a figure."""

    value: Decimal
    evidence: list[Evidence]
    subject: str = ""
    """Such as `the price of Orvex Mills`."""
    working: str = ""
    """The arithmetic, where the value was calculated."""
    text: str = ""
    """As its source writes it, where it was read."""
    slack: Decimal = Decimal(0)
    """How far the true value may lie from `value`, where it rests on rounded numbers."""
    is_move: bool = False
    """Its sign says which way something went, so "fell 3%" needs a negative value."""
    currency: str = ""


def agrees(figure: Figure, value: Decimal, slack: Decimal = Decimal(0)) -> bool:
    """Whether the figure fairly states the value, at the precision shown. A half may round either way."""
    low, high = figure.bounds()
    slack += min(abs(value) * _FLOAT_NOISE, figure.step / 100)
    return figure.agrees_in_sign(value) and low - slack <= abs(value) <= high + slack


def is_within_limit(figure: Figure, value: Decimal) -> bool:
    """Whether it is true as a bound, as "over 5%" is of 9%."""
    size = abs(figure.value)
    return (figure.hedge == "over" and abs(value) > size) or (figure.hedge == "under" and abs(value) < size)


def agrees_with_number(figure: Figure, number: Decimal) -> bool:
    """For a bare number, whose unit a judge has read: 0.064 may be 6.4%, and 412 may be 412p or $412 million."""
    readings = [number, number * figure.scale, *([number * 100] if figure.unit in ("percent", "points") else [])]
    return any(agrees(figure, reading) for reading in readings) or abs(number) == figure.other_reading


def restates(figure: Figure, given: Figure) -> bool:
    """Whether a report's figure says what a source's figure does, in size, unit and currency."""
    if "id" in (figure.form, given.form):
        return figure.text.casefold() == given.text.casefold()
    are_rates = {figure.unit, given.unit} <= {"percent", "points"}
    if not (figure.unit == given.unit or "plain" in (figure.unit, given.unit) or are_rates):
        return False
    if given.unit == "money" and not (fits_currency(figure, given.currency) or fits_currency(given, figure.currency)):
        return False
    # A source may give its sign in words.
    value = given.value if given.signed else given.value.copy_sign(figure.value)
    if given.unit == "plain" and given.scale == 1:
        return agrees_with_number(figure, value) or bool(given.other_reading and agrees(figure, given.other_reading))
    return agrees(figure, value) or (figure.unit == "plain" and agrees(figure, value / given.scale))


def fits_currency(figure: Figure, currency: str) -> bool:
    """A bare "$" may be any dollar."""
    if not (figure.currency and currency) or figure.currency == currency:
        return True
    sign = figure.text.strip("0123456789.,+-−() ").partition(" ")[0]
    return any(sign.lower().startswith(bare) and currency in codes for bare, codes in _BARE_SIGNS.items())


def goes_the_same_way(claim: Claim, figure: Figure, value: Decimal) -> bool:
    return figure.signed or direction_of_move(claim.text, figure.start, figure.end) * value >= 0


def clocks_of(mention: DateMention, now: datetime) -> set[time]:
    """A time as written and, where it names a zone, on the reader's clock."""
    zoned = (datetime.combine(now.date(), clock, mention.zone) for clock in mention.clocks if mention.zone)
    return {*mention.clocks, *(moment.astimezone(now.tzinfo).time() for moment in zoned)}


def falls_on(mention: DateMention, day: date, written: date) -> bool:
    """Whether a date, weekday, month or "tomorrow" can mean that day."""
    if mention.kind == "month":
        return mention.readings[0][0] == day.month and mention.year in (None, day.year)
    if mention.kind == "date" and not mention.year:
        return (day.month, day.day) in mention.readings and mention.weekday in (None, day.weekday())
    return mention.weekday == day.weekday() if mention.kind == "weekday" else day in mention.days(written)


def evaluate(case: Case, claim: Claim, figure: Figure, expected: Expected, code: str, *, is_sure: bool) -> Assessment:
    """Proves the figure or faults it. The fault is only a doubt where the reader is not sure of its reading."""
    is_right_way = not expected.is_move or goes_the_same_way(claim, figure, expected.value)
    is_right_size = agrees(figure, expected.value, expected.slack)
    if is_right_size and is_right_way and fits_currency(figure, expected.currency):
        return Assessment(proved={(figure.start, figure.end): expected.evidence})
    if is_right_way and not is_right_size and is_within_limit(figure, expected.value):
        return Assessment()
    finding = wrong_figure(case, claim, figure, expected, code)
    return Assessment(findings=[finding]) if is_sure else Assessment(doubts=[as_doubt(finding)])


def wrong_figure(
    case: Case, claim: Claim, figure: Figure, expected: Expected, code: str, by: Decider = "code"
) -> ClaimFinding:
    is_slight = goes_the_same_way(claim, figure, expected.value) or not expected.is_move
    severity = severity_of(case, figure, expected.value) if is_slight else "MAJOR"
    span, evidence = claim.locate(figure.start, figure.end), expected.evidence
    if expected.working:
        return LogicIssue(
            type="MATH",
            description=f"{figure.text} is not {expected.subject or 'what the calculation gives'}.",
            agent_said=claim.said,
            correct_answer=expected.working,
            severity=severity,
            span=span,
            code=code,
            evidence=evidence,
            decided_by=by,
        )
    right = expected.text or f"{show(expected.value)} {expected.currency}".strip()
    says = f"{expected.subject} is {right}, not {figure.text}" if expected.subject else f"{right}, not {figure.text}"
    quoted = "" if expected.subject else f": “{evidence[0].quote}”"
    return UnsupportedClaim(
        claim=claim.said,
        source_says=says + quoted,
        severity=severity,
        span=span,
        code=code,
        evidence=evidence,
        decided_by=by,
    )


def severity_of(case: Case, figure: Figure, value: Decimal) -> Severity:
    """MINOR for a measured quantity that is slightly off, unless a rule's limit lies between it and the truth."""
    is_whole = figure.unit == "plain" and figure.step == 1 and value == value.to_integral_value()
    if is_whole or figure.form in ("id", "year", "ordinal") or not figure.agrees_in_sign(value):
        return "MAJOR"
    low, high = sorted((abs(figure.value), abs(value)))
    limits = (abs(limit.value) for rule in case.rules for limit in find_figures(f"{rule.say} ; {rule.when or ''}"))
    is_slight = 0 < figure.error(value) < _SLIGHT and not any(low <= limit <= high for limit in limits)
    return "MINOR" if is_slight and not agrees(figure, value) else "MAJOR"
