"""The speed of `classify` and of the census: python benchmarks/figures.py [FILE...]

The files, or else Life's built-in examples, are classified by one command.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from golly import run_golly

import newlife
from newlife.settings.files import examples

SOUPS = 20_000
GOLLY_SOUPS = 1000
GOLLY_GENERATIONS = 6000
SEED = 2027
RUNS = 30

_COMMAND = str(Path(sys.executable).with_name("newlife"))
# Reads the peak of a fresh process, which Linux gives in KiB.
_MEMORY = (
    "import newlife, re; newlife.census_soups({}, seed=1);"
    r"print(re.search(r'VmHWM:\s*(\d+)', open('/proc/self/status').read())[1])"
)


def call(*command: str) -> tuple[float, str]:
    start = time.perf_counter()
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return time.perf_counter() - start, output


def time_classify(sources: list[str]) -> None:
    classify = _COMMAND, "classify", "--json", *sources
    run = _COMMAND, "run", "glider", "--steps", "10"
    call(*classify), call(*run)
    seconds, rows = call(*classify)
    runs = sum(call(*run)[0] for _ in range(RUNS))
    unknown = sum(json.loads(row)["kind"] == "unknown" for row in rows.splitlines())
    print(f"classify, {len(sources)} sources ({unknown} unknown): {seconds:.2f} s")
    print(f"{RUNS} small runs: {runs:.2f} s, {runs / seconds:.1f}x as long")


def golly_seconds_per_soup() -> float:
    """By Golly's own clock, which leaves out starting the program and loading the soup."""
    with tempfile.TemporaryDirectory() as folder:
        path, seconds = Path(folder, "soup.rle"), 0.0
        for number in range(GOLLY_SOUPS):
            newlife.soup(number, seed=SEED).save(path)
            seconds += run_golly(path, GOLLY_GENERATIONS).seconds
    return seconds / GOLLY_SOUPS


def time_census() -> None:
    golly = golly_seconds_per_soup()
    print(f"bgolly, {GOLLY_GENERATIONS:,} generations: {1 / golly:,.0f} soups a second")
    newlife.census_soups(100, seed=SEED)
    for soups, workers in (GOLLY_SOUPS, 1), (SOUPS, 1), (SOUPS, 2):
        start = time.perf_counter()
        newlife.census_soups(soups, seed=SEED, workers=workers)
        rate = soups / (time.perf_counter() - start)
        print(f"census of {soups:,}, workers={workers}: {rate:,.0f} a second, {rate * golly:.1f}x")


def measure_memory() -> None:
    for soups in 10_000, 200_000:
        peak = int(call(sys.executable, "-c", _MEMORY.format(soups))[1])
        print(f"census of {soups:,}: peak memory {peak / 1024:.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", metavar="FILE")
    built_in = [each.name for each in examples() if each.model == "life" and not each.is_sweep]
    time_classify(parser.parse_args().files or built_in)
    time_census()
    measure_memory()


if __name__ == "__main__":
    main()
