"""Charges every request that leaves, retries, redirects and robots.txt included, to its run."""

from scrapy import Request
from scrapy.exceptions import IgnoreRequest

from listings.rules import limits


class BudgetSpent(IgnoreRequest):
    pass


class RunTooLong(IgnoreRequest):
    def __init__(self) -> None:
        super().__init__(f"it reached the limit of {limits.REQUESTS:,} requests in a run")


class CountRequestsMiddleware:
    def process_request(self, request: Request) -> None:
        tally = request.meta.get("tally")
        if tally and tally.requests >= limits.REQUESTS:
            raise RunTooLong
        if purse := request.meta.get("purse"):
            purse.pay()
        if tally:
            tally.requests += 1
