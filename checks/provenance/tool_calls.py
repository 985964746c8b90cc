"""What an agent's tool calls say about its report, whatever the report claims."""

from qualitygate.checks.case import Case
from qualitygate.checks.claims.assessment import Assessments
from qualitygate.sources.trace import TracePart
from qualitygate.text.figures import find_figures
from qualitygate.text.words import stems

_MOST_NAMED = 10
_MOST_HIDDEN = 3
# A summary keeps at least this share of the figures or words of its material; an answer to mere instructions does not.
_LEAST_FROM_PROMPT = 1 / 3


def failed_calls(case: Case) -> list[str]:
    """The calls that were never made good. Each keeps the run from green."""
    failures = [part.failure for part in case.sources if isinstance(part, TracePart) and part.failure]
    more = [f"{len(failures) - _MOST_NAMED} more calls failed"] if len(failures) > _MOST_NAMED else []
    return [*(f"the call {failure}" for failure in failures[:_MOST_NAMED]), *more]


def hidden_from_view(case: Case) -> str:
    """What the agent saw and its trace does not show; empty where there is nothing."""
    hidden = list(dict.fromkeys(what for source in case.sources for what in source.hidden))
    return "; ".join(hidden[:_MOST_HIDDEN]) + f"; and {len(hidden) - _MOST_HIDDEN} more" * (len(hidden) > _MOST_HIDDEN)


def nothing_behind(case: Case, assessments: Assessments) -> list[str]:
    """Why the report has no source at all, where a trace is all there is and no call in it succeeded.

    One that is borne out for the most part, as "the service was down" is by the error, has one.
    """
    readable = [source for source in case.sources if not source.error]
    parts = [source for source in readable if isinstance(source, TracePart)]
    if not parts or len(parts) < len(readable) or any(part.hidden for part in parts):
        return []
    # An empty result can back "no mail today", but beside a failure it is more likely that of `mkdir`.
    has_failure = any(part.failure for part in parts)
    if any(part.is_result and (part.documents or not has_failure) for part in parts):
        return []
    factual = [each.is_confirmed for each in assessments.values() if not each.is_exempt]
    if 2 * sum(factual) > len(factual) or _draws_on_prompt(case, [part for part in parts if part.is_prompt]):
        return []
    what = (
        "none of the agent's tool calls gave it anything"
        if has_failure
        else "the agent used no tool to look anything up"
    )
    return [f"{what}, and its prompt does not hold what the report states"]


def _draws_on_prompt(case: Case, prompts: list[TracePart]) -> bool:
    documents = [document for part in prompts for document in part.documents]
    if any(document.tables or document.kind == "message" for document in documents):
        return True
    text = "\n".join(document.text for document in documents)
    words = {stem for claim in case.report.claims for stem in claim.stems}
    figures = {figure.value for claim in case.report.claims for figure in claim.figures}
    shared = figures.intersection(figure.value for figure in find_figures(text))
    has_words = len(words.intersection(stems(text))) >= _LEAST_FROM_PROMPT * len(words)
    return (has_words or len(shared) >= _LEAST_FROM_PROMPT * len(figures)) if shared else has_words and not figures
