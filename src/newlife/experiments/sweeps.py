"""A sweep: every combination of some settings, times every seed."""

import contextlib
import functools
import os
import tempfile
import warnings
from collections.abc import Callable, Generator
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from newlife.core.errors import InputError, OutputError, SettingError
from newlife.core.files import Output, PathLike, whole_file
from newlife.experiments import tables
from newlife.experiments.best import ranked, save_start
from newlife.experiments.dispatch import dispatch
from newlife.experiments.executors import worker_count
from newlife.experiments.journal import FILE_NAME, Journal, open_journal
from newlife.experiments.plan import Plan
from newlife.experiments.pools import Pool, cluster_pool, local_pool
from newlife.experiments.trials import Batch, Outcome, run_batch
from newlife.render.plots import save_figure
from newlife.render.sweeps import sweep_figure
from newlife.settings.sweeps import MAX_BEST
from newlife.settings.values import whole_setting

RESULTS, SUMMARY, PLOT, BEST = "results.csv", "summary.csv", "plot.png", "best"


class SweepInterrupted(KeyboardInterrupt):
    """Ctrl-C stopped a sweep. Its folder keeps the runs that are `done`."""

    def __init__(self, done: int, runs: int) -> None:
        super().__init__(done, runs)
        self.done, self.runs = done, runs


class Sweep:
    """A finished sweep. `pandas.DataFrame` takes its `rows` and its `summary` as they are."""

    def __init__(self, plan: Plan, folder: Path, journal: Journal, resumed: int) -> None:
        self._plan = plan
        self._reopen = functools.partial(open_journal, folder.absolute(), plan.identity())
        self._scratch: object = None
        self.folder, self.runs, self.varied = folder, plan.runs, tuple(plan.axes)
        self.has_goal = bool(plan.goals)
        """If so, the ending `limit` means that a run was cut short."""
        self.measures = plan.plot or _telling_measures(plan.goals)
        """Those that the plot shows."""
        self.resumed = resumed
        """How many runs the folder held already."""
        self.summary = tables.summarise(plan, journal)
        """A dict for each combination, as in summary.csv."""
        self.best: list[Path] = []
        """The starts that were saved, best first."""

    @functools.cached_property
    def rows(self) -> list[dict[str, Any]]:
        """A dict for each run, as in results.csv. They are read when first asked for."""
        columns = tables.result_columns(self._plan)
        with self._reopen() as journal:
            rows = tables.result_rows(self._plan, journal)
            return [dict(zip(columns, row, strict=True)) for row in rows]

    def __repr__(self) -> str:
        return f"<Sweep of {self.runs:,} runs in {self.folder}>"

    def _repr_png_(self) -> bytes:
        return (self.folder / PLOT).read_bytes()


def sweep(
    source: PathLike | None = None,
    /,
    out: PathLike | None = None,
    *,
    workers: int | None = None,
    cluster: str | None = None,
    executor: Executor | None = None,
    best: int | None = None,
    longest: bool = False,
    progress: Callable[[int, int], None] | None = None,
    **settings: Any,
) -> Sweep:
    """Run every combination of `vary`, a dict of lists, with each of so many `seeds`.

    The source is a sweep file or an example's name, and keywords override it. The folder `out`
    gets the tables and the plot, and the same call resumes there; without one they last as long
    as the result does. The rows do not depend on where they are run: on `workers` (by default one
    for each core), on the Dask scheduler at `cluster`, or on an `executor` of so many `workers`.
    `best` saves so many starts: those that reached the goal soonest, or lasted `longest`.
    `progress` is told the runs done, and their number.
    """
    if cluster is not None and (workers is not None or executor):
        raise SettingError("cluster", "It has its own workers. Leave out workers and executor.")
    count, best, plan = worker_count(workers), _best_count(best, longest), Plan(source, settings)
    plan.validate()
    if best and not plan.goals:
        raise SettingError("best", "With steps alone, all runs last alike. Set until too.")
    scratch = tempfile.TemporaryDirectory(prefix="newlife-") if out is None else None
    folder = _prepared(scratch.name if scratch else out)
    with open_journal(folder, plan.identity()) as journal:
        missing = journal.missing(plan.runs)
        done = resumed = plan.runs - sum(map(len, missing))
        try:
            with contextlib.closing(_run(plan, missing, count, cluster, executor)) as stretches:
                for first, outcomes in stretches:
                    journal.add(first, outcomes)
                    done += len(outcomes)
                    if progress:
                        progress(done, plan.runs)
            result = Sweep(plan, folder, journal, resumed)
            _write(result, plan, journal)
            if best:
                result.best = _save_best(plan, journal, folder / BEST, best, longest)
        except KeyboardInterrupt:
            raise SweepInterrupted(done, plan.runs) from None
    result._scratch = scratch
    return result


def _best_count(best: Any, longest: bool) -> int:
    if longest and best is None:
        raise SettingError("longest", "It says which starts are best. Give best too: how many.")
    return 0 if best is None else whole_setting("best", best, 1, MAX_BEST)


def _telling_measures(goals: set[str]) -> tuple[str, ...]:
    if goals & {"end", "settled"}:
        return "time", "population"
    return ("time",) if goals else ("population",)


def _prepared(out: Any) -> Path:
    """Make the folder, and see that its files can be written and are nobody else's."""
    folder = Path(os.path.expanduser(out))  # noqa: PTH111
    try:
        folder.mkdir(parents=True, exist_ok=True)
        taken = [name for name in (RESULTS, SUMMARY, PLOT, BEST) if (folder / name).exists()]
        if taken and not (folder / FILE_NAME).exists():
            raise InputError(
                f"{folder} holds a {taken[0]} that is not this sweep's. Choose another folder."
            )
    except OSError as error:
        cause = "It is a file" if isinstance(error, FileExistsError) else error.strerror
        raise OutputError(f"Cannot make the folder {out}: {cause}. Choose another.") from None
    for name in RESULTS, SUMMARY, PLOT:
        with Output(folder / name):
            pass
    return folder


def _run(
    plan: Plan, missing: list[range], workers: int, cluster: str | None, executor: Executor | None
) -> Generator[tuple[int, list[Outcome]], None, None]:
    if not missing:
        return
    place: contextlib.AbstractContextManager[Pool]
    if executor:
        place = contextlib.nullcontext(Pool(executor, lambda: workers))
    elif cluster is not None:
        place = cluster_pool(cluster)
    else:
        # Kernels are compiled once, here, and not by every process.
        run_batch(Batch(plan.portable(0).model_copy(update={"steps": 1}), range(1), ()))
        place = local_pool(min(workers, sum(map(len, missing))))
    with place as pool:
        yield from dispatch(plan, missing, pool)


def _write(result: Sweep, plan: Plan, journal: Journal) -> None:
    folder, summary = result.folder, result.summary
    rows = tables.result_rows(plan, journal)
    tables.write_csv(folder / RESULTS, tables.result_columns(plan), rows)
    tables.write_csv(folder / SUMMARY, list(summary[0]), (row.values() for row in summary))
    figure = sweep_figure(summary, result.varied, result.measures, result.has_goal)
    with whole_file(folder / PLOT) as file:
        save_figure(figure, file, ".png")


def _save_best(plan: Plan, journal: Journal, folder: Path, count: int, longest: bool) -> list[Path]:
    winners, kind = ranked(plan, journal, count, longest), "longest" if longest else "soonest"
    if len(winners) < count:
        which = "finished" if longest else "reached the goal"
        warnings.warn(f"Only {len(winners):,} of the runs {which}.", stacklevel=3)
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise OutputError(f"Cannot make {folder}: {error.strerror}. Move it away.") from None
    return [
        save_start(
            plan.settings(*divmod(run, plan.seeds)),
            folder / f"{kind}-{place:03}",
            f"Row {run + 1} of {RESULTS}: {ending} at time {time}.",
        )
        for place, (time, run, ending) in enumerate(winners, 1)
    ]
