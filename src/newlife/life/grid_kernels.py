"""A torus or bounded plane as rows of 64-bit words, and its step.

    +---+---------------+-+----+
    | m | m  m  m  m  m |m|    |     The sites have a margin (m), one site wide, that holds the
    | m | sites         |m|    |     opposite edge of a torus or is dead. So the step needs no
    | m |               |m|    |     case for edges. It works in blocks of 2 words by 16 rows,
    | m | m  m  m  m  m |m|    |     and what it computes beyond the margin is never read as
    +---+---------------+-+    |     a site. Two such grids lie in one array, and take turns
    |                  padding |     to be the present.
    +--------------------------+

A row's sites start at bit 0 of its second word.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from newlife.core.jit import inline, kernel
from newlife.life.logic import KernelRule, Logic
from newlife.life.vectors import Memory, Vector, count_ones, emitter
from newlife.life.words import (
    GOLDEN,
    ONE,
    Cells,
    Recording,
    View,
    draw_word,
    list_word,
    mix,
    packed_sites,
    record,
)

BLOCK_WORDS = 2
BLOCK_ROWS = 16
_TOP_BIT = np.uint64(63)


class Grid(NamedTuple):
    words: NDArray[np.uint64]
    width: int
    height: int
    stride: int
    """Words from a row to the next."""
    torus: bool
    present: int
    """The word with the top left site."""
    spare: int
    """The same in the other grid."""


class Chance(NamedTuple):
    """Asynchronous updating. A site is updated if its 64-bit draw is below `threshold`."""

    threshold: np.uint64
    key: np.uint64
    time: np.uint64


@emitter
def _evolve_block(
    _typing: Any, words: Any, source: Any, target: Any, stride: Any, rule: Any
) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        array, source, target, stride, masks = arguments
        memory = Memory(context, builder, words, array, BLOCK_WORDS)

        def row_at(start: Any, y: int) -> Any:
            return builder.add(start, builder.mul(stride, stride.type(y)))

        def with_sides(y: int) -> tuple[Vector, Vector, Vector]:
            before, row, after = (memory.load(row_at(source, y), word) for word in (-1, 0, 1))
            return row << 1 | before >> 63, row, row >> 1 | after << 63

        logic = Logic(builder, rule, masks, memory.shape)
        for y, row in enumerate(logic.next_rows(map(with_sides, range(-1, BLOCK_ROWS + 1)))):
            memory.store(row, row_at(target, y))
        return context.get_dummy_value()

    return types.none(words, types.int64, types.int64, types.int64, rule), emit


@inline
def _swapped(grid: Grid) -> Grid:
    words, width, height, stride, torus, present, spare = grid
    return Grid(words, width, height, stride, torus, spare, present)


@inline
def _tail_mask(grid: Grid) -> np.uint64:
    return (ONE << np.uint64(grid.width & 63)) - ONE


@inline
def _sites(grid: Grid, y: int, word: int) -> np.uint64:
    sites: np.uint64 = grid.words[np.uint64(grid.present + y * grid.stride + word)]
    return sites & _tail_mask(grid) if word == grid.width >> 6 else sites


@kernel
def fill_margin(grid: Grid) -> None:
    words, width, stride = grid.words, grid.width, grid.stride
    wraps = np.uint64(grid.torus)
    for y in range(grid.height):
        start = grid.present + y * stride
        west = words[np.uint64(start)] & wraps
        east = words[np.uint64(start + (width - 1 >> 6))] >> np.uint64(width - 1 & 63) & wraps
        tail = np.uint64(start + (width >> 6))
        words[tail] = words[tail] & _tail_mask(grid) | west << np.uint64(width & 63)
        words[np.uint64(start - 1)] = east << _TOP_BIT
    first, last = grid.present - 1, grid.present - 1 + (grid.height - 1) * stride
    for word in range(stride):
        words[first - stride + word] = words[last + word] * wraps
        words[last + stride + word] = words[first + word] * wraps


@kernel
def _evolve(grid: Grid, rule: KernelRule) -> None:
    """Write the next generation to the spare grid."""
    for y in range(0, grid.height, BLOCK_ROWS):
        for word in range(y * grid.stride, (y + 1) * grid.stride - 2, BLOCK_WORDS):
            _evolve_block(grid.words, grid.present + word, grid.spare + word, grid.stride, rule)


@inline
def _updated(sites: np.uint64, threshold: np.uint64, counter: np.uint64) -> np.uint64:
    """Those of `sites` whose draws are below the threshold.

    Digit k of the 64 draws, from the highest, is the word `mix(counter + k * GOLDEN)`. A draw is
    decided by its first digit unlike the threshold's, so only a few digits are ever made.
    """
    below = np.uint64(0)
    while sites and threshold:
        for _ in range(4):
            digit = np.uint64(np.int64(threshold) >> 63)
            unlike = (mix(counter) ^ digit) & sites
            below |= unlike & digit
            sites ^= unlike
            threshold <<= ONE
            counter += GOLDEN
    return below


@kernel
def _hold_back(grid: Grid, chance: Chance, step: int) -> None:
    """Undo, in the spare grid, the changes at the sites that this step does not update."""
    words, across = grid.words, (grid.width + 63) >> 6
    key = mix(chance.key + mix(chance.time + np.uint64(step)))
    for y in range(grid.height):
        for word in range(across):
            old = words[np.uint64(grid.present + y * grid.stride + word)]
            at = np.uint64(grid.spare + y * grid.stride + word)
            counter = key + np.uint64(64 * (y * across + word)) * GOLDEN
            words[at] = old ^ _updated(old ^ words[at], chance.threshold, counter)


@kernel
def run(
    grid: Grid, rule: KernelRule, chance: Chance | None, steps: int, recording: Recording
) -> int:
    """Take steps, and return how many. After an odd number, the spare grid is the present."""
    for step in range(steps):
        _evolve(grid, rule)
        if chance is not None:
            _hold_back(grid, chance, step)
        grid = _swapped(grid)
        fill_margin(grid)
        if len(recording.rows):
            hashed = fingerprint(grid) if recording.fingerprint >= 0 else 0
            if record(recording, step, population(grid), hashed):
                return step + 1
    return steps


@kernel
def is_still(grid: Grid, rule: KernelRule) -> bool:
    _evolve(grid, rule)
    following = _swapped(grid)
    for y in range(grid.height):
        for word in range((grid.width + 63) >> 6):
            if _sites(grid, y, word) != _sites(following, y, word):
                return False
    return True


@kernel
def population(grid: Grid) -> int:
    total = 0
    for y in range(grid.height):
        start = grid.present + y * grid.stride
        for word in range(grid.width >> 6):
            total += count_ones(grid.words[np.uint64(start + word)])
        total += count_ones(_sites(grid, y, grid.width >> 6))
    return total


@kernel
def fingerprint(grid: Grid) -> int:
    total = salt = np.uint64(0)
    for y in range(grid.height):
        for word in range((grid.width + 63) >> 6):
            salt += GOLDEN
            total += mix(_sites(grid, y, word) ^ salt)
    return np.int64(total)  # type: ignore[return-value]


@kernel
def list_cells(grid: Grid, left: int, top: int, cells: Cells) -> None:
    listed = 0
    for y in range(grid.height):
        for word in range((grid.width + 63) >> 6):
            listed = list_word(cells, listed, _sites(grid, y, word), left + 64 * word, top + y)


@kernel
def draw(grid: Grid, left: int, top: int, view: View) -> None:
    height, width = view.counts.shape
    for y in range(grid.height):
        if 0 <= ((top + y) >> view.shift) - view.top < height:
            for word in range((grid.width + 63) >> 6):
                x = left + 64 * word
                if (x + 63) >> view.shift >= view.left and x >> view.shift < view.left + width:
                    draw_word(view, _sites(grid, y, word), x, top + y)


@kernel
def write_cells(grid: Grid, left: int, top: int, cells: Cells, alive: bool) -> None:
    for cell in range(len(cells)):
        x, y = cells[cell, 0] - left, cells[cell, 1] - top
        at, bit = grid.present + y * grid.stride + (x >> 6), ONE << np.uint64(x & 63)
        grid.words[at] = grid.words[at] | bit if alive else grid.words[at] & ~bit
    fill_margin(grid)


@kernel
def write_rows(grid: Grid, rows: NDArray[np.uint8], left: int, top: int) -> None:
    """Add the live cells of packed rows, `left` and `top` sites in from the grid's corner."""
    for y in range(len(rows)):
        for half in range((grid.width + 31) >> 5):
            sites = np.uint64(packed_sites(rows, 32 * half - left, y))
            at = grid.present + (top + y) * grid.stride + (half >> 1)
            grid.words[at] |= sites << np.uint64(32 * (half & 1))
    fill_margin(grid)
