"""Properties: the adverts that are linked, and the user's own joins and splits."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime

from listings.property.queries import listings, siblings, summaries
from listings.store import statements
from listings.store.database import lock_for_transaction
from listings.store.models import Link, Listing, Member

_JOINED = "you joined them"
_KEPT = "you kept them together when you split off another advert"
_THROUGH_FORGOTTEN = "both were linked to an advert of a source that you had deleted"


def lock_links() -> None:
    """Links cross sites, so transactions change them in turn, the same one that changes take."""
    lock_for_transaction("changes")


def property_ids(listing_ids: Collection[int]) -> dict[int, int]:
    query = "SELECT listing_id, property_id FROM member WHERE listing_id IN ({})"
    return {i: i for i in listing_ids} | dict(statements.run_for(listing_ids, query))


def advert_ids(listing_id: int) -> list[int]:
    """Those of its property, itself included, oldest first."""
    return siblings.advert_ids([listing_id])[listing_id]


def adverts_of(listing_id: int) -> list[Listing]:
    return listings.get_all(advert_ids(listing_id))


def links_of(listing_id: int) -> list[Link]:
    """All that hold its property together."""
    return [link for link in _links(advert_ids(listing_id)) if link.is_same]


def linked_automatically(listing_id: int) -> set[int]:
    query = "SELECT one_id, other_id FROM link WHERE (one_id = ? OR other_id = ?) AND NOT by_user"
    pairs = statements.run(query, listing_id, listing_id).fetchall()
    return {end for pair in pairs for end in pair} - {listing_id}


def kept_apart(listing_ids: Collection[int]) -> set[int]:
    """The adverts that the user has split from any of these."""
    splits = (link for link in _links(listing_ids) if not link.is_same)
    return {end for link in splits for end in (link.one_id, link.other_id)} - set(listing_ids)


def relink(
    listing_id: int, add: Mapping[int, Sequence[str]], drop: Collection[int], now: datetime
) -> None:
    """Changes automatic links. `add` has the reasons for each other advert."""
    affected = {member for i in (listing_id, *add) for member in advert_ids(i)}
    for other_id in drop:
        Link.delete().where(_between([listing_id], [other_id]), ~Link.by_user).execute()
    for other_id, reasons in add.items():
        _add(listing_id, other_id, now, reasons, is_same=True, by_user=False)
    _regroup(affected)


def join(one_id: int, other_id: int, now: datetime) -> None:
    lock_links()
    ours, theirs = advert_ids(one_id), advert_ids(other_id)
    if ours != theirs:
        Link.delete().where(_between(ours, theirs)).execute()
        _add(one_id, other_id, now, [_JOINED], is_same=True, by_user=True)
        _regroup({*ours, *theirs})


def split(listing_id: int, now: datetime) -> None:
    """The other adverts stay one property."""
    lock_links()
    rest = [member for member in advert_ids(listing_id) if member != listing_id]
    Link.delete().where(_between([listing_id], rest)).execute()
    for other_id in rest:
        _add(listing_id, other_id, now, [], is_same=False, by_user=True)
    for group in _groups(rest)[1:]:
        _add(rest[0], group[0], now, [_KEPT], is_same=True, by_user=True)
    _regroup({listing_id, *rest})


def unlink(listing_ids: Collection[int], now: datetime) -> None:
    """Before they are deleted. The other adverts of each property stay one."""
    lock_links()
    leaving = set(listing_ids)
    whole = {tuple(ids) for ids in siblings.advert_ids(leaving).values() if len(ids) > 1}
    for end in ("one_id", "other_id"):
        statements.run_for(leaving, f"DELETE FROM link WHERE {end} IN ({{}})")
    statements.run_for(leaving, "DELETE FROM member WHERE listing_id IN ({})")
    for rest in ([i for i in ids if i not in leaving] for ids in whole):
        for group in _groups(rest)[1:]:
            _add(rest[0], group[0], now, [_THROUGH_FORGOTTEN], is_same=True, by_user=True)
        _regroup(rest)


def _links(listing_ids: Collection[int]) -> list[Link]:
    rows = {
        stored[0]: statements.load(Link, stored)
        for end in ("one_id", "other_id")
        for stored in statements.run_for(
            listing_ids, f"{statements.select_all(Link)} WHERE {end} IN ({{}})"
        )
    }
    return [rows[link_id] for link_id in sorted(rows)]


def _between(ours: Collection[int], theirs: Collection[int]) -> object:
    return (Link.one_id.in_(ours) & Link.other_id.in_(theirs)) | (
        Link.one_id.in_(theirs) & Link.other_id.in_(ours)
    )


def _add(one_id: int, other_id: int, now: datetime, reasons: Sequence[str], **kind: bool) -> None:
    low, high = sorted((one_id, other_id))
    row = {"one_id": low, "other_id": high, "reasons": reasons, "at": now, **kind}
    statements.insert(Link, [row], unique=("one_id", "other_id"))


def _groups(listing_ids: Iterable[int]) -> list[list[int]]:
    """The adverts that links connect, each group and the groups in order."""
    waiting = set(listing_ids)
    neighbours: dict[int, set[int]] = defaultdict(set)
    for link in _links(waiting):
        if link.is_same:
            neighbours[link.one_id].add(link.other_id)
            neighbours[link.other_id].add(link.one_id)
    groups = []
    while waiting:
        group, reached = set(), {min(waiting)}
        while reached:
            group |= reached
            reached = set().union(*(neighbours[member] for member in reached)) - group
        waiting -= group
        groups.append(sorted(group))
    return groups


def _regroup(listing_ids: Collection[int]) -> None:
    """They must be all the adverts of their properties."""
    statements.run_for(listing_ids, "DELETE FROM member WHERE listing_id IN ({})")
    for group in _groups(listing_ids):
        if len(group) > 1:
            statements.insert(Member, [{"listing_id": i, "property_id": group[0]} for i in group])
        summaries.refresh_property(listings.get_all(group))
