"""Finding values in a YAML text, and taking an entry out of a list, with all else left as it is."""

import re
from typing import Any

import yaml

from listings.config.yaml_file.document import Location
from listings.config.yaml_file.editing import dumped, end_of, newline_of


def node_at(text: str, location: Location) -> Any:
    """A single value stands for a list of one. Raises YAMLError for what comes from a `<<`."""
    node: Any = yaml.compose(text, yaml.SafeLoader)
    for step in location:
        if isinstance(step, int):
            node = node.value[step] if isinstance(node, yaml.SequenceNode) else node
        elif found := [value for key, value in node.value if key.value.strip().lower() == step]:
            node = found[0]
        else:
            raise yaml.YAMLError(f"no {step}")
    return node


def with_scalar(text: str, location: Location, value: str) -> str:
    node = node_at(text, location)
    start, end = node.start_mark.index, node.end_mark.index
    anchor = found[0] if (found := re.match(r"&\S+\s+", text[start:end])) else ""
    if re.fullmatch(r"[\w.-]+( [\w.]+)*", value):
        written = dumped([value], flow=True).strip()[1:-1]
    else:
        # Without brackets, a list of one that holds a comma would be refused as ambiguous.
        is_alone = not isinstance(node_at(text, location[:-1]), yaml.CollectionNode)
        written = f"[{_quoted(value)}]" if is_alone else _quoted(value)
    return text[:start] + anchor + written + text[end:]


def without_entry(text: str, location: Location, index: int) -> str:
    """The comments on its lines go with it. Those above and below it stay."""
    entries = node_at(text, location)
    if not isinstance(entries, yaml.SequenceNode):
        return _emptied(text, entries)
    items = entries.value
    start, end = items[index].start_mark.index, end_of(items[index])
    if entries.flow_style:
        if index + 1 < len(items):
            end = items[index + 1].start_mark.index
        else:
            start = end_of(items[index - 1]) if index else start
            end += len(found[0]) if (found := re.match(r"\s*,", text[end:])) else 0
        return text[:start] + text[end:]
    newline = newline_of(text)[-1]
    dashes = re.finditer(r"(?:^|(?<=[\r\n])) *-(?=\s)", text[:start])
    first = [dash.start() for dash in dashes][-1]
    return text[:first] + text[text.find(newline, end - 1) + 1 or len(text) :]


def _emptied(text: str, only: yaml.Node) -> str:
    return text[: only.start_mark.index].rstrip(" ") + text[end_of(only) :]


def _quoted(value: str) -> str:
    return "'{}'".format(value.replace("'", "''"))
