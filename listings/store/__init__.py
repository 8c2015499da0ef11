"""The database. Only this package imports Peewee."""

from listings.store.drivers import without_psycopg

with without_psycopg():
    import peewee  # noqa: F401
