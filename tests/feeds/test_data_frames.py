"""Every export loads in pandas and DuckDB, with one type for each column."""

import duckdb
import pandas
import pytest

from tests.manual.pages import doc, examples
from tests.support import exporter

# Released as an amount or an object.
EITHER = {"old", "new"}
READ = {
    "json": pandas.read_json,
    "jsonl": lambda path: pandas.read_json(path, lines=True),
    "csv": pandas.read_csv,
}


@pytest.mark.sqlite_only
def test_exports_and_feeds_load_with_one_type_for_each_column(project, band, site):
    project.watch(site.source(), band.source())
    cut, edited = site.flats[:2]
    old_price = cut.price
    site.market.reprice(cut, 1000)
    edited.description = "Quite another text, about the garden and the cellar."
    feeds = [option for form in READ for option in ("-O", f"feed.{form}")]
    project.scrapy("crawl", "discovery")
    assert project.scrapy("crawl", "sweep", "-aforce=true", *feeds, stale_hours=0).code == 0
    assert {"price_drop", "edited"} <= set(project.kinds())

    for form, read in READ.items():
        for what in ("listings", "events", "changes", "runs"):
            call = ["export", what, "--format", form], project.folder, {}, project.now
            (project.folder / f"{what}.{form}").write_text(exporter.run(*call).out, "utf-8")
        for path in project.folder.glob(f"*.{form}"):
            frame, table = read(path), duckdb.sql(f"from '{path}'")
            assert (len(frame), list(frame)) == (len(table.fetchall()), table.columns), path
            for name in set(frame) - EITHER:
                values = frame[name].dropna()
                assert len(set(map(type, values))) <= 1, (path, name)
                is_untyped = str(table.types[table.columns.index(name)]) == "JSON"
                assert not is_untyped or not any(values), (path, name)
        changes = project.folder / f"changes.{form}"
        query = f"select title, old_price - new_price from '{changes}' where kind = 'price_drop'"
        if form == "jsonl":
            (documented,) = examples(doc("scrapy"), "sql")
            query = documented.replace(changes.name, str(changes))
        assert duckdb.sql(query).fetchall() == [
            (project.stored()[cut.id]["title"], old_price - 1000)
        ]
