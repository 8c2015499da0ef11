"""The `listings` command."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from listings import __version__
from listings.cli.settings import settings_option
from listings.config.env_file import export_variables
from listings.config.settings import project_folder
from listings.errors import UserError
from listings.masking import masked
from listings.runtime.start_up import loading

# Each is a function of its name in a module of its name, imported only when it is called.
COMMANDS = (
    "add",
    "alerts",
    "backup",
    "check",
    "copy-database",
    "demo",
    "export",
    "forget",
    "init",
    "read",
    "remove",
    "rename",
    "restore",
    "run",
    "serve",
    "status",
    "teach",
    "watch",
    "worker",
)


class _WrongCall(click.ClickException):
    exit_code = 2


@contextmanager
def _masking_errors() -> Iterator[None]:
    """Click's own repeat what was typed."""
    try:
        yield
    except click.ClickException as error:
        vars(error)["message"] = masked(error.message)
        raise


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS and cmd_name not in self.commands:
            name = cmd_name.replace("-", "_")
            with loading():
                module = import_module(f"{__name__}.{name}")
            command = settings_option(getattr(module, name))
            # Click would cut it off at the end of the line.
            command.short_help = command.help.partition("\n")[0]
            self.add_command(command)
        return self.commands.get(cmd_name)

    @_masking_errors()
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args)

    @_masking_errors()
    def invoke(self, ctx: click.Context) -> Any:
        try:
            export_variables(project_folder())
            return super().invoke(ctx)
        except UserError as error:
            raise _WrongCall(str(error)) from None
        except (click.ClickException, click.exceptions.Exit):
            raise
        except Exception as error:
            # Not at the top, since several commands never load the store.
            from listings.store.database import StoreError

            if isinstance(error, StoreError):
                raise _WrongCall(f"The database failed: {error}") from None
            raise


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
@settings_option
def main() -> None:
    """Watch listing sites for what is new, cheaper, closing soon or gone."""
