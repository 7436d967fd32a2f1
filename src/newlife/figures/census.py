"""Counting the objects that a pattern settles into."""

import dataclasses
from typing import Any

from newlife.core.pattern import Cells
from newlife.figures.budget import Cancelled, GaveUpError
from newlife.figures.naming import count_objects
from newlife.figures.settling import Growing, find_fate, start_history
from newlife.settings.rule import Rule


@dataclasses.dataclass(frozen=True)
class Census:
    """The objects that a pattern, or many soups, settle into. What does not apply is None."""

    soups: int | None
    objects: dict[str, int]
    """From apgcode to count, commonest first."""
    unresolved: int
    """The soups not shown to settle, whose objects are not counted. For a pattern, 0 or 1."""
    rule: str
    lifespan: int | None = None
    """The pattern's, or the longest of any soup."""
    reason: str | None = None
    """Why a pattern is unresolved."""
    seed: int | None = None
    longest_soup: int | None = None
    """The number of the first soup with that lifespan. Soups are numbered from 0."""
    first_soups: dict[str, int] | None = None
    """For each apgcode, the number of the first soup that left it."""
    unresolved_soups: list[int] | None = None
    """The numbers of the first few."""

    @property
    def total(self) -> int:
        return sum(self.objects.values())

    def as_dict(self) -> dict[str, Any]:
        """What `newlife census --json` prints."""
        return dataclasses.asdict(self)


def census_of_cells(
    rule: Rule, cells: Cells, max_generations: int, cancelled: Cancelled | None = None
) -> Census:
    history = start_history(rule, cells, max_generations, cancelled)
    try:
        fate = find_fate(history)
        if isinstance(fate, Growing):
            raise GaveUpError(f"it is a {fate.mechanism.kind}, and never settles")
        objects = count_objects(rule, fate.parts.pieces(), history.budget)
    except GaveUpError as reason:
        return Census(None, {}, 1, str(rule), reason=str(reason))
    return Census(None, objects, 0, str(rule), fate.lifespan)
