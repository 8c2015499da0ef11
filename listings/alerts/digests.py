"""Packing many alerts into few messages, the best first."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from listings.alerts.current import Item
from listings.alerts.messages import Message
from listings.phrases import counted, span
from listings.store.models import Alert

_MOST_IN_A_DIGEST = 100
# A burst that fits in so many messages is sent whole.
_MOST_MESSAGES = 5
# Of a larger one so many are, counting those that went out while it grew.
_MESSAGES_OF_A_FLOOD = 3
# On a channel such as SMS, that takes more messages.
_FEWEST_SHOWN = 12
_LATE = timedelta(hours=1)


@dataclass(frozen=True)
class Digest:
    """One message, which may hold a single alert."""

    shown: Sequence[Item]
    # They are only counted, as "and N more".
    others: Sequence[Item] = ()

    @property
    def alerts(self) -> list[Alert]:
        return [alert for item in (*self.shown, *self.others) for alert in item.alerts]

    def message(self, now: datetime) -> Message:
        parts = [_with_age(item, now) for item in self.shown]
        if len(parts) == 1 and not self.others:
            return parts[0]
        texts = [f"{part.title}\n{part.body}" for part in parts]
        if self.others:
            texts.append(f"… and {len(self.others)} more: see `listings alerts preview`.")
        return Message(counted(len(parts) + len(self.others), "alert"), "\n\n".join(texts))

    def halves(self) -> list["Digest"]:
        middle = len(self.shown) // 2
        return [Digest(self.shown[:middle]), replace(self, shown=self.shown[middle:])]


def packed(
    items: Sequence[Item],
    fits: Callable[[Message], bool],
    now: datetime,
    *,
    is_final: bool,
    already_sent: int = 0,
) -> list[Digest]:
    """While more are coming it is one message, and what that has no room for is left to wait."""
    rest = sorted(items, key=_order)
    digests: list[Digest] = []
    while rest and (is_final or not digests):
        count = _how_many_fit(rest, fits, now)
        digests.append(Digest(rest[:count]))
        rest = rest[count:]
        if rest and len(digests) >= _MOST_MESSAGES and _shown(digests) >= _FEWEST_SHOWN:
            most = _MESSAGES_OF_A_FLOOD - already_sent
            while len(digests) > most and _shown(digests[:-1]) >= _FEWEST_SHOWN:
                rest = [*digests.pop().shown, *rest]
            return [*digests[:-1], replace(digests[-1], others=rest)]
    return digests


def _shown(digests: Sequence[Digest]) -> int:
    return sum(len(digest.shown) for digest in digests)


def _order(item: Item) -> tuple[tuple[float, ...], int]:
    """Health and events have no rank, and so come first, in the order in which they happened."""
    return item.message.rank if item.message else (), item.alerts[0].id


def _how_many_fit(items: Sequence[Item], fits: Callable[[Message], bool], now: datetime) -> int:
    """With room for "and N more". A failure then never repeats a part of a digest."""

    def is_too_long(count: int) -> bool:
        return not fits(Digest(items[:count], items[count:]).message(now))

    counts = range(1, min(len(items), _MOST_IN_A_DIGEST) + 1)
    if not is_too_long(counts[-1]):
        return counts[-1]
    return max(bisect_left(counts, True, key=is_too_long), 1)


def _with_age(item: Item, now: datetime) -> Message:
    """A reminder says how long is left, and an alert that has waited says for how long."""
    assert item.message
    title, first = item.message.title, item.alerts[0]
    if first.moment and first.moment > now:
        title += f" (in {span(first.moment - now)})"
    elif first.moment or now - first.created_at >= _LATE:
        title += f" ({span(now - (first.moment or first.created_at))} ago)"
    return Message(title, item.message.body)
