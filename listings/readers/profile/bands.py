"""Splitting a search in two, by the range of a number in its address."""

from w3lib.url import add_or_replace_parameter, url_query_parameter

from listings.profiles import Split

# Without an upper bound the scale is unknown: rents, prices in yen or areas. Few steps reach any.
_FIRST_CUT, _GROWTH = 1000, 8
_HIGHEST_CUT = 10**12


def halves(search_url: str, split: Split) -> list[str]:
    """They share their border, so nothing falls between them if the site excludes one end."""
    lowest, highest = (
        url_query_parameter(search_url, name) for name in (split.min_parameter, split.max_parameter)
    )
    if not all(bound.isdecimal() for bound in (lowest, highest) if bound):
        return []
    low = int(lowest or 0)
    cut = (low + int(highest)) // 2 if highest else max(_FIRST_CUT, low * _GROWTH)
    if not low < cut < _HIGHEST_CUT:
        return []
    return [
        add_or_replace_parameter(search_url, name, str(cut))
        for name in (split.max_parameter, split.min_parameter)
    ]
