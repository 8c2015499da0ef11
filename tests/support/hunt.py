"""A search for rentals on the portal with switches, whose clock is the project's."""

from dataclasses import replace
from datetime import timedelta

from listings.demo.rental_portal import RentalPortal
from listings.demo.rentals import RentalLayout, Rentals


class Hunt:
    def __init__(self, project, serve, hook, clock, size, max_price, page_size):
        self.project, self.hook, self._clock = project, hook, clock
        clock.move_to(project.now)
        self.market = Rentals(size)
        self.portal = RentalPortal(self.market, page_size)
        self.switches = self.portal.switches
        # Changes each answer, as a site that shows less than this one would.
        self.rewrite = lambda body: body
        self.server = serve(self._answer)
        project.watch(self.source(max_price))
        project.tell({"to": hook.url, "changes": ["new", "price_drop", "price_rise", "removed"]})
        project.settings |= {"LISTINGS_DIGEST_FROM": 100, "LISTINGS_DISCOVERY_MAX_DETAILS": 3}

    def _answer(self, call):
        reply = self.portal(call)
        return replace(reply, body=self.rewrite(reply.body))

    def source(self, max_price=None, id="flats", origin=None):
        path = RentalLayout(max_price).search_path()
        return {"id": id, "url": (origin or self.server.origin) + path}

    def shown(self, max_price=None):
        return self.portal.matches(max_price)

    def wait(self, **duration):
        self.project.now += timedelta(**duration)
        self._clock.move_to(self.project.now)

    def crawl(self, spider="discovery", *arguments, **settings):
        """Half an hour passes after it. Returns each alert's heading, with its advert's id."""
        self.last = self.project.scrapy("crawl", spider, *arguments, **settings)
        assert "Traceback" not in self.last.err, self.last.err
        self.wait(minutes=30)
        return sorted(
            (message.partition(":")[0], message.partition("/flat/")[2].partition("/")[0])
            for message in self.hook.take()
        )

    def adverts_asked(self):
        calls, self.server.calls = self.server.calls, []
        return [advert for call in calls if (advert := RentalLayout().advert_id(call))]
