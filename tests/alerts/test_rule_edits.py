"""Whom an unsent alert reaches after sources.yaml was edited."""

from datetime import timedelta

import pytest

from listings.alerts.dispatcher import Dispatcher
from listings.alerts.queries import alerts
from listings.config.alert_rules import AlertRule, channel_key
from listings.config.sources import SourcesFile
from listings.demo.server import Reply
from listings.store.database import open_database
from listings.store.models import Alert
from tests.linking.board import Board
from tests.store.schemas import fixtures

CHEAP, DEAR, OFF = {"max_price": 500}, {"max_price": 900_000}, {"enabled": False}
ANNA, BOB = {"name": "anna"}, {"name": "bob"}


def rule(readers, *keys):
    return {"to": [f"json://{r}.example/" for r in readers]} | {
        name: value for some in keys for name, value in some.items()
    }


def waiting_readers():
    readers = {channel_key(f"json://{r}.example/"): r for r in "abcxy"}
    rows = Alert.select().where(Alert.state.in_(["held", "pending"]))
    return "".join(sorted(readers[r.channel] for r in rows if not getattr(r, "set_aside_at", None)))


# Only "a" is down. Then come the versions of the rules, and last who is left to be told.
EDITS = {
    "deleted": ([rule("a"), rule("b", CHEAP)], [rule("b", CHEAP)], ""),
    "replaced": ([rule("a")], [rule("b", CHEAP)], ""),
    "replaced by another name": ([rule("a", ANNA)], [rule("b", BOB)], ""),
    "replaced but for one address": ([rule("ac", DEAR)], [rule("bc", CHEAP)], ""),
    "deleted, and its like added later": ([rule("a")], [], [rule("b")], ""),
    "deleted, and its filters taken": ([rule("a"), rule("b", CHEAP)], [rule("b")], ""),
    "deleted, and its like corrected": ([rule("a"), rule("b")], [rule("y")], ""),
    "deleted and put back": ([rule("a")], [], [rule("a")], "a"),
    "disabled": ([rule("a"), rule("a", CHEAP)], [rule("a", OFF), rule("a", CHEAP)], ""),
    "one of two disabled": ([rule("a"), rule("a", DEAR)], [rule("a", OFF), rule("a", DEAR)], "a"),
    "disabled, corrected, enabled": ([rule("a")], [rule("a", OFF)], [rule("x")], "x"),
    "corrected and moved": ([rule("a"), rule("b", CHEAP)], [rule("b", CHEAP), rule("x")], "x"),
    "corrected beside its like": ([rule("a"), rule("b")], [rule("b"), rule("x")], "x"),
    "corrected with its like": ([rule("b"), rule("a")], [rule("y"), rule("x")], "x"),
    "corrected among addresses": ([rule("ab")], [rule("bx")], "x"),
    "corrected to a known address": (
        [rule("a"), rule("b", CHEAP)],
        [rule("b"), rule("b", CHEAP)],
        "b",
    ),
    "address removed": ([rule("ab")], [rule("b")], ""),
    "named, and all else edited": ([rule("a", ANNA)], [rule("b"), rule("x", ANNA, DEAR)], "x"),
    "filters edited": ([rule("a")], [rule("b"), rule("a", CHEAP)], "a"),
    "filters edited, then corrected": ([rule("a")], [rule("a", CHEAP)], [rule("x", CHEAP)], "x"),
}


@pytest.fixture
def board(location):
    open_database(location)
    return Board()


@pytest.fixture
def edit(project, board):
    def to(rules):
        project.tell(*rules)
        Dispatcher(SourcesFile(project.folder / "sources.yaml"), [], board.config).send_waiting()

    return to


def queue(board, rules):
    board.rules = [AlertRule.model_validate(keys) for keys in rules]
    board.post()
    Alert.update(state="sent").where(Alert.channel != channel_key("json://a.example/")).execute()
    assert waiting_readers() == "a"


@pytest.mark.parametrize("name", EDITS)
def test_an_alert_stays_with_its_rule(board, edit, name):
    first, *later, readers = EDITS[name]
    queue(board, first)

    for rules in later:
        edit(rules)

    assert (waiting_readers(), alerts.count_waiting()) == (readers, len(readers))


@pytest.mark.both_databases
def test_a_held_alert_follows_its_rule_and_no_other(board, edit):
    queue(board, [rule("a", ANNA)])
    Alert.update(state="held").execute()

    edit([rule("b"), rule("x", ANNA)])

    assert (waiting_readers(), Alert.get().state) == ("x", "held")


def test_a_rule_that_was_off_for_long_gets_no_old_news(board, edit):
    queue(board, [rule("a")])
    edit([rule("a", OFF)])
    Alert.update(set_aside_at=Alert.get().set_aside_at - timedelta(days=8)).execute()

    edit([rule("a")])

    assert alerts.count_waiting() == 0


def test_the_reader_who_takes_a_rules_place_hears_nothing_of_it(project, hook, site, new_hook):
    hook.reply = lambda message: Reply(status=503)
    site.market.add()
    project.crawl("discovery")
    other = new_hook()
    project.tell({"to": other.url, **CHEAP})

    result = project.listings("alerts", "send")

    assert (other.take(), result.code) == ([], 0)
    assert "1 unsent alert set aside" in result.err
    assert "not sent yet" not in project.listings("status").out


def test_rules_are_named_and_a_disabled_one_needs_no_variable(project, hook, site):
    project.tell({"to": "${UNSET}", **BOB, **OFF}, {"to": hook.url, **ANNA})
    site.market.add()

    project.crawl("discovery")

    assert hook.headings() == ["New"]
    assert project.listings("alerts", "test").err.splitlines() == [
        "alert 'bob': disabled",
        "alert 'anna' (JSON): sent",
    ]


@pytest.mark.sqlite_only
def test_what_waited_in_schema_9_is_delivered(project, location, new_hook):
    one, two, three = new_hook(), new_hook(), new_hook()
    joined = f"{two.url}, {three.url}"
    fixtures.load("0009_held_alerts", location)
    for number, address in ((3, one.url), (4, joined)):
        values = f"state = 'pending', channel = '{channel_key(address)}'"
        project.sql(f"UPDATE alert SET {values} WHERE id = {number}")
    project.tell({"to": joined, "changes": "new"}, {"to": one.url, "changes": "new"})

    assert project.listings("alerts", "send").code == 0
    assert [h.headings() for h in (one, two, three)] == [["New"], ["Price drop"], ["Price drop"]]


def test_deleting_a_source_that_a_rule_names_stops_no_other(project, hook, site, new_hook):
    left_alone = new_hook()
    both = {"to": hook.url, "sources": ["flats", "flats-2"]}
    project.tell(both, {"to": left_alone.url, "sources": "flats"})
    project.watch(site.source("flats-2", url=f"{site.url}?b"))
    project.crawl("discovery")
    site.market.add()

    run = project.crawl("discovery")

    assert "alert 1, key 'sources' names 'flats', which is no longer a source" in run["log"]
    assert (hook.headings(), left_alone.headings()) == (["New"], ["No longer watched"])
    project.tell({"to": hook.url, "sources": "flats2"})
    slip = project.listings("run")
    assert (slip.code, "Did you mean 'flats-2'?" in slip.err) == (2, True)


def test_a_rule_goes_on_with_a_source_that_was_renamed_by_hand(project, hook, site):
    project.tell({"to": hook.url, "sources": "flats"})
    project.watch(site.source("my-flats"))
    site.market.add()

    run = project.crawl("discovery")

    assert hook.headings() == ["New"]
    assert "names 'flats', which is now called 'my-flats'" in run["log"]
