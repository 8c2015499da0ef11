"""Keeps the page that a run could not make sense of, for the user to look at."""

from pathlib import Path

from listings.readers.page import Page
from listings.urls import file_name


def save_page(data_dir: Path, source: str, job: str, page: Page) -> Path:
    """One file for each source and job, so that a source that stays broken fills no disk."""
    path = data_dir / "broken" / f"{file_name(source)}-{job}.html"
    path.parent.mkdir(parents=True, exist_ok=True)
    # The byte order mark overrules the encoding that the page itself declares.
    path.write_text(page.text, encoding="utf-8-sig", errors="replace")
    return path
