"""What each portal's card and detail page show of a posting, after real pages of their kinds."""

from dataclasses import replace
from decimal import Decimal
from random import Random

from benchmarks.links import writing
from benchmarks.links.model import Portal, Posting
from benchmarks.links.places import Language, romanised
from listings.items import Advert


def source_of(posting: Posting) -> str:
    """Each search is of one portal, town and deal."""
    town = posting.flat.place.town.english.lower()
    return f"{posting.portal.name.lower()}-{town}-{posting.flat.deal}"


def url_of(posting: Posting) -> str:
    return f"https://{posting.portal}/ad/{posting.id}"


def detail(posting: Posting, day: float) -> Advert:
    flat, seller = posting.flat, posting.seller
    language = Language.ENGLISH if posting.is_translated else flat.place.town.language
    logo = [f"https://img.{posting.portal}/logos/{seller.name}.png".replace(" ", "-").lower()]
    photos = [*posting.photos, *(logo if seller.has_logo else ())]
    has_reference = seller.reference_in == "attribute" and posting.portal != Portal.CLASSIFIEDS
    common = Advert(
        url=url_of(posting),
        external_id=str(posting.id),
        title=_title(posting),
        price=Decimal(posting.price_at(day)),
        currency="EUR",
        sqm_total=float(round(posting.area)),
        rooms_count=float(flat.rooms),
        floor_number=flat.floor if posting.states_floor else None,
        description=writing.description(posting, language),
        image_urls=tuple(photos or [f"https://img.{posting.portal}/static/no-photo.png"]),
        attributes={"reference": posting.reference} if has_reference else {},
    )
    return _PAGES[posting.portal](posting, common, Random(posting.id))


def card(posting: Posting, page: Advert) -> Advert:
    if posting.portal is Portal.HOMES:
        teaser = page.description[:200].replace("\n", " ")
        agency = {name: value for name, value in page.attributes.items() if name == "agency"}
        return replace(page, description=teaser, image_urls=page.image_urls[:3], attributes=agency)
    is_bare = posting.portal is Portal.CLASSIFIEDS and not _is_austrian(posting)
    return Advert(
        url=page.url,
        external_id=page.external_id,
        title=page.title,
        price=page.price,
        currency=page.currency,
        sqm_total=None if is_bare else page.sqm_total,
        rooms_count=page.rooms_count,
        bedrooms=page.bedrooms,
        address=page.address,
        image_urls=page.image_urls[:1],
    )


def _is_austrian(posting: Posting) -> bool:
    return posting.flat.place.town.language is Language.GERMAN


def _title(posting: Posting) -> str:
    flat, place = posting.flat, posting.flat.place
    if posting.portal is Portal.ABROAD:
        kind = f"{flat.rooms - 1} bedroom apartment" if flat.rooms > 1 else "Studio"
        return f"{kind} for {flat.deal} in {romanised(place.district)}, {place.town.english}"
    if _is_austrian(posting):
        return writing.headline(posting, Language.GERMAN)
    start = f"{'Продава' if flat.deal == 'sale' else 'Дава под наем'} {flat.rooms}-СТАЕН"
    town = " град" if posting.portal is Portal.HOMES else ", гр."
    return f"{start}{town} {place.town.name}, {place.district}"


def _homes(posting: Posting, advert: Advert, dice: Random) -> Advert:
    flat, place, agency = posting.flat, posting.flat.place, posting.seller.name
    advert = replace(advert, deal=flat.deal, seller_type="agency" if agency else "private")
    if not _is_austrian(posting):
        street = f", ул. {place.street}" if posting.states_street else ""
        address = f"град {place.town.name}, {place.district}{street}"
        kind = f"{flat.rooms}-СТАЕН"
        return replace(advert, address=address, district=place.district, property_type=kind)
    street = f"{place.street} {place.house}, " if posting.states_street else ""
    return replace(
        advert,
        sqm_total=posting.area,
        address=f"{street}{place.postcode} {place.town.name}",
        district=f"{place.town.name}, {place.district}",
        postcode=place.postcode,
        property_type="Wohnung",
        attributes={**advert.attributes, **({"agency": agency} if agency else {})},
        **_pin(posting, dice),
    )


def _classifieds(posting: Posting, advert: Advert, dice: Random) -> Advert:
    place = posting.flat.place
    advert = replace(advert, floor_number=advert.floor_number if dice.random() < 0.75 else None)
    if not _is_austrian(posting):
        return replace(advert, address=f"гр. {place.town.name}, {place.district}")
    address = f"{place.postcode} {place.town.name} - {place.district.replace('Sankt', 'St.')}"
    if posting.states_street:
        address = f"{place.street.replace('straße', 'str.')} {place.house}, {address}"
    return replace(advert, address=address, postcode=place.postcode)


def _abroad(posting: Posting, advert: Advert, dice: Random) -> Advert:
    flat, place = posting.flat, posting.flat.place
    street = f"{place.street}, " if posting.states_street else ""
    return replace(
        advert,
        rooms_count=None,
        bedrooms=flat.rooms - 1,
        floor_number=advert.floor_number if dice.random() < 0.6 else None,
        address=romanised(f"{street}{place.district}, {place.town.english}"),
        property_type="Apartment",
        **(_pin(posting, dice) if dice.random() < 0.7 else {}),
    )


def _pin(posting: Posting, dice: Random) -> dict[str, float]:
    """Near the door. If the street is kept back: a few blocks off, or the district's centre."""
    place = posting.flat.place
    point, blur = place.point, 0.0002
    if not posting.states_street:
        point, blur = dice.choice(((place.point, 0.003), (place.district_centre, 0)))
    latitude, longitude = (round(degrees + dice.uniform(-blur, blur), 6) for degrees in point)
    return {"latitude": latitude, "longitude": longitude}


_PAGES = {Portal.HOMES: _homes, Portal.CLASSIFIEDS: _classifieds, Portal.ABROAD: _abroad}
