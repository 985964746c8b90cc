"""One notice a morning, and the heartbeat."""

import json
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING

from qualitygate.agents.secrets import Secrets
from qualitygate.dashboard.board import Board
from qualitygate.dashboard.delivery.lines import count_lines, fitted, highlight_lines
from qualitygate.dashboard.delivery.morning import Morning
from qualitygate.errors import GateError
from qualitygate.files import write_atomically
from qualitygate.settings.agents import SourceConfig
from qualitygate.settings.config import Config
from qualitygate.store import Store, file_lock
from qualitygate.verdict import FORMAT_VERSION

if TYPE_CHECKING:
    from apprise import Apprise, NotifyBase

# Apprise joins a title to the body with a line break, and with tags where the service takes HTML.
_ROOM_AROUND_A_TITLE = 10


def notifier(config: Config, secrets: Secrets) -> "Apprise":
    from apprise import Apprise

    services = Apprise()
    for number, url in enumerate(config.notify.urls, 1):
        if not services.add(secrets.fill(url)):
            raise GateError(f"address {number} in notify.urls is not one that apprise knows")
    return services


def send_notice(config: Config, store: Store, board: Board, secrets: Secrets) -> None:
    folder, morning = store.folder / "notices", Morning.of(board)
    with ExitStack() as stack:
        with suppress(OSError):  # On a full disk, a notice too many is better than none.
            stack.enter_context(file_lock(folder / ".lock"))
        if not morning.is_worth_sending or (sent := folder / f"{morning.now.date()}.json").exists():
            return
        # A list, so that one service that is down does not cost the others their notice.
        delivered = [_deliver(morning, service) for service in notifier(config, secrets)]
        if not all(delivered):
            raise GateError("the notice could not be delivered; check notify.urls")
        lines = [line.label for line in count_lines(morning)]
        with suppress(OSError):
            write_atomically(
                sent, json.dumps({"format_version": FORMAT_VERSION, "title": morning.title, "lines": lines})
            )


def _deliver(morning: Morning, service: "NotifyBase") -> bool:
    from apprise import Apprise, OverflowMode

    if morning.notify.content == "page" and _is_mail(service):
        from qualitygate.dashboard.delivery.mail import render_mail

        body, form = render_mail(morning), "html"
        service.overflow_mode = OverflowMode.UPSTREAM  # A part of the HTML could show a report without its warning.
    else:
        lines = count_lines(morning) if morning.notify.content == "counts" else highlight_lines(morning)
        body, form = fitted(lines, lambda text: _fits(service, morning.title, text)), "text"
    return bool(Apprise(service).notify(title=morning.title, body=body, body_format=form))


def _is_mail(service: "NotifyBase") -> bool:
    """Apprise has no such mark. Its mail services are those that take HTML by default, with no limit of their own."""
    from apprise import NotifyBase, NotifyFormat

    return service.resolve_format() == NotifyFormat.HTML and service.body_maxlen >= NotifyBase.body_maxlen


def _fits(service: "NotifyBase", title: str, body: str) -> bool:
    """Measured as it will be sent: escaped for the service, and with the title where the two share one limit."""
    from apprise import NotifyFormat
    from apprise.conversion import convert_between

    text = f"{title}\n{body}" if service.title_maxlen <= 0 or service.overflow_amalgamate_title else body
    if 0 < service.body_max_line_count <= text.count("\n"):
        return False
    form = service.resolve_format(NotifyFormat.TEXT)
    escaped = convert_between(NotifyFormat.TEXT, form, text)  # type: ignore[no-untyped-call]
    # Apprise holds it to the limit both before and after putting it in the service's dialect.
    stages = escaped, service.dialect_convert(escaped, form)
    size = max(len(stage.encode() if service.maxlen_in_bytes else stage) for stage in stages)
    return bool(size + _ROOM_AROUND_A_TITLE + service.overflow_buffer <= service.body_maxlen)


def send_heartbeat(config: Config, secrets: Secrets) -> None:
    from qualitygate.agents.live.web import download

    try:
        download(secrets.fill(config.notify.heartbeat or "", in_url=True), SourceConfig(path="heartbeat"), secrets)
    except GateError as error:
        raise GateError(f"the heartbeat could not be sent: {error}") from None
