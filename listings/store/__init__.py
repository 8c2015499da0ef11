"""The database. Only this package imports Peewee."""
