"""Keeping crawls from spoiling each other's feeds."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from scrapy import Spider
from scrapy.extensions.feedexport import apply_uri_params
from scrapy.settings import BaseSettings
from w3lib.url import file_uri_to_path

from listings.errors import UserError
from listings.urls import file_name

_APPENDABLE = ("jsonlines", "jsonl", "jl")
_WHOLE_DOCUMENTS = ("json", "xml", "csv")


def with_exact_time(parameters: dict[str, Any], spider: Spider) -> dict[str, Any]:
    """Two crawls may start in one second."""
    return parameters | {"time": parameters["batch_time"]}


def keep_feeds_apart(settings: BaseSettings) -> None:
    if not settings["FEED_URI_PARAMS"]:
        settings.set("FEED_URI_PARAMS", f"{__name__}.{with_exact_time.__name__}", "project")


def refuse_shared_feeds(settings: BaseSettings, *, repeats: bool) -> None:
    """`repeats`: the same job will run again, so its name alone does not tell feeds apart."""
    for name, options in feeds_of(settings).items():
        overwrites = options.get("overwrite", False)
        is_own = has_time(name) or ("%(name)s" in name and (overwrites or not repeats))
        if not is_own and not is_stream(name, options):
            raise UserError(
                f"Several crawls would write to the feed {name}, and spoil it. Give each its own, "
                "as in feeds/%(name)s-%(source)s-%(time)s.json, or append to a jsonlines file."
            )


def has_time(name: str) -> bool:
    return "time)s" in name


def is_stream(name: str, options: Mapping[str, Any]) -> bool:
    """Whether any number of crawls may add to it."""
    return name == "stdout:" or (options["format"] in _APPENDABLE and not options.get("overwrite"))


def refuse_spoiling_appends(settings: BaseSettings, spider: str, given: Mapping[str, Any]) -> None:
    """`given` are the spider's arguments, which a feed's name may hold."""
    known = {**given, "name": spider, "source": file_name(given.get("source") or "all")}
    for uri, options in feeds_of(settings).items():
        form = options["format"]
        is_bare_rows = not options.get("item_export_kwargs", {}).get("include_headers_line", True)
        if options.get("overwrite") or form not in _WHOLE_DOCUMENTS or is_bare_rows:
            continue
        try:
            path = local_file(apply_uri_params(uri, known | {"batch_id": 1}))
        except KeyError:
            # Such as the time, which makes the name a new one.
            continue
        if path and path.is_file() and path.stat().st_size:
            raise UserError(
                f"The feed {path} exists, and appending to it would spoil it as {form.upper()}. "
                'Replace it with -O (in FEEDS, "overwrite": true), name another file, '
                "or append to a .jsonl file."
            )


def feeds_of(settings: BaseSettings) -> dict[str, dict[str, Any]]:
    """Each feed's options with its format, from all the settings that Scrapy takes them from."""
    single = {settings["FEED_URI"]: {"format": settings["FEED_FORMAT"]}}
    feeds = (single if settings["FEED_URI"] else {}) | settings.getdict("FEEDS")
    return {str(uri): {"format": Path(uri).suffix[1:], **given} for uri, given in feeds.items()}


def local_file(uri: str) -> Path | None:
    if uri.startswith("file:"):
        return Path(file_uri_to_path(uri))
    return None if urlsplit(uri).scheme else Path(uri)
