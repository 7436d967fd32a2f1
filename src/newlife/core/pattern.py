"""A two-state pattern, as files and engines exchange it."""

from dataclasses import dataclass
from functools import cached_property

from newlife.core.geometry import Box, Cells
from newlife.core.tree import Tree

__all__ = ["Box", "Cells", "Pattern"]


@dataclass(frozen=True, eq=False)
class Pattern:
    content: Cells | Tree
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

    @cached_property
    def cells(self) -> Cells:
        """A `LimitError` if a tree is too large to list."""
        return self.content.cells() if isinstance(self.content, Tree) else self.content

    @property
    def population(self) -> int:
        return self.content.population if isinstance(self.content, Tree) else len(self.content)

    @property
    def bounds(self) -> Box:
        """The least box that holds every cell."""
        return self.content.box if isinstance(self.content, Tree) else Box.around(self.content)

    @property
    def extent(self) -> Box:
        """The least box that holds both `box` and every cell."""
        return self.bounds.union(self.box) if self.box else self.bounds
