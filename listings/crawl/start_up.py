"""Loading what a crawl needs, cheaply: a scheduler may start a process for every crawl."""

import gc
from importlib import import_module

from listings.items import JOBS

# These walk all loaded modules for each import that they are nested in, so they come first.
_TLS = ("scrapy.core.downloader.tls", "scrapy.core.downloader.contextfactory")


def load_crawl() -> None:
    """Modules last as long as the process, so no collection need look at them, even at exit."""
    gc.disable()
    try:
        import_module("scrapy.core.downloader")
        for name in (*_TLS, *(f"listings.spiders.{job}" for job in JOBS)):
            import_module(name)
    finally:
        gc.freeze()
        gc.enable()
