"""A request to LISTINGS_HEARTBEAT_URL while all is well, so that a monitor notices silence."""

import logging
import threading
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from listings.alerts.queries import alerts
from listings.config.settings import Config
from listings.config.sources import Source
from listings.scheduling import health
from listings.scheduling.health import State

logger = logging.getLogger(__name__)

_SECONDS_TO_ANSWER = 5
_TRIES = 2
# Then the monitor is the only one left who can reach the user.
_LONGEST_FAILING_DELIVERY = timedelta(hours=1)


def beat(sources: Sequence[Source], config: Config) -> threading.Thread | None:
    """Returns the request, if one was started."""
    if config.heartbeat_url is None or not _is_all_well(sources, config):
        return None
    request = threading.Thread(
        target=_request, args=(config.heartbeat_url.get_secret_value(),), daemon=True
    )
    request.start()
    return request


def beat_before_exit(sources: Sequence[Source], config: Config) -> None:
    if request := beat(sources, config):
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
