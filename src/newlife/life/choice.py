"""When to step the plane with tiles, and when with HashLife.

Costs are counts of work, weighted to be about nanoseconds. A clock would be misled by compiling
and by other programs.

What tiles will cost can be foreseen from how many are awake. What HashLife will cost cannot: it
may lose for a while and then win by any factor. So it is simply tried, and goes on for as long as
its loss against tiles is a small share of what tiles would take over the whole run.
"""

import sys
from dataclasses import dataclass

CONWAY_VISIT = 55
OTHER_VISIT = 85
"""To a tile, under B3/S23 and under any other rule."""
TILE_FINGERPRINT = 25
CONVERSION = 1000
"""Of a tile to leaves, or of a leaf to tiles."""
HASHLIFE_WORK = 160
TRACED_STEP = 1_000_000
"""HashLife seldom takes and measures a single step for less."""
SLICE = 50_000_000

_SHARES = 5
_SETTING_OUT = 1_000_000
_LOADING = 200_000_000
_CALMING = 0.95
_FIRST_CHECK = 16


def worth_hashlife(tile_cost: int) -> bool:
    """Whether a run that costs this much on tiles could repay starting HashLife at all."""
    loaded = "newlife.life.hashlife.store" in sys.modules
    return tile_cost > (2 * _SETTING_OUT if loaded else _LOADING)


@dataclass
class Account:
    """What a universe has cost since it was last edited."""

    spent: int = 0
    """By whichever algorithm was the cheaper at the time."""
    loss: int = 0
    """What HashLife has cost beyond what tiles would have."""
    calming: bool = True
    """Whether the population is still falling, as a soup's does. Tiles are getting cheaper then."""
    _steps: int = 0
    _next_check: int = 0
    _least_population: int | None = None

    def allowance(self, ahead: int) -> int:
        """What HashLife may yet lose, if the steps to come would cost `ahead` on tiles."""
        return (self.spent + ahead) // _SHARES - self.loss

    def favours_trial(self, ahead: int, tiles: int) -> bool:
        """Each trial gets at least as much as all before it lost."""
        least = max(self.loss, 0) + 2 * CONVERSION * tiles + _SETTING_OUT
        worthy = not self.calming and worth_hashlife(self.spent + ahead)
        return worthy and self.allowance(ahead) > least

    @property
    def tile_steps(self) -> int:
        """The most that tiles should take before the choice is made again.

        It is even, because an odd step wakes every tile.
        """
        return self._next_check - self._steps + 1 & ~1

    @property
    def wants_population(self) -> bool:
        return self._steps >= self._next_check

    def note_tiles(self, cost: int, steps: int) -> None:
        self.spent += cost
        self._steps += steps

    def note_population(self, population: int) -> None:
        least = self._least_population
        self.calming = least is None or population < _CALMING * least
        self._least_population = min(population, least or population)
        self._next_check = max(1 << self._steps.bit_length(), _FIRST_CHECK)

    def note_hashlife(self, cost: int, tile_cost: int) -> None:
        """Old gains cover only as much as a jump that is under way may take."""
        self.calming = False
        self.spent += min(cost, tile_cost)
        self.loss = max(self.loss + cost - tile_cost, -self.spent)
