"""A hand-written YAML file, checked against a model, with mistakes reported by line."""

import re
from collections.abc import Sequence
from decimal import Decimal
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, TypeAlias, TypeVar

import yaml
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PositiveInt,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import ErrorDetails, PydanticCustomError

from listings.errors import UserError

Location: TypeAlias = tuple[str | int, ...]
ModelT = TypeVar("ModelT", bound=BaseModel)

_MERGE_TAG = "tag:yaml.org,2002:merge"
_NULL_TAG = "tag:yaml.org,2002:null"
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:[ .,'’]\d{3})+)(?:[.,]\d{1,2})?|\d+(?:[.,]\d{1,2})?")
_PLAIN_WORDS = {
    "int_from_float": "must be a whole number",
    "bool_parsing": "must be true or false",
    "bool_type": "must be true or false",
    "string_type": "must be one value, not a list or keys. If it has brackets, put it in quotes",
    "model_type": "must be keys with values, each written as `key: value`",
    "dict_type": "must be keys with values",
    "too_short": "must not be empty",
    "tuple_type": "must be a list, each entry starting with `- `",
}


def _as_list(value: object) -> Sequence[object]:
    return value if isinstance(value, list | tuple) else [value]


def _words(value: object) -> object:
    if isinstance(value, str) and re.search("[,、，]", value):
        raise ValueError(f'is ambiguous. Write [{value}] for several, or ["{value}"] for one.')
    if isinstance(value, list) and any(word is None or not str(word).strip() for word in value):
        raise ValueError("has an empty entry. Remove it.")
    return _as_list(value)


def _number(value: object) -> object:
    """No filter or count needs three decimals, so 450.000 is 450000."""
    if not isinstance(value, str):
        return value
    text = " ".join(value.replace("_", " ").split()).removesuffix("%").strip()
    if not _GROUPED.fullmatch(text):
        raise ValueError(f"must be a number such as 450000 or 2.5, with no unit, not {value!r}.")
    if text.isdecimal():
        return Decimal(text)
    # Slow to import, and every command reads this file.
    from price_parser.parser import parse_number

    return parse_number(re.sub(r"[ '’]", "", text))


# A single value needs no brackets.
OneOrMore = BeforeValidator(_as_list)
Words = Annotated[tuple[str, ...], BeforeValidator(_words)]
Number = Annotated[Decimal, BeforeValidator(_number)]
Count = Annotated[PositiveInt, BeforeValidator(_number)]
Lowercase = BeforeValidator(
    lambda value: value.strip().lower() if isinstance(value, str) else value
)


class Section(BaseModel):
    """Keys with values. One without a value counts as absent, and an unknown one is refused."""

    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _only_known_keys(cls, data: Any, _: ValidationInfo) -> Any:
        if not isinstance(data, dict):
            return data
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in data:
            if key not in known:
                close = get_close_matches(key, known, n=1)
                fix = f"Did you mean {close[0]!r}?" if close else f"Use: {', '.join(known)}."
                raise PydanticCustomError(
                    "unknown_key", "is unknown. {fix}", {"key": key, "fix": fix}
                )
        return {key: value for key, value in data.items() if value is not None}


class YamlFile:
    """Scalars stay text until the model converts them, so `id: 007` and `id: no` mean just that."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lines: dict[Location, int] = {}
        try:
            self.root: yaml.Node | None = yaml.compose(path.read_bytes(), yaml.SafeLoader)
            self.data: Any = self._plain(self.root, ()) if self.root else None
        except OSError as error:
            raise UserError(f"{path}: {error.strerror}.") from None
        except yaml.MarkedYAMLError as error:
            raise UserError(self._syntax_mistake(error)) from None
        except yaml.YAMLError:
            raise UserError(f"{path}: this is not UTF-8 text. Save it as UTF-8.") from None
        except RecursionError:
            raise UserError(f"{path}: it is nested too deeply, or refers to itself.") from None

    def validate(self, model: type[ModelT]) -> ModelT:
        try:
            return model.model_validate(self.data or {})
        except ValidationError as error:
            raise self._explained(error.errors()[0]) from None

    def mistake(self, location: Location, problem: str) -> UserError:
        known = (location[:length] for length in range(len(location), -1, -1))
        line = next((self._lines[place] for place in known if place in self._lines), 1)
        subject = f"{self._describe(location)} {problem}".strip()
        return UserError(f"{self.path}, line {line}: {subject}")

    def _describe(self, location: Sequence[str | int]) -> str:
        names = []
        match location:
            case [str(section), int(index), *keys]:
                entry = _as_list(self.data[section])[index]
                name = entry.get("id") if isinstance(entry, dict) else None
                names.append(f"{section.removesuffix('s')} {repr(name) if name else index + 1}")
                location = keys
        if path := ".".join(key for key in location if isinstance(key, str)):
            names.append(f"key {path!r}")
        return ", ".join(names) or "the file"

    def _explained(self, error: ErrorDetails) -> UserError:
        location, context = error["loc"], error.get("ctx", {})
        if error["type"] == "unknown_key":
            return self.mistake((*location, context["key"]), error["msg"])
        if error["type"] == "missing":
            return self.mistake(location, f"is missing. Add a line `{location[-1]}: …`.")
        if error["type"] == "value_error":
            return self.mistake(location, str(context["error"]))
        rule = _PLAIN_WORDS.get(error["type"], error["msg"].replace("Input should", "must"))
        # Where keys are expected there may be a bare address, with its token.
        is_shown = isinstance(error["input"], str) and error["type"] != "model_type"
        given = f", not {error['input']!r}" if is_shown else ""
        return self.mistake(location, f"{rule}{given}.")

    def _syntax_mistake(self, error: yaml.MarkedYAMLError) -> str:
        mark = error.problem_mark
        fix = "Check the indentation, and put values with `: ` or `#` in quotes."
        if "\\t" in str(error.problem):
            fix = "Use spaces, not tabs."
        elif "`" in str(error.problem):
            fix = "Remove the ``` lines that came with the pasted text."
        elif "\N{NO-BREAK SPACE}".encode() in self.path.read_bytes():
            fix = "The file has no-break spaces, as pasted text often does. Use plain ones."
        return f"{self.path}, line {mark.line + 1 if mark else 1}: {error.problem}. {fix}"

    def _plain(self, node: yaml.Node, location: Location) -> Any:
        self._lines.setdefault(location, node.start_mark.line + 1)
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(item, (*location, i)) for i, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, location)
        return None if node.tag == _NULL_TAG else node.value

    def _mapping(self, node: yaml.MappingNode, location: Location) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key_node, value_node in node.value:
            if key_node.tag == _MERGE_TAG and isinstance(value_node, yaml.MappingNode):
                merged |= self._mapping(value_node, location)
                continue
            key, line = str(key_node.value).strip().lower(), key_node.start_mark.line + 1
            if key in own:
                raise UserError(
                    f"{self.path}, line {line}: key {key!r} is also on line "
                    f"{self._lines[*location, key]}. Remove one, or start a new entry with `- `."
                )
            self._lines[*location, key] = line
            own[key] = self._plain(value_node, (*location, key))
        return merged | own
