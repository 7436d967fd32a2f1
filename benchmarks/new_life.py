"""New Life against plain C (new_life.c), side by side, on one thread. It needs `cc`.

    python benchmarks/new_life.py [lone|typical|sparse|crowd ...]

Both sides start from one state, with the population at its limit, and must end on one state.
Each time is the least of several, taken in turns. Ours is all of `run(steps)`; C's leaves out
the building of its move table. The exit status is 1 if a target is missed.
"""

import ctypes
import itertools
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

import newlife

NEIGHBORS = {"moore": 8, "von-neumann": 4}


class Job(NamedTuple):
    name: str
    sizes: list[tuple[int, int]]
    cells: int
    steps: int
    target: float
    repeats: int


JOBS = [
    Job("lone", [(1024, 1024), (1000, 1031)], 1, 10_000_000, 2, 5),
    Job("typical", [(256, 256), (250, 263)], 4096, 4000, 2, 7),
    Job("sparse", [(16384, 16384), (16000, 16411)], 1000, 10_000, 2, 2),
    Job("crowd", [(4096, 4096), (4000, 4201)], 1_000_000, 40, 10, 2),
]


def build_baseline(folder: str) -> ctypes.CDLL:
    source, library = Path(__file__).with_suffix(".c"), f"{folder}/new_life.so"
    subprocess.run(
        ["cc", "-O3", "-march=native", "-shared", "-fPIC", source, "-o", library], check=True
    )
    return ctypes.CDLL(library)


def rows_of(universe: newlife.NewLife) -> np.ndarray:
    return np.stack([universe.cells[name] for name in ("x", "y", "code")], axis=1)


def run_c(baseline: ctypes.CDLL, start: newlife.NewLife, steps: int) -> tuple:
    """Seconds, cell moves, the field and the cells."""
    limit, moves = start.settings.max_population, ctypes.c_int64()
    field, cells = start.field.copy(), np.zeros((limit, 3), np.int32)
    cells[: start.population] = rows_of(start)
    shape = *start.size, NEIGHBORS[start.settings.neighborhood]
    counts = start.population, limit, ctypes.c_int64(steps), ctypes.byref(moves)
    began = time.perf_counter()
    population = baseline.run(field.ctypes, *shape, cells.ctypes, *counts)
    return time.perf_counter() - began, moves.value, field, cells[:population]


def compare(baseline: ctypes.CDLL, job: Job, size: tuple[int, int], neighborhood: str) -> bool:
    start = newlife.NewLife(
        size=size, neighborhood=neighborhood, density=0.5, seed=1,
        cells=job.cells, max_population=job.cells,
    )  # fmt: skip
    start.copy().run(1)
    ours, theirs, setups = [], [], []
    for _ in range(job.repeats):
        universe, began = start.copy(), time.perf_counter()
        universe.run(job.steps)
        ours.append(time.perf_counter() - began)
        setups.append(run_c(baseline, start, 0)[0])
        seconds, moves, field, cells = run_c(baseline, start, job.steps)
        theirs.append(seconds)
        if not (np.array_equal(field, universe.field) and np.array_equal(cells, rows_of(universe))):
            raise SystemExit(f"{job.name}: the two sides disagree")
    our_time, their_time = min(ours), min(theirs) - min(setups)
    ratio = their_time / our_time
    print(
        f"{job.name:8} {size[0]:>5}x{size[1]:<5} {neighborhood:12} ns a move: "
        f"{our_time / moves * 1e9:5.1f} against {their_time / moves * 1e9:5.1f}  {ratio:5.2f}x"
        + ("" if ratio >= job.target else f"  MISSES {job.target}x"),
        flush=True,
    )
    return ratio >= job.target


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        baseline = build_baseline(folder)
        met = [
            compare(baseline, job, size, neighborhood)
            for job in JOBS
            if job.name in (sys.argv[1:] or [job.name])
            for size, neighborhood in itertools.product(job.sizes, NEIGHBORS)
        ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
