"""A fetched or saved page, parsed only when a reader needs that."""

from dataclasses import dataclass
from functools import cached_property

from lxml.html import HtmlElement
from parsel import Selector

from listings.readers.markup import parse_html, visible_text
from listings.urls import absolute_url


@dataclass(frozen=True)
class Page:
    # After redirects.
    url: str
    text: str

    @cached_property
    def tree(self) -> HtmlElement:
        """Shared by all who read this page, so it must not be changed."""
        return parse_html(self.text)

    @cached_property
    def selector(self) -> Selector:
        return Selector(root=self.tree, type="html")

    @cached_property
    def visible_text(self) -> str:
        return visible_text(self.tree)

    @cached_property
    def base_url(self) -> str:
        base = self.tree.find("head/base[@href]")
        return (base is not None and absolute_url(self.url, base.get("href"))) or self.url

    def absolute(self, link: object) -> str | None:
        return absolute_url(self.base_url, link)

    def link_with_rel(self, rel: str) -> str | None:
        for element in self.tree.iter("link", "a"):
            if rel in element.get("rel", "").lower().split():
                href = element.get("href", "")
                if not href.startswith("#") and (url := self.absolute(href)):
                    return url
        return None
