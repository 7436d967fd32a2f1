"""Reading and writing pattern files, against `bgolly`.

python benchmarks/formats.py [FOLDER]

FOLDER, if given, holds pattern files: each is read, and the times are summed up by suffix.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from golly import run_golly
from timing import least_time

from newlife.core.errors import InputError
from newlife.core.pattern import Cells, Pattern
from newlife.formats import apgcode
from newlife.formats.patterns import PATTERN_SUFFIXES, read_pattern, write_pattern

REPEATS = 5


def soup(side: int, density: float) -> Cells:
    live = np.random.default_rng(1).random((side, side), np.float32) < density
    return np.ascontiguousarray(np.argwhere(live)[:, ::-1])


def content(cells: Cells, suffix: str) -> bytes:
    if suffix == ".lif":
        return ("#Life 1.06\n" + "".join(f"{x} {y}\n" for x, y in cells.tolist())).encode()
    return write_pattern(Pattern(cells), suffix)


def report(work: str, ours: float, theirs: float) -> None:
    print(f"| {work} | {ours * 1e3:.1f} ms | {theirs * 1e3:.1f} ms | {theirs / ours:.1f}x |")


def algorithm_for(file: Path) -> str:
    return "HashLife" if file.suffix == ".mc" else "QuickLife"


def compare_reading(title: str, cells: Cells, file: Path) -> None:
    file.write_bytes(content(cells, "".join(file.suffixes)))
    assert np.array_equal(read_pattern(file.read_bytes(), file.name).cells, cells)
    runs = [run_golly(file, 1, algorithm_for(file)) for _ in range(REPEATS)]
    load = ["bgolly", "-a", algorithm_for(file), "-m", "0", file]
    counted = subprocess.check_output(load, text=True).split()[-1]
    assert int(counted.replace(",", "")) == len(cells)
    ours = least_time(lambda: read_pattern(file.read_bytes(), file.name), REPEATS)
    report(f"read {title}, `{''.join(file.suffixes)}`", ours, min(run.load_seconds for run in runs))


def compare_writing(title: str, file: Path) -> None:
    """Golly's time is that of loading and saving, less that of loading."""
    pattern = read_pattern(file.read_bytes(), file.name)
    load = ["bgolly", "-a", algorithm_for(file), "-m", "0"]
    save = [*load, "-o", file.with_stem("saved")]
    ours = least_time(lambda: file.write_bytes(write_pattern(pattern, file.suffix)), REPEATS)
    both = least_time(
        lambda: subprocess.run([*save, file], capture_output=True, check=True), REPEATS
    )
    alone = least_time(
        lambda: subprocess.run([*load, file], capture_output=True, check=True), REPEATS
    )
    report(f"write {title}, `{file.suffix}`", ours, both - alone)


def time_apgcodes() -> None:
    for side in (4, 32, 1024):
        cells = soup(side, 0.5)
        seconds = least_time(lambda cells=cells: apgcode.encode([cells], "xp2"), REPEATS)
        print(f"apgcode of {len(cells):,} cells: {seconds * 1e3:.3f} ms")


def time_folder(folder: Path) -> None:
    times = defaultdict(list)
    for file in folder.rglob("*"):
        if file.name.endswith(PATTERN_SUFFIXES):
            data, start = file.read_bytes(), time.perf_counter()
            try:
                read_pattern(data, file.name)
            except InputError:
                continue
            times[file.suffix].append(time.perf_counter() - start)
    for suffix, seconds in sorted(times.items()):
        median = statistics.median(seconds) * 1e6
        print(f"{len(seconds):,} {suffix} files: median {median:.0f} µs, {sum(seconds):.2f} s")


def main() -> None:
    dense, sparse = soup(2048, 0.5), soup(8192, 0.005)
    print("| work | newlife | bgolly | speed |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for suffix in (".rle", ".rle.gz", ".cells", ".lif", ".mc"):
            compare_reading("the soup", dense, folder / f"soup{suffix}")
        compare_reading("the dust", sparse, folder / "dust.rle")
        compare_writing("the soup", folder / "soup.rle")
        compare_writing("the soup", folder / "soup.mc")
        compare_writing("the dust", folder / "dust.rle")
    time_apgcodes()
    if len(sys.argv) > 1:
        time_folder(Path(sys.argv[1]))


if __name__ == "__main__":
    main()
