"""The stated limits of New Life and of a run."""

MAX_SIDE = 65_000
"""A site's number fits in 32 bits."""
MAX_POPULATION = 20_000_000
"""A step can double the population, and that many cells take about 4 GB."""
MAX_TIME = 10**18
"""Times, ages and counts stay well inside 64 bits."""
