"""The player's JavaScript and styles, and the address of plotly.js on this server."""

import re
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from streamlit.components.v1 import declare_component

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


def plotly_url() -> str:
    """Has Streamlit serve the plotly package's copy as a file, which the browser then caches."""
    folder = declare_component("plotly", path=_plotly_folder())
    return f"component/{folder.name}/plotly.min.js?v={_plotly_version()}"


@cache
def _plotly_folder() -> Path:
    package = find_spec("plotly")
    assert package and package.origin
    return Path(package.origin).parent / "package_data"


@cache
def _plotly_version() -> str:
    return version("plotly")
