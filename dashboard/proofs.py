"""What a tap on a doubt, a reported miss or a claim shows."""

from dataclasses import dataclass

from qualitygate.learning.misses import Miss
from qualitygate.verdict import ClaimResult, Doubt, Evidence, Span, Verdict

_WEAK_JUDGES = ("none", "local")


@dataclass(frozen=True)
class DoubtCard:
    doubt: Doubt
    sentence: str = ""
    part: str = ""
    """The words of the sentence that are in doubt."""


@dataclass(frozen=True)
class MissCard:
    """All that the user has reported of one sentence, or one omission."""

    span: Span | None
    misses: list[Miss]


class ClaimProofs:
    """Many claims rest on the same cells, so each piece of evidence is written once and named by its number."""

    def __init__(self, claims: dict[str, ClaimResult]) -> None:
        self.evidence: list[Evidence] = []
        self._numbers: dict[str, int] = {}
        self.by_claim = {
            key: [claim.span, _outcome(claim), claim.open_words, [self._number(item) for item in claim.evidence]]
            for key, claim in claims.items()
        }

    def _number(self, evidence: Evidence) -> int:
        number = self._numbers.setdefault(evidence.model_dump_json(), len(self.evidence))
        if number == len(self.evidence):
            self.evidence.append(evidence)
        return number


def _outcome(claim: ClaimResult) -> str:
    if claim.state == "confirmed":
        return "The judge confirmed this." if claim.decided_by == "model" else "Code confirmed this."
    if claim.why:
        return claim.why[0].upper() + claim.why[1:] + "." * claim.why[-1].isalnum()
    if claim.decided_by == "model":
        return "The judge read this, and could neither confirm nor fault it."
    if claim.evidence:
        return "A part of this stands in the sources. Code could not settle the rest, and no judge did."
    return "Code could not match this to the sources, and no judge settled it."


def advice_on_unconfirmed(verdict: Verdict) -> str:
    advice = "Nothing shows that it is wrong. Check it against the sources before you act on it."
    if verdict.judge.error:
        return f"{advice} The judge failed this time, so running the agent again may settle it."
    if verdict.judge.name in _WEAK_JUDGES:
        return f"{advice} A judge that can follow instructions, such as Claude, can settle more claims like this."
    return f"{advice} If the agent had it from elsewhere, add that to its sources."
