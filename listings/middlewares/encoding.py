"""Decodes a page as its reader says, for sites that declare no encoding or the wrong one."""

from scrapy import Request
from scrapy.http import Response, TextResponse


class EncodingMiddleware:
    def process_response(self, request: Request, response: Response) -> Response:
        encoding = request.meta.get("encoding")
        # A browser has decoded the page already.
        if encoding and isinstance(response, TextResponse) and not request.meta.get("render"):
            return response.replace(encoding=encoding)
        return response
