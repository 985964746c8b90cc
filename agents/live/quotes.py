"""Closing prices from Twelve Data's `/quote` endpoint (twelvedata.com/docs), saved as one table."""

import csv
import io
import json
from collections.abc import Iterator
from time import sleep
from typing import Any
from urllib.parse import urlencode

from qualitygate.agents.live.fetched import Fetched
from qualitygate.agents.live.web import download
from qualitygate.agents.secrets import Secrets
from qualitygate.errors import GateError
from qualitygate.retrying import ServiceError, retrying
from qualitygate.settings.agents import SourceConfig

SERVICE = "https://api.twelvedata.com/quote"
_LARGEST_BATCH = 120
_MINUTE = 61.0  # with a second to spare
_TRIES = 3
# `timestamp` is left out: it is the opening of the day's bar, and would make a close look older than it is.
_COLUMNS = ("symbol", "name", "exchange", "currency", "datetime", "close", "previous_close")


def fetch_quotes(source: SourceConfig, name: str, secrets: Secrets) -> Fetched:
    symbols = list(dict.fromkeys(symbol.strip().upper() for symbol in source.quotes or []))
    answers: dict[str, Any] = {}
    try:
        for batch in _paced(symbols, source.per_minute):
            answers |= _ask_patiently(batch, source, secrets)
    except GateError as error:
        if not answers:
            raise
        answers = dict.fromkeys(symbols, error) | answers
    table = io.StringIO()
    writer = csv.DictWriter(table, _COLUMNS, extrasaction="ignore")
    writer.writeheader()
    fetched = Fetched(role="market")
    for symbol in symbols:
        quote = answers.get(symbol)
        if isinstance(quote, dict) and quote.get("close"):
            writer.writerow(quote)
        else:
            fetched.errors[f"{name} ({symbol})"] = str(quote) if isinstance(quote, GateError) else _refusal(quote)
    if len(fetched.errors) < len(symbols):
        fetched.files[name.removesuffix(".csv") + ".csv"] = table.getvalue().encode()
    return fetched


def _paced(symbols: list[str], per_minute: int) -> Iterator[list[str]]:
    """Each symbol costs one of the minute's credits, and a batch that has too few is refused whole."""
    for start in range(0, len(symbols), per_minute):
        if start:
            sleep(_MINUTE)
        share = symbols[start : start + per_minute]
        yield from (share[at : at + _LARGEST_BATCH] for at in range(0, len(share), _LARGEST_BATCH))


def _ask_patiently(symbols: list[str], source: SourceConfig, secrets: Secrets) -> dict[str, Any]:
    """Another source, agent or program with the same key may have spent this minute's credits."""
    return retrying(_TRIES, _TRIES * _MINUTE)(_ask, symbols, source, secrets)


def _ask(symbols: list[str], source: SourceConfig, secrets: Secrets) -> dict[str, Any]:
    query = urlencode({"symbol": ",".join(symbols), "eod": "true", "apikey": secrets.fill(source.key or "")})
    try:
        answer = json.loads(download(f"{secrets.fill(source.url or SERVICE)}?{query}", source, secrets))
    except ServiceError as error:  # `download` has tried again already, but not in another minute
        raise ServiceError(str(error), retry=str(error) == "HTTP 429", wait=_MINUTE) from None
    except (ValueError, RecursionError):
        raise GateError("the quote service did not answer in JSON") from None
    # The service reports a bad key or spent credits in the body, under HTTP 200.
    if not isinstance(answer, dict) or answer.get("status") == "error":
        is_spent = isinstance(answer, dict) and answer.get("code") == 429
        raise ServiceError(_refusal(answer), retry=is_spent, wait=_MINUTE)
    return {symbols[0]: answer} if len(symbols) == 1 else answer


def _refusal(answer: Any) -> str:
    said = answer.get("message") if isinstance(answer, dict) else None
    return f"the quote service said: {str(said)[:200]}" if said else "the quote service gave no price"
