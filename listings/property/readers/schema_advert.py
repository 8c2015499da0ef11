"""One advert from schema.org nodes, whose values may be spread over several levels."""

import html
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, Literal

from listings.fields import Period
from listings.html.markup import one_line, plain_text
from listings.html.page import Page
from listings.html.structured_data import Graph, Node, as_list, short_name, types_of
from listings.html.values.moments import iso_moment
from listings.html.values.numbers import any_number, coordinate, positive
from listings.html.values.prices import Price, machine_price
from listings.html.values.sizes import from_square_feet, parse_area, parse_floor
from listings.items import Advert
from listings.property.readers.advert_ids import id_in_url
from listings.urls import without_tracking

PROPERTY_TYPES = frozenset(
    {"Apartment", "ApartmentComplex", "House", "Room", "SingleFamilyResidence", "Suite"}
)
ADVERT_TYPES = PROPERTY_TYPES | {
    *("Accommodation", "AggregateOffer", "IndividualProduct", "Offer", "OfferForLease"),
    *("OfferForPurchase", "Product", "RealEstateListing", "Residence"),
}
_NESTING = ("item", "mainEntity", "about", "offers", "itemOffered")
_PLACES = ("location", "contentLocation", "availableAtOrFrom")
_MOST_PARTS = 30
# Every advert of a list may refer to one node with a long list of its own.
_MOST_CANDIDATES = 100
# UN/CEFACT's codes, and the words that sites write for them.
_PERIODS: dict[str, Period] = {
    **dict.fromkeys(("MON", "MONTH", "MONTHLY"), "month"),
    **dict.fromkeys(("WEE", "WEEK", "WEEKLY"), "week"),
    **dict.fromkeys(("DAY", "NIGHT"), "night"),
    **dict.fromkeys(("ANN", "YEAR"), "year"),
}
_SQUARE_METRES = frozenset({"MTK", "M2", "M²", "SQM"})


class SchemaAdvert:
    """A node and what is nested in it. For each value, the outermost node that has it wins."""

    def __init__(self, graph: Graph, *nodes: Node) -> None:
        self._graph = graph
        self.parts = list(nodes)
        for part in self.parts:
            for child in islice(_nested(graph, part), _MOST_CANDIDATES):
                is_new = all(child is not known for known in self.parts)
                if is_new and len(self.parts) < _MOST_PARTS and _is_part(child):
                    self.parts.append(child)

    @property
    def types(self) -> set[str]:
        return {name for part in self.parts for name in types_of(part)}

    @property
    def is_withdrawn(self) -> bool:
        states = {short_name(state) for state in self._strings("availability")}
        return bool(states) and states <= {"SoldOut", "Discontinued"}

    def url(self, page: Page) -> str | None:
        ids = (name for name in self._strings("@id") if name.startswith(("http", "/")))
        links = (*self._strings("url", "item", "mainEntityOfPage"), *ids)
        url = next(filter(None, map(page.absolute, links)), None)
        return url and without_tracking(url)

    def advert(self, page: Page, url: str) -> Advert:
        price = self._price()
        address = self._address()
        places = (*self.parts, *self._nodes(*_PLACES))
        geo = next((node for place in places for node in self._graph.children(place, "geo")), {})
        bedrooms = any_number(self._quantity("numberOfBedrooms"))
        return Advert(
            url=url,
            external_id=self._identifier() or id_in_url(url),
            title=one_line(self._text("name", "headline")),
            price=price.amount,
            currency=price.currency,
            price_on_request=price.on_request,
            price_period=self._period() if price.amount else None,
            sqm_total=self._area(),
            rooms_count=positive(any_number(self._quantity("numberOfRooms"))),
            bedrooms=None if bedrooms is None else int(bedrooms),
            floor_number=parse_floor(self._quantity("floorLevel")),
            description=plain_text(self._text("description")),
            address=_address_line(address),
            city=_word(address.get("addressLocality")),
            postcode=_word(address.get("postalCode")),
            latitude=coordinate(geo.get("latitude", self._quantity("latitude")), 90),
            longitude=coordinate(geo.get("longitude", self._quantity("longitude")), 180),
            image_urls=self._images(page),
            deal=self._deal(),
            property_type=min(self.types & PROPERTY_TYPES, default=None),
            published_at=iso_moment(self._text("datePosted", "datePublished")),
            modified_at=iso_moment(self._text("dateModified")),
            attributes=self._attributes(),
        )

    def _values(self, *keys: str) -> Iterator[Any]:
        for key in keys:
            for part in self.parts:
                if key in part:
                    yield from (value for value in as_list(part[key]) if value not in (None, ""))

    def _strings(self, *keys: str) -> Iterator[str]:
        return (value for value in self._values(*keys) if isinstance(value, str))

    def _nodes(self, *keys: str) -> Iterator[Node]:
        return (node for part in self.parts for node in self._graph.children(part, *keys))

    def _quantity(self, *keys: str) -> object:
        return _unwrapped(next(self._values(*keys), None))

    def _text(self, *keys: str) -> str | None:
        value = self._quantity(*keys)
        return html.unescape(value) if isinstance(value, str) else None

    def _identifier(self) -> str | None:
        return _word(self._quantity("identifier", "sku", "productID"))

    def _price(self) -> Price:
        currency = self._text("priceCurrency")
        specifications = filter(_is_asking_price, self._nodes("priceSpecification"))
        for node in (*self.parts, *specifications):
            for key in ("price", "lowPrice", "minPrice"):
                price = machine_price(node.get(key), node.get("priceCurrency") or currency)
                if price != Price():
                    return price
        return Price()

    def _period(self) -> Period | None:
        specifications = list(self._nodes("priceSpecification"))
        quantities = (
            q for s in specifications for q in self._graph.children(s, "referenceQuantity")
        )
        units = (
            _word(n.get("unitCode") or n.get("unitText")) for n in (*specifications, *quantities)
        )
        return next(filter(None, (_PERIODS.get(unit.upper()) for unit in units if unit)), None)

    def _area(self) -> float | None:
        size = next(self._values("floorSize"), None)
        value, unit = _unwrapped(size), ""
        if isinstance(size, dict):
            unit = _word(size.get("unitCode") or size.get("unitText")) or ""
        if isinstance(value, str) and (with_own_unit := parse_area(value)):
            return with_own_unit
        number = any_number(value)
        if unit.upper() == "FTK":
            return from_square_feet(number)
        if not unit or unit.upper() in _SQUARE_METRES:
            return positive(number)
        return parse_area(f"{number:.2f} {unit}") if number else None

    def _address(self) -> Node:
        for place in (*self.parts, *self._nodes(*_PLACES)):
            if node := next(self._graph.children(place, "address"), None):
                return node
            if line := one_line(place.get("address")):
                return {"streetAddress": line}
        return {}

    def _images(self, page: Page) -> tuple[str, ...]:
        images = (*self._strings("image", "photo"), *self._nodes("image", "photo"))
        links = (i.get("contentUrl") or i.get("url") if isinstance(i, dict) else i for i in images)
        return tuple(dict.fromkeys(filter(None, map(page.absolute, links))))

    def _deal(self) -> Literal["sale", "rent"] | None:
        words = self.types | {
            short_name(function).rpartition("#")[2]
            for function in self._strings("businessFunction")
        }
        if words & {"LeaseOut", "OfferForLease"}:
            return "rent"
        return "sale" if words & {"Sell", "OfferForPurchase"} else None

    def _agency(self) -> str | None:
        """A person's own name is not kept, and `provider` is mostly the portal itself."""
        sellers = (n for n in self._nodes("seller", "offeredBy") if "Person" not in types_of(n))
        others = self._nodes("provider", "author", "broker", "agent")
        agents = (node for node in others if "RealEstateAgent" in types_of(node))
        return next((one_line(node.get("name")) for node in (*sellers, *agents)), None)

    def _attributes(self) -> dict[str, Any]:
        facts = {
            "bathrooms": self._quantity("numberOfBathroomsTotal"),
            "year_built": self._quantity("yearBuilt"),
            "agency": self._agency(),
        }
        for feature in self._nodes("amenityFeature"):
            if name := one_line(feature.get("name")):
                facts[name] = feature.get("value", True)
        modified = self._text("dateModified")
        if modified and (moment := iso_moment(modified)) and len(str(moment)) < len(modified) - 6:
            # It has no offset, so `modified_at` is a date; two edits in a day must still differ.
            facts["modified_local_time"] = modified
        return {
            name: v if isinstance(v, int) else _word(v) for name, v in facts.items() if _word(v)
        }


def _nested(graph: Graph, node: Node) -> Iterator[Node]:
    """A web page in between is passed over: its name and description are not the advert's."""
    for child in graph.children(node, *_NESTING):
        is_page = types_of(child) in ({"WebPage"}, {"ItemPage"})
        yield from graph.children(child, "mainEntity") if is_page else [child]


def _is_part(node: Node) -> bool:
    """`about` may also name the agency or the town, whose address and name are not the advert's."""
    types = types_of(node)
    return not types or bool(types & ADVERT_TYPES) or ("Place" in types and "address" in node)


def _is_asking_price(specification: Node) -> bool:
    kind = short_name(str(specification.get("priceType", "")))
    units = (specification.get("referenceQuantity"), specification)
    per_area = any(
        str(unit.get("unitCode") or unit.get("unitText")).upper() in {*_SQUARE_METRES, "FTK"}
        for unit in units
        if isinstance(unit, dict)
    )
    return not per_area and kind not in ("StrikethroughPrice", "ListPrice", "MSRP")


def _unwrapped(value: object) -> object:
    return value.get("value", value.get("@value")) if isinstance(value, dict) else value


def _word(value: object) -> str | None:
    return one_line(str(value)) if isinstance(value, str | int | float) else None


def _address_line(address: Node) -> str | None:
    """In the order that its country writes it."""
    keys = ("streetAddress", "addressLocality", "addressRegion", "postalCode")
    street, town, region, code = (_word(address.get(key)) or "" for key in keys)
    if town and street[:1].isdecimal() and re.fullmatch("[A-Z]{2,3}", region):
        place = f"{town}{'' if len(code) == 4 else ','} {region} {code}"
    elif town and re.match(r"[A-Z]{1,2}\d[A-Z\d]?\b", code):
        place = f"{town}, {code}"
    else:
        place = f"{code} {town}".strip() or region
    return html.unescape(", ".join(filter(None, (street, place.strip())))) or None
