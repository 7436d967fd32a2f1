"""What a sweep file holds besides an automaton's settings."""

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any

from newlife.core.errors import SettingError
from newlife.settings import values
from newlife.settings.base import CheckedModel, setting

MAX_COMBINATIONS = 100_000
MAX_SEEDS = 10**9
MAX_BEST = 999

MEASURES = "time", "population", "peak_population", "survival", "births", "first_birth", "codes"
"""What a summary gives a mean of."""
NEW_LIFE_MEASURES = MEASURES[-3:]

_FIXED = {
    "seed": "Set seeds = N, and seed for the first of them.",
    "model": "Make a sweep for each automaton.",
    "seeds": "Move it above the line [vary].",
    "plot": "Move it above the line [vary].",
}


def _axes(table: Any) -> dict[str, list[Any]]:
    if not isinstance(table, Mapping):
        raise ValueError(
            "It is not a table. Write [vary], and under it lines like cells = [8, 16]."
        )
    axes = {str(name): _axis(name, axis) for name, axis in table.items()}
    if math.prod(map(len, axes.values())) > MAX_COMBINATIONS:
        raise ValueError(f"It is past the limit of {MAX_COMBINATIONS:,} combinations. Vary less.")
    return axes


def _axis(name: str, axis: Any) -> list[Any]:
    if name in _FIXED:
        raise ValueError(f"{name} cannot vary. {_FIXED[name]}")
    if isinstance(axis, str | bytes | Mapping) or not isinstance(axis, Iterable):
        raise ValueError(
            f"{values.shown(name)} is not a list. Put its values in brackets or, to keep it "
            "fixed, move it above the line [vary]."
        )
    if not (listed := list(itertools.islice(axis, MAX_COMBINATIONS + 1))):
        raise ValueError(f"{values.shown(name)} has no values. List some, or leave it out.")
    return listed


def _measures(names: Any) -> tuple[str, ...]:
    listed = names if isinstance(names, list | tuple) else str(names).split(",")
    measures = tuple(dict.fromkeys(str(name).strip().replace("-", "_") for name in listed))
    for name in measures:
        if name not in MEASURES:
            mend = values.suggestion(name, MEASURES)
            raise ValueError(f"{values.shown(name)} is not a measure. {mend}")
    return measures


class SweepSettings(CheckedModel):
    seeds: int = setting(
        1,
        "Runs for each combination, with the seeds seed, seed + 1, ... (default 1, from 0).",
        lambda value: values.whole_number(value, 1, MAX_SEEDS),
    )
    plot: tuple[str, ...] = setting(
        (), f"The panels of the plot, from {', '.join(MEASURES)}.", _measures, "A,B"
    )
    vary: Mapping[str, list[Any]] = setting({}, "The values of each setting that varies.", _axes)


def one_run(stated: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """A file's settings less those of a sweep, if the overrides pick one of its rows."""
    if not {"vary", "seeds"} & set(stated):
        return dict(stated)
    varied = stated.get("vary")
    names = [*(varied if isinstance(varied, Mapping) else ()), "seed"]
    if not set(names) <= set(overrides):
        options = ", ".join(f"--{name[:60].replace('_', '-')}" for name in names)
        raise SettingError(
            "vary" if "vary" in stated else "seeds",
            "It belongs to a sweep. Run this file with: newlife sweep FILE --out DIR. "
            f"Or, to repeat one row, give {options}.",
        )
    return {name: value for name, value in stated.items() if name not in SweepSettings.model_fields}
