"""`-s NAME=VALUE`, which every command takes."""

from typing import Any

import click
from scrapy.settings import Settings

from listings.config import Config
from listings.crawl.process import project_settings


def _remember(context: click.Context, _: click.Parameter, pairs: tuple[str, ...]) -> None:
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"write NAME=VALUE, not {pair!r}")
        context.meta.setdefault(__name__, {})[name] = value


settings_option = click.option(
    "-s",
    "--set",
    metavar="NAME=VALUE",
    multiple=True,
    expose_value=False,
    callback=_remember,
    help="Override a setting. May be repeated.",
)


def current_settings(**defaults: Any) -> Settings:
    settings = project_settings(defaults | click.get_current_context().meta.get(__name__, {}))
    # A wrong one is reported before anything starts.
    Config.from_settings(settings)
    return settings


def current_config() -> Config:
    return Config.from_settings(current_settings())
