"""What a run reports."""

from dataclasses import dataclass, field, fields
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True)
class Report:
    model: str
    version: str
    time: int
    population: int
    births: int | None
    """In the universe's whole life; None for Life."""
    ending: str | None
    """`extinct`, `still`, `cycle`, `goal` or `limit`; None if the run was interrupted."""
    since: int | None
    period: int | None
    settings: dict[str, Any] = field(repr=False)
    history: NDArray[Any] | None = field(default=None, repr=False, compare=False)
    """A structured array, if the run was given `history=True`."""
    lineage: NDArray[Any] | None = field(default=None, repr=False, compare=False)

    def as_dict(self) -> dict[str, Any]:
        """What `newlife run --json` prints."""
        return {each.name: getattr(self, each.name) for each in fields(self) if each.compare}


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run at a whole step. Its outputs have been written."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report
