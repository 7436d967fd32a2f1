"""The settings of pictures, movies and tables."""

from fractions import Fraction
from typing import Any

from newlife.settings import values
from newlife.settings.base import CheckedModel, setting
from newlife.settings.life_limits import MAX_LIFE_TIME
from newlife.settings.values import optional, whole_number

DEFAULT_TRAIL = 24
MOST_AUTOMATIC_FRAMES = 500


def _scale(value: Any) -> Fraction:
    scale = values.fraction(value)
    halving = scale.numerator == scale.denominator.bit_count() == 1
    if not (halving or (scale.denominator == 1 and 1 <= scale <= 256)):
        raise ValueError("Use a whole number from 1 to 256, or 1/2, 1/4, 1/8 and so on.")
    return scale


class PictureSettings(CheckedModel):
    scale: Fraction | None = setting(
        None, "Pixels a site: 1, 2, 3... or 1/2, 1/4... (default: to fit).", optional(_scale)
    )
    trail: int = setting(
        DEFAULT_TRAIL,
        f"The length of New Life's trails, in steps (default {DEFAULT_TRAIL}).",
        lambda value: whole_number(value, 0, 1000),
    )
    every: int | None = setting(
        None,
        "Steps between frames, and between rows of the history (default: a row each step, and "
        f"at most {MOST_AUTOMATIC_FRAMES} frames after the first).",
        optional(whole_number, 1, MAX_LIFE_TIME),
    )
    fps: int = setting(
        20, "Frames a second in a movie (default 20).", lambda value: whole_number(value, 1, 50)
    )
