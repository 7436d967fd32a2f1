"""Fields drawn as images."""

import io
import warnings

import numpy as np
from numpy.typing import NDArray

from newlife.core.errors import InputError

IMAGE_SUFFIXES = ".png", ".gif", ".bmp", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".pbm", ".pgm"
_KINDS = "PNG", "GIF", "BMP", "JPEG", "WEBP", "TIFF", "PPM"
_MARKS = b"\x89PNG", b"GIF8", b"\xff\xd8\xff"


def looks_like_image(data: bytes, name: str) -> bool:
    return name.lower().endswith(IMAGE_SUFFIXES) or data.startswith(_MARKS)


def read_image(data: bytes, origin: str) -> NDArray[np.bool_]:
    """Light pixels are 1, and dark ones 0. Transparent ones are the opposite of the drawing."""
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            image = ImageOps.exif_transpose(Image.open(io.BytesIO(data), formats=_KINDS))
        # Pillow clips 16 bits to 8, where they need scaling.
        if image.mode.startswith("I"):
            return np.asarray(np.asarray(image) >= 2**15)
        light, opaque = (np.asarray(band) >= 128 for band in image.convert("LA").split())
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        limit = f"{Image.MAX_IMAGE_PIXELS:,} pixels"
        raise InputError(f"{origin}: It is past the limit of {limit}. Scale it down.") from None
    except (OSError, ValueError, SyntaxError):
        raise InputError(f"{origin}: It is not a whole image. Save it again as PNG.") from None
    drawn_light = 2 * np.count_nonzero(light & opaque) >= np.count_nonzero(opaque)
    return np.where(opaque, light, not drawn_light)
