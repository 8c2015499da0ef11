"""Keeping apart the feeds of the many crawls that one command starts."""

from typing import Any

from scrapy import Spider
from scrapy.settings import BaseSettings

from listings.errors import UserError

_APPENDABLE = ("jsonlines", "jsonl", "jl")


def with_exact_time(parameters: dict[str, Any], spider: Spider) -> dict[str, Any]:
    """Two crawls may start in one second."""
    return parameters | {"time": parameters["batch_time"]}


def keep_feeds_apart(settings: BaseSettings) -> None:
    if not settings["FEED_URI_PARAMS"]:
        settings.set("FEED_URI_PARAMS", f"{__name__}.{with_exact_time.__name__}", "project")


def refuse_shared_feeds(settings: BaseSettings, *, repeats: bool) -> None:
    """`repeats`: the same job will run again, so its name alone does not tell feeds apart."""
    for uri, options in settings.getdict("FEEDS").items():
        name, overwrites = str(uri), options.get("overwrite", False)
        is_own = "time)s" in name or ("%(name)s" in name and (overwrites or not repeats))
        is_stream = name == "stdout:" or (options.get("format") in _APPENDABLE and not overwrites)
        if not is_own and not is_stream:
            raise UserError(
                f"Several crawls would write to the feed {name}, and spoil it. Give each its own, "
                "as in feeds/%(name)s-%(source)s-%(time)s.json, or append to a jsonlines file."
            )
