"""A finished sweep as tables."""

import csv
import io
import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from newlife.core.files import whole_file
from newlife.experiments.journal import Journal
from newlife.experiments.plan import Plan
from newlife.experiments.summary import Tally

_FORMULA_MARKS = "=", "+", "-", "@"
_ROWS_A_WRITE = 4096


def result_columns(plan: Plan) -> list[str]:
    return [*plan.axes, "seed", *plan.outcome_columns]


def result_rows(plan: Plan, journal: Journal) -> Iterator[list[Any]]:
    for first, outcomes in journal.stretches():
        combination, offset = divmod(first, plan.seeds)
        labels = plan.labels(combination).values()
        for seed, outcome in enumerate(outcomes, plan.first_seed + offset):
            yield [*labels, seed, *outcome]


def summarise(plan: Plan, journal: Journal) -> list[dict[str, Any]]:
    """A row for each combination."""
    summary = []
    groups = itertools.groupby(journal.stretches(), lambda stretch: stretch[0] // plan.seeds)
    for combination, stretches in groups:
        tally = Tally(plan.measures)
        for _, outcomes in stretches:
            tally.add(dict(zip(plan.outcome_columns, zip(*outcomes, strict=True), strict=True)))
        summary.append(plan.labels(combination) | tally.summary())
    return summary


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    lines = itertools.chain([columns], rows)
    with whole_file(path) as file:
        while chunk := list(itertools.islice(lines, _ROWS_A_WRITE)):
            text = io.StringIO()
            csv.writer(text, lineterminator="\n").writerows(
                [_inert(cell) if isinstance(cell, str) else cell for cell in row] for row in chunk
            )
            file.write(text.getvalue().encode(errors="replace"))


def _inert(text: str) -> str:
    """A spreadsheet takes what follows an apostrophe as text. `csv` may leave a CR unquoted."""
    text = text.replace("\r", "\n")
    return f"'{text}" if text.lstrip().startswith(_FORMULA_MARKS) else text
