"""An alert knows what it tells of, how its delivery went, and its rules by a hash."""

from hashlib import sha256
from typing import Any

from peewee import SQL, BigIntegerField, BooleanField, Database, IntegerField, Model, TextField

_LISTING_IN_KEY = """
    UPDATE alert SET listing_id = (
        SELECT id FROM listing WHERE id = CAST(substr(alert.key, 13) AS BIGINT)
    ) WHERE substr(key, 1, 12) = 'new listing '
"""
_CHANGE_IN_KEY = """
    UPDATE alert SET (change_id, listing_id, event_id) = (
        SELECT id, listing_id, event_id FROM change WHERE id = CAST(substr(alert.key, 8) AS BIGINT)
    ) WHERE substr(key, 1, 7) = 'change '
"""
_EVENT_IN_KEY = """
    UPDATE alert SET event_id = CAST(substr(key, 11) AS INTEGER)
    WHERE substr(key, 1, 10) = 'new event '
"""


class RuleSet(Model):
    hash = TextField(primary_key=True)
    rules = TextField()

    class Meta:
        table_name = "rule_set"


def up(migrator: Any, db: Database) -> None:
    db.bind([RuleSet])
    db.create_tables([RuleSet])
    in_transit = TextField(constraints=[SQL("DEFAULT ''")])
    is_refused = BooleanField(constraints=[SQL("DEFAULT FALSE")])
    migrator.migrate(
        migrator.add_column("alert", "change_id", BigIntegerField(null=True)),
        migrator.add_column("alert", "event_id", IntegerField(null=True)),
        migrator.add_column("alert", "deadline", TextField(null=True)),
        migrator.add_column("alert", "rank", TextField(null=True)),
        migrator.add_column("alert", "note", TextField(null=True)),
        migrator.add_column("alert", "in_transit", in_transit, allow_not_null=True),
        migrator.add_column("alert", "is_refused", is_refused, allow_not_null=True),
    )
    run: Any = db.execute_sql
    for statement in (_LISTING_IN_KEY, _CHANGE_IN_KEY, _EVENT_IN_KEY):
        run(statement)
    run("UPDATE alert SET deadline = moment WHERE moment IS NOT NULL")
    for (rules,) in run("SELECT DISTINCT rules FROM alert WHERE rules IS NOT NULL").fetchall():
        short = sha256(rules.encode()).hexdigest()[:12]
        RuleSet.create(hash=short, rules=rules)
        run(f"UPDATE alert SET rules = {db.param} WHERE rules = {db.param}", [short, rules])
