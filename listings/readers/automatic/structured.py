"""What a page says in schema.org's words, as JSON-LD or as microdata."""

from listings.items import Advert, PageKind, Reading
from listings.readers.json_ld import Graph, json_ld_blocks
from listings.readers.microdata import Microdata
from listings.readers.page import Page
from listings.readers.schema_org import read_graph


def structured_readings(page: Page) -> list[Reading[Advert]]:
    """JSON-LD first."""
    graphs = (blocks for blocks in (json_ld_blocks(page), Microdata(page).outermost) if blocks)
    readings = (read_graph(page, Graph(blocks)) for blocks in graphs)
    return [reading for reading in readings if reading.kind is not PageKind.UNKNOWN]
