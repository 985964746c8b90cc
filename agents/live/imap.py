"""Mail over IMAP. The folder is opened read-only and messages are only peeked at, so nothing is marked or moved."""

import logging
import re
import ssl
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from time import monotonic
from typing import Any
from urllib.parse import unquote, urlsplit

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError

from qualitygate.agents.live.fetched import Fetched, no_mail, time_left, with_retries
from qualitygate.agents.secrets import Secrets
from qualitygate.errors import GateError
from qualitygate.limits import MAX_SOURCE_BYTES, MAX_SOURCE_FILES, MAX_TOTAL_SOURCE_BYTES
from qualitygate.processes import run_process
from qualitygate.retrying import ServiceError
from qualitygate.settings.agents import SourceConfig

_BATCH = 200
_MICROSOFT = (".office365.com", ".outlook.com", ".office.com", ".office365.us")
_TAKES_NO_PASSWORD = "the server takes no password, app passwords included; give an OAuth token by `token_command`"

logging.getLogger("imapclient").setLevel(logging.INFO)  # below that it logs what the server sends


@dataclass
class _Login:
    user: str
    secret: str
    is_token: bool


def folder_of(url: str) -> str:
    return unquote(urlsplit(url).path).strip("/") or "INBOX"


def fetch_imap(source: SourceConfig, name: str, secrets: Secrets, since: datetime, folder: Path) -> Fetched:
    """`folder` is where the token's command runs."""
    url, deadline = secrets.fill(source.url or "", in_url=True), monotonic() + source.timeout
    parts, login = urlsplit(url), _login(url, source, secrets, folder)

    def fetch() -> Fetched:
        context, is_secure = ssl.create_default_context(cafile=source.ca_file), parts.scheme == "imaps"
        try:
            with IMAPClient(
                parts.hostname, parts.port, ssl=is_secure, ssl_context=context, timeout=time_left(deadline)
            ) as server:
                if not is_secure:
                    if not server.has_capability("STARTTLS"):
                        raise GateError("the server offers no TLS, so no password or token was sent")
                    server.starttls(context)
                _log_in(server, login)
                _open(server, folder_of(url))
                return _messages(server, name, since, deadline)
        except ssl.SSLCertVerificationError as error:
            raise GateError(
                f"its TLS certificate could not be verified ({error.verify_message}); "
                "name a private authority in ca_file"
            ) from None
        except TimeoutError:
            raise
        except (OSError, IMAPClientAbortError):
            raise ServiceError("the connection failed or was cut short", retry=True) from None
        except IMAPClientError:
            raise GateError("the server refused a command") from None

    fetched = with_retries(fetch, deadline)
    return fetched if fetched.files or fetched.errors else no_mail(name)


def _login(url: str, source: SourceConfig, secrets: Secrets, folder: Path) -> _Login:
    parts = urlsplit(url)
    user = secrets.fill(source.user) if source.user else unquote(parts.username or "")
    password = secrets.fill(source.password) if source.password else unquote(parts.password or "")
    if not source.token_command and (parts.hostname or "").endswith(_MICROSOFT):
        raise GateError(_TAKES_NO_PASSWORD)
    if not (parts.hostname and user and (password or source.token_command)):
        raise GateError('it needs a host, a user, and password = "${IMAP_PASSWORD}" or a `token_command`')
    if not source.token_command:
        return _Login(user, password, is_token=False)
    finished = run_process(source.token_command, timeout=source.timeout, cwd=folder)
    printed = finished.stdout.decode("utf-8-sig", "replace").split()
    if finished.failure or len(printed) != 1:
        raise GateError(f"its token_command {finished.failure or 'must print the access token, and nothing else'}")
    secrets.remember(printed[0])
    return _Login(user, printed[0], is_token=True)


def _log_in(server: IMAPClient, login: _Login) -> None:
    takes_plain, takes_login = server.has_capability("AUTH=PLAIN"), not server.has_capability("LOGINDISABLED")
    try:
        if login.is_token:
            server.oauth2_login(login.user, login.secret)
        elif takes_login and re.fullmatch(r"[\w.@+-]+", login.user, re.ASCII) and re.fullmatch(r"[ -~]+", login.secret):
            server.login(login.user, login.secret)  # it carries only printable ASCII, and does not quote the user
        elif takes_plain or takes_login:
            server.plain_login(login.user, login.secret)
        else:
            raise GateError(_TAKES_NO_PASSWORD)
    except LoginError as error:
        if isinstance(error.__context__, IMAPClientAbortError):  # the library calls a lost connection a refusal
            raise error.__context__ from None
        if login.is_token:
            raise GateError("the server refused the user or token; it may have expired, or lack IMAP's scope") from None
        raise GateError(
            "the server refused the user or password; some providers want an app password, others a `token_command`"
        ) from None


def _open(server: IMAPClient, folder: str) -> None:
    try:
        server.select_folder(folder, readonly=True)
    except IMAPClientAbortError:
        raise
    except IMAPClientError:
        raise GateError(f"the server has no folder {folder}") from None


def _messages(server: IMAPClient, name: str, since: datetime, deadline: float) -> Fetched:
    sizes = _sizes(server, since, deadline)
    wanted = [uid for uid, size in sizes.items() if size <= MAX_SOURCE_BYTES]
    if len(wanted) > MAX_SOURCE_FILES or sum(sizes[uid] for uid in wanted) > MAX_TOTAL_SOURCE_BYTES:
        limit = f"{MAX_SOURCE_FILES:,} messages or {MAX_TOTAL_SOURCE_BYTES / 1e6:g} MB"
        raise GateError(f"it is over the limit of {limit}; set a shorter `since`")
    bodies = {uid: parts.get(b"BODY[]") for uid, parts in _fetch(server, wanted, ["BODY.PEEK[]"], deadline)}
    fetched = Fetched()
    for uid, size in sizes.items():
        if body := bodies.get(uid):
            fetched.files[f"{name}/{uid}.eml"] = body
        else:
            too_large = f"over the limit of {MAX_SOURCE_BYTES / 1e6:g} MB"
            fetched.errors[f"{name}/{uid}.eml"] = too_large if size > MAX_SOURCE_BYTES else "it was not sent"
    return fetched


def _sizes(server: IMAPClient, since: datetime, deadline: float) -> dict[int, int]:
    """The size of each message that has arrived since then, by UID."""
    server.normalise_times = False
    # SINCE counts whole days in the server's own zone, so ask for more and compare the times here.
    uids = server.search(["UNDELETED", "SINCE", (since - timedelta(days=2)).date()])
    return {
        uid: parts.get(b"RFC822.SIZE", 0)
        for uid, parts in _fetch(server, uids, ["RFC822.SIZE", "INTERNALDATE"], deadline)
        if (parts.get(b"INTERNALDATE") or since).timestamp() >= since.timestamp()
    }


def _fetch(server: IMAPClient, uids: list[int], parts: list[str], deadline: float) -> Iterator[tuple[int, Any]]:
    for start in range(0, len(uids), _BATCH):
        time_left(deadline)
        yield from server.fetch(uids[start : start + _BATCH], parts).items()
