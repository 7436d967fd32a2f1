"""The 256 colours of every picture.

    0           the background
    1           a 1 bit of New Life's field
    2           a newborn
    3..15       Life: a pixel with a few live sites, up to a full one
    16..255     12 hues x 20 fades: a cell, then its trail as it grows older

The hues were chosen to stay apart, from each other and from white, under simulated protanopia,
deuteranopia and tritanopia. There are more codes than hues, so some share one.
"""

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
"""Palette indices, indexed [y, x]."""

BACKGROUND, ONE_BIT, NEWBORN, FIRST_SHADE, FIRST_HUE = 0, 1, 2, 3, 16
FADES = 20
HUES = (
    *("#11ddbb", "#ff6677", "#4466ee", "#ffdd00", "#9955aa", "#99ffaa"),
    *("#aabbff", "#ffaa66", "#cc3366", "#33aaaa", "#9988ff", "#bb7700"),
)

_DARK, _DIM, _WHITE, _ALIVE = "#0b0e14", "#2f384b", "#ffffff", "#f4f1e4"


def _blends(color: str, strengths: NDArray[np.float64]) -> NDArray[np.float64]:
    dark, full = (np.array(list(bytes.fromhex(each[1:]))) for each in (_DARK, color))
    return np.asarray(dark + np.outer(strengths, full - dark))


def _make_palette() -> NDArray[np.uint8]:
    fades = np.r_[1, np.geomspace(0.7, 0.22, FADES - 1)]
    parts = [
        *(_blends(color, np.ones(1)) for color in (_DARK, _DIM, _WHITE)),
        _blends(_ALIVE, np.linspace(0.5, 1, FIRST_HUE - FIRST_SHADE)),
        *(_blends(hue, fades) for hue in HUES),
    ]
    return np.concatenate(parts).round().astype(np.uint8)


PALETTE = _make_palette()
"""256 x 3 of red, green, blue."""

_BYTES = np.arange(256)
HUE_OF_CODE = (_BYTES + _BYTES // len(HUES)) % len(HUES)
COLOR_OF_CODE = (FIRST_HUE + FADES * HUE_OF_CODE).astype(np.uint8)
COLOR_OF_SHADE = np.where(
    _BYTES, FIRST_SHADE + np.sqrt(_BYTES / 255) * (FIRST_HUE - FIRST_SHADE - 1), BACKGROUND
).astype(np.uint8)
"""For what `LifeEngine.raster` returns."""
