"""Handing a sweep's runs to workers, in batches that suit their length."""

import collections
import functools
import queue
from collections.abc import Iterator
from concurrent.futures import Future
from typing import Any

from newlife.experiments.plan import Plan
from newlife.experiments.pools import Pool
from newlife.experiments.trials import BATCH_SECONDS, Batch, Outcome, run_batch

_BATCHES_A_WORKER = 2
_LARGEST_BATCH = 2000
_SECONDS_BETWEEN_LOOKS = 0.25
_WORKER_DIED = "Its worker died each time it was tried, most likely for want of memory."


def dispatch(plan: Plan, missing: list[range], pool: Pool) -> Iterator[tuple[int, list[Outcome]]]:
    """Yields outcomes as they come in, each stretch with the number of its first run.

    None waits for an earlier one, so a slow run neither idles the workers nor puts others at risk.
    """
    waiting, size = collections.deque(missing), 1
    in_flight: dict[Future[Any], tuple[range, Batch]] = {}
    finished: queue.SimpleQueue[Future[Any]] = queue.SimpleQueue()
    portable = functools.lru_cache(maxsize=2)(plan.portable)
    while waiting or in_flight:
        while waiting and len(in_flight) < _BATCHES_A_WORKER * max(pool.size(), 1):
            runs = waiting.popleft()
            combination, offset = divmod(runs.start, plan.seeds)
            count, seed = min(size, len(runs), plan.seeds - offset), plan.first_seed + offset
            if runs[count:]:
                waiting.appendleft(runs[count:])
            batch = Batch(portable(combination), range(seed, seed + count), plan.outcome_columns)
            future = pool.executor.submit(run_batch, batch)
            in_flight[future] = runs[:count], batch
            future.add_done_callback(finished.put)
        try:
            future = finished.get(timeout=_SECONDS_BETWEEN_LOOKS)
        except queue.Empty:
            # A cluster may have grown, or gone.
            pool.size()
            continue
        runs, batch = in_flight.pop(future)
        try:
            outcomes, seconds = future.result()
        except pool.lost:
            if len(runs) > 1:
                # Tried alone, only the run that is to blame fails.
                waiting.extendleft(range(run, run + 1) for run in reversed(runs))
                continue
            outcomes, seconds = [batch.failed(_WORKER_DIED)], BATCH_SECONDS
        if unfinished := runs[len(outcomes) :]:
            waiting.appendleft(unfinished)
        # Aiming at half the allowance, a batch is seldom cut short.
        fitting = len(outcomes) * BATCH_SECONDS / 2 / max(seconds, 1e-6)
        size = int(min(max(fitting, 1), _LARGEST_BATCH))
        yield runs.start, outcomes
