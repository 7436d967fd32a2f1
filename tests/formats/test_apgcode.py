import pytest
from hypothesis import given

from newlife.core.errors import InputError
from newlife.formats.apgcode import decode, encode
from tests.formats.samples import GLIDER, as_cells, as_sites, refusal, site_sets


def orientations(sites):
    for turned in (sites, {(y, x) for x, y in sites}):
        for across, down in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            flipped = {(x * across, y * down) for x, y in turned}
            left, top = (min(axis) for axis in zip(*flipped, strict=True))
            yield {(x - left, y - top) for x, y in flipped}


def plain_code(sites):
    digits = "0123456789abcdefghijklmnopqrstuvwxyz"
    width, height = (max(axis) + 1 for axis in zip(*sites, strict=True))
    strips = [[0] * width for _ in range(0, height, 5)]
    for x, y in sites:
        strips[y // 5][x] += 2 ** (y % 5)
    code = "z".join("".join(digits[n] for n in strip).rstrip("0") for strip in strips)
    code = code.replace("0", " ")
    for gap in range(39, 3, -1):
        code = code.replace(" " * gap, "y" + digits[gap - 4])
    return code.replace("   ", "x").replace("  ", "w").replace(" ", "0")


def test_well_known_codes():
    assert encode([as_cells({(5, 5), (5, 6), (6, 5), (6, 6)})], "xs4") == "xs4_33"
    assert encode([as_cells({(-1, 0), (0, 0), (1, 0)})], "xp2") == "xp2_7"
    other_phase = {(0, 1), (2, 1), (1, 2), (2, 2), (1, 3)}
    assert encode([as_cells(other_phase), as_cells(GLIDER)], "xq4") == "xq4_153"
    assert encode([as_cells(set())], "xs0") == "xs0_0"


def test_gaps_and_strips():
    sites = {(0, 0), (3, 1), (7, 2), (12, 3), (52, 4), (38, 10)}
    assert as_sites(decode("xp2_1w2x4y08yzgzzyy1")) == sites
    assert as_sites(decode("xs0_0")) == set()


@given(site_sets(4).filter(bool), site_sets(60).filter(bool))
def test_the_code_is_the_least_of_all_and_decodes_to_its_phase(close, scattered):
    for phases in ([close], [scattered], [scattered, close]):
        views = {plain_code(view): view for phase in phases for view in orientations(phase)}
        least = min(views, key=lambda code: (len(code), code))
        code = encode([as_cells(phase) for phase in phases], "xp2")
        assert code == f"xp2_{least}"
        assert as_sites(decode(code)) == views[least]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("xq4_", "not an apgcode"),
        ("xq4_15y", "not an apgcode"),
        ("yl12_1_2_abc", "not an apgcode that holds cells"),
        ("xs4_37", "holds 5 cells"),
        ("xs4_33\nxp2_7", "More text"),
        pytest.param("xp2_" + "1" * 2**22, "limit", id="long"),
    ],
)
def test_refusals(text, cause):
    assert cause in refusal(text)


@pytest.mark.parametrize("far", [10**8, 10**12])
def test_a_vast_object_is_refused(far):
    with pytest.raises(InputError, match="limit"):
        encode([as_cells({(0, 0), (far, far)})], "xs2")
