"""The benchmarks' stopwatch."""

import time
from collections.abc import Callable


def least_time(action: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return min(times)
