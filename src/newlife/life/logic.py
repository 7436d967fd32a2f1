"""Life's rule as logic on words, which hold one site in each bit.

Grids and tiles share this one definition. It needs only `&`, `|`, `^` and `~`, so it runs on
integers and NumPy arrays as well as on the vectors from which kernels are built.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, Protocol, Self, TypeVar


class Bits(Protocol):
    def __and__(self, other: Self, /) -> Self: ...
    def __or__(self, other: Self, /) -> Self: ...
    def __xor__(self, other: Self, /) -> Self: ...
    def __invert__(self) -> Self: ...


Word = TypeVar("Word", bound=Bits)


class Fates(NamedTuple, Generic[Word]):
    """A rule as data: for each count of neighbours from 0, a word of all ones or all zeros."""

    dead: Sequence[Word]
    """What becomes of a dead site."""
    differs: Sequence[Word]
    """Whether a live site's fate is the opposite."""


class _Row(NamedTuple, Generic[Word]):
    """Sums along a row, each as its ones and its twos."""

    alive: Word
    sides: tuple[Word, Word]
    triple: tuple[Word, Word]


def next_rows(
    rows: Iterable[tuple[Word, Word, Word]], fates: Fates[Word] | None = None
) -> Iterator[Word]:
    """The next generation of all rows but the first and last.

    A row comes as three words: its sites' west neighbours, the sites, and their east neighbours.
    Without `fates` the rule is B3/S23; five fates mean von Neumann neighbours, and nine Moore.
    """
    sums = (_sum_row(*row) for row in rows)
    above, row = next(sums), next(sums)
    for below in sums:
        yield _next_row(above, row, below, fates)
        above, row = row, below


def _sum_row(west: Word, alive: Word, east: Word) -> _Row[Word]:
    return _Row(alive, (west ^ east, west & east), _add(west, east, alive))


def _next_row(
    above: _Row[Word], row: _Row[Word], below: _Row[Word], fates: Fates[Word] | None
) -> Word:
    if fates is not None and len(fates.dead) == 5:
        ones, carry = _add(above.alive, below.alive, row.sides[0])
        return _look_up(fates, row.alive, [ones, carry ^ row.sides[1]], carry & row.sides[1])
    ones, carry = _add(above.triple[0], below.triple[0], row.sides[0])
    twos, fours = _add(above.triple[1], below.triple[1], row.sides[1])
    if fates is None:
        return (ones | row.alive) & (twos ^ carry) & ~fours
    overflow = twos & carry
    return _look_up(fates, row.alive, [ones, twos ^ carry, fours ^ overflow], fours & overflow)


def _look_up(fates: Fates[Word], alive: Word, digits: list[Word], surrounded: Word) -> Word:
    """Each site's fate, by the binary digits of its count, which are all 0 where `surrounded`."""
    choices = [dead ^ (alive & differs) for dead, differs in zip(*fates, strict=True)]
    choices[0] = _choose(surrounded, choices.pop(), choices[0])
    for digit in digits:
        choices = [_choose(digit, choices[k + 1], choices[k]) for k in range(0, len(choices), 2)]
    return choices[0]


def _add(a: Word, b: Word, c: Word) -> tuple[Word, Word]:
    """The ones and the twos of a + b + c."""
    unequal = a ^ b
    return unequal ^ c, _choose(unequal, c, a)


def _choose(condition: Word, if_set: Word, if_clear: Word) -> Word:
    return (condition & if_set) | (~condition & if_clear)
