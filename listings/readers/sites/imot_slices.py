"""imot.bg's narrower searches: /obiavi/<deal>/<town>[/<district>][/<type>]."""

import re
from urllib.parse import urlsplit, urlunsplit

from listings.readers.page import Page
from listings.urls import site_of

_TYPES = frozenset(
    {
        *("ednostaen", "dvustaen", "tristaen", "chetiristaen", "mnogostaen", "mezonet", "ofis"),
        *("atelie-tavan", "etazh-ot-kashta", "kashta", "vila", "magazin", "zavedenie", "sklad"),
        *("garazh-parkomyasto", "promishleno-pomeshtenie", "hotel", "partsel", "biznes-imot"),
    }
)
_SEGMENTS_OF_A_TOWN = 3
_PAGE = re.compile(r"p-\d+")


def by_district_or_type(search_url: str, page: Page) -> list[str]:
    parts = urlsplit(search_url)
    own = _segments(search_url)
    place, kind = (own[:-1], own[-1:]) if own and own[-1] in _TYPES else (own, [])
    districts: dict[str, None] = {}
    types: dict[str, None] = {}
    for anchor in page.tree.iter("a"):
        url = page.absolute(anchor.get("href"))
        linked = _segments(url) if url and site_of(url) == site_of(page.url) else []
        if linked[: len(place)] != place or len(linked) == len(place):
            continue
        added, *rest = linked[len(place) :]
        if rest in ([], kind) and not _PAGE.fullmatch(added):
            (types if added in _TYPES else districts)[added] = None
    # Below a district there are only types, also ones that are not listed here.
    has_district = len(place) > _SEGMENTS_OF_A_TOWN
    names = list(types | districts if has_district else districts or types)
    if kind:
        names = [] if has_district else list(districts)
    chosen = [[*place, name, *kind] for name in names]
    return [urlunsplit(parts._replace(path="/" + "/".join(path))) for path in chosen]


def _segments(url: str) -> list[str]:
    return [segment for segment in urlsplit(url).path.split("/") if segment]
