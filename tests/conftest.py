import os
from contextlib import ExitStack
from importlib.util import find_spec

import pytest

from listings.demo.server import Server
from tests.support.band import Band
from tests.support.portal import Site
from tests.support.postgres import PostgresServer, programs_folder
from tests.support.project import Project
from tests.support.webhook import Webhook


def pytest_addoption(parser):
    parser.addoption(
        "--postgres", action="store_true", help="run every test that has a database on PostgreSQL"
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "both_databases: run it on SQLite and on PostgreSQL")
    config.addinivalue_line("markers", "sqlite_only: keep it on SQLite under --postgres")


def pytest_generate_tests(metafunc):
    is_for_both = metafunc.definition.get_closest_marker("both_databases")
    if is_for_both and "engine" in metafunc.fixturenames and not metafunc.config.option.postgres:
        metafunc.parametrize("engine", ["sqlite", "postgres"], indirect=True)


@pytest.fixture(scope="session")
def postgres_server():
    """Each xdist worker has its own, so that a test may restart it."""
    if not (os.environ.get("CI") or (programs_folder() and find_spec("psycopg"))):
        pytest.skip("PostgreSQL or the postgres extra is not installed")
    with PostgresServer() as server:
        yield server


@pytest.fixture
def postgres_url(postgres_server):
    """An empty database."""
    url = postgres_server.create()
    yield url
    postgres_server.drop(url)


@pytest.fixture
def migrated_postgres_url(postgres_server):
    url = postgres_server.create_migrated()
    yield url
    postgres_server.drop(url)


@pytest.fixture
def engine(request):
    is_moved = request.config.option.postgres and not request.node.get_closest_marker("sqlite_only")
    return getattr(request, "param", "postgres" if is_moved else "sqlite")


@pytest.fixture
def location(engine, request, tmp_path):
    """What `open_database` takes, for the same database as `project` has."""
    if engine == "postgres":
        return request.getfixturevalue("migrated_postgres_url")
    return tmp_path / "data" / "listings.db"


@pytest.fixture
def project(tmp_path, engine, location):
    project = Project(tmp_path)
    if engine == "postgres":
        project.use_database(location)
    return project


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


@pytest.fixture
def new_hook(serve):
    return lambda: Webhook(serve)


@pytest.fixture
def hook(project, new_hook):
    """A webhook that is told everything that is told by default."""
    hook = new_hook()
    project.tell({"to": hook.url})
    return hook
