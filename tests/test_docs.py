"""The manual names all that users can rely on, and its examples work."""

import re
from pathlib import Path

import pytest

from listings import cli
from listings.alert_rules import AlertRule
from listings.config import Config
from listings.feeds import records
from listings.profiles import Detail, Gone, PageSize, Profile, Search, Split, load_profile
from listings.readers.page import Page
from listings.sources import Source, SourcesFile

DOCS = Path(__file__).parent.parent / "docs"
PROFILE_SECTIONS = (Profile, Search, Detail, Gone, Split, PageSize)


def text(page):
    return (DOCS / page).read_text(encoding="utf-8")


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text(page), re.DOTALL)


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_every_command_and_option_is_in_the_reference(name):
    rows = " ".join(re.findall(rf"^\| `listings {name}\b.*", text("reference.md"), re.MULTILINE))
    options = [
        p.opts[0] for p in cli.main.get_command(None, name).params if p.opts[0].startswith("--")
    ]

    assert rows
    assert [option for option in options if option not in rows] == []


def test_every_setting_is_in_the_reference_with_its_default():
    rows = dict(re.findall(r"^\| `(LISTINGS_\w+)` \| (.*?) \|", text("reference.md"), re.MULTILINE))
    defaults = {field.alias: field.default for field in Config.model_fields.values()}

    assert rows.keys() == defaults.keys()
    assert all(rows[name].strip("`") == str(value) for name, value in defaults.items() if value)


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("reference.md", records.LISTING_FIELDS + records.EVENT_FIELDS),
        ("reference.md", records.CHANGE_FIELDS + records.RUN_FIELDS),
        ("sources.md", Source.model_fields),
        ("alerts.md", AlertRule.model_fields),
        ("site-profiles.md", [n for m in PROFILE_SECTIONS for n in m.model_fields]),
    ],
)
def test_every_field_and_key_is_documented(page, names):
    assert [name for name in names if not re.search(rf"[`.]{name}[`.]", text(page))] == []


def test_the_yaml_examples_are_valid(tmp_path):
    path = tmp_path / "example.yaml"
    path.write_text("".join(examples("sources.md", "yaml") + examples("alerts.md", "yaml")))
    assert (len(SourcesFile(path).sources), len(SourcesFile(path).alerts)) == (2, 2)
    for example in examples("site-profiles.md", "yaml"):
        path.write_text(example)
        assert load_profile(path).search.price


def test_the_python_example_reads_a_page():
    names = {}
    exec(*examples("site-profiles.md", "python"), names)
    html = '<table><tr class="offer"><td class="price">900 €<td><a href="/1">Flat</a></table>'

    (advert,) = names["ExampleReader"]().read(Page("https://example.com/", html), {}).items

    assert (advert.url, advert.price) == ("https://example.com/1", 900)


def test_the_budget_example_and_the_crontab_line_are_the_real_ones(tmp_path):
    path = tmp_path / "example.yaml"
    path.write_text(*examples("budgets.md", "yaml"))
    line = (DOCS.parent / "deploy" / "crontab").read_text().splitlines()[-1]

    assert SourcesFile(path).sources[0].requests_per_day == 960
    assert f"{line}\n" in examples("unattended.md", "sh")
