"""Scrapy's wiring. The LISTINGS_* settings are defined in `listings.config`."""

import os

from listings import __version__
from listings.config import setting_defaults

globals().update(setting_defaults())

BOT_NAME = "listings"
SPIDER_MODULES = ["listings.spiders"]
COMMANDS_MODULE = "listings.commands"

DOWNLOADER_MIDDLEWARES = {
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "listings.middlewares.robots.RobotsMiddleware": 100,
    # Below retries, redirects and decompression, so it sees only final responses.
    "listings.middlewares.skip_unchanged.SkipUnchangedMiddleware": 540,
    "listings.middlewares.encoding.EncodingMiddleware": 545,
    # Above retries, so it sees a 429 before that is sent again.
    "listings.middlewares.retry_after.RetryAfterMiddleware": 560,
    "listings.middlewares.proxies.ProxyRotationMiddleware": 740,
    "listings.middlewares.count_requests.CountRequestsMiddleware": 860,
}
ITEM_PIPELINES = {"listings.pipelines.commit.CommitPipeline": 1}

USER_AGENT = f"listings/{__version__} (self-hosted listing monitor; Scrapy)"
ROBOTSTXT_OBEY = True
DOWNLOAD_DELAY = 2
CONCURRENT_REQUESTS_PER_DOMAIN = 1
AUTOTHROTTLE_ENABLED = True
# It starts from DOWNLOAD_DELAY instead, so that one setting says how polite to be.
AUTOTHROTTLE_START_DELAY = 0
DOWNLOAD_TIMEOUT = 45
RETRY_GIVE_UP_LOG_LEVEL = "DEBUG"
REDIRECT_MAX_TIMES = 8

# Scrapy's defaults trust the pages and the machine more than a crawler of strangers' sites can.
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_MAXSIZE = 20 * 1024 * 1024
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_HANDLERS = {"data": None, "file": None, "ftp": None, "s3": None}
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
# At a site's first cookie, Scrapy would download the public suffix list from a third party, past
# LISTINGS_PROXIES. This makes it use the copy that tldextract ships.
os.environ.setdefault("TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS", "")

LOG_LEVEL = "INFO"
LOG_FORMAT = "%(asctime)s %(levelname)s %(message)s"
LOGSTATS_INTERVAL = 0
FEED_EXPORT_ENCODING = "utf-8"
FEED_EXPORTERS = {"csv": "listings.feeds.formats.CsvFeedExporter"}
