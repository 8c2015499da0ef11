from contextlib import ExitStack

import pytest

from listings.demo.server import Server
from tests.support.band import Band
from tests.support.portal import Site
from tests.support.project import Project


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def running():
    with ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def serve(running):
    """Start a server for a function from a call to a reply."""
    return lambda answer: running(Server(answer))


@pytest.fixture
def portal(project, running):
    """Start a simulated portal, and make it the project's source."""

    def start(size=6, page_size=3, layout=None, host="127.0.0.1", **source_keys):
        site = Site(size, page_size, layout, host)
        running(site.server)
        project.watch(site.source(**source_keys))
        return site

    return start


@pytest.fixture
def site(project, portal):
    """Six flats on two pages, all of them stored with their details."""
    site = portal()
    project.crawl("discovery")
    site.asked()
    return site


@pytest.fixture
def band(project, serve):
    band = Band()
    band.server = serve(band)
    project.watch(band.source(artist="MyBand"))
    return band
