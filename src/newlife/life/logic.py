"""Life's rule as logic on vectors that hold one site in each bit. Grids and tiles share it.

A site's total counts the site itself with its neighbours. Sums along a row serve three rows of
the result, and the sum of two rows serves two, so B3/S23 takes 11.5 gates a vector.
The gates `xor` and `xor_without` are preferred to `choose`, which overwrites an input on ARM.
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


_PairedRule = Callable[[Vector, _Row], Vector]
"""Knows two rows. From the sites of one of them and the row beyond it, gives their future."""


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
                paired = (_conway if self._kind is Conway else self._moore)(row, below)
                yield paired(row.alive, above)
            else:
                yield paired(row.alive, below)
            above, row = row, below

    def _moore(self, upper: _Row, lower: _Row) -> _PairedRule:
        pair_ones = upper.ones ^ lower.ones
        carried = upper.twos.xor_without(upper.ones, pair_ones)
        pair_fours = carried.choose(lower.twos, upper.twos)
        not_carried = ~carried

        def future(alive: Vector, third: _Row) -> Vector:
            ones = pair_ones ^ third.ones
            twos_agree = third.twos.xor(lower.twos, not_carried)
            no_twos = twos_agree.xor_without(third.ones, ones)
            fours = twos_agree.choose(third.twos, no_twos)
            return self._look_up(alive, ones, no_twos, fours, pair_fours)

        return future

    def _look_up(
        self, alive: Vector, ones: Vector, no_twos: Vector | None, high: Vector, also_high: Vector
    ) -> Vector:
        """Each site's fate, by the digits of its total. The last two have equal weight."""
        fates = self._fates(alive, 6 if no_twos is None else 10)
        fates = [ones.choose(fates[k + 1], fates[k]) for k in range(0, len(fates), 2)]
        if no_twos is not None:
            fates = [no_twos.choose(*fates[:2]), no_twos.choose(*fates[2:4]), fates[4]]
        neither, one, both = fates
        return high.choose(also_high.choose(both, one), also_high.choose(one, neither))


def _add(a: Vector, b: Vector, c: Vector) -> tuple[Vector, Vector]:
    """The ones and the twos of a + b + c."""
    ones = a.xor(b, c)
    return ones, (a & b).xor_without(c, ones)


def _conway(upper: _Row, lower: _Row) -> _PairedRule:
    """Alive at a total of 3, and unchanged at 4. These gates come from a search for the fewest."""
    ones = upper.ones ^ lower.ones
    carried = upper.twos.xor_without(upper.ones, ones)
    a = lower.twos.xor_without(upper.twos, carried)
    b = a.xor_without(lower.twos, carried)
    c = ones.xor_without(lower.twos, a)

    def future(alive: Vector, third: _Row) -> Vector:
        twos = third.twos.xor(lower.twos, carried)
        d = twos.without(b)
        e = third.ones.xor_without(c, alive & third.ones)
        return d.xor_without(d.xor_without(alive, twos), e)

    return future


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
