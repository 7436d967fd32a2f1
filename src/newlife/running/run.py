"""The one run loop."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic

import numpy as np
from numpy.typing import NDArray

from newlife.core.engine import Probe, Rows
from newlife.core.errors import LimitError
from newlife.core.recorder import Columns, Recorder
from newlife.running.endings import AnyEngine, Ending, EndingSearch

_MOST_IDLE_ROWS = 2**16
_OUT_OF_STEPS = Ending("limit")


class Run(Generic[AnyEngine]):
    """Takes an engine up to `steps` steps on, a slice at a time.

    It stops early if `seek_ending` is set and the game ends, or if a `goal`, a probe with one
    column and a `stop`, is met. Else it ends with `last_ending`. Without recorders,
    `engine` may be replaced by a copy.
    """

    def __init__(
        self,
        engine: AnyEngine,
        recorders: Sequence[Recorder] = (),
        *,
        steps: int,
        seek_ending: bool = False,
        goal: Probe | None = None,
        last_ending: Ending = _OUT_OF_STEPS,
    ) -> None:
        self.engine = engine
        self.ending: Ending | None = None
        """None until the run is over."""
        self._limit, self._last_ending = engine.time + steps, last_ending
        self._seek_ending, self._goal, self._recorders = seek_ending, goal, recorders
        self._tracing = bool(goal) or any(recorder.every_step for recorder in recorders)
        wanted = [name for source in (goal, *recorders) if source for name in source.columns]
        columns = tuple(dict.fromkeys([*wanted, "population"]))
        self._probe = goal._replace(columns=columns) if goal else Probe(columns)
        self._last_row = engine.watch(self._probe)

    def slices(self) -> Iterator[None]:
        """Whenever it yields, `engine` is at a whole step and all of it has been recorded."""
        self._record(self._last_row)
        if self._seek_ending:
            yield from self._search()
        else:
            yield from self._proceed(self._limit)
            self.ending = self._early_ending() or self._last_ending

    def present(self) -> Columns:
        """The last row that the recorders were given."""
        return self._named(self._last_row)

    def _search(self) -> Iterator[None]:
        # The search overshoots, and nothing may be recorded past the stop. So with recorders it
        # runs on a copy, which the engine follows as far as is safe.
        scouting = bool(self._recorders)
        search = EndingSearch(self.engine.copy() if scouting else self.engine, self._limit)
        try:
            for _ in search.slices():
                yield
                if scouting:
                    yield from self._proceed(search.safe_time)
        except LimitError:
            yield from self._proceed(search.engine.time)
            raise
        if scouting:
            yield from self._proceed(search.engine.time)
        else:
            self.engine = search.engine
        self.ending = search.ending

    def _proceed(self, target: int) -> Iterator[None]:
        engine = self.engine
        while engine.time < target and not self._early_ending():
            stops = (recorder.next_stop(engine.time) or target for recorder in self._recorders)
            steps = min([target, *stops]) - engine.time
            if not self._tracing or self._can_skip():
                if engine.advance(steps) and self._recorders:
                    self._record(self._last_row if self._tracing else engine.watch(self._probe))
            elif engine.population:
                self._record(engine.trace(steps))
            else:
                self._record(self._last_row.repeat(engine.advance(min(steps, _MOST_IDLE_ROWS)), 0))
            yield

    def _can_skip(self) -> bool:
        """After extinction no row changes, so only those that a recorder keeps are needed."""
        time = self.engine.time
        return not self.engine.population and all(
            not recorder.every_step or recorder.next_stop(time) for recorder in self._recorders
        )

    def _early_ending(self) -> Ending | None:
        if not (self._goal and self._goal.stop):
            return None
        low, high = self._goal.stop
        if low <= int(self._last_row[0, 0]) <= high:
            return Ending("goal")
        return None if self.engine.population else Ending("extinct", self.engine.time)

    def _record(self, rows: Rows) -> None:
        if len(rows):
            self._last_row = rows[-1:]
            for recorder in self._recorders:
                recorder.record(self._named(rows))

    def _named(self, rows: Rows) -> dict[str, NDArray[Any]]:
        now = self.engine.time
        times = np.arange(1 - len(rows), 1).astype(np.int64 if now < 2**63 else object) + now
        return {"time": times, **dict(zip(self._probe.columns, rows.T, strict=True))}


Course = Callable[[AnyEngine, Sequence[Recorder]], Run[AnyEngine]]
"""What starts a run."""


def population_goal(population: int, target: int) -> Probe:
    """Reach or pass the target, from the side where the population is now."""
    return Probe(("population",), (target, 2**63 - 1) if population <= target else (0, target))
