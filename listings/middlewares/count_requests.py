"""Charges every request that leaves, retries, redirects and robots.txt included, to its run."""

from scrapy import Request
from scrapy.exceptions import IgnoreRequest


class BudgetSpent(IgnoreRequest):
    pass


class CountRequestsMiddleware:
    def process_request(self, request: Request) -> None:
        if purse := request.meta.get("purse"):
            purse.pay()
        if tally := request.meta.get("tally"):
            tally.requests += 1
