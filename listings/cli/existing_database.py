"""The database of a command that only reads, which must not create one or take none for empty."""

from pathlib import Path

from listings.cli.settings import has_addon
from listings.config.settings import Config, from_project
from listings.errors import UserError
from listings.runtime.source_changes import follow_sources_if_possible
from listings.store.database import is_stored, open_for_reading, postgres_at, refuse_vanished


def open_stored(config: Config) -> bool:
    """False for a project that has not crawled yet."""
    location = config.database
    if is_stored(location):
        open_for_reading(config)
        follow_sources_if_possible(config)
        return True
    refuse_vanished(config)
    # Only the usual place cannot have been mistyped.
    if location != from_project(Config().data_dir) / "listings.db":
        name = location if isinstance(location, Path) else postgres_at(location).description
        setting = "LISTINGS_DATABASE_URL" if config.database_url else "LISTINGS_DATA_DIR"
        crawl = "scrapy crawl" if has_addon() else "listings run"
        raise UserError(
            f"Nothing is stored in {name}. Check {setting}, or crawl first with `{crawl}`."
        )
    refuse_wrong_folder(config)
    return False


def refuse_wrong_folder(config: Config) -> None:
    location, scrapy_cfg = config.database, from_project(Path("scrapy.cfg"))
    if not isinstance(location, Path) or location.exists() or config.sources.exists():
        return
    is_ours = scrapy_cfg.exists() and b"listings.settings" in scrapy_cfg.read_bytes()
    if not (is_ours or has_addon()):
        raise UserError(
            f"There is no project here: neither {config.sources} nor {location} exists. "
            "Change to the project's folder, or start one with `listings init`."
        )
