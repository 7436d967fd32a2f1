"""Means and 95% intervals of the runs of one combination. Sums are exact, so order is no matter."""

import collections
import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from statistics import NormalDist
from typing import Any

ENDINGS = "goal", "extinct", "still", "cycle", "limit"
PARTS = "mean", "low", "high"

_Z = NormalDist().inv_cdf(0.975)
_FIRST_T = 12.706205, 4.302653, 3.182446, 2.776445, 2.570582

Estimate = tuple[float | None, float | None, float | None]
"""The `PARTS`."""


def student_t(freedom: int) -> float:
    """The 97.5% point, to within 0.0002: a table, and then the Cornish-Fisher series."""
    if freedom <= len(_FIRST_T):
        return _FIRST_T[freedom - 1]
    z = _Z
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))


class _Sums:
    def __init__(self) -> None:
        self.count = self.total = self.squares = 0

    def add(self, values: Sequence[int | None]) -> None:
        known = [value for value in values if value is not None]
        self.count += len(known)
        self.total += sum(known)
        self.squares += sum(value * value for value in known)

    def mean(self) -> Estimate:
        count = self.count
        if count < 2:
            return self.total / count if count else None, None, None
        # Life's times may be too large to square as floats.
        spread = Decimal(count * self.squares - self.total**2) / (count**2 * (count - 1))
        mean, margin = self.total / count, student_t(count - 1) * float(spread.sqrt())
        return mean, mean - margin, mean + margin

    def share(self) -> Estimate:
        """Wilson's interval, which stays honest when all runs agree."""
        if not self.count:
            return None, None, None
        share, weight = self.total / self.count, _Z**2 / self.count
        middle = (share + weight / 2) / (1 + weight)
        margin = math.sqrt(weight * (share * (1 - share) + weight / 4)) / (1 + weight)
        return share, middle - margin if share else 0.0, middle + margin if share < 1 else 1.0


class Tally:
    def __init__(self, measures: Sequence[str]) -> None:
        self._endings: collections.Counter[str | None] = collections.Counter()
        self._sums = {name: _Sums() for name in measures}

    def add(self, columns: Mapping[str, Sequence[Any]]) -> None:
        self._endings.update(columns["ending"])
        survived = [None if cells is None else min(cells, 1) for cells in columns["population"]]
        for name, sums in self._sums.items():
            sums.add(survived if name == "survival" else columns[name])

    def summary(self) -> dict[str, Any]:
        row: dict[str, Any] = {"runs": self._endings.total(), "errors": self._endings[None]}
        row |= {ending: self._endings[ending] for ending in ENDINGS}
        for name, sums in self._sums.items():
            if name == "first_birth":
                row["first_birth_runs"] = sums.count
            estimate = sums.share() if name == "survival" else sums.mean()
            row |= {f"{name}_{part}": value for part, value in zip(PARTS, estimate, strict=True)}
        return row
