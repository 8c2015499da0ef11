import pytest


@pytest.fixture
def dump(project):
    """Every row of every table, as text, by table."""

    def read():
        names = "select name from sqlite_master where type = 'table'"
        if project.database_url:
            names = "select tablename from pg_tables where schemaname = current_schema()"
        tables = [name for (name,) in project.sql(names) if not name.startswith("listing_words_")]
        return {name: list(map(str, project.sql(f'select * from "{name}"'))) for name in tables}

    return read
