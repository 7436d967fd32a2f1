"""What the run loop asks of an automaton."""

from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int64]
"""Measurements, indexed [step, column]."""


class Probe(NamedTuple):
    """What to measure after each step.

    Every engine knows the columns `population` and `fingerprint`.
    """

    columns: tuple[str, ...]
    stop: tuple[int, int] | None = None
    """A trace ends after a row whose first column lies in this closed range."""
    subject: tuple[int, ...] = ()
    """What the first column is about, if it needs telling: a code, or a site."""


class Engine(Protocol):
    """An automaton's state and its step. It knows no goals, endings or files.

    `advance` and `trace` each do one slice of work: they return after about 50 ms, at a whole
    step, however many steps were asked for. The run loop holds Ctrl-C back during a slice.
    Past a stated limit they raise `LimitError` and take no step.
    """

    @property
    def time(self) -> int: ...

    @property
    def population(self) -> int: ...

    @property
    def clock_period(self) -> int | None:
        """Equal states have equal futures if their times differ by a multiple of this.

        None if steps are random, so that a repeat proves nothing.
        """

    @property
    def frozen(self) -> bool:
        """Whether nobody lives or, where steps are random, no site would change."""

    def advance(self, steps: int) -> int:
        """Take at most `steps` steps, and return how many were taken (perhaps none yet)."""

    def watch(self, probe: Probe) -> Rows:
        """Choose what `trace` measures, and return one row: the present."""

    def trace(self, steps: int) -> Rows:
        """Advance, and return a row for each step taken.

        It also ends after a row that meets the probe's `stop`, and after the step in which the
        last cell dies.
        """

    def fingerprint(self) -> int:
        """A signed 64-bit hash of the state, equal for equal states later in this run."""

    def same_state(self, other: Self) -> bool:
        """Compare all that the future depends on, bar the clock, exactly."""

    def copy(self) -> Self: ...
