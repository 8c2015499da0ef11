"""Portals that cut every search off, and offer narrower ones."""

import re
from collections import defaultdict

from listings.demo.layout import Layout
from listings.demo.market import Market
from listings.demo.server import Reply
from tests.support.layouts import ImotLayout

TYPES = ["ednostaen", "dvustaen", "tristaen", "chetiristaen", "mnogostaen"]
TOWN = "/obiavi/prodazhbi/grad-varna"


class CappedImot(ImotLayout):
    """A town's districts, the first of which is large. A flat's type follows from its rooms."""

    def __init__(self, size, districts, cap, page_size):
        self.market, self.cap, self.page_size = Market(size), cap, page_size
        self.districts = [f"kvartal-{number}" for number in range(districts)]
        self.has_slices = True
        self.faults = {}
        self.index()

    def district_of(self, flat):
        return self.districts[max(0, int(flat.id) % (len(self.districts) + 2) - 2)]

    def index(self):
        self._searches = defaultdict(list)
        for flat in self.market.live:
            district, kind = self.district_of(flat), TYPES[flat.rooms - 1]
            for path in ("", f"/{district}", f"/{kind}", f"/{district}/{kind}"):
                self._searches[TOWN + path].append(flat)

    def __call__(self, call):
        if flat_id := self.advert_id(call):
            return self.advert(self.market.by_id[flat_id], [])
        self._path = re.sub(r"/p-\d+$", "", call.path)
        if not (number := self.page_number(call)) or not (self.has_slices or self._path == TOWN):
            return Reply(status=404)
        if status := self.faults.get(self._path.rpartition("/")[2]):
            return Reply(status=status)
        flats = self._searches[self._path]
        shown = flats[: self.cap][(number - 1) * self.page_size : number * self.page_size]
        has_next = number * self.page_size < min(len(flats), self.cap)
        reply = self.results(shown, number, has_next, min(len(flats), self.cap))
        body = reply.body.decode("cp1251").replace("</main>", f"{self._links()}</main>")
        body = body.replace(
            " обяви</div>", "+ обяви</div>" * (len(flats) > self.cap) or " обяви</div>"
        )
        return Reply(body.encode("cp1251"), headers=reply.headers)

    def search_path(self, number=1):
        return f"{self._path}/p-{number}"

    def _links(self):
        paths = [f"{self._path}/{kind}" for kind in TYPES]
        paths += [f"{TOWN}/{district}" for district in self.districts]
        paths += ["/obiavi/naemi", "/obiavi/prodazhbi/gartsiya/atina", f"{self._path}/p-2"]
        return "".join(f'<a href="{path}">Имоти</a>' for path in paths)


class CappedByPrice(Layout):
    """Newest first, with `min` and `max` for the price."""

    def __init__(self, size, cap, page_size):
        self.market, self.cap, self.page_size = Market(size), cap, page_size
        self.obeys_bounds = True

    def __call__(self, call):
        if flat := self.market.by_id.get(self.advert_id(call)):
            return self.advert(flat, []) if flat in self.market.live else self.gone(flat.id)
        if not (number := self.page_number(call)):
            return Reply(status=404)
        self._bounds = {name: call.query[name] for name in ("min", "max") if name in call.query}
        bounds = self._bounds if self.obeys_bounds else {}
        flats = [flat for flat in self.market.live if _is_within(flat, bounds)]
        shown = flats[: self.cap][(number - 1) * self.page_size : number * self.page_size]
        has_next = number * self.page_size < min(len(flats), self.cap)
        return self.results(shown, number, has_next, len(flats))

    def search_path(self, number=1):
        return f"/flats?page={number}" + "".join(f"&{n}={v}" for n, v in self._bounds.items())


def _is_within(flat, bounds):
    low, high = int(bounds.get("min", 0)), int(bounds.get("max", 10**12))
    return not bounds or bool(flat.price and low <= flat.price <= high)
