"""The pages that were taught, kept with their expected values so that they can be read again."""

import re
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, StringConstraints, ValidationError

from listings import private_files
from listings.config.settings import Config
from listings.errors import UserError
from listings.feeds.formats import as_json
from listings.fields import ADVERT
from listings.html.page import Page
from listings.items import PageKind
from listings.masking import without_secrets
from listings.runtime.plan import Target
from listings.runtime.preview import preview
from listings.urls import file_name

# Beside sources.yaml.
FOLDER = "checks"
_PAGE_NAME = r"[0-9a-f]{16}\.html"


class Damaged(Exception):
    """Names the file, and what is wrong with it."""


def _known_field(name: str) -> str:
    if name not in ADVERT:
        raise ValueError("it is no field")
    return name


class Check(BaseModel):
    """What one field of each advert on a page must be."""

    source: str
    field: Annotated[str, AfterValidator(_known_field)]
    url: str
    kind: Literal[PageKind.SEARCH, PageKind.DETAIL]
    # The file beside this one, named by the hash of its text.
    page: Annotated[str, StringConstraints(pattern=f"^{_PAGE_NAME}$")]
    # By the advert's address.
    expected: Annotated[dict[str, Any], Field(min_length=1)]


def folder_of(config: Config) -> Path:
    return config.sources.parent / FOLDER


def keep(target: Target, page: Page, fields: Sequence[str], config: Config) -> None:
    """Replaces what was kept for these fields on that kind of page. Raises OSError."""
    source = target.source.id
    folder = _folder_for(source, config)
    text = re.sub("\r\n?", "\n", without_secrets(page.text)).encode(errors="replace").decode()
    kept = replace(page, url=without_secrets(page.url), text=text)
    found, name = preview(target, kept, config), f"{_hash(text)}.html"
    private_files.make_folder(folder.parent)
    # The byte order mark overrules the encoding that the page itself declares.
    _write(folder / name, f"\ufeff{text}")
    for field in fields:
        expected = {item["url"]: item[field] for item in found.items}
        about = {"source": source, "field": field, "url": kept.url, "kind": found.kind}
        check = as_json({**about, "page": name, "expected": expected}, indent=2)
        _write(folder / f"{found.kind}-{field}.json", f"{check}\n")
    named = b"".join(path.read_bytes() for path in folder.glob("*.json"))
    for path in folder.iterdir():
        if re.fullmatch(_PAGE_NAME, path.name) and path.name.encode() not in named:
            path.unlink()


def rename(new_ids: Mapping[str, str], config: Config) -> None:
    """By the old ids. Raises UserError."""
    try:
        # All step aside first, since two may have been swapped.
        aside = {
            new: folder.rename(folder.with_name(f".{folder.name}.renamed"))
            for old, new in new_ids.items()
            if (folder := _folder_for(old, config)).is_dir()
        }
        for new, folder in aside.items():
            for path in folder.glob("[!.]*.json"):
                with suppress(Damaged):
                    check = load(path).model_copy(update={"source": new})
                    _write(path, f"{as_json(check.model_dump(mode='json'), indent=2)}\n")
            shutil.copytree(folder, _folder_for(new, config), dirs_exist_ok=True)
            shutil.rmtree(folder)
    except OSError as error:
        raise UserError(
            f"The source was renamed, but not its pages in {folder_of(config)}: {error.strerror}."
        ) from None


def forget(source: str, config: Config) -> None:
    shutil.rmtree(_folder_for(source, config), ignore_errors=True)


def files_in(config: Config) -> list[Path]:
    return sorted(folder_of(config).glob("*/[!.]*.json"))


def load(path: Path) -> Check:
    """Raises Damaged."""
    try:
        return Check.model_validate_json(_text_of(path))
    except ValidationError as error:
        first = error.errors()[0]
        subject = "".join(f"`{key}`: " for key in first["loc"][:1])
        raise Damaged(f"{path} is damaged ({subject}{first['msg']})") from None


def page_of(check: Check, path: Path, target: Target) -> Page:
    """Raises Damaged or PastLimit."""
    file = path.with_name(check.page)
    text = _text_of(file)
    if _hash(text) != file.stem:
        raise Damaged(f"{file} is damaged: it is not the page that was kept")
    return Page(check.url, text, target.source.language)


def _folder_for(source: str, config: Config) -> Path:
    # Ids that differ only in their marks, or in case, must not share a folder.
    is_plain = file_name(source) == source.lower() == source
    return folder_of(config) / (source if is_plain else f"{file_name(source)}-{_hash(source)[:6]}")


def _text_of(path: Path) -> str:
    """Whatever line ends Git or an editor gave it."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Damaged(f"{path} cannot be read: {error.strerror}") from None
    except UnicodeDecodeError:
        raise Damaged(f"{path} is damaged: it is not UTF-8 text") from None


def _write(path: Path, text: str) -> None:
    private_files.create(path)
    path.write_text(text, encoding="utf-8")


def _hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]
