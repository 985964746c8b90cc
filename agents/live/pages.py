"""Replies that come a page at a time: where the next page is, and putting them together."""

import json
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

from qualitygate.errors import GateError
from qualitygate.sources.paging import NEXT_ADDRESS, NEXT_TOKEN, next_address, says_there_is_more, text_at


@dataclass
class Page:
    url: str
    body: bytes
    subtype: str
    """Of its content type: `json`, `html`."""
    next_link: str | None
    """From the Link header."""

    @cached_property
    def data(self) -> Any:
        with suppress(ValueError, RecursionError):
            return json.loads(self.body)
        return None


def next_page(page: Page) -> str | None:
    """Raises GateError where the reply says that there is more, but not where."""
    if page.next_link and "html" not in page.subtype:  # a web page's "next" is another article
        return urljoin(page.url, page.next_link)
    if address := next_address(page.data):
        return urljoin(page.url, address)
    for keys, parameter in NEXT_TOKEN:
        if token := text_at(page.data, keys):
            parts = urlsplit(page.url)
            kept = [pair for pair in parts.query.split("&") if pair and pair.partition("=")[0] != parameter]
            return parts._replace(query="&".join([*kept, f"{parameter}={quote(token, safe='')}"])).geturl()
    if says_there_is_more(page.data):
        raise GateError("the reply says that there is more, and gives no address for it; ask for a longer page")
    return None


def joined(pages: list[Page]) -> list[bytes]:
    """Pages of JSON become one document, as if the server had sent all at once. Others stay apart."""
    kinds = {type(page.data) for page in pages}
    if len(pages) == 1 or kinds not in ({list}, {dict}):
        return [page.body for page in pages]
    whole = reduce(_merge, (page.data for page in pages))
    # The way to the next page is no fact, and would say that something is missing.
    for *path, key in [*NEXT_ADDRESS, *(keys for keys, _ in NEXT_TOKEN)]:
        if text_at(whole, [*path, key]) and not text_at(pages[-1].data, [*path, key]):
            del reduce(dict.__getitem__, path, whole)[key]
    return [json.dumps(whole, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")]


def _merge(earlier: Any, later: Any) -> Any:
    if isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | {key: _merge(earlier.get(key), value) for key, value in later.items()}
    if isinstance(earlier, list) and isinstance(later, list):
        return earlier if earlier == later else earlier + later  # an equal list is a header, such as column names
    return earlier if later is None and isinstance(earlier, list | dict) else later
