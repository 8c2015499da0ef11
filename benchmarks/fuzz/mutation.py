"""Changing text word by word. Patterns give no coverage to steer by, so bytes alone find little."""

import json
import random
import re

import atheris

_TOKEN = re.compile(r'"(?:[^"\\<]|\\.)*"|<[^<>]*>|\d+|[^\W\d]+|\s+|.', re.DOTALL)
_JSON_VALUE = re.compile(r'(?<="): ?(?:"[^"]*"|[\w.-]+|\[[^][]*\]|\{[^{}]*\})')
_NUMBERS = ("0", "-1", "13", "29", "31", "24", "99", "9999", "1e999", "1e-9", "9" * 30, "9" * 400)
_LETTERS = "²①٣½İıſ\u212aß℀％\0\t\xa0\u2028\n"
_ADDRESSES = ("//[x", "//a:b/", "//..", "//a b/", "//1.2.3.999/", "/\ud800", "?page=²")
_TIMES = ("0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00", "9999-12-31", "0001-01-01")
_ODD_JSON = (
    *(*_NUMBERS, "null", "true", "NaN", "[]", "{}", "[[1]]", '[{"a":null}]', '{"value":[]}'),
    *map(json.dumps, ("", *_NUMBERS, *_LETTERS, *_ADDRESSES, *_TIMES)),
)
_ODD = (*_ODD_JSON, *_LETTERS, *_NUMBERS, *_ADDRESSES, *_TIMES, "00", "0001")


class Mutator:
    def __init__(self, seeds, words):
        self._seeds, self._words = seeds, words

    def __call__(self, data, longest, seed):
        chance = random.Random(seed)
        if chance.random() < 0.2:
            return atheris.Mutate(data, longest)
        # Changes pile up until a text is refused at once, so a sound one is often taken instead.
        is_fresh = chance.random() < 0.4
        text = chance.choice(self._seeds) if is_fresh else data.decode(errors="ignore")
        if (values := list(_JSON_VALUE.finditer(text))) and chance.random() < 0.7:
            chosen = chance.choice(values)[0]
            text = text.replace(chosen, f": {chance.choice(_ODD_JSON)}", chance.choice((1, -1)))
            return text.encode(errors="replace")[:longest]
        tokens = _TOKEN.findall(text)
        for _ in range(chance.randint(1, 4)):
            at = chance.randint(0, len(tokens))
            tokens[at : at + chance.choice((0, 1, 1, 1, 3))] = self._filling(chance, tokens)
        return "".join(tokens).encode(errors="replace")[:longest]

    def _filling(self, chance, tokens):
        kind = chance.randrange(8)
        if kind < 3:
            return [chance.choice(_ODD)]
        if kind < 5:
            return [chance.choice(self._words)]
        donor = tokens if kind == 5 else _TOKEN.findall(chance.choice(self._seeds))
        start = chance.randint(0, len(donor))
        return donor[start : start + chance.choice((0, 1, 5, 30))] * chance.choice((1, 1, 1, 40))
