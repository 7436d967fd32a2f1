"""When to give up on a figure."""

from collections.abc import Callable

Cancelled = Callable[[], bool]

CELLS_PER_GENERATION = 20_000
"""The mean population that a budget pays for, unless the pattern starts with a quarter of that."""


class GaveUpError(Exception):
    """The budget is spent, or the caller has lost interest. The message says which."""


class Budget:
    """Generations, and the work in them, so that a pattern that explodes is given up early.

    Work is counted in cells stepped, never in seconds: an answer is the same on every machine.
    """

    def __init__(self, generations: int, population: int, cancelled: Cancelled | None) -> None:
        self.generations = generations
        # It takes some time to see that a pattern settled at the very end of its budget.
        self.horizon = generations + generations // 4 + 1024
        self._work = self.horizon * max(CELLS_PER_GENERATION, 4 * population)
        self._cancelled = cancelled

    def spend(self, work: int) -> None:
        self._work -= work
        if self._work < 0:
            raise GaveUpError("it took all the work that max_generations allows")
        self.check()

    def check(self) -> None:
        if self._cancelled and self._cancelled():
            raise GaveUpError("the search was cancelled")
