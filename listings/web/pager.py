"""Which part of a long list a page shows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pager:
    asked: int
    size: int
    total: int

    @property
    def last(self) -> int:
        return max(1, -(-self.total // self.size))

    @property
    def number(self) -> int:
        """Hiding the last listing of the last page must not lead to an empty one."""
        return min(self.asked, self.last)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size
