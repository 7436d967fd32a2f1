"""Fields written as rows of 0 and 1: by hand, by a spreadsheet, or by `numpy.savetxt`."""

import re

from newlife.core.errors import InputError

_BARE = re.compile(rb'(?:\xef\xbb\xbf)?[\s"]*+[01][01\s,;/"]*+')
_TABLE_START = re.compile(rb'(?:\xef\xbb\xbf)?[\s"]*+[01]\.0++e\+00\s')
_DECORATION = re.compile(r'"|(?<=\d)(?:\.0*+(?:e\+0++)?|e\+0++)(?![\d.])', re.IGNORECASE)
_SPACED_OUT = re.compile(r"[01](?:(?:[ \t]*[,;][ \t]*|[ \t]+)[01])*+")


def looks_like_rows(data: bytes, name: str = "") -> bool:
    is_table = name.lower().endswith((".csv", ".tsv"))
    return is_table or bool(_BARE.fullmatch(data) or _TABLE_START.match(data))


def read_rows(data: bytes, origin: str) -> list[str]:
    """Each row as digits alone. On a single line, rows may be written `010/111`."""
    text = _DECORATION.sub("", data.decode("utf-8-sig", "replace"))
    lines = [(number, line.strip()) for number, line in enumerate(text.splitlines(), 1)]
    lines = [(number, line.rstrip(",; \t")) for number, line in lines if line.strip(",;")]
    if len(lines) == 1 and not _SPACED_OUT.fullmatch(lines[0][1]):
        lines = [(lines[0][0], row) for row in re.split(r"[\s,;/]+", lines[0][1]) if row]
    rows: list[str] = []
    for number, line in lines:
        if line.strip("01") and not _SPACED_OUT.fullmatch(line):
            cause = f"{line[:40]!r} is not a row of 0 and 1. Use only those, with no heading"
            raise InputError(f"{origin}, line {number}: {cause}.")
        rows.append(line.translate(str.maketrans("", "", ",; \t")))
        if len(rows[-1]) != len(rows[0]):
            cause = f"This row has {len(rows[-1])} sites, and the first has {len(rows[0])}"
            raise InputError(f"{origin}, line {number}: {cause}. Make them equal.")
    if not rows:
        raise InputError(f"{origin}: It holds no rows. Check that all of it was copied.")
    return rows
