"""The delivered alerts of adverts that are long gone: to whom and when, without their text."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from listings.store import statements
from listings.store.models import Alert, PastAlerts

# In the order in which they are stored, so names may only be added at the end.
_KEPT = (
    "channel",
    "rules",
    "wanted_by",
    "key",
    "change_id",
    "title",
    "note",
    "created_at",
    "sent_at",
)


def put_away(listing_ids: Collection[int]) -> None:
    sent = "FROM alert WHERE state = 'sent' AND listing_id IN ({})"
    found = defaultdict(list)
    for listing_id, *values in statements.run_for(
        listing_ids, f"SELECT listing_id, {', '.join(_KEPT)} {sent} ORDER BY id"
    ):
        kept = dict(zip(_KEPT, values, strict=True))
        # Its heading, such as "New".
        kept["title"] = kept["title"].partition(":")[0]
        found[listing_id].append(list(kept.values()))
    rows = [{"listing_id": i, "alerts": _stored(i) + alerts} for i, alerts in found.items()]
    statements.insert(PastAlerts, rows, unique=("listing_id",))
    statements.run_for(found, f"DELETE {sent}")


def of(listing_id: int) -> list[Alert]:
    """As rows that are not saved."""
    fields = Alert._meta.fields
    return [
        Alert(
            **{n: fields[n].python_value(v) for n, v in zip(_KEPT, values, strict=False)},
            listing=listing_id,
            state="sent",
            body="",
        )
        for values in _stored(listing_id)
    ]


def bring_back(listing_id: int) -> None:
    """For an advert that has returned, so that nothing is told of it twice."""
    for alert in of(listing_id):
        Alert.insert(alert.__data__).on_conflict_ignore().execute()
    statements.run("DELETE FROM past_alerts WHERE listing_id = ?", listing_id)


def _stored(listing_id: int) -> list[Any]:
    rows = statements.run("SELECT alerts FROM past_alerts WHERE listing_id = ?", listing_id)
    return [
        alert for (stored,) in rows.fetchall() for alert in PastAlerts.alerts.python_value(stored)
    ]
