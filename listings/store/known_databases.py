"""Which databases a project has used, noted outside the data folder, which may vanish with them."""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from urllib.parse import urlsplit

from listings.config.settings import Config, project_folder

_NAME = ".listings-databases"


def is_known(config: Config) -> bool:
    return any(_entry(config) in _entries(file) for file in _files(config))


def remember(config: Config) -> None:
    """Where it can: a project that nobody may write to has to work all the same."""
    for file in _files(config):
        with suppress(OSError), file.open("a", encoding="utf-8") as opened:
            opened.write(f"\n{_entry(config)}")
            return


def forget(config: Config) -> None:
    for file in _files(config):
        if _entry(config) in (entries := _entries(file)):
            file.write_text("\n".join(set(entries) - {_entry(config)}), encoding="utf-8")


def _files(config: Config) -> list[Path]:
    """In a container, sources.yaml is mounted read-only."""
    return [folder / _NAME for folder in dict.fromkeys((config.sources.parent, project_folder()))]


def _entries(file: Path) -> list[str]:
    try:
        return file.read_text(encoding="utf-8", errors="replace").split()
    except OSError:
        return []


def _entry(config: Config) -> str:
    """It holds no password, and stays the same when the project's folder is moved."""
    location, folder = config.database, config.sources.parent
    if isinstance(location, Path):
        name = str(location.relative_to(folder) if location.is_relative_to(folder) else location)
    else:
        parts = urlsplit(location)
        name = parts.netloc.rpartition("@")[2] + parts.path
    return sha256(os.fsencode(name)).hexdigest()[:16]
