"""Records as JSON, JSON Lines or CSV, written as they come."""

import csv
import json
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from scrapy.exporters import CsvItemExporter

from listings.feeds.records import Record
from listings.phrases import UNPRINTABLE, printable

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def as_json(value: object, indent: int | None = None) -> str:
    """Readable, and safe to show on a terminal."""
    return printable(json.dumps(value, ensure_ascii=False, indent=indent))


def write_json(records: Iterable[Record], out: TextIO) -> None:
    out.write("[")
    separator = "\n"
    for record in records:
        out.write(separator + as_json(record))
        separator = ",\n"
    out.write("]\n" if separator == "\n" else "\n]\n")


def write_jsonl(records: Iterable[Record], out: TextIO) -> None:
    for record in records:
        out.write(as_json(record) + "\n")


def write_csv(records: Iterable[Record], columns: Sequence[str], out: TextIO) -> None:
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    out.write("\ufeff")
    writer = csv.writer(out)
    writer.writerow(columns)
    writer.writerows([csv_cell(record[name]) for name in columns] for record in records)


def csv_cell(value: object) -> object:
    """Lists and objects become JSON, and what a spreadsheet or a terminal would run stays text."""
    if isinstance(value, bool | list | dict):
        return as_json(value)
    if not isinstance(value, str):
        return value
    text = UNPRINTABLE.sub(" ", value)
    # Some spreadsheets trim a cell first.
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


class CsvFeedExporter(CsvItemExporter):
    """The same cells for `scrapy crawl -O feed.csv`."""

    def serialize_field(self, field: Any, name: str, value: Any) -> Any:
        return csv_cell(value)
