"""The freshness of a mailbox: that of its newest message, or of the gate's own fetch."""

from collections import defaultdict
from datetime import timedelta

from qualitygate.checks.freshness.roles import date_of
from qualitygate.checks.freshness.survey import Survey
from qualitygate.sources.model import Document, Stamp


def check_mail(survey: Survey, messages: list[Document]) -> None:
    used = {message: claims[0] for message in messages if (claims := survey.reliance.claims_about(message))}
    if not messages or not (used or survey.case.settings.kind == "email"):
        return
    stamps = {message: survey.facts(message).fetched_at or date_of(survey, message) for message in messages}
    if not any(stamps.values()):
        survey.count(None, len(messages))
        evidence = [message.evidence for message in messages[:3]]
        survey.flag("undated", "the mailbox", None, "none of its messages has a date", evidence)
        return
    survey.flag_undated({message: claim.span for message, claim in used.items() if not stamps[message]})
    boxes: dict[timedelta | None, list[tuple[Stamp, Document]]] = defaultdict(list)
    for message, stamp in stamps.items():
        if stamp:
            boxes[survey.facts(message).max_age].append((stamp, message))
    for limit, box in boxes.items():
        # A sender's wrong clock must not freshen an old mailbox.
        past = [entry for entry in box if not survey.is_in_future(entry[0])]
        stamp, message = max(past or box, key=lambda entry: survey.case.moment(entry[0]))
        survey.check_age("mail", "the mailbox's newest message", stamp, limit, message.evidence, None)
        survey.count(None, len(box) - 1)
