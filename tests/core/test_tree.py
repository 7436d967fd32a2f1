"""Trees against plain sets of sites."""

from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from newlife.core.geometry import Box
from newlife.core.tree_building import same_cells, tidied, tree_of_cells, with_cells

CENTRES = st.sampled_from([0, 0, 0, -1000, 2**31, -(2**62)])
OFFSETS = st.integers(-34, 34)
SITES = st.sets(st.tuples(*[st.builds(int.__add__, CENTRES, OFFSETS)] * 2), max_size=40)


def as_cells(sites):
    return np.array(sorted(sites, key=lambda site: site[::-1]), np.int64).reshape(-1, 2)


def tree_of(sites):
    return tree_of_cells(as_cells(sites)[::-1])


@given(SITES, st.integers(0, 80))
def test_a_tree_holds_its_cells_under_any_root(sites, level):
    tree = tree_of(sites).widened(level)
    assert tree.cells().tolist() == as_cells(sites).tolist()
    assert (tree.population, tree.box) == (len(sites), Box.around(as_cells(sites)))
    assert tree.leaf_count == len({(x >> 4, y - 1 >> 4) for x, y in sites})
    assert tidied(tree.leaves, tree.branches).level == tree_of(sites).level


@given(SITES, SITES, st.booleans(), st.integers(0, 5))
def test_an_edit_is_a_union_or_a_difference(sites, edit, alive, overlap):
    edit |= set(sorted(sites)[:overlap])
    expected = sites | edit if alive else sites - edit
    edited = with_cells(tree_of(sites), as_cells(edit), alive)
    assert edited.cells().tolist() == as_cells(expected).tolist()
    assert same_cells(edited, tree_of(expected))
    assert same_cells(edited, tree_of(sites)) == (expected == sites)


@given(SITES.filter(bool))
def test_a_moved_pattern_is_another(sites):
    assert not same_cells(tree_of(sites), tree_of({(x + 16, y) for x, y in sites}))


@given(SITES, st.sampled_from([0, 1, 3, 4, 5, 9, 61, 90]), CENTRES, OFFSETS, OFFSETS)
def test_shares_count_the_cells_in_each_pixel(sites, shift, centre, dx, dy):
    window = Box((centre + dx >> shift) - 4, (centre + dy >> shift) - 4, 19, 21)
    expected = np.zeros((window.height, window.width))
    counts = Counter(((x >> shift) - window.x, (y >> shift) - window.y) for x, y in sites)
    for (x, y), count in counts.items():
        if 0 <= x < window.width and 0 <= y < window.height:
            expected[y, x] = count / 4**shift
    shares = tree_of(sites).shares(window, shift)
    assert np.array_equal(shares > 0, expected > 0)
    assert np.allclose(shares, expected, rtol=0, atol=1e-29)
