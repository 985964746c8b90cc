"""Proves what a report says about the portfolio."""

from decimal import Decimal

from qualitygate.checks.case import Case
from qualitygate.checks.ledger import Ledger
from qualitygate.checks.market.language.lexicon import COMPARATORS, DIRECTIONS, SUPERLATIVES
from qualitygate.checks.market.language.sentences import Clause, Sentence
from qualitygate.checks.market.language.tokens import Token, says
from qualitygate.checks.market.proofs.bench import Bench
from qualitygate.checks.market.proofs.binding import Binding
from qualitygate.checks.market.proofs.counts import find_counts, prove_count, prove_score
from qualitygate.checks.market.proofs.directions import prove_directions
from qualitygate.checks.market.proofs.figures import FigureProver
from qualitygate.checks.market.proofs.levels import prove_level
from qualitygate.checks.market.proofs.rankings import prove_rankings
from qualitygate.checks.market.proofs.sessions import prove_days
from qualitygate.checks.market.proofs.sides import prove_sides
from qualitygate.portfolio.amounts import plain
from qualitygate.portfolio.reading.pricing import split_ratio
from qualitygate.text.stance import is_own_rating
from qualitygate.text.vocabulary import word_set

_ASSERTIONS = (*DIRECTIONS, *COMPARATORS, *SUPERLATIVES, "figure", "flat", "beat", "trail", "more", "less", "not")
_ASSERTIONS += ("overweight", "underweight", "company_news", "ahead", "date")
_CAUSES = word_set("after because on as following amid despite thanks_to with")
_MOST_FLOURISHES = 2
_MOST_EVIDENCE = 6


def prove_portfolio(case: Case, ledger: Ledger) -> None:
    portfolio = case.portfolio
    if not any(item["price"] or item["value"] for item in portfolio.instruments):
        return
    bench = Bench(case, ledger, portfolio)
    sentences = bench.sentences
    if case.settings.kind != "financial":
        sentences = [sentence for sentence in sentences if sentence.subjects or sentence.context or sentence.row]
    sentences = [sentence for sentence in sentences if not (sentence.is_cell and is_own_rating(sentence.claim.label))]
    figures = FigureProver(bench)
    for sentence in sentences:
        for clause in sentence.clauses:
            prove_score(bench, sentence, clause)
        find_counts(bench, sentence)
        for clause in sentence.clauses:
            prove_count(bench, sentence, clause)
        _prove_figures(figures, sentence)
    figures.flag_suspects()
    for sentence in sentences:
        _prove_words(bench, sentence)
    ledger.unchecked_claims += portfolio.unread


def _prove_words(bench: Bench, sentence: Sentence) -> None:
    prove_days(bench, sentence)
    for clause in sentence.clauses:
        # A wrong figure or name makes the words beside it wrong too: one fault gives one finding.
        if not clause.is_supposed and bench.case.report.is_english and not bench.ledger.flags_at(sentence.claim.span):
            prove_rankings(bench, sentence, clause)
            prove_sides(bench, sentence, clause)
            prove_directions(bench, sentence, clause)
    _prove_names(bench, sentence)
    _confirm_whole(bench, sentence)


def _prove_figures(figures: FigureProver, sentence: Sentence) -> None:
    bench = figures.bench
    last: Binding | None = None
    is_astray = any(other.has("company_news") for other in sentence.earlier[-1:]) and not sentence.is_cell
    for clause in sentence.clauses:
        is_astray &= not clause.is_own
        for token in clause.tokens:
            if not token.figure or token.is_checked or token is clause.count or token.figure.form == "ordinal":
                continue
            if _prove_split(bench, sentence, clause, token):
                continue
            binding = Binding(bench, sentence, clause, token, last)
            if token.figure.form == "year" and not (binding.label or binding.next_has("quantity")):
                continue
            if not prove_level(binding):
                figures.prove(binding, is_astray)
            is_astray |= binding.is_about_news or not (token.is_checked or binding.is_understood or not bench.has_prose)
            last = binding
        is_astray |= clause.has("company_news") and not any(token.is_checked for token in clause.tokens)


def _prove_split(bench: Bench, sentence: Sentence, clause: Clause, token: Token) -> bool:
    """Each number of a ratio such as 4-for-1."""
    named, text = clause.subject.members if clause.subject else sentence.named, sentence.claim.text
    is_ratio = "split" in text and token.whole_number and len(named) == 1 and not clause.has("if")
    said = split_ratio(text[max(0, token.start - 7) : token.end + 7]) if is_ratio else None
    if not said or len(named[0].splits) != 1:
        return False
    [ratio] = named[0].splits.values()
    if any(abs(ratio.value / way - 1) < Decimal("0.02") for way in (said, 1 / said)):
        bench.confirm(sentence, token, ratio.evidence())
    else:
        truth = f"{named[0].label} split {plain(ratio.value, 2)} for 1"
        bench.contradict(sentence, clause.tokens, "split", truth, ratio.evidence())
    return True


def _prove_names(bench: Bench, sentence: Sentence) -> None:
    """A name is in the sources by the way it was found. A stretch of time asserts nothing by itself."""
    for token in sentence.tokens:
        if token.in_label:
            continue
        _check_ticker(bench, sentence, token)
        if token.has("name") and token.subject and token.subject.members:
            item = token.subject.members[0]
            cells = (item["quantity"] or item["price"]).evidence()[-1:]
            if sentence.is_cell:
                bench.confirm(sentence, token, cells)
            else:
                bench.ledger.confirm_part(sentence.claim, token)
        elif token.count and any(other.is_checked for other in sentence.tokens):
            bench.waive(sentence, token)


def _check_ticker(bench: Bench, sentence: Sentence, token: Token) -> None:
    """One company's name with another's ticker in brackets."""
    text, item = sentence.claim.text, token.subject.holding if token.subject else None
    if not item or text[max(0, token.start - 2) : token.start] != " (" or not text.startswith(")", token.end):
        return
    named = next(
        (word.subject.holding for word in sentence.tokens if word.subject and word.end == token.start - 2), None
    )
    if named and named is not item and named.name and token.text in item.aliases and token.text != item.name:
        truth = f"{named.name} is {named.symbol}; {token.text} is {item.label}"
        bench.contradict(sentence, [token], "ticker", truth, named.evidence_for("quantity") or named.evidence)


def _confirm_whole(bench: Bench, sentence: Sentence) -> None:
    """Where every assertion is proved and the rest is only wording, nothing is left for a judge."""
    if sentence.is_dotted_label:
        bench.ledger.exempt(sentence.claim)
    words = [token for token in sentence.tokens if not token.in_label]
    if not bench.evidence[sentence] or any(word.has(*_ASSERTIONS) and not word.is_checked for word in words):
        return
    unknown = [word for word in words if not word.tags]
    if len(unknown) <= _MOST_FLOURISHES and all(_is_only_wording(sentence, clause) for clause in sentence.clauses):
        bench.ledger.confirm(sentence.claim, *bench.evidence[sentence][:_MOST_EVIDENCE])


def _is_only_wording(sentence: Sentence, clause: Clause) -> bool:
    """An unknown word between a subject and its proved figure is how it moved. Elsewhere it may be news, or a cause."""
    last = max((at for at, word in enumerate(clause.tokens) if word.is_checked), default=0)
    first = next((at for at, word in enumerate(clause.tokens[:last]) if word.subject), 0)
    strays = [(at, word) for at, word in enumerate(clause.tokens) if not word.tags and not word.in_label]
    if strays and any(word.lacks_direction for word in clause.tokens):
        return False  # the unknown word may say which way it went
    return all(
        first <= at < last and sentence.claim.text[word.start].islower() and not says(clause.tokens[first:at], _CAUSES)
        for at, word in strays
    )
