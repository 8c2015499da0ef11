"""Charges every request that leaves, retries, redirects and robots.txt included, to its run."""

from scrapy import Request


class CountRequestsMiddleware:
    def process_request(self, request: Request) -> None:
        if tally := request.meta.get("tally"):
            tally.requests += 1
