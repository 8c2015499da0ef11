"""The project's .env, for the variables that cron and a new shell do not have."""

import os
from io import StringIO
from pathlib import Path

from listings.config.yaml_file.text import encoding_of
from listings.errors import UserError


def variables_in(folder: Path, *, is_strict: bool) -> dict[str, str]:
    """As written: a `$` in a password stays, as it does under systemd."""
    path = folder / ".env"
    # A virtual environment may have that name.
    if not path.is_file():
        return {}
    from dotenv.parser import parse_stream

    try:
        saved = path.read_bytes()
        text = saved.decode(encoding_of(saved)).removeprefix("\ufeff")
    except (OSError, UnicodeDecodeError) as error:
        if not is_strict:
            return {}
        reason = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text"
        raise UserError(f"Cannot read {path}: {reason}.") from None
    found = {}
    for entry in parse_stream(StringIO(text, newline=None)):
        if entry.key and entry.value is not None and "\0" not in entry.original.string:
            found[entry.key] = entry.value
        elif is_strict and (entry.error or (entry.key and not entry.key.isidentifier())):
            written = entry.original.string
            line = entry.original.line + written[: -len(written.lstrip())].count("\n")
            # The line is left out, since it may hold a secret.
            raise UserError(f"{path}, line {line}: write NAME=value, and close any quotes.")
    return found


def export_variables(folder: Path) -> None:
    """For libraries and child processes too. What the environment sets already stays."""
    for name, value in variables_in(folder, is_strict=True).items():
        if not os.environ.get(name):
            os.environ[name] = value
