"""Scrapy's wiring. The LISTINGS_* settings are defined in `listings.config.settings`."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from listings import __version__, limits
from listings.config.env_file import export_variables
from listings.config.settings import project_folder, setting_defaults
from listings.errors import UserError
from listings.runtime.logs import keep_logs_safe


@dataclass
class _AddedToScrapys:
    """A *_BASE setting, so that a user's dictionary adds to our components as it does to Scrapy's.

    Scrapy's are looked up late, since commands that do not crawl read this module without Scrapy.
    """

    name: str
    ours: dict[str, Any]

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        from scrapy.settings import default_settings

        yield from (getattr(default_settings, self.name) | self.ours).items()


try:
    export_variables(project_folder())
except UserError as error:
    # Scrapy imports this module before any command of ours could catch it.
    print(f"Error: {error}", file=sys.stderr)
    sys.exit(2)
globals().update(setting_defaults())

BOT_NAME = "listings"
SPIDER_MODULES = ["listings.spiders"]
SPIDER_LOADER_CLASS = "listings.runtime.spider_loader.SpiderLoader"
COMMANDS_MODULE = "listings.commands"

_middlewares = {
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "listings.middlewares.robots.RobotsMiddleware": 100,
    # Before the default headers, among which a user may have set a language for all sources.
    "listings.middlewares.language.LanguageMiddleware": 390,
    # Below retries, redirects and decompression, so it sees only final responses.
    "listings.middlewares.skip_unchanged.SkipUnchangedMiddleware": 540,
    # Above retries, so it sees a 429 before that is sent again.
    "listings.middlewares.retry_after.RetryAfterMiddleware": 560,
    "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware": None,
    "listings.middlewares.meta_refresh.MetaRefreshMiddleware": 580,
    "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": None,
    "listings.middlewares.compression.CompressionMiddleware": 590,
    "listings.middlewares.proxies.ProxyRotationMiddleware": 740,
    # Once the proxy is chosen, and before the request is charged.
    "listings.middlewares.address_guard.AddressGuardMiddleware": 755,
    "listings.middlewares.count_requests.CountRequestsMiddleware": 860,
}
_handlers = {"data": None, "file": None, "ftp": None, "s3": None}
_exporters = {"csv": "listings.feeds.formats.CsvFeedExporter"}
DOWNLOADER_MIDDLEWARES_BASE = _AddedToScrapys("DOWNLOADER_MIDDLEWARES_BASE", _middlewares)
DOWNLOAD_HANDLERS_BASE = _AddedToScrapys("DOWNLOAD_HANDLERS_BASE", _handlers)
FEED_EXPORTERS_BASE = _AddedToScrapys("FEED_EXPORTERS_BASE", _exporters)

# For your own. Item pipelines get what changed, once `listings.pipelines` has stored it.
ITEM_PIPELINES: dict[str, int] = {}
DOWNLOADER_MIDDLEWARES: dict[str, int | None] = {}
DOWNLOAD_HANDLERS: dict[str, str | None] = {}
FEED_EXPORTERS: dict[str, str | None] = {}

USER_AGENT = f"listings/{__version__} (self-hosted listing monitor; Scrapy)"
# Scrapy's also ask for English, which a site may answer with a translation or a redirect.
DEFAULT_REQUEST_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
}
ROBOTSTXT_OBEY = True
DOWNLOAD_DELAY = 2
CONCURRENT_REQUESTS_PER_DOMAIN = 1
AUTOTHROTTLE_ENABLED = True
# It starts from DOWNLOAD_DELAY instead, so that one setting says how polite to be.
AUTOTHROTTLE_START_DELAY = 0
DOWNLOAD_TIMEOUT = 45
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"
REDIRECT_MAX_TIMES = limits.REDIRECTS

# Scrapy's defaults trust the pages and the machine more than a crawler of strangers' sites can.
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = limits.RESPONSE_BYTES
DOWNLOAD_WARNSIZE = 0
# Private networks to which pages may lead, besides each source's own host and port.
DOWNLOAD_ALLOWED_NETWORKS = os.environ.get("DOWNLOAD_ALLOWED_NETWORKS", "")
# The address guard needs a cache that forgets nothing: a second look-up could give another answer.
DNSCACHE_ENABLED = True
DNSCACHE_SIZE = sys.maxsize
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
# At a site's first cookie, Scrapy would download the public suffix list from a third party, past
# LISTINGS_PROXIES. This makes it use the copy that tldextract ships.
os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")

keep_logs_safe()
LOG_LEVEL = "INFO"
LOG_FORMAT = "%(asctime)s %(levelname)s %(message)s"
LOGSTATS_INTERVAL = 0
FEED_EXPORT_ENCODING = "utf-8"
