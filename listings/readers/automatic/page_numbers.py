"""The number of a result page, as its address holds it."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit, urlunsplit

from listings.readers.automatic.hints import any_of

_PAGE_PARAMETER = any_of(
    r"(?:.*[_.\[-])?(?:p|pg|pn|pag|page|paged|page_?(?:no|nr|num|number|index)|currentpage|seite"
    r"|pagina|strona|strana|sida|side|sivu)\]?"
)
_PAGE_IN_PATH = re.compile(
    r"(?:^|[/_,.-])(?:p|pg|pn|page|seite|pagina|strona|strana|sida)[/:_=-]?(\d{1,4})(?:[/.]|$)",
    re.I,
)


def page_number(url: str) -> int | None:
    parts = urlsplit(url)
    for name, value in parse_qsl(parts.query):
        if _PAGE_PARAMETER.fullmatch(name) and value.isdecimal() and len(value) < 6:
            return int(value)
    match = _PAGE_IN_PATH.search(parts.path)
    return int(match[1]) if match else None


def with_page_number(url: str, number: int) -> str | None:
    parts = urlsplit(url)
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    name = next((name for name, _ in pairs if _PAGE_PARAMETER.fullmatch(name)), "page")
    query = urlencode([*(pair for pair in pairs if pair[0] != name), (name, number)])
    return urlunsplit(parts._replace(query=query)) if 0 < number < 10**5 else None
