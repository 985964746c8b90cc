"""The parts of a report that arrange it and state nothing: plain headings, labels and the agent's own ratings."""

import re
from datetime import date

from qualitygate.checks.case import Case
from qualitygate.checks.claims.assessment import Assessment, Assessments
from qualitygate.checks.claims.evaluator import falls_on
from qualitygate.text.claims import Block, Claim
from qualitygate.text.vocabulary import ALERT_WORDS, FUNCTION_WORDS, LAYOUT_WORDS, OWN_RATINGS
from qualitygate.text.wording import key_words, names_a_period
from qualitygate.text.words import any_of, words

PRIORITY_CODE = re.compile(r"(?<![\w./-])P([0-4])(?![\w-]|[.,]\d)")
_LABEL = re.compile(rf"(?:\W*(?:P[0-4]|(?i:{any_of(ALERT_WORDS)}))\s*[:\])·|—–]\s*)+")
_GREETING = re.compile(r"(?:Good morning|Morning|Hello|Hi)(?:,? [A-Z]\w+)?[.!,]?")
_SHORT_RATING = 2
"""Words, as in "very high". A longer cell gives reasons, and those are claims."""
_JOINING_WORDS = FUNCTION_WORDS - {"up", "over", "out", "off"}
"""All but those that make a claim of "Portfolio up"."""
_EXEMPT = Assessment(is_exempt=True)


def read_layout(case: Case) -> Assessments:
    return {claim: _EXEMPT for claim in case.report.claims if _states_nothing(claim, case.today)}


def _states_nothing(claim: Claim, today: date) -> bool:
    if claim.label:
        is_rating = is_own_rating(claim.label) and len(words(claim.text)) <= _SHORT_RATING
        return is_rating or not any(map(str.isalnum, claim.text)) or bool(PRIORITY_CODE.fullmatch(claim.text))
    if _GREETING.fullmatch(claim.text):
        return True
    is_label = claim.block.kind == "heading" or claim.text.endswith(":")
    if not is_label or not all(falls_on(mention, today, today) for mention in claim.dates):
        return False
    return is_layout(without_dates(claim))


def is_own_rating(label: str) -> bool:
    """Whether a column or key holds the agent's own label or score."""
    return label in OWN_RATINGS or key_words(label).removesuffix(" score") in OWN_RATINGS


def is_layout(text: str) -> bool:
    """Whether it is made of words such as "Today's portfolio summary" alone."""
    found = set(words(PRIORITY_CODE.sub(" ", text))) - _JOINING_WORDS
    return found <= LAYOUT_WORDS


def without_dates(claim: Claim) -> str:
    text = claim.text
    for mention in reversed(claim.dates):
        text = f"{text[: mention.start]} {text[mention.end :]}"
    return text


def start_after_label(claim: Claim) -> int:
    """Where the claim's own words start, after a label such as `ALERT:` or `[P0]`."""
    return label.end() if (label := _LABEL.match(claim.text)) else 0


def speaks_of_another_time(case: Case, block: Block, day: date | None) -> bool:
    """Whether the block, or what it stands under, names a period or any day but that one and today."""
    key = (block, day)
    known = case.derive(_times_seen)
    if key not in known:
        days = [each for each in (day, case.today) if each]
        mentions = (mention for claim in block.claims for mention in claim.dates if mention.kind != "time")
        around = case.report.surroundings(block)
        known[key] = (
            names_a_period(block.text if block.kind not in ("row", "object") else "")
            or not all(any(falls_on(mention, each, case.today) for each in days) for mention in mentions)
            or (bool(around) and speaks_of_another_time(case, around[0], day))
        )
    return known[key]


def _times_seen(_: Case) -> dict[tuple[Block, date | None], bool]:
    return {}


def has_plain_surroundings(case: Case, block: Block) -> bool:
    """Whether nothing above the block could give its figures another meaning, as "Targets" or "Last week" would."""
    above = case.report.surroundings(block)
    if above and speaks_of_another_time(case, above[0], None):
        return False
    nearest = next((holder for holder in above if holder.kind != "paragraph" or holder.text.endswith(":")), None)
    return not nearest or is_layout(key_words(nearest.key) or " ".join(map(without_dates, nearest.claims)))
