"""Splits a claim into figures, dates, names and tagged words."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import lru_cache

from qualitygate.calendars import find_exchange
from qualitygate.checks.market.language.lexicon import (
    HOLIDAY_WORDS,
    LONGEST_PHRASE,
    PHRASE_STARTS,
    SPANS,
    TAGS,
    WRAPPERS,
)
from qualitygate.checks.market.language.translations import ENGLISH_FOR, UNSPACED
from qualitygate.checks.market.subjects import Cast, Subject, one
from qualitygate.portfolio.names import IDEOGRAPHS
from qualitygate.portfolio.reading.headers import PENCE, read_header
from qualitygate.sources import columns
from qualitygate.text.claims import Claim
from qualitygate.text.dates import DateMention, find_dates
from qualitygate.text.figures import Figure
from qualitygate.text.vocabulary import CURRENCIES, word_set

_PIECE = re.compile(
    rf"\b[a-z][&/][a-z]\b|->|[^\W_{IDEOGRAPHS}]+(?:['’][a-z]{{1,2}}\b)?|{'|'.join(UNSPACED)}|[{IDEOGRAPHS}]"
    r"|[,;:()|·•—–→➜➔⇒@&<>≥≤▲▼↑↓⬆⬇△▽↗↘🔺🔻/\uff0c\uff1b]| - ",
    re.I,
)
_MARKS = {",": "comma", ":": "colon", "(": "open_bracket", ")": "close_bracket", "/": "glue"}
_MARKS |= {"\uff0c": "comma", "\uff1b": "stop"}
_MARKS |= dict.fromkeys([";", "|", "·", "•"], "stop") | dict.fromkeys(["—", "–", " - "], "dash")
_SPAN_CODE = re.compile(r"([1-9]\d{0,2})(d|w|y|h|(?<!\d\d)m|(?<=12)m)")
_SPAN_UNITS = {"d": "day", "h": "day", "w": "week", "m": "month", "y": "year"}
_NOT_COUNTED = word_set(
    "daily weekly monthly quarterly annual yearly ytd mtd qtd wtd period window history file overnight"
)
_SMALL_COIN = re.compile(r"(?:c| paise| halalas| fils| sen| centavos| rappen| öre| euro cents?)\b", re.I)
_GOOD_FRIDAY = re.compile(r"(?:good|easter|whit|black) $", re.I)
_TAGS_OF_FIELD = {"price": "price", "previous_close": "previous", "change": "move", "change_pct": "day move"}
_TAGS_OF_FIELD |= {
    "quantity": "quantity",
    "value": "value",
    "weight_pct": "weight",
    "unit_cost": "cost",
    "cost": "cost",
}
NO_TAGS: frozenset[str] = frozenset()


@dataclass(slots=True, eq=False)
class Token:
    start: int
    end: int
    text: str
    tags: frozenset[str] = NO_TAGS
    """Empty for a word that the lexicon does not know."""
    figure: Figure | None = None
    date: DateMention | None = None
    subject: Subject | None = None
    parts: list[Subject] | None = None
    """The subjects of a list, one by one."""
    count: int = 0
    """How many days, weeks or months, for a stretch of time."""
    is_of_the_past: bool = False
    """A figure that proved to be of a day before the latest."""
    lacks_direction: bool = False
    """A move whose size is proved, with no sign or known word for which way it went."""
    is_checked: bool = False
    """What it asserts has been proved."""

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)

    @property
    def in_label(self) -> bool:
        return self.end == 0

    @property
    def way(self) -> int:
        """1 for a word of more or higher, -1 for one of less or lower, else 0."""
        if self.has("rise", "risers", "more", "above", "overweight", "beat"):
            return 1
        return -self.has("fall", "fallers", "less", "below", "underweight", "trail", "drag")

    @property
    def whole_number(self) -> int | None:
        """Its value, where it could be a count."""
        figure = self.figure
        is_count = (
            figure and figure.unit == "plain" and figure.step == 1 and not figure.signed and figure.form != "year"
        )
        return int(figure.value) if figure and is_count else 1 if "one" in self.tags else None

    def placeless(self) -> "Token":
        """The same word, as part of another claim's label."""
        return Token(0, 0, self.text, self.tags, None, self.date, self.subject, None, self.count)


_FIGURE, _DATE, _NAME = frozenset({"figure"}), frozenset({"date"}), frozenset({"name"})
_GLUE = frozenset({"glue"})
_HOLIDAY, _MARKET = frozenset({"shut", "holiday"}), frozenset({"market"})


class Tokeniser:
    def __init__(self, cast: Cast, today: date, report: str) -> None:
        self.cast = cast
        # An ISA is the whole portfolio, unless the report has a SIPP as well.
        wrappers = WRAPPERS.intersection(re.findall(r"[a-z]+", report.lower())) - {"pension"}
        self._accounts = wrappers if len(wrappers) > 1 else frozenset()
        calendars = {item.calendar for item in cast.portfolio.instruments}
        days = [today + timedelta(offset) for offset in range(-10, 15)]
        names = " ".join(filter(None, (calendar.holiday(day) for calendar in calendars for day in days)))
        self._holiday_words = frozenset(columns.words(names)) | HOLIDAY_WORDS if names else frozenset()
        self._labels: dict[str, list[Token]] = {}

    def of_claim(self, claim: Claim) -> list[Token]:
        text = claim.text
        names = self._names(text)
        marked = [*names]
        for mention in claim.dates:
            is_holiday = _GOOD_FRIDAY.search(text, max(0, mention.start - 7), mention.start)
            if is_holiday and mention.kind == "weekday":
                marked.append(Token(mention.start, mention.end, mention.text, _HOLIDAY))
            else:
                marked.append(Token(mention.start, mention.end, mention.text, _DATE, date=mention))
        for figure in claim.figures:
            if (
                figure.form != "id"
                and figure.text.lower() not in TAGS
                and not _SPAN_CODE.fullmatch(figure.text.lower())
            ):
                figure = _with_unit(figure, claim)
                marked.append(Token(figure.start, figure.end, figure.text, _FIGURE, figure))
            elif figure.text.lower() == "one":
                marked.append(Token(figure.start, figure.end, figure.text, frozenset({"glue", "one"})))
        return _read_only(_join_spans(self._fill(text, marked)))

    def of_label(self, label: str) -> list[Token]:
        """A column heading, a key or a heading. These tokens have no place in the claim."""
        if label not in self._labels:
            spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", label[:200]).replace("%", " pct ")
            dates = [Token(m.start, m.end, m.text, _DATE, date=m) for m in find_dates(spaced)]
            tokens = _join_spans(self._fill(spaced, self._names(spaced) + dates))
            # A report's columns are often named as its sources' are.
            is_plain = are_known(tokens) and not has(tokens, "own", "holding")
            if not is_plain and (known := _TAGS_OF_FIELD.get(read_header(label).field)):
                tokens = [Token(0, 0, tag, frozenset({tag})) for tag in known.split()]
            self._labels[label] = tokens
        return [found.placeless() for found in self._labels[label]]

    def _names(self, text: str) -> list[Token]:
        found = [(start, end, one(item)) for start, end, item in self.cast.portfolio.names.find(text)]
        if self.cast.groups or self.cast.currencies:
            groups = self.cast.group_names.find(text)
            found += [
                entry
                for entry in groups
                if not TAGS.get(text[entry[0] : entry[1]].lower(), NO_TAGS) - {"invested", "portfolio"}
            ]
        return [Token(start, end, text[start:end], _NAME, subject=subject) for start, end, subject in found]

    def _fill(self, text: str, marked: list[Token]) -> list[Token]:
        """The marked stretches, of which the first and longest wins, and the words between them."""
        tokens: list[Token] = []
        position = 0
        for token in sorted(marked, key=lambda token: (token.start, -token.end)):
            if token.start >= position:
                tokens += self._words(text, position, token.start)
                tokens.append(token)
                position = token.end
        tokens += self._words(text, position, len(text))
        return tokens

    def _words(self, text: str, start: int, end: int) -> Iterator[Token]:
        pieces = list(_PIECE.finditer(text, start, end))
        words = [ENGLISH_FOR.get(word := piece[0].lower(), word).replace("’", "'") for piece in pieces]
        at = 0
        while at < len(words):
            length = min(LONGEST_PHRASE, len(words) - at) if words[at] in PHRASE_STARTS else 1
            while length > 1 and " ".join(words[at : at + length]) not in TAGS:
                length -= 1
            phrase = " ".join(words[at : at + length])
            tags = NO_TAGS if phrase in self._accounts else _tags(phrase)
            if phrase.removesuffix("'s") in self._holiday_words and (not tags or pieces[at][0].istitle()):
                tags = _HOLIDAY | (tags & {"day", "and"})
            elif (not tags or phrase == "us") and pieces[at][0][0].isupper() and find_exchange(phrase):
                tags = _MARKET
            elif text.startswith("$", pieces[at].end()) or text[pieces[at].start() - 1 : pieces[at].start()] in (
                ".",
                ":",
                "_",
            ):
                tags = tags or _GLUE  # part of a currency's sign, a ticker or an emoji's code
            elif phrase != pieces[at][0].lower() and pieces[at][0].lower() in ENGLISH_FOR:
                tags |= {"foreign"}
            yield Token(pieces[at].start(), pieces[at + length - 1].end(), phrase, tags)
            at += length


@lru_cache(maxsize=20_000)
def _tags(word: str) -> frozenset[str]:
    if word in _MARKS:
        return frozenset({_MARKS[word]})
    return TAGS.get(word) or TAGS.get(word.removesuffix("'s").removesuffix("'re").removesuffix("'ve"), NO_TAGS)


def _join_spans(tokens: list[Token]) -> list[Token]:
    """`five sessions`, `52-week` and `30d` each become one token."""
    joined: list[Token] = []
    for token in tokens:
        last = joined[-1] if joined else None
        number = (last.whole_number if last.figure else last.text.isdecimal() and int(last.text[:4])) if last else 0
        if not token.tags and (code := _SPAN_CODE.fullmatch(token.text)):
            unit = _SPAN_UNITS[code[2]]
            token.tags, token.count = frozenset({unit}), 1 if code[2] == "h" else int(code[1])
        elif last and number and 0 < number < 400 and token.has("day", *SPANS) and token.text not in _NOT_COUNTED:
            token.start, token.count = last.start, max(1, int(number) // 24) if "hour" in token.text else int(number)
            joined.pop()
        joined.append(token)
    return joined


def _read_only(tokens: list[Token]) -> list[Token]:
    """`The only stock` and `only X` single something out; `only 2%` and `only just` do not."""
    for at, token in enumerate(tokens):
        if token.has("only") and at + 1 < len(tokens):
            following = tokens[at + 1]
            is_picking = (
                following.subject or following.has("holding", "risers", "fallers", "one") or following.whole_number
            )
            is_picking = is_picking or says(tokens[max(0, at - 1) : at], ("the", "your"))
            token.tags = frozenset({"only" if is_picking else "glue"})
    return tokens


def _with_unit(figure: Figure, claim: Claim) -> Figure:
    """A bare number may have its unit in a small coin after it, or in its column's heading."""
    if figure.hedge == "under" and claim.text.endswith("up to ", 0, figure.start):
        figure = replace(figure, hedge="")  # edged up to $5
    if figure.unit == "times" and re.match(r" ?\W?\d", claim.text[figure.end : figure.end + 3]):
        return replace(figure, unit="plain")  # 200 x 9.50
    if figure.unit != "plain":
        return figure
    hundredths = replace(figure, value=figure.value / 100, step=figure.step / 100, scale=figure.scale / 100)
    if coin := _SMALL_COIN.match(claim.text, figure.end):
        return replace(hundredths, end=coin.end(), unit="money")
    words = columns.words(claim.label)
    if "bp" in words or "bps" in words:
        return replace(hundredths, unit="points")
    if named := CURRENCIES.get(claim.label.lower().strip("() ")):
        return (
            replace(figure, unit="money", currency=named)
            if "dollar" not in claim.label.lower() and "$" not in claim.label
            else figure
        )
    header = read_header(claim.label)
    is_sum = header.field in ("value", "cost", "day_gain") and header.currency not in ("", PENCE) and "k" not in words
    return replace(figure, unit="money", currency=header.currency) if is_sum else figure


def has(tokens: Iterable[Token], *tags: str) -> bool:
    return any(not token.tags.isdisjoint(tags) for token in tokens)


def says(tokens: Iterable[Token], words: Container[str]) -> bool:
    return any(token.text in words for token in tokens)


def tags_of(tokens: Iterable[Token]) -> frozenset[str]:
    return NO_TAGS.union(*(token.tags for token in tokens))


def are_plain(tokens: Iterable[Token]) -> bool:
    """Whether every word is known, and none could change what the others mean."""
    return all(token.tags and "filler" not in token.tags for token in tokens)


def are_known(tokens: Iterable[Token]) -> bool:
    """Whether the lexicon knows every word."""
    return all(token.tags for token in tokens)
