"""Time zone names, as users type them."""

from difflib import get_close_matches
from zoneinfo import available_timezones


def known_zone(name: str) -> str:
    """The zone's name as the time zone database spells it."""
    zones = {zone.lower(): zone for zone in available_timezones()}
    if name.lower() in zones:
        return zones[name.lower()]
    city = f"/{name.lower().replace(' ', '_')}"
    close = sorted(zone for zone in zones if zone.endswith(city))
    # Any looser, and JST would be taken for a slip of EST.
    close += get_close_matches(name.lower(), zones, n=1, cutoff=0.7)
    fix = f"Did you mean {zones[close[0]]!r}?" if close else "Use a name such as Asia/Tokyo."
    raise ValueError(f"is not a time zone: {name!r}. {fix}")
