"""The page as one ES module, which is what anywidget hosts.

The files in `static` are ordinary modules. Their top-level names differ, so joining them needs
only that their imports be dropped.
"""

import functools
import json
import re
from importlib import resources

_STATIC = resources.files("newlife.viewer") / "static"
_IMPORT = re.compile(r'^import [^;]* from "\./\w+\.js";\n', re.MULTILINE)


@functools.cache
def module() -> str:
    """The markup and the style are in it too, as the constants `HTML` and `CSS`."""

    def joined(suffix: str) -> str:
        names = sorted(file.name for file in _STATIC.iterdir() if file.name.endswith(suffix))
        return "\n".join((_STATIC / name).read_text(encoding="utf-8") for name in names)

    texts = (
        f"const {kind.upper()} = {json.dumps(joined(f'.{kind}'))};" for kind in ("html", "css")
    )
    return "\n".join([*texts, _IMPORT.sub("", joined(".js"))])
