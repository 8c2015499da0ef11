"""Writing to sources.yaml and to profiles, which stay as their user wrote them otherwise."""

import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from textwrap import indent

import yaml

from listings import private_files
from listings.config.profiles import Changes, Profile, Rule, load_profile
from listings.config.sources import Source, SourcesFile
from listings.config.yaml_file.document import Location
from listings.config.yaml_file.editing import after_line, dumped, editing, end_of, with_value
from listings.config.yaml_file.lists import node_at, with_scalar, without_entry
from listings.urls import file_name


def append_source(path: Path, source: Source) -> None:
    entry = source.model_dump(mode="json", exclude_unset=True)

    def is_right(draft: Path) -> bool:
        before = SourcesFile(path).sources if path.exists() else ()
        return SourcesFile(draft).sources == (*before, source)

    advice = f"Add this under `sources:`\n{_block(entry, 2)}"
    with editing(path, lambda text: _with_entry(text, entry), is_right, advice):
        pass
    private_files.tighten(path)


@contextmanager
def setting_site(file: SourcesFile, source: Source, site: str) -> Iterator[None]:
    """Saved if the block ends well."""
    if site == source.site:
        yield
        return
    location = ("sources", file.sources.index(source), "site")
    sources = [s.model_copy(update={"site": site}) if s is source else s for s in file.sources]
    with editing(
        file.yaml.path,
        lambda text: with_value(text, location, site),
        lambda draft: list(SourcesFile(draft).sources) == sources,
        f"Put `site: {site}` on the source, create that file empty, and teach again.",
    ):
        yield


@contextmanager
def renaming_source(file: SourcesFile, old: str, new: str) -> Iterator[None]:
    """In its entry, the rules that name it and its profile's name. Saved if the block ends well."""
    folder, (profile, renamed) = file.yaml.path.parent, map(usual_profile, (old, new))
    users = [source.id for source in file.sources if source.site == profile]
    moves = users == [old] and (folder / profile).is_file() and not (folder / renamed).exists()
    with _renaming(file, old, new, renamed if moves else None):
        yield
        if moves:
            # A crawl that starts just now finds it under either name.
            shutil.copy2(folder / profile, folder / renamed)
    if moves:
        (folder / profile).unlink()


def usual_profile(source: str) -> str:
    return f"profiles/{file_name(source)}.yaml"


def _renaming(
    file: SourcesFile, old: str, new: str, site: str | None
) -> AbstractContextManager[None]:
    own = [index for index, source in enumerate(file.sources) if source.id == old]
    places: list[Location] = [
        *(("sources", index, "id") for index in own),
        *(
            ("alerts", i, "sources", position)
            for i, rule in enumerate(file.alerts)
            for position, name in enumerate(rule.sources or ())
            if name == old
        ),
    ]

    def edit(text: str) -> str:
        for place in places:
            # One that a `<<` brings in is changed where it is written.
            with suppress(yaml.YAMLError):
                text = with_scalar(text, place, new)
        return with_value(text, ("sources", own[0], "site"), site) if site else text

    def is_right(draft: Path) -> bool:
        edited = SourcesFile(draft)
        sources = [
            s.model_copy(update={"id": new, "site": site or s.site}) if s.id == old else s
            for s in file.sources
        ]
        named = [
            r.sources and tuple(new if n == old else n for n in r.sources) for r in file.alerts
        ]
        return list(edited.sources) == sources and [r.sources for r in edited.alerts] == named

    advice = f"Change {old!r} to {new!r} there yourself, and the history follows."
    return editing(file.yaml.path, edit, is_right, advice)


def remove_source(file: SourcesFile, name: str) -> list[int]:
    """Returns the indexes of the rules that were for it alone, and are now disabled."""
    others = tuple(source for source in file.sources if source.id != name)
    alone = [i for i, rule in enumerate(file.alerts) if set(rule.sources or ()) == {name}]
    disabled = [index for index in alone if file.alerts[index].enabled]
    named = [
        rule.sources if i in alone else rule.sources and tuple(n for n in rule.sources if n != name)
        for i, rule in enumerate(file.alerts)
    ]

    def edit(text: str) -> str:
        for index in disabled:
            text = with_value(text, ("alerts", index, "enabled"), False)
        for index in set(range(len(file.alerts))) - set(alone):
            while name in (names := _values(text, ("alerts", index, "sources"))):
                text = without_entry(text, ("alerts", index, "sources"), names.index(name))
        return without_entry(text, ("sources",), [s.id for s in file.sources].index(name))

    def is_right(draft: Path) -> bool:
        edited = SourcesFile(draft)
        return edited.sources == others and [rule.sources for rule in edited.alerts] == named

    advice = f"Take {name!r} out of it yourself. Its history is kept."
    with editing(file.yaml.path, edit, is_right, advice):
        return disabled


def _values(text: str, location: Location) -> list[str]:
    with suppress(yaml.YAMLError):
        if isinstance(node := node_at(text, location), yaml.SequenceNode):
            return [item.value.strip() for item in node.value]
    return []


def setting_rules(path: Path, changes: Changes, result: Profile) -> AbstractContextManager[None]:
    """Saved if the block ends well. `result` is the profile that must come of it."""

    def edit(text: str) -> str:
        for keys, value in changes.items():
            text = with_value(text, keys, value.as_written if isinstance(value, Rule) else value)
        return text

    advice = f"Put this into it:\n{edit('')}"
    return editing(path, edit, lambda draft: load_profile(draft) == result, advice)


def _with_entry(text: str, entry: dict[str, object]) -> str:
    root = yaml.compose(text, yaml.SafeLoader)
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    node = next((value for key, value in pairs if key.value.lower() == "sources"), None)
    if node is None:
        return after_line(text, len(text), f"sources:\n{_block(entry, 2)}")
    start = node.start_mark.index
    if not node.value:
        # `sources:` or `sources: []`
        return after_line(
            text[:start].rstrip(" ") + text[end_of(node) :], start - 1, _block(entry, 2)
        )
    if node.flow_style and isinstance(node, yaml.SequenceNode):
        end = end_of(node.value[-1])
        return f"{text[:end]}, {dumped(entry, flow=True).strip()}{text[end:]}"
    return after_line(text, end_of(node), _block(entry, node.start_mark.column))


def _block(entry: dict[str, object], spaces: int) -> str:
    return indent(dumped([entry], flow=False), " " * spaces)
