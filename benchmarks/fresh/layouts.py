"""The looks of the unfriendly portals."""

import random
import re
from collections.abc import Sequence
from html import escape
from typing import Any

from listings.demo.layout import Layout
from listings.demo.market import Flat
from listings.demo.server import Call, Reply


class UndatedLayout(Layout):
    def node(self, flat: Flat, *, is_card: bool) -> dict[str, Any]:
        node = super().node(flat, is_card=is_card)
        del node["dateModified"]
        return node


class ImotLayout(Layout):
    """One search of imot.bg, without dates on its cards or links to narrower searches."""

    def __init__(self, search: str, cap: int) -> None:
        self._path, self._cap = f"/obiavi/prodazhbi/{search}", cap

    def search_path(self, number: int = 1) -> str:
        return self._path + (f"/p-{number}" if number > 1 else "")

    def advert_path(self, flat: Flat) -> str:
        return f"/obiava-{flat.id}-prodava-{flat.rooms}-staen"

    def page_number(self, call: Call) -> int | None:
        match = re.fullmatch(rf"{self._path}(?:/p-(\d+))?", call.path)
        return int(match[1] or 1) if match else None

    def advert_id(self, call: Call) -> str | None:
        match = re.match(r"/obiava-(\w+)", call.path)
        return match[1] if match else None

    def results(self, flats: Sequence[Flat], number: int, has_next: bool, total: int) -> Reply:
        if not flats:
            return self.document("Имоти", "", "<p>Няма намерени обяви</p>")
        link = f'<link rel="next" href="{self.search_path(number + 1)}">' if has_next else ""
        count = f"{self._cap}+" if total > self._cap else total
        line = f'<div class="SearchInfoLine">от общо {count} обяви</div>'
        return self.document("Имоти", link, line + self.cards(flats))

    def cards(self, flats: Sequence[Flat]) -> str:
        return "".join(
            f'<div class="item" id="ida{flat.id}"><a class="title" href="{self.advert_path(flat)}">'
            f"Продава {flat.rooms}-СТАЕН<location>град София, Център</location></a>"
            f'<div class="price"><div>{_price(flat)}</div></div>'
            f'<div class="info">{flat.sqm} кв.м, {escape(flat.description or "")[:60]} ...</div>'
            "</div>"
            for flat in flats
        )

    def advert(self, flat: Flat, suggestions: Sequence[Flat]) -> Reply:
        body = (
            f'<div class="advHeader"><div class="title">Продава {flat.rooms}-СТАЕН</div>'
            '<div class="location">град София, Център</div></div>'
            f'<div class="adPrice"><div class="cena">{_price(flat)}</div>'
            f'<div class="info">Обявата е посетена {random.randrange(10_000)} пъти.</div></div>'
            f'<div class="adParams"><div>Площ:<br>{flat.sqm} m<sup>2</sup></div></div>'
            f'<div class="moreInfo"><div class="text">{escape(flat.description or "")}</div></div>'
        )
        return self.document("Обява", "", body + self.cards(suggestions))

    def gone(self, flat_id: str) -> Reply:
        return self.document("Имоти", "", "<div>Обявата е изтрита или не е активна.</div>")

    def document(self, title: str, head: str, body: str) -> Reply:
        html = super().document(title, '<meta charset="windows-1251">' + head, body).body
        return Reply(str(html).encode("cp1251"), headers={"Content-Type": "text/html"})


def _price(flat: Flat) -> str:
    return "Цена при запитване" if flat.price is None else f"{flat.price:,.0f} €".replace(",", " ")
