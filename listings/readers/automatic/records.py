"""Finds adverts in embedded state or a JSON reply: a list of results, or the page's own."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from listings.readers.automatic.document import Document
from listings.readers.automatic.findings import Finding
from listings.readers.automatic.hints import words_of
from listings.readers.automatic.links import address_of
from listings.readers.automatic.record_advert import Record
from listings.readers.automatic.regions import SUGGESTION_HINT

_ASIDE = re.compile(
    r"\b(?:translations?|messages|i n|filters?|facets?|menu|navigation|footer|seo)\b"
)
_RESULTS = re.compile(r"results?|listings|items|hits|ads|adverts|properties|offers|data")
_MOST_NODES = 200_000


def containers(state: Sequence[object]) -> Iterator[tuple[str, dict[str, Any] | list[Any]]]:
    """Every object and array with its key, outermost first, except under suggestions."""
    queue: list[tuple[str, Any]] = [("", value) for value in state]
    seen: set[int] = set()
    for key, node in queue:
        if not isinstance(node, dict | list) or id(node) in seen or len(seen) > _MOST_NODES:
            continue
        seen.add(id(node))
        yield key, node
        members = node.items() if isinstance(node, dict) else ((key, entry) for entry in node)
        for name, value in members:
            if value and isinstance(value, dict | list) and not _is_aside(name):
                queue.append((name, value))


def _is_aside(key: str) -> bool:
    words = words_of(key.partition("(")[0])
    return bool(SUGGESTION_HINT.search(words) or _ASIDE.search(words))


def record_lists(document: Document, link_urls: Sequence[str]) -> Iterator[list[Finding]]:
    addresses = _Addresses(document, link_urls)
    taken: set[int] = set()
    for key, node in containers(document.state):
        entries = [
            e for e in (node.values() if isinstance(node, dict) else node) if isinstance(e, dict)
        ]
        if isinstance(node, dict):
            # A cache keyed by id, as opposed to an object with several named parts.
            entries = [e for k, e in node.items() if isinstance(e, dict) and re.search(r"\d", k)]
        if not entries or id(entries[0]) in taken or not _may_hold_adverts(entries):
            continue
        if len(entries) == 1 and key and not _RESULTS.search(key.lower()):
            continue
        records = [record for record in map(Record, entries) if record.is_advert]
        if findings := addresses.findings(records):
            taken.update(map(id, entries))
            yield findings


def _may_hold_adverts(entries: list[dict[str, Any]]) -> bool:
    samples = (entries[0], entries[len(entries) // 2], entries[-1])
    return any(
        (len(entry) > 2 or any(isinstance(value, dict) for value in entry.values()))
        and Record(entry).is_advert
        for entry in {id(sample): sample for sample in samples}.values()
    )


def has_empty_results(document: Document) -> bool:
    """Whether a JSON reply is a search that found nothing."""
    return document.reply == [] or any(
        node == [] and _RESULTS.fullmatch(words_of(key).rpartition(" ")[2])
        for _, holder in containers([document.reply])
        if isinstance(holder, dict) and not holder.get("error") and not holder.get("errors")
        for key, node in holder.items()
    )


def own_record(document: Document, own_id: str | None) -> Record | None:
    """The object that describes the advert whose page this is."""
    words = set(re.split(r"[\W_]+", document.page.url)) | {own_id}
    records = []
    for _, node in containers(document.state):
        if isinstance(node, dict) and len(node) > 2 and _names_page(document, node, words, own_id):
            records.append(Record(node))
            if len(records) == 20:
                break
    if isinstance(document.reply, dict) and not records:
        records.append(Record(document.reply))
    return max((r for r in records if r.is_advert), key=lambda r: r.substance, default=None)


def _names_page(
    document: Document, node: dict[str, Any], words: set[str | None], own_id: str | None
) -> bool:
    for key, value in node.items():
        if isinstance(value, str | int) and key.lower().endswith(("id", "url", "slug", "path")):
            text = str(value) if isinstance(value, str) or abs(value) < 10**30 else ""
            if key.lower().endswith("id"):
                if text == own_id or (not own_id and text in words):
                    return True
            elif len(text) > 5 and document.page.url.rstrip("/").endswith(text.rstrip("/")):
                return True
    return False


class _Addresses:
    """Gives records their addresses, which they often hold only a part of, or none."""

    def __init__(self, document: Document, link_urls: Sequence[str]) -> None:
        self._document = document
        self._by_word: dict[str, str] = {}
        for url in link_urls:
            path = url.split("/", 3)[-1]
            for word in (*re.split(r"[\W_]+", path), *re.split(r"[/?=&]", path)):
                self._by_word.setdefault(word, url)

    def findings(self, records: list[Record]) -> list[Finding]:
        linked = [self._link_on_page(record) for record in records]
        template = next(filter(None, map(_template, records, linked)), None)
        findings = []
        for record, url in zip(records, linked, strict=True):
            if url := url or self._built(record, template):
                advert = record.advert(self._document, url)
                findings.append(Finding(advert, frozenset(record.ids)))
        identities = {address_of(finding.advert.url).identity for finding in findings}
        return findings if 2 * len(identities) > len(findings) else []

    def _link_on_page(self, record: Record) -> str | None:
        if record.links and record.links[0].startswith(("http", "/")):
            stated = self._document.link(record.links[0])
            if stated and self._by_word.get(_last_segment(stated), stated).endswith(
                record.links[0]
            ):
                return self._by_word.get(_last_segment(stated), stated)
        words = [*map(_last_segment, record.links), *(i for i in record.ids[:2] if len(i) >= 4)]
        return next(filter(None, map(self._by_word.get, filter(None, words))), None)

    def _built(self, record: Record, template: tuple[str, bool, str] | None) -> str | None:
        if template:
            start, uses_link, end = template
            if parts := record.links if uses_link else record.ids:
                return self._document.link(start + parts[0] + end)
        link = next((link for link in record.links if "/" in link or "?" in link), None)
        if link and not link.startswith(("http", "/", "?", ".")):
            link = f"/{link}"
        return self._document.link(link) if link else None


def _last_segment(url: str) -> str:
    return "" if "?" in url else url.rstrip("/").rpartition("/")[2]


def _template(record: Record, url: str | None) -> tuple[str, bool, str] | None:
    """How one record's address is made from its link or id, so that the others' can be."""
    for uses_link, parts in ((True, record.links), (False, record.ids)):
        if url and parts and parts[0] in url:
            start, _, end = url.rpartition(parts[0])
            # A slug around the id belongs to this advert alone.
            if len(end) <= 6 and not re.search(r"\w-\w+-$", start):
                return start, uses_link, end
    return None


def record_finding(document: Document, data: dict[str, Any]) -> Finding | None:
    found = _Addresses(document, ()).findings([Record(data)])
    return found[0] if found else None
