"""The simulated portal with pages of 100 KB, laid out and padded as commercial portals' are."""

import json
import random
import time
from collections.abc import Sequence
from functools import cache
from html import escape

from listings.demo.layout import Layout
from listings.demo.market import Flat
from listings.demo.server import Reply

_WORDS = (
    *("harbour", "meadow", "castle", "linden", "market", "river", "hill", "garden", "north"),
    *("south", "old", "new", "upper", "lower", "bridge", "gate", "field", "wood", "lake", "park"),
)


class HeavyLayout(Layout):
    """With `noisy`, each load has other tokens, counters, ages and suggestions."""

    def __init__(self, neighbours: Sequence[Flat], *, structured: bool, noisy: bool) -> None:
        self._neighbours, self._structured, self.noisy = neighbours, structured, noisy

    def results(self, flats: Sequence[Flat], number: int, has_next: bool, total: int) -> Reply:
        load = self._load(str(number))
        items = [{"@type": "ListItem", "item": self.node(flat, is_card=True)} for flat in flats]
        data = {"@type": "ItemList", "numberOfItems": total, "itemListElement": items}
        onward = f'<a rel="next" href="{self.search_path(number + 1)}">Next</a>' if has_next else ""
        content = f"""<h1>Flats for sale</h1>
            <ul class="results">{"".join(self._card(flat, load, "result") for flat in flats)}</ul>
            <nav class="pagination"><span class="current">{number}</span>{onward}</nav>"""
        return self._page("Flats for sale", data, content, load)

    def advert(self, flat: Flat, suggestions: Sequence[Flat]) -> Reply:
        load = self._load(flat.id)
        similar = load.sample(self._neighbours, min(6, len(self._neighbours)))
        photos = "".join(f'<img src="{url}" alt="" loading="lazy">' for url in flat.images)
        content = f"""<article class="listing"><h1>{escape(flat.title)}</h1>
            <div class="gallery">{photos}</div>
            <p class="price">{flat.price:,} €</p><address>{flat.address}</address>
            <dl class="facts"><dt>Living area</dt><dd>{flat.sqm} m²</dd>
            <dt>Rooms</dt><dd>{flat.rooms}</dd><dt>Floor</dt><dd>{flat.floor}</dd></dl>
            <section class="description"><h2>Description</h2><p>{flat.description}</p></section>
            <ul class="activity"><li>Viewed {load.randrange(20_000):,} times</li>
            <li>Updated {_age(load)}</li></ul></article>
            <form class="enquiry" method="post" action="/enquiry">
            <input type="hidden" name="authenticity_token" value="{load.randbytes(32).hex()}">
            <label>Your message <textarea name="message"></textarea></label>
            <button>Send</button></form>
            <section class="more"><h2>Similar listings</h2>
            <ul>{"".join(self._card(other, load, "tile") for other in similar)}</ul></section>"""
        return self._page(flat.title, self.node(flat, is_card=False), content, load)

    def _load(self, page: str) -> random.Random:
        return random.Random(None if self.noisy else page)

    def _card(self, flat: Flat, load: random.Random, kind: str) -> str:
        title = escape(flat.title)
        return f"""<li class="{kind} shadow-sm rounded" data-id="{flat.id}">
            <a class="{kind}__link" href="{self.advert_path(flat)}">
            <img src="{flat.images[0]}" alt="{title}" width="320" height="240" loading="lazy">
            <h3 class="{kind}__title">{title}</h3></a>
            <p class="{kind}__price">{flat.price:,} €</p><address>{flat.address}</address>
            <p class="{kind}__facts"><span>{flat.rooms} rooms</span> <span>{flat.sqm} m²</span></p>
            <small class="{kind}__age">{_age(load)}</small></li>"""

    def _page(self, title: str, data: object, content: str, load: random.Random) -> Reply:
        nonce, now = load.randbytes(16).hex(), int(time.time() * 1000) if self.noisy else 0
        visit = {"visit": load.randbytes(8).hex(), "at": now, "variant": load.choice("AB")}
        linked = f'<script type="application/ld+json">{json.dumps(data)}</script>'
        start = f"""<!doctype html><html lang="en"><head><meta charset="utf-8">
            <title>{escape(title)} | Homes</title>
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta name="csrf-token" content="{load.randbytes(32).hex()}">
            <link rel="stylesheet" href="/assets/site.css">
            <style nonce="{nonce}">{_styles()}</style>{linked if self._structured else ""}
            <script nonce="{nonce}">window.dataLayer = [{json.dumps(visit)}];</script></head>
            <body><header><a href="/">Homes</a><nav>{_links(0, 150)}</nav></header>
            <main>{content}</main><footer>"""
        end = f"""</footer><script nonce="{nonce}">{_code()}</script>
            <script nonce="{nonce}" src="/assets/site.js" defer></script>
            <!-- web-{load.randrange(40)}, {load.randrange(300)} ms --></body></html>"""
        footer_links = 190 if "pagination" in content else 315
        return Reply(start + _links(150, footer_links) + end)


def _age(load: random.Random) -> str:
    return f"{load.randint(2, 23)} {load.choice(('minutes', 'hours', 'days'))} ago"


def _name(number: int) -> str:
    return f"{_WORDS[number % 20]}-{_WORDS[number // 20 % 20]}"


@cache
def _links(first: int, count: int) -> str:
    links = (
        f'<li class="menu__item"><a class="menu__link" href="/places/{_name(n)}">'
        f"<span>Flats in {_name(n).replace('-', ' ').title()}</span></a></li>"
        for n in range(first, first + count)
    )
    return f'<ul class="menu">{"".join(links)}</ul>'


@cache
def _styles() -> str:
    return "".join(
        f".{_name(n)}>a{{display:flex;margin:{n % 9}px;color:#{n * 9973 % 4096:03x}}}"
        for n in range(350)
    )


@cache
def _code() -> str:
    return "".join(
        f'function f{n}(e,t){{for(var i=0;i<e.length;i++)t.classList.toggle("{_name(n)}",e[i])}}'
        for n in range(270)
    )
