"""The player's JavaScript and styles, and the page in which it plays without a server."""

import gzip
import json
import re
from base64 import b64encode
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_FOLDER = Path(__file__).parent


@cache
def styles() -> str:
    return (_FOLDER / "player.css").read_text("utf-8")


@cache
def script() -> str:
    """The modules in js/ as one function. They share a scope, so their names must differ."""
    modules = "\n".join(path.read_text("utf-8") for path in sorted(_FOLDER.glob("js/*.js")))
    body = re.sub(r"^import [^;]*;$|^export ", "", modules, flags=re.MULTILINE)
    return (
        f'function kmeansPlayer() {{\n"use strict";\n{body}\nreturn {{ mounter, playAlone }};\n}}\n'
    )


def component_script() -> str:
    return f"{script()}export default kmeansPlayer().mounter({json.dumps(styles())});"


def page_template() -> str:
    return (_FOLDER / "page.html").read_text("utf-8")


@cache
def plotly_file() -> Path:
    package = find_spec("plotly")  # importing it would take a while
    assert package and package.origin
    return Path(package.origin).parent / "package_data" / "plotly.min.js"


@cache
def blank_page() -> str:
    """A page that needs nothing else, once a run stands in place of `@run@`."""
    return (
        page_template()
        .replace("@styles@", styles())
        .replace("@player@", _zipped(script().encode()))
        .replace("@plotly@", _zipped(plotly_file().read_bytes()))
    )


def page(payload: bytes) -> str:
    """The page that plays what `payload.pack` made."""
    return blank_page().replace("@run@", _zipped(payload))


def _zipped(content: bytes) -> str:
    return b64encode(gzip.compress(content, 6, mtime=0)).decode()
