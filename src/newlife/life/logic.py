"""Life's rule as logic on vectors that hold one site in each bit. Grids and tiles share it.

A site's total counts the site itself with its neighbours. Sums along a row serve three rows of
the result, and the sum of two rows serves two, so B3/S23 takes 11 gates a vector.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from numba.core import cgutils

from newlife.life.vectors import Vector


class Conway(NamedTuple):
    """B3/S23, which has a circuit of its own."""

    birth: int
    survival: int


class Moore(NamedTuple):
    birth: int
    survival: int


class VonNeumann(NamedTuple):
    birth: int
    survival: int


KernelRule = Conway | Moore | VonNeumann
"""A rule as kernels take it. They are compiled once for each type, and only when it is used."""


class _Row(NamedTuple):
    """Sites, and the binary digits of each one's sum with its two neighbours in the row."""

    alive: Vector
    ones: Vector
    twos: Vector


class _Pair(NamedTuple):
    """The binary digits of the sum of two rows. Its twos are the XOR of `twos_parts`."""

    ones: Vector
    twos_parts: tuple[Vector, Vector]
    fours: Vector


class Logic:
    """Emits the gates for a `KernelRule`, given its Numba type and its LLVM value."""

    def __init__(self, builder: Any, kind: Any, rule: Any, shape: Any) -> None:
        self._kind = kind.instance_class
        if self._kind is not Conway:
            self._fates = _fate_table(builder, rule, shape)

    def next_rows(self, rows: Iterable[tuple[Vector, Vector, Vector]]) -> Iterator[Vector]:
        """The next generation of all rows but the first and last.

        A row comes as its sites' west neighbours, the sites, and their east neighbours.
        """
        sums = (_Row(alive, *_add(west, east, alive)) for west, alive, east in rows)
        above, row = next(sums), next(sums)
        for turn, below in enumerate(sums):
            if self._kind is VonNeumann:
                ones, carry = _add(above.alive, below.alive, row.ones)
                yield self._look_up(row.alive, ones, None, carry, row.twos)
            elif turn % 2 == 0:
                pair = _add_rows(row, below)
                yield self._moore(row.alive, pair, above)
            else:
                yield self._moore(row.alive, pair, below)
            above, row = row, below

    def _moore(self, alive: Vector, pair: _Pair, third: _Row) -> Vector:
        twos = third.twos.xor(*pair.twos_parts)
        if self._kind is Conway:
            # A total of 3, or of 4 if alive. These gates come from a search for the fewest.
            decided = third.ones.choose(pair.fours, twos)
            by_twos = pair.ones.choose(alive, pair.fours.choose(third.twos, third.ones))
            return decided.choose(pair.ones.without(pair.fours), by_twos.choose(twos, alive))
        carry = pair.ones & third.ones
        fours = twos.choose(carry, third.twos)
        return self._look_up(alive, pair.ones ^ third.ones, twos ^ carry, fours, pair.fours)

    def _look_up(
        self, alive: Vector, ones: Vector, twos: Vector | None, high: Vector, also_high: Vector
    ) -> Vector:
        """Each site's fate, by the digits of its total. The last two have equal weight."""
        fates = self._fates(alive, 6 if twos is None else 10)
        fates = [ones.choose(fates[k + 1], fates[k]) for k in range(0, len(fates), 2)]
        if twos is not None:
            fates = [twos.choose(fates[1], fates[0]), twos.choose(fates[3], fates[2]), fates[4]]
        neither, one, both = fates
        return high.choose(also_high.choose(both, one), also_high.choose(one, neither))


def _add(a: Vector, b: Vector, c: Vector) -> tuple[Vector, Vector]:
    """The ones and the twos of a + b + c."""
    unequal = a ^ b
    return unequal ^ c, unequal.choose(c, a)


def _add_rows(a: _Row, b: _Row) -> _Pair:
    ones = a.ones ^ b.ones
    carried = b.twos.xor_without(a.ones, ones)
    return _Pair(ones, (a.twos, carried), carried.choose(a.twos, b.twos))


def _fate_table(builder: Any, rule: Any, shape: Any) -> Callable[[Vector, int], Sequence[Vector]]:
    """A function from sites to what would become of them at each total.

    That is always one of four vectors: all dead, the sites inverted, the sites, or all alive.
    Loading the right one from memory leaves the vector units free for the gates.
    """
    birth, survival = cgutils.unpack_tuple(builder, rule)
    number = birth.type
    table = cgutils.alloca_once(builder, shape, size=4)

    def entry(index: Any) -> Any:
        return builder.gep(table, [index])

    def bit(mask: Any, place: int) -> Any:
        return builder.and_(builder.lshr(mask, number(place)), number(1))

    by_total = builder.shl(survival, number(1))
    entries = [
        entry(builder.or_(bit(birth, total), builder.shl(bit(by_total, total), number(1))))
        for total in range(10)
    ]
    for index, lane in ((0, 0), (3, -1)):
        builder.store(shape([lane] * shape.count), entry(number(index)))

    def fates(alive: Vector, totals: int) -> Sequence[Vector]:
        builder.store((~alive).value, entry(number(1)))
        builder.store(alive.value, entry(number(2)))
        return [Vector(builder, builder.load(pointer)) for pointer in entries[:totals]]

    return fates
