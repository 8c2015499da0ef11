"""robots.txt, kept between the runs of sources that have a budget."""

from datetime import datetime, timedelta

from listings.store.models import RobotsFile

# The longest that RFC 9309 allows.
_KEPT_FOR = timedelta(hours=24)


def kept(url: str, now: datetime) -> str | None:
    file = RobotsFile.get_or_none(RobotsFile.url == url)
    return file.text if file and timedelta() <= now - file.fetched_at < _KEPT_FOR else None


def keep(url: str, text: str, now: datetime) -> None:
    RobotsFile.insert(url=url, text=text, fetched_at=now).on_conflict(
        conflict_target=[RobotsFile.url], preserve=[RobotsFile.text, RobotsFile.fetched_at]
    ).execute()
