"""sources.yaml and profiles as people save them: the clean file's result, or the line and cause."""

import re
from decimal import Decimal

import pytest

from listings.config.profiles import load_profile
from listings.config.source_editing import append_source
from listings.config.sources import Source, SourcesFile
from listings.errors import UserError

SOURCES = """\
sources:
  - id: 12
    url: https://example.com/имоти?sort=new
    check_every: 15m
    requests_per_day: 1200
    split: false
  - id: band
    kind: event
    url: https://example.com/events/
    filter_keywords: [月灯り]
    timezone: Asia/Tokyo
alerts:
  - to: [json://127.0.0.1/hook]
    sources: [12]
    changes: [price_drop]
    max_price: 450000
    deal: sale
    remind_before_close: [3d]
"""
PROFILE = """\
newest_first: false
search:
  price: .total
  split:
    min_parameter: from
    max_parameter: to
    cap: 1200
detail:
  price: "//th[.='Prix\xa0:']/../td"
gone:
  text: [Обявата е изтрита]
"""


def indented(unit):
    return lambda text: re.sub(r"(?m)^(  )+", lambda old: unit * (len(old[0]) // 2), text)


HABITS = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, high byte first": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "no last line end": str.rstrip,
    "tab indents": indented("\t"),
    "tab indents and CRLF": lambda text: indented("\t")(text).replace("\n", "\r\n\t\r\n"),
    "tabs after colons and dashes": lambda text: text.replace(": ", ":\t").replace("- ", "-\t"),
    "tabs at line ends": lambda text: text.replace("\n", "\t\n\t# a note\n"),
    "no-break indents": indented("\xa0\xa0"),
    "no-break spaces after colons": lambda text: text.replace(": ", ":\xa0"),
    "keys in capitals": lambda text: re.sub(r"(?m)^[ -]*\w+:", lambda key: key[0].upper(), text),
    "values in capitals": lambda text: re.sub(
        r"\b(false|event|Asia/Tokyo|price_drop|sale|15m)\b", lambda word: word[0].upper(), text
    ),
    "no lists for one value": lambda text: re.sub(r": \[(.*)\]", r": \1", text),
    "spaces around values": lambda text: re.sub(r": (https.*|\.total)", r": ' \1 '", text),
    **{
        f"thousands with {mark!r}": lambda text, mark=mark: re.sub(
            r"(450|1)(000|200)", rf"\1{mark}\2", text
        )
        for mark in ". ,'_\xa0\u202f"
    },
}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "file.yaml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def contents(path):
    file = SourcesFile(path)
    return file.sources, file.alerts


def test_the_clean_files_say_what_they_seem_to(saved):
    (flats, band), (rule,) = contents(saved(SOURCES))
    profile = load_profile(saved(PROFILE))

    assert (flats.id, flats.requests_per_day, band.filter_keywords) == ("12", 1200, ("月灯り",))
    assert (rule.sources, rule.max_price) == (("12",), Decimal(450_000))
    assert (profile.search.split.cap, profile.detail.price.xpath) == (
        1200,
        "//th[.='Prix\xa0:']/../td",
    )


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize(
    ("load", "clean"), [(contents, SOURCES), (load_profile, PROFILE)], ids=("sources", "profile")
)
def test_it_reads_like_the_clean_file(saved, load, clean, habit):
    assert HABITS[habit](clean) != clean
    assert load(saved(HABITS[habit](clean))) == load(saved(clean))


@pytest.mark.parametrize("habit", HABITS)
def test_adding_a_source_keeps_every_line_as_it_was_saved(saved, habit):
    path, new = saved(HABITS[habit](SOURCES)), Source(id="new", url="https://example.com/new")
    encoding = "utf-16" if habit.startswith("UTF-16") else "utf-8"
    lines, (sources, alerts) = path.read_bytes().decode(encoding).splitlines(), contents(path)

    append_source(path, new)

    after = path.read_bytes().decode(encoding).splitlines()
    assert [line for line in after if not line.endswith((" new", "/new"))] == lines
    assert contents(path) == ((*sources, new), alerts)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("    split", "\tsplit", "line 6: .* Use spaces, not tabs"),
        ("    split", "\u3000\u3000split", "line 6: .*full-width space"),
        ("split: ", "split：", "line 6: .*full-width space or colon"),
        ("split: ", "split:", "line 6: `split:` needs a space after its colon"),
        ("id: 12", "id:12", "line 2: `id:` needs a space"),
        ("id: band", "id: 12", "line 7: source '12', key 'id' is used by an earlier source"),
        ("split: false", "URL: x", "line 6: key 'url' is also on line 3"),
        ("alerts:", "sources:", "line 12: key 'sources' is also on line 1"),
        ("alerts:", "---\nalerts:", "line 12: a second document starts here"),
        ("sources:\n", "```yaml\nsources:\n", "line 1: .* Remove the ``` lines"),
        ("max_price", "maxPrice", "line 16: .* Did you mean 'max_price'"),
        ("check_every", "check-every", "line 4: .* Did you mean 'check_every'"),
        ("Asia/Tokyo", "tokyo", "line 11: .* Did you mean 'Asia/Tokyo'"),
        ("Asia/Tokyo", "JST", "line 11: .* Use a name such as Asia/Tokyo"),
        ("450000", "450k", "line 16: .* must be a number .* not '450k'"),
        ("450000", "1.450,000", "line 16: .* must be a number"),
        ("450000", "450.000.5", "line 16: .* must be a number"),
        ("1200", "1,5", "line 5: .* must be a whole number"),
        ("15m", "15", "line 4: .* must be a time such as 15m"),
        ("[月灯り]", "a, b", r"line 10: .* is ambiguous. Write \[a, b\]"),
        ("[月灯り]", "&TEAM", "line 10: YAML drops &TEAM .* in quotes"),
        ("[月灯り]", "!!! live", "line 10: YAML drops !!! .* in quotes"),
        ("[月灯り]", "*NSYNC", "line 10: .* in single quotes"),
        ("[月灯り]", "#月灯り", "line 10: .* YAML takes #月灯り for a comment"),
        ("[月灯り]", "[“月灯り”]", "line 10: the value is in typographic quotes"),
        ("[月灯り]", '"月灯り', "line 10: found unexpected end of stream. Close the quote"),
        ("[月灯り]", "月\x0b", r"line 10: it has the invisible character U\+000B"),
        ("example.com/events", "exa mple.com/events", "line 9: .* must be a full address"),
    ],
)
def test_what_is_ambiguous_in_sources_is_named_with_its_line(saved, old, new, message):
    with pytest.raises(UserError, match=message):
        SourcesFile(saved(SOURCES.replace(old, new)))


@pytest.mark.parametrize(
    ("new", "message"),
    [
        ("  price: #total", "line 3: key 'search.price' is ambiguous: YAML takes #total for a"),
        ("  price: div #total b", "line 3: .* YAML takes #total b for a comment"),
        ("  price: [itemprop=price]", "line 3: key 'search.price' must be one rule.* in quotes"),
        ("  price: @content", "line 3: .* in single quotes"),
        ('  price: {css: b, regex: "\\d+"}', "line 3: .* in single quotes"),
        ("  price: b\n  Price: i", "line 4: key 'price' is also on line 3"),
        ("\tprice: b", "line 3: .* Use spaces, not tabs"),
    ],
)
def test_what_is_ambiguous_in_a_profile_is_named_with_its_line(saved, new, message):
    with pytest.raises(UserError, match=message):
        load_profile(saved(PROFILE.replace("  price: .total", new)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PROFILE.encode("cp1251"), "line 9: this is not UTF-8 text"),
        ("encoding: cp437", "line 1: key 'encoding' is not an encoding of the web"),
        ("currency: €", "line 1: key 'currency' must be a code of three letters"),
    ],
    ids=("cp1251", "encoding", "currency"),
)
def test_other_mistakes_in_a_profile(saved, content, message):
    with pytest.raises(UserError, match=message):
        load_profile(saved(content))


def test_comments_anchors_and_quoted_marks_keep_their_meaning(saved):
    text = (
        "sources:\n"
        "  - &one {id: !!str 1, url: 'https://example.com/#top', check_every: &often 5m}\n"
        "  - &two {id: 2, kind: event, url: 'https://example.org/', artist: '&TEAM'}\n"
        "  - <<: [*one, *two]\n    id: 3 #mine\n    site: #none\n    check_every: *often\n"
    )

    last = SourcesFile(saved(text)).sources[-1]

    assert (last.id, last.url, last.artist) == ("3", "https://example.com/#top", "&TEAM")
    assert load_profile(saved("search:\n  price: '#a' # the sum\n")).search.price.css == "#a"
