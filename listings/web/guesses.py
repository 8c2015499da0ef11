"""Slows down the guessing of the password."""

import threading
from collections import deque

MOST_GUESSES = 10
SECONDS_REMEMBERED = 60


class WrongGuesses:
    """A feed reader that repeats an old password makes one guess, and locks nobody out."""

    def __init__(self) -> None:
        self._oldest_first: deque[tuple[float, str, int]] = deque()
        self._by_client: dict[str, set[int]] = {}
        self._lock = threading.Lock()

    def note(self, client: str, guess: object, now: float) -> None:
        with self._lock:
            made = self._by_client.setdefault(client, set())
            if hash(guess) not in made:
                made.add(hash(guess))
                self._oldest_first.append((now, client, hash(guess)))

    def are_too_many(self, client: str, now: float) -> bool:
        with self._lock:
            while self._oldest_first and self._oldest_first[0][0] <= now - SECONDS_REMEMBERED:
                _, guesser, guess = self._oldest_first.popleft()
                self._by_client[guesser].remove(guess)
                if not self._by_client[guesser]:
                    del self._by_client[guesser]
            return len(self._by_client.get(client, ())) >= MOST_GUESSES
