"""What a page says in schema.org's words, as JSON-LD or as microdata."""

from lxml.html import HtmlElement

from listings.items import Advert, PageKind, Reading
from listings.readers.json_ld import Graph, Node, as_list, json_ld_blocks
from listings.readers.markup import visible_text
from listings.readers.page import Page
from listings.readers.schema_org import read_graph

_VALUE_ATTRIBUTES = ("content", "datetime", "href", "src", "value")
_MOST_PROPERTIES = 5000


def structured_readings(page: Page) -> list[Reading[Advert]]:
    """JSON-LD first."""
    graphs = (blocks for blocks in (json_ld_blocks(page), _microdata(page)) if blocks)
    readings = (read_graph(page, Graph(blocks)) for blocks in graphs)
    return [reading for reading in readings if reading.kind is not PageKind.UNKNOWN]


def _microdata(page: Page) -> list[Node]:
    """The page's items, in the form of JSON-LD."""
    if "itemscope" not in page.text:
        return []
    nodes: dict[HtmlElement, Node] = {
        scope: {"@type": scope.get("itemtype", "").split()}
        for scope in page.tree.xpath("//*[@itemscope]")
    }
    nested = set()
    for element in page.tree.xpath("//*[@itemprop]")[:_MOST_PROPERTIES]:
        holder = next((nodes[outer] for outer in element.iterancestors() if outer in nodes), None)
        if holder is not None:
            nested.add(element)
            for name in element.get("itemprop").split():
                value = nodes[element] if element in nodes else _value(element, name)
                holder[name] = [*as_list(holder[name]), value] if name in holder else value
    return [node for scope, node in nodes.items() if scope not in nested]


def _value(element: HtmlElement, name: str) -> str:
    attributes = _VALUE_ATTRIBUTES[:1] if name in ("name", "price") else _VALUE_ATTRIBUTES
    stated = next(filter(None, map(element.get, attributes)), None)
    return stated or visible_text(element)
