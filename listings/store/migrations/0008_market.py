"""Each listing's entry in the market. The table is a frozen copy: never edit it."""

from decimal import Decimal
from typing import Any

from peewee import (
    BigIntegerField,
    BooleanField,
    Database,
    DoubleField,
    ForeignKeyField,
    IntegerField,
    Model,
    PostgresqlDatabase,
    TextField,
)

from listings.rules.standing import Offer


class Listing(Model):
    """Only referred to."""


class MarketEntry(Model):
    listing = ForeignKeyField(Listing, primary_key=True)
    property_id = IntegerField(null=True)
    cell = BigIntegerField(null=True)
    per_sqm = DoubleField(null=True)
    deal = TextField(null=True)
    unit = TextField(null=True)
    gone_at = TextField(null=True)
    is_arrival = BooleanField()

    class Meta:
        legacy_table_names = False
        indexes = ((("gone_at", "cell", "property_id", "per_sqm", "listing"), False),)


_LISTINGS = """
    SELECT id, property_id,
        CASE WHEN NOT is_active THEN coalesce(last_strike_at, last_seen_at) END, price IS NOT NULL,
        site, title, coalesce(price, last_price),
        CASE WHEN price IS NULL THEN last_currency ELSE currency END,
        sqm_total, deal, property_type, vat_included, district, postcode, address
    FROM listing LEFT JOIN member ON listing_id = id WHERE id > {} ORDER BY id LIMIT 1000
"""
_INSERT = """
    INSERT INTO market_entry (listing_id, property_id, gone_at, cell, per_sqm, deal, unit,
                              is_arrival)
    VALUES {}
"""
_FILL_ARRIVALS = """
    UPDATE market_entry SET is_arrival = TRUE
    WHERE listing_id IN (SELECT listing_id FROM change WHERE kind = 'new' AND NOT baseline)
"""
_NOTE = "UPDATE market_entry SET is_arrival = TRUE WHERE listing_id = new.listing_id;"
_WHEN = "AFTER INSERT ON change FOR EACH ROW WHEN (new.kind = 'new' AND NOT new.baseline)"
_IN_SQLITE = (f"CREATE TRIGGER note_arrival {_WHEN} BEGIN {_NOTE} END",)
_IN_POSTGRES = (
    "CREATE FUNCTION note_arrival() RETURNS trigger LANGUAGE plpgsql"
    f" AS $$ BEGIN {_NOTE} RETURN NULL; END $$",
    f"CREATE TRIGGER note_arrival {_WHEN} EXECUTE FUNCTION note_arrival()",
    "ANALYZE market_entry",
)


def up(migrator: Any, db: Database) -> None:
    db.bind([MarketEntry])
    db.create_tables([MarketEntry])
    execute: Any = db.execute_sql
    marks, after = f"({', '.join([db.param] * 7)}, FALSE)", 0
    while rows := execute(_LISTINGS.format(after)).fetchall():
        values = [value for row in rows for value in (*row[:3], *_derived(*row[3:]))]
        execute(_INSERT.format(", ".join([marks] * len(rows))), values)
        after = rows[-1][0]
    execute(_FILL_ARRIVALS)
    for statement in _IN_POSTGRES if isinstance(db, PostgresqlDatabase) else _IN_SQLITE:
        execute(statement)


def _derived(has_price: bool, site: str, title: str, price: str | None, *rest: Any) -> list[object]:
    offer = Offer(site, title, Decimal(price) if price else None, *rest)
    comparison = (offer.cell, offer.per_sqm) if has_price else (None, None)
    return [*comparison, offer.likely_deal, offer.unit]
