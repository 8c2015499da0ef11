"""The demo's own portal, which also has photos and places for the dashboard to show."""

import random
from typing import Any

from listings.demo.layout import Layout
from listings.demo.market import Flat, Market
from listings.demo.portal import Portal
from listings.demo.server import Call, Reply

_TOWN_CENTRE = (48.208, 16.36)
_DISTRICT = "Old Town"
_WALLS = ("#e9c9a3", "#d98c6b", "#f1e3c8", "#b9c7b0", "#c9a79b", "#e6b86a", "#aebccb")
_SKIES = ("#bfe0f2", "#d6e9f0", "#f6dfc8", "#c9dcf5", "#dfe8e2")


class Showcase(Portal):
    def __init__(self, market: Market) -> None:
        super().__init__(market, layout=_PlacedLayout())

    def __call__(self, call: Call) -> Reply:
        if call.path.startswith("/photos/"):
            return Reply(
                _street(random.Random(call.path)), headers={"Content-Type": "image/svg+xml"}
            )
        return super().__call__(call)


class _PlacedLayout(Layout):
    def node(self, flat: Flat, *, is_card: bool) -> dict[str, Any]:
        node, chance = super().node(flat, is_card=is_card), random.Random(flat.address)
        north, east = (round(chance.gauss(centre, 0.015), 5) for centre in _TOWN_CENTRE)
        node["about"]["geo"] = {"@type": "GeoCoordinates", "latitude": north, "longitude": east}
        node["about"]["address"]["addressLocality"] = _DISTRICT
        return node


def _street(chance: random.Random) -> str:
    """A drawing of a row of houses."""
    shapes = [_box(0, 0, 480, 320, chance.choice(_SKIES))]
    shapes.append(f'<circle cx="{chance.randint(60, 420)}" cy="70" r="26" fill="#fff9e8"/>')
    left = -chance.randint(0, 50)
    for wall in chance.sample(_WALLS, len(_WALLS)):
        bays, floors = chance.randint(3, 5), chance.randint(3, 5)
        width, top = bays * 32 + 16, 284 - floors * 42
        shapes += [
            _box(left, top, width, 320, wall),
            _box(left - 3, top - 9, width + 6, 10, "#6b5750"),
        ]
        shapes += [
            _box(left + 16 + bay * 32, top + 14 + floor * 42, 16, 25, pane)
            for bay in range(bays)
            for floor in range(floors)
            for pane in chance.choices(("#4d6272", "#fff3cf"), (5, 1))
        ]
        left += width
    for x in chance.sample(range(20, 480, 70), 2):
        shapes += [
            _box(x - 3, 260, 6, 40, "#5c4a3d"),
            f'<circle cx="{x}" cy="248" r="27" fill="#5f8f63"/>',
        ]
    shapes.append(_box(0, 296, 480, 24, "#8d9094"))
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 480 320">{"".join(shapes)}</svg>'


def _box(x: int, y: int, width: int, height: int, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>'
