"""What every table shares."""

from peewee import (
    DatabaseProxy,
    Model,
)

database = DatabaseProxy()


class Table(Model):
    class Meta:
        database = database
        legacy_table_names = False
        only_save_dirty = True
