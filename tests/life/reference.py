"""Life at its plainest, on a set of live sites. It shares no logic with the engines."""

from collections import Counter

VON_NEUMANN = [(0, -1), (1, 0), (0, 1), (-1, 0)]
MOORE = [*VON_NEUMANN, (1, -1), (1, 1), (-1, 1), (-1, -1)]


def neighbors(site, rule):
    """The sites around this one. On a narrow torus, one site may come up more than once."""
    for dx, dy in MOORE if rule.neighborhood == "moore" else VON_NEUMANN:
        x, y = site[0] + dx, site[1] + dy
        if rule.grid == "plane":
            yield x, y
            continue
        (left, top), (width, height) = rule.origin, rule.size
        wrapped = left + (x - left) % width, top + (y - top) % height
        if rule.grid == "torus" or wrapped == (x, y):
            yield wrapped


def step(cells, rule):
    counts = Counter(neighbor for cell in cells for neighbor in neighbors(cell, rule))
    born = {site for site in counts.keys() - cells if rule.birth >> counts[site] & 1}
    return born | {cell for cell in cells if rule.survival >> counts[cell] & 1}


def run(cells, rule, steps):
    for _ in range(steps):
        cells = step(cells, rule)
    return cells


def picture(text, left=0, top=0):
    """The live sites of rows of `o` and `.`, separated by spaces."""
    rows = enumerate(text.split(), top)
    return {(x, y) for y, row in rows for x, mark in enumerate(row, left) if mark == "o"}
