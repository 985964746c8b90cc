"""Recognises the articles and mails among the objects of a JSON file and the rows of a table."""

from collections.abc import Iterable
from datetime import datetime
from itertools import islice

from qualitygate.errors import GateError
from qualitygate.sources import columns, shapes
from qualitygate.sources.bodies import add_bodies, keep_other_fields, place_within
from qualitygate.sources.calendar_exports import exported_event, is_event
from qualitygate.sources.dating import date_by_tables
from qualitygate.sources.entries import entry_kind
from qualitygate.sources.fields import ARTICLE, MESSAGE, FieldLookup, Tree, field_text
from qualitygate.sources.file import File
from qualitygate.sources.grid import Row, row_text, unsettled_number
from qualitygate.sources.model import Document, Passage, Stamp, Table
from qualitygate.sources.passages import add_paragraph, add_title
from qualitygate.sources.stamps import count_back, with_clock
from qualitygate.sources.tidying import tidy, tidy_cells, without_tags

_SAMPLE = 8
_PARTS_OF_A_MAIL = (
    *MESSAGE.sender,
    *MESSAGE.body,
    *(key for key in MESSAGE.recipients if not key.startswith("cc")),
    *columns.names("payload raw attachments internaldate internetmessageheaders"),
)
_LONGEST_TITLE = 120


def is_document(fields: dict[str, Tree]) -> bool:
    return is_named_document(fields) or (_has_document_shape(fields) and not _is_entry(fields))


def is_named_document(fields: dict[str, Tree]) -> bool:
    """Whether the names of its fields alone show a mail or an article."""
    record = FieldLookup(fields)
    return (_is_message(record) or _is_article(record)) and not _is_entry(fields)


def _is_entry(fields: dict[str, Tree]) -> bool:
    return bool(entry_kind(fields)) or is_event(FieldLookup(fields))


def are_documents(alike: Iterable[dict[str, Tree]]) -> bool:
    """Of records with the same fields. Some mails and notes are too short to show what they are."""
    sample = list(islice(alike, _SAMPLE))
    return bool(sample) and sum(map(is_document, sample)) * 3 >= len(sample)


def record_document(
    file: File, fields: dict[str, Tree], place: str, day_first: bool | None = None, asked: Stamp | None = None
) -> Document:
    """The article or mail that an object stands for. `asked` is when the service gave this answer."""
    record, leaves = FieldLookup(fields), shapes.leaves_of(fields)
    is_article = _is_article(record) and record.has(ARTICLE.url) and not record.has(MESSAGE.subject)
    if _is_message(record) or (not is_article and shapes.has_mail_shape(leaves)):
        return _message(file, fields, record, leaves, place, day_first)
    if not _is_article(record) and len(leaves) < shapes.MOST_LEAVES:
        record = FieldLookup(shapes.flattened(leaves))
    shapes.complete_article(record, leaves)
    document = _article(file, record, place, day_first)
    if asked and not document.published:
        document.published = count_back(record.text(ARTICLE.published), asked)
    keep_other_fields(document, fields, record.all(ARTICLE.body + ARTICLE.summary))
    return document


def _message(
    file: File, fields: dict[str, Tree], record: FieldLookup, leaves: shapes.Leaves, place: str, day_first: bool | None
) -> Document:
    from qualitygate.sources.mail import message_document, parse_message
    from qualitygate.sources.mail_exports import exported_message

    if not record.has(MESSAGE.subject) and (whole := shapes.whole_mail(leaves)):
        document = message_document(file, parse_message(whole.encode()), place)
        keep_other_fields(document, fields, [leaf for leaf in leaves if leaf[1] == whole])
        return document
    shapes.complete_mail(record, leaves)
    document = exported_message(file, record, place, day_first)
    keep_other_fields(document, fields, record.all(_PARTS_OF_A_MAIL))
    return document


def add_event(calendar: Document, fields: dict[str, Tree], place: str, day_first: bool | None, zone: str = "") -> None:
    try:
        calendar.events.append(exported_event(fields, place, day_first, zone))
    except GateError as error:
        calendar.unread.append(f"{place}: {error}")


def tabular_documents(file: File, tables: list[Table], notes: list[Row]) -> list[Document]:
    """A spreadsheet is one data document, but for its tables of mails or articles."""
    documents = []
    data = Document("data", file.source)
    for table in tables:
        first = dict[str, Tree](zip(table.columns, table.rows[0], strict=True)) if table.rows else {}
        records = (dict[str, Tree](zip(table.columns, row, strict=True)) for row in table.rows)
        if is_event(FieldLookup(first)):
            for fields, place in zip(records, table.places, strict=True):
                add_event(data, fields, place, table.day_first)
            data.is_timeless = True
        elif are_documents(dict(zip(table.columns, row, strict=True)) for row in table.rows):
            for fields, place in zip(records, table.places, strict=True):
                documents.append(record_document(file, fields, place, table.day_first))
        elif table.rows:
            if reason := unsettled_number(table):
                raise GateError(reason)
            data.tables.append(tidy_cells(table))
            data.is_timeless |= entry_kind(first) == "task"
            data.is_chat |= entry_kind(first) == "chat"
        else:
            add_paragraph(data, ", ".join(filter(None, table.columns)), "header")
    for note in notes:
        if len(text := tidy(row_text(note))) < _LONGEST_TITLE:  # a title, which may hold full stops of its own
            data.passages.append(Passage(text, file.source, note.place))
        else:
            add_paragraph(data, text, note.place)
    if notes and data.tables and data.tables[0].title.startswith(row_text(notes[0])):
        add_title(data, row_text(notes[0]), notes[0].place)
    return [*documents, date_by_tables(data)] if data.tables or data.is_timeless or not documents else documents


def _has_document_shape(fields: dict[str, Tree]) -> bool:
    leaves = shapes.leaves_of(fields)
    if len(leaves) >= shapes.MOST_LEAVES or not (shapes.has_mail_shape(leaves) or shapes.has_article_shape(leaves)):
        return False
    # An envelope has the shape of what it carries. It counts as part of one item that has no time of its own.
    waiting, undated = list(fields.values()), 0
    for value in waiting:
        if isinstance(value, list):
            waiting += value
        elif isinstance(value, dict):
            inner = shapes.leaves_of(value)
            if not (is_named_document(value) or shapes.has_mail_shape(inner) or shapes.has_article_shape(inner)):
                waiting += value.values()
            elif shapes.times_in(inner) or shapes.whole_mail(inner) or not shapes.times_in(leaves):
                return False
            else:
                undated += 1
    return undated < 2


def _is_message(record: FieldLookup) -> bool:
    if record.has(("threadid", "labelids")) and record.has(("payload", "raw", "snippet")):
        return True
    if not record.has(MESSAGE.sender + MESSAGE.sender_name):
        return False
    return record.has(MESSAGE.subject) or (record.has(MESSAGE.body) and "@" in record.text(MESSAGE.sender))


def _is_article(record: FieldLookup) -> bool:
    if record.has(ARTICLE.priced) or record.has(("items", "entries", "articles", "results")):
        return False
    has_text, is_dated, has_url = (
        record.has(ARTICLE.body + ARTICLE.summary),
        record.has(ARTICLE.published),
        record.has(ARTICLE.url),
    )
    if record.has(ARTICLE.title):
        has_body = record.has(ARTICLE.body) or record.has(("headline", "abstract"))
        return has_url or has_body or (is_dated and (has_text or record.has(ARTICLE.publisher)))
    if has_text and has_url:
        return record.has(("snippet", "datepublished", "publishedat")) or (is_dated and record.has(ARTICLE.body))
    return False


def _article(file: File, record: FieldLookup, place: str, day_first: bool | None) -> Document:
    document = Document("article", file.source, place)
    add_title(document, without_tags(record.text(ARTICLE.title) or record.text(ARTICLE.other_title)))
    document.published = record.stamp(ARTICLE.published, day_first) or record.any_stamp(day_first)
    if document.published and not isinstance(document.published, datetime):
        document.published = with_clock(document.published, record.text(("time",)))
    document.updated = record.stamp(ARTICLE.updated, day_first)
    addresses = (field_text(value, " ").partition(" ")[0] for _, value in record.all(ARTICLE.url))
    document.links = [address for address in addresses if "://" in address]
    document.url = next(iter(document.links), "")
    document.author, document.publisher = record.text(ARTICLE.author), record.text(ARTICLE.publisher)
    fields = record.all(ARTICLE.body + ARTICLE.summary)
    add_bodies(document, [(place_within(place, name), field_text(value, "\n\n")) for name, value in fields])
    return document
