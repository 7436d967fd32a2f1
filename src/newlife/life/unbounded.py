"""Life on the unbounded plane, by tiles, by HashLife, or by whichever is proving the faster."""

import contextlib
import copy
from typing import Self

import numpy as np
from numpy.typing import NDArray

from newlife.core.errors import LimitError
from newlife.core.pattern import Box, Cells, Pattern
from newlife.core.tree import Tree
from newlife.core.tree_building import same_cells
from newlife.life import choice
from newlife.life.engine import BaseEngine, Bounds
from newlife.life.plane import MAX_COORDINATE, MAX_TILES, PlaneEngine
from newlife.life.tree_engine import TreeEngine, lazy_store
from newlife.life.words import Recording
from newlife.settings.life_limits import Algorithm
from newlife.settings.rule import CONWAY, Rule

_PROBE_STEPS = 8
_PROBE_SHARE = 4
_LOOK = 1_000_000
_HOUR = 3600 * 10**9


class UnboundedEngine(BaseEngine):
    """It holds tiles or a tree, and changes one for the other only in order to step or edit."""

    clock_period = 1

    def __init__(self, rule: Rule, time: int, algorithm: Algorithm, memory_limit: int) -> None:
        super().__init__(rule, time)
        self._algorithm = algorithm
        self._visit = choice.CONWAY_VISIT if rule == CONWAY else choice.OTHER_VISIT
        self._store = lazy_store(self._kernel_rule, memory_limit)
        self._hold(PlaneEngine(rule, time))
        self._forget_costs()

    @property
    def algorithm(self) -> Algorithm:
        """That which took the last step or, before any, whose form the cells are held in."""
        return "tiles" if isinstance(self._held, PlaneEngine) else "hashlife"

    @property
    def population(self) -> int:
        return self._held.population

    @property
    def frozen(self) -> bool:
        return self._held.frozen

    def fingerprint(self) -> int:
        return self._held.fingerprint()

    def same_state(self, other: Self) -> bool:
        if isinstance(self._held, PlaneEngine) and isinstance(other._held, PlaneEngine):
            return self._held.same_state(other._held)
        alike = self.population == other.population
        return alike and same_cells(self._held.tree(), other._held.tree())

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._held, twin._account = self._held.copy(), copy.copy(self._account)
        return twin

    def cells(self) -> Cells:
        return self._held.cells()

    def pattern(self, compact: bool = False) -> Pattern:
        return self._held.pattern(compact)

    def bounds(self) -> Bounds | None:
        return self._held.bounds()

    def shares(self, window: Box, shift: int) -> NDArray[np.float32]:
        return self._held.shares(window, shift)

    def set_cells(self, cells: Cells, alive: bool) -> None:
        self._forget_costs()
        if self._algorithm == "tiles":
            return self._held.set_cells(cells, alive)
        if isinstance(self._held, PlaneEngine):
            if max(-int(cells.min(initial=0)), int(cells.max(initial=0))) <= MAX_COORDINATE:
                with contextlib.suppress(LimitError):
                    return self._held.set_cells(cells, alive)
            self.start_from(self._held.tree())
        return self._held.set_cells(cells, alive)

    def add_rows(self, rows: NDArray[np.uint8], width: int, left: int, top: int) -> None:
        """Add the live cells of rows packed eight sites a byte, lowest bit first."""
        self._as_tiles().add_rows(rows, width, left, top)

    def start_from(self, tree: Tree) -> None:
        self._hold(TreeEngine(self.rule, tree, self._held.time, self._store))

    @property
    def row_type(self) -> type:
        return self._held.row_type

    def _hold(self, engine: PlaneEngine | TreeEngine) -> None:
        self._held = engine
        self._stint = self._next_look = 0

    def _forget_costs(self) -> None:
        self._account = choice.Account()
        self._awake = self._tile_count = self._stint = self._next_look = 0
        self._hashlife_fits = True

    def _as_tiles(self) -> PlaneEngine:
        if not isinstance(tiles := self._held, PlaneEngine):
            self._hold(tiles := self._tiles_of(self._held.tree()))
        return tiles

    def _tiles_of(self, tree: Tree) -> PlaneEngine:
        tiles = PlaneEngine(self.rule, self._held.time)
        tiles.add_tree(tree)
        return tiles

    def _run(self, steps: int, recording: Recording) -> int:
        if self._algorithm == "tiles":
            return self._as_tiles().take(steps, recording)
        if self._algorithm == "hashlife":
            if isinstance(self._held, PlaneEngine):
                self.start_from(self._held.tree())
            return self._held.take(steps, recording)
        start, cost = self.time, 0
        try:
            while self.time < start + steps and cost < choice.SLICE:
                cost += self._take_some(start + steps - self.time, recording)
                self.time = self._held.time
                if len(recording.rows) and self.time > start:
                    break
        except LimitError:
            if self.time == start:
                raise
        return self.time - start

    def _take_some(self, steps: int, recording: Recording) -> int:
        """Take steps, or else change the algorithm. Returns the cost."""
        if isinstance(self._held, PlaneEngine):
            return self._take_with_tiles(self._held, steps, recording)
        return self._take_with_hashlife(self._held, steps, recording)

    def _tile_cost(self, steps: int, recording: Recording) -> int:
        """Tiles take two steps a visit, unless each is recorded."""
        if not len(recording.rows):
            return steps * self._awake * self._visit // 2
        hashing = self._tile_count * choice.TILE_FINGERPRINT * (recording.fingerprint >= 0)
        return steps * (self._awake * self._visit + hashing)

    def _take_with_tiles(self, tiles: PlaneEngine, steps: int, recording: Recording) -> int:
        account, visits = self._account, tiles.visits
        if account.wants_population:
            account.note_population(tiles.population)
        self._awake, self._tile_count = tiles.awake, tiles.tile_count
        ahead = self._tile_cost(steps, recording)
        tracing = len(recording.rows) > 0
        hopeful = not tracing or ahead > steps * choice.TRACED_STEP
        if self._hashlife_fits and hopeful and account.favours_trial(ahead, self._tile_count):
            return self._leave_tiles(tiles)
        if ahead and not tracing:
            steps = min(steps, account.tile_steps)
        try:
            taken = tiles.take(steps, recording)
        except LimitError:
            if not self._hashlife_fits:
                raise
            return self._leave_tiles(tiles)
        cost = (tiles.visits - visits) * self._visit
        account.note_tiles(cost, taken)
        return cost

    def _leave_tiles(self, tiles: PlaneEngine) -> int:
        self.start_from(tiles.tree())
        self._stint = cost = choice.CONVERSION * tiles.tile_count + 1
        self._next_look = _PROBE_SHARE * (cost + _LOOK)
        self._account.note_hashlife(cost, 0)
        return cost

    def _take_with_hashlife(self, engine: TreeEngine, steps: int, recording: Recording) -> int:
        account = self._account
        if not self._stint:
            self._awake = self._tile_count = engine.tree().leaf_count
            cost = choice.CONVERSION * self._tile_count + self._tile_cost(steps, recording)
            if not choice.worth_hashlife(cost) and self._return_to_tiles(engine):
                return 0
            self._next_look = _PROBE_SHARE * _LOOK
        work = engine.work_done
        engine.slice_work = max(self._next_look - self._stint, _LOOK) // choice.HASHLIFE_WORK
        try:
            taken = engine.take(steps, recording)
        except LimitError:
            if self._tile_cost(steps, recording) > _HOUR or not self._return_to_tiles(engine):
                raise
            self._hashlife_fits = False
            return 0
        cost = (engine.work_done - work) * choice.HASHLIFE_WORK + 1
        self._stint += cost
        account.note_hashlife(cost, self._tile_cost(taken, recording))
        if self._stint >= self._next_look and (taken < steps or self._stint > choice.SLICE):
            self._look_at_tiles(engine, steps - taken, recording)
        return cost

    def _look_at_tiles(self, engine: TreeEngine, steps: int, recording: Recording) -> None:
        """Measure what tiles would cost by now, and go back to them if HashLife has lost."""
        leaves = engine.tree().leaf_count
        conversion = choice.CONVERSION * leaves + _LOOK
        allowance = self._account.allowance(self._tile_cost(steps, recording))
        # The less it would change, the less is spent on measuring.
        affordable = conversion * _PROBE_SHARE + max(min(allowance, 16 * conversion), 0)
        if (affordable <= self._stint or allowance + conversion <= 0) and (
            tiles := self._fitting_tiles(engine)
        ):
            probe = tiles.copy()
            with contextlib.suppress(LimitError):
                probe.advance(_PROBE_STEPS)
            self._awake, self._tile_count = probe.awake, probe.tile_count
            allowance = self._account.allowance(self._tile_cost(steps, recording))
            if allowance <= 0:
                tiles.awake = probe.awake
                self._account.note_hashlife(conversion, 0)
                return self._hold(tiles)
        pause = max(allowance + conversion, _PROBE_SHARE * conversion * (allowance > 0), conversion)
        self._next_look = self._stint + min(pause, self._stint)

    def _fitting_tiles(self, engine: TreeEngine) -> PlaneEngine | None:
        """Well within their limits, so that they can go on for a while."""
        tree = engine.tree()
        if tree.leaf_count <= MAX_TILES and max(map(abs, tree.box)) < MAX_COORDINATE // 4:
            with contextlib.suppress(LimitError):
                return self._tiles_of(tree)
        return None

    def _return_to_tiles(self, engine: TreeEngine) -> bool:
        if tiles := self._fitting_tiles(engine):
            self._hold(tiles)
        return tiles is not None
