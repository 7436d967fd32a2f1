"""An executor for jobs that are bound by Python, on this machine's cores.

One worker is a thread of this process, so work begins at once. The others are processes, which
join in when they have loaded. They are not `multiprocessing`'s, for those run the user's script
again as they start, and outlive a parent that is killed.
"""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any, TypeVar

Result = TypeVar("Result")

_SECONDS_ALONE = 0.2
"""Work that is over sooner starts no process."""
_ATTEMPTS = 2
_this_thread = threading.local()


class WorkerLostError(Exception):
    """A job's worker died, each time that it was tried."""


def is_abandoned() -> bool:
    """Whether nobody waits any longer for the job that asks. A thread cannot be killed."""
    return hasattr(_this_thread, "closed") and _this_thread.closed.is_set()


class LocalWorkers(Executor):
    """Shutting it down abandons all jobs. The processes import `preload` before they take any."""

    def __init__(self, count: int, preload: str) -> None:
        self._jobs: queue.SimpleQueue[tuple[Future[Any], Any] | None] = queue.SimpleQueue()
        self._closed, self._preload = threading.Event(), preload
        self._processes: set[subprocess.Popen[bytes]] = set()
        self._count = count
        for serve in [self._serve_here] + [self._serve_by_process] * (count - 1):
            threading.Thread(target=serve, daemon=True).start()

    def submit(self, fn: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Future[Result]:
        future: Future[Result] = Future()
        self._jobs.put((future, (fn, args, kwargs)))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._closed.set()
        for _ in range(self._count):
            self._jobs.put(None)
        for process in list(self._processes):
            process.kill()

    def _serve_here(self) -> None:
        _this_thread.closed = self._closed
        while (job := self._jobs.get()) and not self._closed.is_set():
            _settle(job[0], _attempt(*job[1]))

    def _serve_by_process(self) -> None:
        self._closed.wait(_SECONDS_ALONE)
        job, deaths = None, 0
        while not self._closed.is_set():
            try:
                with self._start() as process, contextlib.ExitStack() as stack:
                    self._processes.add(process)
                    stack.callback(self._processes.discard, process)
                    stack.callback(process.kill)
                    assert process.stdin
                    assert process.stdout
                    pickle.load(process.stdout)
                    while not self._closed.is_set() and (job := job or self._jobs.get()):
                        pickle.dump(job[1], process.stdin)
                        process.stdin.flush()
                        _settle(job[0], pickle.load(process.stdout))
                        job, deaths = None, 0
            except (OSError, EOFError, pickle.UnpicklingError):
                if job is None:
                    # It could not even start. The other workers do its share.
                    return
                if (deaths := deaths + 1) == _ATTEMPTS:
                    job[0].set_exception(WorkerLostError())
                    job, deaths = None, 0

    def _start(self) -> subprocess.Popen[bytes]:
        # In a process group of its own, it is out of reach of the terminal's Ctrl-C.
        return subprocess.Popen(
            [sys.executable, "-Pc", f"import {self._preload}, {__name__} as it; it.work()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            process_group=0,
        )


def _attempt(function: Callable[..., Any], args: Any, kwargs: Any) -> tuple[Any, Any]:
    try:
        return function(*args, **kwargs), None
    except BaseException as error:
        return None, error


def _settle(future: Future[Any], answer: tuple[Any, Any]) -> None:
    result, error = answer
    if error is None:
        future.set_result(result)
    else:
        future.set_exception(error)


def work() -> None:
    """A process's life: say that it is ready, then answer jobs until its parent is gone."""
    jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                jobs.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    answer = None
    try:
        while True:
            pickle.dump(answer, sys.stdout.buffer)
            sys.stdout.buffer.flush()
            answer = _attempt(*jobs.get())
    except BrokenPipeError:
        os._exit(0)
