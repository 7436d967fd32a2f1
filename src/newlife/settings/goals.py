"""The conditions that `until` can name."""

import functools
from fractions import Fraction
from typing import Any, NamedTuple

from newlife.settings import values
from newlife.settings.limits import MAX_SIDE, MAX_TIME

SPELLINGS = {
    "end": "end",
    "settled": "settled",
    "population": "population=N",
    "births": "births=N",
    "codes": "codes=N",
    "has_code": "has_code=C",
    "visit": "visit=X,Y",
    "coverage": "coverage=F",
}


class Goal(NamedTuple):
    name: str
    numbers: tuple[int, ...] = ()
    share: Fraction = Fraction(0)


def goal_text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{values.shown(value)} is not a goal. Write it as text: population=100.")
    name, equals, argument = value.strip().lower().partition("=")
    text = name.strip().replace("-", "_") + equals + argument.strip()
    parse_goal(text)
    return text


@functools.lru_cache(maxsize=64)
def parse_goal(text: str) -> Goal:
    name, equals, argument = text.partition("=")
    if name not in SPELLINGS:
        mend = values.suggestion(text, SPELLINGS.values())
        raise ValueError(f"{values.shown(text)} is not a goal. {mend}")
    if bool(equals) != ("=" in SPELLINGS[name]) or (name == "visit" and argument.count(",") != 1):
        raise ValueError(f"{values.shown(text)} is malformed. Write it as {SPELLINGS[name]}.")
    if not equals:
        return Goal(name)
    if name == "coverage":
        return Goal(name, share=values.share(argument))
    parts, most = (argument.split(","), MAX_SIDE) if name == "visit" else ([argument], MAX_TIME)
    return Goal(name, tuple(values.whole_number(part, 0, most) for part in parts))
