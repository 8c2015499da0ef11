"""Each check of a fault run notices the damage that it is there for."""

import sqlite3
from contextlib import closing

import pytest

from tests.e2e.faults import checks, play
from tests.e2e.faults.trial import Trial

_COPY_OF_A_CHANGE = (
    "insert into change (run_id, listing_id, at, source, url, kind, old, new, baseline)"
    " select run_id, listing_id, at, source, url, '{}', old, new, 0 from change"
    " where kind = 'price_drop'"
)
_INDEX_OF_OTHER_VALUES = (
    "pragma writable_schema = on; update sqlite_master"
    """ set sql = replace(sql, '("url_key")', '("title")') where type = 'index'"""
)


@pytest.fixture(scope="module")
def sound_trial(tmp_path_factory):
    """One price has dropped, and its alert has arrived."""
    with Trial(0, tmp_path_factory.mktemp("trial")) as trial:
        play.run_calmly(trial)
        trial.world.market.reprice(trial.world.market.live[0], 1000)
        play.run_calmly(trial)
        messages = trial.hook.take()
        trial.hook.take = lambda: messages
        assert findings(trial) == ""
        yield trial


@pytest.fixture
def database(sound_trial):
    path = sound_trial.project.folder / "data" / "listings.db"
    with closing(sqlite3.connect(path)) as database, closing(sqlite3.connect(":memory:")) as sound:
        database.backup(sound)
        yield database
        sound.backup(database)


def findings(trial):
    return "\n".join([*checks.after_a_fault(trial, [], 0), *checks.at_the_end(trial)])


@pytest.mark.parametrize(
    ("damage", "finding"),
    [
        ("update listing set price = 7 where id = 5", "has price 7, not"),
        ("update listing set is_active = 0 where id = 5", "has is_active False, not True"),
        ("update listing set external_id = 'other' where id = 5", "is stored 0 times"),
        ("update event set ended = 1", "the events are"),
        ("delete from price where id = (select max(id) from price)", "and was served"),
        ("update change set kind = 'price_rise' where kind = 'price_drop'", "and the changes"),
        (_COPY_OF_A_CHANGE.format("price_drop"), "and the changes"),
        (_COPY_OF_A_CHANGE.format("removed"), "was made inactive while live"),
        ("update alert set body = 'Another text'", "never arrived"),
        (_INDEX_OF_OTHER_VALUES, "integrity_check gives"),
    ],
    ids=lambda text: text[:30],
)
def test_damage_is_found(sound_trial, database, damage, finding):
    database.executescript(damage)

    assert finding in findings(sound_trial)
