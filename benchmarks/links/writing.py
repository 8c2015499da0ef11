"""Composing descriptions from the phrase book, changing them, and putting them into words."""

from dataclasses import replace
from pathlib import Path
from random import Random

import yaml

from benchmarks.links.model import Fact, Flat, Posting, Sentence
from benchmarks.links.places import Language, romanised

BOOK = yaml.safe_load(Path(__file__).with_name("phrases.yaml").read_text(encoding="utf-8"))
_BULGARIAN_KINDS = ("едностаен", "двустаен", "тристаен", "четиристаен")

Text = tuple[Sentence, ...]


def some_facts(dice: Random, *, is_new: bool) -> tuple[Fact, ...]:
    topics = [t for t in BOOK["features"] if not (is_new and t in ("built", "works"))]
    chosen = [dice.choice(BOOK["features"][t]) for t in dice.sample(topics, dice.randint(5, 13))]
    nearby = dice.sample(BOOK["nearby"], dice.randint(1, 4))
    return (
        *(Fact(entry, dice.randint(*entry[3:]) if entry[3:] else 0) for entry in chosen),
        *(Fact(entry, dice.randint(2, 15), is_nearby=True) for entry in nearby),
    )


def compose(dice: Random, flat: Flat) -> Text:
    """Each writer mentions other facts, in other words. One in ten writes only a line or two."""
    told = [fact for fact in flat.facts if dice.random() < 0.8]
    dice.shuffle(told)
    if dice.random() < 0.1:
        del told[2:]
    features = [fact for fact in told if not fact.is_nearby]
    parts = [("opening", ()), *([("project", ())] if flat.development else [])]
    while features:
        count = dice.randint(1, 2)
        parts.append(("features", tuple(features[:count])))
        del features[:count]
    parts += [("nearby", (fact,)) for fact in told if fact.is_nearby]
    parts += [("closings", ())] * dice.randint(0, 1)
    return tuple(Sentence(kind, dice.getrandbits(30), facts) for kind, facts in parts)


def changed(dice: Random, text: Text, how: str, flat: Flat) -> Text:
    opening, *rest = text
    match how:
        case "rewritten":
            return compose(dice, flat)
        case "shortened":
            return text[: max(2, round(len(text) * dice.uniform(0.3, 0.7)))]
        case "reordered":
            dice.shuffle(rest)
        case "edited":
            if len(rest) > 2:
                rest.pop(dice.randrange(len(rest)))
                at = dice.randrange(len(rest))
                rest[at] = replace(rest[at], style=dice.getrandbits(30))
            return (Sentence("hooks", dice.getrandbits(30)), opening, *rest)
    return (opening, *rest)


def description(posting: Posting, language: Language) -> str:
    seller, flat = posting.seller, posting.flat
    lines = [" ".join(_words(sentence, posting, language) for sentence in posting.text)]
    if flat.unit:
        lines.append(_say(BOOK["unit"], language, flat.building).format(n=flat.unit))
    if seller.reference_in == "text":
        lines.append(
            _say(BOOK["reference"], language, len(seller.name)).format(n=posting.reference)
        )
    lines += (f.phrases[language].format(name=seller.name, n=f.number) for f in seller.boilerplate)
    return "\n".join(lines)


def headline(posting: Posting, language: Language) -> str:
    """The title, where the portal lets the seller write it."""
    flat, style = posting.flat, posting.headline
    start = f"{_say(flat.mood, language, style)} {_kind(flat, language)}"
    endings = (
        f" in {_district(flat, language)}",
        f" - {_fact(flat.facts[style // 7 % 3], language, style // 31)}",
        f", {_area(posting, language)} m², {_district(flat, language)}",
    )
    title = start[0].upper() + start[1:] + endings[style // 101 % 3]
    if flat.development:
        title = f"{flat.development} | {title}"
    if flat.unit and flat.building % 2:
        title += " | " + _say(BOOK["unit"], language, flat.building).format(n=flat.unit)[:-1]
    return title


def _words(sentence: Sentence, posting: Posting, language: Language) -> str:
    flat, style = posting.flat, sentence.style
    said = [_fact(f, language, style // (13 + 4 * i)) for i, f in enumerate(sentence.facts)]
    match sentence.kind:
        case "opening":
            floor = _say(BOOK["floor" if flat.floor else "ground_floor"], language, style // 7)
            return _say(BOOK["openings"], language, style).format(
                deal=BOOK[flat.deal][language],
                mood=_say(flat.mood, language, style // 11),
                kind=_kind(flat, language),
                area=_area(posting, language),
                floor=floor.format(n=flat.floor) if posting.states_floor else "",
                district=_district(flat, language),
            )
        case "features":
            listed = _say(BOOK["and"], language, style // 97).join(said)
            return _say(BOOK["feature_sentences"], language, style).format(listed)
        case "nearby":
            frame = _say(BOOK["nearby_sentences"], language, style)
            return frame.format(*said, n=sentence.facts[0].number)
    frame = _say(BOOK[sentence.kind], language, style)
    return frame.format(name=flat.development, n=flat.units_in_development)


def _say(entry: list, language: Language, style: int) -> str:
    ways = entry[language].split("|")
    return ways[style % len(ways)]


def _fact(fact: Fact, language: Language, style: int) -> str:
    return _say(fact.phrases, language, style).format(n=fact.number)


def _kind(flat: Flat, language: Language) -> str:
    english = f"{flat.rooms - 1}-bedroom apartment" if flat.rooms > 1 else "studio"
    bulgarian = f"{_BULGARIAN_KINDS[flat.rooms - 1]} апартамент"
    return (f"{flat.rooms}-Zimmer-Wohnung", bulgarian, english)[language]


def _area(posting: Posting, language: Language) -> str:
    return f"{posting.area:g}".replace(".", "," if language is Language.GERMAN else ".")


def _district(flat: Flat, language: Language) -> str:
    return romanised(flat.place.district) if language is Language.ENGLISH else flat.place.district
