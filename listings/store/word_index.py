"""Finding listings by their words. They are split here, and FTS5 or a GIN index looks them up."""

import re
import sys
import unicodedata
from collections.abc import Collection, Iterable, Iterator

from listings.store import statements
from listings.store.database import is_postgres
from listings.store.models import database
from listings.store.packing import unpack
from listings.words import UNSPACED

COLUMNS = ("title", "address", "district", "postcode", "external_id", "description")

_ACCENT = re.compile("[\u0300-\u036f]")
_RUN = re.compile(rf"([{UNSPACED}]+)|([^\W_{UNSPACED}]+)")
# A shorter beginning is shared by too many words to mean anything.
_SHORTEST_PREFIX = 3
_MOST_COMPLETIONS = 10
# A tsvector takes words of 2,046 bytes, and 1 MB in all. A character has up to 4.
_LONGEST_WORD = 500
_LONGEST_VECTOR = 200_000


def add(listing_ids: Collection[int]) -> None:
    """Once their rows are written."""
    for listing_id, words in words_of(listing_ids):
        stored = as_tsvector(words) if is_postgres() else words
        statements.run("INSERT INTO listing_words (rowid, words) VALUES (?, ?)", listing_id, stored)


def remove(listing_ids: Collection[int]) -> None:
    """Before their rows change. SQLite's index keeps no text, so it is told which words to drop."""
    if is_postgres():
        statements.run_for(listing_ids, "DELETE FROM listing_words WHERE rowid IN ({})")
        return
    query = "INSERT INTO listing_words (listing_words, rowid, words) VALUES ('delete', ?, ?)"
    for listing_id, words in words_of(listing_ids):
        statements.run(query, listing_id, words)


def words_of(listing_ids: Collection[int]) -> Iterator[tuple[int, str]]:
    query = f"SELECT id, {', '.join(COLUMNS)} FROM listing WHERE id IN ({{}})"
    for batch in statements.batches(listing_ids):
        for listing_id, *texts in statements.run_for(batch, query):
            yield listing_id, indexed_words(unpack(text, database) for text in texts)


def indexed_words(texts: Iterable[str | None]) -> str:
    """Each word once. Text without spaces is found by its characters and their pairs."""
    words: list[str] = []
    for unspaced, word in _runs(" ".join(filter(None, texts))):
        words += [word] if word else [*unspaced, *_pairs(unspaced)]
    return " ".join(dict.fromkeys(words))


def as_tsvector(words: str) -> str:
    """The type's own syntax is words between spaces, which bypasses PostgreSQL's parser."""
    if len(words) <= _LONGEST_WORD:
        return words
    return " ".join(word[:_LONGEST_WORD] for word in words.split(" "))[:_LONGEST_VECTOR]


def having(search: str) -> list[int]:
    """The ids of the listings that have every word, or a word that starts with it."""
    terms = dict.fromkeys(
        term
        for unspaced, word in _runs(search)
        for term in ([word] if word else _pairs(unspaced) or [unspaced])
    )
    if not terms:
        return []
    if is_postgres():
        match = " & ".join(
            f"{term[:_LONGEST_WORD]}:*" if len(term) >= _SHORTEST_PREFIX else term for term in terms
        )
        query = "SELECT rowid FROM listing_words WHERE words @@ %s::tsquery"
    else:
        match = " AND ".join(
            _starting_with(term) if len(term) >= _SHORTEST_PREFIX else f'"{term}"' for term in terms
        )
        query = "SELECT rowid FROM listing_words(?)"
    return statements.ids_from(query, [match])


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
