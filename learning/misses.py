"""Errors that reached the reader. Each makes its run a regression case, which is never pruned."""

import re
from contextlib import suppress
from datetime import date, datetime

from qualitygate.errors import GateError
from qualitygate.journal import Journal
from qualitygate.learning.dismissals import require_user
from qualitygate.learning.runs import find_run, report_text
from qualitygate.store import Run, RunRecord, Store, digest
from qualitygate.verdict import Finding, Model, Span

_MOST_CHARACTERS = 2000
_WORDS_OF_COMPLAINT = (
    "again agent alert article email error false forgot gate incorrect left mail mention message missed missing "
    "mistake omitted out really report said should skipped true wrong"
)


class Miss(Model):
    id: str
    at: datetime
    run: str
    day: date
    note: str
    quote: str = ""
    span: Span | None = None
    """None for something that the report left out."""
    sentence: str = ""
    """The sentence or row that holds the quotation, without its markup."""
    known: list[str] = []
    """The ids of the findings that the run had, none of which is this error."""

    def is_caught_by(self, finding: Finding) -> bool:
        if finding.id in self.known:
            return False
        if self.span:
            return bool(finding.span and finding.span[0] < self.span[1] and self.span[0] < finding.span[1])
        # With no place to compare, the finding must name what the note names.
        about = " ".join([finding.summary, *(item.quote for item in finding.evidence)])
        named = telling_words(self.note).keys()
        return bool(named) and len(named & telling_words(about).keys()) * 3 >= len(named)


def telling_words(text: str) -> dict[str, str]:
    """The words that say what a miss is about, by their stems: not figures, and not the complaint itself."""
    from qualitygate.text.words import stems, words

    idle = set(stems(_WORDS_OF_COMPLAINT))
    return {stem: word for word in words(text) if word[0].isalpha() for stem in stems(word) if stem not in idle}


def misses(store: Store, agent: str) -> Journal[Miss]:
    return Journal(store, agent, "misses", Miss)


def record_miss(store: Store, run: Run, note: str, now: datetime, quote: str = "", span: Span | None = None) -> Miss:
    require_user()
    note = note.strip().encode(errors="replace").decode()
    if not note:
        raise GateError("say in a few words what the gate missed")
    if max(len(note), len(quote)) > _MOST_CHARACTERS:
        raise GateError(
            f"nothing was saved: a note or quotation may have {_MOST_CHARACTERS:,} characters, "
            f"and this has {max(len(note), len(quote)):,}"
        )
    record, text = run.record(), report_text(run)
    if span and not 0 <= span[0] < span[1] <= len(text):
        raise GateError("that place is not in the report")
    span = span or (_locate(quote, text) if quote.strip() else None)
    miss = Miss(
        id=digest(f"{run.id} {span} {note}".encode(errors="replace"))[:8],
        at=now,
        run=run.id,
        day=record.day,
        note=note,
        quote=text[slice(*span)][:_MOST_CHARACTERS] if span else "",
        span=span,
        sentence=_sentence_at(text, record.report_name, span) if span else "",
        known=[finding.id for finding in run.verdict().findings],
    )
    with misses(store, record.agent).edit() as entries:
        if not run.folder.is_dir():
            raise GateError(f"run {run.id} has just been pruned")
        entries[:] = [*(entry for entry in entries if entry.id != miss.id), miss]
    return miss


def withdraw_miss(store: Store, agents: list[str], miss_id: str) -> Miss:
    require_user()
    for agent in agents:
        if miss := next((entry for entry in misses(store, agent).read() if entry.id == miss_id), None):
            with misses(store, agent).edit() as entries:
                entries[:] = [entry for entry in entries if entry.id != miss_id]
            return miss
    raise GateError(f"no reported miss has the id {miss_id!r}; `qualitygate missed --list` shows them")


def misses_in(store: Store, run: Run, record: RunRecord, reported: list[Miss]) -> list[Miss]:
    """Those of the run, and those of that morning's other runs which it repeats, each at its place in this report."""
    found = [miss for miss in reported if miss.run == run.id]
    for miss in reported:
        if miss.day == record.day and miss.run != run.id:
            with suppress(GateError):
                found += _repeated(store, miss, report_text(run), record)
    return found


def _repeated(store: Store, miss: Miss, text: str, record: RunRecord) -> list[Miss]:
    from qualitygate.text.excerpts import excerpts
    from qualitygate.text.reading import parse_report

    if text == report_text(find_run(store, record.agent, miss.run)):
        return [miss]
    for excerpt in excerpts(parse_report(text, record.report_name)) if miss.span else ():
        if excerpt.text == (miss.sentence or miss.quote):
            start = text.find(miss.quote, *excerpt.span)
            return [miss.model_copy(update={"span": excerpt.span if start < 0 else (start, start + len(miss.quote))})]
    return []


def _sentence_at(text: str, name: str, span: Span) -> str:
    from qualitygate.text.excerpts import excerpt_at
    from qualitygate.text.reading import parse_report

    with suppress(GateError):  # a report over the limits has no sentences
        return excerpt_at(parse_report(text, name), span).text[:_MOST_CHARACTERS]
    return ""


def _locate(quote: str, text: str) -> Span:
    """People copy from the page, where the markup is gone and the lines are wrapped anew."""
    between = r"(?:[\s*_`|\\]|</?\w{1,10}>){0,40}"
    pattern = between.join(map(re.escape, re.findall(r"[^\W_]+|[^\s*_`|\\]", quote)))
    found = [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)] if pattern else []
    if not found:
        raise GateError(f"the report does not hold {quote!r}; leave the quotation out for something that it omitted")
    if len(found) > 1:
        raise GateError(f"the report holds {quote!r} {len(found)} times; quote a little more of it")
    return found[0]
