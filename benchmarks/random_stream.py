"""The random stream beside PCG64: rate, `ent`, and dieharder's Diehard and STS tests.

    python benchmarks/random_stream.py rate
    python benchmarks/random_stream.py ent
    python benchmarks/random_stream.py dieharder

The exit status is 1 if dieharder fails the stream on a test that it rates as usable.
"""

import argparse
import collections
import contextlib
import csv
import subprocess
import sys
import timeit
from collections.abc import Callable

import numpy as np

import newlife

Reader = Callable[[int], bytes]
GENERATORS: dict[str, Callable[[int], Reader]] = {
    "newlife": lambda seed: newlife.RandomStream(seed).read,
    "PCG64": lambda seed: pcg64_reader(np.random.PCG64(seed)),
}
STREAMS = [("newlife", 1), ("newlife", 2), ("newlife", 3), ("PCG64", 1)]
TESTS = [*range(17), 100, 101, 102]
SUMS = 14
"""Dieharder marks it "Do Not Use"."""
SERIAL = 102
"""It gives 30 results, so one is often weak."""
BLOCK = 2**20


def pcg64_reader(source: np.random.PCG64) -> Reader:
    return lambda count: source.random_raw(count // 8).tobytes()


def rate() -> int:
    print("| generator | MB a second |\n|---|--:|")
    for name, begin in GENERATORS.items():
        read = begin(1)
        seconds = min(timeit.repeat(lambda read=read: read(BLOCK), number=32, repeat=5))
        print(f"| {name} | {32 * BLOCK / seconds / 1e6:,.0f} |")
    return 0


def ent() -> int:
    print("| stream | entropy | chi-square | mean | pi | serial correlation |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, seed in STREAMS:
        data = GENERATORS[name](seed)(64 * BLOCK)
        answer = subprocess.run(["ent", "-t"], input=data, capture_output=True, check=True)
        figures = answer.stdout.decode().splitlines()[1].split(",")[2:]
        print(f"| {name}, seed {seed} | {' | '.join(figures)} |")
    return 0


def run_dieharder(name: str, seed: int, test: int, samples: int = 100) -> list[list[str]]:
    """A row for each result: name, ntup, tsamples, psamples, p-value, assessment."""
    read = GENERATORS[name](seed)
    command = ["dieharder", "-g", "200", "-d", str(test), "-p", str(samples)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as run:
        with contextlib.suppress(BrokenPipeError):
            while True:
                run.stdin.write(read(BLOCK))
        lines = run.stdout.read().decode().splitlines()
    rows = ([cell.strip() for cell in row] for row in csv.reader(lines, delimiter="|"))
    results = [row for row in rows if row and row[-1] in ("PASSED", "WEAK", "FAILED")]
    if not results:
        sys.exit(f"dieharder gave no result for test {test}")
    return results


def described(results: list[list[str]]) -> str:
    if len(results) <= 2:
        marks = {"PASSED": "", "WEAK": " weak", "FAILED": " **failed**"}
        return ", ".join(f"{float(row[4]):.4f}{marks[row[5]]}" for row in results)
    counts = collections.Counter(row[5].lower() for row in results)
    return ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())


def dieharder() -> int:
    print(f"| test | {' | '.join(f'{name}, seed {seed}' for name, seed in STREAMS)} |")
    print("|---" * (len(STREAMS) + 1) + "|")
    failed, doubts = False, []
    for test in TESTS:
        results = [run_dieharder(name, seed, test) for name, seed in STREAMS]
        print(f"| {results[0][0][0]} | {' | '.join(map(described, results))} |", flush=True)
        for (name, seed), rows in zip(STREAMS, results, strict=True):
            failed |= name == "newlife" and test != SUMS and any("FAILED" in row for row in rows)
            if test != SERIAL and any("WEAK" in row for row in rows):
                doubts.append((name, seed, test))
    print("\n| weak test | stream | with ten times the samples |\n|---|---|---|")
    for name, seed, test in doubts:
        rows = run_dieharder(name, seed, test, samples=1000)
        print(f"| {rows[0][0]} | {name}, seed {seed} | {described(rows)} |", flush=True)
        failed |= name == "newlife" and test != SUMS and any("FAILED" in row for row in rows)
    return int(failed)


if __name__ == "__main__":
    parts = {"rate": rate, "ent": ent, "dieharder": dieharder}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=parts)
    sys.exit(parts[parser.parse_args().part]())
