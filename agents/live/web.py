"""Feeds, pages and data over HTTP."""

import base64
import re
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from pathlib import PurePosixPath
from time import monotonic
from urllib.parse import parse_qsl, unquote, urljoin, urlsplit

import requests
import urllib3

from qualitygate.agents.live.fetched import Fetched, time_left, with_retries
from qualitygate.agents.live.pages import Page, joined, next_page
from qualitygate.agents.secrets import Secrets
from qualitygate.errors import GateError
from qualitygate.limits import MAX_SOURCE_BYTES
from qualitygate.retrying import ServiceError
from qualitygate.settings.agents import REFERENCE, SourceConfig

_MAX_REDIRECTS = 5
_MOST_PAGES = 25
_TRANSIENT_STATUSES = {408, 429, 500, 502, 503, 504}
_HEADERS = {"User-Agent": "qualitygate", "Cache-Control": "no-cache"}
_LOOKS_LIKE_A_KEY = re.compile(r"(?=[a-z]*\d)[a-z\d]{12,}|[a-z]{24,}", re.IGNORECASE)
_IS_A_KEY = re.compile(r"(?=.*\d)(?=.*[a-z])[a-z\d]{16,}", re.IGNORECASE)
"""Stricter, for what is taken out of a source's own text."""
_SUFFIXES = {"json": ".json", "ndjson": ".jsonl", "xml": ".xml", "html": ".html", "xhtml+xml": ".html"}
_SUFFIXES |= {"csv": ".csv", "pdf": ".pdf", "markdown": ".md", "tab-separated-values": ".tsv"}
_TELLING_SUFFIXES = {*_SUFFIXES.values(), ".rss", ".atom", ".xlsx", ".yaml", ".toml", ".eml", ".mbox", ".txt"}


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Followed by hand: requests would read a redirect's body whole, and send a key header on to any host."""


def public_url(url: str) -> str:
    """The address without user, query, or any part of the path that may be a key."""
    parts = urlsplit(REFERENCE.sub(r"\2", url))
    path = "/".join("-" if _LOOKS_LIKE_A_KEY.search(part) else part for part in parts.path.split("/"))
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}" if parts.scheme else path


def web_name(url: str) -> str:
    parts = urlsplit(public_url(url))
    last = re.sub(r"[^\w.+-]+", "-", unquote(PurePosixPath(parts.path).name)).strip(".-")[-80:]
    if PurePosixPath(last).suffix.lower() in _TELLING_SUFFIXES:
        return last
    return "-".join(filter(None, [re.sub(r"\W", "-", parts.hostname or ""), last])) or "page"


def fetch_web(source: SourceConfig, name: str, secrets: Secrets) -> Fetched:
    caller = _Caller.of(secrets.fill(source.url or "", in_url=True), source, secrets)
    first = caller.get(caller.url)
    subtype = first.subtype
    if PurePosixPath(name).suffix.lower() not in _TELLING_SUFFIXES:
        name += _SUFFIXES.get(subtype) or _SUFFIXES.get(subtype.rpartition("+")[2], "")
    is_page = subtype == "html" and re.match(rb"\s*<(!doc|html)", first.body, re.I)
    if is_page and name.endswith((".csv", ".json", ".xlsx")):
        raise GateError("the server sent a web page, such as a sign-in or error page, in place of the data")
    pages, left = _follow(caller, first, source.pages)
    fetched, file = Fetched(), PurePosixPath(name)
    for number, body in enumerate(joined(pages), 1):
        fetched.files[name if number == 1 else f"{file.stem}-page-{number}{file.suffix}"] = secrets.hide(body)
    if left:
        fetched.errors[f"{name} (after page {len(pages)})"] = left
    return fetched


def _follow(caller: "_Caller", first: Page, wanted: int | None) -> tuple[list[Page], str | None]:
    """The pages, and why there are more that were not fetched. A user who sets `pages` wants no more than that."""
    pages = [first]
    try:
        while len(pages) != wanted and (url := next_page(pages[-1])):
            if len(pages) >= (wanted or _MOST_PAGES):
                raise GateError(f"there are more than {_MOST_PAGES} pages; ask for less, or set `pages`")
            if not caller.is_own_server(url):
                raise GateError("the next page is on another server")
            if url in (page.url for page in pages):
                raise GateError("the server named the same page as the next")
            page = caller.get(url)
            if sum(len(each.body) for each in [*pages, page]) > MAX_SOURCE_BYTES:
                raise GateError(f"the pages are over the limit of {MAX_SOURCE_BYTES / 1e6:g} MB")
            pages.append(page)
    except (GateError, ValueError) as error:
        return pages, str(error) if isinstance(error, GateError) else "the next page's address is not valid"
    return pages, None


def download(url: str, source: SourceConfig, secrets: Secrets) -> bytes:
    """The body of one page."""
    return secrets.hide(_Caller.of(url, source, secrets).get(url).body)


@dataclass
class _Caller:
    """The requests for one source, under one deadline. No error quotes the address, which may hold a key."""

    url: str
    headers: dict[str, str]
    user: tuple[str, str] | None
    ca_file: str | None
    deadline: float

    @classmethod
    def of(cls, url: str, source: SourceConfig, secrets: Secrets) -> "_Caller":
        headers = {header: secrets.fill(value) for header, value in source.headers.items()}
        try:
            parts = urlsplit(url)
        except ValueError:
            raise GateError("its address or headers are not valid") from None
        user = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
        user = (secrets.fill(source.user), secrets.fill(source.password or "")) if source.user else user
        query = parse_qsl(parts.query)
        secrets.remember_named([*query, *headers.items()])
        for key in filter(_IS_A_KEY.fullmatch, [*parts.path.split("/"), *dict(query).values()]):
            secrets.remember(key)
        if user:
            secrets.remember(user[1])
            secrets.remember(base64.b64encode(":".join(user).encode("latin-1", "replace")).decode())
        return cls(url, headers, user, source.ca_file, monotonic() + source.timeout)

    def is_own_server(self, url: str) -> bool:
        with _Session() as session:
            return not session.should_strip_auth(self.url, url)  # type: ignore[no-untyped-call]

    def get(self, url: str) -> Page:
        return with_retries(lambda: self._get(url), self.deadline)

    def _get(self, url: str) -> Page:
        headers, user = self.headers, self.user
        try:
            with _Session() as session:
                for _ in range(_MAX_REDIRECTS + 1):
                    with session.get(
                        url,
                        headers=_HEADERS | headers,
                        auth=user,
                        verify=self.ca_file or True,
                        stream=True,
                        timeout=time_left(self.deadline),
                    ) as response:
                        if not response.is_redirect:
                            return _read(url, response, self.deadline)
                        url = urljoin(url, response.headers["Location"])
                    if not self.is_own_server(url):
                        headers, user = {}, None
        except requests.exceptions.SSLError:
            raise GateError("its TLS certificate could not be verified; name a private authority in ca_file") from None
        except (requests.Timeout, urllib3.exceptions.TimeoutError):
            raise TimeoutError from None
        except (requests.ConnectionError, urllib3.exceptions.HTTPError):
            raise ServiceError("the connection failed or was cut short", retry=True) from None
        except ValueError:
            raise GateError("its address or headers are not valid") from None
        raise GateError(f"more than {_MAX_REDIRECTS} redirects")


def _read(url: str, response: requests.Response, deadline: float) -> Page:
    if not 200 <= (status := response.status_code) < 300:
        wait = response.headers.get("Retry-After", "")
        raise ServiceError(
            f"HTTP {status}", retry=status in _TRANSIENT_STATUSES, wait=int(wait) if wait.isdecimal() else 0
        )
    received = bytearray()
    while chunk := response.raw.read1(1 << 16, decode_content=True):
        received += chunk
        time_left(deadline)  # so that a fetch which was given up stops reading
        if len(received) > MAX_SOURCE_BYTES:
            raise GateError(f"it is over the limit of {MAX_SOURCE_BYTES / 1e6:g} MB")
    body, kind = bytes(received), Message()
    kind["Content-Type"] = response.headers.get("Content-Type", "")
    subtype, charset = kind.get_content_subtype().removeprefix("x-"), kind.get_content_charset()
    if charset not in (None, "utf-8", "iso-8859-1") and "xml" not in subtype:
        # Only the header knows this encoding, and the snapshot keeps no headers.
        with suppress(LookupError, UnicodeError):
            body = body.decode(charset).encode()
    return Page(url, body, subtype, response.links.get("next", {}).get("url"))
