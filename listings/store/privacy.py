"""A project's secrets: masking them, closing its files to others, and the dashboard's key."""

import os
import secrets
from contextlib import suppress

from listings import masking, private_files
from listings.config.settings import Config
from listings.store.models.derived import Secret

_OUR_FOLDERS = ("backups", "broken", "last-good", "locks", "logs")
_OUR_FILES = ("listings.db*", "broken/*.html", "last-good", "logs/run-*")
_SIGNING_KEY = "dashboard"


def protect(config: Config) -> None:
    """Before a process uses what is stored."""
    _note_secrets(config)
    _tighten_files(config)


def _note_secrets(config: Config) -> None:
    if config.password:
        masking.note_secret(config.password.get_secret_value())
    if config.heartbeat_url:
        masking.note_secret(config.heartbeat_url.get_secret_value())
    masking.note_secret(os.environ.get("OPENAI_API_KEY", ""))
    # As text, since an export needs no valid file, and a key that is commented out may be in use.
    with suppress(OSError):
        saved = config.sources.read_bytes()
        masking.note_source_keys(saved.replace(b"\0", b"").decode(errors="replace"))


def _tighten_files(config: Config) -> None:
    """The data folder may be one that holds other things too, such as the user's home."""
    folder = config.data_dir
    ours = {*(folder / name for name in _OUR_FOLDERS), *folder.glob("listings.db*")}
    with suppress(OSError):
        if set(folder.iterdir()) <= ours:
            private_files.tighten(folder)
        for pattern in _OUR_FILES:
            for path in folder.glob(pattern):
                private_files.tighten(path)
    with suppress(OSError):
        # Otherwise a service runs the project under another account, and has to read the file.
        if not folder.exists() or folder.stat().st_uid == config.sources.stat().st_uid:
            private_files.tighten(config.sources)


def signing_key() -> str:
    """For cookies and feed addresses. It is made on first use, and outlasts a restart."""
    if Secret.get_or_none(Secret.name == _SIGNING_KEY) is None:
        Secret.insert(name=_SIGNING_KEY, value=secrets.token_hex()).on_conflict_ignore().execute()
    return Secret.get_by_id(_SIGNING_KEY).value
