"""Imported once, by the process that commands are forked from, instead of by every command.

Nothing here may read the environment, as `listings.settings` does, or install a reactor.
"""

import gc
from contextlib import suppress
from importlib import import_module
from pkgutil import iter_modules

from scrapy.settings import default_settings as defaults

_PACKAGES = (
    *("scrapy.commands", "listings.commands", "listings.middlewares", "listings.store.migrations"),
)
_COMPONENTS = (
    *defaults.EXTENSIONS_BASE,
    *defaults.DOWNLOADER_MIDDLEWARES_BASE,
    *defaults.SPIDER_MIDDLEWARES_BASE,
)
_MODULES = (
    *("scrapy.dupefilters", "scrapy.pqueues", "scrapy.squeues", "playhouse.migrations"),
    *("listings.pipelines.commit", "listings.web.server", "listings.feeds.calendar"),
    *("listings.crawl.events.lists", "listings.crawl.events.pages", "listings.readers.schema_org"),
    *("listings.readers.sites.imot", "listings.readers.sites.willhaben"),
    *("listings.readers.automatic.reader", "listings.readers.profile.reader"),
    # The cookies middleware reads the environment, to learn that it must download nothing.
    *(path.rpartition(".")[0] for path in _COMPONENTS if ".cookies." not in path),
    *("tldextract", "scrapy.http.cookies"),
    *(m.name for name in _PACKAGES for m in iter_modules(import_module(name).__path__, f"{name}.")),
)

for name in _MODULES:
    import_module(name)
with suppress(ImportError):
    import_module("listings.store.copying")
# Otherwise a command's first full collection touches, and so copies, all that is loaded.
gc.freeze()
