from datetime import timedelta

import pytest

from listings.alerts.current import Item
from listings.alerts.digests import packed
from listings.alerts.messages import Message
from listings.alerts.pacing import Pacing
from listings.store.models import Alert
from tests.support.commits import NOW


def items(count):
    return [
        Item([Alert(id=n, created_at=NOW)], Message(f"New: {n}", "x" * 80, rank=(-n,)))
        for n in range(count)
    ]


def within(length):
    return lambda message: len(message.body) <= length


@pytest.mark.parametrize(
    ("count", "length", "shown", "others"),
    [
        (45, 1000, [10, 10, 10, 10, 5], 0),
        (3000, 1000, [10, 10, 10], 2970),
        (3000, 30_000, [100, 100, 100], 2700),
        (20, 160, [1] * 12, 8),
    ],
)
def test_a_flood_is_cut_short_and_a_smaller_burst_is_not(count, length, shown, others):
    digests = packed(items(count), within(length), NOW, is_final=True)

    assert ([len(d.shown) for d in digests], len(digests[-1].others)) == (shown, others)
    assert all(within(length)(digest.message(NOW)) for digest in digests)
    assert digests[0].shown[0].alerts[0].id == count - 1


def test_health_comes_first_and_in_its_order_however_often_each_was_tried():
    old = NOW - timedelta(days=2)
    broken = Item([Alert(id=50, created_at=old, attempts=9)], Message("Broken: a", "…"))
    recovered = Item([Alert(id=51, created_at=NOW)], Message("Recovered: a", "…"))

    (digest,) = packed([recovered, *items(3), broken], within(1000), NOW, is_final=True)

    titles = [part.partition("\n")[0] for part in digest.message(NOW).body.split("\n\n")]
    assert titles == ["Broken: a (2 days ago)", "Recovered: a", "New: 2", "New: 1", "New: 0"]


def test_a_long_crawls_alerts_go_out_at_growing_pauses_and_a_later_one_at_once():
    pacing, waiting, sent_at = Pacing(5), 0, []
    for second in range(1000):
        waiting += 20 * (second < 300 and second % 2 == 0) + (second == 900)
        if waiting:
            pacing.note_waiting(waiting, second)
            has_settled = pacing.has_settled(second, is_crawling=second < 310)
            if pacing.may_send(second, has_settled):
                count = waiting if has_settled else 10
                pacing.note_sent(count, second, has_settled)
                waiting -= count
                sent_at.append(second)

    assert sent_at == [0, 30, 150, 310, 900]
