"""The address of the next result page, from a JSON reply or embedded state."""

import re
from typing import Any

from listings.readers.automatic.document import Document
from listings.readers.automatic.hints import words_of
from listings.readers.automatic.page_numbers import page_number, with_page_number
from listings.readers.automatic.records import containers
from listings.urls import site_of

_NEXT_KEY = re.compile(r"next(?: page)?(?: (?:url|link|href|uri))?")
_LAST_PAGE_KEY = re.compile(r"(?:total|num|nb|number of|max) pages|page count|last page|pages")


def next_in_state(document: Document) -> str | None:
    """For pagers that are buttons: the address that the page's data gives them."""
    for key, value in _outermost_values(document).items():
        url = document.page.absolute(value) if _NEXT_KEY.fullmatch(key) else None
        if url and (page_number(url) or 0) > (page_number(document.page.url) or 0):
            return url if site_of(url) == site_of(document.page.url) else None
    return None


def _outermost_values(document: Document) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for _, node in containers(document.state):
        for key, value in node.items() if isinstance(node, dict) else ():
            values.setdefault(words_of(key), value)
    return values


def next_in_reply(document: Document) -> str | None:
    values = _outermost_values(document)
    here = page_number(document.page.url)
    for key, value in values.items():
        if _NEXT_KEY.fullmatch(key):
            link = value.get("href") if isinstance(value, dict) else value
            if isinstance(link, str) and re.search("[/?]", link):
                return document.page.absolute(link)
            return with_page_number(document.page.url, link) if type(link) is int else None
    current = values.get("page", values.get("current page", here))
    last = next((v for k, v in values.items() if _LAST_PAGE_KEY.fullmatch(k)), None)
    if type(current) is int and type(last) is int and current < last:
        return with_page_number(document.page.url, current + 1)
    return None
