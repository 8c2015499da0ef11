"""Alerts that had to wait: for a channel that was down, or for the end of quiet hours."""

from decimal import Decimal

import pytest

from listings.alerts.current import up_to_date
from listings.alerts.outbox import Outbox
from listings.alerts.queries import alerts
from listings.demo.artist import Round
from listings.demo.server import Reply
from listings.store.database import open_database
from listings.store.models import Alert
from tests.linking.board import Board
from tests.support.band import jst

ALL = ["new", "price_drop", "price_rise", "removed", "returned"]


@pytest.fixture
def board(location):
    open_database(location)
    board = Board()
    board.tell(changes=ALL, max_price=400_000)
    return board


def told(board):
    waiting = alerts.pending(Alert.get().channel, "target")
    items = up_to_date(waiting, Outbox(board.rules, board.config, board.now))
    return [
        f"{item.message.title.partition(':')[0]} {item.message.body.splitlines()[0]}"
        for item in items
        if item.message
    ]


@pytest.mark.parametrize(
    ("is_known", "steps", "messages"),
    [
        (False, [290, 280], ["New 280,000 EUR"]),
        (False, [450], []),
        (False, [290, None], []),
        (True, [290, 270, 285], ["Price drop 300,000 → 285,000 EUR (-5.0%)"]),
        (True, [290, 330], ["Price rise 300,000 → 330,000 EUR (+10.0%)"]),
        (True, [290, 300], []),
        (True, [290, 300, 290, 300, 290], ["Price drop 300,000 → 290,000 EUR (-3.3%)"]),
        (True, [290, None], ["Removed 290,000 EUR"]),
        (True, [None, 300], []),
    ],
)
def test_only_what_is_still_true_is_told(board, is_known, steps, messages):
    flat = board.post()
    Alert.update(state="sent" if is_known else "pending").execute()
    shown = board._shown[flat]

    for thousands in steps:
        board._shown[flat] = shown
        if thousands:
            board.change(flat, price=Decimal(thousands * 1000))
        else:
            board.remove(flat)

    assert told(board) == messages


def test_a_twin_stands_in_for_an_advert_that_is_gone(board):
    first, _ = board.post(), board.post("b", price=310_000)
    board.sweep()
    board.remove(first)

    assert told(board) == ["New 310,000 EUR"]


@pytest.mark.both_databases
def test_after_five_days_a_channel_hears_what_is_true_now(project, hook, site):
    project.tell({"to": hook.url, "changes": ALL})
    hook.reply = lambda message: Reply(status=503)
    cheaper, gone = site.market.add(), site.market.add()
    project.crawl("discovery")
    link = site.server.origin + site.layout.advert_path(gone)
    assert "failed, and will be tried again" in project.listings("alerts", "why", link).out
    project.advance(days=1)
    site.market.reprice(cheaper, 99_000)
    site.market.remove(gone)
    project.listings("run", unseen_hours=0, strikes=1)
    project.advance(days=4)
    hook.reply = lambda message: Reply()

    assert project.listings("alerts", "send").code == 0

    (message,) = hook.take()
    assert message.startswith(f"New: {cheaper.title} (5 days ago)\n99,000 EUR")
    assert "it was gone by then" in project.listings("alerts", "why", link).out
    site.market.live.insert(0, gone)
    project.tell({"to": hook.url})
    project.crawl("discovery")
    assert [gone.id in message for message in hook.take()] == [True]


def test_late_news_of_a_round_has_its_deadline_of_today(project, band, hook):
    project.crawl("discovery")
    hook.take()
    hook.reply = lambda message: Reply(status=503)
    band.spring.rounds.append(Round("二次抽選", jst(3, 1), jst(3, 2, 12)))
    for day in (12, 15):
        band.lottery.closes = jst(3, day, 12)
        project.crawl("sweep")
    hook.reply = lambda message: Reply()
    project.now = jst(3, 5)

    project.listings("run")

    (message,) = hook.take()
    assert "Deadline: Wed 2027-03-10 23:59 JST" in message
    assert "→ Mon 2027-03-15 12:00 JST" in message


def test_quiet_hours_end_with_one_message_though_no_crawl_is_due(project, hook, site, new_hook):
    awake = new_hook()
    project.watch(site.source(check_every="2d"))
    project.tell({"to": hook.url, "quiet_hours": "17:00-07:00"}, {"to": awake.url})
    project.settings |= {"LISTINGS_TIMEZONE": "Asia/Tokyo"}
    first, _ = site.market.add(), site.market.add()
    project.listings("run")
    link = site.server.origin + site.layout.advert_path(first)

    assert (hook.take(), awake.headings()) == ([], ["New", "New"])
    assert project.listings("alerts", "send").code == 0
    assert "Quiet hours hold 2 alerts" in project.listings("status").out
    assert "quiet_hours until Tue 2027-03-02 07:00" in project.listings("alerts", "why", link).out
    project.now = jst(3, 2, 6, 50)
    project.listings("run", "--due")
    assert hook.take() == []
    project.advance(minutes=10)
    runs = len(project.export("runs"))

    project.listings("run", "--due")

    assert [message.splitlines()[0] for message in hook.take()] == ["2 alerts"]
    assert len(project.export("runs")) == runs


def test_a_deadline_that_would_pass_is_told_in_quiet_hours(project, band, hook):
    band.lottery.closes = jst(3, 10, 3)
    project.crawl("discovery")
    hook.take()
    project.tell({"to": hook.url, "quiet_hours": "22-7"})
    heard = []

    for moment in (jst(3, 9, 4), jst(3, 9, 7), jst(3, 10, 1)):
        project.now = moment
        project.listings("alerts", "send", timezone="Asia/Tokyo")
        heard.append(hook.headings())

    assert heard == [[], ["Closes soon"], ["Closes soon"]]
