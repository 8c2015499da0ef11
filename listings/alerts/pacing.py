"""When a channel's next message is due, so that a burst of alerts is a handful of messages."""

from collections import deque
from math import inf

# All in seconds of a monotonic clock.
_BURST = 60
_SHORTEST_PAUSE = 10
_FIRST_PAUSE, _LONGEST_PAUSE = 30, 600
_SETTLED_AFTER = 120


class Pacing:
    """A burst begins with `digest_from` alerts in a minute, and ends with a minute of none.

    While it lasts and crawls go on, the pauses between its messages grow.
    """

    def __init__(self, digest_from: int) -> None:
        self._told_at: deque[float] = deque(maxlen=digest_from)
        self._waiting = 0
        # The messages of this burst that went out before it had settled.
        self.early_messages = 0
        self._grew_at = self._last_waiting_at = self._sent_at = -inf
        self.is_in_a_burst = False

    def note_waiting(self, count: int, now: float) -> None:
        """For each look that finds some."""
        if now - self._last_waiting_at > _BURST:
            self.is_in_a_burst, self.early_messages = False, 0
        if count > self._waiting:
            self._grew_at = now
        self._waiting, self._last_waiting_at = count, now

    def has_settled(self, now: float, is_crawling: bool) -> bool:
        """Then all that waits is sent or counted, as nothing better is likely to come."""
        is_overdue = self.is_in_a_burst and now - self._sent_at >= _LONGEST_PAUSE
        return not is_crawling or is_overdue or now - self._grew_at >= _SETTLED_AFTER

    def may_send(self, now: float, has_settled: bool) -> bool:
        growing = _FIRST_PAUSE * 4 ** max(self.early_messages - 1, 0)
        pause = _SHORTEST_PAUSE if has_settled else growing
        return not self.is_in_a_burst or now - self._sent_at >= pause

    def note_sent(self, count: int, now: float, has_settled: bool, held: int = 0) -> None:
        """`held` are about to follow, each as its page is read."""
        self._told_at += [now] * min(count + held, self._told_at.maxlen or 0)
        is_full = len(self._told_at) == self._told_at.maxlen
        self._waiting -= count
        self.is_in_a_burst |= self._waiting > 0 or (is_full and now - self._told_at[0] < _BURST)
        self.early_messages += self.is_in_a_burst and not has_settled
        self._sent_at = self._last_waiting_at = now
