"""Finds the parts of a mail or an article by what they hold, where their names are not in any list."""

import re
from collections.abc import Iterator
from itertools import islice

from qualitygate.sources import columns
from qualitygate.sources.columns import names
from qualitygate.sources.fields import ARTICLE, MESSAGE, FieldLookup, Tree, is_plumbing
from qualitygate.sources.stamps import parse_stamp

Leaves = list[tuple[str, str]]
"""Each filled scalar within an object, by dotted name. The items of a list share one name."""

MOST_LEAVES = 200
_PROSE_WORDS = 10
_MOST_NUMBERS = 10
_ADDRESS = re.compile(r"(?:[^@\n]{0,100}[<\s:(])?[\w.+'=%-]{1,64}@[\w.-]+\.\w+[>\])]?")
_HEADERS = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*+){3,}+\r?\n")
_FROM = re.compile(r"^From:.*@", re.MULTILINE | re.IGNORECASE)
_TITLE_WORDS = frozenset(ARTICLE.title + MESSAGE.subject + names("hl1 hed topic titulo"))
_SENDER_WORDS = frozenset(MESSAGE.sender + names("author requester originator expediteur remitente"))
_NOT_SENDER_WORDS = frozenset(MESSAGE.recipients + names("id bcc reply references account mailbox owner assignee"))
_ORIGIN_WORDS = frozenset((*ARTICLE.publisher, "feed"))
_PICTURE_WORDS = frozenset(names("image images img thumbnail avatar icon logo photo media enclosure"))
_TIME_KEYS = frozenset(ARTICLE.published + MESSAGE.sent)
_EVENT_WORDS = frozenset(names("published posted sent received delivered"))
_HOLDING_WORDS = frozenset(ARTICLE.priced + names("symbol ticker isin"))


def leaves_of(fields: dict[str, Tree]) -> Leaves:
    return list(islice(_leaves(fields, ""), MOST_LEAVES))


def flattened(leaves: Leaves) -> dict[str, Tree]:
    texts: dict[str, list[str]] = {}
    for name, text in leaves:
        texts.setdefault(name, []).append(text)
    return {name: ("\n\n" if any(map(_is_prose, parts)) else ", ").join(parts) for name, parts in texts.items()}


def whole_mail(leaves: Leaves) -> str:
    """The field that holds a mail as it was sent, headers and all."""
    texts = [text for _, text in leaves if (head := _HEADERS.match(text, 0, 20_000)) and _FROM.search(head[0])]
    return texts[0] if len(texts) == 1 else ""


def has_mail_shape(leaves: Leaves) -> bool:
    """One sender's address, and two of a subject, prose and a time."""
    if whole_mail(leaves):
        return True
    if not (senders := _senders(leaves)) or [name for name, _ in leaves].count(senders[0][0]) > 1:
        return False
    is_sender = not set(MESSAGE.sender).isdisjoint(columns.field_words(senders[0][0]))
    has_subject = any(_last(name) in MESSAGE.subject for name, _ in leaves)
    is_titled = any(_has_word(name, _TITLE_WORDS) for name, _ in leaves)
    has_prose = any(_is_prose(text) for _, text in leaves)
    return (is_sender or has_subject) and is_titled + has_prose + bool(times_in(leaves)) > 1


def has_article_shape(leaves: Leaves) -> bool:
    """Mostly prose, with one time, and neither a holding nor a row of measurements."""
    prose = sum(len(text) for _, text in leaves if _is_prose(text))
    if not prose or len(leaves) >= MOST_LEAVES:
        return False
    times = [name for name, _ in times_in(leaves)]
    told = [text for name, text in leaves if not is_plumbing(name) and "://" not in text and name not in times]
    is_titled = any(_has_word(name, _TITLE_WORDS) for name, _ in leaves)
    of_holding = frozenset(ARTICLE.priced) if is_titled else _HOLDING_WORDS
    return (
        0 < len(times) == len(set(times))
        and prose * (4 if is_titled else 2) > sum(map(len, told))
        and sum(not any(map(str.isalpha, text)) for text in told) <= _MOST_NUMBERS
        and not any(_has_word(name, of_holding) for name, _ in leaves)
    )


def complete_mail(record: FieldLookup, leaves: Leaves) -> None:
    if "@" not in str(stated := record.all(MESSAGE.sender)):
        senders = [leaf for leaf in _senders(leaves) if not stated or _has_word(leaf[0], _SENDER_WORDS)]
        record.supply(MESSAGE.sender, senders, always=True)
        parents = [name.rpartition(".")[0] for name, _ in senders[:1] if "." in name]
        named = [leaf for leaf in leaves if _last(leaf[0]) in ("name", "displayname") and "@" not in leaf[1]]
        record.supply(MESSAGE.sender_name, [leaf for leaf in named if leaf[0].rpartition(".")[0] in parents])
    record.supply(MESSAGE.subject, [leaf for leaf in leaves if _has_word(leaf[0], _TITLE_WORDS)])
    if not record.stamp(MESSAGE.sent):
        record.supply(MESSAGE.sent[-1:], times_in(leaves))
    if not record.text(tuple(key for key in MESSAGE.body if key not in MESSAGE.preview)):
        subject = record.text(MESSAGE.subject)
        texts = [leaf for leaf in _texts(leaves, MESSAGE.body) if leaf[1] != subject]
        record.supply(MESSAGE.body, texts, always=True)


def complete_article(record: FieldLookup, leaves: Leaves) -> None:
    if not record.text(ARTICLE.other_title):
        own = [leaf for leaf in leaves if not _has_word(leaf[0], _ORIGIN_WORDS)]
        record.supply(ARTICLE.title, [leaf for leaf in own if _has_word(leaf[0], _TITLE_WORDS)])
    if not record.text(ARTICLE.updated):
        record.supply(ARTICLE.published, times_in(leaves))
    links = [leaf for leaf in leaves if leaf[1].startswith("http") and not _has_word(leaf[0], _PICTURE_WORDS)]
    record.supply(ARTICLE.url, [leaf for leaf in links if "." not in leaf[0] or _last(leaf[0]) in ARTICLE.url])
    title = record.text(ARTICLE.title)
    record.supply(ARTICLE.body + ARTICLE.summary, [leaf for leaf in _texts(leaves, ()) if leaf[1] != title])


def _leaves(value: Tree, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _leaves(item, f"{path}.{name}" if path else name)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item, path)
    elif value:
        yield path, value


def _last(name: str) -> str:
    return columns.key(name.rpartition(".")[2])


def _has_word(name: str, words: frozenset[str]) -> bool:
    return not words.isdisjoint(columns.field_words(name))


def _is_prose(text: str) -> bool:
    return text.count(" ", 0, 400) >= _PROSE_WORDS and sum(map(str.islower, text[:400].split())) * 2 >= _PROSE_WORDS


def _texts(leaves: Leaves, words: tuple[str, ...]) -> Leaves:
    """What could be the body, the likeliest first: plain text before its HTML twin, then the longest."""
    texts = [
        (name, str(text))
        for name, text in flattened(leaves).items()
        if (_is_prose(str(text)) or (" " in text and _has_word(name, frozenset(words))))
        and not _has_word(name, frozenset(names("headers attachments")))
    ]
    return sorted(texts, key=lambda leaf: (_last(leaf[0]) in MESSAGE.preview, "</" in leaf[1], -len(leaf[1])))


def _senders(leaves: Leaves) -> Leaves:
    addresses = [leaf for leaf in leaves if "@" in leaf[1][:200] and _ADDRESS.fullmatch(leaf[1])]
    own = [leaf for leaf in addresses if not _has_word(leaf[0], _NOT_SENDER_WORDS)]
    return sorted(own, key=lambda leaf: not _has_word(leaf[0], _SENDER_WORDS))


def times_in(leaves: Leaves) -> Leaves:
    """The times that could be the record's own, the likeliest first."""
    times = [(name, text) for name, text in leaves if _may_date(name, text) and parse_stamp(text)]
    return sorted(times, key=lambda leaf: (_last(leaf[0]) not in _TIME_KEYS, leaf[0].count(".")))


def _may_date(name: str, text: str) -> bool:
    if _last(name) in _TIME_KEYS or _has_word(name.rpartition(".")[2], _EVENT_WORDS):
        return True
    # A bare number needs a name that says "date".
    return bool(columns.date_rank(name)) and (columns.is_date(name) or bool(text[:40].strip("0123456789.")))
