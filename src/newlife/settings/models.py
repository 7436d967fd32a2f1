"""The settings of the two automata."""

import contextlib
import os
import re
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self

from newlife.core.errors import SettingError
from newlife.settings import values
from newlife.settings.base import CheckedModel, setting
from newlife.settings.goals import SPELLINGS, Goal, goal_text, parse_goal
from newlife.settings.life_limits import DEFAULT_MEMORY_LIMIT, MAX_LIFE_TIME, MIN_MEMORY_LIMIT
from newlife.settings.limits import (
    DEFAULT_STEPS,
    MAX_GENERATIONS,
    MAX_POPULATION,
    MAX_POPULATION_CAP,
    MAX_SIDE,
    MAX_SOUP_SITES,
    MAX_TIME,
)
from newlife.settings.pictures import PictureSettings
from newlife.settings.rule import MAX_GRID_SIDE, parse_rule
from newlife.settings.values import CUSTOM, optional, whole_number

DEFAULT_SIZE = 128, 128
DEFAULT_CELLS = 24
MIN_SIDE = 3
CODE_COUNTS = {"moore": 256, "von-neumann": 16}
WRITES = "flip", "xor", "keep"
MOVES = "priority", "select", "ant"
MEETINGS = "coincidence", "neighbors", "surroundings"

_MODEL_NAMES = "new-life", "life"
_MODEL_HELP = "The automaton, which is life where a pattern file or a rule is given."
_STEPS_HELP = (
    f"Alone, run exactly so many steps. With until, at most so many (default {DEFAULT_STEPS:,})."
)


def _field(value: Any) -> Any:
    """Its content is checked when it is read."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    # A file's name, too, may start with a bracket.
    with contextlib.suppress(ValueError):
        value = values.listed(value)
    return None if values.is_none(value) else value


def _density(value: Any) -> float:
    return float(values.share(value))


class Settings(CheckedModel):
    """What both automata have."""

    title: ClassVar[str]
    goals: ClassVar[tuple[str, ...]]
    changeable: ClassVar[tuple[str, ...]]
    """What can change once a universe exists. The others describe only its start."""
    most_steps: ClassVar[int]

    model: str = setting("new-life", _MODEL_HELP, choices=_MODEL_NAMES)
    size: tuple[int, int] | None = setting(
        None,
        "Width and height of the torus (default 128x128, or the field's own).",
        optional(values.size, MIN_SIDE, MAX_SIDE),
        "WxH",
    )
    density: float | None = setting(
        None,
        "The share of 1 bits in a random field (default 0; for a Life soup 0.5).",
        optional(_density),
        "F",
    )
    field: Any = setting(
        None, "Instead of density: a pattern or image file, or rows of 0 and 1.", _field, "FILE"
    )
    seed: int | None = setting(
        None,
        "Governs all randomness. When absent, one is drawn and reported.",
        optional(whole_number, 0, 2**63 - 1),
    )
    steps: int | None = setting(None, _STEPS_HELP, optional(whole_number, 0, MAX_TIME))
    until: str | None = setting(
        None,
        f"Stop at {', '.join(SPELLINGS.values())}. Without steps, the default is end.",
        optional(goal_text),
        "GOAL",
    )

    @property
    def goal(self) -> Goal | None:
        if self.until is None:
            return Goal("end") if self.steps is None else None
        return parse_goal(self.until)

    @property
    def step_limit(self) -> int:
        return DEFAULT_STEPS if self.steps is None else self.steps

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """These settings with some of the changeable ones replaced."""
        checked = self.check(changes)
        for name in changes:
            if name not in self.changeable and getattr(checked, name) != getattr(self, name):
                raise SettingError(
                    name,
                    "This universe has already begun, so it cannot change. "
                    f"These can: {', '.join(self.changeable)}.",
                )
        return self.model_copy(update={name: getattr(checked, name) for name in changes})

    def plain(self) -> dict[str, Any]:
        """As JSON would hold them."""
        return {name: _plain(value) for name, value in self}

    @classmethod
    def _unknown(cls, name: str) -> str:
        for other in MODELS.values():
            if name in other.model_fields:
                return f"It is a setting of {other.title}, but this is {cls.title}. Leave it out."
        if name in PictureSettings.model_fields:
            return f"It belongs to a run's outputs. Pass it to run(), or as --{name}."
        if name in ("vary", "seeds"):
            return "It belongs to a sweep. Run this file with: newlife sweep FILE --out DIR"
        return super()._unknown(name)

    def _check_together(self) -> None:
        if not isinstance(self, MODELS[self.model]):
            raise SettingError("model", f"This is {self.title}. Leave it out.")
        if self.field is not None and self.density is not None:
            raise SettingError("density", "A field is given too. Leave one of them out.")
        if self.goal and self.goal.name not in self.goals:
            known = ", ".join(SPELLINGS[name] for name in self.goals)
            raise SettingError("until", f"{self.title} has no goal {self.goal.name}. Use {known}.")


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value if value is None or isinstance(value, str | int | float) else CUSTOM


def _cells(value: Any) -> Any:
    """A list or an array is checked against the field, once that is known."""
    value = values.in_order(values.listed(value))
    if isinstance(value, list | tuple) or getattr(value, "shape", None):
        return value
    if isinstance(value, str) and re.fullmatch(r"\(?\d+, ?\d{1,2}\b.*", value):
        raise ValueError(f"{values.shown(value)} is not a list. Write it as [[x, y, code], ...].")
    return None if value is None else whole_number(value, 0, MAX_POPULATION)


def _function(built_in: tuple[str, ...]) -> Callable[[Any], Any]:
    return lambda value: value if callable(value) else values.choice(value, built_in)


def _max_population(value: Any) -> int | str:
    if values.is_none(value):
        return "none"
    return "auto" if value == "auto" else whole_number(value, 0, MAX_POPULATION_CAP)


class NewLifeSettings(Settings):
    title = "New Life"
    goals = "end", "population", "births", "codes", "has_code", "visit", "coverage"
    changeable = (
        *("write", "move", "meeting", "max_age", "max_births", "max_births_per_step"),
        *("max_population", "steps", "until"),
    )
    most_steps = MAX_TIME

    neighborhood: str = setting("moore", "Eight neighbours or four.", choices=tuple(CODE_COUNTS))
    cells: Any = setting(
        None, "So many at random (default 24), or [[x, y, code], ...].", _cells, "N|LIST"
    )
    write: Any = setting(
        "flip", "The bit that a cell leaves on its site.", _function(WRITES), choices=WRITES
    )
    move: Any = setting(
        "priority", "How a cell chooses its next site.", _function(MOVES), choices=MOVES
    )
    meeting: str = setting(
        "coincidence", "Cells meet on one site, or up to one or two apart.", choices=MEETINGS
    )
    max_age: int | None = setting(
        None, "Cells die at this age (default none).", optional(whole_number, 1, MAX_TIME)
    )
    max_births: int | None = setting(
        None, "Births allowed in all (default none).", optional(whole_number, 0, MAX_TIME)
    )
    max_births_per_step: int | None = setting(
        None, "Births allowed in one step (default none).", optional(whole_number, 0, MAX_TIME)
    )
    max_population: int | str = setting(
        "auto",
        "No births while so many live (default a 16th of the sites, and at least 16); or none.",
        _max_population,
    )


def _rule(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{values.shown(value)} is not a rule. Write it as text: B3/S23.")
    return str(parse_rule(value))


def _probability(value: Any) -> float:
    if value is None:
        return 1.0
    if not float(values.share(value)):
        raise ValueError("At 0 nothing would ever change. Use a number above 0, up to 1.")
    return float(values.share(value))


class LifeSettings(Settings):
    title = "Life"
    goals = "end", "settled", "population"
    changeable = (
        *("rule", "update_probability", "seed", "algorithm", "memory_limit"),
        *("max_generations", "steps", "until"),
    )
    most_steps = MAX_LIFE_TIME

    model: str = setting("life", _MODEL_HELP, choices=_MODEL_NAMES)
    size: tuple[int, int] | None = setting(
        None,
        "Width and height of a soup (default the rule's grid, or 128x128).",
        optional(values.size, 1, MAX_GRID_SIDE),
        "WxH",
    )
    steps: int | None = setting(None, _STEPS_HELP, optional(whole_number, 0, MAX_LIFE_TIME))
    rule: str | None = setting(
        None,
        "Rule and grid, such as B36/S23:T64,64 (default the pattern's own, or B3/S23).",
        optional(_rule),
        "RULE",
    )
    update_probability: float = setting(
        1.0, "The chance that a site updates in a step. Below 1 needs a grid.", _probability, "P"
    )
    algorithm: str = setting(
        "auto",
        "How the plane is computed. The results are the same.",
        choices=("auto", "tiles", "hashlife"),
    )
    memory_limit: int = setting(
        DEFAULT_MEMORY_LIMIT,
        f"The memory that HashLife may use, in MiB (default {DEFAULT_MEMORY_LIMIT:,}).",
        lambda value: whole_number(value, MIN_MEMORY_LIMIT, 2**20),
        "MIB",
    )
    max_generations: int = setting(
        MAX_GENERATIONS,
        f"How long to wait for a pattern to settle (default {MAX_GENERATIONS:,}).",
        lambda value: whole_number(value, 1, 10**9),
    )

    @property
    def step_limit(self) -> int:
        if self.steps is None and self.until == "settled":
            return self.max_generations
        return super().step_limit

    def engine_options(self) -> dict[str, Any]:
        names = "update_probability", "seed", "algorithm", "memory_limit"
        return {name: getattr(self, name) for name in names}

    def _check_together(self) -> None:
        super()._check_together()
        if self.size and self.field is not None:
            raise SettingError(
                "size",
                "In Life it is the size of a random soup, and a pattern is given. For a torus, "
                "set the rule, as in B3/S23:T{},{}.".format(*self.size),
            )
        if self.size and self.size[0] * self.size[1] > MAX_SOUP_SITES:
            raise SettingError("size", f"Use a soup of at most {MAX_SOUP_SITES:,} sites.")


MODELS: dict[str, type[Settings]] = {"new-life": NewLifeSettings, "life": LifeSettings}


def settings_class(given: Mapping[str, Any]) -> type[Settings]:
    """The model that the values name or, failing that, imply."""
    if "model" in given:
        try:
            return MODELS[values.choice(given["model"], MODELS)]
        except ValueError as error:
            raise SettingError("model", str(error)) from None
    return LifeSettings if {"rule", "update_probability"} & set(given) else NewLifeSettings


def check_settings(given: Mapping[str, Any]) -> Settings:
    return settings_class(given).check(given)


def overridden(base: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """A field replaces a density, and the other way round."""
    merged = {**base, **overrides}
    for name, rival in ("field", "density"), ("density", "field"):
        if name in overrides and rival not in overrides:
            merged.pop(rival, None)
    return merged
