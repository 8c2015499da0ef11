"""`alerts preview` and `alerts why`."""

from decimal import Decimal

import pytest

from listings.alerts import reports
from listings.alerts.outbox import Outbox
from listings.property.queries import marks
from listings.store.database import open_database, transaction
from listings.store.models import Alert
from tests.linking.board import OTHER_TEXT, Board


@pytest.fixture
def board(location):
    open_database(location)
    return Board()


def outbox(board):
    return Outbox(board.rules, board.config, board.now)


def why(board, listing_id):
    return "\n".join(reports.why(board._shown[listing_id][1].url, outbox(board)))


@pytest.mark.both_databases
def test_preview_and_why_explain_and_send_nothing(project, hook, site):
    rule = {"name": "anna", "to": hook.url, "max_price": 1000}
    project.tell(rule | {"exclude_words": ["Tausch", "befristet", "WBS", "möbliert"]})
    texts = ("Austausch der Fenster, unbefristet, kein WBS, unmöbliert", "Wohnungstausch", "", "")
    good, swap, dear, rising = flats = [site.market.add() for _ in texts]
    for flat, text, price in zip(flats, texts, (900, 900, 1200, 980), strict=True):
        flat.description, flat.price = text or "Schön.", price
    project.crawl("discovery")
    messages = hook.take()
    assert [flat for flat in flats if f"/{flat.id}/" in "".join(messages)] == [good, rising]

    def why(flat):
        link = f"{site.server.origin}/flat/{flat.id}/an-earlier-title?utm_source=mail"
        return project.listings("alerts", "why", link, timezone="UTC").out

    assert "alert 'anna': delivered Mon 2027-03-01 09:" in why(good)
    assert "not sent: exclude_words (it says 'Tausch')" in why(swap)
    assert "baseline (it was already on the site when we first saw it)" in why(site.flats[-1])
    project.tell(rule | {"to": "${UNSET}"})
    shown = project.listings("alerts", "preview").out
    assert "alert 'anna' would have sent 3 alerts" in shown
    assert f"Dropped by max_price: 1\n    {dear.title} (price: 1,200)" in shown
    unseen = project.listings("alerts", "why", f"{site.server.origin}/flat/1/x")
    assert (unseen.code, "no crawl has seen it" in unseen.out, hook.take()) == (1, True, [])


def test_the_preview_is_what_was_queued(board):
    board.tell(changes=["new", "price_drop", "price_rise", "removed"], max_price=310_000)
    first, twin = board.post(), board.post("b")
    other = board.post(price=320_000, description=OTHER_TEXT, sqm_total=40)
    for listing_id, price in ((first, 280), (twin, 280), (other, 305), (other, 330), (other, 340)):
        board.change(listing_id, price=Decimal(price * 1000))
    board.sweep()
    board.remove(first)
    board.remove(twin)
    board.wait(3)
    board.post(price=270_000)
    queued = board.messages()

    lines = list(reports.preview(outbox(board), [0], 30, is_whole=False))

    headings = ["New", "Price drop", "Price drop", "Price rise", "Removed", "Relisted"]
    assert [message.partition(":")[0] for message in queued] == headings
    shown = "\n".join(line.rpartition("  ")[2] for line in lines)
    assert "would have sent 6 alerts" in shown
    assert "\n".join(queued) in shown


def test_why_names_every_kind_of_silence(board):
    first, twin = board.post(), board.post("b")
    assert "waiting to be sent" in why(board, first)
    assert "twin (it is the same property as https://a.example/1" in why(board, twin)
    Alert.update(state="held").execute()
    assert "held until the advert's own page has been read" in why(board, first)
    Alert.delete().execute()
    assert "it was added, enabled or edited later" in why(board, first)
    board.tell(sources=["b"])
    assert "sources (it is in a)" in why(board, first)
    board.tell(min_drop_percent=5, changes="price_drop", enabled=False)
    board.change(first, price=Decimal(297_000))
    assert "enabled (the rule is disabled); min_drop_percent (it fell by 1.0%)" in why(board, first)
    assert "changes (the rule does not ask for new)" in why(board, first)
    with transaction():
        marks.save(first, "hidden")
    assert "you hid this property" in why(board, twin)


def test_events_are_explained_too(project, band, hook):
    project.crawl("discovery")
    project.tell({"to": hook.url, "exclude_words": "2nd"})
    concert = band.add("summer", "MyBand 2nd LIVE")
    project.crawl("discovery")

    shown = project.listings("alerts", "why", band.server.origin + concert.path).out

    assert "not sent: exclude_words (it says '2nd')" in shown
    assert "Dropped by exclude_words: 1" in project.listings("alerts", "preview").out
