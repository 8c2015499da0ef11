"""CSV as a spreadsheet takes it: UTF-8 only with its mark, and numbers as its country writes."""

import csv
import io
from codecs import BOM_UTF8
from decimal import Decimal

from listings.feeds.formats import CsvFeedExporter

TITLE = 'Светъл; "тих", 2.5 стаи'


def rows(text, delimiter=","):
    assert text.startswith("\ufeff")
    return list(csv.DictReader(io.StringIO(text[1:], newline=""), delimiter=delimiter))


def test_feeds_and_exports_keep_every_letter_column_and_number(project, portal, band):
    site = portal(size=1)
    site.flats[0].title, site.flats[0].price = TITLE, Decimal("1250.5")
    project.watch(site.source(), band.source())

    project.scrapy("crawl", "discovery", "-O", "feed.csv")
    export = project.listings("export", "listings", "--format", "csv", "--decimal-comma")

    feed = {row["title"]: row for row in rows((project.folder / "feed.csv").read_text("utf-8"))}
    assert feed[TITLE]["price"] == "1250.5"
    assert feed[band.spring.title]["date"] == band.spring.starts.isoformat()
    assert [(row["title"], row["price"]) for row in rows(export.out, ";")] == [(TITLE, "1250,5")]


def test_a_feed_that_is_appended_to_has_one_mark(tmp_path):
    path = tmp_path / "feed.csv"
    for _ in range(2):
        with path.open("ab") as file:
            exporter = CsvFeedExporter(file, encoding="utf-8")
            exporter.export_item({"title": TITLE})
            exporter.finish_exporting()

    assert path.read_bytes().rfind(BOM_UTF8) == 0
