import pytest

from listings.items import PageKind
from listings.property.readers.automatic.parts import read_as_detail
from tests.property.readers.automatic.pages import (
    SITE,
    card,
    json_ld,
    page,
    read,
    three_cards,
    values,
)

PATH = "/flat/bright-flat-7100777"
TEXT = "A quiet flat on a tree-lined street, with a new kitchen and a view of the old town."
NEIGHBOURS = f"<ul>{card(1)}{card(2)}{card(3)}</ul>"
PLAIN = f"<h1>Bright flat</h1><p>350.000 €</p><p>2 rooms, 55 m²</p><div><p>{TEXT}</p></div>"

PAGES = {
    "fr": (
        """<h1>Appartement 4 pièces 92 m²</h1><p class="localisation">Nantes (44000)</p>
        <div><span>À partir de 1 620 €/mois</span><strong>389 000 €</strong><i>4 228 €/m²</i></div>
        <h2>Description</h2><p>Bel appartement traversant.</p><p>Cave de 8 m², taxe de 1 200 €.</p>
        <h2>Caractéristiques</h2><ul><li>3 chambres<li>Balcon 6 m²<li>2ème étage
        <li>Charges de copropriété : 1 900 €</ul>""",
        {"price": 389000, "sqm_total": 92, "rooms_count": 4, "bedrooms": 3, "floor_number": 2}
        | {"address": "Nantes (44000)"}
        | {"description": "Bel appartement traversant.\nCave de 8 m², taxe de 1 200 €."},
    ),
    "de": (
        """<h1><span class="badge">Neu</span> Altbau mit Balkon</h1>
        <div><div><b>1.150 €</b><div>Kaltmiete</div></div><div><div>3</div><div>Zimmer</div></div>
        <div><div>78,5 m²</div><div>Wohnfläche</div></div></div>
        <table><tr><td>Warmmiete</td><td>1.400 €</td></tr><tr><td>Kaution</td><td>3.450 €</td></tr>
        <tr><td>Etagenanzahl</td><td>5</td></tr><tr><td>Etage</td><td>EG</td></tr></table>
        <div class="kontakt"><address>Maklerweg 2, 10115 Berlin</address></div>
        <p>Lindenstraße 4, 10969 Berlin</p>""",
        {"title": "Altbau mit Balkon", "price": 1150, "rooms_count": 3, "sqm_total": 78.5}
        | {"floor_number": 0, "address": "Lindenstraße 4, 10969 Berlin"},
    ),
    "es": (
        """<h1>Chalet en venta</h1><dl><dt>Parcela<dd>800 m²<dt>Superficie construida<dd>210 m²
        <dt>Habitaciones<dd>4<dt>Precio anterior<dd>520.000 €<dt>Precio<dd>495.000 €</dl>
        <div class="hipoteca">Cuota mensual <b>1.730 €</b></div>""",
        {"price": 495000, "sqm_total": 210, "bedrooms": 4, "rooms_count": None},
    ),
    "it": (
        """<h1>Villa con parco</h1><div class="prezzo">Prezzo su richiesta</div>
        <dl><dt>locali<dd>8<dt>superficie<dd>320 m²<dt>spese condominio<dd>€ 150/mese</dl>""",
        {"price": None, "price_on_request": True, "rooms_count": 8, "sqm_total": 320},
    ),
    "ja": (
        """<h1>メゾン桜 203号室</h1>
        <div><span>8.5万円</span><span>管理費・共益費: 5000円</span></div>
        <table><tr><th>敷金</th><td>17万円</td></tr><tr><th>所在地</th><td>大阪府大阪市北区1</td></tr>
        <tr><th>専有面積</th><td>25.3㎡</td><th>階</th><td>2階</td></tr></table>""",
        {"price": 85000, "sqm_total": 25.3, "floor_number": 2, "address": "大阪府大阪市北区1"},
    ),
    "da": (
        """<h1>Lys lejlighed</h1><div><div><p>Kontantpris</p><p>2.995.000 kr.</p></div>
        <div><p>Ejerudgift</p><p>3.100 kr.</p></div><div><p>Boligareal</p><p>74 m²</p></div>
        <div><p>Værelser</p><p>3</p></div></div>""",
        {"price": 2995000, "currency": "DKK", "sqm_total": 74, "rooms_count": 3},
    ),
    "en-AU": (
        """<div><h2>Sunny cottage</h2><p class="price">Offers over $780,000</p>
        <span><i class="icon-bed"></i> 3</span><span><i class="icon-bath"></i> 2</span></div>""",
        {"title": "Sunny cottage", "price": 780000, "currency": "AUD", "bedrooms": 3},
    ),
}


@pytest.mark.parametrize("lang", PAGES)
@pytest.mark.parametrize("below", ["", NEIGHBOURS], ids=["alone", "above other adverts"])
def test_reads_the_adverts_own_values(lang, below):
    body, expected = PAGES[lang]
    reading = read(f"<main>{body}</main>{below}", PATH, lang=lang)
    assert reading.kind is PageKind.DETAIL
    assert values(reading.items[0], expected) == expected
    assert reading.items[0].external_id == "7100777"


@pytest.mark.parametrize("heading", ["", "<h2>Similar flats</h2>"])
def test_an_advert_without_a_price_does_not_take_a_neighbours(heading):
    body = f"<h1>Bright flat</h1><p>2 rooms, 55 m²</p><p>{TEXT}</p><div>{heading}{NEIGHBOURS}</div>"
    reading = read(body, PATH)
    assert reading.kind is PageKind.DETAIL
    assert (reading.items[0].price, reading.items[0].sqm_total) == (None, 55)


def test_reads_the_whole_description_without_counters_and_controls():
    body = f"""<h1>Bright flat (214 views)</h1><p>350.000 €</p><div class="description">
        <h2>Description</h2><p>{TEXT}</p><p class="more" style="display: none">No pets.</p>
        <button>Read more</button><p>Viewed 214 times</p><p>Updated 3 hours ago</p></div>"""
    advert = read(body, PATH).items[0]
    assert (advert.title, advert.description) == ("Bright flat", f"{TEXT}\nNo pets.")


def test_prefers_the_whole_text_to_a_teaser_in_structured_data():
    data = {"@type": "Product", "name": "Bright flat", "description": f"{TEXT[:30]}…"}
    assert read(PLAIN, PATH, head=json_ld(data)).items[0].description == TEXT


def test_takes_the_gallery_and_no_logos_or_neighbours():
    gallery = """<div class="gallery"><img src="data:," data-src="/p/1.jpg"><img src="/p/2.jpg">
        <img src="/agency-logo.png"></div>"""
    advert = read(gallery + PLAIN + NEIGHBOURS, PATH).items[0]
    assert advert.image_urls == (f"{SITE}/p/1.jpg", f"{SITE}/p/2.jpg")


def test_reads_open_graph_where_the_body_is_empty():
    tags = {"og:title": "Loft", "product:price:amount": "410000", "product:price:currency": "EUR"}
    head = "".join(f'<meta property="{name}" content="{value}">' for name, value in tags.items())
    advert = read("<div id='app'></div>", PATH, head=head).items[0]
    assert (advert.title, advert.price, advert.currency) == ("Loft", 410000, "EUR")


def test_an_address_without_an_id_can_be_an_adverts():
    reading = read(PLAIN, "/bright-flat-in-the-old-town")
    assert (reading.kind, reading.items[0].external_id) == (PageKind.DETAIL, None)


def test_reads_a_page_that_a_profile_calls_an_advert():
    advert = read_as_detail(page("<h1>Barn</h1><p>90.000 €</p>", "/"), {})
    assert (advert.title, advert.price) == ("Barn", 90000)


@pytest.mark.parametrize(
    ("body", "path", "kind"),
    [
        ("<h1>Flats</h1><p>No results match your search.</p>", "/search", "search"),
        (f"<h1>Aucune annonce</h1><h2>Annonces similaires</h2>{NEIGHBOURS}", "/search", "search"),
        (f"<h1>Flats</h1><p>0 results</p><p>Try these:</p>{NEIGHBOURS}", "/search", "search"),
        ("<h1>Page not found</h1><p class='price'>Advertise for 99 €</p>", PATH, "gone"),
        (f"<h1>This listing is no longer available</h1>{NEIGHBOURS}", PATH, "gone"),
        (f"<div role='alert'>Dieses Inserat wurde deaktiviert</div>{PLAIN}", PATH, "gone"),
        ("<h1>Are you a robot?</h1>", PATH, "blocked"),
        (f"<h1>Welcome home</h1><h2>Featured homes</h2>{NEIGHBOURS}", "/", "unknown"),
        (f"<h1>Prices rise</h1><p>{TEXT} It was 300.000 € for 70 m².</p>", "/a/1234567", "unknown"),
        ("<h1>Our plans</h1><p class='price'>49 €</p>", "/plans", "unknown"),
        ("<div id='app'></div>", "/search", "unknown"),
        (
            "<h1>Flats</h1>" + "".join(f"<p>{n}00.000 €, {n}0 m²</p>" for n in "345"),
            "/s",
            "unknown",
        ),
    ],
)
def test_pages_without_adverts(body, path, kind):
    reading = read(body, path)
    assert (reading.kind, reading.items) == (kind, ())


@pytest.mark.parametrize("path", ["/", "/search/2", "/flats/vienna-1020304", "/flat/vienna"])
def test_a_search_that_quotes_an_average_is_a_search(path):
    body = three_cards().replace(
        "</h1>", "</h1><p>Average price: 250.000 €</p><p>from 90.000 €</p>"
    )
    assert read(body, path).kind is PageKind.SEARCH


def test_a_hidden_notice_and_a_sellers_sentence_do_not_make_an_advert_gone():
    notices = "<div class='alert' hidden>Listing removed</div><p>The old ad was removed.</p>"
    assert read(PLAIN + notices, PATH).kind is PageKind.DETAIL


def test_an_advert_without_a_price_does_not_take_one_from_far_below():
    features = "<li>Feature</li>" * 80
    below = "<p>Own it for 1.400 €/month</p><p>2019</p><p>280.000 €</p>"
    advert = read(f"<h1>Flat</h1><p>2 rooms, 55 m²</p><ul>{features}</ul>{below}", PATH).items[0]
    assert (advert.price, advert.sqm_total) == (None, 55)


def test_a_tour_of_the_house_gives_no_floor_and_no_area():
    tour = f"<div class='description'><p>{TEXT}</p><p>First floor</p><p>Lounge 24 m²</p></div>"
    advert = read(f"<h1>House</h1><p>£350,000</p>{tour}", PATH).items[0]
    assert (advert.floor_number, advert.sqm_total) == (None, None)


@pytest.mark.parametrize(("ending", "address"), [("Old Town", "Old Town"), ("Reserved", None)])
def test_a_place_in_brackets_after_the_title(ending, address):
    body = f"<h1><span>Flat</span><span>({ending})</span></h1><p>900 €</p>"
    body += "<p>In the Old Town, quiet.</p>"
    assert read(body, PATH).items[0].address == address


@pytest.mark.parametrize(
    ("body", "head"),
    [
        ('<p class="agency-name">Acme Homes</p>', ""),
        ("<dl><dt>Agent</dt><dd>Acme Homes</dd></dl>", ""),
        (
            "",
            json_ld(
                {"@type": "Offer", "name": "Bright flat", "price": 350000}
                | {"seller": {"@type": "RealEstateAgent", "name": "Acme Homes"}}
            ),
        ),
    ],
)
def test_the_agency_is_an_attribute(body, head):
    assert read(PLAIN + body, PATH, head=head).items[0].attributes["agency"] == "Acme Homes"
