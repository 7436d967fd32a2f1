"""A two-state pattern, as files and engines exchange it."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Cells = NDArray[np.int64]
"""N x 2 of x, y."""


class Box(NamedTuple):
    """A rectangle of sites: its top left corner and its size."""

    x: int
    y: int
    width: int
    height: int

    @classmethod
    def around(cls, cells: Cells) -> Self:
        """The least box that holds these cells; 0 x 0 if there are none."""
        if not len(cells):
            return cls(0, 0, 0, 0)
        x, y = cells.T
        left, top = int(x.min()), int(y.min())
        return cls(left, top, int(x.max()) - left + 1, int(y.max()) - top + 1)

    def union(self, other: "Box") -> "Box":
        """The least box that holds both. An empty box lies nowhere."""
        if not (other.width and other.height):
            return self
        if not (self.width and self.height):
            return other
        left, top = min(self.x, other.x), min(self.y, other.y)
        right = max(self.x + self.width, other.x + other.width)
        bottom = max(self.y + self.height, other.y + other.height)
        return Box(left, top, right - left, bottom - top)

    def holds(self, other: "Box") -> bool:
        return self.union(other) == self


@dataclass(frozen=True, eq=False)
class Pattern:
    cells: Cells
    """Each site once, where Golly would put them under this rule."""
    rule: str | None = None
    """The rule and grid in their canonical spelling; None if nothing states them."""
    time: int = 0
    name: str | None = None
    comments: tuple[str, ...] = ()
    box: Box | None = None
    """What the file declares or draws, dead margins included. It may be vast, or miss cells."""
    cropped: int = 0
    """How many cells were left out, as in Golly, because the file draws them past its own grid."""

    @property
    def extent(self) -> Box:
        """The least box that holds both `box` and every cell."""
        live = Box.around(self.cells)
        return live.union(self.box) if self.box else live
