"""The simulated portal, with the faults and habits that tests give it."""

from listings.demo.market import Market
from listings.demo.portal import Portal
from listings.demo.server import Reply
from tests.support.server import Server

CHALLENGE = Reply("<title>Just a moment...</title><p>Checking your browser before you go on.</p>")


def redirect(location):
    return Reply(status=302, headers={"Location": location})


class Site(Portal):
    """`pages` and `adverts` replace answers, with a reply or a function that returns one."""

    def __init__(self, size, page_size, layout=None, host="127.0.0.1", port=0, seed=0):
        super().__init__(Market(size, seed), page_size, layout)
        self.pages, self.adverts, self.paths = {}, {}, {}
        self.after = lambda call, reply: reply
        self.server = Server(self, host, port)
        self.url = self.server.origin + self.layout.search_path()

    @property
    def flats(self):
        return self.market.live

    def source(self, id="flats", **keys):
        return {"id": id, "url": self.url, **keys}

    def __call__(self, call):
        reply = (
            self.paths.get(call.path)
            or self.pages.get(self.layout.page_number(call))
            or self.adverts.get(self.layout.advert_id(call))
            or super().__call__(call)
        )
        return self.after(call, reply() if callable(reply) else reply)

    def asked(self):
        """The result pages and the adverts requested since this was last called."""
        calls, self.server.calls = self.server.calls, []
        pages = [number for call in calls if (number := self.layout.page_number(call))]
        return pages, [flat_id for call in calls if (flat_id := self.layout.advert_id(call))]


def ids(flats):
    return [flat.id for flat in flats]


def pages(first, last):
    return list(range(first, last + 1))
