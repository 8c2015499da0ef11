"""Finding listings by their words. It uses FTS5, so another database needs its own version."""

import re
import sys
import unicodedata
from collections.abc import Iterable

from listings.rules.similarity import UNSPACED
from listings.store.browse import id_lists
from listings.store.models import database

COLUMNS = ("title", "address", "district", "postcode", "external_id", "description")

_ACCENT = re.compile("[\u0300-\u036f]")
_RUN = re.compile(rf"([{UNSPACED}]+)|([^\W_{UNSPACED}]+)")
# A shorter beginning is shared by too many words to mean anything.
_SHORTEST_PREFIX = 3
_MOST_COMPLETIONS = 10


def save(listing_id: int, texts: Iterable[str | None]) -> None:
    database.execute_sql(
        "INSERT OR REPLACE INTO listing_words (rowid, words) VALUES (?, ?)",
        (listing_id, indexed_words(texts)),
    )


def indexed_words(texts: Iterable[str | None]) -> str:
    """Each word once. Text without spaces is found by its characters and their pairs."""
    words: list[str] = []
    for unspaced, word in _runs(" ".join(filter(None, texts))):
        words += [word] if word else [*unspaced, *_pairs(unspaced)]
    return " ".join(dict.fromkeys(words))


def having(search: str) -> list[int]:
    """The ids of the listings that have every word, or a word that starts with it."""
    terms: list[str] = []
    for unspaced, word in _runs(search):
        if word:
            terms.append(_starting_with(word) if len(word) >= _SHORTEST_PREFIX else f'"{word}"')
        else:
            terms += [f'"{pair}"' for pair in _pairs(unspaced) or [unspaced]]
    match = " AND ".join(dict.fromkeys(terms)) or '""'
    return id_lists.from_sql("SELECT rowid FROM listing_words(?)", [match])


def _starting_with(start: str) -> str:
    """Naming a few whole words is several times faster than FTS5's own search by prefix."""
    found = database.execute_sql(
        "SELECT term FROM listing_vocabulary WHERE term >= ? AND term < ? LIMIT ?",
        (start, start + chr(sys.maxunicode), _MOST_COMPLETIONS + 1),
    )
    words = [f'"{word}"' for (word,) in found]
    return f"({' OR '.join(words)})" if 0 < len(words) <= _MOST_COMPLETIONS else f'"{start}"*'


def _runs(text: str) -> list[tuple[str, str]]:
    """Without regard to case, accents or character width."""
    bare = _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _RUN.findall(unicodedata.normalize("NFC", bare))


def _pairs(characters: str) -> list[str]:
    return [characters[i : i + 2] for i in range(len(characters) - 1)]
