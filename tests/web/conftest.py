import shutil
from contextlib import ExitStack

import pytest

from tests.web.serving import Client, World, served


@pytest.fixture(scope="package")
def world(tmp_path_factory):
    with ExitStack() as stack:
        yield World(tmp_path_factory.mktemp("world"), stack.enter_context)


@pytest.fixture(scope="package")
def shared_port(world, request):
    settings = {"timezone": "Europe/Vienna"}
    if request.config.option.postgres:
        settings["database_url"] = request.getfixturevalue("postgres_server").create()
        world.copy_to(settings["database_url"])
    with served(world.project, **settings) as client:
        yield client.port


@pytest.fixture
def client(shared_port):
    """A first visitor to a server that tests share, and so must not change."""
    with Client(shared_port) as client:
        yield client


@pytest.fixture
def copy(world, project):
    """The same project, for a test to change."""
    shutil.copy(world.project.folder / "sources.yaml", project.folder)
    if project.database_url:
        world.copy_to(project.database_url)
    else:
        (project.folder / "data").mkdir()
        world.project.sql(f"vacuum into '{project.folder / 'data' / 'listings.db'}'")
    project.now = world.project.now
    return project
