"""Keeping a crawl waiting for one result page, so that a test can act in the middle of it."""

import threading
from contextlib import contextmanager


class Gate:
    """Holds the first request for the page until it is opened."""

    def __init__(self, site, number):
        self._site, self._number = site, number
        self.reached, self._opened = threading.Event(), threading.Event()
        site.pages[number] = self._hold

    def open(self):
        self._opened.set()

    def _hold(self):
        del self._site.pages[self._number]
        self.reached.set()
        self._opened.wait(300)
        return self._site.results(self._number)


@contextmanager
def held_at_page(project, site, number, *argv, **settings):
    """Start a command, and keep it waiting for one result page until the block ends."""
    gate = Gate(site, number)
    command = project.start(*argv, **settings)
    try:
        assert gate.reached.wait(60)
        yield command
    finally:
        gate.open()
