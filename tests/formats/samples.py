"""One glider in every format, and the helpers that the tests of pattern files share."""

import numpy as np
import pytest
from hypothesis import strategies as st

from newlife.core.errors import InputError
from newlife.formats.patterns import read_pattern

GLIDER = {(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)}
GLIDERS = {
    "rle": "#N Glider\n#C Small!\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "extended rle": "#CXRLE Pos=0,0 Gen=7\nx = 3, y = 3, rule = LifeHistory:T9,9\n.A$2BC$3E!\n",
    "bare rle": "bo$2bo$3o!\n",
    "plaintext": "!Name: Glider\n!\n.O\n..O\nOOO\n",
    "life 1.05": "#Life 1.05\n#D Glider\n#N\n#P 1 0\n*\n.*\n#P 0 2\n***\n",
    "life 1.06": "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "macrocell": "[M2] (golly 4.2)\n#R B3/S23\n#C Glider\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    "apgcode": "xq4_456\n",
}


def site_sets(reach):
    coordinates = st.integers(-reach, reach)
    return st.sets(st.tuples(coordinates, coordinates), max_size=60)


def as_cells(sites):
    return np.array(list(sites), np.int64).reshape(-1, 2)


def as_sites(cells):
    sites = set(map(tuple, cells.tolist()))
    assert cells.dtype == np.int64
    assert cells.shape == (len(sites), 2)
    return sites


def moved(sites, dx, dy):
    return {(x + dx, y + dy) for x, y in sites}


def read(text, rule=None):
    return read_pattern(text.encode(), "sample", rule=rule)


def sites_of(text, rule=None):
    return as_sites(read(text, rule).cells)


def refusal(text, rule=None):
    with pytest.raises(InputError) as caught:
        read(text, rule)
    return str(caught.value)
