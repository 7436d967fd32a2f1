"""Which part of a universe a picture shows, and how large."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from PIL import Image

from newlife.core.errors import SettingError
from newlife.core.pattern import Box
from newlife.render.palette import PALETTE, Pixels
from newlife.settings.limits import MAX_PICTURE_SIDE

_USUAL_SIDE = 768
_LARGEST_FITTED_SIDE = 1280
_LARGEST_FITTED_ZOOM = 32
_LEAST_MARGIN = 3


class View(NamedTuple):
    """`width` x `height` blocks from the site (`left`, `top`), which is the corner of a block.

    A block is 2^`shift` sites a side, and is drawn `zoom` pixels a side.
    """

    left: int
    top: int
    width: int
    height: int
    shift: int = 0
    zoom: int = 1


def with_margin(box: Box) -> Box:
    """Room around a pattern on the plane. A thin one gets more, so that it is not a sliver."""
    longer = max(box.width, box.height)
    across, down = (max(longer // 24, _LEAST_MARGIN, (longer // 4 - side) // 2) for side in box[2:])
    return Box(box.x - across, box.y - down, box.width + 2 * across, box.height + 2 * down)


def view_of(box: Box, scale: Fraction | None) -> View:
    """The view of all of this box. Without a scale, one is chosen that suits a screen."""
    longer = max(box.width, box.height)
    if scale is None:
        zoom = min(max(_USUAL_SIDE // longer, 1), _LARGEST_FITTED_ZOOM)
        shift = ((longer - 1) // _LARGEST_FITTED_SIDE).bit_length()
    else:
        # One block can hold the whole box, and a larger one would show no more.
        zoom = scale.numerator
        shift = min(scale.denominator.bit_length() - 1, longer.bit_length())
    left, top = box.x >> shift, box.y >> shift
    width = ((box.x + box.width - 1) >> shift) - left + 1
    height = ((box.y + box.height - 1) >> shift) - top + 1
    if max(width, height) * zoom > MAX_PICTURE_SIDE:
        raise SettingError(
            "scale",
            f"The picture would be past the limit of {MAX_PICTURE_SIDE:,} pixels a side. "
            "Use a smaller scale, such as 1/4, or leave it out to fit.",
        )
    return View(left << shift, top << shift, width, height, shift, zoom)


def enlarged(blocks: Pixels, zoom: int) -> Pixels:
    return blocks if zoom == 1 else blocks.repeat(zoom, axis=1).repeat(zoom, axis=0)


def as_image(pixels: Pixels) -> Image.Image:
    image = Image.fromarray(np.ascontiguousarray(pixels))
    image.putpalette(PALETTE.tobytes())
    return image
