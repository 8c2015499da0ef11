"""Renaming and removing a source change nothing else in sources.yaml."""

import pytest

from listings.config.source_editing import remove_source, renaming_source
from listings.config.sources import SourcesFile

WRITTEN = """\
# Mine
sources:
  # The first
  - id: "flats"   # flats in town
    url: https://a.example/flats
    site: profiles/flats.yaml

  # The second
  - {id: band, kind: event, url: https://b.example/}
alerts:
  - to: json://localhost/flats
    sources: [band, flats]  # both
  - to: json://localhost/a
    sources:
      - flats
      - band
  - to: json://localhost/b
    sources: flats
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "sources.yaml"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_rename_changes_the_id_the_rules_and_the_profiles_name(path, newline):
    path.write_text(WRITTEN, newline=newline)
    profiles = path.parent / "profiles"
    profiles.mkdir()
    (profiles / "flats.yaml").write_text("reader: automatic\n")

    with renaming_source(SourcesFile(path), "flats", "homes"):
        pass

    expected = WRITTEN.replace('"flats"', "homes").replace("flats.yaml", "homes.yaml")
    for place in ("flats]", "- flats", ": flats"):
        expected = expected.replace(place, place.replace("flats", "homes"))
    assert path.read_bytes().decode() == expected.replace("\n", newline)
    assert [file.name for file in profiles.iterdir()] == ["homes.yaml"]


@pytest.mark.parametrize("name", ["007", "null", "a, b", "it's #1", "&x", "Wien 1020", "東京"])
def test_any_id_is_written_so_that_it_is_read_back(path, name):
    path.write_text(WRITTEN)

    with renaming_source(SourcesFile(path), "flats", name):
        pass

    file = SourcesFile(path)
    assert (file.sources[0].id, file.alerts[2].sources) == (name, (name,))


def test_a_removed_source_leaves_its_rules_and_disables_those_that_were_its_own(path):
    path.write_text(WRITTEN)

    assert remove_source(SourcesFile(path), "flats") == [2]

    entry = WRITTEN[WRITTEN.index('  - id: "flats"') : WRITTEN.index("\n  # The second")]
    expected = WRITTEN.replace(entry, "").replace(", flats]", "]").replace("      - flats\n", "")
    assert path.read_text() == f"{expected}    enabled: false\n"


@pytest.mark.parametrize(
    ("written", "left"),
    [
        ("sources:\n- id: a\n  url: https://a.example/", []),
        ("sources:\n  id: a\n  url: https://a.example/\nalerts: []\n", []),
        ("sources: [{id: a, url: 'https://a.example/'},]\n", []),
        ("sources: [{id: a, url: 'https://a.example/'}, {id: b, url: 'https://b.example'}]", ["b"]),
        ("sources:\n\t-\n\t\tid: a\n\t\turl: https://a.example/\n", []),
    ],
)
def test_a_source_is_removed_from_any_layout(path, written, left):
    path.write_text(written)

    remove_source(SourcesFile(path), "a")

    assert [source.id for source in SourcesFile(path).sources] == left
