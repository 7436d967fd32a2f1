"""Life on the unbounded plane as a tree, which HashLife steps."""

import copy
import hashlib
import time
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from newlife.core.errors import InputError, LimitError
from newlife.core.pattern import Box, Cells, Pattern
from newlife.core.tree import MAX_LEVEL, Tree
from newlife.core.tree_building import same_cells, tidied, with_cells
from newlife.life.engine import BaseEngine, Bounds
from newlife.life.words import Recording
from newlife.settings.rule import Rule

if TYPE_CHECKING:
    from newlife.life.hashlife.store import Root, Store, Work

WORK_PER_SLICE = 500_000
"""A unit of work is one stage of a node's future, or one leaf's: about 0.1 microseconds."""
WORK_PER_JUMP = 1000
"""What Python adds."""

_FIRST_JUMP = 64
_SLICE_SECONDS = 0.05
_TOO_FAR = f"past the limit of the coordinates, 2^{MAX_LEVEL - 1} either way"


class TreeEngine(BaseEngine):
    """The state is a `Tree`, a root in HashLife's store, or both; each is made when first needed.

    So a pattern that is only read, drawn or written never loads HashLife. Neither is ever
    changed, and copies share them and the store.
    """

    clock_period = 1

    def __init__(self, rule: Rule, tree: Tree, time: int, memory_limit: int) -> None:
        super().__init__(rule, time)
        self._memory_limit = memory_limit
        self._store: Store | None = None
        self.work_done = 0
        self.slice_work = WORK_PER_SLICE
        self.restart(tree, time)

    def restart(self, tree: Tree, time: int) -> None:
        """Take another state, and keep the futures that are known."""
        self.time = time
        self._tree: Tree | None = tree
        self._root: Root | None = None
        self._work: Work | None = None
        self._covered = 0

    def tree(self) -> Tree:
        if self._tree is None:
            assert self._store
            assert self._root
            self._tree = self._store.tree_of(self._root)
        return self._tree

    @property
    def population(self) -> int:
        return self.tree().population

    @property
    def frozen(self) -> bool:
        return not (self._root.nodes.any() if self._root else self.tree().root)

    def fingerprint(self) -> int:
        store, root = self._stored()
        self._tree = tree = store.tree_of(root)
        digest = hashlib.blake2b(tree.leaves.tobytes(), digest_size=8)
        digest.update(np.concatenate(tree.branches).tobytes())
        return int.from_bytes(digest.digest(), "little", signed=True)

    def same_state(self, other: Self) -> bool:
        return same_cells(self.tree(), other.tree())

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._work = None
        return twin

    def cells(self) -> Cells:
        return self.tree().cells()

    def pattern(self, compact: bool = False) -> Pattern:
        return Pattern(self.tree() if compact else self.cells(), str(self.rule), self.time)

    def bounds(self) -> Bounds | None:
        return None if self.frozen else self.tree().box

    def set_cells(self, cells: Cells, alive: bool) -> None:
        edited = with_cells(self.tree(), cells, alive)
        if edited.level > MAX_LEVEL:
            raise InputError(f"A cell is {_TOO_FAR}. Move it nearer to (0, 0).")
        self.restart(edited, self.time)

    def _shares(self, window: Box, shift: int) -> NDArray[np.float64]:
        return self.tree().shares(window, shift)

    def _stored(self) -> "tuple[Store, Root]":
        if self._store is None:
            from newlife.life.hashlife.store import Store

            self._store = Store(self._kernel_rule, self._memory_limit)
        if self._root is None:
            self._root = self._store.take_in(self.tree())
        return self._store, self._root

    def _run(self, steps: int, recording: Recording) -> int:
        return self._record(recording, steps) if len(recording.rows) else self._jump(steps)

    def _jump(self, steps: int) -> int:
        """Each jump about doubles the time covered, so a run that is stopped keeps half its work."""
        taken, enough = 0, self.work_done + self.slice_work
        while taken < steps and self.work_done < enough:
            if self.frozen:
                return steps
            try:
                longest = max(1 << self._covered.bit_length() >> 1, _FIRST_JUMP)
                taken += self._work_on(min(steps - taken, longest), enough - self.work_done)
            except LimitError:
                self._work = None
                if not taken:
                    raise
                break
        return taken

    def _work_on(self, generations: int, budget: int) -> int:
        """Returns the generations jumped, which are none unless the jump is finished."""
        store, root = self._stored()
        if self._work is None or self._work.generations > generations:
            self._work = store.begin(root, generations)
            self.work_done += WORK_PER_JUMP
        done, future = store.go_on(self._work, budget)
        self.work_done += done
        if future is None:
            return 0
        if future.level > MAX_LEVEL:
            raise LimitError(f"The pattern would go {_TOO_FAR}. Take fewer steps.")
        generations = self._work.generations
        self._tree, self._root, self._work = None, future, None
        self._covered += generations
        return generations
