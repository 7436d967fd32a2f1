"""The stated limits of Life."""

from typing import Literal

Algorithm = Literal["auto", "tiles", "hashlife"]

MAX_LIFE_TIME = 2**1000
"""A little over 10^301."""
DEFAULT_MEMORY_LIMIT = 1024
"""For HashLife, in MiB. Memory is taken only as it is needed."""
MIN_MEMORY_LIMIT = 1
