"""What keeps all crawls from running. The database may be the cause, so each is a small file.

Its name and its time are enough, since a full disk may have no room for its text.
"""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

from listings.config.settings import Config
from listings.troubles import Cause

CAUSES = (Cause.STORAGE, Cause.MISTAKE, Cause.NOT_STARTED)


@dataclass(frozen=True)
class Stoppage:
    cause: Cause
    config: Config

    @property
    def since(self) -> datetime | None:
        return self._time_of("met")

    @property
    def told_at(self) -> datetime | None:
        return self._time_of("told")

    @property
    def message(self) -> str:
        for path in filter(_is_ours, self._paths("met")):
            with suppress(OSError):
                if text := path.read_text(encoding="utf-8", errors="replace"):
                    return text
        return "Crawls are held up, and the disk had no room to note why."

    def note(self, message: str, now: datetime) -> None:
        since = self.since or now
        self._create("met", since)
        for path in filter(_is_ours, self._paths("met")):
            with suppress(OSError):
                path.write_text(message, encoding="utf-8", errors="replace")
            with suppress(OSError):
                os.utime(path, (since.timestamp(),) * 2)

    def claim_telling(self, now: datetime) -> bool:
        """False if another process has. One that can leave no note tells, rather than nobody."""
        return self.told_at is None and self._create("told", now)

    def forget_telling(self) -> None:
        self._remove("told")

    def end(self) -> None:
        self._remove("met")
        self._remove("told")

    def _create(self, what: str, moment: datetime) -> bool:
        for path in self._paths(what):
            if _is_ours(path):
                return False
            try:
                path.touch(0o600, exist_ok=False)
                os.utime(path, (moment.timestamp(),) * 2)
            except FileExistsError:
                if _is_ours(path):
                    return False
            except OSError:
                continue
            else:
                break
        return True

    def _remove(self, what: str) -> None:
        for path in filter(_is_ours, self._paths(what)):
            with suppress(OSError):
                path.unlink()

    def _time_of(self, what: str) -> datetime | None:
        for path in filter(_is_ours, self._paths(what)):
            with suppress(OSError):
                return datetime.fromtimestamp(path.stat().st_mtime, UTC)
        return None

    def _paths(self, what: str) -> list[Path]:
        """Beside sources.yaml, or else on a disk that may be another."""
        project = sha256(os.fsencode(f"{self.config.sources} {self.config.data_dir}")).hexdigest()
        temporary = os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp"
        folders = (self.config.sources.parent, Path(temporary), Path("/dev/shm"))
        return [folder / f".listings-{project[:12]}-{self.cause}-{what}" for folder in folders]


def _is_ours(path: Path) -> bool:
    """Anyone can leave a file or a link in a temporary folder."""
    try:
        owner = path.lstat().st_uid
    except OSError:
        return False
    return not hasattr(os, "geteuid") or owner == os.geteuid()
