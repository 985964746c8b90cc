"""Figures as people write them, each with the precision that it shows."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from qualitygate.text import vocabulary as known
from qualitygate.text.dates import DateMention, find_dates
from qualitygate.text.words import any_of, words

Unit = Literal["percent", "points", "money", "times", "plain"]
ONE = Decimal(1)


@dataclass(frozen=True, slots=True)
class Figure:
    start: int
    end: int
    text: str
    value: Decimal
    """With its sign and scale: $1.2B is 1200000000, 25 bps is 0.25 points, 7p is 0.07, a fifth is 20 percent."""
    step: Decimal = ONE
    """The value of the last digit shown: 100 for $26.2K."""
    scale: Decimal = ONE
    unit: Unit = "plain"
    currency: str = ""
    signed: bool = False
    """Written with a plus, a minus or an accountant's brackets."""
    hedge: str = ""
    """`about`, `nearly`, `over`, `under` or nothing."""
    form: Literal["digits", "words", "fraction", "ordinal", "year", "id"] = "digits"
    """An `id` (A-104, 3.9.2, Q3) has no value; compare its text."""
    other_reading: Decimal | None = None
    """What 1.234 or 1,234 is under the other convention, or 6 m as a length."""

    def matches(self, value: Decimal) -> bool:
        """Whether it fairly states the size of `value`. The sign is for `agrees_in_sign`."""
        low, high = self.bounds()
        return low <= abs(value) <= high

    def is_exactly(self, value: Decimal) -> bool:
        """Whether `value` rounds to it, hedges aside."""
        return abs(abs(value) - abs(self.value)) <= self.step / 2

    def agrees_in_sign(self, value: Decimal) -> bool:
        return not self.signed or value * self.value >= 0

    def error(self, value: Decimal) -> Decimal:
        """How far off it is, as a share of `value`."""
        return abs(abs(self.value) - abs(value)) / abs(value) if value else ONE

    def bounds(self) -> tuple[Decimal, Decimal]:
        size = abs(self.value)
        return (
            (size, size)
            if self.form in ("id", "ordinal")
            else _bounds(size, self.step, self.hedge, self.form == "year")
        )


@lru_cache(maxsize=4096)
def _bounds(size: Decimal, step: Decimal, hedge: str, may_be_a_year: bool) -> tuple[Decimal, Decimal]:
    slack = step / 2
    if may_be_a_year and not hedge:
        return size - slack, size + slack
    # 7,500 may be exact, or rounded to the hundred.
    roundness = max(step, ONE.scaleb(int(size.normalize().as_tuple().exponent))) if size else step
    if size >= 1000 and step >= 1:
        slack = max(slack, min(roundness / 2, size / 100))
    wide = max(slack, min(max(roundness * Decimal("0.6"), size * Decimal("0.015")), size * Decimal("0.15")))
    reach = max(wide, min(max(roundness, size / 20), size * Decimal("0.35")))
    below, above = {"about": (wide, wide), "nearly": (reach, slack), "over": (slack, reach)}.get(
        hedge, (reach, slack) if hedge else (slack, slack)
    )
    return size - below, size + above


_SIGNS = (
    any_of(sign for sign in known.CURRENCIES if len(sign) <= 3)
    + r"|(?-i:R(?=\d+(?:[.,\u202f]\d| ?(?:m|bn?|million|billion)\b)|\d{3})|[A-Z](?=\d[\d,.]*(?:bn|m)\b|\d{1,3},\d{3}))"
)
_UNITS = any_of([*known.PERCENT, *known.POINTS, *known.BASIS_POINTS, *known.CURRENCIES, *known.SMALL_COINS, "x", "×"])
_LETTER = "A-Za-zÀ-ÖØ-öø-ÿ"
_DIGITS = r"\d{1,30}(?:[.,]\d{1,30}|['’\u00a0\u202f\u2009]\d{3}(?!\d)){0,10}|(?<![\w.])\.\d{1,30}"
_NUMBER_WORD = rf"(?:{any_of(known.NUMBER_WORDS)})"
_TAIL = (
    rf"(?:(?P<scale>[ -]?(?:{any_of(known.SCALES)}))(?![{_LETTER}\d&²³/]))?(?P<close>\))?"
    rf"(?:(?: de | d['’]|[ -])?(?P<unit>{_UNITS}|times|fold)(?:(?<![{_LETTER}])|(?![{_LETTER}]))(?!(?<=[$€£¥₹]) ?\d))?"
)
_NUMERAL = re.compile(
    rf"(?P<open>\()?(?P<sign>(?<![\w%)])(?:[+−±-]|(?<![\d%] )–))?"
    rf"(?:(?<![{_LETTER}])(?P<money>{_SIGNS}) ?|(?P<bare>[$€£]))?"
    rf"(?P<open2>\()?(?P<sign2>(?<=[$€£¥₹ ])[+−-](?=\d))?(?P<digits>{_DIGITS}){_TAIL}",
    re.I,
)
_SPACED = re.compile(r"(?<![\d.,])(?<!\d )[1-9]\d{0,2}(?: \d{3})+(?![\d%]| \d|\.\d{3})")
_SPELT = re.compile(
    rf"\b(?:(?P<top>{_NUMBER_WORD}|\d\d?) (?:[a-z]+s (?=in (?:ten|five|four|three)\b(?! \w+s\b)))?(?:in|out of) "
    rf"(?:every )?(?P<bottom>{_NUMBER_WORD}|10)\b(?![-:.,]\w)"
    rf"|(?:(?P<count>{_NUMBER_WORD}(?![ -]half)|one|an?)[ -](?P<part>{any_of(known.FRACTION_PARTS)})s?|half)"
    rf"(?P<whole> (?:of )?an? (?:million|billion|percentage point|point|percent|hour|dozen))?\b"
    rf"|(?P<multiple>{any_of(known.MULTIPLES)})\b(?!-)"
    rf"|(?P<words>(?:{_NUMBER_WORD}|a(?= (?:hundred|thousand|million|billion|dozen)))"
    rf"(?:[ -](?:hundred(?: and(?= {_NUMBER_WORD}))?|thousand"
    rf"|(?:(?<=ty.)|(?<=red.)|(?<=and.)){_NUMBER_WORD})\b){{0,8}})\b"
    rf"(?P<dozen> dozen)?(?P<half> and a half)?{_TAIL})",
    re.I,
)
_SPELT_WORDS = known.NUMBER_WORDS | known.MULTIPLES.keys() | known.FRACTION_PARTS.keys()
_SPELT_WORDS |= {"hundred", "thousand", "million", "billion", "dozen", "out"}
_ID = re.compile(
    r"https?://\S+|(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+\w"
    rf"|(?<![\w-])(?!(?i:{_SIGNS})\d)(?:[{_LETTER}]+|[A-Z][A-Za-z]*-|#)\d\w*(?:[-./](?=\w{{0,9}}\d)\w+)*"
    r"|(?<![\w.,-])(?:\d{2,}(?:-\d+){2,}|\d\d-\d{4,}|\d{5,}-\d{1,2}|\d+(?:/\d+)+|\d+(?:\.\d+)*\.x"
    r"|\d+\.\d{1,2}(?:\.\d+)+|\d+(?![KMBTX]\b|[A-Z]{2})[A-Z]\w*(?:\.[A-Z]{1,2}\b)?|\d{4}\.[A-Z]{1,2}"
    r"|\d+[dhm]\d+[hms]?)(?![\w-])"
)
_HEDGE = re.compile(rf"(?<!\w)({any_of(known.HEDGES)}) ?$", re.I)
_HEDGE_AFTER = re.compile(
    r"(?P<over>\+(?!\d)|-plus| or more| or higher)|(?P<about> or so|-odd)|(?P<under> or less| or fewer)"
)
_ORDINAL = re.compile(r"(?:st|nd|rd|th)\b")
_RANGE = re.compile(r" ?[-–—] ?| to | and ")
_DIGIT = re.compile(r"\d")
_OF_A_PERIOD = re.compile(r"(?:first|second|last|back|front|and a|other|latter)[ -]$", re.I)
_NOT_A_SHARE = re.compile(r"[ -](?:days?|year|time|term|marathon|way|hour)\b", re.I)


def find_figures(text: str, decimal_comma: bool = False, dates: Sequence[DateMention] | None = None) -> list[Figure]:
    """In order of place. Digits that belong to a date, a time or an address are no figures."""
    has_digits, has_words = bool(_DIGIT.search(text)), not _SPELT_WORDS.isdisjoint(_singulars(text))
    if not has_digits and not has_words:
        return []
    figures = []
    letters = list(text)
    for mention in find_dates(text) if dates is None else dates:
        letters[mention.start : mention.end] = "\0" * (mention.end - mention.start)
    letters = list(_SPACED.sub(lambda match: match[0].replace(" ", "\u202f"), "".join(letters)))
    for match in _ID.finditer("".join(letters)) if has_digits else ():
        if "@" not in match[0] and "://" not in match[0]:
            figures.append(Figure(*match.span(), match[0], Decimal(0), form="id"))
        letters[match.start() : match.end()] = "\0" * len(match[0])
    for figure in _spelt("".join(letters)) if has_words else ():
        figures.append(figure)
        letters[figure.start : figure.end] = "\0" * len(figure.text)
    figures += _numerals("".join(letters), decimal_comma) if has_digits else ()
    figures.sort(key=lambda figure: figure.start)
    return [_hedged(figure, text) for figure in _share_range_units(figures, text)]


def _singulars(text: str) -> Iterator[str]:
    return (word if word in known.MULTIPLES else word.removesuffix("s") for word in words(text))


def _numerals(text: str, decimal_comma: bool) -> Iterator[Figure]:
    at = 0
    # Signs and currencies stand just before the digits, so the long pattern need not try the words between.
    while (digit := _DIGIT.search(text, at)) and (match := _NUMERAL.search(text, max(at, digit.start() - 8))):
        at = match.end()
        money = (match["money"] or match["bare"] or "").lower()
        # Brackets mean a loss only around a bare amount: (1,234) or $(5), but not (2025) or (12%).
        is_loss = bool(match["close"]) and bool(
            match["open2"] or (match["open"] and (match["unit"] == "%" or text.strip() == match[0]))
        )
        is_loss |= bool(match["close"] and match["open"] and "," in match["digits"] and not (money or match["scale"]))
        start, end = match.start() + bool(match["open"] and not is_loss), match.end()
        if match["close"] and not is_loss:
            end = match.start("close")
        number = _read_digits(match["digits"], decimal_comma)
        if number is None:
            yield Figure(start, end, text[start:end], Decimal(0), form="id")
            continue
        sign = match["sign"] or match["sign2"] or ""
        step = ONE.scaleb(int(number.as_tuple().exponent))
        step = (
            max(step, number.scaleb(-9)) if step < Decimal("1e-6") else step
        )  # digits past the ninth are a float's noise
        figure = Figure(start, end, text[start:end], number, step, signed=is_loss or sign not in ("", "±"))
        if len(match["digits"]) > 4 and match["digits"][-4] in ".," and match["digits"][:-4].isdigit():
            figure = replace(figure, other_reading=_read_digits(match["digits"], not decimal_comma))
        if is_loss or sign in ("-", "−", "–"):
            figure = replace(figure, value=-number)
        if match[0].strip("()") == match["digits"] and not is_loss:
            if ordinal := _ORDINAL.match(text, end):
                figure = replace(figure, end=ordinal.end(), text=text[start : ordinal.end()], form="ordinal")
            elif len(match["digits"]) == 4 and 1800 <= number <= 2100:
                figure = replace(figure, form="year")
        unit = match["unit"] if end == match.end() else None
        yield _measured(figure, match["scale"], unit, money)


def _measured(figure: Figure, scale_word: str | None, unit_word: str | None, money: str = "") -> Figure:
    if not (scale_word or unit_word or money):
        return figure
    word, scale = (unit_word or "").lower(), ONE.scaleb(known.SCALES.get((scale_word or "").strip(" -").lower(), 0))
    unit: Unit = "plain"
    currency = known.CURRENCIES.get(word) or known.CURRENCIES.get(money, money.upper())
    if unit_word == "C":  # degrees
        return figure
    if word in known.SMALL_COINS and not money:
        unit, currency, scale = "money", known.SMALL_COINS[word], scale / 100
    elif currency:
        unit = "money"
    elif word in known.PERCENT:
        unit = "percent"
    elif word in known.BASIS_POINTS:
        unit, scale = "points", scale / 100
    elif word:
        unit = "points" if word in known.POINTS else "times"
    other = figure.other_reading and figure.other_reading * scale
    if unit == "plain" and (scale_word or "").strip() in ("m", "mm"):
        other = figure.value  # metres
    value, step = figure.value * scale, figure.step * scale
    return replace(figure, value=value, step=step, scale=scale, unit=unit, currency=currency, other_reading=other)


def _read_digits(digits: str, decimal_comma: bool) -> Decimal | None:
    if digits.isdigit():
        return Decimal(digits)
    digits = re.sub("['’\u00a0\u202f\u2009 ]", "", digits)
    marks = [mark for mark in digits if mark in ".,"]
    if not marks:
        return Decimal(digits)
    whole, _, last = digits.rpartition(marks[-1])
    if len(marks) == 1:
        could_group = len(last) == 3 and 0 < len(whole) <= 3 and whole[0] != "0"
        is_decimal = not could_group or (marks[0] == ",") == decimal_comma
    else:
        is_decimal = marks[-1] != marks[0]
    whole, fraction = (whole, last) if is_decimal else (digits, "")
    groups = whole.split(marks[0])
    is_grouped = len(groups) == 1 or (len(groups[-1]) == 3 and all(len(group) in (2, 3) for group in groups[1:]))
    if not is_grouped or not ("".join(groups) or "0").isdigit():
        return None
    return Decimal("".join(groups) + ("." + fraction if fraction else ""))


def _spelt(text: str) -> Iterator[Figure]:
    for match in _SPELT.finditer(text):
        end = match.start("close") if match["close"] else match.end()
        blank = Figure(match.start(), end, text[match.start() : end], ONE, form="words")
        with suppress(ValueError, ZeroDivisionError):
            if match["multiple"]:
                factor = Decimal(known.MULTIPLES[match["multiple"].lower()])
                yield replace(blank, value=factor, step=factor / 8, unit="times")
            elif match["words"]:
                value = _spelt_value(match["words"]) * (12 if match["dozen"] else 1)
                half = Decimal("0.5") if match["half"] else 0
                figure = replace(blank, value=value + half, step=Decimal("0.2") if half else ONE)
                yield _measured(figure, match["scale"], None if match["close"] else match["unit"])
            elif match["top"]:
                if (share := _spelt_value(match["top"]) / _spelt_value(match["bottom"])) <= 1:
                    yield _fraction(blank, share)
            elif not (
                _OF_A_PERIOD.search(text[max(0, blank.start - 8) : blank.start]) or _NOT_A_SHARE.match(text, end)
            ):
                part = known.FRACTION_PARTS[(match["part"] or "half").lower()]
                share, whole = _spelt_value(match["count"] or "a") / part, (match["whole"] or "").lower().split()
                if whole:
                    size = {"hour": 60, "dozen": 12, "million": 10**6, "billion": 10**9}.get(whole[-1], 1)
                    unit: Unit = "points" if whole[-1] == "point" else "percent" if whole[-1] == "percent" else "plain"
                    yield replace(blank, value=share * size, step=Decimal(size) / 10, unit=unit)
                elif share < 1 and (
                    part == 2
                    or match["count"].lower() not in ("a", "an", "three", "two", "four")
                    or re.match(r"\w+-|two third", match[0])
                    or not re.match(r" (?!of\b|in\b|to\b|and\b)\w", text[end : end + 5])
                ):
                    yield _fraction(blank, share)


def _fraction(blank: Figure, share: Decimal) -> Figure:
    return replace(blank, value=share * 100, step=min(share * 20, Decimal(6)), unit="percent", form="fraction")


def _spelt_value(phrase: str) -> Decimal:
    from text_to_num import text2num

    phrase = re.sub(r"^an?\b", "one", phrase.lower())
    return Decimal(phrase if phrase.isdigit() else text2num(phrase, "en"))


def _share_range_units(figures: list[Figure], text: str) -> list[Figure]:
    """In 3–5% and $2 to 3 million, each end takes what only the other shows."""
    for at, (low, high) in enumerate(pairwise(figures)):
        if low.form != "digits" or high.form != "digits" or not _RANGE.fullmatch(text, low.end, high.start):
            continue
        if low.unit == "money" and high.unit == "plain" and text[low.end : high.start].strip() in "-–—":
            high = figures[at + 1] = replace(high, unit="money", currency=low.currency)
        is_open = low.text[-1].isdigit() and low.unit in ("plain", high.unit)
        if (
            is_open
            and not high.text[-1].isdigit()
            and Decimal("0.1") <= low.value * high.scale / (high.value or 1) <= 1
        ):
            value, step = low.value * high.scale, low.step * high.scale
            figures[at] = replace(low, value=value, step=step, scale=high.scale, unit=high.unit, currency=high.currency)
    return figures


def _hedged(figure: Figure, text: str) -> Figure:
    if before := _HEDGE.search(text, max(0, figure.start - 18), figure.start):
        return replace(figure, hedge=known.HEDGES.get(before[1].lower(), "about"))
    if after := _HEDGE_AFTER.match(text, figure.end):
        return replace(figure, hedge=after.lastgroup or "")
    return figure


_SCALE_IN_LABEL = re.compile(
    r"(?:[$€£¥₹₩]|\bin|\b(?-i:[A-Z]{3}))[ _]?(k|m|mn|bn|thousand|million|billion|lakh|crore)s?\)?$", re.I
)


def scaled_by_label(figure: Figure, label: str) -> Figure:
    """A cell under "Value ($m)" is in millions."""
    scale = _SCALE_IN_LABEL.search(label)
    return _measured(figure, scale[1], None) if scale and figure.unit == "plain" and figure.scale == 1 else figure


_PLAIN_CELL = re.compile(r"-?\d{1,30}(?:\.\d{1,30})?(?:[eE][+-]?\d{1,2})?")


def parse_number(cell: str, decimal_comma: bool = False) -> Decimal | None:
    """The value of a cell that holds one figure and nothing else. Percent signs and pence are left as written."""
    if not decimal_comma and _PLAIN_CELL.fullmatch(cell):
        return Decimal(cell)
    cell = re.sub(r"(?<=\d) (?=\d{3})", "\u202f", cell.strip()).replace(" ", "").replace("%)", ")%")
    if cell.endswith("-") and cell[0].isdigit():
        cell = "-" + cell[:-1]
    figure = next(_numerals(cell, decimal_comma), None)
    if not figure or figure.form in ("id", "ordinal") or len(figure.text) < len(cell):
        return None
    return figure.value / figure.scale if figure.scale < 1 else figure.value


def show(value: Decimal, places: int | None = None) -> str:
    """A value for a reader: grouped, and to two places unless it is small or whole."""
    if places is not None:
        return f"{value:,.{places}f}"
    if value and abs(value) < 1:
        return f"{value:.{min(12, 2 - value.adjusted())}f}".rstrip("0").rstrip(".")
    return f"{value:,.2f}".removesuffix(".00")


_DECIMAL_COMMA = re.compile(r"\d,\d{1,2}(?![\d,])")
_DECIMAL_POINT = re.compile(r"(?<![\d.])\d[\d,]{0,20}\.\d{1,2}(?![\d.])")


def uses_decimal_comma(text: str) -> bool:
    return len(_DECIMAL_COMMA.findall(text)) > len(_DECIMAL_POINT.findall(text))
