"""Whether any process has a SQLite database open, which a damaged one cannot tell by itself."""

import sqlite3
from pathlib import Path


class Use:
    """A lock that many may share or one may own. SQLite's locks work so on every system."""

    def __init__(self, path: Path) -> None:
        self._file = sqlite3.connect(path, timeout=0, isolation_level=None, check_same_thread=False)

    def try_to_own(self) -> bool:
        try:
            self._file.execute("PRAGMA journal_mode = memory")
            self._file.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            return False
        return True

    def share(self) -> None:
        self._file.rollback()
        self._file.execute("BEGIN")
        self._file.execute("SELECT * FROM sqlite_master").fetchall()

    def close(self) -> None:
        self._file.close()
