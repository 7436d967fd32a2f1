"""Making trees, and changing them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from newlife.core.tree import LEAF_LEVEL, LEAF_SIDE, Branches, Leaves, Tree

_OPPOSITE = [3, 2, 1, 0]


def tree_of_cells(cells: NDArray[Any]) -> Tree:
    """From N x 2 of x, y: 64-bit integers, or Python's own."""
    xs, ys = cells.T
    columns, rows = xs >> LEAF_LEVEL, (ys >> LEAF_LEVEL) - (ys % LEAF_SIDE == 0)
    # Neighbours in the list mostly share a leaf, and need not be sorted apart.
    new = _differs(columns, rows)
    columns, rows, groups = _grouped(columns[new], rows[new])
    words = groups[np.cumsum(new) - 1] * LEAF_SIDE + ((ys - 1) % LEAF_SIDE).astype(np.int64)
    leaves = np.zeros((len(columns), LEAF_SIDE), np.uint16)
    np.bitwise_or.at(leaves.reshape(-1), words, 1 << (xs % LEAF_SIDE).astype(np.uint16))
    return tree_of_leaves(leaves, columns, rows)


def tree_of_leaves(leaves: Leaves, columns: NDArray[Any], rows: NDArray[Any]) -> Tree:
    """From live leaves in distinct places, counted in leaves from the root's centre."""
    branches = []
    while len(columns) and (
        min(columns.min(), rows.min()) < -1 or max(columns.max(), rows.max()) > 0
    ):
        quarter = (columns % 2 + rows % 2 * 2).astype(np.int64)
        columns, rows, parents = _grouped(columns >> 1, rows >> 1)
        quarters = np.zeros((len(columns) + 1, 4), np.uint32)
        quarters[parents + 1, quarter] = np.arange(len(parents)) + 1
        branches.append(quarters)
    top = np.zeros((2 if len(columns) else 1, 4), np.uint32)
    top[-1, (columns + 2 * rows + 3).astype(np.int64)] = np.arange(len(columns)) + 1
    return Tree(np.pad(leaves, [(1, 0), (0, 0)]), (*branches, top))


def with_cells(tree: Tree, cells: NDArray[Any], alive: bool) -> Tree:
    """The tree with these sites made alive or dead."""
    edit = tree_of_cells(cells)
    if not edit.root:
        return tree
    level = max(tree.level, edit.level)
    tree, edit = tree.widened(level), edit.widened(level)
    # Each node of the edit stands in one place. It gets a new node, from the old one under it.
    under = np.array([tree.root], np.uint32)
    branches: list[Branches] = []
    sizes = [len(tree.leaves), *map(len, tree.branches[:-1])]
    for old, edits, size in zip(tree.branches[::-1], edit.branches[::-1], sizes[::-1], strict=True):
        quarters, touched = old[under], edits[1:] > 0
        places = edits[1:][touched] - 1
        under = np.empty(len(places), np.uint32)
        under[places] = quarters[touched]
        quarters[touched] = size + places
        branches.append(np.concatenate([old, quarters]))
    before, sites = tree.leaves[under], edit.leaves[1:]
    leaves = np.concatenate([tree.leaves, before | sites if alive else before & ~sites])
    return tidied(leaves, branches[::-1])


def tidied(leaves: Leaves, branches: list[Branches] | tuple[Branches, ...]) -> Tree:
    """A tree from levels that may hold nodes that are equal, empty or out of the root's reach.

    It has none of those and the least root, so that equal patterns give equal arrays.
    """
    levels: list[NDArray[Any]] = [leaves, *branches]
    root = levels.pop()[-1]
    while len(levels) > 1:
        quarters = levels[-1][root]
        inner = quarters[range(4), _OPPOSITE]
        quarters[range(4), _OPPOSITE] = 0
        if quarters.any():
            break
        root = inner
        levels.pop()
    levels.append(np.array([[0] * 4, root], np.uint32))
    for above in range(len(levels) - 1, 0, -1):
        reached = np.zeros(len(levels[above - 1]), bool)
        reached[levels[above]] = True
        levels[above] = (np.cumsum(reached, dtype=np.uint32) - 1)[levels[above]]
        levels[above - 1] = levels[above - 1][reached]
    levels[0], numbers = distinct_rows(levels[0])
    for above in range(1, len(levels)):
        levels[above], numbers = distinct_rows(numbers[levels[above]])
    tree = Tree(levels[0], tuple(levels[1:]))
    # Only now is it known which nodes are empty, and the root may shrink further.
    return tidied(tree.leaves, tree.branches) if tree.level < LEAF_LEVEL + len(branches) else tree


def same_cells(first: Tree, second: Tree) -> bool:
    if first.population != second.population:
        return False
    a, b = (tidied(tree.leaves, tree.branches) for tree in (first, second))
    same_branches = a.level == b.level and all(map(np.array_equal, a.branches, b.branches))
    return same_branches and np.array_equal(a.leaves, b.leaves)


def distinct_rows(rows: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.uint32]]:
    """The distinct rows in order, and the place among them of each. Zeros come first."""
    keys = np.ascontiguousarray(rows).view(np.uint64).T
    order = np.lexsort(keys)
    new = _differs(*keys[:, order])
    numbers = np.empty(len(rows), np.uint32)
    numbers[order] = np.cumsum(new) - 1
    return rows[order[new]], numbers


def _differs(*keys: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether each place differs, in any key, from the one before."""
    new = np.zeros(len(keys[0]), bool)
    new[:1] = True
    for key in keys:
        new[1:] |= key[1:] != key[:-1]
    return new


def _grouped(
    columns: NDArray[Any], rows: NDArray[Any]
) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.int64]]:
    """The distinct places, and which of them each place is."""
    order = np.lexsort([columns, rows])
    new = _differs(columns[order], rows[order])
    groups = np.empty(len(order), np.int64)
    groups[order] = np.cumsum(new) - 1
    return columns[order[new]], rows[order[new]], groups
