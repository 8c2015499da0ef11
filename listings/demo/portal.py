"""A property portal that serves a simulated market."""

import random

from listings.demo.layout import Layout
from listings.demo.market import Flat, Market
from listings.demo.server import Call, Reply

_SUGGESTIONS = 3


class Portal:
    def __init__(self, market: Market, page_size: int = 20, layout: Layout | None = None) -> None:
        self.market, self.page_size, self.layout = market, page_size, layout or Layout()

    def __call__(self, call: Call) -> Reply:
        if call.path == "/robots.txt":
            return Reply("User-agent: *\nDisallow: /account\n")
        if number := self.layout.page_number(call):
            return self.results(number)
        if flat_id := self.layout.advert_id(call):
            return self.advert(flat_id)
        return Reply("Not found", 404)

    def flats_on(self, number: int) -> list[Flat]:
        return self.market.live[(number - 1) * self.page_size : number * self.page_size]

    def results(self, number: int) -> Reply:
        total = len(self.market.live)
        has_next = number * self.page_size < total
        return self.layout.results(self.flats_on(number), number, has_next, total)

    def advert(self, flat_id: str) -> Reply:
        live, flat = self.market.live, self.market.by_id.get(flat_id)
        if flat is None or flat not in live:
            return self.layout.gone(flat_id)
        return self.layout.advert(flat, random.sample(live, min(_SUGGESTIONS, len(live))))
