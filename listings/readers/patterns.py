"""Word lists as patterns."""

import re


def any_of(*patterns: str) -> re.Pattern[str]:
    """Whatever the case."""
    return re.compile("|".join(patterns), re.IGNORECASE)
