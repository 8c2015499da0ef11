"""A change, in the terms that pages and the Atom feed tell it in."""

from dataclasses import dataclass
from typing import Any

from listings.items import ChangeKind
from listings.rules.word_diff import Piece, word_diff
from listings.store.browse import changes, events
from listings.store.fields import parse_moment
from listings.store.models import Change
from listings.web import wording

_LABELS = {
    ChangeKind.RETURNED: "Back on offer",
    ChangeKind.RELISTED: "Relisted",
    ChangeKind.EVENT_NEW: "Announced",
    ChangeKind.EVENT_UPDATED: "Updated",
    ChangeKind.EVENT_ENDED: "Ended",
}
_FIELD_NAMES = {
    "sqm_total": "area",
    "rooms_count": "rooms",
    "floor_number": "floor",
    "action_deadline": "deadline",
    "event_type": "type",
}
_ROUND_WORDS = {"date": "Opens", "end_date": "Closes", "action_deadline": "Closes"}
_MOMENTS = ("date", "end_date", "action_deadline")


@dataclass(frozen=True)
class Group:
    """Kinds of change that are counted and listed together."""

    title: str
    kinds: tuple[ChangeKind, ...]


_OWN_GROUPS = {
    "drops": Group("Price drops", (ChangeKind.PRICE_DROP,)),
    "new": Group("New listings", (ChangeKind.NEW,)),
    "events": Group("Event news", tuple(k for k in ChangeKind if k.startswith("event_"))),
}
_GROUPED = {kind for group in _OWN_GROUPS.values() for kind in group.kinds}
GROUPS = _OWN_GROUPS | {
    "other": Group("Other changes", tuple(kind for kind in ChangeKind if kind not in _GROUPED))
}


@dataclass(frozen=True)
class NewsItem:
    change: Change
    # What a ticket round is for, since its own title seldom says.
    performance: str | None = None

    @property
    def label(self) -> str:
        if self.change.baseline:
            return "First seen"
        kind = ChangeKind(self.change.kind)
        return _LABELS.get(kind) or _spaced(kind).capitalize()

    @property
    def title(self) -> str:
        subject = self.change.listing or self.change.event
        title = (subject and subject.title) or "Untitled listing"
        return f"{title} · {self.performance}" if self.performance else title

    @property
    def is_repricing(self) -> bool:
        return self.change.kind in (ChangeKind.PRICE_DROP, ChangeKind.PRICE_RISE)

    @property
    def percent(self) -> str | None:
        old, new = self.change.old, self.change.new
        return wording.signed_percent(new / old - 1) if self.is_repricing and old else None

    @property
    def detail(self) -> str:
        old, new, currency = self.change.old, self.change.new, self.change.currency
        if self.is_repricing:
            return f"{wording.money(old, currency)} → {wording.money(new, currency)}"
        if self.change.kind == ChangeKind.EDITED:
            return ", ".join(map(_field_name, new)).capitalize()
        if isinstance(new, dict):
            return self._event_detail(old, new)
        price = new or old
        return wording.money(price, currency) if isinstance(price, int | float) else ""

    @property
    def diffs(self) -> dict[str, list[Piece]]:
        if self.change.kind != ChangeKind.EDITED:
            return {}
        old, new = self.change.old, self.change.new
        return {
            _field_name(name): word_diff(_text(name, old.get(name)), _text(name, new[name]))
            for name in new
        }

    def _event_detail(self, old: dict[str, Any] | None, new: dict[str, Any]) -> str:
        # A round's end and its deadline are one fact.
        repeats = new.get("end_date") == new.get("action_deadline")
        names = [name for name in new if not (name == "end_date" and repeats)]
        words = _ROUND_WORDS if self.change.event and self.change.event.is_round else {}
        if old is None:
            wanted = _MOMENTS if words else (*_MOMENTS, "venue")
            names = [name for name in names if new[name] and name in wanted]
        facts = []
        for name in names:
            label = words.get(name) or f"{_field_name(name).capitalize()}:"
            was = f"{_text(name, old[name])} → " if old and old.get(name) else ""
            facts.append(f"{label} {was}{_text(name, new[name]) or 'unknown'}")
        return " · ".join(facts)


def latest(wanted: changes.Wanted, limit: int) -> list[NewsItem]:
    found = changes.newest(wanted, limit)
    shows = events.performance_titles([change.event for change in found if change.event])
    return [NewsItem(change, shows.get(change.event_id or 0)) for change in found]


def _field_name(name: str) -> str:
    return _FIELD_NAMES.get(name) or _spaced(name)


def _spaced(name: str) -> str:
    return name.replace("_", " ")


def _text(name: str, value: Any) -> str:
    if name in _MOMENTS and (moment := parse_moment(value)):
        return wording.when(moment)
    if isinstance(value, int | float):
        return wording.number(value)
    return value or ""
