"""The `listings` command."""

from typing import Any

import click

from listings.cli import add, demo, export, init, read, run, status
from listings.cli.settings import settings_option
from listings.errors import UserError


class _WrongCall(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            raise _WrongCall(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="listings")
@settings_option
def main() -> None:
    """Watch listing sites for what is new, cheaper, closing soon or gone."""


for _command in (add.add, demo.demo, export.export, init.init, read.read, run.run, status.status):
    main.add_command(settings_option(_command))
