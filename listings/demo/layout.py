"""How the simulated portal's pages look. Like real ones, no two loads are the same."""

import json
import random
import re
import secrets
from collections.abc import Sequence
from html import escape
from typing import Any

from listings.demo.market import Flat
from listings.demo.server import Call, Reply


class Layout:
    """A portal with schema.org JSON-LD and rel=next paging."""

    def search_path(self, number: int = 1) -> str:
        return "/flats" if number == 1 else f"/flats?page={number}"

    def advert_path(self, flat: Flat) -> str:
        slug = "-".join(re.findall("[a-z]+", flat.title.lower()))
        return f"/flat/{flat.id}/{slug}"

    def page_number(self, call: Call) -> int | None:
        return int(call.query.get("page", 1)) if call.path == "/flats" else None

    def advert_id(self, call: Call) -> str | None:
        match = re.match(r"/flat/(\w+)", call.path)
        return match[1] if match else None

    def results(self, flats: Sequence[Flat], number: int, has_next: bool, total: int) -> Reply:
        items = [{"@type": "ListItem", "item": self.node(flat, is_card=True)} for flat in flats]
        data = {"@type": "ItemList", "numberOfItems": total, "itemListElement": items}
        link = f'<link rel="next" href="{self.search_path(number + 1)}">' if has_next else ""
        return self.document("Flats for sale", link + _json_ld(data), self.cards(flats))

    def advert(self, flat: Flat, suggestions: Sequence[Flat]) -> Reply:
        body = (
            f"<p>{escape(flat.description or '')}</p>"
            f"<p>Viewed {random.randrange(10_000)} times</p>"
            f"<aside><h2>Similar listings</h2>{self.cards(suggestions)}</aside>"
        )
        return self.document(flat.title, _json_ld(self.node(flat, is_card=False)), body)

    def gone(self, flat_id: str) -> Reply:
        return Reply(self.document("Page not found", "", "").body, 404)

    def node(self, flat: Flat, *, is_card: bool) -> dict[str, Any]:
        price = None if flat.price is None else str(flat.price)
        return {
            "@type": "RealEstateListing",
            "url": self.advert_path(flat),
            "identifier": flat.id,
            "name": flat.title,
            "description": None if is_card else flat.description,
            "image": flat.images[:1] if is_card else flat.images,
            "dateModified": flat.modified_at.isoformat(),
            "offers": {"@type": "Offer", "price": price, "priceCurrency": flat.currency},
            "about": {
                "@type": "Apartment",
                "floorSize": {"@type": "QuantitativeValue", "value": flat.sqm, "unitCode": "MTK"},
                "numberOfRooms": flat.rooms,
                "floorLevel": None if is_card else flat.floor,
                "address": {"@type": "PostalAddress", "streetAddress": flat.address},
            },
        }

    def cards(self, flats: Sequence[Flat]) -> str:
        links = (f'<a href="{self.advert_path(flat)}">{escape(flat.title)}</a>' for flat in flats)
        return f"<ul>{''.join(f'<li>{link}</li>' for link in links)}</ul>"

    def document(self, title: str, head: str, body: str) -> Reply:
        return Reply(
            f'<!doctype html><html lang="en"><head><title>{escape(title)}</title>{head}'
            f'<meta name="csrf-token" content="{secrets.token_hex()}"></head>'
            f"<body><main><h1>{escape(title)}</h1>{body}</main></body></html>"
        )


def _json_ld(data: dict[str, Any]) -> str:
    text = json.dumps({"@context": "https://schema.org", **data}).replace("<", "\\u003c")
    return f'<script type="application/ld+json">{text}</script>'
