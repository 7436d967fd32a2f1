"""Settings files, and the examples that are built in."""

import re
import tomllib
from collections.abc import Mapping
from importlib import resources
from typing import Any, NamedTuple

from newlife.core.errors import InputError
from newlife.settings.limits import MAX_SETTINGS_BYTES

_EXAMPLES = resources.files("newlife") / "examples"
_FIRST_KEY = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s++|#.*+)*+(?:\[vary\]|(?![xy]\b)[\w-]++ *=)", re.I)
# `tomllib` takes quadratic time over the parts of a dotted key.
_DEEP_KEY = re.compile(rb"""(?m)(?:^|[\[{,])(?:[\w \t"'-]++\.){100,}+[\w \t"'-]++[=\]]""")


class Example(NamedTuple):
    name: str
    model: str
    is_sweep: bool
    about: str
    text: str


def looks_like_settings(data: bytes) -> bool:
    """Whether it starts with a key, other than those of an RLE's header."""
    return bool(_FIRST_KEY.match(data))


def read_toml(data: bytes, origin: str) -> dict[str, Any]:
    if len(data) > MAX_SETTINGS_BYTES:
        limit = f"{MAX_SETTINGS_BYTES // 2**20} MiB"
        raise InputError(f"{origin}: It is past the limit of {limit}. Give the field as a file.")
    if not data.strip():
        raise InputError(f"{origin}: It is empty. Check that all of it was copied.")
    if _DEEP_KEY.search(data):
        raise InputError(f"{origin}: A key has over 100 parts. Write one setting a line.")
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{origin}: It is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        mend = 'Write one setting a line, with text in straight quotes: move = "ant".'
        raise InputError(f"{origin}: It is not valid TOML: {error}. {mend}") from None


def write_toml(settings: Mapping[str, Any]) -> str:
    """TOML has no null, so what is unset is left out."""
    import tomli_w

    return tomli_w.dumps({name: value for name, value in settings.items() if value is not None})


def example_names() -> list[str]:
    return sorted(file.name[:-5] for file in _EXAMPLES.iterdir() if file.name.endswith(".toml"))


def example(name: str) -> Example:
    """One of `example_names`. Its first line says what it is."""
    text = (_EXAMPLES / f"{name}.toml").read_text(encoding="utf-8")
    given, about = tomllib.loads(text), text.partition("\n")[0].removeprefix("# ")
    return Example(name, given.get("model", "new-life"), "vary" in given, about, text)


def examples() -> list[Example]:
    """New Life's first, then Life's, then the sweeps."""
    found = map(example, example_names())
    return sorted(found, key=lambda each: (each.is_sweep, each.model != "new-life"))
