"""The whole public Python interface: what a reader in another package is written with."""

from listings.items import Advert, Learned, PageKind, Reading
from listings.readers.base import Reader
from listings.readers.page import Page
from listings.readers.values.prices import parse_price
from listings.readers.values.sizes import parse_area

__all__ = [
    "Advert",
    "Learned",
    "Page",
    "PageKind",
    "Reader",
    "Reading",
    "parse_area",
    "parse_price",
]
