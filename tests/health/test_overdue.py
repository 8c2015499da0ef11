import json
from datetime import UTC, datetime, timedelta
from itertools import accumulate

import pytest

from listings.scheduling.health import longest_silence

HOUR = timedelta(hours=1)


def test_a_daily_run_is_fine_between_its_runs_and_a_dead_scheduler_is_not(project, site):
    project.advance(hours=25)
    assert project.listings("status").code == 0

    project.advance(days=58)
    result = project.listings("status", "--json")

    found = json.loads(result.out)
    (source,) = found["sources"]
    assert (result.code, found["healthy"]) == (1, False)
    assert (source["id"], source["state"], source["active"]) == ("flats", "overdue", 6)
    assert source["problems"][0]["message"] == "Nothing has crawled it for 59 days"
    project.watch(site.source(enabled=False))
    assert project.listings("status").code == 0


def test_a_scheduled_source_is_overdue_within_hours(project, portal):
    portal(size=2)
    project.listings("run", "--due")
    project.advance(hours=1)
    assert project.listings("status").code == 0

    project.advance(hours=1)

    assert "flats: overdue since" in project.listings("status").out


@pytest.mark.parametrize(
    ("gaps", "hours"),
    [
        ([0.5] * 9, 1.5),
        ([24], 36),
        ([72], 36),
        ([0.5, 0.5, 10] * 3, 15),
        ([0.5, 0.5, 200, 0.5], 1.5),
        ([168] * 4, 252),
    ],
    ids=["on time", "daily", "twice by hand", "not at night", "one holiday", "weekly"],
)
def test_a_crontabs_habits_count_and_one_downtime_does_not(gaps, hours):
    now = datetime(2027, 3, 1, tzinfo=UTC)
    starts = [now - back * HOUR for back in accumulate([0, *gaps])]

    assert longest_silence(starts, HOUR / 2) == hours * HOUR
