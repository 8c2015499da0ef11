"""A reader that fails on one page, by a fault of ours, of a profile or of a plug-in."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from listings.crawl.problems import Problem
from listings.readers.page import Page
from listings.rules.limits import PastLimit

logger = logging.getLogger(__name__)


@contextmanager
def faults_as_problems(page: Page, name: str | None = None) -> Iterator[None]:
    """Around a reader's work. `name` is what the user knows the page by, if not its address."""
    try:
        yield
    except Problem:
        raise
    except PastLimit as reason:
        raise Problem.refusal(name or page.url, reason) from None
    except Exception as error:
        logger.debug("The reader failed on %s", page.url, exc_info=True)
        cause = f"{type(error).__name__}: {error}"
        raise Problem(f"{name or page.url} could not be read: {cause}", page=page) from error
