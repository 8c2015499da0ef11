"""The sources as sources.yaml last had them, and what is left of forgotten ones."""

from peewee import BigIntegerField, BooleanField, TextField

from listings.store.models.base import Table


class KnownSource(Table):
    source = TextField(primary_key=True)
    # `Source.identity`, or `Source.definition` until the first look at sources.yaml.
    identity = TextField()
    # Where the file that listed it lies. Another file that shares the database does not remove it.
    file = TextField(null=True)
    is_watched = BooleanField()


class FormerId(Table):
    """An id that was changed by hand while an alert rule named it."""

    name = TextField(primary_key=True)
    source = TextField()


class ForgottenId(Table):
    """The highest id that a table had when rows were deleted, which SQLite would give again."""

    name = TextField(primary_key=True)
    highest = BigIntegerField()
