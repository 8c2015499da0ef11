"""Records as JSON, JSON Lines or CSV, written as they come."""

import csv
import json
import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from io import BytesIO
from typing import TYPE_CHECKING, Any, Self, TextIO

from itemadapter import ItemAdapter
from scrapy.exporters import CsvItemExporter

from listings.feeds.records import EVENT_FIELDS, LISTING_FIELDS, Record
from listings.phrases import UNPRINTABLE, printable

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

_FIELDS = {"property": LISTING_FIELDS, "event": EVENT_FIELDS}
_FORMULA_STARTS = "=+-@＝＋－＠"
_SEPARATORS = ",;\t"
_JSON_STRING = re.compile(r'(?:, )?"(?:[^"\\]|\\.)*"')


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


def write_csv(
    records: Iterable[Record], columns: Sequence[str], out: TextIO, decimal_comma: bool = False
) -> None:
    """Spreadsheets that write 72,5 take 72.5 for text or a date, and part columns with `;`."""
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    out.write("\ufeff")
    writer = csv.writer(out, delimiter=";" if decimal_comma else ",")
    writer.writerow(columns)
    cell = _cell_with_comma if decimal_comma else csv_cell
    writer.writerows([cell(record[name]) for name in columns] for record in records)


def _cell_with_comma(value: object) -> object:
    return str(value).replace(".", ",") if isinstance(value, float) else csv_cell(value, ";")


def csv_cell(value: object, delimiter: str = ",") -> object:
    """Lists and objects become JSON, and what a spreadsheet or a terminal would run stays text."""
    inner = _inner_formulas(delimiter)
    if isinstance(value, bool | list | dict):
        # JSON's own escape leaves the value as it is. Outside strings, a sign is a number's.
        return _JSON_STRING.sub(lambda text: inner.sub(_json_escape, text[0]), as_json(value))
    if not isinstance(value, str):
        return value
    text = UNPRINTABLE.sub(" ", value)
    # Some spreadsheets trim a cell first.
    lead = "'" if text.lstrip().startswith(tuple(_FORMULA_STARTS)) else ""
    return lead + inner.sub(r"\1'\2", text)


@cache
def _inner_formulas(delimiter: str) -> re.Pattern[str]:
    """A spreadsheet that splits at another separator misses our quotes, and starts cells inside."""
    breaks = _SEPARATORS.replace(delimiter, "") + "\n"
    return re.compile(rf'([{breaks}](?:[^\S{breaks}]|")*)([{re.escape(_FORMULA_STARTS)}])')


def _json_escape(formula: re.Match[str]) -> str:
    return f"{formula[1]}\\u{ord(formula[2]):04x}"


class CsvFeedExporter(CsvItemExporter):
    """The same cells for `scrapy crawl -O feed.csv`."""

    def __init__(
        self,
        file: BytesIO,
        encoding: str | None = None,
        kinds: Collection[str] = (),
        **options: Any,
    ) -> None:
        """`kinds` are those of the crawl's sources. Without any, the items tell the columns."""
        # It writes the byte order mark only at the start of a file.
        encoding = "utf-8-sig" if encoding in (None, "utf-8") else encoding
        self._delimiter = options.get("delimiter", ",")
        fields = [name for kind, names in _FIELDS.items() if kind in kinds for name in names]
        self._columns = ["type", *fields, "changes"] if kinds else []
        super().__init__(file, encoding=encoding, **options)

    @classmethod
    def from_crawler(cls, crawler: "Crawler", file: BytesIO, **options: Any) -> Self:
        kinds = getattr(crawler.spider, "feed_kinds", None)
        return cls(file, kinds=() if kinds is None else kinds or _FIELDS, **options)

    def export_item(self, item: Any) -> None:
        # Scrapy would take the first item's alone, and listings and events have different ones.
        self._choose_columns(ItemAdapter(item).field_names())
        super().export_item(item)

    def finish_exporting(self) -> None:
        self._choose_columns(())
        if self._headers_not_written and self.fields_to_export:
            self._write_headers_and_set_fields_to_export(None)
        super().finish_exporting()

    def _choose_columns(self, of_an_item: Iterable[str]) -> None:
        if not self.fields_to_export:
            self.fields_to_export = list(dict.fromkeys((*self._columns, *of_an_item)))

    def serialize_field(self, field: Any, name: str, value: Any) -> Any:
        return csv_cell(value, self._delimiter)
