"""Timing `bgolly`, the batch program of Golly (Debian's package `golly`)."""

import re
import subprocess
from pathlib import Path
from typing import NamedTuple

_REPORT = re.compile(r"^(\S+) pop ([\d,]+)$", re.MULTILINE)


class GollyRun(NamedTuple):
    load_seconds: float
    seconds: float
    """Without the time to load."""
    population: int


def run_golly(pattern: Path, generations: int, algorithm: str = "QuickLife") -> GollyRun:
    """Run `bgolly -m N -i N` on a file, and read the times from its own clock."""
    steps = ["-m", str(generations), "-i", str(generations)]
    memory = ["-M", "4000"] if algorithm == "HashLife" else []
    command = ["bgolly", "--benchmark", "-a", algorithm, *memory, *steps, str(pattern)]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    reports = _REPORT.findall(output)
    loaded, (finished, population) = float(reports[0][0]), reports[-1]
    return GollyRun(loaded, float(finished) - loaded, int(population.replace(",", "")))
