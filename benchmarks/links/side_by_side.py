"""Two stored listings in two columns, for a person to compare."""

from itertools import zip_longest
from textwrap import wrap

from listings.feeds.records import Record, listing_records

_WIDTH = 64
_MOST_LINES = 10
_FIELDS = (
    *("url", "title", "deal", "price", "currency", "sqm_total", "rooms_count", "bedrooms"),
    *("floor_number", "address", "district", "latitude", "longitude", "attributes"),
    *("first_seen_at", "last_seen_at", "is_active", "description"),
)


def print_pair(heading: str, one_id: int, other_id: int) -> None:
    one, other = listing_records([one_id, other_id])
    print(f"\n{heading}")
    for name in _FIELDS:
        rows = zip_longest(_lines(one, name), _lines(other, name), fillvalue="")
        for number, (left, right) in enumerate(rows):
            print(f"  {'' if number else name:<14}{left:<{_WIDTH}} | {right}")
    photos = [set(record["image_urls"]) for record in (one, other)]
    shared = len(photos[0] & photos[1])
    print(f"  {'photo URLs':<14}{len(photos[0])} and {len(photos[1])}, of which {shared} shared")


def _lines(record: Record, name: str) -> list[str]:
    value = record[name]
    return [] if value in (None, {}) else wrap(str(value), _WIDTH, max_lines=_MOST_LINES)
