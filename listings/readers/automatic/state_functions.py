"""State that a function builds, as Nuxt 2 writes it: each repeated value is an argument."""

import re

_FUNCTION = re.compile(r"=\s{0,9}\(function\s?\(([\w$,\s]*+)\)\s?\{")
_STRING = r'"(?:[^"\\]|\\.)*+"?'
_RETURN = re.compile(rf"{_STRING}|\breturn\s?(?=\{{)()")
_BRACE = re.compile(rf"{_STRING}|[{{}}]")
_ARGUMENT = re.compile(rf"[(,]\s*+({_STRING}|\w*\([^()]*+\)|[^,()]++)")
_NAME = re.compile(rf"{_STRING}|(?<![\w$.])(void 0|Array\(\d+\)|[A-Za-z_$][\w$]*+)(:?)")
_LITERAL = re.compile(r'".*|-?\.?\d[\d.e+-]*|true|false', re.DOTALL)
_BARE_FRACTION = re.compile(rf"{_STRING}|(?<=[:,\[-])(\.\d)")


def with_arguments_filled_in(script: str) -> str:
    """The script as a plain assignment of what the function returns. Others stay as they are."""
    function = _FUNCTION.match(script, max(script.find("=", 0, 100), 0))
    body = _returned_object(script, function.end()) if function else None
    if not function or not body:
        return script
    names = (name.strip() for name in function[1].split(","))
    call = script.find("(", body.stop)
    given = (argument[1].strip() for argument in _ARGUMENT.finditer(script, max(call, body.stop)))
    values = {n: v for n, v in zip(names, given, strict=False) if _LITERAL.fullmatch(v)}
    if not values:
        return script
    values |= {"true": "true", "false": "false"}

    def as_json(match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0]
        return f'"{match[1]}":' if match[2] else values.get(match[1], "null")

    filled = _NAME.sub(as_json, script[body.start : body.stop])
    return "state=" + _BARE_FRACTION.sub(lambda m: f"0{m[1]}" if m[1] else m[0], filled)


def _returned_object(script: str, position: int) -> range | None:
    start = next((m.end() for m in _RETURN.finditer(script, position) if m[1] is not None), None)
    if start is None:
        return None
    depth = 0
    for brace in _BRACE.finditer(script, start):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return range(start, brace.end())
    return None
