"""The day that a report gives its prices, and what it says of holidays."""

from datetime import date, timedelta
from itertools import pairwise

from qualitygate.calendars import find_exchange
from qualitygate.checks.market.language.lexicon import DIRECTIONS, MOVES, SPANS
from qualitygate.checks.market.language.sentences import Clause, Sentence
from qualitygate.checks.market.language.tokens import Token, are_known, has, says
from qualitygate.checks.market.proofs.bench import Bench
from qualitygate.checks.market.subjects import MOST_TRIED
from qualitygate.portfolio.model import Holding
from qualitygate.text.dates import DateMention
from qualitygate.text.vocabulary import word_set
from qualitygate.verdict import Evidence

_SESSION_NOUNS = word_set(
    "close closes closing prices price trading session moves movers quotes action performance figures numbers"
)
_PAST_TENSE = word_set("rose fell slid sank lost shed gave_back led")
_SOURCES_OF = word_set("from as_of as_at asof are is at in for reflect reflects")
_BEING = word_set("is are was were be been stays remains")
_SHUT = word_set("shut no_trading holiday")
_UNSPOKEN = word_set("the on s ( : below above here")


def prove_days(bench: Bench, sentence: Sentence) -> None:
    for clause in sentence.clauses:
        for token in clause.tokens:
            if token.has("holiday") and not token.in_label:
                bench.waive(sentence, token)
            elif token.date and token.date.kind in ("date", "weekday", "relative") and not token.in_label:
                days = _days(bench, token.date)
                if days and not _prove_closure(bench, sentence, clause, token, token.date):
                    _prove_session(bench, sentence, clause, token, days)


def _days(bench: Bench, mention: DateMention) -> list[date]:
    """The days that it can mean when it speaks of prices. Empty where its weekday and date disagree."""
    now, days = bench.case.now, mention.days(bench.case.today)
    if mention.kind == "weekday":
        return sorted((day for day in days if day <= now.date()), reverse=True)
    if mention.kind == "relative" and mention.offset == -1:
        # Far from the exchange, last night's close may carry another date.
        held = (item for item in bench.portfolio.holdings[:MOST_TRIED] if item.day)
        return [*days, *(i.day for i in held if i.day and now - i.calendar.close_of(i.day) < timedelta(days=1))]
    return days if mention.weekday is None or any(day.weekday() == mention.weekday for day in days) else []


def _prove_closure(bench: Bench, sentence: Sentence, clause: Clause, token: Token, mention: DateMention) -> bool:
    """`The market was closed on Monday`, and `it reopens tomorrow`. False where the clause says neither."""
    closed = [word for lead, word in pairwise(clause.tokens) if word.text == "closed" and lead.text in _BEING]
    shut = next(iter(closed + [word for word in clause.tokens if word.text in _SHUT]), None)
    opens = next((word for word in clause.tokens if word.text.startswith(("reopen", "resume"))), None)
    if not (shut or opens) or sum(word.has("date") for word in clause.tokens) > 1:
        return False
    days = mention.days(bench.case.today)
    named = [found for word in clause.tokens if word.has("market") and (found := find_exchange(word.text))]
    calendars = named or list(dict.fromkeys(item.calendar for item in bench.portfolio.instruments if item.kind != "fx"))
    for calendar, day in ((calendar, day) for calendar in calendars for day in days):
        if calendar.is_open(day) != bool(shut):
            state = f"is closed on {day}: {calendar.holiday(day) or 'weekend'}" if shut else f"is open on {day}"
            bench.confirm(sentence, token, [Evidence(source="exchange calendar", quote=f"{calendar.name} {state}")])
            for word in filter(None, (shut, opens)):
                word.is_checked = True
            return True
    is_plain = clause.is_understood and clause.has("market") and not clause.has("not", "if", "rest")
    is_early = any(calendar.is_half_day(day) for calendar in calendars for day in days)
    # Before the bell, today's market is closed too.
    if shut and shut.text != "holiday" and is_plain and calendars and not is_early and bench.case.today not in days:
        truth = f"{calendars[0].name} is open on {days[0]:%A} {days[0]}"
        bench.contradict(sentence, [shut, token], "closure", truth, [Evidence(source="exchange calendar", quote=truth)])
    return True


def _traded_day(bench: Bench, item: Holding) -> date | None:
    """An export dated on a day without trading, or before the open, shows the session before."""
    calendar, day = item.calendar, item.day
    if not day or calendar.never_closes:
        return day
    return min(calendar.session_of(bench.case.now), day if calendar.is_open(day) else calendar.session_before(day))


def _prove_session(bench: Bench, sentence: Sentence, clause: Clause, token: Token, days: list[date]) -> None:
    is_said = _dates_the_prices(sentence, clause, token, bench.case.today in days)
    is_about_prices = (
        is_said or clause.has("price", "as_of", "day", *MOVES) or any(w.is_checked for w in sentence.tokens)
    )
    if not is_about_prices or clause.has("company_news"):
        return
    items = clause.subject.members if clause.subject and clause.is_named else ()
    items = items or tuple(bench.portfolio.instruments)
    traded = {day: item for item in items[:MOST_TRIED] if (day := _traded_day(bench, item))}
    if same := next((traded[day] for day in days if day in traded), None):
        bench.confirm(sentence, token, same.evidence_for("price"))
    if same or not traded:
        return
    latest, day = max(traded), days[0]
    item, bar = traded[latest], traded[latest].bar_at(day)
    is_known = day == item.calendar.session_before(latest) or (bar and bar.day == day)
    is_beside_the_latest = any(word.date and set(_days(bench, word.date)) & traded.keys() for word in sentence.tokens)
    is_compared = _is_compared(clause, token)
    is_of_the_past = is_compared or is_beside_the_latest or any(word.is_of_the_past for word in sentence.tokens)
    if day < latest and is_known and is_of_the_past:
        bench.confirm(sentence, token, bar.amount.evidence() if bar else item.evidence_for("previous_close"))
    elif _has_another_date(bench, item, latest, days):
        if day <= bench.case.today:
            bench.waive(sentence, token)
    elif is_said and not is_compared and not clause.is_supposed:
        why = "" if item.calendar.is_open(day) else f", and {item.calendar.name} is closed on {day}"
        evidence = [bar.table.evidence(bar.row) for bar in item.bars[-1:]]
        bench.contradict(sentence, [token], "session", f"the prices are from {latest:%A} {latest}{why}", evidence)


def _has_another_date(bench: Bench, item: Holding, latest: date, days: list[date]) -> bool:
    """Stale prices are the freshness check's finding; and a quote's day depends on the clock that reads it."""
    calendar, now = item.calendar, bench.case.now
    if calendar.never_closes or latest < calendar.last_session(now):
        return True
    local = calendar.moment(item.as_of).astimezone(now.tzinfo).date() if item.as_of and item.as_of != item.day else None
    return calendar.is_open(days[0]) and bool({item.day, local} & set(days))


def _is_compared(clause: Clause, token: Token) -> bool:
    """`Up from Monday's close` sets the day against the latest; `these prices are from Monday` does not."""
    lead = clause.tokens[: clause.tokens.index(token)][-5:]
    if clause.has("previous", "since", "than", "high", "low", "open", *SPANS):
        return True
    is_source = says(lead, ["from"]) and says(lead, _SESSION_NOUNS | {"are", "is", "come", "comes", "dates"})
    return has(lead[-2:], "above", "below") or (
        clause.has("from") and not (is_source and not clause.has("figure", *DIRECTIONS))
    )


def _has_moved(words: list[Token], *tags: str) -> bool:
    return any(word.has(*tags) and (word.text.endswith("ed") or word.text in _PAST_TENSE) for word in words)


def _dates_the_prices(sentence: Sentence, clause: Clause, token: Token, is_today: bool) -> bool:
    """Whether the words say that the report's prices or moves are of this day."""
    at = clause.tokens.index(token)
    before, after = (
        [w for w in words if w.text not in _UNSPOKEN] for words in (clause.tokens[:at], clause.tokens[at + 1 :])
    )
    if clause.has("ahead", "if", "none", "not", "open") or says(before[-1:], ("before", "after", "into")):
        return False
    if sentence.is_cell and sentence.claim.label:
        label = [word for word in before if word.in_label and word.text != "date"]
        return are_known(label) and says(label, _SESSION_NOUNS) and not clause.has("previous", "cost")
    if not are_known((*before[-3:], *after[:1])):
        return False
    is_source = says(before[-1:], _SOURCES_OF) or [word.text for word in before[-3:]] in (
        ["at", "close", "of"],
        ["as of", "close", "of"],
    )
    if says(after[:1], _SESSION_NOUNS):
        # `Friday's close`, as a title, after a move, or as where the prices are from.
        is_title = not before and len(after) <= 2 and not is_today
        is_of_prices = not says(before[-1:], ("in", "for", "at")) or any(
            w.text in _SESSION_NOUNS or w.is_checked for w in before
        )
        return is_title or _has_moved(clause.tokens, *MOVES) or (is_source and is_of_prices)
    if says(before[-1:], ["from"]) and says(before[-2:-1], ("dates", "comes")) and has(before, "all"):
        return True
    if says(before[-3:], _SESSION_NOUNS) and (is_source or says(before[-1:], _SESSION_NOUNS)):
        # `Prices for Wednesday morning` dates the report.
        return not (is_today and says(before[-1:], ["for"])) and not has(after[:1], "glue")
    # `X fell on Monday` may be true of Monday as well; with the latest move's figure, or of today, it is not.
    is_of_the_latest = is_today or any(word.figure and word.is_checked for word in before)
    is_dated_move = is_of_the_latest and clause.is_named and _has_moved(before, *DIRECTIONS, "price")
    return is_dated_move and are_known(before) and not has(before[-1:], "preposition")
