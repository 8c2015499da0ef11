"""An event's page behind a cache, through the real commands."""

from itertools import cycle

import pytest

from tests.support.band import events, jst


@pytest.fixture
def copies(project, band, hook):
    """The page before and after its deadline was extended, which has been told."""
    project.crawl("discovery")
    call = next(call for call in band.server.calls if call.path == band.spring.path)
    old = band(call)
    band.lottery.closes = jst(3, 14, 23, 59)
    hook.take()
    project.crawl("sweep")
    assert len(hook.take()) == 1
    return old, band(call)


def deadline(project):
    return events(project)["最速先行抽選"]["action_deadline"][:10]


def test_copies_that_come_in_turn_change_nothing(project, band, hook, copies):
    for copy, _ in zip(cycle(copies), range(3)):
        band.paths[band.spring.path] = copy
        project.crawl("sweep")

    assert (hook.take(), deadline(project)) == ([], "2027-03-14")


def test_a_deadline_that_really_goes_back_is_told_by_the_second_run(project, band, hook, copies):
    band.paths[band.spring.path] = copies[0]

    project.crawl("sweep")
    project.crawl("sweep")

    assert (len(hook.take()), deadline(project)) == (1, "2027-03-10")
