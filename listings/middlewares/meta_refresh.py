"""Follows `<meta http-equiv="refresh">` to another page. Scrapy's also follows a page to itself."""

from urllib.parse import urldefrag

from scrapy import Request
from scrapy.downloadermiddlewares import redirect
from scrapy.http import HtmlResponse, Response
from scrapy.utils.response import get_meta_refresh

# A page that waits longer is meant to be read, and reloads itself or ends a session.
_SECONDS_OF_A_REDIRECT = 15
_SECONDS_OF_A_COOKIE_CHECK = 5


class MetaRefreshMiddleware(redirect.MetaRefreshMiddleware):
    def process_response(  # type: ignore[override]
        self, request: Request, response: Response
    ) -> Request | Response:
        if not isinstance(response, HtmlResponse):
            return response
        seconds, url = get_meta_refresh(response, self._ignore_tags)
        if url is None or seconds is None or seconds > _SECONDS_OF_A_REDIRECT:
            return response
        asked = [urldefrag(u).url for u in (request.url, *request.meta.get("redirect_urls", ()))]
        # A site may set a cookie, and want its page asked for once more.
        is_cookie_check = "Set-Cookie" in response.headers and seconds <= _SECONDS_OF_A_COOKIE_CHECK
        if asked.count(urldefrag(url).url) > is_cookie_check:
            return response
        return super().process_response(request, response)
