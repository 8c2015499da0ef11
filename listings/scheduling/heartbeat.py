"""A request to LISTINGS_HEARTBEAT_URL while all is well, so that a monitor notices silence."""

import logging
import threading
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from listings.alerts.queries import alerts
from listings.config.settings import Config
from listings.config.sources import Source
from listings.items import LONG_AGO
from listings.scheduling import health
from listings.scheduling.health import State
from listings.store import runs

logger = logging.getLogger(__name__)

_SECONDS_TO_ANSWER = 5
_TRIES = 2
# Healthchecks records at most five requests a minute.
_SHORTEST_PAUSE, _LONGEST_PAUSE = timedelta(seconds=15), timedelta(minutes=1)
# Then the monitor is the only one left who can reach the user.
_LONGEST_FAILING_DELIVERY = timedelta(hours=1)


class Heartbeat:
    """For a watcher: after crawls, and now and then while none is due."""

    def __init__(self, config: Config) -> None:
        self._config, self._last_at, self._last_run = config, LONG_AGO, 0

    def beat_if_due(self, sources: Sequence[Source], now: datetime) -> None:
        if self._config.heartbeat_url is None:
            return
        last_run = runs.last_id_of_all()
        pause = _LONGEST_PAUSE if last_run == self._last_run else _SHORTEST_PAUSE
        if abs(now - self._last_at) >= pause and _beat(sources, self._config):
            self._last_at, self._last_run = now, last_run


def _beat(sources: Sequence[Source], config: Config) -> threading.Thread | None:
    """Returns the request, if one was started."""
    if config.heartbeat_url is None or not _is_all_well(sources, config):
        return None
    request = threading.Thread(
        target=_request, args=(config.heartbeat_url.get_secret_value(),), daemon=True
    )
    request.start()
    return request


def beat_before_exit(sources: Sequence[Source], config: Config) -> None:
    if request := _beat(sources, config):
        request.join(_SECONDS_TO_ANSWER)
        if request.is_alive():
            logger.warning("LISTINGS_HEARTBEAT_URL gave no answer in time")


def _is_all_well(sources: Sequence[Source], config: Config) -> bool:
    now = datetime.now(UTC)
    report = health.report(sources, config, now, others=())
    are_ok = all(
        found.state is State.OK and found.has_ended_a_run for found in report.sources.values()
    )
    is_mute = alerts.any_failing_since(now - _LONGEST_FAILING_DELIVERY)
    return bool(sources) and are_ok and not report.problems and not is_mute


def _request(url: str) -> None:
    import requests

    # It names addresses in its log, and this one is a secret.
    logging.getLogger("urllib3").setLevel(logging.ERROR)
    for _ in range(_TRIES):
        try:
            with requests.get(url, timeout=_SECONDS_TO_ANSWER, stream=True) as response:
                if response.ok:
                    return
                failure = f"HTTP {response.status_code}"
        except (requests.RequestException, ValueError) as error:
            failure = type(error).__name__
    logger.warning("LISTINGS_HEARTBEAT_URL failed: %s", failure)
