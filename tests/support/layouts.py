"""Small pages in the structure of the portals that have their own reader."""

import base64
import json
import random
import re
import secrets
from html import escape

from listings.demo.layout import Layout
from listings.demo.server import Reply

from .portal import redirect


class ImotLayout(Layout):
    def search_path(self, number=1):
        return "/obiavi/prodazhbi/grad-varna" + (f"/p-{number}" if number > 1 else "")

    def advert_path(self, flat):
        return f"/obiava-{flat.id}-prodava-{flat.rooms}-staen"

    def page_number(self, call):
        match = re.fullmatch(r"/obiavi/.*?(?:/p-(\d+))?", call.path)
        return match and int(match[1] or 1)

    def advert_id(self, call):
        match = re.match(r"/obiava-(\w+)", call.path)
        return match and match[1]

    def results(self, flats, number, has_next, total):
        if not flats:
            return self.document("Имоти", "", "<p>Няма намерени обяви</p>")
        link = f'<link rel="next" href="{self.search_path(number + 1)}">' if has_next else ""
        count = "1000+" if total > 1000 else total
        teaser = (
            f'<div class="item fakti"><a class="title" href="/n/{random.random()}">Вест</a></div>'
        )
        line = f'<div class="SearchInfoLine">1 - 40 от общо {count} обяви</div>'
        return self.document("Имоти", link, line + teaser + self.cards(flats))

    def cards(self, flats):
        return "".join(
            f'<div class="item" id="ida{flat.id}"><a class="title" href="{self.advert_path(flat)}">'
            f"Продава {flat.rooms}-СТАЕН<location>град Варна, Чайка</location></a>"
            f'<div class="price"><div>{self.price(flat)}</div></div>'
            f'<div class="info">{flat.sqm} кв.м, {self.floor(flat, " ет.")}, Светъл ...</div></div>'
            for flat in flats
        )

    def advert(self, flat, suggestions):
        return self.document(
            "Обява",
            "",
            f'<div class="advHeader"><div class="title">Продава {flat.rooms}-СТАЕН</div>'
            '<div class="location">град Варна, Чайка</div></div>'
            f'<div class="adPrice"><div class="cena">{self.price(flat)}</div><div class="info">'
            "<div>Коригирана в 9:05 на 3 март, 2027 год.</div>"
            f"Обявата е посетена {random.randrange(10_000)} пъти.</div></div>"
            f'<div class="adParams"><div>Площ:<br>{flat.sqm} m<sup>2</sup></div>'
            f"<div>Етаж:<br>{self.floor(flat, '')}</div></div>"
            f'<div class="moreInfo"><div class="text">{escape(flat.description)}</div></div>'
            + self.cards(suggestions),
        )

    def gone(self, flat_id):
        return self.document("Имоти", "", "<div>Обявата е изтрита или не е активна.</div>")

    def price(self, flat):
        if flat.price is None:
            return "Цена при запитване"
        leva = float(flat.price) * 1.95583
        return f"{flat.price:,} €<br>{leva:,.2f} лв.".replace(",", " ")

    def floor(self, flat, word):
        return f"{flat.floor}-ти{word} от 8" if flat.floor else "Партер от 8"

    def document(self, title, head, body):
        html = super().document(title, '<meta charset="windows-1251">' + head, body).body
        return Reply(html.encode("cp1251"), headers={"Content-Type": "text/html"})


class WillhabenLayout(Layout):
    def __init__(self, page_size=30):
        self.page_size = page_size
        self.top_adverts = set()

    def search_path(self, number=1):
        return "/iad/immobilien/eigentumswohnung/graz" + (f"?page={number}" if number > 1 else "")

    def advert_path(self, flat):
        return f"/iad/immobilien/d/eigentumswohnung/graz/wohnung-{flat.id}/"

    def page_number(self, call):
        return int(call.query.get("page", 1)) if call.path == self.search_path() else None

    def advert_id(self, call):
        match = re.match(r"/iad/immobilien/d/.*-(\d+)/", call.path)
        return match and match[1]

    def results(self, flats, number, has_next, total):
        result = {
            "rowsFound": total,
            "rowsRequested": self.page_size,
            "pageRequested": number,
            "searchDate": secrets.token_hex(),
            "advertSummaryList": {"advertSummary": [self.row(flat) for flat in flats]},
        }
        return self.state(searchResult=result)

    def advert(self, flat, suggestions):
        own = {"NO_OF_ROOMS": flat.rooms, "DESCRIPTION": f"<p>{escape(flat.description)}</p>"}
        return self.state(advertDetails=self.entry(flat, **own))

    def gone(self, flat_id):
        return redirect(f"{self.search_path()}?fromExpiredAdId={flat_id}")

    def row(self, flat):
        top = {"RESULT_LIST_TOPAD": "topad_result"} if flat.id in self.top_adverts else {}
        path = self.advert_path(flat).removeprefix("/iad/")
        return self.entry(flat, NUMBER_OF_ROOMS=flat.rooms, ROOMS="6X9", SEO_URL=path, **top)

    def entry(self, flat, **own):
        values = {"PRICE": flat.price, "ESTATE_SIZE": flat.sqm, "FLOOR": flat.floor or "EG", **own}
        pairs = [{"name": name, "values": [str(v)]} for name, v in values.items() if v is not None]
        return {
            "id": flat.id,
            "description": flat.title,
            "advertStatus": {"id": "active"},
            "attributes": {"attribute": pairs},
            "contextLinkList": secrets.token_hex(),
        }

    def state(self, **props):
        data = json.dumps({"buildId": secrets.token_hex(), "props": {"pageProps": props}})
        return self.document("Immobilien", f'<script id="__NEXT_DATA__">{data}</script>', "")


class PlainLayout(Layout):
    """Cards in plain markup, and no structured data."""

    card_class = "offer"

    def results(self, flats, number, has_next, total):
        pager = f'<a href="{self.search_path(number + 1)}">Next</a>' if has_next else ""
        return self.document("Flats for sale", "", f"<div>{self.cards(flats)}</div>{pager}")

    def cards(self, flats):
        return "".join(
            f'<div class="{self.card_class}"><h2><a href="{self.advert_path(flat)}">'
            f"{escape(flat.title)}</a></h2>{self.facts(flat)}"
            f"<small>{random.randrange(2, 59)} minutes ago</small></div>"
            for flat in flats
        )

    def facts(self, flat):
        price = "Price on request" if flat.price == 0 else flat.price and f"€ {flat.price:,}"
        area = flat.sqm and f"{flat.sqm} m²"
        return "".join(f"<p>{fact}</p>" for fact in (price, area, f"{flat.rooms} rooms") if fact)

    def advert(self, flat, suggestions):
        text = f"<h2>Description</h2><p>{escape(flat.description)}</p>" if flat.description else ""
        similar = f"<aside><h2>Similar listings</h2>{self.cards(suggestions)}</aside>"
        views = f"<p>Viewed {random.randrange(10_000)} times</p>"
        return self.document(flat.title, "", self.facts(flat) + views + text + similar)


class ScriptedLayout(PlainLayout):
    """An empty shell, which a script fills in some time after the page has loaded."""

    delay_ms = 0

    def document(self, title, head, body):
        content = base64.b64encode(f"<h1>{escape(title)}</h1>{body}".encode()).decode()
        return Reply(
            "<title>Portal</title><style>@font-face{font-family:f;src:url(/font.woff2)}"
            "body{font-family:f}</style><img src=/logo.png><main>Loading</main><script>"
            f"setTimeout(async () => {{ const reply = await fetch('data:;base64,{content}');"
            f"document.querySelector('main').innerHTML = await reply.text() }}, {self.delay_ms})"
            "</script>",
            headers={"ETag": '"shell"'},
        )
