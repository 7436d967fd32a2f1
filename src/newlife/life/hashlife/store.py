"""The memory of one HashLife universe and its copies: trees in and out, jumps, and garbage."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from newlife.core.errors import LimitError
from newlife.core.tree import Tree
from newlife.life.hashlife import pool
from newlife.life.hashlife.jump import FRAME, ROOM, SUBJECT, Jump, make_jump, work_on
from newlife.life.hashlife.pool import FIRST, LEAF_LEVEL, NODE, QUARTERS, SERIAL
from newlife.life.logic import KernelRule

_LEAST_NODES = 4096
_GROWTH = 4
_MOST_KEPT = 0.9
_LEAST_LEVEL = LEAF_LEVEL + 1
_CORNERS = np.fliplr(np.eye(4, dtype=np.uint32))
"""Which quarter of each quarter touches the centre."""


@dataclass(frozen=True, eq=False)
class Root:
    """A universe, centred as a `Tree` is. Its nodes stay in the store for as long as it lasts."""

    nodes: NDArray[np.uint32]
    """Its four quarters."""
    level: int


@dataclass(frozen=True, eq=False)
class Work:
    """A jump under way. Its nodes stay in the store for as long as it lasts."""

    nodes: NDArray[np.uint32]
    jump: Jump
    generations: int


class Store:
    """Threads may share it."""

    def __init__(self, rule: KernelRule, memory_limit: int) -> None:
        self._rule = rule
        self._memory_limit = memory_limit
        self._most_nodes = min(memory_limit * 2**20 // pool.BYTES_PER_NODE, pool.MOST_NODES)
        self._pool = pool.make_pool(self._capacity_for(_LEAST_NODES))
        self._holders: WeakSet[Root | Work] = WeakSet()
        self._last_jump = self._serial = 0
        self._lock, self._next_in_line = threading.Lock(), threading.Lock()
        self.collections = 0

    def take_in(self, tree: Tree) -> Root:
        with self._turn():
            self._make_room(len(tree.leaves) + sum(map(len, tree.branches)))
            nodes = self._keep(tree.leaves.view(np.uint32), LEAF_LEVEL)
            for level, quarters in enumerate(tree.branches[:-1], LEAF_LEVEL + 1):
                nodes = self._keep(nodes[quarters], level)
            return self._root(nodes[tree.branches[-1][-1]], tree.level)

    def tree_of(self, root: Root) -> Tree:
        """Equal universes give equal arrays."""
        with self._turn():
            quarters, level = self._narrowed(root.nodes, root.level, _LEAST_LEVEL)
            marks, queue = self._pool.marks, np.empty(self._used, np.uint32)
            nodes = queue[: pool.mark(self._pool, queue, quarters, QUARTERS)]
            # The queue runs down the levels, so each is a slice of it.
            falling = -self._pool.levels[nodes].astype(np.int16)
            starts = np.searchsorted(falling, -np.arange(level - 1, LEAF_LEVEL - 1, -1))
            branches = marks[np.vstack([quarters, self._rows[nodes[: starts[-1]], :QUARTERS]])]
            leaves = self._rows[np.append(0, nodes[starts[-1] :])].view(np.uint16)
            marks[nodes] = 0
        # Row 0 is the root's. Number the nodes of each level from 1, after a row of zeros.
        firsts = np.append(0, starts[:-1] + 1)
        offsets = np.repeat(starts, np.diff(firsts, append=len(branches))).astype(np.uint32)
        branches -= np.minimum(branches, offsets[:, None])
        levels = np.split(np.insert(branches, firsts, 0, axis=0), (firsts + range(len(firsts)))[1:])
        levels[0] = levels[0][: 1 + bool(len(nodes))]
        return Tree(leaves, tuple(reversed(levels)))

    def begin(self, root: Root, generations: int) -> Work:
        """Start a jump, from a root so wide that nothing can leave its centre."""
        level = max(root.level + 2, generations.bit_length() + 3)
        with self._turn():
            self._make_room(QUARTERS * (level - root.level) + 1)
            quarters = root.nodes
            for wider in range(root.level, level):
                quarters = self._keep(_CORNERS * quarters[:, None], wider)
            self._serial += generations != self._last_jump
            self._last_jump = generations
            jump = make_jump(self._keep(quarters[None], level)[0], level, generations, self._serial)
            work = Work(jump.frames.reshape(-1, FRAME)[:, : SUBJECT + 1], jump, generations)
            self._holders.add(work)
            return work

    def go_on(self, work: Work, budget: int) -> tuple[int, Root | None]:
        """Returns the work done and, if that was the last of it, the universe after the jump."""
        with self._turn():
            self._make_room(ROOM)
            done = work_on(self._pool, self._rule, work.jump, budget)
            top = len(work.nodes) - 1
            if work.jump.level[0] < top:
                return done, None
            # The next jump is no shorter, as a rule, and would only have to widen it again.
            least = max(work.generations.bit_length(), _LEAST_LEVEL)
            quarters = self._rows[work.nodes[top, 0], :QUARTERS].copy()
            return done, self._root(*self._narrowed(quarters, top - 2, least))

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """One lock alone would let a busy thread take it again and again, ahead of the others."""
        with self._next_in_line:
            self._lock.acquire()
        try:
            yield
        finally:
            self._lock.release()

    @property
    def _used(self) -> int:
        return int(self._pool.used[0])

    @property
    def _rows(self) -> NDArray[np.uint32]:
        return self._pool.words.reshape(-1, NODE)

    def _keep(self, contents: NDArray[Any], level: int) -> NDArray[np.uint32]:
        nodes = np.empty(len(contents), np.uint32)
        pool.keep_all(self._pool, contents, level, nodes)
        return nodes

    def _root(self, quarters: NDArray[np.uint32], level: int) -> Root:
        root = Root(quarters, level)
        self._holders.add(root)
        return root

    def _narrowed(
        self, quarters: NDArray[np.uint32], level: int, least: int
    ) -> tuple[NDArray[np.uint32], int]:
        """Drop empty rims."""
        while level > least:
            sixteenths = self._rows[quarters, :QUARTERS]
            inner = sixteenths[_CORNERS == 1]
            if np.count_nonzero(sixteenths) > np.count_nonzero(inner):
                break
            quarters, level = inner, level - 1
        return quarters, level

    def _capacity_for(self, nodes: int) -> int:
        """A fraction of the limit, so that the last pool and the one before fit in it together."""
        capacity = self._most_nodes
        while capacity // _GROWTH >= nodes:
            capacity //= _GROWTH
        return capacity

    def _make_room(self, count: int) -> None:
        capacity, needed = len(self._pool.levels), self._used + count
        if capacity < min(needed, self._most_nodes):
            self._grow(self._capacity_for(needed))
        if needed > self._most_nodes:
            self._collect(int(_MOST_KEPT * self._most_nodes) - FIRST - count)

    def _grow(self, capacity: int) -> None:
        used, larger = self._used, pool.make_pool(capacity)
        larger.used[0] = used
        larger.words[: used * NODE] = self._pool.words[: used * NODE]
        larger.levels[:used] = self._pool.levels[:used]
        self._pool = larger
        pool.fill_table(larger)

    def _collect(self, most_kept: int) -> None:
        """Keep what the holders reach, with its futures unless they take too much room."""
        holders = list(self._holders)
        roots = np.concatenate([np.zeros(1, np.uint32), *(each.nodes.ravel() for each in holders)])
        marks, table = self._pool.marks, self._pool.table
        for links, most in (SERIAL, most_kept // 2), (QUARTERS, most_kept):
            # The table must be filled anew, and serves as the queue until then.
            if fits := pool.mark(self._pool, table[: max(most, 0)], roots, links) < most:
                pool.compact(self._pool)
                for holder in holders:
                    holder.nodes[...] = marks[holder.nodes]
            marks[:] = 0
            if fits:
                break
        table[:] = 0
        pool.fill_table(self._pool)
        self.collections += 1
        if not fits:
            raise LimitError(
                f"The pattern needs more than HashLife's memory_limit of {self._memory_limit:,} "
                "MiB. Raise it, or take fewer steps."
            )
