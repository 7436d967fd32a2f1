"""Plaintext patterns (.cells): rows of `.` and `O` under comments that start with `!`."""

import re
import textwrap

import numpy as np

from newlife.core.errors import InputError
from newlife.core.pattern import Box, Cells, Pattern
from newlife.formats import limits
from newlife.formats.source import Place, Source, comment_lines, place_line
from newlife.settings.rule import CONWAY, Rule

_LIVE = "O*oXx"
_DRAWN = f".{_LIVE}\n".encode()
_IS_LIVE = bytes(chr(byte) in _LIVE for byte in range(256))
_ROW = re.compile(rf"[.{_LIVE}\s]++")
_STRAY = re.compile(rf"[^.{_LIVE}]")
_RULE = re.compile(r"[!#]rule\s*+[:=]\s*+(\S++)", re.IGNORECASE)


def recognizes(source: Source) -> bool:
    return bool(_ROW.fullmatch(source.first_line)) or (
        bool(source.head) and source.head[0][1].startswith("!")
    )


def read(source: Source) -> Pattern:
    place, name, rule, comments = Place(), None, None, []
    for number, line in source.head:
        if line.startswith("!CXRLE"):
            place = place.updated(source, number, line)
        elif line.startswith("!Name:") and name is None:
            name = line.removeprefix("!Name:").strip()
        elif stated := _RULE.fullmatch(line):
            rule = source.rule(number, stated[1])
        else:
            comments.append(line[1:].strip())
    # An empty line is a dead row, unless it comes before all else in the file or after it.
    first = source.head[0][0] if source.head else source.body_line
    lines = source.text.rstrip().split("\n")[first - 1 :]
    kept = [index for index, line in enumerate(lines) if line.lstrip()[:1] not in ("!", "#")]
    drawing = "\n".join([lines[index].rstrip() for index in kept])
    if "." not in drawing:
        drawing = drawing.replace(" ", ".")
    elif " " in drawing or "\t" in drawing:
        drawing = textwrap.dedent(drawing)
    cells = drawn_cells(source, drawing, kept, first)
    x, y = place.corner or (0, 0)
    if place.corner:
        cells += (x, y)
    width = max(map(len, drawing.split("\n")))
    box = Box(x, y, width, len(kept)) if width else None
    if box and max(x + box.width, y + box.height) > limits.MAX_COORDINATE + 1:
        raise source.error(source.body_line, limits.TOO_FAR)
    return Pattern(cells, str(rule) if rule else None, place.time, name, tuple(comments), box)


def drawn_cells(source: Source, drawing: str, lines: list[int], first: int) -> Cells:
    """The column and row of each cell. Row k of the drawing is line `first + lines[k]`."""
    data = drawing.encode("ascii", "replace")
    if data.translate(None, _DRAWN):
        for index, row in zip(lines, drawing.split("\n"), strict=True):
            if stray := _STRAY.search(row):
                mend = "Use . for a dead site and O or * for a cell."
                raise source.error(first + index, f"{stray[0]!r} has no meaning in a row. {mend}")
    live = np.frombuffer(data.translate(_IS_LIVE), np.bool_)
    if np.count_nonzero(live) > limits.MAX_CELLS:
        raise source.error(None, limits.TOO_MANY_CELLS)
    places = live.nonzero()[0]
    edges = (np.frombuffer(b"\n" + data + b"\n", np.uint8) == ord("\n")).nonzero()[0]
    before = places.searchsorted(edges)
    per_row = before[1:] - before[:-1]
    cells = np.empty((len(places), 2), np.int64)
    np.subtract(places, edges[:-1].repeat(per_row), out=cells[:, 0])
    cells[:, 1] = np.arange(len(per_row)).repeat(per_row)
    return cells


def check_rule(rule: Rule) -> None:
    if rule != CONWAY:
        raise InputError(
            f"Plaintext cannot hold the rule {rule}: other programs would run it as {CONWAY}. "
            "Write .rle instead."
        )


def write(pattern: Pattern) -> bytes:
    box = pattern.extent
    if (
        box.width > limits.MAX_PLAINTEXT_WIDTH
        or box.height > limits.MAX_LINES // 2
        or box.width * box.height > limits.MAX_PLAINTEXT_SITES
    ):
        raise InputError(
            f"The pattern is {box.width:,} x {box.height:,}, and plaintext is limited to "
            f"{limits.MAX_PLAINTEXT_WIDTH:,} columns, {limits.MAX_LINES // 2:,} rows and "
            f"{limits.MAX_PLAINTEXT_SITES:,} sites. Write .rle or .mc instead."
        )
    rows = np.full((box.height, box.width + 1), ord("."), np.uint8)
    rows[:, -1] = ord("\n")
    x, y = pattern.cells.T
    rows.ravel()[(y - box.y) * (box.width + 1) + (x - box.x)] = ord("O")
    head = comment_lines(pattern.name, pattern.comments, "!Name:", "!")
    head += f"!{place_line(box, pattern.time)}\n"
    return head.encode(errors="replace") + rows.tobytes()
