"""Telling a page that broke off, where no length was given to hold it against."""

import re

from scrapy.http import TextResponse

_START = re.compile(r"<(html|body)[\s>]", re.IGNORECASE)
_END = re.compile(r"</(html|body)\s*>", re.IGNORECASE)


def is_cut_off(response: TextResponse) -> bool:
    """Half a page may read well, with half a description or the first digits of a price."""
    # Scrapy's word for any body that only the closing of its connection ended.
    if "partial" not in response.flags:
        return False
    return bool(_START.search(response.text)) and not _END.search(response.text)
