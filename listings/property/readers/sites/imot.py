"""imot.bg: plain markup. The text of a page's adverts is cut out first and interpreted second."""

import re
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, lru_cache
from typing import Any, Literal
from urllib.parse import urlsplit, urlunsplit
from zoneinfo import ZoneInfo

from lxml.etree import XPath
from lxml.html import HtmlElement
from parsel import css2xpath

from listings import limits
from listings.html.markup import one_line, visible_text
from listings.html.noise import Noise
from listings.html.notices import gone_headlines, kind_without_content, says_gone
from listings.html.page import Page
from listings.html.values.prices import parse_price
from listings.html.values.rooms import parse_rooms
from listings.html.values.sizes import parse_area, parse_floor
from listings.html.within_limits import within_limits
from listings.items import Advert, Learned, PageKind, Reading
from listings.property.readers.base import Reader
from listings.urls import site_of, without_tracking

_ID = re.compile(r"/obiava-(\w+)")
_TOTAL = re.compile(r"от общо (\d[\d ]*)(\+?)")
_TITLE = re.compile(r"(Продава|Дава под наем) (.+)", re.IGNORECASE)
_FLOOR = re.compile(r"(Партер|Сутерен|\d+(?:-\w\w)?(?= ?ет\.| от|$))(?: ?ет\.)?(?: от (\d+))?")
_KIND_OF_TOWN = re.compile(r"^(?:град |село |гр\. ?|с\. ?)")
_EDITED = re.compile(r"(Коригирана|Публикувана) в (\d+):(\d+) на (\d+) (\w+),? (\d{4})")
_MONTHS = (
    *("януари", "февруари", "март", "април", "май", "юни", "юли", "август"),
    *("септември", "октомври", "ноември", "декември"),
)
_DEALS: dict[str, Literal["sale", "rent"]] = {"продава": "sale", "дава под наем": "rent"}

_TYPES = frozenset(
    {
        *("ednostaen", "dvustaen", "tristaen", "chetiristaen", "mnogostaen", "mezonet", "ofis"),
        *("atelie-tavan", "etazh-ot-kashta", "kashta", "vila", "magazin", "zavedenie", "sklad"),
        *("garazh-parkomyasto", "promishleno-pomeshtenie", "hotel", "partsel", "biznes-imot"),
    }
)
_SEGMENTS_OF_A_TOWN = 3
_PAGE = re.compile(r"p-\d+")


@dataclass(frozen=True)
class _Excerpt:
    """One advert's text, as a card or its own page shows it."""

    url: str
    id: str | None
    title: str
    place: str
    price: str
    text: str
    images: tuple[str, ...]
    facts: tuple[str, ...] = ()
    features: tuple[str, ...] = ()
    edited: tuple[str, ...] = ()
    seller: Literal["private", "agency"] | None = None
    agency: str = ""


class ImotReader(Reader):
    name = "imot.bg"
    hosts = ("imot.bg",)
    version = 3

    def read(self, page: Page, learned: Learned) -> Reading[Advert]:
        if advert := _advert_excerpt(page):
            if says_gone(page, advert.text):
                return Reading(PageKind.GONE)
            return within_limits(Reading(PageKind.DETAIL, (_detail(advert),)))
        cards = _card_excerpts(page)
        if not cards:
            return Reading(kind_without_content(page))
        if gone_headlines(page):
            return Reading(PageKind.GONE)
        total, capped = _total(page)
        adverts = tuple(map(_card, cards))
        return within_limits(Reading(PageKind.SEARCH, adverts, _next_url(page), total, capped))

    def fingerprint(self, page: Page, learned: Learned) -> object:
        if advert := _advert_excerpt(page):
            return advert, says_gone(page, advert.text)
        cards = _card_excerpts(page)
        return (cards, _next_url(page), _total(page)[1], gone_headlines(page)) if cards else None

    def noise(self, page: Page, learned: Learned) -> Noise | None:
        """A page without adverts has no fingerprint, and so no mask."""
        return Noise.PARTS

    def is_newest_first(self, search_url: str, learned: Learned) -> bool:
        # Paid tiers come first.
        return False

    def page_url(self, search_url: str, number: int) -> str:
        parts = urlsplit(search_url)
        path = re.sub(r"/p-\d+/?$", "", parts.path)
        path = path if number == 1 else f"{path.rstrip('/')}/p-{number}"
        return urlunsplit(parts._replace(path=path))

    def narrower_searches(self, search_url: str, first_page: Page) -> list[str]:
        return _by_district_or_type(search_url, first_page)


@cache
def _compiled(css: str) -> XPath:
    """Parsel would compile it again for each card."""
    return XPath(css2xpath(css), smart_strings=False)


def _find(parent: HtmlElement, css: str) -> Any:
    return _compiled(css)(parent)


def _text(parent: HtmlElement, css: str, *skip_tags: str) -> str:
    found = _find(parent, css)
    return visible_text(found[0], skip_tags) if found else ""


def _lines(parent: HtmlElement, css: str) -> tuple[str, ...]:
    return tuple(one_line(visible_text(found)) or "" for found in _find(parent, css))


def _images(page: Page, links: list[str]) -> tuple[str, ...]:
    urls = filter(None, map(page.absolute, links))
    return tuple(dict.fromkeys(url for url in urls if "/picturess/" not in url))


def _next_url(page: Page) -> str | None:
    button = page.selector.css(".pagination a.next::attr(href)").get()
    return page.link_with_rel("next") or page.absolute(button)


def _total(page: Page) -> tuple[int | None, bool]:
    match = _TOTAL.search(_text(page.tree, ".SearchInfoLine"))
    return (int(match[1].replace(" ", "")), bool(match[2])) if match else (None, False)


# A changed page is fingerprinted, tried with other noise and then read.
@lru_cache(maxsize=2)
def _card_excerpts(page: Page) -> list[_Excerpt]:
    cards = _find(page.tree, "div.item[id^=ida]:not(.fakti)")
    limits.CARDS.check(len(cards))
    return [
        _Excerpt(
            url=without_tracking(url),
            id=card.attrib["id"].removeprefix("ida"),
            title=_text(card, "a.title", "location"),
            place=_text(card, "a.title location"),
            price=_text(card, ".price"),
            text=_text(card, ".info"),
            images=_images(page, _find(card, ".photo img::attr(src)")),
            seller="agency" if _find(card, ".seller .name") else None,
            agency=_text(card, ".seller .name"),
        )
        for card in cards
        for link in _find(card, "a.title::attr(href)")[:1]
        if (url := page.absolute(link))
    ]


def _advert_excerpt(page: Page) -> _Excerpt | None:
    root = page.tree
    title = _text(root, ".advHeader .title", "div", "a")
    if not title:
        return None
    url = without_tracking(page.link_with_rel("canonical") or page.url)
    advert_id = _ID.search(url)
    # The block also counts the views.
    edited = _EDITED.search(_text(root, ".adPrice .info"))
    return _Excerpt(
        url=url,
        id=advert_id[1] if advert_id else None,
        title=title,
        place=_text(root, ".advHeader .location"),
        price="\n".join(
            (_text(root, ".adPrice .cena"), *_lines(root, ".adPrice .cena ~ div:not([class])"))
        ),
        text=_text(root, ".moreInfo .text"),
        images=_images(page, _find(root, "#owlcarousel img::attr(data-src)")),
        facts=_lines(root, ".adParams > div"),
        features=_lines(root, ".carExtri .items > div"),
        edited=edited.groups() if edited else (),
        seller="private" if "Частно лице" in _text(root, ".galleryInfo .params") else None,
    )


def _common(excerpt: _Excerpt, floor_text: str) -> Advert:
    price = parse_price(excerpt.price)
    kind = _TITLE.match(excerpt.title)
    deal = _DEALS.get(kind[1].lower()) if kind else None
    floor = _FLOOR.match(floor_text)
    place = excerpt.place.splitlines()
    city, district = _town_and_district(place[0] if place else "")
    return Advert(
        url=excerpt.url,
        external_id=excerpt.id,
        title=one_line(excerpt.title),
        price=price.amount,
        currency=price.currency,
        price_on_request=price.on_request,
        rooms_count=parse_rooms(excerpt.title),
        floor_number=parse_floor(floor[1]) if floor else None,
        description=excerpt.text or None,
        address=", ".join(place) or None,
        city=city,
        district=district,
        image_urls=excerpt.images,
        deal=deal,
        price_period="month" if deal == "rent" and price.amount else None,
        property_type=kind[2] if kind else None,
        seller_type=excerpt.seller,
        vat_included=_vat_included(excerpt.price),
        attributes={"floors_total": int(floor[2])} if floor and floor[2] else {},
    )


def _town_and_district(place: str) -> tuple[str | None, str | None]:
    """Outside the big towns, a card names the region after the town and a page before it."""
    parts = (part.strip() for part in place.split(","))
    town, district, *_ = *(part for part in parts if not part.startswith("област ")), "", ""
    return one_line(_KIND_OF_TOWN.sub("", town)), one_line(district)


def _vat_included(price_text: str) -> bool | None:
    if "без ДДС" in price_text:
        return False
    return True if "включено ДДС" in price_text or "с ДДС" in price_text else None


def _card(excerpt: _Excerpt) -> Advert:
    # The area, perhaps a yard and a street, and the floor lead; the seller's words follow.
    facts = excerpt.text.split(", ")[:4]
    floors = (fact for fact in facts if _FLOOR.fullmatch(fact) and not fact.isdigit())
    advert = _common(excerpt, next(floors, ""))
    # A card is headed by its type and place together.
    title = one_line(f"{excerpt.title} {excerpt.place}")
    attributes = {**advert.attributes, **({"agency": excerpt.agency} if excerpt.agency else {})}
    return replace(advert, title=title, sqm_total=parse_area(facts[0]), attributes=attributes)


def _detail(excerpt: _Excerpt) -> Advert:
    pairs = (fact.partition(":") for fact in excerpt.facts)
    facts = {name: value.strip() for name, _, value in pairs if value.strip()}
    advert = _common(excerpt, facts.pop("Етаж", ""))
    area = parse_area(facts.pop("Площ", ""))
    features = {"features": ", ".join(excerpt.features)} if excerpt.features else {}
    edited_at = _edited_at(excerpt)
    return replace(
        advert,
        sqm_total=area,
        attributes={**advert.attributes, **facts, **features},
        modified_at=edited_at,
        published_at=edited_at if "Публикувана" in excerpt.edited else None,
    )


def _edited_at(excerpt: _Excerpt) -> datetime | None:
    try:
        _, hour, minute, day, month, year = excerpt.edited
        numbers = (int(year), _MONTHS.index(month.lower()) + 1, int(day), int(hour), int(minute))
        return datetime(*numbers, tzinfo=ZoneInfo("Europe/Sofia"))
    except ValueError:
        return None


def _by_district_or_type(search_url: str, page: Page) -> list[str]:
    """Searches are at /obiavi/<deal>/<town>[/<district>][/<type>]."""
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
