"""A feed that appending would spoil is refused before anything is crawled."""

import errno
import gzip
import json
import os

import pytest

from listings.runtime.feed_exports import WholeFileStorage
from listings.store.database import open_database

GZIP = {"postprocessing": ["scrapy.extensions.postprocessing.GzipPlugin"]}
CRAWL = ("scrapy", "crawl", "sweep")


def feeds(name, **options):
    return f"-sFEEDS={json.dumps({name: options})}"


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("x.json", (*CRAWL, "-o", "x.json")),
        ("x.csv", (*CRAWL, "-o", "file://FOLDER/x.csv")),
        ("sweep-flats", (*CRAWL, "-a", "source=flats", "-o", "%(name)s-%(source)s:xml")),
        ("x.gz", (*CRAWL, feeds("x.gz", format="json", **GZIP))),
        ("x", (*CRAWL, "-sFEED_URI=x", "-sFEED_FORMAT=json")),
        ("sweep-all.json", ("listings", "run", feeds("%(name)s-%(source)s.json"))),
    ],
)
def test_a_second_document_is_not_appended(project, portal, name, command):
    site = portal()
    (project.folder / name).write_text("earlier")

    result = project.start(*(a.replace("FOLDER", str(project.folder)) for a in command)).wait()

    assert (result.code, site.server.calls) == (2, [])
    assert f"{name} exists" in result.err
    assert "-O" in result.err
    assert (project.folder / name).read_text() == "earlier"


def test_new_and_empty_files_and_lines_are_appended_to(project, portal):
    portal(size=1)
    (project.folder / "empty.json").touch()
    (project.folder / "x.gz").write_bytes(gzip.compress(b"{}\n"))
    lines = feeds("x.gz", format="jsonlines", **GZIP)

    assert project.start(*CRAWL, "-o", "empty.json", "-o", "new.json", lines).wait().code == 0

    items = json.loads((project.folder / "new.json").read_text("utf-8"))
    assert items == json.loads((project.folder / "empty.json").read_text("utf-8")) != []
    unpacked = gzip.decompress((project.folder / "x.gz").read_bytes())
    assert list(map(json.loads, unpacked.splitlines())) == [{}, *items]


def test_an_append_that_fails_half_way_leaves_the_earlier_lines_whole(tmp_path, monkeypatch):
    open_database(tmp_path / "listings.db")
    path = tmp_path / "x.jsonl"
    path.write_text("{}\n")
    storage = WholeFileStorage(str(path))
    feed = storage.open(None)
    feed.write(b'{"id": 1}\n')

    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    storage.store(feed)

    assert (storage.error.errno, path.read_text()) == (errno.ENOSPC, "{}\n")
