"""Tasks, tickets, chat and forecasts: records that hold prose and a time, and are still rows and not articles."""

from typing import Literal

from qualitygate.sources import columns
from qualitygate.sources.columns import names
from qualitygate.sources.fields import ARTICLE, MESSAGE, FieldLookup, Tree

EntryKind = Literal["task", "chat", "forecast"]

_STATE = names("status state checked completed iscompleted done isdone completedat resolved resolution")
_DUE = names("due duedate dueon dueat duedatetime deadline")
_ASSIGNED = names("assignee assignees assignedto assigneeid assignments")
_PLANNED = (*_DUE, *_ASSIGNED, *names("priority urgency severity issuetype"))
_PUBLISHED = names("published publishedat datepublished pubdate")
_SAID = names("text content message body")
_OF_A_CHAT = names(
    "ts threadts channel channelid channelname channelidentity chat chatid room roomid fromid mentioneveryone"
)
_WEATHER_WORDS = frozenset(names("temperature temp precipitation humidity"))


def entry_kind(fields: dict[str, Tree]) -> EntryKind | None:
    record = FieldLookup(fields)
    is_mail = record.has(MESSAGE.sender) and bool(record.text(MESSAGE.subject) or "@" in record.text(MESSAGE.sender))
    # Mails and advisories have a state and a priority too, but nobody is assigned to them.
    needs_owner = is_mail or record.has((*MESSAGE.subject, *_PUBLISHED))
    if record.has(_STATE) and record.has(_ASSIGNED if needs_owner else _PLANNED):
        return "task"
    if is_mail or record.has(ARTICLE.priced):
        return None
    if record.has(_DUE) and not (needs_owner or record.has(ARTICLE.url)):
        return "task"
    is_chat = record.has(_OF_A_CHAT) or (record.has(("user", "username")) and record.text(("type",)) == "message")
    if is_chat and record.has(_SAID) and not record.text(ARTICLE.title + MESSAGE.subject):
        return "chat"
    return "forecast" if any(not _WEATHER_WORDS.isdisjoint(columns.field_words(name)) for name in fields) else None
