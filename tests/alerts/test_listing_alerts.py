from datetime import timedelta

from listings.demo.layout import Layout
from tests.support.layouts import WillhabenLayout


def test_the_baseline_is_silent_and_then_new_listings_and_drops_are_told_once(project, hook, site):
    flat, dearer, edited = site.flats[:3]
    flat.price, flat.sqm, flat.rooms = 200_000, 50, 2
    project.tell()
    project.listings("run")
    project.tell({"to": hook.url})
    site.market.reprice(flat, 180_000)
    site.market.reprice(dearer, 9_000_000)
    site.market.rewrite(edited, "Another text.")
    arrival = site.market.add()

    project.listings("run")
    project.listings("run")

    new, drop = sorted(hook.take())
    assert new.startswith(f"New: {arrival.title}\n{arrival.price:,} EUR")
    assert drop.splitlines() == [
        f"Price drop: {flat.title}",
        "200,000 → 180,000 EUR (-10.0%)",
        "50 m² · 2 rooms · 3,600 EUR/m²",
        flat.address,
        site.server.origin + site.layout.advert_path(flat),
    ]


def test_rules_filter_and_an_unknown_value_passes_and_says_so(project, hook, site):
    project.tell({"to": hook.url, "max_price": "150.000", "min_sqm": 40, "seller_type": "private"})
    for price, sqm in ((150_001, 50), (150_000, 39), (150_000, None)):
        flat = site.market.add()
        flat.price, flat.sqm = price, sqm

    project.crawl("discovery")

    (message,) = hook.take()
    assert all(words in message for words in (flat.id, "area unknown", "seller unknown"))


def test_a_word_filter_waits_for_the_description(project, hook, site):
    project.tell({"to": hook.url, "require_words": ["garage"], "exclude_words": "auction"})
    for text in ("No parking.", "Garage. Sold by auction.", "With a TIEFGARAGE."):
        flat = site.market.add()
        flat.description = text

    project.crawl("discovery", discovery_max_details=1)

    assert [flat.id in message for message in hook.take()] == [True]


def test_a_held_alert_goes_out_when_the_page_is_not_read(project, hook, site):
    project.tell({"to": hook.url, "require_words": ["garage"]})
    site.market.add()

    project.crawl("discovery", discovery_max_details=0)

    assert ["description unknown" in message for message in hook.take()] == [True]


def test_a_drop_into_range_is_told_however_small_and_other_small_ones_are_not(
    project, site, new_hook
):
    only_new, big_drops = new_hook(), new_hook()
    entering, small, big = (site.market.add() for _ in range(3))
    entering.price, small.price, big.price = 100_100, 90_000, 90_000
    project.crawl("sweep")
    project.tell(
        {"to": only_new.url, "changes": "new", "max_price": 100_000},
        {"to": big_drops.url, "min_drop_percent": "5%", "max_price": 100_000},
    )
    entering.price, small.price, big.price = 100_000, 89_000, 85_500

    project.crawl("sweep")

    assert [entering.id in message for message in only_new.take()] == [True]
    assert [message.split("/")[-2] for message in big_drops.take()] == [big.id, entering.id]


def test_other_kinds_are_told_when_asked_for(project, hook, site):
    project.tell({"to": hook.url, "changes": ["edited", "removed", "price rise"]})
    site.market.remove(site.flats[0])
    site.market.rewrite(site.flats[0], "Another text.")
    site.market.reprice(site.flats[1], 9_000_000)
    site.market.add()

    project.listings("run", unseen_hours=0, strikes=1)

    assert sorted(hook.headings()) == ["Edited", "Price rise", "Removed"]


def test_each_sources_followers_hear_of_a_shared_listing_once(project, portal, new_hook):
    site = portal()
    first, second, both = new_hook(), new_hook(), new_hook()
    project.watch(site.source("a"), site.source("b", url=f"{site.url}?b"))
    project.tell(
        {"to": [first.url, both.url], "sources": "a"},
        {"to": [second.url, both.url], "sources": ["b"]},
    )
    project.crawl("discovery")
    site.market.add()
    site.market.reprice(site.flats[-1], 1000)

    project.crawl("discovery")

    assert [sorted(hook.headings()) for hook in (first, second, both)] == [
        ["New", "Price drop"]
    ] * 3


class Bumping(WillhabenLayout):
    def entry(self, flat, **own):
        return super().entry(flat, **own, IS_BUMPED=1)


def test_an_old_advert_that_is_bumped_is_recorded_and_not_told(project, portal, hook):
    site = portal(layout=Bumping(3), site="willhaben.at")
    project.crawl("discovery")
    site.market.add()

    project.crawl("discovery")

    assert (len(project.export("changes")), project.kinds(), hook.take()) == (7, [], [])


def test_dates_can_show_a_bump_too(project, hook, site):
    old, fresh = site.market.add(), site.market.add()
    old.modified_at = fresh.modified_at = project.now
    posted = {old: project.now - timedelta(days=40), fresh: project.now}
    site.layout.node = lambda flat, is_card: (
        Layout().node(flat, is_card=is_card)
        | {"datePosted": posted.get(flat, flat.modified_at).isoformat()}
    )

    project.crawl("discovery")

    assert [fresh.id in message for message in hook.take()] == [True]


def test_a_collapse_is_told_at_once(project, hook, site):
    for flat in site.flats:
        flat.price = None

    project.crawl("discovery", status="partial")

    assert ["no longer show price" in message for message in hook.take()] == [True]


def test_a_hidden_listing_is_not_told_and_a_starred_one_is(project, hook, site):
    project.sql("insert into mark (listing_id, kind) values (1, 'hidden'), (2, 'starred')")
    for flat in site.flats[:2]:
        site.market.reprice(flat, 1000)

    project.crawl("discovery")

    assert [site.flats[1].id in message for message in hook.take()] == [True]


def test_the_rise_that_takes_a_flat_past_the_limit_is_the_last_to_be_told(project, hook, site):
    flat = site.market.add()
    flat.price = 980
    project.tell({"to": hook.url, "changes": ["new", "price_rise"], "max_price": 1000})
    project.crawl("discovery")

    for price in (1100, 1200):
        site.market.reprice(flat, price)
        project.crawl("discovery")

    _, rise = hook.take()
    assert all(words in rise for words in ("980 → 1,100 EUR", "no longer passes your max_price"))


def test_a_drop_waits_for_the_page_too_and_says_what_that_left_unknown(project, hook, portal):
    site = portal(size=2)
    project.crawl("discovery", discovery_max_details=0)
    project.tell({"to": hook.url, "min_floor": 1, "require_features": "pets_allowed"})
    for floor, flat in enumerate(site.flats):
        flat.floor = floor
        site.market.reprice(flat, flat.price - 1000 * (floor + 4))

    project.crawl("discovery")

    (message,) = hook.take()
    assert (flat.id in message, "\npets allowed unknown\n" in message) == (True, True)
