"""Makes a run that stored nothing known: on the page and in the notice, without Prefect and on a full disk."""

from contextlib import suppress

from qualitygate.agents.secrets import Secrets
from qualitygate.agents.turns import settle_interrupted
from qualitygate.learning.runs import is_lost, is_running
from qualitygate.settings.config import Config
from qualitygate.store import Store


def settle_and_publish(config: Config, store: Store) -> list[str]:
    """`settle_interrupted`, which then also corrects the page on disk."""
    lost = [agent for agent in config.agents if is_lost(store, agent)]
    alive = settle_interrupted(config, store)
    if not all(is_running(store, agent) for agent in lost):
        _publish(config, store)
    return alive


def raise_the_alarm(config: Config, store: Store, *, notify: bool) -> None:
    """What the collector would have done. There is no heartbeat, so that the outside service raises the alarm too."""
    from qualitygate.dashboard.board import build_board
    from qualitygate.flows.notices import send_notice

    settle_interrupted(config, store)
    _publish(config, store)
    if notify and config.notify.urls:
        send_notice(config, store, build_board(config, store), Secrets())


def _publish(config: Config, store: Store) -> None:
    from qualitygate.dashboard.collect import collect

    with suppress(OSError):  # it has then removed the old page
        collect(config, store)
