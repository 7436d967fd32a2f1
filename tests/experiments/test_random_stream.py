import hashlib

import numpy as np
import pytest

import newlife
from tests.new_life.reference import Reference


def documented_move(code, bit, word, clock):
    code = (code * 8 % 256 + code // 32) ^ word
    return 1 + 2 * (code % 2), code


@pytest.fixture(scope="module")
def data():
    return newlife.random_bytes(2**22, seed=1)


def test_the_bytes_are_the_codes_of_the_documented_universe(data):
    start = newlife.NewLife(size=256, density=0.5, cells=4096, seed=1)
    ones = [(x, y) for y, x in np.argwhere(start.field).tolist()]
    cells = start.cells[["x", "y", "code"]].tolist()
    universe = Reference((256, 256), ones, cells, move=documented_move, max_births=0)
    codes = []
    for _ in range(3):
        universe.step()
        universe.step()
        codes += [cell.code for cell in universe.cells]
    assert bytes(codes) == data[: 3 * 4096]


def test_the_cells_stay_in_order_and_none_is_lost(data):
    universe = newlife.NewLife(
        size=256, density=0.5, cells=4096, move=documented_move, max_births=0, seed=1
    )
    universe.run(2 * len(data) // 4096)
    assert universe.cells["code"].tolist() == list(data[-4096:])


def test_the_stream_is_pinned(data):
    assert hashlib.sha256(data).hexdigest()[:16] == "5164bf6fb39789e8"


def test_reads_of_any_length_give_one_stream(data):
    stream = newlife.RandomStream(1)
    assert b"".join(stream.read(count) for count in (0, 1, 4095, 4097, 10**4)) == data[:18193]


def test_a_drawn_seed_repeats_its_stream(data):
    stream = newlife.RandomStream()
    assert stream.read(64) == newlife.random_bytes(64, stream.seed) != data[:64]


@pytest.mark.parametrize("lag", [1, 4096, 8192])
def test_pairs_are_uniform_even_from_one_cell(data, lag):
    values = np.frombuffer(data, np.uint8).astype(int)
    counts = np.bincount(256 * values[lag:] + values[:-lag], minlength=2**16)
    chi_square = ((counts - counts.mean()) ** 2 / counts.mean()).sum()
    assert abs(chi_square - 2**16) < 5 * 2**8.5
