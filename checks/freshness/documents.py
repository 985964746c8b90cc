"""The freshness of mail, news and other data, as far as the report relies on them."""

import re
from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property

from qualitygate.calendars import exchange_of_zone
from qualitygate.checks.alignment import link_key
from qualitygate.checks.freshness.survey import LIMITS, Survey, cycle_of, spelt
from qualitygate.portfolio.build import stated_exchange
from qualitygate.portfolio.model import Portfolio
from qualitygate.portfolio.reading.sheets import day_of, settle_order, stated_order
from qualitygate.settings.checks import Role
from qualitygate.sources import columns
from qualitygate.sources.dating import row_stamps
from qualitygate.sources.model import Document, Stamp
from qualitygate.sources.stamps import newest, parse_stamp
from qualitygate.text.claims import Block, Claim
from qualitygate.text.figures import find_figures
from qualitygate.text.vocabulary import word_set
from qualitygate.text.words import any_of, stems
from qualitygate.verdict import Span

_REFERENCE_FILES = word_set("""
    about profile profiles holdings portfolio targets target allocation watchlist glossary contacts directory roster
    preferences prefs settings config readme faq handbook holidays calendar schedule background context reference
    notes interests topics vips people transactions trades lots dividends splits actions inventory stack
""")
_REFERENCE_PAGE = re.compile(
    r"^(?:about\b(?! \d)|who we are|our (?:story|team)|faq|contact us)|\b(?:profile|wikipedia)$"
)
_REFERENCE_PATH = re.compile(r"/(?:about(?:-us)?|company|team|faq|pricing|profile)/?$|/(?:wiki|docs)/")
_BACKGROUND_PHRASES = word_set("""
    background for_context as_context for_reference as_a_reminder reminder: recap previously_reported reported_earlier
    as_reported back_in earlier_this_year earlier_this_month last_week's last_month's days_ago weeks_ago months_ago
    week_ago month_ago days_old weeks_old older_item older_story older_news not_new in_case_you_missed icymi
    from_the_archive evergreen for_comparison by_comparison left_out skipped ignored excluded too_old undated
""")
_BACKGROUND = re.compile(rf"\b(?:{any_of(_BACKGROUND_PHRASES)})(?!\w)", re.I)
_AS_NEWS = re.compile(
    r"\b(?:today|yesterday|overnight|this morning|breaking|just \w+ed|has (?:just )?announced)\b", re.I
)
_NEWS_COLUMNS = word_set("title headline url link")
_ROLE_OF_KIND: dict[str, Role] = {"message": "mail", "article": "news", "text": "news", "data": "data"}
_LEAST_OWN_WORDS = 3
_LEAST_TELLING = 1000
_MOST_FIELDS = 40


def _stray_stamp(document: Document) -> Stamp | None:
    """A field that holds a full date and nothing else, under a name that the reader did not know."""
    fields = (passage.text.rpartition(": ") for passage in document.passages[:_MOST_FIELDS] if len(passage.text) < 80)
    return newest(
        parse_stamp(text) for name, _, text in fields if name and columns.date_rank(name) and not text.isdigit()
    )


class DocumentCheck:
    def __init__(self, survey: Survey, portfolio: Portfolio) -> None:
        self.survey, self.case, self.portfolio = survey, survey.case, portfolio
        self._priced = {item.source for item in portfolio.instruments if item["price"]}
        self._facts = {source.name: self.case.settings.facts_of(source.name) for source in self.case.sources}
        calendars = {item.calendar for item in portfolio.holdings if not item.calendar.never_closes}
        self._last_session = min((calendar.last_session(self.case.now) for calendar in calendars), default=date.max)

    def run(self) -> None:
        by_role: dict[Role, list[Document]] = defaultdict(list)
        for document in self.case.documents:
            if document.kind != "data" or document.source not in self._priced:
                by_role[self._role(document)].append(document)
        self._check_mail(by_role["mail"])
        self._check_news(by_role["news"])
        for document in by_role["data"]:
            self._check_data(document)
        for document in by_role["market"]:
            self._check_unread_prices(document)

    def _role(self, document: Document) -> Role:
        if stated := self._facts[document.source].role:
            return stated
        if document.kind == "message":
            return "mail"
        is_whole_file = not document.place
        is_named_so = is_whole_file and not _REFERENCE_FILES.isdisjoint(
            columns.words(document.source.rpartition("/")[2])
        )
        if is_named_so and document.kind == "article":
            is_named_so = columns.words(document.source.rpartition(".")[0])[-1:] in (("about",), ("profile",))
        is_page = _REFERENCE_PAGE.search(document.title.lower()) or _REFERENCE_PATH.search(document.url)
        if is_named_so or (is_page and (is_whole_file or not document.published)):
            return "reference"
        if document.kind == "data" and self.case.settings.kind == "financial":
            return "reference" if self._priced or document.source in self.portfolio.sources else "market"
        if document.source in self._priced:
            return "reference"
        return _ROLE_OF_KIND[document.kind]

    def _stamp(self, document: Document) -> Stamp | None:
        one, other = document.published, document.published_day_first
        if not (one and other):
            return one or document.updated or _stray_stamp(document)
        order = stated_order(self.case.settings, document.source)
        if order is None:
            order, doubt = settle_order(one, other, self.case.now)
            if doubt and self.case.alignment.blocks_about(document):
                self.survey.doubt(f"the age of {document.source} was not settled: {doubt}")
        return other if order else one

    def _check_mail(self, messages: list[Document]) -> None:
        """A mailbox is as fresh as its newest message, or as the gate's own fetch."""
        used = {message: blocks for message in messages if (blocks := self.case.alignment.blocks_about(message))}
        if not used and self.case.settings.kind != "email":
            return
        boxes: dict[timedelta | None, list[tuple[datetime, Stamp, Document]]] = defaultdict(list)
        is_any_dated = any(self._stamp(message) or self._facts[message.source].fetched_at for message in messages)
        for message in messages:
            facts, stamp = self._facts[message.source], self._stamp(message)
            is_ahead = stamp and self.survey.is_in_future(stamp, self.case.moment(stamp))
            if message in used and not stamp and is_any_dated:
                self._flag_undated(message, used[message][0].span)
            elif message in used and stamp and is_ahead:
                self.survey.judge_age("mail", message.label, stamp, None, message.evidence, used[message][0].span)
            if latest := facts.fetched_at or (None if is_ahead else stamp):
                boxes[facts.max_age].append((self.case.moment(latest), latest, message))
        for limit, box in boxes.items():
            _, stamp, message = max(box, key=lambda entry: entry[0])
            self.survey.judge_age("mail", "the mailbox's newest message", stamp, limit, message.evidence, None)
            self.survey.count(None, len(box) - 1)
        if messages and not is_any_dated:
            self.survey.count(None, len(messages))
            evidence = [message.evidence for message in messages[:3]]
            self.survey.flag("undated", "the mailbox", None, "none of its messages has a date", evidence)

    def _flag_undated(self, document: Document, span: Span | None) -> None:
        self.survey.count(None)
        self.survey.flag("undated", document.label, None, "no date says how old it is", [document.evidence], span)

    def _check_news(self, documents: list[Document]) -> None:
        copies: dict[object, list[Document]] = defaultdict(list)
        for document in documents:
            copies[link_key(document.url) if document.kind == "article" and document.url else document].append(document)
        fresh: list[Document] = []
        doubtful: list[tuple[Document, Stamp | None]] = []
        for group in copies.values():
            dated = [(document, stamp) for document in group if (stamp := self._stamp(document))]
            # A feed may list an old page anew, so the earliest date is the publication.
            document, stamp = min(dated, key=lambda pair: self.case.moment(pair[1]), default=(group[0], None))
            if not stamp or not self._is_fresh(document, stamp):
                doubtful.append((document, stamp))
                continue
            fresh += group
            if self.case.alignment.blocks_about(document):
                self.survey.count(self.case.moment(stamp))
        used = [(document, stamp) for document, stamp in doubtful if self._blocks_about(document)]
        others = [document for document in self.case.documents if document.kind in ("data", "message")] if used else []
        covered = frozenset().union(*map(self.case.alignment.stems_of, [*fresh, *others] if used else []))
        for document, stamp in used:
            if not (claim := self._presents_as_new(document, stamp, covered)):
                continue
            if stamp:
                limit = self._facts[document.source].max_age
                self.survey.judge_age("news", document.label, stamp, limit, document.evidence, claim.span)
            else:
                self._flag_undated(document, claim.span)

    def _blocks_about(self, document: Document) -> list[Block]:
        """A report in another language shares few words with its sources, so there the figures tell."""
        blocks = self.case.alignment.blocks_about(document)
        if blocks or not self._own_figures.get(document):
            return blocks
        return [block for block in self.case.report.blocks if self._repeats_a_figure(document, block)]

    def _repeats_a_figure(self, document: Document, block: Block) -> bool:
        own = self._own_figures.get(document, ())
        return any(figure.value in own for claim in block.claims for figure in claim.figures)

    @cached_property
    def _own_figures(self) -> dict[Document, set[Decimal]]:
        """For a report that is not in English: the large figures that one document alone states."""
        if self.case.report.is_english or self.case.tables:
            return {}
        stated = {
            document: {
                figure.value
                for passage in document.passages[:_MOST_FIELDS]
                for figure in find_figures(passage.text)
                if figure.form == "digits" and figure.value > _LEAST_TELLING
            }
            for document in self.case.documents
        }
        counts = Counter(value for values in stated.values() for value in values)
        return {document: {value for value in values if counts[value] == 1} for document, values in stated.items()}

    def _is_fresh(self, document: Document, stamp: Stamp) -> bool:
        moment, limit = self.case.moment(stamp), self._facts[document.source].max_age
        is_young = self.survey.age(moment) <= (LIMITS["news"] if limit is None else limit)
        # Over a long weekend, the news of the last session is as current as its prices.
        is_young |= limit is None and day_of(stamp) >= self._last_session
        return is_young and not self.survey.is_in_future(stamp, moment)

    def _presents_as_new(self, document: Document, stamp: Stamp | None, covered: frozenset[str]) -> Claim | None:
        """The claim that leans most on the document, where nothing fresh says as much and its age is hidden."""
        alignment = self.case.alignment
        own = alignment.stems_of(document) - covered
        is_news = document.kind == "article" or self._facts[document.source].role == "news" or bool(stamp)
        is_news |= self.case.settings.kind == "research" and bool(document.title or document.url or not covered)
        for block in self._blocks_about(document):
            is_linked = any(link_key(url) == link_key(document.url) for url, _ in block.links)
            claim = max(block.claims, key=lambda claim: len(claim.stems & own), default=None)
            words = len(own & frozenset().union(*(claim.stems for claim in block.claims)))
            is_used = words >= (1 if is_linked else _LEAST_OWN_WORDS) or self._repeats_a_figure(document, block)
            if not claim or not is_used:
                continue
            if self._is_background(document, stamp, block, claim):
                self.survey.count(None)
                self.survey.note(f"{document.label} is old or undated, and the report gives it as background")
            elif is_news or (self.case.settings.kind in ("research", "general") and _AS_NEWS.search(claim.text)):
                return claim
        return None

    def _is_background(self, document: Document, stamp: Stamp | None, block: Block, claim: Claim) -> bool:
        framing = [claim.text, block.claims[0].text, claim.label, *(heading.text for heading in block.headings[-1:])]
        if any(_BACKGROUND.search(text.replace("_", " ")) for text in framing):
            return True
        if _AS_NEWS.search(claim.text):
            return False
        day, today = day_of(stamp) if stamp else None, self.case.today
        for mention in (mention for said in block.claims if not said.label for mention in said.dates):
            if day and mention.kind == "date" and day in mention.days(day) and day < today:
                return True
            if day and mention.kind == "month" and mention.readings[0][0] == day.month != today.month:
                return True
        # A sentence of history inside an item about the same subject.
        main = self.case.alignment.document_of(block)
        if not main or main is document or link_key(main.url) == link_key(document.url) != "":
            return False
        return len(set(stems(main.title)) & set(stems(document.title))) >= 1 and claim is not block.claims[0]

    def _check_data(self, document: Document) -> None:
        facts, stamp = self._facts[document.source], self._stamp(document)
        blocks = self.case.alignment.blocks_about(document)
        if not stamp or not (blocks or facts.role or len(self.case.documents) == 1):
            return
        if self.survey.is_in_future(stamp, self.case.moment(stamp)) and not facts.role:
            self.survey.note(f"{document.source} lists dates to come, so it was taken for a schedule")
            return
        limit = facts.max_age
        if limit is None and len(document.tables) == 1:
            table = document.tables[0]
            lists_news = not _NEWS_COLUMNS.isdisjoint(map(columns.key, table.columns))
            limit = LIMITS["news"] if lists_news else cycle_of([day_of(at) for at in set(row_stamps(table)) if at])
        self.survey.judge_age(
            "data", document.label, stamp, limit, document.evidence, blocks[0].span if blocks else None
        )

    def _check_unread_prices(self, document: Document) -> None:
        """Market data in a layout that gave no prices is judged as a whole."""
        stamp, limit = self._stamp(document), self._facts[document.source].max_age
        if not stamp:
            if self.case.alignment.blocks_about(document):
                self._flag_undated(document, None)
            return
        calendar = stated_exchange(self.case.settings, document.source)
        if not calendar:
            calendar = exchange_of_zone(self.case.settings.timezone)
            self.survey.note(f"no exchange is named for some prices, so the calendar of {calendar.name} was assumed")
        moment, due = calendar.moment(stamp), calendar.last_session(self.case.now)
        limit = LIMITS["market"] if limit is None and calendar.never_closes else limit
        self.survey.count(moment)
        if calendar.session_of(stamp) < due if limit is None else self.survey.age(moment) > limit:
            reason = f"it is from {spelt(stamp)}; the {calendar.name} close of {spelt(due)} is missing"
            self.survey.flag("market", document.label, (stamp, moment), reason, [document.evidence], None, "CRITICAL")
