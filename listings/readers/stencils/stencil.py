"""A page as stretches that must stay the same, with holes between them where noise may differ."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from listings.readers.stencils.holes import KINDS, Hole

# Raise it when a rule starts to read what a hole may hold. No stored stencil fits after that.
_VERSION = 1
_STEP = re.compile(r"(\d+)([a-z])(\d*),")


@dataclass(frozen=True, slots=True)
class Stencil:
    # For each hole: the length of the stretch before it, its kind and that kind's note.
    steps: str
    # Of the stretches, of what must stay the same inside the holes, and of the context.
    digest: str

    @classmethod
    def cut(cls, text: str, holes: Iterable[Hole], context: str) -> "Stencil | None":
        """`holes` are in order. `context` is whatever else decides how the page is read."""
        steps, position = "", 0
        for hole in holes:
            note = KINDS[hole.kind].note(text[hole.start : hole.end])
            steps += f"{hole.start - position}{hole.kind}{note},"
            position = hole.end
        digest = _digest(steps, text, context)
        return None if digest is None else cls(steps, digest)

    def fits(self, text: str, context: str) -> bool:
        return _digest(self.steps, text, context) == self.digest


def _digest(steps: str, text: str, context: str) -> str | None:
    """None if something that is not noise stands in a hole."""
    kept, position = [f"{_VERSION} {context}"], 0
    for length, kind, note in _STEP.findall(steps):
        start = position + int(length)
        passed = KINDS[kind].passed(text, start, note) if kind in KINDS else None
        if passed is None:
            return None
        kept += text[position:start], passed[1]
        position = passed[0]
    kept.append(text[position:])
    return sha256("\0".join(kept).encode(errors="surrogatepass")).hexdigest()[:32]
