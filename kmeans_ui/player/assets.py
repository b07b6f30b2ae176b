"""The player's JavaScript and styles."""

import re
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent


@cache
def styles() -> str:
    return (_FOLDER / "player.css").read_text("utf-8")


@cache
def script() -> str:
    """The modules in js/ as one function, whose source the browser copies into a saved page.

    They share one scope, so their top-level names must differ.
    """
    modules = "\n".join(path.read_text("utf-8") for path in sorted(_FOLDER.glob("js/*.js")))
    body = re.sub(r"^import [^;]*;$|^export ", "", modules, flags=re.MULTILINE)
    return (
        f'function library() {{\n"use strict";\n{body}\nreturn {{ mount, playAlone }};\n}}\n'
        "const { mount } = library();\n"
        "export default (component) => mount(component, library);\n"
    )
