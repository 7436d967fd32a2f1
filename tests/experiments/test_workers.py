import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from newlife.experiments import dispatch as dispatching
from newlife.experiments.plan import Plan
from newlife.experiments.pools import Pool
from newlife.experiments.trials import run_batch
from newlife.experiments.workers import LocalWorkers, WorkerLostError, is_abandoned


def wait_for_shutdown():
    while not is_abandoned():
        time.sleep(0.01)
    return "released"


def test_a_process_that_dies_is_replaced():
    with LocalWorkers(2, preload="os") as workers:
        blocker = workers.submit(wait_for_shutdown)
        first = workers.submit(os.getpid).result(60)
        with pytest.raises(ZeroDivisionError):
            workers.submit(divmod, 1, 0).result(60)
        with pytest.raises(WorkerLostError):
            workers.submit(os._exit, 1).result(60)
        assert len({os.getpid(), first, workers.submit(os.getpid).result(60)}) == 3
    assert blocker.result(60) == "released"


def outcomes_of(monkeypatch, work):
    monkeypatch.setattr(dispatching, "run_batch", work)
    plan = Plan(None, {"size": 9, "steps": 2, "seeds": 200})
    with ThreadPoolExecutor(2) as executor:
        stretches = dispatching.dispatch(plan, [range(200)], Pool(executor, lambda: 2))
        return [pair for first, each in stretches for pair in enumerate(each, first)]


def test_only_the_run_that_kills_its_workers_fails(monkeypatch):
    def work(batch):
        if 50 in batch.seeds:
            raise WorkerLostError
        return run_batch(batch)

    outcomes = outcomes_of(monkeypatch, work)
    assert sorted(run for run, _ in outcomes) == list(range(200))
    assert [run for run, outcome in outcomes if outcome[0] is None] == [50]


def test_a_batch_cut_short_is_finished_later(monkeypatch):
    outcomes = outcomes_of(monkeypatch, lambda batch: ([[seed] for seed in batch.seeds[:3]], 0))
    assert sorted(outcomes) == [(run, [run]) for run in range(200)]
