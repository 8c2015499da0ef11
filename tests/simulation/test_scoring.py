"""The month's and the year's score counts what it says."""

import pytest

from benchmarks.hunt.health import score_health
from benchmarks.hunt.receiver import alerts_in
from benchmarks.hunt.record import Event, Kind, Record, Tick
from benchmarks.hunt.score import score
from benchmarks.hunt.troubles import Episode
from benchmarks.hunt.world import HOUR, START


def at(hours):
    return START + hours * HOUR


def told(hours, channel, advert, text):
    return alerts_in(f"{text}\nhttp://portal.example/flat/{advert}/a-flat", channel, at(hours))


def verdicts(result):
    return len(result.true), len(result.false), len(result.repeated), len(result.missed)


@pytest.fixture
def record():
    """Flat 1 is cut, 2 arrives while the site is down, and 3 comes and goes meanwhile."""
    return Record(
        events=[
            Event(at(0.5), Kind.CUT, "1", 1000),
            Event(at(1.5), Kind.NEW, "2", 700),
            Event(at(1.6), Kind.NEW, "3", 800),
            Event(at(2.5), Kind.REMOVAL, "3", 800),
        ],
        ticks=[
            Tick(at(0), 1200, {"1": 1100}, {"1": 1100}),
            Tick(at(1), 1200, {"1": 1000}, {"1": 1000}),
            Tick(at(2), 1200, {"1": 1000, "2": 700, "3": 800}, None),
            Tick(at(3), 1200, {"1": 1000, "2": 700}, {"1": 1000, "2": 700}),
        ],
        flats={"1": "1", "2": "2", "3": "3", "8": "2", "9": "2"},
    )


CUT, NEW = told(1, "cut", 1, "1,100 → 1,000 EUR"), told(3, "new", 2, "700 EUR")


@pytest.mark.parametrize(
    ("alerts", "true_false_repeated_missed"),
    [
        (CUT + NEW, (2, 0, 0, 0)),
        ([], (0, 0, 0, 2)),
        (CUT + CUT + NEW, (2, 0, 1, 0)),
        (CUT + told(3, "new", 2, "760 EUR"), (1, 1, 0, 1)),
        (CUT + told(1, "new", 2, "700 EUR"), (1, 1, 0, 1)),
        (NEW + told(1, "new", 1, "1,000 EUR"), (1, 1, 0, 1)),
        (CUT + NEW + told(3, "removal", 1, "Gone"), (2, 1, 0, 0)),
        (CUT + NEW + told(3, "new", 77, "900 EUR"), (2, 1, 0, 0)),
        (CUT + alerts_in("… and 3 more", "new", at(3)), (2, 2, 0, 0)),
    ],
)
def test_each_alert_has_one_verdict(record, alerts, true_false_repeated_missed):
    assert verdicts(score(record, alerts)) == true_false_repeated_missed


def test_what_nobody_could_see_is_counted_apart(record):
    outcomes = score(record, CUT + NEW).outcomes

    assert [(o.is_observable, o.hours_hidden) for o in outcomes] == [
        *[(True, 0), (True, 1)],
        *[(False, 0), (False, 0)],
    ]
    assert [outcome.delay for outcome in outcomes[:2]] == [0.5, 1.5]


def test_an_advert_with_ever_new_ids_may_be_told_once(record):
    record.events += [Event(at(hours), Kind.RENEWAL, "2", 700, is_owed=False) for hours in (4, 5)]
    again = told(4, "new", 8, "700 EUR") + told(5, "new", 9, "700 EUR")

    assert verdicts(score(record, CUT + NEW + again)) == (3, 0, 1, 0)


def test_what_a_narrowed_search_excludes_is_no_news(record):
    record.ticks += [Tick(at(hours), 900, {"2": 700}, {"2": 700}) for hours in (4, 5)]
    record.events.append(Event(at(4.5), Kind.REMOVAL, "1", 1000, is_owed=False))

    assert verdicts(score(record, CUT + NEW + told(5, "removal", 1, "Gone"))) == (2, 1, 0, 0)


@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_a_digest_is_taken_apart(between):
    parts = [f"New\n{rent} EUR\nhttp://portal.example/flat/{rent}1/a" for rent in (700, 800)]

    alerts = alerts_in(between.join([*parts, "and 1 more"]), "new", START)

    assert [(a.advert, a.numbers) for a in alerts] == [
        ("7001", {700}),
        ("8001", {800}),
        (None, {1}),
    ]


def test_a_block_is_owed_a_message_and_a_blip_none():
    block, blip = Episode("block", at(0), at(9)), Episode("offline for a tick", at(30), at(31))
    late = alerts_in("Broken", "health", at(31))

    result = score_health([block, blip], late)
    assert (result.true, result.false, result.missed) == ([], late, [block])
    assert not score_health([block], alerts_in("Broken", "health", at(2))).missed
