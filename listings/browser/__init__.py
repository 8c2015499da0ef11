"""Loading pages in Chromium. Its modules, and Playwright, are imported only by crawls that do."""

from scrapy.exceptions import IgnoreRequest
from scrapy.settings import BaseSettings

from listings.config import Config

_HANDLER = "scrapy_playwright.handler.ScrapyPlaywrightDownloadHandler"


class BrowserUnavailable(IgnoreRequest):
    pass


def enable_rendering(settings: BaseSettings) -> None:
    """Requests with `meta["render"]` then go through the browser, and the others as before."""
    config = Config.from_settings(settings)
    settings["DOWNLOAD_HANDLERS"].update({"http": _HANDLER, "https": _HANDLER})
    # After the proxy middleware, whose choice it passes on to the browser.
    settings["DOWNLOADER_MIDDLEWARES"]["listings.browser.middleware.RenderMiddleware"] = 760
    chosen = {"executable_path": config.chromium} if config.chromium else {}
    wiring = {
        "PLAYWRIGHT_BROWSER_PROVIDER": "listings.browser.chromium.ChromiumOnDemand",
        "PLAYWRIGHT_LAUNCH_OPTIONS": settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS") | chosen,
        "PLAYWRIGHT_ABORT_REQUEST": "listings.browser.middleware.is_needless",
        "PLAYWRIGHT_DEFAULT_NAVIGATION_TIMEOUT": settings.getfloat("DOWNLOAD_TIMEOUT") * 1000,
        # The browser's own headers. Among Scrapy's are validators, and a 304 stalls it.
        "PLAYWRIGHT_PROCESS_REQUEST_HEADERS": None,
    }
    settings.update(wiring, priority="project")
