"""A two-state pattern, as files and engines exchange it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Pattern:
    cells: NDArray[np.int64]
    """N x 2 of x, y, each site once, where Golly would put them under this rule."""
    rule: str | None = None
    """The rule and grid as the file spells them, if it does."""
    time: int = 0
    name: str | None = None
    comments: tuple[str, ...] = ()
